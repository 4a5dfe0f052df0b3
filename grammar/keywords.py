"""Decides whether a word is a keyword or a name, so that games may use nearly any word.

Where the grammar allows both, the two readings are followed side by side through lark's parse
table until one fails. If both reach the end of the line, the keyword wins; but a reading that needs
a later release's keyword loses to any that does not, so that a new keyword changes no old file.

The table is not part of lark's public interface, so `pyproject.toml` pins its version. The public
way, copying an interactive parser for each reading, would build trees for readings that fail.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

from lark import Lark
from lark.parsers.lalr_analysis import Shift

from .lexer import Lexeme

RESERVED = frozenset({"and", "or", "not", "if", "else", "in", "is", "for", "yes", "no", "return"})
# The keywords that each release brought. Any other in the grammar is newer than them all.
RELEASED = (
    """abstract action add after all and as at before by can constraint copy counting create define
    derived discard doubling draw each else example expect exploding export extend extends faces for
    from given highest if in is keep kind language less let list lowest main more no none not number
    of on once one optional or original otherwise outcome refused remove replace require return roll
    rolled ruleset say show start step stop table tactic the through to trigger victory when where
    whole words yes""",
    """ahead answered ask clock condition default drop give has headline over record referee reroll
    scoring take under warn""",
)
_MOST_READINGS = 16
_MOST_LOOKAHEAD = 200

Stack = tuple[int, ...]


class _Reading(NamedTuple):
    """One way to read a line. `first` is what it makes of the word in question.

    `releases` has a bit for each release whose keywords it needs, and the lowest number wins.
    """

    stack: Stack
    first: str = ""
    releases: int = 0


class Readings:
    def __init__(self, parser: Lark) -> None:
        self.terminals = {terminal.pattern.value: terminal.name for terminal in parser.terminals}
        releases = {word: at for at, words in enumerate(RELEASED) for word in words.split()}
        self._release_bits = {
            name: 1 << release
            for word, name in [*self.terminals.items(), ("reroll", "_REROLL_BEYOND")]
            if word.isalpha() and (release := releases.get(word, len(RELEASED)))
        }
        self._spelling = {name: text for text, name in self.terminals.items()}
        state = parser.parse_interactive("", start="part").parser_state
        self.start: Stack = tuple(state.state_stack)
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
            _Reading(stack, first or terminal, releases | self._release_bits.get(terminal, 0))
            for before, first, releases in readings
            for terminal in candidates
            if (stack := self.advance(before, terminal))
        ]
        if len(found) < 2:
            return found
        distinct: dict[Stack, _Reading] = {}
        for reading in sorted(found, key=lambda it: it.releases):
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
        return {
            self._spelling.get(terminal, terminal)
            for terminal in self._table[states[-1]]
            if terminal.isupper() and terminal != "$END" and self.advance(tuple(states), terminal)
        }

    def line_openers(self) -> set[str]:
        """The keywords that can begin the first line of any sort of block."""
        moves = (row["_INDENT"] for row in self._table.values() if "_INDENT" in row)
        names = {it for action, target in moves if action is Shift for it in self._table[target]}
        return {word for word, name in self.terminals.items() if name in names and word.isalpha()}
