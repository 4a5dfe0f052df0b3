"""What could come next on a half-typed line. It needs no terminal, and changes nothing."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from ...grammar.command import Word, quoted, words_of
from ...grammar.diagnostics import PennonError
from ...grammar.source import Source
from ...grammar.text import fold
from ...interpreter.battle.queries import completions
from ...interpreter.battle.session import Session
from ...interpreter.commands.arguments import Reader, ToRoll
from ...interpreter.commands.orders import read_verb, spelt
from ...interpreter.host.disk import DISK
from ...interpreter.program.builtins import BUILTINS
from ...interpreter.program.declarations import Routine
from ...interpreter.program.types import TRUTH, ListOf, PieceOf, Type, Words, describe, written
from ...interpreter.runtime.fields import readable
from ...interpreter.runtime.piece import Piece
from ...interpreter.runtime.snapshot import attached
from ...interpreter.sources import library
from ...interpreter.values.plain import brief
from ..views.rules import first_sentence
from ..views.status import summary
from .commands import COMMANDS, Command


class Offer(NamedTuple):
    text: str
    description: str = ""
    legal: bool = True


class Place(NamedTuple):
    """The cursor is in `stem`, which begins at `start`, after the verb and the words `before`."""

    verb: Routine | Command | None
    before: list[Word]
    stem: str
    start: int


def verb_named(session: Session, word: str) -> Routine | Command | None:
    try:
        verb = read_verb(Source("", word), session.program, COMMANDS)
    except PennonError:
        return None
    return verb.action or COMMANDS[verb.name]


def place_of(session: Session, line: str) -> Place:
    words, stem, start = words_of(Source("", line), finished=False), "", len(line)
    if words and words[-1].items[-1].span.end == len(line):
        stem, start = words[-1].items[-1].text, words[-1].items[-1].span.start
        words.pop()
    elif words and line.rstrip().endswith(","):
        words.pop()
    while words:
        verb = verb_named(session, words[0].whole.text)
        # `force`, `odds` and `amend 3` are followed by a whole command.
        skip = (
            verb.takes.index("command") + 1
            if isinstance(verb, Command) and "command" in verb.takes
            else 0
        )
        if not skip or len(words) < skip:
            return (
                Place(verb, words[1:], stem, start)
                if verb
                else Place(COMMANDS["note"], [], stem, start)
            )
        words = words[skip:]
    return Place(None, [], stem, start)


def _name(piece: Piece) -> str:
    return quoted("-".join(piece.name.split()))


class Completer:
    """`stepping` holds a replay's own commands; beside them, only those that look are offered."""

    def __init__(self, session: Session, stepping: Mapping[str, str] | None = None) -> None:
        self.stepping = stepping
        self.session, self.machine, self.program = session, session.machine, session.program
        self.reader = Reader(self.machine, session.scenario)

    def offers(self, place: Place) -> list[Offer]:
        """Those that fit the stem: the legal first, and of those the ones that begin with it."""
        try:
            found = list(self._all(place))
        except PennonError:
            return []
        stem = fold(place.stem).lstrip("/")
        keyed = [(fold(offer.text.strip('"/').replace('"', "")), offer) for offer in found]
        fitting = [
            (not it.legal, not key.startswith(stem), it)
            for key, it in keyed
            if f" {stem}" in f" {key}"
        ]
        return [offer for *_, offer in sorted(fitting, key=lambda it: it[:2])]

    def _all(self, place: Place) -> Iterator[Offer]:
        verb, at = place.verb, len(place.before)
        if any(word.whole.says("rolled") for word in place.before):
            return
        if verb is None:
            yield from self._verbs()
        elif any(word.whole.says("of", "--of") for word in place.before):
            yield from self._formula(place.stem)
        elif isinstance(verb, Command):
            repeats = verb.takes[-1:] in (("formula",), ("settings",))
            if at < len(verb.takes) or repeats:
                yield from self._for_built_in(verb.takes[min(at, len(verb.takes) - 1)], place)
        else:
            if at < len(verb.parameters):
                yield from self._arguments(verb, place)
            if all(parameter.default for parameter in verb.parameters[at:]):
                yield Offer("rolled", "give real dice: 15 3+5 damage=6 ?")

    def _verbs(self) -> Iterator[Offer]:
        own = self.stepping or {name: it.description for name, it in self.program.actions.items()}
        yield from (Offer(name, first_sentence(text)) for name, text in own.items())
        for command in COMMANDS.values():
            if command.looks or not self.stepping:
                yield Offer(spelt(command.name, self.program), first_sentence(command.description))

    def _piece(self, piece: Piece, legal: bool = True) -> Offer:
        return Offer(_name(piece), "(not now) " * (not legal) + summary(self.machine, piece), legal)

    def _values(self, type_: Type) -> Iterator[Offer]:
        type_ = type_.item if isinstance(type_, ListOf) else type_
        if isinstance(type_, PieceOf):
            yield from map(self._piece, self.machine.of_kind(type_.kind))
            yield from [Offer("none")] * type_.optional
        elif isinstance(type_, Words):
            named = (
                part
                for part in self.program.parts
                if part.sort == "words" and part.name == type_.name
            )
            description = next((first_sentence(part.declaration.description) for part in named), "")
            yield from (Offer(word, description or type_.name) for word in type_.words)
        elif type_ == TRUTH:
            yield from (Offer("yes"), Offer("no"))

    def _arguments(self, action: Routine, place: Place) -> Iterator[Offer]:
        type_ = action.parameters[len(place.before)].type
        if not isinstance(type_, PieceOf):
            yield from self._values(type_)
            return
        given: list[Any] = []
        for parameter, word in zip(action.parameters, place.before, strict=False):
            one = Word(word.items[:1]) if isinstance(parameter.type, PieceOf) else word
            value = self.reader.value(one, parameter.type, parameter.name)
            given.append(1 if isinstance(value, ToRoll) else attached(value, self.machine.find))
        for piece in self.machine.of_kind(type_.kind):
            if fold(place.stem) in piece.key:
                ways = completions(self.machine, action, (*given, piece))
                yield self._piece(piece, next(ways, None) is not None)

    def _fields(self, stem: str, stored_only: bool = False) -> Iterator[Offer]:
        owner, dot, _ = stem.rpartition(".")
        if not dot:
            yield from (
                self._piece(it)._replace(text=f"{_name(it)}.")
                for it in (*self.machine.pieces, *self.machine.sides, self.machine.battle)
            )
            return
        piece = self.reader.anyone(words_of(Source("", quoted(owner)))[0].whole)
        for field in piece.kind.stored if stored_only else piece.kind.fields.values():
            value = brief(readable(self.machine, piece, field.name), 16)
            yield Offer(f"{quoted(owner)}.{field.name}", f"({value}) {field.description}".strip())

    def _formula(self, stem: str) -> Iterator[Offer]:
        yield from self._fields(stem)
        described = {
            **BUILTINS,
            **{n: it.description for n, it in self.program.defines.items()},
            **{n: it.description for n, it in self.program.tables.items()},
        }
        yield from (Offer(f"{name}(", first_sentence(text)) for name, text in described.items())

    def _for_built_in(self, wanted: str, place: Place) -> Iterator[Offer]:
        machine, program = self.machine, self.program
        match wanted:
            case "anyone" | "piece" | "side" | "auto":
                pieces = {
                    "anyone": (*machine.pieces, *machine.sides, machine.battle),
                    "piece": machine.pieces,
                }
                yield from map(self._piece, pieces.get(wanted, machine.sides))
                yield from [Offer("to end", "finish the battle")] * (wanted == "auto")
            case "field":
                yield from self._fields(place.stem, stored_only=place.verb is COMMANDS["set"])
            case "value":
                piece, name = self.reader.field(place.before[0].whole)
                yield from self._values(piece.kind.fields[name].type)
            case "formula":
                yield from self._formula(place.stem)
            case "verb":
                yield from self._verbs()
            case "quietly":
                yield Offer("quietly", "fire no trigger")
            case "dice":
                yield from (Offer("ask", "the table rolls"), Offer("auto", "Pennon rolls"))
            case "rule":
                yield from (Offer(it.name, it.sort) for it in program.parts if it.sort != "example")
            case "layer":
                yield from (Offer(quoted(layer.name), layer.title) for layer in program.stack[1:])
            case "house rule":
                beside = sorted(
                    name
                    for name in os.listdir()
                    if name.lower().endswith(".rules") and name.isprintable()
                )
                yield from (
                    Offer(quoted(name)) for name in (*library.shelf(DISK, "house-rules"), *beside)
                )
            case "settings":
                yield from (
                    Offer(f"like={quoted(key.text)}", "troops")
                    for key, _ in self.session.scenario.troops.values()
                )
                yield from (
                    Offer(f"kind={name}", first_sentence(it.description))
                    for name, it in program.playable_kinds.items()
                )
                fields = {
                    f.name: f
                    for kind in program.playable_kinds.values()
                    for f in kind.stored
                    if not f.built_in
                }
                yield from (
                    Offer(f"{name}=", it.description or written(it.type))
                    for name, it in fields.items()
                )


def parameter_hint(place: Place) -> list[tuple[bool, str]]:
    """The current command's parameters, each with whether the cursor is on it."""
    verb, at = place.verb, len(place.before)
    if not isinstance(verb, Routine):
        return [(False, f"{verb.name} {verb.arguments}")] if verb and verb.name != "note" else []
    hint = [(False, verb.name)]
    for n, parameter in enumerate(verb.parameters):
        name = parameter.name.upper()
        hint.append((n == at, f"[{name}]" if parameter.default else name))
    if any(word.whole.says("rolled") for word in place.before):
        return [(False, text) for _, text in hint] + [(True, "rolled 15 3+5 LABEL=6 ?")]
    return hint + [(False, f"· {describe(it.type)}") for it in verb.parameters[at : at + 1]]
