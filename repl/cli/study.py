"""`pennon odds`, `simulate`, `compare`, `optimize` and `balance`."""

from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager

from rich.text import Text

from ..screen import Screen
from ..views import studies
from ..views.result import echo, result_view
from ..views.status import status_view
from pennon.interpreter.api.files.library import shown_path
from pennon.interpreter.api.play.status import status_of
from pennon.interpreter.api.studies import odds, simulation, splits, study

_INTERRUPTED = 130


def _situation(options: Namespace, screen: Screen) -> study.Situation:
    situation = study.load_situation(options.scenario, options.rules)
    screen.report(study.warnings_of(situation))
    return _searched(situation, options) if "search" in options else situation


def _searched(situation: study.Situation, options: Namespace) -> study.Situation:
    return situation.searched(options.search.split(",") if options.search else (), options.think)


def _seed(options: Namespace) -> int:
    seed: int = study.new_seed() if options.seed is None else options.seed
    return seed


@contextmanager
def _running(options: Namespace, screen: Screen, total: int | None) -> Iterator[study.RunOptions]:
    engine = study.EngineName(options.engine) if options.engine else None
    with screen.progress_bar(total) as on_progress:
        yield study.RunOptions(_seed(options), options.jobs, on_progress, engine)


def run_odds(options: Namespace, screen: Screen) -> int:
    if not options.order and options.of is None and study.is_dice_alone(options.scenario):
        situation, command = study.empty_table(options.rules), options.scenario
    else:
        situation, command = _situation(options, screen), options.order
    found = odds.odds_of(situation, command, options.of, options.seed or 0)
    if options.json:
        screen.json(odds.odds_data(found))
    else:
        screen.show(studies.draw_odds(odds.odds_view(found)))
    return 0


def _run_one_battle(options: Namespace, screen: Screen) -> int:
    seed, number = _seed(options), options.battle or 1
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
    situation = _situation(options, screen).ending(options.rounds, options.of)
    with _running(options, screen, options.battles) as run:
        found = simulation.simulate(situation, options.battles, run)
    if options.json:
        screen.json(simulation.simulation_data(found))
    elif options.csv:
        screen.write(simulation.simulation_csv(found))
    else:
        screen.show(studies.draw_simulation(simulation.simulation_view(found)))
    return _INTERRUPTED if found.interrupted else 0


def run_compare(options: Namespace, screen: Screen) -> int:
    common, names = (options.rules, options.variants) if options.variants else ([], options.rules)
    hint = "name one or more house rules or other scenarios after the scenario"
    variants = study.load_variants(options.scenario, common, names, hint)
    variants = {name: _searched(it, options) for name, it in variants.items()}
    screen.report(study.warnings_of(*variants.values()))
    with _running(options, screen, options.battles * len(variants)) as run:
        found = simulation.compare(variants, options.battles, run)
    if options.json:
        screen.json(simulation.comparison_data(found))
    else:
        screen.show(studies.draw_comparison(simulation.comparison_view(found)))
    return _INTERRUPTED if any(it.interrupted for it in found.values()) else 0


def run_optimize(options: Namespace, screen: Screen) -> int:
    situation, names = _situation(options, screen), options.pieces.split(",")
    with _running(options, screen, battles := options.battles) as run:
        found = splits.optimize(situation, names, options.by, options.max_units, battles, run)
    if options.json:
        screen.json(splits.search_data(found))
    else:
        screen.show(studies.draw_splits(splits.splits_view(found)))
    return 0


def run_balance(options: Namespace, screen: Screen) -> int:
    from pennon.interpreter.api.studies import balance  # The other studies need not wait for it.

    situation, side = _situation(options, screen), options.side
    with _running(options, screen, None) as run:
        found = balance.balance(situation, options.field, run, side, options.to, options.battles)
    if options.json:
        screen.json(balance.balance_data(found))
    else:
        screen.show(studies.draw_balance(balance.balance_view(found)))
    return _INTERRUPTED if found.interrupted else 0
