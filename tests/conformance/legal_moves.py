"""The moves that the lowering lists must be just those that the table accepts."""

from collections import Counter
from itertools import islice

from pennon.interpreter import Battle, PennonError
from pennon.interpreter.api.public import session_of
from pennon.interpreter.battle.commands.plays import act_of
from pennon.interpreter.battle.session import moves
from pennon.interpreter.battle.session.dice import seeded
from pennon.interpreter.battle.session.transaction import Transaction
from pennon.interpreter.compiler.program.parameters import open_parameter
from pennon.interpreter.engine.runtime.machine import Refusal
from pennon.interpreter.engine.runtime.turns import legal_moves

MOST_WAYS = 60


def listed_moves_are_accepted(game, scenario):
    battle, seen = Battle.load(scenario, seed=game.seed), Counter()
    for number, command in enumerate(game.commands):
        machine = session_of(battle).machine
        for action in machine.program.actions.values() if number % 4 == 0 else ():
            if not open_parameter(action, machine.effects):
                seen += _compare(machine, action)
        battle.run(command)
    return seen


def _compare(machine, action):
    try:
        with machine.explaining_faults():
            listed = [it.arguments for it in legal_moves(machine, action)]
    except PennonError:
        return Counter(["lists of moves that fail"])
    seen, every = Counter(), list(moves.ways(machine, action, (), moves._values_to_play))
    assert set(listed) <= set(every)
    for arguments in islice(every, 0, None, 1 + len(every) // MOST_WAYS):
        if (accepted := _is_accepted(machine, action, arguments)) is not None:
            assert accepted == (arguments in listed), (action.name, arguments, listed)
            seen["moves listed and accepted" if accepted else "moves unlisted and refused"] += 1
    return seen


def _is_accepted(machine, action, arguments):
    """None if it fails for some other cause than its turn or its constraints."""
    try:
        transaction = Transaction(machine, act_of(action, arguments))
        transaction.run(seeded(0))
    except PennonError as error:
        own = {"sequence", *(it.name for it in action.constraints)} - {action.name}
        return False if isinstance(error, Refusal) and own & set(error.by) else None
    transaction.take_back()
    return True
