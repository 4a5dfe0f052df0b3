"""Splits a rule file into top-level parts, and each part into tokens.

Parts are lexed and parsed apart, so a mistake in one never hides or invents a mistake in another.
"""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from . import limits
from .diagnostics import Code, PennonError, problem
from .source import Source, Span
from .text import plain_signs


class Lexeme(NamedTuple):
    """`sort` is WORD, SIGN, or the name of a declared terminal."""

    sort: str
    text: str
    start: int
    end: int

    def within(self, source: Source) -> Span:
        return Span(source, self.start, self.end)


OPENING_QUOTES = '"\u201c\u201d\u201e'
_WIDE_SIGNS = {"\u2264": "<=", "\u2265": ">=", "\u2260": "!=", "\u2192": "->", "\u2026": ".."}
_LETTER = rf"(?:[A-Za-z_]|[^\x00-\x7f{OPENING_QUOTES}{''.join(_WIDE_SIGNS)}])"
_TOKEN = re.compile(
    rf"""[ \t]*(?:
      (?P<COMMENT>\#.*|$)
    | (?P<DICE>[0-9]*[dD][0-9]+(?!\w)(?:[ ]*[+-][ ]*[0-9]+(?=[ ]+as\b))?)
    | (?P<DICE_OPEN>(?:[0-9]+|(?<=\)))[dD](?=\())
    | (?P<NUMBER>[0-9]+(?:\.[0-9]+)?(?!\w|\.[0-9]))
    | (?P<WORD>{_LETTER}(?:{_LETTER}|[0-9])*)
    | (?P<STRING>[{OPENING_QUOTES}])
    | (?P<SIGN>->|\.\.|[-+*/=!<>]=|[-+*/%=<>.,:()\[\]{"".join(_WIDE_SIGNS)}])
    | (?P<STRAY>[0-9][\w.]*|```|~~~|.)
    )""",
    re.VERBOSE,
)
_PART_START = re.compile(r"^[^\s#)\]]", re.MULTILINE)
_DICE_WITH_A_SUFFIX = re.compile(r"[0-9]+[dD][0-9]+[A-Za-z]")
_END_OF_DICE = re.compile(r"\b[0-9]*[dD][0-9]+$")
_CLOSERS = {"(": ")", "[": "]"}
_JOINS_EITHER = {"==", "!=", "<", "<=", ">", ">=", "+", "*", "/", "%", "in", "and", "or"}
_JOINS_EITHER |= {"if", "else", "where", "by", "until"}
_JOINS_NEXT_LINE = _JOINS_EITHER | {"=", "+=", "-=", "*=", "/=", ",", "-"}
_JOINS_LAST_LINE = _JOINS_EITHER | {"rolled", "answered", "has"}
ROLL_OPTIONS = {"reroll", "exploding", "keep", "drop", "through", "counting", "scoring"}
NO_POWERS = "there are no powers: multiply, as in `x * x`, or list the values in a `table`"
NO_ROOTS = "numbers are exact, so there are no roots: compare squares, or use a `table`"
_STRAY_HINTS = {
    "```": "this is a code fence from a web page or chat; delete the line",
    "~~~": "this is a code fence from a web page or chat; delete the line",
    "'": 'text goes in double quotes: "like this"',
    "\u2018": 'text goes in double quotes: "like this"',
    "{": "blocks are marked by a colon and indentation; braces are only used inside text",
    ";": "put each statement on a line of its own, and commas between values",
    "!": "write `not`, or `!=` for `is not equal to`",
    "&": "write `and`; text is joined with `+`",
    "^": NO_POWERS,
    "\u00b2": NO_POWERS,
    "\u00b3": NO_POWERS,
    "\u221a": NO_ROOTS,
    "?": "a choice is written `1 if TEST else 0`",
    "~": "write `not`, or `!=` for `is not equal to`",
    "\\": "write `floor(a / b)` to divide; a line carries on after an operator, with no mark",
    "$": "a name takes no `$`",
    "|": "write `or`, or `abs(x)` for `|x|`; a table row is written `2-5 -> 3`",
}


def parts(source: Source) -> Iterator[Span]:
    """The stretches that each begin with an unindented line, and whatever precedes the first."""
    starts = [0, *(found.start() for found in _PART_START.finditer(source.text, 1))]
    for start, end in zip(starts, [*starts[1:], len(source.text)], strict=True):
        yield Span(source, start, end)


def _string_end(line: str, start: int, mind_braces: bool) -> int | None:
    """Where the text that opens at `start` ends. With `mind_braces`, not inside `{...}`."""
    curly = line[start] != '"'
    last_closer = line.rfind("\u201d") if curly else -1
    at, braces, inner_quotes = start + 1, 0, 0
    while at < len(line):
        character = line[at]
        if character == "\\" or (not braces and line.startswith("{{", at)):
            at += 1
        elif mind_braces and character in "{}":
            braces = max(0, braces + (1 if character == "{" else -1))
        elif braces:
            pass
        elif character == "\u201c" and at < last_closer:
            inner_quotes += 1
        elif inner_quotes and character == "\u201d":
            inner_quotes -= 1
        elif character == '"' or (curly and character in OPENING_QUOTES):
            return at + 1
        at += 1
    return None


def line_lexemes(line: Span) -> list[Lexeme]:
    source, offset, text = line.source, line.start, line.text
    if len(text) > limits.COMMAND_LENGTH:
        title = f"this line is past the limit of {limits.COMMAND_LENGTH:,} characters"
        raise problem(Code.LIMIT, title, line)
    plain = text if text.isascii() else plain_signs(text)
    lexemes: list[Lexeme] = []
    at, braces_pair = 0, True
    while (found := _TOKEN.match(plain, at)) and (sort := found.lastgroup or "") != "COMMENT":
        start, at, word = found.start(sort), found.end(), found[sort]
        if sort == "STRING":
            end = _string_end(text, start, braces_pair)
            if end is None:  # A lone brace is harmless in a description.
                end, braces_pair = _string_end(text, start, False), False
            if end is None:
                span, hint = line._replace(start=offset + start), 'end it with " on the same line'
                raise problem(Code.SYNTAX, "this text is never closed", span, hint)
            word, at = text[start:end], end
        elif sort == "STRAY" or (sort == "WORD" and not word.isidentifier()):
            raise _stray(Span(source, offset + start, offset + at), sort)
        lexemes.append(Lexeme(sort, _WIDE_SIGNS.get(word, word), offset + start, offset + at))
    return lexemes


def _follows_dice(span: Span) -> bool:
    return bool(_END_OF_DICE.search(span.source.text, max(0, span.start - 20), span.start))


def _stray(span: Span, sort: str) -> PennonError:
    text = span.text
    if sort == "WORD":
        odd = (n for n, letter in enumerate(text) if not f"a{letter}".isidentifier())
        at = next(odd) if text[0].isidentifier() else 0
        span = Span(span.source, span.start + at, span.start + at + 1)
        text = span.text
    if _DICE_WITH_A_SUFFIX.match(text) or (text == "!" and _follows_dice(span)):
        hint = (
            "write it in words: `4d6 keep highest 3`, `2d6 reroll 1`, `3d6 exploding`, `3d6 * 10`"
        )
        return problem(Code.SYNTAX, f"`{text}` is not a way to write dice here", span, hint)
    if text == "!" and span.source.text[: span.start][-1:].isalnum():
        hint = "there are no factorials; `!=` is `is not equal to`"
        return problem(Code.SYNTAX, "`!` means nothing here", span, hint)
    if text[0] in "0123456789":
        hint = "numbers look like 1200 or 3.5, dice like 2d6, and a product like `2 * x`"
        hint = NO_POWERS if text[-1] in "\u00b2\u00b3" else f"{hint}; a name starts with a letter"
        return problem(Code.SYNTAX, f"`{text}` is not a number, dice or a name", span, hint)
    called = "" if text.isascii() else f" ({unicodedata.name(text, 'unnamed').lower()})"
    is_maths = unicodedata.category(text[0]) in ("Sm", "No")
    hint = _STRAY_HINTS.get(text, "sums take digits and `+ - * / %`" if is_maths else "delete it")
    return problem(Code.SYNTAX, f"`{text}`{called} means nothing here", span, hint)


def _physical_lines(part: Span) -> Iterator[tuple[str, list[Lexeme]]]:
    start = part.start
    for text in part.text.split("\n"):
        if lexemes := line_lexemes(Span(part.source, start, start + len(text))):
            yield text[: lexemes[0].start - start], lexemes
        start += len(text) + 1


def _match_brackets(lexemes: list[Lexeme], opened: list[Lexeme], source: Source) -> None:
    for lexeme in lexemes:
        if lexeme.text in _CLOSERS:
            opened.append(lexeme)
        elif lexeme.text in (")", "]"):
            if not opened:
                title = f"this `{lexeme.text}` closes nothing"
                raise problem(Code.SYNTAX, title, lexeme.within(source), "delete it")
            if _CLOSERS[opened[-1].text] != lexeme.text:
                raise _unclosed(opened[-1], source)
            opened.pop()


def _unclosed(bracket: Lexeme, source: Source) -> PennonError:
    title, hint = f"this `{bracket.text}` is never closed", f"add `{_CLOSERS[bracket.text]}`"
    return problem(Code.SYNTAX, title, bracket.within(source), hint)


def _continues(above: list[Lexeme], line: list[Lexeme]) -> bool:
    """Whether a line that is indented further carries on the one above."""
    last, first = above[-1].text.lower(), line[0].text.lower()
    if last == ":" or (first == "if" and line[-1].text == ":"):
        return False
    if first in ROLL_OPTIONS or first == "as":
        return last in _JOINS_NEXT_LINE or _mentions(above, "roll", "faces", "pick")
    if first in ("costing", "avoiding", "stopping") and _mentions(above, "reach", "sight"):
        return True
    if {first, last} & {"default", "from"} and _mentions(above, "ask"):
        return True
    return last in _JOINS_NEXT_LINE or first in _JOINS_LAST_LINE or line[0].sort == "STRING"


def _mentions(line: list[Lexeme], *words: str) -> bool:
    return any(lexeme.text.lower() in words for lexeme in reversed(line))


def _join(above: list[Lexeme], line: list[Lexeme]) -> None:
    """Before `as`, dice and their modifier are one token, even if the line breaks there."""
    if line[0].text == "as" and len(above) >= 3:
        dice, sign, number = above[-3:]
        modified = dice.sort == "DICE" and sign.text in ("+", "-") and number.sort == "NUMBER"
        if modified and number.text.isdigit():
            above[-3:] = [
                Lexeme("DICE", dice.text + sign.text + number.text, dice.start, number.end)
            ]
    above.extend(line)


def _logical_lines(part: Span) -> list[tuple[str, list[Lexeme]]]:
    lines: list[tuple[str, list[Lexeme]]] = []
    opened: list[Lexeme] = []
    for indent, lexemes in _physical_lines(part):
        if opened or (
            lines and len(indent) > len(lines[-1][0]) and _continues(lines[-1][1], lexemes)
        ):
            _join(lines[-1][1], lexemes)
        else:
            lines.append((indent, list(lexemes)))
        _match_brackets(lexemes, opened, part.source)
    if opened:
        raise _unclosed(opened[0], part.source)
    return lines


def lexemes_of(part: Span) -> list[Lexeme]:
    """The part's tokens, with line ends and changes of indentation marked."""
    result: list[Lexeme] = []
    indents = [""]
    end = part.start
    for indent, lexemes in _logical_lines(part):
        first = lexemes[0].within(part.source)
        if len(set(indent + indents[-1])) > 1:
            title = "the indentation here mixes tabs and spaces"
            raise problem(Code.SYNTAX, title, first, "use one or the other")
        if len(indent) > len(indents[-1]):
            indents.append(indent)
            result.append(Lexeme("_INDENT", "", first.start, first.end))
        while len(indent) < len(indents[-1]):
            indents.pop()
            result.append(Lexeme("_DEDENT", "", end, end))
        if indent != indents[-1]:
            title = "this line's indentation matches nothing above it"
            hint = "start it in the same column as the lines it belongs with"
            raise problem(Code.SYNTAX, title, first, hint)
        end = lexemes[-1].end
        result += [*lexemes, Lexeme("_NL", "", end, end)]
    return result + [Lexeme("_DEDENT", "", end, end)] * (len(indents) - 1)
