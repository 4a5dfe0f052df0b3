"""Checks `copy`, `create`, and the making of a record."""

from ...program import tree
from ...program.declarations import Field, Kind, RecordType
from ...program.tree import Expression
from ...program.types import TEXT, PieceOf, RecordOf
from ..coercion import fitted
from ..mentions import Category, Symbol
from ..scope import Scope
from .arguments import broken_call
from pennon.grammar import nodes
from pennon.grammar.diagnostics import Code, a, listing
from pennon.grammar.matching import find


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
    name = fitted(scope, node.name, TEXT, "a name")
    return tree.Create(node.span, PieceOf(kind), kind, tuple(given), tuple(given.values()), name)


def check_record(scope: Scope, call: nodes.Call, record: RecordType) -> Expression:
    scope.mention(call.name, Symbol(Category.RECORD, record.name))
    given = _given_fields(scope, call, record)
    return tree.MakeRecord(call.span, RecordOf(record), record, tuple(given), tuple(given.values()))


def _given_fields(
    scope: Scope, call: nodes.Call, owner: Kind | RecordType
) -> dict[Field, Expression]:
    given: dict[Field, Expression] = {}
    for at, argument in enumerate(call.arguments):
        if (label := argument.name) is None:
            title = "say which field this is for"
            scope.error(Code.MISSING, title, argument.span, _how_to_label(argument, at, owner))
        elif (field := find(owner.fields, label.text)) is None:
            known = [field.name for field in owner.stored]
            scope.report.unknown(f"{a(owner.name)} has no `{label.text}`", label, known)
        elif field in given:
            scope.error(Code.DUPLICATE, f"`{field.name}` is given twice", label.span)
        elif field not in owner.stored:
            scope.error(
                Code.MISPLACED, f"`{field.name}` cannot be given", label.span, "leave it out"
            )
        else:
            scope.mention(label, field)
            given[field] = fitted(scope, argument.value, field.declared, f"`{field.name}`")
    missing = [field.name for field in owner.stored if field not in given and not field.routine]
    if missing and len(given) == len(call.arguments):
        hint = f"there is no default, so add `{missing[0]}: ...`"
        scope.error(Code.MISSING, f"{a(owner.name)} needs {listing(missing)}", call.span, hint)
    return given


def _how_to_label(argument: nodes.Argument, at: int, owner: Kind | RecordType) -> str:
    """Whoever leaves the names out has most likely gone by the order of the fields."""
    name = owner.stored[at].name if at < len(owner.stored) else "FIELD"
    return f"as in `{name}: {argument.span.one_line}`"
