"""Whatever is typed: a failure changes nothing, undo restores all, and the record replays."""

import random

import pytest

from pennon.interpreter import Battle, replay
from pennon.interpreter.api.public import session_of
from pennon.interpreter.battle.commands.plays import act_of
from pennon.interpreter.battle.commands.registry import command_text
from pennon.interpreter.battle.session.queries import completions, likely_values

GAMES = {
    "lord-baba": ("minimum-damage", "count=6 hp_each=4", "hp"),
    "magnus": ("wound-penalties", "like=regulars", "levels"),
    "the-pass": ("wound-penalties", "size=scale dex=2 war=2 troop_skill=2 damage=4", "levels"),
}


def whole_state(battle):
    """Every field, with trigger memory, piece order and the rules in force."""
    session = session_of(battle)
    rules = [layer.source.text for layer in session.program.stack]
    return battle.state(), session.machine.snapshot(), rules, battle.outcome


def an_action(session, chance, legal=True):
    action = chance.choice(list(session.program.actions.values()))
    ways = list(completions(session.machine, action, ())) if legal else []
    likely = (likely_values(session.machine, it, ()) for it in action.parameters)
    anyhow = [chance.choice(values or [None]) for values in likely]
    return command_text(act_of(action, chance.choice(ways) if ways else anyhow), session.program)


def a_command(battle, scenario, chance):
    session, state = session_of(battle), battle.state()
    house_rule, troops, health = GAMES[scenario]
    name, side = (f'"{chance.choice([*state[it], "nobody"])}"' for it in ("pieces", "sides"))
    number = chance.randint(1, 12)
    forms = [
        *[lambda: an_action(session, chance)] * 6,
        lambda: f"{an_action(session, chance)} rolled {number} ? {chance.randint(1, 6)}",
        lambda: f"force {an_action(session, chance, legal=False)}",
        lambda: f"amend {chance.randint(1, len(session.played))} {an_action(session, chance)}",
        lambda: (
            f"set {name}.{health} {chance.choice([0, 1, '1d6'])} {chance.choice(['', 'quietly'])}"
        ),
        lambda: f"add extra{number} {side} {troops}",
        lambda: f"remove {name}",
        lambda: f"{chance.choice(['use', 'unuse'])} {house_rule}",
        lambda: chance.choice(["auto", f"auto {side}"]),
        lambda: chance.choice(["undo", "undo 2", "redo", "note dusk"]),
    ]
    return chance.choice(forms)()


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("scenario", GAMES)
def test_random_commands_undo_and_replay(scenario, seed):
    chance, stood = random.Random(seed), 0
    with Battle.load(scenario, seed=seed, record="a.battle") as battle:
        session = session_of(battle)
        for _ in range(50):
            command = a_command(battle, scenario, chance)
            before, entries = whole_state(battle), len(session.recorded)
            battle.run(command)
            after, done = whole_state(battle), len(session.recorded) - entries
            if not done:
                assert after == before, command
            elif not command.startswith(("undo", "redo")):
                stood += 1
                assert battle.run(f"undo {done}").ok
                assert whole_state(battle) == before, command
                assert battle.run(f"redo {done}").ok
                assert whole_state(battle) == after, command
    assert stood >= 10
    assert whole_state(replay("a.battle")) == whole_state(battle)
