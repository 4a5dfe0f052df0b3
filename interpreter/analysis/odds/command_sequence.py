"""What odds are asked of: a command, several with `;` between, or a round of the tactic."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial

from ...battle.commands.arguments import CommandReader
from ...battle.commands.registry import PLAYS, read_play
from ...battle.scenarios.scenario import Scenario
from ...battle.session.auto import tactic_transactions
from ...battle.session.transaction import Transaction
from ...compiler.program.declarations import Program
from ...compiler.sources.files import Files
from ...engine.runtime.machine import Machine
from .command_runner import CommandSequence
from pennon.grammar.matching import matching
from pennon.grammar.source import Source

_SEMICOLON = re.compile(r""";(?=(?:[^"]*"[^"]*")*[^"]*$)""")


def _is_auto(text: str, program: Program) -> bool:
    return text.lower() == "/auto" or (
        text.lower() == "auto" and not matching(text, program.actions)
    )


def is_command(text: str, program: Program) -> bool:
    verb = text.partition(" ")[0].removeprefix("/")
    return bool(verb and matching(verb, [*program.actions, *PLAYS])) or _is_auto(text, program)


def _transactions(
    texts: list[str], scenario: Scenario, files: Files, machine: Machine
) -> Iterator[Transaction]:
    for text in texts:
        if _is_auto(text, machine.program):
            yield from tactic_transactions(machine, rounds=1)
        else:
            reader = CommandReader(machine, scenario, files)
            yield Transaction(machine, read_play(Source("", text), reader, "odds"))


def orders_in(text: str, program: Program, scenario: Scenario, files: Files) -> CommandSequence:
    """A `;` that no command follows is part of the one before, as it may be of a note."""
    texts: list[str] = []
    for part in _SEMICOLON.split(text):
        if texts and part.strip() and not is_command(part.strip(), program):
            texts[-1] += f";{part}"
        elif part.strip():
            texts.append(part)
    texts = [it.strip() for it in texts]
    fixed = len(texts) < 2 and not any(_is_auto(it, program) for it in texts)
    return CommandSequence(partial(_transactions, texts, scenario, files), fixed)
