"""Runs a transcript again with its own rules and dice, and verifies each step."""

from __future__ import annotations

import gc
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import zip_longest
from pathlib import Path

from ...grammar import limits
from ...grammar.diagnostics import Code, Diagnostic, PennonError, plural
from ...grammar.text import shown_path
from ..battle.session import Script, Session
from ..battle.turn import Turn
from ..host.disk import DISK
from ..host.recorder import Recorder
from ..scenarios.scenario import Scenario
from ..sources import library
from ..sources.files import read_bytes
from .reading import Entry, Locate, Transcript, read_transcript
from .writing import change_lines


def open_transcript(
    reference: str | Path, locate: Locate = lambda source, shipped: None
) -> Transcript:
    path = library.locate(DISK, str(reference), "battle")
    name = path.name if library.is_shipped(path) else shown_path(path)
    return read_transcript(read_bytes(DISK, path, limits.TRANSCRIPT_BYTES), name, locate)


def transcript_of(session: Session, name: str) -> Transcript:
    return read_transcript("".join(session.entries).encode(), name)


def _departure(entry: Entry, script: Script, turn: Turn) -> str:
    if turn.error:
        return turn.error.diagnostics[0].title
    for recorded, now in zip_longest(
        entry.changes, change_lines(turn.changes), fillvalue="  nothing"
    ):
        if recorded != now:
            return f"the record has `{recorded[2:200]}`, and the rules give `{now[2:200]}`"
    if script.rolls:
        return f"the roll recorded for {script.rolls[0].label} is never made"
    if entry.outcome != (turn.outcome or ""):
        return f"the outcome is `{turn.outcome or 'none'}`, not `{entry.outcome or 'none'}`"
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
    """`session` is the battle after `played` of the transcript's commands."""

    def __init__(self, transcript: Transcript) -> None:
        self.transcript, self.played = transcript, 0
        assert transcript.scenario
        opening = transcript.entries[0]
        script = Script(deque(opening.rolls))
        scenario = Scenario(transcript.scenario, tuple(transcript.troops))
        try:
            self.session = Session(scenario, tuple(opening.layers), transcript.seed, script=script)
        except PennonError as error:
            title = "the battle's opening does not reproduce"
            raise PennonError(
                Diagnostic(Code.NOT_REPRODUCED, title, transcript.span(opening)), *error.diagnostics
            ) from None
        self._verify(opening, script, self.session.opening, "the battle's opening")

    @property
    def commands(self) -> int:
        return len(self.transcript.entries) - 1

    def _verify(self, entry: Entry, script: Script, turn: Turn, what: str) -> None:
        if cause := _departure(entry, script, turn):
            raise PennonError(
                Diagnostic(
                    Code.NOT_REPRODUCED,
                    f"{what} does not reproduce: {cause}",
                    self.transcript.span(entry),
                )
            )

    def step(self) -> Turn:
        entry = self.transcript.entries[self.played + 1]
        script = Script(deque(entry.rolls), tuple(entry.layers))
        turn = self.session.run(entry.command, script)
        self._verify(entry, script, turn, f"command {self.played + 1}, `{entry.command[:200]}`,")
        self.played += 1
        turn.typed = entry.typed
        return turn

    def finish(self, on_turn: Callable[[Turn], object] = lambda turn: None) -> Session:
        with _seldom_collecting():
            while self.played < self.commands:
                on_turn(self.step())
        if self.transcript.damage:
            raise PennonError(self.transcript.damage)
        return self.session


def replayed_to(transcript: Transcript, commands: int) -> Replayer:
    replayer = Replayer(transcript)
    while replayer.played < commands:
        replayer.step()
    return replayer


def recovery_advice(replayer: Replayer) -> Diagnostic:
    title = f"the {plural(replayer.played, 'command')} before that can be recovered"
    return Diagnostic(
        Code.CONTEXT,
        title,
        hint=f"pennon play {replayer.transcript.source.name} --record NEW.battle",
        warning=True,
    )


def resume(path: Path, locate: Locate) -> tuple[Session, list[Diagnostic]]:
    """Carry a battle on in its own file, with any warnings about that file."""
    recorder = Recorder(path, "r+")
    try:
        transcript = read_transcript(recorder.read(), recorder.name, locate)
        replayer = Replayer(transcript)
        try:
            session = replayer.finish()
        except PennonError as error:
            raise PennonError(*error.diagnostics, recovery_advice(replayer)) from None
        recorder.carry_on(transcript.whole, transcript.encoding)
    except BaseException:
        recorder.close()
        raise
    session.recorder = recorder
    return session, [transcript.torn] if transcript.torn else []


def salvage(transcript: Transcript) -> tuple[Session, list[Diagnostic]]:
    """As much of a battle as reproduces, not tied to any file."""
    replayer = Replayer(transcript)
    try:
        return replayer.finish(), [transcript.torn] if transcript.torn else []
    except PennonError as error:
        first = error.diagnostics[0]
        hint = f"carrying on from the {plural(replayer.played, 'command')} before it"
        return replayed_to(transcript, replayer.played).session, [
            Diagnostic(Code.DAMAGED, first.title, first.span, hint, warning=True)
        ]
