"""The Python for each primitive, and the helpers that it may name."""

from __future__ import annotations

import math
from operator import attrgetter, itemgetter

from ....compiler.lowering.primitives import Primitive
from ....values import conditions, dice, lists, numbers, questions, records
from ...runtime import checks

# `{0}` is the first operand. One that stands twice is put in a variable first.
TEMPLATES = {
    Primitive.ADD: "({0} + {1})",
    Primitive.SUBTRACT: "({0} - {1})",
    Primitive.MULTIPLY: "({0} * {1})",
    Primitive.DIVIDE: "divide({0}, {1})",
    Primitive.QUOTIENT: "quotient({0}, {1})",
    Primitive.FLOOR_DIVIDE: "({0} // {1})",
    Primitive.REMAINDER: "({0} % {1})",
    Primitive.NEGATE: "(-{0})",
    Primitive.NUMERATOR: "({0}).numerator",
    Primitive.DENOMINATOR: "({0}).denominator",
    Primitive.FLOOR: "floor({0})",
    Primitive.CEIL: "ceil({0})",
    Primitive.ROUND: "nearest({0})",
    Primitive.ABS: "abs({0})",
    Primitive.IS_WHOLE: "(type({0}) is int)",
    Primitive.TOO_LARGE: "(not LEAST < {0} < MOST)",
    Primitive.EQUAL: "({0} == {1})",
    Primitive.UNEQUAL: "({0} != {1})",
    Primitive.LESS: "({0} < {1})",
    Primitive.AT_MOST: "({0} <= {1})",
    Primitive.MORE: "({0} > {1})",
    Primitive.AT_LEAST: "({0} >= {1})",
    Primitive.SAME: "({0} is {1})",
    Primitive.NOT_SAME: "({0} is not {1})",
    Primitive.NOT: "(not {0})",
    Primitive.IS_KIND: "({0}.kind is {1})",
    Primitive.IS_AMONG_KINDS: "({0}.kind in {1})",
    Primitive.LENGTH: "len({0})",
    Primitive.HAS_ITEMS: "{0}",  # It is only ever tested.
    Primitive.PART: "{0}[{1}]",
    Primitive.LAST: "{0}[-1]",
    Primitive.ITEM: "item_at({0}, {1})",
    Primitive.POSITION: "{0}.index({1})",
    Primitive.CONTAINS: "({0} in {1})",
    Primitive.ALIKE: "alike_among({0}, {1})",
    Primitive.JOIN: "({0} + {1})",
    Primitive.WITH_ITEM: "with_item({0}, {1}, {2})",
    Primitive.WITHOUT: "without({0}, {1})",
    Primitive.REVERSED: "{0}[::-1]",
    Primitive.SORTED: "tuple(sorted({0}))",
    Primitive.IN_FILE_ORDER: "(tuple(sorted({0}, key=file_order)) if len({0}) > 1 else {0})",
    Primitive.SUM: "sum({0})",
    Primitive.LOWEST: "min({0})",
    Primitive.HIGHEST: "max({0})",
    Primitive.ANY: "any({0})",
    Primitive.ALL: "all({0})",
    Primitive.COUNT_TO: "(COUNTS[{0}] if 0 <= {0} < 16 else between(1, {0}))",
    Primitive.COUNT_BETWEEN: "between({0}, {1})",
    Primitive.START_LIST: "[]",
    Primitive.APPEND: "{0}.append({1})",
    Primitive.SORT_PAIRS: "{0}.sort(key=first_of_pair)",
    Primitive.FINISH: "tuple({0})",
    Primitive.MAKE_RECORD: "Record({0}, {1})",
    Primitive.FIELD: "{0}.values[{1}]",
    Primitive.WITH_FIELD: "with_field({0}, {1}, {2})",
    Primitive.HAS_CONDITION: "(has_condition({0}, {1}) if {0} else False)",
    Primitive.MARK_USED: "{0}.add({1})",
    Primitive.ENQUEUE: "{0}.add({1})",
    Primitive.DEQUEUE: "{0}.discard({1})",
    Primitive.TAKE_ONLY: "{0}.pop()",
    Primitive.MAKE_DICE: "make_dice({0}, {1})",
    Primitive.ADD_DICE: "add_dice({0}, {1})",
    Primitive.REPEAT_DICE: "repeat_dice({0}, {1})",
    Primitive.MOST_SIDES: "{0}.most_sides",
    Primitive.AVERAGE: "average({0})",
    Primitive.DIE: "whole({0}() * {1}.0)",
    Primitive.LOOK_UP: "{0}.answers[{1}]",
    Primitive.FIT: "fit({0}, {1}, {2})",
    Primitive.FIT_FIELD: "fit_field({0}, {1}, {2})",
    Primitive.FAIL_STALE: "fail_stale({0}, {1})",
    Primitive.FAIL_EMPTY: "fail_empty({0})",
    Primitive.FAIL_NO_CHOICES: "fail_no_choices()",
    Primitive.FAIL_TOO_LARGE: "fail_too_large()",
}

_FUNCTIONS = (
    abs, all, any, int, len, max, min, sorted, sum, tuple, type,
    numbers.divide, numbers.quotient, numbers.floor, numbers.ceil, numbers.nearest,
    numbers.fail_too_large, dice.make_dice, dice.add_dice, dice.repeat_dice, dice.average,
    records.Record, records.with_field, conditions.has_condition, questions.fail_no_choices,
    lists.between, lists.item_at, lists.with_item, lists.without, lists.fail_empty,
    checks.fit, checks.fit_field, checks.fail_stale, lists.alike_among,
)  # fmt: skip
HELPERS: dict[str, object] = {
    "__builtins__": {},
    "MOST": numbers.BOUND,
    "LEAST": -numbers.BOUND,
    "COUNTS": [tuple(range(1, n + 1)) for n in range(16)],
    "file_order": attrgetter("order"),
    "first_of_pair": itemgetter(0),
    "whole": math.floor,  # Quicker than `int`.
    **{function.__name__: function for function in _FUNCTIONS},
}
