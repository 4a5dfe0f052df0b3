"""Errors as data: what is wrong, where, and what to try."""

from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from enum import Enum
from itertools import islice

from .source import Span


class Code(Enum):
    """What sort of trouble it is. Programs go by this, and never by the wording."""

    # Files and text
    FILE = "file"
    ENCODING = "encoding"
    SYNTAX = "syntax"
    LIMIT = "limit"
    NEWER_VERSION = "newer-version"
    # Names and values
    UNKNOWN_NAME = "unknown-name"
    AMBIGUOUS_NAME = "ambiguous-name"
    DUPLICATE = "duplicate"
    MISSING = "missing"
    WRONG_TYPE = "wrong-type"
    BAD_VALUE = "bad-value"
    # Rules
    MISPLACED = "misplaced"
    CIRCULAR = "circular"
    BAD_TABLE = "bad-table"
    CONFLICT = "conflict"
    NO_EFFECT = "no-effect"
    SURPRISING = "surprising"
    EXAMPLE_FAILED = "example-failed"
    # Play
    USAGE = "usage"
    IMPOSSIBLE_ROLL = "impossible-roll"
    REFUSED = "refused"
    RULE_FAILED = "rule-failed"
    CANCELLED = "cancelled"
    NO_NATIVE_ENGINE = "no-native-engine"
    WORKER_LOST = "worker-lost"
    # Recorded battles
    DAMAGED = "damaged"
    NOT_REPRODUCED = "not-reproduced"
    # Says more about the one before it
    CONTEXT = "context"


@dataclass(frozen=True)
class Diagnostic:
    """`suggestion` is text that could take the place of `span`, for an editor to offer."""

    code: Code
    title: str
    span: Span | None = None
    hint: str = ""
    other: Span | None = None
    other_hint: str = ""
    warning: bool = False
    suggestion: str = ""

    def __str__(self) -> str:
        place = f"{self.span.place}: " if self.span and self.span.source.name else ""
        hint = f" ({self.hint})" if self.hint else ""
        return f"{place}{self.title}{hint}"


class PennonError(Exception):
    """Something is wrong with a file or a command. Nothing was changed."""

    def __init__(self, *diagnostics: Diagnostic) -> None:
        super().__init__(*diagnostics)
        self.diagnostics = diagnostics

    def __str__(self) -> str:
        return "\n".join(str(diagnostic) for diagnostic in self.diagnostics)


def problem(
    code: Code,
    title: str,
    span: Span | None = None,
    hint: str = "",
    other: Span | None = None,
    other_hint: str = "",
) -> PennonError:
    return PennonError(Diagnostic(code, title, span, hint, other, other_hint))


def closest(name: str, known: Iterable[str]) -> str | None:
    # The bounds keep a huge file full of unknown names from taking for ever to report.
    spellings = {candidate.casefold()[:60]: candidate for candidate in islice(known, 500)}
    matches = get_close_matches(name.casefold()[:60], spellings, n=1, cutoff=0.65)
    return spellings[matches[0]] if matches else None


def suggest(name: str, known: Iterable[str], otherwise: str = "") -> str:
    """A hint for an unknown name: the nearest known one, or else the choices."""
    choices = list(dict.fromkeys(known))
    if match := closest(name, choices):
        return f"did you mean `{match}`?"
    if otherwise or not choices:
        return otherwise
    return "the choices are " + listing(choices)


def listing(names: Iterable[str], last: str = "and", most: int = 12) -> str:
    quoted = [f"`{name}`" for name in names]
    if len(quoted) > most:
        quoted[most:] = [f"{len(quoted) - most} more"]
    if len(quoted) < 2:
        return "".join(quoted)
    return f"{', '.join(quoted[:-1])} {last} {quoted[-1]}"


def a(noun: str) -> str:
    return f"{'an' if noun[:1].lower() in 'aeio' else 'a'} {noun}"


def plural(count: int, noun: str, many: str = "") -> str:
    return f"{count:,} {noun if count == 1 else many or noun + 's'}"
