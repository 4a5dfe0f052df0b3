"""Declares the routines of a game, hangs each where it belongs, and schedules its body."""

from dataclasses import replace
from functools import cache, partial
from itertools import product, takewhile

from ...program import tree
from ...program.declarations import Kind, Local, RecordType, Routine, Sort, Trigger
from ...program.types import BROKEN, TRUTH, PieceOf, RecordOf, Type, fits, is_place
from ...sources.layers import Stack, declarations_in
from ...sources.overlay import Overlay, Part, removed_names
from ..bodies import block_body, formula_body
from ..coercion import condition
from ..narrowing import facts_from
from ..scope import Body, Context, Scope
from ..statements.dispatch import check_block, check_if
from .kinds import KindLines
from .members import Member
from .parameters import copies, declare_parameters, inherit_parameters, requirements_of_choices
from pennon.grammar import nodes
from pennon.grammar.diagnostics import Code, a
from pennon.grammar.matching import find
from pennon.grammar.nodes import Moment

# Defines, actions, steps, the outcome and the tactic


def declare_callable(context: Context, part: Part, wanted: Type | None = None) -> Routine:
    rule, older = part.rule, part.usual
    own = declare_parameters(context, rule)
    inherited = inherit_parameters(context, part, own)
    body = block_body(_new_routine(part, [*own, *inherited]), rule.body)
    body.wanted, body.inherited = wanted, inherited
    if older:
        # What was replaced is declared only if `usual` calls it: else it need not make sense.
        body.usual = cache(lambda: declare_callable(context, older, wanted))
    return context.schedule(body)


def lift_opening_requirements(context: Context, action: Routine) -> None:
    """The `require` lines that open an action are a constraint, so that `can` sees them."""
    if lines := tuple(takewhile(lambda line: isinstance(line, tree.Require), action.body)):
        action.body = action.body[len(lines) :]
        action.constraints.append(_own_constraint(context, action, lines))


def _own_constraint(context: Context, action: Routine, lines: tree.Block) -> Routine:
    constraint = Routine(Sort.CONSTRAINT, action.name, action.span, "", action.parameters, lines)
    context.program.routines.append(constraint)
    return constraint


def enforce_choices(context: Context) -> None:
    """An action's choices are its first constraint. A step, or a `usual`, opens with them."""
    program = context.program
    for routine in [it for it in program.routines if it.sort in (Sort.ACTION, Sort.STEP)]:
        lines = requirements_of_choices(routine, context.report)
        if lines and program.actions.get(routine.name) is routine:
            routine.constraints.insert(0, _own_constraint(context, routine, lines))
        else:
            routine.body = (*lines, *routine.body)


def _new_routine(part: Part, parameters: list[Local]) -> Routine:
    span, referee = part.rule.name.span, any(it.rule.referee for it in part.history)
    return Routine(Sort(part.sort), part.name, span, part.description, parameters, referee=referee)


# The lines of kinds


def declare_kind_lines(context: Context, lines: KindLines) -> None:
    for member in lines.members:
        _declare_member(context, member)
    for kind, require in lines.requires:
        routine = Routine(Sort.REQUIRE, kind.name, require.span, parameters=only_self(kind))
        context.schedule(block_body(routine, (require,)))
        for heir in kind.family:
            heir.requires.append(routine)
    for kind, warn in lines.warns:
        if heirs := _kinds_warned(warn, kind, context.program.stack):
            routine = Routine(Sort.WARNING, kind.name, warn.span, parameters=only_self(kind))
            opposite = nodes.Operation(warn.condition.span, nodes.Operator.NOT, (warn.condition,))
            require = nodes.Require(warn.span, opposite, warn.message)
            context.schedule(block_body(routine, (require,)))
            for heir in heirs:
                heir.warnings.append(routine)


def _kinds_warned(line: nodes.Warn, kind: Kind, stack: Stack) -> list[Kind]:
    """The kind and its heirs, less those in which a later file has changed what the line names."""
    later = stack[[layer.source for layer in stack].index(line.span.source) + 1 :]
    parts = declarations_in(later)
    names = {it.text.casefold() for it in line.walk() if isinstance(it, nodes.Name)}
    dotted = {it.name.text.casefold() for it in line.walk() if isinstance(it, nodes.Attribute)}
    removed = {name.text.casefold() for name in removed_names(parts)}
    replaced = {
        member.name.text.casefold()
        for part in parts
        if isinstance(part, nodes.Kind)
        for member in part.members
        if isinstance(member, nodes.Field) and member.verb
    }
    sources = [layer.source for layer in later]
    rebuilt = any(it.span.source in sources for it in kind.lineage)

    def is_changed_in(heir: Kind) -> bool:
        fields = (find(heir.fields, name) for name in names)
        return any(field and field.span.source in sources for field in fields)

    if rebuilt or names & removed or dotted & replaced or is_changed_in(kind):
        return []
    return [heir for heir in kind.family if not is_changed_in(heir)]


def only_self(owner: Kind | RecordType) -> list[Local]:
    """The parameters of a formula that belongs to a kind or a record."""
    type_ = PieceOf(owner) if isinstance(owner, Kind) else RecordOf(owner)
    return [Local("self", type_, owner.span)]


def _declare_member(context: Context, member: Member) -> Routine | None:
    field, syntax, older = member.field, member.syntax, member.usual
    if syntax and not field.routine:
        sort = Sort.DERIVED if field.derived else Sort.DEFAULT
        routine = Routine(sort, field.name, field.span, field.description, only_self(field.owner))
        if syntax.formula:
            body = block_body(routine, syntax.formula)
            if older:
                body.usual = lambda: _declare_member(context, older)
            field.routine = context.schedule(body)
        elif syntax.default:
            field.routine = context.schedule(formula_body(routine, syntax.default, field.declared))
    return field.routine


# Constraints and triggers


def declare_constraint(context: Context, overlay: Overlay, part: Part) -> None:
    for action in _targets(context, overlay, part, context.program.actions, "action"):
        action.constraints.append(_declare_attached(context, part, action.parameters, action))


def declare_trigger(context: Context, overlay: Overlay, part: Part) -> None:
    rule, program = part.rule, context.program
    assert rule.moment
    moment, parameters = Moment(rule.moment), declare_parameters(context, rule)
    targets = _targets(context, overlay, part, program.procedures, "action or step")
    if rule.on:
        _check_repeated(context, parameters, targets, rule)
        kind = program.battle
        routines = [_declare_attached(context, part, it.parameters, it) for it in targets]
        for target, hook in zip(targets, routines, strict=True):
            (target.before if moment is Moment.BEFORE else target.after).append(hook)
    else:
        kind = _watched_kind(context, parameters)
        routines = [_declare_attached(context, part, parameters)]
    if not routines:
        return
    first = routines[0]
    trigger = Trigger(
        part.name, first.span, first.description, moment, rule.once, kind, first, on=targets
    )
    if moment is Moment.WHEN and rule.condition:
        watch = Routine(Sort.CONDITION, part.name, first.span, parameters=copies(parameters))
        trigger.condition = context.schedule(formula_body(watch, rule.condition, TRUTH))
    program.triggers.append(trigger)


def _watched_kind(context: Context, parameters: list[Local]) -> Kind:
    if parameters and is_place(parameters[0].type):
        hint = "watch the pieces that stand there, or go through `all place`"
        context.report.error(
            Code.WRONG_TYPE, "a trigger cannot watch places", parameters[0].span, hint
        )
        return context.program.battle
    if len(parameters) == 1 and isinstance(parameters[0].type, PieceOf):
        return parameters[0].type.kind
    if parameters and parameters[0].type != BROKEN:
        title = "a trigger watches one piece at a time"
        context.report.error(Code.WRONG_TYPE, title, parameters[-1].span, "as in `(u: unit)`")
    return context.program.battle


def _targets(
    context: Context, overlay: Overlay, part: Part, among: dict[str, Routine], what: str
) -> list[Routine]:
    targets = []
    for name in part.on:
        if target := find(among, name.text):
            targets.append(target)
            context.mentions.append((name.span, target))
        elif find(context.program.procedures, name.text):
            title = f"`{name.text}` is a step, and only actions have constraints"
            hint = "put the `require` lines in the step itself"
            context.report.error(Code.MISPLACED, title, name.span, hint)
        elif name.text not in overlay.removed:
            context.report.unknown(f"there is no {what} `{name.text}`", name, among)
    return list(dict.fromkeys(targets))


def _check_repeated(
    context: Context, own: list[Local], targets: list[Routine], rule: nodes.Rule
) -> None:
    """A before or after trigger may repeat its targets' parameters, but not bring any."""
    for local, target in product(own, targets):
        theirs = next((it for it in target.parameters if it.name == local.name), None)
        if rule.once:
            title = f"`once {rule.moment}` runs once a battle, and not once a piece"
            hint = "use `once when`, or leave out the brackets"
            context.report.error(Code.MISPLACED, title, local.span, hint)
        elif theirs and fits(theirs.type, local.type):
            context.mentions.append((local.span, theirs))
        else:
            title = f"{a(str(rule.moment))} trigger has no parameters of its own"
            hint = f"it sees those of `{target.name}`"
            context.report.error(Code.MISPLACED, title, local.span, hint)


def _declare_attached(
    context: Context,
    part: Part,
    parameters: list[Local],
    target: Routine | None = None,
    as_usual: bool = False,
) -> Routine:
    """A constraint or trigger, checked against the parameters that it will be given."""
    named = (context.program.procedures.get(name.text) for name in part.on)
    body = Body(
        _new_routine(part, copies(parameters)),
        lambda scope: _attached_block(scope, part.rule, as_usual),
        attached_to=target,
        rival_parameters=frozenset(p.name for it in named if it for p in it.parameters),
    )

    @cache
    def declare_older(older: Part) -> Routine:
        own = declare_parameters(context, older.rule)
        return _declare_attached(context, older, own or parameters, target, as_usual=True)

    body.usual = partial(declare_older, part.usual) if part.usual else None
    return context.schedule(body)


def _attached_block(scope: Scope, rule: nodes.Rule, as_usual: bool) -> tree.Block:
    if rule.condition and rule.moment != nodes.Moment.WHEN:
        guarded = nodes.If(rule.span, ((rule.condition, rule.body),), ())
        return (replace(check_if(scope, guarded), guards=True),)
    # What a `when` tests is known to hold, unless `usual` runs the block at some other time.
    if rule.condition and not as_usual:
        scope.learn(facts_from(condition(scope, rule.condition), True))
    return check_block(scope, rule.body)
