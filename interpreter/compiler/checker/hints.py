"""Suggestions for a value of the wrong type."""

from ..program import types
from ..program.declarations import Program
from ..program.tree import Expression
from ..program.types import DICE, NUMBER, TEXT, TRUTH, WHOLE, ListOf, PieceOf, RowOf, Type, Words
from .narrowing import path_of
from .whole_game.missing_roll import mixes_in_a_roll, with_every_term_rolled
from pennon.grammar.diagnostics import listing

HOW_TO_WRITE_DICE = "dice are written `2d6`, or `(n)d6` for n of them"
EMPTY_LIST = "say what it will hold, as in `let found: list of number = []`"

_EXAMPLES: dict[Type, str] = {
    NUMBER: "use a number, such as 3 or 1.5, or a field that holds one",
    WHOLE: "use a whole number, such as 3, or a field that holds one",
    TRUTH: "write `yes`, `no`, or a test such as `n > 0`",
    TEXT: 'text goes in quotes, and values within it in braces: "{n} left"',
    DICE: "dice are written `2d6`, with no quotes",
}


def test_first(value: Expression, test: str) -> str:
    if path_of(value):
        return f"test it first: `if {value.span.text} {test}:`"
    return f"name it with `let x = ...`, and test that: `if x {test}:`"


def repair(value: Expression, target: Type, program: Program) -> str:
    """The likeliest way to make a value into what is wanted."""
    return (
        _conversion(value, target, program)
        or _list_or_item(value, target)
        or _what_would_do(target)
    )


def _conversion(value: Expression, target: Type, program: Program) -> str:
    match value.type:
        case Words():
            return _from_words(value.type, target)
        case PieceOf():
            return _from_piece(value, value.type, target, program)
        case ListOf():
            return _from_list(target)
        case RowOf(table):
            return f"pick one of its results: {listing(f'.{name}' for name in table.results)}"
        case types.NUMBER | types.WHOLE:
            return _from_number(value, target)
        case types.DICE if types.is_number(target):
            return _how_to_roll(value)
        case types.TRUTH if types.is_number(target):
            return f"write `(1 if {value.span.text} else 0)`"
        case types.TEXT if isinstance(target, Words):
            return "words are written without quotes"
        case types.NONE if isinstance(target, PieceOf):
            return f"declare it as `optional {target.kind.name}`"
    return ""


def _how_to_roll(dice: Expression) -> str:
    if mixes_in_a_roll(dice):
        return f"`roll` takes only the dice next to it: write `{with_every_term_rolled(dice)}`"
    return f"write `{with_every_term_rolled(dice)}` to roll it"


def _from_number(value: Expression, target: Type) -> str:
    if target == TRUTH:
        return f"compare it with something, as in `{value.span.text} > 0`"
    if target == DICE:
        return HOW_TO_WRITE_DICE
    if target == WHOLE and value.type == NUMBER:
        return "round it with `floor`, `ceil` or `round`"
    return ""


def _from_words(source: Words, target: Type) -> str:
    if target == TRUTH:
        return f"say what to compare it with, as in `... == {source.words[0]}`"
    if isinstance(target, Words):
        strays = [word for word in source.words if word not in target.words]
        return f"{listing(strays)} is not among {listing(target.words)}"
    return ""


def _from_list(target: Type) -> str:
    if target == TRUTH:
        return "use `any` or `all`, or compare its `length` with 0"
    if types.is_number(target):
        return "use `length`, `sum`, `min` or `max` to get a number from a list"
    return ""


def _from_piece(value: Expression, source: PieceOf, target: Type, program: Program) -> str:
    text = value.span.text
    if source.optional and target == TRUTH:
        return f"write `{text} != none`"
    if isinstance(target, PieceOf):
        if source.kind.is_a(target.kind):
            return test_first(value, "!= none")
        if target.kind.is_a(source.kind):
            return test_first(value, f"is {target.kind.name}")
        if target.kind is program.side and "side" in source.kind.fields:
            return f"did you mean `{text}.side`?"
    for field in source.kind.fields.values():
        if not field.derived and types.fits(field.declared, target):
            return f"pick one of its fields, as in `{text}.{field.name}`"
    return ""


def _list_or_item(value: Expression, target: Type) -> str:
    if isinstance(target, ListOf) and types.fits(value.type, target.item):
        return f"write `[{value.span.text}]`"
    if isinstance(value.type, ListOf) and types.fits(value.type.item, target):
        return f"pick one, as in `first({value.span.text})`"
    return ""


def _what_would_do(target: Type) -> str:
    if isinstance(target, Words):
        return f"the choices are {listing(target.words)}"
    return _EXAMPLES.get(target, "")
