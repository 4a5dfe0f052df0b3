"""The editing prompt: completion, highlighting, history and a toolbar."""

from __future__ import annotations

import contextlib
import os
import re
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from textwrap import wrap

from prompt_toolkit import PromptSession, print_formatted_text
from prompt_toolkit.completion import CompleteEvent, Completer, Completion, WordCompleter
from prompt_toolkit.document import Document
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.history import FileHistory, History, InMemoryHistory
from prompt_toolkit.lexers import Lexer
from prompt_toolkit.output import ColorDepth
from prompt_toolkit.styles import Style

from .lines import PromptState
from pennon.grammar.matching import matching
from pennon.grammar.text import printable
from pennon.interpreter.api.play import completion
from pennon.interpreter.api.play.live_battle import home
from pennon.interpreter.api.play.turn_status import beyond_headline, turn_status
from pennon.interpreter.battle.commands.registry import ALIASES, COMMANDS

_LONGEST_HIGHLIGHTED = 500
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

_TOOLBAR_LINES = 3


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


def _standing(state: PromptState) -> str:
    session, dice = state.battle.session, state.battle.dice
    headline, turn = completion.headline(session), turn_status(session.machine, session.outcome)
    parts = [
        beyond_headline(turn, headline).removesuffix("."),
        headline,
        f"outcome: {session.outcome}" if session.outcome else f"{len(session.played) - 1} played",
        f"dice ask {dice.side.name if dice.side else ''}".strip() if dice.ask else "",
    ]
    return " · ".join(filter(None, parts))


class PromptLines(Completer, Lexer):
    interactive = True

    def __init__(self, state: PromptState) -> None:
        self.state, self._standing = state, ""
        self._pasted: deque[str] = deque()
        self._depth = ColorDepth.MONOCHROME if os.environ.get("NO_COLOR") else None
        self._session: PromptSession[str] = PromptSession(
            history=_history(), completer=self, lexer=self, style=_STYLE, color_depth=self._depth,
            bottom_toolbar=self._toolbar, reserve_space_for_menu=6,
        )  # fmt: skip

    def command(self, prompt: str) -> str:
        if self._pasted:
            print_formatted_text(f"{prompt}{printable(self._pasted[0][:200])}")
            return self._pasted.popleft()
        self._standing = _standing(self.state)
        first, *rest = re.split(r"\r\n|\r|\n", self._session.prompt([("class:verb", prompt)]))
        self._pasted.extend(filter(None, rest))
        return first

    def answer(self, question: str, choices: Sequence[str] = ()) -> str:
        names = WordCompleter([*choices], ignore_case=True, sentence=True, match_middle=True)
        self._asking.completer = names if choices else None
        return self._asking.prompt([("class:dice", question)])

    def drop_pasted(self) -> int:
        dropped, self._pasted = self._pasted, deque()
        return len(dropped)

    @cached_property
    def _asking(self) -> PromptSession[str]:
        """A prompt of its own, so that rolls stay out of the history of commands."""
        return PromptSession(style=_STYLE, color_depth=self._depth)

    def _toolbar(self) -> StyleAndTextTuples:
        line = self._session.default_buffer.document.current_line_before_cursor
        hint = completion.parameter_hint(completion.place_of(self.state.battle.session, line))
        if self.state.stepping:
            hint = [(False, "Enter plays on; back, goto N, why, branch, help")]
        lines = wrap(self._standing, self._session.output.get_size().columns - 2)
        parts: StyleAndTextTuples = [("", f" {it}\n") for it in lines[:_TOOLBAR_LINES]]
        for current, text in hint or [(False, "Tab completes; `help` lists the commands")]:
            parts += [("", " "), ("class:current" if current else "", text)]
        return parts

    def get_completions(
        self, document: Document, complete_event: CompleteEvent
    ) -> Iterator[Completion]:
        line, session = document.current_line_before_cursor, self.state.battle.session
        place = completion.place_of(session, line)
        for offer in completion.Completer(session, self.state.stepping).offers(place):
            yield Completion(
                offer.text,
                place.start - len(line),
                display_meta=offer.description[:60],
                style="" if offer.legal else "class:illegal",
            )

    def lex_document(self, document: Document) -> Callable[[int], StyleAndTextTuples]:
        return lambda number: highlighted(self.state, document.lines[number])


def highlighted(state: PromptState, line: str) -> StyleAndTextTuples:
    session = state.battle.session
    names = completion.names_in(session)
    verbs = [*session.program.actions, *COMMANDS, *ALIASES, *state.stepping]
    styled: StyleAndTextTuples = []
    first = True
    for text in re.findall(r'"[^"]*"?|[\s,.=]+|[^\s,.="]+', line):
        if not text.strip(" \t,.="):
            style = ""
        elif first:
            style = "class:verb" if matching(text.lstrip("/"), verbs) else "class:unknown"
            first = False
        elif re.fullmatch(r"rolled|answered|\?|[-+0-9d/]*[0-9]", text.lower()):
            style = "class:dice"
        elif len(line) < _LONGEST_HIGHLIGHTED and len(matching(text.strip('"'), names)) == 1:
            style = "class:piece"
        else:
            style = ""
        styled.append((style, text))
    return styled
