"""Ways through the typed tree that every pass needs."""

from __future__ import annotations

from collections.abc import Iterator
from typing import assert_never

from . import tree
from .tree import Block, Expression, Node


def children(node: Node) -> tuple[Node, ...]:
    """What stands directly within it, in the order in which that is worked out."""
    match node:
        case (
            tree.Constant()
            | tree.ReadLocal()
            | tree.TheBattle()
            | tree.NamedPiece()
            | tree.OldValue()
            | tree.OldPart()
            | tree.AllOf()
            | tree.DefaultArgument()
            | tree.Stop()
            | tree.Draw()
        ):
            return ()
        case tree.ReadField() | tree.ReadDerived():
            return (node.owner,)
        case tree.Binary() | tree.Compare():
            return node.left, node.right
        case tree.Call() | tree.Can() | tree.CallBuiltin():
            return node.arguments
        case (
            tree.Negate() | tree.Not() | tree.Narrow() | tree.Fit() | tree.Rank() | tree.Following()
        ):
            return (node.operand,)
        case tree.Let() | tree.Assign() | tree.Say() | tree.Return():
            return (node.value,)
        case tree.Store():
            return node.owner, node.value
        case tree.Perform():
            return (node.call,)
        case tree.If():
            branches = (part for test, body in node.branches for part in (test, *body))
            return (*branches, *node.otherwise)
        case tree.Require():
            return node.test, node.message
        case tree.And() | tree.Or():
            return node.operands
        case tree.JoinText() | tree.Broken():
            return node.parts
        case tree.SideNamed():
            return (node.name,)
        case tree.Lookup():
            return node.keys
        case tree.ReadColumn():
            return (node.row,)
        case tree.Choice():
            return node.test, node.then, node.otherwise
        case tree.IsKind() | tree.HasCondition() | tree.Discard() | tree.Take():
            return (node.piece,)
        case tree.MakeList():
            return node.items
        case tree.Range():
            return node.low, node.high
        case tree.Index():
            return node.items, node.position
        case tree.Contains():
            return node.item, node.items
        case tree.Without():
            return node.items, node.item
        case tree.Each():
            return (*selection_parts(node.selection), node.item)
        case tree.For():
            return (*selection_parts(node.selection), *node.body)
        case tree.MakeDice():
            return node.count, node.sides
        case tree.Roll():
            options = (
                node.reroll.face if node.reroll else None,
                node.keep.number if node.keep else None,
                node.counting.face if node.counting else None,
                node.scoring.formula if node.scoring else None,
            )
            return tuple(filter(None, (node.dice, *options, node.label, node.roller)))
        case tree.MakeRecord():
            return node.values
        case tree.ReadMember():
            return (node.record,)
        case tree.Update():
            return (node.whole, *(it for it in node.path if isinstance(it, tree.Typed)), node.value)
        case tree.AskWhether():
            return node.asked, node.question, node.default
        case tree.AskWhich():
            return node.asked, node.question, node.choices
        case tree.Give():
            return (node.piece, node.lasting.time) if node.lasting else (node.piece,)
        case tree.Copy():
            return node.original, node.name
        case tree.Create():
            return (*node.values, node.name)
        case tree.Victory():
            return (node.side,)
        case tree.ExampleLine():
            return (*node.answers, node.statement)
        case tree.Expect():
            return (node.test,)
        case tree.ExpectRefusal():
            return (node.can,)
        case tree.ExpectOutcome():
            return (node.outcome,)
        case _:
            assert_never(node)


def selection_parts(selection: tree.Selection) -> tuple[Expression, ...]:
    return tuple(filter(None, (selection.source, selection.test, *selection.keys)))


def walk(*nodes: Node) -> Iterator[Node]:
    """Each node, and then all that is within it."""
    waiting = list(reversed(nodes))
    while waiting:
        node = waiting.pop()
        yield node
        waiting += reversed(children(node))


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
