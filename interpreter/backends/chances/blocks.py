"""Cuts a lowered function into blocks, so that it can be stopped after each step that rolls.

A block takes the variables that are live at its start. It returns a list: the number of the block
to go on to, and then the variables that are live there. Run lowest number first, all paths reach a
join, or the next turn of a loop, before any goes beyond it.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from ...lowering import operations as op
from ...lowering.layout import Global
from ...lowering.operations import Bind, Literal, Step, Steps, Variable, apply
from ...lowering.primitives import Primitive

RETURNED = 1_000_000  # In place of a block's number. The function's value follows it.


def parts_of(node: object) -> Iterator[object]:
    """The values and steps directly within one, in the order in which they are run."""
    if isinstance(node, list | tuple):
        yield from node
    elif isinstance(node, op.Value | op.Step) and not isinstance(node, Literal | op.Place):
        yield from vars(node).values()


class _Block:
    """Every way to it is the one step `jump`, which is filled in once `live` is known."""

    def __init__(self) -> None:
        self.steps: Steps = []
        self.live: dict[Variable, None] = {}
        self.passed: list[op.Value] = []
        self.jump = op.Return(op.Apply(Primitive.MAKE_LIST, self.passed))


class _LoopExits(NamedTuple):
    next_turn: _Block
    after: _Block


class _Cutter:
    def __init__(self, rolls: Callable[[object], bool]) -> None:
        self._rolls, self._place = rolls, op.Place(None)
        self.blocks: dict[op.Return, _Block] = {}

    def fill(self, block: _Block, steps: Steps, then: Step, loop: _LoopExits | None) -> None:
        """Cuts the steps into this block and as many more as they need."""
        waiting = list(steps)[::-1]
        self.blocks[block.jump] = block
        laid: list[Step] = [self._place]
        block.steps = laid
        while waiting:
            step = waiting.pop()
            if not self._rolls(step):
                self._place = step if isinstance(step, op.Place) else self._place
                laid.append(_with_exits(step, loop))
                if isinstance(step, op.Return | op.Break | op.Continue):
                    return  # A jump that is never reached would keep its variables live.
            elif simpler := self._unnested(step):
                waiting += reversed(simpler)
            else:
                block = _Block()
                laid += self._leading_to(block, step, loop)
                self.blocks[block.jump] = block
                block.steps = laid = [self._place]
        laid.append(then)

    def _leading_to(self, after: _Block, step: Step, loop: _LoopExits | None) -> Steps:
        match step:
            case op.Branch():
                arms = [it._replace(steps=self._arm(it.steps, after, loop)) for it in step.arms]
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
                return [*start, self._turns(take, step.steps, after)]
            case op.Repeat():
                return [self._turns([], step.steps, after)]
        return [_with_exits(step, loop), after.jump]

    def _arm(self, steps: Steps, after: _Block, loop: _LoopExits | None) -> Steps:
        if not self._rolls(steps):
            return [*(_with_exits(it, loop) for it in steps), after.jump]
        self.fill(block := _Block(), steps, after.jump, loop)
        return [block.jump]

    def _turns(self, take: Steps, steps: Steps, after: _Block) -> Step:
        """The block that begins a turn comes last, so that paths wait there for each other."""
        body, turn = _Block(), _Block()
        self.fill(body, steps, turn.jump, _LoopExits(turn, after))
        turn.steps, self.blocks[turn.jump] = [*take, body.jump], turn
        return turn.jump

    def _unnested(self, step: Step) -> Steps:
        """The same step, with what it works out first made into steps of its own."""
        if isinstance(step, Bind | op.Do | op.Return):
            steps, value = self._first_part(step.value, more_follow=False)
            return [*steps, replace(step, value=value)] if steps else []
        return []

    def _first_part(self, value: op.Value, more_follow: bool) -> tuple[Steps, op.Value]:
        if not self._rolls(value):
            return [], value
        if more_follow:
            return [Bind(variable := Variable(), value)], variable
        if isinstance(value, op.After):
            return value.steps or [op.Do(op.NOTHING)], value.value
        if isinstance(value, op.Apply) and value.operands:
            first, *others = value.operands
            steps, first = self._first_part(first, self._rolls(others))
            return steps, replace(value, operands=[first, *others])
        return [], value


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


def cut(definition: op.Definition, rolls: Callable[[object], bool]) -> list[op.Definition]:
    """The first block takes the function's parameters. `rolls` says what to cut after."""
    cutter, entry = _Cutter(rolls), _Block()
    cutter.fill(entry, definition.steps, _with_exits(op.Return(op.NOTHING), None), None)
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
    later = list(blocks.values())[1:]
    return [first, *(replace(definition, parameters=[*it.live], steps=it.steps) for it in later)]
