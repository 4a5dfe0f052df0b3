"""What a report tells of a battle: how each piece fared, and what each command came to."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from ...compiler.lowering import notes
from ...compiler.program.declarations import Kind, Routine, Sort
from ...compiler.program.types import TRUTH, is_number
from ...engine.runtime.fields import survives
from ...engine.runtime.machine import Machine
from ...engine.runtime.piece import Piece
from ...engine.runtime.trace import MOST_NOTES, Event, events
from ...values.plain import Plain
from ..session.changes import Change
from ..session.history import PlayedCommand
from ..session.results import Events
from .conditions import transitions
from .rolls import roll_text
from .story import LineSort, StoryLine, story
from .traces import subjects_of


class ValueFrom(NamedTuple):
    """The value from command `number` on. It is None while the piece is not in the battle."""

    number: int
    value: Fraction | None


@dataclass
class Career:
    """`first` and `last` are its fields as it arrived, and as it left or the battle ended.

    `survives` is None for a piece that is there at the end, if its kind does not say who survives.
    """

    name: str
    kind: Kind
    arrived: int
    first: dict[str, Plain]
    last: dict[str, Plain] = field(default_factory=dict)
    lines: dict[str, list[ValueFrom]] = field(default_factory=dict)
    left: int | None = None
    survives: bool | None = False

    @property
    def numbers(self) -> list[str]:
        return [name for name in self.kind.shown if is_number(self.kind.fields[name].type)]

    def follow(self, number: int, change: Change) -> None:
        self.kind = change.kind
        self.left = None
        if change.event == "left":
            self.left = number
            for line in self.lines.values():
                line.append(ValueFrom(number, None))
        for name, (_, value) in change.fields.items():
            self.last[name] = value
            if isinstance(value, int | Fraction):
                self.lines.setdefault(name, []).append(ValueFrom(number, Fraction(value)))
            elif name in self.lines:
                self.lines[name].append(ValueFrom(number, None))

    @property
    def came_through(self) -> bool:
        return self.survives is not False


Careers = dict[str, Career]


def _renamed(found: Careers, old: str, new: str) -> Careers:
    """It keeps its place. One that had the name before, and has left, is told apart."""
    if old != new and new in found:
        found[new].name = f"{new} (until no. {found[new].left})"
    found[old].name = new
    return {career.name: career for career in found.values()}


def careers(commands: Iterable[Events], end: Machine) -> Careers:
    """By name, in order of arrival. The first command is the opening."""
    found: Careers = {}
    for number, command in enumerate(commands):
        for change in command.changes:
            if change.owner.group == "piece":
                name = change.owner.name
                if change.event == "changed" and "name" in change.fields:
                    found = _renamed(found, str(change.fields["name"][0]), name)
                if name not in found:
                    first = {field: new for field, (_, new) in change.fields.items()}
                    found[name] = Career(name, change.kind, number, first)
                found[name].follow(number, change)
    for piece in end.pieces:
        rule = piece.kind.fields.get("survives")
        judged = rule is not None and rule.type == TRUTH
        found[piece.name].kind = piece.kind
        found[piece.name].survives = survives(end, piece) if judged else None
    return found


class Firing(NamedTuple):
    """Of a trigger, in the command of that `number`. `piece` is empty if it watches none."""

    number: int
    trigger: str
    piece: str
    said: list[str]


class Stint(NamedTuple):
    """A stretch for which a piece held a condition, by the numbers of the commands."""

    piece: str
    condition: str
    given: int
    ended: int | None = None


def whole_story(done: Events) -> list[StoryLine]:
    """If the trace was cut short, the dice and the words are still kept whole."""
    if len(done.log) < MOST_NOTES:
        return story(done.log)
    rolls = [StoryLine(LineSort.ROLL, roll_text(roll)) for roll in done.rolls]
    return rolls + [StoryLine(LineSort.SAY, text) for text in done.said]


def stints_in(played: Sequence[PlayedCommand]) -> list[Stint]:
    stints: list[Stint] = []
    running: dict[tuple[str, str], int] = {}
    for number, command in enumerate(played):
        for piece, held, gained in transitions(command):
            key = piece.name, held.name
            if gained:
                running[key] = len(stints)
                stints.append(Stint(*key, number))
            elif (at := running.pop(key, None)) is not None:
                stints[at] = stints[at]._replace(ended=number)
    return stints


def firings_in(played: Sequence[PlayedCommand]) -> list[Firing]:
    return [it for n, command in enumerate(played) for it in _firings(n, events(command.log))]


def _trigger_of(event: Event) -> Routine | None:
    site = event.site
    return site if isinstance(site, Routine) and site.sort is Sort.TRIGGER else None


def _firings(number: int, among: Sequence[Event]) -> Iterator[Firing]:
    for event in among:
        if trigger := _trigger_of(event):
            piece = next((it.name for it in subjects_of(event) if isinstance(it, Piece)), "")
            yield Firing(number, trigger.name, piece, [*_said_by(event)])
        yield from _firings(number, event.within)


def _said_by(event: Event) -> Iterator[str]:
    for inner in event.within:
        if isinstance(inner.site, notes.Speech):
            yield str(inner.value)
        elif not _trigger_of(inner):
            yield from _said_by(inner)
