"""Advice in Pig, against the best play that value iteration finds."""

from collections.abc import Iterator
from pathlib import Path
from random import Random

from measure import Figure

from pennon.interpreter import Battle

SCENARIO = Path(__file__).parents[1] / "examples" / "pig.yaml"
GOAL, CLEAR_CHOICE, POSITIONS = 100, 0.05, 60

Chances = dict[tuple[int, int], list[tuple[float, float]]]


def _turn(own: int, after_bust: float, fresh: dict[int, float]) -> list[tuple[float, float]]:
    """The chances of throwing and of stopping, by pot. `fresh` is the rival's, by our score."""
    chances, best = [], [1.0] * (GOAL + 7)
    for pot in reversed(range(GOAL - own)):
        throw = (after_bust + sum(best[pot + 2 : pot + 7])) / 6
        chances.append((throw, 1 - fresh[own + pot] if pot else after_bust))
        best[pot] = max(chances[-1])
    return chances[::-1]


def solve() -> Chances:
    """Scores only rise, so each pair of them is settled in turn, from the highest."""
    solved: Chances = {}
    fresh: list[dict[int, float]] = [{} for _ in range(GOAL)]
    pairs = sorted(((a, b) for a in range(GOAL) for b in range(a + 1)), key=sum, reverse=True)
    for a, b in pairs:
        theirs, before = 0.5, 0.0
        while abs(theirs - before) > 1e-7:
            solved[a, b] = _turn(a, 1 - theirs, fresh[b])
            ours = fresh[a][b] = max(solved[a, b][0])
            solved[b, a] = _turn(b, 1 - ours, fresh[a])
            before, theirs = theirs, max(solved[b, a][0])
            fresh[b][a] = theirs
    return solved


def advice_at(own: int, other: int, pot: int) -> list[dict[str, object]]:
    battle = Battle.load(SCENARIO, seed=1)
    for field, value in ("ann.score", own), ("bob.score", other), ("battle.pot", pot):
        battle.run(f"set {field} {value}")
    data = battle.run("advise").data
    assert data
    return list(data["choices"])


def pig() -> Iterator[Figure]:
    """Half of the positions are ones where the game's own `prefer` line is wrong."""
    solved, random = solve(), Random(2027)
    clear = [
        (own, other, pot, throw > stop)
        for (own, other), chances in solved.items()
        for pot, (throw, stop) in enumerate(chances)
        if abs(throw - stop) >= CLEAR_CHOICE
    ]
    misled = [it for it in clear if it[3] != (it[2] < 20)]
    tried = random.sample(clear, POSITIONS // 2) + random.sample(misled, POSITIONS // 2)
    wrong = [it[:3] for it in tried if (advice_at(*it[:3])[0]["command"] == "throw") != it[3]]
    detail = f"of {POSITIONS}; the first player's best chance is {max(solved[0, 0][0]):.2%}"
    right = 100 * (1 - len(wrong) / POSITIONS)
    yield Figure(
        "Pig, clear choices made rightly", right, "%", f"{detail} {wrong or ''}", least=100
    )


MEASURES = (pig,)
