"""Checks what follows a dot: a field of a piece or a record, or one result of a table's row."""

from ...program import tree
from ...program.declarations import Field, Kind, Local, RecordType, Sort
from ...program.effects import kind_of
from ...program.tables import Table
from ...program.tree import Expression
from ...program.types import (
    BROKEN,
    NOTHING,
    NUMBER,
    TRUTH,
    ListOf,
    PieceOf,
    RecordOf,
    RowOf,
    Type,
    describe,
    is_number,
    join,
)
from ..coercion import quoted_piece
from ..hints import test_first
from ..mentions import Category, Symbol
from ..scope import Scope, broken
from pennon.grammar import nodes
from pennon.grammar.diagnostics import Code, a
from pennon.grammar.matching import find
from pennon.grammar.source import Span


def check_attribute(scope: Scope, node: nodes.Attribute) -> Expression:
    owner, name = scope.expression(node.owner), node.name
    owner = quoted_piece(scope, owner) or owner
    if isinstance(owner, tree.Lookup) and owner.table.results == [name.text]:
        scope.mention(name, Symbol(Category.COLUMN, name.text, owner.table.name))
        return owner
    if isinstance(owner.type, PieceOf):
        return _field_of(scope, owner, owner.type, node)
    if isinstance(owner.type, RecordOf):
        return _member_of(scope, owner, owner.type.record, node)
    if isinstance(owner.type, RowOf):
        return _column_of(scope, owner, owner.type.table, node)
    if name.text.casefold() == "natural" and is_number(owner.type):
        return _natural(scope, owner, node)
    if name.text.casefold() == "naturals" and owner.type == TRUTH:
        return _naturals(scope, owner, node)
    if owner.type != BROKEN:
        hint = "only records, pieces, sides and the battle have fields"
        if isinstance(owner.type, ListOf):
            hint = "pick one with `first`, count them with `length`, or loop with `for`"
        title = f"{describe(owner.type)} has no `{name.text}`"
        scope.error(Code.WRONG_TYPE, title, name.span, hint)
    return broken(node.span)


def _natural(scope: Scope, roll: Expression, node: nodes.Attribute) -> Expression:
    if not (isinstance(roll, tree.ReadLocal) and roll.local in scope.holding_rolls):
        title = "only a variable that starts as a roll, or a call that rolls, has a `natural`"
        return scope.error(Code.WRONG_TYPE, title, node.span, "as in `let die = roll 1d20`")
    local = roll.local
    local.natural = local.natural or Local(local.name, local.type, local.span)
    return tree.ReadLocal(node.span, local.type, local, natural=True)


def _naturals(scope: Scope, test: Expression, node: nodes.Attribute) -> Expression:
    if not (isinstance(test, tree.ReadLocal) and test.local in scope.elastic):
        title = "only a variable that starts as a test has `naturals`"
        return scope.error(Code.WRONG_TYPE, title, node.span, "as in `let hit = hits(a, b)`")
    local = test.local
    local.natural = local.natural or Local(local.name, ListOf(NUMBER), local.span)
    return tree.ReadLocal(node.span, local.natural.type, local, natural=True)


def read_field(scope: Scope, owner: Expression, field: Field, span: Span) -> Expression:
    if isinstance(field.owner, RecordType):
        formula = field.routine if field.derived else None
        return tree.ReadMember(
            span, scope.result_of(formula) if formula else field.declared, owner, field
        )
    if not field.derived:
        return tree.ReadField(span, field.declared, owner, field)
    return tree.ReadDerived(span, _derived_type(scope, kind_of(owner), field), owner, field)


def _derived_type(scope: Scope, kind: Kind, field: Field) -> Type:
    """One type for all the formulas that the kind's family has for it."""
    type_: Type = NOTHING
    for version in kind.versions(field.name):
        assert version.routine
        result = scope.result_of(version.routine)
        joined = join(type_, result)
        if joined is None:
            title = f"`{field.name}` is {describe(result)} in {a(version.owner.name)}"
            contrast = f"but {describe(type_)} here"
            scope.report.clash(Code.WRONG_TYPE, title, version.span, "", field.span, contrast)
        type_ = joined or BROKEN
    return type_


def _member_of(
    scope: Scope, owner: Expression, record: RecordType, node: nodes.Attribute
) -> Expression:
    name = node.name
    if not (field := find(record.fields, name.text)):
        scope.report.unknown(f"{a(record.name)} has no `{name.text}`", name, record.fields)
        return broken(node.span, owner)
    scope.mention(name, field)
    return read_field(scope, owner, field, node.span)


def _column_of(scope: Scope, row: Expression, table: Table, node: nodes.Attribute) -> Expression:
    name = node.name
    at = find({result: n for n, result in enumerate(table.results)}, name.text)
    if at is None:
        scope.report.unknown(f"`{table.name}` has no result `{name.text}`", name, table.results)
        return broken(node.span)
    scope.mention(name, Symbol(Category.COLUMN, table.results[at], table.name))
    return tree.ReadColumn(node.span, table.result_types[at], row, at)


def _field_of(scope: Scope, owner: Expression, type_: PieceOf, node: nodes.Attribute) -> Expression:
    if type_.optional:
        title = f"`{owner.span.text}` may be none"
        scope.error(Code.WRONG_TYPE, title, owner.span, test_first(owner, "!= none"))
    field = find(type_.kind.fields, node.name.text)
    if field is None:
        _report_no_field(scope, owner, type_.kind, node.name)
        return broken(node.span)
    scope.mention(node.name, field)
    read = read_field(scope, owner, field, node.span)
    if isinstance(owner, tree.Narrow) and scope.routine.sort in (Sort.CONSTRAINT, Sort.ACTION):
        # A requirement that does not need `u is hero` is still tested when that one fails.
        wider = _read_if_present(scope, owner.operand, field.name, node.span)
        return wider if wider and wider.type == read.type else read
    return read


def _read_if_present(scope: Scope, owner: Expression, name: str, span: Span) -> Expression | None:
    assert isinstance(owner.type, PieceOf)
    field = None if owner.type.optional else owner.type.kind.fields.get(name)
    return read_field(scope, owner, field, span) if field else None


def _report_no_field(scope: Scope, owner: Expression, kind: Kind, name: nodes.Name) -> None:
    title, hint = f"{a(kind.name)} has no `{name.text}`", ""
    if child := next((child for child in kind.family if name.text in child.fields), None):
        hint = f"only {a(child.name)} has; {test_first(owner, f'is {child.name}')}"
        scope.error(Code.UNKNOWN_NAME, title, name.span, hint)
        return
    if define := scope.program.defines.get(name.text):
        hint = f"it is a formula: write `{define.name}({owner.span.text})`"
    elif all(field.built_in for field in kind.fields.values()):
        hint = f"declare it under `kind {kind.name}:`"
    scope.report.unknown(title, name, kind.fields, hint)
