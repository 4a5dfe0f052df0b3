"""Keeps later commands on the same pieces when `amend` adds, alters or drops a `rename`."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from ..commands.types import Play, RenamePiece, RuleChange
from ..runtime.snapshot import Ref


class Aliases:
    """For a name in the commands as they were, the same piece's name as they go now."""

    def __init__(self) -> None:
        self._now: dict[str, str] = {}

    def follow(self, was: Play | RuleChange | None, now: Play | RuleChange | None) -> None:
        """One command has been played in place of another. `now` is None if it was dropped."""
        if isinstance(now, RenamePiece):
            name = now.piece.name
            self._now[next((old for old, new in self._now.items() if new == name), name)] = now.name
        if isinstance(was, RenamePiece):
            self._now[was.name] = self._now.pop(was.piece.name, was.piece.name)

    def applied_to(self, play: Play) -> Play:
        def renamed(value: Any) -> Any:
            if isinstance(value, Ref) and value.group == "piece":
                return value._replace(name=self._now.get(value.name, value.name))
            return tuple(map(renamed, value)) if type(value) is tuple else value

        return replace(play, **{name: renamed(value) for name, value in vars(play).items()})
