"""What the table's controls offer, and the command lines that they stand for."""

from __future__ import annotations

from typing import NamedTuple, TypedDict

from .battle import in_hand, side_filter, unseen, view
from pennon.grammar.command import quoted
from pennon.interpreter.api.forms import action_form, menus, sheets
from pennon.interpreter.api.forms.field_spec import PieceOptions
from pennon.interpreter.api.play import completion, dispatcher, queries
from pennon.interpreter.api.play.live_battle import Ref
from pennon.interpreter.battle.commands.registry import command_name

__all__ = ["complete", "draft", "line", "menu", "new_piece_options", "sheet", "why"]

_MOST_OFFERS = 100

# A word of a command: a name or a value, which is quoted; or, in a list, text to leave as it is.
Part = str | list[str]


class ReasonData(TypedDict):
    text: str
    place: str | None
    because: list[ReasonData]


class Completions(NamedTuple):
    """Each offer would follow the `head`. The `hint` is as `parameter_hint` gives it."""

    head: str
    offers: list[completion.Completion]
    hint: list[tuple[bool, str]]


def menu() -> menus.Menu:
    with unseen(""):
        return menus.menu_of(in_hand().session)


def draft(
    action: str, picks: dict[str, list[str]], modifiers: list[list[str]]
) -> action_form.Draft:
    """`shown` is its line, as far as that may be seen."""
    seen, session = side_filter(), in_hand().session
    with unseen(action):
        found = action_form.draft_of(session, action, picks, modifiers, list_numbers=seen is None)
    return seen.draft(found) if seen else found._replace(shown=found.line)


def _word(parts: list[Part]) -> str:
    return "".join(quoted(it) if isinstance(it, str) else "".join(it) for it in parts)


def line(verb: str, words: list[list[Part]]) -> str:
    """A built-in command, as it must be typed under the rules in force."""
    return " ".join(
        [command_name(verb, in_hand().session.program), *filter(None, map(_word, words))]
    )


def sheet(group: str, name: str) -> sheets.PieceSheet:
    if (seen := side_filter()) and seen.hides(name, group):
        raise seen.refusal()
    whole = sheets.sheet_of(in_hand().session, group, name)
    secrets = seen.secret if seen else view().secrets
    return secrets.sheet(Ref(group, name), whole) if secrets else whole


def new_piece_options() -> PieceOptions:
    return sheets.new_piece_options(in_hand().session)


def why(about: list[Part]) -> list[ReasonData]:
    """`about` is a command's number, or a piece's field."""
    front_end = dispatcher.FrontEnd(side_filter=side_filter())
    answer = dispatcher.answer_to(in_hand(), line("why", [about]), front_end)
    reasons: list[ReasonData] = queries.data_of(answer)["reasons"]
    return reasons


def complete(text: str) -> Completions:
    session, seen = in_hand().session, side_filter()
    place = completion.place_of(session, text)
    with unseen():
        offers = completion.Completer(session).offers(place)[:_MOST_OFFERS]
    shown = seen.completions(offers) if seen else offers
    return Completions(text[: place.start], shown, completion.parameter_hint(place))
