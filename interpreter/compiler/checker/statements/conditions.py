"""Checks `give`, `take` and `has`."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from ....values.conditions import Edge
from ...program import tree
from ...program.declarations import Condition, Sort
from ...program.effects import Effects
from ...program.tree import Expression, Relation, Statement
from ...program.types import BROKEN, NUMBER, TRUTH, PieceOf, Words, describe
from ...program.walking import walk
from ..coercion import fitted, someone
from ..expressions.constants import number_in, word_constant
from ..expressions.names import names_a_value
from ..scope import Category, Scope, Symbol, broken
from pennon.grammar import nodes
from pennon.grammar.diagnostics import Code
from pennon.grammar.matching import find, matching


class _Case(NamedTuple):
    """A condition that may be meant, and the test of whether it is, unless it was named."""

    condition: Condition
    test: Expression | None = None


def check_has(scope: Scope, node: nodes.Has) -> Expression:
    tests: list[Expression] = []
    for condition, is_meant in _cases(scope, node.condition):
        piece = someone(scope, node.piece, "what has a condition")
        has = tree.HasCondition(node.span, TRUTH, piece, condition)
        tests.append(tree.And(node.span, TRUTH, (is_meant, has)) if is_meant else has)
    if len(tests) > 1:
        return tree.Or(node.span, TRUTH, tuple(tests))
    return tests[0] if tests else broken(node.span, scope.expression(node.piece))


def check_give(scope: Scope, node: nodes.Give) -> Statement:
    def give(condition: Condition) -> Statement:
        piece = someone(scope, node.piece, "what is given a condition")
        lasting = _lasting(scope, node.time, node.clock) if node.time and node.clock else None
        until = _next_turn(scope, node, node.until, piece) if node.until else None
        return tree.Give(node.span, condition, piece, lasting, until)

    scope.may_change("give a condition", node.span)
    return _for_whichever_is_meant(scope, node, give)


def check_take(scope: Scope, node: nodes.Take) -> Statement:
    def take(condition: Condition) -> Statement:
        return tree.Take(node.span, condition, someone(scope, node.piece, "what loses a condition"))

    scope.may_change("take a condition", node.span)
    return _for_whichever_is_meant(scope, node, take)


def _for_whichever_is_meant(
    scope: Scope, node: nodes.Give | nodes.Take, line_for: Callable[[Condition], Statement]
) -> Statement:
    branches = []
    for condition, is_meant in _cases(scope, node.condition):
        if is_meant is None:
            return line_for(condition)
        branches.append(tree.Branch(is_meant, (line_for(condition),)))
    if not branches:
        return broken(node.span, scope.expression(node.piece))
    return tree.If(node.span, tuple(branches))


def _cases(scope: Scope, node: nodes.Expression) -> list[_Case]:
    """A condition goes by its name, or by a value that holds its name as a word."""
    if isinstance(node, nodes.Name):
        if find(scope.program.conditions, node.text) or not names_a_value(scope, node.text):
            condition = _condition_named(scope, node)
            return [_Case(condition)] if condition else []
    cases = []
    for word in _words_of(scope, node):
        if condition := find(scope.program.conditions, word):
            held, meant = scope.expression(node), word_constant(node.span, word)
            cases.append(
                _Case(condition, tree.Compare(node.span, TRUTH, Relation.EQUAL, held, meant))
            )
        else:
            title = f"this may be `{word}`, and there is no such condition"
            hint = f"declare it with `condition {word}:`; only the word `none` needs none"
            scope.error(Code.UNKNOWN_NAME, title, node.span, hint)
    return cases


def _may_be_noticed(node: tree.Node) -> bool:
    return isinstance(node, tree.Call | tree.MakeRecord) or bool(node.effects & Effects.NOTICEABLE)


def _words_of(scope: Scope, node: nodes.Expression) -> list[str]:
    """All that it may be, but `none`. It is read once for each, which must not be noticed."""
    value = scope.expression(node)
    words = [it for it in value.type.words if it != "none"] if isinstance(value.type, Words) else []
    if any(map(_may_be_noticed, walk(value))):
        title = "this must be a condition, or a variable or field that names one"
        scope.error(Code.MISPLACED, title, node.span, "name it with `let` first")
        return []
    if not words and value.type != BROKEN:
        title = (
            f"this must be a condition or a word that names one, and it is {describe(value.type)}"
        )
        scope.error(Code.WRONG_TYPE, title, node.span, "write the condition's name, with no quotes")
    return words


def _condition_named(scope: Scope, name: nodes.Name) -> Condition | None:
    conditions = scope.program.conditions
    if condition := find(conditions, name.text):
        scope.mention(name, Symbol(Category.CONDITION, condition.name))
    elif scope.body.table and scope.routine.sort is Sort.FORMULA:
        return _made_up(scope, name, scope.body.table.held_conditions())
    else:
        hint = f"declare it with `condition {name.text}:`"
        scope.report.unknown(f"there is no condition `{name.text}`", name, conditions, hint)
    return condition


def _made_up(scope: Scope, name: nodes.Name, held: Sequence[str]) -> Condition | None:
    """One that the rules lack exists for as long as someone holds it."""
    if found := matching(name.text, held, exactly=True):
        return Condition(found[0], name.span)
    title = f"the rules have no condition `{name.text}`, and nobody holds one"
    scope.report.unknown(title, name, [*scope.program.conditions, *held], "`give` makes one up")
    return None


def _next_turn(
    scope: Scope, line: nodes.Give, node: nodes.NextTurn, bearer: Expression
) -> tree.NextTurn | None:
    whose = someone(scope, node.whose, "whose turn it waits for") if node.whose else None
    type_, edge = (whose or bearer).type, Edge.__members__.get(node.edge.text.upper())
    if line.time or not edge:
        title = "write `for` and a time; or `until start of next turn`, or `until end of next turn`"
        scope.error(Code.SYNTAX, title, node.span)
    elif isinstance(type_, PieceOf) and not type_.kind.is_a(scope.program.piece):
        scope.error(
            Code.WRONG_TYPE, "this must be a piece's turn", node.span, "add `of` and a piece"
        )
    return tree.NextTurn(edge, whose) if edge else None


def _lasting(scope: Scope, written: nodes.Expression, name: nodes.Name) -> tree.Lasting | None:
    time = fitted(scope, written, NUMBER, "how long it lasts")
    if (number := number_in(time)) is not None and number <= 0:
        hint = "give a time above 0, or leave out `for` to keep it until it is taken"
        scope.report.refuse(Code.NO_EFFECT, "this is over as soon as it is given", time.span, hint)
    clocks = {word: it for it in scope.program.clocks.values() for word in (it.name, it.plural)}
    if not (clock := find(clocks, name.text)):
        hint = "" if clocks else "declare it, as in `clock round, rounds = battle.round`"
        scope.report.unknown(f"there is no clock `{name.text}`", name, clocks, hint)
        return None
    scope.mention(name, Symbol(Category.CLOCK, clock.name))
    scope.mention(name, Symbol(Category.CLOCK, clock.plural))
    return tree.Lasting(time, clock)
