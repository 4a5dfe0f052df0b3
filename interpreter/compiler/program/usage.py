"""What a game's rules do with its fields, found by reading them: nothing is run."""

from dataclasses import dataclass, field
from functools import lru_cache

from . import tree
from .declarations import Condition, Field, Kind, Program, Routine, Sort
from .effects import kind_of, nodes_reached
from .walking import as_written, walk

# A define may change a record.
_IN_PLAY = (Sort.ACTION, Sort.STEP, Sort.TRIGGER, Sort.DEFINE, Sort.PHASE)


def round_actions(program: Program) -> list[Routine]:
    """Those that take nothing and move the battle itself on, as `next` does."""

    def moves_on(node: tree.Node) -> bool:
        return isinstance(node, tree.Store) and node.field.owner is program.battle

    bare = (it for it in program.actions.values() if all(p.default for p in it.parameters))
    return [action for action in bare if any(map(moves_on, nodes_reached(action)))]


def _target(store: tree.Store) -> Field:
    """Of `u.weapons[1].shots`, it is `shots`; and of `u.ranks[1]`, `ranks`."""
    value = as_written(store.value)
    path = value.path if isinstance(value, tree.Update) else ()
    return [store.field, *(step for step in path if isinstance(step, Field))][-1]


def _reads(node: tree.Node, target: Field, store: tree.Store) -> bool:
    """Whether it is what the field held before that line."""
    if isinstance(node, tree.OldValue | tree.OldPart):
        return node in walk(store)
    return isinstance(node, tree.ReadField | tree.ReadMember) and node.field.name == target.name


def _takes_from(node: tree.Node, target: Field, store: tree.Store) -> bool:
    if not (isinstance(node, tree.Binary) and node.operator is tree.Operator.SUBTRACT):
        return False
    left = as_written(node.left)
    return _reads(as_written(left.items) if isinstance(left, tree.Index) else left, target, store)


def _versions(store: tree.Store) -> list[Field]:
    target = _target(store)
    return kind_of(store.owner).versions(target.name) if target is store.field else [target]


@dataclass
class Usage:
    """The fields that play changes, those it takes from, and those that each round sets afresh."""

    written: set[Field] = field(default_factory=set)
    spent: set[Field] = field(default_factory=set)
    refreshed: set[Field] = field(default_factory=set)
    given_to: dict[Condition, set[Kind]] = field(default_factory=dict)


@lru_cache(maxsize=8)
def usage_of(program: Program) -> Usage:
    usage = Usage()
    afterwards = {it.routine for it in program.triggers if it.moment in ("start", "export")}
    for routine in program.routines:
        if routine.sort in _IN_PLAY and routine not in afterwards:
            _note_uses(usage, list(walk(*routine.body)))
    bookkeeping = (it for it in program.routines if it.sort is Sort.PHASE)
    for routine in (*round_actions(program), *bookkeeping):
        for node in nodes_reached(routine):
            if isinstance(node, tree.Store) and _sets_afresh(node):
                usage.refreshed.update(_versions(node))
    return usage


def _note_uses(usage: Usage, nodes: list[tree.Node]) -> None:
    for node in nodes:
        if isinstance(node, tree.Give):
            usage.given_to.setdefault(node.condition, set()).update(kind_of(node.piece).family)
        elif isinstance(node, tree.Update) and isinstance(last := node.path[-1], Field):
            usage.written.add(last)
        elif isinstance(node, tree.Store):
            usage.written.update(_versions(node))
            target = _target(node)
            if any(_takes_from(it, target, node) for it in nodes):
                usage.spent.update(_versions(node))


def _sets_afresh(store: tree.Store) -> bool:
    """To another field or a constant. But a number that is set to 0 has been used up."""
    value = as_written(store.value)
    if isinstance(value, tree.Constant):
        return isinstance(value.value, bool) or value.value != 0
    return isinstance(value, tree.ReadField | tree.ReadDerived)
