"""`pennon rulebook` and `pennon report`."""

from __future__ import annotations

from argparse import Namespace
from collections.abc import Callable

from rich.text import Text

from ...grammar.diagnostics import Code, problem
from ...grammar.text import shown_path
from ...interpreter.checker.check import check
from ...interpreter.host.disk import DISK
from ...interpreter.host.user_files import write_new
from ...interpreter.sources.layers import with_rules
from ...interpreter.sources.library import system_path
from ...interpreter.transcripts.replay import open_transcript
from ..pages.report import report
from ..pages.rulebook import rulebook
from ..screen import Screen

_IS_HTML = {".html": True, ".htm": True, ".md": False, ".markdown": False, ".txt": False}


def _deliver(make: Callable[[bool], str], options: Namespace, screen: Screen) -> int:
    if not options.output:
        screen.write(make(False))
        return 0
    path = system_path(options.output)
    if path.suffix.lower() not in _IS_HTML:
        raise problem(
            Code.USAGE,
            f"cannot tell what to make of `{shown_path(path)}`",
            hint="end its name with .md or .html",
        )
    write_new(path, make(_IS_HTML[path.suffix.lower()]), options.force, "add --force to replace it")
    screen.show([Text(f"Wrote {shown_path(path)}.")])
    return 0


def run_rulebook(options: Namespace, screen: Screen) -> int:
    program = check(with_rules(DISK, (), [options.game, *options.rules]))
    screen.report(program.warnings)
    return _deliver(lambda html: rulebook(program, html), options, screen)


def run_report(options: Namespace, screen: Screen) -> int:
    transcript = open_transcript(options.battle)
    screen.report([transcript.torn] if transcript.torn else [])
    return _deliver(lambda html: report(transcript, options.rules, html), options, screen)
