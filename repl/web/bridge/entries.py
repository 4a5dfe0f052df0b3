"""The entries of the log, as the referee sees them or from behind a veil."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TypedDict

from rich.console import RenderableType
from rich.text import Text

from ...views.result import error_view, result_view
from .blocks import Block, blocks
from .player_view import PlayerView
from pennon.interpreter.api.play.live_battle import Done, Result
from pennon.interpreter.battle.commands import types

_UNDOABLE = types.Play | types.RuleChange | types.Amend


class LogEntry(TypedDict):
    """`step` is its place in the battle's record, if it is one that `undo` could take back.

    One marked `study` has yet to be answered, by a worker that the table does not wait for.
    """

    typed: str
    blocks: list[Block]
    ok: bool
    step: int | None
    study: bool


def entry(
    typed: str, shown: Iterable[RenderableType], ok: bool = True, veil: PlayerView | None = None
) -> LogEntry:
    """With a `veil`, all its numbers are masked."""
    drawn = blocks(shown)
    if veil:
        typed, drawn = veil.text(typed), veil.blocks(drawn)
    return LogEntry(typed=typed, blocks=drawn, ok=ok, step=None, study=False)


def dice_view(mode: types.DiceMode) -> list[Text]:
    whose = f" of {mode.side.name}" if mode.side else ""
    return [Text(f"Pennon asks for each roll{whose}." if mode.ask else "Pennon rolls the dice.")]


def result_entry(
    result: Result, step: int | None = None, veil: PlayerView | None = None
) -> LogEntry:
    if not isinstance(result, Done):
        return entry(result.typed, error_view(result), ok=False, veil=veil)
    if isinstance(result.command, types.DiceMode):
        return entry(result.typed, dice_view(result.command))
    if veil:
        told = entry(veil.text(result.typed), veil.events(result))
    else:
        told = entry(result.typed, result_view(result))
    told["step"] = step if isinstance(result.command, _UNDOABLE) else None
    return told
