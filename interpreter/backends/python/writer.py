"""The pen that generated functions are written with.

Nothing a user wrote becomes code. Names are numbered, and every word, text and large number is
reached through a table of constants; `Writer.finish` refuses code with so much as a quote in it.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from types import CodeType
from typing import Any, NamedTuple

from ....grammar.diagnostics import Code, problem
from ....grammar.source import Span
from ...lowering.mode import Mode
from ...lowering.plan import Plan
from ...program.declarations import Local, Routine
from ...program.legacy import Op

_PLAIN_CODE = re.compile(r"[A-Za-z0-9_ \n()\[\].,:=<>!+\-*/%]*")


class Key(NamedTuple):
    """Names one generated function: what it does, to what, and in which manner."""

    purpose: str
    subject: Any = None
    manner: str = ""


class Line(NamedTuple):
    depth: int
    code: str
    span: Span | None


@dataclass(frozen=True)
class Unit:
    """`uses` maps each name that the code needs to its constant, or to a function's `Key`."""

    code: CodeType
    source: str
    uses: dict[str, Any]
    spans: list[Span | None]
    routine: Routine | None


class Names:
    """Numbers the functions of one compiled program, and its constants."""

    def __init__(self) -> None:
        self.functions: dict[Key, str] = {}
        self.constants = 0

    def function(self, key: Key) -> str:
        return self.functions.setdefault(key, f"f{len(self.functions)}")


def is_atom(code: str) -> bool:
    return code.isalnum()


class Writer:
    """A method named `on_CODE` writes that sort of op, and returns the Python for its value.

    It may first write statements; `operands` keeps the order of evaluation when it does.
    """

    def __init__(self, plan: Plan, mode: Mode, names: Names, key: Key) -> None:
        self.plan, self.mode, self.names, self.key = plan, mode, names, key
        self.tracing, self.fast = mode is Mode.TABLE, mode is Mode.SIMULATION
        self.commanding = key.manner == "commanding"
        self.routine = key.subject if isinstance(key.subject, Routine) else None
        self.in_example = self.routine is not None and self.routine.sort == "example"
        self.span = self.routine.span if self.routine else None
        self.lines: list[Line] = []
        self.depth = 1
        self.uses: dict[str, Any] = {}
        self.locals: dict[Local, str] = {}
        self.temporaries = 0

    def write(self, code: str) -> None:
        self.lines.append(Line(self.depth, code, self.span))

    @contextmanager
    def block(self, opening: str) -> Iterator[None]:
        self.write(opening + ":")
        self.depth += 1
        count = len(self.lines)
        yield
        if len(self.lines) == count:
            self.write("pass")
        self.depth -= 1

    def fresh(self) -> str:
        self.temporaries += 1
        return f"t{self.temporaries}"

    def temporary(self, code: str) -> str:
        name = self.fresh()
        self.write(f"{name} = {code}")
        return name

    def atom(self, code: str) -> str:
        return code if is_atom(code) else self.temporary(code)

    def local(self, local: Local) -> str:
        if local not in self.locals:
            self.locals[local] = self.fresh()
        return self.locals[local]

    @contextmanager
    def bound(self, parameters: Sequence[Local], arguments: Sequence[str]) -> Iterator[None]:
        """Write another routine's ops in place, with these values for its parameters."""
        outer = self.locals
        self.locals = {
            local: self.temporary(code) if local.reassigned else self.atom(code)
            for local, code in zip(parameters, arguments, strict=False)
        }
        yield
        self.locals = outer

    def constant(self, value: Any) -> str:
        if value is None or isinstance(value, bool):
            return str(value)
        if isinstance(value, int):
            return f"{value:d}" if value >= 0 else f"({value:d})"
        self.names.constants += 1
        name = f"k{self.names.constants}"
        self.uses[name] = value
        return name

    def function(self, purpose: str, subject: Any = None, manner: str = "") -> str:
        key = Key(purpose, subject, manner)
        self.uses[name := self.names.function(key)] = key
        return name

    def aside(self, write: Callable[[], str]) -> tuple[list[Line], str]:
        """Write something without placing it yet."""
        outer = self.lines, self.depth
        self.lines, self.depth = [], 0
        code = write()
        lines, (self.lines, self.depth) = self.lines, outer
        return lines, code

    def place(self, lines: list[Line]) -> None:
        self.lines += [Line(self.depth + line.depth, line.code, line.span) for line in lines]

    def bare(self, op: Op) -> str:
        code: str = getattr(self, f"on_{_SIGNS.get(op.code, op.code)}")(op)
        return code

    def value(self, op: Op) -> str:
        if not self.tracing or op.code in _UNTRACED:
            return self.bare(op)
        lines, code = self.aside(lambda: self.bare(op))
        start = self.mark() if lines else "len(L)"
        self.place(lines)
        return self.noted(op, start, code)

    def mark(self) -> str:
        """Where the trace stands now: what is noted from here on belongs to the next note."""
        return self.temporary("len(L)") if self.tracing else "0"

    def forget_since(self, start: str) -> None:
        if self.tracing:
            self.write(f"del L[{start}:]")

    def noted(self, site: object, start: str, code: str) -> str:
        return f"N({self.constant(site)}, {start}, {code})" if self.tracing else code

    def operands(self, ops: Sequence[Op]) -> list[str]:
        written = [self.aside(lambda op=op: self.value(op)) for op in ops]  # type: ignore[misc]
        last = max((n for n, (lines, _) in enumerate(written) if lines), default=0)
        codes = []
        for n, (lines, code) in enumerate(written):
            self.place(lines)
            codes.append(self.atom(code) if n < last else code)
        return codes

    def atoms(self, ops: Sequence[Op]) -> list[str]:
        return [self.atom(self.value(op)) for op in ops]

    def charge(self, amount: str) -> None:
        self.write(f"if (W := W - {amount}) < 0: overworked()")

    def finish(self, parameters: Sequence[str]) -> Unit:
        name = self.names.function(self.key)
        lines = [
            Line(0, f"def {name}({', '.join(parameters)}):", None),
            Line(1, "global W", None),
            *[Line(1, "if 0: yield", None)]
            * (self.commanding and not self.fast and not self.in_example),
            *self.lines,
        ]
        source = "\n".join(" " * line.depth + line.code for line in lines)
        if not _PLAIN_CODE.fullmatch(source):
            raise AssertionError(f"text has leaked into generated code: {self.key.purpose}")
        try:
            code = compile(source, "<rules>", "exec")
        except (SyntaxError, MemoryError, RecursionError) as error:
            if isinstance(error, SyntaxError) and "too many" not in error.msg:
                raise
            title = "this is past the limit on nesting"
            raise problem(
                Code.LIMIT, title, self.span, "give some of it a name with `let`"
            ) from None
        return Unit(code, source, self.uses, [line.span for line in lines], self.routine)


_UNTRACED = ("const", "battle", "roll", "narrow", "fit", "rank", "default", "named", "old")
_SIGNS = {
    **dict.fromkeys(("+", "-", "*", "/", "%"), "arithmetic"),
    **dict.fromkeys(("==", "!=", "<", "<=", ">", ">="), "comparison"),
    **dict.fromkeys(("and", "or"), "logic"),
    **dict.fromkeys(("call", "usual"), "call"),
    "..": "range",
}
