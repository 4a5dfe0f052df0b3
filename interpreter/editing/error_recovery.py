"""Finishes half-typed lines, since the parser drops the whole of a part that has one.

Every line keeps its number, and all that is kept of it keeps its column.
"""

from collections.abc import Iterator
from itertools import takewhile

from pennon.grammar import limits
from pennon.grammar.diagnostics import PennonError
from pennon.grammar.keywords import Stack
from pennon.grammar.lexer import Lexeme, lexemes_of
from pennon.grammar.parser import loaded_parser, parse
from pennon.grammar.source import Source, Span

_CLOSERS = {"(": ")", "[": "]", "{": "}", '"': '"', "\u201c": "\u201d"}
_ENDINGS = (
    "", ":", ": stop", " = 0", "()", " else 0", " else 0:", " to battle", " from battle",
    ": number", " -> 0", " or more", ' as ""',
)  # fmt: skip
_MISSING_VALUES = ("", " 0", "name")
_MOST_CHARACTERS = 150_000  # In all the tries at one line.
_LONGEST_LINE = 1_000
_MOST_MENDED = 5


def still_open(text: str) -> str:
    """What would close the brackets and quotes, innermost first. In a comment, a line end."""
    closers: list[str] = []
    at = 0
    while at < len(text) and len(closers) <= limits.NESTING:
        character = text[at]
        in_text = bool(closers) and closers[-1] in '"\u201d'
        if in_text and (character == "\\" or text.startswith("{{", at)):
            at += 1
        elif closers and character == closers[-1]:
            closers.pop()
        elif character == "\n":
            closers = list(takewhile(lambda it: it in ")]", closers))
        elif character == "#" and not in_text:
            if (at := text.find("\n", at)) < 0:
                return "\n"
        elif character in _CLOSERS and (character == "{" or not in_text):
            closers.append(_CLOSERS[character])
        at += 1
    return "".join(reversed(closers))


def part_around(lines: list[str], at: int) -> range:
    """The lines of the part that this one is in."""

    def starts_one(line: str) -> bool:
        return line[:1] not in ("", " ", "\t", "#", ")", "]")

    first = next((n for n in range(at, 0, -1) if starts_one(lines[n])), 0)
    end = next((n for n in range(at + 1, len(lines)) if starts_one(lines[n])), len(lines))
    return range(first, end)


def finishings(above: list[str], start: str) -> Iterator[str]:
    """Ways that a line which starts like this might end."""
    closed = start + still_open("\n".join([*above, start])).strip()
    return (closed + ending for ending in _ENDINGS)


def with_first_that_fits(lines: list[str], at: int, tries: list[str]) -> list[str] | None:
    """With one of these as line `at`. Failing all else, the rest of its part is left blank."""
    part = part_around(lines, at)
    above, below = lines[part.start : at], lines[at + 1 : part.stop]
    read = 0
    for rest in (below, [""] * len(below)):
        for line in dict.fromkeys(it for it in tries if len(it) <= _LONGEST_LINE):
            text = "\n".join([*above, line, *rest])
            if (read := read + len(text)) > _MOST_CHARACTERS:
                return None
            if _reads_to_the_end(text):
                return [*lines[:at], line, *rest, *lines[part.stop :]]
    return None


def _mended_at(lines: list[str], at: int) -> list[str] | None:
    line, above = lines[at], lines[part_around(lines, at).start : at]
    tries = [it for value in _MISSING_VALUES for it in finishings(above, line + value)]
    if indent := line[: len(line) - len(line.lstrip())]:
        tries += [f'{indent}""', f"{indent}if no:"]  # A description fits in any block.
    return with_first_that_fits(lines, at, tries)


def mended(source: Source) -> Source:
    """With its first few syntax errors put right somehow, so that the lines around can be read."""
    lines = source.lines
    for error in parse(source).errors[:_MOST_MENDED]:
        if error.span:
            lines = _mended_at(lines, error.span.line - 1) or lines
    return Source(source.name, "\n".join(lines))


def _lexemes(part: str) -> list[Lexeme]:
    try:
        return lexemes_of(Span(Source("", part), 0, len(part)))
    except PennonError:
        return []


def _states_after(lexemes: list[Lexeme], count: int) -> Stack:
    """Empty if the first `count` of them do not fit."""
    parser, readings = loaded_parser()
    states = tuple(parser.parse_interactive("", start="part").parser_state.state_stack)
    for at in range(count):
        if not (states := readings.advance(states, readings.choose(states, lexemes, at))):
            break
    return states


def _reads_to_the_end(part: str) -> bool:
    """It asks the grammar's table what fits, without building any tree."""
    lexemes = _lexemes(part)
    states = _states_after(lexemes, len(lexemes)) if lexemes else ()
    # A heading such as `action go():` fits as far as it goes, but lacks its block.
    return bool(states) and lexemes[-2].text != ":"


def keywords_at(part: str, offset: int) -> list[str]:
    """Those that could stand in place of the word that starts there."""
    lexemes = _lexemes(part)
    at = next((n for n, it in enumerate(lexemes) if (it.sort, it.start) == ("WORD", offset)), None)
    if at is None or not (states := _states_after(lexemes, at)):
        return []
    expected = loaded_parser()[1].expected(states)
    return sorted(word for word in expected if word.isalpha() and word.islower())
