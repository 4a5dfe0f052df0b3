"""Finds the rule that is responsible when a command goes differently under other rules."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ...grammar.diagnostics import PennonError
from ...grammar.source import Span
from ..battle.dice import seeded
from ..program import tree
from ..program.declarations import Program, Routine, Sort
from ..runtime.machine import Machine
from ..runtime.piece import Piece
from ..runtime.trace import Event, events
from ..values.plain import brief, plain
from .traces import routine_of, row_of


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


def _rules_in(among: Sequence[Event]) -> Iterator[tuple[str, Event]]:
    """The outermost rules that ran and tables that were read, each with its name."""
    for event in among:
        if routine := routine_of(event):
            yield routine.name, event
        elif isinstance(event.site, tree.Lookup):
            yield event.site.table.name, event
        else:
            yield from _rules_in(event.within)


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
        routine, effect = routine_of(now), ""
        if routine is None or routine.sort in (Sort.DEFINE, Sort.DERIVED):
            if was and plain(was.value) == plain(now.value):
                return
            effect = f"gives {brief(now.value)}" + (f", not {brief(was.value)}" if was else "")
        if routine and routine.sort is not Sort.CONSTRAINT and self._is_new(routine):
            yield Cause(routine.title, routine.span, effect, routine)
        yield from self.in_traces(was.within if was else (), now.within)
        if routine is None:
            yield from self._in_table(now, effect)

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
        """The change behind a field's formula or default, by working that out as things stand."""
        field = piece.kind.fields.get(name)
        if field is None or field.routine is None:
            return None
        if self._is_new(field.routine):
            return Cause(f"the {'formula' if field.derived else 'default'} of `{name}`", field.span)
        machine.begin()
        machine.dice = seeded("blame")
        try:
            with machine.explaining_faults():
                machine.evaluate(field.routine, piece)
        except PennonError:
            return None
        return next(self.in_traces((), events(machine.log)), None)
