"""Lowers a write to a field, with all that must be told of it."""

from dataclasses import replace

from ..program import tree
from ..program.declarations import Kind
from ..program.effects import callees, kind_of
from ..program.types import ListOf, fits
from ..program.walking import walk
from . import boards, functions, notes
from .helpers import call, kind_test
from .layout import ARMED, BATTLE, JOURNAL, SPENT, STANDING, VERDICT_WORK, Watch
from .limit_checks import handled, kept
from .operations import (
    NOTHING,
    Bind,
    Both,
    Charge,
    Definition,
    Do,
    Either,
    Invoke,
    Literal,
    Load,
    Put,
    Return,
    Step,
    Value,
    Variable,
    apply,
    do,
    held,
    on_wholes,
    when,
)
from .primitives import Primitive
from .scope import Scope

_MOST_WORK_AT_ONCE = 60


def store(scope: Scope, node: tree.Store) -> list[Step]:
    name, kind, new = node.field.name, kind_of(node.owner), node.value
    steps: list[Step] = []
    mark = held(scope.mark(), steps)
    owner = held(scope.value(node.owner), steps)
    so_far = (
        boards.read(node.field, owner) if kind.is_place else Load(owner, scope.layout.fields[name])
    )
    inner = replace(scope, old=so_far)
    may_be_long = isinstance(new.type, ListOf) and not isinstance(new, tree.MakeList | tree.Without)
    value = held(handled(inner, new) if may_be_long else kept(inner, new), steps)
    if not all(fits(new.type, version.declared) for version in kind.versions(name)):
        steps.append(do(Primitive.FIT_FIELD, owner, Literal(name), value))
    if kind.is_place:
        old = call(boards.write, node.field, owner, value, Literal((scope.routine, node)))
    elif scope.simulating:
        return steps + write(scope, kind, owner, name, value)
    else:
        old = Invoke(functions.Setter(name), [owner, value, Literal((scope.routine, node))])
    if not scope.traced:
        return [*steps, Do(old)]
    note = notes.Write(node.span, node.field, new)
    return [*steps, Do(scope.noted(note, apply(Primitive.MAKE_LIST, owner, old, value), mark))]


def setter(scope: Scope, name: str) -> Definition:
    piece, new, cause, old = Variable(), Variable(), Variable(), Variable()
    slot = scope.layout.fields[name]
    steps: list[Step] = [Bind(old, Load(piece, slot))]
    if not scope.simulating:
        entry = apply(Primitive.MAKE_LIST, piece, Literal(slot), old, new, cause)
        steps.append(do(Primitive.APPEND, JOURNAL, entry))
    steps += write(scope, None, piece, name, new)
    return Definition([piece, new, cause], [*steps, Return(old)])


def write(scope: Scope, kind: Kind | None, piece: Value, name: str, value: Value) -> list[Step]:
    """`kind` is what the piece is known to be, if anything."""
    layout = scope.layout
    steps: list[Step] = [Put(piece, layout.fields[name], value)]
    if scope.simulating:
        steps += [Put(piece, cache, NOTHING) for cache in layout.caches_reading(kind, name)]
    if name in layout.program.stands_at.values():
        pieces = apply(Primitive.LENGTH, layout.rosters[layout.program.piece])
        steps += [Put(BATTLE, STANDING, NOTHING), Charge(pieces)]
    if name in layout.outcome_reads:
        steps.append(Put(BATTLE, VERDICT_WORK, NOTHING))
    for watch in layout.watches:
        if name in watch.shared:
            steps.append(do(Primitive.ENQUEUE, watch.queue, NOTHING))
        elif name in watch.own and (not kind or kind.is_a(watch.kind) or watch.kind.is_a(kind)):
            enqueue = do(Primitive.ENQUEUE, watch.queue, piece)
            tests = _may_be_due(scope, watch, kind, piece)
            steps.append(when(Both(tests), enqueue) if tests else enqueue)
    return steps


def _may_be_due(scope: Scope, watch: Watch, kind: Kind | None, piece: Value) -> list[Value]:
    """A very plain condition is tested at once, which is quicker than queueing the piece."""
    test, holds = watch.routine.expression, None
    costs, is_harmless = scope.layout.costs, not scope.layout.effects.of(test)
    is_free = all(costs.is_fixed(it) for node in walk(test) for it in callees(node))
    if is_harmless and is_free and costs.of([test]) < _MOST_WORK_AT_ONCE:
        untraced = replace(scope, traced=False)
        holds = untraced.within(watch.routine.parameters, [piece], []).value(test)
    if watch.trigger is None:
        tests = [] if kind and kind.is_a(watch.kind) else [kind_test(piece, watch.kind)]
        return [*tests, apply(Primitive.NOT, holds)] if holds else tests
    memory = Load(piece, scope.layout.memories[watch.trigger.name])
    tests = [on_wholes(Primitive.LESS, memory, Literal(SPENT))]
    was_true = on_wholes(Primitive.MORE, memory, Literal(ARMED))
    return [*tests, Either([was_true, holds])] if holds else tests
