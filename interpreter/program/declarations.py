"""A checked program: every name is resolved and every expression has a type.

The engine, the explanations and the rulebook all work from this, never from the syntax.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

from ...grammar.diagnostics import Diagnostic
from ...grammar.source import Span
from ..sources.layers import Stack
from ..sources.overlay import Part
from .types import BROKEN, NOTHING, Type, Words

if TYPE_CHECKING:
    from .tables import Table


class Op:
    """One expression or statement. `code` says what `args` and `ref` hold.

    Expressions (args; ref):
        const (; value)              local (; Local)            battle ()
        field, derived (owner; Field)                           column (row; index)
        + - * / % == != < <= > >= in .. index (left, right)     negate, not (operand)
        and, or, list, text (operands...)                       choice (test, then, otherwise)
        is, narrow (value; Kind)     fit (value; what it is for) rank (word; words in order)
        all (; Kind)                 each (selection, item)     side_named (text)
        selection (source, test, keys...; Local)                dice (count, sides)
        roll (dice, keep, threshold, label, subject; RollForm)  lookup (keys...; Table)
        builtin (arguments...; name) call, can (arguments...; Routine)
        usual (arguments...; Routine) default (; Routine)       copy (original, name)
        create (name, values...; (Kind, fields))

    Statements:
        let, assign (value; Local)   store (owner, value; Field) do (expression)
        block (statements...)        if (test, block, ..., block) for (selection, block)
        say, discard, return, victory (value)   stop, draw ()   require (test, message)

    In a `store`, `old` is the field's value before; `without` (list, item) drops an item.
    """

    __slots__ = ("args", "code", "ref", "span", "type")

    def __init__(
        self, code: str, span: Span, type_: Type = NOTHING, *args: Op, ref: Any = None
    ) -> None:
        self.code, self.span, self.type, self.args, self.ref = code, span, type_, args, ref

    def walk(self) -> Iterator[Op]:
        waiting = [self]
        while waiting:
            op = waiting.pop()
            yield op
            waiting += reversed(op.args)


def const(value: Any, type_: Type, span: Span) -> Op:
    return Op("const", span, type_, ref=value)


def broken(span: Span, *parts: Op) -> Op:
    """Stands for a mistake. Its parts are kept so that their calls and rolls are still checked."""
    return Op("const", span, BROKEN, *parts)


@dataclass(frozen=True)
class RollForm:
    listed: bool
    keep: str
    exploding: bool
    through: Table | None
    counting: str


@dataclass(eq=False)
class Local:
    """A parameter, a `let` or a loop's variable."""

    name: str
    type: Type
    span: Span
    default: Routine | None = None
    reassigned: bool = False


@dataclass(eq=False, repr=False)
class Routine:
    """Anything that runs. `sort` is a part's own word, or `derived`, `default`, `require`,
    `condition` (of a trigger) or `formula` (typed at the prompt)."""

    sort: str
    name: str
    span: Span
    description: str = ""
    parameters: list[Local] = field(default_factory=list)
    body: tuple[Op, ...] = ()
    result: Type = NOTHING
    constraints: list[Routine] = field(default_factory=list)
    before: list[Routine] = field(default_factory=list)
    after: list[Routine] = field(default_factory=list)

    @property
    def expression(self) -> Op:
        """What a routine of one line works out: a default, a condition or a kind's requirement."""
        return self.body[0].args[0]

    def split_hook(self) -> tuple[Op | None, tuple[Op, ...]]:
        """A before or after trigger's condition, if it has one, and what it then does."""
        if self.body and self.body[0].code == "if" and self.body[0].ref == "hook":
            test, block, _ = self.body[0].args
            return test, block.args
        return None, self.body

    def walk(self) -> Iterator[Op]:
        for statement in self.body:
            yield from statement.walk()


@dataclass(eq=False, repr=False)
class Field:
    """`routine` is a derived field's formula, or a stored field's default."""

    name: str
    span: Span
    owner: Kind
    derived: bool = False
    declared: Type = BROKEN
    routine: Routine | None = None
    description: str = ""

    @property
    def type(self) -> Type:
        return self.routine.result if self.derived and self.routine else self.declared

    @property
    def built_in(self) -> bool:
        return self.name in ("name", "side")


@dataclass(eq=False, repr=False)
class Kind:
    """`fields` and `requires` include what it inherits."""

    name: str
    span: Span
    description: str = ""
    parent: Kind | None = None
    abstract: bool = False
    children: list[Kind] = field(default_factory=list)
    fields: dict[str, Field] = field(default_factory=dict)
    shown: list[str] = field(default_factory=list)
    requires: list[Routine] = field(default_factory=list)

    @property
    def lineage(self) -> list[Kind]:
        return [self, *self.parent.lineage] if self.parent else [self]

    @property
    def family(self) -> list[Kind]:
        """This kind and all that descend from it."""
        return [self, *(kind for child in self.children for kind in child.family)]

    def is_a(self, other: Kind) -> bool:
        return self is other or (self.parent is not None and self.parent.is_a(other))

    def versions(self, name: str) -> list[Field]:
        """Each form that the field takes in this kind's family."""
        return list(dict.fromkeys(kind.fields[name] for kind in self.family if name in kind.fields))

    @cached_property
    def stored(self) -> list[Field]:
        return [f for f in self.fields.values() if not f.derived and f.name != "name"]


@dataclass(eq=False, repr=False)
class Trigger:
    """`kind` is what it watches, one at a time. A hook's routines hang on what it hooks."""

    name: str
    span: Span
    description: str
    moment: str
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
    kinds: dict[str, Kind] = field(default_factory=dict)
    word_sets: dict[str, Words] = field(default_factory=dict)
    words: dict[str, list[Words]] = field(default_factory=dict)
    tables: dict[str, Table] = field(default_factory=dict)
    defines: dict[str, Routine] = field(default_factory=dict)
    procedures: dict[str, Routine] = field(default_factory=dict)
    triggers: list[Trigger] = field(default_factory=list)
    outcome: Routine | None = None
    tactic: Routine | None = None
    routines: list[Routine] = field(default_factory=list)
    parts: list[Part] = field(default_factory=list)
    warnings: list[Diagnostic] = field(default_factory=list)

    @cached_property
    def actions(self) -> dict[str, Routine]:
        return {name: it for name, it in self.procedures.items() if it.sort == "action"}

    @cached_property
    def all_kinds(self) -> list[Kind]:
        return [self.battle, self.side, *self.piece.family]

    @cached_property
    def playable_kinds(self) -> dict[str, Kind]:
        return {kind.name: kind for kind in self.piece.family if not kind.abstract}
