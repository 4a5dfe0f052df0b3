"""`why PIECE.FIELD`: how a derived field is worked out, or what last changed a stored one."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ...compiler.lowering import notes
from ...compiler.program import tree
from ...compiler.program.declarations import Program, Routine
from ...engine.runtime.machine import Machine
from ...engine.runtime.piece import Piece
from ...engine.runtime.snapshot import ref_to
from ...engine.runtime.trace import Event, Log, events
from ...values.conditions import ActiveCondition
from ...values.plain import Value, brief
from ...values.records import Record
from ..commands.parts import part_of, path_text
from ..commands.types import GiveCondition, Path, TakeCondition
from ..session.changes import time_left
from ..session.history import PlayedCommand
from .blame import lines_of
from .conditions import modification_text, transitions
from .differences import differences
from .reasons import Reason, ReasonSort, explain_formula, plain_title
from .traces import operand, routine_of, stored_by
from pennon.grammar.source import Span


def explain_field(
    played: Sequence[PlayedCommand], piece: Piece, name: str, path: Path = ()
) -> Reason:
    field, machine = piece.kind.fields[name], played[-1].machine
    machine.begin()
    with machine.explaining_faults():
        whole = machine.read(piece, name)
        *holders, value = (part_of(machine, whole, name, path[:n]) for n in range(len(path) + 1))
    formula = field.routine if field.derived else None
    subject: Value = piece
    for holder, step in zip(holders, path, strict=True):
        if isinstance(holder, Record) and step not in holder.fields:
            formula = machine.program.records[holder.shape.name].fields[str(step)].routine
            subject = holder
    text = f"{piece.name}.{path_text(name, path)} = {brief(value)}"
    if formula:
        return Reason(text, formula.span, _derivation(machine, subject, formula), ReasonSort.RULE)
    because = [*_conditions_on(played, piece, name), _last_change(played, piece, name, path)]
    return Reason(f"{text} (stored)", field.span, because, ReasonSort.RULE)


def _conditions_on(played: Sequence[PlayedCommand], piece: Piece, name: str) -> Iterator[Reason]:
    machine = played[-1].machine
    for held in machine.conditions_of(piece):
        lasting = "until it can go back" if held.is_over else "until it is taken"
        if held.end:
            lasting = time_left(machine.program, held.end) + " left" * (
                held.end.clock in machine.program.clocks
            )
        for modification in (it for it in held.modifications if it.modifier.field == name):
            text = f"{modification_text(held.name, modification)}, {lasting}"
            then, now = (
                it.conditions.get(held.name) for it in (_given_under(played, held), machine.program)
            )
            if then and (not now or lines_of(then) != lines_of(now)):
                text, now = f"{text}, as the rules were when it was given", then
            yield Reason(text, now.span if then and now else None, (), ReasonSort.RULE)


def _given_under(played: Sequence[PlayedCommand], held: ActiveCondition) -> Program:
    """A change of rules leaves what a condition has done as it is."""
    modifiers = {it.modifier for it in held.modifications}
    for command in reversed(played):
        for _, given, gained in transitions(command):
            made = {it.modifier for it in given.modifications}
            if gained and given.name == held.name and made >= modifiers:
                return command.machine.program
    return played[0].machine.program


def _derivation(machine: Machine, subject: Value, formula: Routine) -> list[Reason]:
    machine.begin()
    with machine.explaining_faults():
        machine.evaluate(formula, subject)
    return explain_formula(events(machine.log))


def _part(value: Value, path: Path) -> Value:
    """None, if it has no such part."""
    for step in path:
        if isinstance(value, Record):
            value = value.fields.get(str(step))
        else:
            items = value if type(value) is tuple else ()
            value = items[step - 1] if isinstance(step, int) and step <= len(items) else None
    return value


def _last_change(played: Sequence[PlayedCommand], piece: Piece, name: str, path: Path) -> Reason:
    ref = ref_to(piece)
    for number in reversed(range(len(played))):
        command = played[number]
        by = f"command {number}, {command.text}" if number else "the opening of the battle"
        writes = command.machine.writes_to(reversed(command.writes), ref, name)
        for owner, _, before, after, cause in writes:
            if (old := _part(before, path)) != (new := _part(after, path)):
                rules = _rules_around(command.log, cause[1], owner, cause[0]) if cause else ()
                endings = () if cause else _endings(command, owner, name)
                return Reason(f"{_shift(name, old, new)} by {by}", None, [*endings, *rules])
        ours = (it for it in command.changes if it.owner == ref and name in it.fields)
        if any(not path or change.event == "arrived" for change in ours):
            return Reason(f"unchanged since {by}")
    return Reason("it has never changed")


def _shift(name: str, old: object, new: object) -> str:
    return ", ".join(
        f"changed from {was}" if path == name else f"{path} changed from {was} to {now}"
        for path, was, now in differences(name, old, new)
    )


def _endings(command: PlayedCommand, owner: Piece, name: str) -> Iterator[Reason]:
    """Of the conditions that had changed the field, if no rule took them."""
    by_hand = isinstance(command.command, TakeCondition | GiveCondition)
    for piece, held, gained in transitions(command):
        changed_it = any(it.modifier.field == name for it in held.modifications)
        if piece is owner and changed_it and not gained:
            clock = command.machine.program.clocks.get(held.end.clock) if held.end else None
            if held.end and clock and not by_hand:
                text = f"{held.name} ran out at {clock.name} {brief(held.end.time)}"
                yield Reason(text, clock.span, (), ReasonSort.RULE)
            else:
                yield Reason(f"{held.name} was taken away")


def _rules_around(
    log: Log, store: tree.Located, owner: Piece, routine: Routine | None
) -> list[Reason]:
    """The rule that made a write, under the rules that led to it."""

    def trail(among: Sequence[Event]) -> list[Reason]:
        for event in reversed(among):
            if _is_write(event, store.span, owner):
                return [Reason(store.span.one_line, store.span)]
            if inner := trail(event.within):
                if rule := routine_of(event):
                    return [Reason(plain_title(rule), rule.span, inner, ReasonSort.RULE)]
                return inner
        return []

    return trail(events(log)) or [Reason(plain_title(routine) if routine else "", store.span)]


def _is_write(event: Event, line: Span, owner: Piece) -> bool:
    """Whether it is that line's, and to that piece."""
    site = event.site
    if isinstance(site, notes.Remark) and site.span == line:
        subject = operand(event, site.subject)
        return subject is None or subject.value is owner
    return isinstance(site, notes.Write) and site.span == line and stored_by(event)[0] is owner
