"""What a command did: its dice and sums, what it said, and what changed."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any

from rich.text import Text

from ...interpreter import Battle, PennonError, Result
from ...interpreter.battle.changes import Change
from ...interpreter.battle.turn import Turn
from ...interpreter.explain.arithmetic import roll_text, story
from ...interpreter.runtime.fields import shown_fields
from ...interpreter.runtime.machine import Refusal
from ...interpreter.values.plain import brief
from .diagnostics import diagnostic_view


class Cancelled(PennonError):
    """Someone pressed Ctrl-C, which is no mistake."""


def _change_text(change: Change, names: Sequence[str]) -> Text:
    if change.event == "left":
        return Text("out of the battle")
    parts = []
    for name in names:
        old, new = change.fields[name]
        if change.event == "changed":
            parts.append(Text.assemble(f"{name} {brief(old)} → ", (brief(new), "bold")))
        elif new not in (None, []):
            parts.append(Text.assemble(f"{name} ", (brief(new), "bold")))
    return Text(", ").join([Text("now in the battle")] * (change.event == "arrived") + parts)


def change_lines(changes: Sequence[Change], everything: bool = False) -> list[Text]:
    """Changes to the fields that the rules `show`; or to any, if `everything`.

    Pieces that changed alike share a line.
    """
    alike: dict[str, tuple[list[str], Text]] = {}
    for change in changes:
        names = [name for name in shown_fields(change.kind) if name in change.fields]
        if everything and change.event == "changed":
            names += [name for name in change.fields if name not in names]
        if names or change.event != "changed":
            text = _change_text(change, names)
            alike.setdefault(text.plain, ([], text))[0].append(change.owner.name)
    return [
        Text.assemble("  ", (", ".join(who), "bold"), ": ", text) for who, text in alike.values()
    ]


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
    if turn.error:  # None of it happened, whatever it had begun to say.
        return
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
    elif turn.text.lstrip("/").startswith("amend ") and not turn.changes:
        yield Text("The battle stands as it did.", "dim")
    if turn.decided and turn.outcome and not turn.steps:
        yield outcome_line(turn.outcome)
    elif turn.reopened:
        yield Text("The battle is undecided again.", "yellow")


def error_view(turn: Turn, width: int | None = None) -> Iterator[Text]:
    error = turn.error
    if isinstance(error, Refusal):
        for rule, diagnostic in zip(error.by, error.diagnostics, strict=True):
            place = f", {diagnostic.span.place}" if diagnostic.span else ""
            yield Text.assemble(
                ("refused: ", "bold red"), diagnostic.title, (f" ({rule}{place})", "dim")
            )
    elif isinstance(error, Cancelled):
        yield Text(f"Cancelled: {error.diagnostics[0].title}.", "yellow")
    elif error:
        yield from (diagnostic_view(it, width) for it in error.diagnostics)
        if turn.typed.lstrip("/").lower() == "reload":
            yield Text("The battle stays on the rules it had.", "yellow")


def echo(command: str, mark: int | str = "") -> Text:
    return Text.assemble((f"{mark}> ", "dim"), (command, "bold"))


def turn_json(result: Result, battle: Battle) -> dict[str, Any]:
    return {**asdict(result), "state": battle.state()}
