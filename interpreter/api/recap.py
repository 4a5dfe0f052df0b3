"""A battle told for the players, as data: in words, and with only what a side may know."""

from collections.abc import Iterator
from typing import NamedTuple

from ..battle.commands import types
from ..battle.explain import report_facts
from ..battle.explain.luck import Luck, luck_in
from ..battle.explain.story import LineSort, StoryLine
from ..battle.session.changes import ChangeSort
from ..battle.session.history import PlayedCommand
from ..battle.session.session import Session
from ..compiler.program.types import Words
from ..engine.runtime.turns import turn_of
from .pages import corrects
from .play import account
from .play.board import BoardView
from .play.recording import at_its_end
from .play.side_filter import SideFilter, view_of
from .play.status import StatusAnswer, status_of


class Moment(NamedTuple):
    """`weight` is 3 if a piece left or changed state, 2 if a trigger fired, 1 for any change."""

    round: int | None
    sentences: list[str]
    weight: int


class Recap(NamedTuple):
    """`side` is the one that it is for, if any. `status` is as the battle ends."""

    side: str | None
    status: StatusAnswer
    lost: list[str]
    luck: dict[str, Luck]
    story: list[Moment]

    @property
    def board(self) -> BoardView | None:
        return self.status.board


def _sentences(played: PlayedCommand, seen: SideFilter | None) -> list[str]:
    """Where the rules say nothing, the command must speak for itself."""
    lines: list[account.Line] = [it for it in account.story_lines(played) if not it.roll]
    if seen and seen.names_unseen(played.text):
        return []
    told = (it for it in (seen.lines(lines) if seen else lines) if isinstance(it, StoryLine))
    said = [it.text for it in told if it.sort in (LineSort.SAY, LineSort.CONDITION)]
    if isinstance(played.command, types.Note):
        return [] if seen else [played.command.text]  # It may be the referee's own.
    if said or not isinstance(played.command, types.Act):
        return said
    gone = (it.owner.name for it in played.changes if it.event is ChangeSort.LEFT)
    return [f"{seen.text(played.text) if seen else played.text}.", *(f"{it}: gone." for it in gone)]


def _rounds(session: Session) -> list[int | None]:
    """That of each command, which may be the one that starts it."""
    history, every, rounds = session.history, [*session.played], []
    history.splice(1, ())
    for played in every[1:]:
        before = turn_of(history.machine)
        history.splice(len(history.played), [played])
        ends_it = history.machine.program.plays_by_sequence and before and before.side
        turn = before if ends_it else turn_of(history.machine)
        rounds.append(turn.round if turn else None)
    return [None, *rounds]


def _story(session: Session, seen: SideFilter | None) -> Iterator[Moment]:
    fired = {it.number for it in report_facts.firings_in(session.played) if it.said}
    for number, (played, round_) in enumerate(zip(session.played, _rounds(session), strict=True)):
        changes = [it for it in played.changes if it.owner.group == "piece"]
        felt = [it.kind.fields[n] for it in changes for n in it.fields if n in it.kind.shown]
        is_grave = any(it.event is ChangeSort.LEFT for it in changes)
        is_grave |= any(isinstance(it.type, Words) for it in felt)
        if not corrects(played) and (sentences := _sentences(played, seen)):
            yield Moment(round_, sentences, 3 if is_grave else 2 if number in fired else bool(felt))


def load_recap(battle: str, side: str | None) -> Recap:
    session = at_its_end(battle)
    seen = None if side is None else view_of(session, side)
    story, status = [*_story(session, seen)], status_of(session)
    careers = report_facts.careers(session.played, session.machine).values()
    lost = [it.name for it in careers if it.left is not None]
    if seen:
        side = next(it.name for it in status.sides if not seen.hides(it.name, "side"))
        status = seen.status_answer(status)
        lost = [
            it.name for it in careers if it.name in lost and it.first.get("arrived") is not False
        ]
    return Recap(side, status, lost, luck_in(session.played), story)
