"""What a lowered program can ask of a back end, and of the machine that it runs in."""

from enum import Enum, auto


class Primitive(Enum):
    """Operations on values. Operands are worked out first, from left to right."""

    # Exact numbers. Only `DIVIDE` minds the limit on digits; lowering adds the other checks.
    ADD = auto()
    SUBTRACT = auto()
    MULTIPLY = auto()
    DIVIDE = auto()
    QUOTIENT = auto()  # `DIVIDE`, with no limit.
    FLOOR_DIVIDE = auto()  # Of whole numbers.
    REMAINDER = auto()
    NEGATE = auto()
    NUMERATOR = auto()
    DENOMINATOR = auto()
    FLOOR = auto()
    CEIL = auto()
    ROUND = auto()
    ABS = auto()
    IS_WHOLE = auto()
    IS_NUMBER = auto()  # Of any value.
    TOO_LARGE = auto()  # Whether a whole number is past the limit on digits.

    # Tests
    EQUAL = auto()
    UNEQUAL = auto()
    LESS = auto()
    AT_MOST = auto()
    MORE = auto()
    AT_LEAST = auto()
    SAME = auto()  # `EQUAL`, where one side is a piece or none.
    NOT_SAME = auto()
    NOT = auto()
    IS_KIND = auto()  # piece, kind: it is exactly that kind
    IS_AMONG_KINDS = auto()  # piece, set of kinds

    # Lists
    MAKE_LIST = auto()  # Any number of items.
    LENGTH = auto()  # Of a list, a text or a queue.
    HAS_ITEMS = auto()
    PART = auto()  # list, position from 0 that is known to be there
    LAST = auto()  # Of a list that is known to have items.
    ITEM = auto()  # list, position from 1 that may not be there
    POSITION = auto()  # list, item that is known to be there
    CONTAINS = auto()  # item, list
    ALIKE = auto()  # item, list: the first that is it, but for the order of dice; or else the item
    JOIN = auto()
    INSERT = auto()  # list, how many go before it, item
    WITH_ITEM = auto()  # list, position from 1 that is known to be there, item
    WITH_OWN_ITEM = auto()  # The same, but it may change a list that it made itself.
    WITHOUT = auto()  # list, item
    REVERSED = auto()
    SORTED = auto()
    IN_FILE_ORDER = auto()
    SUM = auto()
    LOWEST = auto()
    HIGHEST = auto()
    ANY = auto()
    ALL = auto()
    # These give something to loop over or to `FINISH`.
    COUNT_TO = auto()  # From 1 to a whole number.
    COUNT_BETWEEN = auto()
    START_LIST = auto()
    APPEND = auto()
    CLEAR = auto()  # Empties a global.
    SORT_PAIRS = auto()  # In place and stably, by the first of each pair.
    FINISH = auto()

    # Records
    MAKE_RECORD = auto()  # shape, list of values
    FIELD = auto()  # record, position from 0
    WITH_FIELD = auto()  # record, position from 0, value

    # Conditions. The named tuples of `values.conditions` are lists, to all the operations above.
    AS_NAMED = auto()  # class, list
    HAS_CONDITION = auto()  # what a piece holds, name
    ROW_NAMED = auto()  # list of lists, text: the first that starts with it, or none
    WEARING_OFF = auto()  # A condition's name, as it is once the condition is over.
    MODIFY = auto()  # `Modifier.applied_to`
    CARRIED = auto()  # `Modification.carried`
    SUITED = auto()  # kind, field name, value: rounded down if it must be; or none if it cannot fit

    MARK_USED = auto()  # Given `USED` and the number of an action.
    # Queues of pieces that are waiting to be looked at
    ENQUEUE = auto()
    DEQUEUE = auto()
    TAKE_ONLY = auto()  # Empties a queue of one, and gives the piece.

    # The board. An offset is from one cell to another.
    PLACE_NAMED = auto()  # board, text
    BEARING = auto()  # board, offset
    NEW_MARKS = auto()  # Given how many places there are. No value holds marks.
    MARK = auto()  # marks, place, value: in place
    DROP_MARKS = auto()  # marks, list, `STANDING`: gives the list. Nothing else made since is used.
    MARK_ON = auto()  # marks, place: the value, or none

    # Dice and tables
    MAKE_DICE = auto()
    ADD_DICE = auto()
    REPEAT_DICE = auto()  # times, dice
    MOST_SIDES = auto()
    AVERAGE = auto()
    DIE = auto()  # random stream, literal number of sides: a face, less 1
    ANY_POSITION = auto()  # random stream, list that has items: from 0
    LOOK_UP = auto()  # table, its key or a list of its keys

    # Checks that end in a fault
    FIT = auto()  # value, type, what it is for: gives the value
    FIT_FIELD = auto()  # piece, field name, value
    FIT_MADE_UP = auto()  # The same, for a change that has no formula to round with.
    FAIL = auto()  # title, hint
    FAIL_ABSENT = auto()  # a piece that has left
    FAIL_STALE = auto()  # the `Narrow`, the value
    FAIL_EMPTY = auto()  # the built-in
    FAIL_NO_CHOICES = auto()
    FAIL_TOO_LARGE = auto()


class Service(Enum):
    """What the machine does for the rules. `runtime.services` says which function does each."""

    # Pieces
    NEW_PIECE = auto()  # kind, name, origin. A field that is read unset gives its default.
    WORK_OUT_DEFAULTS = auto()  # Of each field that is still unset.
    CHECK_NEW_NAME = auto()
    LINE_UP = auto()  # Given the list of pieces, sets their order, the rosters and the budget.
    FIND_PIECE = auto()
    FIND_SIDE = auto()
    REMEMBER = auto()
    FORGET_WRITES = auto()  # Cuts the journal back to a length.

    # Conditions
    IS_RELEASE_1 = auto()
    WEAR_OFF_AS_IN_RELEASE_1 = auto()
    TELL_ENDED = auto()
    TELL_WAITING = auto()
    TELL_STOPPED = auto()

    # Dice, questions and text
    ASK = auto()
    ROLL = auto()
    PICK = auto()
    DROP_ONE_OFF = auto()  # Until the next roll, `NATURAL` takes nothing off.
    NATURAL = auto()  # The value of the latest roll: gives it without its one-off modifier.
    UNBOUNDED = auto()  # The latest faces: gives them with all of it, past what a die can show.
    ADDED_TO_EACH = auto()  # A roll's label and roller: gives the one-off modifier of each die.
    THROW = auto()
    TEXT = auto()
    SHORT_TEXT = auto()
    SAY = auto()
    TELL_ALREADY_TRUE = auto()  # trigger, piece

    # Requirements and triggers
    ENFORCE = auto()
    REFUSE = auto()
    REFUSE_PIECE = auto()
    REFUSE_OUT_OF_TURN = auto()  # action, its first argument
    END_FORCE = auto()
    DUE = auto()
    FAIL_RUNAWAY = auto()
    DECIDE = auto()

    # Work
    MEASURE = auto()
    WEIGH = auto()
    REFILL = auto()  # For odds, which count all the work that is done.
    COLLECT_GARBAGE = auto()  # Only where no function under way holds a list.
    ALLOW_FOR_NEW_PIECES = auto()
    FAIL_OVERWORKED = auto()

    # A search, which only the native engine can make. `search_tree.py` says what each does.
    ENTER_TREE = auto()
    LEAVE_TREE = auto()
    IS_IN_TREE = auto()
    VIEWER = auto()
    OBSERVE = auto()
    VISIT = auto()
    SELECT = auto()
    BACK_UP = auto()
    SHUFFLE = auto()
    ROLL_FOR = auto()  # The first argument of the move that is about to be made.

    # The trace
    NOTE = auto()
    NOTE_MODIFIERS = auto()
    NOTE_SCORES = auto()
    FORGET = auto()
