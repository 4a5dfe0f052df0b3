"""Puts a command's questions to the table, one at a time, and tells what leads up to each."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator

from rich.text import Text

from ..screen import Screen
from ..views.result import account_view, echo
from .lines import Lines
from pennon.grammar.diagnostics import Code, PennonError, problem
from pennon.interpreter.api.play import account, asking
from pennon.interpreter.api.play.live_battle import LiveBattle
from pennon.interpreter.api.roles import Role
from pennon.interpreter.battle.explain.story import StoryLine
from pennon.interpreter.battle.session.questions import Answer, Question, RollWanted
from pennon.interpreter.battle.session.results import AutoAction, Done, Step


class Narrator:
    """Tells the story of a command in as many parts as its questions break it into, each once.

    One that is `quiet` only asks.
    """

    def __init__(
        self, lines: Lines, screen: Screen, quiet: bool, battle: LiveBattle | None = None
    ) -> None:
        self._battle = battle
        self._lines, self._screen, self._quiet = lines, screen, quiet
        self._told: dict[tuple[StoryLine, int], str] = {}  # Each occurrence, with its working.

    def untold(self, lines: Iterable[account.Line]) -> Iterator[account.Line]:
        """A roll that was told bare is told again once it has its working."""
        seen: Counter[StoryLine] = Counter()
        secrets = self._battle and self._battle.computers_secrets
        for line in secrets.lines(lines) if secrets else lines:
            if isinstance(line, StoryLine):
                bare = StoryLine(line.sort, line.text, "" if line.roll else line.working)
                seen[bare] += 1
                key = bare, seen[bare]
                if key in self._told and (self._told[key] or not line.working):
                    continue
                self._told[key] = line.working
            yield line

    def respond(self, step: Step) -> Answer:
        if not self._quiet:
            self._screen.show(self._view(step))
        return None if isinstance(step, AutoAction | Done) else self._ask(step.question)

    def _view(self, step: Step) -> Iterable[Text]:
        if isinstance(step, AutoAction):  # It comes first, so that its questions make sense.
            secrets = self._battle and self._battle.computers_secrets
            return [echo(secrets.typed(step.text) if secrets else step.text, "auto")]
        if isinstance(step, Done):
            shown = [*account_view(self.untold(account.of_result(step)))]
            self._told.clear()
            return shown
        # Before another roll, one that has no working yet may be part of a sum, and so waits.
        lines, rolls_on = account.story_lines(step), isinstance(step.question, RollWanted)
        while rolls_on and lines and lines[-1].roll and not lines[-1].working:
            lines.pop()
        return account_view(self.untold(lines))

    def _ask(self, question: Question) -> Answer:
        data = asking.question_data(question, with_totals=False)
        if isinstance(data, asking.ChoiceData):
            details = (Text(f"  {name}: {it}", Role.ASIDE) for name, it in data.choices if it)
            self._screen.aside([Text(f"{data.asked}: {data.text}", Role.HEADING), *details])
            names = [*dict(data.choices)]
            wording = f"  {', '.join(names)} [{data.default}]? "
        elif names := data.names:
            wording = f"  {data.title} ({', '.join(names)})? "
        else:
            how = f" ({', '.join(data.hints)})" if data.hints else ""
            wording = f"  {data.title} {data.dice}{how}? "
        while True:
            try:
                return question.read(self._lines.answer(wording, names))
            except EOFError:
                if self._lines.interactive:  # Ctrl-D cancels it.
                    self._lines.drop_pasted()
                missing = "answer was given"
                if isinstance(question, RollWanted):
                    missing = f"roll was given for {question.label}"
                raise problem(Code.MISSING, f"no {missing}, so the command is cancelled") from None
            except PennonError as error:
                if not self._lines.interactive:
                    raise
                self._screen.report(error.diagnostics)
