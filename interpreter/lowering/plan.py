"""Decides how a program is laid out in memory, what each write disturbs, and what work costs."""

from __future__ import annotations

from dataclasses import dataclass

from ..checker.effects import Effects, callees, formulas
from ..checker.statements import ENDINGS, always_ends
from ..program.declarations import Kind, Program, Routine, Trigger
from ..program.legacy import Op, make
from ..program.types import ListOf, holds_pieces

_COSTS = {
    "say": 100,
    "roll": 30,
    "create": 200,
    "copy": 200,
    "discard": 200,
    "text": 10,
    "lookup": 4,
    "store": 12,
    "call": 4,
}
COMMAND_COST = 1_000
_NEVER_FAILS = {"const", "local", "battle", "field", "is", "and", "or", "not", "negate"}
_NEVER_FAILS |= {"==", "!=", "<", "<=", ">", ">="}

# A trigger's memory of one piece.
ARMED, HOLDING, SPENT = 0, 1, 2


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

    @property
    def simple_test(self) -> Op | None:
        """The condition, if it is so plain that it may as well be tested at each write."""
        test = self.routine.expression
        ops = list(test.walk())
        plain = all(op.code in _NEVER_FAILS and not isinstance(op.type, ListOf) for op in ops)
        return test if plain and len(ops) < 16 else None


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
        if self.discards:
            holders = (f for kind in kinds for f in kind.stored if holds_pieces(f.declared))
            self.written |= {field.name for field in holders if not field.built_in}
        unattended = filter(None, (program.tactic, *(it.routine for it in program.triggers)))
        self.discards_unattended = any(
            self.effects.first(routine.walk(), ("discard",)) for routine in unattended
        )

    def _watch(self, kind: Kind, routine: Routine, trigger: Trigger | None = None) -> Watch:
        reads = self.effects.reads(routine)
        own = frozenset(name for name, who in reads if who)
        shared = frozenset(name for name, who in reads if not who)
        self.watches.append(Watch(f"D{len(self.watches)}", kind, routine, own, shared, trigger))
        return self.watches[-1]

    def _plan_caches(self) -> None:
        """A derived field is worth caching if it is not trivial and reads only its own piece."""
        versions: dict[str, dict[Routine, None]] = {}
        for kind in self.program.all_kinds:
            for field in kind.fields.values():
                if field.derived and field.routine:
                    versions.setdefault(field.name, {})[field.routine] = None
        self.caches: dict[str, str] = {}
        for name, routines in versions.items():
            trivial = len(routines) == 1 and self.is_small(next(iter(routines)), 8)
            if not trivial and all(who for it in routines for _, who in self.effects.reads(it)):
                self.caches[name] = f"c{len(self.caches)}"

    def spoiled(self, kind: Kind | None, written: str) -> list[str]:
        """The caches that a write to this field, in a piece of this kind, makes stale."""
        kinds = [kind] if kind else [self.program.battle, self.program.side, self.program.piece]
        return [
            cache
            for name, cache in self.caches.items()
            for routines in [[it for each in kinds for it in formulas(each, name)]]
            if any(read == written for it in routines for read, _ in self.effects.reads(it))
        ]

    def is_steady(self, test: Op) -> bool:
        """Whether no rule can change what a test says of a piece."""
        return all(
            op.code in _NEVER_FAILS
            and not (op.code == "field" and op.ref.name in self.written)
            and not (op.code == "local" and op.ref.reassigned)
            for op in test.walk()
        )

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
            leaves = op.code == "for" and any(it.code in ENDINGS for it in op.args[1].walk())
            last_turn = self.cost(op.args[1], commanding) if leaves else 0
            return 2 + self.cost(op.args[0].args[0], commanding) + last_turn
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

    def turn_cost(self, op: Op, commanding: bool) -> int:
        """The work of one turn of a loop, less the ways out of it, which are taken only once."""
        if op.code == "block" and always_ends(op.args):
            return 0
        if op.code not in ("block", "if"):
            return self.cost(op, commanding)
        return sum(self.turn_cost(arg, commanding) for arg in op.args)

    def routine_cost(self, routine: Routine, commanding: bool = False) -> int:
        if (routine, commanding) not in self._costs:
            self._costs[routine, commanding] = sum(self.cost(op, commanding) for op in routine.body)
        return self._costs[routine, commanding]

    def command_cost(self, action: Routine) -> int:
        return self.cost(make("call", action.span, ref=action))
