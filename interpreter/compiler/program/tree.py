"""The typed tree: one class for each thing that a rule can say, with every name resolved.

A pass over it is a `match` that ends in `assert_never`, so that it cannot forget a node. Nodes are
compared by identity, which lets a trace say just where it was.
"""

from __future__ import annotations

from enum import StrEnum
from fractions import Fraction
from typing import TYPE_CHECKING, NamedTuple

from ...values.plain import Value
from .builtins import Builtin
from .types import Type
from pennon.grammar.editions import Edition
from pennon.grammar.frozen import Frozen
from pennon.grammar.source import Span

if TYPE_CHECKING:
    from .declarations import Clock, Condition, Field, Kind, Local, RecordType, Routine
    from .tables import Table


class Located(Frozen):
    span: Span


class Typed(Located):
    type: Type


# Values and names


class Constant(Typed):
    value: Value


class ReadLocal(Typed):
    local: Local
    natural: bool = False


class TheBattle(Typed):
    pass


class NamedPiece(Typed):
    """A piece or side that a formula typed at the prompt calls by its name."""

    name: str


class SideNamed(Typed):
    """Text, where a side is wanted."""

    name: Expression


class ReadField(Typed):
    owner: Expression
    field: Field


class ReadDerived(Typed):
    """`field` is as the owner's type declares it. The piece's actual kind picks the formula."""

    owner: Expression
    field: Field


class OldValue(Typed):
    """Within a `Store` such as `u.hp -= 1`, what the field holds so far."""

    field: Field


class Lookup(Typed):
    table: Table
    keys: tuple[Expression, ...]


class ReadColumn(Typed):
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


class Binary(Typed):
    """Arithmetic. By its type it may also pool dice, or join lists."""

    operator: Operator
    left: Expression
    right: Expression


class Negate(Typed):
    operand: Expression


class Compare(Typed):
    relation: Relation
    left: Expression
    right: Expression
    edition: Edition = Edition.CURRENT


class Not(Typed):
    operand: Expression


class And(Typed):
    operands: tuple[Expression, ...]


class Or(Typed):
    operands: tuple[Expression, ...]


class Choice(Typed):
    test: Expression
    then: Expression
    otherwise: Expression


class IsKind(Typed):
    piece: Expression
    kind: Kind


class HasCondition(Typed):
    piece: Expression
    condition: Condition


class Following(Typed):
    """The word after this one among `words`, and the first after the last."""

    operand: Expression
    words: tuple[str, ...]


class JoinText(Typed):
    parts: tuple[Expression, ...]


# What the checker adds, and nobody wrote


class Narrow(Typed):
    """A piece that a test has shown to be of this kind. That may since have stopped being so."""

    operand: Expression
    kind: Kind


class Fit(Typed):
    """A value that only play can show to be of this type. `purpose` says what it is for."""

    operand: Expression
    purpose: str


class Rank(Typed):
    """A word's place in its set, to compare or sort by."""

    operand: Expression
    words: tuple[str, ...]


class Broken(Typed):
    """Stands for a mistake. Its parts are kept so that their calls and rolls are still checked."""

    parts: tuple[Expression, ...] = ()


# Lists


class MakeList(Typed):
    items: tuple[Expression, ...]


class Range(Typed):
    low: Expression
    high: Expression


class AllOf(Typed):
    kind: Kind


class Index(Typed):
    items: Expression
    position: Expression


class Contains(Typed):
    item: Expression
    items: Expression
    edition: Edition = Edition.CURRENT


class Without(Typed):
    """The list, less the first item that equals this one."""

    items: Expression
    item: Expression
    edition: Edition = Edition.CURRENT


class Selection(Located):
    """`VARIABLE in SOURCE where TEST by KEYS`, as part of an `Each` or a `For`."""

    variable: Local
    source: Expression
    test: Expression | None
    keys: tuple[Expression, ...]


class Each(Typed):
    selection: Selection
    item: Expression


# Records, and parts of values


class MakeRecord(Typed):
    """`values` go with `fields`. The other fields take their defaults."""

    record: RecordType
    fields: tuple[Field, ...]
    values: tuple[Expression, ...]


class ReadMember(Typed):
    """A field of a record, stored or derived."""

    record: Expression
    field: Field


class Update(Typed):
    """The whole, with a new value at the end of a path of positions and records' fields.

    `u.weapons[1].count -= 1` is a `Store` of this, whose `whole` is the `OldValue`.
    """

    whole: Expression
    path: tuple[Expression | Field, ...]
    value: Expression


class OldPart(Typed):
    """Within the value of an `Update`, what is at the end of its path so far."""


# Questions


class AskWhether(Typed):
    asked: Expression
    question: Expression
    default: Expression


class AskWhich(Typed):
    asked: Expression
    question: Expression
    choices: Expression


# Dice


class MakeDice(Typed):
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


class Roll(Typed):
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


# Calls


class CallBuiltin(Typed):
    """Any but `following`, which has a node of its own."""

    builtin: Builtin
    arguments: tuple[Expression, ...]


class Call(Typed):
    """It has an argument for every parameter. `usual` marks a call of what was replaced."""

    routine: Routine
    arguments: tuple[Expression, ...]
    usual: bool = False


class DefaultArgument(Typed):
    """An argument that was left out. Its routine is given the arguments before it."""

    routine: Routine


class Can(Typed):
    action: Routine
    arguments: tuple[Expression, ...]


# New pieces


class Copy(Typed):
    original: Expression
    name: Expression


class Create(Typed):
    """`values` go with `fields`, and are worked out before the name."""

    kind: Kind
    fields: tuple[Field, ...]
    values: tuple[Expression, ...]
    name: Expression


Expression = (
    Constant | ReadLocal | TheBattle | NamedPiece | SideNamed | ReadField | ReadDerived | OldValue
    | Lookup | ReadColumn
    | Binary | Negate | Compare | Not | And | Or | Choice | IsKind | HasCondition | Following
    | JoinText
    | Narrow | Fit | Rank | Broken
    | MakeList | Range | AllOf | Index | Contains | Without | Each
    | MakeRecord | ReadMember | Update | OldPart
    | AskWhether | AskWhich
    | MakeDice | Roll
    | CallBuiltin | Call | DefaultArgument | Can
    | Copy | Create
)  # fmt: skip


# Statements


class Let(Located):
    local: Local
    value: Expression


class Assign(Located):
    local: Local
    value: Expression


class Store(Located):
    owner: Expression
    field: Field
    value: Expression


class Perform(Located):
    """A call of an action or a step, on a line of its own."""

    call: Call


class Branch(NamedTuple):
    test: Expression
    body: Block


class If(Located):
    """`guards` marks the one that is the whole of a before or after trigger with a condition."""

    branches: tuple[Branch, ...]
    otherwise: Block = ()
    guards: bool = False


class For(Located):
    selection: Selection
    body: Block


class Say(Located):
    value: Expression


class Discard(Located):
    piece: Expression


class Lasting(NamedTuple):
    time: Expression
    clock: Clock


class Give(Located):
    condition: Condition
    piece: Expression
    lasting: Lasting | None = None


class Take(Located):
    condition: Condition
    piece: Expression


class Require(Located):
    """`relied_on` says that the lines below use what the test shows, and cannot run if it fails."""

    test: Expression
    message: Expression
    relied_on: bool = False


class Return(Located):
    value: Expression


class Stop(Located):
    pass


class Victory(Located):
    side: Expression


class Draw(Located):
    pass


# Statements of examples


class ExampleLine(Located):
    """A line of an example is a command, with what follows its `rolled` and its `answered`."""

    statement: Statement
    rolls: tuple[Fraction | tuple[int, ...], ...] = ()
    answers: tuple[Expression, ...] = ()


class Expect(Located):
    test: Expression


class ExpectRefusal(Located):
    can: Can
    by: tuple[str, ...]


class ExpectOutcome(Located):
    """`outcome` is a side, the text "draw", or none."""

    outcome: Expression


Statement = (
    Let | Assign | Store | Perform | If | For | Say | Discard | Give | Take | Require
    | Return | Stop | Victory | Draw
    | ExampleLine | Expect | ExpectRefusal | ExpectOutcome
    | Broken
)  # fmt: skip
Block = tuple[Statement, ...]
Node = Expression | Statement

Ending = Return | Stop | Victory | Draw
