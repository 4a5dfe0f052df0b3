"""The one way that a play is carried out: at the table, in a replay and for odds alike."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Any, assert_never

from ...compiler.program.declarations import Routine
from ...compiler.program.had_its import had_its_field
from ...compiler.program.types import DICE, NUMBER, ListOf, PieceOf, Type
from ...engine.runtime import turns
from ...engine.runtime.checks import fit
from ...engine.runtime.machine import Machine
from ...engine.runtime.piece import Piece
from ...engine.runtime.snapshot import Ref
from ...engine.runtime.state import DEFAULT_ANSWERS
from ...values import numbers
from ...values.conditions import ConditionSpec, Duration
from ...values.dice import Throw, add_dice
from ...values.records import Record
from ..commands import types
from ..commands.arguments import find_piece
from ..commands.formulas import formula
from ..commands.parts import checked_path, part_of, path_text, with_part
from ..commands.plays import nearby_at
from ..commands.records import Nearby, record_type_in, with_records
from ..commands.records import pieces_in as pieces_in
from ..commands.types import Argument, Assigner, Play
from .answers import CommandAnswers
from .dice import CommandDice
from pennon.grammar.matching import pick

# Holds Ctrl-C off during something brief that must not be left half done.
Shield = Callable[[], AbstractContextManager[object]]


def side_of_first(machine: Machine, values: tuple[object, ...]) -> Piece | None:
    """Whose command it is: the side that its first piece is on, or is."""
    piece = next(pieces_in(values), None)
    if piece is None or not piece.kind.parent:
        return piece if piece in machine.sides else None
    side: Piece = machine.stored(piece, "side")
    return side


class Transaction:
    """A play with its names found on one machine. It can be run and taken back any number of times.

    The play must have been read under the rules that the machine has.
    """

    def __init__(self, machine: Machine, play: Play, shield: Shield = nullcontext) -> None:
        self.machine, self.play, self.shield = machine, play, shield
        self._operands = self._find_operands()
        self.answers = CommandAnswers()  # Those of the last run.

    @property
    def side(self) -> Piece | None:
        if isinstance(self.play, types.EndPhase | types.Delay) or not any(
            pieces_in(self._operands)
        ):
            turn = turns.turn_of(self.machine)
            return turn.side if turn and self.machine.program.plays_by_sequence else None
        return side_of_first(self.machine, self._operands)

    @property
    def move(self) -> turns.Move | None:
        """If it is one plain action, with nothing yet to roll or to work out."""
        machine, play = self.machine, self.play
        if not isinstance(play, types.Act) or vars(play) != vars(
            types.Act(play.action, play.arguments)
        ):
            return None
        action = machine.program.actions[play.action]
        if any(isinstance(it, types.ToRoll | Routine) for it in self._operands):
            return None
        with machine.meter.apart(), machine.explaining_faults():
            return turns.Move(action, (*self._arguments(action, self._operands),))

    def run(self, dice: CommandDice, answers: CommandAnswers | None = None) -> None:
        """It happens whole, and is then in the machine's journal; or it raises, and has not.

        Without `answers`, questions get the play's own, and then their defaults.
        """
        machine = self.machine
        machine.begin()
        machine.dice, dice.one_offs = dice, self.play.one_offs
        machine.answers = self.answers = answers or CommandAnswers(self.play.answers)
        try:
            with machine.explaining_faults():
                self._carry_out()
        except BaseException:
            self.take_back()
            raise
        finally:
            machine.answers = DEFAULT_ANSWERS

    def take_back(self) -> None:
        with self.shield():
            self.machine.take_back(self.machine.journal)
            self.machine.journal.clear()

    # Finding what it names

    def _find_operands(self) -> tuple[Any, ...]:
        play, program = self.play, self.machine.program
        match play:
            case types.Act():
                given = zip(play.arguments, program.actions[play.action].parameters, strict=False)
                return tuple(self._found(value, it.type, it.name) for value, it in given)
            case types.SetField():
                owner = self._owner(play.owner)
                stored = {it.name: it.declared for it in owner.kind.stored}
                name = pick(play.field, stored, f"field of {owner.name} called", None, True)
                _, type_ = checked_path(
                    name, stored[name], play.path, None, exactly=True, stored=True
                )
                return owner, self._found(play.value, type_, play.field), type_
            case types.AddPiece():
                fields = program.playable_kinds[play.kind].fields
                return tuple(self._found(it, fields[n].declared, n) for n, it in play.values)
            case types.RemovePieces():
                return tuple(self._found(it, PieceOf(program.piece), "") for it in play.pieces)
            case types.RenamePiece():
                return (self._owner(play.piece),)
            case types.GiveCondition() | types.TakeCondition():
                return tuple(map(self._owner, play.owners))
            case types.Delay():
                return (self._owner(play.after),) if play.after else ()
            case types.Note() | types.EndPhase():
                return ()
            case _:
                assert_never(play)

    def _owner(self, ref: Ref) -> Piece:
        if ref.group == "place":
            return self.machine.find(ref)
        program = self.machine.program
        kind = {"battle": program.battle, "side": program.side, "piece": program.piece}[ref.group]
        return find_piece(self.machine, ref.name, kind, "this", None, True)

    def _found(self, value: Argument, type_: Type, label: str) -> Any:
        if isinstance(value, Ref) and isinstance(type_, PieceOf):
            return find_piece(self.machine, value.name, type_.kind, f"`{label}`", None, True)
        if isinstance(value, types.Formula):
            return formula(self.machine, value.text, label)
        if type(value) is tuple:
            item_type = type_.item if isinstance(type_, ListOf) else type_
            return tuple(self._found(item, item_type, label) for item in value)
        return value

    # Carrying it out

    def _carry_out(self) -> None:
        machine, play = self.machine, self.play
        match play:
            case types.Act():
                self._act(play)
            case types.SetField():
                self._set(play)
            case types.AddPiece():
                self._add(play)
            case types.RenamePiece():
                machine.rename(self._operands[0], play.name)
                machine.settle()
            case types.GiveCondition():
                self._give(play)
            case types.TakeCondition():
                for piece in self._operands:
                    machine.take(piece, play.name)
                machine.settle()
            case types.RemovePieces():
                for piece in self._operands:
                    machine.discard(piece)
                machine.settle()
            case types.EndPhase():
                machine.forced = play.forced
                turns.done(machine)
            case types.Delay():
                turns.delay(machine, *self._operands)
            case types.Note():
                pass
            case _:
                assert_never(play)
        if not isinstance(play, types.Act | types.Note):
            machine.carry_on()

    def _worked_out(self, value: Any, type_: Type, label: str) -> Any:
        """With any dice or formula that stands for a number rolled and worked out."""
        if isinstance(value, types.ToRoll):
            dice = value.dice
            total = self.machine.roll_for_command(Throw(dice), label) if dice.how_many else 0
            assert not isinstance(total, tuple)
            return fit(total + dice.plus, type_, f"`{label}`")
        if isinstance(value, Record):
            return self.machine.attach(value)
        if isinstance(value, Routine):
            return fit(self.machine.evaluate(value), type_, f"`{label}`")
        if type(value) is tuple and isinstance(type_, ListOf):
            return tuple(self._worked_out(item, type_.item, label) for item in value)
        return value

    def _act(self, play: types.Act) -> None:
        machine, action = self.machine, self.machine.program.actions[play.action]
        given = list(self._operands)
        for each in (None,) if play.repeated is None else given[play.repeated]:
            if play.repeated is not None:
                given[play.repeated] = each
            arguments = self._arguments(action, given)
            machine.forced = play.forced
            machine.perform(action, arguments)

    def _arguments(self, action: Routine, given: Sequence[Any]) -> list[Any]:
        machine, pairs = self.machine, zip(given, action.parameters, strict=False)
        arguments = [self._worked_out(value, it.type, it.name) for value, it in pairs]
        for at, parameter in enumerate(action.parameters[: len(arguments)]):
            if record_type_in(parameter.type):
                nearby = nearby_at(machine, action, arguments, at)
                arguments[at] = with_records(machine, arguments[at], parameter.type, nearby)
        for parameter in action.parameters[len(arguments) :]:
            assert parameter.default
            arguments.append(machine.evaluate(parameter.default, *arguments))
        return arguments

    def _add(self, play: types.AddPiece) -> None:
        machine, fields = self.machine, [name for name, _ in play.values]
        kind = machine.program.playable_kinds[play.kind]
        given = zip(fields, self._operands, strict=True)
        values = [self._worked_out(it, kind.fields[name].declared, name) for name, it in given]
        piece = machine.create(kind, play.name, dict(zip(fields, values, strict=True)), play.notes)
        for gift in play.gifts:
            machine.give(piece, gift)
        machine.settle()

    def _give(self, play: types.GiveCondition) -> None:
        duration = None
        if play.lasting:
            time, clock = play.lasting
            time = self._found(time, NUMBER, play.name)
            duration = Duration(clock, self._worked_out(time, NUMBER, play.name))
        for piece in self._operands:
            lasting = duration
            if duration and duration.time > 0:
                field = had_its_field(piece.kind, duration.clock)
                if field and self.machine.read(piece, field):
                    lasting = duration._replace(time=duration.time + 1)
            if until := play.until:
                whose = self._owner(until.whose) if until.whose else piece
                lasting = turns.next_turn_of(self.machine, until.edge, whose)
            self.machine.give(piece, ConditionSpec(play.name, lasting, play.modifiers))
        self.machine.settle()

    def _set(self, play: types.SetField) -> None:
        machine, (owner, given, type_) = self.machine, self._operands
        whole, label = machine.stored(owner, play.field), path_text(play.field, play.path)
        old = part_of(machine, whole, play.field, play.path)
        if play.assigner is Assigner.BECOMES:
            value = self._worked_out(given, type_, label)
            value = with_records(machine, value, type_, Nearby(pieces=[owner]))
        else:
            amount = self._worked_out(given, NUMBER, label)
            value = _changed(old, amount if play.assigner is Assigner.GAINS else -amount, type_)
        value = fit(value, type_, f"`{label}`")
        machine.write(owner, play.field, with_part(whole, play.path, value))
        if play.quietly:
            machine.settle_quietly()
        else:
            machine.settle()


def _changed(old: Any, change: Any, type_: Type) -> Any:
    if type_ == DICE:
        return add_dice(old, change)
    if abs(old + change) >= numbers.BOUND:
        numbers.fail_too_large()
    return old + change
