"""Answers the commands that only look. Each answer is data, for a view to draw or a script to read.

Odds and simulation are imported when they are asked for, to keep the first prompt quick.
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import TYPE_CHECKING, Any, NamedTuple, assert_never

from ...battle.commands import types
from ...battle.explain.fields import explain_field
from ...battle.explain.reasons import Reason, explain_command
from ...battle.session.dice import seeded
from ...battle.session.session import LastTried, Session
from ...compiler.sources.library import find_file, system_path
from ...engine.backends.python import open_machine
from ...host.disk import DISK, shown_path
from ...host.user_files import write_new
from . import reference, status
from .board import MapAnswer, map_answer, map_of_move
from .live_battle import LiveBattle
from pennon.grammar.diagnostics import Code, problem

if TYPE_CHECKING:
    from ..studies.advice import AdviceView
    from ..studies.odds import OddsView
    from ..studies.simulation import SimulationView
    from ..studies.study import OnProgress, Situation

StudyData = Callable[[], dict[str, object]]  # Gives the keys of a study's JSON.


class WhyAnswer(NamedTuple):
    """`command` is the one explained: empty for the opening, and None where a field is."""

    command: str | None
    reasons: list[Reason]


class OddsAnswer(NamedTuple):
    view: OddsView
    data: StudyData


class SimulationAnswer(NamedTuple):
    view: SimulationView
    data: StudyData


class AdviceAnswer(NamedTuple):
    view: AdviceView
    data: StudyData
    best_on_map: MapAnswer | None


class ExportAnswer(NamedTuple):
    """`missing_rules` names the rule files that the new scenario needs, and that are not there."""

    file: str
    pieces: int
    said: list[str]
    missing_rules: list[str]


LookAnswer = (
    status.StatusAnswer | status.PieceAnswer | status.OptionsAnswer | status.LogAnswer
    | reference.RulesAnswer | reference.RuleTextAnswer | reference.HelpAnswer
    | reference.CommandHelp | WhyAnswer | OddsAnswer | SimulationAnswer | AdviceAnswer
    | ExportAnswer | MapAnswer
)  # fmt: skip


class Effort(NamedTuple):
    """A study runs on `jobs` cores, or on all. `progress` takes its battles, if known."""

    jobs: int | None
    progress: Callable[[int | None], AbstractContextManager[OnProgress]]


ONE_CORE = Effort(1, lambda battles: nullcontext(lambda fought: None))


def look(battle: LiveBattle, command: types.Query, effort: Effort = ONE_CORE) -> LookAnswer:
    session, machine, program = battle.session, battle.session.machine, battle.session.program
    match command:
        case types.Status():
            return status.status_of(session)
        case types.Show():
            piece = machine.find(command.owner)
            if command.field:
                return status.part_shown(machine, piece, command.field, command.path)
            return status.fields_of(machine, piece)
        case types.Options():
            return status.options_of(session, command.only and machine.find(command.only))
        case types.ShowMap():
            return map_answer(session, command.piece and machine.find(command.piece))
        case types.ShowLog():
            return status.log_of(session, command.last)
        case types.WhyCommand():
            return _why(session, command)
        case types.WhyField():
            piece = machine.find(command.owner)
            reason = explain_field(session.played, piece, command.field, command.path)
            return WhyAnswer(None, [reason])
        case types.ShowRules(name=name):
            if name is None:
                return reference.rules_in_force(program)
            return reference.rule_text(program, name)
        case types.Help(topic=topic):
            return reference.help_on(program, topic) if topic else reference.help_on_all(program)
        case types.Odds() | types.Simulate() | types.Advise():
            return _study(battle, command, effort)
        case types.Export():
            return _export(session, command)
        case _:
            assert_never(command)


def _why(session: Session, command: types.WhyCommand) -> WhyAnswer:
    tried, program = session.last, session.program
    if command.number is not None:
        if command.number >= len(session.played):
            title = f"there is no command {command.number}"
            raise problem(Code.UNKNOWN_NAME, title, command.span, "`log` gives the numbers")
        played = session.played[command.number]
        tried, program = LastTried(played.text, played.log), played.machine.program
    return WhyAnswer(tried.text, explain_command(tried.log, program, tried.is_formula))


def situation_of(battle: LiveBattle) -> Situation:
    from ..studies import study

    return study.situation_of(battle.session, battle.path)


def _study(
    battle: LiveBattle, command: types.Odds | types.Simulate | types.Advise, effort: Effort
) -> LookAnswer:
    from ..studies import odds, simulation, study

    situation, seed = situation_of(battle), battle.session.seed
    if isinstance(command, types.Odds):
        chances = odds.odds_of(situation, command.play, command.formula, seed)
        return OddsAnswer(odds.odds_view(chances), lambda: odds.odds_data(chances))
    if isinstance(command, types.Advise):
        from ..studies import advice

        with effort.progress(None) as on_progress:
            options = study.RunOptions(seed, effort.jobs, on_progress)
            ranked = advice.advise(situation, command, options)
        view = advice.advice_view(ranked)
        best = ranked.choices.moves.get(view["ranking"][0].command) if view["ranking"] else None
        marked = map_of_move(battle.session, best) if best else None
        return AdviceAnswer(view, lambda: advice.advice_data(ranked), marked)
    seed = seed if command.seed is None else command.seed
    with effort.progress(command.battles) as on_progress:
        options = study.RunOptions(seed, effort.jobs, on_progress)
        found = simulation.simulate(situation, command.battles, options)
    return SimulationAnswer(
        simulation.simulation_view(found), lambda: simulation.simulation_data(found)
    )


def _export(session: Session, command: types.Export) -> ExportAnswer:
    from ...battle.scenarios.export import survivors_of

    path, program = system_path(command.file), session.program
    scratch = open_machine(program, session.machine.snapshot(), seeded(session.seed, "export"))
    exported = survivors_of(scratch, session.scenario, DISK, path.parent, command.sides)
    write_new(path, exported.text)
    names = (it.reference(DISK, path.parent) for it in program.stack)
    missing = [it for it in names if not find_file(DISK, it, "rule file", path.parent)]
    return ExportAnswer(shown_path(path), exported.pieces, [*exported.said], missing)


def _as_data(value: Any) -> Any:
    if isinstance(value, Reason):
        place = value.span.place if value.span and value.span.source.name else None
        return {"text": value.text, "place": place, "because": _as_data(list(value.because))}
    if callable(value):
        return value()
    if isinstance(value, tuple) and hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, dict):
        return {key: _as_data(item) for key, item in value.items()}
    return [_as_data(item) for item in value] if isinstance(value, list | tuple) else value


def data_of(answer: LookAnswer) -> dict[str, Any]:
    """An answer as dicts, lists and plain values."""
    if isinstance(answer, OddsAnswer | SimulationAnswer | AdviceAnswer):
        return answer.data()
    return {name: _as_data(value) for name, value in answer._asdict().items()}
