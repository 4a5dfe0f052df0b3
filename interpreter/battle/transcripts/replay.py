"""Runs a transcript again with its own rules and dice, and verifies each step."""

from __future__ import annotations

import gc
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import zip_longest

from ...compiler.sources.files import Files
from ..scenarios.scenario import Scenario
from ..session.attempt import Script
from ..session.results import Done, Events
from ..session.session import Session
from .reading import Locate, Transcript, TranscriptEntry, nowhere, read_transcript
from .writing import EntryWriter, change_lines
from pennon.grammar.diagnostics import Code, Diagnostic, PennonError, plural, problem
from pennon.grammar.text import shell_line


def transcript_of(session: Session, name: str, locate: Locate = nowhere) -> Transcript:
    return read_transcript(EntryWriter().all_of(session).encode(), name, locate)


def _script(entry: TranscriptEntry) -> Script:
    return Script(deque(entry.rolls), deque(entry.answers), tuple(entry.layers), entry.edition)


def _departure(entry: TranscriptEntry, script: Script, events: Events, outcome: str | None) -> str:
    changes = change_lines(events.changes)
    for recorded, now in zip_longest(entry.changes, changes, fillvalue="  nothing"):
        if recorded != now:
            return f"the record has `{recorded[2:200]}`, and the rules give `{now[2:200]}`"
    if script.rolls:
        return f"the roll recorded for {script.rolls[0].label} is never made"
    if script.answers:
        return f'the question "{script.answers[0].question[:200]}" is never asked'
    if entry.outcome != (outcome or ""):
        return f"the outcome is `{outcome or 'none'}`, not `{entry.outcome or 'none'}`"
    return ""


@contextmanager
def _seldom_collecting() -> Iterator[None]:
    """All that a replay makes is kept for `undo`, so searching it for garbage only slows it."""
    usual = gc.get_threshold()
    gc.set_threshold(usual[0] and max(usual[0], 200_000))
    try:
        yield
    finally:
        gc.set_threshold(*usual)


class Replayer:
    """`session` is the battle after `played` of the transcript's commands.

    A replay opens nothing. `files` is for the commands that the session may be given afterwards.
    """

    def __init__(self, transcript: Transcript, files: Files | None = None) -> None:
        self.transcript, self.played = transcript, 0
        assert transcript.scenario
        opening = transcript.entries[0]
        script, stack = _script(opening), tuple(opening.layers)
        scenario = Scenario(transcript.scenario, tuple(transcript.troops))
        title, span = "the battle's opening does not reproduce", transcript.span(opening)
        try:
            self.session = Session(scenario, stack, transcript.seed, files=files, script=script)
        except PennonError as error:
            raise PennonError(
                Diagnostic(Code.NOT_REPRODUCED, title, span), *error.diagnostics
            ) from None
        if cause := _departure(opening, script, self.session.opening, self.session.outcome):
            raise problem(Code.NOT_REPRODUCED, f"{title}: {cause}", span)

    @property
    def commands(self) -> int:
        return len(self.transcript.entries) - 1

    def step(self) -> Done:
        entry = self.transcript.entries[self.played + 1]
        script = _script(entry)
        result = self.session.replay(entry.command, script)
        if not isinstance(result, Done):
            raise self._not_reproduced(entry, result.error.diagnostics[0].title)
        if cause := _departure(entry, script, result, result.outcome):
            raise self._not_reproduced(entry, cause)
        self.played += 1
        result.text, result.typed, result.edition = entry.command, entry.typed, entry.edition
        return result

    def _not_reproduced(self, entry: TranscriptEntry, cause: str) -> PennonError:
        title = f"command {self.played + 1}, `{entry.command[:200]}`, does not reproduce: {cause}"
        return problem(Code.NOT_REPRODUCED, title, self.transcript.span(entry))

    def advance_to(self, number: int) -> Replayer:
        while self.played < number:
            self.step()
        return self

    def finish(self, on_command: Callable[[Done], object] = lambda done: None) -> Session:
        with _seldom_collecting():
            while self.played < self.commands:
                on_command(self.step())
        if self.transcript.damage:
            raise PennonError(self.transcript.damage)
        return self.session

    def finish_or_advise(self, on_command: Callable[[Done], object] = lambda done: None) -> Session:
        """Like `finish`, but an error also says how to recover what is sound."""
        try:
            return self.finish(on_command)
        except PennonError as error:
            title = f"the {plural(self.played, 'command')} before that can be recovered"
            name = self.transcript.source.name
            hint = shell_line("pennon", "play", name, "--record", "NEW.battle")
            advice = Diagnostic(Code.CONTEXT, title, hint=hint, warning=True)
            raise PennonError(*error.diagnostics, advice) from None


def sound_part(transcript: Transcript) -> tuple[Replayer, list[Diagnostic]]:
    """Played as far as it reproduces, with what is wrong with the rest."""
    replayer = Replayer(transcript)
    try:
        replayer.finish()
    except PennonError as error:
        return Replayer(transcript).advance_to(replayer.played), [*error.diagnostics]
    return replayer, [transcript.torn] if transcript.torn else []


def salvage(transcript: Transcript) -> tuple[Session, list[Diagnostic]]:
    """The `sound_part`, to carry on from: an error is only a warning."""
    replayer, faults = sound_part(transcript)
    if faults and not (first := faults[0]).warning:
        hint = f"carrying on from the {plural(replayer.played, 'command')} before it"
        faults = [Diagnostic(Code.DAMAGED, first.title, first.span, hint, warning=True)]
    return replayer.session, faults
