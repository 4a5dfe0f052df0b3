"""Suggestions for a value of the wrong type."""

from ...grammar.diagnostics import listing
from ..program import types
from ..program.declarations import Program
from ..program.legacy import Op
from ..program.types import PieceOf, Type, Words
from .facts import path_of

_EXAMPLES: dict[Type, str] = {
    types.NUMBER: "use a number, such as 3 or 1.5, or a field that holds one",
    types.WHOLE: "use a whole number, such as 3, or a field that holds one",
    types.TRUTH: "write `yes`, `no`, or a test such as `n > 0`",
    types.TEXT: 'text goes in quotes, and values within it in braces: "{n} left"',
    types.DICE: "dice are written `2d6`, with no quotes",
}


def test_first(op: Op, test: str) -> str:
    if path_of(op):
        return f"test it first: `if {op.span.text} {test}:`"
    return f"name it with `let x = ...`, and test that: `if x {test}:`"


def repair(op: Op, target: Type, program: Program) -> str:
    """The likeliest way to make a value into what is wanted."""
    text, source = op.span.text, op.type
    if source == types.DICE and types.is_number(target):
        return f"write `roll {text}` to roll it"
    if types.is_number(source) and target == types.TRUTH:
        return f"compare it with something, as in `{text} > 0`"
    if isinstance(source, Words) and target == types.TRUTH:
        return f"say what to compare it with, as in `... == {source.words[0]}`"
    if isinstance(source, PieceOf) and source.optional and target == types.TRUTH:
        return f"write `{text} != none`"
    if isinstance(source, types.ListOf) and target == types.TRUTH:
        return "use `any` or `all`, or compare its `length` with 0"
    if source == types.TRUTH and types.is_number(target):
        return f"write `(1 if {text} else 0)`"
    if types.is_number(source) and target == types.DICE:
        return "dice are written `2d6`, or `(n)d6` for n of them"
    if source == types.NUMBER and target == types.WHOLE:
        return "round it with `floor`, `ceil` or `round`"
    if source == types.NONE and isinstance(target, PieceOf):
        return f"declare it as `optional {target.kind.name}`"
    if source == types.TEXT and isinstance(target, Words):
        return "words are written without quotes"
    if isinstance(source, Words) and isinstance(target, Words):
        strays = [word for word in source.words if word not in target.words]
        return f"{listing(strays)} is not among {listing(target.words)}"
    if isinstance(source, types.RowOf):
        return f"pick one of its results: {listing('.' + r for r in source.table.results)}"
    if isinstance(source, types.ListOf) and types.is_number(target):
        return "use `length`, `sum`, `min` or `max` to get a number from a list"
    if isinstance(source, PieceOf) and isinstance(target, PieceOf):
        if source.kind.is_a(target.kind):
            return test_first(op, "!= none")
        if target.kind.is_a(source.kind):
            return test_first(op, f"is {target.kind.name}")
        if target.kind is program.side and "side" in source.kind.fields:
            return f"did you mean `{text}.side`?"
    if isinstance(source, PieceOf):
        fields = [f.name for f in source.kind.fields.values() if types.fits(f.declared, target)]
        fields = [name for name in fields if not source.kind.fields[name].derived]
        if fields:
            return f"pick one of its fields, as in `{text}.{fields[0]}`"
    if isinstance(target, types.ListOf) and types.fits(source, target.item):
        return f"write `[{text}]`"
    if isinstance(source, types.ListOf) and types.fits(source.item, target):
        return f"pick one, as in `first({text})`"
    if isinstance(target, Words):
        return f"the choices are {listing(target.words)}"
    return _EXAMPLES.get(target, "")
