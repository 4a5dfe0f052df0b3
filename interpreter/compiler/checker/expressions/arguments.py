"""Matches a call's arguments, given in order or by name, to what they are for."""

from collections.abc import Sequence

from ...program import tree
from ...program.declarations import Local, Routine
from ...program.tables import Table
from ...program.tree import Expression
from ...program.types import BROKEN
from ..coercion import fitted
from ..mentions import Category, Named, Symbol
from ..scope import Scope, broken
from pennon.grammar import nodes
from pennon.grammar.diagnostics import Code, listing
from pennon.grammar.matching import find
from pennon.grammar.source import Span


def check_arguments(
    scope: Scope, node: nodes.Call, routine: Routine, inherited: Sequence[Local] = ()
) -> tuple[Expression, ...]:
    """One for each parameter, in the order declared. `usual` passes on what was `inherited`."""
    scope.mention(node.name, routine)
    parameters = {parameter.name: parameter for parameter in routine.parameters}
    given: dict[str, Expression] = {}
    for name, value in by_name(scope, node, routine).items():
        what = f"the `{name}` of `{routine.name}`"
        given[name] = fitted(scope, value, parameters[name].type, what)
    reported = len(given) < len(node.arguments)
    for local in inherited:
        given.setdefault(
            local.name, tree.ReadLocal(node.span._replace(start=node.span.end), local.type, local)
        )
    for name, parameter in parameters.items():
        if name not in given and parameter.default:
            given[name] = tree.DefaultArgument(node.span, parameter.type, parameter.default)
        elif name not in given and not reported:
            title = f"`{routine.name}` needs its `{name}`"
            _miscalled(scope, Code.MISSING, title, node.span, routine)
            reported = True
    return tuple(given.get(name) or broken(node.span) for name in parameters)


def by_name(scope: Scope, node: nodes.Call, callee: Routine | Table) -> dict[str, nodes.Expression]:
    given: dict[str, nodes.Expression] = {}
    inputs = _inputs(callee)
    names = list(inputs)
    for at, argument in enumerate(node.arguments):
        if label := argument.name:
            name = find({it: it for it in names}, label.text)
            if name is None:
                title = f"`{callee.name}` has no `{label.text}`"
                scope.report.unknown(title, label, names, _usage(callee))
                continue
            scope.mention(label, inputs[name])
        elif at < len(names):
            name = names[at]
        else:
            title = f"this is more than `{callee.name}` takes"
            _miscalled(scope, Code.MISPLACED, title, argument.span, callee)
            continue
        if name in given:
            scope.error(Code.DUPLICATE, f"`{name}` is given twice", argument.span, _usage(callee))
        else:
            given[name] = argument.value
    return given


def broken_call(scope: Scope, node: nodes.Call) -> tree.Broken:
    """The call is wrong, but its arguments may have mistakes of their own."""
    return broken(node.span, *(scope.expression(it.value, BROKEN) for it in node.arguments))


def _inputs(callee: Routine | Table) -> dict[str, Named]:
    if isinstance(callee, Table):
        return {key: Symbol(Category.COLUMN, key, callee.name) for key in callee.keys}
    return {parameter.name: parameter for parameter in callee.parameters}


def _usage(callee: Routine | Table) -> str:
    return f"it takes {listing(_inputs(callee)) or 'nothing'}"


def _miscalled(scope: Scope, code: Code, title: str, span: Span, callee: Routine | Table) -> None:
    """Across files either end may be the wrong one, so both are shown."""
    if callee.span.source == span.source or not span.source.name:
        scope.error(code, title, span, _usage(callee))
    else:
        scope.report.clash(code, title, span, _usage(callee), callee.span, "it is declared here")
