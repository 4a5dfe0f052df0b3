"""What the table's controls offer, and the command lines that they stand for."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple, TypedDict

from .battle import in_hand, veil_in_force
from .player_view import PlayerView
from pennon.grammar.command import command_source, quoted
from pennon.interpreter.api.forms import action_form, menus, sheets
from pennon.interpreter.api.forms.field_spec import FieldOption, PieceOptions
from pennon.interpreter.api.play import completion, queries
from pennon.interpreter.battle.commands import types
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
    return menus.menu_of(in_hand().session)


def _hide_in(field: action_form.ArgumentField, veil: PlayerView, about_hidden: bool) -> None:
    def choice(it: FieldOption) -> FieldOption:
        is_open = not veil.hides(it.label) and it.side is not None
        return it if is_open else it._replace(detail="" if it.side else veil.text(it.detail))

    field.choices = [*map(choice, field.choices)]
    if about_hidden:
        field.default = field.default and veil.text(field.default)


def draft(
    action: str, picks: dict[str, list[str]], modifiers: list[list[str]]
) -> action_form.Draft:
    """`shown` is its line, as far as that may be seen."""
    veil, session = veil_in_force(), in_hand().session
    found = action_form.draft_of(session, action, picks, modifiers, list_numbers=veil is None)
    if not veil:
        return found._replace(shown=found.line)
    about_hidden = False
    for field in found.fields:
        _hide_in(field, veil, about_hidden)
        pieces = {it.label for it in field.choices if it.side}
        about_hidden |= any(veil.hides(it) for it in field.picked if it in pieces)
    found = found._replace(refusals=[*map(veil.text, found.refusals)])
    return found._replace(shown=found.line and veil.text(found.line))


def _word(parts: list[Part]) -> str:
    return "".join(quoted(it) if isinstance(it, str) else "".join(it) for it in parts)


def line(verb: str, words: list[list[Part]]) -> str:
    """A built-in command, as it must be typed under the rules in force."""
    return " ".join(
        [command_name(verb, in_hand().session.program), *filter(None, map(_word, words))]
    )


def sheet(group: str, name: str) -> sheets.PieceSheet:
    if (veil := veil_in_force()) and veil.hides(name, group):
        raise veil.refusal()
    return sheets.sheet_of(in_hand().session, group, name)


def new_piece_options() -> PieceOptions:
    return sheets.new_piece_options(in_hand().session)


def why(about: list[Part]) -> list[ReasonData]:
    """`about` is a command's number, or a piece's field."""
    if veil := veil_in_force():
        raise veil.refusal()
    command = in_hand().read(command_source(line("why", [about])))
    assert isinstance(command, types.WhyCommand | types.WhyField)
    reasons: list[ReasonData] = queries.data_of(queries.look(in_hand(), command))["reasons"]
    return reasons


def complete(text: str) -> Completions:
    session, veil = in_hand().session, veil_in_force()
    place = completion.place_of(session, text)
    offers = completion.Completer(session).offers(place)[:_MOST_OFFERS]
    seen: Callable[[str], str] = veil.text if veil else str
    if veil:  # Numbers on offer may run up to one that is hidden.
        offers = [it for it in offers if any(map(str.isalpha, it.text))]
    shown = [it._replace(description=seen(it.description)) for it in offers]
    return Completions(text[: place.start], shown, completion.parameter_hint(place))
