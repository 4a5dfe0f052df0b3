"""Says where in the rules something went wrong, and which rule led there."""

from dataclasses import replace

from ...compiler.program.declarations import Sort
from .backend import Frame
from .requirements import Refusal
from pennon.grammar.diagnostics import Code, Diagnostic, PennonError

_TYPED = (Sort.FORMULA, Sort.EXAMPLE)


def _instigator(trail: list[Frame]) -> Frame | None:
    """The caller that a reader would not think of: a trigger, or a rule in another file."""
    if not trail:
        return None
    last = trail[-1]
    callers = [
        it for it in reversed(trail) if it.routine.sort not in _TYPED and it.routine != last.routine
    ]
    outsider = next((it for it in callers if it.span.source != last.span.source), None)
    if outsider:
        callers = [it for it in callers if it.span.source == outsider.span.source]
    return next((it for it in callers if it.routine.sort is Sort.TRIGGER), outsider)


def _by_way_of(diagnostic: Diagnostic, caller: Frame) -> Diagnostic:
    return replace(diagnostic, other=caller.span, other_hint=f"by way of {caller.routine.title}")


def placed_fault(title: str, hint: str, trail: list[Frame]) -> PennonError:
    if trail and trail[-1].routine.sort not in _TYPED:
        title += f", in {trail[-1].routine.title}"
    if caller := _instigator(trail):
        title += f", by way of {caller.routine.title}"
    diagnostic = Diagnostic(Code.RULE_FAILED, title, trail[-1].span if trail else None, hint)
    return PennonError(_by_way_of(diagnostic, caller) if caller else diagnostic)


def placed_refusal(refusal: Refusal, trail: list[Frame]) -> Refusal:
    """If it is not the command itself that is refused, say which rule called what is."""
    actions = [frame.routine for frame in trail if frame.routine.sort is Sort.ACTION]
    first = (
        next((n for n, it in enumerate(trail) if it.routine is actions[-1]), 0) if actions else 0
    )
    callers = [it for it in trail[:first] if it.routine.sort not in (*_TYPED, Sort.TACTIC)]
    # A replaced action that goes on to its `usual` is still the same action.
    callers = [it for it in callers if it.routine.name != actions[-1].name]
    caller = _instigator(trail) if any(it.routine.sort is Sort.TRIGGER for it in trail) else None
    caller = caller or next(reversed(callers), None)
    if caller is None:
        return refusal
    called = (actions[-1] if callers else trail[-1].routine).name
    remark = f"It was {caller.routine.title}, at {caller.span.place}, that led to `{called}`."
    diagnostics = [_by_way_of(it, caller) for it in refusal.diagnostics]
    diagnostics[-1] = replace(diagnostics[-1], title=f"{diagnostics[-1].title} {remark}")
    return Refusal(list(zip(refusal.by, diagnostics, strict=True)), refusal.piece)
