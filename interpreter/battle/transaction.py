"""The one way that a play is carried out: at the table, in a replay and for odds alike."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext
from typing import Any, assert_never

from ...grammar.matching import pick
from ..commands import types
from ..commands.arguments import find_piece
from ..commands.formulas import formula
from ..commands.types import Argument, Assigner, Play
from ..program.declarations import Routine
from ..program.types import DICE, NUMBER, ListOf, PieceOf, Type
from ..runtime.checks import fit
from ..runtime.machine import Machine
from ..runtime.piece import Piece
from ..runtime.snapshot import Ref
from ..runtime.state import DiceSource
from ..values import numbers
from ..values.dice import Throw, add_dice

# Holds Ctrl-C off during something brief that must not be left half done.
Shield = Callable[[], AbstractContextManager[object]]


def pieces_in(value: object) -> Iterator[Piece]:
    if isinstance(value, Piece):
        yield value
    elif type(value) is tuple:
        for item in value:
            yield from pieces_in(item)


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

    @property
    def side(self) -> Piece | None:
        return side_of_first(self.machine, self._operands)

    def run(self, dice: DiceSource) -> None:
        """It happens whole, and is then in the machine's journal; or it raises, and has not."""
        machine = self.machine
        machine.begin()
        machine.dice = dice
        try:
            with machine.explaining_faults():
                self._carry_out()
        except BaseException:
            self.take_back()
            raise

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
                kinds = {"battle": program.battle, "side": program.side, "piece": program.piece}
                owner = self._found(play.owner, PieceOf(kinds[play.owner.group]), play.field)
                stored = {it.name: it.declared for it in owner.kind.stored}
                type_ = stored[
                    pick(play.field, stored, f"field of {owner.name} called", None, True)
                ]
                return owner, self._found(play.value, type_, play.field)
            case types.AddPiece():
                fields = program.playable_kinds[play.kind].fields
                return tuple(self._found(it, fields[n].declared, n) for n, it in play.values)
            case types.RemovePieces():
                return tuple(self._found(it, PieceOf(program.piece), "") for it in play.pieces)
            case types.Note():
                return ()
            case _:
                assert_never(play)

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
                kind = machine.program.playable_kinds[play.kind]
                fields = [name for name, _ in play.values]
                machine.create((kind, fields), list(self._operands), play.name, False)
                machine.settle()
            case types.RemovePieces():
                for piece in self._operands:
                    machine.discard(piece)
                machine.settle()
            case types.Note():
                pass
            case _:
                assert_never(play)

    def _worked_out(self, value: Any, type_: Type, label: str) -> Any:
        """With any dice or formula that stands for a number rolled and worked out."""
        if isinstance(value, types.ToRoll):
            dice = value.dice
            total = self.machine.roll_for_command(Throw(dice), label) if dice.how_many else 0
            assert not isinstance(total, tuple)
            return fit(total + dice.plus, type_, f"`{label}`")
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
            pairs = zip(given, action.parameters, strict=False)
            arguments = [self._worked_out(value, it.type, it.name) for value, it in pairs]
            for parameter in action.parameters[len(arguments) :]:
                assert parameter.default
                arguments.append(machine.evaluate(parameter.default, *arguments))
            machine.forced = play.forced
            machine.perform(action, arguments)

    def _set(self, play: types.SetField) -> None:
        machine, (owner, given) = self.machine, self._operands
        type_ = owner.kind.fields[play.field].declared
        if play.assigner is Assigner.BECOMES:
            value = self._worked_out(given, type_, play.field)
        else:
            amount = self._worked_out(given, NUMBER, play.field)
            change = amount if play.assigner is Assigner.GAINS else -amount
            value = _changed(machine.stored(owner, play.field), change, type_)
        machine.write(owner, play.field, fit(value, type_, f"`{play.field}`"))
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
