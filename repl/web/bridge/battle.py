"""The battle in hand. Its file is in the worker's folder, and the worker stores what is added."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import partial
from typing import Any, TypedDict

from rich.text import Text

from ....grammar.diagnostics import Code, problem
from ....interpreter.api import looking, standing
from ....interpreter.api.play import Answer, Answers, LiveBattle, Question, new_seed
from ...views.diagnostics import diagnostic_view
from ...views.result import Narrator
from .dialogue import Asking, Dialogue, Entry, entry, result_entry
from .questions import ChoiceData, RollData, question_data

__all__ = ["answer", "cancel", "close", "give", "resume", "start"]

_MOST_ENTRIES_RETOLD = 200
_LARGEST_SEED = 2**64


class Standing(TypedDict):
    """`dice` is "auto", "ask", or "ask" and a side. `rules` holds the titles of those in force."""

    status: dict[str, Any]
    played: int
    dice: str
    rules: list[str]
    own_rules: list[str]
    seed: str


class Turn(TypedDict):
    """What a call brought about. There is no `standing` until the opening has had its answers."""

    entries: list[Entry]
    standing: Standing | None
    question: RollData | ChoiceData | None
    so_far: Entry | None


class _Table:
    def __init__(self) -> None:
        self.battle: LiveBattle | None = None
        self.dialogue = Dialogue()
        self.waiting: tuple[Asking[None], Question] | None = None


_table = _Table()


def in_hand() -> LiveBattle:
    if _table.battle is None:
        raise problem(Code.MISSING, "no battle is open")
    return _table.battle


def standing_of(battle: LiveBattle) -> Standing:
    session = battle.session
    mode = session.dice_mode
    return Standing(
        status=looking.data_of(standing.status_of(session)),
        played=len(session.played) - 1,
        dice=f"ask {mode.side.name}" if mode.side else "ask" if mode.ask else "auto",
        rules=[layer.title for layer in session.program.stack],
        own_rules=battle.own_rules,
        seed=str(session.seed),  # It may not fit a JavaScript number.
    )


def _turn() -> Turn:
    dialogue, waiting = _table.dialogue, _table.waiting
    entries, dialogue.entries = dialogue.entries, []
    return Turn(
        entries=entries,
        standing=standing_of(_table.battle) if _table.battle else None,
        question=question_data(waiting[1]) if waiting else None,
        so_far=dialogue.so_far if waiting else None,
    )


def _go_on(work: Asking[None], given: Answer = None) -> Turn:
    _table.waiting = None
    try:
        _table.waiting = work, work.send(given)
    except StopIteration:
        _table.dialogue.so_far = None
    return _turn()


def _take_up(battle: LiveBattle) -> None:
    _table.battle, session = battle, battle.session
    warnings = map(diagnostic_view, (*battle.warnings, *session.program.warnings))
    notes = (Text(note, "yellow") for note in session.opening.notes)
    if opening := [*warnings, *Narrator().rest(session.opening), *notes]:
        _table.dialogue.entries.append(entry("", opening))
    numbers = {id(played.log): number for number, played in enumerate(session.played)}
    _table.dialogue.entries += [
        result_entry(done, numbers.get(id(done.log)))
        for done in session.recorded[-_MOST_ENTRIES_RETOLD:]
    ]


def _seed(typed: str | None) -> int:
    if not typed:
        return new_seed()
    if not re.fullmatch("[0-9]{1,29}", typed) or int(typed) > _LARGEST_SEED:
        raise problem(Code.USAGE, f"a seed is a whole number from 0 to {_LARGEST_SEED:,}")
    return int(typed)


def start(scenario: str, rules: list[str], file: str, seed: str | None = None) -> Turn:
    """If it raises, the battle in hand is as it was. So too with `resume`."""
    run, answers = (
        partial(LiveBattle.start, scenario, rules, _seed(seed)),
        Answers(ask_choices=True),
    )
    opened = run(answers)

    def work() -> Asking[None]:
        battle: LiveBattle = (
            opened
            if isinstance(opened, LiveBattle)
            else (yield from _table.dialogue.until_answered("", run, answers))
        )
        battle.record(file)
        _take_up(battle)

    close()
    return _go_on(work())


def resume(file: str, own_rules: Sequence[str] = ()) -> Turn:
    battle = LiveBattle.resume_here(file, own_rules)
    close()
    _take_up(battle)
    return _turn()


def close() -> None:
    if _table.battle:
        _table.battle.close()
    _table.battle, _table.dialogue, _table.waiting = None, Dialogue(), None


def give(line: str) -> Turn:
    """A command that was waiting for an answer is dropped."""
    return _go_on(_table.dialogue.obey(in_hand(), line))


def answer(text: str) -> Turn:
    """If that cannot be the answer, it raises, and the question stands."""
    if not _table.waiting:
        raise problem(Code.MISPLACED, "nothing is being asked")
    work, question = _table.waiting
    return _go_on(work, question.read(text))


def cancel() -> Turn:
    if _table.waiting and (so_far := _table.dialogue.so_far):
        _table.dialogue.entries.append(entry(so_far["typed"], [Text("Cancelled.", "yellow")]))
    _table.waiting = None
    return _turn()
