"""Decides whether a word is a keyword or a name, so that games may use nearly any word.

Where the grammar allows both, the two readings are followed side by side through lark's parse
table until one fails. If both reach the end of the line, the keyword wins; but a reading that needs
one of the `LATER` keywords loses to any that does not, so that a new keyword changes no old file.

The table is not part of lark's public interface, so `pyproject.toml` pins its version. The public
way, copying an interactive parser for each reading, would build trees for readings that fail.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

from lark import Lark
from lark.parsers.lalr_analysis import Shift

from .lexer import Lexeme

RESERVED = frozenset({"and", "or", "not", "if", "else", "in", "is", "for", "yes", "no", "return"})
LATER = frozenset({
    "record", "clock", "condition", "give", "take", "has", "ask", "default", "answered",
    "reroll", "drop", "scoring", "over", "under", "warn", "ahead", "headline", "referee",
})  # fmt: skip
_MOST_READINGS = 16
_MOST_LOOKAHEAD = 200

Stack = tuple[int, ...]


class _Reading(NamedTuple):
    """One way to read a line. `first` is what it makes of the word in question."""

    stack: Stack
    first: str = ""
    is_later: bool = False


class Readings:
    def __init__(self, parser: Lark) -> None:
        self.terminals = {terminal.pattern.value: terminal.name for terminal in parser.terminals}
        self._later = {self.terminals[word] for word in LATER} | {"_REROLL_BEYOND"}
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
        if word == "reroll":
            return ("_REROLL_BEYOND", keyword, "NAME")
        if sort == "SIGN" or word in RESERVED:
            return (keyword,)
        if following.text == "(" and following.start == end:
            return ("NAME", keyword)
        return (keyword, "NAME")

    def choose(self, states: Sequence[int], lexemes: Sequence[Lexeme], at: int) -> str:
        candidates = self.candidates(lexemes, at)
        if len(candidates) == 1:
            return candidates[0]
        readings = self._further([_Reading(tuple(states))], candidates)
        stop = at + _MOST_LOOKAHEAD
        while len({it.first for it in readings}) > 1 and lexemes[at].sort != "_NL" and at < stop:
            at += 1
            if not (further := self._further(readings, self.candidates(lexemes, at))):
                break
            readings = further
        return readings[0].first if readings else candidates[0]

    def _further(self, readings: list[_Reading], candidates: tuple[str, ...]) -> list[_Reading]:
        """Those that can take one more token, the preferred one first."""
        found = [
            _Reading(stack, first or terminal, is_later or terminal in self._later)
            for before, first, is_later in readings
            for terminal in candidates
            if (stack := self.advance(before, terminal))
        ]
        if len(found) < 2:
            return found
        distinct: dict[Stack, _Reading] = {}
        for reading in sorted(found, key=lambda it: it.is_later):
            distinct.setdefault(reading.stack, reading)
        return list(distinct.values())[:_MOST_READINGS]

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
