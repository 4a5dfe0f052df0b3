"""What routines call, read and do: for finding forbidden rolls and recursion, and for speed."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import pairwise

from ...grammar import limits
from ...grammar.diagnostics import a
from ..program.declarations import Field, Kind, Local, Program, Routine
from ..program.legacy import Op
from ..program.types import PieceOf
from ..sources.report import Report
from .scope import SORTS

ROSTER = ""  # Stands for the list of pieces among the names of fields.
Reads = set[tuple[str, Local | None]]

_QUIET = ("derived", "condition", "constraint", "require", "warn", "outcome")
_TOO_DEEP = f"this is past the limit of {limits.CALL_DEPTH} calls within calls"
_CHANGES = ("store", "discard", "copy", "create")


def callees(op: Op) -> list[Routine]:
    """The routines that one operation may set running."""
    match op.code:
        case "call":
            return [*op.ref.constraints, *op.ref.before, op.ref, *op.ref.after]
        case "usual" | "default":
            return [op.ref]
        case "can":
            return list(op.ref.constraints)
        case "derived":
            return formulas(owner_kind(op), op.ref.name)
        case "create":
            kind, given = op.ref
            return [f.routine for f in kind.stored if f.routine and f.name not in given]
    return []


def owner_kind(op: Op) -> Kind:
    owner = op.args[0].type
    assert isinstance(owner, PieceOf)
    return owner.kind


def formulas(kind: Kind, name: str) -> list[Routine]:
    return [field.routine for field in kind.versions(name) if field.routine]


def _local(op: Op) -> Local | None:
    op = op.args[0] if op.code == "narrow" else op
    return op.ref if op.code == "local" and not op.ref.reassigned else None


class Effects:
    """Its answers are complete only where `check_calls` has found no recursion."""

    def __init__(self) -> None:
        self._first: dict[tuple[Routine, tuple[str, ...]], Op | None] = {}
        self._reads: dict[Routine, Reads] = {}

    def first(self, ops: Iterable[Op], codes: tuple[str, ...]) -> tuple[Op, Op] | None:
        """The first of the ops that leads to one with such a code, and that one."""
        for op in ops:
            if op.code in codes:
                return op, op
            if codes == _CHANGES and op.code == "call" and op.ref.sort == "action":
                continue
            for routine in callees(op):
                if (routine, codes) not in self._first:
                    self._first[routine, codes] = None
                    found = self.first(routine.walk(), codes)
                    self._first[routine, codes] = found[1] if found else None
                if cause := self._first[routine, codes]:
                    return op, cause
        return None

    def is_quiet(self, op: Op) -> bool:
        """Whether leaving it out, or stopping it early, could never be noticed."""
        return not self.first(op.walk(), ("roll", "say", "copy", "create"))

    def reads(self, routine: Routine) -> Reads:
        """Each stored field that it may read, with the parameter that it is read from, if known."""
        if routine not in self._reads:
            self._reads[routine] = set()
            found = {read for op in routine.walk() for read in self._reads_of(op)}
            self._reads[routine] = {
                (n, who if who in routine.parameters else None) for n, who in found
            }
        return self._reads[routine]

    def _reads_of(self, op: Op) -> Iterator[tuple[str, Local | None]]:
        if op.code == "field" and op.ref.name != "name":
            yield op.ref.name, _local(op.args[0])
        if op.code in ("all", "side_named", "can") or (op.code == "builtin" and op.ref == "sorted"):
            yield ROSTER, None
        for routine in callees(op):
            passed = dict(zip(routine.parameters, op.args, strict=False))
            for name, who in self.reads(routine):
                yield name, _local(passed[who]) if who in passed else None

    def check(self, routines: Iterable[Routine], report: Report) -> None:
        for routine in routines:
            what = SORTS.get(routine.sort, a(routine.sort))
            if routine.sort in _QUIET:
                self._forbid(routine.walk(), what, report)
            for op in routine.walk():
                if op.code in ("call", "usual", "can", "lookup"):
                    self._check_order(op, report)
                if op.code == "require" and routine.sort not in _QUIET:
                    self._forbid(op.walk(), SORTS["require"], report)
                elif op.code == "if" and op.ref == "hook":
                    self._forbid(op.args[0].walk(), SORTS["condition"], report)
                elif (
                    op.code == "call"
                    and routine.sort == "tactic"
                    and (found := self.first([op], _CHANGES))
                ):
                    title = "a tactic changes the battle only by calling actions"
                    report.clash(title, op.span, "this step changes it", found[1].span, "here")

    def _check_order(self, call: Op, report: Report) -> None:
        """Arguments are worked out in the order of the parameters, which must not be noticed."""
        for first, second in pairwise(it for it in call.args if it.code != "default"):
            if first.span.start > second.span.start and not all(map(self.is_quiet, call.args)):
                title = "arguments that roll dice must be written in the order they are declared"
                report.error(
                    title, first.span, "move this one earlier, or roll it with `let` first"
                )
                return

    def _forbid(self, ops: Iterable[Op], what: str, report: Report) -> None:
        for op in ops:
            if found := self.first([op], ("roll", "say")):
                title = (
                    f"{what} cannot {'roll dice' if found[1].code == 'roll' else 'say anything'}"
                )
                hint = "it is read at any time, so do this in an action, step or trigger"
                if found[1] is op:
                    report.error(title, op.span, hint)
                else:
                    report.clash(title, op.span, hint, found[1].span, "it leads to this")

    def check_defaults(self, program: Program, report: Report) -> None:
        for kind in program.all_kinds:
            settled: set[str] = set()
            for field in kind.stored:
                self._follow_default(kind, [field], settled, report)

    def _follow_default(
        self, kind: Kind, trail: list[Field], settled: set[str], report: Report
    ) -> None:
        field = trail[-1]
        if field.name in settled or not field.routine:
            return
        if field in trail[:-1]:
            circle = " → ".join(it.name for it in trail[trail.index(field) :])
            report.clash(
                f"these defaults depend on each other: {circle}",
                field.span,
                "give one of them a plain value",
                trail[-2].span,
                "this leads back to it",
            )
        elif len(trail) > limits.CALL_DEPTH:
            report.error(_TOO_DEEP, field.span)
        else:
            for name in sorted(name for name, who in self.reads(field.routine) if who):
                if name in kind.fields:
                    self._follow_default(kind, [*trail, kind.fields[name]], settled, report)
        settled.add(field.name)


class _CallGraph:
    def __init__(self, report: Report) -> None:
        self.report = report
        self.depths: dict[Routine, int] = {}
        self.shallow = True

    def depth(self, routine: Routine, trail: tuple[Routine, ...]) -> int:
        if routine not in self.depths:
            trail, deepest = (*trail, routine), 0
            for op in routine.walk():
                for callee in callees(op):
                    deepest = max(deepest, self._through(op, callee, trail))
            self.depths[routine] = deepest + 1
        return self.depths[routine]

    def _through(self, op: Op, callee: Routine, trail: tuple[Routine, ...]) -> int:
        if callee in trail:
            circle = " → ".join(it.name for it in (*trail[trail.index(callee) :], callee))
            hint = "to repeat something, use `for` or a `when` trigger"
            if callee.sort in ("define", "derived"):
                hint = "work it out from other values, or with `for`"
            if callee.span.source != self.report.stack[0].source:
                hint = "`usual(...)` calls what a `replace` has replaced"
            self.report.clash(
                f"a rule cannot lead back to itself: {circle}",
                op.span,
                hint,
                callee.span,
                "it starts here",
            )
        elif (
            len(trail) < limits.CALL_DEPTH
            and (depth := self.depth(callee, trail)) < limits.CALL_DEPTH
        ):
            return depth
        elif self.shallow:
            self.report.error(_TOO_DEEP, op.span)
            self.shallow = False
        return 0


def check_calls(routines: Iterable[Routine], report: Report) -> bool:
    """Report recursion and overlong chains of calls; say whether the chains can be followed."""
    graph = _CallGraph(report)
    for routine in routines:
        graph.depth(routine, ())
    return graph.shallow
