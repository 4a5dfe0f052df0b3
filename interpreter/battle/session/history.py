"""The commands that stand, in order, and the means to take them back and put them back."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from typing import NamedTuple

from ...engine.runtime.machine import Machine
from ...engine.runtime.snapshot import Ref
from ...engine.runtime.state import Write
from ...values.dice import Roll
from ...values.plain import text_of
from ..commands.types import Amend, Play, Recorded, Redo, RuleChange, Undo
from .answers import Answered
from .changes import Change, View
from .references import References
from .results import Events
from .transaction import Shield
from pennon.grammar.diagnostics import Code, plural, problem


@dataclass(slots=True, kw_only=True, eq=False, repr=False)
class PlayedCommand(Events):
    """One command as it ran, without the dice and answers that came with it. None is the opening.

    `throws` counts the commands that have rolled dice, up to and including this one.
    """

    command: Play | RuleChange | None
    text: str
    machine: Machine
    writes: Sequence[Write]
    outcome: str | None
    throws: int
    references: References | None = None  # Of a play.


class Revision(NamedTuple):
    """One step for `undo`: after the first `keep` commands, `added` took the place of `removed`."""

    text: str
    keep: int
    removed: Sequence[PlayedCommand]
    added: Sequence[PlayedCommand]
    is_computers: bool


class History:
    """`played[0]` is the opening, so a command's number in the log is its index."""

    def __init__(self) -> None:
        self.played: list[PlayedCommand] = []
        self.undoable: list[Revision] = []
        self.redoable: list[Revision] = []
        self.shield: Shield = nullcontext
        self._view = View()
        self._mark = self._view.mark()

    @property
    def machine(self) -> Machine:
        return self.played[-1].machine

    @property
    def outcome(self) -> str | None:
        return self.played[-1].outcome

    def mark(self) -> None:
        self._mark = self._view.mark()

    def changes_since_mark(self, renamed: Callable[[Ref], Ref] | None = None) -> list[Change]:
        return self._view.changes_since(self._mark, renamed)

    def add(
        self,
        command: Play | RuleChange | None,
        text: str,
        machine: Machine,
        rolls: Sequence[Roll],
        answers: Sequence[Answered],
    ) -> PlayedCommand:
        """Keep what the machine has just done. If this raises, its journal is untouched."""
        with machine.explaining_faults():
            outcome = machine.outcome()
        reading = self._view.reread(machine, machine.journal)
        throws = (self.played[-1].throws if self.played else 0) + (1 if rolls else 0)
        with self.shield():
            before = self._view.update(reading)
            self._mark.take_in(before)
            played = PlayedCommand(
                command=command, text=text, machine=machine, writes=tuple(machine.journal),
                outcome=text_of(outcome) if outcome else None, throws=throws, rolls=tuple(rolls),
                said=tuple(machine.said), notes=tuple(machine.notes), log=machine.log[:],
                answers=tuple(answers), changes=self._view.changes_since(before),
                edition=machine.edition,
            )  # fmt: skip
            self.played.append(played)
            machine.journal.clear()
        return played

    def splice(self, keep: int, commands: Sequence[PlayedCommand]) -> None:
        """Take back all but the first `keep` commands, then put these ones back."""
        with self.shield():
            taken_back = self.played[keep:]
            for played in reversed(taken_back):
                played.machine.take_back(played.writes)
            for played in commands:
                played.machine.do_again(played.writes)
            self.played[keep:] = commands
            moved = (it for it in (*taken_back, *commands) if it.machine is self.machine)
            writes = [write for it in moved for write in it.writes]
            self._mark.take_in(self._view.update(self._view.reread(self.machine, writes)))

    def retraced_by(self, command: Undo | Redo) -> list[Revision]:
        """The latest first. There may be fewer than it asks for."""
        revisions = self.undoable if isinstance(command, Undo) else self.redoable
        return revisions[-command.count :][::-1]

    def with_computers_moves(self, command: Undo | Redo) -> Undo | Redo:
        """It counts only people's commands, and each takes the computer's replies with it."""
        if isinstance(command, Undo):
            own = [n for n, it in enumerate(self.undoable[::-1], 1) if not it.is_computers]
        else:
            own = [n for n, it in enumerate(self.redoable[::-1]) if n and not it.is_computers]
            own += [len(self.redoable)] if self.redoable else []
        if len(own) >= command.count:
            return type(command)(own[command.count - 1])
        if isinstance(command, Redo) or not self.undoable:
            return type(command)(len(self.redoable) + command.count)
        title = f"you have given {plural(len(own), 'command')}, and the rest are the computer's"
        raise problem(Code.USAGE, title, hint="after `computer off`, its moves can be undone")

    def untouched_by(self, command: Recorded) -> int:
        """How many of the commands that stand it will leave as they are."""
        if isinstance(command, Undo | Redo):
            return min([len(self.played), *(it.keep for it in self.retraced_by(command))])
        return command.number if isinstance(command, Amend) else len(self.played)

    def settle(self, command: Recorded, revision: Revision) -> None:
        """Bring `undo` and `redo` up to date with a command that has made this revision."""
        if isinstance(command, Undo | Redo):
            stacks = self.undoable, self.redoable
            source, target = stacks if isinstance(command, Undo) else stacks[::-1]
            target += self.retraced_by(command)
            del source[-command.count :]
        else:
            self.undoable.append(revision)
            self.redoable.clear()

    @contextmanager
    def before(self, number: int) -> Iterator[Machine | None]:
        """The battle as it was just before a command, for a while. None if none has that number."""
        if not 0 < number < len(self.played):
            yield None
            return
        later, edition = self.played[number:], self.machine.edition
        try:
            self.splice(number, ())
            with self.machine.as_in(edition):
                yield self.machine
        finally:
            self.splice(number, later)
