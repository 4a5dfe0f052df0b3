"""What every study starts from, and how its battles are to be fought."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from ...analysis.position import Position, opening_of, present_of
from ...analysis.simulation.engine import EngineName
from ...analysis.simulation.refight import FailedBattle, fight_from_opening, fight_on
from ...analysis.simulation.trials import OnProgress, Trials, unwatched
from ...battle.commands.notation import has_dice
from ...battle.commands.types import Use
from ...battle.scenarios.scenario import Scenario
from ...battle.session.results import Result
from ...battle.session.rule_changes import in_mid_battle
from ...battle.session.seeding import new_seed
from ...battle.session.session import Session
from ...battle.transcripts.carrying import load_scenario
from ...compiler.sources import library
from ...compiler.sources.layers import Layer, with_rules
from ...host.disk import DISK
from ...host.engines import open_engine
from ..play.recording import Recording, at_its_end
from pennon.grammar.diagnostics import Code, Diagnostic, PennonError, listing, problem
from pennon.grammar.matching import pick
from pennon.grammar.source import Source
from pennon.grammar.text import shell_line

__all__ = ["EngineName", "OnProgress", "new_seed"]  # Besides what is defined here.


@dataclass(frozen=True)
class Situation:
    """What a study starts from. `arguments` would give the same to `pennon simulate`."""

    scenario: Scenario
    position: Position
    arguments: Sequence[str]

    def ending(self, rounds: int | None, of: str | None) -> Situation:
        """With battles that stop after so many `rounds`, and a formula to work out as each ends."""
        position = replace(self.position, rounds=rounds or self.position.rounds, of=of)
        return replace(self, position=position)

    def searched(self, sides: Sequence[str], think: int | None) -> Situation:
        """With those sides searching, for so many play-outs a decision."""
        position = self.position
        if sides and not position.program.sequence:
            hint = "a search must know whose turn it is"
            raise problem(Code.MISSING, "these rules have no `sequence`", hint=hint)
        names = tuple(pick(it, position.sides, "side called", None) for it in sides)
        return replace(self, position=replace(position, searching=names, think=think))

    def opening(self, reason: str) -> Position:
        """Raises if the battle has begun."""
        if self.position.snapshot.opened:
            title = f"{reason}, so this needs a scenario"
            raise problem(Code.USAGE, title, hint="`export` writes one from a battle")
        return self.position

    def error_for(self, failure: FailedBattle, seed: int) -> PennonError:
        """With the way to see the battle that it came up in."""
        if self.position.searching:
            return failure.came_up(f"seed {seed}")
        start = shell_line(*self.arguments)
        hint = f"to see it: pennon simulate {start} --seed {seed} --battle {failure.number}"
        return failure.came_up(f"seed {seed}", hint)


def warnings_of(*situations: Situation) -> list[Diagnostic]:
    """Each is given once."""
    found = ((*it.scenario.warnings, *it.position.program.warnings) for it in situations)
    return [*dict.fromkeys(warning for own in found for warning in own)]


class RunOptions(NamedTuple):
    """It fights on `jobs` cores, or all of them, and natively unless an `engine` is named."""

    seed: int
    jobs: int | None = 1
    on_progress: OnProgress = unwatched
    engine: EngineName | None = None

    @contextmanager
    def trials(self, start: Position | None = None) -> Iterator[Trials]:
        choice = self.engine
        if start and start.searching:  # Python plays the battles, and each search is native.
            if choice is EngineName.PYTHON:
                raise problem(Code.NO_NATIVE_ENGINE, "a search needs the native engine")
            with open_engine(1, EngineName.NATIVE):  # So that it says why, if there is none.
                choice = EngineName.PYTHON
        with open_engine(self.jobs, choice) as engine:
            yield Trials(engine, self.seed, self.on_progress)


def load_situation(reference: str, rules: Sequence[str] = ()) -> Situation:
    """A scenario as it opens, or a recorded battle as it ends, with house `rules` on top."""
    arguments = [reference, *(word for name in rules for word in ("--rules", name))]
    if not library.is_battle(DISK, reference):
        scenario, stack = load_scenario(DISK, reference, rules)
        return Situation(scenario, opening_of(scenario, stack), arguments)
    session = at_its_end(reference)
    old = session.program.stack
    stack = in_mid_battle(old, with_rules(DISK, old, rules))
    return Situation(session.scenario, replace(present_of(session), stack=stack), arguments)


def is_dice_alone(reference: str) -> bool:
    """Whether what stands in place of a scenario is dice, such as `2d6+1d4`."""
    try:
        library.locate(DISK, reference, "scenario")
    except PennonError:
        return has_dice(reference) and not reference.lower().endswith((".yaml", ".yml", ".battle"))
    return False


def empty_table(rules: Sequence[str] = ()) -> Situation:
    """Somewhere to roll dice. The formulas of any `rules` can be used there."""
    blank = Source("", 'ruleset "Dice":\n    language 1\nkind token:\n    count: number = 1\n')
    stack = with_rules(DISK, (), rules) if rules else (Layer(blank),)
    scenario = Scenario(Source("", "sides: {table: {}}"))
    return Situation(scenario, opening_of(scenario, stack), [])


def load_variants(
    reference: str, rules: Sequence[str], names: Sequence[str], how_to_name: str
) -> dict[str, Situation]:
    """The base of a comparison, and then each variant, by the name of its row."""
    if not names:
        raise problem(Code.USAGE, "there is nothing to compare it with", hint=how_to_name)
    variants = {"as it is": load_situation(reference, rules)}
    for name in names:
        try:
            variants[name] = _variant(reference, rules, name)
            _ = variants[name].position.program
        except PennonError as error:  # Its errors may all lie in the scenario.
            heading = Diagnostic(Code.CONTEXT, f"it cannot be compared with `{name}`")
            raise PennonError(heading, *error.diagnostics) from None
    return variants


def _variant(reference: str, rules: Sequence[str], variant: str) -> Situation:
    """`variant` is house rules, joined by commas. One of them may be a scenario to use instead."""
    parts = [variant] if _is_a_start(variant) else [*filter(None, variant.split(","))]
    starts = [part for part in parts if _is_a_start(part)]
    if len(starts) > 1:
        title = f"a variant has one scenario, and this has {listing(starts)}"
        raise problem(Code.USAGE, title, hint="put a space between them, not a comma")
    more = [part for part in parts if part not in starts]
    return load_situation(starts[0] if starts else reference, [*rules, *more])


def _is_a_start(name: str) -> bool:
    """Whether it is a scenario or a recorded battle. One that could be rules is taken for those."""
    if name.lower().endswith((*library.SUFFIXES["scenario"], *library.SUFFIXES["battle"])):
        return "," not in name or bool(library.own_file(DISK, name, "scenario"))
    return library.sort_named(DISK, name, "rule file", "scenario") == "scenario"


def situation_of(session: Session, file: str | Path | None = None) -> Situation:
    """A battle as it stands, and the `file` that it is recorded in. No study changes it."""
    return Situation(session.scenario, present_of(session), [str(file or "THIS.battle")])


@dataclass(frozen=True)
class OneBattle:
    """A simulated battle as the table played it, and the file that it was saved in."""

    session: Session
    result: Result
    path: Path | None
    warnings: Sequence[Diagnostic]


def fight_one(
    reference: str, rules: Sequence[str], seed: int, number: int, record: str | None
) -> OneBattle:
    """Battle `number` of those that `simulate` fights from this seed."""
    if library.is_battle(DISK, reference):
        start = at_its_end(reference)
        for name in rules:
            if error := start.run(Use(name)).error:
                raise error
        session, result = fight_on(start, seed, number)
    else:
        session, result = fight_from_opening(*load_scenario(DISK, reference, rules), seed, number)
    path = library.system_path(record) if record else None
    if path:
        Recording.create(session, path).close()
    warnings = (*session.scenario.warnings, *session.program.warnings)
    return OneBattle(session, result, path, warnings)
