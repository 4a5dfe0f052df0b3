"""Lays a map out as a battle's terrain, and reads it back."""

from collections.abc import Callable, Iterator
from itertools import chain
from typing import Any

from ...compiler.lowering.layout import BATTLE
from ...compiler.program import tree
from ...compiler.program.declarations import Kind
from ...values.fault import Fault
from ...values.plain import Value
from .piece import Battlefield
from .places import PAGE, Place, Terrain, places_of
from .snapshot import Map, detached
from .state import State


def lay_out(
    state: State, battle: Battlefield, map_: Map | None, attach: Callable[[object], Any]
) -> None:
    """A place's default reads only that place's earlier fields, so the battle may be empty yet."""
    kind, sort = state.program.place, state.program.board
    battle.board, battle.terrain, battle.standing = None, (), None
    if kind is None:
        return
    if map_ is None or map_.board.sort is not sort:
        has = f"a map of {map_.board.sort}" if map_ else "no map"
        title = f"these rules have a board of {sort}, and this battle has {has}"
        raise Fault(title, "start a battle from a scenario that has one")
    state.battle = state.memory[BATTLE.name] = battle
    battle.board = places_of(map_.board, kind)
    rows: list[list[Any]] = [[] for _ in map_.fields]
    pages: Any = [rows[first : first + PAGE] for first in range(0, len(rows), PAGE)]
    battle.terrain = pages
    for place, row, given in zip(battle.board.places, rows, map_.fields, strict=True):
        for field in kind.stored:
            if field.name in given:
                row.append(attach(given[field.name]))
            elif field.routine is None:
                raise Fault(f"{place.name} has no `{field.name}`, which a place must be given")
            elif isinstance(default := field.routine.expression, tree.Constant):
                row.append(default.value)
            else:
                with state.meter.apart():
                    row.append(state.look(field.routine, place))
    battle.terrain = tuple(tuple(map(tuple, page)) for page in pages)


def map_of(state: State) -> Map | None:
    if not (state.battle.board and state.program.place):
        return None
    names = [field.name for field in state.program.place.stored]
    rows = [row for page in state.battle.terrain for row in page]
    fields = {row: dict(zip(names, detached(row), strict=True)) for row in set(rows)}
    return Map(state.battle.board.geometry, tuple(fields[row] for row in rows))


def changed_places(
    state: State, old_kind: Kind, old: Terrain
) -> Iterator[tuple[Place, dict[str, tuple[Value, Value]]]]:
    """Those that may differ from how they were, with the old and the new value of each field."""
    board, new = state.battle.board, state.battle.terrain
    if not board or old is new:
        return
    rows = (chain.from_iterable(it) for it in (old, new))
    for place, old_row, new_row in zip(board.places, *rows, strict=True):
        if old_row != new_row or old_kind is not place.kind:
            was = {it.name: value for it, value in zip(old_kind.stored, old_row, strict=True)}
            now = zip(place.kind.stored, new_row, strict=True)
            yield place, {it.name: (was.get(it.name), value) for it, value in now}
