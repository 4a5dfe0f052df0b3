"""Draws an error with its line and a caret."""

from rich.cells import cell_len
from rich.text import Text

from pennon.grammar.diagnostics import Diagnostic
from pennon.grammar.source import Span
from pennon.grammar.text import printable
from pennon.interpreter.api.roles import Role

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


def _excerpt(span: Span, hint: str, role: Role, gutter: int, width: int | None) -> Text:
    before, marked, after = _window(span, max(20, width - gutter - 3) if width else _WIDEST)
    text = Text()
    if span.source.name:
        text.append(f"\n  {span.place}:{span.column}", Role.PLACE)
    text.append(f"\n{span.line if span.source.name else '':>{gutter}} | ", Role.GUTTER)
    text.append(printable(before + marked + after))
    text.append(f"\n{'':>{gutter}} | ", Role.GUTTER)
    carets = " " * cell_len(before) + "^" * max(1, cell_len(marked))
    text.append(carets, role)
    if hint and gutter + len(carets) + len(hint) + 4 > _BESIDE_THE_CARET:
        text.append(f"\n{'':>{gutter}} = ", Role.ASIDE).append(printable(hint), role)
    elif hint:
        text.append(f" {printable(hint)}", role)
    return text


def diagnostic_view(diagnostic: Diagnostic, width: int | None = None) -> Text:
    role = Role.WARNING if diagnostic.warning else Role.ERROR
    label = Role.WARNING_LABEL if diagnostic.warning else Role.ERROR_LABEL
    text = Text.assemble((f"{role}: ", label), (printable(diagnostic.title), Role.HEADING))
    places = [
        (diagnostic.span, diagnostic.hint, role),
        (diagnostic.other, diagnostic.other_hint, Role.PLACE),
    ]
    gutter = max((len(str(span.line)) for span, _, _ in places if span), default=0)
    if diagnostic.hint and not diagnostic.span:
        text.append(f"\n  {printable(diagnostic.hint)}", role)
    for span, hint, style in places:
        if span:
            text.append(_excerpt(span, hint, style, gutter, width))
    return text
