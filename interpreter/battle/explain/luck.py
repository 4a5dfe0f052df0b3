"""How kind the dice were to each side, going by the rolls for which the rules show a good way."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from math import sqrt
from statistics import NormalDist
from typing import NamedTuple

from ...compiler.program import tree
from ...engine.runtime.trace import Event, events
from ...values.dice import Dice, Roll
from ..commands.roll_uses import roll_uses
from ..commands.types import Act
from ..session.history import PlayedCommand
from pennon.grammar.diagnostics import PennonError
from pennon.grammar.text import fold

_MOST_FACES_COUNTED = 150
_GRAIN = 200  # Parts of a standard deviation.


class Luck(NamedTuple):
    """`share` is how many such runs of dice would have been worse. A tie counts half."""

    rolls: int
    share: float


def _totals(among: Sequence[Event]) -> Iterator[tuple[Roll, float]]:
    """Of each roll whose dice all stand as they fell, where it is known what they showed."""
    for event in among:
        site, roll = event.site, event.value
        if isinstance(site, tree.Roll) and isinstance(roll, Roll) and roll.dice.how_many:
            if site.is_plain and isinstance(roll.value, int):
                yield roll, roll.value
            elif roll.faces and not (site.reroll or site.keep or site.exploding):
                yield roll, sum(roll.faces)
        yield from _totals(event.within)


class _Scored(NamedTuple):
    """Each point of its `total` is so many standard deviations the good way."""

    dice: Dice
    total: float
    weight: float


def _share_worse(rolls: Sequence[_Scored]) -> float:
    """Of a few dice, every way is counted. Many come close enough to a normal curve."""
    dice = [(it.weight, n) for it in rolls for count, n in it.dice.groups for _ in range(count)]
    score = sum(it.weight * it.total for it in rolls)
    if sum(sides for _, sides in dice) > _MOST_FACES_COUNTED:
        mean = sum(weight * (sides + 1) / 2 for weight, sides in dice)
        return NormalDist(mean, sqrt(len(rolls))).cdf(score)
    ways = Counter([0])
    for weight, sides in dice:
        before, ways = ways, Counter[int]()
        for face in range(1, sides + 1):
            ways.update({it + face * round(_GRAIN * weight): n for it, n in before.items()})
    own = sum(round(_GRAIN * it.weight) * round(it.total) for it in rolls)
    return (sum(n for it, n in ways.items() if it < own) + ways[own] / 2) / ways.total()


def luck_in(played: Sequence[PlayedCommand]) -> dict[str, Luck]:
    """Each roll counts alike: by how many standard deviations it fell the good way."""
    sides = {it.name: it.name for it in played[-1].machine.sides}
    scores: dict[str, list[_Scored]] = defaultdict(list)
    for command in played:
        moved = (it for it in command.changes if "side" in it.fields and it.fields["side"][1])
        sides |= {it.owner.name: str(it.fields["side"][1]) for it in moved}
        program, play = command.machine.program, command.command
        action = program.actions[play.action] if isinstance(play, Act) else None
        try:
            uses = roll_uses(program, action)
        except PennonError:
            return {}
        for roll, total in _totals(events(command.log)):
            ways = {it.good for it in uses if it.is_called(fold(roll.label))}
            spread = sqrt(sum(count * (faces**2 - 1) / 12 for count, faces in roll.dice.groups))
            if roll.subject in sides and spread and len(ways) == 1 and (way := ways.pop()):
                scores[sides[roll.subject]].append(_Scored(roll.dice, total, way / spread))
    return {side: Luck(len(own), _share_worse(own)) for side, own in scores.items()}
