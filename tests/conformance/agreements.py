"""What must hold of any game. Each check asserts it, and counts what it had a chance to see."""

import json
from collections import Counter
from dataclasses import replace
from fractions import Fraction

from conformance.engines import (
    SIMULATORS,
    Ending,
    Failure,
    command_line,
    state_before_any_round,
)
from conformance.enumeration import CanFail, TooMany, chances
from conformance.legal_moves import listed_moves_are_accepted
from conformance.native import engines_agree

from pennon.interpreter import Battle, PennonError, replay
from pennon.interpreter.api.studies.study import load_situation

BATTLES = range(1, 4)
BATTLES_ON_BOTH_ENGINES = range(1, 21)
BATTLES_FROM_MID_BATTLE = range(1, 6)
MOST_FALLS = 150


def check_game(game, folder):
    scenario = game.write(folder)
    loaded = command_line("check", folder / "game.rules", *folder.glob("house.rules"))
    assert loaded.status == 0, loaded.err
    seen = Counter(games=1)
    seen += simulation_matches_the_table(game, scenario)
    position = load_situation(str(scenario)).position
    seen += engines_agree(position, game.seed, BATTLES_ON_BOTH_ENGINES)
    try:
        Battle.load(scenario, seed=game.seed)
    except PennonError:
        return seen + Counter(["games that fail as they open"])
    seen += history_can_be_retraced(game, scenario)
    seen += listed_moves_are_accepted(game, scenario)
    seen += odds_match_the_table(game, scenario)
    seen += engines_agree_in_mid_battle(game, scenario)
    return seen


def check_engines(game, folder):
    """The quickest of the checks, for very many games."""
    position = load_situation(str(game.write(folder))).position
    return Counter(games=1) + engines_agree(position, game.seed, BATTLES_ON_BOTH_ENGINES)


def simulation_matches_the_table(game, scenario):
    expected = [_at_the_table(game, scenario, number) for number in BATTLES]
    for name, simulator in SIMULATORS.items():
        simulated = simulator(scenario, game.seed, BATTLES)
        for number, wanted, found in zip(BATTLES, expected, simulated, strict=True):
            where = f"battle {number} of seed {game.seed}, in {name}"
            if isinstance(wanted, Failure) and isinstance(found, Failure):
                assert _words(found.message) in _words(wanted.message), (where, wanted, found)
            else:
                if isinstance(found, Ending) and scenario.suffix == ".battle":
                    found = found._replace(rounds=None)
                assert _as_followed(game, found) == _as_followed(game, wanted), (
                    where,
                    wanted,
                    found,
                )
    endings = [it for it in expected if isinstance(it, Ending)]
    lively = any(it.rounds not in (0, 1) and it.state != endings[0].state for it in endings)
    return Counter(
        {
            "battles that end": len(endings),
            "battles that fail": len(expected) - len(endings),
            "games whose battles last, and differ": int(lively),
        }
    )


def _as_followed(game, ending):
    """Where a tactic plays whole rounds, a simulation keeps no account of the turn."""
    if game.follows_turns or isinstance(ending, Failure):
        return ending
    return ending._replace(state=ending.state | {"turn": None})


def _at_the_table(game, scenario, number):
    """`simulate --battle` plays with `auto`, and its record must replay."""
    record, seed = scenario.with_name(f"{scenario.stem}-{number}.battle"), game.seed
    run = command_line("simulate", scenario, "--seed", seed, "--battle", number, "--record", record)
    if run.status:
        return Failure(run.err)
    battle = replay(record)
    outcome, state = battle.outcome, battle.state()
    rounds = state["turn" if game.follows_turns else "battle"]["round"]
    if scenario.suffix == ".battle":  # Only the rounds from there on count.
        return Ending(outcome, None, state)
    return Ending(outcome, rounds if battle.run("undo").ok else 0, state)


def _words(message):
    return " ".join(message.split())


def history_can_be_retraced(game, scenario):
    record = scenario.with_name("played.battle")
    with Battle.load(scenario, seed=game.seed, record=record) as battle:
        opening = _moment(battle)
        done = sum(_retraced(battle, command) for command in game.commands)
        ending, undone = _moment(battle), 0
        while battle.run("undo").ok:
            undone += 1
        assert _moment(battle) == opening
        assert not undone or battle.run(f"redo {undone}").ok
        assert _moment(battle) == ending
    assert _moment(replay(record)) == ending
    return Counter({"commands undone and redone": done})


def engines_agree_in_mid_battle(game, scenario):
    """Where conditions are held, with some of their time gone."""
    record = scenario.with_name("halfway.battle")
    with Battle.load(scenario, seed=game.seed, record=record) as battle:
        for command in game.commands:
            if command != "auto":
                battle.run(command)
        state = battle.state()
    # The work that is left can be compared only in a battle that is cut short.
    position = replace(load_situation(str(record)).position, rounds=2)
    assert state_before_any_round(position) == state
    seen = engines_agree(position, game.seed, BATTLES_FROM_MID_BATTLE)
    return seen + (simulation_matches_the_table(game, record) if game.follows_turns else Counter())


def _moment(battle):
    state = battle.state()
    return battle.outcome, state, list(state["pieces"])


def _retraced(battle, command):
    """Give a command, and whether it could be taken back and given again."""
    before = _moment(battle)
    result = battle.run(command)
    after = _moment(battle)
    if command == "auto":  # It is many commands.
        return False
    if not result.ok:
        assert after == before, command
        assert battle.run(command) == result, command
        return False
    assert battle.run("undo").ok and _moment(battle) == before, command
    assert battle.run("redo").ok and _moment(battle) == after, command
    # No field shows which triggers are spent, but giving the command again does.
    assert battle.run("undo").ok
    assert battle.run(command) == result and _moment(battle) == after, command
    return True


def odds_match_the_table(game, scenario):
    """From a few commands into a battle, when some triggers have fired."""
    record, seen = scenario.with_name("begun.battle"), Counter()
    with Battle.load(scenario, seed=game.seed, record=record) as battle:
        for command in game.commands[:2]:
            battle.run(command)
    for command in game.actions[:3]:
        seen[_compare_odds(record, command)] += 1
    return seen


def _compare_odds(record, command):
    def odds():
        return command_line("odds", record, command, "--of", "summary", "--json")

    try:
        expected, refused = chances(replay(record), command, "summary", MOST_FALLS)
    except TooMany:
        return "odds with too many dice to list"
    except CanFail as failure:
        if "no question for the answer" in str(failure):  # Odds only report it.
            return _compare_odds(record, command.rpartition(" answered ")[0])
        run = odds()
        # A sample may miss the dice that fail.
        assert run.status == 1 or not json.loads(run.out)["exact"], (command, failure)
        return "odds that fail"
    run = odds()
    if refused == 1:
        assert run.status == 1, command
        return "odds that are refused"
    assert run.status == 0, (command, run.err)
    answer = json.loads(run.out)
    found = {value: Fraction(chance) for value, chance in answer["distribution"].items()}
    assert answer["exact"] and found == expected, (command, expected, found)
    return "odds with several results" if len(found) > 1 else "odds with one result"
