"""The public Python API. Everything here is kept working from release to release."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from ..battle.changes import state_of
from ..battle.session import Session
from ..battle.turn import Turn
from ..host.disk import DISK
from ..runtime.machine import Refusal
from ..scenarios.scenario import load_scenario
from ..sources import library
from ..transcripts.replay import Replayer, open_transcript, resume
from ..transcripts.what_if import WhatIf
from ..values.plain import Plain, plain


@dataclass(frozen=True)
class Roll:
    """`value` is what a player calls out: the sum before modifiers, the successes, or the faces."""

    label: str
    dice: str
    value: Plain


@dataclass(frozen=True)
class Result:
    """What came of one command. If it is not `ok`, it changed nothing."""

    command: str
    ok: bool
    error: str | None
    refused_by: list[str]
    said: list[str]
    rolls: list[Roll]
    unused: list[Plain]
    outcome: str | None
    notes: list[str]


class Battle:
    """A battle in progress. Make one with `load` or `resume`."""

    def __init__(self, session: Session) -> None:
        self._session = session

    @classmethod
    def load(
        cls,
        scenario: str | Path,
        *,
        rules: Iterable[str | Path] = (),
        seed: int | None = None,
        record: str | Path | None = None,
    ) -> Self:
        """Start a scenario, with house `rules` on top, and `record` it to a new file."""
        session = Session(*load_scenario(DISK, scenario, _several(rules)), seed)
        if record is not None:
            session.record(Path(record))
        return cls(session)

    @classmethod
    def resume(cls, transcript: str | Path) -> Self:
        """Carry on a recorded battle, adding to its file. One that ships is left as it is."""
        path = library.locate(DISK, str(transcript), "battle")
        if library.is_shipped(path):
            return cls(Replayer(open_transcript(path)).finish())
        return cls(resume(path, lambda source, shipped: None)[0])

    def run(self, command: str) -> Result:
        """Give a command, as at the prompt. A mistake or refusal is a result, not an exception."""
        return result_of(self._session.run(command))

    def state(self) -> dict[str, Any]:
        """Every field, under `battle`, `sides` and `pieces`. Numbers are ints or Fractions."""
        return state_of(self._session.machine)

    @property
    def outcome(self) -> str | None:
        """None, the name of the side that has won, or `"draw"`."""
        return self._session.outcome

    def close(self) -> None:
        """Let go of the battle's file, if it has one."""
        self._session.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def replay(
    transcript: str | Path,
    *,
    rules: Iterable[str | Path] = (),
    on_command: Callable[[Result, Battle], object] | None = None,
) -> Battle:
    """Run a recorded battle again, and give it as it ends. Raises if it does not reproduce.

    With `rules`, it is then played under those, with the same dice where they fit.
    """
    replayer = Replayer(open_transcript(transcript))
    others = _several(rules)
    what_if = WhatIf(replayer.finish(), others) if others else None
    battle = Battle((what_if or replayer).session)

    def tell(turn: Turn) -> None:
        if on_command:
            on_command(result_of(turn), battle)

    if what_if:
        for step in what_if:
            tell(step.now)
    else:
        replayer.finish(tell)
    return battle


def _several(rules: Iterable[str | Path]) -> list[str | Path]:
    return [rules] if isinstance(rules, str | Path) else list(rules)


def session_of(battle: Battle) -> Session:
    """For Pennon's own prompt, which draws more than the public API promises."""
    return battle._session


def result_of(turn: Turn) -> Result:
    turns = [*turn.steps, turn]
    refused = isinstance(turn.error, Refusal)
    messages = (
        [d.title if refused else str(d) for d in turn.error.diagnostics] if turn.error else []
    )
    return Result(
        command=turn.typed,
        ok=turn.error is None,
        error=(" " if refused else "\n").join(messages) or None,
        refused_by=list(dict.fromkeys(turn.error.by)) if isinstance(turn.error, Refusal) else [],
        said=[text for it in turns for text in it.said],
        rolls=[Roll(r.label, str(r.dice), plain(r.value)) for it in turns for r in it.rolls],
        unused=[
            str(c) if c.label or isinstance(c.value, tuple) else plain(c.value) for c in turn.unused
        ],
        outcome=turn.outcome,
        notes=[text for it in turns for text in it.notes],
    )
