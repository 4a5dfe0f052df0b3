"""Writes helpers: the lowered functions that say what the language's own verbs do in a game.

A helper is a Python function that is given a `Code`, and a value for each of its parameters. It
runs once, as the game is lowered: `with code.when(...)` writes a branch, and a plain `if` or `for`
chooses what to write.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import Concatenate, ParamSpec

from ..program.declarations import Kind, Routine
from . import functions
from . import operations as op
from .layout import BATTLE, BUDGET, ORDER, WORK, Slot
from .mode import Mode
from .operations import NOTHING, Literal, Step, Steps, Value, Variable, apply
from .primitives import Primitive, Service
from .scope import Scope

P = ParamSpec("P")


def call(
    helper: Callable[Concatenate[Code, P], None], *arguments: P.args, **named: P.kwargs
) -> Value:
    """Arguments that are parts of the program come first. The helper is written anew for each."""
    values = [it for it in arguments if isinstance(it, Value)]
    return op.Invoke(functions.Helper(helper, arguments[: len(arguments) - len(values)]), values)


def define_helper(scope: Scope, helper: functions.Helper) -> op.Definition:
    code, count = Code(scope), helper.write.__code__.co_argcount - 1 - len(helper.about)
    parameters = [Variable() for _ in range(count)]
    helper.write(code, *helper.about, *parameters)
    return op.Definition(parameters, code.steps)


class Code:
    """Each method adds to `steps`."""

    def __init__(self, scope: Scope) -> None:
        self.scope, self.layout, self.program = scope, scope.layout, scope.layout.program
        self.steps: list[Step] = []

    def let(self, value: Value) -> Variable:
        self.steps.append(op.Bind(variable := Variable(), value))
        return variable

    def assign(self, variable: Variable, value: Value) -> None:
        self.steps.append(op.Bind(variable, value))

    def new_list(self) -> Variable:
        """To `append` to, and then to loop over or to `FINISH`."""
        return self.let(apply(Primitive.START_LIST))

    def append(self, items: Value, item: Value) -> None:
        self.do(Primitive.APPEND, items, item)

    def do(self, operation: Primitive | Service, *operands: Value) -> None:
        self.steps.append(op.do(operation, *operands))

    def tell(self, service: Service, *operands: Value) -> None:
        """Only at the table is there anyone to tell."""
        if self.scope.traced:
            self.do(service, *operands)

    def run(
        self, helper: Callable[Concatenate[Code, P], None], *arguments: P.args, **named: P.kwargs
    ) -> None:
        self.steps.append(op.Do(call(helper, *arguments, **named)))

    def leave(self, result: Value = NOTHING) -> None:
        self.steps.append(op.Return(result))

    def fail(self, title: Value, hint: str = "") -> None:
        self.do(Primitive.FAIL, title, Literal(hint))

    def charge(self, work: int, for_each: Value | None = None) -> None:
        times = length(for_each) if for_each else Literal(1)
        self.steps.append(op.Charge(op.on_wholes(Primitive.MULTIPLY, times, Literal(work))))

    def refill(self) -> None:
        """Starts the budget afresh."""
        is_counted = self.scope.mode is Mode.ODDS and self.program.plays_by_sequence
        self.steps.append(op.do(Service.REFILL) if is_counted else op.Bind(WORK, BUDGET))

    # Blocks

    @contextmanager
    def _block(self, around: Callable[[Steps], Step]) -> Iterator[None]:
        outer, self.steps = self.steps, []
        yield
        self.steps = [*outer, around(self.steps)]

    def when(self, *tests: Value) -> AbstractContextManager[None]:
        return self._block(lambda steps: op.when(op.Both(tests), *steps))

    def unless(self, test: Value) -> AbstractContextManager[None]:
        return self.when(apply(Primitive.NOT, test))

    def otherwise(self) -> AbstractContextManager[None]:
        """Follows a `when`."""
        branch = self.steps.pop()
        assert isinstance(branch, op.Branch)
        return self._block(lambda steps: op.Branch(branch.arms, steps))

    @contextmanager
    def each(self, items: Value) -> Iterator[Variable]:
        item = Variable()
        with self._block(lambda steps: op.Loop(item, items, steps)):
            yield item

    def repeat_while(self, test: Value) -> AbstractContextManager[None]:
        return self._block(lambda steps: op.Repeat([op.unless(test, op.Break()), *steps]))

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """Leaves no trace, and is only cut short by a fault."""
        mark = op.held(self.scope.mark(), self.steps)
        with self._block(op.Attempt):
            yield
        self.steps += self.scope.forget_since(mark)
        self.charge(0)  # To run out of work is no fault of what was attempted.

    # Pieces

    @property
    def pieces(self) -> Value:
        return self.layout.rosters[self.program.piece]

    @property
    def everyone(self) -> Value:
        sides = self.layout.rosters[self.program.side]
        return apply(Primitive.JOIN, apply(Primitive.JOIN, list_of(BATTLE), sides), self.pieces)

    def put(self, piece: Value, slot: Slot, value: Value) -> None:
        """With no entry in the journal, and nothing told of it."""
        self.steps.append(op.Put(piece, slot, value))

    def remember(self, piece: Value, slot: Slot, value: Value) -> None:
        self.steps.append(remember(self.scope, piece, slot, value))

    def store(self, piece: Value, field: str, value: Value, cause: Value) -> None:
        self.steps.append(op.Do(op.Invoke(functions.Setter(field), [piece, value, cause])))

    # Running a rule

    def evaluate(self, routine: Routine, piece: Value = NOTHING) -> Variable:
        """One that is about the battle takes no piece."""
        self.charge(self.layout.costs.of_routine(routine))
        return self.let(op.Invoke(functions.Body(routine), [piece] if routine.parameters else []))

    def look(self, routine: Routine, piece: Value = NOTHING) -> Variable:
        """`evaluate`, leaving no trace."""
        mark = op.held(self.scope.mark(), self.steps)
        result = self.evaluate(routine, piece)
        self.steps += self.scope.forget_since(mark)
        return result


def remember(scope: Scope, piece: Value, slot: Slot, value: Value) -> Step:
    """Writes something that no rule can read."""
    if scope.simulating:
        return op.Put(piece, slot, value)
    return op.do(Service.REMEMBER, piece, Literal(slot), value)


# Values


def list_of(*items: Value) -> Value:
    return apply(Primitive.MAKE_LIST, *items)


def named(form: type[tuple[object, ...]], *items: Value) -> Value:
    return apply(Primitive.AS_NAMED, Literal(form), list_of(*items))


def length(items: Value) -> Value:
    return apply(Primitive.LENGTH, items)


def parts(items: Value, count: int) -> Sequence[Value]:
    return [apply(Primitive.PART, items, Literal(n)) for n in range(count)]


def plus(number: Value, more: int) -> Value:
    return apply(Primitive.ADD, number, Literal(more))


def equal(left: Value, right: Value) -> Value:
    return apply(Primitive.EQUAL, left, right)


def less(left: Value, right: Value) -> Value:
    return apply(Primitive.LESS, left, right)


def is_some(value: Value) -> Value:
    return apply(Primitive.NOT_SAME, value, NOTHING)


def is_among(piece: Value, kinds: Iterable[Kind]) -> Value:
    return apply(Primitive.IS_AMONG_KINDS, piece, Literal(frozenset(kinds)))


def kind_test(piece: Value, kind: Kind) -> Value:
    if kind.children:
        return apply(Primitive.IS_AMONG_KINDS, piece, Literal(frozenset(kind.family)))
    return apply(Primitive.IS_KIND, piece, Literal(kind))


def has_left(piece: Value) -> Value:
    return op.on_wholes(Primitive.LESS, op.Load(piece, ORDER), Literal(0))
