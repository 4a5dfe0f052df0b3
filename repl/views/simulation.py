"""How many battles ended: from one position, or from several side by side."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from .odds import bar, sampled_formula_view
from .status import grid
from pennon.grammar import limits
from pennon.grammar.diagnostics import listing, plural
from pennon.interpreter.api.studies.study import (
    DRAW,
    UNFINISHED,
    Estimate,
    PieceData,
    Simulation,
    simulation_data,
)


def share_cells(estimate: Estimate) -> tuple[Text, Text, Text]:
    """A share, its interval and its bar."""
    interval = Text(f"{estimate.low:.1%} to {estimate.high:.1%}", "dim")
    return Text(f"{estimate.value:.1%}"), interval, bar(estimate.value)


def outcome_titles(*simulations: Simulation) -> dict[str, str]:
    wins = {side: f"{side} wins" for it in simulations for side in it.sides}
    return wins | {DRAW: "draw", UNFINISHED: "unfinished"}


def _heading(simulation: Simulation, each: str = "") -> Iterator[Text]:
    if simulation.interrupted:
        yield Text("Stopped early: these are the battles so far.", "yellow")
    yield Text(f"{plural(simulation.battles, 'battle')}{each}, seed {simulation.seed}", "bold")


def piece_remarks(piece: PieceData) -> Iterator[str]:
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


def _pieces_table(pieces: Mapping[str, PieceData]) -> Table:
    numbers = list(dict.fromkeys(name for piece in pieces.values() for name in piece["means"]))
    table = grid("at the end", *numbers, "", right=range(1, len(numbers) + 1))
    for name, piece in pieces.items():
        means = piece["means"]
        cells = (Text(f"{means[number]:.1f}" if number in means else "") for number in numbers)
        table.add_row(Text(name), *cells, Text(", ".join(piece_remarks(piece))))
    return table


def simulation_view(simulation: Simulation) -> Iterator[RenderableType]:
    yield from _heading(simulation)
    if not simulation.battles:
        return
    table = grid("", "share", "95% interval", "", right=(1,))
    for outcome, title in outcome_titles(simulation).items():
        table.add_row(Text(title), *share_cells(simulation.share_of(outcome)))
    yield table
    data = simulation_data(simulation)
    rounds = data["rounds"]
    yield Text(f"Rounds: {rounds['mean']:.1f} on average, from {rounds['min']} to {rounds['max']}.")
    if data["unfinished"]:
        limit = plural(simulation.position.rounds, "round")
        yield Text(f"A battle counts as unfinished after {limit}.", "dim")
    if formula := simulation.position.of:
        yield from ("", *sampled_formula_view(formula, simulation.distribution))
    yield from ("", _pieces_table(data["pieces"]))
    if data["pieces_left_out"]:
        yield Text(f"Only the first {limits.PIECES:,} pieces to appear are listed.", "yellow")
    if simulation.unused_actions:
        yield from ("", _never_used(simulation.unused_actions))
    if 2 * data["refought"] > simulation.battles:
        slow = "Most of these battles were beyond the native engine, so Python fought them"
        yield Text(f"{slow}. `--engine python` would do that on every core.", "dim")


def _never_used(actions: Sequence[str], where: str = "") -> Text:
    names, them = listing(actions, "or", len(actions)), "them" if actions[1:] else "it"
    return Text(f"The tactic never used {names}{where}, so this says nothing of {them}.", "yellow")


def _unused_in(variants: Mapping[str, Simulation]) -> Iterator[Text]:
    """First the actions that no variant used, and then those that are one variant's own."""
    first, *others = (it.unused_actions for it in variants.values())
    if everywhere := [action for action in first if all(action in it for it in others)]:
        yield _never_used(everywhere)
    for name, variant in variants.items():
        if own := [action for action in variant.unused_actions if action not in everywhere]:
            yield _never_used(own, f" in the row “{name}”")


def change_cells(change: Estimate) -> tuple[Text, Text, Text]:
    return (
        Text(f"{change.value * 100:+z.1f}"),
        Text(f"{change.low * 100:+z.1f} to {change.high * 100:+z.1f}", "dim"),
        Text("could be noise", "yellow") if change.may_be_zero else Text("a real change", "green"),
    )


def paired_change(base: Simulation, variant: Simulation, outcome: str) -> Estimate | None:
    """There is none for the base itself, nor for a side that the base does not have."""
    is_paired = variant is not base and outcome in outcome_titles(base)
    return variant.change_in(outcome) if is_paired else None


def comparison_view(variants: Mapping[str, Simulation]) -> Iterator[RenderableType]:
    base = next(iter(variants.values()))
    yield from _heading(base, " of each")
    if not base.battles:
        return
    for outcome, title in outcome_titles(*variants.values()).items():
        if not any(variant.share_of(outcome).value for variant in variants.values()):
            continue
        table = grid(title, "share", "change", "95% interval", "", right=(1, 2))
        table.columns[0].header_style = "bold"
        for name, variant in variants.items():
            if outcome not in outcome_titles(variant):
                table.add_row(Text(f"  {name}"), "", "", Text("it has no such side", "dim"))
                continue
            change = paired_change(base, variant, outcome)
            share = Text(f"{variant.share_of(outcome).value:.1%}")
            table.add_row(Text(f"  {name}"), share, *(change_cells(change) if change else ()))
        yield from ("", table)
    rounds = "; ".join(f"{name} {variant.mean_rounds:.1f}" for name, variant in variants.items())
    yield from ("", Text(f"Rounds on average: {rounds}."))
    yield from _unused_in(variants)
