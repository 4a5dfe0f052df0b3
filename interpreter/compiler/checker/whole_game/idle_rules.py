"""Finds text that has no effect: changes that never run, unread values and unrolled dice."""

from collections.abc import Iterable, Iterator
from functools import cache

from ...program import tree
from ...program.declarations import Field, Local, Program, Routine, Sort
from ...program.effects import callees
from ...program.sequence import OF_SEQUENCE
from ...program.tree import Block, Node, Statement
from ...program.types import holds_dice
from ...program.walking import as_written, selection_parts, walk
from ...sources.overlay import Loss, Overlay, Part, calls_usual, sets_aside
from ...sources.report import Report
from ..coercion import mixes_in_a_roll, with_every_term_rolled
from .effect_rules import Contents
from pennon.grammar import nodes
from pennon.grammar.diagnostics import Code
from pennon.grammar.matching import find
from pennon.grammar.nodes import PartSort


def check_idle_rules(
    program: Program, overlay: Overlay, contents: Contents, report: Report
) -> None:
    hooked = {
        attached: target
        for target in program.procedures.values()
        for attached in (*target.constraints, *target.before, *target.after)
    }
    for routine in program.routines:
        _check_unread_values(routine, contents, hooked.get(routine), report)
        _check_unrolled_dice(routine, contents[routine], report)
    _check_unreached_changes(program, overlay, contents, report)
    _check_misplaced_triggers(program, overlay, report)


# Changes that nothing reaches


def _check_unreached_changes(
    program: Program, overlay: Overlay, contents: Contents, report: Report
) -> None:
    game = program.stack[0].source
    attached = [
        part.rule
        for part in overlay.of_sort(PartSort.TRIGGER) + overlay.of_sort(PartSort.CONSTRAINT)
        if part.rule.span.source != game
    ]
    losses = [*overlay.losses, *_lost_fields(overlay)]
    idle = _idle_parts(program, overlay, contents) if len(program.stack) > 1 and losses else []
    for loss in losses:
        for part in _cut_off(loss, idle):
            for change in _changes_to(part, attached):
                if change.span.source != game:
                    _report_cut_off(change, part, loss.cause, report)
    _check_removed_targets(program, overlay, attached, report)


def _lost_fields(overlay: Overlay) -> Iterator[Loss]:
    for part in overlay.of_sort(PartSort.KIND, PartSort.RECORD):
        latest: dict[str, nodes.Field] = {}
        for _, line in part.members:
            if isinstance(line, nodes.Field):
                old = latest.get(line.name.text.casefold())
                if old and not calls_usual(line):
                    yield Loss([old], line)
                latest[line.name.text.casefold()] = line


def _check_removed_targets(
    program: Program, overlay: Overlay, attached: list[nodes.Rule], report: Report
) -> None:
    set_aside = [loss.cause.name for loss in overlay.losses if sets_aside(loss.cause)]
    for rule in attached:
        for name in rule.on:
            removal = overlay.removed.get(name.text)
            gone = removal and not find(program.procedures, name.text)
            if removal and gone and removal.span.source != rule.span.source:
                title = _title(name, f"there is no `{name.text}`", removal)
                hint = "attach it to something else, or leave out one of the two"
                there, place = "removed here", removal.span
                harmless = removal in set_aside or report.extends(place, name.span)
                report.refuse(Code.NO_EFFECT, title, name.span, hint, place, there, harmless)


def _title(change: nodes.Name, why: str, cause: nodes.Name) -> str:
    ours, theirs = change.span.source, cause.span.source
    if ours == theirs:
        return f"this has no effect: {why}"
    return f"this part of {ours.name} has no effect: with {theirs.name}, {why}"


def _report_cut_off(
    change: nodes.Name, part: Part, cause: nodes.Declaration | nodes.Field, report: Report
) -> None:
    title = _title(change, f"nothing calls `{part.name}`", cause.name)
    hint = f"make the change in `{cause.name.text}`, or call `{part.name}` or `usual` there"
    there = "the call went with what this replaces"
    if cause.verb == nodes.Verb.REMOVE:
        hint, there = "leave out one of the two", "the call went with what this removes"
    if change.span.source != cause.span.source:
        hint += f"; to do without it, `extends` this file and `remove {part.sort} {part.name}`"
    harmless = sets_aside(cause)
    report.refuse(Code.NO_EFFECT, title, change.span, hint, cause.name.span, there, harmless)


def _reached(program: Program, contents: Contents) -> set[Routine]:
    """All that a command, a trigger or a look at a field may set running."""
    roots = [program.outcome, program.tactic, program.headline]
    roots += [it for it in program.routines if it.sort in OF_SEQUENCE]
    for action in program.actions.values():
        roots += [action, *action.constraints, *action.before, *action.after]
        roots += [parameter.default for parameter in action.parameters]
    for trigger in program.triggers:
        roots += [] if trigger.on else [trigger.routine, trigger.condition]
    for kind in program.kinds_with_fields:
        roots += [*kind.requires, *kind.warnings, *(it.routine for it in kind.fields.values())]
    for record in program.records.values():
        roots += [field.routine for field in record.fields.values()]
    for condition in program.conditions.values():  # Any can be given at the prompt.
        roots += [line.operand for lines in condition.lines.values() for line in lines]
    roots += [clock.routine for clock in program.clocks.values()]
    reached = {routine for routine in roots if routine}
    waiting = list(reached)
    while waiting:
        found = {it for node in contents[waiting.pop()] for it in callees(node)} - reached
        reached |= found
        waiting += found
    return reached


def _idle_parts(program: Program, overlay: Overlay, contents: Contents) -> list[Part]:
    """The defines, tables and steps that nothing runs."""
    used: set[tuple[str, str]] = set()
    for routine in _reached(program, contents):
        if routine.sort in (Sort.DEFINE, Sort.STEP):
            used.add((routine.sort, routine.name))
        for node in contents[routine]:
            if isinstance(node, tree.Lookup):
                used.add((PartSort.TABLE, node.table.name))
            elif isinstance(node, tree.Roll) and node.through:
                used.add((PartSort.TABLE, node.through.name))
    parts = overlay.of_sort(PartSort.DEFINE, PartSort.TABLE) + overlay.of_sort(PartSort.STEP)
    return [part for part in parts if (part.sort, part.name) not in used]


def _cut_off(loss: Loss, idle: list[Part]) -> Iterator[Part]:
    """The idle parts that the lost text called, at any remove. It is unchecked, so go by names."""
    waiting = list(loss.lost)
    while waiting and idle:
        declaration = waiting.pop()
        names = {
            node.text.casefold()
            for node in declaration.walk()
            if isinstance(node, nodes.Name) and node is not declaration.name
        }
        called = [part for part in idle if part.name.casefold() in names]
        idle = [part for part in idle if part not in called]
        for part in called:
            yield part
            waiting += part.declarations


def _changes_to(part: Part, attached: list[nodes.Rule]) -> Iterator[nodes.Name]:
    """Where it is replaced or extended, and where triggers hang on it."""
    yield from (declaration.name for declaration in part.declarations if declaration.verb)
    if part.sort == PartSort.STEP:
        hooked = (name for rule in attached for name in rule.on)
        yield from (name for name in hooked if name.text.casefold() == part.name.casefold())


def _check_misplaced_triggers(program: Program, overlay: Overlay, report: Report) -> None:
    """`ahead of` means nothing between triggers that never run at one moment."""
    triggers = {trigger.name: trigger for trigger in program.triggers}
    for part in overlay.of_sort(PartSort.TRIGGER):
        name, own = part.ahead_of, triggers.get(part.name)
        if not (name and own and (other := find(triggers, name.text))):
            continue
        if own.moment != other.moment or (own.on and set(own.on).isdisjoint(other.on)):
            title = f"`{own.name}` and `{other.name}` never run at the same moment"
            hint = "give them the same moment, or take out `ahead of`"
            report.refuse(Code.NO_EFFECT, title, name.span, hint, other.span, "the other trigger")


# Values that go to waste

_A_COPY = "a variable holds a copy; change it where it is kept, as in `u.weapons[i].count -= 1`"
_KEPT_ELSEWHERE = tree.ReadField | tree.ReadMember | tree.Index
_TAKES_DICE = tree.Roll | tree.Store | tree.Call | tree.CallBuiltin | tree.MakeRecord | tree.Create
_SETS_A_FIELD = (Sort.DEFAULT, Sort.MODIFIER)


def _check_unread_values(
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
            case tree.Ending():
                return self._read_in(walk(line))
        return after | self._read_in(walk(tree.without_block(line)))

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


def _check_unrolled_dice(routine: Routine, contents: list[Node], report: Report) -> None:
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
