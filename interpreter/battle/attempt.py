"""One run of one recorded command: it finds the dice, plays, and gathers what came of it."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from ...grammar.diagnostics import Code, PennonError, problem
from ...grammar.source import Source
from ..backends.python import open_machine
from ..checker.check import check
from ..commands import types
from ..commands.arguments import Reader
from ..commands.table import PLAYS, command_text, read_command, spelt
from ..commands.types import Play, RuleChange
from ..runtime.snapshot import Snapshot
from ..scenarios.scenario import Scenario
from ..sources.files import Files
from ..sources.layers import Stack
from ..values.dice import Roll
from . import rule_changes
from .dice import CommandDice, Fallback, reusing
from .history import History, PlayedCommand
from .questions import Answers, Asker
from .results import Done
from .seeding import SeededDice, any_seeded
from .surprises import surprises_of_set
from .transaction import Transaction


class Script(NamedTuple):
    """What a transcript supplies in place of the dice and the disk. Rolls are taken from it."""

    rolls: deque[Roll]
    stack: Stack = ()


class Attempt:
    """It adds to the history as it goes. If it raises, the session takes all of that back."""

    def __init__(
        self,
        history: History,
        scenario: Scenario,
        dice: SeededDice,
        answers: Answers,
        script: Script | None,
    ) -> None:
        self.history, self.scenario, self.dice, self.script = history, scenario, dice, script
        self.done = Done()
        self.fresh: Fallback | None = None  # In place of each command's usual dice.
        self._asker = Asker(answers)
        self._dice_used: list[CommandDice] = []

    @property
    def rolls(self) -> list[Roll]:
        """All that were made, even for a command that `amend` then dropped: a replay needs them."""
        return [roll for dice in self._dice_used for roll in dice.rolls]

    def _dice(
        self, side: str | None, calls: types.Calls = (), kept: Sequence[Roll] = ()
    ) -> CommandDice:
        played = self.history.played
        own = self.fresh or self.dice.for_command(played[-1].throws + 1 if played else 0)
        fresh = self._asker.rolls(side, own)
        script = self.script.rolls if self.script else None
        self._dice_used.append(CommandDice(reusing(kept, fresh) if kept else fresh, calls, script))
        return self._dice_used[-1]

    def _report(self, played: PlayedCommand) -> None:
        done = self.done
        done.text, done.log, done.said, done.notes = (
            played.text,
            played.log,
            played.said,
            played.notes,
        )

    def open(self, stack: Stack, snapshot: Snapshot) -> None:
        dice = self._dice(None)
        machine = open_machine(check(stack), snapshot, dice)
        self.history.add(None, "", machine, dice.rolls)

    # Plays

    def _carry_out(self, play: Play, kept: Sequence[Roll]) -> PlayedCommand:
        history, machine = self.history, self.history.machine
        transaction = Transaction(machine, play, history.shield)
        side = transaction.side
        dice = self._dice(side.name if side else None, play.calls, kept)
        bare = replace(play, calls=()) if play.calls else play
        try:
            transaction.run(dice)
            if isinstance(play, types.SetField):
                machine.notes += surprises_of_set(machine, play)
            return history.add(bare, command_text(bare, machine.program), machine, dice.rolls)
        except BaseException:
            transaction.take_back()
            raise

    def play(self, play: Play, kept: Sequence[Roll] = ()) -> None:
        self._report(self._carry_out(play, kept))
        if play.calls:
            self.done.text = command_text(play, self.history.machine.program)
            self.done.unused = self._dice_used[-1].unused

    # Changes of rules

    def _switch(self, change: RuleChange, stack: Stack, kept: Sequence[Roll]) -> PlayedCommand:
        """The battle moves to a new machine. The old one is left as it is, for `undo`."""
        old, dice = self.history.machine, self._dice(None, kept=kept)
        machine = open_machine(check(stack), old.snapshot(), dice)
        return self.history.add(change, command_text(change, old.program), machine, dice.rolls)

    def change_rules(self, change: RuleChange, files: Files | None) -> None:
        old, done = self.history.machine.program, self.done
        if self.script:
            stack = self.script.stack
        else:
            stack = rule_changes.stack_after(change, old.stack, files) if files else ()
        if not stack:
            raise problem(Code.MISSING, "the rules that this loads are missing")
        self._report(self._switch(change, stack, ()))
        new = self.history.machine.program
        done.stack, done.said = stack, (*done.said, *rule_changes.differences(old, new))
        done.notes = (*done.notes, *(f"Warning: {warning}" for warning in new.warnings))
        if isinstance(change, types.Reload) and not self.script:
            done.notes = (*done.notes, *rule_changes.unread(stack))

    # Undo and redo

    def retrace(self, command: types.Undo | types.Redo) -> None:
        history, undoing = self.history, isinstance(command, types.Undo)
        revisions = history.retraced_by(command)
        if len(revisions) < command.count:
            there = f"are only {len(revisions)}" if revisions else "is nothing"
            raise problem(Code.USAGE, f"there {there} to {'undo' if undoing else 'redo'}")
        self.done.text = command_text(command, history.machine.program)
        self.done.said = [f"{'Undid' if undoing else 'Redid'}: {it.text}" for it in revisions]
        for revision in revisions:
            history.splice(revision.keep, revision.removed if undoing else revision.added)

    # Playing again

    def _again(self, old: PlayedCommand, stack: Stack | None) -> PlayedCommand:
        machine, command = self.history.machine, old.command
        if isinstance(command, RuleChange):
            assert stack
            return self._switch(command, stack, old.rolls)
        if old.machine.program.stack != machine.program.stack:
            # Under other rules the same words may stand for other values, or for none.
            reader = Reader(machine, self.scenario, exactly=True)
            again = read_command(Source("", old.text), reader, PLAYS, shortened=False)
            assert isinstance(again, Play)
            command = again
        assert command
        return self._carry_out(command, old.rolls)

    def repeat(self, old: PlayedCommand, stack: Stack | None) -> None:
        """Play a command from another battle, with its dice where they fit."""
        self._report(new := self._again(old, stack))
        _keep_count(new, old)

    def amend(self, command: types.Amend) -> None:
        history, done, number = self.history, self.done, command.number
        rules, old = history.machine.program, history.played[number - 1 :]
        if any_seeded(roll for it in old[1:] for roll in it.rolls):
            self.fresh = self.dice.beside_kept("amend", len(history.undoable))
        history.splice(number, ())
        self.play(command.correction, old[1].rolls)
        _keep_count(history.played[-1], old[1])
        done.text = f"{spelt('amend', rules)} {number} {done.text}"
        notes = [self._rerun(number + n - 1, old[n - 1], old[n]) for n in range(2, len(old))]
        if (stack := history.machine.program.stack) != rules.stack:
            notes.append(f"The rules in force are now {' + '.join(it.title for it in stack)}.")
        done.notes = (*done.notes, *filter(None, notes))

    def _rerun(self, number: int, previous: PlayedCommand, old: PlayedCommand) -> str:
        """Play a command again after an earlier one was amended, and say what differs."""
        stack = None
        if isinstance(old.command, RuleChange):
            before, after, now = (it.machine.program.stack for it in (previous, old, self.history))
            stack = rule_changes.repeated(before, after, now)
        try:
            new = self._again(old, stack)
        except PennonError as error:
            return f"Dropped {number}, {old.text}: {error.diagnostics[0].title}"
        _keep_count(new, old)
        if (new.said, new.rolls) == (old.said, old.rolls):
            return ""
        return f"{number}, {old.text}, now goes: {' '.join(new.said) or 'silently'}"


def _keep_count(new: PlayedCommand, old: PlayedCommand) -> None:
    """However few commands now roll, the next must not draw the numbers behind kept rolls."""
    if any_seeded(new.rolls):
        new.throws = max(new.throws, old.throws)
