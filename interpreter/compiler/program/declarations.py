"""What a checked game declares: its kinds, routines and triggers.

Lowering, the explanations and the rulebook all work from this, never from the syntax.
"""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from ...values.boards import BoardSort
from ...values.conditions import Alteration
from ...values.records import Shape
from ..sources.layers import Stack
from ..sources.overlay import Part
from . import tree
from .node import CONDITIONS
from .types import BROKEN, NOTHING, Type, Words, is_place
from pennon.grammar.diagnostics import Diagnostic
from pennon.grammar.nodes import Moment
from pennon.grammar.source import Span

if TYPE_CHECKING:
    from .sequence import SequenceOfPlay
    from .tables import Table


PLACE_FIELDS = ("name", "column", "row", "neighbours", "pieces")


class Sort(StrEnum):
    """What a routine is. Those up to `EXAMPLE` are parts of a file, under the same word."""

    DEFINE = "define"
    ACTION = "action"
    STEP = "step"
    CONSTRAINT = "constraint"
    TRIGGER = "trigger"
    OUTCOME = "outcome"
    TACTIC = "tactic"
    HEADLINE = "headline"
    EXAMPLE = "example"
    DERIVED = "derived"
    DEFAULT = "default"
    REQUIRE = "require"  # A line of a kind.
    WARNING = "warn"  # A line of a kind. Its body is a `Require` of the opposite of its test.
    CONDITION = "condition"  # What a `when` trigger watches for.
    CHOICES = "choices"  # What a parameter may be.
    CLOCK = "clock"
    MODIFIER = "modifier"  # The right-hand side of a line of a condition.
    SEQUENCE = "sequence"
    PHASE = "phase"  # Its bookkeeping.
    TURN_TEST = "turn test"  # A phase's WHO or `until`, or a loop's `where`.
    ORDER = "order"  # Who has a turn in a loop.
    PREFERENCE = "preference"
    FORMULA = "formula"  # Typed at the prompt.


@dataclass(eq=False)
class Local:
    """A parameter, a `let` or a loop's variable.

    A parameter's `default` and its list of `choices` are worked out from the parameters before it.
    A `let` of a roll has a `natural` if a rule reads it: the roll without any one-off modifier.
    """

    name: str
    type: Type
    span: Span
    default: Routine | None = None
    choices: Routine | None = None
    reassigned: bool = False
    natural: Local | None = None


@dataclass(eq=False, repr=False)
class Routine:
    """Anything that runs."""

    sort: Sort
    name: str
    span: Span
    description: str = ""
    parameters: list[Local] = field(default_factory=list)
    body: tree.Block = ()
    result: Type = NOTHING
    constraints: list[Routine] = field(default_factory=list)
    before: list[Routine] = field(default_factory=list)
    after: list[Routine] = field(default_factory=list)
    referee: bool = False  # An action that is the referee's correction, and no piece's doing.

    @property
    def title(self) -> str:
        """What a message calls it."""
        match self.sort:
            case Sort.TACTIC | Sort.OUTCOME | Sort.HEADLINE | Sort.SEQUENCE:
                return f"the {self.sort}"
            case Sort.ORDER:
                return "the order of turns"
            case Sort.TURN_TEST:
                return f"phase `{self.name}`" if self.name else "the order of turns"
            case Sort.PREFERENCE:
                return f"`prefer {self.name}`"
            case Sort.DEFAULT:
                return f"a default of `{self.name}`"
            case Sort.REQUIRE:
                return f"a requirement of `{self.name}`"
            case Sort.WARNING:
                return f"a warning of `{self.name}`"
            case Sort.CHOICES:
                return f"the choices for `{self.name}`"
            case Sort.CONSTRAINT if self.holds_to_choices:
                return f"the choices of `{self.name}`"
            case Sort.MODIFIER:
                return f"condition `{self.name}`"
            case Sort.CONDITION:
                return f"trigger `{self.name}`"
        return f"{self.sort} `{self.name}`"

    @property
    def holds_to_choices(self) -> bool:
        """Whether it is the constraint that an action's `in CHOICES` make, which nobody wrote."""
        choices = [it.choices.span for it in self.parameters if it.choices]
        return bool(choices) and [line.span for line in self.body] == choices

    @property
    def expression(self) -> tree.Expression:
        """What a routine of one line works out: a default, a condition or a kind's requirement."""
        line = self.body[0]
        assert isinstance(line, tree.Return | tree.Require)
        return line.value if isinstance(line, tree.Return) else line.test

    @cached_property
    def test_alone(self) -> Routine:
        """A kind's `require` or `warn` line as a formula that says whether all is well."""
        return self.giving(self.expression)

    def giving(self, value: tree.Expression) -> Routine:
        """A formula with the same name and parameters."""
        body = (tree.Return(value.span, value),)
        return Routine(self.sort, self.name, self.span, "", self.parameters, body)

    def split_hook(self) -> tuple[tree.Expression | None, tree.Block]:
        """A before or after trigger's condition, if it has one, and what it then does."""
        first = self.body[0] if self.body else None
        if isinstance(first, tree.If) and first.guards:
            return first.branches[0]
        return None, self.body


@dataclass(eq=False, repr=False)
class Field:
    """`routine` is a derived field's formula, or a stored field's default.

    A `secret` list is seen only by its own side, and the battle's by none.
    """

    name: str
    span: Span
    owner: Kind | RecordType
    derived: bool = False
    declared: Type = BROKEN
    routine: Routine | None = None
    description: str = ""
    reads: tuple[str, ...] = ()  # Of a built-in field that is worked out from others.
    secret: bool = False

    @property
    def type(self) -> Type:
        return self.routine.result if self.derived and self.routine else self.declared

    @property
    def built_in(self) -> bool:
        if not isinstance(self.owner, Kind):
            return False
        return self.name in (PLACE_FIELDS if self.owner.is_place else ("name", "side"))


@dataclass(eq=False, repr=False)
class Kind:
    """`fields`, `requires` and `warnings` include what it inherits."""

    name: str
    span: Span
    description: str = ""
    parent: Kind | None = None
    abstract: bool = False
    is_place: bool = False
    children: list[Kind] = field(default_factory=list)
    fields: dict[str, Field] = field(default_factory=dict)
    shown: list[str] = field(default_factory=list)
    requires: list[Routine] = field(default_factory=list)
    warnings: list[Routine] = field(default_factory=list)

    @property
    def lineage(self) -> list[Kind]:
        return [self, *self.parent.lineage] if self.parent else [self]

    @property
    def family(self) -> list[Kind]:
        """This kind and all that descend from it."""
        return [self, *(kind for child in self.children for kind in child.family)]

    @property
    def can_act(self) -> bool:
        """As pieces and sides can."""
        return self.name != "battle" and not self.is_place

    def is_a(self, other: Kind) -> bool:
        return self is other or (self.parent is not None and self.parent.is_a(other))

    def versions(self, name: str) -> list[Field]:
        """Each form that the field takes in this kind's family."""
        return list(dict.fromkeys(kind.fields[name] for kind in self.family if name in kind.fields))

    def formulas(self, name: str) -> list[Routine]:
        return [version.routine for version in self.versions(name) if version.routine]

    @cached_property
    def stored(self) -> list[Field]:
        fixed = PLACE_FIELDS if self.is_place else ("name",)
        return [it for it in self.fields.values() if not it.derived and it.name not in fixed]


@dataclass(eq=False, repr=False)
class RecordType:
    """The formulas and defaults of its fields take the record as `self`."""

    name: str
    span: Span
    description: str = ""
    fields: dict[str, Field] = field(default_factory=dict)

    @cached_property
    def stored(self) -> list[Field]:
        return [it for it in self.fields.values() if not it.derived]

    @cached_property
    def shape(self) -> Shape:
        return Shape(self.name, tuple(it.name for it in self.stored))


class Clock(NamedTuple):
    """`routine` gives the time. `plural` is its name too, if the rules give no other."""

    name: str
    plural: str
    span: Span
    description: str
    routine: Routine


class ConditionLine(NamedTuple):
    """`operand` takes the piece as `self`."""

    span: Span
    field: str
    alteration: Alteration
    operand: Routine


@dataclass(eq=False, repr=False)
class Condition:
    """`lines` holds, for each kind, those that change a field which it has.

    `unfit` says why a kind cannot be given it: it has such a field, and the change cannot be made.
    """

    name: str
    span: Span
    description: str = ""
    lines: dict[Kind, list[ConditionLine]] = field(default_factory=dict)
    unfit: dict[Kind, str] = field(default_factory=dict)

    @property
    def writes(self) -> tuple[str, ...]:
        """The fields that giving or taking it may change."""
        return CONDITIONS, *(it.field for lines in self.lines.values() for it in lines)


@dataclass(eq=False, repr=False)
class Trigger:
    """`kind` is what it watches, one at a time. A hook's routines hang on what it hooks."""

    name: str
    span: Span
    description: str
    moment: Moment
    once: bool
    kind: Kind
    routine: Routine
    condition: Routine | None = None
    on: list[Routine] = field(default_factory=list)


@dataclass(eq=False, repr=False)
class Program:
    stack: Stack
    piece: Kind
    battle: Kind
    side: Kind
    main: Kind | None = None
    board: BoardSort | None = None
    place: Kind | None = None  # With a board. It is not among `all_kinds`, which have rosters.
    kinds: dict[str, Kind] = field(default_factory=dict)
    records: dict[str, RecordType] = field(default_factory=dict)
    clocks: dict[str, Clock] = field(default_factory=dict)
    conditions: dict[str, Condition] = field(default_factory=dict)
    word_sets: dict[str, Words] = field(default_factory=dict)
    words: dict[str, list[Words]] = field(default_factory=dict)
    tables: dict[str, Table] = field(default_factory=dict)
    defines: dict[str, Routine] = field(default_factory=dict)
    procedures: dict[str, Routine] = field(default_factory=dict)
    triggers: list[Trigger] = field(default_factory=list)
    outcome: Routine | None = None
    sequence: SequenceOfPlay | None = None
    tactic: Routine | None = None
    headline: Routine | None = None
    routines: list[Routine] = field(default_factory=list)
    parts: list[Part] = field(default_factory=list)
    warnings: list[Diagnostic] = field(default_factory=list)

    @cached_property
    def actions(self) -> dict[str, Routine]:
        return {name: it for name, it in self.procedures.items() if it.sort == "action"}

    @property
    def plays_by_sequence(self) -> bool:
        """Whether the computer takes a decision at a time, and not a round of the tactic."""
        return self.sequence is not None and not (self.sequence.loose and self.tactic)

    @cached_property
    def tactic_opening(self) -> tuple[Routine, Routine] | None:
        """With no sequence: the action that always opens the tactic, and the rest of it."""
        lines = self.tactic.body if self.tactic and not self.sequence else ()
        first = next((it for it in lines if not isinstance(it, tree.Let)), None)
        if (
            self.tactic
            and isinstance(first, tree.Perform)
            and first.call.routine.sort is Sort.ACTION
        ):
            rest = tuple(it for it in lines if it is not first)
            return first.call.routine, replace(self.tactic, body=rest)
        return None

    def tactic_for(self, mid_round: bool | None) -> Routine:
        assert self.tactic
        return self.tactic_opening[1] if mid_round and self.tactic_opening else self.tactic

    @property
    def times_turns(self) -> bool:
        """Whether a condition can last until someone's next turn."""
        return bool(self.sequence and self.sequence.loops and not self.sequence.loose)

    @property
    def plays_unattended(self) -> bool:
        return bool(self.sequence or self.tactic)

    @cached_property
    def all_kinds(self) -> list[Kind]:
        return [self.battle, self.side, *self.piece.family]

    @cached_property
    def kinds_with_fields(self) -> list[Kind]:
        return [*self.all_kinds, self.place] if self.place else self.all_kinds

    @cached_property
    def stands_at(self) -> dict[Kind, str]:
        """Of each kind that has one, the field that says where a piece stands."""
        fields = ((kind, it) for kind in self.piece.family for it in reversed(kind.stored))
        return {kind: it.name for kind, it in fields if is_place(it.declared)}

    @cached_property
    def playable_kinds(self) -> dict[str, Kind]:
        return {kind.name: kind for kind in self.piece.family if not kind.abstract}
