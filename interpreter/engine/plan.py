"""Decides how a program is laid out in memory, what each write disturbs, and what work costs."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum

from ..checker.effects import Effects, callees
from ..checker.program import Kind, Op, Program, Routine, Trigger

_COSTS = {
    "say": 100,
    "roll": 30,
    "create": 200,
    "copy": 200,
    "discard": 200,
    "text": 10,
    "lookup": 4,
}
COMMAND_COST = 1_000

# A trigger's memory of one piece.
ARMED, HOLDING, SPENT = 0, 1, 2


class Mode(Enum):
    TABLE = "table"  # Keeps a trace, can be undone, and asks a source for its dice.
    ODDS = "odds"  # The same, without the trace.
    FAST = "fast"  # Rolls its own dice, caches derived fields, and cannot be undone.


@dataclass(frozen=True, eq=False)
class Watch:
    """A trigger's condition, a kind's requirement or the outcome.

    It is looked at again only for the pieces in its dirty set. Writing one of `own` puts that
    piece there; writing one of `shared` puts None there, which stands for every piece.
    """

    dirty: str
    kind: Kind
    routine: Routine
    own: frozenset[str]
    shared: frozenset[str]
    trigger: Trigger | None = None


class Plan:
    def __init__(self, program: Program) -> None:
        self.program, self.effects = program, Effects()
        kinds = program.all_kinds
        stored = dict.fromkeys(field.name for kind in kinds for field in kind.stored)
        self.slots = {"name": "name"} | {name: f"s{n}" for n, name in enumerate(stored)}
        self.lists = {kind: f"A{n}" for n, kind in enumerate(kinds)}
        self.memories = {
            t.name: f"m{n}" for n, t in enumerate(program.triggers) if t.condition or t.once
        }
        self.watches: list[Watch] = []
        self.triggers = [
            self._watch(t.kind, t.condition, t) for t in program.triggers if t.condition
        ]
        requires = {routine: kind for kind in reversed(kinds) for routine in kind.requires}
        self.requires = [self._watch(requires[r], r) for r in program.routines if r in requires]
        self.outcome = self._watch(program.battle, program.outcome) if program.outcome else None
        self._costs: dict[tuple[Routine, bool], int] = {}
        self._plan_caches()
        ops = [op for routine in program.routines for op in routine.walk()]
        self.discards = any(op.code == "discard" for op in ops)
        self.written = {op.ref.name for op in ops if op.code == "store"}

    def _watch(self, kind: Kind, routine: Routine, trigger: Trigger | None = None) -> Watch:
        reads = self.effects.reads(routine)
        own = frozenset(name for name, who in reads if who)
        shared = frozenset(name for name, who in reads if not who)
        self.watches.append(Watch(f"D{len(self.watches)}", kind, routine, own, shared, trigger))
        return self.watches[-1]

    def _plan_caches(self) -> None:
        """A derived field is worth caching if it is not trivial and reads only its own piece."""
        formulas: dict[str, list[Routine]] = {}
        for kind in self.program.all_kinds:
            for field in kind.fields.values():
                if field.derived and field.routine:
                    formulas.setdefault(field.name, []).append(field.routine)
        self.caches: dict[str, str] = {}
        self.spoils: dict[str, list[str]] = {}
        for name, routines in formulas.items():
            reads = {read for routine in routines for read in self.effects.reads(routine)}
            trivial = len(set(routines)) == 1 and self.is_small(routines[0], 8)
            if not trivial and all(who for _, who in reads):
                self.caches[name] = cache = f"c{len(self.caches)}"
                for field_name in sorted({field_name for field_name, _ in reads}):
                    self.spoils.setdefault(field_name, []).append(cache)

    def is_small(self, routine: Routine, most: int) -> bool:
        """Whether it is one short formula, which can be written out in place of a call."""
        return (
            [op.code for op in routine.body] == ["return"]
            and self.routine_cost(routine) <= most
            and not any(op.code == "selection" for op in routine.walk())
        )

    def cost(self, op: Op, commanding: bool = False) -> int:
        """The most work that an op can be, leaving out loops, which are paid for as they begin.

        In a tactic (`commanding`), each action is a command with a budget of its own.
        """
        if op.code in ("for", "each"):
            return 2 + self.cost(op.args[0].args[0], commanding)
        costs = [self.cost(arg, commanding) for arg in op.args]
        if op.code == "if":
            return sum(costs[0:-1:2]) + max(*costs[1::2], costs[-1])
        if commanding and op.code == "call" and op.ref.sort == "action":
            return sum(costs) + COMMAND_COST
        called = [self.routine_cost(routine, commanding) for routine in callees(op)]
        return (
            _COSTS.get(op.code, 1)
            + sum(costs)
            + (max(called) if op.code == "derived" else sum(called))
        )

    def routine_cost(self, routine: Routine, commanding: bool = False) -> int:
        if (routine, commanding) not in self._costs:
            self._costs[routine, commanding] = sum(self.cost(op, commanding) for op in routine.body)
        return self._costs[routine, commanding]

    def command_cost(self, action: Routine) -> int:
        return self.cost(Op("call", action.span, ref=action))
