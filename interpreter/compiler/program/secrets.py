"""Which fields are `secret`, and what else in the rules could give their items away."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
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
        case tree.Pick() | tree.AskWhich() | tree.Roll():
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


def _stored_in(routine: Routine, name: str) -> Iterator[Node]:
    for node in walk(*routine.body):
        if isinstance(node, tree.Store) and node.field.name == name:
            yield node.value
        elif isinstance(node, tree.Create):
            yield from (
                it for field, it in zip(node.fields, node.values, strict=True) if field.name == name
            )


def may_have_label(label: str, nodes: Iterable[Holder]) -> bool:
    """Whether any roll or pick among them may. A label that is worked out in play could be any."""
    written = (it.label for it in nodes if isinstance(it, tree.Roll | tree.Pick))
    return any(not isinstance(it, tree.Constant) or it.value == label for it in written)


class Secrets:
    """It errs towards secrecy. A rule lays an item open by storing it in an open field.

    `fields` are those that are declared `secret`. `origins` has, by name, all that goes into each.
    """

    def __init__(self, program: Program) -> None:
        self._program = program
        self.fields = frozenset(it for kind in program.all_kinds for it in kind.stored if it.secret)
        self.names = frozenset(it.name for it in self.fields)
        self._flows: dict[Holder, list[Node]] = defaultdict(list)
        for routine in program.routines if self.fields else ():
            for to, value in _flows(routine):
                self._flows[to].append(value)
        self.origins = {name: self._origins(name) for name in sorted(self.names)}
        self._holders = holders = {it for some in self.origins.values() for it in some}
        flows = self._flows.items()
        while more := {
            to for to, values in flows if to not in holders and any(map(self.hides, values))
        }:
            holders |= more

    def _origins(self, name: str) -> list[Holder]:
        fields = (it for kind in self._program.all_kinds for it in kind.stored if it.secret)
        stored = (it for routine in self._program.routines for it in _stored_in(routine, name))
        defaults = (it.routine for it in fields if it.name == name and it.routine)
        return self.upstream(*defaults, *(it for value in stored for it in _sources(value)))

    def upstream(self, *holders: Holder) -> list[Holder]:
        """These, and all that they take their values from."""
        found = [*dict.fromkeys(holders)]
        for holder in found:
            sources = (it for value in self._flows.get(holder, ()) for it in _sources(value))
            found += (it for it in sources if it not in found)
        return found

    def fields_behind(self, value: Node) -> set[Field]:
        """Those that it reads, or that the variables and formulas in it do."""
        values = [
            value,
            *(it for to in self.upstream(*_sources(value)) for it in self._flows.get(to, ())),
        ]
        return {
            it.field for it in walk(*values) if isinstance(it, tree.ReadField | tree.ReadDerived)
        }

    def takes_roll(self, label: str) -> bool:
        return any(may_have_label(label, it) for it in self.origins.values())

    def takes_in(self, holder: Holder) -> bool:
        return any(holder in it for it in self.origins.values())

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
