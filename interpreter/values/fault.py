"""What goes wrong while rules run. The machine adds the place before anyone sees it."""

from collections.abc import Iterator
from contextlib import contextmanager

from pennon.grammar.diagnostics import Code, problem
from pennon.grammar.source import Span


class Fault(Exception):
    def __init__(self, title: str, hint: str = "") -> None:
        super().__init__(title)
        self.title, self.hint = title, hint


class NotInBattle(Fault):
    def __init__(self, name: str) -> None:
        super().__init__(f"{name} is not in the battle")
        self.name = name


@contextmanager
def faults_at(span: Span | None) -> Iterator[None]:
    """A fault in reading a value is an error at the place where that was written."""
    try:
        yield
    except Fault as fault:
        raise problem(Code.BAD_VALUE, fault.title, span, fault.hint) from None
