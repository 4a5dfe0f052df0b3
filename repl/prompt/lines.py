"""Where typed lines come from when there is no terminal to edit them in."""

from __future__ import annotations

import codecs
import re
import sys
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol

from pennon.grammar import limits
from pennon.grammar.text import stream_decoder
from pennon.interpreter.api.play.live_battle import LiveBattle


@dataclass
class PromptState:
    """What the prompt is doing, which its toolbar and completion follow.

    While stepping through a replay, `stepping` holds the stepper's own commands, described.
    """

    stepping: dict[str, str] = field(default_factory=dict)
    battle: LiveBattle = field(init=False)  # It cannot be opened until its questions are answered.


class Lines(Protocol):
    """`command` and `answer` raise EOFError at the end, and KeyboardInterrupt on Ctrl-C."""

    interactive: bool

    def command(self, prompt: str) -> str: ...

    def answer(self, question: str, choices: Sequence[str] = ()) -> str: ...

    def drop_pasted(self) -> int:
        """Forget the lines that came with one that is cancelled, and say how many there were."""


def at_terminal() -> bool:
    return sys.stdin is not None and sys.stdin.isatty()


def _read() -> bytes:
    """Whatever has arrived, without waiting for more."""
    return sys.stdin.buffer.read1(1 << 16) if sys.stdin else b""  # type: ignore[union-attr]


def _read_start() -> bytes:
    """The four bytes that tell the encoding; or fewer, if they are a line that awaits an answer."""
    data = _read()
    while 0 < len(data) < 4 and not data.endswith((b"\n", b"\r")) and (more := _read()):
        data += more
    return data


class PlainLines:
    """Reads standard input as it arrives, in any encoding that a file may have."""

    def __init__(self) -> None:
        self.interactive = at_terminal()
        self._waiting: deque[str] = deque()
        self._decoder: codecs.IncrementalDecoder | None = None
        self._partial, self._after_return = "", False

    def _decode(self, data: bytes) -> str:
        if self._decoder is None:
            self._decoder = stream_decoder(data)
        text = self._decoder.decode(data, final=not data)
        # A CRLF may be split between two reads.
        split = self._after_return and text.startswith("\n")
        if text:
            self._after_return = text.endswith("\r")
        return text[1:] if split else text

    def _next(self) -> str:
        while not self._waiting:
            data = _read() if self._decoder else _read_start()
            *lines, partial = re.split(r"\r\n|\r|\n", self._partial + self._decode(data))
            # A line that is too long is kept just long enough to be refused.
            self._partial = partial[: limits.COMMAND_LENGTH + 1] if data else ""
            self._waiting.extend(lines)
            if not data and partial:
                self._waiting.append(partial)
            if not data and not self._waiting:
                raise EOFError
        return self._waiting.popleft()

    def command(self, prompt: str) -> str:
        if self.interactive:
            print(prompt, end="", file=sys.stderr, flush=True)
        return self._next()

    def answer(self, question: str, choices: Sequence[str] = ()) -> str:
        print(question, end="" if self.interactive else "\n", file=sys.stderr, flush=True)
        return self._next()

    def drop_pasted(self) -> int:
        dropped, self._waiting = self._waiting, deque()
        return len(dropped)
