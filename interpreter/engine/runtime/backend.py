"""What the machine needs of a back end."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, Protocol

from ...compiler.lowering.functions import Function
from ...compiler.lowering.layout import Layout
from ...compiler.lowering.mode import Mode
from ...compiler.lowering.primitives import Service
from ...compiler.program.declarations import Routine
from pennon.grammar.source import Span

Memory = dict[str, Any]  # The value of each `Global`, by its name.


class Frame(NamedTuple):
    """A rule that was running, and how far it had got."""

    routine: Routine
    span: Span


class Linked(Protocol):
    """A program's functions, working on one battle's memory."""

    def function(self, function: Function) -> Callable[..., Any]:
        """One that pauses gives an iterator of its pauses."""

    def trail(self, error: BaseException) -> list[Frame]:
        """The rules that were running when this was raised, outermost first."""


class Backend(Protocol):
    layout: Layout
    mode: Mode

    def link(self, memory: Memory, services: Mapping[Service, Callable[..., object]]) -> Linked: ...
