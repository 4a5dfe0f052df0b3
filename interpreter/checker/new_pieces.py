"""Checks `copy` and `create`."""

from ...grammar import nodes
from ...grammar.diagnostics import Code, a, listing
from ...grammar.matching import find
from ..program import tree
from ..program.declarations import Field, Kind
from ..program.tree import Expression
from ..program.types import TEXT, PieceOf
from .arguments import broken_call
from .fitting import fitted
from .scope import Scope


def check_copy(scope: Scope, node: nodes.Copy) -> Expression:
    scope.may_change("make a piece", node.span)
    original = fitted(scope, node.original, PieceOf(scope.program.piece), "what is copied")
    return tree.Copy(node.span, original.type, original, fitted(scope, node.name, TEXT, "a name"))


def check_create(scope: Scope, node: nodes.Create) -> Expression:
    scope.may_change("make a piece", node.span)
    call, playable = node.call, scope.program.playable_kinds
    if not (kind := scope.kind_named(call.name)):
        return broken_call(scope, call)
    if kind.name not in playable:
        title = f"there can be no new {kind.name}"
        hint = f"the kinds of piece are {listing(playable)}"
        return scope.error(Code.WRONG_TYPE, title, call.name.span, hint)
    given = _given_fields(scope, call, kind)
    missing = [field.name for field in kind.stored if field not in given and not field.routine]
    if missing and len(given) == len(call.arguments):
        hint = f"there is no default, so add `{missing[0]}: ...`"
        scope.error(Code.MISSING, f"{a(kind.name)} needs {listing(missing)}", call.span, hint)
    name = fitted(scope, node.name, TEXT, "a name")
    return tree.Create(node.span, PieceOf(kind), kind, tuple(given), tuple(given.values()), name)


def _given_fields(scope: Scope, call: nodes.Call, kind: Kind) -> dict[Field, Expression]:
    given: dict[Field, Expression] = {}
    for argument in call.arguments:
        if (label := argument.name) is None:
            title = "say which field this is for"
            scope.error(Code.MISSING, title, argument.span, "as in `count: 10`")
        elif (field := find(kind.fields, label.text)) is None:
            known = [field.name for field in kind.stored]
            scope.report.unknown(f"{a(kind.name)} has no `{label.text}`", label, known)
        elif field in given:
            scope.error(Code.DUPLICATE, f"`{field.name}` is given twice", label.span)
        elif field not in kind.stored:
            scope.error(Code.MISPLACED, f"`{field.name}` cannot be given", label.span)
        else:
            scope.mention(label, field)
            given[field] = fitted(scope, argument.value, field.declared, f"`{field.name}`")
    return given
