"""Where typed lines come from when there is no terminal to edit them in."""

from __future__ import annotations

import codecs
import os
import re
import sys
from collections import deque
from typing import TYPE_CHECKING, Protocol

from ...grammar import limits
from ...grammar.text import encoding_of

if TYPE_CHECKING:
    from .loop import Table


class Lines(Protocol):
    """Both methods raise EOFError at the end, and KeyboardInterrupt on Ctrl-C."""

    interactive: bool

    def command(self, table: Table, prompt: str) -> str: ...

    def answer(self, question: str) -> str: ...


def at_terminal() -> bool:
    return sys.stdin is not None and sys.stdin.isatty()


def _read() -> bytes:
    """Whatever has arrived, without waiting for more."""
    return sys.stdin.buffer.read1(1 << 16) if sys.stdin else b""  # type: ignore[union-attr]


class PlainLines:
    """Reads standard input as it arrives, in any encoding that a file may have."""

    def __init__(self) -> None:
        self.interactive = at_terminal()
        self._waiting: deque[str] = deque()
        self._decoder: codecs.IncrementalDecoder | None = None
        self._partial, self._after_return = "", False

    def _decode(self, data: bytes) -> str:
        if self._decoder is None:
            encoding = encoding_of(data)
            errors = "surrogateescape" if encoding == "utf-8" else "replace"
            self._decoder = codecs.getincrementaldecoder(encoding)(errors)
        text = self._decoder.decode(data, final=not data)
        # A CRLF may be split between two reads.
        split = self._after_return and text.startswith("\n")
        if text:
            self._after_return = text.endswith("\r")
        return text[1:] if split else text

    def _next(self) -> str:
        while not self._waiting:
            data = _read()
            if self._decoder is None and len(data) == 1 and not self.interactive:
                data += _read()  # It takes two bytes to tell the encoding.
            *lines, partial = re.split(r"\r\n|\r|\n", self._partial + self._decode(data))
            # A line that is too long is kept just long enough to be refused.
            self._partial = partial[: limits.COMMAND_LENGTH + 1] if data else ""
            self._waiting.extend(lines)
            if not data and partial:
                self._waiting.append(partial)
            if not data and not self._waiting:
                raise EOFError
        return self._waiting.popleft()

    def command(self, table: Table, prompt: str) -> str:
        if self.interactive:
            print(prompt, end="", file=sys.stderr, flush=True)
        return self._next()

    def answer(self, question: str) -> str:
        print(question, end="" if self.interactive else "\n", file=sys.stderr, flush=True)
        return self._next()


def open_lines(plain: bool = False) -> Lines:
    if (
        plain
        or not (at_terminal() and sys.stdout.isatty())
        or os.environ.get("TERM") in ("dumb", "unknown")
    ):
        return PlainLines()
    from .editor import PromptLines  # Slow to import, and of no use to a pipe.

    return PromptLines()
