"""Gives lark's trees their places in the text.

Lark's own `propagate_positions` does this too, but takes as long as all the rest of parsing.
Lark has no public way to wrap its callbacks, so `pyproject.toml` pins its version.
"""

from collections.abc import Callable
from typing import Any

from lark import Lark, Token, Tree


class PlacedTree(Tree[Token]):
    """`extent` is the tree's own text; `start_pos` and `end_pos` take in brackets around it."""

    extent: tuple[int, int] = (0, 0)
    start_pos = end_pos = -1


def _placing(build: Callable[[list[Any]], Any]) -> Callable[[list[Any]], Any]:
    def build_and_place(children: list[Any]) -> Any:
        extent = children[0].start_pos, children[-1].end_pos
        tree = build(children)
        if isinstance(tree, PlacedTree):
            if tree.end_pos < 0:
                tree.extent = extent
            tree.start_pos, tree.end_pos = extent
        return tree

    return build_and_place


def track_positions(parser: Lark) -> None:
    """The parser must have been made with `tree_class=PlacedTree`, and have no empty rule."""
    state = parser.parse_interactive("", start="part").parser_state
    callbacks: dict[Any, Any] = state.parse_conf.callbacks  # Keyed by rule, whatever lark declares.
    for rule in parser.rules:
        passes_through = rule.options.expand1 and not rule.alias and len(rule.expansion) == 1
        if not passes_through or rule.expansion[0].is_term:
            callbacks[rule] = _placing(callbacks[rule])
