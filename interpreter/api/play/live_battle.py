"""A battle as a front end holds it: on this machine, perhaps recorded, and open to any command."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from ...battle.commands.types import DiceMode
from ...battle.session.questions import Answers, Unanswered
from ...battle.session.results import Done, NeedsInput
from ...battle.session.seeding import new_seed
from ...battle.session.session import Session
from ...battle.transcripts.carrying import load_scenario
from ...battle.transcripts.reading import Locate, nowhere
from ...battle.transcripts.replay import salvage
from ...compiler.sources import library
from ...engine.runtime.fields import shown_fields
from ...engine.runtime.snapshot import Ref
from ...host import user_files
from ...host.disk import DISK, shown_path
from ...host.interrupts import uninterrupted
from ...host.user_files import home
from ...host.watching import Watcher
from .recording import Recording, open_transcript, warning_texts
from pennon.grammar.diagnostics import Diagnostic

if TYPE_CHECKING:
    from .secret_filter import SecretFilter

__all__ = ["Ref", "Session", "home", "new_seed", "shown_fields"]  # Besides what is defined here.


def is_recorded_battle(reference: str) -> bool:
    return library.is_battle(DISK, reference)


def latest_battle() -> str:
    return str(user_files.latest_battle())


class LiveBattle:
    """`warnings` holds what came up in opening it. `unrecorded_dice` is a choice for one run."""

    def __init__(
        self,
        session: Session,
        recording: Recording | None = None,
        warnings: Sequence[Diagnostic] = (),
    ) -> None:
        self.session, self._recording, self.warnings = session, recording, warnings
        session.files, session.history.shield = DISK, uninterrupted
        self.unrecorded_dice: DiceMode | None = None
        self._watcher = Watcher()

    @classmethod
    def start(
        cls, scenario: str | Path, rules: Iterable[str | Path], seed: int, answers: Answers
    ) -> LiveBattle | NeedsInput:
        loaded, stack = load_scenario(DISK, scenario, rules)
        try:
            return cls(Session(loaded, stack, seed, answers=answers), warnings=loaded.warnings)
        except Unanswered as stop:
            return NeedsInput(question=stop.question, said=stop.said, log=stop.log)

    @classmethod
    def resume(cls, reference: str | Path, *, apart: bool, remembered: bool) -> LiveBattle:
        """Carry a recorded battle on in its file; or `apart` from it, from as much as is sound.

        One that ships is always left as it is. With `remembered`, `reload` looks for the rule
        files where they were when it was last played.
        """
        path = library.locate(DISK, str(reference), "battle")
        return cls._resume(path, user_files.rule_finder(path) if remembered else nowhere, apart)

    @classmethod
    def resume_here(cls, file: str, own_rules: Mapping[str, str]) -> LiveBattle:
        """For a front end that has kept `own_rules` itself, and has them in the current folder."""
        path = library.locate(DISK, file, "battle")
        return cls._resume(path, user_files.finder_here(own_rules), apart=False)

    @classmethod
    def _resume(cls, path: Path, locate: Locate, apart: bool) -> LiveBattle:
        recording = None
        if apart or library.is_shipped(path):
            session, warnings = salvage(open_transcript(path, locate))
        else:
            session, recording, warnings = Recording.resume(path, locate)
        session.resume()
        return cls(session, recording, warnings)

    @property
    def dice(self) -> DiceMode:
        """Which rolls the table is asked for."""
        return self.unrecorded_dice or self.session.dice_mode

    def choose_dice(self, mode: DiceMode, typed: str = "") -> Done:
        if mode.ask is None:
            return Done(typed=typed, command=self.dice, outcome=self.session.outcome)
        self.unrecorded_dice = None
        return self.session.choose_dice(mode, typed)

    @property
    def computers_secrets(self) -> SecretFilter | None:
        """What is not to be shown unasked to those who play against the computer."""
        from .secret_filter import SecretFilter

        hidden = self.session.computers_sides
        found = SecretFilter(self.session.machine, hidden) if hidden else None
        return found if found and found.secrets.fields else None

    # Its file

    @property
    def path(self) -> Path | None:
        return self._recording.path if self._recording else None

    @property
    def shown_path(self) -> str:
        """Its file as a message should name it; empty if it has none."""
        return shown_path(self.path) if self.path else ""

    def record(self, file: str | Path | None) -> None:
        """Write the battle so far to a new file, or to one in Pennon's own folder, and go on."""
        if file is None:
            path = user_files.new_battle_path(self.session.scenario.name)
        else:
            path = library.system_path(file) if isinstance(file, str) else file
        self._recording = Recording.create(self.session, path)

    def remember(self) -> None:
        """Note it for `--resume`, with where its rule files are."""
        if self.path:
            user_files.remember_battle(self.path, self.session.program.stack)

    @property
    def own_rules(self) -> list[str]:
        """The names of the user's rule files that are in force, and that `reload` would read."""
        return [it.file_name for it in self.session.program.stack if it.path and not it.ships]

    def verify_file(self) -> list[str]:
        """Warnings about its file, for after a command that has had nothing to write there."""
        return warning_texts(self._recording.verify()) if self._recording else []

    def edited_rules(self) -> list[str]:
        """A notice for each rule file that has newly come to differ from the one in force."""
        return self._watcher.notices(self.session.program.stack)

    def close(self) -> list[Diagnostic]:
        """Let go of its file. Gives warnings about what other programs have done to that."""
        recording, self._recording = self._recording, None
        return recording.close() if recording else []
