"""Writes the Python for statements."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import nullcontext

from ...checker.effects import owner_kind
from ...checker.facts import unnarrowed
from ...checker.statements import always_ends
from ...lowering.plan import SPENT, Watch
from ...program.declarations import Kind, Routine
from ...program.legacy import Op
from ...program.types import ListOf, fits
from .write_lists import ListWriter, is_filtered
from .writer import Line

_INLINE_OPS = 60


def _same_arguments(left: Sequence[Op], right: Sequence[Op]) -> bool:
    def identity(op: Op) -> object:
        op = unnarrowed(op)
        return op.ref if op.code in ("local", "default") else op

    return all(identity(one) is identity(other) for one, other in zip(left, right, strict=True))


class StatementWriter(ListWriter):
    cleared: Op | None = None  # A call whose constraints a `can` has only just tested.

    def statements(self, ops: Sequence[Op], known: Op | None = None) -> None:
        """`known` is a test that has just passed."""
        if known and ops and ops[0].code == "do" and self.plan.effects.is_quiet(known):
            call = ops[0].args[0]
            for test in known.args if known.code == "and" else (known,):
                if (
                    test.code == "can"
                    and test.ref is call.ref
                    and _same_arguments(test.args, call.args)
                ):
                    self.cleared = call
        for op in ops:
            self.span = op.span
            getattr(self, f"do_{op.code}")(op)

    def do_let(self, op: Op) -> None:
        start = self.mark()
        value = self.kept(op.args[0])
        self.write(f"{self.local(op.ref)} = {self.noted(op, start, value)}")

    do_assign = do_let

    def do_store(self, op: Op) -> None:
        name, kind, start = op.ref.name, owner_kind(op), self.mark()
        owner = self.atom(self.value(op.args[0]))
        self.old = f"{owner}.{self.plan.slots[name]}"
        new = op.args[1]
        value = self.atom(self.kept(new))
        if isinstance(new.type, ListOf) and new.code not in ("list", "+", "without"):
            self.measured(value, new.type)
        if not all(fits(new.type, version.declared) for version in kind.versions(name)):
            self.write(f"fit_field({owner}, {self.constant(name)}, {value})")
        if self.fast:
            self.store(kind, owner, name, value)
        else:
            cause = self.constant((self.routine, op))
            stored = f"{self.function('set', name)}({owner}, {value}, {cause})"
            self.write(self.noted(op, start, f"({owner}, {stored}, {value})"))

    def store(self, kind: Kind | None, owner: str, name: str, value: str) -> None:
        """Write a field, and tell whatever depends on it."""
        plan = self.plan
        self.write(f"{owner}.{plan.slots[name]} = {value}")
        if self.fast and (caches := plan.spoiled(kind, name)):
            self.write("".join(f"{owner}.{cache} = " for cache in caches) + "None")
        for watch in plan.watches:
            if name in watch.shared:
                self.write(f"{watch.dirty}.add(None)")
            elif name in watch.own and (not kind or kind.is_a(watch.kind) or watch.kind.is_a(kind)):
                self.write(f"if {self._may_be_due(watch, kind, owner)}: {watch.dirty}.add({owner})")

    def _may_be_due(self, watch: Watch, kind: Kind | None, piece: str) -> str:
        memory = f"{piece}.{self.plan.memories[watch.trigger.name]}" if watch.trigger else ""
        tests = [f"{memory} < {SPENT}"] if memory else []
        if not memory and not (kind and kind.is_a(watch.kind)):
            tests.append(self.kind_test(piece, watch.kind))
        if self.fast and (test := watch.simple_test):
            with self.bound(watch.routine.parameters, [piece]):
                lines, holds = self.aside(lambda: self.value(test))
            if not lines:
                tests.append(f"({memory} or {holds})" if memory else f"not {holds}")
        return " and ".join(tests) or "True"

    def do_if(self, op: Op) -> None:
        *pairs, otherwise = op.args
        tests, blocks = pairs[0::2], pairs[1::2]
        written = [self._test(test) for test in tests]
        # Where Python would have to nest, a flag keeps a chain of any length flat.
        flat = len(tests) > 20 or any(lines for lines, _ in written[1:])
        waiting = self.temporary("True") if flat else ""
        for test, block, (lines, code) in zip(tests, blocks, written, strict=True):
            self.span = test.span
            with self.block(f"if {waiting}") if flat else nullcontext():
                self.place(lines)
                with self.block(f"{'if' if flat or test is tests[0] else 'elif'} {code}"):
                    if flat:
                        self.write(f"{waiting} = False")
                    self.statements(block.args, test)
        if otherwise.args:
            with self.block(f"if {waiting}" if flat else "else"):
                self.statements(otherwise.args)

    def _test(self, test: Op) -> tuple[list[Line], str]:
        self.span = test.span
        return self.aside(lambda: self.value(test))

    def do_for(self, op: Op) -> None:
        """A loop runs over the items as they were when it began, copying them only if it must."""
        selection, body = op.args
        self.span, test, ordered = selection.span, selection.args[1], selection.args[2:]
        at_most_once = always_ends(body.args) and self.plan.effects.is_quiet(selection)
        steady = not self.in_example and self.plan.is_steady(test)
        if at_most_once and ordered:
            with self.block(f"if {self.find_first(selection)}"):
                self.statements(body.args, test)
        elif ordered or (is_filtered(selection) and not (at_most_once or steady)):
            with self.loop_over_selected(selection, body):
                self.statements(body.args)
        else:
            with self.loop(selection, body):
                self.statements(body.args, test)

    def run_body(self, routine: Routine, arguments: Sequence[str], manner: str) -> str:
        """Write a short step out in place, if it can be; else give the Python to call it."""
        in_place = (
            self.fast
            and self.depth < 10
            and self.commanding == (manner == "commanding")
            and sum(1 for _ in routine.walk()) < _INLINE_OPS
            and not any(
                op.code in ("stop", "selection", "require", "usual") for op in routine.walk()
            )
            and len(self.lines) < 5 * _INLINE_OPS
        )
        if not in_place:
            return f"{self.function('body', routine, manner)}({', '.join(arguments)})"
        with self.bound(routine.parameters, arguments):
            self.statements(routine.body)
        return "pass"

    def do_do(self, op: Op) -> None:
        call, start = op.args[0], self.mark()
        routine, arguments = call.ref, ", ".join(codes := self.arguments(call.args))
        # In an example, only the actions that its own lines call are commands.
        inner = "commanding" * (self.commanding and not self.in_example)
        y = "(yield from {})" if inner and not self.fast else "{}"
        if call.code == "usual" and self.key.manner == "testing":
            usual = self.function("body", routine, "testing")
            self.write(f"if not {usual}({arguments}): return False")
        elif call.code == "usual" and routine.sort == "outcome":
            verdict = self.temporary(f"{self.function('body', routine)}()")
            self.write(f"if {verdict}: return {verdict}")
        elif call.code == "usual":
            usual = self.function("body", routine, inner)
            self.write(self.noted(call, start, y.format(f"{usual}({arguments})")))
        elif self.commanding and routine.sort == "action" and self.fast:
            command = self.function("command", routine, "cleared" * (call is self.cleared))
            self.write(f"{command}({arguments})")
        elif self.commanding and routine.sort == "action" and not self.in_example:
            self.write(f"yield {self.constant(routine)}, [{arguments}]")
        elif self.commanding and routine.sort == "action":
            self.write(f"H.command({self.constant(routine)}, [{arguments}])")
        elif routine.sort == "action" or routine.before or routine.after:
            function = self.function("call", routine, inner)
            self.write(self.noted(call, start, y.format(f"{function}({arguments})")))
        else:
            self.write(self.noted(call, start, y.format(self.run_body(routine, codes, inner))))

    def do_say(self, op: Op) -> None:
        if self.tracing:
            self.write(f"say({self.constant(op)}, {self.mark()}, {self.value(op.args[0])})")
        elif not self.plan.effects.is_quiet(op.args[0]):
            self.write(self.value(op.args[0]))

    def do_discard(self, op: Op) -> None:
        self.write(f"discard({self.value(op.args[0])}, {self.constant((self.routine, op))})")

    def do_return(self, op: Op) -> None:
        self.write(f"return {self.value(op.args[0])}")

    do_victory = do_return

    def do_draw(self, op: Op) -> None:
        self.write("return DRAW")

    def do_stop(self, op: Op) -> None:
        self.write("return True" if self.key.manner == "testing" else "return")

    def do_require(self, op: Op) -> None:
        test, message = op.args
        if self.key.manner == "testing":
            self.unless(test, "return False")
            return
        start = self.mark()
        with self.block(f"if not {self.noted(op, start, self.value(test))}"):
            start = self.mark()
            self.write(f"refuse({self.constant((self.routine, op))}, {self.value(message)})")
            self.forget_since(start)
            if op.ref and self.routine and self.routine.sort == "constraint":
                self.write("return")  # The lines below rely on this one.

    # Examples

    def do_line(self, op: Op) -> None:
        self.write(f"H.begin({self.constant(op)}, {self.plan.cost(op)})")
        self.statements(op.args)
        self.write("H.finish()")

    def do_expect(self, op: Op) -> None:
        self.write(f"H.expect({self.value(op.args[0])})")

    def do_expect_outcome(self, op: Op) -> None:
        self.write(f"H.expect_outcome({self.value(op.args[0])})")

    def do_expect_refusal(self, op: Op) -> None:
        can = op.args[0]
        arguments = ", ".join(self.arguments(can.args))
        self.write(
            f"H.expect_refusal({self.constant(can.ref)}, [{arguments}], {self.constant(op.ref)})"
        )
