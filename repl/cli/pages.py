"""`pennon rulebook`, `pennon cards` and `pennon report`."""

from argparse import Namespace
from collections.abc import Callable

from rich.text import Text

from ..pages.recap import recap
from ..pages.report import report
from ..pages.rulebook import rulebook
from ..pages.unit_cards import cards
from ..screen import Screen
from pennon.grammar.diagnostics import Code, problem
from pennon.interpreter.api.files.library import shown_path, system_path
from pennon.interpreter.api.pages import load_chronicle, load_deck, load_game, save_page
from pennon.interpreter.api.recap import load_recap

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
    save_page(path, make(_IS_HTML[path.suffix.lower()]), options.force)
    screen.show([Text(f"Wrote {shown_path(path)}.")])
    return 0


def run_rulebook(options: Namespace, screen: Screen) -> int:
    program, warnings = load_game(options.game, options.rules)
    screen.report(warnings)
    return _deliver(lambda html: rulebook(program, html, options.brief), options, screen)


def run_cards(options: Namespace, screen: Screen) -> int:
    deck, warnings = load_deck(options.scenario, options.rules, options.seed, options.side)
    screen.report(warnings)
    return _deliver(lambda html: cards(deck, html), options, screen)


def run_report(options: Namespace, screen: Screen) -> int:
    if options.brief or options.side is not None:
        if options.rules:
            raise problem(
                Code.USAGE, "a what-if is for the full report", hint="drop --side and --brief"
            )
        told = load_recap(options.battle, options.side)
        return _deliver(lambda html: recap(told, html, options.brief), options, screen)
    chronicle = load_chronicle(options.battle, options.rules)
    screen.report([chronicle.torn] if chronicle.torn else [])
    return _deliver(lambda html: report(chronicle, html), options, screen)
