"""Where a game has only a tactic, tells whether the table has left a round of it half played."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from ...compiler.program.declarations import Program, Routine
from ...compiler.program.effects import effects_in, written_by
from ...engine.backends.python import open_machine
from ...engine.runtime.snapshot import Ref, Snapshot
from ..commands.plays import act_of
from ..commands.types import Act, is_list
from .dice import seeded
from .history import History
from .transaction import Transaction
from pennon.grammar.diagnostics import Code, PennonError, problem


def _doers(act: Act) -> list[Ref | str]:
    """Its pieces; or, if it is nobody's, the action itself."""
    first = act.arguments[0] if act.arguments else None
    pieces = [it for it in (first if is_list(first) else (first,)) if isinstance(it, Ref)]
    return [*pieces] or [act.action]


def _uses_itself_up(program: Program, action: Routine) -> bool:
    """Whether it changes what its constraints look at, as it must if a piece is to act once."""
    read = {it.field for each in action.constraints for it in effects_in(program).reads(each)}
    return not read.isdisjoint(written_by(action, *action.before, *action.after))


def _left_to_play(program: Program, snapshot: Snapshot) -> list[Act]:
    machine, acts = open_machine(program, snapshot, dice := seeded(0)), []
    with machine.explaining_faults():
        for action, arguments in machine.tactic_round(mid_round=True):
            acts.append(act := act_of(action, arguments))
            Transaction(machine, act).run(dice)
            if machine.outcome():
                break
    return acts


def is_mid_round(program: Program, snapshot: Snapshot, acts: Sequence[Act]) -> bool | None:
    """`acts` led to the snapshot. The rest of the tactic is tried, to see whom it would move."""
    opener = program.tactic_opening[0].name if program.tactic_opening else None
    starts = [n for n, it in enumerate(acts) if it.action == opener]
    if not starts:
        return False
    since = [it for it in acts[starts[-1] + 1 :] if it.action in program.actions]
    acted = Counter(
        who for it in since if not program.actions[it.action].referee for who in _doers(it)
    )
    try:
        left = _left_to_play(program, snapshot)
    except PennonError:
        return None
    again = [it for it in left if any(who in acted for who in _doers(it))]
    if all(
        _doers(it) != [it.action] and _uses_itself_up(program, program.actions[it.action])
        for it in again
    ):
        return bool(left)
    return False if Counter(who for it in left for who in _doers(it)) <= acted else None


def acts_in(history: History) -> list[Act]:
    return [it.command for it in history.played if isinstance(it.command, Act)]


def snapshot_of(history: History) -> Snapshot:
    program, snapshot = history.machine.program, history.machine.snapshot()
    if history.outcome or not program.tactic_opening:
        return snapshot
    return replace(snapshot, mid_round=is_mid_round(program, snapshot, acts_in(history)))


def refuse_if_unknown(program: Program, mid_round: bool | None) -> None:
    if mid_round is None and program.tactic:
        title = "this round is half played, and the tactic cannot be taken up in the middle"
        hint = (
            "finish the round first; or give the game a `sequence`, which can go on from anywhere"
        )
        raise problem(Code.USAGE, title, program.tactic.span, hint)
