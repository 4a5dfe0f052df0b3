"""Connect Four, written as a `sequence`, beside OpenSpiel's C++: `pip install open_spiel`."""

from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from random import Random
from typing import Any

from measure import Figure, cpu_seconds, in_turn, share_figure

from pennon.interpreter import Battle
from pennon.interpreter.analysis.search.player import best_move
from pennon.interpreter.analysis.search.ranking import Search
from pennon.interpreter.analysis.simulation.native import Unthreaded
from pennon.interpreter.api.public import session_of

SCENARIO = Path(__file__).with_name("connect-four.yaml")
PLAY_OUTS, THINK = 100_000, 10_000
_ENGINE = Unthreaded()

Rival = Callable[[list[int]], int]  # Given the columns played so far, from 0.


def _our_move(battle: Battle, think: int, seed: int) -> int:
    move = best_move(session_of(battle).machine, Search(_ENGINE.play_out, think), seed, 0)
    assert move
    return int(move.arguments[0]) - 1


def _score(number: int, think: int, rival: Rival) -> float:
    """We go first in the even games. A draw is a half."""
    battle, columns = Battle.load(SCENARIO), list[int]()
    while not battle.outcome:
        is_ours = len(columns) % 2 == number % 2
        columns.append(_our_move(battle, think, number) if is_ours else rival(columns))
        battle.run(f"drop {columns[-1] + 1}")
    return {("red", "yellow")[number % 2]: 1, "draw": 0.5}.get(battle.outcome, 0)


def _at_random(random: Random, columns: list[int]) -> int:
    return random.choice([it for it in range(7) if columns.count(it) < 6])


def _their_bot(simulations: int, seed: int = 1, each: int = 1) -> Rival:
    """With OpenSpiel's usual settings: an exploration of 2, one play-out a leaf, and its solver."""
    spiel: Any = import_module("pyspiel")
    game = spiel.load_game("connect_four")
    evaluator = spiel.RandomRolloutEvaluator(each, seed)
    bot = spiel.MCTSBot(game, evaluator, 2.0, simulations, 1000, True, seed, False)

    def move(columns: list[int]) -> int:
        state = game.new_initial_state()
        for column in columns:
            state.apply_action(column)
        return int(bot.step(state))

    return move


def _speed(what: str, ours: Callable[[], object], theirs: Callable[[], object]) -> Figure:
    ours()
    own, peer = in_turn([partial(cpu_seconds, ours), partial(cpu_seconds, theirs)], times=5)
    detail = f"{PLAY_OUTS / own:,.0f} a second against {PLAY_OUTS / peer:,.0f}"
    return Figure(f"Connect Four, {what} ÷ OpenSpiel's", peer / own, "×", detail, least=2)


def connect_four_speed() -> Iterator[Figure]:
    if find_spec("pyspiel"):
        battle = Battle.load(SCENARIO)
        theirs = partial(
            _their_bot(2, each=PLAY_OUTS // 2), []
        )  # So that no Python is in their loop.
        yield _speed("random games", partial(battle.simulate, PLAY_OUTS, 1), theirs)
        theirs = partial(_their_bot(PLAY_OUTS), [])
        yield _speed("play-outs of a search", partial(_our_move, battle, PLAY_OUTS, 1), theirs)


def connect_four_strength() -> Iterator[Figure]:
    scores = [_score(n, 1000, partial(_at_random, Random(n))) for n in range(200)]
    yield share_figure("Connect Four, 1,000 play-outs against random play", scores, least=97)
    for think in (100, 1000):

        def weaker(columns: list[int], think: int = think) -> int:
            battle = Battle.load(SCENARIO)
            for column in columns:
                battle.run(f"drop {column + 1}")
            return _our_move(battle, think, 1000 + len(columns))

        scores = [_score(n, 4 * think, weaker) for n in range(60)]
        yield share_figure(f"Connect Four, {4 * think:,} play-outs against {think:,}", scores, 50)
    if find_spec("pyspiel"):
        battle = Battle.load(SCENARIO)
        ours, theirs = partial(_our_move, battle, THINK, 1), partial(_their_bot(THINK), [])
        own, peer = in_turn([partial(cpu_seconds, ours), partial(cpu_seconds, theirs)], times=9)
        simulations = round(THINK * own / peer)
        scores = [_score(n, THINK, _their_bot(simulations, n)) for n in range(100)]
        what = (
            f"Connect Four, {THINK:,} play-outs against OpenSpiel's {simulations:,}, in equal time"
        )
        yield share_figure(what, scores, least=50)


MEASURES = (connect_four_speed, connect_four_strength)
