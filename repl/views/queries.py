"""Draws the answer to any command that only looks."""

from collections.abc import Iterator
from textwrap import shorten
from typing import assert_never

from rich.console import RenderableType
from rich.text import Text

from . import status
from .bare_table import grid
from .board import TextMap
from .why import Reasons
from pennon.grammar.diagnostics import plural
from pennon.interpreter.api.play import queries, reference
from pennon.interpreter.api.play import status as standing
from pennon.interpreter.api.play.board import MapAnswer
from pennon.interpreter.api.roles import Role

_WIDEST_USAGE = 33


def _command_help_view(command: reference.CommandHelp) -> Iterator[RenderableType]:
    yield Text(command.usage, Role.HEADING)
    if command.description:
        yield Text(command.description)
    table = grid("", "")
    for name, meaning in command.parameters.items():
        table.add_row(Text(f"  {name}"), Text(meaning))
    for name, demand in command.constraints:
        table.add_row(Text(f"  {name}", Role.ASIDE), Text(demand))
    if table.rows:
        yield table


def _help_view(answer: reference.HelpAnswer) -> Iterator[RenderableType]:
    """One line a command, however long its description."""
    table = grid("", "")
    table.expand = True
    left, right = table.columns
    left.max_width, right.ratio, right.no_wrap, right.overflow = _WIDEST_USAGE, 1, True, "ellipsis"
    for heading, commands in answer.groups.items():
        table.add_row(Text(heading, Role.HEADING))
        for command in commands:
            short = shorten(command.usage, _WIDEST_USAGE - 2, placeholder=" …")
            table.add_row(
                Text(f"  {short}"), Text(reference.first_sentence(command.description), Role.ASIDE)
            )
    yield table
    yield Text("Names may be shortened, and `a,b,c` repeats an action for each.")
    yield Text("Real dice go last: `... rolled 15 3+5`; see `help rolled`.")
    yield Text("So do one-off modifiers and answers; see `help with` and `help answered`.")


def _rules_view(rules: reference.RulesAnswer) -> Iterator[RenderableType]:
    for file in rules.files:
        yield Text.assemble((file.title, Role.HEADING), (f"  {file.file}", Role.PLACE))
    table = grid("", "")
    for sort, names in rules.parts.items():
        table.add_row(Text(f"  {sort}", Role.ASIDE), Text(", ".join(names)))
    yield table
    yield Text(
        "`rules NAME` shows any of these, a field, `sequence`, `outcome` or `tactic`.", Role.ASIDE
    )


def _rule_text_view(rule: reference.RuleTextAnswer) -> Iterator[Text]:
    for excerpt in rule.excerpts:
        yield Text(excerpt.place, Role.PLACE)
        yield Text(excerpt.text)


def _why_view(why: queries.WhyAnswer) -> Iterator[RenderableType]:
    if not why.reasons:
        yield Text(
            f"No rule ran for `{why.command}`." if why.command else "Nothing has happened yet."
        )
        return
    if why.command is not None:
        yield Text(f"Behind `{why.command}`:" if why.command else "Behind the opening:", Role.ASIDE)
    yield Reasons(why.reasons)


def _export_view(export: queries.ExportAnswer) -> Iterator[Text]:
    yield from map(Text, export.said)
    yield Text(f"Wrote {plural(export.pieces, 'surviving piece')} to {export.file}.")
    for name in export.missing_rules:
        yield Text(f"It needs {name}, which Pennon cannot find.", Role.WARNING)


def answer_view(answer: queries.LookAnswer) -> Iterator[RenderableType]:
    match answer:
        case standing.StatusAnswer():
            return status.status_view(answer)
        case standing.PieceAnswer():
            return status.piece_view(answer)
        case standing.OptionsAnswer():
            return status.options_view(answer)
        case MapAnswer():
            return iter([TextMap(*answer)])
        case standing.LogAnswer():
            return status.log_view(answer)
        case reference.RulesAnswer():
            return _rules_view(answer)
        case reference.RuleTextAnswer():
            return _rule_text_view(answer)
        case reference.HelpAnswer():
            return _help_view(answer)
        case reference.CommandHelp():
            return _command_help_view(answer)
        case queries.WhyAnswer():
            return _why_view(answer)
        case queries.ExportAnswer():
            return _export_view(answer)
        case queries.OddsAnswer() | queries.SimulationAnswer() | queries.AdviceAnswer():
            from .studies import draw_answer  # The views of studies are slow to import.

            return draw_answer(answer)
        case _:
            assert_never(answer)
