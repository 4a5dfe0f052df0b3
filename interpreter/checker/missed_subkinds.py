"""Warns where extending a kind misses the subkinds that have their own field or columns."""

from collections.abc import Callable, Iterator
from typing import TypeVar

from ...grammar import nodes
from ...grammar.diagnostics import Code, listing
from ...grammar.matching import find
from ...grammar.nodes import PartSort, Verb
from ..program.declarations import Kind, Program
from ..program.types import Words
from ..sources.overlay import Overlay, calls_usual
from ..sources.report import Report
from .kinds import adds_columns, lines_of

Lines = list[tuple[nodes.Declaration, nodes.Member]]
Obstacle = nodes.Field | nodes.Show
Change = TypeVar("Change", bound=nodes.Member)


def warn_of_missed_subkinds(program: Program, overlay: Overlay, report: Report) -> None:
    lines = {program.kinds[it.name]: list(lines_of(it)) for it in overlay.of_sort(PartSort.KIND)}
    for kind, own in lines.items():
        for declaration, line in own:
            if declaration.verb != Verb.EXTEND:
                continue
            if isinstance(line, nodes.Show):
                _warn(line, "columns", _missed(kind, lines, line, _own_columns), report)
            elif isinstance(line, nodes.Field | nodes.MoreWords):
                missed = _missed(kind, lines, line, _own_field)
                _warn(line, f"`{line.name.text}`", missed, report)


def _warn(
    line: nodes.Member, what: str, missed: Iterator[tuple[Kind, Obstacle]], report: Report
) -> None:
    if obstacles := dict(missed):
        names, first = [kind.name for kind in obstacles], next(iter(obstacles.values()))
        whose = "has its" if len(names) == 1 else "have their"
        title = f"this does not reach {listing(names)}, which {whose} own {what}"
        hint = f"write it under {listing(f'extend kind {name}:' for name in names)} too"
        there = f"this is what `{names[0]}` goes by"
        report.warn(Code.NO_EFFECT, title, line.span, hint, first.span, there)


def _missed(
    kind: Kind,
    lines: dict[Kind, Lines],
    change: Change,
    obstacle_in: Callable[[Kind, Lines, Change], Obstacle | None],
) -> Iterator[tuple[Kind, Obstacle]]:
    """The nearest subkinds at which the change stops."""
    for child in kind.children:
        if obstacle := obstacle_in(child, lines[child], change):
            yield child, obstacle
        else:
            yield from _missed(child, lines, change, obstacle_in)


def _own_columns(kind: Kind, lines: Lines, change: nodes.Show) -> Obstacle | None:
    shows = [(declaration, it) for declaration, it in lines if isinstance(it, nodes.Show)]
    if any(it.span.source == change.span.source for _, it in shows):
        return None
    shown = {name.casefold() for name in (*kind.shown, "name", "side")}
    if change.verb != Verb.REPLACE and all(it.text.casefold() in shown for it in change.names):
        return None
    return next((it for declaration, it in shows if not adds_columns(declaration, it)), None)


def _own_field(kind: Kind, lines: Lines, change: nodes.Field | nodes.MoreWords) -> Obstacle | None:
    """A file that says something of the subkind's field as well has not overlooked it."""
    namesakes = [
        it
        for _, it in lines
        if isinstance(it, nodes.Field | nodes.MoreWords)
        and it.name.text.casefold() == change.name.text.casefold()
    ]
    if any(it.span.source == change.span.source for it in namesakes):
        return None
    if isinstance(change, nodes.MoreWords) and _has_the_words(kind, change):
        return None
    replacements = (it for it in namesakes if isinstance(it, nodes.Field))
    return next((it for it in replacements if not calls_usual(it)), None)


def _has_the_words(kind: Kind, change: nodes.MoreWords) -> bool:
    field = find(kind.fields, change.name.text)
    held = field.declared.words if field and isinstance(field.declared, Words) else ()
    return all(word.text in held for line in change.lines if not line.verb for word in line.words)
