"""Declares the sequence of play, with what house rules do to its phases, and the `prefer` lines."""

from dataclasses import dataclass, replace
from functools import cache, partial

from ...program import tree
from ...program.declarations import Local, Routine, Sort
from ...program.sequence import Phase, Preference, SequenceOfPlay, TurnLoop
from ...program.types import BROKEN, NOTHING, TEXT, TRUTH, ListOf, PieceOf, describe
from ...sources.overlay import Overlay, Part, calls_usual
from ...sources.report import Report
from ..bodies import block_body, check_body, formula_body
from ..coercion import condition, fit
from ..expressions.operators import ordered
from ..narrowing import facts_from
from ..scope import Body, Context, Scope
from .parameters import copies
from pennon.grammar import nodes
from pennon.grammar.diagnostics import Code
from pennon.grammar.matching import find
from pennon.grammar.nodes import PartSort, Verb


@dataclass
class _Written:
    """A phase in force: its text, then those that it replaced; and the actions added to it."""

    texts: list[nodes.Phase]
    loop: nodes.TurnLoop | None
    added: tuple[nodes.Name, ...] = ()

    @property
    def name(self) -> str:
        return self.texts[-1].name.text


def _phases_in_force(part: Part, report: Report) -> list[_Written]:
    phases: list[_Written] = []
    for text in part.texts(nodes.Sequence):
        for line in text.lines:
            loop = line if isinstance(line, nodes.TurnLoop) else None
            for phase in line.phases if isinstance(line, nodes.TurnLoop) else [line]:
                if (phase.verb or phase.beside) and (loop or text.verb != Verb.EXTEND):
                    title = (
                        "only a line of its own in `extend sequence` can change or place a phase"
                    )
                    report.error(Code.MISPLACED, title, phase.name.span)
                else:
                    _lay(phases, phase, loop, report)
    return phases


def _lay(
    phases: list[_Written], new: nodes.Phase, loop: nodes.TurnLoop | None, report: Report
) -> None:
    named, target = {it.name: it for it in phases}, new.beside or new.name
    if not new.verb and (old := find(named, new.name.text)):
        report.already(f"a phase `{old.name}`", new.name.span, old.texts[0].name.span)
    elif not (new.verb or new.beside):
        phases.append(_Written([new], loop))
    elif not (old := find(named, target.text)):
        report.unknown(f"there is no phase `{target.text}`", target, named)
    elif new.beside:
        phases.insert(phases.index(old) + new.follows, _Written([new], old.loop))
    elif new.verb != Verb.EXTEND:
        if not calls_usual(new):
            for earlier in (old.texts[0].name, *old.added):
                report.discarded(f"the phase `{old.name}`", new.name.span, earlier.span)
        old.texts, old.added = [new, *old.texts], ()
        if new.verb == Verb.REMOVE:
            phases.remove(old)
    elif old.texts[0].who:
        old.added += new.actions
    else:
        title = f"`{old.name}` is bookkeeping, and has no actions to add to"
        report.error(Code.CONFLICT, title, new.name.span, "`replace` it, or add a phase after it")


def declare_sequence(context: Context, overlay: Overlay) -> None:
    """It comes after all other declarations, since it needs to know who its formulas give."""
    program = context.program
    for part in overlay.of_sort(PartSort.SEQUENCE):
        written, text = _phases_in_force(part, context.report), part.texts(nodes.Sequence)[0]
        names, span = tuple(it.name for it in written), text.name.span
        sequence = program.sequence = SequenceOfPlay(
            span, part.description, text.loose, names, program.main or program.piece
        )
        loops = cache(partial(_declare_loop, context))
        for each in written:
            loop = loops(each.loop) if each.loop else None
            sequence.phases.append(phase := _declare_phase(context, overlay, each, loop))
            if loop:
                loop.phases.append(phase)
        actors = [it.variable.type for it in sequence.loops]
        actors += [it.routine.result for it in sequence.phases if it.actions]
        kinds = [
            it.kind for it in actors if isinstance(it, PieceOf) and it.kind.is_a(program.piece)
        ]
        shared = (it for it in kinds[0].lineage if all(k.is_a(it) for k in kinds)) if kinds else ()
        sequence.piece = next(iter(shared), sequence.piece)
    _declare_preferences(context, overlay)


def _checked_now(context: Context, body: Body) -> Routine:
    context.program.routines.append(body.routine)
    check_body(context, body)
    return body.routine


def _declare_loop(context: Context, node: nodes.TurnLoop) -> TurnLoop:
    picking = node.selection
    listed = nodes.Each(picking.span, picking.variable, picking)
    order = Routine(Sort.ORDER, picking.variable.text, picking.span)
    each = _checked_now(context, formula_body(order, listed, None)).expression
    assert isinstance(each, tree.Each)
    variable, test = each.selection.variable, each.selection.test
    type_ = variable.type
    if not (isinstance(type_, PieceOf) and type_.kind.can_act and not type_.optional):
        if type_ != BROKEN:
            title = f"turns are taken by sides or pieces, and each of these is {describe(type_)}"
            context.report.error(Code.WRONG_TYPE, title, picking.source.span)
        variable = replace(variable, type=BROKEN)
    still = None
    if test:
        body = (tree.Return(test.span, test),)
        still = Routine(Sort.TURN_TEST, "", test.span, "", [variable], body, TRUTH)
        context.program.routines.append(still)
    return TurnLoop(node.span, variable, order, still, node.alternating)


def _declare_phase(
    context: Context, overlay: Overlay, written: _Written, loop: TurnLoop | None
) -> Phase:
    text, name = written.texts[0], written.name
    description = next(filter(None, (it.description for it in written.texts)), "")

    def routine(sort: Sort) -> Routine:
        parameters = copies([loop.variable]) if loop else []
        return Routine(sort, name, text.name.span, description, parameters)

    @cache
    def bookkeeping(version: int) -> Routine:
        body = block_body(routine(Sort.PHASE), written.texts[version].body)
        if any(it.body for it in written.texts[version + 1 : version + 2]):
            body.usual = partial(bookkeeping, version + 1)
        return context.schedule(body)

    if not text.who:
        return Phase(name, text.span, description, loop, bookkeeping(0))
    who = _checked_now(context, Body(routine(Sort.TURN_TEST), partial(_who, node=text.who)))
    found = (_action_named(context, overlay, it) for it in (*text.actions, *written.added))
    actions = list(dict.fromkeys(filter(None, found)))
    if not actions:  # House rules have removed them all.
        return Phase(name, text.span, description, loop, routine(Sort.PHASE))
    phase = Phase(name, text.span, description, loop, who, actions, text.must, text.once_each)
    if text.until:
        phase.until = context.schedule(formula_body(routine(Sort.TURN_TEST), text.until, TRUTH))
    return phase


def _who(scope: Scope, node: nodes.Expression) -> tree.Block:
    who = scope.expression(node)
    if who.type == TEXT:
        who = fit(scope, who, PieceOf(scope.program.side), "")
    if (not isinstance(who.type, PieceOf) or who.type.kind.is_place) and who.type != BROKEN:
        title = f"a phase belongs to a side or a piece, and this is {describe(who.type)}"
        hint = f"go through it with `for NAME in {node.span.one_line}:`"
        who = scope.error(
            Code.WRONG_TYPE, title, node.span, hint if isinstance(who.type, ListOf) else ""
        )
    scope.routine.result = who.type
    return (tree.Return(node.span, who),)


def _action_named(context: Context, overlay: Overlay, name: nodes.Name) -> Routine | None:
    """One that a house rule has removed is left out, and that is no mistake."""
    program = context.program
    if action := find(program.actions, name.text):
        context.mentions.append((name.span, action))
    elif find(program.procedures, name.text):
        title, hint = f"`{name.text}` is a step, so nobody can choose it", "make it an `action`"
        context.report.error(Code.MISPLACED, title, name.span, hint)
    elif name.text not in overlay.removed:
        context.report.unknown(f"there is no action `{name.text}`", name, program.actions)
    return action


# How the computer plays


def _declare_preferences(context: Context, overlay: Overlay) -> None:
    """A later file's go ahead of an earlier one's."""
    program = context.program
    texts = [it.texts(nodes.Preference)[0] for it in overlay.of_sort(PartSort.PREFER)]
    sources = [layer.source for layer in program.stack]
    for text in sorted(texts, key=lambda it: -sources.index(it.span.source)):
        if not (action := _action_named(context, overlay, text.name)):
            continue
        if program.sequence:
            program.sequence.preferences.append(_declare_preference(context, text, action))
        elif not context.report.may_be_declared(nodes.Name(text.span, "sequence")):
            is_removed = PartSort.SEQUENCE in overlay.removed
            if not is_removed or text.span.source == sources[-1]:
                title = "`prefer` chooses among the moves of a phase, and there is no `sequence`"
                context.report.error(Code.MISSING, title, text.span, "add one, or use a `tactic`")


def _declare_preference(context: Context, text: nodes.Preference, action: Routine) -> Preference:
    def routine() -> Routine:
        parameters: list[Local] = copies(action.parameters)
        return Routine(Sort.PREFERENCE, action.name, text.span, parameters=parameters)

    def keys(scope: Scope) -> tree.Block:
        if text.test:
            scope.learn(facts_from(condition(scope, text.test), True))
        found = tuple(ordered(scope, scope.expression(it)) for it in text.keys)
        key = found[0] if len(found) == 1 else tree.MakeList(text.span, ListOf(NOTHING), found)
        return (tree.Return(text.span, key),)

    test = context.schedule(formula_body(routine(), text.test, TRUTH)) if text.test else None
    key = context.schedule(Body(routine(), keys)) if text.keys else None
    return Preference(text.span, text.description, action, test, key)
