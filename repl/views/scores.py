"""What the views of `balance`, `optimize` and `advise` say of the battles that nobody won."""

from __future__ import annotations

from collections.abc import Iterable

from rich.text import Text

from pennon.grammar import limits
from pennon.interpreter.api.studies.study import Score


def undecided_titles(scores: Iterable[Score]) -> list[str]:
    """A column for draws and one for unfinished battles, if there are any."""
    return sorted({title for it in scores for title, share in it.undecided.items() if share})


def undecided_cells(score: Score, titles: Iterable[str]) -> list[Text]:
    return [Text(f"{score.undecided[it]:.1%}", justify="right") for it in titles]


def undecided_text(score: Score) -> str:
    return ", ".join(f"{score.undecided[it]:.1%} {it}" for it in undecided_titles([score]))


def never_decided(scores: Iterable[Score]) -> str:
    """How they all end, if nobody won any of these battles."""
    scores = list(scores)
    if any(it.decided for it in scores):
        return ""
    ways = {"draws": "a draw", "unfinished": f"unfinished after {limits.ROUNDS} rounds"}
    return f"each is {' or '.join(ways[it] for it in undecided_titles(scores))}"
