"""Formatting, as the lines that change, so that an editor's cursor and marks stay put."""

from ..compiler.sources import library
from .documents import Edit, Location, TextPosition, TextRange
from .reading import OpenRuleFile
from pennon.grammar.diagnostics import PennonError
from pennon.grammar.formatting import formatted


def formatting(reading: OpenRuleFile) -> list[Edit]:
    """Nothing, for a file with syntax errors: they are marked already. Line ends are kept."""
    document = reading.document
    try:
        lines = formatted(library.read(reading.workspace, reading.path)).split("\n")
    except PennonError:
        return []
    last = min(len(lines), len(document.lines)) - 1
    edits = [
        (TextRange(TextPosition(at, 0), TextPosition(at, len(old))), new)
        for at, (old, new) in enumerate(zip(document.lines[:last], lines, strict=False))
        if old != new
    ]
    if document.lines[last:] != lines[last:]:
        rest = TextRange(TextPosition(last, 0), document.whole.end)
        edits.append((rest, document.line_end.join(lines[last:])))
    return [Edit(Location(document, where), text) for where, text in edits]
