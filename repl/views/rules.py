"""The rules in force, and help on them."""

from __future__ import annotations

from collections.abc import Iterator

from rich.console import RenderableType
from rich.text import Text

from ...grammar import nodes
from ...grammar.diagnostics import Code, problem, suggest
from ...grammar.matching import matching
from ...grammar.source import Span
from ...grammar.text import fold
from ...interpreter.commands.orders import usage
from ...interpreter.program.declarations import Program, Routine
from ...interpreter.program.types import describe
from .status import grid


def first_sentence(description: str) -> str:
    return description.partition(". ")[0].rstrip(".")


def action_help(action: Routine) -> Iterator[RenderableType]:
    yield Text(usage(action), "bold")
    if action.description:
        yield Text(action.description)
    table = grid("", "")
    for parameter in action.parameters:
        default = (
            f"; {parameter.default.body[0].span.text} if left out" if parameter.default else ""
        )
        table.add_row(Text(f"  {parameter.name.upper()}"), Text(describe(parameter.type) + default))
    for constraint in action.constraints:
        tests = (op.args[0].span.one_line for op in constraint.walk() if op.code == "require")
        name = "requires" if constraint.name == action.name else constraint.name
        table.add_row(Text(f"  {name}", "dim"), Text(constraint.description or "; ".join(tests)))
    yield table


def rules_overview(program: Program) -> Iterator[RenderableType]:
    for layer in program.stack:
        yield Text.assemble((layer.title, "bold"), (f"  {layer.source.name}", "cyan"))
    table = grid("", "")
    for sort in dict.fromkeys(
        part.sort for part in program.parts if part.sort not in ("example", part.name)
    ):
        table.add_row(
            Text(f"  {sort}", "dim"),
            Text(", ".join(part.name for part in program.parts if part.sort == sort)),
        )
    yield table
    yield Text("`rules NAME` shows any of these, or a field, `outcome` or `tactic`.", "dim")


def _field_spans(program: Program) -> Iterator[tuple[str, Span]]:
    in_force = {field.span for kind in program.all_kinds for field in kind.fields.values()}
    for part in program.parts:
        for declaration in (part.declaration, *part.extensions):
            for member in declaration.members if isinstance(declaration, nodes.Kind) else ():
                if isinstance(member, nodes.MoreWords) or (
                    isinstance(member, nodes.Field) and member.name.span in in_force
                ):
                    yield member.name.text, member.span


def rule_text(program: Program, name: str) -> Iterator[Text]:
    named = [
        (part.name, span) for part in program.parts if part.sort != "example" for span in part.spans
    ]
    named += _field_spans(program)
    names = list(dict.fromkeys(name for name, _ in named))
    found = {fold(it) for it in matching(name, names)}
    if not found:
        raise problem(
            Code.UNKNOWN_NAME,
            f"no rule is called `{name}`",
            hint=suggest(name, names, "`rules` lists them"),
        )
    for span in (span for it, span in named if fold(it) in found):
        yield Text(span.place, "cyan")
        yield Text((" " * (span.column - 1) + span.text).expandtabs(4))
