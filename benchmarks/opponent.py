"""How often a side that searches beats the game's own tactic or preferences."""

import json
from collections.abc import Iterator

from measure import Figure, run_pennon, share_figure

BATTLES = 40

# For each game, a scenario and the side to search. The side is the weaker, if they are not even.
MATCHES = {
    "sortie": "horde",
    "the-pass": "hillfolk",
    "pike-and-lance": "town",
    "the-crypt": "undead",
    "the-outpost": "green",
    "the-redoubt": "empire",
    "three-fords": "north",
    "river-line": "greeks",
}


def _wins(scenario: str, side: str, *more: str) -> float:
    """Of the battles that were decided."""
    found = json.loads(run_pennon("simulate", scenario, "--seed=2027", "--json", *more).output)
    return float(found["wins"][side] / sum(found["wins"].values()))


def opponent() -> Iterator[Figure]:
    for scenario, side in MATCHES.items():
        won = round(BATTLES * _wins(scenario, side, f"--search={side}", f"-n={BATTLES}"))
        scores = [1.0] * won + [0.0] * (BATTLES - won)
        what = f"{scenario}, {side} searching; {_wins(scenario, side):.0%} without"
        yield share_figure(what, scores, least=70)


MEASURES = (opponent,)
