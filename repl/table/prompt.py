"""The editing prompt: completion, highlighting, history and a toolbar."""

from __future__ import annotations

import contextlib
import os
import re
from collections import deque
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.history import FileHistory, History, InMemoryHistory
from prompt_toolkit.lexers import Lexer
from prompt_toolkit.output import ColorDepth
from prompt_toolkit.styles import Style

from ...interpreter.loading.reading import matching
from ..files import home
from ..views.status import summary
from . import completion
from .commands import COMMANDS

if TYPE_CHECKING:
    from .table import Table

_STYLE = Style.from_dict(
    {
        "verb": "bold",
        "unknown": "ansired",
        "piece": "ansigreen",
        "dice": "ansicyan",
        "current": "bold underline",
        "illegal": "ansibrightblack",
    }
)


def _history() -> History:
    with contextlib.suppress(OSError):
        home().mkdir(parents=True, exist_ok=True)
        (path := home() / "history").open("ab").close()
        return _ForgivingHistory(path)
    return InMemoryHistory()


class _ForgivingHistory(FileHistory):
    def store_string(self, string: str) -> None:
        # A full disk must not take the prompt down with it.
        with contextlib.suppress(OSError, UnicodeError):
            super().store_string(string)


class PromptLines(Completer, Lexer):
    interactive = True

    def __init__(self) -> None:
        self.table: Table
        self._state = ""
        self._pasted: deque[str] = deque()
        self._depth = ColorDepth.MONOCHROME if os.environ.get("NO_COLOR") else None
        self._session: PromptSession[str] = PromptSession(
            history=_history(), completer=self, lexer=self, style=_STYLE, color_depth=self._depth,
            bottom_toolbar=self._toolbar, reserve_space_for_menu=6,
        )  # fmt: skip

    def command(self, table: Table, prompt: str) -> str:
        if self._pasted:
            table.screen.write(
                f"{prompt}{self._pasted[0]!s:.200}\n" if self._pasted[0].isprintable() else ""
            )
            return self._pasted.popleft()
        session, self.table = table.session, table
        parts = [
            summary(session.machine, session.machine.battle),
            f"{len(session.moves) - 1} played",
        ]
        parts += [f"outcome: {session.outcome}"] * bool(session.outcome) + [
            "asking for dice"
        ] * table.asker.on
        self._state = " · ".join(filter(None, parts))
        first, *rest = re.split(r"\r\n|\r|\n", self._session.prompt([("class:verb", prompt)]))
        self._pasted.extend(filter(None, rest))
        return first

    def answer(self, question: str) -> str:
        asking: PromptSession[str] = PromptSession(style=_STYLE, color_depth=self._depth)
        return asking.prompt([("class:dice", question)])

    def _toolbar(self) -> StyleAndTextTuples:
        line = self._session.default_buffer.document.current_line_before_cursor
        hint = completion.parameter_hint(completion.place_of(self.table.session, line))
        parts: StyleAndTextTuples = [("", f" {self._state} │")]
        for current, text in hint or [(False, "Tab completes; `help` lists the commands")]:
            parts += [("", " "), ("class:current" if current else "", text)]
        return parts

    def get_completions(
        self, document: Document, complete_event: CompleteEvent
    ) -> Iterator[Completion]:
        line, session = document.current_line_before_cursor, self.table.session
        place = completion.place_of(session, line)
        for offer in completion.Completer(session).offers(place):
            yield Completion(
                offer.text,
                place.start - len(line),
                display_meta=offer.description[:60],
                style="" if offer.legal else "class:illegal",
            )

    def lex_document(self, document: Document) -> Callable[[int], StyleAndTextTuples]:
        return lambda number: highlighted(self.table, document.lines[number])


def highlighted(table: Table, line: str) -> StyleAndTextTuples:
    session = table.session
    names = [piece.name for piece in session.machine.everyone()]
    verbs = [*session.program.actions, *COMMANDS, "back", "goto", "branch", "next"]
    styled: StyleAndTextTuples = []
    first = True
    for text in re.findall(r'"[^"]*"?|[\s,.=]+|[^\s,.="]+', line):
        if not text.strip(" \t,.="):
            style = ""
        elif first:
            style, first = (
                "class:verb" if matching(text.lstrip("/"), verbs) else "class:unknown",
                False,
            )
        elif re.fullmatch(r"rolled|\?|[-+0-9d/]*[0-9]", text.lower()):
            style = "class:dice"
        else:
            style = (
                "class:piece"
                if len(line) < 500 and len(matching(text.strip('"'), names)) == 1
                else ""
            )
        styled.append((style, text))
    return styled
