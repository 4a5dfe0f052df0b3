"""What a command did: its dice and sums, what it said, and what changed."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any

from rich.text import Text

from ...interpreter import Battle, Result
from ...interpreter.engine.machine import Refusal
from ...interpreter.play.changes import Change, shown_fields
from ...interpreter.play.turn import Turn
from ...interpreter.play.working import roll_text, story
from ...interpreter.values.plain import brief
from .diagnostics import diagnostic_view


def _change_line(change: Change, names: Sequence[str]) -> Text:
    text = Text.assemble("  ", (change.owner.name, "bold"))
    if change.event == "left":
        return text.append(" is out of the battle.")
    text.append(" joins: " if change.event == "arrived" else ": ")
    for n, name in enumerate(names):
        old, new = change.fields[name]
        text.append(f"{', ' * bool(n)}{name} ")
        text.append(f"{brief(old)} → " if change.event == "changed" else "").append(
            brief(new), "bold"
        )
    return text


def change_lines(changes: Sequence[Change], everything: bool = False) -> list[Text]:
    """Changes to the fields that the rules `show`; or to any, if `everything`."""
    lines = []
    for change in changes:
        names = [name for name in shown_fields(change.kind) if name in change.fields]
        if everything and change.event == "changed":
            names += [name for name in change.fields if name not in names]
        if names or change.event != "changed":
            lines.append(_change_line(change, names))
    return lines


def outcome_line(outcome: str) -> Text:
    return Text(
        "The battle is a draw." if outcome == "draw" else f"Victory: {outcome}.", "bold green"
    )


def story_lines(turn: Turn) -> Iterator[Text]:
    told = story(turn.log)
    for line in told:
        if line.sort == "say":
            yield Text(line.text)
        else:
            separator = ": " * bool(line.text and line.working)
            yield Text.assemble("  ", (line.text, "cyan"), (separator + line.working, "dim"))
    if not told:
        yield from (Text(f"  {roll_text(roll)}", "cyan") for roll in turn.rolls if turn.stack)
    yield from map(Text, turn.said[sum(line.sort == "say" for line in told) :])


def turn_view(turn: Turn) -> Iterator[Text]:
    yield from story_lines(turn)
    yield from (Text(note, "yellow") for note in turn.notes)
    shown = change_lines(turn.changes)
    if turn.text.lstrip("/").startswith("set ") or not (shown or (turn.said and turn.log)):
        shown = change_lines(turn.changes, True)
    yield from shown
    if turn.unused:
        yield Text(f"Not used: {' '.join(map(str, turn.unused))}", "yellow")
    if turn.text and not (turn.said or turn.changes or turn.notes or turn.rolls):
        yield Text(
            "Noted." if turn.text.lstrip("/").startswith("note ") else "Nothing changed.", "dim"
        )
    if turn.decided and turn.outcome and not turn.steps:
        yield outcome_line(turn.outcome)


def error_view(turn: Turn) -> Iterator[Text]:
    error = turn.error
    if isinstance(error, Refusal):
        for rule, diagnostic in zip(error.by, error.diagnostics, strict=True):
            place = f", {diagnostic.span.place}" if diagnostic.span else ""
            yield Text.assemble(
                ("refused: ", "bold red"), diagnostic.title, (f" ({rule}{place})", "dim")
            )
    elif error:
        yield from map(diagnostic_view, error.diagnostics)


def echo(command: str, number: int | None = None) -> Text:
    return Text.assemble((f"{number}> " if number else "> ", "dim"), (command, "bold"))


def turn_json(result: Result, battle: Battle) -> dict[str, Any]:
    return {**asdict(result), "state": battle.state()}
