"""Finds values that go to waste: those that are never read, and dice that are never rolled."""

from collections.abc import Iterable
from functools import cache

from ...program import tree
from ...program.declarations import Field, Local, Routine, Sort
from ...program.effects import callees
from ...program.tree import Block, Node, Statement
from ...program.types import holds_dice
from ...program.walking import as_written, selection_parts, walk
from ...sources.report import Report
from ..coercion import mixes_in_a_roll, with_every_term_rolled
from .effect_rules import Contents
from pennon.grammar.diagnostics import Code

_A_COPY = "a variable holds a copy; change it where it is kept, as in `u.weapons[i].count -= 1`"
_KEPT_ELSEWHERE = tree.ReadField | tree.ReadMember | tree.Index


def check_unread_values(
    routine: Routine, bodies: Contents, hooked: Routine | None, report: Report
) -> None:
    """`hooked` is the action or step that the routine is attached to, if any."""
    contents = bodies[routine]
    lets = [node for node in contents if isinstance(node, tree.Let)]
    read = {node.local for node in contents if isinstance(node, tree.ReadLocal)}
    for let in lets:
        if let.local not in read and _is_a_slip(let):
            title = f"`{let.local.name}` is never read"
            hint = "use it or take it out; if that is meant, start its name with `_`"
            report.warn(Code.NO_EFFECT, title, let.local.span, hint)
    changes = [node for node in contents if isinstance(node, tree.Assign)]
    if not changes:
        return
    own = {it.local for it in lets if not isinstance(as_written(it.value), _KEPT_ELSEWHERE)}
    said = frozenset(walk(*(node for node in contents if isinstance(node, tree.Say))))
    is_early = hooked is not None and routine not in hooked.after
    lost: dict[frozenset[Node], list[tree.Assign]] = {}
    for line in changes:
        ignored: frozenset[Node] = frozenset()
        hint = _advice(routine, line.local, hooked)
        if isinstance(line.value, tree.Update):
            changed = {step.name for step in line.value.path if isinstance(step, Field)}
            ignored, hint = frozenset(_blind_to(changed, routine, bodies)), _A_COPY
            if line.local not in own:
                ignored |= said
        elif is_early and line.local in routine.parameters:
            ignored = said
        if ignored not in lost:
            lost[ignored] = _Liveness(routine.body, ignored).lost
        if line in lost[ignored]:
            title = f"this value of `{line.local.name}` is never used"
            if line.local in own and not isinstance(line.value, tree.Update):
                report.warn(Code.NO_EFFECT, title, line.span, "use it below, or take the line out")
            else:
                report.refuse(Code.NO_EFFECT, title, line.span, hint)


def _blind_to(changed: set[str], routine: Routine, bodies: Contents) -> set[Node]:
    """The records that are read only for stored fields other than these, here or in a call."""

    @cache
    def blind(routine: Routine) -> set[Node]:
        found: set[Node] = set()
        for node in bodies[routine]:
            if isinstance(node, tree.ReadMember):
                if not node.field.derived and node.field.name not in changed:
                    record = node.record
                    found.add(record.items if isinstance(record, tree.Index) else record)
            elif isinstance(node, tree.Call):
                found.update(it for at, it in enumerate(node.arguments) if not_needed(node, at))
        return found

    def not_needed(call: tree.Call, at: int) -> bool:
        defaults = (it.default for it in call.routine.parameters[at + 1 :] if it.default)
        return not any(needs(it, it.parameters[at]) for it in (*callees(call), *defaults))

    @cache
    def needs(callee: Routine, parameter: Local) -> bool:
        reads = (it for it in bodies[callee] if isinstance(it, tree.ReadLocal))
        return any(it.local is parameter and it not in blind(callee) for it in reads)

    return blind(routine) if changed else set()


def _is_a_slip(unread: tree.Let) -> bool:
    """One that is changed later is reported there, and a new piece is of use without a name."""
    local, makes_a_piece = unread.local, isinstance(unread.value, tree.Copy | tree.Create)
    return not (local.reassigned or local.name.startswith("_") or makes_a_piece)


def _advice(routine: Routine, local: Local, hooked: Routine | None) -> str:
    if local not in routine.parameters:
        return "a variable holds a copy; change the field itself, or take the line out"
    if hooked:
        return (
            f"{routine.title} has its own copy; to change what `{hooked.name}` is given, "
            f"`replace {hooked.sort} {hooked.name}` and call `usual` with the new value"
        )
    if routine.sort is Sort.TRIGGER:
        return "this changes only the variable; change one of the piece's fields"
    return "a parameter is a copy, so the caller never sees this; change a field instead"


class _Liveness:
    """Goes through a block backwards. `lost` holds each assignment that nothing reads."""

    def __init__(self, block: Block, ignored: frozenset[Node]) -> None:
        self.lost: list[tree.Assign] = []
        self._ignored = ignored
        self._from_start(block, set())

    def _read_in(self, nodes: Iterable[Node]) -> set[Local]:
        reads = (node for node in nodes if isinstance(node, tree.ReadLocal))
        return {read.local for read in reads if read not in self._ignored}

    def _from_start(self, block: Block, after: set[Local]) -> set[Local]:
        """The variables whose values at the start of the block may yet be read.

        `after` is the same for its end.
        """
        for line in reversed(block):
            after = self._from(line, after)
        return after

    def _from(self, line: Statement, after: set[Local]) -> set[Local]:
        match line:
            case tree.Assign() if line.local not in after:
                self.lost.append(line)
                return after | (self._read_in(walk(line.value)) - {line.local})
            case tree.Assign() | tree.Let():
                return (after - {line.local}) | self._read_in(walk(line.value))
            case tree.If():
                live = set(self._from_start(line.otherwise, after))
                for test, body in line.branches:
                    live |= self._read_in(walk(test)) | self._from_start(body, after)
                return live
            case tree.For():
                after = after | self._in_next_iteration(line)
                body_reads = self._from_start(line.body, after)
                return after | body_reads | self._read_in(walk(*selection_parts(line.selection)))
            case tree.Return() | tree.Stop() | tree.Victory() | tree.Draw():
                return self._read_in(walk(line))
        return after | self._read_in(walk(line))

    def _in_next_iteration(self, loop: tree.For) -> set[Local]:
        """All that the body reads, less what starts afresh each iteration or feeds only itself."""
        contents = list(walk(*loop.body))
        fresh = {
            loop.selection.variable,
            *(it.local for it in contents if isinstance(it, tree.Let)),
        }
        fresh |= {it.selection.variable for it in contents if isinstance(it, tree.For)}
        own_reads = {
            read
            for line in contents
            if isinstance(line, tree.Assign)
            for read in walk(line.value)
            if isinstance(read, tree.ReadLocal) and read.local is line.local
        }
        return self._read_in(node for node in contents if node not in own_reads) - fresh


_TAKES_DICE = tree.Roll | tree.Store | tree.Call | tree.CallBuiltin | tree.MakeRecord | tree.Create
_SETS_A_FIELD = (Sort.DEFAULT, Sort.MODIFIER)


def check_unrolled_dice(routine: Routine, contents: list[Node], report: Report) -> None:
    """`contents` are all the nodes of the routine, each before those within it."""
    sums = [it for it in contents if isinstance(it, tree.Binary) and mixes_in_a_roll(it)]
    if not sums:
        return
    settled = _meant_as_dice(routine, contents)
    # `blade += roll 1d4` is meant to leave dice. Its sum has the span of the whole line.
    lines = {it.span for it in contents if isinstance(it, tree.Assign)}
    for total in sums:
        if total not in settled and total.span not in lines:
            settled.update(walk(total))
            title = "only some of these dice are rolled, so this gives dice and not a number"
            hint = f"write `{with_every_term_rolled(total)}`, or name the roll with `let` first"
            report.refuse(Code.SURPRISING, title, total.span, hint)


def _meant_as_dice(routine: Routine, contents: list[Node]) -> set[Node]:
    """What is rolled, or goes where dice are declared, whether at once or through a variable."""
    takers = _TAKES_DICE | tree.Return if routine.sort in _SETS_A_FIELD else _TAKES_DICE
    settled: set[Node] = set()
    variables: set[Local] = set()
    for node in reversed(contents):
        is_passed_on = isinstance(node, tree.Let | tree.Assign) and node.local in variables
        if is_passed_on or isinstance(node, takers):
            typed = (it for it in node.children if isinstance(it, tree.Typed))
            taken = list(walk(*(it for it in typed if holds_dice(it.type))))
            settled.update(taken)
            variables.update(it.local for it in taken if isinstance(it, tree.ReadLocal))
    return settled
