"""Declares parameters, with their defaults and choices, and those that a replacement inherits."""

from collections.abc import Iterator
from dataclasses import replace

from ...program import tree
from ...program.builtins import Builtin
from ...program.declarations import Local, Program, Routine, Sort
from ...program.tree import Expression, Relation
from ...program.types import TEXT, TRUTH, WHOLE, ListOf, list_depth
from ...sources.layers import declarations_in
from ...sources.overlay import Part, calls_usual
from ...sources.report import Report
from ..bodies import formula_body
from ..scope import Context
from ..type_names import check_name, resolve
from pennon.grammar import nodes
from pennon.grammar.diagnostics import Code, a
from pennon.grammar.nodes import Operator, PartSort

Written = tuple[nodes.Parameter, ...]

_MOST_LISTED = 12


def copies(parameters: list[Local]) -> list[Local]:
    return [replace(parameter, reassigned=False) for parameter in parameters]


def declare_parameters(context: Context, rule: nodes.Rule) -> list[Local]:
    parameters: list[Local] = []
    for syntax in rule.parameters:
        _check_parameter(context, syntax, parameters)
        parameters.append(_declare(context, rule.sort, syntax, parameters))
    return parameters


def _declare(
    context: Context, sort: PartSort, syntax: nodes.Parameter, earlier: list[Local]
) -> Local:
    name, report = syntax.name, context.report
    local = Local(name.text, resolve(syntax.type, context.program, report), name.span)
    context.mentions.append((name.span, local))
    if sort == PartSort.ACTION and list_depth(local.type) > 1:
        title = "a list of lists cannot be typed at the prompt"
        report.error(Code.WRONG_TYPE, title, syntax.span, "use a step")
    if syntax.default:
        routine = Routine(Sort.DEFAULT, name.text, name.span, parameters=copies(earlier))
        local.default = context.schedule(formula_body(routine, syntax.default, local.type))
    if syntax.choices and sort in (PartSort.ACTION, PartSort.STEP):
        routine = Routine(Sort.CHOICES, name.text, syntax.choices.span, parameters=copies(earlier))
        local.choices = context.schedule(formula_body(routine, syntax.choices, ListOf(local.type)))
    elif syntax.choices:
        title = f"{a(sort)} refuses nothing, so it has no choices"
        report.error(Code.MISPLACED, title, syntax.choices.span, "only an action or a step has")
    return local


def _check_parameter(context: Context, syntax: nodes.Parameter, earlier: list[Local]) -> None:
    name, report = syntax.name, context.report
    check_name(name, report)
    if any(it.name == name.text for it in earlier):
        title = f"there are two parameters called `{name.text}`"
        report.error(Code.DUPLICATE, title, name.span, "rename one")
    if not syntax.default and earlier and earlier[-1].default:
        hint = f"move `{name.text}` earlier, or give it a default"
        report.error(Code.MISPLACED, "parameters with a default come last", name.span, hint)


# What a replacement leaves out


def inherit_parameters(context: Context, part: Part, own: list[Local]) -> list[Local]:
    """So a house rule still fits when its game adds a parameter that has a default."""
    written: Written = ()
    for version in reversed(list(part.history)):
        written = _in_force(context.program, version.rule, written)
    # Their formulas know the earlier parameters by the names that the original gave them.
    earlier = [replace(it, name=old.name.text) for it, old in zip(own, written, strict=False)]
    for syntax in written[len(own) :]:
        earlier.append(_declare(context, part.sort, syntax, earlier))
    return earlier[len(own) :]


def _in_force(program: Program, rule: nodes.Rule, older: Written) -> Written:
    """The `older` parameters, if the last of them are inherited; else its own."""
    own = rule.parameters
    left_out = older[len(own) :]
    names = {it.name.text.casefold() for it in left_out}
    if not left_out or not all(it.default for it in left_out):
        return own
    if any(it.name.text.casefold() in names for it in own):
        return own
    # Inheriting works a default out sooner, so it is done only where that is needed or harmless.
    may_be_typed = rule.sort == PartSort.ACTION and calls_usual(rule)
    if may_be_typed and all(_is_fixed(program, it, older) for it in left_out):
        return older
    return older if _is_used(program, rule, names) else own


def _is_fixed(program: Program, parameter: nodes.Parameter, among: Written) -> bool:
    """Whether its default is a value that is written out, and any value may be given."""
    assert parameter.default
    variables = {it.name.text for it in among}
    for node in parameter.default.walk():
        match node:
            case nodes.Literal() | nodes.Text() | nodes.Dice():
                pass
            case nodes.Operation() if node.operator is not Operator.INDEX:
                pass
            case nodes.Name() if node.text in program.words and node.text not in variables:
                pass
            case _:
                return False
    return parameter.choices is None


def _is_used(program: Program, rule: nodes.Rule, left_out: set[str]) -> bool:
    """Whether a call gives one of these parameters, or an older trigger or constraint reads it."""
    parts = declarations_in(program.stack)
    at, name = parts.index(rule), rule.name.text.casefold()
    later = [
        it for it in parts[at + 1 :] if (it.sort, it.name.text.casefold()) == (rule.sort, name)
    ]
    for call in (*_calls_of(name, parts), *_calls_of("usual", later)):
        labels = {it.name.text.casefold() for it in call.arguments if it.name}
        if len(call.arguments) > len(rule.parameters) or labels & left_out:
            return True
    return any(
        isinstance(node, nodes.Name) and node.text.casefold() in left_out
        for part in parts[:at]
        if isinstance(part, nodes.Rule) and name in (it.text.casefold() for it in part.on)
        for node in part.walk()
    )


def _calls_of(name: str, parts: list[nodes.Declaration]) -> Iterator[nodes.Call]:
    for node in (node for part in parts for node in part.walk()):
        if isinstance(node, nodes.Call) and node.name.text.casefold() == name:
            yield node


# Choices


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
