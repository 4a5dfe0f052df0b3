"""# SHIM: for passes that have yet to move to `program.effects`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from ..program.declarations import Kind, Local, Routine
from ..program.legacy import Op
from ..program.types import PieceOf

ROSTER = ""  # Stands for the list of pieces among the names of fields.
Reads = set[tuple[str, Local | None]]

_CHANGES = ("store", "discard", "copy", "create")


def callees(op: Op) -> list[Routine]:
    """The routines that one operation may set running."""
    match op.code:
        case "call":
            return [*op.ref.constraints, *op.ref.before, op.ref, *op.ref.after]
        case "usual" | "default":
            return [op.ref]
        case "can":
            return list(op.ref.constraints)
        case "derived":
            return formulas(owner_kind(op), op.ref.name)
        case "create":
            kind, given = op.ref
            return [f.routine for f in kind.stored if f.routine and f.name not in given]
    return []


def owner_kind(op: Op) -> Kind:
    owner = op.args[0].type
    assert isinstance(owner, PieceOf)
    return owner.kind


def formulas(kind: Kind, name: str) -> list[Routine]:
    return [field.routine for field in kind.versions(name) if field.routine]


def _local(op: Op) -> Local | None:
    op = op.args[0] if op.code == "narrow" else op
    return op.ref if op.code == "local" and not op.ref.reassigned else None


class Effects:
    """Its answers are complete only where `check_calls` has found no recursion."""

    def __init__(self) -> None:
        self._first: dict[tuple[Routine, tuple[str, ...]], Op | None] = {}
        self._reads: dict[Routine, Reads] = {}

    def first(self, ops: Iterable[Op], codes: tuple[str, ...]) -> tuple[Op, Op] | None:
        """The first of the ops that leads to one with such a code, and that one."""
        for op in ops:
            if op.code in codes:
                return op, op
            if codes == _CHANGES and op.code == "call" and op.ref.sort == "action":
                continue
            for routine in callees(op):
                if (routine, codes) not in self._first:
                    self._first[routine, codes] = None
                    found = self.first(routine.walk(), codes)
                    self._first[routine, codes] = found[1] if found else None
                if cause := self._first[routine, codes]:
                    return op, cause
        return None

    def is_quiet(self, op: Op) -> bool:
        """Whether leaving it out, or stopping it early, could never be noticed."""
        return not self.first(op.walk(), ("roll", "say", "copy", "create"))

    def reads(self, routine: Routine) -> Reads:
        """Each stored field that it may read, with the parameter that it is read from, if known."""
        if routine not in self._reads:
            self._reads[routine] = set()
            found = {read for op in routine.walk() for read in self._reads_of(op)}
            self._reads[routine] = {
                (n, who if who in routine.parameters else None) for n, who in found
            }
        return self._reads[routine]

    def _reads_of(self, op: Op) -> Iterator[tuple[str, Local | None]]:
        if op.code == "field" and op.ref.name != "name":
            yield op.ref.name, _local(op.args[0])
        if op.code in ("all", "side_named", "can") or (op.code == "builtin" and op.ref == "sorted"):
            yield ROSTER, None
        for routine in callees(op):
            passed = dict(zip(routine.parameters, op.args, strict=False))
            for name, who in self.reads(routine):
                yield name, _local(passed[who]) if who in passed else None
