"""All that came of one typed line."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from ...grammar.diagnostics import PennonError
from ..runtime.trace import Log
from ..sources.layers import Stack
from ..values.dice import Roll
from .changes import Change
from .dice import Call


@dataclass(slots=True)
class Turn:
    """`text` is the command as it is recorded: names in full. It is empty if nothing was recorded.

    `stack` is set if the rules changed. `steps` holds the commands that `auto` gave.
    `decided` marks the command that brought the outcome about, and `reopened` one that took it
    away. `retraced` marks an undo or a redo.
    """

    typed: str
    text: str = ""
    error: PennonError | None = None
    said: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    rolls: list[Roll] = field(default_factory=list)
    unused: Sequence[Call] = ()
    changes: Sequence[Change] = ()
    log: Log = field(default_factory=list)
    outcome: str | None = None
    decided: bool = False
    reopened: bool = False
    retraced: bool = False
    stack: Stack | None = None
    steps: list[Turn] = field(default_factory=list)
