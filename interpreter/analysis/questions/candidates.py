"""Finds the moves that advice is to choose among, and whose they are."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import islice

from ...battle.commands import types
from ...battle.commands.registry import command_text
from ...battle.session import moves
from ...battle.session.auto import play_of
from ...battle.session.dice import CommandDice, from_seeds
from ...battle.session.moves import Move
from ...battle.session.transaction import Transaction
from ...compiler.program.declarations import Routine
from ...compiler.program.parameters import open_parameter
from ...compiler.program.types import WHOLE
from ...engine.runtime import turns
from ...engine.runtime.machine import Machine
from ...engine.runtime.piece import Piece
from ..idle_moves import may_change_anything
from ..search.player import moves_in_turn, usual_moves
from ..spreading import spread
from pennon.grammar.diagnostics import Code, listing, problem

_MOST_TRIES = 10_000  # For each action.


@dataclass
class Candidates:
    """`who` is a piece or a side. Each of the `moves`, and of the `others`, is under its command.

    By action, it has why each is `unranked`, and how many legal moves each `sampled` one has.
    """

    who: str
    side: str
    moves: dict[str, Move | None] = field(default_factory=dict)
    others: dict[str, Transaction] = field(default_factory=dict)
    unranked: dict[str, str] = field(default_factory=dict)
    sampled: dict[str, int] = field(default_factory=dict)
    are_all: bool = False  # The side must make one of them.

    def add(self, machine: Machine, move: Move | None, ends_turn: bool = False) -> None:
        if ends_turn or (move is None and not self.moves) or may_change_anything(machine, move):
            self.moves[command_text(play_of(move, machine), machine.program)] = move


def _legal_moves(machine: Machine, action: Routine, piece: Piece) -> list[Move] | str:
    """Or else why they cannot be listed."""
    unlisted = [it for it in action.parameters if moves.is_open(machine, it)]
    if any(it.type != WHOLE for it in unlisted):
        return f"the rules list no choices for {listing(it.name for it in unlisted)}"
    try:
        every = [*islice(moves.moves_of(machine, action, piece), _MOST_TRIES + 1)]
    except moves.Unbounded as error:
        return f"the rules list no choices for `{error.parameter.name}`"
    if len(every) > _MOST_TRIES:
        return f"it can be given in over {_MOST_TRIES:,} ways"
    return [it for it in dict.fromkeys(every) if moves.allowed(machine, *it)]


def _add_own(found: Candidates, machine: Machine, pieces: list[Piece], most: int) -> None:
    """About `most` of their legal moves, shared among the actions."""
    legal: list[Move] = []
    for piece in pieces:
        for action in moves.actions_of(machine, piece):
            if isinstance(its := _legal_moves(machine, action, piece), str):
                found.unranked[action.name] = its
            else:
                legal += its
    some = spread(legal, most, lambda it: it.action)
    every, kept = (Counter(it.action.name for it in each) for each in (legal, some))
    found.sampled = {name: count for name, count in every.items() if kept[name] < count}
    for move in some:
        found.add(machine, move)


def _in_turn(machine: Machine, turn: turns.Turn, side: str) -> Candidates:
    found = Candidates(turn.piece.name if turn.piece else side, side, are_all=True)
    for move in dict.fromkeys([*moves_in_turn(machine), *usual_moves(machine, 0)]):
        found.add(machine, move, ends_turn=turn.phase.must)
    for action in turn.phase.actions:
        if parameter := open_parameter(action, machine.effects):
            if turns.has_move(machine, turn.phase, action):
                found.unranked[action.name] = f"the rules list no choices for `{parameter.name}`"
    return found


def _named(machine: Machine, plays: tuple[types.Play, ...]) -> Candidates:
    transactions = [Transaction(machine, it) for it in plays]
    sides = [*dict.fromkeys(it.side.name for it in transactions if it.side)]
    if len(sides) > 1:
        raise problem(Code.USAGE, f"these are moves of {listing(sides)}", hint="weigh one side's")
    if not (side := sides[0] if sides else turns.side_to_act(machine)):
        raise problem(Code.USAGE, "these are no side's moves", hint="`odds` tells what they do")
    found = Candidates(side, side)
    # A search goes deeper after a plain move, so that could not be fairly weighed against others.
    are_plain = all(it.move or vars(it.play) == vars(types.EndPhase()) for it in transactions)
    for transaction in transactions:
        dice = CommandDice(from_seeds(0, 0), transaction.play.calls)
        transaction.run(dice)  # So that one which is refused says why.
        transaction.take_back()
        command = command_text(transaction.play, machine.program)
        if dice.unused and not dice.rolls:
            raise problem(Code.NO_EFFECT, f"`{command}` rolls no dice", hint="leave out `rolled`")
        if are_plain:
            found.moves[command] = transaction.move
        else:
            found.others[command] = transaction
    return found


def candidates_for(machine: Machine, request: types.Advise, most: int) -> Candidates:
    if request.plays:
        return _named(machine, request.plays)
    who, turn = request.who and machine.find(request.who), turns.turn_of(machine)
    if turn and (due := turns.side_to_act(machine)) and who in (None, turn.side):
        return _in_turn(machine, turn, due)
    if not who:
        title = turns.whose_turn(machine) if turn else "These rules have no `sequence`."
        raise problem(Code.MISSING, "say whom to advise", hint=f"{title} Name a piece or a side.")
    side = who if who in machine.sides else machine.stored(who, "side")
    found = Candidates(who.name, side.name)
    own = [it for it in machine.pieces if who in (it, machine.stored(it, "side"))]
    _add_own(found, machine, own, most)
    if turn and who is turn.piece and turns.may_be_done(machine, turn):
        found.add(machine, None)
    return found
