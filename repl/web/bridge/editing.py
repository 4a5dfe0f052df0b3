"""The language server's answers, for the page's editor.

Each call is given the file's name and its text as it stands, with `\\n` for line ends. A place is
an offset into that text, in UTF-16 units as JavaScript counts them.
"""

import re
import time
from bisect import bisect_right
from collections.abc import Iterable
from itertools import accumulate
from pathlib import Path
from typing import TypedDict

from .page_words import page_hint
from pennon.grammar.formatting import formatted
from pennon.grammar.text import clean
from pennon.interpreter.api import editing
from pennon.interpreter.api.editing import Document, Problem, TextPosition, TextRange

__all__ = ["complete", "definition", "examples", "explain", "formatting", "opening", "review"]

# Offers come unasked within a word, and where nothing but one of them could follow.
_INVITES_OFFERS = re.compile(r'(?:\w|\w\.|\breplace (?:\w+ )?|^\s*extends.* ")$')
_SECONDS_A_BATCH = 0.25


OffsetRange = TypedDict("OffsetRange", {"from": int, "to": int})


class EditorDiagnostic(OffsetRange):
    """`fix` could take the place of the range."""

    line: int
    message: str
    warning: bool
    fix: str


class EditorColour(OffsetRange):
    sort: str
    declares: bool


class Review(TypedDict):
    problems: list[EditorDiagnostic]
    colours: list[EditorColour]


class EditorOffers(OffsetRange):
    offers: list[editing.Offer]


class Explanation(OffsetRange):
    text: str
    defined: bool


class Definition(OffsetRange):
    """Its `name` and `text` are those of the file that it is in."""

    name: str
    text: str


class TextChange(OffsetRange):
    insert: str


class TriedExample(TypedDict):
    title: str
    own: bool
    verdict: editing.Verdict
    problems: list[EditorDiagnostic]


def _units(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode("utf-16-le", "surrogatepass")) // 2


class _Offsets:
    def __init__(self, document: Document) -> None:
        self._lines = document.lines
        self._starts = [0, *accumulate(_units(line) + 1 for line in self._lines[:-1])]

    def position(self, offset: int) -> TextPosition:
        line = bisect_right(self._starts, offset) - 1
        ends = list(accumulate(map(_units, self._lines[line])))
        return TextPosition(line, bisect_right(ends, offset - self._starts[line]))

    def range(self, where: TextRange) -> OffsetRange:
        start, end = (self._starts[line] + _units(self._lines[line][:at]) for line, at in where)
        return {"from": start, "to": end}


class _Open(editing.OpenFile):
    def __init__(self, name: str, text: str) -> None:
        path = editing.resolved(Path(name))
        super().__init__(editing.on_disk({path: text}), path)
        self.offsets = _Offsets(self.document)

    def shown(self, message: str) -> str:
        """A workspace names files in full, but the user knows of no folder."""
        return message.replace(f"{self.path.parent}/", "")

    def problems(self, found: Iterable[Problem]) -> list[EditorDiagnostic]:
        return [
            {
                **self.offsets.range(it.range),
                "line": it.range.start.line + 1,
                "message": self._message(it),
                "warning": it.warning,
                "fix": it.fix,
            }
            for it in found
        ]

    def _message(self, problem: Problem) -> str:
        elsewhere = (
            f"{place.document.path.name}:{place.range.start.line + 1}: {text}"
            for place, text in problem.related
            if text not in problem.message
        )
        title, *hints = problem.message.split("\n")
        return self.shown("\n".join([title, *filter(None, map(page_hint, hints)), *elsewhere]))


def review(name: str, text: str) -> Review:
    """All that can be said without running a rule."""
    file = _Open(name, text)
    colours: list[EditorColour] = [
        {**file.offsets.range(it.range), "sort": it.sort.name.lower(), "declares": it.declares}
        for it in editing.colours(file)
    ]
    return {"problems": file.problems(editing.problems(file)), "colours": colours}


def complete(name: str, text: str, at: int, asked: bool) -> EditorOffers | None:
    file = _Open(name, text)
    position = file.offsets.position(at)
    if not (asked or _INVITES_OFFERS.search(file.document.before(position)[-200:])):
        return None
    found = editing.complete(file, position)
    return {**file.offsets.range(found.range), "offers": found.offers}


def explain(name: str, text: str, at: int) -> Explanation | None:
    file = _Open(name, text)
    position = file.offsets.position(at)
    if not (found := editing.hover(file, position)):
        return None
    defined = bool(editing.definitions(file, position))
    return {**file.offsets.range(found.range), "text": file.shown(found.text), "defined": defined}


def definition(name: str, text: str, at: int) -> Definition | None:
    file = _Open(name, text)
    places = editing.definitions(file, file.offsets.position(at))
    if not places:
        return None
    document, where = places[0]
    home = name if document.path == file.path else str(document.path)
    return {**_Offsets(document).range(where), "name": home, "text": "\n".join(document.lines)}


def formatting(name: str, text: str) -> list[TextChange]:
    """The changes to make. Raises if the syntax is wrong, where an editor would keep quiet."""
    formatted(clean(text, name))
    file = _Open(name, text)
    edits = editing.formatting(file)
    return [{**file.offsets.range(it.location.range), "insert": it.text} for it in edits]


def examples(name: str, text: str, skip: int) -> list[TriedExample]:
    """The next few, so that the page can give up between calls. None are left if it is empty."""
    file, deadline = _Open(name, text), time.monotonic() + _SECONDS_A_BATCH
    batch = []
    for tried in editing.tried_examples(file, skip):
        title, own, verdict, found = tried
        batch.append(
            TriedExample(title=title, own=own, verdict=verdict, problems=file.problems(found))
        )
        if time.monotonic() > deadline:
            break
    return batch


def opening(name: str, text: str) -> list[EditorDiagnostic]:
    """What comes up as a scenario's pieces arrive."""
    file = _Open(name, text)
    batches = editing.slow_problems(file)
    return file.problems(problem for batch in batches for problem in batch)
