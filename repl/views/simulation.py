"""How many battles ended: from one position, or from several side by side."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from ...grammar import limits
from ...grammar.diagnostics import plural
from ...interpreter.api.study import (
    DRAW,
    UNFINISHED,
    Estimate,
    PieceData,
    Simulation,
    simulation_data,
)
from .odds import bar
from .status import grid


def share_cells(estimate: Estimate) -> tuple[Text, Text, Text]:
    """A share, its interval and its bar."""
    interval = Text(f"{estimate.low:.1%} to {estimate.high:.1%}", "dim")
    return Text(f"{estimate.value:.1%}"), interval, bar(estimate.value)


def _outcome_titles(simulation: Simulation) -> dict[str, str]:
    wins = {side: f"{side} wins" for side in simulation.sides}
    return wins | {DRAW: "draw", UNFINISHED: "unfinished"}


def _heading(simulation: Simulation, each: str = "") -> Iterator[Text]:
    if simulation.interrupted:
        yield Text("Stopped early: these are the battles so far.", "yellow")
    yield Text(f"{plural(simulation.battles, 'battle')}{each}, seed {simulation.seed}", "bold")


def _remarks(piece: PieceData) -> Iterator[str]:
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
        table.add_row(Text(name), *cells, Text(", ".join(_remarks(piece))))
    return table


def simulation_view(simulation: Simulation) -> Iterator[RenderableType]:
    yield from _heading(simulation)
    if not simulation.battles:
        return
    table = grid("", "share", "95% interval", "", right=(1,))
    for outcome, title in _outcome_titles(simulation).items():
        table.add_row(Text(title), *share_cells(simulation.share_of(outcome)))
    yield table
    data = simulation_data(simulation)
    rounds = data["rounds"]
    yield Text(f"Rounds: {rounds['mean']:.1f} on average, from {rounds['min']} to {rounds['max']}.")
    if data["unfinished"]:
        yield Text(f"A battle counts as unfinished after {limits.ROUNDS} rounds.", "dim")
    yield from ("", _pieces_table(data["pieces"]))
    if data["pieces_left_out"]:
        yield Text(f"Only the first {limits.PIECES:,} pieces to appear are listed.", "yellow")


def _change_cells(change: Estimate) -> tuple[Text, Text, Text]:
    return (
        Text(f"{change.value * 100:+.1f}"),
        Text(f"{change.low * 100:+.1f} to {change.high * 100:+.1f}", "dim"),
        Text("could be noise", "yellow") if change.may_be_zero else Text("a real change", "green"),
    )


def comparison_view(variants: Mapping[str, Simulation]) -> Iterator[RenderableType]:
    base = next(iter(variants.values()))
    yield from _heading(base, " under each set of rules")
    if not base.battles:
        return
    for outcome, title in _outcome_titles(base).items():
        if not any(variant.share_of(outcome).value for variant in variants.values()):
            continue
        table = grid(title, "share", "change", "95% interval", "", right=(1, 2))
        table.columns[0].header_style = "bold"
        for name, variant in variants.items():
            change = () if variant is base else _change_cells(variant.change_in(outcome))
            table.add_row(
                Text(f"  {name}"), Text(f"{variant.share_of(outcome).value:.1%}"), *change
            )
        yield from ("", table)
    rounds = "; ".join(f"{name} {variant.mean_rounds:.1f}" for name, variant in variants.items())
    yield from ("", Text(f"Rounds on average: {rounds}."))
