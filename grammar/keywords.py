"""Decides whether a word is a keyword or a name, so that games may use nearly any word.

Where the grammar allows both, the two readings are followed side by side through lark's parse
table until one fails. If both reach the end of the line, the keyword wins.

The table is not part of lark's public interface, so `pyproject.toml` pins its version. The public
way, copying an interactive parser for each reading, would build trees for readings that fail.
"""

from collections.abc import Sequence
from typing import Any

from lark import Lark
from lark.parsers.lalr_analysis import Shift

from .lexer import Lexeme

RESERVED = frozenset({"and", "or", "not", "if", "else", "in", "is", "for", "yes", "no", "return"})
_MOST_READINGS = 16
_MOST_LOOKAHEAD = 200

Stack = tuple[int, ...]


class Readings:
    def __init__(self, parser: Lark) -> None:
        self.terminals = {terminal.pattern.value: terminal.name for terminal in parser.terminals}
        state = parser.parse_interactive("", start="part").parser_state
        self._table: Any = state.parse_conf.states

    def candidates(self, lexemes: Sequence[Lexeme], at: int) -> tuple[str, ...]:
        """The terminals that a token could be, the preferred one first."""
        sort, text, _, end = lexemes[at]
        if sort not in ("WORD", "SIGN"):
            return (sort,)
        word = text.lower()
        keyword = self.terminals.get(word)
        if keyword is None:
            return ("NAME",)
        following = lexemes[at + 1]
        if word == "," and following.sort == "WORD" and lexemes[at + 2].text == ":":
            return ("_NEXT", keyword)
        if word == "or" and following.text.lower() in ("more", "less"):
            return ("_OR_BEYOND", keyword)
        if sort == "SIGN" or word in RESERVED:
            return (keyword,)
        if following.text == "(" and following.start == end:
            return ("NAME", keyword)
        return (keyword, "NAME")

    def choose(self, states: Sequence[int], lexemes: Sequence[Lexeme], at: int) -> str:
        candidates = self.candidates(lexemes, at)
        if len(candidates) == 1:
            return candidates[0]
        readings = {
            stack: terminal
            for terminal in candidates
            if (stack := self.advance(tuple(states), terminal))
        }
        stop = at + _MOST_LOOKAHEAD
        while len(set(readings.values())) > 1 and lexemes[at].sort != "_NL" and at < stop:
            at += 1
            further: dict[Stack, str] = {}
            for before, first in readings.items():
                for terminal in self.candidates(lexemes, at):
                    if len(further) < _MOST_READINGS and (stack := self.advance(before, terminal)):
                        further.setdefault(stack, first)
            if not further:
                break
            readings = further
        return next(iter(readings.values()), candidates[0])

    def advance(self, stack: Stack, terminal: str) -> Stack:
        """The parser's states after one more token; empty if the token does not fit."""
        while move := self._table[stack[-1]].get(terminal):
            action, target = move
            if action is Shift:
                return (*stack, target)
            stack = stack[: len(stack) - len(target.expansion)]
            stack = (*stack, self._table[stack[-1]][target.origin.name][1])
        return ()

    def expected(self, states: Sequence[int]) -> set[str]:
        """What could come next: keywords and signs as written, other terminals by name."""
        spelling = {name: text for text, name in self.terminals.items()}
        return {
            spelling.get(terminal, terminal)
            for terminal in self._table[states[-1]]
            if terminal.isupper() and terminal != "$END" and self.advance(tuple(states), terminal)
        }
