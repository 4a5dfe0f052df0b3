"""What a command did: its dice and sums, what it said, and what changed."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from typing import Any

from rich.text import Text

from .diagnostics import diagnostic_view
from pennon.grammar.diagnostics import Code, listing
from pennon.interpreter.api.play.explain import LineSort, StoryLine, roll_text, story
from pennon.interpreter.api.play.live_battle import (
    Change,
    ChangeSort,
    Done,
    Events,
    Failed,
    NeedsInput,
    Refused,
    Result,
    RollWanted,
    Session,
    shown_fields,
    state_of,
)
from pennon.interpreter.api.public import result_of
from pennon.interpreter.api.roles import Role
from pennon.interpreter.battle.commands import types
from pennon.interpreter.battle.commands.labels import numbered
from pennon.interpreter.values.plain import Plain, brief

_BY_HAND = (types.SetField, types.GiveCondition, types.TakeCondition, types.RenamePiece)


def _shifts(name: str, old: Plain, new: Plain) -> Iterator[Text]:
    """Within a record, just the fields that differ: `bow shots 3 → 2`."""
    if isinstance(old, dict) and isinstance(new, dict) and old.get("name") == new.get("name"):
        for key in (key for key in new if old.get(key) != new[key]):
            yield from _shifts(f"{name} {key}", old.get(key), new[key])
    elif isinstance(old, list) and isinstance(new, list) and _are_same_records(old, new):
        labels = numbered([brief(it) if _name_in(it) else name for it in new])
        for label, was, now in zip(labels, old, new, strict=True):
            yield from _shifts(label, was, now) if was != now else ()
    else:
        yield Text.assemble(f"{name} {brief(old)} → ", (brief(new), Role.STRONG))


def _name_in(value: Plain) -> Plain:
    return value.get("name") if isinstance(value, dict) else None


def _are_same_records(old: list[Plain], new: list[Plain]) -> bool:
    return has_records(new) and [*map(_name_in, old)] == [*map(_name_in, new)]


def has_records(value: Plain) -> bool:
    return any(map(has_records, value)) if isinstance(value, list) else isinstance(value, dict)


def _change_parts(change: Change, everything: bool) -> Iterator[Text]:
    fields, changed = change.fields, change.event is ChangeSort.CHANGED
    names = [name for name in shown_fields(change.kind) if name in fields]
    if changed:
        more = (name for name in fields if everything or any(map(has_records, fields[name])))
        for name in dict.fromkeys([*names, *more]):
            yield from _shifts(name, *fields[name])
    else:
        yield Text("out of the battle" if change.event is ChangeSort.LEFT else "now in the battle")
        for name in (name for name in names if fields[name][1] not in (None, [])):
            yield Text.assemble(f"{name} ", (brief(fields[name][1]), Role.STRONG))
    for name, held, _, left in change.conditions if everything or not changed else ():
        text = name.replace("_", " ") + (f" for {left}" if left else "")
        yield Text(text if held else f"no longer {text}", Role.STRONG)


def change_lines(changes: Sequence[Change], everything: bool = False) -> list[Text]:
    """Changes to records and to the fields that the rules `show`; or to `everything`.

    Pieces that changed alike share a line.
    """
    alike: dict[str, tuple[list[str], Text]] = {}
    for change in changes:
        if text := Text(", ").join(_change_parts(change, everything)):
            alike.setdefault(text.plain, ([], text))[0].append(change.owner.name)
    return [
        Text.assemble("  ", (", ".join(who), Role.STRONG), ": ", text)
        for who, text in alike.values()
    ]


def outcome_line(outcome: str) -> Text:
    text = "The battle is a draw." if outcome == "draw" else f"Victory: {outcome}."
    return Text(text, Role.OUTCOME)


def _story_line(line: StoryLine) -> Text:
    if line.sort is LineSort.SAY:
        return Text(line.text)
    working = f": {line.working}" if line.text and line.working else line.working
    return Text.assemble("  ", (line.text, Role.ROLL), (working, Role.ASIDE))


class Narrator:
    """Tells the story of one command, in as many parts as its questions break it into."""

    def __init__(self) -> None:
        self._told: dict[tuple[StoryLine, int], str] = {}  # Each occurrence, with its working.

    def _untold(self, lines: Sequence[StoryLine]) -> Iterator[Text]:
        """A roll that was told bare is told again once it has its working."""
        seen: Counter[StoryLine] = Counter()
        for line in lines:
            bare = StoryLine(line.sort, line.text, "" if line.roll else line.working)
            seen[bare] += 1
            key = bare, seen[bare]
            if key not in self._told or (line.working and not self._told[key]):
                self._told[key] = line.working
                yield _story_line(line)

    def has_told(self, sort: LineSort) -> bool:
        return any(line.sort is sort for line, _ in self._told)

    def so_far(self, stop: NeedsInput) -> Iterator[Text]:
        """Before another roll, one that has no working yet may be part of a sum, and so waits."""
        lines, rolls_on = story(stop.log), isinstance(stop.question, RollWanted)
        while rolls_on and lines and lines[-1].sort is LineSort.ROLL and not lines[-1].working:
            lines.pop()
        return self._untold(lines)

    def rest(self, events: Events) -> Iterator[Text]:
        lines = story(events.log)
        yield from self._untold(lines)
        if not lines and isinstance(events, Done) and events.stack:
            yield from (Text(f"  {roll_text(roll)}", Role.ROLL) for roll in events.rolls)
        yield from map(Text, events.said[sum(line.sort is LineSort.SAY for line in lines) :])


def events_view(
    events: Events, narrator: Narrator | None = None, every_change: bool = False
) -> Iterator[Text]:
    narrator, changes = narrator or Narrator(), events.changes
    yield from narrator.rest(events)
    yield from (Text(note, Role.WARNING) for note in events.notes)
    if narrator.has_told(LineSort.CONDITION) and not every_change:
        changes = [replace(change, conditions=()) for change in changes]
    # Where the rules tell of it in their own words, they are trusted to tell all that matters.
    yield from change_lines(changes, every_change or not (events.said and events.log))


def _unused(done: Done) -> Iterator[str]:
    if done.unused:
        yield f"Not used: {' '.join(map(str, done.unused))}"
    if done.unused_answers:
        yield f"Not used: answered {', '.join(done.unused_answers)}. Nothing more was asked."
    if done.unused_one_offs:
        labels = dict.fromkeys(it.label for it in done.rolls if not isinstance(it.value, tuple))
        rolled = f"The rolls were {listing(labels)}." if labels else "No total was rolled."
        yield f"Not used: with {', '.join(map(str, done.unused_one_offs))}. {rolled}"


def _after_the_end(result: Result) -> Iterator[Text]:
    command = result.command
    if result.outcome and isinstance(command, types.Play) and not isinstance(command, types.Note):
        yield Text(f"The battle was already over. {outcome_line(result.outcome)}", Role.WARNING)


def result_view(result: Result, narrator: Narrator | None = None) -> Iterator[Text]:
    if not isinstance(result, Done):  # None of it happened, whatever it had begun to say.
        return
    if isinstance(result.command, types.Evaluate | types.RollDice):  # Its value comes last.
        yield from (Text(note, Role.WARNING) for note in result.notes)
        yield from (narrator or Narrator()).rest(result)
        return
    yield from events_view(result, narrator, isinstance(result.command, _BY_HAND))
    yield from (Text(text, Role.WARNING) for text in _unused(result))
    if isinstance(result.command, types.DiceMode):
        return
    if result.text and not (result.said or result.changes or result.notes or result.rolls):
        yield Text(
            "Noted." if isinstance(result.command, types.Note) else "Nothing changed.", Role.ASIDE
        )
    elif isinstance(result.command, types.Amend) and not result.changes:
        yield Text("The battle stands as it did.", Role.ASIDE)
    if result.decided and result.outcome:
        yield outcome_line(result.outcome)
    elif result.reopened:
        yield Text("The battle is undecided again.", Role.WARNING)
    else:
        yield from _after_the_end(result)
    yield from (Text(warning, Role.WARNING) for warning in result.warnings)


def error_view(result: Refused | Failed, width: int | None = None) -> Iterator[Text]:
    diagnostics = result.error.diagnostics
    if isinstance(result, Refused):
        for rule, diagnostic in zip(result.error.by, diagnostics, strict=True):
            place = f", {diagnostic.span.place}" if diagnostic.span else ""
            yield Text.assemble(
                ("refused: ", Role.ERROR_LABEL), diagnostic.title, (f" ({rule}{place})", Role.ASIDE)
            )
        yield from _after_the_end(result)
    elif diagnostics[0].code is Code.CANCELLED:
        yield Text(f"Cancelled: {diagnostics[0].title}.", Role.WARNING)
    else:
        yield from (diagnostic_view(it, width) for it in diagnostics)
        if isinstance(result.command, types.Reload):
            yield Text("The battle stays on the rules it had.", Role.WARNING)
    yield from (Text(note, Role.WARNING) for note in result.notes)


def echo(command: str, mark: int | str = "") -> Text:
    return Text.assemble((f"{mark}> ", Role.ASIDE), (command, Role.STRONG))


def result_json(
    result: Result, session: Session, data: dict[str, Any] | None = None
) -> dict[str, Any]:
    return {**asdict(result_of(result, data)), "state": state_of(session.machine)}
