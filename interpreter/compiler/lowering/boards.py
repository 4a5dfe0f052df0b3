"""Lowers what rules ask of the board. Its geometry is in tables, which are only looked up here.

Places never change. Their fields are the battle's `TERRAIN`: a list of pages, each a list of rows,
so that a write copies one page and the rest is shared with the map as it opened.
"""

from __future__ import annotations

from dataclasses import replace

from ...values.boards import BoardSort
from ..program import tree
from ..program.declarations import Field, Kind, Local
from ..program.types import WHOLE
from .helpers import Code, call, is_among, is_some, length, list_of, plus
from .layout import (
    BATTLE,
    BOARD,
    JOURNAL,
    ORDER,
    STANDING,
    TERRAIN,
    VERDICT_WORK,
    BoardSlot,
    Layout,
    Slot,
)
from .operations import (
    NO,
    NOTHING,
    YES,
    After,
    Apply,
    Bind,
    Break,
    Charge,
    Either,
    Literal,
    Load,
    Otherwise,
    Step,
    Value,
    apply,
    held,
    on_wholes,
)
from .primitives import Primitive, Service
from .scope import Scope

THE_BOARD = Load(BATTLE, BOARD)
PLACES = Load(THE_BOARD, BoardSlot.PLACES)
_AVOIDED = Literal(-1)  # In place of the cost of getting there, and so never bettered.
_ONE = Literal(1)
_WORK_A_STEP = 4


def _part(items: Value, position: Value) -> Value:
    return apply(Primitive.PART, items, position)


def _is_none(value: Value) -> Value:
    return apply(Primitive.SAME, value, NOTHING)


def every(layout: Layout, kind: Kind) -> Value:
    return PLACES if kind.is_place else layout.rosters[kind]


# The fields of a place


def _path(field: Field, place: Value) -> list[Value]:
    column = Literal(field.owner.stored.index(field))
    return [Load(place, BoardSlot.PAGE), Load(place, BoardSlot.LINE), column]


def read(field: Field, place: Value) -> Value:
    if field.name == "pieces":
        standing = Otherwise(Load(BATTLE, STANDING), call(_find_where_pieces_stand))
        return Otherwise(apply(Primitive.MARK_ON, standing, place), Literal(()))
    if field.built_in:
        return Load(place, Slot(field.name))
    steps: list[Step] = []
    page, line, column = _path(field, held(place, steps))
    return After(steps, _part(_part(_part(Load(BATTLE, TERRAIN), page), line), column))


def give_field(code: Code, field: Field, place: Value) -> None:
    code.leave(read(field, place))


def write(code: Code, field: Field, place: Value, value: Value, cause: Value) -> None:
    """Gives the old value."""
    path, wholes = _path(field, place), [code.let(Load(BATTLE, TERRAIN))]
    for position in path:
        wholes.append(code.let(_part(wholes[-1], position)))
    old = wholes.pop()
    code.charge(2, for_each=wholes[0])
    for whole, position in reversed(list(zip(wholes, path, strict=True))):
        value = apply(Primitive.WITH_ITEM, whole, plus(position, 1), value)
    terrain = code.let(value)
    if not code.scope.simulating:
        code.append(JOURNAL, list_of(BATTLE, Literal(TERRAIN), wholes[0], terrain, cause))
    code.put(BATTLE, TERRAIN, terrain)
    if field.name in code.layout.outcome_reads:
        code.put(BATTLE, VERDICT_WORK, NOTHING)
    for watch in code.layout.watches:
        if field.name in watch.shared:
            code.do(Primitive.ENQUEUE, watch.queue, NOTHING)
    code.leave(old)


def _find_where_pieces_stand(code: Code) -> None:
    """It is kept until one moves, comes or goes, and that pays for it."""
    standing = code.let(apply(Primitive.NEW_MARKS, length(PLACES)))
    with code.each(code.pieces) as piece:
        for name, kinds in code.program.standing.items():
            with code.when(is_among(piece, kinds)):
                place = code.let(Load(piece, code.layout.fields[name]))
                with code.when(is_some(place)):
                    others = Otherwise(apply(Primitive.MARK_ON, standing, place), Literal(()))
                    together = apply(Primitive.JOIN, others, list_of(piece))
                    code.do(Primitive.MARK, standing, place, together)
    code.put(BATTLE, STANDING, standing)
    code.leave(standing)


# From one place to another


def _offset(start: Value, end: Value) -> Value:
    steps: list[Step] = []
    first = held(Load(start, BoardSlot.CELL), steps)
    return After(steps, on_wholes(Primitive.SUBTRACT, Load(end, BoardSlot.CELL), first))


def distance(scope: Scope, start: Value, end: Value) -> Value:
    if scope.layout.program.board is BoardSort.ZONES:
        return call(_steps_between_zones, start, end)
    return _part(Load(THE_BOARD, BoardSlot.DISTANCES), apply(Primitive.ABS, _offset(start, end)))


def _steps_between_zones(code: Code, start: Value, end: Value) -> None:
    row = on_wholes(Primitive.MULTIPLY, Load(start, ORDER), length(PLACES))
    position = on_wholes(Primitive.ADD, row, Load(end, ORDER))
    steps = code.let(_part(Load(THE_BOARD, BoardSlot.DISTANCES), position))
    with code.when(_is_none(steps)):
        words = Literal("there is no way from "), start, Literal(" to "), end
        code.fail(
            apply(Service.SHORT_TEXT, *words), "`reach` gives the zones that there is a way to"
        )
    code.leave(steps)


def bearing(start: Value, end: Value) -> Value:
    return apply(Primitive.BEARING, THE_BOARD, _offset(start, end))


def _ways_between(start: Value, end: Value) -> Value:
    return apply(Primitive.BETWEEN, THE_BOARD, _offset(start, end))


def _place_beyond(start: Value, offset: Value) -> Value:
    cell = on_wholes(Primitive.ADD, Load(start, BoardSlot.CELL), offset)
    return _part(Load(THE_BOARD, BoardSlot.PLACE_IN), cell)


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
    with code.each(_ways_between(start, end)) as way, code.unless(is_clear):
        code.charge(_WORK_A_STEP, for_each=way)
        code.assign(is_clear, YES)
        with code.each(way) as offset:
            place = code.let(_place_beyond(start, offset))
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
        return self.giving(apply(Primitive.IN_FILE_ORDER, apply(Primitive.FINISH, reached)))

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
            with code.each(_ways_between(start, end)) as way, code.unless(is_paid):
                code.charge(_WORK_A_STEP, for_each=way)
                total, is_clear = code.let(self._cost(end)), code.let(YES)
                with code.each(way) as offset:
                    place = code.let(_place_beyond(start, offset))
                    spent = Otherwise(apply(Primitive.MARK_ON, self._spent, place), _AVOIDED)
                    is_barred = self._sum(Primitive.LESS, spent, Literal(0))
                    stops = self.at(place, self._node.stopping)
                    with code.when(Either([_is_none(place), is_barred, stops])):
                        code.assign(is_clear, NO)
                        code.steps.append(Break())
                    code.assign(total, self._sum(Primitive.ADD, total, self._cost(place)))
                price = self._sum(Primitive.MULTIPLY, total, inches)
                funds = self._sum(Primitive.MULTIPLY, self._allowance, plus(length(way), 1))
                with code.when(is_clear, self._sum(Primitive.AT_MOST, price, funds)):
                    code.assign(is_paid, YES)
        with code.when(is_paid):
            code.append(reached, end)
