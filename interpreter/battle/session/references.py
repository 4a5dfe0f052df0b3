"""What a play's words stood for when it was given, so that it means the same when played again."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

from ...compiler.program import tree
from ...compiler.program.types import Type
from ...compiler.program.walking import walk
from ...engine.runtime.machine import Machine
from ...values.plain import plain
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
from ..commands.types import Act, Formula, Lasting, Path, Play, RecordNamed, SetField
from pennon.grammar.diagnostics import Code, problem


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
        _, type_ = checked_path(
            play.field,
            owner.kind.fields[play.field].type,
            play.path,
            None,
            exactly=True,
            stored=True,
        )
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
