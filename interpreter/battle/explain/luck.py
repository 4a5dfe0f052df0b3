"""How kind the dice were to each side, going by the rolls for which the rules show a good way."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import sqrt
from statistics import NormalDist
from typing import NamedTuple

from ...compiler.program import tree
from ...engine.runtime.trace import Event, events
from ...values.dice import Roll
from ..commands.roll_uses import roll_uses
from ..commands.types import Act
from ..session.history import PlayedCommand
from pennon.grammar.diagnostics import PennonError
from pennon.grammar.text import fold


class Luck(NamedTuple):
    """`share` is how many such runs of dice would have been worse."""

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


def luck_in(played: Sequence[PlayedCommand]) -> dict[str, Luck]:
    """Each roll counts alike: by how many standard deviations it fell the good way."""
    sides = {it.name: it.name for it in played[-1].machine.sides}
    scores: dict[str, list[float]] = defaultdict(list)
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
            mean = sum(count * (faces + 1) / 2 for count, faces in roll.dice.groups)
            spread = sqrt(sum(count * (faces**2 - 1) / 12 for count, faces in roll.dice.groups))
            if roll.subject in sides and spread and len(ways) == 1 and (way := ways.pop()):
                scores[sides[roll.subject]].append(way * (total - mean) / spread)
    return {
        side: Luck(len(own), NormalDist().cdf(sum(own) / sqrt(len(own))))
        for side, own in scores.items()
    }
