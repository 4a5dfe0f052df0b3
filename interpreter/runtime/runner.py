"""Links generated functions together, meters their work, and says where they went wrong."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from traceback import walk_tb
from typing import Any

from ...grammar import limits
from ...grammar.diagnostics import Code, Diagnostic, PennonError
from ..backends.python.compiler import compiled
from ..backends.python.writer import Key
from ..lowering.mode import Mode
from ..program.declarations import Program, Routine
from ..program.tables import Table
from ..values.fault import Fault
from ..values.plain import joined_text
from . import support
from .trace import Log

_MOST_REMEMBERED_KEYS = 10_000


class _Answers(dict[Any, Any]):
    """A table's results so far, so that a look-up is usually a plain indexing."""

    def __init__(self, table: Table, spend: Callable[[int], None]) -> None:
        self.table, self.spend = table, spend

    def __missing__(self, key: Any) -> Any:
        self.spend(20 * len(self.table.rows))
        result = self.table.look_up(key if len(self.table.keys) > 1 else [key])[1]
        if len(self) < _MOST_REMEMBERED_KEYS:
            self[key] = result
        return result


class Runner:
    """`names` is the generated code's whole world. Its `W` is the work left to this command."""

    def __init__(self, program: Program, mode: Mode) -> None:
        self.program, self.mode = program, mode
        self.compiled = compiled(program, mode)
        self.plan = self.compiled.plan
        self.names: dict[str, Any] = {**support.HELPERS, "W": limits.WORK, "BUDGET": limits.WORK}
        self.log: Log = []
        self._linked: dict[Key, Any] = {}
        self.offer(self.overworked, self.measure, self.weigh, self.text)

    def offer(self, *methods: Callable[..., Any]) -> None:
        self.names.update({method.__name__: method for method in methods})

    def function(self, purpose: str, subject: Any = None, manner: str = "") -> Callable[..., Any]:
        key = Key(purpose, subject, manner)
        if key not in self._linked:
            unit = self.compiled.unit(key)
            for name, used in unit.uses.items():
                if name not in self.names:
                    self.names[name] = self._stand_in(used) if isinstance(used, Key) else used
            exec(unit.code, self.names)
            self._linked[key] = self.names[self.compiled.names.function(key)]
        function: Callable[..., Any] = self._linked[key]
        return function

    def _stand_in(self, key: Key) -> Any:
        if key.purpose == "table":
            return _Answers(key.subject, self.spend)
        return lambda *arguments: self.function(*key)(*arguments)

    def evaluate(self, routine: Routine, *arguments: Any) -> Any:
        self.spend(self.plan.routine_cost(routine))
        return self.function("body", routine)(*arguments)

    def look(self, routine: Routine, *arguments: Any) -> Any:
        """Work something out, and leave no trace of it."""
        start = len(self.log)
        try:
            return self.evaluate(routine, *arguments)
        finally:
            del self.log[start:]

    # The work budget

    def refill(self) -> None:
        self.names["W"] = self.names["BUDGET"]

    def spend(self, work: int) -> None:
        self.names["W"] -= work
        if self.names["W"] < 0:
            self.overworked()

    def overworked(self) -> None:
        title = "this is past the limit on work for one command, or for one round of the tactic"
        raise Fault(title, "look for loops within loops, or very many dice")

    def measure(self, items: tuple[Any, ...]) -> None:
        if len(items) > limits.LIST_LENGTH:
            raise support.too_long()
        self.spend(len(items))

    def weigh(self, items: tuple[Any, ...]) -> int:
        """Like `measure`, counting the items of inner lists and the length of texts."""
        size = len(items)
        self.spend(5 * size)
        for item in items:
            size += (
                self.weigh(item)
                if type(item) is tuple
                else len(item) // 10
                if type(item) is str
                else 0
            )
            if size > limits.LIST_LENGTH:
                raise support.too_long()
        return size

    def text(self, *parts: Any) -> str:
        text = joined_text(*parts)
        self.spend(len(text))
        return text

    @contextmanager
    def explaining_faults(self) -> Iterator[None]:
        """Turn whatever goes wrong in the rules into an error that says where."""
        try:
            yield
        except Fault as fault:
            raise self._placed(fault, fault.title, fault.hint) from None
        except ZeroDivisionError as error:
            raise self._placed(error, "this divides by zero", "") from None

    def _placed(self, error: Exception, title: str, hint: str) -> PennonError:
        span, rule = None, None
        for frame, line in walk_tb(error.__traceback__):
            if frame.f_globals is self.names and (
                unit := self.compiled.units.get(frame.f_code.co_name)
            ):
                span, rule = unit.spans[line - 1] or span, unit.routine or rule
        if rule and rule.sort not in ("formula", "example"):
            title += f", in {rule.title}"
        return PennonError(Diagnostic(Code.RULE_FAILED, title, span, hint))
