"""The spaces between tokens. The parser is asked, since `-`, `(` and `[` each have several uses."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise

from lark import Token

from .lexer import Lexeme
from .positions import PlacedTree
from .source import Source

_NO_SPACE_BEFORE = {",", ":", ")", "]", ".", ".."}
_NO_SPACE_AFTER = {"(", "[", ".", ".."}
_DICE_MODIFIER = re.compile(r" *([^\w ]) *")


class Spacing:
    """What the parts of one file ask for. Each set holds the places where tokens start."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._joined: set[int] = set()
        self.arrows: set[int] = set()
        self.descriptions: set[int] = set()

    def add_part(self, part: PlacedTree, lexemes: Sequence[Lexeme]) -> None:
        starts = [it.start for it in lexemes if it.text]
        for tree in part.iter_subtrees():
            assert isinstance(tree, PlacedTree)
            self._note(tree, starts)

    def _note(self, tree: PlacedTree, starts: list[int]) -> None:
        first, end = (bisect_left(starts, place) for place in tree.extent)
        children = [it for it in tree.children if it is not None]

        def token_after(child: object) -> int:
            assert isinstance(child, PlacedTree | Token)
            return starts[bisect_left(starts, child.end_pos or 0)]

        match tree.data:
            case "amount" | "range_key":
                self._joined.update(starts[first + 1 : end])
            case "open_key" if len(children) == 1:
                self._joined.add(starts[end - 1])
            case "called_faces" if self._source.text[starts[first]] != "[":
                self._joined.update(starts[first + 1 : end])
            case "signed" | "call":
                self._joined.add(starts[first + 1])
            case "parameters" | "columns":
                self._joined.add(starts[first])
            case "index":
                self._joined.add(token_after(children[0]))
            case "dice":
                self._join_dice(tree, starts[first])
            case "row":
                if not any(tree.find_data("each_key")):
                    self.arrows.add(token_after(next(tree.find_data("keys"))))
            case "field" | "derived" | "define" | "clock" | "headline":
                if isinstance(last := children[-1], Token) and last.type == "STRING":
                    self.descriptions.add(last.start_pos or 0)

    def _join_dice(self, dice: PlacedTree, start: int) -> None:
        """As in `(n)d6`. The bracket of `1d(n)` is joined by the sort of token before it."""
        places = (it.start_pos or 0 for it in dice.children if isinstance(it, Token))
        self._joined.update(place for place in places if place != start)

    def written(self, lexemes: Sequence[Lexeme]) -> str:
        """Tokens of one line, each spelled as it was typed."""
        rest = (self._gap(*pair) + self._spelling(pair[1]) for pair in pairwise(lexemes))
        return self._spelling(lexemes[0]) + "".join(rest) if lexemes else ""

    def _gap(self, left: Lexeme, right: Lexeme) -> str:
        joined = (
            right.start in self._joined
            or right.text in _NO_SPACE_BEFORE
            or left.text in _NO_SPACE_AFTER
            or left.sort == "DICE_OPEN"
        )
        return "" if joined else " "

    def _spelling(self, lexeme: Lexeme) -> str:
        typed = self._source.text[lexeme.start : lexeme.end]
        return _DICE_MODIFIER.sub(r" \1 ", typed) if lexeme.sort == "DICE" else typed
