"""The ways in to Pennon. No other file here imports more than the public API."""

import io
import re
from collections import deque
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import replace
from typing import NamedTuple

from conformance.loaded_dice import numbers_for

from pennon.interpreter import PennonError
from pennon.interpreter.analysis.simulation.simulator import Simulator
from pennon.interpreter.api.studies.study import load_situation
from pennon.interpreter.battle.session.changes import state_of
from pennon.interpreter.battle.session.example_openings import prepared
from pennon.interpreter.battle.session.examples import ExampleRun
from pennon.interpreter.compiler.checker.check import check
from pennon.interpreter.compiler.lowering.mode import Mode
from pennon.interpreter.compiler.program.tree import ExampleLine, ExpectRefusal
from pennon.interpreter.compiler.program.walking import walk
from pennon.interpreter.compiler.sources.layers import with_rules
from pennon.interpreter.host.disk import DISK
from pennon.interpreter.values.fault import Fault
from pennon.repl.cli.dispatch import main


class Ending(NamedTuple):
    outcome: str | None
    rounds: int
    state: dict


class Failure(NamedTuple):
    message: str


class Run(NamedTuple):
    status: int
    out: str
    err: str


def command_line(*arguments):
    out, err = io.StringIO(), io.StringIO()
    with redirect_stdout(out), redirect_stderr(err):
        status = main([str(argument) for argument in arguments])
    return Run(status, out.getvalue(), err.getvalue())


def python_battles(scenario, seed, numbers):
    """`simulate` fights a failed battle again at the table, so its report would prove nothing."""
    simulator = Simulator(load_situation(str(scenario)).position)
    for number in numbers:
        try:
            outcome, rounds = simulator.fight(seed, number)
        except ZeroDivisionError:
            yield Failure("this divides by zero")
        except Fault as fault:
            yield Failure(fault.title)
        except PennonError as error:
            yield Failure(error.diagnostics[0].title)
        else:
            yield Ending(getattr(outcome, "name", outcome), rounds, state_of(simulator.machine))


def state_before_any_round(position):
    simulator = Simulator(replace(position, rounds=0))
    simulator.fight(seed=0, number=1)
    return state_of(simulator.machine)


# Each gives an `Ending` or a `Failure` for every battle that it is asked to fight.
SIMULATORS = {"python": python_battles}


def examples_in(path):
    """Each example of this file that passes the checker, with its program and its opening."""
    try:
        program = check(with_rules(DISK, (), [path]))
    except PennonError:
        return
    text = path.read_text(encoding="utf-8")
    for part in program.parts:
        if part.sort == "example" and part.declaration.name.span.source.text == text:
            try:
                yield program, *prepared(program, part, DISK)
            except PennonError:
                continue


def gives_answers(example):
    return any(isinstance(it, ExampleLine) and it.answers for it in walk(*example.body))


class Line(NamedTuple):
    """How things stand after a line of an example."""

    number: int
    work: int | None
    state: dict


def _cause(title):
    """A simulation does not know which rule it is in; it leaves that to the table."""
    return re.sub(r", in [^,]*$", "", title)


class WatchedExample(ExampleRun):
    """Runs at once. Its `story` is each `Line`, and then the line and cause of any failure."""

    def __init__(self, program, example, opening=None, mode=Mode.TABLE):
        super().__init__(program, example, mode)
        self.story, self.throws = [], []
        try:
            self.run(opening)
        except PennonError as error:
            self.story += [(self.span.line, _cause(it.title)) for it in error.diagnostics]

    def give_dice(self, line):
        super().give_dice(line)
        self.machine.dice, self.line, self.work_before = self, line, self.machine.work_done

    def roll(self, throw, label, subject):
        self.throws.append((throw, label, subject))
        return self.dice.roll(throw, label, subject)

    def added_to_each(self, label, subject):
        return self.dice.added_to_each(label, subject)

    def check_dice_were_used(self):
        # A refusal ends a simulation, so there it does not matter what one costs.
        refused = isinstance(self.line.statement, ExpectRefusal)
        work = None if refused else self.machine.work_done - self.work_before
        self.story.append(Line(self.span.line, work, state_of(self.machine)))
        super().check_dice_were_used()


class SimulatedExample(WatchedExample):
    """A simulation cannot be told its rolls, so it gets random numbers that make them."""

    def __init__(self, program, example, opening=None):
        self.to_throw, self.numbers = (
            deque(WatchedExample(program, example, opening).throws),
            deque(),
        )
        super().__init__(program, example, opening, Mode.SIMULATION)
        assert not self.to_throw and not self.numbers, "it throws fewer dice than the table"

    def give_dice(self, line):
        super().give_dice(line)
        self.machine.use_random(self.random)

    def random(self):
        if not self.numbers:
            assert self.to_throw, "it throws more dice than the table"
            throw, label, subject = self.to_throw.popleft()
            self.numbers += numbers_for(throw, self.dice.roll(throw, label, subject))
        return self.numbers.popleft()


# Each must tell the story that the table does.
EXAMPLE_RUNNERS = {
    "odds": lambda *example: WatchedExample(*example, mode=Mode.ODDS),
    "simulation": SimulatedExample,
}
