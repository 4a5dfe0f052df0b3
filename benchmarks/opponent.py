"""How often a side that searches beats the game's own tactic or preferences.

Each side searches in half of the battles. So it would win half, were the search worth nothing.
"""

import json
from collections.abc import Iterator

from measure import Figure, run_pennon, share_figure

BATTLES_A_SIDE = 30

# One for each game but `savage-battles`, in which nobody has a move to choose.
MATCHES = {
    "pike-and-lance": ("baron", "town"),
    "the-crypt": ("heroes", "undead"),
    "the-outpost": ("blue", "green"),
    "sortie": ("castle", "horde"),
    "three-fords": ("north", "south"),
    "the-pass": ("empire", "hillfolk"),
    "river-line": ("greeks", "persians"),
}


def _scores(scenario: str, side: str) -> list[float]:
    """A draw is a half, and a battle that is left unfinished nothing."""
    options = f"--search={side}", f"-n={BATTLES_A_SIDE}", "--seed=2027", "--json"
    found = json.loads(run_pennon("simulate", scenario, *options).output)
    won, drawn = (round(BATTLES_A_SIDE * it) for it in (found["wins"][side], found["draws"]))
    return [1.0] * won + [0.5] * drawn + [0.0] * (BATTLES_A_SIDE - won - drawn)


def opponent() -> Iterator[Figure]:
    for scenario, sides in MATCHES.items():
        scores = [score for side in sides for score in _scores(scenario, side)]
        yield share_figure(f"{scenario}, the side that searches", scores, least=70)


MEASURES = (opponent,)
