"""The chances of what a command does."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import TypedDict

from ...analysis.odds.command_sequence import CommandSequence, is_command
from ...analysis.odds.distributions import Odds, odds_after
from ...analysis.subjects import Value
from ...battle.commands.formulas import roll_formula
from ...battle.commands.notation import has_dice
from ...host.disk import DISK
from ..roles import Role
from .distributions import (
    DistributionView,
    chances_by_text,
    distribution_view,
    percent,
    with_words_for_missing,
)
from .figures import StudyNote
from .study import Situation
from pennon.grammar.command import command_source
from pennon.grammar.diagnostics import Code, problem


def odds_of(situation: Situation, command: str, of: str | None = None, seed: int = 0) -> Odds:
    """The chances of each value of a formula after a command; or, of all that it can change."""
    source = command_source(command)
    if not source.text and of is None:
        hint = "a command, or a formula after --of"
        raise problem(Code.USAGE, "say what to give the odds of", hint=hint)

    text, program = source.text, situation.position.program
    if of is None and has_dice(text) and not is_command(text, program):
        text, of = "", roll_formula(text)
    commands = CommandSequence(text, situation.position, situation.scenario, DISK)
    return odds_after(situation.position, commands, of, seed)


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
    unused: list[str]


def odds_result(situation: Situation, command: str, of: str | None, seed: int = 0) -> OddsResult:
    found = odds_of(situation, command, of, seed)
    chances = {it.title: with_words_for_missing(it.chances) for it in found.prospects}
    return OddsResult(
        exact=not found.samples,
        distribution={} if found.formula is None else chances[found.formula],
        distributions=chances if found.formula is None else {},
        refused=found.refused,
        samples=found.samples,
        margin=found.margin,
        unused=found.unused,
    )


def _fraction_text(chance: Fraction) -> str:
    return f"{chance.numerator}/{chance.denominator}"


def odds_data(odds: Odds) -> dict[str, object]:
    data: dict[str, object] = {"exact": not odds.samples}
    if odds.samples:
        data.update(samples=odds.samples, margin=odds.margin)
    if odds.refused:
        data["refused"] = _fraction_text(odds.refused)
    if odds.unused:
        data["unused"] = odds.unused
    distributions = {
        it.title: {text: _fraction_text(p) for text, p in chances_by_text(it.chances).items()}
        for it in odds.prospects
    }
    if odds.formula is None:
        return data | {"distributions": distributions}
    return data | {"distribution": distributions[odds.formula]}


class OddsView(TypedDict):
    exact: bool
    distributions: list[DistributionView]
    notes: list[StudyNote]


def _notes(found: Odds) -> Iterator[StudyNote]:
    sampled = bool(found.samples)
    if not found.prospects:
        nothing = "It changed nothing in any sample." if sampled else "It changes nothing."
        yield StudyNote(nothing, Role.PLAIN)
    yield from map(StudyNote, found.notes)
    if found.unused:
        yield StudyNote(f"Never used: {', '.join(found.unused)}")
    if found.refused:
        often = percent(found.refused, sampled)
        yield StudyNote(f"The command is refused, and changes nothing, {often} of the time.")
    if sampled:
        yield StudyNote(f"Sampled {found.samples:,} times: exact odds would take too long.")
        margin = f"Each chance is within {found.margin * 100:.1f} points, with 95% confidence."
        yield StudyNote(f"{margin} Rare results may be missing.")


def odds_view(found: Odds) -> OddsView:
    is_formula, sampled = found.formula is not None, bool(found.samples)
    shown = [it for it in found.prospects if it.shown] or found.prospects
    distributions = [distribution_view(it, is_formula, sampled) for it in shown]
    return {"exact": not sampled, "distributions": distributions, "notes": [*_notes(found)]}
