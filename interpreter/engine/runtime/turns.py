"""Where play stands in the sequence, as the table sees it, and the commands that move it on."""

from typing import Any, NamedTuple, NoReturn

from ...compiler.lowering import choosing, following, functions, moves, turns, until_turn
from ...compiler.program import sequence as fields
from ...compiler.program.declarations import Routine
from ...compiler.program.parameters import open_parameter
from ...compiler.program.sequence import Phase, Stage
from ...values.conditions import Duration, Edge
from ...values.fault import Fault
from .piece import Piece
from .requirements import Refusal
from .state import State
from pennon.grammar.diagnostics import Code, Diagnostic, listing


class Move(NamedTuple):
    action: Routine
    arguments: tuple[Any, ...]


class Turn(NamedTuple):
    """`is_open` is False between rounds, and in a phase that is over because the battle is.

    `waiting` are those whose turns in this loop are yet to come, if they are still able.
    """

    round: int
    phase: Phase
    side: Piece | None
    piece: Piece | None
    is_open: bool
    waiting: tuple[Piece, ...]

    @property
    def title(self) -> str:
        """Such as `the turn of north, for movement`."""
        actor, phase = self.piece or self.side, self.phase.name.replace("_", " ")
        return f"the turn of {actor.name}, for {phase}" if actor else f"time for {phase}"


def _get(state: State, field: str) -> Any:
    return state.stored(state.battle, field)


def _present(piece: Piece | None) -> Piece | None:
    return piece if piece and piece.order >= 0 else None


def turn_of(state: State) -> Turn | None:
    """None if the rules have no sequence."""
    if not (sequence := state.program.sequence):
        return None
    phase = sequence.phases[sequence.names.index(_get(state, fields.PHASE))]
    is_open = _get(state, fields.STAGE) == Stage.UNDER_WAY
    line = _get(state, fields.LINE)[_get(state, fields.BEGUN) :] if phase.loop and is_open else ()
    side, piece = _get(state, fields.SIDE), _present(_get(state, fields.PIECE))
    return Turn(_get(state, fields.ROUND), phase, side, piece, is_open, (*filter(_present, line),))


def side_to_act(state: State) -> str | None:
    """None unless play rests at a decision of some side's."""
    turn = turn_of(state)
    return turn.side.name if turn and turn.is_open and turn.side and turn.phase.actions else None


def _run(state: State, helper: Any, *about: object) -> Any:
    return state.code.function(functions.Helper(helper, about))


def _refuse(turn: Turn, message: str) -> NoReturn:
    raise Refusal([("sequence", Diagnostic(Code.REFUSED, message, turn.phase.span))])


def whose_turn(state: State) -> str:
    turn = turn_of(state)
    assert turn
    if turn.is_open:
        return f"It is {turn.title}."
    if _get(state, fields.STAGE) == Stage.ROUND_OVER:
        return "It is nobody's turn. `done` starts the next round."
    return "It is nobody's turn, as the battle is decided."


def is_in_turn(state: State, action: Routine, first: object) -> bool:
    return not state.program.sequence or bool(_run(state, following.allows, action)(first))


def refuse_out_of_turn(state: State, action: Routine, first: object) -> None:
    turn, sequence = turn_of(state), state.program.sequence
    assert turn and sequence
    if state.forced:
        return
    why = ""
    if action not in turn.phase.actions:
        phases = listing((it.name.replace("_", " ") for it in sequence.naming(action)), "or")
        why = f" `{action.name}` is for {phases}."
    elif turn.is_open and turn.phase.once_each and first in _get(state, turn.phase.acted):
        why = f" {first.name if isinstance(first, Piece) else first}: has acted in this phase."
    _refuse(turn, whose_turn(state) + why)


# Moves


def _move(state: State, listed: tuple[Any, ...]) -> Move:
    return Move(state.program.actions[listed[0]], tuple(listed[1:]))


def legal_moves(state: State, action: Routine) -> list[Move]:
    """Each once; and none if it has an open parameter."""
    turn, sequence = turn_of(state), state.program.sequence
    is_bound = sequence and not sequence.loose and sequence.naming(action)
    if open_parameter(action, state.effects):
        return []
    if turn and is_bound and not (turn.is_open and action in turn.phase.actions):
        return []
    with state.meter.apart():
        listed = _run(
            state, moves.legal_moves, (action,), turn.phase if turn and is_bound else None
        )
        return [_move(state, it) for it in dict.fromkeys(listed())]


def in_turn(state: State, phase: Phase) -> list[Move]:
    """The moves of the one who is to act in the phase, which is under way."""
    listable = tuple(it for it in phase.actions if not open_parameter(it, state.effects))
    with state.meter.apart():
        listed = _run(state, moves.legal_moves, listable, phase)()
    return [_move(state, it) for it in dict.fromkeys(listed)]


def may_move(state: State, phase: Phase, action: Routine, piece: Piece) -> bool:
    """Whether the piece has a move with that action in the phase, which is under way."""
    if action not in phase.actions:
        return False
    with state.meter.apart():
        return bool(_run(state, moves.has_own_move, action, phase)(piece))


def has_move(state: State, phase: Phase, *actions: Routine) -> bool:
    with state.meter.apart():
        return bool(_run(state, moves.has_move, actions, phase)())


def advised_moves(state: State, phase: Phase) -> list[Move | None]:
    """The one that `prefer` or the tactic gives there, unless they leave it to chance."""
    state.meter.start_command()
    return [it and _move(state, it) for it in _run(state, choosing.advised, phase)()]


def next_turn_of(state: State, edge: Edge, piece: Piece) -> Duration:
    """For a condition that is to last until then."""
    if not state.program.times_turns:
        raise Fault("these rules keep to no order of turns")
    return Duration(*_run(state, until_turn.duration, edge)(piece))


def rounds_begun(state: State) -> int:
    return int(_get(state, fields.ROUND) - (_get(state, fields.STAGE) == Stage.NEW_ROUND))


def chosen_move(state: State, made: int) -> Move | None:
    """The computer's, after so many in this round. None is `done`."""
    state.meter.start_command()
    listed = state.run(choosing.choose, made)
    return _move(state, listed) if listed else None


def round_in_hand(state: State) -> int:
    return int(state.run(choosing.round_in_hand))


# Commands


def has_turn_to_take(state: State, piece: Piece) -> bool:
    """Whether this round's loops have yet to finish with the piece or its side."""
    turn, sequence = turn_of(state), state.program.sequence
    if not (turn and sequence):
        return True
    if not (turn.is_open and turn.phase.loop):
        rest = sequence.phases[sequence.phases.index(turn.phase) :] if turn.is_open else ()
        return (
            any(it.loop or (it.actions and not it.is_referees) for it in rest) or not sequence.loose
        )
    own = {piece, state.stored(piece, "side")}
    is_last = turn.phase is [turn.phase, *(it for it in turn.phase.loop.phases if it.actions)][-1]
    has_acted = is_last and turn.phase.once_each and piece in _get(state, turn.phase.acted)
    is_to_come = turn.phase.loop.alternating or not own.isdisjoint(turn.waiting)
    return not has_acted and (is_to_come or _get(state, fields.SUBJECT) in own)


def may_be_done(state: State, turn: Turn) -> bool:
    """A `must` may be passed only if it has no move to make."""
    assert state.program.sequence
    if not turn.is_open:
        return bool(_get(state, fields.STAGE) == Stage.ROUND_OVER)
    if state.program.sequence.loose or not turn.phase.must:
        return True
    actions = turn.phase.actions
    if has_move(state, turn.phase, *(it for it in actions if open_parameter(it, state.effects))):
        return False
    return not any(legal_moves(state, it) for it in actions)


def done(state: State) -> None:
    turn = turn_of(state)
    assert turn
    if not ((state.forced and turn.is_open) or may_be_done(state, turn)):
        moves = listing((it.name for it in turn.phase.actions), "or")
        _refuse(turn, whose_turn(state) + f" It takes a move: {moves}." * turn.is_open)
    state.forced = False
    state.run(turns.done)


def delay(state: State, after: Piece | None = None) -> None:
    """Until the end of the loop, or until after that one's turn."""
    turn, sequence = turn_of(state), state.program.sequence
    assert turn and sequence
    line, begun = _get(state, fields.LINE), _get(state, fields.BEGUN)
    standing, subject = whose_turn(state), _get(state, fields.SUBJECT)
    if not (turn.phase.loop and turn.waiting):
        _refuse(turn, f"{standing} There is no later turn to wait for.")
    if _get(state, fields.MOVED) and not sequence.loose:
        _refuse(turn, f"{subject.name}: has begun this turn, and cannot put it off.")
    if after and after not in turn.waiting:
        _refuse(turn, f"{standing} Yet to come: {listing(it.name for it in turn.waiting)}.")
    _run(state, turns.delay, turn.phase.loop)(line.index(after, begun) if after else len(line) - 1)
