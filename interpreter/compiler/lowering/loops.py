"""Lowers the picking of items, for `for` and for lists. A loop pays for its turns as it begins."""

from dataclasses import replace

from ..program import tree
from ..program.builtins import Builtin
from ..program.types import WHOLE
from ..program.walking import selection_parts, walk
from .operations import (
    NO,
    NOTHING,
    YES,
    Arm,
    Bind,
    Branch,
    Break,
    Charge,
    Continue,
    Literal,
    Loop,
    Step,
    Steps,
    Value,
    Variable,
    apply,
    do,
    held,
    on_wholes,
    unless,
    when,
)
from .primitives import Primitive
from .scope import Scope


def counted(scope: Scope, node: tree.Range) -> Value:
    """The numbers of a range, as something to loop over."""
    from_one = isinstance(node.low, tree.Constant) and node.low.value == 1
    if from_one and node.high.type == WHOLE:
        return apply(Primitive.COUNT_TO, scope.value(node.high))
    return apply(Primitive.COUNT_BETWEEN, scope.value(node.low), scope.value(node.high))


def leave_unless(scope: Scope, test: tree.Expression, escape: Step) -> list[Step]:
    """Escape as soon as any part of the test fails."""
    parts = test.operands if isinstance(test, tree.And) and not scope.traced else (test,)
    return [unless(scope.value(part), escape) for part in parts]


def _filter(scope: Scope, test: tree.Expression | None) -> list[Step]:
    if test is None:
        return []
    if not (scope.traced and scope.layout.effects.is_quiet(test)):
        return leave_unless(scope, test, Continue())
    # Why an item was passed over is of no interest, and would swamp the trace.
    steps: list[Step] = []
    mark = held(scope.mark(), steps)
    return [*steps, unless(scope.value(test), *scope.forget_since(mark), Continue())]


def each_in_turn(
    scope: Scope, selection: tree.Selection, body: Steps, work: int, before_test: Steps = ()
) -> list[Step]:
    """The body, which costs `work`, for each item that passes the test. Keys are not looked at."""
    source, *tests = selection_parts(selection)
    steps: list[Step] = []
    items = counted(scope, source) if isinstance(source, tree.Range) else scope.value(source)
    items = held(items, steps)
    turn = Literal(2 + work + scope.layout.costs.of(tests, scope.in_tactic))
    steps.append(Charge(on_wholes(Primitive.MULTIPLY, apply(Primitive.LENGTH, items), turn)))
    variable = scope.variable(selection.variable)
    return [*steps, Loop(variable, items, [*before_test, *_filter(scope, selection.test), *body])]


def _sort_key(scope: Scope, selection: tree.Selection) -> Value:
    keys = scope.values(selection.keys)
    return keys[0] if len(keys) == 1 else apply(Primitive.MAKE_LIST, *keys)


def each_once_picked(scope: Scope, selection: tree.Selection, body: Steps, work: int) -> list[Step]:
    """Pick and sort all the items first, and then run the body for each."""
    picked, item = Variable(), scope.variable(selection.variable)
    start = Bind(picked, apply(Primitive.START_LIST))
    if not selection.keys:
        picking = each_in_turn(scope, selection, [do(Primitive.APPEND, picked, item)], work)
        return [start, *picking, Loop(item, picked, body)]
    keyed, pair = apply(Primitive.MAKE_LIST, _sort_key(scope, selection), item), Variable()
    return [
        start,
        *each_in_turn(scope, selection, [do(Primitive.APPEND, picked, keyed)], work),
        do(Primitive.SORT_PAIRS, picked),
        Loop(pair, picked, [Bind(item, apply(Primitive.PART, pair, Literal(1))), *body]),
    ]


def _only_looks(node: tree.Node) -> bool:
    """Whether this part of a key is free to work out, even for an item that fails the test."""
    if isinstance(node, tree.ReadLocal):
        return node.type == node.local.type
    is_length = isinstance(node, tree.CallBuiltin) and node.builtin is Builtin.LENGTH
    return is_length or isinstance(node, tree.ReadField | tree.Negate)


def find_first(scope: Scope, selection: tree.Selection, work: int) -> tuple[list[Step], Value]:
    """Steps that leave the first item in the selection's variable, and whether there is one."""
    item, found = scope.variable(selection.variable), Variable()
    if not selection.keys:
        search = each_in_turn(scope, selection, [Bind(found, YES), Break()], work)
        return [Bind(found, NO), *search], found
    key, least, best = Variable(), Variable(), Variable()
    take = [Bind(least, key), Bind(best, item)]
    arms = [
        Arm(apply(Primitive.NOT, found), [*take, Bind(found, YES)]),
        Arm(apply(Primitive.LESS, key, least), take),
    ]
    compare: list[Step] = [Bind(key, _sort_key(scope, selection)), Branch(arms)]
    beaten: list[Step] = []
    if all(map(_only_looks, walk(*selection.keys))):  # The test is often the dearer part.
        is_better = apply(Primitive.LESS, _sort_key(replace(scope, traced=False), selection), least)
        beaten = [when(found, unless(is_better, Continue()))]
    search = each_in_turn(scope, selection, compare, work, beaten)
    return [Bind(found, NO), Bind(least, NOTHING), *search, when(found, Bind(item, best))], found
