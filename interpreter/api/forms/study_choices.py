"""What a front end can offer to study in a situation: its pieces, numbers and commands."""

from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from ...analysis.questions.candidates import candidates_for
from ...battle.commands.types import Advise
from ...compiler.program.declarations import Kind
from ...compiler.program.types import is_number
from ...engine.runtime.snapshot import PieceState, Ref, ref_to
from ...values.numbers import Ratio, number_text
from ..studies.study import Situation
from pennon.grammar.diagnostics import PennonError

__all__ = ["Owner", "Ref", "owners_in", "sample_commands"]

_PIECES_TRIED = 6


class Owner(NamedTuple):
    """A piece, a side or the battle. `numbers` has each stored one, with any value it is given."""

    name: str
    group: str
    side: str | None
    numbers: dict[str, str | None]


def _numbers(entry: PieceState, kind: Kind) -> dict[str, str | None]:
    """Those that are given come first, as the likeliest to be wanted."""
    values = {it.name: entry.values.get(it.name) for it in kind.stored if is_number(it.declared)}
    given = {name: number_text(it) for name, it in values.items() if isinstance(it, int | Ratio)}
    return {**given, **{name: None for name in values if name not in given}}


def owners_in(situation: Situation) -> list[Owner]:
    position = situation.position
    return [
        Owner(
            owner.name,
            owner.group,
            None if owner.group == "battle" else entry.values.get("side", owner).name,
            _numbers(entry, position.kind_of(owner)),
        )
        for owner, entry in position.entries.items()
    ]


def sample_commands(situation: Situation, most: int) -> list[str]:
    """A few that would be allowed now, each for a different piece."""
    position, found = situation.position, list[str]()
    with suppress(PennonError):  # The study itself will say what is wrong.
        machine = position.open()
        pieces = (it for it in machine.everyone() if it.kind.parent)
        for piece in islice(pieces, _PIECES_TRIED):
            moves = candidates_for(machine, Advise(ref_to(piece)), 1).moves
            found += islice(filter(moves.get, moves), 1)
            if len(found) == most:
                break
    return found
