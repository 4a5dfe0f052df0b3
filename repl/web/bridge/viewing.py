"""The log and the table as one pair of eyes may see them."""

from collections.abc import Iterable
from typing import NamedTuple, TypedDict

from ...pages.board_picture import board_svg
from ...views.result import account_view
from .blocks import Block, blocks
from .page_words import in_page_words
from pennon.grammar.diagnostics import Diagnostic
from pennon.interpreter.api.play import account, dispatcher, status
from pennon.interpreter.api.play.gauges import Gauge, gauges_of
from pennon.interpreter.api.play.live_battle import Session
from pennon.interpreter.api.play.secret_filter import SecretFilter
from pennon.interpreter.api.play.side_filter import SideFilter, is_plain_roll, view_of
from pennon.interpreter.api.roles import Note
from pennon.interpreter.battle.commands import types
from pennon.interpreter.battle.session.results import Done, Result

_MOST_ENTRIES_FOR_PLAYERS = 30
_UNDOABLE = types.Play | types.RuleChange | types.Amend


class LogEntry(TypedDict):
    """`step` is its place in the battle's record, if it is one that `undo` could take back.

    One marked `study` has yet to be answered, by a worker that the table does not wait for.
    """

    typed: str
    blocks: list[Block]
    ok: bool
    step: int | None
    study: bool


class Scene(TypedDict):
    """`map` is the board as SVG."""

    status: status.StatusAnswer
    map: str | None
    gauges: dict[str, Gauge]


class PlayersScene(Scene):
    entries: list[LogEntry]


class View(NamedTuple):
    """It hides a `side`'s numbers, and with them every secret; or only `secrets`; or nothing."""

    side: SideFilter | None = None
    secrets: SecretFilter | None = None

    def typed(self, text: str) -> str:
        if self.side:
            return self.side.text(text)
        return self.secrets.typed(text) if self.secrets else text

    def entry(self, typed: str, lines: Iterable[account.Line] = (), ok: bool = True) -> LogEntry:
        lines = [in_page_words(it) if isinstance(it, Diagnostic) else it for it in lines]
        if seen := self.side or self.secrets:
            lines = seen.lines(lines)
        shown = blocks(account_view(lines))
        return LogEntry(typed=self.typed(typed), blocks=shown, ok=ok, step=None, study=False)

    def result_entry(self, result: Result, step: int) -> LogEntry:
        if not isinstance(result, Done):
            return self.entry(result.typed[:1000], account.of_result(result), ok=False)
        if isinstance(result.command, types.DiceMode):
            return self.entry(result.typed, [account.dice_note(result.command)])
        if isinstance(result.command, types.Quit):
            return self.entry(
                result.typed, [Note("There is nothing to quit: you can close the page.")]
            )
        view = View() if is_plain_roll(result.command) else self
        entry = view.entry(result.typed, account.of_result(result))
        entry["step"] = step if isinstance(result.command, _UNDOABLE) else None
        entry["study"] = isinstance(result.command, dispatcher.STUDIES)
        return entry

    def scene(self, session: Session) -> Scene:
        now = status.status_of(session)
        if self.side:
            now = self.side.status_answer(now)
        elif self.secrets:
            now = self.secrets.status(now)
        gauges = gauges_of(session, self.side.hides) if self.side else gauges_of(session)
        return Scene(status=now, map=now.board and board_svg(now.board), gauges=gauges)


def players_scene(session: Session, side: str) -> PlayersScene:
    view = View(seen := view_of(session, side))
    told = (it for it in session.played[1:] if not isinstance(it.command, types.Note))
    recent = [it for it in told if not seen.names_unseen(it.text)][-_MOST_ENTRIES_FOR_PLAYERS:]
    shown = ((it, view.entry(it.text, account.of_events(it))) for it in recent)
    entries = [entry for it, entry in shown if entry["blocks"] or isinstance(it.command, types.Act)]
    return {**view.scene(session), "entries": entries}
