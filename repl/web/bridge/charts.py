"""The results of studies, ready to draw. Every figure is worded by the prompt's own views."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from fractions import Fraction
from itertools import accumulate
from typing import NotRequired, TypedDict

from rich.console import RenderableType
from rich.text import Text

from ...views import advice, balance, odds, scores, simulation
from ...views.spreadsheet import simulation_csv
from .blocks import Block
from pennon.grammar.diagnostics import plural
from pennon.interpreter.api.studies import study
from pennon.interpreter.api.studies.advice import Advice
from pennon.interpreter.api.studies.balance import Balance
from pennon.interpreter.api.studies.study import (
    Estimate,
    FieldDistribution,
    Odds,
    Score,
    Simulation,
)
from pennon.interpreter.values.numbers import number_text

SideNumber = int | None  # A side's place in the battle's order, which gives its colour.


class Note(TypedDict):
    text: str
    warns: bool


class Chart(TypedDict):
    notes: list[Note]
    warnings: NotRequired[list[Block]]


class ChartedEstimate(TypedDict):
    """A figure with its 95% interval, and both of those in words."""

    value: float
    low: float
    high: float
    text: str
    interval: str


class ChartedChange(ChartedEstimate):
    verdict: str
    noise: bool


class ChartedChance(TypedDict):
    label: str
    value: float
    text: str
    fraction: str


class ChartedDistribution(TypedDict):
    """Only one of numbers has running totals. What is certain has no rows."""

    title: str
    summary: str
    exactly: list[ChartedChance]
    at_least: NotRequired[list[ChartedChance]]
    at_most: NotRequired[list[ChartedChance]]
    changes: NotRequired[str | None]


class ChartedOdds(Chart):
    exact: bool
    distributions: list[ChartedDistribution]


class ChartedOutcome(TypedDict):
    title: str
    side: SideNumber
    share: ChartedEstimate


class ChartedRounds(TypedDict):
    mean: str
    rows: list[ChartedChance]


class ChartedPiece(TypedDict):
    name: str
    side: SideNumber
    means: list[tuple[str, str]]
    remarks: str


class ChartedSimulation(Chart):
    heading: str
    engine: str
    per_second: int
    outcomes: list[ChartedOutcome]
    rounds: ChartedRounds
    formula: ChartedDistribution | None
    pieces: list[ChartedPiece]
    csv: str


class ComparedVariant(TypedDict):
    """One that has no such side has no share."""

    name: str
    share: ChartedEstimate | None
    change: ChartedChange | None


class ComparedOutcome(TypedDict):
    title: str
    side: SideNumber
    rows: list[ComparedVariant]


class ChartedComparison(Chart):
    heading: str
    outcomes: list[ComparedOutcome]
    rounds: list[tuple[str, str]]


class CurvePoint(TypedDict):
    at: float
    label: str
    share: ChartedEstimate
    mark: str
    is_answer: bool


class ChartedBalance(Chart):
    heading: str
    field: str
    side_name: str
    side: int
    target: float
    curve: list[CurvePoint]


class RankedCommand(TypedDict):
    command: str
    share: ChartedEstimate
    tied: bool


class ChartedAdvice(Chart):
    """There is no `without` if a battle goes wrong when nothing is done."""

    heading: str
    side: int
    ranking: list[RankedCommand]
    without: ChartedEstimate | None


def _without_flags(note: str) -> str:
    """A last sentence that recommends a flag is of no use on the page."""
    rest, _, last = note.rpartition(". ")
    return f"{rest}." if rest and re.search("[ `]--[a-z]", last) else note


def _notes(view: Iterable[RenderableType]) -> list[Note]:
    """A view's caveats are its yellow lines, and its small print the dim ones. None is missed."""
    lines = (it for it in view if isinstance(it, Text) and it.style in ("yellow", "dim"))
    return [{"text": _without_flags(it.plain), "warns": it.style == "yellow"} for it in lines]


def _estimate(estimate: Estimate, cells: tuple[Text, Text, Text]) -> ChartedEstimate:
    (value, low, high), text, interval = estimate, cells[0].plain, cells[1].plain
    return {"value": value, "low": low, "high": high, "text": text, "interval": interval}


def _share(estimate: Estimate) -> ChartedEstimate:
    return _estimate(estimate, simulation.share_cells(estimate))


def _score(wins: Estimate, score: Score) -> ChartedEstimate:
    """Any battles that nobody won are told beside the interval."""
    share = _share(wins)
    if undecided := scores.undecided_text(score):
        share["interval"] += f"; {undecided}"
    return share


def _chance(label: str, chance: Fraction, sampled: bool) -> ChartedChance:
    return {
        "label": label,
        "value": float(chance),
        "text": odds.percent(chance, sampled),
        "fraction": "" if sampled else odds.fraction(chance),
    }


def _running_totals(rows: list[odds.BarRow], end: int, sampled: bool) -> list[ChartedChance]:
    """Of each row and those before it. A row of many values goes by the one at that `end`."""
    labels = (row.ends[end] if row.ends else row.label for row in rows)
    totals = accumulate(row.chance for row in rows)
    return [_chance(label, total, sampled) for label, total in zip(labels, totals, strict=True)]


def _distribution(
    prospect: FieldDistribution, is_formula: bool, sampled: bool
) -> ChartedDistribution:
    rows = odds.rows_of(prospect, is_formula)
    exactly = [_chance(row.label, row.chance, sampled) for row in rows]
    chart: ChartedDistribution = {
        "title": prospect.title,
        "summary": odds.summary_of(prospect, is_formula, sampled),
        "exactly": exactly if is_formula or len(prospect.chances) > 1 else [],
    }
    if len(numbers := odds.numbers_in(prospect.chances)) > 1:
        there = len(rows) - (len(prospect.chances) - len(numbers))
        chart["at_least"] = _running_totals(rows[:there][::-1], 0, sampled)[::-1] + exactly[there:]
        chart["at_most"] = _running_totals(rows[:there], 1, sampled) + exactly[there:]
    return chart


def odds_chart(found: Odds) -> ChartedOdds:
    is_formula, sampled = found.formula is not None, bool(found.samples)
    view = list(odds.odds_view(found))
    nothing = [] if found.prospects else [Note(text=str(view[0]), warns=False)]
    return {
        "exact": not sampled,
        "distributions": [
            _distribution(it, is_formula, sampled) for it in odds.shown_prospects(found)
        ],
        "notes": nothing + _notes(view),
    }


def _side_number(found: Simulation, name: str | None) -> int | None:
    return found.sides.index(name) if name in found.sides else None


def _rounds(found: Simulation) -> ChartedRounds:
    counts = found.tally.rounds
    lengths = range(min(counts), max(counts) + 1)
    return {
        "mean": f"{found.mean_rounds:.1f}",
        "rows": [_chance(str(n), Fraction(counts[n], found.battles), True) for n in lengths],
    }


def simulation_chart(found: Simulation, sides: Mapping[str, str | None]) -> ChartedSimulation:
    """`sides` gives the side of each piece that was there at the start."""
    data, of = study.simulation_data(found), found.position.of
    return {
        "heading": f"{plural(found.battles, 'battle')}, seed {found.seed}",
        "engine": data["engine"],
        "per_second": data["battles_per_second"],
        "outcomes": [
            {"title": title, "side": _side_number(found, it), "share": _share(found.share_of(it))}
            for it, title in simulation.outcome_titles(found).items()
        ],
        "rounds": _rounds(found),
        "formula": _distribution(FieldDistribution(of, found.distribution), True, True)
        if of
        else None,
        "pieces": [
            {
                "name": name,
                "side": _side_number(found, sides.get(name)),
                "means": [(field, f"{mean:.1f}") for field, mean in piece["means"].items()],
                "remarks": ", ".join(simulation.piece_remarks(piece)),
            }
            for name, piece in data["pieces"].items()
        ],
        "notes": _notes(simulation.simulation_view(found)),
        "csv": simulation_csv(found),
    }


def _change(change: Estimate) -> ChartedChange:
    cells = simulation.change_cells(change)
    return {**_estimate(change, cells), "verdict": cells[2].plain, "noise": change.may_be_zero}


def comparison_chart(variants: Mapping[str, Simulation]) -> ChartedComparison:
    base = next(iter(variants.values()))

    def row(name: str, variant: Simulation, outcome: str) -> ComparedVariant:
        if outcome not in simulation.outcome_titles(variant):
            return {"name": name, "share": None, "change": None}
        share = _share(variant.share_of(outcome))
        change = simulation.paired_change(base, variant, outcome)
        return {"name": name, "share": share, "change": _change(change) if change else None}

    return {
        "heading": f"{plural(base.battles, 'battle')} of each, seed {base.seed}",
        "outcomes": [
            {
                "title": title,
                "side": _side_number(base, outcome),
                "rows": [row(name, variant, outcome) for name, variant in variants.items()],
            }
            for outcome, title in simulation.outcome_titles(*variants.values()).items()
            if any(variant.share_of(outcome).value for variant in variants.values())
        ],
        "rounds": [(name, f"{variant.mean_rounds:.1f}") for name, variant in variants.items()],
        "notes": _notes(simulation.comparison_view(variants)),
    }


def balance_chart(found: Balance, sides: list[str]) -> ChartedBalance:
    points: list[CurvePoint] = [
        {
            "at": float(it.value),
            "label": number_text(it.value),
            "share": _score(it.wins, it.score),
            "mark": balance.mark_of(found, it),
            "is_answer": it is found.answer,
        }
        for it in found.curve
        if it.score.decided
    ]
    return {
        "heading": balance.heading_of(found).plain,
        "field": found.title,
        "side_name": found.side,
        "side": sides.index(found.side),
        "target": found.target,
        "curve": points if balance.has_chart(found) else [],
        "notes": _notes(balance.balance_view(found)),
    }


def advice_chart(found: Advice, sides: list[str]) -> ChartedAdvice:
    without = found.without
    return {
        "heading": advice.heading_of(found).plain,
        "side": sides.index(found.side),
        "ranking": [
            {"command": it.command, "share": _score(it.score.wins, it.score), "tied": it.tied}
            for it in (found.ranking if advice.has_ranking(found) else ())
        ],
        "without": None if isinstance(without, str) else _score(without.wins, without),
        "notes": _notes(advice.advice_view(found)),
    }
