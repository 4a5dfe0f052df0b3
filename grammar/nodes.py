"""Syntax nodes: what a rule file says, before anything is known about its names."""

from __future__ import annotations

from collections.abc import Iterator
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
    parts: tuple[str | Node, ...]


class Dice(Node):
    count: Node
    sides: Node


class Attribute(Node):
    owner: Node
    name: Name


class Argument(Node):
    name: Name | None
    value: Node


class Call(Node):
    name: Name
    arguments: tuple[Argument, ...]


class Operation(Node):
    """Any operator. Those without a sign of their own are `negate`, `index`, `list` and `if`."""

    operator: str
    operands: tuple[Node, ...]


class Is(Node):
    value: Node
    name: Name


class Selection(Node):
    variable: Name
    source: Node
    condition: Node | None
    order: tuple[Node, ...]


class Each(Node):
    item: Node
    selection: Selection


class All(Node):
    kind: Name


class Roll(Node):
    """`keep` and `counting` pair their word (`highest`, `more`...) with their number."""

    dice: Node
    faces: bool = False
    keep: tuple[str, Node] | None = None
    exploding: bool = False
    through: Name | None = None
    counting: tuple[str, Node] | None = None
    label: Text | None = None


class Can(Node):
    call: Call


class Copy(Node):
    original: Node
    name: Node


class Create(Node):
    call: Call
    name: Node


class TypeName(Node):
    """`form` is `named`, `whole`, `yes or no`, `one of`, `list` or `optional`."""

    form: str
    names: tuple[Name, ...] = ()
    item: TypeName | None = None


# Statements

Block = tuple[Node, ...]


class Let(Node):
    name: Name
    type: TypeName | None
    value: Node


class Assign(Node):
    """`operator` is `=`, `+`, `-`, `*`, `/`, `add` or `remove`."""

    target: Node
    operator: str
    value: Node


class Simple(Node):
    """`say`, `discard`, `return`, `stop`, `victory`, `draw` or `expect`, and what follows it."""

    word: str
    value: Node | None = None


class If(Node):
    branches: tuple[tuple[Node, Block], ...]
    otherwise: Block


class For(Node):
    selection: Selection
    body: Block


class Require(Node):
    condition: Node
    message: Text | None


class Given(Node):
    name: Name
    call: Call


class ExpectRefusal(Node):
    call: Call
    by: tuple[Name, ...]


class ExpectOutcome(Node):
    verdict: Simple | None


class Scripted(Node):
    """A line of an example with its dice: each is a called value, or the faces."""

    statement: Node
    rolls: tuple[Fraction | tuple[int, ...], ...]


# Members of kinds, word sets and tables. `verb` is empty, `replace`, `remove` or `extend`.


class Field(Node):
    """A stored field has a type; a derived one has a formula."""

    verb: str
    name: Name
    type: TypeName | None = None
    default: Node | None = None
    formula: Block | None = None
    description: str = ""


class WordLine(Node):
    verb: str
    words: tuple[Name, ...]


class MoreWords(Node):
    name: Name
    lines: tuple[WordLine, ...]


class Show(Node):
    verb: str
    names: tuple[Name, ...]


class Warn(Node):
    condition: Node
    message: Text


class Key(Node):
    """`form` is `range`, `word`, `text`, `yes or no`, `otherwise` or `each`.

    A range's missing end is open. `each` keeps its stride in `low`, or none for doubling.
    """

    form: str
    low: Fraction | None = None
    high: Fraction | None = None
    word: str = ""


class Row(Node):
    verb: str
    keys: tuple[Key, ...]
    results: tuple[Node, ...]


class Parameter(Node):
    name: Name
    type: TypeName
    default: Node | None


# Top-level parts


class Declaration(Node):
    """`sort` is the word that opens it: `kind`, `action` and so on."""

    sort: str
    name: Name
    description: str = ""
    verb: str = ""


class Kind(Declaration):
    role: str = ""
    parent: Name | None = None
    members: Block = ()


class Words(Declaration):
    lines: tuple[WordLine, ...] = ()


class Table(Declaration):
    keys: tuple[Name, ...] = ()
    results: tuple[Name, ...] = ()
    rows: tuple[Row, ...] = ()


class Rule(Declaration):
    """Anything with a body.

    A trigger's `moment` is `when`, `before`, `after`, `start` or `export`.
    """

    body: Block = ()
    parameters: tuple[Parameter, ...] = ()
    on: tuple[Name, ...] = ()
    moment: str = ""
    condition: Node | None = None
    once: bool = False
    ahead_of: Name | None = None


class Header(Node):
    title: str = ""
    description: str = ""
    extends: tuple[Name, ...] = ()
    from_start: Span | None = None
