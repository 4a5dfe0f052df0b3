"""What a rule's variables are called in English: `u` is "the unit", and `target` "the target"."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from ...interpreter.program.declarations import Local, Routine
from ...interpreter.program.types import PieceOf
from .document import spoken, term

_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth")
_NOT_NOUNS = ("self", "from", "into", "onto", "with", "other", "against")


def _kind_in_place_of(local: Local) -> str:
    """Its kind, if its own name would mean nothing in a sentence."""
    if isinstance(local.type, PieceOf) and (len(local.name) <= 2 or local.name in _NOT_NOUNS):
        return spoken(local.type.kind.name)
    return ""


def nouns(parameters: list[Local]) -> dict[Local, str]:
    kinds = [_kind_in_place_of(local) for local in parameters]
    found = {}
    for at, (local, kind) in enumerate(zip(parameters, kinds, strict=True)):
        if not kind or kinds.count(kind) > len(_ORDINALS):
            found[local] = spoken(local.name)
        elif kinds.count(kind) == 1:
            found[local] = kind
        else:
            found[local] = f"{_ORDINALS[kinds[:at].count(kind)]} {kind}"
    return found


class Names:
    """One variable at a time, the `subject`, is "it". Each of the others has its own phrase."""

    def __init__(self, routine: Routine) -> None:
        self.subject: Local | None = None
        self._phrases = {
            local: f"this {noun}" if local.name == "self" else f"the {noun}"
            for local, noun in nouns(routine.parameters).items()
            if isinstance(local.type, PieceOf)
        }

    def of(self, local: Local) -> str:
        return "it" if local is self.subject else self._phrases.get(local, term(local.name))

    def owning(self, local: Local) -> str:
        return "its" if local is self.subject else f"{self.of(local)}’s"

    def introduce(self, local: Local) -> str:
        phrase = f"the {_kind_in_place_of(local) or spoken(local.name)}"
        if isinstance(local.type, PieceOf) and phrase not in self._phrases.values():
            self._phrases[local] = phrase
        return self.of(local)

    @contextmanager
    def looping(self, local: Local) -> Iterator[None]:
        """A loop's variable is "that unit", unless an outer loop's already is."""
        if isinstance(local.type, PieceOf):
            phrase = f"that {spoken(local.type.kind.name)}"
            if phrase not in self._phrases.values():
                self._phrases[local] = phrase
        yield
        self._phrases.pop(local, None)

    @contextmanager
    def about(self, local: Local | None) -> Iterator[None]:
        outer, self.subject = self.subject, local
        yield
        self.subject = outer
