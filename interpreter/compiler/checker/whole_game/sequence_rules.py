"""Finds the mistakes in a sequence of play that show only once every body has been checked."""

from collections.abc import Iterable

from ...program import tree
from ...program.declarations import Program, Routine, Sort
from ...program.effects import ROSTER, Effects, effects_in, nodes_reached, with_attached
from ...program.parameters import open_parameter, owner_type, preferences_over
from ...program.sequence import STAGE, Phase, Preference, SequenceOfPlay
from ...sources.report import Report
from .effect_rules import Contents
from pennon.grammar.diagnostics import Code, a, listing


def _check_turn_timing(program: Program, contents: Contents, report: Report) -> None:
    for node in (it for nodes in contents.values() for it in nodes if not program.times_turns):
        if isinstance(node, tree.Give) and node.until:
            title = "to wait for a turn takes a `sequence` that has a loop, and is not loose"
            report.error(Code.MISPLACED, title, node.span, "time it by a clock, with `for`")


def check_sequence(program: Program, contents: Contents, report: Report) -> None:
    _check_turn_timing(program, contents, report)
    if not (sequence := program.sequence):
        return
    if not any(it.commands if sequence.loose else it.actions for it in sequence.phases):
        hint = "give it a phase such as `attacking: SIDE may ACTION`"
        report.error(Code.MISSING, "nobody can ever act in this sequence", sequence.span, hint)
    for loop in sequence.loops:
        if sequence.loose and not effects_in(program).is_quiet(*loop.order.body):
            title = "a loose sequence runs nothing by itself, so its order cannot roll or ask"
            hint = "keep the roll in a field, and go by that"
            report.error(Code.MISPLACED, title, loop.order.span, hint)
    for phase in (it for it in sequence.phases if it.actions):
        _check_owners(phase, program, report)
        if program.plays_by_sequence:
            _check_ending(phase, program, sequence, report)
    for preference in sequence.preferences:
        _check_preference(preference, program, sequence, contents, report)


def _check_owners(phase: Phase, program: Program, report: Report) -> None:
    actor, owners = phase.actor_kind, {it: owner_type(it) for it in phase.actions}
    if phase.once_each and not any(owners.values()):
        title = f"`once each` is once a piece, and {listing(it.name for it in owners)} has none"
        report.error(Code.NO_EFFECT, title, phase.span, "for a single move, write `must`")
    for action, owner in owners.items():
        are_pieces = owner and actor.is_a(program.piece) and owner.kind.is_a(program.piece)
        if owner and are_pieces and not (actor.is_a(owner.kind) or owner.kind.is_a(actor)):
            title = f"{a(actor.name)} can never `{action.name}`, which is for {a(owner.kind.name)}"
            hint = "a move belongs to its first parameter"
            report.error(Code.NO_EFFECT, title, phase.span, hint)


def _changed_by(routines: Iterable[Routine]) -> set[str]:
    """The names of the fields that they may change, through any depth of calls."""
    nodes = [*nodes_reached(*routines)]
    changed = {name for node in nodes for name in node.writes}
    moves_pieces = any(it.effects & (Effects.CREATES | Effects.DISCARDS) for it in nodes)
    return changed | {ROSTER} if moves_pieces else changed


def _check_ending(phase: Phase, program: Program, sequence: SequenceOfPlay, report: Report) -> None:
    """The computer must not be left making one move for ever. A person can always say `done`."""
    repeats = not phase.must or (
        phase.loop and phase.loop.alternating and len(phase.loop.phases) == 1
    )
    effects = effects_in(program)
    triggered = [it.routine for it in program.triggers if it.condition]
    for line in sequence.preferences if repeats else ():
        if line.action not in phase.actions or (phase.once_each and owner_type(line.action)):
            continue
        tests = [*line.action.constraints, line.test, phase.routine, phase.until, program.outcome]
        tests.append(phase.loop.test if phase.loop else None)
        read = {it.field for test in tests if test for it in effects.reads(test)}
        changed = _changed_by([*with_attached(line.action), *triggered])
        if changed.isdisjoint({*read, STAGE, ROSTER}):
            title = (
                f"the computer would `{line.action.name}` for ever, so `{phase.name}` never ends"
            )
            hint = "give the phase `once each` or an `until`, or this line a `where` that will fail"
            report.clash(Code.CIRCULAR, title, line.span, hint, phase.span, "this is the phase")


def _check_preference(
    line: Preference, program: Program, sequence: SequenceOfPlay, contents: Contents, report: Report
) -> None:
    action = line.action
    if not any(action in phase.actions for phase in sequence.phases):
        title = f"no phase names `{action.name}`, so the computer never has it to choose"
        hint = "add it to one; in a house rule, with `extend sequence`"
        is_stranded = line.span.source != program.stack[-1].source  # By a later house rule.
        report.refuse(Code.NO_EFFECT, title, line.span, hint, harmless=is_stranded)
    elif parameter := open_parameter(action, effects_in(program)):
        title = f"the computer cannot choose the `{parameter.name}` of `{action.name}`"
        hint = f"list its choices, as in `{parameter.name}: ... in 1..6`, or give it a default"
        report.clash(Code.MISSING, title, line.span, hint, parameter.span, "it could be anything")
    elif program.tactic and not program.plays_by_sequence:
        played = _actions_played(program.tactic, contents)
        if not any(line in preferences_over(program, it) for it in played):
            title = f"the `tactic` gives no piece a move that `{action.name}` could replace"
            hint = "it must begin with a piece, and share a phase with a move of the tactic's"
            report.error(Code.NO_EFFECT, title, line.span, hint)


def _actions_played(tactic: Routine, contents: Contents) -> set[Routine]:
    """Those that it gives as commands, itself or through steps."""
    seen = set(waiting := [tactic])
    while waiting:
        calls = (it.call for it in contents[waiting.pop()] if isinstance(it, tree.Perform))
        found = {it for call in calls for it in with_attached(call.routine)} - seen
        waiting += (it for it in found if it.sort is not Sort.ACTION)
        seen |= found
    return {it for it in seen if it.sort is Sort.ACTION}
