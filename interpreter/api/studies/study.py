"""Odds, simulation, comparison and the best split, for every front end.

It takes a while to import, so a front end does that when the first such question is asked.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path

from ...analysis.data import (
    Interval,
    PieceData,
    RoundsData,
    comparison_data,
    formula_data,
    odds_data,
    search_data,
    simulation_data,
    with_words_for_missing,
)
from ...analysis.estimates import Estimate
from ...analysis.odds.command_sequence import is_command, orders_in
from ...analysis.odds.distributions import Distribution, FieldDistribution, Odds, odds_after
from ...analysis.position import Position, opening_of, present_of
from ...analysis.questions import optimize as optimizing
from ...analysis.questions.force import Force
from ...analysis.questions.optimize import Measured, Search
from ...analysis.score import Score
from ...analysis.simulation import simulate as simulating
from ...analysis.simulation.engine import EngineName
from ...analysis.simulation.refight import FailedBattle, fight_from_opening, fight_on
from ...analysis.simulation.simulate import OnProgress, Simulation, unwatched
from ...analysis.simulation.tally import DRAW, UNFINISHED
from ...analysis.subjects import Missing, Value, labels_of
from ...battle.commands.formulas import roll_formula
from ...battle.commands.notation import has_dice
from ...battle.commands.types import Use
from ...battle.scenarios.scenario import Scenario, load_scenario
from ...battle.session.results import Result
from ...battle.session.rule_changes import in_mid_battle
from ...battle.session.seeding import new_seed
from ...battle.session.session import Session
from ...battle.transcripts.replay import Replayer
from ...compiler.sources import library
from ...compiler.sources.layers import Layer, with_rules
from ...host.disk import DISK
from ...host.engines import open_engine
from ..play.recording import Recording, open_transcript
from pennon.grammar.command import command_source
from pennon.grammar.diagnostics import Code, Diagnostic, PennonError, listing, problem
from pennon.grammar.source import Source
from pennon.grammar.text import shell_line

__all__ = [
    "DRAW",
    "UNFINISHED",
    "Distribution",
    "EngineName",
    "Estimate",
    "FieldDistribution",
    "Measured",
    "Missing",
    "Odds",
    "OddsResult",
    "OnProgress",
    "OneBattle",
    "PieceData",
    "Score",
    "Search",
    "Simulation",
    "SimulationResult",
    "Situation",
    "compare",
    "comparison_data",
    "empty_table",
    "fight_one",
    "formula_data",
    "is_dice_alone",
    "labels_of",
    "load_situation",
    "load_variant",
    "new_seed",
    "odds",
    "odds_data",
    "odds_result",
    "optimize",
    "search_data",
    "simulate",
    "simulation_data",
    "simulation_result",
    "situation_of",
    "with_words_for_missing",
]


@dataclass(frozen=True)
class Situation:
    """What a study starts from. `arguments` would give the same to `pennon simulate`."""

    scenario: Scenario
    position: Position
    arguments: Sequence[str]

    @property
    def warnings(self) -> Sequence[Diagnostic]:
        return (*self.scenario.warnings, *self.position.program.warnings)

    def ending(self, rounds: int | None, of: str | None) -> Situation:
        """With battles that stop after so many `rounds`, and a formula to work out as each ends."""
        position = replace(self.position, rounds=rounds or self.position.rounds, of=of)
        return replace(self, position=position)


def _ended(reference: str) -> Session:
    return Replayer(open_transcript(reference), DISK).finish()


def load_situation(reference: str, rules: Sequence[str] = ()) -> Situation:
    """A scenario as it opens, or a recorded battle as it ends, with house `rules` on top."""
    arguments = [reference, *(word for name in rules for word in ("--rules", name))]
    if not library.is_battle(DISK, reference):
        scenario, stack = load_scenario(DISK, reference, rules)
        return Situation(scenario, opening_of(scenario, stack), arguments)
    session = _ended(reference)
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


def load_variant(reference: str, rules: Sequence[str], variant: str) -> Situation:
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


def odds(situation: Situation, command: str, of: str | None = None, seed: int = 0) -> Odds:
    """The chances of each value of a formula after a command; or, of all that it can change."""
    source = command_source(command)
    if not source.text and of is None:
        hint = "a command, or a formula after --of"
        raise problem(Code.USAGE, "say what to give the odds of", hint=hint)

    text, program = source.text, situation.position.program
    if of is None and has_dice(text) and not is_command(text, program):
        text, of = "", roll_formula(text)
    return odds_after(
        situation.position, orders_in(text, program, situation.scenario, DISK), of, seed
    )


def placed_failure(failure: FailedBattle, situation: Situation, seed: int) -> PennonError:
    """The error, with the way to see the battle that it came up in."""
    start = shell_line(*situation.arguments)
    title = f"that was in battle {failure.number} of seed {seed}"
    hint = f"to see it: pennon simulate {start} --seed {seed} --battle {failure.number}"
    return PennonError(*failure.diagnostics, Diagnostic(Code.CONTEXT, title, hint=hint))


def compare(
    variants: Mapping[str, Situation],
    battles: int,
    seed: int,
    jobs: int | None = 1,
    on_progress: OnProgress = unwatched,
    engine: EngineName | None = None,
) -> dict[str, Simulation]:
    """Fights the same battles from each, on `jobs` cores or all of them. The first is the base.

    Ctrl-C gives the battles so far, marked as `interrupted`.
    """
    situations = {it.position: it for it in variants.values()}
    positions = [it.position for it in variants.values()]
    try:
        with open_engine(jobs, engine) as opened:
            results = simulating.simulate(positions, battles, seed, opened, on_progress)
    except FailedBattle as failure:
        raise placed_failure(failure, situations[failure.position], seed) from None
    return dict(zip(variants, results, strict=True))


def simulate(
    situation: Situation,
    battles: int,
    seed: int,
    jobs: int | None = 1,
    on_progress: OnProgress = unwatched,
    engine: EngineName | None = None,
) -> Simulation:
    """Like `compare`, with nothing to compare it with."""
    (result,) = compare({"": situation}, battles, seed, jobs, on_progress, engine).values()
    return result


def optimize(
    situation: Situation,
    pieces: Sequence[str],
    field: str,
    max_units: int,
    battles: int,
    seed: int,
    jobs: int | None = 1,
    on_progress: OnProgress = unwatched,
    engine: EngineName | None = None,
) -> Search:
    """Looks for the best way to share the pieces' `field` out, in at most so many battles."""
    if situation.position.snapshot.opened:
        title = "a force is divided before the battle begins, so this needs a scenario"
        raise problem(Code.USAGE, title, hint="`export` writes one from a battle")
    force = Force(situation.position, pieces, field)
    try:
        with open_engine(jobs, engine) as opened:
            return optimizing.optimize(force, max_units, battles, seed, opened, on_progress)
    except FailedBattle as failure:
        title = f"that was in battle {failure.number} of a split, with --seed {seed}"
        raise PennonError(*failure.diagnostics, Diagnostic(Code.CONTEXT, title)) from None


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
        start = _ended(reference)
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


# For the public API


@dataclass(frozen=True)
class OddsResult:
    """The chances of what a command does. It has the keys of `pennon odds --json`.

    `distribution` is that of the formula. Without one it is empty, and `distributions` has each
    field that may change. If they are `exact`, `samples` and `margin` are 0.
    """

    exact: bool
    distribution: dict[Value, Fraction]
    distributions: dict[str, dict[Value, Fraction]]
    refused: Fraction
    samples: int
    margin: float


def odds_result(situation: Situation, command: str, of: str | None, seed: int = 0) -> OddsResult:
    found = odds(situation, command, of, seed)
    chances = {it.title: with_words_for_missing(it.chances) for it in found.prospects}
    return OddsResult(
        exact=not found.samples,
        distribution={} if found.formula is None else chances[found.formula],
        distributions=chances if found.formula is None else {},
        refused=found.refused,
        samples=found.samples,
        margin=found.margin,
    )


@dataclass(frozen=True)
class SimulationResult:
    """How many battles ended. It has the keys of `pennon simulate --json`."""

    battles: int
    seed: int
    wins: dict[str, float]
    intervals: dict[str, Interval]
    draws: float
    unfinished: float
    rounds: RoundsData
    pieces: dict[str, PieceData]
    pieces_left_out: bool
    interrupted: bool
    battles_per_second: int
    engine: str
    refought: int
    unused_actions: list[str]


def _check_whole(name: str, value: object, least: int, most: int = 10**11) -> None:
    if type(value) is not int or not least <= value <= most:
        raise problem(Code.BAD_VALUE, f"`{name}` must be a whole number from {least} to {most:,}")


def simulation_result(
    situation: Situation, battles: int, seed: int, jobs: int = 1
) -> SimulationResult:
    """Ctrl-C stops the caller too, since a script would take a partial result for a whole one."""
    _check_whole("battles", battles, 1)
    _check_whole("seed", seed, 0, 2**64)
    _check_whole("jobs", jobs, 1)
    simulation = simulate(situation, battles, seed, jobs)
    if simulation.interrupted:
        raise KeyboardInterrupt
    return SimulationResult(**simulation_data(simulation))
