"""The ways in to Pennon. No other file here imports anything but the public API."""

import io
from contextlib import redirect_stderr, redirect_stdout
from typing import NamedTuple

from pennon.interpreter import PennonError
from pennon.interpreter.api.study import load_situation
from pennon.interpreter.battle.changes import state_of
from pennon.interpreter.study.simulator import Simulator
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


# Each gives an `Ending` or a `Failure` for every battle that it is asked to fight.
SIMULATORS = {"python": python_battles}
