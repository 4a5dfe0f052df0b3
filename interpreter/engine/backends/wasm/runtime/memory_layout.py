"""Where everything lies in the module's memory. Pages that are never touched cost nothing."""

from enum import IntEnum, auto

_KB, _MB = 1 << 10, 1 << 20

# Regions
FRACTIONS = 1 * _KB  # The next random numbers of this battle.
FRACTIONS_END = FRACTIONS + 24 * 8
KEYS = 4 * _KB  # The seeds of sixteen battles.
TWISTERS = 48 * _KB  # 1,249 rows of 64 bytes.
TALLY_INDEX = 128 * _KB
TALLY = 256 * _KB
STREAMS = 1 * _MB  # Four twisters, each in one piece.
USED = STREAMS + 32 * _KB  # A word for each action.
RESULTS = 2 * _MB
MEMO = 3 * _MB  # Python's answers,
MEMO_KEYS = 5 * _MB  # and what they were answers to.
LASTING = 8 * _MB  # Constants, tables and answers. Only Python writes here.
IMAGE = 16 * _MB  # What `LIVE` holds as each battle begins.
LIVE = 24 * _MB  # `Cell`s, the lowered program's other globals, the pieces, and then the heap.
END = 64 * _MB
# Only a module that searches has these.
DRAWN = END  # How many numbers each stream has given in this play-out.
PATH = DRAWN + 4 * _KB  # Its moves that are in the tree.
TREE = END + 64 * _KB
TREE_END = TREE + 16 * _MB

LANES = 16
DRAWN_STREAMS = 512
MEMO_ROWS, MEMO_ROW_SIZE = 1 << 16, 32
TALLY_PLACES, TALLY_ROWS, TALLY_ROW_SIZE = 1 << 15, 1 << 14, 48
RESULT_SIZE = 24
PATH_ROW_SIZE, TREE_ROW_SIZE = 32, 16
MOST_ACTIONS = (RESULTS - USED) // 8
MOST_BATTLES = (MEMO - RESULTS) // RESULT_SIZE


class _Words(IntEnum):
    """Each member is the offset of a 64-bit word."""

    @staticmethod
    def _generate_next_value_(name: str, start: int, count: int, last_values: list[int]) -> int:
        return last_values[-1] + 8


class _Positions(IntEnum):
    """Each member is a position in a list."""

    @staticmethod
    def _generate_next_value_(name: str, start: int, count: int, last_values: list[int]) -> int:
        return count


class Setting(_Words):
    """These outlast a battle. They are plain integers, up to `KINDS`, and values from there on."""

    FOUGHT = 8  # In this run, so far.
    STOPPED = auto()
    IMAGE_SIZE = auto()
    MEMO_USED = auto()
    MEMO_KEYS_USED = auto()
    TALLY_USED = auto()
    TREE_ROWS = auto()  # A power of 2.
    TREE_USED = auto()
    EFFORT = auto()  # Turns of loops, which go with the time taken and are the same anywhere.
    LUCK = auto()  # The seed of this play-out, scattered.
    NEXT_FRACTION = auto()  # Its address.
    KINDS = auto()  # A `KindRow` for each kind.
    COUNTS = auto()  # `lists.SHORT_COUNTS`.
    START_CLOCKS = auto()
    MEET_THE_RULES = auto()
    FIRE_AT_START = auto()
    SETTLE = auto()
    JUDGE = auto()
    START_TURNS = auto()  # None, if there is no sequence to follow.
    PLAY_OUT = auto()  # Plays a whole battle by the sequence; or is none, and
    FIRST_ROUND = auto()  # The tactic, or what is left of it.
    TACTIC = auto()  # this plays a round.
    FIRST_ACTION = auto()  # An entry to run before the tactic, or none,
    FIRST_ARGUMENTS = auto()  # and the list that it is given.
    FORMULA = auto()  # An entry to work out as each battle ends, or none.


class Cell(_Words):
    """These start afresh with each battle. They are values, except for those before `VIEWER`."""

    HEAP = LIVE
    FIRST_FREE = auto()  # Where the heap began,
    FLOOR = auto()  # and where it stood after the newest piece.
    KEPT = auto()  # How much of it was in use when it was last collected.
    DEFAULTS_UNDERWAY = auto()
    ALLOWED_FOR = auto()  # How many pieces this round's budget has been set for.
    DECIDED = auto()
    IN_TREE = auto()
    PERSISTS = auto()
    MOVER = auto()  # Whose dice are being rolled.
    LAST_MOVE = auto()  # Its hash.
    DEPTH = auto()  # Of `PATH`.
    POSITION_KEY = auto()  # Of what has been observed so far,
    NODE = auto()  # and of the position that was last visited.
    VIEWER = auto()  # The side that searches.
    DELAY = auto()  # What the time spent in the tree takes from a win.
    BATTLE = auto()
    WORK = auto()
    BUDGET = auto()
    FIRINGS = auto()
    DEPARTED = auto()
    SIDES = auto()
    PIECES = auto()
    ENTERED = auto()  # All that have been in this battle.
    OPENING = auto()  # An `OpeningRow`, or none if that has been played.
    OTHERS = auto()  # The rosters and queues start here.


class Slot(_Words):
    """Within a piece. The slots of the layout follow."""

    NAME = 0
    KIND = auto()
    ORDER = auto()
    ORIGIN = auto()
    SIDE = auto()
    CONDITIONS = auto()
    VERDICT = auto()
    VERDICT_WORK = auto()
    DEADLINES = auto()
    OTHERS = auto()


class KindRow(_Positions):
    BLANK = auto()  # The value of each slot in a new piece.
    STORED = auto()  # The slots of its stored fields.
    DEFAULTS = auto()  # For each slot, the entry for its default, or none.
    ROSTER = auto()
    ROSTERS = auto()  # Its own, and those of its ancestors.
    READER = auto()  # The entry that gives what is to be tallied.


class OpeningRow(_Positions):
    ROLLS = auto()  # Each is a piece, a slot and some dice.
    GIFTS = auto()  # Each is an entry, a piece and a `ConditionSpec`.
    FIRES_STARTERS = auto()


class ThrowRow(_Positions):
    WORK = auto()
    KEEP = auto()  # How many, or none.
    HIGHEST = auto()
    EXPLODING = auto()
    FIRST_REROLLED = auto()
    LAST_REROLLED = auto()
    SCORES = auto()
    LISTED = auto()


class Query(_Positions):
    """What Python can be asked. `host_calls` says what each is given."""

    LOOK_UP = auto()
    TEXT = auto()
    COMPARE_TEXTS = auto()
    MAKE_DICE = auto()
    ADD_DICE = auto()
    REPEAT_DICE = auto()
    AVERAGE = auto()
    MOST_SIDES = auto()
    THROW = auto()
    FIT = auto()
    FIT_FIELD = auto()
    IS_SIDE = auto()
    WEARING_OFF = auto()
    MODIFY = auto()
    CARRIED = auto()
    SUITED = auto()
    PLACE_NAMED = auto()
    BEARING = auto()
