"""Which function does each thing that the rules ask of the machine."""

from collections.abc import Callable
from functools import partial
from operator import attrgetter
from typing import Any, NoReturn, assert_never

from ...compiler.lowering.layout import FIRINGS
from ...compiler.lowering.notes import Speech
from ...compiler.lowering.primitives import Service
from ...compiler.program.declarations import Trigger
from ...compiler.program.types import PieceOf
from ...values.plain import joined_text
from . import asking, conditions, release_1, rolling, trace, turns
from .create_pieces import Arrivals
from .piece import Piece
from .requirements import Constraints, refuse_piece
from .snapshot import Ref
from .state import State
from .work import fail_overworked
from pennon.grammar.diagnostics import Code, Diagnostic, PennonError
from pennon.grammar.editions import Edition

Outcome = Piece | str | None


class Decided(Exception):
    """Stops a tactic in mid-round, because the battle has an outcome."""

    def __init__(self, outcome: Outcome) -> None:
        self.outcome = outcome


def services(
    state: State, arrivals: Arrivals, constraints: Constraints
) -> dict[Service, Callable[..., object]]:
    return {service: _provider(service, state, arrivals, constraints) for service in Service}


def _provider(
    service: Service, state: State, arrivals: Arrivals, constraints: Constraints
) -> Callable[..., object]:
    match service:
        case Service.NEW_PIECE:
            return arrivals.new
        case Service.WORK_OUT_DEFAULTS:
            return arrivals.work_out_defaults
        case Service.CHECK_NEW_NAME:
            return arrivals.check_new_name
        case Service.LINE_UP:
            return state.line_up
        case Service.FIND_PIECE:
            return partial(_find_piece, state)
        case Service.FIND_SIDE:
            return arrivals.side
        case Service.REMEMBER:
            return state.put
        case Service.FORGET_WRITES:
            return partial(trace.forget, state.journal)
        case Service.IS_RELEASE_1:
            return lambda: state.edition is Edition.RELEASE_1
        case Service.WEAR_OFF_AS_IN_RELEASE_1:
            return partial(release_1.wear_off, state)
        case Service.TELL_ENDED:
            return partial(conditions.tell_ended, state)
        case Service.TELL_WAITING:
            return partial(conditions.tell_waiting, state)
        case Service.TELL_STOPPED:
            return partial(conditions.tell_stopped, state)
        case Service.ASK:
            return partial(asking.ask, state)
        case Service.ROLL:
            return partial(rolling.roll, state)
        case Service.PICK:
            return partial(rolling.pick, state)
        case Service.DROP_ONE_OFF:
            return partial(setattr, state, "one_off", 0)
        case Service.NATURAL:
            return partial(rolling.natural, state)
        case Service.UNBOUNDED:
            return partial(rolling.unbounded, state)
        case Service.ADDED_TO_EACH:
            return partial(rolling.added_to_each, state)
        case Service.THROW:
            return partial(rolling.draw, state)
        case Service.TEXT:
            return state.meter.text
        case Service.SHORT_TEXT:
            return joined_text
        case Service.SAY:
            return partial(_say, state)
        case Service.TELL_ALREADY_TRUE:
            return partial(_tell_already_true, state)
        case Service.ENFORCE:
            return constraints.enforce
        case Service.REFUSE:
            return constraints.refuse
        case Service.REFUSE_PIECE:
            return refuse_piece
        case Service.REFUSE_OUT_OF_TURN:
            return partial(turns.refuse_out_of_turn, state)
        case Service.END_FORCE:
            return partial(setattr, state, "forced", False)
        case Service.DUE:
            return partial(_due, state)
        case Service.FAIL_RUNAWAY:
            return partial(_fail_runaway, state)
        case Service.DECIDE:
            return _decide
        case Service.REFILL:
            return state.meter.refill
        case Service.COLLECT_GARBAGE:
            return lambda: None
        case Service.MEASURE:
            return state.meter.measure
        case Service.WEIGH:
            return state.meter.weigh
        case Service.ALLOW_FOR_NEW_PIECES:
            return lambda: state.meter.allow_for(len(state.pieces))
        case Service.FAIL_OVERWORKED:
            return fail_overworked
        case (
            Service.ENTER_TREE | Service.LEAVE_TREE | Service.IS_IN_TREE | Service.VIEWER
            | Service.OBSERVE | Service.VISIT | Service.SELECT | Service.BACK_UP | Service.SHUFFLE
            | Service.ROLL_FOR
        ):  # fmt: skip
            return _fail_native_only
        case Service.NOTE:
            return partial(trace.note, state.log)
        case Service.NOTE_MODIFIERS:
            return partial(conditions.note_modifiers, state)
        case Service.NOTE_SCORES:
            return partial(trace.note_scores, state.log)
        case Service.FORGET:
            return partial(trace.forget, state.log)
        case _:
            assert_never(service)


def _find_piece(state: State, name: str, type_: PieceOf) -> Piece:
    return state.find(Ref("side" if type_.kind is state.program.side else "piece", name))


def _say(state: State, speech: Speech, mark: int, text: str) -> None:
    state.said.append(text)
    state.log.extend((speech, mark, text))


def _tell_already_true(state: State, trigger: Trigger, piece: Piece) -> None:
    result = "it is used up" if trigger.once else "it does not fire"
    state.notes.append(f"`{trigger.name}` is already true of {piece.name}, so {result}.")


def _due(state: State, queue: set[Any], everyone: tuple[Piece, ...], work: int) -> list[Piece]:
    """The pieces in a watch's queue, in file order. `work` is the cost of looking at one."""
    if None in queue:
        queue.remove(None)
        queue.update(everyone)
        state.meter.spend(len(everyone) * work)
    state.meter.spend(len(queue))
    return sorted(queue, key=attrgetter("order"))


def _fail_runaway(state: State, before: Trigger, last: Trigger) -> NoReturn:
    title = f"triggers set each other off past the limit of {state.memory[FIRINGS.name]:,} firings"
    raise PennonError(
        Diagnostic(
            Code.LIMIT, title, last.span, "this fired last", before.span, "and this before it"
        )
    )


def _fail_native_only(*_: object) -> NoReturn:
    raise AssertionError("a search is lowered only for the native engine")


def _decide(outcome: Outcome) -> NoReturn:
    raise Decided(outcome)
