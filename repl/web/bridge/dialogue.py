"""Carries out one line for the page. Where the prompt would wait for a person, this yields."""

from __future__ import annotations

import re
from collections.abc import Callable, Generator, Iterable
from functools import partial
from typing import TypedDict, TypeVar

from rich.console import RenderableType
from rich.text import Text

from ....grammar.command import command_source
from ....grammar.diagnostics import Code, PennonError, problem
from ....grammar.text import printable
from ....interpreter.api import looking
from ....interpreter.api.play import (
    Answer,
    Answers,
    Done,
    LiveBattle,
    NeedsInput,
    Question,
    Result,
    unsuccessful,
)
from ....interpreter.commands import types
from ....interpreter.commands.table import command_text
from ...views.looking import answer_view
from ...views.result import Narrator, error_view, result_view
from .blocks import Block, blocks

T = TypeVar("T")
Asking = Generator[Question, Answer, T]


class Entry(TypedDict):
    """An entry of the log. `number` is the command's own, for `why`, if it is a step of the battle.

    One marked `study` has yet to be answered, by a worker that the table does not wait for.
    """

    typed: str
    blocks: list[Block]
    ok: bool
    number: int | None
    study: bool


def entry(
    typed: str, shown: Iterable[RenderableType], ok: bool = True, number: int | None = None
) -> Entry:
    return Entry(typed=typed, blocks=blocks(shown), ok=ok, number=number, study=False)


def _dice_view(mode: types.DiceMode) -> list[Text]:
    whose = f" of {mode.side.name}" if mode.side else ""
    return [Text(f"Pennon asks for each roll{whose}." if mode.ask else "Pennon rolls the dice.")]


def _check_kept(file: str) -> None:
    """The page keeps one folder of files, and has its battles apart from those."""
    if re.search(r"[/\\]|^~", file):
        title = "there are no folders in the browser"
    elif file.lower().endswith(".battle"):
        title = "a name that ends in .battle is for a recorded battle"
    else:
        return
    raise problem(Code.FILE, title, hint="give a name such as survivors.yaml")


def result_entry(result: Result, number: int | None = None) -> Entry:
    if not isinstance(result, Done):
        return entry(result.typed, error_view(result), ok=False)
    if isinstance(result.command, types.DiceMode):
        return entry(result.typed, _dice_view(result.command))
    return entry(result.typed, result_view(result), number=number)


class Dialogue:
    """`entries` gathers what is finished, and `so_far` tells of a command that awaits an answer."""

    def __init__(self) -> None:
        self.entries: list[Entry] = []
        self.so_far: Entry | None = None

    def until_answered(
        self, typed: str, run: Callable[[Answers], T | NeedsInput], answers: Answers
    ) -> Asking[T]:
        while isinstance(result := run(answers), NeedsInput):
            self.so_far = entry(typed, Narrator().so_far(result))
            answers = answers.plus((yield result.question))
        self.so_far = None
        return result

    def obey(self, battle: LiveBattle, line: str) -> Asking[None]:
        session, typed = battle.session, printable(line[:1000])
        try:
            source = command_source(line)
            if (typed := source.text) and not typed.startswith("#"):
                yield from self._dispatch(battle, battle.read(source), typed)
        except PennonError as error:
            self.entries.append(result_entry(unsuccessful(error, typed, None, session.outcome)))

    def _dispatch(self, battle: LiveBattle, command: types.Command, typed: str) -> Asking[None]:
        session, add = battle.session, self.entries.append
        if isinstance(command, types.Recorded):
            yield from self._run(battle, command, typed, ask_choices=True)
        elif isinstance(command, types.Auto):
            yield from self._auto(battle, command, typed)
        elif isinstance(command, types.Evaluate | types.RollDice):
            add(result_entry(session.run(command, typed)))
        elif isinstance(command, types.Quit):
            add(entry(typed, [Text("There is nothing to quit: you can close the page.")]))
        elif isinstance(command, types.DiceMode):
            session.choose_dice(command, typed)
            add(entry(typed, _dice_view(session.dice_mode)))
        elif isinstance(command, types.Odds | types.Simulate | types.Advise):
            add(Entry(typed=typed, blocks=[], ok=True, number=None, study=True))
        else:
            if isinstance(command, types.Export):
                _check_kept(command.file)
            add(entry(typed, answer_view(looking.look(battle, command))))

    def _run(
        self, battle: LiveBattle, command: types.Recorded, typed: str, ask_choices: bool
    ) -> Asking[Result]:
        session = battle.session
        mode = session.dice_mode
        answers = Answers(bool(mode.ask), mode.side.name if mode.side else None, (), ask_choices)
        run = partial(session.run_asking, command, typed)
        result: Result = yield from self.until_answered(typed, run, answers)
        is_step = isinstance(command, types.Play | types.RuleChange)
        if isinstance(result, Done) or ask_choices:  # `auto` tells of its own failure.
            self.entries.append(result_entry(result, len(session.played) - 1 if is_step else None))
        return result

    def _auto(self, battle: LiveBattle, command: types.Auto, typed: str) -> Asking[None]:
        play = battle.session.auto(command, typed)
        while action := play.next_action():
            text = command_text(action, battle.session.program)
            play.accept((yield from self._run(battle, action, text, ask_choices=False)))
        self.entries.append(result_entry(play.result()))
