"""`pennon replay --step`: walks a recorded battle forward and back."""

import re

from rich.text import Text

from ..screen import Screen
from ..views.result import echo, result_view
from ..views.status import status_view
from .lines import Lines, PromptState
from .loop import Prompt
from pennon.grammar.command import words_of
from pennon.grammar.diagnostics import Code, PennonError, problem
from pennon.grammar.source import Source
from pennon.grammar.text import printable
from pennon.interpreter.api.play.live_battle import LiveBattle
from pennon.interpreter.api.play.replaying import Replayer, Transcript
from pennon.interpreter.api.play.status import status_of
from pennon.interpreter.api.roles import Role

_COMMANDS = {
    "next": "Play the next command, as Enter does",
    "back": "Take one command back",
    "goto": "Jump to just after command N",
    "end": "Play all the rest",
    "branch": "Start a new live battle from here",
}
_DIRECTIONS = {"": 1, "n": 1, "next": 1, "b": -1, "back": -1}
_HELP = """Enter or `next` plays a command; `back` takes one back; `goto N` or `end` jumps.
`status`, `show`, `why`, `log`, `eval` and `odds` look at the battle as it is.
`branch [FILE]` starts a new live battle from here. `quit` stops."""


class Stepper(Prompt):
    """After `branch`, it is an ordinary prompt."""

    def __init__(
        self, transcript: Transcript, state: PromptState, lines: Lines, screen: Screen
    ) -> None:
        super().__init__(state, lines, screen)
        self.transcript = transcript
        self.state.stepping = _COMMANDS
        self._rewind(0)

    def _say(self, text: str, role: Role = Role.PLAIN) -> None:
        self.screen.show([Text(text, role)])

    def _rewind(self, number: int) -> None:
        self.replayer = Replayer(self.transcript).advance_to(number)
        self.state.battle = LiveBattle(self.replayer.session)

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
                done = self.replayer.step()
            except BaseException:
                self._rewind(played)
                raise
            self.screen.show([echo(done.typed, played + 1), *result_view(done)])

    def _branch(self, name: str) -> None:
        battle, words = self.state.battle, words_of(Source("", name))
        if name:
            battle.record(words[0].whole.text if len(words) == 1 else name)
        elif self.lines.interactive:
            battle.record(None)
        battle.remember()
        battle.session.resume()
        self._say("This is now a live battle.", Role.HEADING)
        if battle.path:
            self._say(f"Recording in {battle.shown_path}", Role.ASIDE)
        self.state.stepping = {}

    def _obey(self, line: str) -> None:
        verb, _, rest = line.partition(" ")
        verb, rest, played = verb.lower(), rest.strip(), self.replayer.played
        if verb in (*_DIRECTIONS, "goto"):
            if not re.fullmatch("[0-9]{1,9}" if verb == "goto" else "[0-9]{0,9}", rest):
                raise problem(Code.USAGE, f"`{verb}` takes a number")
            to = int(rest) if verb == "goto" else played + _DIRECTIONS[verb] * int(rest or 1)
            with self.telling_of_turns():
                self._go(to)
        elif verb == "end":
            with self.telling_of_turns():
                self._go(max(played + 1, self.replayer.commands))
        elif verb == "branch":
            self._branch(printable(rest))
        elif line in ("help", "?") or (verb == "help" and rest in _COMMANDS):
            self._say(_HELP)
        elif not line.startswith("#"):
            self.handle(line)

    def take_line(self) -> None:
        if not self.state.stepping:
            super().take_line()
            return
        place = f"{self.replayer.played}/{self.replayer.commands}"
        line = self.lines.command(f"{place}> ").strip()
        if not self.lines.interactive:
            self.screen.show([echo(printable(line[:1000]), place)])
        try:
            self._obey(line)
        except PennonError as error:
            self.errors += 1
            self.screen.report(error.diagnostics)

    def walk(self) -> int:
        self.screen.show([*status_view(status_of(self.session)), Text(_HELP, Role.ASIDE)])
        status = self.play()
        self.screen.report(self.state.battle.close())
        return status
