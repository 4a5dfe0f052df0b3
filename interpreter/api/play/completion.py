"""What could come next on a half-typed line. It needs no terminal, and changes nothing."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple, assert_never

from ...battle.commands.plays import read_arguments
from ...battle.commands.records import details
from ...battle.commands.registry import BuiltIn, WordSort, command_name, find_verb
from ...battle.session.queries import completions
from ...battle.session.session import Session
from ...compiler.program.builtins import BUILTINS
from ...compiler.program.declarations import Routine
from ...compiler.program.types import ListOf, RecordOf, Type, Words, describe, written
from ...compiler.sources import library
from ...engine.runtime.fields import readable
from ...engine.runtime.piece import Piece
from ...host.disk import DISK
from ...values.plain import Value, brief
from ..forms.action_form import by_label, offered_for, typed_item
from .reference import commands_in, first_sentence
from .status import can_end_phase, headline_of, shown_values, summary
from .turn_status import turn_status
from pennon.grammar.command import Word, quoted, words_of
from pennon.grammar.diagnostics import PennonError
from pennon.grammar.matching import matching
from pennon.grammar.source import Source
from pennon.grammar.text import fold

_ENDLESS_SLOTS = ((WordSort.FORMULA,), (WordSort.SETTINGS,), (WordSort.GIFT,))


class Completion(NamedTuple):
    text: str
    description: str = ""
    legal: bool = True


class Cursor(NamedTuple):
    """The cursor is in `stem`, which begins at `start`, after the verb and the words `before`.

    `verb` is None while it is still being typed, and also if it is not `known`.
    """

    verb: Routine | BuiltIn | None
    before: list[Word]
    stem: str
    start: int
    known: bool = True


def place_of(session: Session, line: str) -> Cursor:
    words, stem, start = words_of(Source("", line), finished=False), "", len(line)
    if words and words[-1].items[-1].span.end == len(line):
        stem, start = words[-1].items[-1].text, words[-1].items[-1].span.start
        words.pop()
    elif words and line.rstrip().endswith(","):
        words.pop()
    while words:
        try:
            verb = find_verb(typed_item(words[0].whole.text).span, session.program)
        except PennonError:
            return Cursor(None, [], stem, start, known=False)
        slots = verb.slots if isinstance(verb, BuiltIn) else ()
        if WordSort.COMMAND not in slots or len(words) <= slots.index(WordSort.COMMAND):
            return Cursor(verb, words[1:], stem, start)
        words = words[slots.index(WordSort.COMMAND) + 1 :]
    return Cursor(None, [], stem, start)


def names_in(session: Session) -> list[str]:
    return [piece.name for piece in session.machine.everyone()]


def headline(session: Session) -> str:
    """The game's own; or else the fields that it shows of the battle."""
    machine = session.machine
    return headline_of(machine) or summary(shown_values(machine, machine.battle))


def _name(piece: Piece) -> str:
    return quoted("-".join(piece.name.split()))


class Completer:
    """`stepping` holds a replay's own commands; beside them, only those that look are offered."""

    def __init__(self, session: Session, stepping: Mapping[str, str] | None = None) -> None:
        self.stepping = stepping
        self.session, self.machine, self.program = session, session.machine, session.program
        self.reader = session.reader()

    def offers(self, place: Cursor) -> list[Completion]:
        """Those that fit the stem: the legal first, and of those the ones that begin with it."""
        try:
            found = list(self._all(place))
        except PennonError:
            return []
        stem = fold(place.stem).lstrip("/")
        keys = {offer: fold(offer.text.strip('"/').replace('"', "")) for offer in found}
        fitting = [offer for offer in found if f" {stem}" in f" {keys[offer]}"]
        return sorted(fitting, key=lambda it: (not it.legal, not keys[it].startswith(stem)))

    def _all(self, place: Cursor) -> Iterator[Completion]:
        verb, at = place.verb, len(place.before)
        if not place.known or any(it.whole.says("rolled", "answered") for it in place.before):
            return
        if verb is None:
            yield from self._verbs()
        elif any(word.whole.says("of", "--of", "+=", "-=") for word in place.before):
            yield from self._formula(place.stem)
        elif isinstance(verb, BuiltIn):
            if at < len(verb.slots) or verb.slots[-1:] in _ENDLESS_SLOTS:
                yield from self._for_slot(verb.slots[min(at, len(verb.slots) - 1)], place)
        else:
            if at < len(verb.parameters):
                yield from self._arguments(verb, place)
            if all(parameter.default for parameter in verb.parameters[at:]):
                if place.stem:
                    yield Completion("with", "a one-off modifier: LABEL -2")
                    yield Completion("answered", "answers to the rules' questions")
                yield Completion("rolled", "give real dice: 15 3+5 damage=6 ?")

    def _verbs(self) -> Iterator[Completion]:
        own = self.stepping or {name: it.description for name, it in self.program.actions.items()}
        verbs = {name: first_sentence(text) for name, text in own.items()}
        for command in sorted(commands_in(self.program), key=lambda it: it.name != "done"):
            if command.looks or not self.stepping:
                name = command_name(command.name, self.program)
                verbs[name] = first_sentence(command.description)
        barred = set() if self.stepping else self._out_of_turn()
        for name, text in verbs.items():
            yield Completion(name, "(not now) " * (name in barred) + text, name not in barred)

    def _out_of_turn(self) -> set[str]:
        if not (sequence := self.program.sequence):
            return set()
        barred = set() if can_end_phase(self.session) else {command_name("done", self.program)}
        if not sequence.loose:
            turn = turn_status(self.machine, self.session.outcome)
            named = {it.name for phase in sequence.phases for it in phase.actions}
            barred |= named.difference(turn.actions if turn else ())
        return barred

    def _piece(self, piece: Piece, legal: bool = True) -> Completion:
        fields = summary(shown_values(self.machine, piece))
        return Completion(_name(piece), fields if legal else f"(not now) {fields}", legal)

    def _value(self, label: str, value: Value, type_: Type, legal: bool = True) -> Completion:
        if isinstance(value, Piece):
            return self._piece(value, legal)
        description = details(value)
        if isinstance(type_, Words):
            named = (it for it in self.program.parts if (it.sort, it.name) == ("words", type_.name))
            own = next((first_sentence(it.declaration.description) for it in named), "")
            description = own or type_.name
        return Completion(
            quoted(label), description if legal else f"(not now) {description}", legal
        )

    def _for_field(self, type_: Type, owner: Piece) -> Iterator[Completion]:
        type_ = type_.item if isinstance(type_, ListOf) else type_
        among = by_label(self.reader, type_, [owner]) or {}
        return (self._value(label, value, type_) for label, value in among.items())

    def _arguments(self, action: Routine, place: Cursor) -> Iterator[Completion]:
        parameter = action.parameters[len(place.before)]
        type_ = parameter.type
        *_, given = read_arguments(action, place.before, self.reader)
        for label, value in (offered_for(self.reader, parameter, tuple(given)) or {}).items():
            if isinstance(type_, ListOf):  # It may have to grow by several before it is allowed.
                yield self._value(label, value, type_.item)
            elif fold(place.stem) in fold(label):
                legal = next(completions(self.machine, action, (*given, value)), None) is not None
                yield self._value(label, value, type_, legal)

    def _anyone(self) -> tuple[Piece, ...]:
        return (*self.machine.pieces, *self.machine.sides, self.machine.battle)

    def _fields(self, stem: str, stored_only: bool = False) -> Iterator[Completion]:
        owner, dot, _ = stem.rpartition(".")
        if not dot:
            yield from (self._piece(it)._replace(text=f"{_name(it)}.") for it in self._anyone())
            return
        if not (matching(owner, names_in(self.session)) or self.reader.is_place(owner)):
            type_ = self.reader.part(typed_item(owner)).type
            members = type_.record.fields.values() if isinstance(type_, RecordOf) else ()
            fitting = (it for it in members if not (stored_only and it.derived))
            yield from (Completion(f"{quoted(owner)}.{it.name}", it.description) for it in fitting)
            return
        piece = self.reader.anyone(typed_item(owner), having="name")
        for field in piece.kind.stored if stored_only else piece.kind.fields.values():
            value = brief(readable(self.machine, piece, field.name), 16)
            yield Completion(
                f"{quoted(owner)}.{field.name}", f"({value}) {field.description}".strip()
            )

    def _formula(self, stem: str) -> Iterator[Completion]:
        yield from self._fields(stem)
        described = {
            **BUILTINS,
            **{name: it.description for name, it in self.program.defines.items()},
            **{name: it.description for name, it in self.program.tables.items()},
        }
        yield from (
            Completion(f"{name}(", first_sentence(text)) for name, text in described.items()
        )

    def _conditions(self) -> Iterable[Completion]:
        held = (it for piece in self._anyone() for it in self.machine.conditions_of(piece))
        declared = {name: it.description for name, it in self.program.conditions.items()}
        described = {it.name: "made up" for it in held} | declared
        return (Completion(quoted(name), first_sentence(text)) for name, text in described.items())

    def _gift(self, place: Cursor) -> Iterable[Completion]:
        if place.before[-2].whole.says("for"):
            return (Completion(it.plural, it.description) for it in self.program.clocks.values())
        if place.before[-1].whole.says("with"):
            pieces = map(self.reader.anyone, place.before[2].items)
            fields = (field for it in pieces for field in it.kind.stored if not field.built_in)
            return {Completion(it.name, it.description): None for it in fields}
        offers = [
            Completion("for", "how long it lasts"),
            Completion("with", "what a made-up one changes"),
        ]
        return () if place.before[-1].whole.says("for") else offers

    def _settings(self) -> Iterator[Completion]:
        kinds = self.program.playable_kinds
        for key, _ in self.session.scenario.troops.values():
            yield Completion(f"like={quoted(key.text)}", "troops")
        for name, kind in kinds.items():
            yield Completion(f"kind={name}", first_sentence(kind.description))
        fields = {it.name: it for kind in kinds.values() for it in kind.stored if not it.built_in}
        for name, field in fields.items():
            yield Completion(f"{name}=", field.description or written(field.type))

    def _for_slot(self, slot: WordSort, place: Cursor) -> Iterable[Completion]:
        machine, program = self.machine, self.program
        match slot:
            case WordSort.ANYONE:
                return map(self._piece, self._anyone())
            case WordSort.PIECE:
                return map(self._piece, machine.pieces)
            case WordSort.SIDE:
                return map(self._piece, machine.sides)
            case WordSort.SIDE_OR_END:
                return [*map(self._piece, machine.sides), Completion("to end", "finish the battle")]
            case WordSort.FIELD | WordSort.STORED_FIELD:
                return self._fields(place.stem, stored_only=slot is WordSort.STORED_FIELD)
            case WordSort.VALUE:
                part = self.reader.part(place.before[0].whole)
                return self._for_field(part.type, part.piece)
            case WordSort.CONDITION:
                return self._conditions()
            case WordSort.TO:
                return [Completion("to")]
            case WordSort.FROM:
                return [Completion("from")]
            case WordSort.GIFT:
                return self._gift(place)
            case WordSort.FORMULA:
                return self._formula(place.stem)
            case WordSort.VERB | WordSort.COMMAND:
                return self._verbs()
            case WordSort.QUIETLY:
                return [Completion("quietly", "fire no trigger")]
            case WordSort.DICE_MODE:
                return [Completion("ask", "the table rolls"), Completion("auto", "Pennon rolls")]
            case WordSort.RULE:
                phases = program.sequence.names if program.sequence else ()
                parts = (it for it in program.parts if it.sort not in ("example", "prefer"))
                named = [*((it.name, it.sort) for it in parts), *((it, "phase") for it in phases)]
                return [Completion(*it) for it in named]
            case WordSort.RULES_IN_FORCE:
                return [Completion(quoted(layer.name), layer.title) for layer in program.stack[1:]]
            case WordSort.HOUSE_RULE:
                return _house_rules()
            case WordSort.SETTINGS:
                return self._settings()
            case WordSort.FREE:
                return []
            case _:
                assert_never(slot)


def _house_rules() -> list[Completion]:
    here = DISK.names_in(Path())
    beside = [name for name in here if name.lower().endswith(".rules") and name.isprintable()]
    return [Completion(quoted(name)) for name in (*library.shelf(DISK, "house-rules"), *beside)]


def parameter_hint(place: Cursor) -> list[tuple[bool, str]]:
    """The current command's parameters, each with whether the cursor is on it."""
    verb, at = place.verb, len(place.before)
    if not isinstance(verb, Routine):
        return [(False, f"{verb.name} {verb.arguments}")] if verb else []
    hint = [(False, verb.name)]
    for n, parameter in enumerate(verb.parameters):
        name = parameter.name.upper()
        hint.append((n == at, f"[{name}]" if parameter.default else name))
    if any(word.whole.says("rolled") for word in place.before):
        return [(False, text) for _, text in hint] + [(True, "rolled 15 3+5 LABEL=6 ?")]
    return hint + [(False, f"· {describe(it.type)}") for it in verb.parameters[at : at + 1]]
