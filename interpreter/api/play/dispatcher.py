"""The one way that a typed line is run: at the prompt, by the Python API and on the page.

A line goes in; questions, and then a reply, come out. Nothing here waits for a person, or draws.
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import nullcontext
from typing import TYPE_CHECKING, NamedTuple

from ...battle.commands import registry, types
from ...battle.session.questions import Answers
from ...battle.session.results import Dialogue, Done, Result, converse, unsuccessful
from . import queries
from .live_battle import LiveBattle
from pennon.grammar.command import command_source
from pennon.grammar.diagnostics import Code, PennonError, problem
from pennon.grammar.source import Source
from pennon.grammar.text import printable

if TYPE_CHECKING:
    from .secret_filter import SecretFilter
    from .side_filter import SideFilter

STUDIES = types.Odds | types.Simulate | types.Advise


class FrontEnd(NamedTuple):
    """All that differs from one front end to the next. The defaults are a script's.

    One that is `at_table` follows the battle's choice of dice, and may `quit`. `on_command` hears
    of each command before it runs, and may raise to refuse it. One with no `effort` to spare gets
    no answer to a study, and must have that worked out elsewhere. The `secrets` that are not shown
    unasked are the computer's, unless it names others.
    """

    at_table: bool = False
    asks_choices: bool = False
    only_looks: bool = False
    side_filter: SideFilter | None = None
    secrets: SecretFilter | None = None
    on_command: Callable[[types.Command], None] = lambda command: None
    effort: queries.Effort | None = queries.ONE_CORE


class Reply(NamedTuple):
    """`answer` is for a command that only looks. A blank line is `Done`, with no command."""

    result: Result
    answer: queries.LookAnswer | None = None


def run_line(battle: LiveBattle, line: str, front_end: FrontEnd) -> Dialogue[Reply]:
    """A mistake or a refusal is a reply, not an exception."""
    session, typed = battle.session, line
    try:
        source = command_source(line)
        if not (typed := source.text) or typed.startswith("#"):
            return Reply(Done(typed=typed, outcome=session.outcome))
        command = _read(battle, source, front_end)
        if isinstance(command, types.BattleCommand | types.Computer):
            return Reply((yield from _give(battle, command, typed, front_end)))
        if isinstance(command, types.Query):
            return _look(battle, command, typed, front_end)
        if not front_end.at_table:
            raise problem(Code.MISPLACED, "this command has a meaning only at the prompt")
        if isinstance(command, types.DiceMode):
            return Reply(battle.choose_dice(command, typed))
        return Reply(Done(typed=typed, command=command, outcome=session.outcome))
    except PennonError as error:
        return Reply(unsuccessful(error, printable(typed), None, session.outcome))


def _give(
    battle: LiveBattle,
    command: types.BattleCommand | types.Computer,
    typed: str,
    front_end: FrontEnd,
) -> Dialogue[Result]:
    session, dice = battle.session, battle.dice if front_end.at_table else types.DiceMode()
    answers = wanted_answers(dice, front_end.asks_choices)
    if isinstance(command, types.BattleCommand) and not session.computer.sides:
        return (yield from session.dialogue(command, typed, answers))
    from .computer import opponent_in  # Slow to import.

    given = (
        session.choose_computer(command, typed) if isinstance(command, types.Computer) else command
    )
    with opponent_in(
        session, answers, front_end.effort.jobs if front_end.effort else 1
    ) as opponent:
        dialogue = opponent.follow(given) if isinstance(given, Done) else opponent.run(given, typed)
        return (yield from dialogue)


def answer_to(battle: LiveBattle, line: str, front_end: FrontEnd) -> queries.LookAnswer:
    """For a line that only looks. It raises if that fails."""
    result, answer = converse(run_line(battle, line, front_end))
    if result.error:
        raise result.error
    assert answer is not None
    return answer


def wanted_answers(dice: types.DiceMode, asks_choices: bool) -> Answers:
    return Answers(bool(dice.ask), dice.side.name if dice.side else None, (), asks_choices)


def _read(battle: LiveBattle, source: Source, front_end: FrontEnd) -> types.Command:
    if front_end.only_looks:
        verb = registry.find_verb(registry.first_word(source), battle.session.program)
        if not (isinstance(verb, registry.BuiltIn) and verb.looks):
            hint = "`branch` starts a live one from here"
            raise problem(Code.MISPLACED, "this would change the battle", hint=hint)
    command = registry.read_command(source, battle.session.reader())
    if front_end.side_filter:
        front_end.side_filter.permit(command)
    front_end.on_command(command)
    return command


def _look(battle: LiveBattle, command: types.Query, typed: str, front_end: FrontEnd) -> Reply:
    done = Done(typed=typed, command=command, outcome=battle.session.outcome)
    kept = front_end.secrets or battle.computers_secrets if front_end.at_table else None
    if kept and kept.secrets.fields and isinstance(command, types.Simulate):
        hint = "`advise` gives the chances without looking at them"
        raise problem(Code.MISPLACED, "a simulation from here would give secrets away", hint=hint)
    if isinstance(command, STUDIES) and not front_end.effort:
        return Reply(done)
    seen = front_end.side_filter
    with seen.secret.unseen("") if seen and isinstance(command, types.Options) else nullcontext():
        answer = queries.look(battle, command, front_end.effort or queries.ONE_CORE)
    if seen:
        answer = seen.answer(command, answer)
    elif kept:
        answer = kept.answer(battle.session, command, answer)
    done.warnings = battle.verify_file()
    return Reply(done, answer)
