"""The odds of a command that is about to be given, on an engine other than the table's.

That engine keeps its own copy of the battle, and plays only what has since been added.
"""

from __future__ import annotations

from pathlib import Path

from pennon.interpreter.api.play.live_battle import Session
from pennon.interpreter.api.play.replaying import Replayer, open_transcript
from pennon.interpreter.api.play.secret_filter import SecretFilter
from pennon.interpreter.api.studies.odds import OddsView, odds_of, odds_view
from pennon.interpreter.api.studies.odds_in_brief import Brief, in_brief
from pennon.interpreter.api.studies.study import situation_of

__all__ = ["odds"]


class Prospects(OddsView):
    brief: Brief


class _Copy:
    def __init__(self) -> None:
        self._data = b""
        self._replayer: Replayer | None = None

    def as_in(self, file: str) -> Session:
        data, replayer = Path(file).read_bytes(), self._replayer
        self._replayer = None  # If this fails part of the way, the next call starts afresh.
        if replayer is None or not data.startswith(self._data):
            replayer = Replayer(open_transcript(file))
        elif data != self._data:
            replayer.transcript = open_transcript(file)
        session = replayer.finish()
        self._data, self._replayer = data, replayer
        return session


_copy = _Copy()


def odds(file: str, line: str, is_shared: bool = False) -> Prospects:
    """Secrets are kept from those who share the screen, or play against the computer."""
    session = _copy.as_in(file)
    found = odds_of(situation_of(session), line, None, session.seed)
    if is_shared or session.computers_sides:
        SecretFilter(session.machine, ()).check_odds(line, (it.title for it in found.prospects))
    return {**odds_view(found), "brief": in_brief(found, session.machine)}
