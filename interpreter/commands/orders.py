"""Understands the commands that change the state: the game's actions, `set`, `add` and the like.

Reading a command changes nothing. What it gives is an `Order`, ready to be carried out.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, replace
from typing import Any

from ...grammar.command import Item, Word, quoted, with_sums_joined, words_of
from ...grammar.diagnostics import Code, Diagnostic, PennonError, closest, listing, problem, suggest
from ...grammar.matching import matching
from ...grammar.source import Source, Span
from ...grammar.text import fold
from ..battle.dice import Call
from ..program.declarations import Program, Routine
from ..program.types import TEXT, PieceOf, Type
from ..runtime.machine import Machine
from ..runtime.piece import Piece
from ..runtime.snapshot import attached, group_of
from ..runtime.support import fit
from ..scenarios.deploy import Deployment
from ..scenarios.scenario import Scenario
from ..scenarios.yaml_nodes import Mapping, Scalar, Sequence, Value
from ..values.dice import Throw
from .arguments import Reader, ToRoll, pieces_in, read_calls, written


@dataclass(frozen=True)
class Verb:
    """The first word of a command. `action` is None for a built-in one."""

    name: str
    action: Routine | None
    rest: Span


@dataclass(frozen=True)
class Order:
    """`text` is the command with every name in full, and without its dice."""

    text: str
    carry_out: Callable[[], None]
    first_piece: Piece | None = None
    calls: tuple[Call, ...] = ()


def read_verb(
    source: Source, program: Program, built_in: Iterable[str], exactly: bool = False
) -> Verb:
    """A game's action wins over a built-in of the same name; `/undo` reaches the built-in."""
    word = source.text.split(" ", 1)[0]
    span = Span(source, 0, len(word))
    rest = Span(source, len(source.text) - len(source.text[len(word) :].lstrip()), len(source.text))
    actions = {} if word.startswith("/") else program.actions
    names = list(dict.fromkeys([*actions, *built_in]))
    found = matching(word.removeprefix("/"), actions, True) or matching(
        word.removeprefix("/"), names, exactly
    )
    if len(found) > 1:
        raise problem(
            Code.AMBIGUOUS_NAME,
            f"`{word}` could be {listing(found, 'or')}",
            span,
            "type more of it",
        )
    if not found:
        hint = "a code fence is not a command; delete the line" if word.startswith("```") else ""
        otherwise = "`help` lists them" if "help" in names else ""
        hint = hint or suggest(word.removeprefix("/"), names, otherwise)
        raise problem(Code.UNKNOWN_NAME, f"there is no command `{word[:40]}`", span, hint)
    return Verb(found[0], actions.get(found[0]), rest)


def read_order(source: Source, program: Program, taker: str, built_in: Collection[str]) -> Verb:
    """A command within another, such as `amend`. Only some commands can be."""
    word = source.text.split(" ", 1)[0]
    if not matching(word.removeprefix("/"), [*program.actions, *built_in]):
        wanted = f"an action, or {listing(built_in, 'or')}" if built_in else "an action"
        title = f"`{taker}` takes {wanted}, and this is `{word[:40]}`"
        near = closest(word, program.actions)
        raise problem(
            Code.USAGE, title, Span(source, 0, len(word)), f"did you mean `{near}`?" if near else ""
        )
    return read_verb(source, program, built_in)


def spelt(name: str, program: Program) -> str:
    """A built-in's name, as it must be typed under these rules."""
    return f"/{name}" if matching(name, program.actions, True) else name


def usage(action: Routine) -> str:
    names = [f"[{p.name.upper()}]" if p.default else p.name.upper() for p in action.parameters]
    return " ".join([action.name, *names])


def action_text(action: Routine, arguments: Iterable[Any]) -> str:
    values = list(arguments)
    while values and (default := action.parameters[len(values) - 1].default):
        usual = default.expression
        if usual.code != "const" or usual.ref != values[-1]:
            break
        values.pop()
    return " ".join([action.name, *map(written, values)])


class Orders:
    """A method named `read_VERB` reads that built-in."""

    BUILT_IN = ("set", "force", "add", "remove", "note")

    def __init__(self, machine: Machine, scenario: Scenario, exactly: bool = False) -> None:
        self.machine, self.scenario, self.reader = machine, scenario, Reader(machine, exactly)

    def read(self, verb: Verb, forced: bool = False) -> Order:
        name = spelt(verb.name, self.machine.program)
        if verb.name == "note" and not verb.action:
            if not verb.rest.text:
                raise problem(Code.USAGE, "a note needs some text", verb.rest)
            return Order(f"{name} {verb.rest.text}", lambda: None)
        if verb.name == "force" and not verb.action:
            if not verb.rest.text:
                raise problem(Code.USAGE, "say what to force", verb.rest, "force ACTION ...")
            forced_order = self.read(
                read_order(Source("", verb.rest.text), self.machine.program, "force", ()), True
            )
            return replace(forced_order, text=f"{name} {forced_order.text}")
        words = with_sums_joined(words_of(verb.rest.source, verb.rest.start))
        at = next((n for n, word in enumerate(words) if word.whole.says("rolled")), len(words))
        calls = tuple(call for word in words[at + 1 :] for call in read_calls(word))
        if verb.action:
            return replace(self._action(verb.action, words[:at], verb.rest, forced), calls=calls)
        order: Order = getattr(self, f"read_{verb.name}")(words[:at], verb.rest)
        return replace(order, text=f"{name} {order.text}", calls=calls)

    def _rolled(self, value: Any, type_: Type, label: str) -> Any:
        if not isinstance(value, ToRoll):
            return value
        dice = value.dice
        total = self.machine.roll_for_command(Throw(dice), label) if dice.how_many else 0
        return fit(total + dice.plus, type_, f"`{label}`")

    def _action(self, action: Routine, words: list[Word], rest: Span, forced: bool) -> Order:
        machine, parameters = self.machine, action.parameters
        if len(words) > len(parameters) and parameters and parameters[-1].type == TEXT:
            span = Span(
                rest.source, words[len(parameters) - 1].whole.span.start, words[-1].whole.span.end
            )
            text = " ".join(word.whole.text for word in words[len(parameters) - 1 :])
            words[len(parameters) - 1 :] = [Word((Item(text, span),))]
        if len(words) > len(parameters):
            hint = f"{usage(action)}; dice come after `rolled`, and a name with spaces takes quotes"
            raise problem(
                Code.USAGE,
                f"`{action.name}` has no use for this",
                words[len(parameters)].whole.span,
                hint,
            )
        values: list[Any] = []
        repeated: int | None = None
        for at, (parameter, word) in enumerate(zip(parameters, words, strict=False)):
            what, type_ = f"`{parameter.name}`", parameter.type
            if isinstance(type_, PieceOf) and len(word.items) > 1:
                if repeated is not None:
                    raise problem(
                        Code.USAGE, "only one piece in a command can be a list", word.whole.span
                    )
                repeated = at
                values.append(
                    tuple(self.reader.piece(item, type_.kind, what) for item in word.listed)
                )
            else:
                values.append(self.reader.value(word, type_, what))
        if missing := [p.name for p in parameters[len(words) :] if not p.default]:
            end = Span(rest.source, rest.end, rest.end)
            raise problem(
                Code.MISSING, f"`{action.name}` needs its {listing(missing)}", end, usage(action)
            )

        def carry_out() -> None:
            for each in values[repeated] if repeated is not None else [None]:
                given = [each if at == repeated else value for at, value in enumerate(values)]
                arguments = [
                    self._rolled(v, p.type, p.name) for v, p in zip(given, parameters, strict=False)
                ]
                for parameter in parameters[len(arguments) :]:
                    assert parameter.default
                    arguments.append(machine.evaluate(parameter.default, *arguments))
                machine.forced = forced
                machine.perform(action, arguments)

        text = " ".join([action.name, *map(written, values)])
        return Order(text, carry_out, next(pieces_in(values), None))

    def read_set(self, words: list[Word], rest: Span) -> Order:
        machine = self.machine
        quietly = len(words) > 2 and words[-1].whole.says("quietly")
        words = words[:-1] if quietly else words
        if len(words) == 3 and words[1].whole.says("=", "to"):
            del words[1]
        if len(words) != 2:
            raise problem(
                Code.USAGE,
                "`set` takes a field and a value",
                rest,
                "set PIECE.FIELD VALUE [quietly]",
            )
        piece, name = self.reader.field(words[0].whole)
        field = piece.kind.fields[name]
        if field.derived and field.routine:
            sources = sorted(
                {source for source, _ in machine.effects.reads(field.routine) if source}
            )
            title = (
                f"`{name}` is derived from {listing(sources) or 'its formula'}, so it cannot be set"
            )
            raise PennonError(
                Diagnostic(
                    Code.USAGE,
                    title,
                    words[0].whole.span,
                    "set one of those",
                    field.span,
                    "its formula",
                )
            )
        if name == "name":
            raise problem(Code.MISPLACED, "a name cannot change", words[0].whole.span)
        value = self.reader.value(words[1], field.declared, f"`{name}`")

        def carry_out() -> None:
            machine.write(piece, name, self._rolled(value, field.declared, name))
            machine.settle_quietly() if quietly else machine.settle()

        return Order(
            f"{written(piece)}.{name} {written(value)}{' quietly' * quietly}", carry_out, piece
        )

    def read_remove(self, words: list[Word], rest: Span) -> Order:
        machine = self.machine
        if len(words) != 1:
            raise problem(
                Code.USAGE, "`remove` takes a piece, or several with commas", rest, "remove PIECE"
            )
        pieces = tuple(self.reader.piece(item, machine.program.piece) for item in words[0].items)

        def carry_out() -> None:
            for piece in pieces:
                machine.discard(piece)
            machine.settle()

        return Order(written(pieces), carry_out, pieces[0])

    def read_add(self, words: list[Word], rest: Span) -> Order:
        machine = self.machine
        if len(words) > 2 and words[1].whole.says("to"):
            del words[1]
        if len(words) < 2:
            raise problem(
                Code.USAGE,
                "`add` takes a name and a side",
                rest,
                "add NAME SIDE [like TROOPS] [FIELD=VALUE ...]",
            )
        name = Scalar(words[0].whole.span, words[0].whole.text)
        side = self.reader.piece(words[1].whole, machine.program.side)
        lines = _field_lines(words[2:])
        deployment = Deployment(self.scenario, machine.program)
        deployment.cast = {(group_of(it), it.key): (it.name, it.kind) for it in machine.everyone()}
        pairs = deployment.flattened(Mapping(rest, lines), "the new piece")
        kind = deployment.kind_of(name, pairs)
        entry = deployment.entry(name, kind, pairs, side.name)
        deployment.finish()

        def carry_out() -> None:
            values = [attached(value, machine.find) for value in entry.values.values()]
            machine.create((kind, list(entry.values)), values, entry.name, False)
            machine.settle()

        given = [
            f"{'_'.join(key.text.split())}={_value_text(value)}" for key, value in lines.values()
        ]
        return Order(" ".join([quoted(entry.name), written(side), *given]), carry_out, side)


def _value_text(value: Value) -> str:
    if isinstance(value, Sequence):
        return ",".join(map(_value_text, value.items))
    assert isinstance(value, Scalar)
    return quoted(value.text)


def _field_lines(words: list[Word]) -> dict[str, tuple[Scalar, Value]]:
    """`count=12`, `count: 12` or `like wolves`, as a scenario would give them."""
    lines: dict[str, tuple[Scalar, Value]] = {}
    items = [(item, bool(n)) for word in words for n, item in enumerate(word.items)][::-1]
    while items:
        item, _ = items.pop()
        key, text = (*re.split("[=:]", item.text, maxsplit=1), "")[:2]
        if not text and not (item.quoted and key != item.text):
            if not items:
                hint = "write FIELD=VALUE; a name with spaces takes quotes or hyphens"
                raise problem(Code.USAGE, f"`{key}` needs a value", item.span, hint)
            text = items.pop()[0].text
        values = [Scalar(item.span, text, True)]
        while items and items[-1][1] and not re.search("[=:]", items[-1][0].text):
            more = items.pop()[0]
            values.append(Scalar(more.span, more.text, True))
        if fold(key) in lines:
            raise problem(Code.DUPLICATE, f"`{key}` is given twice", item.span)
        lines[fold(key)] = (
            Scalar(item.span, key),
            values[0] if len(values) == 1 else Sequence(item.span, tuple(values)),
        )
    return lines
