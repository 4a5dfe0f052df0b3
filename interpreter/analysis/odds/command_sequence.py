"""What odds are asked of: a command, several with `;` between, or a round of the tactic."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ...battle.commands.arguments import CommandReader
from ...battle.commands.registry import PLAYS, read_play
from ...battle.scenarios.scenario import Scenario
from ...battle.session.auto import tactic_transactions
from ...battle.session.transaction import Transaction
from ...compiler.program.declarations import Program
from ...compiler.sources.files import Files
from ...engine.runtime.machine import Machine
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


class CommandSequence:
    """A `;` that no command follows is part of the one before, as it may be of a note.

    If they are `fixed`, they are the same whatever the dice do, and so need be read just once.
    """

    def __init__(self, text: str, program: Program, scenario: Scenario, files: Files) -> None:
        texts: list[str] = []
        for part in _SEMICOLON.split(text):
            if texts and part.strip() and not is_command(part.strip(), program):
                texts[-1] += f";{part}"
            elif part.strip():
                texts.append(part)
        self._texts, self._scenario, self._files = [it.strip() for it in texts], scenario, files
        self.fixed = len(texts) < 2 and not any(_is_auto(it, program) for it in self._texts)

    def read(self, machine: Machine) -> Iterator[Transaction]:
        """Each is read from the battle as those before it have left it."""
        for text in self._texts:
            if _is_auto(text, machine.program):
                yield from tactic_transactions(machine, rounds=1)
            else:
                reader = CommandReader(machine, self._scenario, self._files)
                yield Transaction(machine, read_play(Source("", text), reader, "odds"))
