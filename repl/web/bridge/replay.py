"""A recorded battle to step through, as it was or as it would have gone under other rules."""

from __future__ import annotations

from typing import NamedTuple, TypedDict

from ...pages.board_picture import board_svg
from ...views.queries import answer_view
from ...views.result import account_view
from ...views.what_if import what_if_view
from .blocks import Block, blocks
from .numbering import numbers_of
from pennon.grammar.diagnostics import Diagnostic
from pennon.interpreter.api.play import account, queries, replaying
from pennon.interpreter.api.play import status as standing
from pennon.interpreter.api.play.live_battle import LiveBattle, Session
from pennon.interpreter.api.play.replaying import Comparison, Replayer, sound_part
from pennon.interpreter.battle.commands.types import WhyCommand
from pennon.interpreter.battle.session.results import Done, Events

__all__ = ["branch", "outline", "step"]

# Going back means replaying from the start, so the steps just before the one wanted are kept.
_KEPT_BEFORE = 25
_MOST_KEPT = 500


class ReplayRequest(TypedDict):
    """`key` changes whenever the file or the rule files may have."""

    file: str
    rules: list[str]
    key: int


class ReplayLine(TypedDict):
    """`number` is the one that it has in the log, if it stands. A what-if may have `refused` it."""

    typed: str
    number: int | None
    differs: bool
    refused: bool


class ReplayOutline(TypedDict):
    """`commands` are those that are sound, and `faults` tell of the rest.

    `game` is a title, and `rules` are the names of the files that it opened with.
    """

    title: str
    game: str
    rules: list[str]
    commands: list[ReplayLine]
    faults: list[Diagnostic]
    what_if: list[Block]


class Step(TypedDict):
    """The battle just after a command. `was` tells how that went at first, if it differs now."""

    number: int
    status: standing.StatusAnswer
    map: str | None
    before: standing.StatusAnswer | None
    working: list[Block]
    was: list[Block]
    why: list[Block]


class _Moment(NamedTuple):
    status: standing.StatusAnswer
    working: list[account.Line]
    why: queries.LookAnswer | None


class _Replay:
    def __init__(self, wanted: ReplayRequest) -> None:
        self.wanted = wanted
        self.replayer, self.faults = sound_part(replaying.open_here(wanted["file"]))
        self.opened_with = self.replayer.session.opening.machine.program.stack
        self.what_if: list[Block] = []
        self.differing: dict[int, Comparison] = {}
        numbers = numbers_of(self.replayer.session)
        self.commands = [
            ReplayLine(typed=it.typed, number=numbers.get(step), differs=False, refused=False)
            for step, it in enumerate(
                self.replayer.transcript.entries[1 : self.replayer.played + 1]
            )
        ]
        self._moments: dict[int, _Moment] = {}
        if wanted["rules"]:
            self._play_under(wanted["rules"])

    def _play_under(self, rules: list[str]) -> None:
        """A command that the new rules refuse keeps its place, and changes nothing."""
        what_if = replaying.what_if(self.replayer.session, rules).finish()
        self.what_if = blocks(what_if_view(what_if))
        self.faults += what_if.session.program.warnings
        self.commands = [
            ReplayLine(
                typed=it.was.text, number=it.number, differs=it.differs, refused=bool(it.now.error)
            )
            for it in what_if.steps
        ]
        self.differing = {it.number: it for it in what_if.steps if it.differs}
        self.replayer = Replayer(replaying.transcript_here(what_if.session, "the what-if"))

    def played_by(self, step: int) -> int:
        """How many of the replayer's commands there are among so many of the list's."""
        return sum(not it["refused"] for it in self.commands[:step])

    def _keep(self, done: Done | None) -> None:
        session = self.replayer.session
        working = account.of_result(done) if done else account.of_opening(session.opening)
        has_reasons = (done or session.opening).log
        why = queries.look(LiveBattle(session), WhyCommand(None, None)) if has_reasons else None
        self._moments[self.replayer.played] = _Moment(standing.status_of(session), working, why)

    def session_after(self, number: int) -> Session:
        if self.replayer.played > number:
            self.replayer = Replayer(self.replayer.transcript)
        return self.replayer.advance_to(number).session

    def moment(self, number: int) -> _Moment:
        if number not in self._moments:
            if len(self._moments) > _MOST_KEPT:
                self._moments.clear()
            played = self.replayer.played
            start = max(0, number - _KEPT_BEFORE)
            self.session_after(played if start <= played < number else start)
            if self.replayer.played == 0:
                self._keep(None)
            while self.replayer.played < number:
                self._keep(self.replayer.step())
        return self._moments[number]


_open: list[_Replay] = []


def _replay(wanted: ReplayRequest) -> _Replay:
    if not _open or _open[0].wanted != wanted:
        _open[:] = [_Replay(wanted)]
    return _open[0]


def outline(wanted: ReplayRequest) -> ReplayOutline:
    replay = _replay(wanted)
    return ReplayOutline(
        title=replay.replayer.session.scenario.title,
        game=replay.opened_with[0].title,
        rules=[it.name for it in replay.opened_with],
        commands=replay.commands,
        faults=replay.faults,
        what_if=replay.what_if,
    )


def _as_it_was(compared: Comparison | None) -> list[Block]:
    if not compared:
        return []
    was = Events(said=compared.was.said, changes=compared.was.changes, log=compared.was.log)
    return blocks(account_view(account.of_events(was)))


def step(wanted: ReplayRequest, number: int) -> Step:
    replay = _replay(wanted)
    status, working, why = replay.moment(replay.played_by(number))
    compared = replay.differing.get(number)
    if compared and compared.now.error:
        working, why = account.of_result(compared.now), None
    return Step(
        number=number,
        status=status,
        map=status.board and board_svg(status.board),
        before=replay.moment(replay.played_by(number - 1)).status if number else None,
        working=blocks(account_view(working)),
        was=_as_it_was(compared),
        why=blocks(answer_view(why)) if why else [],
    )


def branch(wanted: ReplayRequest, number: int) -> str:
    """The `.battle` file of the battle so far."""
    replay = _replay(wanted)
    session = replay.session_after(replay.played_by(number))
    return replaying.transcript_of(session, "the branch").whole
