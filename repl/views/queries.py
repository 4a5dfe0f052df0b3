"""Draws the answer to any command that only looks."""

from __future__ import annotations

from collections.abc import Iterator
from typing import assert_never

from rich.console import RenderableType
from rich.text import Text

from . import rules, status
from .why import Reasons
from pennon.grammar.diagnostics import plural
from pennon.interpreter.api.play import queries, reference
from pennon.interpreter.api.play import status as standing
from pennon.interpreter.api.roles import Role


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
        case standing.LogAnswer():
            return status.log_view(answer)
        case reference.RulesAnswer():
            return rules.rules_view(answer)
        case reference.RuleTextAnswer():
            return rules.rule_text_view(answer)
        case reference.HelpAnswer():
            return rules.help_view(answer)
        case reference.CommandHelp():
            return rules.command_help_view(answer)
        case queries.WhyAnswer():
            return _why_view(answer)
        case queries.ExportAnswer():
            return _export_view(answer)
        case queries.OddsAnswer() | queries.SimulationAnswer() | queries.AdviceAnswer():
            from .studies import draw_answer  # The views of studies are slow to import.

            return draw_answer(answer)
        case _:
            assert_never(answer)
