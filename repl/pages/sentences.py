"""A rule's statements in English, as a list of steps to follow."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ...interpreter.explain.arithmetic import unwrapped
from ...interpreter.program.declarations import Routine
from ...interpreter.program.legacy import Op
from ...interpreter.program.types import TRUTH
from .conditions import Conditions
from .document import Item, capital, term


def _may_roll(op: Op) -> bool:
    return any(it.code in ("roll", "call", "usual") for it in op.walk())


def _finished(item: Item) -> Item:
    ending = ":" if item.within else "."
    return Item(capital(item.text) + ending, [_finished(it) for it in item.within])


def _under(opening: str, steps: list[Item]) -> Item:
    if len(steps) == 1 and not steps[0].within and not steps[0].text.startswith("if "):
        return Item(f"{opening}, {steps[0].text}")
    return Item(opening, steps)


class Sentences(Conditions):
    def __init__(self, routine: Routine) -> None:
        super().__init__(routine)
        self.routine = routine
        self._announcing = self._listing_needs = False

    def steps(self, body: Sequence[Op]) -> list[Item]:
        """What a rule says aloud is left out, unless that is all it does."""
        if not (steps := self._steps(body)):
            self._announcing = True
            steps = self._steps(body)
        return [_finished(step) for step in steps] or [Item("Nothing happens.")]

    def formula(self) -> str:
        """The whole routine as one phrase, for where there is no room for a list."""
        body = self.routine.body
        if len(body) == 1 and body[0].code == "return":
            return self.value(body[0].args[0])
        return _flattened(self._steps(body))

    def requirements(self, body: Sequence[Op]) -> str:
        """A sentence of clauses that must all be true."""
        self._listing_needs = True
        return capital(_flattened(self._steps(body)) or "nothing") + "."

    def _steps(self, body: Sequence[Op]) -> list[Item]:
        return [step for op in body for step in self._statement(op)]

    def _statement(self, op: Op) -> Iterator[Item]:
        if op.code == "if":
            yield from self._branches(op)
        elif op.code == "for":
            selection, block = op.args
            with self.names.looping(selection.ref):
                if steps := self._steps(block.args):
                    yield _under(f"for {self.selection(selection, 'each')}", steps)
        elif op.code != "say" or self._announcing or _may_roll(op):
            yield Item(self._clause(op))

    def _branches(self, op: Op) -> Iterator[Item]:
        tests = op.args[:-1:2]
        blocks = [self._steps(block.args) for block in (*op.args[1::2], op.args[-1])]
        while blocks and not blocks[-1]:
            blocks.pop()
        for at, steps in enumerate(blocks):
            condition = f"if {self.test(tests[at])}" if at < len(tests) else ""
            opening = ", ".join(filter(None, ["otherwise" if at else "", condition]))
            yield _under(opening, steps or [Item("nothing happens")])

    def _clause(self, op: Op) -> str:
        match op.code:
            case "let":
                return f"let {self.names.introduce(op.ref)} be {self.value(op.args[0])}"
            case "assign":
                return self._change(self.names.of(op.ref), op.args[0], op)
            case "store":
                return self._store(op)
            case "do":
                call = op.args[0]
                name = "the usual " * (call.code == "usual") + self.cite(call.ref)
                return f"follow {name}{self.given(call.args)}"
            case "require":
                return "require that " * (not self._listing_needs) + self.test(op.args[0])
            case "return":
                return self._result(unwrapped(op.args[0]))
        wording = {
            "say": "announce {}",
            "discard": "take {} out of the battle",
            "victory": "{} wins",
            "draw": "the battle is a draw",
            "stop": "stop here",
        }
        return wording[op.code].format(*map(self.value, op.args))

    def _result(self, value: Op) -> str:
        if value.type != TRUTH:
            return f"the result is {self.value(value)}"
        if value.code == "const":
            return f"this is {'true' if value.ref else 'not true'}"
        return f"this is true if {self.test(value)}"

    def _store(self, op: Op) -> str:
        owner, value = op.args
        if value.code == "const" and value.type == TRUTH:
            return (
                f"{'mark' if value.ref else 'unmark'} {self.closed(owner)} as {term(op.ref.name)}"
            )
        return self._change(self.field_of(owner, op.ref.name), value, op)

    def _change(self, target: str, value: Op, op: Op) -> str:
        value = unwrapped(value)
        old = unwrapped(value.args[0]) if len(value.args) == 2 else None
        if old is None or old.code not in ("old", "local") or old.ref is not op.ref:
            return f"{target} becomes {self.value(value)}"
        by = unwrapped(value.args[1])
        by = by.args[0] if by.code == "list" and len(by.args) == 1 and value.code == "+" else by
        wording = {
            "+": "add {1} to {0}",
            "text": "add {1} to {0}",
            "-": "take {1} from {0}",
            "without": "take {1} out of {0}",
            "*": "multiply {0} by {1}",
            "/": "divide {0} by {1}",
        }
        if value.code not in wording:
            return f"{target} becomes {self.value(value)}"
        return wording[value.code].format(target, self.closed(by))


def _flattened(steps: Sequence[Item]) -> str:
    def one(step: Item) -> str:
        return f"{step.text}: ({_flattened(step.within)})" if step.within else step.text

    return "; ".join(map(one, steps))
