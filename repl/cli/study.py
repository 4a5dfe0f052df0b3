"""`pennon odds`, `simulate`, `compare` and `optimize`."""

from __future__ import annotations

from argparse import Namespace

from rich.text import Text

from ..progress import progress_bar
from ..screen import Screen
from ..views.odds import odds_view
from ..views.result import echo, result_view
from ..views.simulation import comparison_view, simulation_view
from ..views.splits import search_view
from ..views.spreadsheet import simulation_csv
from ..views.status import status_view
from pennon.grammar.diagnostics import Code, problem
from pennon.interpreter.api.files.library import shown_path
from pennon.interpreter.api.play.status import status_of
from pennon.interpreter.api.studies import study

INTERRUPTED = 130


def situation_of(options: Namespace, screen: Screen) -> study.Situation:
    situation = study.load_situation(options.scenario, options.rules)
    screen.report(situation.warnings)
    return situation


def seed_of(options: Namespace) -> int:
    seed: int = study.new_seed() if options.seed is None else options.seed
    return seed


def engine_of(options: Namespace) -> study.EngineName | None:
    return study.EngineName(options.engine) if options.engine else None


def run_odds(options: Namespace, screen: Screen) -> int:
    if not options.order and options.of is None and study.is_dice_alone(options.scenario):
        situation, command = study.empty_table(options.rules), options.scenario
    else:
        situation, command = situation_of(options, screen), options.order
    odds = study.odds(situation, command, options.of, options.seed or 0)
    if options.json:
        screen.json(study.odds_data(odds))
    else:
        screen.show(odds_view(odds))
    return 0


def _run_one_battle(options: Namespace, screen: Screen) -> int:
    seed, number = seed_of(options), options.battle or 1
    battle = study.fight_one(options.scenario, options.rules, seed, number, options.record)
    session, result = battle.session, battle.result
    screen.report(battle.warnings)
    if battle.path:
        screen.aside([Text(f"Battle {number} of seed {seed} is in {shown_path(battle.path)}.")])
    if options.json:
        screen.json({"battle": number, "seed": seed, "outcome": session.outcome})
    elif not battle.path:
        screen.show(
            [line for step in result.steps for line in (echo(step.typed), *result_view(step))]
        )
        screen.show([*result_view(result), "", *status_view(status_of(session))])
    if result.error:
        raise result.error
    return 0


def run_simulate(options: Namespace, screen: Screen) -> int:
    if options.battle or options.record:
        return _run_one_battle(options, screen)
    situation = situation_of(options, screen).ending(options.rounds, options.of)
    with progress_bar(screen.err, options.battles) as on_progress:
        result = study.simulate(
            situation,
            options.battles,
            seed_of(options),
            options.jobs,
            on_progress,
            engine_of(options),
        )
    if options.json:
        screen.json({**study.simulation_data(result), **study.formula_data(result)})
    elif options.csv:
        screen.write(simulation_csv(result))
    else:
        screen.show(simulation_view(result))
    return INTERRUPTED if result.interrupted else 0


def _variants(options: Namespace) -> dict[str, study.Situation]:
    common, names = (options.rules, options.variants) if options.variants else ([], options.rules)
    if not names:
        hint = "name one or more house rules or other scenarios after the scenario"
        raise problem(Code.USAGE, "there is nothing to compare it with", hint=hint)
    base = {"as it is": study.load_situation(options.scenario, common)}
    return base | {name: study.load_variant(options.scenario, common, name) for name in names}


def run_compare(options: Namespace, screen: Screen) -> int:
    variants = _variants(options)
    screen.report(dict.fromkeys(warning for it in variants.values() for warning in it.warnings))
    with progress_bar(screen.err, options.battles * len(variants)) as on_progress:
        results = study.compare(
            variants,
            options.battles,
            seed_of(options),
            options.jobs,
            on_progress,
            engine_of(options),
        )
    if options.json:
        screen.json(study.comparison_data(results))
    else:
        screen.show(comparison_view(results))
    return INTERRUPTED if any(result.interrupted for result in results.values()) else 0


def run_optimize(options: Namespace, screen: Screen) -> int:
    situation = situation_of(options, screen)
    with progress_bar(screen.err, options.battles) as on_progress:
        search = study.optimize(
            situation,
            pieces=options.pieces.split(","),
            field=options.by,
            max_units=options.max_units,
            battles=options.battles,
            seed=seed_of(options),
            jobs=options.jobs,
            on_progress=on_progress,
            engine=engine_of(options),
        )
    if options.json:
        screen.json(study.search_data(search))
    else:
        screen.show(search_view(search))
    return 0
