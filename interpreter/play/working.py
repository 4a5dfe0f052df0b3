"""The arithmetic behind a roll, written out from the trace. Nothing is worked out again."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from ..checker.program import Local, Op, Routine
from ..checker.types import is_number
from ..engine.trace import Event, Log, events
from ..values.dice import Roll, called_text
from ..values.plain import brief

_SIGNS = {"*": "×", "/": "÷", "-": "−", "==": "=", "!=": "≠", "<=": "≤", ">=": "≥"}
_COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")
_BINDING = {"+": 1, "-": 1, "*": 2, "/": 2, "%": 2} | dict.fromkeys(_COMPARISONS, 0)
_FUNCTIONS = ("min", "max", "floor", "ceil", "round", "abs")


class Line(NamedTuple):
    """`sort` is `roll`, `sum` or `say`. A roll's `working` is what was done with it."""

    sort: str
    text: str
    working: str = ""


def unwrapped(op: Op) -> Op:
    while op.code in ("narrow", "fit", "rank"):
        op = op.args[0]
    return op


def operand(event: Event, op: Op) -> Event | None:
    op = unwrapped(op)
    found = next((inner for inner in event.within if inner.site is op), None)
    return found or (Event(op, op.ref, ()) if op.code == "const" else None)


def is_arithmetic(event: Event) -> bool:
    op = event.site
    if not isinstance(op, Op) or not op.args or not is_number(unwrapped(op.args[0]).type):
        return False
    return (
        op.code in _BINDING
        or op.code == "negate"
        or (op.code == "builtin" and op.ref in _FUNCTIONS)
    )


def deciding(event: Event) -> Event:
    """The part of `a or b`, `not a` or `a if b else c` that was looked at last."""
    while (
        isinstance(event.site, Op)
        and event.site.code in ("and", "or", "not", "choice")
        and event.within
    ):
        event = event.within[-1]
    return event


def roll_title(label: str, subject: str) -> str:
    return f"{subject}, {label}" if subject and subject not in label else label


def roll_text(roll: Roll) -> str:
    faces = (
        f" ({called_text(roll.faces)})"
        if 1 < len(roll.faces) <= 20 and roll.faces != roll.value
        else ""
    )
    value = brief(roll.value) if isinstance(roll.value, tuple) else called_text(roll.value)
    return f"{roll_title(roll.label, roll.subject)} {roll.dice.bare} = {value}{faces}"


def _term(event: Event | None, binding: int, bare: set[Local]) -> str:
    if event is None or not isinstance(op := event.site, Op):
        return "…"
    if isinstance(roll := event.value, Roll):
        total = called_text(roll.value)
        plus = roll.dice.plus
        return f"({total} {'+' if plus > 0 else '−'} {brief(abs(plus))})" if plus else total
    if (
        op.code == "choice"
        and event.within
        and (taken := operand(event, op.args[1 if event.within[0].value else 2]))
    ):
        return _term(taken, binding, bare)
    if not is_arithmetic(event):
        name = getattr(op.ref, "name", "") if op.code != "const" else ""
        name = name if op.code != "local" or op.ref not in bare else ""
        if op.code == "column":
            name = op.span.text.rpartition(".")[2]
        return (
            f"{brief(event.value)} ({'usual' if op.code == 'usual' else name})"
            if name
            else brief(event.value)
        )
    if op.code == "negate":
        return "−" + _term(operand(event, op.args[0]), 3, bare)
    if op.code == "builtin":
        return f"{op.ref}({', '.join(_term(operand(event, arg), 0, bare) for arg in op.args)})"
    own = _BINDING[op.code]
    left, right = (_term(operand(event, arg), own + n, bare) for n, arg in enumerate(op.args))
    text = f"{left} {_SIGNS.get(op.code, op.code)} {right}"
    return f"({text})" if own < binding else text


def working(event: Event, bare: set[Local] | None = None) -> str:
    """A sum with its values filled in, such as `6 × 6 (scale) = 36`."""
    arrow = "→" if isinstance(event.value, bool) else "="
    return f"{_term(event, 0, bare or set())} {arrow} {brief(event.value)}"


class _Teller:
    """Follows each roll's value through variables and formulas, as far as the next step."""

    def __init__(self) -> None:
        self.lines: list[Line] = []

    def body(self, statements: Sequence[Event], lucky: set[Local], name: str = "") -> bool:
        results = [self._shown(statement, lucky, name) for statement in statements]
        return any(results)

    def _shown(self, event: Event, lucky: set[Local], name: str) -> bool:
        if not self._visit(event, lucky):
            return False
        decider = deciding(event)
        unequal = (
            isinstance(decider.site, Op)
            and decider.site.code in ("==", "!=")
            and (decider.site.code == "==") != decider.value
        )
        modified = isinstance(decider.value, Roll) and decider.value.dice.plus
        if modified:
            self._sum(name, f"{_term(decider, 0, lucky)} = {brief(decider.value.value + modified)}")
        elif is_arithmetic(decider) and not unequal:
            self._sum(name, working(decider, lucky))
        return True

    def _sum(self, name: str, text: str) -> None:
        if self.lines and self.lines[-1].sort == "roll" and not self.lines[-1].working:
            self.lines[-1] = self.lines[-1]._replace(working=text)
        else:
            self.lines.append(Line("sum", name, text))

    def _visit(self, event: Event, lucky: set[Local]) -> bool:
        """Tell what happened within, and say whether the value came from dice."""
        op = event.site
        if isinstance(op, Routine):
            self.body(event.within, set())
            return False
        if op.code in ("let", "assign", "store"):
            if self.body(event.within, lucky, op.ref.name) and op.code != "store":
                lucky.add(op.ref)
            return False
        if op.code in ("call", "usual"):
            return self._call(event, op, lucky)
        inner = [self._visit(it, lucky) for it in event.within if op.code not in ("derived", "can")]
        if op.code == "say":
            self.lines.append(Line("say", event.value))
        elif isinstance(roll := event.value, Roll):
            self.lines.append(Line("roll", roll_text(roll)))
            return True
        return op.code != "say" and (any(inner) or (op.code == "local" and op.ref in lucky))

    def _call(self, event: Event, op: Op, lucky: set[Local]) -> bool:
        routine = op.ref
        parameters = dict(zip(map(unwrapped, op.args), routine.parameters, strict=True))
        given = [inner for inner in event.within if inner.site in parameters]
        body = [inner for inner in event.within if inner.site not in parameters]
        passed = {
            parameters[it.site]
            for it in given
            if isinstance(it.site, Op) and self._shown(it, lucky, parameters[it.site].name)
        }
        if routine.sort == "define":
            return self.body(body, passed, routine.name)
        self.body(body, set())
        return False


def story(log: Log) -> list[Line]:
    """What a command said, with each roll and the sums that followed from it, in order."""
    teller = _Teller()
    teller.body(events(log), set())
    return teller.lines
