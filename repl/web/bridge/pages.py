"""The rulebook, the crib sheet, the cards and the report, as the command line writes them."""

from collections.abc import Sequence
from typing import TypedDict

from ...pages import report as report_pages
from ...pages import rulebook as rulebook_pages
from ...pages import unit_cards as card_pages
from pennon.grammar.diagnostics import Diagnostic
from pennon.interpreter.api.pages import load_chronicle, load_deck, load_game, rules_at_end
from pennon.interpreter.api.play.live_battle import is_recorded_battle
from pennon.interpreter.api.studies.study import OnProgress

__all__ = ["cards", "report", "rulebook"]


class Printed(TypedDict):
    """`html` is the file. The page's policy forbids inline styles, so it shows `bare` instead.

    That has its style sheet taken out, as `css`, and `data-style` for each `style` attribute.
    """

    html: str
    bare: str
    css: str
    warnings: Sequence[Diagnostic]


def _printed(html: str, warnings: Sequence[Diagnostic]) -> Printed:
    # Users' text has each `<` and `"` escaped, so only the templates' own markup can match.
    before, _, rest = html.partition("<style>")
    css, _, after = rest.partition("</style>")
    bare = before + after.replace(' style="', ' data-style="')
    return Printed(html=html, bare=bare, css=css, warnings=warnings)


def rulebook(subject: str, brief: bool, rules: Sequence[str] = ()) -> Printed:
    """Of a recorded battle, it has the rules that are in force as that ends."""
    is_battle = is_recorded_battle(subject)
    program, warnings = rules_at_end(subject) if is_battle else load_game(subject, rules)
    return _printed(rulebook_pages.rulebook(program, True, brief), warnings)


def cards(subject: str, rules: Sequence[str] = ()) -> Printed:
    deck, warnings = load_deck(subject, rules)
    return _printed(card_pages.cards(deck, True), warnings)


def report(subject: str, on_progress: OnProgress, rules: Sequence[str] = ()) -> Printed:
    """With `rules`, it also tells how the battle would have gone under those."""
    chronicle = load_chronicle(subject, rules, on_progress)
    torn = [chronicle.torn] if chronicle.torn else []
    return _printed(report_pages.report(chronicle, True), torn)
