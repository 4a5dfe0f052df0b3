"""Draws an error with its line and a caret."""

from __future__ import annotations

from rich.cells import cell_len
from rich.text import Text

from ...grammar.diagnostics import Diagnostic
from ...grammar.source import Span
from ...grammar.text import printable

_WIDEST = 150
_BESIDE_THE_CARET = 78


def _excerpt(span: Span, hint: str, colour: str, gutter: int) -> Text:
    line, start = span.source.lines[span.line - 1], span.column - 1
    end = min(len(line), start + span.end - span.start)
    skipped = max(0, start - 40) if len(line) > _WIDEST else 0
    before, marked, after = (
        part.replace("\t", "    ")
        for part in (
            line[skipped:start],
            line[start:end][:_WIDEST],
            line[end:][: _WIDEST // 2 if len(line) > _WIDEST else None],
        )
    )
    text = Text()
    if span.source.name:
        text.append(f"\n  {span.place}:{span.column}", "cyan")
    text.append(f"\n{span.line if span.source.name else '':>{gutter}} | ", "dim")
    text.append(printable(before + marked + after))
    text.append(f"\n{'':>{gutter}} | ", "dim")
    carets = " " * cell_len(before) + "^" * max(1, cell_len(marked))
    text.append(carets, colour)
    if hint and gutter + len(carets) + len(hint) + 4 > _BESIDE_THE_CARET:
        text.append(f"\n{'':>{gutter}} = ", "dim").append(printable(hint), colour)
    elif hint:
        text.append(f" {printable(hint)}", colour)
    return text


def diagnostic_view(diagnostic: Diagnostic) -> Text:
    word, colour = ("warning", "yellow") if diagnostic.warning else ("error", "red")
    text = Text.assemble((f"{word}: ", f"bold {colour}"), (printable(diagnostic.title), "bold"))
    places = [
        (diagnostic.span, diagnostic.hint, colour),
        (diagnostic.other, diagnostic.other_hint, "cyan"),
    ]
    gutter = max((len(str(span.line)) for span, _, _ in places if span), default=0)
    if diagnostic.hint and not diagnostic.span:
        text.append(f"\n  {printable(diagnostic.hint)}", colour)
    for span, hint, style in places:
        if span:
            text.append(_excerpt(span, hint, style, gutter))
    return text
