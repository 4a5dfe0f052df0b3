"""Draws an error with its line and a caret."""

from __future__ import annotations

from rich.cells import cell_len
from rich.text import Text

from pennon.grammar.diagnostics import Diagnostic
from pennon.grammar.source import Span
from pennon.grammar.text import printable

_WIDEST = 150
_BESIDE_THE_CARET = 78


def _window(span: Span, widest: int) -> tuple[str, str, str]:
    """The line before, within and after the span, cut down so that the caret stays under it."""
    line, start = span.source.lines[span.line - 1], span.column - 1
    end = start + span.end - span.start
    before, marked, after = (
        part.replace("\t", "    ") for part in (line[:start], line[start:end], line[end:])
    )
    if len(before + marked) > widest and len(before) > widest // 3:
        before = "…" + before[-max(widest // 3, widest - len(marked) - 10) :]
    room = widest - len(before)
    if len(marked + after) <= room:
        return before, marked, after
    return before, marked[: room - 1], after[: max(0, room - 1 - len(marked))] + "…"


def _excerpt(span: Span, hint: str, colour: str, gutter: int, width: int | None) -> Text:
    before, marked, after = _window(span, max(20, width - gutter - 3) if width else _WIDEST)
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


def diagnostic_view(diagnostic: Diagnostic, width: int | None = None) -> Text:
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
            text.append(_excerpt(span, hint, style, gutter, width))
    return text
