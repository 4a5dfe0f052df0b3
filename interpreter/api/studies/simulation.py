"""Many battles from one situation, or from several side by side: as data, CSV and views."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple, NotRequired, TypedDict

from ...analysis.odds.distributions import FieldDistribution
from ...analysis.simulation.engine import DRAW, UNFINISHED, PieceTally
from ...analysis.simulation.refight import FailedBattle
from ...analysis.simulation.trials import Simulation, simulate_each
from ..roles import Role
from .distributions import (
    ChanceView,
    DistributionView,
    chance_view,
    chances_by_text,
    distribution_view,
)
from .figures import Figure, SideNumber, StudyNote, search_note, share_figure
from .study import RunOptions, Situation
from .verdicts import foregone_winner, summary_of, verdict_on
from pennon.grammar import counts, limits
from pennon.grammar.diagnostics import listing, plural

_OFTEN, _HARDLY_EVER = 20, 0.02


def compare(
    variants: Mapping[str, Situation], battles: int, options: RunOptions
) -> dict[str, Simulation]:
    """Fights the same battles from each. The first is the base.

    Ctrl-C gives the battles so far, marked as `interrupted`.
    """
    situations = {it.position: it for it in variants.values()}
    try:
        with options.trials(next(iter(situations))) as trials:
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
    position, tally = simulation.position, simulation.tally
    search = {
        "sides": position.searching,
        "think": position.think,
        "failed_play_outs": tally.failed_play_outs,
        "taken": {it: tally.taken[it] / n for it, n in sorted(tally.offered.items())},
    }
    return (
        vars(result_of(simulation)) | formula | ({"search": search} if position.searching else {})
    )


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


# As views


class OutcomeShare(NamedTuple):
    title: str
    side: SideNumber
    share: Figure


class RoundsView(NamedTuple):
    """There is a row for each length, from the shortest battle's to the longest's."""

    mean: str
    rows: list[ChanceView]


class PieceAtEnd(NamedTuple):
    name: str
    side: SideNumber
    means: list[tuple[str, str]]
    remarks: str


class SimulationView(TypedDict):
    """It has no `outcomes` if it was stopped before any battle."""

    heading: str
    engine: str
    per_second: int
    outcomes: list[OutcomeShare]
    rounds: RoundsView
    formula: DistributionView | None
    pieces: list[PieceAtEnd]
    notes: list[StudyNote]


class ChangeView(NamedTuple):
    points: Figure
    verdict: str
    noise: bool


class ComparedVariant(NamedTuple):
    """One that has no such side has no share. Nor has it a change if it, or the base, has none."""

    name: str
    share: Figure | None
    change: ChangeView | None


class ComparedOutcome(NamedTuple):
    title: str
    side: SideNumber
    rows: list[ComparedVariant]


class ComparisonView(TypedDict):
    """Each of the `summaries` is a variant's name, and the rest of a sentence about it."""

    heading: str
    summaries: list[tuple[str, str]]
    foregone_winner: str | None
    outcomes: list[ComparedOutcome]
    rounds: list[tuple[str, str]]
    notes: list[StudyNote]


def _outcome_titles(*simulations: Simulation) -> dict[str, str]:
    wins = {side: f"{side} wins" for it in simulations for side in it.sides}
    return wins | {DRAW: "draw", UNFINISHED: "unfinished"}


def _side_number(found: Simulation, name: str | None) -> SideNumber:
    return found.sides.index(name) if name in found.sides else None


def _piece_remarks(piece: PieceData) -> Iterator[str]:
    for name, shares in piece["shares"].items():
        for word, share in shares.items():
            if share >= 0.005:
                yield (
                    f"{name} {word} {share:.0%}" if word in ("yes", "no") else f"{word} {share:.0%}"
                )
    if piece["gone"]:
        yield f"gone {piece['gone']:.0%}"
    if "absent" in piece:
        yield f"never there {piece['absent']:.0%}"
    for name, share in piece.get("failed", {}).items():
        yield f"{name} cannot be worked out {share:.0%}"


def _rounds(found: Simulation) -> RoundsView:
    counts = found.tally.rounds
    lengths = range(min(counts), max(counts) + 1) if counts else ()
    rows = [chance_view(str(n), Fraction(counts[n], found.battles), True) for n in lengths]
    return RoundsView(f"{found.mean_rounds:.1f}", rows)


def _never_used(actions: Sequence[str], where: str = "") -> StudyNote:
    names, them = listing(actions, "or", len(actions)), "them" if actions[1:] else "it"
    return StudyNote(f"The tactic never used {names}{where}, so this says nothing of {them}.")


def _search_notes(variants: Mapping[str, Simulation]) -> Iterator[StudyNote]:
    """An action that good play always takes, or never, may be a broken rule."""
    for name, variant in variants.items():
        tally, row = variant.tally, f"In the row “{name}”, g" if name else "G"
        shares = {it: tally.taken[it] / n for it, n in sorted(tally.offered.items()) if n >= _OFTEN}
        always = [it for it, share in shares.items() if share >= 1 - _HARDLY_EVER]
        never = [it for it, share in shares.items() if share <= _HARDLY_EVER]
        for how, actions in ("nearly always", always), ("hardly ever", never):
            if actions := [it for it in actions if it != "done"]:
                chosen = listing(actions, most=len(actions))
                yield StudyNote(f"{row}ood play {how} took {chosen}, given the choice.", Role.PLAIN)
        if failed := tally.failed_play_outs:
            yield StudyNote(f"{plural(failed, 'play-out')} failed, and counted for nothing.")
    yield search_note(variant.position)


def _caveats(variants: Mapping[str, Simulation]) -> Iterator[StudyNote]:
    """Of actions, first those that no variant used, and then those that are one variant's own."""
    base, *others = variants.values()
    if base.interrupted:
        yield StudyNote("Stopped early: these are the battles so far.", placement="first")
    if not base.battles:
        return
    if base.position.searching:
        yield from _search_notes(variants)
        return
    everywhere = [it for it in base.unused_actions if all(it in o.unused_actions for o in others)]
    if everywhere:
        yield _never_used(everywhere)
    for name, variant in variants.items():
        if own := [action for action in variant.unused_actions if action not in everywhere]:
            yield _never_used(own, f" in the row “{name}”")


def _simulation_notes(found: Simulation) -> Iterator[StudyNote]:
    if found.tally.outcomes[UNFINISHED]:
        limit = f"A battle counts as unfinished after {plural(found.position.rounds, 'round')}."
        yield StudyNote(limit, Role.ASIDE, "after the answer")
    if found.tally.pieces_left_out:
        yield StudyNote(f"Only the first {limits.PIECES:,} pieces to appear are listed.")
    yield from _caveats({"": found})
    if 2 * found.tally.refought > found.battles:
        slow = "Most of these battles were beyond the native engine, so Python fought them."
        yield StudyNote(slow, Role.ASIDE)


def simulation_view(found: Simulation) -> SimulationView:
    result, of = result_of(found), found.position.of
    sides = {it.name: it.values["side"].name for it in found.position.snapshot.pieces}
    formula = FieldDistribution(of, found.distribution) if of else None
    return {
        "heading": f"{plural(found.battles, 'battle')}, seed {found.seed}",
        "engine": result.engine,
        "per_second": result.battles_per_second,
        "outcomes": [
            OutcomeShare(title, _side_number(found, it), share_figure(found.share_of(it)))
            for it, title in _outcome_titles(found).items()
            if found.battles
        ],
        "rounds": _rounds(found),
        "formula": distribution_view(formula, is_formula=True, sampled=True) if formula else None,
        "pieces": [
            PieceAtEnd(
                name,
                _side_number(found, sides.get(name)),
                [(field, f"{mean:.1f}") for field, mean in piece["means"].items()],
                ", ".join(_piece_remarks(piece)),
            )
            for name, piece in result.pieces.items()
        ],
        "notes": [*_simulation_notes(found)],
    }


def _change(variant: Simulation, outcome: str) -> ChangeView:
    change, verdict = variant.change_in(outcome), verdict_on(variant, outcome)
    value, low, high = (f"{it * 100:+z.1f}" for it in change)
    return ChangeView(Figure(*change, value, f"{low} to {high}", {}), verdict, change.may_be_zero)


def comparison_view(variants: Mapping[str, Simulation]) -> ComparisonView:
    base = next(iter(variants.values()))

    def row(name: str, variant: Simulation, outcome: str) -> ComparedVariant:
        if outcome not in _outcome_titles(variant):
            return ComparedVariant(name, None, None)
        is_paired = variant is not base and outcome in _outcome_titles(base)
        change = _change(variant, outcome) if is_paired else None
        return ComparedVariant(name, share_figure(variant.share_of(outcome)), change)

    alike = ((name, it) for name, it in variants.items() if {*it.sides} == {*base.sides})
    return {
        "heading": f"{plural(base.battles, 'battle')} of each, seed {base.seed}",
        "summaries": [
            (name, summary_of(base, it, _outcome_titles(base)))
            for name, it in alike
            if it is not base and base.battles
        ],
        "foregone_winner": foregone_winner(*variants.values()),
        "outcomes": [
            ComparedOutcome(title, _side_number(base, it), [row(*v, it) for v in variants.items()])
            for it, title in _outcome_titles(*variants.values()).items()
            if any(variant.tally.outcomes[it] for variant in variants.values())
        ],
        "rounds": [(name, f"{variant.mean_rounds:.1f}") for name, variant in variants.items()],
        "notes": [*_caveats(variants)],
    }
