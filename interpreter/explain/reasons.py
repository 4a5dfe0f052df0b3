"""`why`: turns a trace into a tree of reasons. A past result is never recomputed."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...grammar.source import Span
from ..battle.timeline import Move
from ..program.declarations import Local, Program, Routine
from ..program.legacy import Op
from ..runtime.machine import Machine
from ..runtime.piece import Piece
from ..runtime.snapshot import ref_to
from ..runtime.trace import MOST_NOTES, Event, Log, events
from ..values.dice import Roll
from ..values.plain import brief
from .arithmetic import (
    deciding,
    has_roll,
    is_arithmetic,
    is_mismatch,
    operand,
    roll_text,
    total_of,
    unwrapped,
    working,
)


class Reason(NamedTuple):
    """`sort` is `rule`, `row` or `roll`; or empty for any other line within a rule."""

    text: str
    span: Span | None = None
    because: Sequence[Reason] = ()
    sort: str = ""


def owner_of(event: Event) -> Piece | None:
    assert isinstance(event.site, Op)
    owner = operand(event, event.site.args[0])
    return owner.value if owner else None


def routine_of(event: Event) -> Routine | None:
    """The rule that an event is a run of, if it is one."""
    site = event.site
    if isinstance(site, Routine):
        return site
    if site.code == "derived":
        owner = owner_of(event)
        return (owner.kind.fields[site.ref.name] if owner else site.ref).routine
    return site.ref if site.code in ("call", "usual") else None


def _keys(event: Event) -> list[object] | None:
    assert isinstance(event.site, Op)
    found = [operand(event, key) for key in event.site.args]
    return [total_of(key) for key in found if key] if all(found) else None


def row_of(event: Event) -> Span | None:
    """The row that a look-up used. Its table is the one that was in force then."""
    assert isinstance(event.site, Op)
    keys = _keys(event)
    return event.site.ref.look_up(keys)[0].span if keys else None


def _title(routine: Routine) -> str:
    return routine.title.replace("`", "")


class _Explainer:
    """With `fields`, goes down to stored fields; without, leaves out what a reader can see."""

    def __init__(self, fields: bool, program: Program | None = None) -> None:
        self.fields = fields
        self.conditions = {it.routine: it.condition for it in program.triggers} if program else {}
        self.told: set[str] = set()
        self.lucky: set[Local] = set()

    def _owes_to_dice(self, event: Event) -> bool:
        reads = (it.site for it in event.walk() if isinstance(it.site, Op))
        return has_roll(event) or any(op.code == "local" and op.ref in self.lucky for op in reads)

    def body(self, statements: Sequence[Event], formula: bool) -> list[Reason]:
        return [reason for event in statements for reason in self._statement(event, formula)]

    def _statement(self, event: Event, formula: bool) -> Iterator[Reason]:
        inner, decider = list(self._reasons(event, formula)), deciding(event)
        matters = formula or self._owes_to_dice(decider)
        telling = self.fields or (matters and not is_mismatch(decider))
        if telling and is_arithmetic(decider) and isinstance(decider.site, Op):
            yield Reason(working(decider), decider.site.span, inner)
        else:
            yield from inner

    def _reasons(self, event: Event, formula: bool) -> Iterator[Reason]:
        site, value = event.site, event.value
        if isinstance(site, Routine):
            yield self._rule(event, site)
        elif site.code in ("call", "usual", "derived"):
            yield from self._call(event, site, formula)
        elif site.code in ("let", "assign"):
            if self._owes_to_dice(event):
                self.lucky.add(site.ref)
            yield from self.body(event.within, formula or isinstance(value, int))
        elif site.code == "store":
            owner, old, new = value
            if old != new:
                text = f"{owner.name}.{site.ref.name}: {brief(old)} → {brief(new)}"
                yield Reason(text, site.span, self.body(event.within, False))
        elif site.code == "can":
            yield Reason(f"{site.span.one_line}: {brief(value)}", site.span)
        else:
            inner = [reason for it in event.within for reason in self._reasons(it, formula)]
            if isinstance(value, Roll):
                text = f"roll {roll_text(value)}{', by hand' * value.given}"
                yield Reason(text, site.span, inner, "roll")
            elif site.code == "lookup" and (row := row_of(event)):
                keys = ", ".join(map(brief, _keys(event) or ()))
                text = f"table {site.ref.name}({keys}) = {brief(value)}, row {row.one_line}"
                yield Reason(text, row, inner, "row")
            elif site.code == "say":
                yield from (it for it in inner if it.text.startswith(("roll", "define")))
                yield Reason(f"“{value}”", site.span)
            elif site.code == "field" and self.fields and (owner := owner_of(event)):
                yield from inner
                yield Reason(f"{owner.name}.{site.ref.name} = {brief(value)} (stored)")
            else:
                yield from inner

    def _rule(self, event: Event, routine: Routine) -> Reason:
        if routine.sort == "constraint":
            return _verdict(event, routine)
        given = f"({', '.join(map(brief, event.value))})" if event.value else ""
        because = self.body(event.within, False)
        if condition := self.conditions.get(routine):
            test = condition.expression.span
            because.insert(0, Reason(f"when {test.one_line}", test))
        return Reason(_title(routine) + given, routine.span, because, "rule")

    def _call(self, event: Event, op: Op, formula: bool) -> Iterator[Reason]:
        routine, sites = routine_of(event), [unwrapped(arg) for arg in op.args]
        assert routine
        yield from self.body([it for it in event.within if it.site in sites], formula)
        shown = [it.value for arg in op.args if (it := operand(event, arg))]
        given = ", ".join(brief(v.value if isinstance(v, Roll) else v) for v in shown)
        valued = routine.sort in ("define", "derived")
        text = (
            f"{given}.{routine.name}"
            if routine.sort == "derived"
            else f"{routine.sort} {routine.name}({given})"
        )
        text = (
            "usual " * (op.code == "usual") + text + (f" = {brief(event.value)}" if valued else "")
        )
        if routine.sort == "derived" and text in self.told:
            return
        self.told.add(text)
        because = self.body([it for it in event.within if it.site not in sites], valued)
        if routine.sort == "derived" and not self.fields:
            because = [reason._replace(because=()) for reason in because if reason.sort == "row"]
        if because or valued:
            yield Reason(text, routine.span, because, "rule")


def _verdict(event: Event, constraint: Routine) -> Reason:
    failed = []
    for test in event.within:
        if isinstance(test.site, Op) and test.site.code == "require" and not test.value:
            because = _Explainer(True).body(test.within[:1], True)
            failed.append(Reason(f"{test.site.args[0].span.one_line}: no", test.site.span, because))
    text = f"{_title(constraint)}: {'refuses' if failed else 'met'}"
    return Reason(text, constraint.span, failed, "rule")


def explain_command(log: Log, program: Program, fields: bool = False) -> list[Reason]:
    # What was worked out outside any rule went into defaults, which matter only if they rolled.
    told = [it for it in events(log) if fields or isinstance(it.site, Routine) or has_roll(it)]
    reasons = _Explainer(fields, program).body(told, fields)
    if len(log) >= MOST_NOTES:
        reasons.append(Reason("… this command did too much for all of it to be kept"))
    return reasons


def explain_field(moves: Sequence[Move], piece: Piece, name: str) -> Reason:
    field, machine = piece.kind.fields[name], moves[-1].machine
    if field.derived and field.routine:
        return _derivation(machine, piece, field.routine)
    value = brief(machine.stored(piece, name))
    return Reason(
        f"{piece.name}.{name} = {value} (stored)",
        field.span,
        [_last_change(moves, piece, name)],
        "rule",
    )


def _derivation(machine: Machine, piece: Piece, routine: Routine) -> Reason:
    machine.begin()
    with machine.explaining_faults():
        value = machine.evaluate(routine, piece)
    because = _Explainer(True).body(events(machine.log), True)
    return Reason(f"{piece.name}.{routine.name} = {brief(value)}", routine.span, because, "rule")


def _last_change(moves: Sequence[Move], piece: Piece, name: str) -> Reason:
    ref = ref_to(piece)
    for number in range(len(moves) - 1, -1, -1):
        move = moves[number]
        by = f"command {number}, {move.text}" if number else "the opening of the battle"
        slot = move.machine.slot_of(name)
        for owner, written, old, new, cause in reversed(move.writes):
            if written == slot and ref_to(owner) == ref and old != new:
                text = f"changed from {brief(old)} by {by}"
                return Reason(
                    text, None, _rules_around(move.log, cause[1], owner, cause[0]) if cause else ()
                )
        if any(change.owner == ref and name in change.fields for change in move.changes):
            return Reason(f"unchanged since {by}")
    return Reason("it has never changed")


def _rules_around(log: Log, store: Op, owner: Piece, routine: Routine | None) -> list[Reason]:
    """The rule that made a write, under the rules that led to it."""

    def trail(among: Sequence[Event]) -> list[Reason] | None:
        for event in reversed(among):
            if event.site is store and event.value[0] is owner:
                return [Reason(store.span.one_line, store.span)]
            if (inner := trail(event.within)) is not None:
                rule = routine_of(event)
                return [Reason(_title(rule), rule.span, inner, "rule")] if rule else inner
        return None

    return trail(events(log)) or [Reason(_title(routine) if routine else "", store.span)]
