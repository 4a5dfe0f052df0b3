"""What a front end with buttons offers: each action, and who could begin it now."""

from functools import lru_cache
from typing import NamedTuple

from ...battle.session import queries
from ...battle.session.moves import actor_of
from ...battle.session.session import Session
from ...compiler.program import tree
from ...compiler.program.declarations import Program, Routine
from ...compiler.program.effects import Effects, effects_in, nodes_reached, with_attached
from ...compiler.program.types import TRUTH, is_number
from ...engine.runtime.piece import Piece
from ...engine.runtime.turns import has_turn_to_take
from ..play.status import can_end_phase


class MenuAction(NamedTuple):
    """One that is `instant` has nothing to choose but perhaps whose move it is, and rolls nothing.

    `actor` names its first parameter, if that is for a piece. One that `is_card` is a side's move,
    and has just one thing to choose.
    """

    name: str
    description: str
    instant: bool
    referee: bool
    actor: str | None
    is_card: bool


class Actions(NamedTuple):
    """Those that could be begun now, and those that the constraints rule out."""

    allowed: list[str]
    barred: list[str]


class Menu(NamedTuple):
    """`ready` names the pieces that still have a turn to take.

    `has_tactic` says that the computer can play, by a tactic or by the sequence.
    """

    actions: dict[str, MenuAction]
    pieces: dict[str, Actions]
    ready: list[str]
    anyone: Actions
    referee: Actions
    has_tactic: bool
    can_end_phase: bool


def rolls(program: Program, action: Routine) -> bool:
    return any(Effects.ROLLS in effects_in(program).of_routine(it) for it in with_attached(action))


def _spends(program: Program, action: Routine) -> bool:
    """Whether it changes a count or a flag that its own constraints test."""
    tested = {read.field for it in action.constraints for read in effects_in(program).reads(it)}
    changed = (
        it.field for it in nodes_reached(*with_attached(action)) if isinstance(it, tree.Store)
    )
    return any(it.name in tested and (is_number(it.type) or it.type == TRUTH) for it in changed)


@lru_cache(maxsize=4)
def _turns(program: Program) -> set[Routine]:
    """The actions that are a piece's turn, as against those that it may do at any time.

    A sequence names them. Without one, each uses something up, and either rolls dice or is one that
    the tactic plays.
    """
    if program.sequence:
        return {it for phase in program.sequence.phases for it in phase.actions}
    tactic = nodes_reached(program.tactic) if program.tactic else ()
    played = {it.routine for it in tactic if isinstance(it, tree.Call)}
    own = {it for it in program.actions.values() if actor_of(program, it) and not it.referee}
    turns = {it for it in own if _spends(program, it) and (it in played or rolls(program, it))}
    return turns or own


def _sorted_out(actions: list[Routine], allowed: list[Routine]) -> Actions:
    return Actions(
        [it.name for it in actions if it in allowed],
        [it.name for it in actions if it not in allowed],
    )


def menu_of(session: Session) -> Menu:
    machine, program = session.machine, session.program
    found, turns = queries.options(machine, machine.pieces), _turns(program)
    every = sorted(program.actions.values(), key=lambda it: it not in turns)
    actors = {it: actor_of(program, it) for it in every}

    def of_piece(piece: Piece) -> Actions:
        own = [it for it, kind in actors.items() if kind and piece.kind.is_a(kind)]
        return _sorted_out(own, found[piece])

    def described(action: Routine) -> MenuAction:
        is_move = program.plays_by_sequence and action in turns and bool(actors[action])
        instant = not (action.parameters[is_move:] or rolls(program, action))
        actor = action.parameters[0].name if actors[action] else None
        is_card = len(action.parameters) == 1 and action in turns and not actor
        return MenuAction(action.name, action.description, instant, action.referee, actor, is_card)

    possible = list({action: None for actions in found.values() for action in actions})
    nobodys = [
        it for it, kind in actors.items() if not it.referee and (not kind or it in found[None])
    ]
    able = (it for it in machine.pieces if turns.intersection(found[it]))
    return Menu(
        actions={it.name: described(it) for it in every},
        pieces={it.name: of_piece(it) for it in machine.pieces},
        ready=[it.name for it in able if has_turn_to_take(machine, it)],
        anyone=_sorted_out(nobodys, found[None]),
        referee=_sorted_out([it for it in every if it.referee], possible),
        has_tactic=program.plays_unattended,
        can_end_phase=can_end_phase(session),
    )
