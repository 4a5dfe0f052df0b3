"""Ways through the typed tree that every pass needs."""

from collections.abc import Iterator

from . import tree
from .tree import Block, Expression, Node


def selection_parts(selection: tree.Selection) -> tuple[Expression, ...]:
    return tuple(filter(None, (selection.source, selection.test, *selection.keys)))


def walk(*nodes: Node) -> Iterator[Node]:
    """Each node, and then all that is within it."""
    waiting = list(reversed(nodes))
    while waiting:
        node = waiting.pop()
        yield node
        waiting += reversed(node.children)


def as_written(node: Expression) -> Expression:
    """Without what the checker has wrapped it in."""
    while isinstance(node, tree.Narrow | tree.Fit | tree.Rank):
        node = node.operand
    return node


def unnarrowed(node: Expression) -> Expression:
    """Play rechecks a narrowed value, which is needless where any piece, or none, would do."""
    return node.operand if isinstance(node, tree.Narrow) else node


def always_ends(block: Block) -> bool:
    """Whether every way through it leaves the routine."""
    last = block[-1] if block else None
    if isinstance(last, tree.If):
        return always_ends(last.otherwise) and all(always_ends(it.body) for it in last.branches)
    return isinstance(last, tree.Ending)
