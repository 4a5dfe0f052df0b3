"""A battle in progress. Every command goes through `Session`, whoever typed or recorded it."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from ...compiler.checker.check import check
from ...compiler.program.declarations import Program
from ...compiler.sources.files import Files
from ...compiler.sources.layers import Stack
from ...engine.runtime.machine import Machine
from ...engine.runtime.trace import Log
from ...engine.runtime.turns import side_to_act
from ...values.plain import plain, text_of
from ..commands import types
from ..commands.arguments import CommandReader
from ..commands.formulas import formula, roll_formula
from ..commands.registry import RECORDED, command_text, read_command
from ..commands.types import BattleCommand, Recorded
from ..scenarios.deploy import deploy
from ..scenarios.scenario import Scenario
from .attempt import Attempt, Script
from .auto import AutoPlay, Player
from .dice import CommandDice, Fallback
from .history import History, PlayedCommand, Revision
from .questions import Answers, Unanswered
from .results import (
    AutoAction,
    Dialogue,
    Done,
    Events,
    NeedsInput,
    Result,
    converse,
    unsuccessful,
    until_answered,
)
from .seeding import SeededDice, new_seed
from pennon.grammar.command import command_source
from pennon.grammar.diagnostics import PennonError

_NO_QUESTIONS = Answers()


class LastTried(NamedTuple):
    """What a bare `why` explains."""

    text: str
    log: Log
    is_formula: bool = False


class Session:
    """`recorded` holds what came of each command that belongs in a transcript, `undo` included.

    Each of the `listeners` hears of one before it is returned; if one raises, it is taken back.
    `dice` replaces the seed as the source of rolls. `script`, `answers`, and the dice and answers
    `kept` from another battle serve the opening, which raises `Unanswered` if it has a question.
    `dice_mode` is for a front end to follow: it says which rolls the table wants to be asked for.
    So is `computer`.
    """

    def __init__(
        self,
        scenario: Scenario,
        stack: Stack,
        seed: int | None = None,
        *,
        files: Files | None = None,
        dice: Fallback | None = None,
        script: Script | None = None,
        answers: Answers = _NO_QUESTIONS,
        kept: Events | None = None,
    ) -> None:
        self.scenario, self.files = scenario, files
        self.seed = new_seed() if seed is None else seed
        self.dice, self.history = SeededDice(self.seed, dice), History()
        self.listeners: list[Callable[[Done], None]] = []
        self.recorded: list[Done] = []
        self.dice_mode = types.DiceMode(ask=False)
        self.computer = types.Computer(())
        self._attempt(answers, script).open(stack, deploy(scenario, check(stack)), kept)
        self.opening = self.played[0]
        self.last = LastTried("", self.opening.log)

    @property
    def machine(self) -> Machine:
        return self.history.machine

    @property
    def program(self) -> Program:
        return self.machine.program

    @property
    def played(self) -> list[PlayedCommand]:
        """The commands that stand. The first is the opening."""
        return self.history.played

    @property
    def outcome(self) -> str | None:
        return self.history.outcome

    def reader(self, recorded: bool = False) -> CommandReader:
        files = None if recorded else self.files
        return CommandReader(self.machine, self.scenario, files, recorded, self.history.before)

    def resume(self) -> None:
        """Say that play goes on from a record, so that `roll` gives nothing seen before."""
        self.dice.resume(len(self.played))

    # Giving commands

    def dialogue(
        self, command: BattleCommand, typed: str, answers: Answers, player: Player | None = None
    ) -> Dialogue[Result]:
        """Carry a command out, stopping for each question that `answers` wants to be asked.

        A `player` takes the place of the game's own preferences in `auto`.
        """
        if isinstance(command, types.Evaluate | types.RollDice):
            return self._evaluate(command, typed)
        if isinstance(command, types.Auto):
            play = AutoPlay(self.history, self.dice, command, typed, player)
            side = command.side.name if command.side else None
            asks = answers.ask_choices and bool(side or player)
            asked = answers._replace(ask_choices=asks, computer=side)
            while action := play.next_action():
                yield AutoAction(text := command_text(action, self.program), action)
                result = yield from self.dialogue(action, text, asked)
                play.accept(result)
                if isinstance(result, Done):
                    yield result
            return play.result()
        try:
            return (yield from until_answered(partial(self.run_asking, command, typed), answers))
        except PennonError as error:
            return unsuccessful(error, typed, command, self.outcome)

    def run(self, command: BattleCommand) -> Result:
        """With nobody to ask: Pennon rolls whatever is not called out."""
        return converse(self.dialogue(command, "", _NO_QUESTIONS))

    def replay(self, text: str, script: Script) -> Result:
        """An entry of a transcript, read as it was when it was recorded."""
        try:
            source = command_source(text)
            with self.machine.as_in(script.edition):
                command = read_command(source, self.reader(recorded=True), RECORDED)
        except PennonError as error:
            return unsuccessful(error, text, None, self.outcome)
        if isinstance(command, types.DiceMode):
            return self.choose_dice(command, text)
        if isinstance(command, types.Computer):
            return self.choose_computer(command, text)
        assert isinstance(command, Recorded)
        attempt = self._attempt(_NO_QUESTIONS, script)
        return self._commit(attempt, command, text, lambda: attempt.run(command, self.files))

    def run_asking(self, command: Recorded, typed: str, answers: Answers) -> Result | NeedsInput:
        """One try, which is taken back at the first question that has no answer yet."""
        attempt = self._attempt(answers, None)
        try:
            return self._commit(attempt, command, typed, lambda: attempt.run(command, self.files))
        except Unanswered as stop:
            # An `amend` tells the story of its correction, and not of what it runs again.
            so_far = attempt.done if attempt.done.text else stop
            needs = NeedsInput(question=stop.question, said=so_far.said, log=so_far.log)
            needs.rolls, needs.answers = attempt.rolls, attempt.answered
            return needs

    def choose_dice(self, mode: types.DiceMode, typed: str = "") -> Done:
        """It goes in the record, but is no step of the battle, and cannot be undone."""
        done = Done(
            typed=typed or command_text(mode, self.program), command=mode, outcome=self.outcome
        )
        if mode.ask is not None and vars(mode) != vars(self.dice_mode):
            done.text = command_text(mode, self.program)
            with self.history.shield():
                self._record(done)
                self.dice_mode = mode
        return done

    def choose_computer(self, wanted: types.Computer, typed: str) -> Done:
        """Like `choose_dice`."""
        wanted = self.computer if wanted.sides is None else wanted
        names = " and ".join(it.name for it in wanted.sides or ()) or "no side"
        how = "" if wanted.strength is types.Strength.NORMAL else f" ({wanted.strength})"
        done = Done(typed=typed, command=wanted, outcome=self.outcome)
        done.said = (f"The computer plays {names}{how}.",)
        if vars(wanted) != vars(self.computer):
            done.text = command_text(wanted, self.program)
            with self.history.shield():
                self._record(done)
                self.computer = wanted
        return done

    @property
    def computers_sides(self) -> list[str]:
        return [it.name for it in self.computer.sides or ()]

    @property
    def is_computers_turn(self) -> bool:
        return not self.outcome and side_to_act(self.machine) in self.computers_sides

    def _record(self, done: Done) -> None:
        for listener in self.listeners:
            listener(done)
        self.recorded.append(done)

    def repeat(self, old: PlayedCommand, stack: Stack | None, fresh: Fallback | None) -> Result:
        """Play a command from another battle here: with its dice where they fit, else `fresh`."""
        assert old.command
        attempt = self._attempt(_NO_QUESTIONS, None)
        attempt.fresh = fresh
        return self._commit(attempt, old.command, old.text, lambda: attempt.repeat(old, stack))

    def _attempt(self, answers: Answers, script: Script | None) -> Attempt:
        return Attempt(self.history, self.scenario, self.dice, answers, script)

    def _commit(
        self, attempt: Attempt, command: Recorded, typed: str, work: Callable[[], None]
    ) -> Result:
        """Whatever the work does is with every listener before this returns, or is taken back."""
        history, done = self.history, attempt.done
        done.command, done.typed = command, typed or command_text(command, self.program)
        keep, before = history.untouched_by(command), self.outcome
        removed, count = self.played[keep:], len(self.recorded)
        is_computers = isinstance(command, types.Act | types.EndPhase) and self.is_computers_turn
        history.mark()
        self.machine.begin()
        try:
            work()
            attempt.finish(keep, before)
            with history.shield():
                self._record(done)
                added = self.played[keep:]
                history.settle(command, Revision(done.text, keep, removed, added, is_computers))
        except PennonError as error:
            done.outcome = before
            return self._failure(error, done)
        finally:
            if len(self.recorded) == count and self.played[keep:] != removed:
                history.splice(keep, removed)
        told = self.played[-1] if isinstance(command, types.Undo | types.Redo) else done
        self.last = LastTried(told.text, told.log)
        return done

    def _failure(self, error: PennonError, done: Done) -> Result:
        result = unsuccessful(error, done.typed, done.command, done.outcome)
        result.log, result.notes = self.machine.log[:], done.notes
        if result.log:
            self.last = LastTried(done.typed, result.log)
        return result

    def _evaluate(self, command: types.Evaluate | types.RollDice, typed: str) -> Result:
        machine = self.machine
        done = Done(typed=typed, command=command, outcome=self.outcome)
        text = (
            roll_formula(command.dice) if isinstance(command, types.RollDice) else command.formula
        )
        machine.begin()
        try:
            routine = formula(machine, text)
            machine.dice = dice = CommandDice(self.dice.for_look())
            with machine.explaining_faults():
                value = machine.evaluate(routine)
                answer = f"[{machine.text(value)}]" if type(value) is tuple else text_of(value)
        except PennonError as error:
            return self._failure(error, done)
        done.said, done.value = (*machine.said, answer), plain(value)
        done.rolls, done.log = dice.rolls, machine.log[:]
        if done.log:
            self.last = LastTried(typed, done.log, is_formula=True)
        return done
