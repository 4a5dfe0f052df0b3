"""Syntax nodes: what a rule file says, before anything is known about its names.

A node with no builder is given the children of the grammar's rule of its name, as its fields.
"""

from __future__ import annotations

from collections.abc import Iterator
from enum import StrEnum
from fractions import Fraction

from .frozen import Frozen
from .source import Span


class Node(Frozen):
    span: Span

    def walk(self) -> Iterator[Node]:
        """Itself and every node within it, in no set order."""
        waiting: list[object] = [self]
        while waiting:
            if isinstance(item := waiting.pop(), Node):
                yield item
                waiting += vars(item).values()
            elif type(item) is tuple:
                waiting += item


# Expressions


class Name(Node):
    text: str


class Literal(Node):
    value: Fraction | bool | None


class Text(Node):
    parts: tuple[str | Expression, ...]


class Dice(Node):
    count: Expression
    sides: Expression


class Attribute(Node):
    owner: Expression
    name: Name


class Argument(Node):
    name: Name | None
    value: Expression


class Call(Node):
    name: Name
    arguments: tuple[Argument, ...]


class Operator(StrEnum):
    ADD = "+"
    SUBTRACT = "-"
    MULTIPLY = "*"
    DIVIDE = "/"
    REMAINDER = "%"
    NEGATE = "negate"
    EQUAL = "=="
    UNEQUAL = "!="
    LESS = "<"
    AT_MOST = "<="
    MORE = ">"
    AT_LEAST = ">="
    IN = "in"
    NOT_IN = "not in"
    AND = "and"
    OR = "or"
    NOT = "not"
    CHOICE = "if"  # Its operands are the test, and then the two values.
    LIST = "list"
    RANGE = ".."
    INDEX = "index"


class Operation(Node):
    operator: Operator
    operands: tuple[Expression, ...]


class Is(Node):
    value: Expression
    name: Name


class Has(Node):
    piece: Expression
    condition: Expression


class Selection(Node):
    variable: Name
    source: Expression
    condition: Expression | None
    order: tuple[Expression, ...] = ()


class Each(Node):
    item: Expression
    selection: Selection


class All(Node):
    kind: Name


class Keep(Node):
    highest: bool
    number: Expression
    drops: bool = False


class Reroll(Node):
    """`relation` is `EQUAL`, `AT_MOST` or `AT_LEAST`."""

    relation: Operator
    face: Expression


class Counting(Node):
    or_more: bool
    face: Expression


class Roll(Node):
    dice: Expression
    faces: bool = False
    keep: Keep | None = None
    exploding: bool = False
    through: Name | None = None
    counting: Counting | None = None
    label: Text | None = None
    reroll: Reroll | None = None
    scoring: Expression | None = None


class Pick(Node):
    items: Expression
    label: Text | None


class AskWhether(Node):
    asked: Expression
    question: Text
    default: Expression


class AskWhich(Node):
    asked: Expression
    question: Text
    choices: Expression


class Reach(Node):
    allowance: Expression
    start: Expression
    costing: Expression | None = None
    avoiding: Expression | None = None
    stopping: Expression | None = None


class Sight(Node):
    start: Expression
    end: Expression
    avoiding: Expression


class Can(Node):
    call: Call


class Copy(Node):
    original: Expression
    name: Expression


class Create(Node):
    call: Call
    name: Expression


Expression = (
    Reach | Sight |
    Name | Literal | Text | Dice | Attribute | Call | Operation | Is | Each | All | Roll | Can
    | Copy | Create | Has | AskWhether | AskWhich | Pick
)  # fmt: skip


class TypeForm(StrEnum):
    NAMED = "named"
    WHOLE = "whole"
    YES_OR_NO = "yes or no"
    ONE_OF = "one of"
    LIST = "list"
    OPTIONAL = "optional"


class TypeName(Node):
    form: TypeForm
    names: tuple[Name, ...] = ()
    item: TypeName | None = None


# Statements


class Let(Node):
    name: Name
    type: TypeName | None
    value: Expression


class Change(StrEnum):
    SET = "="
    INCREASE = "+"
    DECREASE = "-"
    MULTIPLY = "*"
    DIVIDE = "/"
    ADD_ITEM = "add"
    REMOVE_ITEM = "remove"


class Assign(Node):
    target: Expression
    operator: Change
    value: Expression


class Opener(StrEnum):
    SAY = "say"
    DISCARD = "discard"
    RETURN = "return"
    STOP = "stop"
    DONE = "done"
    VICTORY = "victory"
    DRAW = "draw"
    EXPECT = "expect"


class Simple(Node):
    """A statement of one word, and perhaps a value."""

    word: Opener
    value: Expression | None = None


class If(Node):
    branches: tuple[tuple[Expression, Block], ...]
    otherwise: Block


class For(Node):
    selection: Selection
    body: Block


class Require(Node):
    condition: Expression
    message: Text | None


class NextTurn(Node):
    """`edge` is `start` or `end`."""

    edge: Name
    whose: Expression | None


class Give(Node):
    """It has both a `time` and a `clock`, or neither."""

    condition: Expression
    piece: Expression
    time: Expression | None
    clock: Name | None
    until: NextTurn | None


class Take(Node):
    condition: Expression
    piece: Expression


class Given(Node):
    name: Name
    call: Call


class ExpectRefusal(Node):
    call: Call
    by: tuple[Name, ...] = ()


class ExpectOutcome(Node):
    verdict: Simple | None = None


class Scripted(Node):
    """A line of an example with its dice and answers. A roll is a value, the faces or a name."""

    statement: Statement
    rolls: tuple[Fraction | tuple[int, ...] | str, ...] = ()
    answers: tuple[Expression, ...] = ()


Statement = (
    Let | Assign | Simple | If | For | Require | Call | Copy | Create | Give | Take
    | Given | ExpectRefusal | ExpectOutcome | Scripted
)  # fmt: skip
Block = tuple[Statement, ...]


# Members of kinds, records, word sets, conditions and tables


class Verb(StrEnum):
    """What a house rule does to something. With no verb, it is new."""

    NONE = ""
    REPLACE = "replace"
    REMOVE = "remove"
    EXTEND = "extend"


class Field(Node):
    """A stored field has a type; a derived one has a formula."""

    verb: Verb
    name: Name
    type: TypeName | None = None
    default: Expression | None = None
    formula: Block | None = None
    description: str = ""
    secret: bool = False


class WordLine(Node):
    verb: Verb
    words: tuple[Name, ...]


class MoreWords(Node):
    name: Name
    lines: tuple[WordLine, ...]


class Show(Node):
    verb: Verb
    names: tuple[Name, ...]


class Warn(Node):
    condition: Expression
    message: Text


Member = Field | MoreWords | Show | Require | Warn


class Modifier(Node):
    """A line of a condition. One that removes has no value."""

    verb: Verb
    field: Name
    operator: Change = Change.SET
    value: Expression | None = None


class KeyForm(StrEnum):
    RANGE = "range"
    WORD = "word"
    TEXT = "text"
    YES_OR_NO = "yes or no"
    OTHERWISE = "otherwise"
    EACH = "each"
    EITHER = "either"


class Key(Node):
    """A range's missing end is open. It leaves out `low` if it is `over`, and `high` if `under`.

    `each` keeps its stride in `low`, or none for doubling. `a or b` has `options`.
    """

    form: KeyForm
    low: Fraction | None = None
    high: Fraction | None = None
    word: str = ""
    over: bool = False
    under: bool = False
    options: tuple[Key, ...] = ()


class Row(Node):
    verb: Verb
    keys: tuple[Key, ...]
    results: tuple[Expression, ...]


class Parameter(Node):
    name: Name
    type: TypeName
    choices: Expression | None
    default: Expression | None


# Top-level parts


class PartSort(StrEnum):
    BOARD = "board"
    KIND = "kind"
    RECORD = "record"
    WORDS = "words"
    CLOCK = "clock"
    CONDITION = "condition"
    TABLE = "table"
    DEFINE = "define"
    ACTION = "action"
    STEP = "step"
    CONSTRAINT = "constraint"
    TRIGGER = "trigger"
    OUTCOME = "outcome"
    SEQUENCE = "sequence"
    PREFER = "prefer"
    TACTIC = "tactic"
    HEADLINE = "headline"
    EXAMPLE = "example"


class Declaration(Node):
    sort: PartSort
    name: Name
    description: str = ""
    verb: Verb = Verb.NONE


class Role(StrEnum):
    MAIN = "main"
    ABSTRACT = "abstract"


class Kind(Declaration):
    role: Role | None = None
    parent: Name | None = None
    members: tuple[Member, ...] = ()


class Board(Declaration):
    shape: Name | None = None


class Record(Declaration):
    members: tuple[Member, ...] = ()


class Condition(Declaration):
    lines: tuple[Modifier, ...] = ()


class Words(Declaration):
    lines: tuple[WordLine, ...] = ()


class Table(Declaration):
    keys: tuple[Name, ...] = ()
    results: tuple[Name, ...] = ()
    rows: tuple[Row, ...] = ()


class Moment(StrEnum):
    WHEN = "when"
    BEFORE = "before"
    AFTER = "after"
    START = "start"
    EXPORT = "export"


class Rule(Declaration):
    """Anything with a body. Only a trigger has a `moment`."""

    body: Block = ()
    parameters: tuple[Parameter, ...] = ()
    on: tuple[Name, ...] = ()
    moment: Moment | None = None
    condition: Expression | None = None
    once: bool = False
    ahead_of: Name | None = None
    referee: bool = False
    replaces_original: bool = False
    scenario: Name | None = None  # That an example starts from.


class Clock(Rule):
    plural: Name | None = None


class Phase(Node):
    """Bookkeeping has a `body`, and a decision has `who`.

    A house rule may put a new one `beside` another, which it then `follows` or goes before.
    """

    verb: Verb
    name: Name
    description: str = ""
    body: Block = ()
    who: Expression | None = None
    must: bool = False
    actions: tuple[Name, ...] = ()
    once_each: bool = False
    until: Expression | None = None
    beside: Name | None = None
    follows: bool = False


class TurnLoop(Node):
    selection: Selection
    alternating: bool
    phases: tuple[Phase, ...]


class Sequence(Declaration):
    loose: bool = False
    lines: tuple[Phase | TurnLoop, ...] = ()


class Preference(Declaration):
    """Its name is the action's."""

    test: Expression | None = None
    keys: tuple[Expression, ...] = ()


class Header(Node):
    title: str = ""
    description: str = ""
    extends: tuple[Name, ...] = ()
    from_start: Span | None = None
