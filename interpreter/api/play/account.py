"""What came of a command, as typed lines for a front end to draw. A `SideFilter` can sift them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from ...battle.commands import types
from ...battle.explain.rolls import roll_text
from ...battle.explain.story import LineSort, StoryLine, story
from ...battle.session.changes import Change
from ...battle.session.results import Done, Events, Failed, NeedsInput, Refused, Result
from ..roles import Note, Role
from pennon.grammar.diagnostics import Code, Diagnostic, listing

_BY_HAND = types.SetField | types.GiveCondition | types.TakeCondition | types.RenamePiece


class Changes(NamedTuple):
    """Those worth telling are to records and to fields that the rules `show`; or `everything`."""

    changes: Sequence[Change]
    everything: bool


class RefusedBy(NamedTuple):
    rule: str
    diagnostic: Diagnostic


Line = StoryLine | Note | Changes | RefusedBy | Diagnostic


def _warnings(*texts: str) -> list[Note]:
    return [Note(text, Role.WARNING) for text in texts]


def outcome_note(outcome: str) -> Note:
    text = "The battle is a draw." if outcome == "draw" else f"Victory: {outcome}."
    return Note(text, Role.OUTCOME)


def dice_note(mode: types.DiceMode) -> Note:
    whose = f" of {mode.side.name}" if mode.side else ""
    return Note(f"Pennon asks for each roll{whose}." if mode.ask else "Pennon rolls the dice.")


def story_lines(events: Events) -> list[StoryLine]:
    """With what no trace holds: the rolls of a change of rules, and what Pennon says of it."""
    lines = story(events.log)
    if isinstance(events, NeedsInput):
        return lines
    if not lines and isinstance(events, Done) and events.stack:
        lines = [StoryLine(LineSort.ROLL, roll_text(it), roll=it) for it in events.rolls]
    told = sum(line.sort is LineSort.SAY for line in lines)
    return lines + [StoryLine(LineSort.SAY, text) for text in events.said[told:]]


def of_opening(opening: Events) -> list[Line]:
    return [*story_lines(opening), *_warnings(*opening.notes)]


def of_events(events: Events, every_change: bool = False) -> list[Line]:
    lines, changes = story_lines(events), events.changes
    if not every_change and any(line.sort is LineSort.CONDITION for line in lines):
        changes = [replace(change, conditions=()) for change in changes]
    # Where the rules tell of it in their own words, they are trusted to tell all that matters.
    everything = every_change or not (events.said and events.log)
    return [*lines, *_warnings(*events.notes), Changes(changes, everything)]


def of_result(result: Result) -> list[Line]:
    """Of one that failed, none of it happened, whatever it had begun to say."""
    if not isinstance(result, Done):
        return [*_failure(result), *_warnings(*result.notes)]
    if isinstance(result.command, types.Evaluate | types.RollDice):  # Its value comes last.
        return [*_warnings(*result.notes), *story_lines(result)]
    if isinstance(result.command, types.DiceMode):
        return []
    lines = of_events(result, isinstance(result.command, _BY_HAND))
    return [*lines, *_warnings(*_unused(result)), *_upshot(result), *_warnings(*result.warnings)]


def _unused(done: Done) -> Iterator[str]:
    if done.unused:
        yield f"Not used: {' '.join(map(str, done.unused))}"
    if done.unused_answers:
        yield f"Not used: answered {', '.join(done.unused_answers)}. Nothing more was asked."
    if done.unused_one_offs:
        labels = dict.fromkeys(it.label for it in done.rolls if not isinstance(it.value, tuple))
        rolled = f"The rolls were {listing(labels)}." if labels else "No total was rolled."
        yield f"Not used: with {', '.join(map(str, done.unused_one_offs))}. {rolled}"


def _upshot(done: Done) -> Iterator[Note]:
    is_turn = isinstance(done.command, types.EndPhase | types.Delay)  # The new turn is told.
    if done.text and not (is_turn or done.said or done.changes or done.notes or done.rolls):
        is_note = isinstance(done.command, types.Note)
        yield Note("Noted." if is_note else "Nothing changed.", Role.ASIDE)
    elif isinstance(done.command, types.Amend) and not done.changes:
        yield Note("The battle stands as it did.", Role.ASIDE)
    if done.decided and done.outcome:
        yield outcome_note(done.outcome)
    elif done.reopened:
        yield Note("The battle is undecided again.", Role.WARNING)
    else:
        yield from _after_the_end(done)


def _after_the_end(result: Result) -> Iterator[Note]:
    command, outcome = result.command, result.outcome
    if outcome and isinstance(command, types.Play) and not isinstance(command, types.Note):
        yield Note(f"The battle was already over. {outcome_note(outcome).text}", Role.WARNING)


def _failure(result: Refused | Failed) -> Iterator[Line]:
    diagnostics = result.error.diagnostics
    if isinstance(result, Refused):
        yield from (RefusedBy(*it) for it in zip(result.error.by, diagnostics, strict=True))
        yield from _after_the_end(result)
    elif diagnostics[0].code is Code.CANCELLED:
        yield Note(f"Cancelled: {diagnostics[0].title}.", Role.WARNING)
    else:
        yield from diagnostics
        if isinstance(result.command, types.Reload):
            yield Note("The battle stays on the rules it had.", Role.WARNING)
