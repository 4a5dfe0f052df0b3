"""Text with styled stretches, and the small change of English that joins it."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from itertools import groupby
from typing import NamedTuple

from pennon.interpreter.api.pages import Layer


class Style(StrEnum):
    PLAIN = "plain"
    STRONG = "strong"
    TERM = "term"
    QUIET = "quiet"
    TAG = "tag"
    BOX = "box"


class Run(NamedTuple):
    style: Style
    text: str


@dataclass(frozen=True)
class Styled:
    """No run is empty. Runs are kept as they were written, so a sentence knows its first word."""

    runs: tuple[Run, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.runs)

    def after(self, opening: str) -> Styled | None:
        """The rest of it, if it was begun with just this run of plain text."""
        return Styled(self.runs[1:]) if self.runs[:1] == (Run(Style.PLAIN, opening),) else None


Text = str | Styled


def _in_style(style: Style, words: str) -> Styled:
    return Styled((Run(style, words),) if words else ())


def concat(*texts: Text) -> Styled:
    parts = (_in_style(Style.PLAIN, it) if isinstance(it, str) else it for it in texts)
    return Styled(tuple(run for part in parts for run in part.runs))


def strong(words: str) -> Styled:
    return _in_style(Style.STRONG, words)


def term(name: str) -> Styled:
    """A name that the rules declare, set apart from the English around it."""
    return _in_style(Style.TERM, spoken(name))


def quiet(words: str) -> Styled:
    return _in_style(Style.QUIET, words)


def tag(words: str) -> Styled:
    return _in_style(Style.TAG, words)


def box(words: str) -> Styled:
    return _in_style(Style.BOX, words)


def unstyled(text: Text) -> str:
    return "".join(run.text for run in concat(text).runs)


def stretches(text: Text) -> list[Run]:
    """Its runs, with neighbours of one style made one, as a page is written."""
    grouped = groupby(concat(text).runs, key=lambda run: run.style)
    return [Run(style, "".join(run.text for run in runs)) for style, runs in grouped]


def spoken(name: str) -> str:
    return name.replace("_", " ").strip() or name


def _capital(words: str) -> str:
    return words[:1].upper() + words[1:]


def heading_for(name: str) -> str:
    return _capital(spoken(name))


def capital(text: Text) -> Styled:
    runs = concat(text).runs
    return Styled((*(Run(style, _capital(words)) for style, words in runs[:1]), *runs[1:]))


def bracketed(text: Text) -> Styled:
    return concat("(", text, ")")


def separated(separator: str, texts: Iterable[Text]) -> Styled:
    """Those that are empty are left out."""
    parts = [part for text in texts if text for part in (separator, text)]
    return concat(*parts[1:])


def spaced(*texts: Text) -> Styled:
    return separated(" ", texts)


def series(texts: Iterable[Text], last: str = "and") -> Styled:
    """`a, b and c`."""
    *most, final = [*texts] or [""]
    return separated(f" {last} ", [separated(", ", most), final])


def plain_series(texts: Iterable[str], last: str = "and") -> str:
    return unstyled(series(texts, last))


def rules_title(stack: Iterable[Layer]) -> str:
    game, *house_rules = (layer.title for layer in stack)
    return f"{game}, with {plain_series(house_rules)}" if house_rules else game
