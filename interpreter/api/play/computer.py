"""The computer as one of the players. Its moves and answers are given as a person's would be."""

from collections.abc import Iterator
from contextlib import contextmanager

from ...analysis.search import player
from ...analysis.search.ranking import USUAL_EFFORT, Search
from ...battle.commands import types
from ...battle.session.auto import Player
from ...battle.session.moves import Move
from ...battle.session.questions import Answers, ChoiceWanted, Question, RollWanted
from ...battle.session.results import AutoAction, Dialogue, Done, NeedsInput, Result
from ...battle.session.session import Session
from ...engine.runtime.machine import Machine
from ...host.engines import open_engine
from .secret_filter import SecretFilter
from pennon.grammar.diagnostics import PennonError, plural

_EFFORTS = {
    types.Strength.EASY: USUAL_EFFORT // 200,
    types.Strength.NORMAL: USUAL_EFFORT,
    types.Strength.HARD: USUAL_EFFORT * 4,
}


class Opponent:
    """Its searches are seeded by the length of the log, so the battle's seed tells it nothing."""

    def __init__(self, session: Session, search: Search, answers: Answers) -> None:
        self._session, self._search = session, search
        self._asks_people, self._answers = answers.ask_choices, answers._replace(ask_choices=True)

    def run(self, command: types.BattleCommand, typed: str) -> Dialogue[Result]:
        """A person's command. If it leaves the computer to act, the result has its moves too."""
        session = self._session
        if isinstance(command, types.Undo | types.Redo):
            command = session.history.with_computers_moves(command)
        result = yield from self._answering(
            session.dialogue(command, typed, self._answers), command
        )
        if isinstance(result, Done) and not isinstance(command, types.Evaluate | types.RollDice):
            return (yield from self.follow(result))
        return result

    def follow(self, done: Done) -> Dialogue[Result]:
        session = self._session
        if not session.is_computers_turn:
            return done
        earlier = done.steps or [done]
        if not done.steps:
            yield done
        chooser = Player(session.computers_sides, self._choose)
        dialogue = session.dialogue(types.Auto(), done.typed, self._answers, chooser)
        result = yield from self._answering(dialogue, None)
        result.steps = [*earlier, *result.steps]
        if failed := self._search.failed:
            note = f"The computer left out {plural(failed, 'play-out')} in which a rule failed."
            result.notes = [*result.notes, note]
        return result

    def _choose(self, machine: Machine, made: int) -> Move | None:
        move = player.best_move(machine, self._search, len(self._session.played), made)
        if self._search.interrupted:
            raise KeyboardInterrupt
        return move

    def _answering(self, dialogue: Dialogue[Result], command: object) -> Dialogue[Result]:
        """Passes on every step, but for the questions that nobody else is to answer."""
        try:
            step = next(dialogue)
            while True:
                command = step.play if isinstance(step, AutoAction) else command
                if isinstance(step, NeedsInput) and isinstance(step.question, ChoiceWanted):
                    own = self._answer(step, step.question, command)
                    if own is not None or not self._asks_people:
                        step = dialogue.send(own)
                        continue
                if isinstance(step, NeedsInput) and self._is_secret(step.question):
                    step = dialogue.send(None)
                    continue
                try:
                    answer = yield step
                except PennonError as cancelled:
                    step = dialogue.throw(cancelled)
                else:
                    step = dialogue.send(answer)
        except StopIteration as end:
            result: Result = end.value
            return result

    def _is_secret(self, question: Question) -> bool:
        """Pennon makes such a draw itself. Even the cards on offer would tell what it holds."""
        if not isinstance(question, RollWanted):
            return False
        seen = SecretFilter(self._session.machine, ())
        return seen.hides_draw(question.label, bool(question.throw.among))

    def _answer(self, step: NeedsInput, wanted: ChoiceWanted, command: object) -> str | None:
        session = self._session
        side = player.side_asked(session.machine, wanted.question)
        if side not in session.computers_sides:
            return None
        if not (side and isinstance(command, types.Play)):
            return wanted.default  # It is an `amend`, or a change of rules.
        so_far, seed = (step.rolls, step.answers), len(session.played)
        return player.best_answer(
            session.machine, side, command, so_far, wanted.question, self._search, seed
        )


@contextmanager
def opponent_in(session: Session, answers: Answers, jobs: int | None) -> Iterator[Opponent]:
    with open_engine(jobs) as engine:
        search = Search(engine.play_out, effort=_EFFORTS[session.computer.strength])
        yield Opponent(session, search, answers)
