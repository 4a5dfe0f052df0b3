"""The typed tree: one class for each thing that a rule can say, with every name resolved.

A pass over it either goes by what `node.py` gives every node, or is a `match` that ends in
`assert_never`, so that it cannot forget one. Nodes are compared by identity, which lets a trace say
just where it was.
"""

from __future__ import annotations

from enum import StrEnum
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from ...values.conditions import Edge
from ...values.plain import Value
from .builtins import Builtin
from .node import ROSTER, STAGE, Effects, nodes_in
from .node import Located as Located
from .node import Typed as Typed
from .types import ListOf, RecordOf
from pennon.grammar.editions import Edition
from pennon.grammar.source import Span

if TYPE_CHECKING:
    from .declarations import Clock, Condition, Field, Kind, Local, RecordType, Routine
    from .tables import Table

CALL_COST = 4


# Values and names


class Constant(Typed, effects=Effects.NONE, cost=1):
    value: Value


class ReadLocal(Typed, effects=Effects.NONE, cost=1):
    local: Local
    natural: bool = False


class TheBattle(Typed, effects=Effects.NONE, cost=1):
    pass


class NamedPiece(Typed, effects=Effects.MAY_FAIL, cost=1):
    """A piece or side that a formula typed at the prompt calls by its name."""

    name: str


class SideNamed(Typed, effects=Effects.MAY_FAIL, cost=1, reads=(ROSTER,)):
    """Text, where a side is wanted."""

    name: Expression


class PlaceNamed(Typed, effects=Effects.MAY_FAIL, cost=4):
    """Text, where a place is wanted."""

    name: Expression


class ReadField(Typed, effects=Effects.NONE, cost=1):
    owner: Expression
    field: Field

    @property
    def reads(self) -> tuple[str, ...]:
        return self.field.reads


class ReadDerived(Typed, effects=Effects.NONE, cost=1):
    """`field` is as the owner's type declares it. The piece's actual kind picks the formula."""

    owner: Expression
    field: Field


class OldValue(Typed, effects=Effects.NONE, cost=1):
    """Within a `Store` such as `u.hp -= 1`, what the field holds so far."""

    field: Field


class Lookup(Typed, effects=Effects.MAY_FAIL, cost=4):
    table: Table
    keys: tuple[Expression, ...]


class ReadColumn(Typed, effects=Effects.NONE, cost=1):
    row: Expression
    position: int


# Operators


class Operator(StrEnum):
    ADD = "+"
    SUBTRACT = "-"
    MULTIPLY = "*"
    DIVIDE = "/"
    REMAINDER = "%"


class Relation(StrEnum):
    EQUAL = "=="
    UNEQUAL = "!="
    LESS = "<"
    AT_MOST = "<="
    MORE = ">"
    AT_LEAST = ">="


class Binary(Typed, effects=Effects.MAY_FAIL, cost=1):
    """Arithmetic. By its type it may also pool dice, or join lists."""

    operator: Operator
    left: Expression
    right: Expression


class Negate(Typed, effects=Effects.NONE, cost=1):
    operand: Expression


class Compare(Typed, effects=Effects.NONE, cost=1):
    relation: Relation
    left: Expression
    right: Expression
    edition: Edition = Edition.CURRENT

    @property
    def effects(self) -> Effects:
        return Effects.MAY_FAIL if isinstance(self.left.type, ListOf | RecordOf) else Effects.NONE


class Not(Typed, effects=Effects.NONE, cost=1):
    operand: Expression


class And(Typed, effects=Effects.NONE, cost=1):
    operands: tuple[Expression, ...]


class Or(Typed, effects=Effects.NONE, cost=1):
    operands: tuple[Expression, ...]


class Choice(Typed, effects=Effects.NONE, cost=1):
    test: Expression
    then: Expression
    otherwise: Expression


class IsKind(Typed, effects=Effects.NONE, cost=1):
    piece: Expression
    kind: Kind


class HasCondition(Typed, effects=Effects.NONE, cost=1):
    piece: Expression
    condition: Condition


class JoinText(Typed, effects=Effects.METERED, cost=10):
    parts: tuple[Expression, ...]


# What the checker adds, and nobody wrote


class Narrow(Typed, effects=Effects.MAY_FAIL, cost=1):
    """A piece that a test has shown to be of this kind. That may since have stopped being so."""

    operand: Expression
    kind: Kind


class Fit(Typed, effects=Effects.MAY_FAIL, cost=1):
    """A value that only play can show to be of this type. `purpose` says what it is for."""

    operand: Expression
    purpose: str


class Rank(Typed, effects=Effects.NONE, cost=1):
    """A word's place in its set, to compare or sort by."""

    operand: Expression
    words: tuple[str, ...]


class Broken(Typed, effects=Effects.MAY_FAIL, cost=1):
    """Stands for a mistake. Its parts are kept so that their calls and rolls are still checked."""

    parts: tuple[Expression, ...] = ()


# Lists


class MakeList(Typed, effects=Effects.MAY_FAIL, cost=1):
    items: tuple[Expression, ...]


class Range(Typed, effects=Effects.MAY_FAIL, cost=1):
    low: Expression
    high: Expression


class AllOf(Typed, effects=Effects.NONE, cost=1, reads=(ROSTER,)):
    kind: Kind


class Index(Typed, effects=Effects.MAY_FAIL, cost=1):
    items: Expression
    position: Expression


class Contains(Typed, effects=Effects.MAY_FAIL, cost=1):
    item: Expression
    items: Expression
    edition: Edition = Edition.CURRENT


class Without(Typed, effects=Effects.MAY_FAIL, cost=1):
    """The list, less the first item that equals this one."""

    items: Expression
    item: Expression
    edition: Edition = Edition.CURRENT


class Selection(NamedTuple):
    """`VARIABLE in SOURCE where TEST by KEYS`, as part of an `Each` or a `For`."""

    span: Span
    variable: Local
    source: Expression
    test: Expression | None
    keys: tuple[Expression, ...]


class Each(Typed, effects=Effects.METERED, cost=2):
    selection: Selection
    item: Expression


# The board. Each formula is of `place`.


class Reach(Typed, effects=Effects.METERED, cost=20):
    allowance: Expression
    start: Expression
    place: Local
    costing: Expression | None = None
    avoiding: Expression | None = None
    stopping: Expression | None = None


class Sight(Typed, effects=Effects.METERED, cost=10):
    start: Expression
    end: Expression
    place: Local
    avoiding: Expression


# Records, and parts of values


class MakeRecord(Typed, effects=Effects.MAY_FAIL, cost=50):
    """`values` go with `fields`. The other fields take their defaults."""

    record: RecordType
    fields: tuple[Field, ...]
    values: tuple[Expression, ...]


class ReadMember(Typed, effects=Effects.NONE, cost=1):
    """A field of a record, stored or derived."""

    record: Expression
    field: Field


class Update(Typed, effects=Effects.MAY_FAIL, cost=20):
    """The whole, with a new value at the end of a path of positions and records' fields.

    `u.weapons[1].count -= 1` is a `Store` of this, whose `whole` is the `OldValue`.
    """

    whole: Expression
    path: tuple[Expression | Field, ...]
    value: Expression


class OldPart(Typed, effects=Effects.NONE, cost=1):
    """Within the value of an `Update`, what is at the end of its path so far."""


# Questions


class AskWhether(Typed, effects=Effects.ASKS, cost=200):
    asked: Expression
    question: Expression
    default: Expression


class AskWhich(Typed, effects=Effects.ASKS, cost=200):
    asked: Expression
    question: Expression
    choices: Expression


# Dice


class MakeDice(Typed, effects=Effects.MAY_FAIL, cost=1):
    count: Expression
    sides: Expression


class Keep(NamedTuple):
    """`keep highest N`; or, if it `drops`, `drop highest N`."""

    highest: bool
    number: Expression
    drops: bool = False


class Reroll(NamedTuple):
    """`relation` is `EQUAL`, `AT_MOST` or `AT_LEAST`."""

    relation: Relation
    face: Expression


class Scoring(NamedTuple):
    """What a die is worth. The formula is worked out once for each face, before the roll."""

    face: Local
    formula: Expression


class Counting(NamedTuple):
    or_more: bool
    face: Expression


class Roll(Typed, effects=Effects.ROLLS, cost=30):
    """`listed` gives the faces in place of one value. `roller` is whose roll it is, if anyone's."""

    dice: Expression
    label: Expression
    roller: Expression | None = None
    listed: bool = False
    keep: Keep | None = None
    exploding: bool = False
    through: Table | None = None
    counting: Counting | None = None
    reroll: Reroll | None = None
    scoring: Scoring | None = None
    edition: Edition = Edition.CURRENT

    @property
    def is_plain(self) -> bool:
        """Whether its dice are just added up."""
        scored = self.through or self.counting or self.scoring
        return not (self.listed or self.keep or self.exploding or self.reroll or scored)

    @cached_property
    def children(self) -> tuple[Node, ...]:
        options = self.reroll, self.keep, self.counting, self.scoring
        return nodes_in((self.dice, *options, self.label, self.roller))


class Pick(Typed, effects=Effects.ROLLS, cost=30):
    """An item at random, which is a roll in all but having no dice."""

    items: Expression
    label: Expression
    roller: Expression | None = None


# Calls


class CallBuiltin(Typed, effects=Effects.MAY_FAIL, cost=1):
    """Its effects and its cost are those of the built-in's row."""

    builtin: Builtin
    arguments: tuple[Expression, ...]

    @property
    def effects(self) -> Effects:
        effects = self.builtin.spec.effects
        return effects and effects | Effects.MAY_FAIL

    @property
    def cost(self) -> int:
        return self.builtin.spec.cost

    @property
    def reads(self) -> tuple[str, ...]:
        return self.builtin.spec.reads


class Call(Typed, effects=Effects.NONE, cost=1):
    """It has an argument for every parameter. `usual` marks a call of what was replaced."""

    routine: Routine
    arguments: tuple[Expression, ...]
    usual: bool = False

    @property
    def cost(self) -> int:
        return 1 if self.usual else CALL_COST


class DefaultArgument(Typed, effects=Effects.NONE, cost=1):
    """An argument that was left out. Its routine is given the arguments before it."""

    routine: Routine


class Can(Typed, effects=Effects.NONE, cost=1, reads=(ROSTER,)):
    action: Routine
    arguments: tuple[Expression, ...]


# New pieces


class Copy(Typed, effects=Effects.CREATES, cost=200):
    original: Expression
    name: Expression


class Create(Typed, effects=Effects.CREATES, cost=200):
    """`values` go with `fields`, and are worked out before the name."""

    kind: Kind
    fields: tuple[Field, ...]
    values: tuple[Expression, ...]
    name: Expression


Expression = (
    Constant | ReadLocal | TheBattle | NamedPiece | SideNamed | ReadField | ReadDerived | OldValue
    | Lookup | ReadColumn
    | PlaceNamed | Reach | Sight
    | Binary | Negate | Compare | Not | And | Or | Choice | IsKind | HasCondition | JoinText
    | Narrow | Fit | Rank | Broken
    | MakeList | Range | AllOf | Index | Contains | Without | Each
    | MakeRecord | ReadMember | Update | OldPart
    | AskWhether | AskWhich
    | MakeDice | Roll | Pick
    | CallBuiltin | Call | DefaultArgument | Can
    | Copy | Create
)  # fmt: skip


# Statements


class Let(Located, effects=Effects.MAY_FAIL, cost=1):
    local: Local
    value: Expression


class Assign(Located, effects=Effects.MAY_FAIL, cost=1):
    local: Local
    value: Expression


class Store(Located, effects=Effects.WRITES, cost=12):
    owner: Expression
    field: Field
    value: Expression

    @property
    def writes(self) -> tuple[str, ...]:
        return (self.field.name,)


class Perform(Located, effects=Effects.MAY_FAIL, cost=1):
    """A call of an action or a step, on a line of its own."""

    call: Call


class Branch(NamedTuple):
    test: Expression
    body: Block


class If(Located, effects=Effects.NONE, cost=1):
    """`guards` marks the one that is the whole of a before or after trigger with a condition."""

    branches: tuple[Branch, ...]
    otherwise: Block = ()
    guards: bool = False


class For(Located, effects=Effects.METERED, cost=2):
    selection: Selection
    body: Block


class Say(Located, effects=Effects.SAYS, cost=100):
    value: Expression


class Discard(Located, effects=Effects.DISCARDS, cost=200):
    piece: Expression


class Lasting(NamedTuple):
    time: Expression
    clock: Clock


class NextTurn(NamedTuple):
    """With no `whose`, it is the bearer's."""

    edge: Edge
    whose: Expression | None


class Give(Located, effects=Effects.WRITES, cost=200):
    condition: Condition
    piece: Expression
    lasting: Lasting | None = None
    until: NextTurn | None = None

    @property
    def writes(self) -> tuple[str, ...]:
        return self.condition.writes


class Take(Located, effects=Effects.WRITES, cost=200):
    condition: Condition
    piece: Expression

    @property
    def writes(self) -> tuple[str, ...]:
        return self.condition.writes


class EndPhase(Located, effects=Effects.WRITES, cost=12):
    @property
    def writes(self) -> tuple[str, ...]:
        return (STAGE,)


class Require(Located, effects=Effects.MAY_FAIL, cost=1):
    """`relied_on` says that the lines below use what the test shows, and cannot run if it fails."""

    test: Expression
    message: Expression
    relied_on: bool = False
    is_worded: bool = False  # The rules give the message themselves.


class Ending(Located, effects=Effects.NONE, cost=1):
    """It leaves the routine."""


class Return(Ending, effects=Effects.NONE, cost=1):
    value: Expression


class Stop(Ending, effects=Effects.NONE, cost=1):
    pass


class Victory(Ending, effects=Effects.NONE, cost=1):
    side: Expression


class Draw(Ending, effects=Effects.NONE, cost=1):
    pass


# Statements of examples


class ExampleLine(Located, effects=Effects.MAY_FAIL, cost=1):
    """A line of an example is a command, with what follows its `rolled` and its `answered`."""

    statement: Statement
    rolls: tuple[Fraction | tuple[int, ...] | str, ...] = ()
    answers: tuple[Expression, ...] = ()

    @cached_property
    def children(self) -> tuple[Node, ...]:
        return (*self.answers, self.statement)


class Expect(Located, effects=Effects.MAY_FAIL, cost=1):
    test: Expression


class ExpectRefusal(Located, effects=Effects.MAY_FAIL, cost=1):
    can: Can
    by: tuple[str, ...]


class ExpectOutcome(Located, effects=Effects.MAY_FAIL, cost=1):
    """`outcome` is a side, the text "draw", or none."""

    outcome: Expression


# The statements that hold no block.
Line = (
    Let | Assign | Store | Perform | Say | Discard | Give | Take | EndPhase | Require
    | Return | Stop | Victory | Draw
    | ExampleLine | Expect | ExpectRefusal | ExpectOutcome
    | Broken
)  # fmt: skip
Statement = Line | If | For
Block = tuple[Statement, ...]
Node = Expression | Statement


def without_block(line: Line) -> Line:
    """Ends a `match` that goes into blocks, so that mypy finds any sort of block that it misses."""
    return line
