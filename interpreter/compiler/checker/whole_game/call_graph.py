"""Finds recursion, and chains of calls that are too long."""

from typing import NamedTuple

from ...program.declarations import Routine, Sort
from ...program.effects import callees
from ...program.tree import Node
from ...sources.report import Report
from pennon.grammar import limits
from pennon.grammar.diagnostics import Code

TOO_DEEP = f"this is past the limit of {limits.CALL_DEPTH} calls within calls"

Contents = dict[Routine, list[Node]]  # Every node of each routine, so that it is walked only once.


class Edge(NamedTuple):
    node: Node
    callee: Routine


def edges_among(contents: list[Node]) -> list[Edge]:
    return [Edge(node, callee) for node in contents for callee in callees(node)]


class _Depths:
    def __init__(self, contents: Contents, report: Report) -> None:
        self.contents, self.report = contents, report
        self.known: dict[Routine, int] = {}
        self.within_limit = True

    def of(self, routine: Routine, trail: tuple[Routine, ...]) -> int:
        if routine not in self.known:
            trail, deepest = (*trail, routine), 0
            for edge in edges_among(self.contents[routine]):
                deepest = max(deepest, self._through(edge, trail))
            self.known[routine] = deepest + 1
        return self.known[routine]

    def _through(self, edge: Edge, trail: tuple[Routine, ...]) -> int:
        if edge.callee in trail:
            _report_circle(edge, trail, self.report)
            return 0
        if len(trail) < limits.CALL_DEPTH:
            if (depth := self.of(edge.callee, trail)) < limits.CALL_DEPTH:
                return depth
        if self.within_limit:
            self.report.error(Code.LIMIT, TOO_DEEP, edge.node.span)
            self.within_limit = False
        return 0


def _report_circle(edge: Edge, trail: tuple[Routine, ...], report: Report) -> None:
    node, callee = edge
    circle = " → ".join(it.name for it in (*trail[trail.index(callee) :], callee))
    if callee.span.source != report.stack[0].source:
        hint = "`usual(...)` calls what a `replace` has replaced"
    elif callee.sort in (Sort.DEFINE, Sort.DERIVED):
        hint = "work it out from other values, or with `for`"
    else:
        hint = "to repeat something, use `for` or a `when` trigger"
    title = f"a rule cannot lead back to itself: {circle}"
    report.clash(Code.CIRCULAR, title, node.span, hint, callee.span, "it starts here")


def check_calls(contents: Contents, report: Report) -> bool:
    """Report recursion and overlong chains of calls; say whether the chains can be followed."""
    depths = _Depths(contents, report)
    for routine in contents:
        depths.of(routine, ())
    return depths.within_limit
