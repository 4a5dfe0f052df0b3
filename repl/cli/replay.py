"""`pennon replay`."""

from argparse import Namespace

from rich.text import Text

from ..prompt.lines import PromptState
from ..prompt.loop import open_lines
from ..prompt.stepping import Stepper
from ..screen import Screen
from ..views.result import account_view, echo, result_json, result_view
from ..views.status import status_view
from ..views.what_if import what_if_view
from pennon.grammar.diagnostics import plural
from pennon.interpreter.api.play import account, replaying
from pennon.interpreter.api.play.replaying import Replayer, WhatIf
from pennon.interpreter.api.play.status import status_of
from pennon.interpreter.api.roles import Role
from pennon.interpreter.battle.session.results import Done


def _verify(replayer: Replayer, as_json: bool, screen: Screen) -> None:
    session = replayer.session
    if as_json:
        replayer.finish_or_advise(lambda done: screen.json(result_json(done, session)))
        return

    def tell(done: Done) -> None:
        screen.show([echo(done.typed, replayer.played), *result_view(done)])

    opening = account_view(account.story_lines(session.opening))
    screen.show([Text(session.scenario.title, Role.HEADING), *opening])
    replayer.finish_or_advise(tell)
    verified = Text(
        f"Verified: {plural(replayer.played, 'command')}, all as recorded.", Role.SUCCESS
    )
    screen.show(["", *status_view(status_of(session)), verified])


def _what_if(what_if: WhatIf, as_json: bool, screen: Screen) -> None:
    screen.report(what_if.session.program.warnings)
    if not as_json:
        screen.show(what_if_view(what_if.finish()))
        return
    for step in what_if:
        cause = what_if.cause if step is what_if.first else None
        blamed = {"rule": cause.rule, "place": cause.span.place} if cause else None
        line = result_json(step.now, what_if.session)
        screen.json({**line, "differs": step.differs, "cause": blamed})


def run_replay(options: Namespace, screen: Screen) -> int:
    open_it = replaying.open_to_branch if options.step else replaying.open_transcript
    transcript = open_it(options.battle)
    screen.report([transcript.torn] if transcript.torn else [])
    if options.rules:
        what_if = replaying.what_if(Replayer(transcript).finish(), options.rules)
        _what_if(what_if, options.json, screen)
        if options.step:
            transcript = replaying.transcript_of(what_if.session, "the what-if")
    elif not options.step:
        _verify(Replayer(transcript), options.json, screen)
    if not options.step:
        return 0
    state = PromptState()
    return Stepper(transcript, state, open_lines(state), screen).walk()
