"""Carries an extension of a kind down to the subkinds that have their own field or columns."""

from collections.abc import Iterator
from dataclasses import replace

from ...sources.layers import foundation
from ...sources.overlay import calls_usual
from ...sources.report import Report
from pennon.grammar import nodes
from pennon.grammar.diagnostics import Code
from pennon.grammar.editions import Edition
from pennon.grammar.nodes import Verb

Line = tuple[nodes.Declaration, nodes.Member]
Change = nodes.Field | nodes.MoreWords | nodes.Show


def adds_columns(declaration: nodes.Declaration, show: nodes.Show) -> bool:
    """Whether it keeps the columns so far, or starts afresh."""
    return (show.verb or declaration.verb) == Verb.EXTEND


def extensions_among(lines: list[Line], report: Report) -> list[Line]:
    """Those that a subkind must hear of. In an old battle none did."""
    return [
        (declaration, line)
        for declaration, line in lines
        if declaration.verb == Verb.EXTEND and report.edition_at(line.span) > Edition.RELEASE_1
    ]


def with_extensions(
    kind: str, own: list[Line], from_above: list[Line], report: Report
) -> tuple[list[Line], list[Line]]:
    """A kind's lines, with those that would have missed it; and what it passes on from above."""
    order = {layer.source: n for n, layer in enumerate(report.stack)}
    placed = [(order[line.span.source], (declaration, line)) for declaration, line in own]
    passed_on: list[Line] = []
    for declaration, change in from_above:
        if not isinstance(change, Change):
            continue
        namesakes = [it for it in own if _subject(it[1]) == _subject(change)]
        obstacles = [it[1] for it in namesakes if _starts_afresh(*it)]
        spoken_for = [it[1] for it in namesakes] if isinstance(change, nodes.Field) else obstacles
        if any(it.span.source == change.span.source for it in spoken_for):
            continue
        if obstacles:
            carried = _carried(kind, change, obstacles[-1], [it[1] for it in namesakes], report)
            if not carried:
                continue
            at = max(order[it.span.source] for it in (change, obstacles[-1]))
            placed.append((at, (declaration, carried)))
        passed_on.append((declaration, change))
    return [line for _, line in sorted(placed, key=lambda it: it[0])], passed_on


def _subject(line: nodes.Member) -> object:
    if isinstance(line, nodes.Field | nodes.MoreWords):
        return line.name.text.casefold()
    return type(line)


def _starts_afresh(declaration: nodes.Declaration, line: nodes.Member) -> bool:
    if isinstance(line, nodes.Show):
        return not adds_columns(declaration, line)
    return isinstance(line, nodes.Field) and not calls_usual(line)


def _carried(
    kind: str, change: Change, obstacle: nodes.Member, namesakes: list[nodes.Member], report: Report
) -> Change | None:
    """The change as the subkind takes it, if it does."""
    if _knows_of(obstacle, change, report):
        return None
    if isinstance(change, nodes.MoreWords):
        held = {it.text for line in namesakes for it in line.walk() if isinstance(it, nodes.Name)}
        return replace(change, lines=tuple(_new_words(change, held)))
    if isinstance(change, nodes.Show) or calls_usual(change):
        return change
    # Of two files that are strangers, the one about the subkind is the more particular.
    if change.verb == Verb.REPLACE and _knows_of(change, obstacle, report):
        title = f"this does not reach `{kind}`, which has its own `{change.name.text}`"
        hint = f"under `extend kind {kind}:`, write this line too; or, to leave it be, its own line"
        there = f"this is what `{kind}` goes by"
        report.refuse(Code.NO_EFFECT, title, change.span, hint, obstacle.span, there)
    return None


def _knows_of(line: nodes.Member, other: nodes.Member, report: Report) -> bool:
    return any(it.source == other.span.source for it in foundation(report.stack, line.span.source))


def _new_words(change: nodes.MoreWords, held: set[str]) -> Iterator[nodes.WordLine]:
    for line in change.lines:
        if not line.verb:
            yield replace(line, words=tuple(it for it in line.words if it.text not in held))
