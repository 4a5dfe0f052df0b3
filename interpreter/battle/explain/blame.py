"""Finds the rule that is responsible when a command goes differently under other rules."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from ...compiler.lowering import notes
from ...compiler.program import tree
from ...compiler.program.declarations import Condition, Field, Program, RecordType, Routine, Sort
from ...compiler.program.types import ListOf, RecordOf, Type
from ...engine.runtime.machine import Machine
from ...engine.runtime.piece import Piece
from ...engine.runtime.trace import NARRATION, Event, events
from ...values.plain import brief, plain
from ...values.questions import Answer
from ..session.dice import seeded
from .traces import routine_of, row_of
from pennon.grammar.diagnostics import PennonError, listing
from pennon.grammar.source import Span


@dataclass(frozen=True)
class Cause:
    """A rule that is not as it was, and what it did about it. `rule` is its title."""

    rule: str
    span: Span
    effect: str = ""
    routine: Routine | None = None


def _wording(routine: Routine, program: Program) -> tuple[str, ...]:
    """What a rule says, with its trigger's condition and its parameters' defaults."""
    conditions = [t.condition for t in program.triggers if t.routine is routine and t.condition]
    defaults = [parameter.default for parameter in routine.parameters if parameter.default]
    texts = (line.span.one_line for it in (*conditions, *defaults, routine) for line in it.body)
    return routine.sort, routine.name, *texts


def lines_of(condition: Condition) -> set[tuple[str, str]]:
    """Each field that it changes, with the line that does so."""
    return {(it.field, it.span.one_line) for lines in condition.lines.values() for it in lines}


def _records_in(type_: Type) -> Iterator[RecordType]:
    if isinstance(type_, ListOf):
        yield from _records_in(type_.item)
    elif isinstance(type_, RecordOf):
        yield type_.record
        for field in type_.record.stored:
            yield from _records_in(field.type)


def _rules_in(among: Sequence[Event]) -> Iterator[tuple[str, Event]]:
    """The outermost uses of rules, tables, conditions and records, each with its name."""
    for event in among:
        if routine := routine_of(event):
            yield routine.name, event
        elif isinstance(event.site, tree.Lookup):
            yield event.site.table.name, event
        elif isinstance(event.site, notes.Remark) and event.site.condition:
            yield event.site.condition.name, event
        elif isinstance(event.site, tree.MakeRecord):
            yield event.site.record.name, event
        else:
            yield from _rules_in(event.within)


def _endings(trace: Sequence[Event]) -> list[object]:
    return [it.value for event in trace for it in event.walk() if it.site is NARRATION]


def _other_answer(was: Event | None, now: Event) -> str:
    """The first question that is new, or is answered differently."""
    old, new = (
        [it.value for it in event.walk() if isinstance(it.value, Answer)] if event else []
        for event in (was, now)
    )
    for before, answer in zip_longest(old, new):
        if answer and (not before or plain(before.value) != plain(answer.value)):
            text = f"asks “{answer.question.text}” and takes {brief(answer.value)}"
            return f"{text}, not {brief(before.value)}" if before else text
    return ""


def _numbered(among: Sequence[Event]) -> dict[tuple[str, int], Event]:
    seen: Counter[str] = Counter()
    numbered = {}
    for name, event in _rules_in(among):
        seen[name] += 1
        numbered[name, seen[name]] = event
    return numbered


class Blame:
    """Walks the traces of two programs side by side, past whatever came out the same."""

    def __init__(self, old: Program, new: Program) -> None:
        self.old, self.new = old, new
        self.known = {it: {_wording(routine, it) for routine in it.routines} for it in (old, new)}

    def _is_new(self, routine: Routine) -> bool:
        return _wording(routine, self.new) not in self.known[self.old]

    def in_traces(self, was: Sequence[Event], now: Sequence[Event]) -> Iterator[Cause]:
        yield from self._in_rules(was, now)
        if (old := _endings(was)) != (new := _endings(now)):
            effect = "ends a condition" if len(new) >= len(old) else "lets a condition last"
            for clock in self.new.clocks.values():
                if clock.name in self.old.clocks and self._is_new(clock.routine):
                    yield Cause(f"clock `{clock.name}`", clock.span, effect)

    def _in_rules(self, was: Sequence[Event], now: Sequence[Event]) -> Iterator[Cause]:
        before, after = _numbered(was), _numbered(now)
        for key, event in after.items():
            yield from self._in_rule(before.get(key), event)
        for key, event in before.items():
            routine = routine_of(event)
            if key in after or routine is None:
                continue
            if _wording(routine, self.old) not in self.known[self.new]:
                yield Cause(routine.title, routine.span, "no longer applies", routine)

    def _in_rule(self, was: Event | None, now: Event) -> Iterator[Cause]:
        site, routine = now.site, routine_of(now)
        if isinstance(site, notes.Remark) and site.condition:
            effect = ""
            yield from self._in_condition(site.condition.name)
        elif routine is None or routine.sort in (Sort.DEFINE, Sort.DERIVED):
            if was and plain(was.value) == plain(now.value):
                return
            effect = f"gives {brief(now.value)}" + (f", not {brief(was.value)}" if was else "")
        else:
            effect = _other_answer(was, now)
        if routine and routine.sort is not Sort.CONSTRAINT and self._is_new(routine):
            yield Cause(routine.title, routine.span, effect, routine)
        if isinstance(site, tree.MakeRecord):
            yield from self._in_defaults(it for it in site.record.stored if it not in site.fields)
        yield from self._in_rules(was.within if was else (), now.within)
        if isinstance(site, tree.Lookup):
            yield from self._in_table(now, effect)

    def _in_condition(self, name: str, field: str | None = None) -> Iterator[Cause]:
        old, new = self.old.conditions.get(name), self.new.conditions.get(name)
        if old and new:
            fields = sorted({field for field, _ in lines_of(old) ^ lines_of(new)})
            if fields and field in (None, *fields):
                effect = f"changes {listing(fields)} differently"
                yield Cause(f"condition `{name}`", new.span, effect)

    def _in_defaults(self, fields: Iterable[Field]) -> Iterator[Cause]:
        """Of records. A default that was replaced is likelier than that of a new field."""
        changed = [it for it in fields if it.routine and self._is_new(it.routine)]
        known = {(name, field) for name, it in self.old.records.items() for field in it.fields}
        for field in sorted(changed, key=lambda it: (it.owner.name, it.name) not in known):
            yield Cause(f"the default of `{field.name}` in record `{field.owner.name}`", field.span)

    def _in_table(self, lookup: Event, effect: str) -> Iterator[Cause]:
        assert isinstance(lookup.site, tree.Lookup)
        table, used = lookup.site.table, row_of(lookup)
        old = self.old.tables.get(table.name)
        known = {row.span.one_line for row in (*old.rows, old.onward) if row} if old else set()
        rows = [used]
        if table.onward and used == table.onward.span:
            # A key past the last row owes its result to that row as much as to the `each`.
            rows.append(table.rows[-1].span)
        for span in rows:
            if span and span.one_line not in known:
                row = span.one_line.removeprefix("replace ")
                yield Cause(f"the row `{row}` of table `{table.name}`", span, effect)

    def for_field(self, machine: Machine, piece: Piece, name: str) -> Cause | None:
        """The change behind a field: in a condition, in its formula, or in a default."""
        field = piece.kind.fields.get(name)
        if field is None:
            return None
        for held in machine.conditions_of(piece):
            for cause in self._in_condition(held.name, name):
                return cause
        members = (it for record in _records_in(field.type) for it in record.stored)
        return self._in_formula(machine, piece, field) or next(self._in_defaults(members), None)

    def _in_formula(self, machine: Machine, piece: Piece, field: Field) -> Cause | None:
        if field.routine is None:
            return None
        if self._is_new(field.routine):
            what = "formula" if field.derived else "default"
            return Cause(f"the {what} of `{field.name}`", field.span)
        machine.begin()
        machine.dice = seeded("blame")
        try:
            with machine.explaining_faults():
                machine.evaluate(field.routine, piece)
        except PennonError:
            return None
        return next(self._in_rules((), events(machine.log)), None)
