"""Carries out one line for the page. Where the prompt would wait for a person, this yields."""

from __future__ import annotations

import re
from collections.abc import Callable, Generator
from functools import partial
from time import monotonic
from typing import TypeVar

from rich.text import Text

from ...views.queries import answer_view
from ...views.result import Narrator
from .blocks import blocks
from .entries import LogEntry, dice_view, entry, result_entry
from .player_view import PlayerView
from pennon.grammar.command import command_source
from pennon.grammar.diagnostics import Code, PennonError, problem
from pennon.grammar.text import printable
from pennon.interpreter.api.play import queries, status
from pennon.interpreter.api.play.live_battle import (
    Answer,
    Answers,
    Done,
    LiveBattle,
    NeedsInput,
    Question,
    Result,
    unsuccessful,
)
from pennon.interpreter.battle.commands import types
from pennon.interpreter.battle.commands.registry import command_text

T = TypeVar("T")
Asking = Generator[Question | None, Answer, T]  # None is a pause, for the page to catch up.

_SECONDS_BETWEEN_PAUSES = 0.5
_DICE_ALONE = re.compile(r"[\d\sdDkhl%!+-]+")
_HARMLESS = types.Options | types.ShowRules | types.Help


def _check_kept(file: str) -> None:
    """The page keeps one folder of files."""
    if re.search(r"[/\\]|^~", file):
        title = "there are no folders in the browser"
        raise problem(Code.FILE, title, hint="give a name such as survivors.yaml")


class Dialogue:
    """`entries` gathers what is finished, and `so_far` tells of a command that awaits an answer.

    `hidden` names the side whose numbers are kept from the players, if any.
    """

    def __init__(self, hidden: str | None = None) -> None:
        self.entries: list[LogEntry] = []
        self.so_far: LogEntry | None = None
        self.hidden = hidden

    def veil(self, battle: LiveBattle | None) -> PlayerView | None:
        return (
            PlayerView(battle.session, self.hidden) if battle and self.hidden is not None else None
        )

    def until_answered(
        self,
        typed: str,
        run: Callable[[Answers], T | NeedsInput],
        answers: Answers,
        veil: PlayerView | None = None,
    ) -> Asking[T]:
        while isinstance(result := run(answers), NeedsInput):
            if veil:
                self.so_far = entry(veil.text(typed), veil.story(result))
            else:
                self.so_far = entry(typed, Narrator().so_far(result))
            answers = answers.plus((yield result.question))
        self.so_far = None
        return result

    def obey(self, battle: LiveBattle, line: str) -> Asking[None]:
        session, typed = battle.session, printable(line[:1000])
        try:
            source = command_source(line)
            if (typed := source.text) and not typed.startswith("#"):
                command = battle.read(source)
                if isinstance(command, types.Auto):
                    yield from self._auto(battle, command, typed)
                elif isinstance(command, types.Recorded):
                    yield from self._run(battle, command, typed, ask_choices=True)
                else:
                    self.entries.append(self._reply(battle, command, typed))
        except PennonError as error:
            self._tell(battle, unsuccessful(error, typed, None, session.outcome))
        if self.entries:
            notices = (Text(notice, "yellow") for notice in battle.edited_rules())
            self.entries[-1]["blocks"] += blocks(notices)

    def _tell(self, battle: LiveBattle, result: Result) -> None:
        step = len(battle.session.recorded) - 1
        self.entries.append(result_entry(result, step, self.veil(battle)))

    def _reply(self, battle: LiveBattle, command: types.Command, typed: str) -> LogEntry:
        """To a command that leaves the pieces as they are."""
        session, veil = battle.session, self.veil(battle)
        if isinstance(command, types.Quit):
            return entry(typed, [Text("There is nothing to quit: you can close the page.")])
        if isinstance(command, types.DiceMode):
            session.choose_dice(command, typed)
            return entry(typed, dice_view(session.dice_mode))
        is_plain_roll = isinstance(command, types.RollDice) and _DICE_ALONE.fullmatch(command.dice)
        if veil and not (is_plain_roll or isinstance(command, _HARMLESS)):
            return _veiled_reply(battle, command, typed, veil)
        if isinstance(command, types.Evaluate | types.RollDice):
            return result_entry(session.run(command, typed))
        if isinstance(command, types.Odds | types.Simulate | types.Advise):
            return LogEntry(typed=typed, blocks=[], ok=True, step=None, study=True)
        if isinstance(command, types.Export):
            _check_kept(command.file)
            written = answer_view(queries.look(battle, command))
            return entry(typed, [*written, Text("It is among your files, on the Battles screen.")])
        assert isinstance(command, types.Query)
        return entry(typed, answer_view(queries.look(battle, command)))

    def _run(
        self, battle: LiveBattle, command: types.Recorded, typed: str, ask_choices: bool
    ) -> Asking[Result]:
        session = battle.session
        mode = session.dice_mode
        answers = Answers(bool(mode.ask), mode.side.name if mode.side else None, (), ask_choices)
        run = partial(session.run_asking, command, typed)
        result: Result = yield from self.until_answered(typed, run, answers, self.veil(battle))
        if isinstance(result, Done) or ask_choices:  # `auto` tells of its own failure.
            self._tell(battle, result)
        return result

    def _auto(self, battle: LiveBattle, command: types.Auto, typed: str) -> Asking[None]:
        play, paused = battle.session.auto(command, typed), monotonic()
        while action := play.next_action():
            if monotonic() - paused > _SECONDS_BETWEEN_PAUSES:
                self.so_far = entry(typed, [])
                yield None
                paused = monotonic()
            text = command_text(action, battle.session.program)
            play.accept((yield from self._run(battle, action, text, ask_choices=False)))
        result = play.result()
        if not isinstance(result, Done) or result.notes:  # Its actions have told the rest.
            self._tell(battle, result)


def _veiled_reply(
    battle: LiveBattle, command: types.Command, typed: str, veil: PlayerView
) -> LogEntry:
    if isinstance(command, types.Status):
        return entry(typed, answer_view(veil.status(status.status_of(battle.session))))
    if isinstance(command, types.ShowLog):
        return entry(typed, answer_view(queries.look(battle, command)), veil=veil)
    if isinstance(command, types.Show) and not veil.hides(command.owner.name, command.owner.group):
        answer = queries.look(battle, command)
        assert isinstance(answer, status.PieceAnswer)
        if answer.name.startswith(f"{command.owner.name}.") or not command.field:
            return entry(typed, answer_view(answer))  # Any other field leads to another piece.
    raise veil.refusal()
