"""Checks whole routines, each after those whose types it needs."""

from ..program.declarations import Routine, Sort
from ..program.types import BROKEN, NOTHING, Type
from ..program.walking import always_ends, walk
from .expressions.dispatch import check_expression
from .narrowing import with_reliance_marked
from .scope import GIVE_A_VALUE, Body, Context, Scope, broken
from .statements.dispatch import check_block
from pennon.grammar import nodes
from pennon.grammar.diagnostics import Code
from pennon.grammar.source import Span

_MOST_PASSES = 6


def block_body(routine: Routine, block: nodes.Block) -> Body:
    return Body(routine, lambda scope: check_block(scope, block))


def formula_body(routine: Routine, value: nodes.Expression, wanted: Type | None) -> Body:
    body = block_body(routine, (nodes.Simple(value.span, nodes.Opener.RETURN, value),))
    body.wanted = wanted
    return body


def check_pending(context: Context) -> None:
    while context.pending:
        check_body(context, context.pending.pop(next(iter(context.pending))))


def check_body(context: Context, body: Body) -> None:
    """A routine that it needs is checked between two tries, and not in the middle of one.

    So Python's stack holds one body at a time, however long the chain of calls.
    """
    context.underway.append(body.routine)
    while (scope := _settled(context, body)).needed:
        for routine in scope.needed:
            if routine in context.pending:
                check_body(context, context.pending.pop(routine))
    context.underway.pop()
    _finish(scope)
    context.report.found.update(scope.report.found)
    context.mentions += scope.mentions


def _settled(context: Context, body: Body) -> Scope:
    """A variable's type is the join of all it is given, so a body is checked until that settles."""
    routine = body.routine
    widened: dict[Span, Type] = {}
    for _ in range(_MOST_PASSES):
        scope = Scope(context, body, dict(widened), check_expression)
        routine.result = NOTHING
        routine.body = body.build(scope)
        if scope.needed or scope.widened == widened:
            return scope
        widened = scope.widened
    title = "the types of the variables here never settle"
    scope.error(Code.WRONG_TYPE, title, routine.span, "give them: `let n: number = 0`")
    return scope


def _finish(scope: Scope) -> None:
    routine = scope.routine
    if routine.sort in GIVE_A_VALUE and not always_ends(routine.body):
        title = f"`{routine.name}` can end without a value"
        scope.error(Code.MISSING, title, routine.span, "end it with `return`")
        routine.result = BROKEN
    if scope.untyped_calls:
        # A call with no known type may be recursion, so it must reach the graph of calls.
        kept = set(walk(*routine.body))
        if lost := [call for call in scope.untyped_calls if call not in kept]:
            routine.body += (broken(routine.span, *lost),)
    if scope.narrowings and routine.sort in (Sort.CONSTRAINT, Sort.ACTION):
        kept = set(walk(*routine.body))
        narrowings = [it for it in scope.narrowings if it in kept]
        routine.body = with_reliance_marked(routine.body, narrowings)
