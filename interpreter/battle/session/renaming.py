"""Keeps later commands on the same pieces when `amend` adds, alters or drops a `rename`."""

from __future__ import annotations

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from typing import Any

from ...compiler.program import tree
from ...engine.runtime.machine import Machine
from ...engine.runtime.snapshot import Ref
from ...engine.runtime.trace import every_event
from ...values.dice import Roll
from ..commands.formulas import formula
from ..commands.typed_rolls import OneOff
from ..commands.types import AddPiece, Formula, Play, RenamePiece, RuleChange
from ..scenarios.value_codec import written
from .changes import Change, ChangeSort
from .history import PlayedCommand
from .references import mapped
from pennon.grammar.diagnostics import PennonError
from pennon.grammar.text import fold


def _is_piece(machine: Machine, word: str) -> bool:
    """Whether a formula takes it for a piece, as it does not `1st`, `d6` or a rule's name."""
    with suppress(PennonError):
        return word.isidentifier() and isinstance(
            formula(machine, word).expression, tree.NamedPiece
        )
    return False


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

    def forget_arrivals(self, changes: Iterable[Change]) -> None:
        """A new piece may take the name of one that has left."""
        for change in changes:
            if change.event is ChangeSort.ARRIVED:
                self._now.pop(change.owner.name, None)

    def in_ref(self, value: Any) -> Any:
        if isinstance(value, Ref) and value.group == "piece":
            return value._replace(name=self._now.get(value.name, value.name))
        return value

    def in_text(self, machine: Machine, text: str) -> str:
        """The longest name that fits is the one meant: `orcs 2` is not `orcs`."""
        if not any(fold(name) in fold(text) for name in self._now):
            return text
        now = {it.key: it.name for it in machine.pieces}
        now |= {fold(old): new for old, new in self._now.items()}
        names = (r"[\s_-]+".join(map(re.escape, it.split())) for it in sorted(now, reverse=True))
        pattern = rf"(?i)(?<!\w)(?:{'|'.join(names)})(?!\w)"
        return re.sub(pattern, lambda found: now.get(fold(found[0]), found[0]), text)

    def _in_label(self, machine: Machine, old: PlayedCommand, label: str) -> str:
        """One that the rules spell out names nobody, even if a piece is called by part of it."""
        if (now := self.in_text(machine, label)) != label:
            labels = (
                it.site.label for it in every_event(old.log) if isinstance(it.site, tree.Roll)
            )
            spelt_out = (fold(str(it.value)) for it in labels if isinstance(it, tree.Constant))
            return label if fold(label) in spelt_out else now
        return label

    def _in_formula(self, machine: Machine, text: str, pieces: list[tree.NamedPiece]) -> str:
        """Names are put in full, since a new one may start as another does."""
        for piece in sorted(pieces, key=lambda it: -it.span.start) if self._now else ():
            name, rest = self._now.get(piece.name, piece.name), text[piece.span.end :]
            word = re.sub("[ -]", "_", name)
            is_variable = re.search(rf"(?i)\bfor +{re.escape(word)}\b", text)
            is_bare = not (is_variable or rest.startswith(".")) and _is_piece(machine, word)
            text = text[: piece.span.start] + (word if is_bare else f'"{name}"') + rest
        return text

    def rolls_of(self, machine: Machine, old: PlayedCommand) -> list[Roll]:
        return [
            roll._replace(
                label=self._in_label(machine, old, roll.label),
                subject=self._now.get(roll.subject, roll.subject),
            )
            for roll in old.rolls
        ]

    def play_of(self, machine: Machine, old: PlayedCommand) -> Play:
        """With its records in place of their labels."""
        references = old.references
        assert references

        def renamed(value: Any) -> Any:
            if isinstance(value, OneOff):
                return value._replace(label=self._in_label(machine, old, value.label))
            if isinstance(value, Formula):
                return Formula(self._in_formula(machine, value.text, references.pieces[value]))
            return self.in_ref(value)

        was, play = references.play, mapped(references.play, renamed)
        if isinstance(was, AddPiece) and isinstance(play, AddPiece):
            anew = {fold(n): f"{n}={written(it)}" for n, it in set(play.values) - set(was.values)}
            settings = (anew.get(fold(it.partition("=")[0]), it) for it in play.settings)
            return replace(play, settings=tuple(settings))
        return play
