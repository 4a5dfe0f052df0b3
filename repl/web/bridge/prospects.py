"""The odds of a command that is about to be given, on an engine other than the table's.

That engine keeps its own copy of the battle, and plays only what has since been added.
"""

from __future__ import annotations

from fractions import Fraction
from pathlib import Path

from ...views.odds import percent, shown_prospects
from .charts import ChartedOdds, odds_chart
from pennon.interpreter.api.play.live_battle import Session
from pennon.interpreter.api.play.replaying import Replayer, open_transcript
from pennon.interpreter.api.studies import study

__all__ = ["odds"]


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


def odds(file: str, line: str) -> ChartedOdds:
    """Each distribution also has the chance that its field `changes` at all."""
    session = _copy.as_in(file)
    found = study.odds(study.situation_of(session), line, None, session.seed)
    chart = odds_chart(found)
    for drawn, it in zip(chart["distributions"], shown_prospects(found), strict=True):
        changes = 1 - it.chances.get(it.now[0], Fraction(0)) if it.now else None
        drawn["changes"] = percent(changes, bool(found.samples)) if changes else None
    return chart
