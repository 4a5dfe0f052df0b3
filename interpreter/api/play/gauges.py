"""A piece's strength as a bar: the number that play uses up, and where a trigger next fires."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

from ...battle.session.session import Session
from ...compiler.lowering.layout import ARMED, Watch
from ...compiler.program.declarations import Kind, Program
from ...compiler.program.types import is_number
from ...compiler.program.usage import usage_of
from ...engine.runtime.machine import Machine
from ...engine.runtime.piece import Piece
from ...values.numbers import ceil
from ...values.plain import plain
from pennon.grammar.diagnostics import PennonError

_MOST_KEPT = 5_000
_losses: dict[tuple[object, ...], int | None] = {}


class Gauge(NamedTuple):
    """`full` is the most that it has had. The `trigger` fires after a `loss` of so much more."""

    field: str
    now: float
    full: float
    loss: int | None = None
    trigger: str = ""


def vital_field(program: Program, kind: Kind) -> str | None:
    """The first number shown that the rules take from, and do not set afresh."""
    usage = usage_of(program)
    shown = (kind.fields[name] for name in kind.shown)
    spent = (it for it in shown if it in usage.spent and it not in usage.refreshed)
    return next((it.name for it in spent if is_number(it.type) and not it.derived), None)


def _loss_to_fire(machine: Machine, watch: Watch, piece: Piece, field: str) -> int | None:
    """The least whole one that leaves something. Any greater is taken to fire it too."""
    now = machine.stored(piece, field)

    def fires(loss: int) -> bool:
        machine.begin()
        try:
            machine.store(piece, field, now - loss, None)
            return machine.holds_for(watch.routine, piece)
        finally:
            machine.take_back(machine.journal)
            machine.journal.clear()

    losses = range(1, min(ceil(now), 2**40))
    with suppress(PennonError), machine.meter.apart(), machine.explaining_faults():
        if losses and fires(losses[-1]):
            return losses[bisect_left(losses, True, key=fires)]
    return None


def _triggers(machine: Machine, piece: Piece, field: str) -> Iterator[tuple[int, str]]:
    for watch in machine.layout.triggers:
        assert watch.trigger
        if not (piece.kind.is_a(watch.kind) and field in watch.own):
            continue
        if getattr(piece, machine.layout.memories[watch.trigger.name]) == ARMED:
            own = sorted(it for it in watch.own if it in piece.kind.fields)
            key = (watch, piece.kind, *(machine.stored(piece, it) for it in own))
            if watch.shared or key not in _losses:
                _losses[key] = _loss_to_fire(machine, watch, piece, field)
            if loss := _losses[key]:
                yield loss, watch.trigger.name


def gauges_of(session: Session, hides: Callable[[str], bool] = lambda _: False) -> dict[str, Gauge]:
    """By the name of each piece that has one."""
    machine, gauges = session.machine, {}
    if len(_losses) > _MOST_KEPT:
        _losses.clear()
    fields = {it: vital_field(session.program, it) for it in {it.kind for it in machine.pieces}}
    changes: dict[str, list[dict[str, tuple[object, object]]]] = {}
    for change in (it for played in session.played for it in played.changes):
        changes.setdefault(change.owner.name, []).append({**change.fields})
    for piece in machine.pieces:
        if (field := fields[piece.kind]) and not hides(piece.name):
            now = plain(machine.stored(piece, field))
            had = (it for each in changes.get(piece.name, ()) for it in each.get(field, ()))
            full = max(Fraction(it) for it in (now, 0, *had) if isinstance(it, int | Fraction))
            if isinstance(now, int | Fraction) and full and max(full, Fraction(-now)) < 2**50:
                loss, trigger = min(_triggers(machine, piece, field), default=(None, ""))
                gauges[piece.name] = Gauge(field, float(now), float(full), loss, trigger)
    return gauges
