"""A battle as one side can know it: what is secret from that side is dealt afresh."""

from collections import defaultdict
from contextlib import AbstractContextManager
from itertools import islice
from random import Random

from ...battle.session.dice import seeded
from ...battle.session.transaction import side_of_first
from ...compiler.lowering import functions, searching
from ...compiler.program.declarations import Field
from ...compiler.program.guessing import made_afresh
from ...compiler.program.types import Type
from ...engine.runtime.machine import Machine
from ...engine.runtime.piece import Piece
from ...engine.runtime.snapshot import Snapshot, detached


def _lists(
    machine: Machine, side: str, are_own: bool
) -> dict[tuple[Piece, Field], tuple[object, ...]]:
    own = machine.side_named(side)
    return {
        (piece, field): machine.stored(piece, field.name)
        for piece in machine.everyone()
        for field in piece.kind.stored
        if field.secret and (side_of_first(machine, (piece,)) is own) == are_own
    }


def own_secrets(machine: Machine, side: str) -> object:
    return [*_lists(machine, side, are_own=True).values()]


def as_dealt(machine: Machine, side: str, deal: int) -> AbstractContextManager[None]:
    """The items are sorted before they are shuffled, so nothing is left of the truth."""
    hidden, fresh = _lists(machine, side, are_own=False), made_afresh(machine.program)
    pools = defaultdict[Type, list[object]](list)
    for (_, field), items in hidden.items():
        pools[field.declared] += () if field.name in fresh else items
    decks = {
        type_: iter(Random(deal).sample(sorted(pool, key=lambda it: repr(detached(it))), len(pool)))
        for type_, pool in pools.items()
    }
    machine.dice = seeded(deal, "guess")

    def hand(field: Field, size: int) -> tuple[object, ...]:
        if field.name not in fresh:
            return (*islice(decks[field.declared], size),)
        machine.refill()
        guess = machine.code.function(functions.Helper(searching.guess, (field.name,)))
        return tuple(guess() for _ in range(size))

    return machine.supposing({(it, f.name): hand(f, len(held)) for (it, f), held in hidden.items()})


def as_known_to(side: str, machine: Machine, deal: int = 0) -> Snapshot:
    with as_dealt(machine, side, deal):
        return machine.snapshot()
