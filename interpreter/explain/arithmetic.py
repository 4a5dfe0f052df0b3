"""The arithmetic behind a roll, written out from the trace. Nothing is worked out again."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import NamedTuple

from ..program.declarations import Local, Routine
from ..program.legacy import Op
from ..program.types import is_number
from ..runtime.trace import Event, Log, events
from ..values.dice import Roll, called_text
from ..values.plain import brief

_SIGNS = {"*": "×", "/": "÷", "-": "−", "==": "=", "!=": "≠", "<=": "≤", ">=": "≥"}
_COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")
_BINDING = {"+": 1, "-": 1, "*": 2, "/": 2, "%": 2} | dict.fromkeys(_COMPARISONS, 0)
_FUNCTIONS = ("min", "max", "floor", "ceil", "round", "abs")
_MOST_FACES = 20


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


def _faces_text(roll: Roll) -> str:
    """With plus signs only if the value is their sum; a pool reads best from the top."""
    if not 1 < len(roll.faces) <= _MOST_FACES or isinstance(roll.value, tuple):
        return ""
    if sum(roll.faces) == roll.value:
        return f" ({called_text(roll.faces)})"
    return f" ({' '.join(map(str, sorted(roll.faces, reverse=True)))})"


def roll_text(roll: Roll) -> str:
    value = brief(roll.value) if isinstance(roll.value, tuple) else called_text(roll.value)
    return f"{roll_title(roll.label, roll.subject)} {roll.dice.bare} = {value}{_faces_text(roll)}"


def has_roll(event: Event) -> bool:
    return any(isinstance(it.value, Roll) for it in event.walk())


def is_mismatch(event: Event) -> bool:
    """A test for one special value that found some other: not worth a line."""
    code = event.site.code if isinstance(event.site, Op) else ""
    return code in ("==", "!=") and (code == "==") != event.value


class _Sum:
    """Writes an expression with its values filled in.

    The `lucky` variables hold what dice gave, and go unnamed. If `terse`, whatever made no
    difference is left out: a modifier of 0, or a fixed limit that was not reached.
    """

    def __init__(self, lucky: Collection[Local] = (), terse: bool = False) -> None:
        self.lucky, self.terse = lucky, terse

    def whole(self, event: Event) -> str:
        text, result = self.term(event), brief(event.value)
        if text == result:
            return ""
        return f"{text} {'→' if isinstance(event.value, bool) else '='} {result}"

    def term(self, event: Event | None, binding: int = 0) -> str:
        if event is None or not isinstance(op := event.site, Op):
            return "…"
        if isinstance(roll := event.value, Roll):
            total, plus = called_text(roll.value), roll.dice.plus
            if not plus:
                return total
            return _bracketed(f"{total} {'+' if plus > 0 else '−'} {brief(abs(plus))}", binding > 1)
        if op.code == "choice" and event.within:
            return self.term(operand(event, op.args[1 if event.within[0].value else 2]), binding)
        if not is_arithmetic(event):
            name = self._name(op)
            return f"{brief(event.value)} ({name})" if name else brief(event.value)
        operands = [operand(event, arg) for arg in op.args]
        if self.terse and len(telling := self._telling(event, op, operands)) == 1:
            return self.term(telling[0], binding)
        if op.code == "builtin":
            return f"{op.ref}({', '.join(map(self.term, operands))})"
        if op.code == "negate":
            return "−" + self.term(operands[0], 3)
        own = _BINDING[op.code]
        left, right = self.term(operands[0], own), self.term(operands[1], own + 1)
        sign = _SIGNS.get(op.code, op.code)
        if sign == "+" and right.startswith("-"):
            sign, right = "−", right[1:]
        return _bracketed(f"{left} {sign} {right}", own < binding)

    def _name(self, op: Op) -> str:
        if op.code == "const" or (op.code == "local" and op.ref in self.lucky):
            return ""
        if op.code == "column":
            return op.span.text.rpartition(".")[2]
        return "usual" if op.code == "usual" else getattr(op.ref, "name", "")

    def _telling(self, event: Event, op: Op, operands: list[Event | None]) -> list[Event | None]:
        """The operands that made a difference; or none, if it cannot be shortened."""
        if len(operands) != 2 or not (operands[0] and operands[1]):
            return []
        for kept, other in (operands, operands[::-1]):
            assert kept and other and isinstance(other.site, Op)
            if has_roll(other) or (other.site.code == "local" and other.site.ref in self.lucky):
                continue
            if op.code == "builtin":
                idle = other.site.code == "const" and total_of(kept) == event.value
            else:
                idle = other.value == 0 and (
                    op.code == "+" or (op.code == "-" and kept is operands[0])
                )
            if idle:
                return [kept]
        return []


def total_of(event: Event) -> object:
    """Its value, which for a roll includes the dice's own modifier."""
    roll = event.value
    if isinstance(roll, Roll) and not isinstance(roll.value, tuple):
        return roll.value + roll.dice.plus
    return roll


def _bracketed(text: str, needed: bool) -> str:
    return f"({text})" if needed else text


def working(event: Event) -> str:
    """A sum with all its values filled in, such as `6 × 6 (scale) = 36`."""
    return _Sum().whole(event)


def _exact(event: Event, sums: _Sum) -> str:
    """`20 = 20 → yes` would read as a success, whatever the rule makes of that value."""
    assert isinstance(event.site, Op)
    if event.site.code not in ("==", "!="):
        return ""
    left, right = (sums.term(operand(event, arg)) for arg in event.site.args)
    return f"exactly {left}" if left == right else ""


class _Teller:
    """Follows each roll's value through variables and formulas, as far as the next step."""

    def __init__(self) -> None:
        self.lines: list[Line] = []
        self._told: Event | None = None
        self._pools: set[Local] = set()  # Variables that hold all the faces of a roll.

    def body(self, statements: Sequence[Event], lucky: set[Local], name: str = "") -> bool:
        results = [self._shown(statement, lucky, name) for statement in statements]
        return any(results)

    def _shown(self, event: Event, lucky: set[Local], name: str) -> bool:
        if not self._visit(event, lucky):
            return False
        decider, sums = deciding(event), _Sum(lucky, terse=True)
        if isinstance(decider.value, Roll) and decider.value.dice.plus:
            self._sum(decider, name, f"{sums.term(decider)} = {brief(total_of(decider))}")
        elif is_arithmetic(decider) and not is_mismatch(decider):
            self._sum(decider, name, _exact(decider, sums) or sums.whole(decider))
        return True

    def _sum(self, event: Event, name: str, text: str) -> None:
        """The same sum is told twice running only if a loop has come round to it again."""
        last, told = self.lines[-1] if self.lines else None, self._told
        again = told is not None and told is not event and told.site is event.site
        if not text or (last and last.working == text and not again):
            return
        self._told = event
        if last and last.sort == "roll" and not last.working:
            self.lines[-1] = last._replace(working=text)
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
                if op.code == "let" and op.args[0].code == "roll":
                    self._pools.add(op.ref)
                else:
                    self._pools.discard(op.ref)
            return False
        if op.code == "builtin" and op.ref == "length" and op.args[0].ref in self._pools:
            return False  # How many dice there were is not luck.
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
