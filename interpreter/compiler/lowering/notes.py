"""What a statement may leave in a trace. Whatever reads a trace knows these, and no statement.

A formula or a rule is noted as itself. A note takes in all that was worked out for it.
"""

from ..program.declarations import Clock, Condition, Field, Local
from ..program.tree import Expression
from pennon.grammar.frozen import Frozen
from pennon.grammar.source import Span


class _Line(Frozen):
    span: Span


class Binding(_Line):
    """A variable is given a value, which is the note's."""

    local: Local
    value: Expression


class Write(_Line):
    """A field is given a value. The note's is the piece, the old value and the new."""

    field: Field
    value: Expression


class Requirement(_Line):
    """A test that must pass. The note's value is whether it did."""

    test: Expression


class Speech(_Line):
    """A text is said to the table, and is the note's value."""

    text: Expression


class Remark(_Line):
    """Something else is done to a piece, and is told as `SUBJECT: WORDS for TIME`.

    The note's value is False if nothing came of it, and the time if it has a `clock`. A what-if
    looks for changes in the `condition` that it brings to bear.
    """

    subject: Expression
    words: str
    clock: Clock | None = None
    condition: Condition | None = None


Note = Binding | Write | Requirement | Speech | Remark
