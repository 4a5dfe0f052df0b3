"""`pennon odds`, `simulate`, `compare` and `optimize`."""

from __future__ import annotations

import secrets
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace

from rich.text import Text

from ...grammar.command import quoted
from ...grammar.diagnostics import Code, Diagnostic, PennonError, problem
from ...grammar.text import shown_path
from ...interpreter.battle.rule_changes import in_mid_battle
from ...interpreter.battle.session import Session
from ...interpreter.host.disk import DISK
from ...interpreter.host.workers import Workers
from ...interpreter.scenarios.scenario import Scenario, load_scenario
from ...interpreter.sources import library
from ...interpreter.sources.layers import with_rules
from ...interpreter.study.battles import FailedBattle
from ...interpreter.study.odds import odds
from ...interpreter.study.optimize import Force, optimize
from ...interpreter.study.position import Position, opening_of, present_of
from ...interpreter.study.simulate import fight_at_table
from ...interpreter.transcripts.replay import Replayer, open_transcript
from ..progress import simulated
from ..screen import Screen
from ..views import simulation as views
from ..views.odds import odds_json, odds_view
from ..views.status import status_view
from ..views.turn import echo, turn_view


def _ended(reference: str) -> Session:
    return Replayer(open_transcript(reference)).finish()


def _position(reference: str, rules: Sequence[str], screen: Screen) -> tuple[Scenario, Position]:
    if library.is_battle(DISK, reference):
        session = _ended(reference)
        scenario, old = session.scenario, session.program.stack
        position = replace(
            present_of(session), stack=in_mid_battle(old, with_rules(DISK, old, rules))
        )
    else:
        scenario, stack = load_scenario(DISK, reference, rules)
        position = opening_of(scenario, stack)
    screen.report(position.program.warnings)
    return scenario, position


def _seed(options: Namespace) -> int:
    seed: int = secrets.randbelow(10**6) if options.seed is None else options.seed
    return seed


def _arguments(scenario: str, rules: Sequence[str]) -> list[str]:
    return [scenario, *(word for name in rules for word in ("--rules", name))]


def run_odds(options: Namespace, screen: Screen) -> int:
    scenario, position = _position(options.scenario, options.rules, screen)
    result = odds(position, scenario, options.order, options.of, options.seed or 0)
    if options.json:
        screen.json(odds_json(result, options.of))
    else:
        screen.show(odds_view(result, options.of, position.program))
    return 0


def _one_battle(options: Namespace, seed: int, screen: Screen) -> int:
    number, recorded = options.battle or 1, library.is_battle(DISK, options.scenario)
    start = (
        _ended(options.scenario)
        if recorded
        else Session(*load_scenario(DISK, options.scenario, options.rules), seed)
    )
    for rules in options.rules if recorded else ():
        if error := start.run(f"/use {quoted(rules)}").error:
            raise error
    session, turn = fight_at_table(start, seed, number, from_opening=not recorded)
    if options.record:
        session.record(path := library.system_path(options.record))
        session.close()
        screen.aside([Text(f"Battle {number} of seed {seed} is in {shown_path(path)}.")])
    if options.json:
        screen.json({"battle": number, "seed": seed, "outcome": session.outcome})
    elif not options.record:
        screen.show([line for step in turn.steps for line in (echo(step.typed), *turn_view(step))])
        screen.show([*turn_view(turn), "", *status_view(session)])
    if turn.error:
        raise turn.error
    return 0


def run_simulate(options: Namespace, screen: Screen) -> int:
    seed = _seed(options)
    if options.battle or options.record:
        return _one_battle(options, seed, screen)
    _, position = _position(options.scenario, options.rules, screen)
    arguments = _arguments(options.scenario, options.rules)
    (result,) = simulated([position], [arguments], options.battles, seed, options.jobs, screen)
    if options.json:
        screen.json(views.simulation_json(result))
    elif options.csv:
        screen.write(views.simulation_csv(result))
    else:
        screen.show(views.simulation_view(result))
    return 130 if result.interrupted else 0


def run_compare(options: Namespace, screen: Screen) -> int:
    common, variants = (
        (options.rules, options.variants) if options.variants else ([], options.rules)
    )
    if not variants:
        raise problem(
            Code.USAGE,
            "there is nothing to compare it with",
            hint="name one or more house rules after the scenario",
        )
    stacks = {"as it is": common} | {
        name: [*common, *filter(None, name.split(","))] for name in variants
    }
    positions = [_position(options.scenario, rules, screen)[1] for rules in stacks.values()]
    arguments = [_arguments(options.scenario, rules) for rules in stacks.values()]
    results = simulated(positions, arguments, options.battles, _seed(options), options.jobs, screen)
    runs = dict(zip(stacks, results, strict=True))
    if options.json:
        screen.json(views.comparison_json(runs))
    else:
        screen.show(views.comparison_view(runs))
    return 130 if results[0].interrupted else 0


def run_optimize(options: Namespace, screen: Screen) -> int:
    scenario, stack = load_scenario(DISK, options.scenario, options.rules)
    force, seed = (
        Force(opening_of(scenario, stack), options.pieces.split(","), options.by),
        _seed(options),
    )
    with views.progress_bar(screen.err, options.battles) as on_progress:
        try:
            search = optimize(
                force, options.max_units, options.battles, seed, Workers(options.jobs, on_progress)
            )
        except FailedBattle as failure:
            where = Diagnostic(
                Code.CONTEXT, f"that was in battle {failure.number} of a split, with --seed {seed}"
            )
            raise PennonError(*failure.diagnostics, where) from None
    if options.json:
        screen.json(views.search_json(search, seed))
    else:
        screen.show(views.search_view(search, seed))
    return 0
