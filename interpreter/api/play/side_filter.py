"""What the players may see while one side's numbers are hidden. It takes data, and gives data.

Only what is known to be open is let through: another side's fields, their changes and its rolls,
and the battle's fields that the rules `show` or keep time by. Any other number in a sentence may
have been worked out from a hidden one, and is hidden too.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import groupby
from typing import TypeVar, assert_never

from ...battle.commands import types
from ...battle.explain.rolls import roll_text
from ...battle.explain.story import Inserted, LineSort, StoryLine
from ...battle.session.changes import Change
from ...battle.session.questions import Question, RollWanted
from ...battle.session.session import Session
from ...compiler.program import tree
from ...compiler.program.declarations import Program
from ...compiler.program.walking import walk
from ...engine.runtime.fields import readable, shown_fields
from ...values.dice import Roll
from ...values.plain import Plain, plain, text_of
from ..forms.action_form import Draft
from ..forms.field_spec import FieldOption
from ..roles import Note, Role
from . import account, asking, status
from .completion import Completion
from .details import HeldCondition
from .queries import LookAnswer
from pennon.grammar.diagnostics import Code, Diagnostic, PennonError, problem
from pennon.grammar.source import Source, Span

HIDDEN = "?"
_NUMERAL = r"[-+\u2212]?\d+(?:[.,/]\d+)*"
_DICE_ALONE = re.compile(r"[\d\sdDkhl%!+-]+")
_FILTERED = types.Status | types.ShowLog | types.Options | types.ShowRules | types.Help

V = TypeVar("V", bound=Plain)


class SideFilter:
    """It knows the pieces as they are when it is made."""

    def __init__(self, session: Session, side: str) -> None:
        self.side, self._session, machine = side, session, session.machine
        sides = {piece.name: machine.stored(piece, "side").name for piece in machine.pieces}
        self._open = {name for name, it in sides.items() if it != side}
        self._others = {it.name for it in machine.sides if it.name not in (side, *sides)}
        self._public = {*shown_fields(session.program.battle), *_timekeepers(session.program)}
        names = [it for it in {*sides, *sides.values()} if re.search(r"[^\W\d]", it)]
        numbered = sorted((it for it in names if re.search(r"\d", it)), key=len, reverse=True)
        values = ((it, plain(readable(machine, machine.battle, it))) for it in self._public)
        counts = (rf"{re.escape(it)} {now}(?![.,/]\d)" for it, now in values if type(now) is int)
        kept = "|".join([*map(re.escape, numbered), *counts]) or "(?!)"
        self._numerals = re.compile(rf"(?<!\w)(?P<kept>{kept})(?!\w)|{_NUMERAL}", re.IGNORECASE)

    def hides(self, name: str, group: str = "piece") -> bool:
        """A piece that has left may be anyone's, and the battle's fields may sum up anyone."""
        if group == "piece":
            return name not in self._open
        return name == self.side if group == "side" else group != "place"

    def _hides_rolls_of(self, subject: str) -> bool:
        return self.hides(subject) and subject not in self._others

    def text(self, text: str) -> str:
        """For a value that is only text, and has no parts: a note, a typed line, a message.

        It keeps no numeral, but those in names (`Guard 2`) and the battle's counts as they stand:
        `round 3` is kept only in round 3, since any other may be when someone is due.
        """
        return self._numerals.sub(lambda found: found["kept"] or HIDDEN, text)

    def _wordy(self, fields: Mapping[str, V]) -> dict[str, V]:
        return {name: it for name, it in fields.items() if self._is_words(it)}

    def _is_words(self, value: Plain) -> bool:
        return self.text(text := text_of(value)) == text and not isinstance(value, dict)

    # Commands that only look

    def refusal(self) -> PennonError:
        title = f"this could show the numbers of {self.side}, which are hidden"
        return problem(Code.MISPLACED, title)

    def permit(self, command: types.Command) -> None:
        """Raises for one whose answer could not be filtered."""
        if isinstance(command, types.Show):
            allowed = not self.hides(command.owner.name, command.owner.group)
        else:
            looks = isinstance(command, types.Query | types.Evaluate | types.RollDice)
            allowed = not looks or isinstance(command, _FILTERED) or is_plain_roll(command)
        if not allowed:
            raise self.refusal()

    def answer(self, command: types.Query, answer: LookAnswer) -> LookAnswer:
        if isinstance(answer, status.StatusAnswer):
            return self.status_answer(answer)
        if isinstance(answer, status.LogAnswer):
            return answer._replace(commands=[*map(self._logged, answer.commands)])
        if isinstance(command, types.Show) and isinstance(answer, status.PieceAnswer):
            if command.field and not answer.name.startswith(f"{command.owner.name}."):
                raise self.refusal()  # The field has led to another piece.
        return answer

    def status_answer(self, answer: status.StatusAnswer) -> status.StatusAnswer:
        sides = [self._side(it) if it.name == self.side else it for it in answer.sides]
        return answer._replace(sides=sides, headline=self.text(answer.headline))

    def _side(self, side: status.SideStatus) -> status.SideStatus:
        pieces = [
            it._replace(
                fields=self._wordy(it.fields),
                conditions=_untimed(it.conditions),
                details=self._wordy(it.details),
            )
            for it in side.pieces
        ]
        held = _untimed(side.conditions)
        return side._replace(fields=self._wordy(side.fields), pieces=pieces, conditions=held)

    def _logged(self, logged: status.LoggedCommand) -> status.LoggedCommand:
        played = self._session.played[logged.number]
        said = (it for it in account.story_lines(played) if it.sort is LineSort.SAY)
        return logged._replace(
            command=self.text(logged.command),
            rolls=[self._roll(it) for it in played.rolls if not self._hides_rolls_of(it.subject)],
            said=[*map(self._sentence, said)],
            answers=[*map(self.text, logged.answers)],
        )

    # What happened

    def lines(self, lines: Iterable[account.Line]) -> Iterator[account.Line]:
        """A roll comes without its working, which holds the number that it had to beat."""
        for line in lines:
            match line:
                case StoryLine(roll=Roll() as roll):
                    if not self._hides_rolls_of(roll.subject):
                        yield StoryLine(line.sort, self._roll(roll))
                case StoryLine():
                    if line.sort is not LineSort.SUM:
                        yield StoryLine(LineSort.SAY, self._sentence(line))
                case Note():
                    if line.role is not Role.ASIDE:  # That nothing changed would confirm a guess.
                        yield line._replace(text=self.text(line.text))
                case account.Changes():
                    yield account.Changes([*map(self._change, line.changes)], everything=False)
                case account.RefusedBy():
                    yield line._replace(diagnostic=self.diagnostic(line.diagnostic))
                case Diagnostic():
                    yield self.diagnostic(line)
                case _:
                    assert_never(line)

    def _roll(self, roll: Roll) -> str:
        return roll_text(roll._replace(label=self.text(roll.label), faces=()))

    def _sentence(self, line: StoryLine) -> str:
        """Even words as written may give a number away: `under 5 left`."""
        runs = []
        for is_public, parts in groupby(line.parts or [line.text], self._is_public):
            text = "".join(_part_text(it, is_public) for it in parts)
            runs.append(text if is_public else self.text(text))  # A name may be in several parts.
        return "".join(runs)

    def _is_public(self, part: str | Inserted) -> bool:
        if isinstance(part, str) or part.owner is None:
            return False
        if part.owner.group == "battle":
            return part.field in self._public
        return not self.hides(part.owner.name, part.owner.group)

    def _change(self, change: Change) -> Change:
        if not self.hides(change.owner.name, change.owner.group):
            return change
        fields = {
            name: pair
            for name, pair in change.fields.items()
            if name in shown_fields(change.kind)
            and all(self._is_words(it) and not isinstance(it, list) for it in pair)
        }
        conditions = [it._replace(end=None, left="") for it in change.conditions]
        return replace(change, fields=fields, conditions=conditions)

    def diagnostic(self, it: Diagnostic) -> Diagnostic:
        title, hint, other_hint = map(self.text, (it.title, it.hint, it.other_hint))
        span, other = self._quoted(it.span), self._quoted(it.other)
        return Diagnostic(it.code, title, span, hint, other, other_hint, it.warning)

    def _quoted(self, span: Span | None) -> Span | None:
        """Its line alone, with no place: which row of a table was read could tell a number."""
        if span is None:
            return None
        line, start = span.source.lines[span.line - 1], span.column - 1
        end = start + span.end - span.start
        before, marked, after = map(self.text, (line[:start], line[start:end], line[end:]))
        return Span(Source("", before + marked + after), len(before), len(before + marked))

    # What is asked, and what is on offer

    def question(self, question: Question) -> asking.RollData | asking.ChoiceData:
        if isinstance(question, RollWanted):
            question = question._replace(need=None)
        data = asking.question_data(question)
        if isinstance(data, asking.ChoiceData):
            choices = [(label, self.text(details)) for label, details in data.choices]
            return data._replace(text=self.text(data.text), choices=choices)
        assert isinstance(question, RollWanted)
        data = data._replace(title=self.text(data.title))
        if question.subject and self._hides_rolls_of(question.subject):
            return data._replace(dice="", hints=["its dice are hidden"], totals=[], names=[])
        if question.throw.scores:  # What counts as a success may be the target's number.
            return data._replace(hints=[*map(self.text, data.hints)])
        return data

    def draft(self, draft: Draft) -> Draft:
        """Once a hidden piece is picked, the defaults that follow may be its numbers."""
        about_hidden = False
        for field in draft.fields:
            field.choices = [*map(self._option, field.choices)]
            if about_hidden:
                field.default = field.default and self.text(field.default)
            pieces = {it.label for it in field.choices if it.side}
            about_hidden |= any(self.hides(it) for it in field.picked if it in pieces)
        shown = draft.line and self.text(draft.line)
        return draft._replace(refusals=[*map(self.text, draft.refusals)], shown=shown)

    def _option(self, option: FieldOption) -> FieldOption:
        if option.side is None:
            return option._replace(detail=self.text(option.detail))
        return option._replace(detail="") if self.hides(option.label) else option

    def completions(self, offers: Iterable[Completion]) -> list[Completion]:
        """Numbers on offer may run up to one that is hidden."""
        named = (it for it in offers if any(map(str.isalpha, it.text)))
        return [it._replace(description=self.text(it.description)) for it in named]


def _timekeepers(program: Program) -> Iterator[str]:
    for node in (it for clock in program.clocks.values() for it in walk(*clock.routine.body)):
        if isinstance(node, tree.ReadField) and isinstance(node.owner, tree.TheBattle):
            yield node.field.name


def _part_text(part: str | Inserted, is_public: bool) -> str:
    if isinstance(part, str):
        return part
    return HIDDEN if type(part.value) in (int, Fraction) and not is_public else part.text


def is_plain_roll(command: types.Command | None) -> bool:
    """It reads nothing of the battle, so all that comes of it may be seen."""
    return isinstance(command, types.RollDice) and bool(_DICE_ALONE.fullmatch(command.dice))


def _untimed(conditions: Sequence[HeldCondition]) -> list[HeldCondition]:
    return [it._replace(left="") for it in conditions]
