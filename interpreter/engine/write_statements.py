"""Writes the Python for statements."""

from __future__ import annotations

from collections.abc import Sequence

from ..checker.effects import owner_kind
from ..checker.program import Kind, Op
from ..checker.statements import always_ends
from ..checker.types import ListOf, fits
from .plan import SPENT
from .write_lists import ListWriter, is_filtered


def _same_arguments(left: Sequence[Op], right: Sequence[Op]) -> bool:
    def identity(op: Op) -> object:
        op = op.args[0] if op.code == "narrow" else op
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
        if self.fast and name in plan.spoils:
            self.write("".join(f"{owner}.{cache} = " for cache in plan.spoils[name]) + "None")
        for watch in plan.watches:
            if name in watch.shared:
                self.write(f"{watch.dirty}.add(None)")
            elif name in watch.own and (not kind or kind.is_a(watch.kind) or watch.kind.is_a(kind)):
                if watch.trigger:
                    matters = f"{owner}.{plan.memories[watch.trigger.name]} < {SPENT}"
                else:
                    matters = self.kind_test(owner, watch.kind)
                self.write(f"if {matters}: {watch.dirty}.add({owner})")

    def do_if(self, op: Op) -> None:
        *pairs, otherwise = op.args
        tests, blocks = pairs[0::2], pairs[1::2]
        if len(tests) > 1:
            # A flag, where Python would nest, so that a chain of any length stays flat.
            waiting = self.temporary("True")
            for test, block in zip(tests, blocks, strict=True):
                self.span = test.span
                with self.block(f"if {waiting}"), self.block(f"if {self.value(test)}"):
                    self.write(f"{waiting} = False")
                    self.statements(block.args, test)
        else:
            self.span = tests[0].span
            with self.block(f"if {self.value(tests[0])}"):
                self.statements(blocks[0].args, tests[0])
        if otherwise.args:
            with self.block(f"if {waiting}" if len(tests) > 1 else "else"):
                self.statements(otherwise.args)

    def do_for(self, op: Op) -> None:
        selection, body = op.args
        self.span, test = selection.span, selection.args[1]
        # A body that never comes round again cannot change what the test would have said.
        at_most_once = always_ends(body.args) and self.plan.effects.is_quiet(test)
        if selection.args[2:] or (is_filtered(selection) and not at_most_once):
            with self.block(f"for {self.local(selection.ref)} in {self.selected(selection, body)}"):
                self.statements(body.args)
        else:
            with self.loop(selection, *(() if at_most_once else (body,))):
                if at_most_once and (cost := self.plan.cost(body, self.commanding)) > 10:
                    self.charge(str(cost))
                self.statements(body.args, test)

    def do_do(self, op: Op) -> None:
        call, start = op.args[0], self.mark()
        routine, manner = call.ref, self.key.manner
        arguments = ", ".join(self.arguments(call.args))
        if call.code == "usual":
            code = f"{self.function('body', routine, manner)}({arguments})"
            self.write(
                f"if not {code}: return False"
                if manner == "testing"
                else self.noted(call, start, code)
            )
        elif self.commanding and routine.sort == "action" and self.fast:
            command = self.function("command", routine, "cleared" * (call is self.cleared))
            self.write(f"{command}({arguments})")
        elif self.commanding and routine.sort == "action":
            self.write(f"H.command({self.constant(routine)}, [{arguments}])")
        else:
            purpose = (
                "call" if routine.sort == "action" or routine.before or routine.after else "body"
            )
            in_example = self.routine is not None and self.routine.sort == "example"
            function = self.function(purpose, routine, "" if in_example else manner)
            self.write(self.noted(call, start, f"{function}({arguments})"))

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
            if self.tracing:
                self.write(f"del L[{start}:]")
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
