"""Formulas typed at the prompt. Pieces go by their names, and every dice term is rolled.

In a rule, `1d8 + 1d6` is a handful of dice. To a player it is a number, so this puts a `roll`
before each term that lacks one, except where a rule that is being called wants the dice themselves.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import replace
from difflib import SequenceMatcher
from types import UnionType
from typing import Any, TypeVar

from ...compiler.checker.check import check_formula
from ...compiler.checker.scope import OnTheTable
from ...compiler.program.builtins import A_PLACE, Builtin
from ...compiler.program.declarations import Kind, Routine
from ...compiler.program.types import DICE, ListOf, Type, is_place
from ...engine.runtime.conditions import names_held
from ...engine.runtime.machine import Machine
from .notation import OPTION_WORDS, translate
from pennon.grammar import nodes
from pennon.grammar.diagnostics import Code, PennonError, listing, problem
from pennon.grammar.matching import find, matching
from pennon.grammar.nodes import Expression, Node, Operator
from pennon.grammar.parser import parse_expression
from pennon.grammar.source import Source, Span

_WITH_OPTIONS = re.compile(
    r'"[^"]*"|\b(?:roll|faces) +\w+'
    rf"|(?<![\w.)])([0-9]*d[0-9]+)(?= +(?:{OPTION_WORDS})\b)",
    re.IGNORECASE,
)
_ARITHMETIC = (
    Operator.ADD, Operator.SUBTRACT, Operator.MULTIPLY, Operator.DIVIDE, Operator.REMAINDER,
    Operator.NEGATE, Operator.LESS, Operator.AT_MOST, Operator.MORE, Operator.AT_LEAST,
)  # fmt: skip
_EQUALITY = (Operator.EQUAL, Operator.UNEQUAL, Operator.IN, Operator.NOT_IN)

_BUILT_IN_PARAMETERS = {
    str(it): {name: type_ for name, type_, _ in it.spec.operands} for it in Builtin
}

N = TypeVar("N", bound=Node)
T = TypeVar("T")


def _with_names_quoted(text: str, names: Collection[str]) -> str:
    """`first-2.size`, `1st.size` and `Big Tom.size` are fields of those pieces, if any."""

    def quote(found: re.Match[str]) -> str:
        exactly = not found[0][0].isdigit()  # What starts with a digit is nothing else.
        return f'"{found[1]}"' if found[1] and matching(found[1], names, exactly) else found[0]

    spaced = sorted((re.escape(name) for name in names if " " in name), key=len, reverse=True)
    name = "|".join([*spaced, r"\w+(?:[-'\u2019/]\w+)+", r"\d\w*"])
    return re.sub(rf'(?i)"[^"]*"|(?<![\w.])({name})(?=\.[^\W\d])', quote, text)


def _with_options_rolled(text: str) -> str:
    """`keep` and the like can only be parsed after a `roll`."""
    return _WITH_OPTIONS.sub(lambda found: f"roll {found[1]}" if found[1] else found[0], text)


def _has_dice_terms(node: Expression) -> bool:
    return any(isinstance(inner, nodes.Dice) for inner in node.walk())


def _has_rolls(node: Expression) -> bool:
    return any(isinstance(inner, nodes.Roll) for inner in node.walk())


def _stays_unrolled(type_: Type | None) -> bool:
    """Where dice are wanted, and where `d4` is a place."""
    if isinstance(type_, ListOf):
        return _stays_unrolled(type_.item)
    return type_ in (DICE, A_PLACE) or is_place(type_)


def _changed(node: N, sort: type[T] | UnionType, change: Callable[[T], T]) -> N:
    """With each of the outermost parts of that sort within it changed."""

    def part(value: Any) -> Any:
        if isinstance(value, sort):
            return change(value)
        if type(value) is tuple:
            return tuple(map(part, value))
        return _changed(value, sort, change) if isinstance(value, Node) else value

    return replace(node, **{name: part(value) for name, value in vars(node).items()})


class _FormulaScope:
    """The names that a typed formula may use."""

    def __init__(self, machine: Machine) -> None:
        self.program, self._edition = machine.program, machine.edition
        self.named = {piece.name: piece for piece in (*machine.sides, *machine.pieces)}
        self._table = OnTheTable(
            self._piece_named,
            list(self.named),
            lambda: names_held(machine, machine.everyone()),
            machine.edition,
        )

    def _piece_named(self, name: str, exactly: bool) -> tuple[str, Kind] | None:
        found = matching(name.strip('"'), self.named, exactly)
        if len(found) > 1:
            title = f"`{name}` could be {listing(found, 'or')}"
            raise problem(Code.AMBIGUOUS_NAME, title, hint="type more of the name")
        return (found[0], self.named[found[0]].kind) if found else None

    def _is_name(self, word: str) -> bool:
        program = self.program
        known = [*program.words, *program.defines, *program.tables, *program.kinds]
        return bool(
            matching(word, self.named) or matching(word, [*known, *program.conditions], True)
        )

    def translated(self, text: str, label: str) -> str:
        return translate(_with_names_quoted(text, self.named), self._is_name, label, self._edition)

    def check(self, node: Expression) -> Routine:
        """A name in quotes is text if that makes sense, and otherwise the piece."""
        try:
            return check_formula(self.program, node, self._table)
        except PennonError:
            with suppress(PennonError):
                return check_formula(self.program, self._with_pieces(node), self._table)
            raise

    def _with_pieces(self, node: Expression) -> Expression:
        match node:
            case nodes.Text(parts=[str(name)]) if name in self.named:
                return nodes.Name(node.span, f'"{name}"')  # So that nothing else can hide it.
        return _changed(node, Expression, self._with_pieces)

    def parameters_of(self, name: str) -> dict[str, Type]:
        """What a call takes."""
        program = self.program
        if routine := find(program.defines, name) or find(program.procedures, name):
            return {it.name: it.type for it in routine.parameters}
        if record := find(program.records, name):
            return {it.name: it.declared for it in record.stored}
        return {} if find(program.tables, name) else find(_BUILT_IN_PARAMETERS, name) or {}

    def type_of(self, node: Expression) -> Type | None:
        """None if it has no meaning on its own. The whole formula's check says why."""
        try:
            return self.check(node).result
        except PennonError:
            return None


class _Roller:
    """Rewrites a formula so that its dice terms are rolled, each under `label`."""

    def __init__(self, scope: _FormulaScope, label: str) -> None:
        self.scope, self.label = scope, label

    def rolled(self, node: Expression) -> Expression:
        match node:
            case nodes.Dice():
                return self._roll_of(_changed(node, Expression, self.rolled))
            case nodes.Roll():
                return self._written_roll(node)
            case nodes.Call():
                return self._call(node)
            case nodes.Reach():
                return replace(node, allowance=self.rolled(node.allowance))
            case nodes.Sight() | nodes.Attribute(owner=nodes.Dice()):
                return node
            case nodes.Operation() if node.operator in _EQUALITY and self._compares_dice(node):
                return node
            case nodes.Operation() if node.operator in _ARITHMETIC and (
                _has_dice_terms(node) or _has_rolls(node)
            ):
                return self._as_number(node)
        return _changed(node, Expression, self.rolled)

    def _roll_of(self, dice: Expression) -> Expression:
        return nodes.Roll(dice.span, dice, label=nodes.Text(dice.span, (self.label,)))

    def _as_number(self, node: Expression) -> Expression:
        """Beside a dice term, a field that holds dice is rolled too."""
        if isinstance(node, nodes.Operation) and node.operator in _ARITHMETIC:
            return replace(node, operands=tuple(map(self._as_number, node.operands)))
        node = self.rolled(node)
        is_number = isinstance(node, nodes.Roll | nodes.Literal)
        return node if is_number or self.scope.type_of(node) != DICE else self._roll_of(node)

    def _written_roll(self, node: nodes.Roll) -> Expression:
        """The `roll` of `roll max(1d6, 1d8)` or `roll 2 + 1d6` belongs to the terms."""
        if isinstance(node.dice, nodes.Dice):
            return replace(node, dice=_changed(node.dice, Expression, self.rolled))
        options = node.faces or node.keep or node.exploding or node.reroll
        readings = node.through or node.counting or node.scoring
        if options or readings or self.scope.type_of(node.dice) == DICE:
            return node
        in_terms = _has_dice_terms(node.dice) or self.scope.type_of(node.dice) is not None
        return self.rolled(node.dice) if in_terms else node

    def _compares_dice(self, node: nodes.Operation) -> bool:
        others = (
            it for it in node.operands if isinstance(it, nodes.Reach) or not _has_dice_terms(it)
        )
        return _has_dice_terms(node) and any(
            _stays_unrolled(self.scope.type_of(it)) for it in others
        )

    def _call(self, node: nodes.Call) -> Expression:
        types = self.scope.parameters_of(node.name.text)
        in_order = dict(enumerate(types.values()))
        arguments = []
        for at, argument in enumerate(node.arguments):
            wanted = find(types, argument.name.text) if argument.name else in_order.get(at)
            is_rolled = not _stays_unrolled(wanted)
            arguments.append(_changed(argument, Expression, self.rolled) if is_rolled else argument)
        call = replace(node, arguments=tuple(arguments))
        return self._roll_of(call) if types is _BUILT_IN_PARAMETERS[str(Builtin.TIMES)] else call


class _AsTyped:
    """Points from a formula in the rules' words back to what was typed, for errors to quote."""

    def __init__(self, translated: Source, typed: str) -> None:
        self._translated, self._typed = translated, Source("", typed)
        self._stretches = SequenceMatcher(None, translated.text, typed).get_opcodes()

    def span(self, span: Span) -> Span:
        """A stretch that was reworded is taken in whole."""
        if span.source is not self._translated:
            return span
        start = end = len(self._typed.text)
        for tag, first, last, typed_first, typed_last in self._stretches:
            if first <= span.start < last:
                start = typed_first + (span.start - first if tag == "equal" else 0)
            if first < span.end <= last:
                end = typed_last - (last - span.end if tag == "equal" else 0)
        return Span(self._typed, start, max(start, end))

    def error(self, error: PennonError) -> PennonError:
        placed = (replace(it, span=it.span and self.span(it.span)) for it in error.diagnostics)
        return PennonError(*placed)


def _with_terms_rolled(scope: _FormulaScope, source: Source, label: str) -> Expression:
    written = parse_expression(Span(source, 0, len(source.text)))
    rolled = _Roller(scope, label).rolled(written)
    # With nothing to roll, as in `roll 5`, the mistake is best told in its own words.
    return rolled if _has_rolls(rolled) else written


def formula(machine: Machine, text: str, label: str = "roll") -> Routine:
    """Check a typed formula. `label` names the rolls that are put into it."""
    scope = _FormulaScope(machine)
    source = Source("", _with_options_rolled(scope.translated(text, label)))
    if source.text == text:
        return scope.check(_with_terms_rolled(scope, source, label))
    as_typed = _AsTyped(source, text)
    try:
        return scope.check(_changed(_with_terms_rolled(scope, source, label), Span, as_typed.span))
    except PennonError as error:
        raise as_typed.error(error) from None


def roll_formula(dice: str) -> str:
    """What follows the `roll` command, as a formula."""
    starts_itself = re.match(r"[-+\u2212\[]|(?:roll|faces|not) ", dice, re.IGNORECASE)
    return dice if starts_itself else f"roll {dice}"
