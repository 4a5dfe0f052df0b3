"""Many battles from one situation, or from several side by side, and their results as data."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NotRequired, TypedDict

from ...analysis.simulation.engine import DRAW, UNFINISHED, PieceTally
from ...analysis.simulation.refight import FailedBattle
from ...analysis.simulation.trials import Simulation, simulate_each
from .distributions import chances_by_text
from .study import RunOptions, Situation
from pennon.grammar import counts


def compare(
    variants: Mapping[str, Situation], battles: int, options: RunOptions
) -> dict[str, Simulation]:
    """Fights the same battles from each. The first is the base.

    Ctrl-C gives the battles so far, marked as `interrupted`.
    """
    situations = {it.position: it for it in variants.values()}
    try:
        with options.trials() as trials:
            results = simulate_each([it.position for it in variants.values()], battles, trials)
    except FailedBattle as failure:
        raise situations[failure.position].error_for(failure, options.seed) from None
    return dict(zip(variants, results, strict=True))


def simulate(situation: Situation, battles: int, options: RunOptions) -> Simulation:
    """Like `compare`, with nothing to compare it with."""
    return compare({"": situation}, battles, options)[""]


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


@dataclass(frozen=True)
class SimulationResult:
    """How many battles ended. It has the keys of `pennon simulate --json`."""

    battles: int
    seed: int
    wins: dict[str, float]
    intervals: dict[str, tuple[float, float]]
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


def result_of(simulation: Simulation) -> SimulationResult:
    tally, sides = simulation.tally, simulation.sides
    return SimulationResult(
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


def simulation_result(
    situation: Situation, battles: int, seed: int, jobs: int = 1
) -> SimulationResult:
    """Ctrl-C stops the caller too, since a script would take a partial result for a whole one."""
    counts.COUNT.check("battles", battles)
    counts.SEED.check("seed", seed)
    counts.COUNT.check("jobs", jobs)
    simulation = simulate(situation, battles, RunOptions(seed, jobs))
    if simulation.interrupted:
        raise KeyboardInterrupt
    return result_of(simulation)


def _formula_shares(simulation: Simulation) -> dict[str, float]:
    return {it: float(p) for it, p in chances_by_text(simulation.distribution).items()}


def simulation_data(simulation: Simulation) -> dict[str, object]:
    formula = (
        {} if simulation.position.of is None else {"distribution": _formula_shares(simulation)}
    )
    return vars(result_of(simulation)) | formula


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


# As CSV, in which no name can become a formula

CsvRow = tuple[str, str, float, float | str, float | str]

# A spreadsheet may be set to split at any of these, and then pays no heed to the quotes around a
# comma-separated cell. So a cell may start after each, as well as at the start of the text.
_BEFORE_A_FORMULA = re.compile(r"""(?:^|(?<=[,;\t\r\n]))(?=[\s"]*[-=+@＝＋－＠])""")


def _inert(text: str) -> str:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first."""
    return _BEFORE_A_FORMULA.sub("'", text)


def _piece_rows(name: str, piece: PieceData) -> Iterator[CsvRow]:
    yield name, "gone", piece["gone"], "", ""
    if "absent" in piece:
        yield name, "absent", piece["absent"], "", ""
    for field, mean in piece["means"].items():
        yield name, f"mean {field}", mean, "", ""
    for field, shares in piece["shares"].items():
        for word, share in shares.items():
            yield name, f"{field} {word}", share, "", ""
    for field, share in piece.get("failed", {}).items():
        yield name, f"failed {field}", share, "", ""


def _rows(simulation: Simulation) -> Iterator[CsvRow]:
    yield "battle", "battles", simulation.battles, "", ""
    for side in simulation.sides:
        yield side, "wins", *simulation.share_of(side)
    yield "battle", "draws", *simulation.share_of(DRAW)
    yield "battle", "unfinished", *simulation.share_of(UNFINISHED)
    yield "battle", "mean rounds", simulation.mean_rounds, "", ""
    for value, share in _formula_shares(simulation).items():
        yield "battle", f"value {value}", share, "", ""
    for name, piece in result_of(simulation).pieces.items():
        yield from _piece_rows(name, piece)


def simulation_csv(simulation: Simulation) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(("subject", "measure", "value", "low", "high"))
    for row in _rows(simulation):
        writer.writerow(_inert(cell) if isinstance(cell, str) else round(cell, 6) for cell in row)
    return text.getvalue()
