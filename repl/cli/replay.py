"""`pennon replay`."""

from __future__ import annotations

from argparse import Namespace

from rich.text import Text

from ...grammar.diagnostics import PennonError, plural
from ...interpreter import Battle
from ...interpreter.api.battle import result_of
from ...interpreter.battle.turn import Turn
from ...interpreter.host.disk import DISK
from ...interpreter.host.user_files import rule_finder
from ...interpreter.sources import library
from ...interpreter.transcripts.replay import (
    Replayer,
    open_transcript,
    recovery_advice,
    transcript_of,
)
from ...interpreter.transcripts.what_if import WhatIf
from ..prompt.asking import Asker
from ..prompt.lines import open_lines
from ..prompt.stepping import Stepper
from ..screen import Screen
from ..views.status import status_view
from ..views.turn import echo, story_lines, turn_json, turn_view
from ..views.what_if import what_if_view


def _verify(replayer: Replayer, as_json: bool, screen: Screen) -> None:
    session = replayer.session
    if not as_json:
        screen.show([Text(session.scenario.title, "bold"), *story_lines(session.opening)])

    def tell(turn: Turn) -> None:
        if as_json:
            screen.json(turn_json(result_of(turn), Battle(session)))
        else:
            screen.show([echo(turn.typed, replayer.played), *turn_view(turn)])

    try:
        replayer.finish(tell)
    except PennonError as error:
        raise PennonError(*error.diagnostics, recovery_advice(replayer)) from None
    if not as_json:
        screen.show(
            [
                "",
                *status_view(session),
                Text(f"Verified: {plural(replayer.played, 'command')}, all as recorded.", "green"),
            ]
        )


def _what_if(what_if: WhatIf, as_json: bool, screen: Screen) -> None:
    screen.report(what_if.session.program.warnings)
    for step in what_if:
        if as_json:
            cause = what_if.cause if step is what_if.first else None
            blamed = {"rule": cause.rule, "place": cause.span.place} if cause else None
            screen.json(
                turn_json(result_of(step.now), Battle(what_if.session))
                | {"differs": step.differs, "cause": blamed}
            )
    if not as_json:
        screen.show(what_if_view(what_if))


def run_replay(options: Namespace, screen: Screen) -> int:
    path = library.locate(DISK, options.battle, "battle")
    transcript = open_transcript(path, rule_finder(path)) if options.step else open_transcript(path)
    screen.report([transcript.torn] if transcript.torn else [])
    if options.rules:
        what_if = WhatIf(Replayer(transcript).finish(), options.rules)
        _what_if(what_if, options.json, screen)
        if options.step:
            transcript = transcript_of(what_if.session, "the what-if")
    elif not options.step:
        _verify(Replayer(transcript), options.json, screen)
    return Stepper(transcript, Asker(open_lines(), screen, False)).walk() if options.step else 0
