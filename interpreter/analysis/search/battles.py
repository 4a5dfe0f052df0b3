"""Fights whole battles in which some sides search. Python plays them, and each search is native."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from random import Random

from ...battle.commands.types import Play
from ...battle.session.answers import Answered, CommandAnswers, Pick, keeping
from ...battle.session.auto import decisions, play_of
from ...battle.session.dice import CommandDice, Fallback, from_random, reusing
from ...battle.session.moves import Move
from ...battle.session.transaction import Transaction
from ...compiler.lowering.mode import Mode
from ...engine.backends.wasm.codec import DoesNotFit
from ...engine.runtime import turns
from ...engine.runtime.machine import Machine, Outcome
from ...values.dice import Roll
from ...values.questions import Question
from ..idle_moves import Footsteps
from ..position import Position
from ..simulation.engine import Failure, Fought, battle_seed
from ..simulation.simulator import Simulator
from .play_outs import Searchers
from .player import best_answer, best_move, moves_in_turn, side_asked
from .ranking import USUAL_EFFORT, Search
from .samples import PlayOuts

_EFFORT = USUAL_EFFORT // 10  # A study has thousands of decisions to make.


class _Asked(Exception):
    def __init__(self, side: str, question: Question) -> None:
        self.side, self.question = side, question


class SearchingSimulator(Simulator):
    """A search is seeded by the battle's number and its place in it, and never by its dice."""

    def __init__(self, position: Position) -> None:
        super().__init__(position, Mode.ODDS)
        self._search = Search(Searchers().run, position.think, _EFFORT, rounds=position.rounds)
        self._seeds = Random()
        self.offered, self.taken = Counter[str](), Counter[str]()

    def fight(self, seed: int, number: int) -> tuple[Outcome, int]:
        machine, dice = self.machine, from_random(Random(battle_seed(seed, number)).random)
        self._seeds.seed(f"search {seed} {number}")
        self._search.footsteps = Footsteps()
        machine.dice = CommandDice(dice)
        with machine.explaining_faults():
            self.open()
            first = turns.round_in_hand(machine)
            if self._outcome_at_outset:
                return self._outcome_at_outset, 0
            for move in decisions(machine, self.position.rounds, choose=self._choose):
                self._play(play_of(move), dice)
                self._names_at_outset |= dict.fromkeys(it.name for it in machine.arrivals)
                machine.used |= {machine.layout.action_numbers[move.action.name]} if move else set()
                if outcome := machine.outcome():
                    return outcome, turns.rounds_begun(machine) - first + 1
        return None, self.position.rounds

    def _seed(self) -> int:
        return int(self._seeds.random() * 2**30)

    def _choose(self, machine: Machine, made: int) -> Move | None:
        if turns.side_to_act(machine) not in self.position.searching:
            return turns.chosen_move(machine, made)
        offered = {it.action.name if it else "done" for it in moves_in_turn(machine)}
        move = best_move(machine, self._search, self._seed(), made)
        if len(offered) > 1:
            self.offered.update(offered)
            self.taken[move.action.name if move else "done"] += 1
        return move

    def _play(self, play: Play, fresh: Fallback) -> None:
        """At each question to a side that searches, it is taken back and played again."""
        machine, transaction = self.machine, Transaction(self.machine, play)
        rolls: Sequence[Roll] = ()
        answered: Sequence[Answered] = ()
        picks: list[Pick] = []

        def choose(question: Question) -> Pick | None:
            side = side_asked(machine, question)
            if side and side in self.position.searching and not picks:
                raise _Asked(side, question)
            return picks.pop() if picks else None

        while True:
            dice = CommandDice(reusing(rolls, fresh) if rolls else fresh)
            answers = CommandAnswers((), keeping(answered, choose))
            try:
                return transaction.run(dice, answers)
            except _Asked as asked:
                so_far = rolls, answered = dice.rolls, answers.answered
                side, question, seed = asked.side, asked.question, self._seed()
            label = best_answer(machine, side, play, so_far, question, self._search, seed)
            picks.append(Pick(label))

    def run(self, seed: int, numbers: range, with_pieces: bool) -> Fought | Failure:
        position = self.position
        try:
            trial = PlayOuts(
                position.program, position.snapshot, position.sides[0], (), range(1), 1
            )
            self._search.run([trial])
        except DoesNotFit:
            return Failure(
                numbers[0], "a search needs the native engine, and this cannot run there"
            )
        self.offered, self.taken, self._search.failed = Counter(), Counter(), 0
        result = super().run(seed, numbers, with_pieces)
        if isinstance(result, Failure):
            return result
        tally = replace(result.tally, offered=self.offered, taken=self.taken)
        return Fought(result.outcomes, replace(tally, failed_play_outs=self._search.failed))
