"""The battle in hand. Its file is in the worker's folder, and the worker stores what is added."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import partial
from typing import TypedDict

from rich.text import Text

from ...views.diagnostics import diagnostic_view
from ...views.result import Narrator
from .dialogue import Asking, Dialogue
from .entries import LogEntry, entry, result_entry
from .player_view import PlayerView
from .questions import ChoiceData, RollData, question_data
from pennon.grammar.diagnostics import Code, PennonError, problem
from pennon.interpreter.api.play import status as standing
from pennon.interpreter.api.play.live_battle import (
    Answer,
    Answers,
    Done,
    LiveBattle,
    Question,
    Session,
    new_seed,
)
from pennon.interpreter.battle.commands import types

__all__ = ["answer", "cancel", "close", "give", "hide", "proceed", "resume", "start"]

_MOST_ENTRIES = 500  # As many as the page keeps.
_MOST_ENTRIES_RETOLD = 200
_LARGEST_SEED = 2**64


class BattleStatus(TypedDict):
    """`dice` is "auto", "ask", or "ask" and a side. `rules` holds the titles of those in force.

    `numbers` gives, for each recent entry's `step` that stands as told, its command's number.
    Any other is `undone`, or has been run again by `amend`.
    `undo` and `redo` are the commands that those would take back and restore.
    """

    status: standing.StatusAnswer
    played: int
    dice: str
    rules: list[str]
    own_rules: list[str]
    seed: str
    hidden: str | None
    numbers: dict[int, int]
    undone: list[int]
    undo: str | None
    redo: str | None


class Reply(TypedDict):
    """What a call brought about. There is no `standing` until the opening has had its answers.

    A long command is `paused` now and then, to show how far it has got, until told to `proceed`.
    """

    entries: list[LogEntry]
    standing: BattleStatus | None
    question: RollData | ChoiceData | None
    so_far: LogEntry | None
    paused: bool


class _Table:
    def __init__(self) -> None:
        self.battle: LiveBattle | None = None
        self.dialogue = Dialogue()
        self.waiting: tuple[Asking[None], Question | None] | None = None


_table = _Table()


def in_hand() -> LiveBattle:
    if _table.battle is None:
        raise problem(Code.MISSING, "no battle is open")
    return _table.battle


def veil_in_force() -> PlayerView | None:
    return _table.dialogue.veil(_table.battle)


def _recent(session: Session) -> list[tuple[int, Done]]:
    first = max(0, len(session.recorded) - _MOST_ENTRIES)
    return list(enumerate(session.recorded[first:], first))


def _numbers(session: Session) -> dict[int, int]:
    numbers = {id(it.log): number for number, it in enumerate(session.played)}
    steps = ((step, numbers.get(id(done.log))) for step, done in _recent(session))
    return {step: number for step, number in steps if number}


def _undone(session: Session) -> list[int]:
    done: list[int] = []
    undone: list[int] = []
    for step, it in enumerate(session.recorded):
        if isinstance(it.command, types.Undo | types.Redo):
            source, target = (
                (done, undone) if isinstance(it.command, types.Undo) else (undone, done)
            )
            target += source[-it.command.count :][::-1]
            del source[-it.command.count :]
        elif not isinstance(it.command, types.DiceMode):
            done.append(step)
    return undone


def standing_of(battle: LiveBattle, veil: PlayerView | None) -> BattleStatus:
    session = battle.session
    mode, status = session.dice_mode, standing.status_of(session)
    undo, redo = (
        (veil.text(it[-1].text) if veil else it[-1].text) if it else None
        for it in (session.history.undoable, session.history.redoable)
    )
    return BattleStatus(
        status=veil.status(status) if veil else status,
        played=len(session.played) - 1,
        dice=f"ask {mode.side.name}" if mode.side else "ask" if mode.ask else "auto",
        rules=[layer.title for layer in session.program.stack],
        own_rules=battle.own_rules,
        seed=str(session.seed),  # It may not fit a JavaScript number.
        hidden=veil.side if veil else None,
        numbers=_numbers(session),
        undone=_undone(session),
        undo=undo,
        redo=redo,
    )


def _turn() -> Reply:
    dialogue, waiting, veil = _table.dialogue, _table.waiting, veil_in_force()
    entries, dialogue.entries = dialogue.entries, []
    return Reply(
        entries=entries,
        standing=standing_of(_table.battle, veil) if _table.battle else None,
        question=question_data(waiting[1], veil) if waiting and waiting[1] else None,
        so_far=dialogue.so_far if waiting else None,
        paused=waiting is not None and waiting[1] is None,
    )


def _go_on(work: Asking[None], given: Answer = None) -> Reply:
    _table.waiting = None
    try:
        _table.waiting = work, work.send(given)
    except StopIteration:
        _table.dialogue.so_far = None
    return _turn()


def _take_up(battle: LiveBattle) -> None:
    _table.battle, session = battle, battle.session
    veil = veil_in_force()
    warnings = map(diagnostic_view, (*battle.warnings, *session.program.warnings))
    notes = (Text(note, "yellow") for note in session.opening.notes)
    if opening := [*warnings, *Narrator().rest(session.opening), *notes]:
        _table.dialogue.entries.append(entry("", opening, veil=veil))
    _table.dialogue.entries += [
        result_entry(done, step, veil) for step, done in _recent(session)[-_MOST_ENTRIES_RETOLD:]
    ]


def _seed(typed: str | None) -> int:
    if not typed:
        return new_seed()
    if not re.fullmatch("[0-9]{1,29}", typed) or int(typed) > _LARGEST_SEED:
        raise problem(Code.USAGE, f"a seed is a whole number from 0 to {_LARGEST_SEED:,}")
    return int(typed)


def start(scenario: str, rules: list[str], file: str, seed: str | None = None) -> Reply:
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


def resume(file: str, own_rules: Sequence[str] = ()) -> Reply:
    battle = LiveBattle.resume_here(file, own_rules)
    close()
    _take_up(battle)
    return _turn()


def close() -> None:
    if _table.battle:
        _table.battle.close()
    _table.battle, _table.dialogue, _table.waiting = None, Dialogue(), None


def give(line: str) -> Reply:
    """A command that was waiting for an answer is cancelled."""
    _drop()
    return _go_on(_table.dialogue.obey(in_hand(), line))


def answer(text: str) -> Reply:
    """If that cannot be the answer, it raises, and the question stands."""
    work, question = _table.waiting or (None, None)
    if not (work and question):
        raise problem(Code.MISPLACED, "nothing is being asked")
    try:
        given = question.read(text)
    except PennonError as error:
        if veil := veil_in_force():
            raise problem(Code.USAGE, veil.text(error.diagnostics[0].title)) from error
        raise
    return _go_on(work, given)


def proceed() -> Reply:
    work, question = _table.waiting or (None, None)
    return _go_on(work) if work and not question else _turn()


def _drop() -> None:
    if _table.waiting and (so_far := _table.dialogue.so_far):
        told = "Cancelled." if _table.waiting[1] else "Stopped."
        _table.dialogue.entries.append(entry(so_far["typed"], [Text(told, "yellow")]))
    _table.waiting = None


def cancel() -> Reply:
    _drop()
    return _turn()


def hide(side: str | None) -> Reply:
    """Keeps one side's numbers from the players, or nobody's. The whole log is told afresh."""
    battle = in_hand()
    if side is not None and side not in (it.name for it in battle.session.machine.sides):
        raise problem(Code.UNKNOWN_NAME, f"there is no side `{side}`")
    _table.dialogue, _table.waiting = Dialogue(hidden=side), None
    _take_up(battle)
    return _turn()
