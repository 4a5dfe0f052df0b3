"""The results of studies as plain data. These keys are the JSON's, and stay as they are."""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction
from typing import NotRequired, TypedDict

from .odds.distributions import Distribution, Odds
from .questions.optimize import Measured, Search
from .score import score_data
from .simulation.simulate import Simulation
from .simulation.tally import DRAW, UNFINISHED, PieceTally
from .subjects import Missing, Value, labels_of
from pennon.grammar import limits

Interval = tuple[float, float]


class PieceData(TypedDict):
    gone: float
    means: dict[str, float]
    shares: dict[str, dict[str, float]]
    absent: NotRequired[float]
    failed: NotRequired[dict[str, float]]


class RoundsData(TypedDict):
    mean: float
    min: int
    max: int


class SimulationData(TypedDict):
    battles: int
    seed: int
    wins: dict[str, float]
    intervals: dict[str, Interval]
    draws: float
    unfinished: float
    rounds: RoundsData
    pieces: dict[str, PieceData]
    pieces_left_out: bool
    interrupted: bool
    battles_per_second: int
    engine: str
    refought: int
    unused_actions: list[str]


def with_words_for_missing(chances: Distribution) -> dict[Value, Fraction]:
    """`gone` and `absent` go in brackets if the rules have a value that reads the same."""

    def word_for(missing: Missing) -> str:
        word: str = missing.value
        while word in chances:
            word = f"({word})"
        return word

    return {word_for(it) if isinstance(it, Missing) else it: p for it, p in chances.items()}


def _fraction_text(chance: Fraction) -> str:
    return f"{chance.numerator}/{chance.denominator}"


def _by_text(chances: Distribution) -> dict[str, Fraction]:
    """Values that are written alike share a key, so the chances always add up to 1."""
    by_text: dict[str, Fraction] = {}
    by_value = with_words_for_missing(chances)
    for value, text in labels_of(by_value, limits.TEXT_LENGTH).items():
        by_text[text] = by_text.get(text, 0) + by_value[value]
    return by_text


def _distribution_data(chances: Distribution) -> dict[str, str]:
    return {text: _fraction_text(chance) for text, chance in _by_text(chances).items()}


def odds_data(odds: Odds) -> dict[str, object]:
    data: dict[str, object] = {"exact": not odds.samples}
    if odds.samples:
        data.update(samples=odds.samples, margin=odds.margin)
    if odds.refused:
        data["refused"] = _fraction_text(odds.refused)
    distributions = {it.title: _distribution_data(it.chances) for it in odds.prospects}
    if odds.formula is None:
        return data | {"distributions": distributions}
    return data | {"distribution": distributions[odds.formula]}


def _piece_data(tally: PieceTally, battles: int) -> PieceData:
    data = PieceData(
        gone=tally.entered / battles - tally.stayed / battles,
        means=tally.means,
        shares={name: {} for name, _ in tally.words},
    )
    for (name, word), count in tally.words.most_common():
        data["shares"][name][word] = count / battles
    if tally.entered < battles:
        data["absent"] = (battles - tally.entered) / battles
    if tally.failed:
        data["failed"] = {name: count / battles for name, count in tally.failed.items()}
    return data


def simulation_data(simulation: Simulation) -> SimulationData:
    tally, sides = simulation.tally, simulation.sides
    return SimulationData(
        battles=tally.battles,
        seed=simulation.seed,
        wins={side: simulation.share_of(side).value for side in sides},
        intervals={side: simulation.share_of(side).interval for side in sides},
        draws=simulation.share_of(DRAW).value,
        unfinished=simulation.share_of(UNFINISHED).value,
        rounds=RoundsData(
            mean=simulation.mean_rounds,
            min=min(tally.rounds, default=0),
            max=max(tally.rounds, default=0),
        ),
        pieces={name: _piece_data(piece, tally.battles) for name, piece in tally.pieces.items()},
        pieces_left_out=tally.pieces_left_out,
        interrupted=simulation.interrupted,
        battles_per_second=round(simulation.battles_per_second),
        engine=simulation.engine.value,
        refought=tally.refought,
        unused_actions=simulation.unused_actions,
    )


def formula_data(simulation: Simulation) -> dict[str, dict[str, float]]:
    """The key that a simulation has only if it was given a formula."""
    if simulation.position.of is None:
        return {}
    return {"distribution": {it: float(p) for it, p in _by_text(simulation.distribution).items()}}


def comparison_data(variants: Mapping[str, Simulation]) -> dict[str, object]:
    base = next(iter(variants.values()))

    def differences(variant: Simulation) -> dict[str, object]:
        changes = {side: variant.change_in(side) for side in variant.sides if side in base.sides}
        return {
            side: {"change": it.value, "interval": it.interval, "noise": it.may_be_zero}
            for side, it in changes.items()
        }

    return {
        "variants": [
            {"rules": name, **simulation_data(variant), "differences": differences(variant)}
            for name, variant in variants.items()
        ]
    }


def search_data(search: Search) -> dict[str, object]:
    def entry(it: Measured) -> dict[str, object]:
        return {"split": it.split, **score_data(it.score)}

    return {
        "side": search.side,
        "total": search.total,
        "seed": search.seed,
        "battles": search.battles,
        "final_battles": search.final_battles,
        "best": [
            {"units": units, **entry(best.winner), "ties": [entry(it) for it in best.ties]}
            for units, best in search.best.items()
        ],
    }
