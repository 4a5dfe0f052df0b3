"""Understands the commands that change the state: the game's actions, `set`, `add` and the like.

Reading a command changes nothing. What it gives is an `Order`, ready to be carried out.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, replace
from typing import Any

from ...grammar.diagnostics import Code, closest, listing, problem, suggest
from ...grammar.matching import matching
from ...grammar.source import Source, Span
from ..battle.dice import Call
from ..battle.transaction import Transaction, _pieces_in
from ..program.declarations import Program, Routine
from ..runtime.machine import Machine
from ..runtime.piece import Piece
from ..scenarios.scenario import Scenario
from .arguments import Reader
from .plays import act_of
from .printing import play_words
from .table import command_text, read_command

# SHIM: the whole file.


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
    return " ".join([action.name, *play_words(act_of(action, list(arguments)))])


class Orders:
    BUILT_IN = ("set", "force", "add", "remove", "note")

    def __init__(self, machine: Machine, scenario: Scenario, exactly: bool = False) -> None:
        self.reader = Reader(machine, scenario, None, exactly)

    def read(self, verb: Verb) -> Order:
        machine = self.reader.machine
        play: Any = read_command(verb.rest.source, self.reader, [verb.name][: not verb.action])
        it = Transaction(machine, play)
        text = command_text(replace(play, calls=()), machine.program)
        return Order(text, it._carry_out, next(_pieces_in(it._operands), None), play.calls)
