"""The loop at the table: read a line, have it obeyed, show what came of it."""

from __future__ import annotations

from rich.console import RenderableType
from rich.text import Text

from ...grammar.command import command_source
from ...grammar.diagnostics import Code, Diagnostic, PennonError, plural, problem
from ...grammar.matching import matching
from ...grammar.text import printable
from ...interpreter import Battle
from ...interpreter.api.battle import result_of, session_of
from ...interpreter.battle.turn import Turn
from ...interpreter.commands.orders import read_verb
from ...interpreter.host.user_files import remember
from ..screen import Screen, plain_lines
from ..views.turn import Cancelled, echo, error_view, turn_json, turn_view
from .asking import Asker
from .commands import ALIASES, COMMANDS
from .lines import Lines
from .watching import Watcher


class Table:
    def __init__(self, battle: Battle, asker: Asker, as_json: bool = False) -> None:
        self.asker, self.as_json = asker, as_json
        self.lines: Lines = asker.lines
        self.screen: Screen = asker.screen
        self.finished, self.errors = False, 0
        # While stepping through a replay: the stepper's own commands, with their descriptions.
        self.stepping: dict[str, str] = {}
        self._watcher = Watcher()
        self.sit_at(battle)

    def sit_at(self, battle: Battle) -> None:
        self.battle, self.session = battle, session_of(battle)
        self.session.ask = self.asker
        if not self.as_json:
            # The command comes first, so that a question about its dice makes sense.
            self.session.before_step = lambda command: self.screen.show([echo(command, "auto")])
            self.session.on_step = lambda step: self.screen.show(turn_view(step))

    def _spelt_out(self, line: str) -> str:
        word, space, rest = line.partition(" ")
        is_action = matching(word, self.session.program.actions, True)
        return line if is_action else ALIASES.get(word.lower(), word) + space + rest

    def _dispatch(self, line: str) -> tuple[Turn, list[RenderableType]]:
        session, source = self.session, command_source(self._spelt_out(line))
        verb = read_verb(source, session.program, COMMANDS)
        command = None if verb.action else COMMANDS[verb.name]
        if self.stepping and not (command and command.looks):
            hint = "`branch` starts a live one from here"
            raise problem(Code.USAGE, "this would change the battle", hint=hint)
        if not (command and command.handler):
            return session.run(line), []
        return Turn(line, outcome=session.outcome), list(command.handler(self, verb.rest))

    def obey(self, line: str) -> tuple[Turn, list[RenderableType]]:
        session, played = self.session, len(self.session.entries)
        try:
            turn, shown = self._dispatch(line)
        except PennonError as error:
            return Turn(printable(line), error=error, outcome=session.outcome), []
        except KeyboardInterrupt:
            if not self.lines.interactive:
                raise
            done = len(session.entries) - played
            title = f"stopped after {plural(done, 'command')}" if done else "nothing has changed"
            return Turn(
                line, error=Cancelled(Diagnostic(Code.USAGE, title)), outcome=session.outcome
            ), []
        if turn.stack:
            remember(session)
        return turn, shown

    def handle(self, line: str) -> None:
        turn, shown = self.obey(line)
        self.errors += bool(turn.error)
        if self.as_json:
            turn.said += plain_lines(shown)
            self.screen.json(turn_json(result_of(turn), self.battle))
        else:
            self.screen.show([*shown, *turn_view(turn)])
        if turn.error:
            self.screen.aside(error_view(turn, self.screen.room))

    def _give_notices(self, aloud: bool = True) -> None:
        notices = self._watcher.notices(self.session.program.stack)
        if notices and aloud:
            self.screen.aside([Text(notice, "yellow") for notice in notices])

    def play(self) -> None:
        while not self.finished:
            try:
                self._give_notices()
                line = self.lines.command(self, "> ").strip("\ufeff \t\u00a0")
                if line and not line.startswith("#"):
                    if not (self.lines.interactive or self.as_json):
                        self.screen.show([echo(printable(line[:1000]))])
                    self._give_notices(aloud=line.lower().lstrip("/") != "reload")
                    self.handle(line)
            except EOFError:
                break
            except KeyboardInterrupt:
                if not self.lines.interactive:
                    raise
