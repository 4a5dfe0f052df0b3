"""What a play's words stood for when it was given, so that it means the same when played again.

Under other rules a record may go by another label, and after `amend` a piece by another name.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from ...compiler.program import tree
from ...compiler.program.types import Type
from ...compiler.program.walking import walk
from ...engine.runtime.machine import Machine
from ...engine.runtime.snapshot import Ref
from ...engine.runtime.trace import Log, every_event
from ...values.dice import Picked, Roll
from ...values.plain import Named, plain
from ...values.records import Record
from ..commands.formulas import formula
from ..commands.labels import labelled, unnumbered
from ..commands.parts import checked_path, path_text
from ..commands.plays import nearby_at, stand_in
from ..commands.records import (
    Nearby,
    is_nameless,
    places_for,
    record_type_in,
    same_choice,
    with_records,
)
from ..commands.typed_rolls import OneOff
from ..commands.types import (
    Act,
    AddPiece,
    Formula,
    Lasting,
    Path,
    Play,
    RecordNamed,
    RenamePiece,
    RuleChange,
    SetField,
)
from ..scenarios.value_codec import written
from .changes import Change, ChangeSort
from .results import Events
from pennon.grammar.diagnostics import Code, PennonError, problem
from pennon.grammar.text import fold


def mapped(play: Play, change: Callable[[Any], Any]) -> Play:
    """With each of its values changed, however deep in a list that is."""

    def changed(value: Any) -> Any:
        if isinstance(value, Lasting):
            return value._replace(time=change(value.time))
        return tuple(map(changed, value)) if type(value) is tuple else change(value)

    return replace(play, **{name: changed(value) for name, value in vars(play).items()})


def _with_each_record(
    machine: Machine, play: Play, change: Callable[[Any, Type, Nearby], Any]
) -> Play:
    """`change` is given each record or name of one, with where a name is looked for."""

    def changed(value: Any, type_: Type, nearby: Nearby) -> Any:
        if type(value) is tuple:
            return tuple(changed(item, type_, nearby) for item in value)
        return change(value, type_, nearby) if isinstance(value, Record | RecordNamed) else value

    if not machine.program.records:
        return play
    if isinstance(play, SetField):
        owner = machine.find(play.owner)
        whole = owner.kind.fields[play.field].type
        _, type_ = checked_path(play.field, whole, play.path, None, exactly=True, stored=True)
        return replace(play, value=changed(play.value, type_, Nearby(pieces=[owner])))
    if not isinstance(play, Act):
        return play
    action, arguments = machine.program.actions[play.action], list(play.arguments)
    found = [stand_in(machine, value) for value in arguments]
    if play.repeated is not None:
        found[play.repeated] = found[play.repeated][0]
    for at, parameter in enumerate(action.parameters[: len(arguments)]):
        if record_type_in(parameter.type):
            nearby = nearby_at(machine, action, found, at)
            arguments[at] = changed(arguments[at], parameter.type, nearby)
            found[at] = with_records(machine, arguments[at], parameter.type, nearby)
    return replace(play, arguments=tuple(arguments))


def as_recorded(machine: Machine, play: Play) -> Play:
    """A record that has no name is written out, since its place among the choices may change."""

    def written(value: Any, type_: Type, nearby: Nearby) -> Any:
        if not (isinstance(play, Act) and play.repeated is not None):
            record = with_records(machine, value, type_, nearby)
            return record if is_nameless(record) else value
        if isinstance(value, RecordNamed) and value.label != unnumbered(value.label):
            title = f"`{value.label}` may be a different one for each of these pieces"
            raise problem(Code.AMBIGUOUS_NAME, title, hint="give each piece its own command")
        return value

    return _with_each_record(machine, play, written)


class References(NamedTuple):
    """`play` has records in place of their `labels`. `whole` is the field that a `set` went into.

    `pieces` holds, for each formula, where it names one.
    """

    play: Play
    labels: dict[Record, str]
    whole: Any
    pieces: dict[Formula, list[tree.NamedPiece]]

    def relabelled(self, machine: Machine, play: Play) -> Play:
        """`play`, as it has been read for this machine, with what its records go by there."""
        labels = {machine.attach(record): label for record, label in self.labels.items()}

        def named(record: Any, type_: Type, nearby: Nearby) -> Any:
            if (label := labels.get(machine.attach(record))) is None:  # It was written out.
                return record
            for among in places_for(machine, machine.program.records[record.shape.name], nearby):
                if unnumbered(label) in map(unnumbered, among):
                    if now := same_choice(machine, label, plain(record), among):
                        return RecordNamed(now)
                    break
            raise problem(Code.UNKNOWN_NAME, f"`{label}` is not there to be chosen")

        if isinstance(play, SetField) and play.path:
            whole = machine.stored(machine.find(play.owner), play.field)
            play = replace(play, path=_same_path(play, self.whole, whole))
        return _with_each_record(machine, play, named) if labels else play


def references_of(machine: Machine, play: Play) -> References:
    labels: dict[Record, str] = {}
    pieces: dict[Formula, list[tree.NamedPiece]] = {}

    def found(value: Any, type_: Type, nearby: Nearby) -> Any:
        record = with_records(machine, value, type_, nearby)
        if isinstance(value, RecordNamed):
            labels[record] = value.label
        return record

    def note_pieces(value: Any) -> None:
        if isinstance(value, Formula):
            nodes = walk(*formula(machine, value.text).body)
            pieces[value] = [it for it in nodes if isinstance(it, tree.NamedPiece)]

    mapped(play, note_pieces)
    whole = None
    if isinstance(play, SetField):
        whole = machine.stored(machine.find(play.owner), play.field)
    return References(_with_each_record(machine, play, found), labels, whole, pieces)


def _same_path(play: SetField, was: Any, now: Any) -> Path:
    """In a list of records that have names, a position follows the name."""
    path: Path = ()
    for at, step in enumerate(play.path):
        if isinstance(step, str):
            was, now = was.fields.get(step), now.fields[step]
        elif isinstance(was[step - 1], Record) and not is_nameless(was[step - 1]):
            label, among = [*labelled(was)][step - 1], labelled(now)
            if label not in among:
                title = f"`{path_text(play.field, path)}` has no `{label}`"
                raise problem(Code.UNKNOWN_NAME, title)
            was, now, step = was[step - 1], among[label], [*among].index(label) + 1
        elif step <= len(now):
            was, now = was[step - 1], now[step - 1]
        else:
            return path + play.path[at:]
        path += (step,)
    return path


def _is_piece(machine: Machine, word: str) -> bool:
    """Whether a formula takes it for a piece, as it does not `1st`, `d6` or a rule's name."""
    with suppress(PennonError):
        return word.isidentifier() and isinstance(
            formula(machine, word).expression, tree.NamedPiece
        )
    return False


class Aliases:
    """For a name in the commands as they were, the same piece's name as they go now."""

    def __init__(self) -> None:
        self._now: dict[str, str] = {}

    def follow(self, was: Play | RuleChange | None, now: Play | RuleChange | None) -> None:
        """One command has been played in place of another. `now` is None if it was dropped."""
        if isinstance(now, RenamePiece):
            name = now.piece.name
            self._now[next((old for old, new in self._now.items() if new == name), name)] = now.name
        if isinstance(was, RenamePiece):
            self._now[was.name] = self._now.pop(was.piece.name, was.piece.name)

    def forget_arrivals(self, changes: Iterable[Change]) -> None:
        """A new piece may take the name of one that has left."""
        for change in changes:
            if change.event is ChangeSort.ARRIVED:
                self._now.pop(change.owner.name, None)

    def in_ref(self, value: Any) -> Any:
        if isinstance(value, Ref) and value.group == "piece":
            return value._replace(name=self._now.get(value.name, value.name))
        return value

    def in_text(self, machine: Machine, text: str) -> str:
        """The longest name that fits is the one meant: `orcs 2` is not `orcs`."""
        if not any(fold(name) in fold(text) for name in self._now):
            return text
        now = {it.key: it.name for it in machine.pieces}
        now |= {fold(old): new for old, new in self._now.items()}
        names = (r"[\s_-]+".join(map(re.escape, it.split())) for it in sorted(now, reverse=True))
        pattern = rf"(?i)(?<!\w)(?:{'|'.join(names)})(?!\w)"
        return re.sub(pattern, lambda found: now.get(fold(found[0]), found[0]), text)

    def _in_label(self, machine: Machine, log: Log, label: str) -> str:
        """One that the rules spell out names nobody, even if a piece is called by part of it."""
        if (now := self.in_text(machine, label)) != label:
            sites = (it.site for it in every_event(log))
            labels = (it.label for it in sites if isinstance(it, tree.Roll | tree.Pick))
            spelt_out = (fold(str(it.value)) for it in labels if isinstance(it, tree.Constant))
            return label if fold(label) in spelt_out else now
        return label

    def _in_formula(self, machine: Machine, text: str, pieces: list[tree.NamedPiece]) -> str:
        """Names are put in full, since a new one may start as another does."""
        for piece in sorted(pieces, key=lambda it: -it.span.start) if self._now else ():
            name, rest = self._now.get(piece.name, piece.name), text[piece.span.end :]
            word = re.sub("[ -]", "_", name)
            is_variable = re.search(rf"(?i)\bfor +{re.escape(word)}\b", text)
            is_bare = not (is_variable or rest.startswith(".")) and _is_piece(machine, word)
            text = text[: piece.span.start] + (word if is_bare else f'"{name}"') + rest
        return text

    def _in_pick(self, picked: Picked | None) -> Picked | None:
        if picked and isinstance(picked.item, Named) and picked.name in self._now:
            return Picked(self._now[picked.name], self._now[picked.name])
        return picked

    def rolls_of(self, machine: Machine, old: Events) -> list[Roll]:
        return [
            roll._replace(
                label=self._in_label(machine, old.log, roll.label),
                subject=self._now.get(roll.subject, roll.subject),
                picked=self._in_pick(roll.picked),
            )
            for roll in old.rolls
        ]

    def play_of(self, machine: Machine, references: References, log: Log) -> Play:
        """With its records in place of their labels."""

        def renamed(value: Any) -> Any:
            if isinstance(value, OneOff):
                return value._replace(label=self._in_label(machine, log, value.label))
            if isinstance(value, Formula):
                return Formula(self._in_formula(machine, value.text, references.pieces[value]))
            return self.in_ref(value)

        was, play = references.play, mapped(references.play, renamed)
        if isinstance(was, AddPiece) and isinstance(play, AddPiece):
            anew = {fold(n): f"{n}={written(it)}" for n, it in set(play.values) - set(was.values)}
            settings = (anew.get(fold(it.partition("=")[0]), it) for it in play.settings)
            return replace(play, settings=tuple(settings))
        return play
