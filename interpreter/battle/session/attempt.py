"""One run of one recorded command: it finds the dice, plays, and gathers what came of it."""

from __future__ import annotations

from collections import deque
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from ...compiler.checker.check import check
from ...compiler.lowering.mode import Mode
from ...compiler.sources.files import Files
from ...compiler.sources.layers import Stack
from ...engine.backends.python import new_machine
from ...engine.runtime.machine import Machine
from ...engine.runtime.piece import Piece
from ...engine.runtime.snapshot import Snapshot
from ...engine.runtime.state import DEFAULT_ANSWERS
from ...engine.runtime.turns import turn_of
from ...values.dice import Roll
from ...values.records import Record
from ..commands import types
from ..commands.arguments import CommandReader
from ..commands.registry import PLAYS, command_name, command_text, older_rules, read_command
from ..commands.types import Play, RuleChange
from ..scenarios.scenario import Scenario
from . import rule_changes
from .answers import Answered, CommandAnswers, keeping
from .command_warnings import surprises_of
from .dice import CommandDice, Fallback, reusing
from .history import History, PlayedCommand
from .questions import Answers, Asker, RollWanted, Unanswered
from .references import Aliases, as_recorded, mapped, references_of
from .results import Done, Events
from .roll_preview import certain_refusal, needed, refuse_untaken
from .seeding import SeededDice, any_seeded
from .transaction import Transaction, side_of_first
from pennon.grammar import limits
from pennon.grammar.diagnostics import Code, PennonError, problem
from pennon.grammar.editions import Edition
from pennon.grammar.source import Source
from pennon.grammar.text import fold


class Script(NamedTuple):
    """What a transcript supplies in place of the dice, the players and the disk. It is used up."""

    rolls: deque[Roll]
    answers: deque[Answered]
    stack: Stack = ()
    edition: Edition = Edition.CURRENT


Supplies = tuple[CommandDice, CommandAnswers]  # Of one command.
_NOTHING_KEPT = Events()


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
        self.edition = script.edition if script else Edition.CURRENT  # Of the command in hand.
        self.done = Done(edition=self.edition)
        self.fresh: Fallback | None = None  # In place of each command's usual dice.
        self._asker, self._aliases = Asker(answers), Aliases()
        self._used: list[Supplies] = []

    @property
    def rolls(self) -> list[Roll]:
        """All that were made, even for a command that `amend` then dropped: a replay needs them."""
        return [roll for dice, _ in self._used for roll in dice.rolls]

    @property
    def answered(self) -> list[Answered]:
        return [it for _, answers in self._used for it in answers.answered]

    def run(self, command: types.Recorded, files: Files | None) -> None:
        if isinstance(command, Play):
            self._play(command)
        elif isinstance(command, RuleChange):
            self._change_rules(command, files)
        elif isinstance(command, types.Amend):
            self._amend(command)
        else:
            self._retrace(command)

    def finish(self, keep: int, outcome_before: str | None) -> None:
        """Fill in `done`, for a command that has left the first `keep` as they were."""
        history, done = self.history, self.done
        if len(done.text) > limits.COMMAND_LENGTH:  # It could not be read back.
            limit = f"the limit of {limits.COMMAND_LENGTH:,} characters"
            raise problem(Code.LIMIT, f"with its names in full, this command is past {limit}")
        done.rolls, done.outcome = self.rolls, history.outcome
        done.answers = [answer for _, answers in self._used for answer in answers.answered]
        done.decided = done.outcome not in (None, outcome_before)
        done.reopened = outcome_before is not None and done.outcome is None
        if isinstance(done.command, Play | RuleChange):
            done.changes = history.played[keep].changes
        else:  # Release 1 lost track of a renamed piece that was made afresh.
            is_old = done.edition is Edition.RELEASE_1
            done.changes = history.changes_since_mark(None if is_old else self._aliases.in_ref)

    def _side_of(self, acting: Piece | None, subject: str) -> str | None:
        """A roll that is no piece's own is the command's; or in bookkeeping, that turn's."""
        if self.history.played:
            machine = self.history.machine
            turn, sequence = turn_of(machine), machine.program.sequence
            if roller := machine.by_key.get(fold(subject)) or machine.side_named(subject):
                acting = side_of_first(machine, (roller,))
            elif turn and sequence and not (turn.phase.actions or sequence.loose):
                acting = turn.side or acting
        return acting.name if acting else None

    def _supplies(
        self, machine: Machine, kept: Events, play: Play | None = None, side: Piece | None = None
    ) -> Supplies:
        played, script = self.history.played, self.script
        own = self.fresh or self.dice.for_command(played[-1].throws + 1 if played else 0)
        side_of = partial(self._side_of, side)
        fresh, chooser = self._asker.rolls(side_of, own), self._asker.choices(side_of)
        dice = CommandDice(
            reusing(kept.rolls, fresh) if kept.rolls else fresh,
            play.calls if play else (),
            script.rolls if script else None,
        )
        renamed = partial(self._aliases.in_text, machine)
        answers = CommandAnswers(
            play.answers if play else (),
            keeping(kept.answers, chooser, machine, renamed) if kept.answers else chooser,
            script.answers if script else None,
        )
        self._used.append((dice, answers))
        return dice, answers

    def _report(self, played: PlayedCommand) -> None:
        done = self.done
        done.text, done.log = played.text, played.log
        done.said, done.notes = played.said, played.notes

    def _open(
        self, change: RuleChange | None, text: str, stack: Stack, snapshot: Snapshot, kept: Events
    ) -> PlayedCommand:
        machine = new_machine(check(stack), Mode.TABLE)
        machine.dice, machine.answers = dice, answers = self._supplies(machine, kept)
        with machine.as_in(self.edition):
            try:
                with machine.explaining_faults():
                    machine.open(snapshot)
            except Unanswered as stop:
                stop.said, stop.log = machine.said, machine.log
                raise
            machine.answers = DEFAULT_ANSWERS
            return self.history.add(change, text, machine, dice.rolls, answers.answered)

    def open(self, stack: Stack, snapshot: Snapshot, kept: Events | None) -> None:
        self.edition = kept.edition if kept else self.edition
        self._open(None, "", stack, snapshot, kept or _NOTHING_KEPT)

    # Plays

    def _carry_out(self, play: Play, kept: Events) -> PlayedCommand:
        with self.history.machine.as_in(self.edition):
            return self._transact(play, kept)

    def _transact(self, play: Play, kept: Events) -> PlayedCommand:
        history, machine = self.history, self.history.machine
        transaction = Transaction(machine, play, history.shield)
        dice, answers = self._supplies(machine, kept, play, transaction.side)
        bare = replace(play, calls=(), answers=()) if play.calls or play.answers else play
        with machine.explaining_faults():
            references = references_of(machine, bare)
        try:
            transaction.run(dice, answers)
            machine.notes += surprises_of(machine, play)
            text = command_text(bare, machine.program)
            played = history.add(bare, text, machine, dice.rolls, answers.answered)
            played.references = references
            return played
        except Unanswered as stop:
            self._look_ahead(stop, transaction)
            raise
        except BaseException:
            transaction.take_back()
            raise

    def _look_ahead(self, stop: Unanswered, transaction: Transaction) -> None:
        """Nothing is asked for a command that will be refused, and a roll says what it needs."""
        stop.said, stop.log = tuple(transaction.machine.said), transaction.machine.log[:]
        # One that `amend` runs again is recorded even if it is refused, and needs its real dice.
        is_first = not self._asker.has_asked and len(self._used) == 1
        if is_first and (refusal := certain_refusal(transaction)):
            transaction.machine.log[:] = stop.log  # `why` must not tell of made-up dice.
            raise refusal
        if isinstance(wanted := stop.question, RollWanted):
            dice, answers = self._used[-1]
            need = needed(transaction, dice.rolls, answers.answered, wanted.throw)
            typed = transaction if len(self._used) == 1 else None
            stop.question = wanted._replace(need=need, transaction=typed, earlier=dice.rolls)

    def _play(self, play: Play, kept: Events = _NOTHING_KEPT) -> None:
        if not self.script:
            with self.history.machine.explaining_faults():
                play = as_recorded(self.history.machine, play)
        if self._asker.has_asked:
            play = replace(play, one_offs=(*play.one_offs, *self._asker.one_offs))
        elif not self.script:
            refuse_untaken(self.history.machine, play, self.history.shield)
        self._report(self._carry_out(play, kept))
        done, (dice, answers) = self.done, self._used[-1]
        if play.calls or play.answers:
            done.text = command_text(play, self.history.machine.program)
        done.unused, done.unused_one_offs = dice.unused, dice.unused_one_offs
        done.unused_answers = answers.unused

    # Changes of rules

    def _switch(self, change: RuleChange, stack: Stack, kept: Events) -> PlayedCommand:
        """The battle moves to a new machine. The old one is left as it is, for `undo`."""
        old = self.history.machine
        return self._open(change, command_text(change, old.program), stack, old.snapshot(), kept)

    def _change_rules(self, change: RuleChange, files: Files | None) -> None:
        old, done = self.history.machine.program, self.done
        if self.script:
            stack = self.script.stack
        else:
            stack = rule_changes.stack_after(change, old.stack, files) if files else ()
        if not stack:
            raise problem(Code.MISSING, "the rules that this loads are missing")
        self._report(self._switch(change, stack, _NOTHING_KEPT))
        new = self.history.machine.program
        done.program, done.said = new, (*done.said, *rule_changes.differences(old, new))
        done.notes = (*done.notes, *(f"Warning: {warning}" for warning in new.warnings))
        if isinstance(change, types.Reload) and not self.script:
            done.notes = (*done.notes, *rule_changes.unread(stack))

    # Undo and redo

    def _retrace(self, command: types.Undo | types.Redo) -> None:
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
        machine, command, self.edition = self.history.machine, old.command, old.edition
        if isinstance(command, RuleChange):
            assert stack
            return self._switch(command, stack, old)
        assert command
        assert old.references
        kept = Events(rolls=self._aliases.rolls_of(machine, old), answers=old.answers)
        if self.done.edition is Edition.RELEASE_1:  # Its `amend` went by a command's words alone.
            return self._carry_out(self._reread(mapped(command, self._aliases.in_ref), old), kept)
        with machine.explaining_faults():
            play = self._reread(self._aliases.play_of(machine, old.references, old.log), old)
            play = old.references.relabelled(machine, play)
        return self._carry_out(play, kept)

    def _reread(self, play: Play, old: PlayedCommand) -> Play:
        """Under other rules the same words may stand for other values, or for none."""
        machine, program = self.history.machine, old.machine.program
        if program.stack == machine.program.stack:
            return play
        play = mapped(play, lambda it: machine.attach(it) if isinstance(it, Record) else it)
        line = Source("", command_text(play, program))
        reader = CommandReader(machine, self.scenario, exactly=True)
        with machine.as_in(old.edition):
            again = read_command(line, reader, PLAYS, shortened=False)
        assert isinstance(again, Play)
        return again

    def repeat(self, old: PlayedCommand, stack: Stack | None) -> None:
        """Play a command from another battle, with its dice and answers where they fit."""
        self._report(new := self._again(old, stack))
        self.done.edition = old.edition
        if stack:
            self.done.program = new.machine.program  # Its record must hold the rules.
        _keep_count(new, old)

    def _amend(self, command: types.Amend) -> None:
        history, done, number = self.history, self.done, command.number
        rules, old = history.machine.program, [*history.played]
        later = range(number, len(old))
        is_stale = old[number].machine.program.stack != rules.stack
        advice = [older_rules(number, rules)] if is_stale and command.correction else []
        if any_seeded(roll for n in later for roll in old[n].rolls):
            self.fresh = self.dice.beside_kept("amend", len(history.undoable))
        history.splice(number, ())
        if command.correction:
            done.notes = advice  # For a refusal, which may be the older rules' doing.
            self._play(command.correction, old[number])
            self._aliases.follow(old[number].command, command.correction)
            _keep_count(history.played[-1], old[number])
            done.text, again = f"{command_name('amend', rules)} {number} {done.text}", [*later[1:]]
        elif is_stale:
            moved = [n for n in later if isinstance(old[n].command, RuleChange)]
            done.text = command_text(command, rules)
            done.said = [f"{n}, {old[n].text}, is now {at}." for at, n in enumerate(moved, number)]
            again = sorted(later, key=lambda n: n not in moved)
        else:
            raise problem(Code.USAGE, f"the rules have not changed since command {number}")
        notes = [self._rerun(n, old[n - 1], old[n]) for n in again]
        if (stack := history.machine.program.stack) != rules.stack:
            notes.append(f"The rules in force are now {' + '.join(it.title for it in stack)}.")
        done.notes = (*done.notes, *filter(None, notes), *advice)

    def _rerun(self, number: int, previous: PlayedCommand, old: PlayedCommand) -> str:
        """Play a command again after an earlier one was amended, and say what differs."""
        stack = None
        if isinstance(old.command, RuleChange):
            before, after, now = (it.machine.program.stack for it in (previous, old, self.history))
            stack = rule_changes.repeated(before, after, now)
        try:
            new = self._again(old, stack)
        except PennonError as error:
            self._aliases.follow(old.command, None)
            return f"Dropped {number}, {old.text}: {error.diagnostics[0].title}"
        _keep_count(new, old)
        self._aliases.follow(old.command, new.command)
        if self.done.edition is not Edition.RELEASE_1:
            self._aliases.forget_arrivals(old.changes)
        if (new.said, new.rolls, new.answers) == (old.said, old.rolls, old.answers):
            return ""
        told = [*(f"{it.question} {it.label}." for it in new.answers), *new.said]
        return f"{number}, {old.text}, now goes: {' '.join(told) or 'silently'}"


def _keep_count(new: PlayedCommand, old: PlayedCommand) -> None:
    """However few commands now roll, the next must not draw the numbers behind kept rolls."""
    if any_seeded(new.rolls):
        new.throws = max(new.throws, old.throws)
