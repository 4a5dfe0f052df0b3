"""The loop at the table: read a line, have it obeyed, show what came of it."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from rich.console import RenderableType
from rich.text import Text

from ..screen import Screen, plain_lines
from ..views.queries import answer_view
from ..views.result import Narrator, echo, error_view, result_json, result_view
from .asking import until_answered
from .lines import Lines
from .state import PromptState
from pennon.grammar.command import command_source
from pennon.grammar.diagnostics import Code, PennonError, plural, problem
from pennon.grammar.source import Source
from pennon.grammar.text import printable
from pennon.interpreter.api.play import queries
from pennon.interpreter.api.play.live_battle import Done, Result, Session, unsuccessful
from pennon.interpreter.battle.commands import types
from pennon.interpreter.battle.commands.registry import BuiltIn, command_text, find_verb, first_word


class Reply(NamedTuple):
    """What came of a line. `shown` is what was drawn for a command that is not the battle's."""

    result: Result
    shown: Sequence[RenderableType] = ()
    answer: queries.LookAnswer | None = None


def dice_mode_view(mode: types.DiceMode) -> list[Text]:
    if not mode.ask:
        return [Text("Pennon rolls the dice.")]
    return [
        Text(f"Pennon asks for each roll{f' of {mode.side.name}' if mode.side else ''}."),
        Text("Enter leaves one to Pennon; Ctrl-C cancels the command.", "dim"),
    ]


class Prompt:
    def __init__(
        self, state: PromptState, lines: Lines, screen: Screen, as_json: bool = False
    ) -> None:
        self.state, self.lines, self.screen, self.as_json = state, lines, screen, as_json
        self.finished, self.errors = False, 0
        self._narrator = Narrator()

    @property
    def session(self) -> Session:
        return self.state.battle.session

    def play(self) -> None:
        while not self.finished:
            try:
                self._tell_of_edits()
                line = self.lines.command("> ").strip("\ufeff \t\u00a0")
                if line and not line.startswith("#"):
                    if not (self.lines.interactive or self.as_json):
                        self.screen.show([echo(printable(line[:1000]))])
                    self.handle(line)
            except EOFError:
                break
            except KeyboardInterrupt:
                if not self.lines.interactive:
                    raise
                self.lines.drop_pasted()

    def handle(self, line: str) -> None:
        result, shown, answer = self.obey(line)
        if self.as_json:
            result.said = [*result.said, *plain_lines(shown)]
            data = None if answer is None else queries.data_of(answer)
            self.screen.json(result_json(result, self.session, data))
        else:
            self.screen.show([*shown, *result_view(result, self._narrator)])
        if not isinstance(result, Done):
            self.errors += 1
            self.screen.aside(error_view(result, self.screen.room))

    def obey(self, line: str) -> Reply:
        battle, typed = self.state.battle, printable(line)
        recorded, files = len(self.session.recorded), (battle.path, self.session.program.stack)
        try:
            source = command_source(line)
            typed = source.text
            reply = self._dispatch(self._read(source), typed)
        except PennonError as error:
            reply = Reply(unsuccessful(error, typed, None, self.session.outcome))
        except KeyboardInterrupt:
            if not self.lines.interactive:
                raise
            done = len(self.session.recorded) - recorded
            title = f"stopped after {plural(done, 'command')}" if done else "nothing has changed"
            if dropped := self.lines.drop_pasted():
                title += f"; dropped {plural(dropped, 'more pasted line')}"
            cancelled = problem(Code.CANCELLED, title)
            reply = Reply(unsuccessful(cancelled, typed, None, self.session.outcome))
        if (battle.path, self.session.program.stack) != files:
            battle.remember()
        return reply

    def _tell_of_edits(self) -> None:
        if notices := self.state.battle.edited_rules():
            self.screen.aside([Text(notice, "yellow") for notice in notices])

    def _read(self, source: Source) -> types.Command:
        if self.state.stepping:
            verb = find_verb(first_word(source), self.session.program)
            if not (isinstance(verb, BuiltIn) and verb.looks):
                hint = "`branch` starts a live one from here"
                raise problem(Code.MISPLACED, "this would change the battle", hint=hint)
        command = self.state.battle.read(source)
        if isinstance(command, types.Reload):
            self.state.battle.edited_rules()  # Whoever reloads knows of them.
        elif not self.state.stepping:
            self._tell_of_edits()
        return command

    def _dispatch(self, command: types.Command, typed: str) -> Reply:
        if isinstance(command, types.Recorded):
            return Reply(self._run(command, typed, self.lines.interactive))
        if isinstance(command, types.Auto):
            return Reply(self._auto(command, typed))
        if isinstance(command, types.Evaluate | types.RollDice):
            self._narrator = Narrator()
            return Reply(self.session.run(command, typed))
        done = Done(typed=typed, command=command, outcome=self.session.outcome)
        if isinstance(command, types.Quit):
            self.finished = True
            return Reply(done)
        if isinstance(command, types.DiceMode):
            if command.ask is not None:
                done, self.state.dice = self.session.choose_dice(command, typed), command
            return Reply(done, dice_mode_view(self.state.dice))
        answer = self._look(command)
        done.warnings = self.state.battle.verify_file()
        return Reply(done, list(answer_view(answer)), answer)

    def _run(self, command: types.Recorded, typed: str, ask_choices: bool) -> Result:
        self._narrator = Narrator()
        run = partial(self.session.run_asking, command, typed)
        narrator = None if self.as_json else self._narrator
        try:
            return until_answered(
                run, self.state.asking(ask_choices), self.lines, self.screen, narrator
            )
        except PennonError as error:
            if self.lines.interactive:  # Ctrl-D has cancelled it.
                self.lines.drop_pasted()
            return unsuccessful(error, typed, command, self.session.outcome)

    def _auto(self, command: types.Auto, typed: str) -> Result:
        play = self.session.auto(command, typed)
        while action := play.next_action():
            text = command_text(action, self.session.program)
            if not self.as_json:  # The command comes first, so that its questions make sense.
                self.screen.show([echo(text, "auto")])
            play.accept(result := self._run(action, text, ask_choices=False))
            if not self.as_json:
                self.screen.show(result_view(result, self._narrator))
        return play.result()

    def _look(self, command: types.Query) -> queries.LookAnswer:
        if not isinstance(command, types.Simulate | types.Advise):
            return queries.look(self.state.battle, command)
        from ..progress import progress_bar  # Slow to import.

        if isinstance(command, types.Advise):
            with progress_bar(self.screen.err, None) as on_progress:
                return queries.advise(self.state.battle, command, None, on_progress)
        with progress_bar(self.screen.err, command.battles) as on_progress:
            return queries.simulate(self.state.battle, command, None, on_progress)
