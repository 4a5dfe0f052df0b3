"""Makes a value fit the type that is wanted, or says why it does not and what would."""

from collections.abc import Iterable, Iterator

from ..program import tree, types
from ..program.declarations import Program
from ..program.tree import Expression
from ..program.types import BROKEN, DICE, NUMBER, TEXT, TRUTH, WHOLE, PieceOf, Type, describe
from ..program.walking import unnarrowed
from .expressions.constants import as_dice
from .narrowing import path_of
from .scope import Scope, broken
from pennon.grammar import nodes
from pennon.grammar.diagnostics import Code, listing
from pennon.grammar.source import Span


def fitted(scope: Scope, node: nodes.Expression, target: Type, what: str) -> Expression:
    return fit(scope, scope.expression(node, target), target, what)


def condition(scope: Scope, node: nodes.Expression) -> Expression:
    return fit(scope, scope.expression(node, TRUTH), TRUTH, "a test")


def fit(scope: Scope, value: Expression, target: Type, what: str) -> Expression:
    if target == DICE:
        value = as_dice(value)
    if types.fits(value.type, target):
        wider = unnarrowed(value)
        return wider if wider is value or types.fits(wider.type, target) else value
    if value.type == TEXT and target == PieceOf(scope.program.side):
        return tree.SideNamed(value.span, target, value)
    if value.type == TEXT and isinstance(target, PieceOf) and target.kind.is_place:
        return tree.PlaceNamed(value.span, PieceOf(target.kind), value)
    if isinstance(target, PieceOf) and (piece := quoted_piece(scope, value)):
        return fit(scope, piece, target, what)
    if types.may_fit(value.type, target) and not isinstance(value, tree.Constant):
        return tree.Fit(value.span, target, value, what)
    title = f"{what} must be {describe(target)}, and this is {describe(value.type)}"
    hint = repair(value, target, scope.program) or f"use {describe(target)} here"
    scope.error(Code.WRONG_TYPE, title, value.span, hint)
    return broken(value.span, value)


def someone(scope: Scope, node: nodes.Expression, what: str) -> Expression:
    """One piece or side, or the battle."""
    value = scope.expression(node)
    value = quoted_piece(scope, value) or value
    if isinstance(value.type, PieceOf) and not value.type.kind.is_place:
        return fit(scope, value, PieceOf(value.type.kind), what)
    if value.type in (TEXT, BROKEN):
        return fit(scope, value, PieceOf(scope.program.side), what)
    title = f"{what} must be a piece or a side, and this is {describe(value.type)}"
    hint = "go through the list with `for`" if isinstance(value.type, types.ListOf) else "name one"
    scope.error(Code.WRONG_TYPE, title, value.span, hint)
    return broken(value.span, value)


def named_piece(scope: Scope, name: str, span: Span, exactly: bool) -> Expression | None:
    found = scope.body.table.find_piece(name, exactly) if scope.body.table else None
    if found is None:
        return None
    full_name, kind = found
    return tree.NamedPiece(span, PieceOf(kind), full_name)


def quoted_piece(scope: Scope, value: Expression) -> Expression | None:
    """At the prompt, a name with spaces is written in quotes."""
    if isinstance(value, tree.Constant) and value.type == TEXT:
        return named_piece(scope, str(value.value), value.span, exactly=False)
    return None


def shown(scope: Scope, node: nodes.Expression) -> Expression:
    """A value that is to be put into words."""
    value = unnarrowed(scope.expression(node))
    if isinstance(value.type, types.RowOf):
        hint = repair(value, TEXT, scope.program)
        return scope.error(Code.WRONG_TYPE, "a whole row cannot be shown", value.span, hint)
    return value


def common_type(scope: Scope, values: Iterable[Expression], so_far: Type = types.NOTHING) -> Type:
    """The narrowest type that holds them all."""
    for value in values:
        joined = types.join(so_far, value.type)
        if joined is None:
            title = f"this is {describe(value.type)}, where the others are {describe(so_far)}"
            hint = repair(value, so_far, scope.program) or "they must all be one sort of value"
            scope.error(Code.WRONG_TYPE, title, value.span, hint)
            return BROKEN
        so_far = joined
    return so_far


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
        case types.Words():
            return _from_words(value.type, target)
        case PieceOf():
            return _from_piece(value, value.type, target, program)
        case types.ListOf():
            return _from_list(target)
        case types.RowOf(table):
            return f"pick one of its results: {listing(f'.{name}' for name in table.results)}"
        case types.NUMBER | types.WHOLE:
            return _from_number(value, target)
        case types.DICE if types.is_number(target):
            return _how_to_roll(value)
        case types.TRUTH if types.is_number(target):
            return f"write `(1 if {value.span.text} else 0)`"
        case types.TEXT if isinstance(target, types.Words):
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


def _from_words(source: types.Words, target: Type) -> str:
    if target == TRUTH:
        return f"say what to compare it with, as in `... == {source.words[0]}`"
    if isinstance(target, types.Words):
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
    if isinstance(target, types.ListOf) and types.fits(value.type, target.item):
        return f"write `[{value.span.text}]`"
    if isinstance(value.type, types.ListOf) and types.fits(value.type.item, target):
        return f"pick one, as in `first({value.span.text})`"
    return ""


def _what_would_do(target: Type) -> str:
    if isinstance(target, types.Words):
        return f"the choices are {listing(target.words)}"
    return _EXAMPLES.get(target, "")


def _terms(value: Expression) -> Iterator[Expression]:
    if isinstance(value, tree.Binary):
        yield from _terms(value.left)
        yield from _terms(value.right)
    else:
        yield value


def mixes_in_a_roll(value: Expression) -> bool:
    return value.type == DICE and any(isinstance(term, tree.Roll) for term in _terms(value))


def with_every_term_rolled(dice: Expression) -> str:
    """Its text, with `roll` before each term that is dice."""
    text, done = "", dice.span.start
    source = dice.span.source.text
    for term in _terms(dice):
        if term.type == DICE and term.span.start >= done:
            # A sum of dice that are written out is one constant, and needs its brackets back.
            is_sum = isinstance(term, tree.Constant) and term.span.text.lower().count("d") > 1
            bracket = is_sum or isinstance(term, tree.Choice)
            text += source[done : term.span.start]
            text += f"roll ({term.span.text})" if bracket else f"roll {term.span.text}"
            done = term.span.end
    return " ".join((text + source[done : dice.span.end]).split())
