"""An action as it is put together by choosing: what may come next, and the line that results."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any, NamedTuple

from ...battle.commands.arguments import CommandReader
from ...battle.commands.clauses import read_one_off
from ...battle.commands.labels import labelled, name_of
from ...battle.commands.plays import act_of
from ...battle.commands.records import details, is_whole, pieces_in
from ...battle.commands.registry import command_text
from ...battle.commands.types import Formula, ToRoll
from ...battle.session import moves, queries
from ...battle.session.moves import Arguments
from ...battle.session.session import Session
from ...compiler.program import tree
from ...compiler.program.declarations import Local, Routine
from ...compiler.program.effects import Effects, nodes_reached, with_attached
from ...compiler.program.types import ListOf, RecordOf, Type, describe, is_number
from ...engine.runtime.piece import Piece
from ...engine.runtime.requirements import Refusal
from ...values.records import Record
from ..play.status import shown_values, summary
from .field_spec import FieldOption, FieldSpec
from pennon.grammar.command import Item, Word
from pennon.grammar.diagnostics import Code, PennonError, problem
from pennon.grammar.source import Source, Span

_MOST_NUMBERS_OFFERED = 30
_MOST_WAYS_EXPLAINED = 100

Picks = Mapping[str, Sequence[str]]  # By parameter: the labels chosen, or the one thing typed.
Labelled = dict[str, Any]  # Values, by their labels.
_Found = tuple[Any] | None  # In a tuple, since a value may itself be None.


@dataclass
class ArgumentField(FieldSpec):
    """A parameter. It is `settled` once it has a value: one picked, its default or the only one.

    One with no `choices` is typed. `problem` says what is wrong with what was typed.
    """

    picked: list[str] = field(default_factory=list)
    settled: bool = False
    problem: str = ""


class Draft(NamedTuple):
    """The `fields` go as far as the first that is not settled, and until then there is no `line`.

    `refusals` says why the constraints rule it out, and `forced` is the line that overrules them.
    `rolls` holds the labels that a one-off modifier might have.
    """

    fields: list[ArgumentField]
    line: str | None
    forced: str | None
    refusals: list[str]
    rolls: list[str]
    shown: str | None = None  # The line, as far as a front end lets it be seen.


def typed_item(text: str) -> Item:
    return Item(text, Span(Source("", text), 0, len(text)))


def by_label(reader: CommandReader, type_: Type, near: Sequence[Piece] = ()) -> Labelled | None:
    """The values of a type, if they can be listed. Troops that would do for a record come last."""
    if (values := moves.values_of(reader.machine, type_, near)) is None:
        return None
    found = labelled(values)
    troops = reader.troops_of(type_.record) if isinstance(type_, RecordOf) else ()
    read = {
        it: reader.value(Word((typed_item(it),)), type_, it) for it in troops if it not in found
    }
    return found | {name: it for name, it in read.items() if isinstance(it, Record)}


def offered_for(reader: CommandReader, parameter: Local, earlier: Arguments) -> Labelled | None:
    """By label, what a parameter may be; or, for a list, what each of its items may."""
    type_ = parameter.type
    if parameter.choices and not isinstance(type_, ListOf):
        return labelled(moves.values_for(reader.machine, parameter, earlier) or ())
    item = type_.item if isinstance(type_, ListOf) else type_
    return by_label(reader, item, [*pieces_in(earlier)])


def _is_rolled(value: object) -> bool:
    return isinstance(value, ToRoll | Formula)


class _Drafter:
    """Fills in the parameters in order. `values` holds the arguments so far."""

    def __init__(self, session: Session, action: Routine, list_numbers: bool) -> None:
        self.machine, self.reader, self.action = session.machine, session.reader(), action
        self.most_numbers = _MOST_NUMBERS_OFFERED if list_numbers else -1
        self.values: list[Any] = []
        self.needed = 0  # Those after this many are left to their defaults.

    @property
    def given(self) -> tuple[Any, ...]:
        """With a stand-in for dice, whose value is not known until the command runs."""
        return tuple(1 if _is_rolled(it) else it for it in self.values)

    def _may_be_allowed(self, given: tuple[Any, ...]) -> bool:
        ways = queries.completions(self.machine, self.action, given)
        return any(map(_is_rolled, self.values)) or next(ways, None) is not None

    def _among(self, parameter: Local) -> Labelled | None:
        among = offered_for(self.reader, parameter, self.given)
        too_many = is_number(parameter.type) and len(among or ()) > self.most_numbers
        return None if too_many else among

    def _choice(self, label: str, value: Any, legal: bool) -> FieldOption:
        if not isinstance(value, Piece):
            return FieldOption(label, details(value), legal)
        side = self.machine.stored(value, "side").name if value.kind.parent else None
        return FieldOption(label, summary(shown_values(self.machine, value)), legal, side)

    def _default(self, parameter: Local) -> _Found:
        """None if it has none that can be known beforehand."""
        machine, routine = self.machine, parameter.default
        if routine and Effects.ROLLS not in machine.effects.of_routine(routine):
            with suppress(PennonError), machine.meter.apart(), machine.explaining_faults():
                is_known = is_whole(machine, self.given) and not any(map(_is_rolled, self.values))
                if is_known or isinstance(routine.expression, tree.Constant):
                    return (machine.look(routine, *self.given),)
        return None

    def _one(self, spec: ArgumentField, among: Labelled, picked: Sequence[str]) -> _Found:
        spec.sort, spec.picked = "one", [it for it in picked[:1] if it in among]
        if spec.picked and not self.values and isinstance(among[spec.picked[0]], Piece):
            among = {spec.picked[0]: among[spec.picked[0]]}  # Trying every actor is slow.
        spec.choices = [
            self._choice(label, it, self._may_be_allowed((*self.given, it)))
            for label, it in among.items()
        ]
        legal = [it.label for it in spec.choices if it.legal]
        if not spec.picked and len(legal) == 1 and spec.default is None:
            spec.picked = legal
        return (among[spec.picked[0]],) if spec.picked else None

    def _several(
        self, spec: ArgumentField, among: Labelled, picked: Sequence[str] | None
    ) -> _Found:
        spec.sort, spec.picked = "several", [it for it in picked or () if it in among]
        chosen = tuple(among[it] for it in spec.picked)
        # A list may have to grow by several before it is allowed, so none is ruled out.
        spec.choices = [self._choice(label, it, True) for label, it in among.items()]
        return None if picked is None and spec.default is not None else (chosen,)

    def _typed(self, spec: ArgumentField, type_: Type, picked: Sequence[str]) -> _Found:
        spec.sort, spec.picked = "number" if is_number(type_) else "text", [*picked[:1]]
        if not (text := " ".join("".join(spec.picked).split())):
            return None
        parts = text.split(",") if isinstance(type_, ListOf) else [text]
        word = Word(tuple(typed_item(it.strip()) for it in parts))
        try:
            return (self.reader.value(word, type_, f"`{spec.name}`"),)
        except PennonError as error:
            spec.problem = error.diagnostics[0].title
            return None

    def fill(self, parameter: Local, picked: Sequence[str] | None) -> ArgumentField:
        hint, required = describe(parameter.type), parameter.default is None
        spec = ArgumentField(parameter.name, "text", hint, [], required=required)
        default, among = self._default(parameter), self._among(parameter)
        if default:
            spec.default = name_of(default[0])
        if among is None:
            value = self._typed(spec, parameter.type, picked or ())
        elif isinstance(parameter.type, ListOf):
            value = self._several(spec, among, picked)
        else:
            if default and isinstance(default[0], Record):
                spec.default = next((n for n, it in among.items() if it == default[0]), "")
            value = self._one(spec, among, picked or ())
        if value:
            self.needed = len(self.values) + 1
        if (value := value or default) and not spec.problem:
            self.values += value
            spec.settled = True
        return spec

    def _failures(self, arguments: Sequence[object]) -> list[str]:
        self.machine.begin()
        try:
            with self.machine.explaining_faults():
                self.machine.constraints.enforce(self.action, arguments)
        except Refusal as refusal:
            return [it.title for it in refusal.diagnostics if it.code is Code.REFUSED]
        except PennonError:
            pass  # A mistake in the rules is for the command itself to report.
        return []

    def refusals(self) -> list[str]:
        """What stands in the way however it is finished; or else in the way of the nearest miss."""
        machine, action, given = self.machine, self.action, self.given
        if self._may_be_allowed(given):
            return []
        ways = moves.ways(machine, action, given, queries.likely_values)
        failures = sorted(map(self._failures, islice(ways, _MOST_WAYS_EXPLAINED)), key=len)
        if not failures:
            return ["There is nothing to choose from."]
        return [it for it in failures[0] if all(it in way for way in failures)] or failures[0]


def _roll_labels(session: Session, action: Routine) -> list[str]:
    triggers = (it.routine for it in session.program.triggers if not it.on)
    own = [it.label for it in nodes_reached(*with_attached(action)) if isinstance(it, tree.Roll)]
    others = [it.label for it in nodes_reached(*triggers) if isinstance(it, tree.Roll)]
    labels = (it.value for it in (*own, *others) if isinstance(it, tree.Constant))
    return list(dict.fromkeys(map(str, labels)))


def draft_of(
    session: Session,
    name: str,
    picks: Picks,
    modifiers: Iterable[Sequence[str]] = (),
    list_numbers: bool = True,
) -> Draft:
    """Each of the one-off `modifiers` is a roll's label, and an amount as it was typed.

    Without `list_numbers`, a number is always typed, so that its range stays unknown.
    """
    if (action := session.program.actions.get(name)) is None:
        raise problem(Code.UNKNOWN_NAME, f"there is no action `{name}`")
    drafter, fields = _Drafter(session, action, list_numbers), []
    rolls = _roll_labels(session, action)
    for parameter in action.parameters:
        fields.append(drafter.fill(parameter, picks.get(parameter.name)))
        if not fields[-1].settled:
            # Only some likely values are tried for what is typed, so those may all be refused.
            is_sure = bool(drafter.values) or fields[-1].sort == "one"
            return Draft(fields, None, None, drafter.refusals() if is_sure else [], rolls)
    act = act_of(action, drafter.values[: drafter.needed], session.machine)
    signed = (f"{label} {'+' * it.strip()[:1].isdigit()}{it.strip()}" for label, it in modifiers)
    one_offs = tuple(read_one_off(typed_item(it), session.machine, act) for it in signed)
    act = replace(act, one_offs=one_offs)
    line, forced = (command_text(it, session.program) for it in (act, replace(act, forced=True)))
    return Draft(fields, line, forced, drafter.refusals(), rolls)
