"""Every limit on input and on work. `docs/limits.md` is checked against these."""

from .diagnostics import Code, PennonError, problem
from .source import Span

FILE_BYTES = 1_000_000
TRANSCRIPT_BYTES = 50_000_000
TRANSCRIPT_LINES = 2_000_000
COMMAND_LENGTH = 20_000
NESTING = 60
NESTED_LOOPS = 12
NESTED_LISTS = 3
CALL_DEPTH = 40
KIND_DEPTH = 20
TABLE_ROWS = 1_000
RULE_FILES = 32
TROOP_FILES = 32
YAML_NESTING = 20
YAML_VALUES = 200_000
PIECES = 5_000
SIDES_OF_A_BATTLE = 100
NAME_LENGTH = 100
DICE = 100_000
SIDES = 10_000
SORTS_OF_DICE = 10
EXPLOSIONS = 20
DIGITS = 100
RECORD_FIELDS = 100
NESTED_RECORDS = 3
CONDITIONS = 100
LIST_LENGTH = 100_000
TEXT_LENGTH = 10_000
WORK = 2_000_000
WORK_A_PIECE = 10_000
ROUND_WORK_A_PIECE = 100_000
ROUND_WORK_A_PAIR = 5_000
FIRINGS = 1_000
FIRINGS_A_PIECE = 10
ROUNDS = 200
ODDS_PATHS = 100_000


def exceeded(most: int, what: str, span: Span | None) -> PennonError:
    return problem(Code.LIMIT, f"this is past the limit of {most:,} {what}", span)
