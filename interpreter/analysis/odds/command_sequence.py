"""What odds are asked of: a command, several with `;` between, or a round of the tactic."""

import re
from collections.abc import Iterator

from ...battle.commands.arguments import CommandReader
from ...battle.commands.registry import PLAYS, read_play
from ...battle.commands.types import Act
from ...battle.scenarios.scenario import Scenario
from ...battle.session.auto import tactic_transactions
from ...battle.session.mid_round import is_mid_round
from ...battle.session.transaction import Transaction
from ...compiler.program.declarations import Program
from ...compiler.sources.files import Files
from ...engine.runtime.machine import Machine
from ..position import Position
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

    def __init__(self, text: str, position: Position, scenario: Scenario, files: Files) -> None:
        program, self._mid_round = position.program, position.snapshot.mid_round
        texts: list[str] = []
        for part in _SEMICOLON.split(text):
            if texts and part.strip() and not is_command(part.strip(), program):
                texts[-1] += f";{part}"
            elif part.strip():
                texts.append(part)
        self._texts, self._scenario, self._files = [it.strip() for it in texts], scenario, files
        self._autos = {it for it in self._texts if _is_auto(it, program)}
        self.fixed = len(texts) < 2 and not self._autos

    def read(self, machine: Machine) -> Iterator[Transaction]:
        """Each is read from the battle as those before it have left it."""
        mid_round, acts = self._mid_round, list[Act]()
        for text in self._texts:
            if text in self._autos:
                if (opening := machine.program.tactic_opening) and any(
                    it.action == opening[0].name for it in acts
                ):
                    mid_round = is_mid_round(machine.program, machine.snapshot(), acts)
                yield from tactic_transactions(machine, 1, mid_round)
                mid_round, acts = False, []
            else:
                reader = CommandReader(machine, self._scenario, self._files)
                yield Transaction(machine, play := read_play(Source("", text), reader, "odds"))
                acts += [play] if isinstance(play, Act) else []
