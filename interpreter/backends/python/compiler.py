"""Writes whole functions, each the first time that it is needed."""

from __future__ import annotations

from functools import lru_cache

from ....grammar import limits
from ...lowering.mode import Mode
from ...lowering.plan import ARMED, HOLDING, SPENT, Plan, Watch
from ...program.declarations import Kind, Local, Program, Routine
from ...program.legacy import make
from ...program.types import PieceOf
from .write_statements import StatementWriter
from .writer import Key, Names, Unit

_FREE_COST = 2_000


class FunctionWriter(StatementWriter):
    """A method named `write_PURPOSE` writes that sort of function, and returns its parameters."""

    def _parameters(self, routine: Routine) -> list[str]:
        return [self.local(parameter) for parameter in routine.parameters]

    def write_body(self, routine: Routine) -> list[str]:
        self.statements(routine.body)
        if self.key.manner == "testing":
            self.write("return True")
        return self._parameters(routine)

    def write_can(self, action: Routine) -> list[str]:
        self.key, key = self.key._replace(manner="testing"), self.key
        parameters = self._parameters(action)
        for local, name in zip(action.parameters, parameters, strict=True):
            if (
                self.minds_departures
                and isinstance(local.type, PieceOf)
                and not local.type.optional
            ):
                self.write(f"if {name}.order < 0: return False")
        for constraint in action.constraints:
            leaves = any(op.code in ("stop", "assign") for op in constraint.walk())
            if leaves or self.tracing:
                test = f"{self.function('body', constraint, 'testing')}({', '.join(parameters)})"
                self.write(f"if not {test}: return False")
            else:
                with self.bound(constraint.parameters, parameters):
                    self.statements(constraint.body)
        self.write("return True")
        self.key = key
        return parameters

    def write_call(self, routine: Routine) -> list[str]:
        """An action or step, with its constraints and the triggers around it."""
        parameters = self._parameters(routine)
        arguments, manner = ", ".join(parameters), "commanding" * self.commanding
        if routine.sort == "action" and self.key.manner != "cleared":
            enforce = f"enforce({self.constant(routine)}, [{arguments}])"
            if not self.fast:
                self.write(enforce)
            else:
                self.write(f"if not {self.function('can', routine)}({arguments}): {enforce}")
        for hook in routine.before:
            self._hook(hook, arguments, manner)
        self.write(
            ("yield from " if manner and not self.fast else "")
            + self.run_body(routine, parameters, manner)
        )
        for hook in routine.after:
            self._hook(hook, arguments, manner)
        return parameters

    def _hook(self, hook: Routine, arguments: str, manner: str) -> None:
        y = "yield from " if manner and not self.fast else ""
        self.write(f"{y}{self.function('hook', hook, manner)}({arguments})")

    def write_hook(self, hook: Routine) -> list[str]:
        parameters, start = self._parameters(hook), self.mark()
        test, body = hook.split_hook()
        if memory := self.plan.memories.get(hook.name):
            self.write(f"if B.{memory}: return")
        if test:
            self.span = test.span
            with self.block(f"if not {self.value(test)}"):
                self.forget_since(start)
                self.write("return")
        if memory:
            self._remember("B", memory, SPENT)
        if not self.tracing:
            self.statements(body)
            return parameters
        with self.block("try"):
            self.statements(body)
        with self.block("finally"):
            self.write(self.noted(hook, start, "()"))
        return parameters

    def _remember(self, piece: str, memory: str, value: int) -> None:
        if self.fast:
            self.write(f"{piece}.{memory} = {value}")
        else:
            self.write(f"put({piece}, {self.constant(memory)}, {value})")

    def write_command(self, action: Routine) -> list[str]:
        """An action called by a simulated tactic: all that `Machine.perform` does, in one place."""
        self.write("left, budget = W, BUDGET")
        self.write(f"W = budget - {(cost := self.plan.command_cost(action))}")
        if cost > limits.WORK:
            self.write("if W < 0: overworked()")
        parameters = self.write_call(action)
        self.write(f"if {self._anything_dirty()}: {self.function('settle')}()")
        self.write("if (W := W - budget + left) < 0: overworked()")
        if self.plan.outcome:
            with self.block(f"if {self.plan.outcome.dirty}"):
                self.write(f"{self.plan.outcome.dirty}.clear()")
                self.charge(str(self.plan.routine_cost(self.plan.outcome.routine)))
                outcome = self.function("body", self.plan.outcome.routine)
                self.write(f"if outcome := {outcome}(): raise Decided(outcome)")
        return parameters

    def _anything_dirty(self) -> str:
        return " or ".join(["GONE", *(w.dirty for w in (*self.plan.triggers, *self.plan.requires))])

    def write_settle(self, _: None) -> list[str]:
        """Fire triggers until none is due; then see that every requirement holds."""
        scans = [f"({w.dirty} and {self.function('scan', w)}())" for w in self.plan.triggers]
        self.write("fired, last = 0, None")
        with self.block(f"while (trigger := {' or '.join(['(GONE and sweep())', *scans])})"):
            self.write("if (fired := fired + 1) > FIRINGS: runaway(last, trigger)")
            self.write("last = trigger")
        for watch in self.plan.requires:
            self.write(f"if {watch.dirty}: {self.function('uphold', watch)}()")
        return []

    def _due(self, watch: Watch) -> str:
        dirty, cost = watch.dirty, self.plan.routine_cost(watch.routine)
        self.routine, self.span = watch.routine, watch.routine.span
        if cost > _FREE_COST:
            self.charge(f"len({dirty}) * {cost}")
        many = f"due({dirty}, {self.plan.lists[watch.kind]}, {cost + 5})"
        return f"for p in ({many} if len({dirty}) > 1 or None in {dirty} else ({dirty}.pop(),))"

    def write_scan(self, watch: Watch) -> list[str]:
        """Fire the trigger for the first piece that it is due for, and say that it did."""
        trigger = watch.trigger
        assert trigger
        memory, subject = self.plan.memories[trigger.name], "p" * len(watch.routine.parameters)
        with self.block(self._due(watch)):
            self.write(f"{watch.dirty}.discard(p)")
            self.write(f"if p.{memory} == {SPENT} or p.order < 0: continue")
            start = self.mark()
            self.locals.update(zip(watch.routine.parameters, "p", strict=False))
            with self.block(f"if not {self.value(watch.routine.expression)}"):
                with self.block(f"if p.{memory}"):
                    self._remember("p", memory, ARMED)
            with self.block(f"elif not p.{memory}"):
                self._remember("p", memory, SPENT if trigger.once else HOLDING)
                self.write(f"{self.function('rearm_all')}()")
                self.charge(str(self.plan.routine_cost(trigger.routine)))
                self.write(f"{self.function('body', trigger.routine)}({subject})")
                if self.tracing:
                    self.write(self.noted(trigger.routine, start, f"[{subject}]"))
                self.write(f"return {self.constant(trigger)}")
            self.forget_since(start)
        return []

    def write_rearm_all(self, _: None) -> list[str]:
        for watch in self.plan.triggers:
            if watch.trigger and not watch.trigger.once:
                self.write(f"if {watch.dirty}: {self.function('rearm', watch)}()")
        return []

    def write_rearm(self, watch: Watch) -> list[str]:
        """Notice conditions that have turned false, before a firing can turn them true again."""
        assert watch.trigger
        dirty, memory = watch.dirty, self.plan.memories[watch.trigger.name]
        self.routine, self.span = watch.routine, watch.routine.span
        pieces = self.temporary(f"{self.plan.lists[watch.kind]} if None in {dirty} else {dirty}")
        self.charge(f"len({pieces})")
        with (
            self.block(f"for p in {pieces}"),
            self.block(f"if p.{memory} == {HOLDING} and p.order >= 0"),
        ):
            self.charge(str(self.plan.routine_cost(watch.routine)))
            start = self.mark()
            self.locals.update(zip(watch.routine.parameters, "p", strict=False))
            with self.block(f"if not {self.value(watch.routine.expression)}"):
                self._remember("p", memory, ARMED)
            self.forget_since(start)
        return []

    def write_uphold(self, watch: Watch) -> list[str]:
        with self.block(self._due(watch)):
            self.write(f"{watch.dirty}.discard(p)")
            self.write("if p.order < 0: continue")
            start = self.mark()
            self.locals[watch.routine.parameters[0]] = "p"
            test, message = watch.routine.body[0].args
            with self.block(f"if not {self.value(test)}"):
                self.write(f"unfit({self.constant(watch.routine)}, p, {self.value(message)})")
            self.forget_since(start)
        return []

    def write_set(self, name: str) -> list[str]:
        slot = self.plan.slots[name]
        self.write(f"old = p.{slot}")
        if not self.fast:
            self.write(f"J.append((p, {self.constant(slot)}, old, new, cause))")
        self.store(None, "p", name, "new")
        self.write("return old")
        return ["p", "new", "cause"]

    def write_derived(self, subject: tuple[Kind, str]) -> list[str]:
        """Pick the formula by the piece's actual kind."""
        kind, name = subject
        cache = self.plan.caches.get(name) if self.fast else None
        versions = kind.versions(name)
        for version in versions:
            routine = self.routine = version.routine
            assert routine
            heirs = frozenset(heir for heir in kind.family if heir.fields[name] is version)
            self.span, own = routine.span, routine.parameters[0]
            self.locals[own] = "p"
            with self.block(
                "if True" if version is versions[-1] else f"if p.kind in {self.constant(heirs)}"
            ):
                value = self.invoke(routine, [make("local", routine.span, own.type, ref=own)])
                self.write(f"result = {f'p.{cache} = ' if cache else ''}{value}")
                self.write("return result")
        self.routine = None
        return ["p"]

    def write_read(self, subject: tuple[Kind, tuple[str, ...]]) -> list[str]:
        """Several fields of one piece at once."""
        kind, names = subject
        piece = make(
            "local", kind.span, PieceOf(kind), ref=Local("piece", PieceOf(kind), kind.span)
        )
        fields = [kind.fields[name] for name in names]
        reads = [
            make("derived" if it.derived else "field", it.span, it.type, piece, ref=it)
            for it in fields
        ]
        if (cost := sum(map(self.plan.cost, reads))) > _FREE_COST:
            self.charge(str(cost))
        self.write(f"return ({''.join(f'{code}, ' for code in self.operands(reads))})")
        return [self.local(piece.ref)]

    def write_restore(self, slots: tuple[str, ...]) -> list[str]:
        with self.block("for p, row in rows"):
            self.write("".join(f"p.{slot}, " for slot in slots) + "= row")
        return ["rows"]


class Compiled:
    """The functions of one program in one mode, shared by all its machines."""

    def __init__(self, plan: Plan, mode: Mode) -> None:
        self.plan, self.mode = plan, mode
        self.names = Names()
        self.units: dict[str, Unit] = {}

    def unit(self, key: Key) -> Unit:
        name = self.names.function(key)
        if name not in self.units:
            writer = FunctionWriter(self.plan, self.mode, self.names, key)
            self.units[name] = writer.finish(getattr(writer, f"write_{key.purpose}")(key.subject))
        return self.units[name]


@lru_cache(maxsize=16)
def _plan(program: Program) -> Plan:
    return Plan(program)


@lru_cache(maxsize=32)
def compiled(program: Program, mode: Mode) -> Compiled:
    return Compiled(_plan(program), mode)
