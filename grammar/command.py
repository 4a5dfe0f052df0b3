"""Splits a typed command into words. Apostrophes and backslashes in names are left alone."""

import re
from typing import NamedTuple

from . import limits
from .diagnostics import Code, problem
from .source import Source, Span
from .text import clean

_SEGMENT = re.compile(
    r"""  "(?P<straight>(?:[^"]|"")*)"
        | [\u201c\u201d\u201e](?P<curly>[^\u201c\u201d"]*)[\u201c\u201d"]
        | (?<![^\s,=])['\u2018](?P<single>.{1,1000}?)['\u2019](?![^\s,.=])
        | (?P<open>["\u201c\u201d\u201e].*)
        | (?P<bare>[^\s,"\u201c\u201d\u201e]+)""",
    re.VERBOSE,
)
DICE_TERM = re.compile(r"(?<![\w.])[0-9]*[dD](?:[0-9]+(?!\w)|\()")
_PLAIN = re.compile(r"[^\s,\"\u201c\u201d\u201e'\u2018#\[{][^\s,\"\u201c\u201d\u201e{]*")
_KEYWORDS = ("none", "rolled", "quietly", "with", "answered")


class Item(NamedTuple):
    text: str
    span: Span
    quoted: bool = False

    def says(self, *keywords: str) -> bool:
        return not self.quoted and self.text.lower() in keywords

    def joined(self, glue: str, later: "Item") -> "Item":
        return Item(self.text + glue + later.text, self.span._replace(end=later.span.end))


class Word(NamedTuple):
    """What stands between spaces: one item, or several with commas between them."""

    items: tuple[Item, ...]

    @property
    def whole(self) -> Item:
        first, last = self.items[0], self.items[-1]
        span = Span(first.span.source, first.span.start, last.span.end)
        if len(self.items) == 1:
            return first
        quoted = any(item.quoted for item in self.items)
        return Item(
            ",".join(item.text for item in self.items) if quoted else span.text, span, quoted
        )

    @property
    def bracketed(self) -> bool:
        text = self.whole.span.text
        return text.startswith("[") and text.endswith("]")

    @property
    def listed(self) -> tuple[Item, ...]:
        """Its items, without the brackets that a list has in rules and in what Pennon prints."""
        items = list(self.items)
        if self.bracketed:
            items[0] = items[0]._replace(text=items[0].text[1:])
            items[-1] = items[-1]._replace(text=items[-1].text[:-1])
        return tuple(item for item in items if item.text or item.quoted)


def command_source(line: str) -> Source:
    if len(line) > limits.COMMAND_LENGTH:
        raise problem(
            Code.LIMIT, f"this command is past the limit of {limits.COMMAND_LENGTH:,} characters"
        )
    source = clean(line.strip(), "")
    if "\n" in source.text:
        raise problem(Code.USAGE, "a command is one line")
    return Source("", source.text.strip().replace("\t", " "))


def words_of(source: Source, start: int = 0, finished: bool = True) -> list[Word]:
    """A line that is not `finished` is still being typed, and may stop inside quotes."""
    words: list[list[Item]] = []
    end = start
    for found in _SEGMENT.finditer(source.text, start):
        sort, gap = found.lastgroup or "", source.text[end : found.start()]
        span, end = Span(source, *found.span()), found.end()
        if sort == "open" and finished:
            raise problem(Code.USAGE, "this quote is never closed", span)
        if found[0] == "#" and gap:
            break
        text = found[sort].replace('""', '"') if sort == "straight" else found[sort]
        item = Item(text[1:] if sort == "open" else text, span, sort != "bare")
        if words and not gap:
            last = words[-1].pop()
            item = Item(last.text + item.text, Span(source, last.span.start, end), True)
        elif not words or "," not in gap:
            words.append([])
        words[-1].append(item)
    return [Word(tuple(items)) for items in words]


def with_braces_joined(words: list[Word]) -> list[Word]:
    """`{name: bow, count: 4}` is one item, just as it was typed."""
    joined: list[list[Item]] = []
    depth = 0
    for word in words:
        for at, item in enumerate(word.items):
            bare = "".join(it["bare"] or "" for it in _SEGMENT.finditer(item.span.text))
            if depth > 0:
                item = Item("", joined[-1].pop().span._replace(end=item.span.end))
            elif not at:
                joined.append([])
            joined[-1].append(Item(item.span.text, item.span) if depth or "{" in bare else item)
            depth = max(0, depth + bare.count("{") - bare.count("}"))
    return [Word(tuple(items)) for items in joined]


def with_sums_joined(words: list[Word]) -> list[Word]:
    """`2d6 + 1` or `1d6 * 10` is one value, spaces and all."""
    joined: list[Word] = []
    for word in words:
        joined.append(word)
        if len(joined) > 2 and _is_sum(*joined[-3:]):
            *earlier, left = joined[-3].items
            right, *later = word.items
            span = Span(left.span.source, left.span.start, right.span.end)
            joined[-3:] = [Word((*earlier, Item(span.text, span), *later))]
    return joined


def _is_sum(left: Word, sign: Word, right: Word) -> bool:
    if not sign.whole.says("+", "-", "\u2212", "*", "/"):
        return False
    before, after = left.whole.span.text, right.whole.span.text
    if DICE_TERM.search(before) or DICE_TERM.search(after):
        return all(re.search(r"[0-9()]|\w\.\w", side) for side in (before, after))
    is_numbers = before[-1].isdigit() and bool(re.match("[0-9]", after))
    return is_numbers and not sign.whole.says("*", "/")


def quoted(text: str) -> str:
    """Text as a command must give it, to be read back as one item and as nothing else."""
    if _PLAIN.fullmatch(text) and text.lower() not in _KEYWORDS:
        return text
    return '"' + text.replace('"', '""') + '"'
