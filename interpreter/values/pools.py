"""A pool is dice that are each read for successes. A modifier to it has no one meaning."""

from collections.abc import Sequence

from .dice import Dice
from .fault import Fault
from .numbers import Number

IN_A_POOL = "a modifier in a pool could be for each die, or for the count"
INSTEAD_OF_A_MODIFIER = (
    "for each die, change the face, as in `roll 3d6 counting 5 - 1 or more`; "
    "for the count, add it after the roll; for more dice, add `(n)d6`"
)


def check_modifier(dice: Dice, scores: Sequence[Number] | None) -> None:
    """Dice whose highest face scores itself still give a total, and that can take a modifier."""
    if not (scores and scores[-1] == len(scores)):
        if not dice.how_many:
            raise Fault(f"a pool needs dice, and this is the number {dice}", "write it as dice")
        raise Fault(f"{IN_A_POOL}, and this is {dice}", INSTEAD_OF_A_MODIFIER)
