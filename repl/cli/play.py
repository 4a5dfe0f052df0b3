"""`pennon play`."""

from argparse import Namespace
from collections.abc import Iterator
from functools import partial

from rich.console import RenderableType
from rich.text import Text

from ..prompt.asking import Narrator
from ..prompt.lines import PromptState
from ..prompt.loop import Prompt, dice_mode_view, open_lines
from ..screen import Screen
from ..views.result import account_view
from ..views.status import status_view
from pennon.grammar.command import quoted
from pennon.grammar.diagnostics import Code, Diagnostic
from pennon.grammar.text import shell_line
from pennon.interpreter.api.play import account, dispatcher
from pennon.interpreter.api.play.live_battle import (
    LiveBattle,
    is_recorded_battle,
    latest_battle,
    new_seed,
)
from pennon.interpreter.api.play.status import command_to_try, status_of
from pennon.interpreter.api.roles import Role
from pennon.interpreter.battle.commands.types import DiceMode
from pennon.interpreter.battle.session.results import converse, until_answered


def _dice(options: Namespace) -> DiceMode:
    return DiceMode(ask=options.dice == "ask")


def _carried_on(reference: str, options: Namespace, screen: Screen) -> LiveBattle:
    battle = LiveBattle.resume(reference, apart=bool(options.record), remembered=True)
    if options.seed not in (None, battle.session.seed):
        title = f"--seed is ignored: this battle keeps its own seed, {battle.session.seed}"
        screen.report([Diagnostic(Code.NO_EFFECT, title, warning=True)])
    return battle


def _opening(battle: LiveBattle, interactive: bool, narrator: Narrator) -> Iterator[RenderableType]:
    session = battle.session
    played = len(session.played) - 1
    status, secrets = status_of(session), battle.computers_secrets
    yield from status_view(secrets.status(status) if secrets else status)
    if not played:
        yield from account_view(narrator.untold(account.of_opening(session.opening)))
    rules = " + ".join(layer.title for layer in session.program.stack)
    yield Text(f"Rules: {rules}. Seed: {session.seed}.", Role.ASIDE)
    if played:
        yield Text(f"Carrying on after command {played}, {session.played[-1].text}.")
    if session.dice_mode.ask:
        yield from dice_mode_view(session.dice_mode)
    if sides := " and ".join(session.computers_sides):
        waiting = " `computer` has it carry on." * session.is_computers_turn
        yield Text(f"The computer plays {sides}.{waiting}")
    if battle.path:
        yield Text(f"Recording in {battle.shown_path}", Role.ASIDE)
    if interactive:
        yield Text.assemble("Try `", (command_to_try(session), Role.STRONG), "`, or `help`.")


def _sit(prompt: Prompt, options: Namespace, rules_to_use: list[str], narrator: Narrator) -> int:
    battle, screen, interactive = prompt.state.battle, prompt.screen, prompt.lines.interactive
    screen.report([*battle.warnings, *battle.session.program.warnings])
    if options.record or (interactive and not battle.path):
        battle.record(options.record or None)
    battle.remember()
    if options.dice and interactive:
        battle.choose_dice(_dice(options))
    elif options.dice:  # A script's choice is for that run alone.
        battle.unrecorded_dice = _dice(options)
    if not options.json:
        screen.show(_opening(battle, interactive, narrator))
    else:
        notes = battle.session.opening.notes if len(battle.session.played) == 1 else ()
        screen.aside([Text(note, Role.WARNING) for note in notes])
        if interactive and battle.path:
            screen.aside([Text(f"Recording in {battle.shown_path}")])
    for rules in rules_to_use:
        prompt.handle(f"/use {quoted(rules)}")
    status = prompt.play()
    if interactive and battle.path:
        saved = Text(f"Saved in {shell_line(battle.shown_path)}")
        screen.aside([saved, Text("`pennon play --resume` carries it on.", Role.ASIDE)])
    return status


def run_play(options: Namespace, screen: Screen) -> int:
    state = PromptState()
    lines = open_lines(state, plain=options.json)
    narrator = Narrator(lines, screen, quiet=options.json)
    reference = latest_battle() if options.resume else options.scenario or "lord-baba"
    if carrying_on := options.resume or is_recorded_battle(reference):
        state.battle = _carried_on(reference, options, screen)
    else:
        seed = new_seed() if options.seed is None else options.seed
        start = partial(LiveBattle.start, reference, options.rules, seed)
        answers = dispatcher.wanted_answers(_dice(options), lines.interactive)
        state.battle = converse(until_answered(start, answers), narrator.respond)
    prompt = Prompt(state, lines, screen, options.json)
    try:
        return _sit(prompt, options, options.rules if carrying_on else [], narrator)
    finally:
        screen.report(state.battle.close())
