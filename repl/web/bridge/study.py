"""Odds, simulation, comparison, balance and advice.

A `subject` is a scenario or a recorded battle, as the command line takes it, and `rules` go on top.
Numbers come as they were typed, since a seed may not fit a JavaScript number, and may be blank.
"""

import re
from collections.abc import Sequence
from contextlib import nullcontext
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from ...views.queries import answer_view
from .blocks import Block, blocks
from pennon.grammar import counts
from pennon.grammar.diagnostics import Code, Diagnostic, problem
from pennon.interpreter.api.forms.study_choices import Owner, Ref, owners_in, sample_commands
from pennon.interpreter.api.play import dispatcher, queries
from pennon.interpreter.api.play.live_battle import LiveBattle, is_recorded_battle
from pennon.interpreter.api.studies import advice, simulation, study
from pennon.interpreter.api.studies import balance as balancing
from pennon.interpreter.api.studies.odds import OddsView, odds_of, odds_view
from pennon.interpreter.api.studies.study import OnProgress, Situation, warnings_of
from pennon.interpreter.battle.commands import types

__all__ = ["advise", "answer", "balance", "choices", "compare", "odds", "simulate"]

_SAMPLE_COMMANDS = 3
_NAME = re.compile(r"\b(?!d\d)[^\W\d]")  # The start of a word, unless that is like `d20`.


class OddsResponse(OddsView):
    warnings: list[Diagnostic]


class SimulationResponse(simulation.SimulationView):
    warnings: list[Diagnostic]
    csv: str


class ComparisonResponse(simulation.ComparisonView):
    warnings: list[Diagnostic]


class BalanceResponse(balancing.BalanceView):
    warnings: list[Diagnostic]


class AdviceResponse(advice.AdviceView):
    warnings: list[Diagnostic]


class StudyChoices(NamedTuple):
    """What there is to study in a scenario or a battle."""

    sides: list[str]
    owners: list[Owner]
    commands: list[str]


def _options(seed: str, on_progress: OnProgress) -> study.RunOptions:
    number = counts.SEED.read_for("the seed", seed) if seed.strip() else study.new_seed()
    return study.RunOptions(number, on_progress=on_progress)


def _share(percent: str) -> float:
    try:
        return counts.share_from(percent)
    except ValueError as error:
        raise problem(Code.USAGE, str(error)) from None


@lru_cache(1)
def _replayed(file: str, contents: bytes) -> Situation:
    """Odds are asked again at every pause in typing, and a long battle is slow to replay."""
    return study.load_situation(file)


def _situation(subject: str, rules: Sequence[str]) -> Situation:
    if is_recorded_battle(subject) and not rules and Path(subject).is_file():
        return _replayed(subject, Path(subject).read_bytes())
    return study.load_situation(subject, rules)


def choices(subject: str, rules: Sequence[str] = ()) -> StudyChoices:
    situation = _situation(subject, rules)
    commands = sample_commands(situation, _SAMPLE_COMMANDS)
    return StudyChoices(situation.position.sides, owners_in(situation), commands)


def odds(subject: str, command: str, of: str, rules: Sequence[str] = ()) -> OddsResponse:
    """Plain dice need no battle, and the dice of its opening would only slow them."""
    is_plain = not (of.strip() or _NAME.search(command)) and study.is_dice_alone(command)
    situation = study.empty_table() if is_plain else _situation(subject, rules)
    found = odds_of(situation, command, of.strip() or None)
    return {**odds_view(found), "warnings": warnings_of(situation)}


def simulate(
    subject: str,
    battles: str,
    seed: str,
    rounds: str,
    of: str,
    on_progress: OnProgress,
    rules: Sequence[str] = (),
) -> SimulationResponse:
    count = counts.COUNT.read_for("the battles", battles)
    limit = counts.ROUNDS.read_for("the rounds", rounds) if rounds.strip() else None
    situation = _situation(subject, rules).ending(limit, of.strip() or None)
    found = simulation.simulate(situation, count, _options(seed, on_progress))
    view, csv = simulation.simulation_view(found), simulation.simulation_csv(found)
    return {**view, "csv": csv, "warnings": warnings_of(situation)}


def compare(
    subject: str,
    variants: list[str],
    battles: str,
    seed: str,
    on_progress: OnProgress,
    rules: Sequence[str] = (),
) -> ComparisonResponse:
    count = counts.COUNT.read_for("the battles", battles)
    hint = "choose one or more house rules or other scenarios"
    situations = study.load_variants(subject, rules, variants, hint)
    found = simulation.compare(situations, count, _options(seed, on_progress))
    return {**simulation.comparison_view(found), "warnings": warnings_of(*situations.values())}


def balance(
    subject: str,
    field: str,
    side: str,
    target: str,
    battles: str,
    seed: str,
    on_progress: OnProgress,
    rules: Sequence[str] = (),
) -> BalanceResponse:
    situation = _situation(subject, rules)
    count = counts.COUNT.read_for("the battles", battles) if battles.strip() else None
    options = _options(seed, on_progress)
    found = balancing.balance(situation, field, options, side or None, _share(target), count)
    return {**balancing.balance_view(found), "warnings": warnings_of(situation)}


def _copy_of(file: str) -> LiveBattle:
    return LiveBattle.resume(file, apart=True, remembered=False)


def advise(subject: str, piece: str, on_progress: OnProgress) -> AdviceResponse:
    battle = _copy_of(subject)
    situation, seed = queries.situation_of(battle), battle.session.seed
    request = types.Advise(Ref("piece", piece) if piece else None)
    found = advice.advise(situation, request, study.RunOptions(seed, 1, on_progress))
    return {**advice.advice_view(found), "warnings": warnings_of(situation)}


def _only_a_study(command: types.Command) -> None:
    if not isinstance(command, dispatcher.STUDIES):
        raise problem(Code.MISPLACED, "that is not a study", hint="give it at the table")


def answer(subject: str, line: str, on_progress: OnProgress) -> list[Block]:
    """What the prompt would print for a typed `odds`, `simulate` or `advise`."""
    effort = queries.Effort(1, lambda battles: nullcontext(on_progress))
    front_end = dispatcher.FrontEnd(on_command=_only_a_study, effort=effort)
    return blocks(answer_view(dispatcher.answer_to(_copy_of(subject), line, front_end)))
