"""The battle in hand. Its file is in the worker's folder, and the worker stores what is added."""

from __future__ import annotations

import re
from contextlib import AbstractContextManager, nullcontext, suppress
from functools import partial
from time import monotonic
from typing import TypedDict

from ...views.queries import answer_view
from ...views.result import account_view
from .blocks import blocks, without_columns
from .numbering import numbers_of, undone_steps
from .viewing import LogEntry, PlayersScene, Scene, View, players_scene
from pennon.grammar import counts
from pennon.grammar.diagnostics import Code, PennonError, problem
from pennon.interpreter.api.forms.field_spec import rules_for_a_roster
from pennon.interpreter.api.play import account, asking, dispatcher, reference
from pennon.interpreter.api.play.live_battle import LiveBattle, Ref, new_seed
from pennon.interpreter.api.play.secret_filter import SecretFilter
from pennon.interpreter.api.play.side_filter import SideFilter
from pennon.interpreter.api.roles import Note, Role
from pennon.interpreter.battle.commands import types
from pennon.interpreter.battle.commands.registry import command_text
from pennon.interpreter.battle.session.questions import Answer, Answers
from pennon.interpreter.battle.session.results import (
    Dialogue,
    Done,
    NeedsInput,
    Result,
    Step,
    until_answered,
)

__all__ = [
    "answer", "cancel", "close", "give", "hide", "proceed", "resume", "retake", "seen_by", "start",
]  # fmt: skip

_MOST_ENTRIES = 500  # As many as the page keeps.
_MOST_ENTRIES_RETOLD = 200
_SECONDS_BETWEEN_PAUSES = 0.5
_IN_PROSE = reference.HelpAnswer | reference.CommandHelp | reference.RulesAnswer


class BattleStatus(Scene):
    """`dice` is "auto", "ask", or "ask" and a side. `rules` holds the titles of those in force.

    `numbers` gives, for each recent entry's `step` that stands as told, its command's number.
    Any other is `undone`, or has been run again by `amend`.
    `undo` and `redo` are the commands that those would take back and restore.
    The `computer` plays those sides. Only the `viewer` has its secrets shown, if there is one.
    """

    computer: list[str]
    computers_turn: bool
    viewer: str | None
    played: int
    dice: str
    rules: list[str]
    rule_files: list[str]
    own_rules: list[str]
    seed: str
    hidden: str | None
    numbers: dict[int, int]
    undone: list[int]
    undo: str | None
    redo: str | None


class Unfinished(TypedDict):
    """A command that is at a question, with the `answers` that it has had, for `retake`.

    It was given after so many `steps` of the record; perhaps as one of the `line`'s own actions.
    """

    line: str
    action: str
    answers: list[str]
    steps: int


class Reply(TypedDict):
    """What a call brought about. There is no `standing` until the opening has had its answers.

    A long command is `paused` now and then, to show how far it has got, until told to `proceed`.
    """

    entries: list[LogEntry]
    standing: BattleStatus | None
    question: asking.RollData | asking.ChoiceData | None
    so_far: LogEntry | None
    paused: bool
    unfinished: Unfinished | None


class _Table:
    """`entries` gathers what the page has yet to be sent. `hidden` names a side, if one is.

    A dialogue is `waiting` at a question or a pause, in the `line` that was given; `action` is the
    command that is asking, which may be one of `auto`'s.
    """

    def __init__(self) -> None:
        self.clear()

    def clear(self) -> None:
        self.battle: LiveBattle | None = None
        self.hidden: str | None = None
        self.viewer: str | None = None
        self.entries: list[LogEntry] = []
        self.waiting: tuple[Dialogue[None], Step] | None = None
        self.line = self.action = ""
        self.answers: list[str] = []


_table = _Table()


def in_hand() -> LiveBattle:
    if _table.battle is None:
        raise problem(Code.MISSING, "no battle is open")
    return _table.battle


def side_filter() -> SideFilter | None:
    return None if _table.hidden is None else SideFilter(in_hand().session, _table.hidden)


def view() -> View:
    battle = _table.battle
    if not battle or _table.viewer is None:
        return View(side_filter(), battle.computers_secrets if battle else None)
    machine = battle.session.machine
    others = [it.name for it in machine.sides if it.name != _table.viewer]
    return View(secrets=SecretFilter(machine, others, is_shared=True))


def unseen(action: str | None = None) -> AbstractContextManager[None]:
    return seen.secret.unseen(action) if (seen := side_filter()) else nullcontext()


def _tell(result: Result) -> LogEntry:
    _table.entries.append(entry := view().result_entry(result, len(in_hand().session.recorded) - 1))
    return entry


def seen_by(side: str) -> PlayersScene:
    """For another window, which must be sent nothing that this side may not know."""
    return players_scene(in_hand().session, side)


def _standing(battle: LiveBattle) -> BattleStatus:
    session, dice, seen = battle.session, battle.dice, view()
    undo, redo = (
        seen.typed(it[-1].text) if it else None
        for it in (session.history.undoable, session.history.redoable)
    )
    return BattleStatus(
        **seen.scene(session),
        computer=session.computers_sides,
        computers_turn=session.is_computers_turn,
        viewer=_table.viewer,
        played=len(session.played) - 1,
        dice=f"ask {dice.side.name}" if dice.side else "ask" if dice.ask else "auto",
        rules=[layer.title for layer in session.program.stack],
        rule_files=rules_for_a_roster(session.program),
        own_rules=battle.own_rules,
        seed=str(session.seed),  # It may not fit a JavaScript number.
        hidden=_table.hidden,
        numbers=numbers_of(session, max(0, len(session.recorded) - _MOST_ENTRIES)),
        undone=undone_steps(session),
        undo=undo,
        redo=redo,
    )


# Running a line


def _reply() -> Reply:
    seen, entries, _table.entries = side_filter(), _table.entries, []
    standing = _standing(_table.battle) if _table.battle else None
    reply = Reply(
        entries=entries,
        standing=standing,
        question=None,
        so_far=None,
        paused=False,
        unfinished=None,
    )
    match _table.waiting:
        case _, NeedsInput() as stop:
            reply["question"] = (seen.question if seen else asking.question_data)(stop.question)
            reply["so_far"] = view().entry(_table.action, account.story_lines(stop))
            if _table.battle:
                steps = len(_table.battle.session.recorded)
                reply["unfinished"] = Unfinished(
                    line=_table.line, action=_table.action, answers=[*_table.answers], steps=steps
                )
        case _, _:
            reply["so_far"], reply["paused"] = view().entry(_table.line), True
    return reply


def _go_on(dialogue: Dialogue[None], given: Answer = None) -> Reply:
    """To its end, to a question, or until the page is due to catch up."""
    _table.waiting, began = None, monotonic()
    with suppress(StopIteration):
        step = dialogue.send(given)
        while not isinstance(step, NeedsInput):
            if isinstance(step, Done):
                if step.text or not isinstance(step.command, types.Computer):
                    _tell(step)
                if in_hand().session.is_computers_turn:  # Each move is shown before it thinks.
                    break
            else:
                _table.action, _table.answers = step.text, []
                if monotonic() - began > _SECONDS_BETWEEN_PAUSES:
                    break
            step = next(dialogue)
        _table.waiting = dialogue, step
    return _reply()


def _refuse_folders(command: types.Command) -> None:
    """The page keeps one folder of files."""
    if isinstance(command, types.Export) and re.search(r"[/\\]|^~", command.file):
        title = "there are no folders in the browser"
        raise problem(Code.FILE, title, hint="give a name such as survivors.yaml")


def _run(battle: LiveBattle, line: str) -> Dialogue[None]:
    front_end = dispatcher.FrontEnd(
        at_table=True,
        asks_choices=True,
        side_filter=side_filter(),
        secrets=view().secrets,
        on_command=_refuse_folders,
        effort=None,
    )
    result, answer = yield from dispatcher.run_line(battle, line, front_end)
    is_told = isinstance(result.command, types.Auto | None)  # By its actions; or it was blank.
    if not is_told or result.error or result.notes:
        entry = _tell(result)
        if answer is not None:
            shown = answer_view(answer)
            entry["blocks"][:0] = blocks(
                without_columns(shown) if isinstance(answer, _IN_PROSE) else shown
            )
        if isinstance(result.command, types.Export):
            entry["blocks"] += blocks(["It is among your files, on the Battles screen."])
    if _table.entries:
        notices = (Note(notice, Role.WARNING) for notice in battle.edited_rules())
        _table.entries[-1]["blocks"] += blocks(account_view(notices))


def _take_up(battle: LiveBattle) -> None:
    _table.battle, session = battle, battle.session
    opening = [*battle.warnings, *session.program.warnings, *account.of_opening(session.opening)]
    if (entry := view().entry("", opening))["blocks"]:
        _table.entries.append(entry)
    retold = [*enumerate(session.recorded)][-_MOST_ENTRIES_RETOLD:]
    seen = view()
    _table.entries += [seen.result_entry(done, step) for step, done in retold]


def start(
    scenario: str,
    rules: list[str],
    file: str,
    seed: str | None = None,
    computer: list[str] | None = None,
    strength: types.Strength = types.Strength.NORMAL,
) -> Reply:
    """If it raises, the battle in hand is as it was. So too with `resume`."""
    number = counts.SEED.read_for("the seed", seed) if seed else new_seed()
    run = partial(LiveBattle.start, scenario, rules, number)
    opened = run(answers := Answers(ask_choices=True))

    def opening() -> Dialogue[None]:
        battle = opened
        if not isinstance(battle, LiveBattle):
            battle = yield from until_answered(run, answers)
        battle.record(file)
        if computer:  # Before anything is told, since the opening may deal its hand.
            sides = tuple(Ref("side", it) for it in computer)
            wanted = types.Computer(sides, types.Strength(strength))
            battle.session.choose_computer(wanted, command_text(wanted, battle.session.program))
        _take_up(battle)

    close()
    return _go_on(opening())


def resume(file: str, own_rules: dict[str, str] | None = None) -> Reply:
    """For each of the user's files that it has had in force, `own_rules` gives its name now."""
    if _table.battle and _table.battle.shown_path == file:
        close()  # It is being opened afresh.
    battle = LiveBattle.resume_here(file, own_rules or {})
    close()
    _take_up(battle)
    return _reply()


def retake(unfinished: Unfinished) -> Reply:
    """Brings a command back to the question that it was at, unless the battle has moved on."""
    if unfinished["steps"] != len(in_hand().session.recorded):
        return _reply()
    if unfinished["line"] != unfinished["action"]:
        stopped = Note("Stopped when the page was closed, after this action.", Role.WARNING)
        _table.entries.append(view().entry(unfinished["line"], [stopped]))
    _table.entries = give(unfinished["action"])["entries"]
    with suppress(PennonError):  # An answer that no longer fits is asked for again.
        for text in unfinished["answers"]:
            _table.entries = answer(text)["entries"]
    return _reply()


def close() -> None:
    if _table.battle:
        _table.battle.close()
    _table.clear()


def give(line: str) -> Reply:
    """A command that was waiting for an answer is cancelled."""
    _drop()
    _table.line = _table.action = line.strip()
    _table.answers = []
    return _go_on(_run(in_hand(), line))


def answer(text: str) -> Reply:
    """If that cannot be the answer, it raises, and the question stands."""
    dialogue, step = _table.waiting or (None, None)
    if not (dialogue and isinstance(step, NeedsInput)):
        raise problem(Code.MISPLACED, "nothing is being asked")
    try:
        given = step.question.read(text)
    except PennonError as error:
        if seen := side_filter():  # Its hint may list all that the dice can show.
            raise problem(Code.USAGE, seen.text(error.diagnostics[0].title)) from error
        raise
    _table.answers.append(text)
    return _go_on(dialogue, given)


def proceed() -> Reply:
    dialogue, step = _table.waiting or (None, None)
    return _go_on(dialogue) if dialogue and not isinstance(step, NeedsInput) else _reply()


def _drop() -> None:
    if _table.waiting:
        is_asking = isinstance(_table.waiting[1], NeedsInput)
        typed, told = (_table.action, "Cancelled.") if is_asking else (_table.line, "Stopped.")
        _table.entries.append(view().entry(typed, [Note(told, Role.WARNING)]))
    _table.waiting = None


def cancel() -> Reply:
    _drop()
    return _reply()


def hide(side: str | None, viewer: str | None = None) -> Reply:
    """Keeps one side's numbers from the players, or nobody's. The whole log is told afresh.

    With a `viewer`, the other sides' secrets are kept.
    """
    battle = in_hand()
    if side is not None and side not in (it.name for it in battle.session.machine.sides):
        raise problem(Code.UNKNOWN_NAME, f"there is no side `{side}`")
    _table.hidden, _table.viewer, _table.entries = side, viewer, []
    _take_up(battle)
    return _reply()
