"""`why`: turns a trace into a tree of reasons. A past result is never recomputed."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple, assert_never

from ...compiler.lowering import notes
from ...compiler.program import tree
from ...compiler.program.declarations import Local, Program, Routine, Sort
from ...compiler.program.walking import as_written
from ...engine.runtime.trace import MODIFIED, MOST_NOTES, Event, Log, Mark, events
from ...values.dice import Roll
from ...values.plain import brief
from ...values.questions import Answer
from . import traces
from .arithmetic import SumWriter, as_sum, is_mismatch
from .conditions import Shares, modification_text, remark_text
from .differences import differences
from .rolls import roll_text, traced_roll_text
from pennon.grammar.source import Span

_Told = Routine | notes.Speech  # Outside any rule, Pennon says that a condition has ended.
_Call = tree.Call | tree.ReadDerived | tree.ReadMember


class ReasonSort(Enum):
    DEFINE = auto()
    RULE = auto()  # Any other rule, or a field.
    ROW = auto()
    ROLL = auto()
    DETAIL = auto()  # Any other line within a rule.


class Reason(NamedTuple):
    text: str
    span: Span | None = None
    because: Sequence[Reason] = ()
    sort: ReasonSort = ReasonSort.DETAIL


def explain_command(log: Log, program: Program, fields: bool = False) -> list[Reason]:
    """With `fields`, it goes down to stored fields, as suits a formula typed at the prompt."""
    # What was worked out outside any rule went into defaults, which matter only if they rolled.
    told = [it for it in events(log) if fields or isinstance(it.site, _Told) or traces.has_roll(it)]
    reasons = _Explainer(Shares(told), fields, program).body(told, fields)
    if len(log) >= MOST_NOTES:
        reasons.append(Reason("… this command did too much for all of it to be kept"))
    return reasons


def explain_formula(trace: Sequence[Event]) -> list[Reason]:
    """Every sum, down to stored fields."""
    return _Explainer(Shares(trace), fields=True).body(trace, every_sum=True)


def plain_title(routine: Routine) -> str:
    return routine.title.replace("`", "")


class _Explainer:
    """With `fields`, goes down to stored fields; without, leaves out what a reader can see.

    `every_sum` holds within a formula. Elsewhere a sum is told only if dice went into it.
    """

    def __init__(self, shares: Shares, fields: bool, program: Program | None = None) -> None:
        self._shares, self._fields = shares, fields
        self._conditions = {it.routine: it.condition for it in program.triggers} if program else {}
        self._derived_told: set[str] = set()
        self._rolled: set[Local] = set()  # Variables whose values came from dice.

    def body(self, statements: Sequence[Event], every_sum: bool) -> list[Reason]:
        reasons: list[Reason] = []
        for event in statements:
            inner, decider = self._reasons(event, every_sum), traces.deciding(event)
            site = as_sum(decider)
            if site and (working := self._working(decider, every_sum)):
                reasons.append(Reason(working, site.span, inner))
            else:
                reasons += inner
        return reasons

    def _working(self, event: Event, every_sum: bool) -> str:
        matters = (every_sum or self._owes_to_dice(event)) and not is_mismatch(event)
        return SumWriter(self._shares).equation(event) if self._fields or matters else ""

    def _owes_to_dice(self, event: Event) -> bool:
        read = (it.site.local for it in event.walk() if isinstance(it.site, tree.ReadLocal))
        return traces.has_roll(event) or not self._rolled.isdisjoint(read)

    def _reasons(self, event: Event, every_sum: bool) -> list[Reason]:
        match site := event.site:
            case Routine():
                return [self._rule(event, site)]
            case tree.ReadMember() if not site.field.derived:
                return [*self._within(event, every_sum), *self._member(event, site)]
            case tree.Call() | tree.ReadDerived() | tree.ReadMember():
                return [*self._call(event, site, every_sum)]
            case notes.Binding():
                if self._owes_to_dice(event):
                    self._rolled.add(site.local)
                return self.body(event.within, every_sum or isinstance(event.value, int))
            case notes.Write():
                return self._store(event, site)
            case tree.Can() | tree.HasCondition():
                return [Reason(f"{site.span.one_line}: {brief(event.value)}", site.span)]
            case tree.Reach() | tree.Sight():
                return [*self._within(event, every_sum), _survey(event, site)]
            case notes.Remark():
                inner, text = self.body(event.within, every_sum), remark_text(event, site)
                return [Reason(text.removesuffix("."), site.span, inner)] if text else inner
            case tree.AskWhether() | tree.AskWhich():
                return self._question(event, site)
            case tree.Roll():
                return self._roll(event, site, self._within(event, every_sum))
            case tree.Pick():
                return [_pick(event, site, self._within(event, every_sum))]
            case tree.Lookup():
                return _lookup(event, site, self._within(event, every_sum))
            case notes.Speech():
                inner = self._within(event, every_sum)
                kept = [it for it in inner if it.sort is ReasonSort.DEFINE or _holds_roll(it)]
                return [*kept, Reason(f"“{event.value!s}”", site.span)]
            case tree.ReadField():
                return [*self._within(event, every_sum), *self._stored(event, site)]
            case tree.Typed() | notes.Requirement() | Mark():
                return self._within(event, every_sum)
            case _:
                assert_never(site)

    def _within(self, event: Event, every_sum: bool) -> list[Reason]:
        return [reason for inner in event.within for reason in self._reasons(inner, every_sum)]

    def _stored(self, event: Event, site: tree.ReadField) -> Iterator[Reason]:
        if self._fields and (owner := traces.owner_of(event)):
            text = f"{owner.name}.{site.field.name} = {brief(event.value)} (stored)"
            modified = (it.value for it in event.within if it.site is MODIFIED)
            yield Reason(text, None, [Reason(modification_text(*it)) for it in modified])

    def _member(self, event: Event, site: tree.ReadMember) -> Iterator[Reason]:
        if self._fields and (record := traces.operand(event, site.record)):
            yield Reason(f"{brief(record.value)}.{site.field.name} = {brief(event.value)}")

    def _roll(self, event: Event, site: tree.Roll, inner: list[Reason]) -> list[Reason]:
        if not isinstance(event.value, Roll):  # There were no dice to roll.
            return inner
        text = traced_roll_text(event, self._shares) + (", by hand" if event.value.given else "")
        is_modified = event.value.modifier or self._shares.of(traces.operand(event, site.dice))
        if is_modified and (working := SumWriter(self._shares).equation(event)):
            inner = [*inner, Reason(working)]
        return [Reason(f"roll {text}", site.span, inner, ReasonSort.ROLL)]

    def _question(self, event: Event, site: tree.AskWhether | tree.AskWhich) -> list[Reason]:
        """The default is explained only if it was taken."""
        answer = event.value
        taken = isinstance(answer, Answer) and not answer.given
        inner = self.body(
            [it for it in event.within if taken or traces.has_roll(it)], every_sum=True
        )
        if not isinstance(answer, Answer):  # There was only one choice.
            return inner
        return [Reason(f"ask {traces.answer_text(answer)}", site.span, inner)]

    def _store(self, event: Event, site: notes.Write) -> list[Reason]:
        owner, old, new = traces.stored_by(event)
        if old == new and not traces.has_roll(event):
            return []
        value = as_written(site.value)
        depth = len(value.path) if isinstance(value, tree.Update) else 0
        text = ", ".join(
            f"{path}: stays {was}" if old == new else f"{path}: {was} → {now}"
            for path, was, now in differences(f"{owner.name}.{site.field.name}", old, new, depth)
        )
        return [Reason(text, site.span, self.body(event.within, every_sum=False))]

    def _rule(self, event: Event, routine: Routine) -> Reason:
        if routine.sort is Sort.CONSTRAINT:
            return _verdict(event, routine)
        subjects = traces.subjects_of(event)
        given = f"({', '.join(map(brief, subjects))})" if subjects else ""
        because = self.body(event.within, every_sum=False)
        if condition := self._conditions.get(routine):
            test = condition.expression.span
            because.insert(0, Reason(f"when {test.one_line}", test))
        return Reason(plain_title(routine) + given, routine.span, because, ReasonSort.RULE)

    def _call(self, event: Event, site: _Call, every_sum: bool) -> Iterator[Reason]:
        routine, (arguments, within) = traces.routine_of(event), traces.split_call(event)
        assert routine
        yield from self.body(arguments, every_sum)
        text, is_derived = _call_text(event, site, routine), routine.sort is Sort.DERIVED
        if is_derived:
            if text in self._derived_told:
                return
            self._derived_told.add(text)
        is_formula = is_derived or routine.sort is Sort.DEFINE
        because = self.body(within, is_formula)
        if is_derived and not self._fields:
            because = [it._replace(because=()) for it in because if it.sort is ReasonSort.ROW]
        if because or is_formula:
            sort = ReasonSort.DEFINE if routine.sort is Sort.DEFINE else ReasonSort.RULE
            yield Reason(text, routine.span, because, sort)


def _call_text(event: Event, site: _Call, routine: Routine) -> str:
    given = ", ".join(brief(traces.total_of(it)) for it in traces.operands(event) if it)
    if routine.sort is Sort.DERIVED:
        text = f"{given}.{routine.name}"
    else:
        text = f"{routine.sort} {routine.name}({given})"
    if routine.sort in (Sort.DEFINE, Sort.DERIVED):
        text += f" = {brief(event.value)}"
    return f"usual {text}" if isinstance(site, tree.Call) and site.usual else text


def _survey(event: Event, site: tree.Reach | tree.Sight) -> Reason:
    obstacles = [*dict.fromkeys(event.within[-1].value)]
    avoided = [Reason(f"avoided: {brief(obstacles)}")] if obstacles else []
    return Reason(f"{site.span.one_line}: {brief(event.value)}", site.span, avoided)


def _holds_roll(reason: Reason) -> bool:
    return reason.sort is ReasonSort.ROLL or any(map(_holds_roll, reason.because))


def _pick(event: Event, site: tree.Pick, inner: list[Reason]) -> Reason:
    roll = event.value
    chance = f"{roll.picked.copies} in {roll.dice.most_sides}{', by hand' if roll.given else ''}"
    return Reason(f"pick {roll_text(roll)}, {chance}", site.span, inner, ReasonSort.ROLL)


def _lookup(event: Event, site: tree.Lookup, inner: list[Reason]) -> list[Reason]:
    if (row := traces.row_of(event)) is None:
        return inner
    keys = ", ".join(map(brief, traces.keys_of(event)))
    text = f"table {site.table.name}({keys}) = {brief(event.value)}, row {row.one_line}"
    return [Reason(text, row, inner, ReasonSort.ROW)]


def _verdict(event: Event, constraint: Routine) -> Reason:
    failed = []
    for line in event.within:
        if isinstance(line.site, notes.Requirement) and not line.value:
            text = f"{line.site.test.span.one_line}: no"
            failed.append(Reason(text, line.site.span, explain_formula(line.within[:1])))
    text = f"{plain_title(constraint)}: {'refuses' if failed else 'met'}"
    return Reason(text, constraint.span, failed, ReasonSort.RULE)
