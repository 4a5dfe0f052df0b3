"""Writes the requirement that holds a parameter to its choices."""

from ...program import tree
from ...program.builtins import Builtin
from ...program.declarations import Local, Routine
from ...program.tree import Expression, Relation
from ...program.types import TEXT, TRUTH, WHOLE, ListOf
from ...sources.report import Report

_MOST_LISTED = 12


def requirements_of_choices(routine: Routine, report: Report) -> tree.Block:
    parameters = routine.parameters
    return tuple(
        _requirement(parameter, parameter.choices, parameters[:at], report)
        for at, parameter in enumerate(parameters)
        if parameter.choices
    )


def _requirement(
    parameter: Local, choices: Routine, earlier: list[Local], report: Report
) -> tree.Require:
    """Later choices may rest on this parameter, so they are not tried if it is wrong."""
    span = choices.span

    def given() -> Expression:
        return tree.ReadLocal(parameter.span, parameter.type, parameter)

    def offered() -> Expression:
        arguments = tuple(tree.ReadLocal(span, it.type, it) for it in earlier)
        return tree.Call(span, ListOf(parameter.type), choices, arguments)

    def text(words: str) -> Expression:
        return tree.Constant(span, TEXT, words)

    def at_most(count: int) -> Expression:
        length = tree.CallBuiltin(span, WHOLE, Builtin.LENGTH, (offered(),))
        return tree.Compare(
            span, TRUTH, Relation.AT_MOST, length, tree.Constant(span, WHOLE, count)
        )

    listed = tree.JoinText(span, TEXT, (text("the choices are "), offered()))
    some = tree.Choice(
        span, TEXT, at_most(_MOST_LISTED), listed, text(f"it must be in {span.one_line}")
    )
    advice = tree.Choice(span, TEXT, at_most(0), text("there is nothing to choose from"), some)
    parts = (text(f"`{parameter.name}` cannot be "), given(), text(": "), advice, text("."))
    test = tree.Contains(span, TRUTH, given(), offered(), report.edition_at(span))
    return tree.Require(span, test, tree.JoinText(span, TEXT, parts), relied_on=True)
