"""Checks the names of places, `reach` and `sight`."""

import re

from ....values.boards import BoardSort
from ...program import tree
from ...program.declarations import Kind, Local, Sort
from ...program.tree import Expression
from ...program.types import NUMBER, TEXT, TRUTH, ListOf, PieceOf, Type, is_place
from ..coercion import fitted
from ..scope import Scope, broken
from pennon.grammar import limits, nodes
from pennon.grammar.diagnostics import Code
from pennon.grammar.source import Span

_ON_A_GRID = re.compile(r"[A-Za-z]{1,3}[1-9][0-9]*|[0-9]{4}")
_LOOPS_OF_A_SURVEY = 3


def looks_like_a_place(scope: Scope, node: nodes.Expression) -> bool:
    """As `c4`, `d4` and `0304` do, on a grid."""
    is_one_word = isinstance(node, nodes.Name | nodes.Dice | nodes.Literal)
    is_grid = scope.program.board not in (None, BoardSort.ZONES)
    return is_grid and is_one_word and bool(_ON_A_GRID.fullmatch(node.span.text))


def place_written(scope: Scope, node: nodes.Expression, expected: Type | None) -> Expression | None:
    """For what means nothing else. In rules a zone goes in quotes, so that a slip is no zone."""
    is_name, is_wanted = isinstance(node, nodes.Name), is_place(expected)
    is_typed = is_name and scope.routine.sort in (Sort.FORMULA, Sort.EXAMPLE)
    is_zone = scope.program.board is BoardSort.ZONES and is_typed and is_wanted
    if is_zone or (looks_like_a_place(scope, node) and (is_name or is_wanted)):
        return as_place(scope, tree.Constant(node.span, TEXT, node.span.text))
    return None


def as_place(scope: Scope, value: Expression) -> Expression:
    """Text names one. Anything else stays as it is."""
    if scope.program.place and value.type == TEXT:
        return tree.PlaceNamed(value.span, PieceOf(scope.program.place), value)
    return value


def likely_type(scope: Scope, owner: nodes.Expression, field: str) -> Type | None:
    """In `d4.ground` or `"yard".pieces`, what is before the dot is a place."""
    place, is_text = scope.program.place, isinstance(owner, nodes.Text)
    if not place or field not in place.fields or isinstance(owner, nodes.Attribute):
        return None
    table = scope.body.table
    is_piece = is_text and table and table.find_piece(owner.span.text[1:-1], True)
    return None if is_piece else PieceOf(place)


def place_for(scope: Scope, word: str, span: Span) -> Kind | None:
    """The kind of places, if the game has a board on which this word has a meaning."""
    if scope.program.board is None:
        title, hint = f"`{word}` needs a board", "declare one, as in `board hexes`"
    elif scope.program.board is BoardSort.ZONES and word in ("sight", "bearing"):
        title, hint = f"zones have no shape, and so no `{word}`", "give `kind place` a field for it"
    else:
        return scope.program.place
    scope.error(Code.MISPLACED, title, span, hint)
    return None


def _formulas(
    scope: Scope, place: Kind, span: Span, *written: tuple[nodes.Expression | None, Type, str]
) -> tuple[Local, list[Expression | None]]:
    if scope.loops + _LOOPS_OF_A_SURVEY > limits.NESTED_LOOPS:
        title = f"this is past the limit of {limits.NESTED_LOOPS} loops within loops"
        scope.error(Code.LIMIT, title, span, "it counts as three: give it a name with `define`")
    with scope.nested(), scope.looping(_LOOPS_OF_A_SURVEY):
        scope.variables["place"] = local = Local("place", PieceOf(place), span)
        return local, [
            fitted(scope, it, type_, what) if it else None for it, type_, what in written
        ]


def check_reach(scope: Scope, node: nodes.Reach) -> Expression:
    if not (place := place_for(scope, "reach", node.span)):
        return broken(node.span)
    allowance = fitted(scope, node.allowance, NUMBER, "how far to reach")
    start = fitted(scope, node.start, PieceOf(place), "where to reach from")
    local, formulas = _formulas(
        scope,
        place,
        node.span,
        (node.costing, NUMBER, "a cost"),
        (node.avoiding, TRUTH, "a test"),
        (node.stopping, TRUTH, "a test"),
    )
    return tree.Reach(node.span, ListOf(PieceOf(place)), allowance, start, local, *formulas)


def check_sight(scope: Scope, node: nodes.Sight) -> Expression:
    if not (place := place_for(scope, "sight", node.span)):
        return broken(node.span)
    what = "each end of a line of sight"
    start, end = (fitted(scope, it, PieceOf(place), what) for it in (node.start, node.end))
    local, (avoiding,) = _formulas(scope, place, node.span, (node.avoiding, TRUTH, "a test"))
    assert avoiding
    return tree.Sight(node.span, TRUTH, start, end, local, avoiding)
