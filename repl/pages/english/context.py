"""What the wording of one routine keeps track of, such as that `u` is "the unit"."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from ..styled import Styled, concat, spoken, term
from pennon.interpreter.compiler.program import tree
from pennon.interpreter.compiler.program.declarations import Local, Routine, Sort
from pennon.interpreter.compiler.program.types import PieceOf, RecordOf, Type

IT, ITS = "it", "its"

_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth")
_NOT_NOUNS = ("self", "from", "into", "onto", "with", "other", "against")


def noun_for(type_: Type) -> str:
    """What a piece or a record is called. Other values go by the names of their variables."""
    match type_:
        case PieceOf():
            return spoken(type_.kind.name)
        case RecordOf():
            return spoken(type_.record.name)
    return ""


def _kind_in_place_of(local: Local) -> str:
    """Its kind, if its own name would mean nothing in a sentence."""
    return noun_for(local.type) if len(local.name) <= 2 or local.name in _NOT_NOUNS else ""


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


def _article(local: Local) -> str:
    return "this" if local.name == "self" else "the"


class Wording:
    """One variable at a time, the `subject`, is "it". Each of the others has its own phrase.

    `cited` is given each rule that the wording names, and that a reader will look for. Values and
    tests stand within each other: `wording` is how a module reaches `values`, which imports it.
    """

    def __init__(
        self,
        routine: Routine,
        cited: list[Routine],
        wording: Callable[[Wording, tree.Expression], Styled],
    ) -> None:
        self.subject: Local | None = None
        self._routine, self._cited, self._wording = routine, cited, wording
        self._determined = {
            local: (_article(local), noun)
            for local, noun in nouns(routine.parameters).items()
            if noun_for(local.type)
        }
        self._pointed_at: set[Local] = set()

    def value(self, node: tree.Expression) -> Styled:
        return self._wording(self, node)

    def in_place(self, formula: Routine) -> Styled:
        """The wording of a formula that has no entry of its own to cite."""
        inner = Wording(formula, self._cited, self._wording)
        if formula.sort is Sort.CHOICES:  # Its parameters are copies of the action's first few.
            phrases = {it.name: phrase for it, phrase in self._determined.items()}
            inner._determined |= {
                it: phrases[it.name] for it in inner._determined if it.name in phrases
            }
        return inner.value(formula.expression)

    def cite(self, routine: Routine) -> Styled:
        self._cited.append(routine)
        return term(routine.name)

    def name(self, local: Local) -> Styled:
        if local is self.subject:
            return concat(IT)
        if local not in self._determined:
            return term(local.name)
        determiner, noun = self._determined[local]
        return concat(f"{determiner} ", noun)

    def possessive(self, local: Local) -> Styled:
        return concat(ITS) if local is self.subject else concat(self.name(local), "’s")

    def goes_without_saying(self, owner: Local) -> bool:
        """Within a kind, its own fields need no owner: "count × member hp"."""
        within_kind = self._routine.sort in (Sort.DEFAULT, Sort.DERIVED, Sort.MODIFIER)
        return within_kind and owner.name == "self" and not self.subject

    def introduce(self, local: Local) -> Styled:
        phrase = "the", _kind_in_place_of(local) or spoken(local.name)
        if noun_for(local.type) and phrase not in self._determined.values():
            self._determined[local] = phrase
        return self.name(local)

    def is_pointed_at(self, local: Local) -> bool:
        """Whether it is "that unit", and so needs no name."""
        return local in self._pointed_at

    @contextmanager
    def looping(self, local: Local) -> Iterator[None]:
        """A loop's variable is "that unit", unless an outer loop's already is."""
        if noun := noun_for(local.type):
            phrase = "that", noun
            if phrase not in self._determined.values():
                self._determined[local] = phrase
                self._pointed_at.add(local)
        yield
        self._determined.pop(local, None)
        self._pointed_at.discard(local)

    @contextmanager
    def about(self, local: Local | None) -> Iterator[None]:
        outer, self.subject = self.subject, local
        yield
        self.subject = outer
