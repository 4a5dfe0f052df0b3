"""The types of values, and which fit where."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from pennon.grammar.diagnostics import a, listing

if TYPE_CHECKING:
    from .declarations import Kind, RecordType
    from .tables import Table


class Basic(NamedTuple):
    description: str


class Words(NamedTuple):
    """`declared` is False for the type of a loose word, or of a table's column."""

    words: tuple[str, ...]
    name: str = ""
    declared: bool = True


class PieceOf(NamedTuple):
    kind: Kind
    optional: bool = False


class ListOf(NamedTuple):
    item: Type


class RecordOf(NamedTuple):
    record: RecordType


class RowOf(NamedTuple):
    table: Table


Type = Basic | Words | PieceOf | ListOf | RecordOf | RowOf

NUMBER = Basic("a number")
WHOLE = Basic("a whole number")
TRUTH = Basic("yes or no")
TEXT = Basic("text")
DICE = Basic("dice")
NONE = Basic("none")
NOTHING = Basic("nothing")  # The items of an empty list, and the result of a step.
BROKEN = Basic("unknown")  # Already reported: it fits anywhere, so one mistake gives one error.


def describe(type_: Type) -> str:
    match type_:
        case Words(words, name):
            if name:
                return f"a word of `{name}`"
            return f"the word `{words[0]}`" if len(words) == 1 else f"one of {listing(words, 'or')}"
        case PieceOf(kind, optional):
            return a(kind.name) + (" or none" if optional else "")
        case ListOf(item):
            return "an empty list" if item == NOTHING else f"a list (each item {describe(item)})"
        case RecordOf(record):
            return a(record.name)
        case RowOf(table):
            return f"a row of `{table.name}`"
    return type_.description


def written(type_: Type) -> str:
    """The type as a rule file writes it."""
    match type_:
        case Words(words, name):
            return name or "one of " + ", ".join(words)
        case PieceOf(kind, optional):
            return f"optional {kind.name}" if optional else kind.name
        case RecordOf(record):
            return record.name
        case ListOf(item):
            return f"list of {written(item)}"
    return describe(type_).removeprefix("a ")


def is_number(type_: Type) -> bool:
    return type_ in (NUMBER, WHOLE)


def is_place(type_: Type | None) -> bool:
    """A place has fields and may be optional as a piece may, and so has the same sort of type."""
    return isinstance(type_, PieceOf) and type_.kind.is_place


def list_depth(type_: Type) -> int:
    return 1 + list_depth(type_.item) if isinstance(type_, ListOf) else 0


def fits(source: Type, target: Type) -> bool:
    """Whether every value of `source` is one of `target`."""
    if source == target or BROKEN in (source, target) or source == NOTHING:
        return True
    match source, target:
        case Words(), Words():
            return set(source.words) <= set(target.words)
        case PieceOf(), PieceOf():
            return source.kind.is_a(target.kind) and source.optional <= target.optional
        case ListOf(), ListOf():
            return fits(source.item, target.item)
        case _, PieceOf():
            return source == NONE and target.optional
    return source == WHOLE and target == NUMBER


def may_fit(source: Type, target: Type) -> bool:
    """Whether it is left to play to see that a value fits: 3 is whole, though 3.5 is not."""
    match source, target:
        case Words(), Words():
            return set(target.words) <= set(source.words)
        case ListOf(), ListOf():
            return may_fit(source.item, target.item)
    return source == NUMBER and target == WHOLE


def join(left: Type, right: Type) -> Type | None:
    """The narrowest type that holds both, if there is one."""
    if BROKEN in (left, right):
        return BROKEN
    if fits(right, left):
        return left
    if fits(left, right):
        return right
    match left, right:
        case Words(), Words():
            return Words(tuple(dict.fromkeys(left.words + right.words)), declared=False)
        case PieceOf(), PieceOf():
            kind = next((k for k in left.kind.lineage if right.kind.is_a(k)), None)
            return PieceOf(kind, left.optional or right.optional) if kind else None
        case ListOf(), ListOf():
            item = join(left.item, right.item)
            return None if item is None else ListOf(item)
    for one, other in ((left, right), (right, left)):
        if isinstance(one, PieceOf) and other == NONE:
            return PieceOf(one.kind, True)
    return None


def holds_dice(type_: Type) -> bool:
    if isinstance(type_, RecordOf):
        return any(holds_dice(field.declared) for field in type_.record.stored)
    return holds_dice(type_.item) if isinstance(type_, ListOf) else type_ == DICE


def holds_pieces(type_: Type) -> bool:
    if isinstance(type_, ListOf):
        return holds_pieces(type_.item)
    return isinstance(type_, PieceOf) and not type_.kind.is_place
