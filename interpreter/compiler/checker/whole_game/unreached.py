"""Refuses a house rule's change to something that, by another change, never runs."""

from collections.abc import Iterator

from ...program import tree
from ...program.declarations import Program, Routine, Sort
from ...program.effects import callees
from ...sources.overlay import Loss, Overlay, Part, calls_usual, sets_aside
from ...sources.report import Report
from .effect_rules import Contents
from pennon.grammar import nodes
from pennon.grammar.diagnostics import Code
from pennon.grammar.matching import find
from pennon.grammar.nodes import PartSort


def check_unreached_changes(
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
    for action in program.actions.values():
        roots += [action, *action.constraints, *action.before, *action.after]
        roots += [parameter.default for parameter in action.parameters]
    for trigger in program.triggers:
        roots += [] if trigger.on else [trigger.routine, trigger.condition]
    for kind in program.all_kinds:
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


def check_misplaced_triggers(program: Program, overlay: Overlay, report: Report) -> None:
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
