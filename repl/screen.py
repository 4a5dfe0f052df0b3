"""The only place that prints. Markup is off, so users' text is always just text."""

from __future__ import annotations

import io
import json
import sys
from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import IO, Any

from rich.cells import set_cell_size
from rich.console import Console, RenderableType
from rich.text import Text

from ..grammar.diagnostics import Diagnostic
from ..interpreter.values.numbers import number_text
from .views.diagnostics import diagnostic_view

Shown = Iterable[RenderableType]


def _console(file: IO[str]) -> Console:
    # Output that is piped is laid out the same on every machine.
    width = None if file.isatty() else 100
    return Console(file=file, markup=False, emoji=False, highlight=False, width=width)


def _wrapped(console: Console, text: Text) -> Iterator[Text]:
    """What runs over from an indented line hangs under it. No word is broken, so a path copies."""
    for line in text.split(allow_blank=True):
        indent = len(line.plain) - len(line.plain.lstrip(" "))
        hang = min(indent + 2, console.width // 2) if indent else 0
        while line.cell_len > console.width:
            fitting = set_cell_size(line.plain, console.width + 1)
            cut = line.plain.rfind(" ", max(indent, hang) + 1, len(fitting))
            if cut < 0:
                break
            yield line[:cut]
            line = Text(" " * hang) + line[cut + 1 :]
        yield line


def _draw(console: Console, shown: Shown) -> str:
    with console.capture() as capture:
        for item in shown:
            if isinstance(item, Text) and console.is_terminal:
                console.print(Text("\n").join(_wrapped(console, item)), soft_wrap=True)
            else:
                console.print(item, soft_wrap=isinstance(item, Text | str))
    return "".join(line.rstrip(" ") + "\n" for line in capture.get().split("\n")[:-1])


def plain_lines(shown: Shown) -> list[str]:
    return _draw(_console(io.StringIO()), shown).splitlines()


def json_text(value: Any) -> str:
    """An exact number is a JSON number if a decimal holds it, and else a string like "1/3"."""
    if isinstance(value, dict):
        return (
            "{"
            + ", ".join(f"{json.dumps(key)}: {json_text(item)}" for key, item in value.items())
            + "}"
        )
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(json_text, value)) + "]"
    if isinstance(value, Fraction):
        return f'"{text}"' if "/" in (text := number_text(value)) else text
    return json.dumps(value)


class Screen:
    def __init__(self) -> None:
        self.out, self.err = _console(sys.stdout), _console(sys.stderr)

    @property
    def room(self) -> int | None:
        """The width that an error must fit, if anything would wrap it."""
        return self.err.width if self.err.is_terminal else None

    def show(self, shown: Shown) -> None:
        self.write(_draw(self.out, shown))

    def aside(self, shown: Shown) -> None:
        """For what is not the result: it goes to standard error."""
        sys.stderr.write(_draw(self.err, shown))
        sys.stderr.flush()

    def report(self, diagnostics: Iterable[Diagnostic]) -> None:
        self.aside(diagnostic_view(it, self.room) for it in diagnostics)

    def write(self, text: str) -> None:
        sys.stdout.write(text)
        sys.stdout.flush()

    def json(self, value: Any) -> None:
        self.write(json_text(value) + "\n")
