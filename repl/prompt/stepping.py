"""`pennon replay --step`: walks a recorded battle forward and back."""

from __future__ import annotations

import re

from rich.text import Text

from ...grammar.command import words_of
from ...grammar.diagnostics import Code, PennonError, problem
from ...grammar.source import Source
from ...grammar.text import printable, shown_path
from ...interpreter import Battle
from ...interpreter.host.user_files import new_battle_path, remember
from ...interpreter.sources.library import system_path
from ...interpreter.transcripts.reading import Transcript
from ...interpreter.transcripts.replay import Replayer, replayed_to
from ..views.status import status_view
from ..views.turn import echo, turn_view
from .asking import Asker
from .loop import Table

_COMMANDS = {
    "next": "Play the next command, as Enter does",
    "back": "Take one command back",
    "goto": "Jump to just after command N",
    "end": "Play all the rest",
    "branch": "Start a new live battle from here",
}
_HELP = """Enter or `next` plays a command; `back` takes one back; `goto N` or `end` jumps.
`status`, `show`, `why`, `log`, `eval` and `odds` look at the battle as it is.
`branch [FILE]` starts a new live battle from here. `quit` stops."""


class Stepper:
    def __init__(self, transcript: Transcript, asker: Asker) -> None:
        self.transcript, self.replayer = transcript, Replayer(transcript)
        self.table, self.screen = Table(Battle(self.replayer.session), asker), asker.screen
        self.table.stepping = _COMMANDS

    def _say(self, text: str, style: str = "") -> None:
        self.screen.show([Text(text, style)])

    def _rewind(self, number: int) -> None:
        self.replayer = replayed_to(self.transcript, number)
        self.table.sit_at(Battle(self.replayer.session))

    def _go(self, number: int) -> None:
        if not 0 <= number <= self.replayer.commands:
            if number > 0 and self.transcript.damage:
                raise PennonError(self.transcript.damage)
            self._say(f"That is {'before the start' if number < 0 else 'past the end'}.")
            return
        if number <= self.replayer.played:
            self._rewind(number)
            command = self.transcript.entries[number].command
            self._say(
                f"Back to just after {number}, {command}." if number else "Back at the start."
            )
        while (played := self.replayer.played) < number:
            try:
                turn = self.replayer.step()
            except BaseException:
                self._rewind(played)
                raise
            self.screen.show([echo(turn.typed, played + 1), *turn_view(turn)])

    def _branch(self, name: str) -> None:
        session, words = self.table.session, words_of(Source("", name))
        if name:
            session.record(system_path(words[0].whole.text if len(words) == 1 else name))
        elif self.table.lines.interactive:
            session.record(new_battle_path(session.scenario.name))
        remember(session)
        self._say("This is now a live battle.", "bold")
        if session.recorder:
            self._say(f"Recording in {shown_path(session.recorder.path)}", "dim")
        self.table.stepping = {}
        self.table.play()
        self.table.finished = True

    def _obey(self, line: str) -> None:
        verb, _, rest = line.partition(" ")
        verb, played = verb.lower(), self.replayer.played
        moves = {"": 1, "n": 1, "next": 1, "b": -1, "back": -1}
        if verb in (*moves, "goto"):
            if not re.fullmatch("[0-9]{1,9}" if verb == "goto" else "[0-9]{0,9}", rest.strip()):
                raise problem(Code.USAGE, f"`{verb}` takes a number")
            self._go(int(rest) if verb == "goto" else played + moves[verb] * int(rest or 1))
        elif verb == "end":
            self._go(max(played + 1, self.replayer.commands))
        elif verb == "branch":
            self._branch(printable(rest.strip()))
        elif line in ("help", "?") or (verb == "help" and rest.strip() in _COMMANDS):
            self._say(_HELP)
        elif not line.startswith("#"):
            self.table.handle(line)

    def walk(self) -> int:
        table = self.table
        self.screen.show([*status_view(table.session), Text(_HELP, "dim")])
        while not table.finished:
            try:
                place = f"{self.replayer.played}/{self.replayer.commands}"
                line = table.lines.command(table, f"{place}> ").strip()
                if not table.lines.interactive:
                    self.screen.show([echo(printable(line[:1000]), place)])
                self._obey(line)
            except PennonError as error:
                table.errors += 1
                self.screen.report(error.diagnostics)
            except EOFError:
                break
            except KeyboardInterrupt:
                if not table.lines.interactive:
                    raise
        table.session.close()
        return int(bool(table.errors) and not table.lines.interactive)
