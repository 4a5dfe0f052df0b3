"""Cuts a lowered function into blocks, so that it can be stopped before each draw.

A block takes the variables that are live at its start. It returns a list: the number of the block
to go on to, and then the variables that are live there. Run lowest number first, all paths reach a
draw, or the next turn of a loop, before any goes beyond it.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, assert_never

from ....compiler.lowering import operations as op
from ....compiler.lowering.layout import Global
from ....compiler.lowering.operations import Bind, Literal, Step, Steps, Variable, apply
from ....compiler.lowering.primitives import Primitive
from .draws import Rolls, with_draws_apart

RETURNED = 1_000_000  # In place of a block's number. The function's value follows it.


def parts_of(node: object) -> Iterator[object]:
    """The values and steps directly within one, in the order in which they are run."""
    if isinstance(node, list | tuple):
        yield from node
    elif isinstance(node, op.Value | op.Step) and not isinstance(node, Literal | op.SourceMark):
        yield from vars(node).values()


class Block(NamedTuple):
    """Paths wait for each other where it `merges`, and go straight on through any other."""

    definition: op.Definition
    merges: bool


class _Block:
    """Every way to it is the one step `jump`, which is filled in once `live` is known."""

    def __init__(self, merges: bool = False) -> None:
        self.merges = merges
        self.steps: Steps = []
        self.live: dict[Variable, None] = {}
        self.passed: list[op.Value] = []
        self.jump = op.Return(op.Apply(Primitive.MAKE_LIST, self.passed))


class _LoopExits(NamedTuple):
    next_turn: _Block
    after: _Block


class _Cutter:
    def __init__(self, rolls: Rolls) -> None:
        self._rolls, self._place = rolls, op.SourceMark(None)
        self.blocks: dict[op.Return, _Block] = {}

    def fill(self, block: _Block, steps: Steps, then: Step, loop: _LoopExits | None) -> None:
        """Cuts the steps into this block and as many more as they need."""
        laid = self._start(block)
        for step in steps:
            if not self._rolls(step):
                self._place = step if isinstance(step, op.SourceMark) else self._place
                laid.append(_with_exits(step, loop))
                if isinstance(step, op.Return | op.Break | op.Continue):
                    return  # A jump that is never reached would keep its variables live.
            elif isinstance(step, op.Branch | op.Loop | op.Repeat):
                laid += self._leading_to(after := _Block(), step, loop)
                laid = self._start(after)
            else:
                laid.append((draw := _Block(merges=True)).jump)
                laid = self._start(draw)
                laid.append(step)
        laid.append(then)

    def _start(self, block: _Block) -> list[Step]:
        laid: list[Step] = [self._place]
        block.steps, self.blocks[block.jump] = laid, block
        return laid

    def _leading_to(
        self, after: _Block, step: op.Branch | op.Loop | op.Repeat, loop: _LoopExits | None
    ) -> Steps:
        match step:
            case op.Branch():
                arms = [
                    op.Arm(_with_exits(it.test, loop), self._arm(it.steps, after, loop), it.span)
                    for it in step.arms
                ]
                return [op.Branch(arms, self._arm(step.otherwise, after, loop))]
            case op.Loop():
                items, done = Variable(), Variable()
                take: list[Step] = [
                    op.unless(
                        apply(Primitive.LESS, done, apply(Primitive.LENGTH, items)), after.jump
                    ),
                    Bind(step.variable, apply(Primitive.PART, items, done)),
                    Bind(done, apply(Primitive.ADD, done, Literal(1))),
                ]
                start = [Bind(items, apply(Primitive.FINISH, step.items)), Bind(done, Literal(0))]
                return [*start, *self._turns(take, step.steps, after)]
            case op.Repeat():
                return self._turns([], step.steps, after)
            case _:
                assert_never(step)

    def _arm(self, steps: Steps, after: _Block, loop: _LoopExits | None) -> Steps:
        self.fill(block := _Block(), steps, after.jump, loop)
        if self._rolls(steps):
            return [block.jump]
        return self.blocks.pop(block.jump).steps

    def _turns(self, take: Steps, steps: Steps, after: _Block) -> Steps:
        """The block that begins a later turn comes last, so paths wait there for each other."""
        body, turn = _Block(), _Block(merges=True)
        self.fill(body, steps, turn.jump, _LoopExits(turn, after))
        turn.steps, self.blocks[turn.jump] = [*take, body.jump], turn
        return turn.steps


def _with_exits(node: Any, loop: _LoopExits | None) -> Any:
    """A copy in which each way out of the function, or of a loop that was cut up, is a jump."""
    match node:
        case op.Return():
            value = _with_exits(node.value, loop)
            return op.Return(apply(Primitive.MAKE_LIST, Literal(RETURNED), value))
        case op.Break() if loop:
            return loop.after.jump
        case op.Continue() if loop:
            return loop.next_turn.jump
        case op.Arm():
            return op.Arm(_with_exits(node.test, loop), _with_exits(node.steps, loop), node.span)
        case list() | tuple():
            return [_with_exits(it, loop) for it in node]
    if isinstance(node, Variable | Global) or not list(parts_of(node)):
        return node
    loop = None if isinstance(node, op.Loop | op.Repeat) else loop
    return replace(node, **{name: _with_exits(it, loop) for name, it in vars(node).items()})


def _read_unbound(
    node: object, bound: set[object], blocks: dict[op.Return, _Block]
) -> Iterator[Variable]:
    """The variables that may be read before they are bound. It adds to `bound` those surely so."""
    match node:
        case Variable() if node not in bound:
            yield node
        case op.Return() if node in blocks:
            yield from (it for it in list(blocks[node].live) if it not in bound)
        case Bind():
            yield from _read_unbound(node.value, bound, blocks)
            bound.add(node.target)
        case op.Loop():
            yield from _read_unbound(node.items, bound, blocks)
            yield from _read_unbound(node.steps, {*bound, node.variable}, blocks)
        case op.After():
            yield from _read_unbound(node.steps, bound, blocks)
            yield from _read_unbound(node.value, bound, blocks)
        case _:
            in_turn = isinstance(node, Sequence) and all(isinstance(it, op.Step) for it in node)
            for part in parts_of(node):
                yield from _read_unbound(part, bound if in_turn else set(bound), blocks)


def cut(definition: op.Definition, rolls: Rolls) -> list[Block]:
    """The first block takes the function's parameters."""
    cutter, entry = _Cutter(rolls), _Block()
    steps = with_draws_apart(definition.steps, rolls)
    cutter.fill(entry, steps, _with_exits(op.Return(op.NOTHING), None), None)
    blocks, growing = cutter.blocks, True
    while growing:
        growing = False
        for block in reversed(blocks.values()):
            count = len(block.live)
            block.live.update(dict.fromkeys(_read_unbound(block.steps, set(), blocks)))
            growing |= len(block.live) > count
    for number, block in enumerate(blocks.values()):
        block.passed += [Literal(number), *block.live]
    unset = [Bind(it, op.NOTHING) for it in entry.live if it not in definition.parameters]
    first = replace(definition, steps=[*unset, *entry.steps])
    return [Block(first, merges=False)] + [
        Block(replace(definition, parameters=[*it.live], steps=it.steps), it.merges)
        for it in list(blocks.values())[1:]
    ]
