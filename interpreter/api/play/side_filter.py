"""What the players may see while one side's numbers are hidden. It takes data, and gives data.

Only what is known to be open is let through: another side's fields, their changes and its rolls,
and the battle's fields that the rules `show` or keep time by. Any other number in a sentence may
have been worked out from a hidden one, and is hidden too. `secret_filter.py` sees to secrets.
"""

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
from ...compiler.program.usage import usage_of
from ...compiler.program.walking import walk
from ...engine.runtime.fields import has_arrived, readable, shown_fields
from ...values.dice import Roll
from ...values.plain import Plain, plain, text_of
from ..forms.action_form import Draft
from ..forms.field_spec import FieldOption
from ..roles import Note, Role
from . import account, asking, status
from .board import BoardView, MapAnswer
from .completion import Completion
from .details import HeldCondition
from .queries import LookAnswer
from .secret_filter import HIDDEN, SecretFilter
from pennon.grammar.diagnostics import Code, Diagnostic, PennonError, problem
from pennon.grammar.matching import pick
from pennon.grammar.source import Source, Span
from pennon.grammar.text import fold

_NUMERAL = r"[-+\u2212]?\d+(?:[.,/]\d+)*"
_PLACE_NAME = r"(?<![\d.,/])(?:[a-z]{1,2}\d+|0\d{3})"  # Those that no number looks like.
_DICE_ALONE = re.compile(r"[\d\sdDkhl%!+-]+")
_UNTOLD = "the reason could tell a secret"
_FILTERED = (
    types.Status | types.ShowMap | types.ShowLog | types.Options | types.ShowRules | types.Help
)

V = TypeVar("V", bound=Plain)


class SideFilter:
    """It knows the pieces as they are when it is made.

    It hides the numbers of the `hidden` sides, and any of their pieces that are yet to arrive.
    """

    def __init__(self, session: Session, *hidden: str) -> None:
        self._hidden, self._session, machine = hidden, session, session.machine
        sides = _sides_of_those_gone(session)
        sides |= {piece.name: machine.stored(piece, "side").name for piece in machine.pieces}
        self._open = {name for name, it in sides.items() if it not in hidden}
        self._others = {it.name for it in machine.sides if it.name not in (*hidden, *sides)}
        theirs = (it for it in machine.pieces if it.name not in self._open)
        self.unseen = {it.name for it in theirs if not has_arrived(machine, it)}
        spelt = "|".join(map(re.escape, self.unseen)) or "(?!)"
        self.names_unseen = re.compile(rf"(?<!\w)(?:{spelt})(?!\w)", re.IGNORECASE).search
        self.secret = secret = SecretFilter(machine, hidden)
        self._secrets, battle = secret.secrets, machine.battle
        public = (*shown_fields(battle.kind), *_timekeepers(session.program))
        self._public = {it for it in public if not secret.hides(battle, it)}
        names = [it for it in {*sides, *sides.values()} if re.search(r"[^\W\d]", it)]
        numbered = sorted((it for it in names if re.search(r"\d", it)), key=len, reverse=True)
        values = ((it, plain(readable(machine, machine.battle, it))) for it in self._public)
        counts = (rf"{re.escape(it)} {now}(?![.,/]\d)" for it, now in values if type(now) is int)
        places = [_PLACE_NAME] if battle.board else []
        kept = "|".join([*map(re.escape, numbered), *counts, *places]) or "(?!)"
        self._numerals = re.compile(rf"(?<!\w)(?P<kept>{kept})(?!\w)|{_NUMERAL}", re.IGNORECASE)

    def hides(self, name: str, group: str = "piece") -> bool:
        """The battle's fields may sum up anyone."""
        if group == "piece":
            return name not in self._open
        return name in self._hidden if group == "side" else group != "place"

    def _hides_rolls_of(self, subject: str) -> bool:
        return self.hides(subject) and subject not in self._others

    def text(self, text: str) -> str:
        """For a value that is only text, and has no parts: a note, a typed line, a message.

        It keeps no numeral, but those in names (`Guard 2`, `c4`) and the battle's present counts:
        `round 3` is kept only in round 3, since any other may be when someone is due.
        """
        return HIDDEN if self.names_unseen(text) else self._numberless(self.secret.command(text))

    def _numberless(self, text: str) -> str:
        return self._numerals.sub(lambda found: found["kept"] or HIDDEN, text)

    def _wordy(self, fields: Mapping[str, V]) -> dict[str, V]:
        return {name: it for name, it in fields.items() if self._is_words(it)}

    def _is_words(self, value: Plain) -> bool:
        return self._numberless(text := text_of(value)) == text and not isinstance(value, dict)

    # Commands that only look

    def refusal(self) -> PennonError:
        title = f"this could show the numbers of {' and '.join(self._hidden)}, which are hidden"
        return problem(Code.MISPLACED, title)

    def permit(self, command: types.Command) -> None:
        """Raises for one whose answer could not be filtered."""
        if isinstance(command, types.Show):
            allowed = not self.hides(command.owner.name, command.owner.group)
            piece = self._session.machine.find(command.owner)
            allowed &= not self.secret.hides(piece, command.field)
            allowed &= self._secrets.names.isdisjoint(command.path)
        else:
            looks = isinstance(command, types.Query | types.Evaluate | types.RollDice)
            allowed = not looks or isinstance(command, _FILTERED) or is_plain_roll(command)
        if not allowed:
            raise self.refusal()

    def answer(self, command: types.Query, answer: LookAnswer) -> LookAnswer:
        if isinstance(answer, status.StatusAnswer):
            return self.status_answer(answer)
        if isinstance(answer, MapAnswer):
            if answer.scope and self.hides(answer.scope.piece):
                raise self.refusal()
            return answer._replace(board=self.board(answer.board))
        if isinstance(answer, status.OptionsAnswer):
            able = {name: it for name, it in answer.pieces.items() if name not in self.unseen}
            return answer._replace(pieces=able)
        if isinstance(answer, status.LogAnswer):
            told = (it for it in answer.commands if not self.names_unseen(it.command))
            return answer._replace(commands=[*map(self._logged, told)])
        if isinstance(command, types.Show) and isinstance(answer, status.PieceAnswer):
            if command.field and not answer.name.startswith(f"{command.owner.name}."):
                raise self.refusal()  # The field has led to another piece.
            return self.secret.fields(command, answer)
        return answer

    def status_answer(self, answer: status.StatusAnswer) -> status.StatusAnswer:
        sides = [self._side(it) if it.name in self._hidden else it for it in answer.sides]
        sides = [self.secret.side(*pair) for pair in zip(sides, answer.sides, strict=True)]
        battle = self.secret.values(self._session.machine.battle, answer.battle)
        is_secret = self._secrets.holds(self._session.program.headline)
        sides = [
            it._replace(pieces=[p for p in it.pieces if p.name not in self.unseen]) for it in sides
        ]
        sentences = re.split(r"(?<=[.!?]) ", "" if is_secret else answer.headline)
        headline = self._numberless(" ".join(it for it in sentences if not self.names_unseen(it)))
        turn, board = answer.turn, answer.board and self.board(answer.board)
        turn = turn and turn._replace(waiting=[it for it in turn.waiting if it not in self.unseen])
        turn = turn and turn._replace(ready=[it for it in turn.ready if it not in self.unseen])
        return answer._replace(
            sides=sides, battle=battle, headline=headline, turn=turn, board=board
        )

    def board(self, board: BoardView) -> BoardView:
        return board._replace(pieces=[it for it in board.pieces if it.name not in self.unseen])

    def _side(self, side: status.SideStatus) -> status.SideStatus:
        """A field that no rule changes may hold the referee's plans."""
        in_play = {it.name for it in usage_of(self._session.program).written}
        pieces = [
            it._replace(
                fields=self._wordy(it.fields),
                conditions=_untimed(it.conditions),
                details={n: text for n, text in self._wordy(it.details).items() if n in in_play},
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
            rolls=[self._roll(it) for it in played.rolls if self._shows(it)],
            said=[*map(self._sentence, said)],
            answers=[] if self.secret.hides_answers else [*map(self.text, logged.answers)],
        )

    # What happened

    def lines(self, lines: Iterable[account.Line]) -> Iterator[account.Line]:
        """A roll comes without its working, which holds the number that it had to beat."""
        for line in lines:
            match line:
                case StoryLine() if self.names_unseen(line.text):
                    pass
                case StoryLine(roll=Roll() as roll):
                    if self._shows(roll):
                        yield StoryLine(line.sort, self._roll(roll))
                case StoryLine(sort=LineSort.ANSWER) if self.secret.hides_answers:
                    pass
                case StoryLine():
                    if line.sort is not LineSort.SUM:
                        yield StoryLine(LineSort.SAY, self._sentence(line))
                case Note():
                    if line.role is not Role.ASIDE:  # That nothing changed would confirm a guess.
                        yield line._replace(text=self._message(self.text(line.text)))
                case account.Changes():
                    seen = (it for it in line.changes if it.owner.name not in self.unseen)
                    yield account.Changes(
                        [*map(self._change, map(self.secret.change, seen))], False
                    )
                case account.RefusedBy():
                    yield line._replace(diagnostic=self.diagnostic(line.diagnostic))
                case Diagnostic():
                    yield self.diagnostic(line)
                case _:
                    assert_never(line)

    def _shows(self, roll: Roll) -> bool:
        return not (self._hides_rolls_of(roll.subject) or self.secret.hides_roll(roll))

    def _roll(self, roll: Roll) -> str:
        return roll_text(roll._replace(label=self.text(roll.label), faces=()))

    def _sentence(self, line: StoryLine) -> str:
        """Even words as written may give a number away: `under 5 left`."""
        if not line.parts:
            return self.text(line.text)
        runs = []
        for is_public, parts in groupby(self.secret.unspoken(line.parts), self._is_public):
            text = "".join(_part_text(it, is_public) for it in parts)
            runs.append(text if is_public else self._numberless(text))  # A name may be in parts.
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
        if self._secrets.fields:  # A hint may list the choices, and a fault may quote a list.
            title, hint, other_hint = self._title(it), "", ""
        span, other = self._quoted(it.span), self._quoted(it.other)
        return Diagnostic(it.code, title, span, hint, other, other_hint, it.warning)

    def _title(self, it: Diagnostic) -> str:
        if it.code is Code.REFUSED:
            return self._message(it.title)
        is_typed = it.span is None or not it.span.source.name
        is_safe = is_typed and it.code not in (Code.AMBIGUOUS_NAME, Code.RULE_FAILED)
        return self.text(it.title) if is_safe else _UNTOLD

    def _message(self, text: str) -> str:
        return _UNTOLD if self.secret.hides_message(text) else self._numberless(text)

    def _quoted(self, span: Span | None) -> Span | None:
        """Its line alone, with no place: which row of a table was read could tell a number."""
        if span is None:
            return None
        if not span.source.name and self.secret.command(span.source.text) != span.source.text:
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
            asked = self._session.machine.by_key.get(fold(data.asked))
            asked = asked or self._session.machine.side_named(data.asked)
            if self.secret.hides_answers and not self.secret.is_own(asked):
                return data._replace(text="A secret choice", choices=[(HIDDEN, "")], default=HIDDEN)
            choices = [(label, self.text(details)) for label, details in data.choices]
            return data._replace(text=self.text(data.text), choices=choices)
        assert isinstance(question, RollWanted)
        data = data._replace(title=self.text(data.title))
        if question.throw.among:
            return data._replace(names=[]) if self.secret.hides_pick(question.label) else data
        if question.subject and self._hides_rolls_of(question.subject):
            return data._replace(dice="", hints=["its dice are hidden"], totals=[], names=[])
        if question.throw.scores:  # What counts as a success may be the target's number.
            return data._replace(hints=[*map(self.text, data.hints)])
        return data

    def draft(self, draft: Draft) -> Draft:
        """Once a hidden piece is picked, the defaults that follow may be its numbers."""
        about_hidden = False
        for field in draft.fields:
            field.choices = [
                self._option(it) for it in field.choices if it.label not in self.unseen
            ]
            if about_hidden:
                field.default = field.default and self.text(field.default)
            pieces = {it.label for it in field.choices if it.side}
            about_hidden |= any(self.hides(it) for it in field.picked if it in pieces)
        shown = draft.line and self.text(draft.line)
        return draft._replace(refusals=[*map(self._message, draft.refusals)], shown=shown)

    def _option(self, option: FieldOption) -> FieldOption:
        if self._secrets.fields and (option.side or self._session.machine.side_named(option.label)):
            return option._replace(detail="")  # It is what they `show`, which may be secret.
        if option.side is None:
            return option._replace(detail=self.text(option.detail))
        return option._replace(detail="") if self.hides(option.label) else option

    def completions(self, offers: Iterable[Completion]) -> list[Completion]:
        """Numbers on offer may run up to one that is hidden."""
        named = (it for it in offers if any(map(str.isalpha, it.text)))
        named = (it for it in named if not self.names_unseen(it.text))
        return [it._replace(description=self.text(it.description)) for it in named]


def view_of(session: Session, side: str) -> SideFilter:
    """What that side alone may know."""
    names = [it.name for it in session.machine.sides]
    own = pick(side, names, "side called", None)
    return SideFilter(session, *(it for it in names if it != own))


def _sides_of_those_gone(session: Session) -> dict[str, str]:
    changes = (it for played in session.played for it in played.changes if "side" in it.fields)
    return {it.owner.name: str(it.fields["side"][1] or it.fields["side"][0]) for it in changes}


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
