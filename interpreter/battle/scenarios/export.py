"""Writes the survivors of a battle as a scenario, which has been seen to load as they stood."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, TypeAlias

from ...compiler.program import tree
from ...compiler.program.declarations import Field, Program
from ...compiler.program.effects import ROSTER, Effects
from ...compiler.program.sequence import STAGE, Stage
from ...compiler.program.types import PieceOf, holds_pieces
from ...compiler.sources.files import Files
from ...engine.backends.python import open_machine
from ...engine.runtime.fields import survives
from ...engine.runtime.machine import DiceSource, Machine
from ...engine.runtime.piece import Piece
from ...engine.runtime.places import Place
from ...values.conditions import ActiveCondition
from ...values.dice import Roll, Throw
from ...values.fault import Fault
from ...values.plain import Value, plain, text_of
from ...values.records import Record
from .deploy import Deployment, could_be_a_sides_line, deploy
from .maps import map_lines
from .scenario import Scenario
from .starting_conditions import gift_text, modifier_text
from .value_codec import yaml_lines
from pennon.grammar.diagnostics import Code, PennonError, problem
from pennon.grammar.matching import matching
from pennon.grammar.nodes import Moment
from pennon.grammar.text import clean, fold, tidy


class ExportedScenario(NamedTuple):
    text: str
    pieces: int
    said: list[str]


def _depends_on(machine: Machine, piece: Piece) -> list[Piece]:
    """The pieces in its fields that cannot be left empty."""
    return [
        machine.stored(piece, field.name)
        for field in piece.kind.stored
        if isinstance(field.declared, PieceOf)
        and not field.declared.optional
        and holds_pieces(field.declared)
    ]


def _fallen_but_needed(machine: Machine, survivors: list[Piece]) -> dict[Piece, Piece]:
    """The fallen that the scenario could not load without, each with one who depends on it."""
    found: dict[Piece, Piece] = {}
    standing, waiting = set(survivors), list(survivors)
    while waiting:
        owner = waiting.pop()
        for piece in _depends_on(machine, owner):
            if piece not in standing and piece not in found:
                found[piece] = owner
                waiting.append(piece)
    return found


def _is_default(field: Field, value: Value) -> bool:
    match field.routine.expression if field.routine else None:
        case tree.MakeList(items=()):
            return value == ()
        case tree.Constant(value=default):
            return default == value
    return False


def _comes_anyway(machine: Machine, piece: Piece, field: Field, value: Value) -> bool:
    """Left out, such a field goes on following those that its default reads."""
    default, effects = field.routine, machine.effects
    if default is None or effects.of_routine(default) & Effects.NOTICEABLE:
        return False
    if all(it.field != ROSTER for it in effects.reads(default)):  # The fallen will be gone.
        with suppress(PennonError), machine.meter.apart(), machine.explaining_faults():
            return bool(machine.look(default, piece) == value)
    return False


def _as_written(value: Value, kept: set[Piece]) -> Value:
    """Without the fallen; and without spaces at the end of a text, which no file can hold."""
    if isinstance(value, str):
        return tidy(value)
    if type(value) is tuple:
        items = (it for it in value if not _has_fallen(it, kept))
        return tuple(_as_written(item, kept) for item in items)
    return None if _has_fallen(value, kept) else value


def _has_fallen(value: Value, kept: set[Piece]) -> bool:
    return isinstance(value, Piece) and not isinstance(value, Place) and value not in kept


def _as_yaml(value: Value, machine: Machine) -> object:
    """A record's fields are left out where they are as by default."""
    if isinstance(value, Record):
        fields = zip(machine.program.records[value.shape.name].stored, value.values, strict=True)
        return {it.name: _as_yaml(own, machine) for it, own in fields if not _is_default(it, own)}
    if value is None:  # A piece may be called `none`.
        return next((it for it in ("none", "null") if it not in machine.by_key), "~")
    return [_as_yaml(it, machine) for it in value] if type(value) is tuple else value


def _as_held(held: ActiveCondition) -> object:
    changes = [
        {"change": modifier_text(modifier), "from": before, "to": after}
        for modifier, before, after in held.modifications
    ]
    left = f"{text_of(held.end.time)} {held.end.clock}" if held.end else ""
    return {key: it for key, it in {"name": held.name, "made": changes, "for": left}.items() if it}


class _Writer:
    """`machine` has the fields to write, and `conditions` what to say of each piece's."""

    def __init__(self, machine: Machine, kept: set[Piece], conditions: dict[Piece, object]) -> None:
        self._machine, self._kept, self._conditions = machine, kept, conditions

    def _lines(self, piece: Piece, in_full: bool) -> dict[str, object]:
        machine, lines = self._machine, dict[str, object]()
        if piece.kind.parent and piece.kind is not machine.program.main:
            lines["kind"] = piece.kind.name
        for field in piece.kind.stored:
            value = _as_written(machine.stored(piece, field.name), self._kept)
            if not field.built_in and (in_full or not _comes_anyway(machine, piece, field, value)):
                lines[field.name] = _as_yaml(value, machine)
        extras = {"conditions": self._conditions.get(piece), "notes": piece.notes}
        return lines | {key: extra for key, extra in extras.items() if extra}

    def sides(self, in_full: bool = False) -> dict[str, dict[str, object]]:
        machine = self._machine
        sides = {it.name: self._lines(it, in_full) for it in machine.sides if it in self._kept}
        for piece in (it for it in machine.pieces if it in self._kept):
            key, lines = piece.name, self._lines(piece, in_full)
            if could_be_a_sides_line(piece.name, machine.program):
                lines, key = {"name": piece.name, **lines}, f"the piece {piece.name}"
                while fold(key) in machine.by_key:
                    key += "'"
            sides[machine.stored(piece, "side").name][key] = lines
        return sides

    def position(self, in_full: bool = False) -> dict[str, object]:
        machine, sides = self._machine, self.sides(in_full)
        battle, lines = self._lines(machine.battle, in_full), {}
        if board := machine.battle.board:
            lines = map_lines(board.geometry, [self._lines(it, in_full) for it in board.places])
        return lines | ({"battle": battle} if battle else {}) | {"sides": {**sides}}


def _drafts(machine: Machine, kept: set[Piece]) -> list[dict[str, object]]:
    """Ways to write the position, the easiest to edit first. It takes every condition.

    A condition that is only named is given afresh, which does not always come to the same.
    """
    held = {piece: machine.conditions_of(piece) for piece in kept}
    exactly = _Writer(machine, kept, {it: [*map(_as_held, held[it])] for it in kept})
    drafts = [exactly.position(), exactly.position(in_full=True)]
    if any(held.values()):
        for piece in (it for it in machine.everyone() if it in kept):
            _take(machine, piece, held[piece])
        gifts: dict[Piece, object] = {
            piece: [gift_text(it, machine.program) for it in held[piece]] for piece in kept
        }
        drafts.insert(0, _Writer(machine, kept, gifts).position())
    return drafts


def _take(machine: Machine, piece: Piece, conditions: Sequence[ActiveCondition]) -> None:
    for held in reversed(conditions):
        with machine.meter.apart(), machine.explaining_faults():
            machine.take(piece, held.name)


def _drop_what_has_no_key(machine: Machine, piece: Piece) -> None:
    for key, extra in (("conditions", machine.conditions_of(piece)), ("notes", piece.notes)):
        if extra and matching(key, piece.kind.fields, exactly=True):
            machine.said.append(f"{piece.name}: its {key} are left out, as a field has that name.")
            if isinstance(extra, str):
                piece.notes = ""
            else:
                _take(machine, piece, extra)


# Loading it back

_Facts: TypeAlias = dict[tuple[str, str, str], object]


class _NoDice(DiceSource):
    def roll(self, throw: Throw, label: str, subject: str) -> Roll:
        raise Fault("this would be rolled afresh")


def _effect(held: ActiveCondition) -> object:
    """Of a number, only how far it was moved has a bearing on how the condition ends."""
    return fold(held.name), [
        (modifier_text(it.modifier), plain(it[1:] if it.difference is None else it.difference))
        for it in held.modifications
    ]


def _facts(machine: Machine, kept: set[Piece]) -> _Facts:
    facts: _Facts = {}
    places = machine.battle.board.places if machine.battle.board else ()
    for piece in (*(it for it in machine.everyone() if it in kept), *places):
        stored = ((it.name, machine.stored(piece, it.name)) for it in piece.kind.stored)
        own = {f"`{name}`": plain(_as_written(value, kept)) for name, value in stored}
        conditions = [*map(_effect, machine.conditions_of(piece))]
        for what, fact in {**own, "notes": piece.notes, "conditions": conditions}.items():
            facts[piece.kind.name, piece.name, what] = fact
    return facts


def _check(text: str, facts: _Facts, program: Program, dice: DiceSource) -> None:
    opening = deploy(Scenario(clean(text, "the export")), program)
    unstarted = {STAGE: Stage.OFF.value} if program.sequence else {}
    battle = replace(opening.battle, values=opening.battle.values | unstarted)
    machine = open_machine(program, replace(opening, battle=battle, opened=True), _NoDice())
    loaded = _facts(machine, set(machine.everyone()))
    for (kind, name, what), fact in facts.items():
        if loaded.get((kind, name, what), ...) != fact:
            raise problem(Code.BAD_VALUE, f"the {what} of {name} would change")
    machine.dice = dice
    with machine.explaining_faults():
        machine.fire_at(Moment.START)
        machine.settle()
        if unstarted:
            machine.start_sequence()


def _survivors(machine: Machine, sides: Collection[str]) -> tuple[set[Piece], int, list[str]]:
    """All that is to be written, how many of its pieces survived, and what to say of it."""
    own = [it for it in machine.sides if not sides or it.name in sides]
    pieces = (it for it in machine.pieces if machine.stored(it, "side") in own)
    survivors = [it for it in pieces if survives(machine, it)]
    standing = [machine.battle, *own, *survivors]
    needed = _fallen_but_needed(machine, standing)
    said = machine.said + [
        f"{piece.name} is no survivor here, but is written because {owner.name} refers to it. "
        "Edit the file to leave it out."
        for piece, owner in needed.items()
        if piece not in machine.sides
    ]
    theirs = (machine.stored(it, "side") for it in needed if it not in machine.sides)
    return {*standing, *needed, *theirs}, len(survivors), said


def _make_ready(machine: Machine, keeps_timed: bool) -> None:
    """The `at export` triggers change the machine, so it must be a copy of the battle's own."""
    machine.begin()
    with machine.explaining_faults():
        machine.fire_at(Moment.EXPORT)
        for piece in machine.everyone():
            timed = (it for it in machine.conditions_of(piece) if it.end)
            lasting = machine.program.clocks if keeps_timed else ()
            _take(machine, piece, [it for it in timed if it.end and it.end.clock not in lasting])
            _drop_what_has_no_key(machine, piece)
        machine.settle_quietly()


def carried_from(machine: Machine, side: str) -> str:
    """A side's survivors, as a scenario with only `sides`. Their conditions keep their time."""
    left = {it: {c.name: c.end for c in machine.conditions_of(it)} for it in machine.everyone()}
    _make_ready(machine, keeps_timed=True)
    kept, _, _ = _survivors(machine, [side])
    held: dict[Piece, object] = {
        piece: [
            _as_held(it._replace(end=left.get(piece, {}).get(it.name, it.end)))
            for it in machine.conditions_of(piece)
        ]
        for piece in kept
    }
    sides = _Writer(machine, kept, held).sides()
    return "".join(f"{line}\n" for line in yaml_lines({"troops": {}, "sides": {side: sides[side]}}))


def _troops_of(scenario: Scenario, program: Program) -> dict[str, object]:
    """Those that suit the rules as they now are."""
    deployment, kept = Deployment(scenario, program), dict[str, object]()
    for name, lines in deployment.reader.troops.values():
        with suppress(PennonError):
            if not deployment.slips_in(name, lines):
                kept[name.text] = lines
    return {key: it for key, it in {"troops": kept, "kinds": scenario.kinds}.items() if it and kept}


def survivors_of(
    machine: Machine, scenario: Scenario, files: Files, folder: Path, sides: Collection[str] = ()
) -> ExportedScenario:
    """Of those `sides`, or of all. The new scenario is for a file in `folder`."""
    _make_ready(machine, keeps_timed=False)
    kept, count, said = _survivors(machine, sides)
    facts = _facts(machine, kept)
    heading: dict[str, object] = {
        "title": f"{scenario.title}: the survivors",
        "rules": [it.reference(files, folder) for it in machine.program.stack if it.asked],
        **_troops_of(scenario, machine.program),
    }
    for draft in _drafts(machine, kept):
        text = "".join(f"{line}\n" for line in yaml_lines(heading | draft))
        try:
            _check(text, facts, machine.program, machine.dice)
        except PennonError as error:
            cause = error.diagnostics[0].title
        else:
            return ExportedScenario(text, count, said)
    title = f"nothing is written, as the survivors would not load as they stand: {cause}"
    raise problem(Code.BAD_VALUE, title, hint="put that right, and `export` again")
