"""Checks a stack of rule files as a whole, and reports every mistake in one run."""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

from ..program.declarations import Kind, Program, Routine, Sort
from ..program.effects import EffectFinder, effects_in
from ..program.types import TEXT
from ..program.walking import walk
from ..sources.layers import Stack, displaced_warnings
from ..sources.overlay import Overlay, Part, with_removals
from ..sources.report import Report
from .bodies import block_body, check_body, check_pending, formula_body
from .declarations import routines
from .declarations.board import check_places, declare_board
from .declarations.conditions import declare_clocks, declare_conditions
from .declarations.kinds import declare_kinds, declare_records, declare_word_sets, name_records
from .declarations.routines import declare_callable
from .declarations.sequence import declare_sequence
from .declarations.tables import declare_tables
from .scope import Body, Context, Mention, OnTheTable
from .whole_game.effect_rules import check_calls, check_defaults, check_effects, check_scoring
from .whole_game.idle_rules import check_idle_rules
from .whole_game.sequence_rules import check_sequence
from pennon.grammar import limits, nodes
from pennon.grammar.diagnostics import Code, Diagnostic, PennonError
from pennon.grammar.editions import Edition
from pennon.grammar.nodes import PartSort
from pennon.grammar.parser import example_body
from pennon.grammar.source import Span


def check(stack: Stack) -> Program:
    """The game, fit to be played; or else a `PennonError` with all that is wrong."""
    checked = check_stack(stack)
    if any(not diagnostic.warning for diagnostic in checked.diagnostics):
        raise PennonError(*checked.diagnostics)
    return checked.program


def check_example(program: Program, part: Part, table: OnTheTable | None = None) -> Routine:
    """Examples are checked apart, since a house rule may make nonsense of its game's."""
    body = example(part.rule)
    body.table = table
    return _check_apart(program, body)


def check_formula(program: Program, value: nodes.Expression, table: OnTheTable) -> Routine:
    """A formula typed at the prompt, where what is on the table is in scope by name."""
    body = formula_body(Routine(Sort.FORMULA, "roll", value.span), value, None)
    body.table = table
    return _check_apart(program, body)


def example(rule: nodes.Rule) -> Body:
    return block_body(Routine(Sort.EXAMPLE, rule.name.text, rule.name.span), example_body(rule))


def _check_apart(program: Program, body: Body) -> Routine:
    report = Report(program.stack, body.table.edition if body.table else Edition.CURRENT)
    try:
        check_body(Context(program, report), body)
    except RecursionError:
        raise PennonError(_too_nested(body.routine.span)) from None
    check_scoring(walk(*body.routine.body), effects_in(program), report)
    if report.errors:
        raise PennonError(*report.errors)
    return body.routine


class Checked(NamedTuple):
    """`program` holds whatever could be checked. It can be played only if there are no errors."""

    program: Program
    diagnostics: list[Diagnostic]
    mentions: list[Mention]
    report: Report


@lru_cache(maxsize=16)
def check_stack(stack: Stack) -> Checked:
    """A house rule that takes away what a loose sequence needs does without that sequence."""
    checked = _check_stack(stack, with_sequence=True)
    sequence, errors = checked.program.sequence, checked.report.errors
    if sequence and sequence.loose and errors and not checked.program.plays_by_sequence:
        parts = (it for it in checked.program.parts if it.sort is PartSort.SEQUENCE)
        sources = {span.source for part in parts for span in part.spans}
        if stack[-1].source not in sources:
            without = _check_stack(stack, with_sequence=False)
            if not (without.report.errors or sequence.preferences):
                return without
    return checked


def _check_stack(stack: Stack, with_sequence: bool) -> Checked:
    start = stack[0].file.header.span
    built_in = Kind("piece", start, abstract=True), Kind("battle", start), Kind("side", start)
    program, report = Program(stack, *built_in), Report(stack)
    context, overlay = Context(program, report), Overlay(stack, report)
    if not with_sequence:
        overlay.families[PartSort.SEQUENCE].clear()
    try:
        _declare(context, overlay)
        check_pending(context)
        _check_headline(context, overlay)
        _check_whole_game(context, overlay)
    except RecursionError:
        where = context.underway[-1].span if context.underway else stack[-1].file.header.span
        report.add(_too_nested(where))
    diagnostics = [*displaced_warnings(stack), *with_removals(report.in_file_order(), stack)]
    program.warnings = [diagnostic for diagnostic in diagnostics if diagnostic.warning]
    return Checked(program, diagnostics, context.mentions, report)


def _too_nested(span: Span) -> Diagnostic:
    """Each formula in the braces of a text may nest up to the limit, and they add up."""
    title = f"this is past the limit of {limits.NESTING} levels of nesting"
    return Diagnostic(Code.LIMIT, title, span, "give some of it a name with `let` or `define`")


def _declare(context: Context, overlay: Overlay) -> None:
    """Make every name known, and leave the bodies pending."""
    program, report = context.program, context.report

    def callables(*sorts: PartSort) -> dict[str, Routine]:
        return {it.name: routines.declare_callable(context, it) for it in overlay.of_sort(*sorts)}

    program.parts = [part for family in overlay.families.values() for part in family.values()]
    declare_board(program, overlay, report)
    declare_word_sets(program, overlay, report)
    name_records(program, overlay, report)
    kind_lines = declare_kinds(program, overlay, report)
    kind_lines.members.extend(declare_records(program, overlay, report))
    program.defines = callables(PartSort.DEFINE)
    program.procedures = callables(PartSort.ACTION, PartSort.STEP)
    declare_tables(program, overlay, report)
    routines.declare_kind_lines(context, kind_lines)
    declare_clocks(context, overlay)
    declare_conditions(context, overlay)
    for part in overlay.of_sort(PartSort.CONSTRAINT):
        routines.declare_constraint(context, overlay, part)
    for part in overlay.of_sort(PartSort.TRIGGER):
        routines.declare_trigger(context, overlay, part)
    program.outcome = callables(PartSort.OUTCOME).get(PartSort.OUTCOME)
    program.tactic = callables(PartSort.TACTIC).get(PartSort.TACTIC)
    declare_sequence(context, overlay)


def _check_whole_game(context: Context, overlay: Overlay) -> None:
    """What can be known only once every body has been checked."""
    program, report = context.program, context.report
    for action in program.actions.values():
        routines.lift_opening_requirements(context, action)
    routines.enforce_choices(context)
    contents = {routine: list(walk(*routine.body)) for routine in program.routines}
    if check_calls(contents, report):
        finder = effects_in(program)
        for routine in program.routines:
            check_effects(routine, contents[routine], finder, report)
        for kind in program.all_kinds:
            check_defaults(kind, finder, report)
        if program.place:
            check_places(program, program.place, finder, report)
        for record in program.records.values():
            check_defaults(record, finder, report)
    # A mistake hides calls and reads, and these would only be its echoes.
    if not report.errors:
        check_sequence(program, contents, report)
        check_idle_rules(program, overlay, contents, report)


def _check_headline(context: Context, overlay: Overlay) -> None:
    """Every other body has been checked by now, so the mistakes found here are its own."""
    program = context.program
    for part in overlay.of_sort(PartSort.HEADLINE):
        trial, start = Context(program, Report(program.stack)), len(program.routines)
        headline = declare_callable(trial, part, wanted=TEXT)
        check_pending(trial)
        if part.declaration.span.source != program.stack[-1].source:
            for routine in program.routines[start:]:
                check_effects(routine, list(walk(*routine.body)), EffectFinder(), trial.report)
            if trial.report.errors:
                del program.routines[start:]
                program.parts.remove(part)
                return
        program.headline = headline
        context.report.found.update(trial.report.found)
        context.mentions += trial.mentions
