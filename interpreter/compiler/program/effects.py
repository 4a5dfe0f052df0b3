"""What running a piece of the tree may call, read and do, through any depth of calls."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from . import tree
from .declarations import Field, Kind, Local, Program, Routine, Sort
from .node import CONDITIONS as CONDITIONS
from .node import ROSTER as ROSTER
from .node import Effects as Effects
from .tree import Expression, Node
from .types import PieceOf
from .walking import unnarrowed, walk


class Read(NamedTuple):
    """A stored field, and the parameter that it is read from if that is known."""

    field: str
    parameter: Local | None


def callees(node: Node) -> list[Routine]:
    """The routines that the node itself may set running: unless told here, those that it holds."""
    match node:
        case tree.Call(usual=False):
            return with_attached(node.routine)
        case tree.ReadDerived():
            return kind_of(node.owner).formulas(node.field.name)
        case tree.ReadMember():
            return [node.field.routine] if node.field.derived and node.field.routine else []
        case tree.Create() | tree.MakeRecord():
            stored = node.kind.stored if isinstance(node, tree.Create) else node.record.stored
            return [it.routine for it in stored if it.routine and it not in node.fields]
        case tree.Give():
            lines = (line for lines in node.condition.lines.values() for line in lines)
            operands = list(dict.fromkeys(line.operand for line in lines))
            return [*operands, node.lasting.clock.routine] if node.lasting else operands
        case tree.Can():
            return list(node.action.constraints)
    return [it for it in vars(node).values() if isinstance(it, Routine)]


def with_attached(routine: Routine) -> list[Routine]:
    """All that a call of it runs, in order."""
    return [*routine.constraints, *routine.before, routine, *routine.after]


def nodes_reached(*routines: Routine) -> Iterator[Node]:
    """Every part of these routines, and of all that they may call."""
    seen = [*dict.fromkeys(routines)]
    for routine in seen:
        for node in walk(*routine.body):
            yield node
            seen += (it for it in callees(node) if it not in seen)


def written_by(*routines: Routine) -> set[str]:
    return {name for node in nodes_reached(*routines) for name in node.writes}


def kind_of(piece: Expression) -> Kind:
    assert isinstance(piece.type, PieceOf)
    return piece.type.kind


def _fixed_local(node: Node) -> Local | None:
    inner = unnarrowed(node) if isinstance(node, tree.Narrow) else node
    return inner.local if isinstance(inner, tree.ReadLocal) and not inner.local.reassigned else None


class EffectFinder:
    """Remembers its answers for each routine. They are complete only if none is recursive."""

    def __init__(self) -> None:
        self._effects: dict[Routine, Effects] = {}
        self._members: dict[Routine, set[Field]] = {}
        self._reads: dict[Routine, set[Read]] = {}

    def of(self, *nodes: Node) -> Effects:
        found = Effects.NONE
        for node in walk(*nodes):
            found |= node.effects
            for routine in callees(node):
                found |= self.of_routine(routine)
        return found

    def of_routine(self, routine: Routine) -> Effects:
        if routine not in self._effects:
            self._effects[routine] = Effects.NONE
            self._effects[routine] = self.of(*routine.body)
        return self._effects[routine]

    def is_quiet(self, *nodes: Node) -> bool:
        """Whether they neither roll, ask, say nor change anything."""
        return not self.of(*nodes) & Effects.NOTICEABLE

    def cause(self, node: Node, effects: Effects, past_actions: bool = True) -> Node | None:
        """The node itself, if it has one of these effects; else the first such that it calls."""
        seen: set[Routine] = set()
        waiting = [node]
        while waiting:
            if (inner := waiting.pop()).effects & effects:
                return inner
            is_action = isinstance(inner, tree.Call) and inner.routine.sort is Sort.ACTION
            for routine in reversed(callees(inner)) if past_actions or not is_action else ():
                if routine not in seen and self.of_routine(routine) & effects:
                    seen.add(routine)
                    waiting += reversed(list(walk(*routine.body)))
        return None

    def reads(self, routine: Routine) -> set[Read]:
        if routine not in self._reads:
            self._reads[routine] = set()
            found = {read for node in walk(*routine.body) for read in self._reads_of(node)}
            self._reads[routine] = {
                Read(name, who if who in routine.parameters else None) for name, who in found
            }
        return self._reads[routine]

    def fields_read(self, formula: Expression) -> set[str]:
        return {read.field for node in walk(formula) for read in self._reads_of(node)}

    def members_read(self, routine: Routine) -> set[Field]:
        """The fields of records that it may read."""
        if routine not in self._members:
            found = self._members[routine] = set()
            for node in walk(*routine.body):
                if isinstance(node, tree.ReadMember):
                    found.add(node.field)
                found.update(*map(self.members_read, callees(node)))
        return self._members[routine]

    def _reads_of(self, node: Node) -> Iterator[Read]:
        if isinstance(node, tree.ReadField) and node.field.name != "name":
            yield Read(node.field.name, _fixed_local(node.owner))
        if isinstance(node, tree.HasCondition):
            yield Read(CONDITIONS, _fixed_local(node.piece))
        yield from (Read(name, None) for name in node.reads)
        arguments = () if isinstance(node, tree.Create | tree.MakeRecord) else node.children
        for routine in callees(node):
            passed = dict(zip(routine.parameters, arguments, strict=False))
            for name, who in self.reads(routine):
                yield Read(name, _fixed_local(passed[who]) if who in passed else None)


@lru_cache(maxsize=16)
def effects_in(program: Program) -> EffectFinder:
    """For a program whose bodies have all been checked. All its users share the answers."""
    return EffectFinder()
