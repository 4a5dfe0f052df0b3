"""Checks the headline, which gives way to a house rule that takes away what it reads."""

from ...program.effects import EffectFinder
from ...program.types import TEXT
from ...program.walking import walk
from ...sources.overlay import Overlay
from ...sources.report import Report
from ..bodies import check_pending
from ..scope import Context
from ..whole_game.effect_rules import check_effects
from .routines import declare_callable
from pennon.grammar.nodes import PartSort


def check_headline(context: Context, overlay: Overlay) -> None:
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
