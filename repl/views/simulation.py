"""The results of many battles: as tables, JSON and CSV."""

from __future__ import annotations

import csv
import io
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from rich.console import Console, RenderableType
from rich.progress import Progress
from rich.text import Text

from ...grammar import limits
from ...grammar.diagnostics import plural
from ...interpreter.study.battles import UNFINISHED
from ...interpreter.study.optimize import Finalist, Search
from ...interpreter.study.simulate import Estimate, Simulation, difference
from .odds import bar
from .status import grid


@contextmanager
def progress_bar(console: Console, total: int) -> Iterator[Callable[[int], object]]:
    """It draws only when told to, since a thread must not be running when workers are forked."""
    if not console.is_terminal:
        yield lambda fought: None
        return
    with Progress(console=console, transient=True, auto_refresh=False) as progress:
        task, drawn = progress.add_task("Fighting", total=total), [0.0]

        def advance(fought: int) -> None:
            if due := progress.get_time() - drawn[0] > 0.1:
                drawn[0] = progress.get_time()
            progress.update(task, completed=fought, refresh=due)

        yield advance


def _interval(estimate: Estimate) -> Text:
    return Text(f"{estimate.low:.1%} to {estimate.high:.1%}", "dim")


def _outcomes(simulation: Simulation) -> dict[str, Estimate]:
    wins = {f"{side} wins": simulation.share_of(side) for side in simulation.position.sides}
    return wins | {
        "draw": simulation.share_of("draw"),
        "unfinished": simulation.share_of(UNFINISHED),
    }


def _endings(simulation: Simulation) -> dict[str, dict[str, Any]]:
    """By piece: how often it is gone, each number's mean when it is not, each word's share."""
    tally = simulation.tally
    found: dict[str, dict[str, Any]] = {
        piece: {"gone": 1 - present / tally.battles, "means": {}, "shares": {}}
        for piece, present in tally.present.items()
    }
    for (piece, name), total in tally.totals.items():
        found[piece]["means"][name] = total / tally.present[piece]
    for (piece, name), counts in tally.words.items():
        found[piece]["shares"][name] = {word: n / tally.battles for word, n in counts.most_common()}
    return found


def _heading(simulation: Simulation, each: str = "") -> Iterator[Text]:
    if simulation.interrupted:
        yield Text("Stopped early: these are the battles so far.", "yellow")
    yield Text(
        f"{plural(simulation.tally.battles, 'battle')}{each}, seed {simulation.seed}", "bold"
    )


def simulation_view(simulation: Simulation) -> Iterator[RenderableType]:
    yield from _heading(simulation)
    if not (rounds := simulation.tally.rounds):
        return
    table = grid("", "share", "95% interval", "", right=(1,))
    for name, estimate in _outcomes(simulation).items():
        table.add_row(
            Text(name), Text(f"{estimate.value:.1%}"), _interval(estimate), bar(estimate.value)
        )
    yield table
    yield Text(
        f"Rounds: {simulation.mean_rounds:.1f} on average, from {min(rounds)} to {max(rounds)}."
    )
    if simulation.tally.outcomes[UNFINISHED]:
        yield Text(f"A battle counts as unfinished after {limits.ROUNDS} rounds.", "dim")
    endings = _endings(simulation)
    numbers = list(dict.fromkeys(name for ending in endings.values() for name in ending["means"]))
    table = grid("at the end", *numbers, "", right=range(1, len(numbers) + 1))
    for piece, ending in endings.items():
        words = [
            f"{f'{name} ' * (word in ('yes', 'no'))}{word} {share:.0%}"
            for name, shares in ending["shares"].items()
            for word, share in shares.items()
            if share >= 0.005
        ]
        means = (
            Text(f"{ending['means'][name]:.1f}" if name in ending["means"] else "")
            for name in numbers
        )
        table.add_row(
            Text(piece),
            *means,
            Text(", ".join(words + [f"gone {ending['gone']:.0%}"] * bool(ending["gone"]))),
        )
    yield from ("", table)


def simulation_json(simulation: Simulation) -> dict[str, Any]:
    sides, rounds = simulation.position.sides, simulation.tally.rounds
    return {
        "battles": simulation.tally.battles,
        "seed": simulation.seed,
        "wins": {side: simulation.share_of(side).value for side in sides},
        "intervals": {side: simulation.share_of(side)[1:] for side in sides},
        "draws": simulation.share_of("draw").value,
        "unfinished": simulation.share_of(UNFINISHED).value,
        "rounds": {
            "mean": simulation.mean_rounds,
            "min": min(rounds, default=0),
            "max": max(rounds, default=0),
        },
        "pieces": _endings(simulation),
        "interrupted": simulation.interrupted,
        "battles_per_second": round(simulation.battles_per_second),
    }


def _inert(cell: object) -> object:
    """A spreadsheet runs text that starts like a formula, unless an apostrophe comes first."""
    return (
        f"'{cell}" if isinstance(cell, str) and cell.lstrip()[:1] in tuple("=+-@＝＋－＠") else cell
    )


def simulation_csv(simulation: Simulation) -> str:
    rows: list[Sequence[object]] = [("subject", "measure", "value", "low", "high")]
    rows.append(("battle", "battles", simulation.tally.battles, "", ""))
    rows += [(side, "wins", *simulation.share_of(side)) for side in simulation.position.sides]
    rows += [
        ("battle", name, *simulation.share_of(key))
        for name, key in (("draws", "draw"), ("unfinished", UNFINISHED))
    ]
    rows.append(("battle", "mean rounds", simulation.mean_rounds, "", ""))
    for piece, ending in _endings(simulation).items():
        rows.append((piece, "gone", ending["gone"], "", ""))
        rows += [(piece, f"mean {name}", mean, "", "") for name, mean in ending["means"].items()]
        rows += [
            (piece, f"{name} {word}", share, "", "")
            for name, shares in ending["shares"].items()
            for word, share in shares.items()
        ]
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(
        [round(c, 6) if isinstance(c, float) else _inert(c) for c in row] for row in rows
    )
    return text.getvalue()


def comparison_view(runs: dict[str, Simulation]) -> Iterator[RenderableType]:
    base = next(iter(runs.values()))
    yield from _heading(base, " under each set of rules")
    for outcome, usual in _outcomes(base).items():
        estimates = {
            name: _outcomes(run)[outcome] for name, run in runs.items() if run.tally.battles
        }
        if not any(estimate.value for estimate in estimates.values()):
            continue
        table = grid(outcome, "share", "change", "95% interval", "", right=(1, 2))
        table.columns[0].header_style = "bold"
        for name, estimate in estimates.items():
            change = difference(estimate, usual)
            cells = [
                Text(f"{change.value * 100:+.1f}"),
                Text(f"{change.low * 100:+.1f} to {change.high * 100:+.1f}", "dim"),
                Text("could be noise", "yellow")
                if change.may_be_zero
                else Text("a real change", "green"),
            ]
            table.add_row(
                Text(f"  {name}"), Text(f"{estimate.value:.1%}"), *cells * (runs[name] is not base)
            )
        yield from ("", table)
    yield from (
        "",
        Text(
            "Rounds on average: "
            + "; ".join(f"{name} {run.mean_rounds:.1f}" for name, run in runs.items())
            + "."
        ),
    )


def comparison_json(runs: dict[str, Simulation]) -> dict[str, Any]:
    base = next(iter(runs.values()))

    def differences(run: Simulation) -> dict[str, Any]:
        changes = {
            side: difference(run.share_of(side), base.share_of(side)) for side in run.position.sides
        }
        return {
            side: {"change": it.value, "interval": it[1:], "noise": it.may_be_zero}
            for side, it in changes.items()
        }

    return {
        "variants": [
            {"rules": name, **simulation_json(run), "differences": differences(run)}
            for name, run in runs.items()
        ]
    }


def _split(finalist: Finalist) -> str:
    return "+".join(map(str, finalist.split))


def search_view(search: Search, seed: int) -> Iterator[RenderableType]:
    yield Text(f"Dividing {search.field} {search.total:,}: how often {search.side} wins", "bold")
    yield from (Text(note, "yellow") for note in search.notes)
    table = grid("units", "best split", "wins", "95% interval", "", right=(0, 2))
    for units, (best, *_) in search.finalists.items():
        table.add_row(
            Text(str(units)),
            Text(_split(best)),
            Text(f"{best.wins.value:.1%}"),
            _interval(best.wins),
            bar(best.wins.value),
        )
    yield table
    for best, *others in search.finalists.values():
        if ties := [f"{_split(it)} ({it.wins.value:.1%})" for it in others if it.tied]:
            yield Text(f"Too close to tell from {_split(best)}: {', '.join(ties)}.")
    tried = (
        f"{plural(search.candidates, 'split')} tried in {search.battles:,} battles, seed {seed}."
    )
    yield Text(f"{tried} Each figure is from {search.final_battles:,} fresh ones.", "dim")


def search_json(search: Search, seed: int) -> dict[str, Any]:
    def entry(finalist: Finalist) -> dict[str, Any]:
        return {"split": finalist.split, "wins": finalist.wins.value, "interval": finalist.wins[1:]}

    return {
        "side": search.side,
        "total": search.total,
        "seed": seed,
        "battles": search.battles,
        "final_battles": search.final_battles,
        "best": [
            {"units": units, **entry(best), "ties": [entry(it) for it in others if it.tied]}
            for units, (best, *others) in search.finalists.items()
        ],
    }
