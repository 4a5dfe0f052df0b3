"""What a command did: its dice and sums, what it said, and what changed."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any

from rich.text import Text

from ...grammar.diagnostics import Code
from ...interpreter.api.battle import result_of
from ...interpreter.api.explain import LineSort, StoryLine, roll_text, story
from ...interpreter.api.play import (
    Change,
    Done,
    Event,
    Events,
    Failed,
    Refused,
    Result,
    Session,
    shown_fields,
    state_of,
)
from ...interpreter.commands import types
from ...interpreter.values.plain import brief
from .diagnostics import diagnostic_view


def _change_text(change: Change, names: Sequence[str]) -> Text:
    if change.event is Event.LEFT:
        return Text("out of the battle")
    parts = [Text("now in the battle")] if change.event is Event.ARRIVED else []
    for name in names:
        old, new = change.fields[name]
        if change.event is Event.CHANGED:
            parts.append(Text.assemble(f"{name} {brief(old)} → ", (brief(new), "bold")))
        elif new not in (None, []):
            parts.append(Text.assemble(f"{name} ", (brief(new), "bold")))
    return Text(", ").join(parts)


def change_lines(changes: Sequence[Change], everything: bool = False) -> list[Text]:
    """Changes to the fields that the rules `show`; or to any, if `everything`.

    Pieces that changed alike share a line.
    """
    alike: dict[str, tuple[list[str], Text]] = {}
    for change in changes:
        names = [name for name in shown_fields(change.kind) if name in change.fields]
        if everything and change.event is Event.CHANGED:
            names += [name for name in change.fields if name not in names]
        if names or change.event is not Event.CHANGED:
            text = _change_text(change, names)
            alike.setdefault(text.plain, ([], text))[0].append(change.owner.name)
    return [
        Text.assemble("  ", (", ".join(who), "bold"), ": ", text) for who, text in alike.values()
    ]


def outcome_line(outcome: str) -> Text:
    text = "The battle is a draw." if outcome == "draw" else f"Victory: {outcome}."
    return Text(text, "bold green")


def _story_line(line: StoryLine) -> Text:
    if line.sort is LineSort.SAY:
        return Text(line.text)
    working = f": {line.working}" if line.text and line.working else line.working
    return Text.assemble("  ", (line.text, "cyan"), (working, "dim"))


class Narrator:
    """Tells the story of one command, in as many parts as its questions break it into."""

    def __init__(self) -> None:
        self._told: Counter[StoryLine] = Counter()

    def _untold(self, lines: Sequence[StoryLine]) -> Iterator[Text]:
        seen: Counter[StoryLine] = Counter()
        for line in lines:
            key = line._replace(working="") if line.sort is LineSort.ROLL else line
            seen[key] += 1
            if seen[key] > self._told[key]:
                self._told[key] += 1
                yield _story_line(line)

    def so_far(self, events: Events) -> Iterator[Text]:
        """A roll at the end that has no working yet may be part of a sum, and so waits."""
        lines = story(events.log)
        while lines and lines[-1].sort is LineSort.ROLL and not lines[-1].working:
            lines.pop()
        return self._untold(lines)

    def rest(self, events: Events) -> Iterator[Text]:
        lines = story(events.log)
        yield from self._untold(lines)
        if not lines and isinstance(events, Done) and events.stack:
            yield from (Text(f"  {roll_text(roll)}", "cyan") for roll in events.rolls)
        yield from map(Text, events.said[sum(line.sort is LineSort.SAY for line in lines) :])


def events_view(
    events: Events, narrator: Narrator | None = None, every_change: bool = False
) -> Iterator[Text]:
    yield from (narrator or Narrator()).rest(events)
    yield from (Text(note, "yellow") for note in events.notes)
    shown = change_lines(events.changes)
    if every_change or not (shown or (events.said and events.log)):
        shown = change_lines(events.changes, everything=True)
    yield from shown


def result_view(result: Result, narrator: Narrator | None = None) -> Iterator[Text]:
    if not isinstance(result, Done):  # None of it happened, whatever it had begun to say.
        return
    yield from events_view(result, narrator, isinstance(result.command, types.SetField))
    if result.unused:
        yield Text(f"Not used: {' '.join(map(str, result.unused))}", "yellow")
    if result.text and not (result.said or result.changes or result.notes or result.rolls):
        yield Text(
            "Noted." if isinstance(result.command, types.Note) else "Nothing changed.", "dim"
        )
    elif isinstance(result.command, types.Amend) and not result.changes:
        yield Text("The battle stands as it did.", "dim")
    if result.decided and result.outcome:
        yield outcome_line(result.outcome)
    elif result.reopened:
        yield Text("The battle is undecided again.", "yellow")
    yield from (Text(warning, "yellow") for warning in result.warnings)


def error_view(result: Refused | Failed, width: int | None = None) -> Iterator[Text]:
    diagnostics = result.error.diagnostics
    if isinstance(result, Refused):
        for rule, diagnostic in zip(result.error.by, diagnostics, strict=True):
            place = f", {diagnostic.span.place}" if diagnostic.span else ""
            yield Text.assemble(
                ("refused: ", "bold red"), diagnostic.title, (f" ({rule}{place})", "dim")
            )
    elif diagnostics[0].code is Code.CANCELLED:
        yield Text(f"Cancelled: {diagnostics[0].title}.", "yellow")
    else:
        yield from (diagnostic_view(it, width) for it in diagnostics)
        if isinstance(result.command, types.Reload):
            yield Text("The battle stays on the rules it had.", "yellow")


def echo(command: str, mark: int | str = "") -> Text:
    return Text.assemble((f"{mark}> ", "dim"), (command, "bold"))


def result_json(
    result: Result, session: Session, data: dict[str, Any] | None = None
) -> dict[str, Any]:
    return {**asdict(result_of(result, data)), "state": state_of(session.machine)}
