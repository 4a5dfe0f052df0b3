"""The loop at the table: read a line, have the dispatcher run it, show what came of it."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import RenderableType
from rich.text import Text

from ..screen import Screen, plain_lines
from ..views.queries import answer_view
from ..views.result import account_view, echo, result_json
from .asking import Narrator
from .lines import Lines, PlainLines, PromptState, at_terminal
from pennon.grammar.diagnostics import Code, plural, problem
from pennon.grammar.text import printable
from pennon.interpreter.api.play import account, dispatcher, queries
from pennon.interpreter.api.play.live_battle import Session
from pennon.interpreter.api.play.turn_status import turn_status
from pennon.interpreter.api.roles import Role
from pennon.interpreter.battle.commands import types
from pennon.interpreter.battle.session.results import Done, Result, converse, unsuccessful


def open_lines(state: PromptState, plain: bool = False) -> Lines:
    is_dumb = os.environ.get("TERM") in ("dumb", "unknown")
    if plain or is_dumb or not (at_terminal() and sys.stdout.isatty()):
        return PlainLines()
    from .editor import PromptLines  # Slow to import, and of no use to a pipe.

    return PromptLines(state)


def dice_mode_view(mode: types.DiceMode) -> list[Text]:
    keys = Text("Enter leaves one to Pennon; Ctrl-C cancels the command.", Role.ASIDE)
    return [Text(*account.dice_note(mode)), *([keys] if mode.ask else [])]


class Prompt:
    def __init__(
        self, state: PromptState, lines: Lines, screen: Screen, as_json: bool = False
    ) -> None:
        self.state, self.lines, self.screen, self.as_json = state, lines, screen, as_json
        self.finished, self.errors = False, 0

    @property
    def session(self) -> Session:
        return self.state.battle.session

    def play(self) -> int:
        """Gives the exit status: a script fails if any of its commands did."""
        while not self.finished:
            try:
                self.take_line()
            except EOFError:
                break
            except KeyboardInterrupt:
                if not self.lines.interactive:
                    raise
                self.lines.drop_pasted()
        return 1 if self.errors and not self.lines.interactive else 0

    def take_line(self) -> None:
        self._tell_of_edits()
        line = self.lines.command("> ").strip("\ufeff \t\u00a0")
        if line and not line.startswith("#"):
            if not (self.lines.interactive or self.as_json):
                self.screen.show([echo(printable(line[:1000]))])
            self.handle(line)

    def handle(self, line: str) -> None:
        narrator = Narrator(self.lines, self.screen, self.as_json, self.state.battle)
        with self.telling_of_turns():
            self._show(narrator, *self.run(line, narrator))

    @contextmanager
    def telling_of_turns(self) -> Iterator[None]:
        """Says whose turn it is afterwards, if that has changed."""
        before = turn_status(self.session.machine, self.session.outcome)
        yield
        turn = turn_status(self.session.machine, self.session.outcome)
        if turn and not self.as_json:
            if not before or (before.round, before.text) != (turn.round, turn.text):
                self.screen.show([Text(turn.text, Role.HEADLINE)])

    def _show(self, narrator: Narrator, result: Result, answer: queries.LookAnswer | None) -> None:
        shown: list[RenderableType] = [] if answer is None else [*answer_view(answer)]
        if isinstance(result, Done) and isinstance(result.command, types.DiceMode):
            shown = [*dice_mode_view(result.command)]
        if self.as_json:
            result.said = [*result.said, *plain_lines(shown)]
            self.screen.json(result_json(result, self.session, answer))
        elif isinstance(result, Done):
            self.screen.show([*shown, *account_view(narrator.untold(account.of_result(result)))])
        if isinstance(result, Done):
            self.finished = isinstance(result.command, types.Quit)
        else:
            self.errors += 1
            self.screen.aside(account_view(account.of_result(result), self.screen.room))

    def run(self, line: str, narrator: Narrator) -> dispatcher.Reply:
        battle = self.state.battle
        recorded, files = len(self.session.recorded), (battle.path, self.session.program.stack)
        front_end = dispatcher.FrontEnd(
            at_table=True,
            asks_choices=self.lines.interactive,
            only_looks=bool(self.state.stepping),
            on_command=self._before,
            effort=queries.Effort(None, self.screen.progress_bar),
        )
        try:
            reply = converse(dispatcher.run_line(battle, line, front_end), narrator.respond)
        except KeyboardInterrupt:
            if not self.lines.interactive:
                raise
            done = len(self.session.recorded) - recorded
            title = f"stopped after {plural(done, 'command')}" if done else "nothing has changed"
            if dropped := self.lines.drop_pasted():
                title += f"; dropped {plural(dropped, 'more pasted line')}"
            error = problem(Code.CANCELLED, title)
            reply = dispatcher.Reply(
                unsuccessful(error, printable(line), None, self.session.outcome)
            )
        if (battle.path, self.session.program.stack) != files:
            battle.remember()
        return reply

    def _before(self, command: types.Command) -> None:
        if isinstance(command, types.Reload):
            self.state.battle.edited_rules()  # Whoever reloads knows of them.
        elif not self.state.stepping:
            self._tell_of_edits()

    def _tell_of_edits(self) -> None:
        if notices := self.state.battle.edited_rules():
            self.screen.aside([Text(notice, Role.WARNING) for notice in notices])
