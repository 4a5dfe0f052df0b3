"""What work costs. A routine's fixed cost is paid as it is entered, and a loop's as it begins."""

from __future__ import annotations

from collections.abc import Iterable

from ..program import tree
from ..program.declarations import Routine, Sort
from ..program.effects import Effects, callees, with_attached
from ..program.tree import Block, Node
from ..program.types import ListOf, RecordOf
from ..program.walking import always_ends, walk

COMMAND_COST = 1_000  # What the tactic pays for each action that it calls,
COMMAND_SHARE = 10  # with one part in this many of the work that the action does.
FREE_DICE = 8  # Up to this many plain dice of a sort are part of a roll's fixed cost.
PLAIN_DIE, FUSSY_DIE = 5, 15  # The second is for a die that may be dropped or rolled again.
WORK_A_CONDITION = 20  # To give or take one, for each that the piece holds.


class Costs:
    """With `in_tactic`, each action is a command that has a budget of its own."""

    def __init__(self) -> None:
        self._routines: dict[tuple[Routine, bool], int] = {}
        self._fixed: dict[Routine, bool] = {}

    def of(self, nodes: Iterable[Node], in_tactic: bool = False) -> int:
        """The most work that they can be, less the iterations of loops."""
        return sum(self._of_node(node, in_tactic) for node in nodes)

    def _of_node(self, node: Node, in_tactic: bool) -> int:
        if isinstance(node, tree.If):
            bodies = (*(branch.body for branch in node.branches), node.otherwise)
            tests = self.of((branch.test for branch in node.branches), in_tactic)
            return tests + node.cost + max(self.of(body, in_tactic) for body in bodies)
        if isinstance(node, tree.For | tree.Each):
            body = node.body if isinstance(node, tree.For) else ()
            leaves = any(isinstance(it, tree.Ending) for it in walk(*body))
            return node.cost + self.of(
                (node.selection.source, *(body if leaves else ())), in_tactic
            )
        within = self.of(node.children, in_tactic)
        if in_tactic and isinstance(node, tree.Call) and not node.usual:
            if node.routine.sort is Sort.ACTION:
                return within + COMMAND_COST
        called = [self.of_routine(routine, in_tactic) for routine in callees(node)]
        calls = max(called) if isinstance(node, tree.ReadDerived) else sum(called)
        return node.cost + within + calls

    def of_turn(self, body: Block, in_tactic: bool) -> int:
        """The work of one iteration, less the ways out of the loop, which are taken only once."""
        if always_ends(body):
            return 0
        work = 0
        for statement in body:
            if isinstance(statement, tree.If):
                work += self.of_turn(statement.otherwise, in_tactic)
                for test, block in statement.branches:
                    work += self.of([test], in_tactic) + self.of_turn(block, in_tactic)
            else:
                work += self.of([statement], in_tactic)
        return work

    def of_routine(self, routine: Routine, in_tactic: bool = False) -> int:
        if (routine, in_tactic) not in self._routines:
            # Its callees go first, or a long chain of deep formulas would overflow the stack.
            for node in walk(*routine.body):
                for callee in callees(node):
                    self.of_routine(callee, in_tactic)
            self._routines[routine, in_tactic] = self.of(routine.body, in_tactic)
        return self._routines[routine, in_tactic]

    def of_command(self, action: Routine) -> int:
        return tree.CALL_COST + sum(map(self.of_routine, with_attached(action)))

    def is_fixed(self, routine: Routine) -> bool:
        """Whether running it, with no requirement failing, is charged nothing more.

        Only then can a run be left out, or its result cached, and the work come to the same.
        """
        if routine not in self._fixed:
            lines = [it.test if isinstance(it, tree.Require) else it for it in routine.body]
            self._fixed[routine] = all(map(self._adds_nothing, walk(*lines)))
        return self._fixed[routine]

    def _adds_nothing(self, node: Node) -> bool:
        has_list = isinstance(node, tree.Typed) and isinstance(node.type, ListOf | RecordOf)
        if has_list or node.effects & (Effects.METERED | Effects.NOTICEABLE):
            return False
        return all(map(self.is_fixed, callees(node)))
