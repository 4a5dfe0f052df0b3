"""Which fields are `secret`, and what else in the rules could give their items away."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property, lru_cache

from . import tree
from .builtins import Builtin
from .declarations import Field, Local, Program, Routine
from .effects import callees
from .tree import Node
from .walking import as_written, walk

Holder = Local | Routine | Node  # A routine holds its result.


def _shown_by(node: Node) -> Iterator[Node]:
    """It and all within it, but for a secret list of which only the length is taken."""
    waiting = [node]
    while waiting:
        match inner := waiting.pop():
            case tree.CallBuiltin(builtin=Builtin.LENGTH, arguments=[items]) if isinstance(
                read := as_written(items), tree.ReadField
            ):
                waiting.append(read.owner)
            case _:
                yield inner
                waiting += inner.children


def _sources(value: Node) -> Iterator[Holder]:
    """Where it comes from. Who holds a field, and what is taken out of a list, are no part."""
    match value:
        case tree.ReadLocal():
            yield value.local
        case tree.Without():
            yield from _sources(value.items)
        case tree.Pick() | tree.AskWhich():
            yield value
        case tree.ReadField() | tree.ReadDerived():
            pass
        case _:
            yield from callees(value)
            yield from (source for child in value.children for source in _sources(child))


def _flows(routine: Routine) -> Iterator[tuple[Holder, Node]]:
    """Each value in it, after what takes that value."""
    for node in walk(*routine.body):
        match node:
            case tree.Let() | tree.Assign():
                yield node.local, node.value
            case tree.For() | tree.Each():
                yield node.selection.variable, node.selection.source
            case tree.Return():
                yield routine, node.value
            case tree.If():  # Which result it gives says how its tests came out.
                yield from ((routine, test) for test, _ in node.branches)
            case tree.Call():
                for called in callees(node):
                    yield from zip(called.parameters, node.arguments, strict=False)


def _stored_in_secret(routine: Routine, fields: frozenset[Field]) -> Iterator[Node]:
    names = {it.name for it in fields}
    for node in walk(*routine.body):
        if isinstance(node, tree.Store) and node.field.name in names:
            yield node.value
        elif isinstance(node, tree.Create):
            yield from (
                it for field, it in zip(node.fields, node.values, strict=True) if field.secret
            )


class Secrets:
    """It errs towards secrecy. A rule lays an item open by storing it in an open field.

    `fields` are those that are declared `secret`.
    """

    def __init__(self, program: Program) -> None:
        self._program = program
        self.fields = frozenset(it for kind in program.all_kinds for it in kind.stored if it.secret)
        self.names = frozenset(it.name for it in self.fields)
        self._holders: set[Holder] = set()
        if self.fields:
            self._spread()

    def _spread(self) -> None:
        """First back from what goes into a secret list, and then on from all that is secret."""
        routines, holders = self._program.routines, self._holders
        flows = [flow for routine in routines for flow in _flows(routine)]
        holders.update(it.routine for it in self.fields if it.routine)
        for value in (it for routine in routines for it in _stored_in_secret(routine, self.fields)):
            holders.update(_sources(value))
        while (
            more := {it for to, value in flows if to in holders for it in _sources(value)} - holders
        ):
            holders |= more
        while more := {to for to, value in flows if to not in holders and self.hides(value)}:
            holders |= more

    def hides(self, node: Node) -> bool:
        """Whether its value may tell of what is in a secret list."""
        return bool(self.fields) and any(map(self._is_secret, _shown_by(node)))

    def _is_secret(self, node: Node) -> bool:
        if isinstance(node, tree.ReadField):
            return node.field.name in self.names
        if isinstance(node, tree.ReadLocal):
            return node.local in self._holders
        return not self._holders.isdisjoint([node, *callees(node)])

    def holds(self, holder: Local | Routine | None) -> bool:
        return holder in self._holders

    def fields_read(self, *routines: Routine) -> set[str]:
        """The secret lists whose items they look at."""
        nodes = [it for routine in routines for line in routine.body for it in _shown_by(line)]
        called = dict.fromkeys(routine for node in nodes for routine in callees(node))
        own = {it.field.name for it in nodes if isinstance(it, tree.ReadField)} & self.names
        return own | self.fields_read(*called) if called else own

    @cached_property
    def nodes(self) -> list[Node]:
        """All that the rules hold."""
        return [node for routine in self._program.routines for node in walk(*routine.body)]


@lru_cache(maxsize=16)
def secrets_in(program: Program) -> Secrets:
    return Secrets(program)
