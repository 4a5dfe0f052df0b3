"""Reads YAML as text with places. Nothing is converted here, so `no` and `010` stay as written."""

from __future__ import annotations

import re
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

import yaml

from pennon.grammar import limits
from pennon.grammar.diagnostics import Code, Diagnostic, PennonError, problem, suggest
from pennon.grammar.source import Source, Span
from pennon.grammar.text import clean, fold

_CURLY_SCALAR = re.compile(
    r"(?:^|(?<=[:,\[{-]))( *)"
    r"(?:[\u201c\u201e]([^\u201c-\u201e\"\\\n]*)[\u201d\u201c]|\u2018([^\n'\u2018]*?)\u2019)"
    r"(?= *(?:$|[:,\]}#]))",
    re.MULTILINE,
)
_INNER_TAB = re.compile(r"(?<=[^\s])[ \t]*\t[ \t]*")
_COMMENTED_BRACKET = re.compile(r"(?<=\s)#[^\n\[{\"']*[\]}] *$", re.MULTILINE)
_LAST_WORDS = re.compile(r"\w[^:\n]*?[,\]}]")
_QUOTE_IT = 'if this is a name or text, put it in "quotes"'
_MOST_ERRORS = 20
_CHECK_ABOVE = f"check the indentation and the line above; {_QUOTE_IT}"
# Words of PyYAML's, with the title and the hint that stand for them. The first that fits is taken.
_WORDINGS = (
    (r"'\\t'", "there is a tab here", "YAML is indented with spaces"),
    ("escape|hexadec", "a backslash in double quotes is an escape", "use 'single quotes', or /"),
    ("quoted scalar", "this quote is never closed", ""),
    ("expected ':'", "this line needs a colon and a space after its name", ""),
    ("mapping values", "this colon is unexpected", _CHECK_ABOVE),
    ("block end", "this does not line up with anything above it", "check its indentation"),
    ("", "a value cannot be written like this", _QUOTE_IT),
)
_UNFINISHED = ("quoted scalar", "expected ':'")  # These are shown where they start.


@dataclass(frozen=True)
class Scalar:
    span: Span
    text: str
    quoted: bool = False
    lines: tuple[str, ...] = ()  # If there were several. In `text` they are run together.


@dataclass(frozen=True)
class Sequence:
    span: Span
    items: tuple[Yaml, ...]


@dataclass(frozen=True)
class Mapping:
    """Keyed by the folded key, so `AC` and `ac` are one."""

    span: Span
    pairs: Pairs

    def get(self, key: str) -> Yaml | None:
        return self.pairs[key][1] if key in self.pairs else None

    def under(self, key: str) -> Pairs:
        """The lines under a key, which may be missing."""
        return as_mapping(self.pairs[key][1], f"`{key}`").pairs if key in self.pairs else {}

    def scalars(self, key: str) -> list[Scalar]:
        return [as_scalar(item, f"`{key}`") for item in as_items(self.get(key))]

    def texts(self, key: str) -> list[str]:
        return [it.text for it in self.scalars(key)]


Yaml = Scalar | Sequence | Mapping
Pairs = dict[str, tuple[Scalar, Yaml]]


def is_blank(value: Yaml | None) -> bool:
    return value is None or (isinstance(value, Scalar) and not value.text and not value.quoted)


def as_mapping(value: Yaml, what: str) -> Mapping:
    if is_blank(value):
        return Mapping(value.span, {})
    if not isinstance(value, Mapping):
        hint = "put a space after each colon; a name with # or : in it needs quotes"
        raise problem(Code.SYNTAX, f"{what} must be lines of `name: value`", value.span, hint)
    return value


def with_keys(value: Yaml, what: str, keys: Collection[str]) -> Mapping:
    """A mapping that has no keys but those."""
    lines = as_mapping(value, what)
    errors = [
        Diagnostic(Code.UNKNOWN_NAME, f"{what} has no `{it.text}`", it.span, suggest(it.text, keys))
        for it in [key for name, (key, _) in lines.pairs.items() if name not in keys][:_MOST_ERRORS]
    ]
    if errors:
        raise PennonError(*errors)
    return lines


def as_scalar(value: Yaml, what: str) -> Scalar:
    if not isinstance(value, Scalar) or is_blank(value):
        raise problem(Code.SYNTAX, f"{what} needs one value", value.span, _QUOTE_IT)
    return value


def as_items(value: Yaml | None) -> tuple[Yaml, ...]:
    """Where a list is wanted, one value is a list of one, and a blank is an empty list."""
    if isinstance(value, Sequence):
        return value.items
    return () if value is None or is_blank(value) else (value,)


class _EventReader:
    """Builds values straight from the parser's events, counting an alias at its full size."""

    def __init__(self, source: Source, text: str) -> None:
        self.source = source
        self.events = yaml.parse(text, yaml.BaseLoader)
        self.anchors: dict[str, tuple[Yaml, int]] = {}
        self.size = 0

    def span(self, event: yaml.Event) -> Span:
        assert event.start_mark and event.end_mark
        return Span(self.source, event.start_mark.index, event.end_mark.index)

    def document(self) -> Yaml:
        found: Yaml | None = None
        for event in self.events:
            if isinstance(event, yaml.NodeEvent):
                value = self.value(event, 0)
                if found and not is_blank(value):
                    title = "a second document starts here"
                    raise problem(Code.SYNTAX, title, value.span, "delete the `---` line")
                found = found or value
        return found or Scalar(self.source.whole_line(1), "")

    def _grow(self, size: int, span: Span) -> None:
        self.size += size
        if self.size > limits.YAML_VALUES:
            raise limits.exceeded(limits.YAML_VALUES, "values a file", span)

    def value(self, event: yaml.Event, depth: int) -> Yaml:
        assert isinstance(event, yaml.NodeEvent)
        span, before = self.span(event), self.size
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                title = f"nothing complete above is marked `&{event.anchor}`"
                raise problem(Code.SYNTAX, title, span, _QUOTE_IT)
            value, size = self.anchors[event.anchor]
            self._grow(size, span)
            return value
        if isinstance(event, yaml.ScalarEvent | yaml.CollectionStartEvent) and event.tag:
            raise problem(Code.SYNTAX, "a value cannot start with `!`", span, _QUOTE_IT)
        if depth > limits.YAML_NESTING:
            raise limits.exceeded(limits.YAML_NESTING, "levels of nesting", span)
        self._grow(1, span)
        if isinstance(event, yaml.ScalarEvent):
            value = self._scalar(event, span)
        else:
            items = []
            while not isinstance(inner := next(self.events), yaml.CollectionEndEvent):
                items.append(self.value(inner, depth + 1))
            is_list = isinstance(event, yaml.SequenceStartEvent)
            value = _sequence(span, items) if is_list else _mapping(span, items)
        if event.anchor:
            self.anchors[event.anchor] = value, self.size - before
        return value

    def _is_map(self, span: Span) -> bool:
        return self.source.whole_line(span.line).text.startswith("map:")

    def _scalar(self, event: yaml.ScalarEvent, span: Span) -> Scalar:
        if not event.style and re.match(r" +#[0-9]", self.source.text[span.end : span.end + 3]):
            title = "everything after this # would be a comment"
            raise problem(Code.SYNTAX, title, span, _QUOTE_IT)
        if event.anchor and not event.value and not event.style:
            raise problem(Code.SYNTAX, "a value cannot start with `&`", span, _QUOTE_IT)
        if event.style in (">", "|") and not event.value:
            title = f"a value cannot start with `{event.style}`"
            raise problem(Code.SYNTAX, title, span, _QUOTE_IT)
        try:
            text = clean(event.value, "").text
        except PennonError:
            title = "this holds a control character"
            raise problem(Code.ENCODING, title, span, "delete the escape") from None
        if len(text) > limits.TEXT_LENGTH and not self._is_map(span):
            raise limits.exceeded(limits.TEXT_LENGTH, "characters", span)
        lines = tuple(text.strip("\n").replace("\t", " ").split("\n"))
        return Scalar(span, " ".join(lines), bool(event.style), lines if len(lines) > 1 else ())


def _follows_digit_and_comma(value: Yaml) -> bool:
    start = value.span.start
    return bool(re.fullmatch("[0-9],[0-9]", value.span.source.text[start - 2 : start + 1]))


def _split_number(span: Span) -> PennonError:
    hint = "write 4.5 for 4,5 and 1000 for 1,000"
    return problem(Code.SYNTAX, "this comma splits a number in two", span, hint)


def _sequence(span: Span, items: list[Yaml]) -> Sequence:
    """`[4,5]` is two numbers, but nobody means `[1,000]` to be."""
    for item in items:
        if _follows_digit_and_comma(item) and re.match("0[0-9]", item.span.text):
            raise _split_number(item.span)
    return Sequence(span, tuple(items))


def _mapping(span: Span, items: list[Yaml]) -> Mapping:
    own: Pairs = {}
    merged: Pairs = {}
    for item, value in zip(items[0::2], items[1::2], strict=True):
        key = as_scalar(item, "a name")
        if key.text == "<<" and not key.quoted:
            for base in value.items if isinstance(value, Sequence) else [value]:
                for name, pair in as_mapping(base, "what `<<` merges").pairs.items():
                    merged.setdefault(name, pair)
        elif is_blank(value) and _follows_digit_and_comma(key):
            raise _split_number(key.span)
        elif first := own.get(fold(key.text)):
            title, hint = f"`{key.text}` is given twice", "delete or rename one"
            raise problem(Code.DUPLICATE, title, key.span, hint, first[0].span, "the first")
        else:
            own[fold(key.text)] = key, value
    return Mapping(span, merged | own)


def _misread_text(span: Span, bracket: Span | None) -> PennonError | None:
    """Where a sign within some text is the cause. `bracket` is the `{` or `[` that is open."""
    text, sign = span.source.text, span.text
    line = text.rfind("\n", 0, span.start) + 1
    before = text[line : span.start].rstrip()
    if bracket and (lost := _COMMENTED_BRACKET.search(text, min(bracket.start, line), span.end)):
        title = "everything after this # is a comment, the closing bracket too"
        span = Span(span.source, lost.start(), lost.start() + 1)
    elif bracket and (sign in ("?", "-") or (sign in ("[", "{") and before[-1:].isalnum())):
        title = f"within `{{...}}` or `[...]`, YAML does not take this `{sign}` as text"
    elif not before.endswith(tuple("\"']}")):
        return None
    elif not bracket and sign in (",", "]", "}"):
        return problem(Code.SYNTAX, f"this `{sign}` is left over", span, "delete it")
    elif not bracket or _LAST_WORDS.match(text, span.start):
        title = f"the value ends at the `{before[-1]}` before this"
    else:
        return None
    return problem(Code.SYNTAX, title, span, _QUOTE_IT)


def _reworded(source: Source, error: yaml.MarkedYAMLError) -> PennonError:
    """PyYAML tells its errors apart only by their wording, so `pyproject.toml` caps its version.

    Each wording has a test. One that is not known here still gets a place.
    """

    def at(mark: yaml.Mark | None) -> Span | None:
        index = min(mark.index, len(source.text.rstrip())) if mark else 0
        return Span(source, index, index + 1) if mark else None

    span, opened = at(error.problem_mark), at(error.context_mark)
    words = f"{error.context} {error.problem}"
    if span and ("flow" in words or "block end" in words):
        if slip := _misread_text(span, opened if "flow" in words else None):
            return slip
    if "flow" in words and opened:
        title = "this cannot be read as part of the `{...}` or `[...]`"
        hint = f"look for a missing comma or closing bracket; {_QUOTE_IT}"
        return problem(Code.SYNTAX, title, span, hint, opened, "it opens here")
    wording, title, hint = next(it for it in _WORDINGS if re.search(it[0], words))
    return problem(Code.SYNTAX, title, opened if wording in _UNFINISHED else span, hint)


def _straightened(found: re.Match[str]) -> str:
    return f'{found[1]}"{found[2]}"' if found[2] is not None else f"{found[1]}'{found[3]}'"


@lru_cache(maxsize=32)
def read_yaml(source: Source) -> Yaml:
    if fence := re.search(r"^ *(```|~~~).*", source.text, re.MULTILINE):
        title = "this is a code fence from a web page or chat"
        raise problem(Code.SYNTAX, title, Span(source, *fence.span()), "delete the line")
    # PyYAML would take many seconds to count that far. The punctuation tells at once.
    count = source.text.count
    if max(count(","), 2 * count(": "), count("- ")) > limits.YAML_VALUES:
        raise limits.exceeded(limits.YAML_VALUES, "values a file", source.whole_line(1))
    # Both changes keep every character in its place.
    text = _INNER_TAB.sub(lambda found: " " * len(found[0]), source.text)
    straight = _CURLY_SCALAR.sub(_straightened, text)
    try:
        return _document(source, straight)
    except PennonError:
        if straight != text:  # The curly quotes may be inside straight ones.
            with suppress(PennonError):
                return _document(source, text)
        raise


def _document(source: Source, text: str) -> Yaml:
    try:
        return _EventReader(source, text).document()
    except yaml.MarkedYAMLError as error:
        raise _reworded(source, error) from None
    except (yaml.YAMLError, ValueError, OverflowError):
        title, hint = "this cannot be read as YAML", "look for a stray backslash"
        raise problem(Code.SYNTAX, title, source.whole_line(1), hint) from None
