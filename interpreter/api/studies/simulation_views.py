"""The views of a simulation and of a comparison."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple, TypedDict

from ...analysis.estimates import Estimate
from ...analysis.odds.distributions import FieldDistribution
from ...analysis.simulation.engine import DRAW, UNFINISHED
from ...analysis.simulation.trials import Simulation
from ..roles import Role
from .distributions import ChanceView, DistributionView, chance_view, distribution_view
from .figures import Figure, SideNumber, StudyNote, share_figure
from .simulation import PieceData, result_of
from pennon.grammar import limits
from pennon.grammar.diagnostics import listing, plural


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
    heading: str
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


def _caveats(variants: Mapping[str, Simulation]) -> Iterator[StudyNote]:
    """Of actions, first those that no variant used, and then those that are one variant's own."""
    base, *others = variants.values()
    if base.interrupted:
        yield StudyNote("Stopped early: these are the battles so far.", placement="first")
    if not base.battles:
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
        yield StudyNote(slow, Role.ASIDE, flag_tip="`--engine python` would do that on every core.")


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


def _change(change: Estimate) -> ChangeView:
    value, low, high = (f"{it * 100:+z.1f}" for it in change)
    verdict = "could be noise" if change.may_be_zero else "a real change"
    return ChangeView(Figure(*change, value, f"{low} to {high}", {}), verdict, change.may_be_zero)


def comparison_view(variants: Mapping[str, Simulation]) -> ComparisonView:
    base = next(iter(variants.values()))

    def row(name: str, variant: Simulation, outcome: str) -> ComparedVariant:
        if outcome not in _outcome_titles(variant):
            return ComparedVariant(name, None, None)
        is_paired = variant is not base and outcome in _outcome_titles(base)
        change = _change(variant.change_in(outcome)) if is_paired else None
        return ComparedVariant(name, share_figure(variant.share_of(outcome)), change)

    return {
        "heading": f"{plural(base.battles, 'battle')} of each, seed {base.seed}",
        "outcomes": [
            ComparedOutcome(title, _side_number(base, it), [row(*v, it) for v in variants.items()])
            for it, title in _outcome_titles(*variants.values()).items()
            if any(variant.tally.outcomes[it] for variant in variants.values())
        ],
        "rounds": [(name, f"{variant.mean_rounds:.1f}") for name, variant in variants.items()],
        "notes": [*_caveats(variants)],
    }
