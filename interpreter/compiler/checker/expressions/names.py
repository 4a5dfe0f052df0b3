"""Checks names, bare or after a dot. What is expected settles whether a bare one is a word."""

from collections.abc import Sequence
from typing import NamedTuple

from ...program import tree, types
from ...program.declarations import Field, Kind, Local, RecordType, Sort
from ...program.effects import kind_of
from ...program.sequence import READABLE
from ...program.tables import Table
from ...program.tree import Expression
from ...program.types import BROKEN, NOTHING, NUMBER, TEXT, TRUTH, PieceOf, Type, Words
from ..coercion import named_piece, quoted_piece, shown, test_first
from ..scope import Category, Scope, Symbol, broken
from .boards import likely_type, place_written
from .constants import word_constant
from pennon.grammar import nodes
from pennon.grammar.diagnostics import Code, a, listing, suggest
from pennon.grammar.matching import find
from pennon.grammar.source import Span

_FOREIGN_VALUES = {"true": "yes", "false": "no", "null": "none", "pi": "3.1416"}


class NameHint(NamedTuple):
    hint: str
    suggestion: str = ""


def check_bare_name(scope: Scope, node: nodes.Name, expected: Type | None) -> Expression:
    name, span = node.text, node.span
    if isinstance(expected, Words) and not _holds_one_of(scope, name, expected):
        if word := _word_among(scope, node, expected):
            return word
    if value := _value_named(scope, node) or named_piece(scope, name, span, exactly=True):
        return value
    sets = find(scope.program.words, name)
    if sets and (word := _word_among(scope, node, sets[0])):
        return word
    if place := place_written(scope, node, expected):
        return place
    if piece := named_piece(scope, name, span, exactly=False):
        return piece
    if expected != BROKEN:
        _report_unknown(scope, node, expected)
    return broken(span)


def names_a_value(scope: Scope, name: str) -> bool:
    return bool(name in scope.variables or _own_field(scope, name) or name in scope.program.defines)


def words_among(scope: Scope, operands: Sequence[nodes.Expression]) -> Words | None:
    """Beside a name that can only be a word, a name that could be either is a word too."""
    for node in operands:
        if isinstance(node, nodes.Name) and not names_a_value(scope, node.text):
            if sets := scope.program.words.get(node.text):
                words = dict.fromkeys(word for it in sets for word in it.words)
                return Words(tuple(words), declared=False)
    return None


def _word_among(scope: Scope, node: nodes.Name, words: Words) -> Expression | None:
    word = find({word: word for word in words.words}, node.text)
    if word is None:
        return None
    scope.mention(node, Symbol(Category.WORD, word))
    return word_constant(node.span, word)


def _fields_of(local: Local | None) -> dict[str, Field]:
    match local.type if local else None:
        case PieceOf(kind):
            return kind.fields
        case types.RecordOf(record):
            return record.fields
    return {}


def _own_field(scope: Scope, name: str) -> Field | None:
    """Within a kind, a record or a condition, fields go by their bare names."""
    fields = _fields_of(scope.variables.get("self"))
    return fields.get(name) if name in scope.program.words else find(fields, name)


def _holds_one_of(scope: Scope, name: str, expected: Words) -> bool:
    """Whether a variable or stored field of this name could be meant, in place of the word."""
    if local := scope.variables.get(name):
        type_ = local.type
    elif field := _own_field(scope, name):
        type_ = field.declared
    else:
        return False
    return isinstance(type_, Words) and not set(type_.words).isdisjoint(expected.words)


def _value_named(scope: Scope, node: nodes.Name) -> Expression | None:
    name, span, program = node.text, node.span, scope.program
    if local := scope.variables.get(name):
        return _read_local(scope, node, local)
    field = _own_field(scope, name)
    if field and (field.routine is not scope.routine or name not in program.defines):
        scope.mention(node, field)
        return read_field(scope, scope.expression(nodes.Name(span, "self")), field, span)
    if name.lower() == "battle":
        return tree.TheBattle(span, PieceOf(program.battle))
    define = find(program.defines, name)
    if (define and all(parameter.default for parameter in define.parameters)) or name == "usual":
        return scope.expression(nodes.Call(span, node, ()))
    if name not in program.words and (local := find(scope.variables, name)):
        return _read_local(scope, node, local)
    return None


def _read_local(scope: Scope, node: nodes.Name, local: Local) -> Expression:
    scope.mention(node, local)
    return tree.ReadLocal(node.span, local.type, local)


def _report_unknown(scope: Scope, node: nodes.Name, expected: Type | None) -> None:
    name, program = node.text, scope.program
    title = f"`{name}` means nothing here"
    if advice := found_elsewhere(scope, name):
        scope.error(Code.UNKNOWN_NAME, title, node.span, advice.hint, advice.suggestion)
    elif isinstance(expected, Words):
        kin = [] if expected.declared else program.words.get(expected.words[0], [])
        choices = [word for words in (expected, *kin) for word in words.words]
        title, hint = f"there is no word `{name}` here", suggest(name, choices)
        scope.report.unknown(title, node, [*choices, *scope.variables], hint)
    else:
        table = scope.body.table
        known = [*scope.variables, "battle", *(table.piece_names if table else ())]
        known += _fields_of(scope.variables.get("self"))
        hint = f"the names here are {listing(known)}"
        if expected in (TEXT, PieceOf(program.side)) or types.is_place(expected):
            hint = f'text goes in quotes: "{name}"'
        scope.report.unknown(title, node, [*known, *program.defines, *program.words], hint)


def found_elsewhere(scope: Scope, name: str) -> NameHint | None:
    """Advice for a name that does exist, but not in this place or this form."""
    program, target = scope.program, scope.body.attached_to
    if name in scope.ended:
        return NameHint("it ended with its block; start it with `let` before the block")
    if target and name in scope.body.rival_parameters:
        given = listing(it.name for it in target.parameters) or "nothing"
        return NameHint(f"`{target.name}` has no `{name}`; it takes {given}")
    if any(it.name == name for it in scope.body.inherited):
        return NameHint("the replacement leaves out this parameter; write it in to use it")
    if owner := _owner_in_sight(scope, name):
        return NameHint(f"did you mean `{owner}.{name}`?", f"{owner}.{name}")
    if name in program.defines or name in program.tables:
        return NameHint(f"it needs something to work on: `{name}(...)`")
    if name == "outcome" and scope.routine.sort is Sort.EXAMPLE:
        return NameHint("write `expect victory SIDE`, `expect draw` or `expect no outcome`")
    if name.lower() == "turn" and program.sequence:
        return NameHint("write `turn.round`, `turn.phase`, `turn.side` or `turn.piece`")
    if name.lower() == "turn":
        return NameHint("the rules know whose turn it is only if they have a `sequence`")
    if name in program.kinds:
        return NameHint(f"it is a kind; `all {name}` lists them")
    if name in program.records:
        return NameHint(f"it is a record; `{name}(...)` makes one")
    if name in program.conditions:
        return NameHint(f"it is a condition; test it with `PIECE has {name}`")
    if ours := _FOREIGN_VALUES.get(name.lower()):
        return NameHint(f"write `{ours}`", ours)
    return None


def _owner_in_sight(scope: Scope, field: str) -> str | None:
    for local in scope.variables.values():
        if field in _fields_of(local):
            return local.name
    return "battle" if field in scope.program.battle.fields else None


def check_answer(scope: Scope, node: nodes.Expression) -> Expression:
    """A name that means nothing else is that of a choice, as it would be at the prompt."""
    if isinstance(node, nodes.Name) and not names_a_value(scope, node.text):
        if not find(scope.program.words, node.text):
            return tree.Constant(node.span, TEXT, node.text)
    return shown(scope, node)


def check_attribute(scope: Scope, node: nodes.Attribute) -> Expression:
    if isinstance(node.owner, nodes.Name) and _means_the_turn(scope, node.owner):
        return _part_of_turn(scope, node)
    name = node.name
    owner = scope.expression(node.owner, likely_type(scope, node.owner, name.text))
    owner = quoted_piece(scope, owner) or owner
    if isinstance(owner, tree.Lookup) and owner.table.results == [name.text]:
        scope.mention(name, Symbol(Category.COLUMN, name.text, owner.table.name))
        return owner
    if isinstance(owner.type, PieceOf):
        return _field_of(scope, owner, owner.type, node)
    if isinstance(owner.type, types.RecordOf):
        return _member_of(scope, owner, owner.type.record, node)
    if isinstance(owner.type, types.RowOf):
        return _column_of(scope, owner, owner.type.table, node)
    if name.text.casefold() == "natural" and (
        types.is_number(owner.type) or owner.type == types.ListOf(types.WHOLE)
    ):
        return _natural(scope, owner, node)
    if name.text.casefold() == "naturals" and owner.type == TRUTH:
        return _naturals(scope, owner, node)
    if owner.type != BROKEN:
        hint = "only records, pieces, sides and the battle have fields"
        if isinstance(owner.type, types.ListOf):
            hint = "pick one with `first`, count them with `length`, or loop with `for`"
        title = f"{types.describe(owner.type)} has no `{name.text}`"
        scope.error(Code.WRONG_TYPE, title, name.span, hint)
    return broken(node.span)


def _means_the_turn(scope: Scope, name: nodes.Name) -> bool:
    if name.text.lower() != "turn" or not scope.program.sequence:
        return False
    is_hidden = names_a_value(scope, name.text) or name.text.lower() in scope.variables
    return not (is_hidden or named_piece(scope, name.text, name.span, exactly=True))


def _part_of_turn(scope: Scope, node: nodes.Attribute) -> Expression:
    """A side or a piece may be none, which only a rule that needs one finds in play."""
    program, span, sequence = scope.program, node.span, scope.program.sequence
    assert sequence
    side, piece = PieceOf(program.side, True), PieceOf(program.piece, True)
    declared: tuple[Type, ...] = types.WHOLE, Words(sequence.names), side, piece
    fields = {
        name.removeprefix("turn."): Field(name, sequence.span, program.battle, declared=type_)
        for name, type_ in zip(READABLE, declared, strict=True)
    }
    if not (field := find(fields, node.name.text)):
        scope.report.unknown(f"the turn has no `{node.name.text}`", node.name, fields)
        return broken(span)
    scope.mention(node.name, Symbol(Category.FIELD, field.name.removeprefix("turn."), "turn"))
    read = read_field(scope, tree.TheBattle(node.owner.span, PieceOf(program.battle)), field, span)
    kind = program.side if field.declared == side else sequence.piece
    return tree.Narrow(span, PieceOf(kind), read, kind) if field.declared in (side, piece) else read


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
    local.natural = local.natural or Local(local.name, types.ListOf(NUMBER), local.span)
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
        joined = types.join(type_, result)
        if joined is None:
            title = f"`{field.name}` is {types.describe(result)} in {a(version.owner.name)}"
            contrast = f"but {types.describe(type_)} here"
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
