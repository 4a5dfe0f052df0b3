"""Finds what a routine may not do through any depth of calls: recurse, or roll in a constraint."""

from collections.abc import Iterable
from itertools import pairwise

from ...program import tree
from ...program.declarations import Field, Kind, RecordType, Routine, Sort
from ...program.effects import EffectFinder, Effects, callees
from ...program.tree import Expression, Node
from ...program.walking import walk
from ...sources.report import Report
from ..scope import sort_name
from pennon.grammar import limits
from pennon.grammar.diagnostics import Code

Contents = dict[Routine, list[Node]]  # Every node of each routine, so that it is walked only once.

_TOO_DEEP = f"this is past the limit of {limits.CALL_DEPTH} calls within calls"
_READ_AT_ANY_TIME = (
    Sort.DERIVED, Sort.CONDITION, Sort.CONSTRAINT, Sort.REQUIRE, Sort.WARNING, Sort.OUTCOME,
    Sort.CHOICES, Sort.CLOCK, Sort.HEADLINE, Sort.TURN_TEST, Sort.PREFERENCE,
)  # fmt: skip
_NOISE = Effects.ROLLS | Effects.ASKS | Effects.SAYS
_DEEDS = {Effects.ROLLS: "roll dice", Effects.SAYS: "say anything", Effects.ASKS: "ask a question"}
_AT_ANY_TIME = "it is read at any time, so do this in an action, step or trigger"


def check_calls(contents: Contents, report: Report) -> bool:
    """Report recursion and overlong chains of calls; say whether the chains can be followed."""
    depths: dict[Routine, int] = {}
    too_deep: list[Node] = []

    def depth_of(routine: Routine, trail: list[Routine]) -> int:
        if routine not in depths:
            calls = ((node, callee) for node in contents[routine] for callee in callees(node))
            depths[routine] = 1 + max((through(*it, [*trail, routine]) for it in calls), default=0)
        return depths[routine]

    def through(node: Node, callee: Routine, trail: list[Routine]) -> int:
        if callee in trail:
            _report_recursion(node, callee, trail, report)
        elif len(trail) < limits.CALL_DEPTH and depth_of(callee, trail) < limits.CALL_DEPTH:
            return depths[callee]
        else:
            too_deep.append(node)
        return 0

    for routine in contents:
        depth_of(routine, [])
    if too_deep:
        report.error(Code.LIMIT, _TOO_DEEP, too_deep[0].span)
    return not too_deep


def _report_recursion(node: Node, callee: Routine, trail: list[Routine], report: Report) -> None:
    circle = " → ".join(it.name for it in (*trail[trail.index(callee) :], callee))
    if callee.span.source != report.stack[0].source:
        hint = "`usual(...)` calls what a `replace` has replaced"
    elif callee.sort in (Sort.DEFINE, Sort.DERIVED):
        hint = "work it out from other values, or with `for`"
    else:
        hint = "to repeat something, use `for` or a `when` trigger"
    title = f"a rule cannot lead back to itself: {circle}"
    report.clash(Code.CIRCULAR, title, node.span, hint, callee.span, "it starts here")


def check_effects(
    routine: Routine, contents: list[Node], finder: EffectFinder, report: Report
) -> None:
    must_be_quiet = routine.sort in _READ_AT_ANY_TIME
    if must_be_quiet:
        _forbid_noise(contents, routine.sort, finder, report)
    check_scoring(contents, finder, report)
    for node in contents:
        match node:
            case tree.Call() | tree.Can():
                _check_order(node.arguments, finder, report)
                if routine.sort is Sort.TACTIC and isinstance(node, tree.Call) and not node.usual:
                    _forbid_changes(node, finder, report)
            case tree.Lookup():
                _check_order(node.keys, finder, report)
            case tree.Require() if not must_be_quiet:
                _forbid_noise(walk(node), Sort.REQUIRE, finder, report)
            case tree.If(guards=True):
                _forbid_noise(walk(node.branches[0].test), Sort.CONDITION, finder, report)


def check_scoring(contents: Iterable[Node], finder: EffectFinder, report: Report) -> None:
    hint = "it is worked out for every face, so do this first, with `let`"
    often = "it is worked out for many places, so do this first, with `let`"
    for node in contents:
        if isinstance(node, tree.Reach | tree.Sight):
            if Effects.CREATES in finder.of(*node.children[2:]):
                report.error(
                    Code.MISPLACED, "a formula of `place` cannot make a piece", node.span, often
                )
            _forbid(walk(*node.children[2:]), _NOISE, "a formula of `place`", often, finder, report)
        if isinstance(node, tree.Roll) and node.scoring:
            _forbid(walk(node.scoring.formula), _NOISE, "a `scoring` formula", hint, finder, report)


def _forbid_noise(nodes: Iterable[Node], sort: Sort, finder: EffectFinder, report: Report) -> None:
    _forbid(nodes, _NOISE, sort_name(sort), _AT_ANY_TIME, finder, report)


def _forbid(
    nodes: Iterable[Node],
    effects: Effects,
    who: str,
    hint: str,
    finder: EffectFinder,
    report: Report,
) -> None:
    for node in nodes:
        if isinstance(node, tree.Call) and node.routine.sort is Sort.CHOICES:
            continue  # Nobody wrote this call, and the choices are checked by themselves.
        if (node.effects & effects or callees(node)) and (cause := finder.cause(node, effects)):
            title = f"{who} cannot {_DEEDS[cause.effects & _NOISE]}"
            if cause is node:
                report.error(Code.MISPLACED, title, node.span, hint)
            else:
                report.clash(Code.MISPLACED, title, node.span, hint, cause.span, "it leads to this")


def _forbid_changes(call: tree.Call, finder: EffectFinder, report: Report) -> None:
    if call.routine.sort is Sort.ACTION:
        return
    if cause := finder.cause(call, Effects.CHANGES, past_actions=False):
        title = "a tactic changes the battle only by calling actions"
        report.clash(Code.MISPLACED, title, call.span, "this step changes it", cause.span, "here")


def _check_order(arguments: tuple[Expression, ...], finder: EffectFinder, report: Report) -> None:
    """Arguments are worked out in the order of the parameters, which must not be noticed."""
    written = (it for it in arguments if not isinstance(it, tree.DefaultArgument))
    for first, second in pairwise(written):
        if first.span.start > second.span.start and not finder.is_quiet(*arguments):
            title = "arguments that roll dice must be written in the order they are declared"
            hint = "move this one earlier, or roll it with `let` first"
            report.error(Code.MISPLACED, title, first.span, hint)
            return


def check_defaults(owner: Kind | RecordType, finder: EffectFinder, report: Report) -> None:
    """Report defaults that ask, or that need each other."""
    settled: set[str] = set()

    def follow(trail: list[Field]) -> None:
        field = trail[-1]
        if field.name in settled or not field.routine:
            return
        if field in trail[:-1]:
            _report_circle(trail, report)
        elif len(trail) > limits.CALL_DEPTH:
            report.error(Code.LIMIT, _TOO_DEEP, field.span)
        else:
            for needed in _needed_by(field.routine, owner, finder):
                follow([*trail, needed])
        settled.add(field.name)

    for field in owner.stored:
        follow([field])
        if field.routine and isinstance(owner, RecordType):
            _forbid_whole_self(field.routine, report)
        if field.routine and finder.of_routine(field.routine) & Effects.ASKS:
            hint = "ask in an action, or in a trigger `at start`"
            _forbid(
                walk(*field.routine.body), Effects.ASKS, "a field's default", hint, finder, report
            )


def _forbid_whole_self(default: Routine, report: Report) -> None:
    contents = list(walk(*default.body))
    in_part = {node.record for node in contents if isinstance(node, tree.ReadMember)}
    for node in contents:
        if isinstance(node, tree.ReadLocal) and node.local in default.parameters:
            if node not in in_part:
                title = "the record is not whole until its defaults are worked out"
                hint = "use its fields, or make this derived"
                report.error(Code.CIRCULAR, title, node.span, hint)


def _needed_by(default: Routine, owner: Kind | RecordType, finder: EffectFinder) -> list[Field]:
    if isinstance(owner, RecordType):
        return [field for field in owner.stored if field in finder.members_read(default)]
    names = sorted(it.field for it in finder.reads(default) if it.parameter)
    return [owner.fields[name] for name in names if name in owner.fields]


def _report_circle(trail: list[Field], report: Report) -> None:
    *_, previous, field = trail
    circle = " → ".join(it.name for it in trail[trail.index(field) :])
    title = f"these defaults depend on each other: {circle}"
    hint = "give one of them a plain value"
    report.clash(Code.CIRCULAR, title, field.span, hint, previous.span, "this leads back to it")
