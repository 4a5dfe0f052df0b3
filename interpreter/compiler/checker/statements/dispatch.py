"""Checks statements, and that each is in a sort of routine where it belongs."""

from dataclasses import replace
from typing import assert_never

from ...program import tree
from ...program.builtins import BUILTINS
from ...program.declarations import Local, Sort
from ...program.tree import Block, Expression, Statement
from ...program.types import NOTHING, TEXT, TRUTH, PieceOf
from ...program.walking import always_ends
from ..coercion import common_type, condition, fitted, shown
from ..expressions.calls import broken_call, check_arguments, check_can, check_usual
from ..expressions.lists import check_selection
from ..expressions.names import check_answer
from ..narrowing import Facts, combined, facts_from
from ..scope import GIVE_A_VALUE, Category, Scope, Symbol, broken, sort_name
from .assignments import check_assignment, check_let
from .conditions import check_give, check_take
from pennon.grammar import nodes
from pennon.grammar.diagnostics import Code, a
from pennon.grammar.matching import find
from pennon.grammar.nodes import Opener
from pennon.grammar.source import Span

_DOERS = Sort.ACTION, Sort.STEP, Sort.TRIGGER, Sort.PHASE
_BELONGS_IN: dict[str, tuple[Sort, ...]] = {
    "return": GIVE_A_VALUE,
    "stop": (*_DOERS, Sort.TACTIC, Sort.CONSTRAINT, Sort.OUTCOME),
    "done": (Sort.ACTION, Sort.STEP, Sort.TRIGGER, Sort.EXAMPLE),
    "victory": (Sort.OUTCOME,),
    "draw": (Sort.OUTCOME,),
    "say": (*_DOERS, Sort.DEFINE, Sort.TACTIC, Sort.EXAMPLE),
    "require": (Sort.CONSTRAINT, Sort.ACTION, Sort.STEP, Sort.REQUIRE, Sort.WARNING),
    "given": (Sort.EXAMPLE,),
    "expect": (Sort.EXAMPLE,),
    "rolled": (Sort.EXAMPLE,),
    "answered": (Sort.EXAMPLE,),
}
_LOOK_LIKE_CALLS = (Opener.SAY, Opener.DISCARD, Opener.VICTORY)


def check_block(scope: Scope, block: nodes.Block) -> Block:
    lines: list[Statement] = []
    ended = False
    for node in block:
        if ended:
            title, hint = "this line is never reached", "the line above always leaves"
            only_leaves = isinstance(_line(scope, node), tree.Return | tree.Stop | tree.Draw)
            scope.report.refuse(Code.NO_EFFECT, title, node.span, hint, harmless=only_leaves)
        else:
            lines.append(line := _line(scope, node))
            ended = always_ends((line,))
    return tuple(lines)


def _line(scope: Scope, node: nodes.Statement) -> Statement:
    line = _statement(scope, node)
    if scope.routine.sort is not Sort.EXAMPLE:
        return line
    if isinstance(node, nodes.If | nodes.For | nodes.Scripted):
        return line
    return tree.ExampleLine(node.span, line)


def _statement(scope: Scope, node: nodes.Statement) -> Statement:
    match node:
        case nodes.Simple():
            return _simple(scope, node)
        case nodes.Assign():
            return check_assignment(scope, node)
        case nodes.Let():
            return check_let(scope, node)
        case nodes.Call():
            return _perform(scope, node)
        case nodes.If():
            return check_if(scope, node)
        case nodes.For():
            return _for(scope, node)
        case nodes.Require():
            return _require(scope, node)
        case nodes.Give():
            return check_give(scope, node)
        case nodes.Take():
            return check_take(scope, node)
        case nodes.Copy() | nodes.Create():
            piece = scope.expression(node)
            return tree.Let(node.span, Local("new piece", piece.type, node.span), piece)
        case nodes.Scripted():
            return _scripted(scope, node)
        case nodes.Given():
            return _given(scope, node)
        case nodes.ExpectRefusal():
            return _expect_refusal(scope, node)
        case nodes.ExpectOutcome():
            return _expect_outcome(scope, node)
        case _:
            assert_never(node)


def _is_allowed(scope: Scope, word: str, span: Span) -> bool:
    """Whether the statement that opens with this word belongs here. If not, that is reported."""
    sort = scope.routine.sort
    if sort in _BELONGS_IN[word]:
        return True
    if word == Opener.RETURN and sort is Sort.OUTCOME:
        hint = "write `victory SIDE`, or `draw`"
    elif word == Opener.RETURN:
        hint = "write `stop` to leave early"
    elif word == Opener.STOP:
        hint = "end it with `return`"
    else:
        hint = f"it belongs in {a(_BELONGS_IN[word][0])}"
    scope.error(Code.MISPLACED, f"{sort_name(sort)} cannot use `{word}`", span, hint)
    return False


# Flow


def check_if(scope: Scope, node: nodes.If) -> tree.If:
    branches: list[tree.Branch] = []
    failed: Facts = {}
    ways_on: list[Facts] = []

    def branch(lines: nodes.Block) -> Block:
        body = check_block(scope, lines)
        if not always_ends(body):
            ways_on.append(scope.facts)
        return body

    for written_test, lines in node.branches:
        with scope.nested(failed):
            test = condition(scope, written_test)
            scope.learn(facts_from(test, True))
            failed = combined(failed, facts_from(test, False))
            branches.append(tree.Branch(test, branch(lines)))
    with scope.nested(failed):
        otherwise = branch(node.otherwise)
    scope.learn(_shared(ways_on))
    return tree.If(node.span, tuple(branches), otherwise)


def _shared(ways: list[Facts]) -> Facts:
    first = ways[0] if ways else {}
    return {path: it for path, it in first.items() if all(way.get(path) == it for way in ways)}


def _for(scope: Scope, node: nodes.For) -> Statement:
    with scope.nested():
        selection = check_selection(scope, node.selection)
        with scope.looping():
            return tree.For(node.span, selection, check_block(scope, node.body))


def _perform(scope: Scope, node: nodes.Call) -> Statement:
    name, span, program = node.name.text, node.span, scope.program
    if name.lower() == "usual":
        return _perform_usual(scope, node)
    if routine := find(program.procedures, name):
        if scope.routine.sort is not Sort.TACTIC:
            scope.may_change(f"call {a(routine.sort)}", node.name.span)
        arguments = check_arguments(scope, node, routine)
        return tree.Perform(span, tree.Call(span, NOTHING, routine, arguments))
    if name in _LOOK_LIKE_CALLS and len(node.arguments) == 1:
        return _simple(scope, nodes.Simple(span, Opener(name), node.arguments[0].value))
    formulas = {**program.defines, **program.tables, **program.records}
    if find(formulas, name) or name in BUILTINS:
        title = f"the value of `{name}` is not used"
        return scope.error(Code.NO_EFFECT, title, span, "keep it with `let`")
    title, hint = f"there is no action or step `{name}`", "declare it with `step`"
    scope.report.unknown(title, node.name, program.procedures, hint)
    return broken_call(scope, node)


def _perform_usual(scope: Scope, node: nodes.Call) -> Statement:
    call = check_usual(scope, node)
    if scope.routine.sort in GIVE_A_VALUE:
        title = "the value of `usual` is not used"
        return scope.error(Code.NO_EFFECT, title, node.span, "write `return usual(...)`")
    return tree.Perform(node.span, call) if isinstance(call, tree.Call) else call


def _require(scope: Scope, node: nodes.Require) -> Statement:
    _is_allowed(scope, "require", node.span)
    test = condition(scope, node.condition)
    message: Expression
    if node.message:
        with scope.nested(facts_from(test, False)):
            message = scope.expression(node.message)
    else:
        needed = f"It requires that {node.condition.span.one_line}."
        message = tree.Constant(node.span, TEXT, needed)
    scope.learn(facts_from(test, True))
    return tree.Require(node.span, test, message, is_worded=bool(node.message))


def _simple(scope: Scope, node: nodes.Simple) -> Statement:
    word, span, program = node.word, node.span, scope.program
    if word == Opener.DISCARD:
        scope.may_change("discard a piece", span)
    elif not _is_allowed(scope, word, span):
        return broken(span) if word in (Opener.SAY, Opener.EXPECT) else tree.Stop(span)
    what = f"what follows `{word}`"
    match word:
        case Opener.RETURN:
            return tree.Return(span, _returned(scope, _value(node)))
        case Opener.SAY:
            if scope.routine.sort is Sort.TACTIC:
                title = "what a tactic says is not shown"
                scope.report.refuse(Code.NO_EFFECT, title, span, "say it in an action")
            return tree.Say(span, shown(scope, _value(node)))
        case Opener.STOP:
            return tree.Stop(span)
        case Opener.DONE:
            if not program.sequence:
                return scope.error(
                    Code.MISSING, "`done` ends a phase, and there is no `sequence`", span
                )
            return tree.EndPhase(span)
        case Opener.DRAW:
            return tree.Draw(span)
        case Opener.DISCARD:
            return tree.Discard(span, fitted(scope, _value(node), PieceOf(program.piece), what))
        case Opener.VICTORY:
            return tree.Victory(span, fitted(scope, _value(node), PieceOf(program.side), what))
        case Opener.EXPECT:
            return tree.Expect(span, fitted(scope, _value(node), TRUTH, what))
        case _:
            assert_never(word)


def _value(node: nodes.Simple) -> nodes.Expression:
    assert node.value
    return node.value


def _returned(scope: Scope, node: nodes.Expression) -> Expression:
    routine = scope.routine
    if wanted := scope.body.wanted:
        titles = {Sort.CONDITION: "a test", Sort.CHOICES: routine.title}
        what = titles.get(routine.sort, f"`{routine.name}`")
        value = fitted(scope, node, wanted, what)
    else:
        value = scope.expression(node, routine.result)
    routine.result = common_type(scope, [value], so_far=routine.result)
    return value


# Examples


def _scripted(scope: Scope, node: nodes.Scripted) -> Statement:
    answers = tuple(check_answer(scope, answer) for answer in node.answers)
    line, word = _line(scope, node.statement), "rolled" if node.rolls else "answered"
    if _is_allowed(scope, word, node.span) and isinstance(line, tree.ExampleLine):
        return replace(line, rolls=node.rolls, answers=answers)
    return line


def _given(scope: Scope, node: nodes.Given) -> Statement:
    if not _is_allowed(scope, "given", node.span):
        return broken(node.span)
    piece = nodes.Create(node.span, node.call, nodes.Text(node.name.span, (node.name.text,)))
    return check_let(scope, nodes.Let(node.span, node.name, None, piece))


def _expect_refusal(scope: Scope, node: nodes.ExpectRefusal) -> Statement:
    _is_allowed(scope, "expect", node.span)
    can, program = check_can(scope, nodes.Can(node.span, node.call)), scope.program
    if isinstance(can, tree.Broken):
        return can
    # The refusal may come from an action that this one calls, or from a kind's `require`.
    actions = (can.action, *program.actions.values())
    known = [constraint.name for action in actions for constraint in action.constraints]
    for name in node.by:
        if refuser := program.procedures.get(name.text) or program.kinds.get(name.text):
            scope.mention(name, refuser)
        elif name.text in known:
            scope.mention(name, Symbol(Category.CONSTRAINT, name.text))
        else:
            scope.report.unknown(f"there is no constraint `{name.text}`", name, known)
    return tree.ExpectRefusal(node.span, can, tuple(name.text for name in node.by))


def _expect_outcome(scope: Scope, node: nodes.ExpectOutcome) -> Statement:
    _is_allowed(scope, "expect", node.span)
    verdict = node.verdict
    if verdict and verdict.value:
        winner = fitted(scope, verdict.value, PieceOf(scope.program.side), "the winner")
        return tree.ExpectOutcome(node.span, winner)
    outcome = tree.Constant(node.span, TEXT, "draw" if verdict else None)
    return tree.ExpectOutcome(node.span, outcome)
