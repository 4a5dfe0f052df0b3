"""`pennon play`."""

from __future__ import annotations

import shlex
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from rich.console import RenderableType
from rich.text import Text

from ...grammar.command import quoted
from ...grammar.diagnostics import Code, Diagnostic
from ...grammar.text import shown_path
from ...interpreter import Battle
from ...interpreter.battle.queries import completions
from ...interpreter.battle.session import Session
from ...interpreter.commands.orders import action_text
from ...interpreter.host import user_files as files
from ...interpreter.host.disk import DISK
from ...interpreter.program.types import TEXT, PieceOf
from ...interpreter.scenarios.scenario import load_scenario
from ...interpreter.sources import library
from ...interpreter.transcripts.replay import open_transcript, resume, salvage
from ..prompt.asking import Asker
from ..prompt.lines import open_lines
from ..prompt.loop import Table
from ..screen import Screen
from ..views.status import status_view
from ..views.turn import story_lines


def _carried_on(path: Path, options: Namespace) -> tuple[Session, list[Diagnostic]]:
    """With `--record` it goes on in a new file, from as much of the old one as is sound."""
    if options.record or library.is_shipped(path):
        return salvage(open_transcript(path, files.rule_finder(path)))
    return resume(path, files.rule_finder(path))


def first_command(session: Session) -> str:
    """Something to try that the constraints allow: for choice, one piece acting on an enemy."""
    machine, found = session.machine, list[str]()
    for action in session.program.actions.values():
        pieces = [
            p for p in action.parameters if isinstance(p.type, PieceOf) and p.type.kind.parent
        ]
        if any(parameter.type == TEXT for parameter in action.parameters) or (
            found and len(pieces) < 2
        ):
            continue
        for arguments in completions(machine, action, ()):
            sides = {
                machine.stored(it, "side")
                for it, p in zip(arguments, action.parameters, strict=True)
                if p in pieces
            }
            if len(sides) > 1:
                return action_text(action, arguments)
            found.append(action_text(action, arguments))
    return next(iter(found), "status")


def _opening(session: Session, interactive: bool) -> Iterator[RenderableType]:
    played = len(session.moves) - 1
    yield from status_view(session)
    if not played:
        yield from story_lines(session.opening)
        yield from (Text(note, "yellow") for note in session.opening.notes)
    rules = " + ".join(layer.title for layer in session.program.stack)
    yield Text(f"Rules: {rules}. Seed: {session.seed}.", "dim")
    if played:
        yield Text(f"Carrying on after command {played}, {session.moves[-1].text}.")
    if session.recorder:
        yield Text(f"Recording in {shown_path(session.recorder.path)}", "dim")
    if interactive:
        yield Text.assemble("Try `", (first_command(session), "bold"), "`, or `help`.")


def run_play(options: Namespace, screen: Screen) -> int:
    lines = open_lines(plain=options.json)
    asker = Asker(lines, screen, options.dice == "ask")
    reference = str(files.latest_battle()) if options.resume else options.scenario or "lord-baba"
    carrying_on = options.resume or library.is_battle(DISK, reference)
    if carrying_on:
        session, warnings = _carried_on(library.locate(DISK, reference, "battle"), options)
        if options.seed not in (None, session.seed):
            title = f"--seed is ignored: this battle keeps its own seed, {session.seed}"
            warnings.append(Diagnostic(Code.NO_EFFECT, title, warning=True))
    else:
        session = Session(*load_scenario(DISK, reference, options.rules), options.seed, ask=asker)
        warnings = []
    with Battle(session) as battle:
        screen.report([*warnings, *session.program.warnings])
        if options.record:
            session.record(library.system_path(options.record))
        elif lines.interactive and not session.recorder:
            session.record(files.new_battle_path(session.scenario.name))
        files.remember(session)
        table = Table(battle, asker, options.json)
        if not options.json:
            screen.show(_opening(session, lines.interactive))
        elif lines.interactive and session.recorder:
            screen.aside([Text(f"Recording in {shown_path(session.recorder.path)}")])
        for rules in options.rules if carrying_on else ():
            table.handle(f"/use {quoted(rules)}")
        table.play()
        if lines.interactive and session.recorder:
            name = shlex.quote(shown_path(session.recorder.path))
            screen.aside(
                [Text(f"Saved in {name}"), Text("`pennon play --resume` carries it on.", "dim")]
            )
    return int(bool(table.errors) and not lines.interactive)
