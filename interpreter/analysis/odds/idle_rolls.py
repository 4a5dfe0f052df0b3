"""Dice of the opening that a command never looks at, such as everyone's initiative.

Five of those would multiply its paths by millions. Each is given one of its values instead, and
has its chances worked out by itself.
"""

from collections import defaultdict
from fractions import Fraction
from typing import NamedTuple

from ...battle.commands.types import Act, Argument, Formula, is_list
from ...battle.session.dice import CommandDice, from_random
from ...compiler.lowering.layout import layout_of
from ...compiler.lowering.mode import Mode
from ...compiler.program.declarations import Field, Program, Routine, Sort
from ...compiler.program.effects import CONDITIONS, ROSTER, Effects, effects_in, with_attached
from ...compiler.program.sequence import OF_SEQUENCE
from ...compiler.program.types import is_number
from ...engine.backends.exact_odds.paths import EveryPath, Forks
from ...engine.backends.python import new_machine
from ...engine.runtime.fields import shown_fields
from ...engine.runtime.machine import Machine
from ...engine.runtime.piece import Piece
from ...engine.runtime.snapshot import ref_to
from ...values.stream import stream
from ..position import Place, Position
from ..subjects import Subject, SubjectValue, value_of
from .command_sequence import CommandSequence

_RUN_ONLY_IF_CALLED = {
    Sort.DEFINE, Sort.ACTION, Sort.STEP, Sort.CONSTRAINT, Sort.DERIVED,
    Sort.TACTIC, Sort.HEADLINE, Sort.EXAMPLE, Sort.PREFERENCE,
}  # fmt: skip


class IdleRolls(NamedTuple):
    """The `position` opens without dice, and gives each subject one value out of its `chances`."""

    position: Position
    chances: dict[Subject, dict[SubjectValue, Fraction]]


def _rolls_by_itself(field: Field, program: Program) -> bool:
    """Whether its default rolls, and neither it nor what its default reads can ever change."""
    effects = effects_in(program)
    if not (field.routine and is_number(field.declared)):
        return False
    if effects.of_routine(field.routine) & Effects.NOTICEABLE != Effects.ROLLS:
        return False
    involved = {field.name, *(it.field for it in effects.reads(field.routine))}
    return involved.isdisjoint({ROSTER, CONDITIONS, *layout_of(program).written})


def _has_formula(value: Argument) -> bool:
    return any(map(_has_formula, value)) if is_list(value) else isinstance(value, Formula)


def _unread(
    fields: set[Field], program: Program, act: Act | None, question: Routine | None
) -> set[Field]:
    effects = effects_in(program)
    layout, asked = layout_of(program), effects.reads(question) if question else ()
    follows = layout.has_use_for_turns or any(it.field in layout.turn_fields for it in asked)
    unrun = {*_RUN_ONLY_IF_CALLED, *(() if follows else OF_SEQUENCE)}
    running = [it for it in program.routines if it.sort not in unrun]
    if act:
        running += with_attached(program.actions[act.action])
    if question:
        running.append(question)
    elif any(Effects.CREATES in effects.of_routine(it) for it in running):
        return set()  # A copy would be seen to have its original's one value.
    else:
        shown = (kind.fields[name] for kind in program.all_kinds for name in shown_fields(kind))
        running += [it.routine for it in shown if it.routine]
    read = {it.field for routine in running for it in effects.reads(routine)}
    return {it for it in fields if it.name not in read}


def _chances(
    machine: Machine, piece: Piece, field: Field, forks: Forks
) -> dict[SubjectValue, Fraction]:
    assert field.routine
    chances: dict[SubjectValue, Fraction] = defaultdict(Fraction)
    machine.dice = path = EveryPath(forks)
    while True:
        machine.refill()
        with machine.explaining_faults():
            value = machine.evaluate(field.routine, piece)
        chances[value_of(value)] += Fraction(path.ways, path.out_of)
        if not path.advance():
            return dict(chances)


def _opens_without_dice(machine: Machine, position: Position) -> bool:
    machine.dice = dice = CommandDice(from_random(stream(0)))
    with machine.explaining_faults():
        machine.open(position.snapshot)
    return not dice.rolls


def idle_rolls(
    position: Position, commands: CommandSequence, question: Routine | None, forks: Forks
) -> IdleRolls | None:
    """None unless the command is one action or nothing, and every roll of the opening is idle."""
    program, snapshot = position.program, position.snapshot
    if snapshot.opened or not commands.fixed or any(it.gifts for it in snapshot.entries):
        return None
    fields = {it for kind in program.all_kinds for it in kind.stored}
    if not (fields := {it for it in fields if _rolls_by_itself(it, program)}):
        return None
    if _opens_without_dice(machine := new_machine(program, Mode.ODDS), position):
        return None
    act = next((it.play for it in commands.read(machine)), None)
    if act is not None and (not isinstance(act, Act) or _has_formula(act.arguments)):
        return None
    idle, pinned = _unread(fields, program, act, question), dict[Place, object]()
    chances: dict[Subject, dict[SubjectValue, Fraction]] = {}
    for piece in machine.everyone():
        entry = position.entries.get(owner := ref_to(piece))
        for field in piece.kind.stored:
            if entry and field in idle and field.name not in entry.values:
                chances[Subject(owner, field.name)] = _chances(machine, piece, field, forks)
                pinned[owner, field.name] = machine.stored(piece, field.name)
    position = position.with_values(pinned)
    return IdleRolls(position, chances) if _opens_without_dice(machine, position) else None
