"""Warns of a value that is given to a variable, and then never read."""

from collections.abc import Iterable

from ...grammar.diagnostics import Code
from ..program import tree
from ..program.declarations import Local, Routine, Sort
from ..program.tree import Block, Node, Statement
from ..program.walking import selection_parts, walk
from ..sources.report import Report

_A_COPY = "a variable holds a copy; change it where it is kept, as in `u.weapons[i].count -= 1`"


def warn_of_unread_values(
    routine: Routine, contents: list[Node], hooked: Routine | None, report: Report
) -> None:
    """`hooked` is the action or step that the routine is attached to, if any."""
    changes = [node for node in contents if isinstance(node, tree.Let | tree.Assign)]
    if not changes:
        return
    read = _read_in(contents)
    lost: list[tree.Assign] = []
    if any(isinstance(change, tree.Assign) for change in changes):
        _read_from_start(routine.body, set(), lost)
    for line in lost:
        title = f"this value of `{line.local.name}` is never read"
        hint = (
            _A_COPY if isinstance(line.value, tree.Update) else _advice(routine, line.local, hooked)
        )
        report.warn(Code.NO_EFFECT, title, line.span, hint)
    for change in changes:
        if isinstance(change, tree.Let) and change.local not in read and _is_a_slip(change):
            title = f"`{change.local.name}` is never read"
            hint = "use it or take it out; if that is meant, start its name with `_`"
            report.warn(Code.NO_EFFECT, title, change.local.span, hint)


def _is_a_slip(unread: tree.Let) -> bool:
    """One that is changed later is reported there, and a new piece is of use without a name."""
    local, makes_a_piece = unread.local, isinstance(unread.value, tree.Copy | tree.Create)
    return not (local.reassigned or local.name.startswith("_") or makes_a_piece)


def _advice(routine: Routine, local: Local, hooked: Routine | None) -> str:
    if local not in routine.parameters:
        return "use it below, or take the line out"
    if hooked:
        return (
            f"{routine.title} has its own copy; to change what `{hooked.name}` is given, "
            f"`replace {hooked.sort} {hooked.name}` and call `usual` with the new value"
        )
    if routine.sort is Sort.TRIGGER:
        return "this changes only the variable; change one of the piece's fields"
    return "a parameter is a copy, so the caller never sees this"


def _read_in(nodes: Iterable[Node]) -> set[Local]:
    return {node.local for node in nodes if isinstance(node, tree.ReadLocal)}


def _read_from_start(block: Block, after: set[Local], lost: list[tree.Assign]) -> set[Local]:
    """The variables whose values at the start of the block may yet be read.

    `after` is the same for its end. Each assignment that nothing reads is added to `lost`.
    """
    for line in reversed(block):
        after = _read_from(line, after, lost)
    return after


def _read_from(line: Statement, after: set[Local], lost: list[tree.Assign]) -> set[Local]:
    match line:
        case tree.Assign() if line.local not in after:
            lost.append(line)
            return after | (_read_in(walk(line.value)) - {line.local})
        case tree.Assign() | tree.Let():
            return (after - {line.local}) | _read_in(walk(line.value))
        case tree.If():
            live = set(_read_from_start(line.otherwise, after, lost))
            for test, body in line.branches:
                live |= _read_in(walk(test)) | _read_from_start(body, after, lost)
            return live
        case tree.For():
            after = after | _read_in_next_turn(line)
            body_reads = _read_from_start(line.body, after, lost)
            return after | body_reads | _read_in(walk(*selection_parts(line.selection)))
        case tree.Return() | tree.Stop() | tree.Victory() | tree.Draw():
            return _read_in(walk(line))
    return after | _read_in(walk(line))


def _read_in_next_turn(loop: tree.For) -> set[Local]:
    """All that the body reads, less what starts afresh each turn or feeds only itself."""
    contents = list(walk(*loop.body))
    fresh = {loop.selection.variable, *(it.local for it in contents if isinstance(it, tree.Let))}
    fresh |= {it.selection.variable for it in contents if isinstance(it, tree.For)}
    own_reads = {
        read
        for line in contents
        if isinstance(line, tree.Assign)
        for read in walk(line.value)
        if isinstance(read, tree.ReadLocal) and read.local is line.local
    }
    return _read_in(node for node in contents if node not in own_reads) - fresh
