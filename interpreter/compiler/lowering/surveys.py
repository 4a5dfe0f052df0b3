"""Lowers `reach` and `sight`, which go over the board and ask formulas about each place."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from ...values.boards import BoardSort, Point, tile_of
from ..program import tree
from ..program.declarations import Local
from ..program.effects import Effects
from ..program.types import WHOLE
from .boards import PLACES, THE_BOARD, distance
from .helpers import Code, is_some, length, list_of
from .layout import BATTLE, STANDING, BoardSlot
from .operations import (
    NO,
    NOTHING,
    YES,
    After,
    Apply,
    Arm,
    Bind,
    Branch,
    Break,
    Charge,
    Either,
    Literal,
    Load,
    Otherwise,
    Select,
    Value,
    apply,
    on_wholes,
)
from .primitives import Primitive, Service
from .scope import Scope

_AVOIDED = Literal(-1)  # In place of the cost of getting there, and so never bettered.
_HAIRS = Literal((0, 1))  # To which side of a line a corner on it is taken to lie.
_ZERO, _ONE = Literal(0), Literal(1)
_WORK_A_STEP = 4


def _is_none(value: Value) -> Value:
    return apply(Primitive.SAME, value, NOTHING)


class _Line:
    """From the centre of one place to that of another, mirrored so as to run right and down.

    How far a point lies to one side of it is their cross product, a whole number.
    """

    def __init__(self, code: Code, start: Value, end: Value) -> None:
        assert code.program.board
        self._code, tile = code, tile_of(code.program.board)
        self._first, self._last = (code.let(Load(it, BoardSlot.CELL)) for it in (start, end))
        stride = code.let(Load(THE_BOARD, BoardSlot.STRIDE))
        along, right = self._mirrored(Primitive.REMAINDER, stride, _ONE)
        lines, down = self._mirrored(Primitive.FLOOR_DIVIDE, stride, stride)
        self._length = code.let(on_wholes(Primitive.ADD, along, lines))
        self._limits = [self._dot((x, -y), lines, along) for x, y in tile.corners]
        self._exits = [
            (self._dot((x, y), right, down), self._dot((-6 * x, 6 * y), lines, along))
            for x, y in tile.exits
        ]

    def _mirrored(self, part: Primitive, stride: Value, step: Value) -> tuple[Value, Value]:
        """How far it goes in one direction, and what a step that way adds to a cell."""
        ends = (apply(part, it, stride) for it in (self._last, self._first))
        apart = self._code.let(on_wholes(Primitive.SUBTRACT, *ends))
        step = Select(on_wholes(Primitive.LESS, apart, _ZERO), apply(Primitive.NEGATE, step), step)
        return self._code.let(apply(Primitive.ABS, apart)), self._code.let(step)

    def _dot(self, factors: Point, *values: Value) -> Value:
        pairs = zip(map(Literal, factors), values, strict=True)
        products = (on_wholes(Primitive.MULTIPLY, *it) for it in pairs)
        return self._code.let(on_wholes(Primitive.ADD, *products))

    @contextmanager
    def each_between(self, hair: Value) -> Iterator[Value]:
        """What it crosses, the nearest first: a place, or none where the map has none."""
        code = self._code
        code.steps.append(
            Charge(on_wholes(Primitive.MULTIPLY, self._length, Literal(_WORK_A_STEP)))
        )
        cell, aside = code.let(self._first), code.let(hair)
        *ways, last_way = (
            [
                Bind(cell, on_wholes(Primitive.ADD, cell, onward)),
                Bind(aside, on_wholes(Primitive.ADD, aside, sideways)),
            ]
            for onward, sideways in self._exits
        )
        tests = (on_wholes(Primitive.MORE, aside, it) for it in self._limits)
        goes_on = on_wholes(Primitive.UNEQUAL, cell, self._last)
        with code.repeat_while(goes_on):
            code.steps.append(Branch([*map(Arm, tests, ways)], last_way))
            with code.when(goes_on):
                yield code.let(apply(Primitive.PART, Load(THE_BOARD, BoardSlot.PLACE_IN), cell))


class _Survey:
    """Works out formulas of `place`. Of that, a trace keeps only what was avoided."""

    def __init__(self, scope: Scope, place: Local) -> None:
        self.code, self._place = Code(scope), place
        self._obstacles = self.code.new_list() if scope.traced else None

    def at(self, place: Value, formula: tree.Expression | None, otherwise: Value = NO) -> Value:
        if formula is None:
            return otherwise
        scope = replace(self.code.scope, traced=False)
        work = Charge(Literal(scope.layout.costs.of([formula], scope.in_tactic)))
        return After([work, Bind(scope.variable(self._place), place)], scope.value(formula))

    def note_obstacle(self, place: Value) -> None:
        if self._obstacles:
            self.code.append(self._obstacles, place)

    def giving(self, result: Value) -> Value:
        if self._obstacles:
            site = tree.ReadLocal(self._place.span, self._place.type, self._place)
            self.code.let(self.code.scope.noted(site, apply(Primitive.FINISH, self._obstacles)))
        return After(self.code.steps, result)


def sight(scope: Scope, node: tree.Sight) -> Value:
    survey = _Survey(scope, node.place)
    code = survey.code
    start, end = map(code.let, scope.values((node.start, node.end)))
    is_clear = code.let(NO)
    line = _Line(code, start, end)
    with code.each(_HAIRS) as hair, code.unless(is_clear):
        code.assign(is_clear, YES)
        with line.each_between(hair) as place:
            with code.when(is_some(place), survey.at(place, node.avoiding)):
                code.assign(is_clear, NO)
                survey.note_obstacle(place)
                code.steps.append(Break())
    return survey.giving(is_clear)


class Reach(_Survey):
    """Spreads out in waves, marking each place with the least that it has cost to get there."""

    def __init__(self, scope: Scope, node: tree.Reach) -> None:
        super().__init__(scope, node.place)
        self._node, code = node, self.code
        self._is_whole = all(it.type == WHOLE for it in (node.allowance, node.costing) if it)
        self._allowance, self._start = map(code.let, scope.values((node.allowance, node.start)))
        self._spent = code.let(apply(Primitive.NEW_MARKS, length(PLACES)))

    def lowered(self) -> Value:
        if self.code.program.board is not BoardSort.INCHES:
            reached = self._spread(self._allowance)
        else:
            # To go by steps where a straight line goes costs less than half as much again.
            half = apply(Primitive.CEIL, apply(Primitive.DIVIDE, self._allowance, Literal(2)))
            near = self._spread(self.code.let(self._sum(Primitive.ADD, self._allowance, half)))
            reached = self.code.new_list()
            with self.code.each(near) as place:
                self._keep_if_affordable(place, reached)
        self.code.charge(_WORK_A_STEP, for_each=reached)
        places = self.code.let(apply(Primitive.IN_FILE_ORDER, apply(Primitive.FINISH, reached)))
        effects, clocks = self.code.layout.effects, self.code.program.clocks.values()
        if any(Effects.METERED in effects.of_routine(it.routine) for it in clocks):
            return self.giving(places)  # A clock is first read while defaults are yet to be made.
        return self.giving(apply(Primitive.DROP_MARKS, self._spent, places, Load(BATTLE, STANDING)))

    def _sum(self, operation: Primitive, left: Value, right: Value) -> Value:
        return Apply(operation, (left, right), self._is_whole)

    def _spent_on(self, place: Value) -> Value:
        return self.code.let(apply(Primitive.MARK_ON, self._spent, place))

    def _cost(self, place: Value) -> Value:
        if self._node.costing is None:
            return Literal(1)
        cost = self.code.let(self.at(place, self._node.costing))
        with self.code.when(self._sum(Primitive.LESS, cost, Literal(0))):
            words = place, Literal(" would cost "), cost, Literal(" to enter")
            self.code.fail(apply(Service.SHORT_TEXT, *words), "a cost cannot be below 0")
        return cost

    def _spread(self, most: Value) -> Value:
        code, node = self.code, self._node
        code.do(Primitive.MARK, self._spent, self._start, Literal(0))
        reached, wave = code.new_list(), code.let(list_of(self._start))
        with code.repeat_while(apply(Primitive.HAS_ITEMS, wave)):
            next_wave = code.new_list()
            with code.each(wave) as here:
                so_far = self._spent_on(here)
                least = so_far if node.costing else code.let(on_wholes(Primitive.ADD, so_far, _ONE))
                is_open = apply(Primitive.NOT, self.at(here, node.stopping))
                may_leave = Either([apply(Primitive.SAME, here, self._start), is_open])
                with code.when(self._sum(Primitive.AT_MOST, least, most), may_leave):
                    code.charge(_WORK_A_STEP, for_each=Load(here, BoardSlot.NEIGHBOURS))
                    with code.each(Load(here, BoardSlot.NEIGHBOURS)) as there:
                        self._step(there, so_far, least, most, reached, next_wave)
            code.assign(wave, next_wave)
        return reached

    def _step(
        self, there: Value, so_far: Value, least: Value, most: Value, reached: Value, wave: Value
    ) -> None:
        code, best = self.code, self._spent_on(there)

        def betters(total: Value) -> Value:
            return Either([_is_none(best), self._sum(Primitive.LESS, total, best)])

        with code.when(_is_none(best), self.at(there, self._node.avoiding)):
            code.do(Primitive.MARK, self._spent, there, _AVOIDED)
            self.note_obstacle(there)
        with code.otherwise(), code.when(betters(least)):
            total = code.let(self._sum(Primitive.ADD, so_far, self._cost(there)))
            with code.when(self._sum(Primitive.AT_MOST, total, most), betters(total)):
                code.do(Primitive.MARK, self._spent, there, total)
                code.append(wave, there)
                with code.when(_is_none(best)):
                    code.append(reached, there)

    def _keep_if_affordable(self, end: Value, reached: Value) -> None:
        """A straight move pays for its length, at the average cost of the places that it enters."""
        code, start = self.code, self._start
        is_paid = code.let(self._sum(Primitive.AT_MOST, self._spent_on(end), self._allowance))
        inches = code.let(distance(code.scope, start, end))
        may_pay = (
            YES if self._node.costing else self._sum(Primitive.AT_MOST, inches, self._allowance)
        )
        with code.when(apply(Primitive.NOT, is_paid), may_pay):
            line = _Line(code, start, end)
            with code.each(_HAIRS) as hair, code.unless(is_paid):
                total, entered, is_clear = map(code.let, (self._cost(end), _ONE, YES))
                with line.each_between(hair) as place:
                    spent = Otherwise(apply(Primitive.MARK_ON, self._spent, place), _AVOIDED)
                    is_barred = self._sum(Primitive.LESS, spent, Literal(0))
                    stops = self.at(place, self._node.stopping)
                    with code.when(Either([_is_none(place), is_barred, stops])):
                        code.assign(is_clear, NO)
                        code.steps.append(Break())
                    code.assign(total, self._sum(Primitive.ADD, total, self._cost(place)))
                    code.assign(entered, on_wholes(Primitive.ADD, entered, _ONE))
                price = self._sum(Primitive.MULTIPLY, total, inches)
                funds = self._sum(Primitive.MULTIPLY, self._allowance, entered)
                with code.when(is_clear, self._sum(Primitive.AT_MOST, price, funds)):
                    code.assign(is_paid, YES)
        with code.when(is_paid):
            code.append(reached, end)
