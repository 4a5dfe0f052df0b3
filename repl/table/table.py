"""The loop at the table: read a line, have it obeyed, show what came of it."""

from __future__ import annotations

import os
from pathlib import Path

from rich.console import RenderableType
from rich.text import Text

from ...grammar.command import command_source
from ...grammar.diagnostics import PennonError, problem
from ...grammar.text import printable
from ...interpreter import Battle
from ...interpreter.api import result_of, session_of
from ...interpreter.loading import library
from ...interpreter.play.orders import read_verb
from ...interpreter.play.turn import Turn
from ..files import remember
from ..screen import Screen, plain_lines
from ..views.turn import echo, error_view, turn_json, turn_view
from .asking import Asker
from .commands import COMMANDS
from .lines import Lines


class Table:
    def __init__(self, battle: Battle, asker: Asker, as_json: bool = False) -> None:
        self.asker, self.as_json = asker, as_json
        self.lines: Lines = asker.lines
        self.screen: Screen = asker.screen
        self.finished, self.errors = False, 0
        self._stamps: dict[Path, object] = {}
        self.sit_at(battle)

    def sit_at(self, battle: Battle) -> None:
        self.battle, self.session = battle, session_of(battle)
        self.session.ask, self.session.on_step = self.asker, self._show_step

    def _show_step(self, step: Turn) -> None:
        if not self.as_json:
            self.screen.show([echo(step.typed), *turn_view(step)])

    def edited_files(self) -> list[str]:
        """Notices for the rule files that have changed on disk, each change once."""
        notices = []
        for layer in self.session.program.stack:
            if layer.path is None:
                continue
            try:
                status = os.stat(layer.path)
                stamp: object = status.st_mtime_ns, status.st_size
            except OSError:
                stamp = "gone"
            if self._stamps.get(layer.path) != stamp:
                self._stamps[layer.path] = stamp
                if stamp == "gone":
                    notices.append(
                        f"{layer.source.name} is no longer on disk; the battle keeps its own copy."
                    )
                elif not _reads(layer.path, layer.source.text):
                    notices.append(
                        f"{layer.source.name} has changed on disk; `reload` puts it in force."
                    )
        return notices

    def obey(self, line: str, only_looking: bool = False) -> tuple[Turn, list[RenderableType]]:
        session = self.session
        try:
            source = command_source(line)
            verb = read_verb(source, session.program, COMMANDS)
            command = None if verb.action else COMMANDS[verb.name]
            if only_looking and not (command and command.looks):
                raise problem(
                    "this would change the battle", hint="`branch` starts a live one from here"
                )
            if command and command.handler:
                return Turn(source.text, outcome=session.outcome), list(
                    command.handler(self, verb.rest)
                )
            turn = session.run(line)
        except PennonError as error:
            turn = Turn(printable(line.strip()), error=error, outcome=session.outcome)
        except KeyboardInterrupt:
            if not self.lines.interactive:
                raise
            turn = Turn(line.strip(), error=problem("cancelled"), outcome=session.outcome)
        if turn.stack:
            remember(session)
        return turn, []

    def handle(self, line: str, only_looking: bool = False) -> None:
        turn, shown = self.obey(line, only_looking)
        self.errors += bool(turn.error)
        if self.as_json:
            turn.said += plain_lines(shown)
            self.screen.json(turn_json(result_of(turn), self.battle))
        else:
            self.screen.show([*shown, *turn_view(turn)])
        self.screen.aside(error_view(turn))

    def _give_notices(self) -> None:
        self.screen.aside([Text(notice, "yellow") for notice in self.edited_files()])

    def play(self) -> None:
        while not self.finished:
            try:
                self._give_notices()
                line = self.lines.command(self, "> ").strip("\ufeff \t\u00a0")
                if line and not line.startswith("#"):
                    if not (self.lines.interactive or self.as_json):
                        self.screen.show([echo(printable(line[:1000]))])
                    if line.lower().lstrip("/") != "reload":
                        self._give_notices()
                    self.handle(line)
            except EOFError:
                break
            except KeyboardInterrupt:
                if not self.lines.interactive:
                    raise


def _reads(path: Path, text: str) -> bool:
    try:
        return library.read(path).text == text
    except PennonError:
        return False
