"""The moves that a piece can make by pointing at the map, and what the map can be painted with."""

from typing import NamedTuple

from ...battle.commands.plays import act_of
from ...battle.commands.registry import command_text
from ...battle.session.moves import every_legal
from ...battle.session.session import Session
from ...compiler.program.declarations import Program
from ...compiler.program.types import TRUTH, Words
from ...engine.runtime.piece import Piece
from ...engine.runtime.places import Place
from ...engine.runtime.turns import turn_of
from .menus import rolls


class BoardMove(NamedTuple):
    """`mark` is the place or the other piece that it names, as its `parameter`.

    One that is `sure` rolls nothing and has no more to choose, so its `line` can be given at once.
    """

    action: str
    parameter: str
    mark: str
    is_place: bool
    line: str
    sure: bool


def board_moves(session: Session, name: str) -> list[BoardMove]:
    """Those of the present phase come first."""
    machine, found = session.machine, dict[tuple[str, str], BoardMove]()
    for action, arguments in every_legal(machine):
        match arguments:
            case (Piece() as piece, Piece() | Place() as mark, *rest) if piece.name == name:
                if mark is not piece and (key := (action.name, mark.name)) not in found:
                    line = command_text(act_of(action, arguments, machine), session.program)
                    sure = not (rest or rolls(session.program, action))
                    parameter, is_place = action.parameters[1].name, isinstance(mark, Place)
                    found[key] = BoardMove(action.name, parameter, mark.name, is_place, line, sure)
    due = [it.name for it in turn.phase.actions] if (turn := turn_of(machine)) else []
    return sorted(found.values(), key=lambda it: (it.action not in due, it.sure))


def brushes_of(program: Program) -> list[tuple[str, str]]:
    """Each field of places whose values can be listed, with each value."""
    return [
        (it.name, word)
        for it in (program.place.stored if program.place else ())
        for word in (it.type.words if isinstance(it.type, Words) else ("yes", "no"))
        if isinstance(it.type, Words) or it.type == TRUTH
    ]
