"""Distributions, as bars and as JSON."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from ...grammar import limits
from ...interpreter.program.declarations import Program
from ...interpreter.runtime.fields import shown_fields
from ...interpreter.study.odds import Distribution, Odds, Subject
from ...interpreter.values.plain import brief
from .status import grid

_MOST_BARS = 12


def bar(share: float, width: int = 30) -> Text:
    whole, eighths = divmod(round(share * width * 8), 8)
    return Text("█" * whole + " ▏▎▍▌▋▊▉"[eighths].strip(), "cyan")


def _percent(chance: Fraction) -> str:
    return "<0.01%" if chance < Fraction(1, 20_000) else f"{float(chance):.2%}"


def _is_numeric(chances: Distribution) -> bool:
    return all(
        isinstance(value, int | Fraction) and not isinstance(value, bool) for value in chances
    )


def _mean(chances: Distribution) -> float:
    return float(sum(value * chance for value, chance in chances.items()))


def _rows(chances: Distribution, most: int) -> list[tuple[str, Fraction]]:
    """Too many values to read are put in groups."""
    values = list(chances)
    if len(values) <= most:
        return [(brief(value), chance) for value, chance in chances.items()]
    if not _is_numeric(chances):
        rest = sum((chances[value] for value in values[most:]), Fraction(0))
        return [*((brief(value), chances[value]) for value in values[:most]), ("others", rest)]
    size = -(-len(values) // most)
    groups = [values[start : start + size] for start in range(0, len(values), size)]
    return [
        (
            " to ".join(dict.fromkeys((brief(group[0]), brief(group[-1])))),
            sum((chances[v] for v in group), Fraction(0)),
        )
        for group in groups
    ]


def _bars(chances: Distribution, most: int, fractions: bool) -> Table:
    table = grid("", "", "", "", right=(0, 1))
    for label, chance in _rows(chances, most):
        exact = (
            f"{chance.numerator}/{chance.denominator}"
            if fractions and chance.denominator < 10**18
            else ""
        )
        table.add_row(
            Text(f"  {label}"), Text(_percent(chance)), bar(float(chance), 24), Text(exact, "dim")
        )
    return table


def _title(subject: Subject) -> str:
    return ".".join(filter(None, subject))


def odds_view(odds: Odds, question: str | None, program: Program) -> Iterator[RenderableType]:
    if question is not None:
        (chances,) = odds.chances.values()
        yield Text.assemble(
            (question, "bold"), f": {_mean(chances):.2f} on average" if _is_numeric(chances) else ""
        )
        yield _bars(chances, 60, not odds.samples)
    else:
        yield from _summary(
            odds, {name for kind in program.all_kinds for name in shown_fields(kind)}
        )
    if odds.refused:
        yield Text(
            f"The command is refused, and changes nothing, {_percent(odds.refused)} of the time.",
            "yellow",
        )
    if odds.samples:
        yield Text(
            f"Sampled {odds.samples:,} times: there are too many paths to be exact.",
            "yellow",
        )


def _summary(odds: Odds, shown: set[str]) -> Iterator[RenderableType]:
    subjects = [it for it in odds.chances if it[1] in shown or not it[0]] or list(odds.chances)
    if not subjects:
        yield Text("It changes nothing.")
    for subject in subjects:
        chances, before = odds.chances[subject], odds.before[subject]
        heading = Text.assemble((_title(subject), "bold"), f": now {brief(before)}")
        if len(chances) == 1:
            yield heading.append(f", and certain to be {brief(next(iter(chances)))}")
            continue
        if _is_numeric(chances) and isinstance(before, int | Fraction):
            heading.append(
                f", then {_mean(chances):.2f} on average ({_mean(chances) - float(before):+.2f})"
            )
        yield heading
        yield _bars(chances, _MOST_BARS, False)


def odds_json(odds: Odds, question: str | None) -> dict[str, Any]:
    found = {
        _title(subject): {
            brief(value, limits.TEXT_LENGTH): f"{p.numerator}/{p.denominator}"
            for value, p in chances.items()
        }
        for subject, chances in odds.chances.items()
    }
    result: dict[str, Any] = {
        "exact": not odds.samples,
        **({"samples": odds.samples} if odds.samples else {}),
    }
    return result | (
        {"distributions": found} if question is None else {"distribution": found["value"]}
    )
