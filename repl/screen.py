"""The only place that prints. Markup is off, so users' text is always just text."""

import io
import json
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from typing import IO

from rich.cells import set_cell_size
from rich.console import Console, RenderableType
from rich.segment import Segment, Segments
from rich.text import Text
from rich.theme import Theme

from .views.diagnostics import diagnostic_view
from pennon.grammar.diagnostics import Diagnostic
from pennon.interpreter.api.roles import Role
from pennon.interpreter.values.numbers import number_text

Shown = Iterable[RenderableType]

_SECONDS_A_FRAME = 0.1
_LOOKS = {
    "none": [Role.PLAIN],
    "bold": [Role.HEADING, Role.STRONG],
    "dim": [Role.ASIDE, Role.GUTTER],
    "italic": [Role.DERIVED, Role.QUOTATION],
    "yellow": [Role.WARNING, Role.CHANGED, Role.SECOND_GROUND],
    "red": [Role.ERROR],
    "green": [Role.SUCCESS, Role.USUAL, Role.FIRST_GROUND],
    "cyan": [Role.PLACE, Role.ROLL, Role.HEADLINE, Role.BAR, Role.THIRD_GROUND],
    "magenta": [Role.TABLE_ROW, Role.CONDITION],
    "bold yellow": [Role.WARNING_LABEL],
    "bold red": [Role.ERROR_LABEL, Role.FIRST_SIDE],
    "bold bright_blue": [Role.SECOND_SIDE],
    "bold reverse": [Role.MARKED],
    "bold green": [Role.OUTCOME],
}
_THEME = Theme({role: look for look, roles in _LOOKS.items() for role in roles})


class _Console(Console):
    def on_broken_pipe(self) -> None:
        """rich would exit on the spot. The caller has a battle to close first."""
        raise BrokenPipeError


def _console(file: IO[str], piped_width: int = 100, theme: Theme = _THEME) -> Console:
    # Output that is piped is laid out the same on every machine.
    width = None if file.isatty() else piped_width
    return _Console(file=file, markup=False, emoji=False, highlight=False, width=width, theme=theme)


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


def _trimmed(line: list[Segment]) -> list[Segment]:
    """Without the spaces that pad the last cell of a table."""
    kept = list(line)
    while kept and not kept[-1].text.strip(" "):
        kept.pop()
    if kept:
        kept[-1] = Segment(kept[-1].text.rstrip(" "), kept[-1].style)
    return kept


def _lines(console: Console, shown: Shown) -> Iterator[list[Segment]]:
    unbroken = console.options.update(no_wrap=True, overflow="ignore")
    for item in shown:
        if isinstance(item, Text) and console.is_terminal:
            item = Text("\n").join(_wrapped(console, item))
        options = unbroken if isinstance(item, Text | str) else console.options
        yield from map(_trimmed, Segment.split_lines(console.render(item, options)))


def _print(console: Console, shown: Shown) -> None:
    """rich does the writing, because the classic Windows console takes calls and not escapes."""
    items = [*shown]
    texts = [it.plain for it in items if isinstance(it, Text) and "\t" not in it.plain]
    if len(texts) == len(items) and not console.is_terminal:  # Nothing to lay out or to colour.
        console.file.writelines(f"{it.rstrip(' ')}\n" for text in texts for it in text.split("\n"))
        console.file.flush()
        return
    segments = [segment for line in _lines(console, items) for segment in (*line, Segment.line())]
    console.print(Segments(segments), crop=False)


def plain_lines(shown: Shown) -> list[str]:
    lines = _lines(_console(io.StringIO()), shown)
    return ["".join(segment.text for segment in line) for line in lines]


def laid_out(item: RenderableType, width: int, theme: Theme) -> list[list[Segment]]:
    return list(_lines(_console(io.StringIO(), width, theme), [item]))


def json_text(value: object) -> str:
    """An exact number is a JSON number if a decimal holds it, and else a string like "1/3"."""
    if isinstance(value, dict):
        pairs = (f"{json.dumps(key)}: {json_text(item)}" for key, item in value.items())
        return "{" + ", ".join(pairs) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(json_text, value)) + "]"
    if isinstance(value, Fraction):
        text = number_text(value)
        return json.dumps(text) if "/" in text else text
    return json.dumps(value)


class Screen:
    def __init__(self) -> None:
        self.out, self.err = _console(sys.stdout), _console(sys.stderr)

    @property
    def room(self) -> int | None:
        """The width that an error must fit, if anything would wrap it."""
        return self.err.width if self.err.is_terminal else None

    def show(self, shown: Shown) -> None:
        _print(self.out, shown)

    def aside(self, shown: Shown) -> None:
        """For what is not the result: it goes to standard error."""
        _print(self.err, shown)

    def report(self, diagnostics: Iterable[Diagnostic]) -> None:
        self.aside(diagnostic_view(it, self.room) for it in diagnostics)

    def write(self, text: str) -> None:
        sys.stdout.write(text)
        sys.stdout.flush()

    def json(self, value: object) -> None:
        self.write(json_text(value) + "\n")

    @contextmanager
    def progress_bar(self, total: int | None) -> Iterator[Callable[[int], object]]:
        """It draws only when told to, since no thread may be running when workers are forked."""
        if not self.err.is_terminal:
            yield lambda fought: None
            return
        from rich.progress import Progress  # Slow to import.

        with Progress(console=self.err, transient=True, auto_refresh=False) as progress:
            task, drawn = progress.add_task("Fighting", total=total), 0.0

            def advance(fought: int) -> None:
                nonlocal drawn
                if due := progress.get_time() - drawn > _SECONDS_A_FRAME:
                    drawn = progress.get_time()
                progress.update(task, completed=fought, refresh=due)

            yield advance
