"""The rules in force, and help on them and on the commands."""

from __future__ import annotations

from collections.abc import Iterator
from textwrap import shorten

from rich.console import RenderableType
from rich.text import Text

from .status import grid
from pennon.interpreter.api.play.reference import (
    CommandHelp,
    HelpAnswer,
    RulesAnswer,
    RuleTextAnswer,
)
from pennon.interpreter.api.play.reference import first_sentence as first_sentence
from pennon.interpreter.api.roles import Role

_WIDEST_USAGE = 33


def command_help_view(command: CommandHelp) -> Iterator[RenderableType]:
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


def help_view(answer: HelpAnswer) -> Iterator[RenderableType]:
    """One line a command, however long its description."""
    table = grid("", "")
    table.expand = True
    left, right = table.columns
    left.max_width, right.ratio, right.no_wrap, right.overflow = _WIDEST_USAGE, 1, True, "ellipsis"
    for heading, commands in answer.groups.items():
        table.add_row(Text(heading, Role.HEADING))
        for command in commands:
            short = shorten(command.usage, _WIDEST_USAGE - 2, placeholder=" …")
            table.add_row(Text(f"  {short}"), Text(first_sentence(command.description), Role.ASIDE))
    yield table
    yield Text("Names may be shortened, and `a,b,c` repeats an action for each.")
    yield Text("Real dice go last: `... rolled 15 3+5`; see `help rolled`.")
    yield Text("So do one-off modifiers and answers; see `help with` and `help answered`.")


def rules_view(rules: RulesAnswer) -> Iterator[RenderableType]:
    for file in rules.files:
        yield Text.assemble((file.title, Role.HEADING), (f"  {file.file}", Role.PLACE))
    table = grid("", "")
    for sort, names in rules.parts.items():
        table.add_row(Text(f"  {sort}", Role.ASIDE), Text(", ".join(names)))
    yield table
    yield Text("`rules NAME` shows any of these, or a field, `outcome` or `tactic`.", Role.ASIDE)


def rule_text_view(rule: RuleTextAnswer) -> Iterator[Text]:
    for excerpt in rule.excerpts:
        yield Text(excerpt.place, Role.PLACE)
        yield Text(excerpt.text)
