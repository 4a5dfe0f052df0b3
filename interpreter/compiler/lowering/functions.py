"""Names for the functions of a lowered program. Each is lowered when it is first needed."""

from collections.abc import Callable
from enum import Enum, auto

from ..program.declarations import Kind, RecordType, Routine
from .layout import Slot, Watch
from pennon.grammar.frozen import Frozen


class CallContext(Enum):
    PLAIN = auto()
    TESTING = auto()  # A constraint that only gives yes or no, for `can`.
    TACTIC = auto()  # Called from the tactic, so each action that it calls is a command.
    CHOOSING = auto()  # The same, but it gives the first that is in turn, and plays none.
    TELLING_ROLLS = auto()  # A define that gives its value paired with its natural rolls.


class _Name(Frozen):
    def __eq__(self, other: object) -> bool:
        return type(self) is type(other) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash(tuple(vars(self).values()))


class Body(_Name):
    """A routine's own statements."""

    routine: Routine
    manner: CallContext = CallContext.PLAIN


class Hook(_Name):
    """A before or after trigger."""

    routine: Routine
    manner: CallContext = CallContext.PLAIN


class Call(_Name):
    """An action or step, with its constraints and the triggers around it."""

    routine: Routine
    manner: CallContext = CallContext.PLAIN


class Allows(_Name):
    """Whether an action's constraints are met."""

    action: Routine


class Perform(_Name):
    """An outermost action, and all that it sets off. It is `cleared` if it is known to be legal.

    Unless it `advances`, the sequence of play stays where it is.
    """

    action: Routine
    cleared: bool = False
    advances: bool = True


class Command(_Name):
    """`Perform` and `Judge` with a budget of their own, for a tactic that does not pause.

    It is `cleared` if a `can` has only just tested the constraints.
    """

    action: Routine
    cleared: bool


class Settle(_Name):
    """Fires triggers until none is due, and then sees that every requirement holds."""


class Judge(_Name):
    """Gives the outcome."""


class Scan(_Name):
    """Fires a trigger for the first piece that it is due for, and gives the trigger or none."""

    watch: Watch


class Rearm(_Name):
    """Notices conditions that have turned false, before a firing can turn them true again."""


class Uphold(_Name):
    """Refuses the command if a piece breaks this requirement of its kind."""

    watch: Watch


class Setter(_Name):
    """Given a piece, a value and the cause, writes the field and gives its old value."""

    field: str


class Derived(_Name):
    """Works a derived field out by the piece's actual kind."""

    kind: Kind
    field: str


class Builder(_Name):
    """Makes a record from these fields, and the defaults of the rest."""

    record: RecordType
    given: tuple[str, ...]


class ReadFields(_Name):
    """Gives several fields of one piece."""

    kind: Kind
    fields: tuple[str, ...]


class Restorer(_Name):
    """Given a list of rows, each a piece and a value for each slot, puts the values back."""

    slots: tuple[Slot, ...]


class Helper(_Name):
    """What `write` writes, for these parts of the program: see `helpers`."""

    write: Callable[..., None]
    about: tuple[object, ...] = ()


class Untraced(_Name):
    """Another function, keeping no trace: nobody asks why the tactic chose as it did."""

    function: Body | Allows | Derived


Function = (
    Body | Hook | Call | Allows | Perform | Command | Settle | Judge | Scan | Rearm | Uphold
    | Setter | Derived | Builder | ReadFields | Restorer | Helper | Untraced
)  # fmt: skip
