"""Checks bare names. What is expected settles whether one is a word, or something else."""

from collections.abc import Sequence
from typing import NamedTuple

from ...program import tree
from ...program.declarations import Field, Local, Sort
from ...program.tree import Expression
from ...program.types import BROKEN, TEXT, PieceOf, RecordOf, Type, Words
from ..coercion import named_piece
from ..mentions import Category, Symbol
from ..scope import Scope, broken
from .constants import word_constant
from .fields import read_field
from pennon.grammar import nodes
from pennon.grammar.diagnostics import Code, listing, suggest
from pennon.grammar.matching import find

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
        case RecordOf(record):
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
        if expected in (TEXT, PieceOf(program.side)):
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
