"""Builds the clocks and conditions, with house rules applied."""

from ....values.conditions import Alteration
from ...program import declarations, tree, types
from ...program.declarations import Condition, ConditionLine, Field, Kind, Program, Routine, Sort
from ...program.tree import Expression
from ...program.types import BROKEN, DICE, NUMBER, TEXT, TRUTH, Type, Words, is_number
from ...sources.overlay import Overlay, Part
from ...sources.report import Report
from ..coercion import fit, fitted
from ..expressions.constants import number_in
from ..scope import Body, Context, Scope
from .routines import declare_callable, only_self
from pennon.grammar import nodes
from pennon.grammar.diagnostics import Code, a
from pennon.grammar.editions import Edition
from pennon.grammar.matching import find
from pennon.grammar.nodes import Change, PartSort, Verb
from pennon.grammar.source import Span

_ALTERATIONS = {
    Change.SET: Alteration.SET,
    Change.INCREASE: Alteration.ADD,
    Change.DECREASE: Alteration.SUBTRACT,
    Change.MULTIPLY: Alteration.MULTIPLY,
    Change.DIVIDE: Alteration.DIVIDE,
}


def declare_clocks(context: Context, overlay: Overlay) -> None:
    program, report = context.program, context.report
    taken: dict[str, declarations.Clock] = {}
    for part in overlay.of_sort(PartSort.CLOCK):
        if _has_lost_its_field(program, part):
            program.parts.remove(part)
            continue
        written = (it.declaration for it in part.history)
        plurals = (it.plural for it in written if isinstance(it, nodes.Clock) and it.plural)
        plural = next((it.text for it in plurals), part.name)
        routine = declare_callable(context, part, wanted=NUMBER)
        clock = declarations.Clock(part.name, plural, routine.span, routine.description, routine)
        program.clocks[part.name] = clock
        for word in (part.name, plural):
            if (other := taken.setdefault(word.casefold(), clock)) is not clock:
                title, hint = f"two clocks go by `{word}`", "rename one"
                report.clash(Code.DUPLICATE, title, clock.span, hint, other.span, "the other")


def _has_lost_its_field(program: Program, clock: Part) -> bool:
    """A game's clock that is just a field gives way to a house rule that takes that number away."""
    if len(program.stack) == 1 or clock.declaration.span.source != program.stack[0].source:
        return False
    match clock.rule.body:
        case [nodes.Simple(value=nodes.Attribute(owner=nodes.Name(text="battle"), name=name))]:
            field = find(program.battle.fields, name.text)
            return not field or not (field.derived or is_number(field.declared))
    return False


def declare_conditions(context: Context, overlay: Overlay) -> None:
    for part in overlay.of_sort(PartSort.CONDITION):
        latest = (it.description for it in reversed(part.extensions) if it.description)
        condition = Condition(part.name, part.declaration.name.span, next(latest, part.description))
        context.program.conditions[part.name] = condition
        for line in _lines_in_force(part, context.report):
            _declare_line(context, condition, line, _heeded(overlay, condition))


def _heeded(overlay: Overlay, condition: Condition) -> set[Span]:
    """The derived fields that see to the condition themselves, by naming it."""
    lines = (line for part in overlay.of_sort(PartSort.KIND) for _, line in part.members)
    name = condition.name.casefold()
    return {
        line.name.span
        for line in lines
        if isinstance(line, nodes.Field) and line.formula
        if any(isinstance(it, nodes.Name) and it.text.casefold() == name for it in line.walk())
    }


def _lines_in_force(part: Part, report: Report) -> list[nodes.Modifier]:
    lines: list[nodes.Modifier] = []
    for declaration in part.texts(nodes.Condition):
        for line in declaration.lines:
            field = line.field
            if line.verb:
                kept = [it for it in lines if it.field.text.casefold() != field.text.casefold()]
                if len(kept) == len(lines):
                    title = f"`{part.name}` has no line for `{field.text}` to {line.verb}"
                    report.unknown(title, field, [it.field.text for it in lines])
                for old in (it for it in lines if it.verb and it not in kept):
                    same = line.span.one_line == old.span.one_line
                    what = f"`{field.text}` in `{part.name}`"
                    report.discarded(what, field.span, old.field.span, harmless=same)
                lines = kept
            if line.verb != Verb.REMOVE:
                lines.append(line)
    return lines


def _declare_line(
    context: Context, condition: Condition, line: nodes.Modifier, heeded: set[Span]
) -> None:
    """A subkind shares its parent's formula, unless it gives the field another type."""
    declared: dict[Kind, tuple[Type, ConditionLine]] = {}
    changed = _changed_by(context, condition, line, heeded)
    for kind, field in _able_to_work_out(context, condition, line, changed).items():
        inherited = declared.get(kind.parent) if kind.parent else None
        if inherited and inherited[0] == field.declared:
            checked = inherited[1]
        else:
            operand = _declare_operand(context, condition, line, kind, field)
            checked = ConditionLine(line.span, field.name, _ALTERATIONS[line.operator], operand)
        declared[kind] = field.declared, checked
        condition.lines.setdefault(kind, []).append(checked)


def _rule_out(
    context: Context, condition: Condition, line: nodes.Modifier, kind: Kind, why: str, hint: str
) -> None:
    """The rules may never give it to that kind, so it is refused only when they do."""
    title = f"`{condition.name}` cannot be given to {a(kind.name)}, {why}"
    if context.report.edition_at(line.span) > Edition.RELEASE_1 and not kind.abstract:
        condition.unfit[kind] = title
        context.report.warn(Code.NO_EFFECT, title, line.span, hint)


def _changed_by(
    context: Context, condition: Condition, line: nodes.Modifier, heeded: set[Span]
) -> dict[Kind, Field]:
    """The kinds that have its field, in a form that it can change."""
    name, report, kinds = line.field, context.report, context.program.all_kinds
    fields = {kind: field for kind in kinds if (field := find(kind.fields, name.text))}
    if not fields:
        known = [field.name for kind in kinds for field in kind.stored if not field.built_in]
        report.unknown(f"no kind has a field `{name.text}`", name, known)
    obstacles = {field: it for field in fields.values() if (it := _obstacle(field, line.operator))}
    changed = {kind: field for kind, field in fields.items() if field not in obstacles}
    for kind in (it for it in fields if it not in changed):
        reason, hint = obstacles[fields[kind]]
        if not changed:
            title = f"a condition cannot make this change: {reason}"
            report.error(Code.WRONG_TYPE, title, name.span, hint)
        elif fields[kind].span not in heeded:
            _rule_out(context, condition, line, kind, f"whose {reason}", hint)
    return changed


def _able_to_work_out(
    context: Context, condition: Condition, line: nodes.Modifier, changed: dict[Kind, Field]
) -> dict[Kind, Field]:
    """If only some of the kinds have the fields that its formula reads, it is for those."""
    program = context.program
    names = [
        it for it in _bare_names(line) if it not in program.words and it not in program.defines
    ]
    read = [name for name in names if any(find(kind.fields, name) for kind in changed)]
    lacks = {kind: [name for name in read if not find(kind.fields, name)] for kind in changed}
    able = {kind: field for kind, field in changed.items() if not lacks[kind]}
    for kind, missing in lacks.items():
        if able and missing:
            hint = "give it that field, or rename the one that it has"
            _rule_out(context, condition, line, kind, f"which has no `{missing[0]}`", hint)
    return able or changed


def _bare_names(line: nodes.Modifier) -> list[str]:
    within = list(line.value.walk()) if line.value else []
    labels = {
        it.name for it in within if isinstance(it, nodes.Attribute | nodes.Call | nodes.Argument)
    }
    return [it.text for it in within if isinstance(it, nodes.Name) and it not in labels]


def _obstacle(field: Field, change: Change) -> tuple[str, str] | None:
    """Why the change cannot be made and later undone, and what to do instead."""
    type_ = field.declared
    if field.built_in:
        return f"`{field.name}` is built in", "change one of the game's own fields"
    if field.derived:
        return (
            f"`{field.name}` is derived",
            "change what it derives from, or test `has` in its formula",
        )
    if is_number(type_) or type_ == BROKEN:
        return None
    reason = f"`{field.name}` is {types.describe(type_)}"
    if type_ == DICE:
        scales = change in (Change.MULTIPLY, Change.DIVIDE)
        return (reason, "dice take `=`, `+=` or `-=`") if scales else None
    if type_ in (TRUTH, TEXT) or isinstance(type_, Words):
        return None if change is Change.SET else (reason, "write `=`")
    return reason, "it changes numbers, dice, words, text, and yes or no"


def _declare_operand(
    context: Context, condition: Condition, line: nodes.Modifier, kind: Kind, field: Field
) -> Routine:
    routine = Routine(Sort.MODIFIER, condition.name, line.span, parameters=only_self(kind))

    def build(scope: Scope) -> tree.Block:
        value = _operand(scope, line, field)
        routine.result = value.type
        return (tree.Return(value.span, value),)

    return context.schedule(Body(routine, build))


def _operand(scope: Scope, line: nodes.Modifier, field: Field) -> Expression:
    assert line.value
    if line.operator is Change.SET:
        return fitted(scope, line.value, field.declared, f"`{field.name}`")
    value, what = scope.expression(line.value), f"the change to `{field.name}`"
    if line.operator is Change.DIVIDE and number_in(value) == 0:
        return scope.error(Code.BAD_VALUE, "this divides by zero", line.span)
    if line.operator in (Change.MULTIPLY, Change.DIVIDE):
        return fit(scope, value, NUMBER, what)
    if field.declared == DICE and is_number(value.type):
        return value
    return fit(scope, value, field.declared, what)
