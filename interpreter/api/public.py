"""The public Python API. Everything here is kept working from release to release."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from ..battle.commands import types
from ..battle.session import results
from ..battle.session.changes import state_of
from ..battle.session.questions import Answers
from ..battle.session.seeding import new_seed
from ..battle.session.session import Session
from ..battle.transcripts.replay import Replayer
from ..values.plain import Plain, plain
from .play import dispatcher
from .play.live_battle import LiveBattle
from .play.queries import LookAnswer, data_of, situation_of
from .play.recording import open_transcript, warning_texts

if TYPE_CHECKING:
    from .studies.odds import OddsResult
    from .studies.simulation import SimulationResult

_SCRIPT = dispatcher.FrontEnd()


@dataclass(frozen=True)
class Roll:
    """`value` is what a player calls out: the sum before modifiers, the successes, or the faces."""

    label: str
    dice: str
    value: Plain


@dataclass(frozen=True)
class Result:
    """What came of one command. If it is not `ok`, it changed nothing.

    `data` is the answer to a command that only looks, and None after any other. `answers` holds the
    `question` and the `value` of each that the rules asked.
    """

    command: str
    ok: bool
    error: str | None
    refused_by: list[str]
    said: list[str]
    rolls: list[Roll]
    unused: list[Plain]
    outcome: str | None
    notes: list[str]
    data: dict[str, Any] | None = None
    answers: list[dict[str, Plain]] = field(default_factory=list)


class Battle:
    """A battle in progress. Make one with `load` or `resume`."""

    def __init__(self, live: LiveBattle) -> None:
        self._live = live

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
        seed = new_seed() if seed is None else seed
        live = LiveBattle.start(scenario, _several(rules), seed, Answers())
        assert isinstance(live, LiveBattle)
        if record is not None:
            live.record(Path(record))
        return cls(live)

    @classmethod
    def resume(cls, transcript: str | Path) -> Self:
        """Carry on a recorded battle, adding to its file. One that ships is left as it is."""
        return cls(LiveBattle.resume(transcript, apart=False, remembered=False))

    def run(self, command: str) -> Result:
        """Give a command, as at the prompt. A mistake or refusal is a result, not an exception."""
        return result_of(*results.converse(dispatcher.run_line(self._live, command, _SCRIPT)))

    def state(self) -> dict[str, Any]:
        """Every field, under `battle`, `sides` and `pieces`, and the `conditions` held."""
        return state_of(self._live.session.machine)

    @property
    def outcome(self) -> str | None:
        """None, the name of the side that has won, or `"draw"`."""
        return self._live.session.outcome

    def odds(self, command: str = "", of: str | None = None) -> OddsResult:
        """The chances of each value `of` a formula after a command; or of all that it changes."""
        from .studies import odds

        return odds.odds_result(situation_of(self._live), command, of, self._live.session.seed)

    def simulate(self, battles: int, seed: int | None = None, jobs: int = 1) -> SimulationResult:
        """Play the battle out from here many times, from its own seed unless another is given."""
        from .studies import simulation

        seed = self._live.session.seed if seed is None else seed
        return simulation.simulation_result(situation_of(self._live), battles, seed, jobs)

    def close(self) -> list[str]:
        """Let go of the battle's file. Gives warnings if another program has saved over it."""
        return warning_texts(self._live.close())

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
    from .play.replaying import what_if  # Slow to import, and of no use in play.

    replayer, others = Replayer(open_transcript(transcript)), _several(rules)
    changed = what_if(replayer.finish(), others) if others else None
    battle = Battle(LiveBattle((changed or replayer).session))

    def tell(result: results.Result) -> None:
        if on_command:
            on_command(result_of(result), battle)

    if changed:
        for step in changed:
            tell(step.now)
    else:
        replayer.finish(tell)
    session_of(battle).resume()
    return battle


def _several(rules: Iterable[str | Path]) -> list[str | Path]:
    return [rules] if isinstance(rules, str | Path) else list(rules)


def session_of(battle: Battle) -> Session:
    """For Pennon's own use. It is no part of the public API."""
    return battle._live.session


def _message(result: results.Result) -> str | None:
    if isinstance(result, results.Refused):
        return " ".join(diagnostic.title for diagnostic in result.error.diagnostics) or None
    return str(result.error) if result.error else None


def _unused(done: results.Done) -> list[Plain]:
    calls = [str(c) if c.label or type(c.value) is tuple else plain(c.value) for c in done.unused]
    return [*calls, *map(str, done.unused_one_offs), *done.unused_answers]


def result_of(result: results.Result, answer: LookAnswer | None = None) -> Result:
    parts, data = [*result.steps, result], None if answer is None else data_of(answer)
    if isinstance(result, results.Done) and isinstance(
        result.command, types.Evaluate | types.RollDice
    ):
        data = {"value": result.value}
    return Result(
        command=result.typed,
        ok=result.error is None,
        error=_message(result),
        refused_by=[*dict.fromkeys(result.error.by)] if isinstance(result, results.Refused) else [],
        said=[text for it in parts for text in it.said],
        rolls=[
            Roll(r.label, "pick", plain(r.picked.item))
            if r.picked
            else Roll(r.label, str(r.dice), plain(r.value))
            for it in parts
            for r in it.rolls
        ],
        unused=[it for part in parts if isinstance(part, results.Done) for it in _unused(part)],
        outcome=result.outcome,
        notes=[text for it in parts for text in (*it.notes, *it.warnings)],
        data=data,
        answers=[{"question": a.question, "value": a.value} for it in parts for a in it.answers],
    )
