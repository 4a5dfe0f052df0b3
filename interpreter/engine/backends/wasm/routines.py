"""Which routine of the runtime does each operation. The translator sees to the few others."""

from ....compiler.lowering.primitives import Primitive, Service
from .runtime import battles, dice, lists, marks, memo, numbers, pieces, queues, values, wholes
from .runtime.memory_layout import Query
from .runtime_compiler import Routine

Operation = Primitive | Service

# Python will say what the trouble is.
FAILURES: set[Operation] = {
    Primitive.FAIL,
    Primitive.FAIL_ABSENT,
    Primitive.FAIL_STALE,
    Primitive.FAIL_EMPTY,
    Primitive.FAIL_NO_CHOICES,
    Primitive.FAIL_TOO_LARGE,
    Service.ENFORCE,
    Service.REFUSE,
    Service.REFUSE_PIECE,
    Service.REFUSE_OUT_OF_TURN,
    Service.FAIL_RUNAWAY,
    Service.FAIL_OVERWORKED,
}

# Their first operand is a global, and they are given its address.
ON_CELLS = {Primitive.CLEAR, Primitive.ENQUEUE, Primitive.DEQUEUE, Primitive.TAKE_ONLY, Service.DUE}

QUERIES: dict[Operation, Query] = {
    Primitive.LOOK_UP: Query.LOOK_UP,
    Primitive.MAKE_DICE: Query.MAKE_DICE,
    Primitive.ADD_DICE: Query.ADD_DICE,
    Primitive.REPEAT_DICE: Query.REPEAT_DICE,
    Primitive.AVERAGE: Query.AVERAGE,
    Primitive.MOST_SIDES: Query.MOST_SIDES,
    Primitive.WEARING_OFF: Query.WEARING_OFF,
    Primitive.MODIFY: Query.MODIFY,
    Primitive.CARRIED: Query.CARRIED,
    Primitive.SUITED: Query.SUITED,
    Primitive.PLACE_NAMED: Query.PLACE_NAMED,
    Primitive.BEARING: Query.BEARING,
}

WHOLE_COMPARISONS: dict[Operation, str] = {
    Primitive.EQUAL: "eq",
    Primitive.UNEQUAL: "ne",
    Primitive.LESS: "lt_s",
    Primitive.AT_MOST: "le_s",
    Primitive.MORE: "gt_s",
    Primitive.AT_LEAST: "ge_s",
}

WHOLE_SUMS: dict[Operation, Routine] = {
    Primitive.ADD: wholes.add,
    Primitive.SUBTRACT: wholes.subtract,
    Primitive.MULTIPLY: wholes.multiply,
}

TESTS: dict[Operation, Routine] = {
    Primitive.IS_WHOLE: numbers.is_whole,
    Primitive.IS_NUMBER: numbers.is_number,
    Primitive.EQUAL: values.equal,
    Primitive.SAME: values.same,
    Primitive.LESS: numbers.less,
    Primitive.AT_MOST: numbers.at_most,
    Primitive.MORE: numbers.more,
    Primitive.AT_LEAST: numbers.at_least,
    Primitive.HAS_ITEMS: lists.has_items,
    Primitive.CONTAINS: lists.contains,
    Primitive.ANY: lists.any_yes,
    Primitive.ALL: lists.all_yes,
    Primitive.HAS_CONDITION: lists.has_row_named,
}

ROUTINES: dict[Operation, Routine] = {
    Primitive.ADD: numbers.add,
    Primitive.SUBTRACT: numbers.subtract,
    Primitive.MULTIPLY: numbers.multiply,
    Primitive.DIVIDE: numbers.divide,
    Primitive.FLOOR_DIVIDE: numbers.floor_divide,
    Primitive.REMAINDER: numbers.remainder,
    Primitive.NEGATE: numbers.negate,
    Primitive.NUMERATOR: numbers.numerator,
    Primitive.DENOMINATOR: numbers.denominator,
    Primitive.FLOOR: numbers.floor,
    Primitive.CEIL: numbers.ceil,
    Primitive.ROUND: numbers.nearest,
    Primitive.ABS: numbers.absolute,
    Primitive.LENGTH: lists.size,
    Primitive.PART: lists.part,
    Primitive.LAST: lists.last,
    Primitive.ITEM: lists.item_at,
    Primitive.POSITION: lists.position,
    Primitive.ALIKE: lists.alike_among,
    Primitive.JOIN: lists.join,
    Primitive.INSERT: lists.inserted,
    Primitive.WITH_ITEM: lists.with_item,
    Primitive.WITHOUT: lists.without,
    Primitive.REVERSED: lists.backwards,
    Primitive.SORTED: lists.in_order,
    Primitive.IN_FILE_ORDER: lists.in_file_order,
    Primitive.SUM: lists.total,
    Primitive.LOWEST: lists.lowest,
    Primitive.HIGHEST: lists.highest,
    Primitive.COUNT_TO: lists.count_to,
    Primitive.COUNT_BETWEEN: lists.count_between,
    Primitive.START_LIST: lists.start,
    Primitive.APPEND: lists.append,
    Primitive.SORT_PAIRS: lists.sort_pairs,
    Primitive.FINISH: lists.finish,
    Primitive.MAKE_RECORD: lists.make_record,
    Primitive.FIELD: lists.part,
    Primitive.WITH_FIELD: lists.with_part,
    Primitive.ROW_NAMED: lists.row_named,
    Primitive.NEW_MARKS: marks.new,
    Primitive.MARK: marks.mark,
    Primitive.DROP_MARKS: marks.drop,
    Primitive.MARK_ON: marks.mark_on,
    Primitive.CLEAR: queues.clear,
    Primitive.ENQUEUE: queues.enqueue,
    Primitive.DEQUEUE: queues.dequeue,
    Primitive.TAKE_ONLY: queues.take_only,
    Primitive.MARK_USED: battles.mark_used,
    Primitive.DIE: dice.die,
    Primitive.ANY_POSITION: dice.any_position,
    Primitive.FIT: memo.fit,
    Primitive.FIT_FIELD: memo.fit_field,
    Primitive.FIT_MADE_UP: memo.fit_field,
    Service.NEW_PIECE: pieces.new,
    Service.WORK_OUT_DEFAULTS: pieces.work_out_defaults,
    Service.CHECK_NEW_NAME: pieces.check_new_name,
    Service.LINE_UP: pieces.line_up,
    Service.FIND_PIECE: pieces.find_piece,
    Service.FIND_SIDE: pieces.find_side,
    Service.THROW: dice.plain,
    Service.DUE: queues.due,
    Service.DECIDE: battles.decide,
    Service.MEASURE: lists.measure,
    Service.WEIGH: lists.weigh,
    Service.ALLOW_FOR_NEW_PIECES: battles.allow_for_new_pieces,
}
