"""What may end any play: `with` one-off modifiers, dice that were `rolled`, what was `answered`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TypeVar

from ...compiler.program.effects import Effects
from ...engine.runtime.machine import Machine
from .arguments import CommandReader
from .one_offs import read_one_off
from .typed_rolls import read_calls
from .types import Play
from pennon.grammar.command import Item, Word, with_braces_joined, with_sums_joined, words_of
from pennon.grammar.diagnostics import Code, PennonError, problem
from pennon.grammar.source import Span

KEYWORDS = ("with", "rolled", "answered")

P = TypeVar("P", bound=Play)


def across(words: Sequence[Word]) -> Span:
    return words[0].whole.span._replace(end=words[-1].whole.span.end)


def phrases(words: Sequence[Word]) -> list[Item]:
    """What stands between the commas of `to hit +2, morale -1`."""
    found: list[Item] = []
    for word in words:
        first, *rest = word.items
        if found:
            last = found.pop()
            first = Item(f"{last.text} {first.text}", last.span._replace(end=first.span.end))
        found += [first, *rest]
    return found


def _answers(words: Sequence[Word]) -> tuple[Item, ...]:
    """Commas and spaces part one from the next, except in the brackets of a list."""
    found: list[Item] = []
    for item in (item for word in words for item in word.items):
        if found and not found[-1].quoted and found[-1].text.count("[") > found[-1].text.count("]"):
            last = found.pop()
            item = Item(f"{last.text}, {item.text}", last.span._replace(end=item.span.end))
        found.append(item)
    return tuple(found)


def _ended(play: P, words: list[Word], reader: CommandReader) -> P:
    """`words` starts with a keyword, if there are any."""
    if not words:
        return play
    clauses: dict[str, list[Word]] = {}
    for word in words:
        if word.whole.says(*KEYWORDS):
            if (keyword := word.whole.text.lower()) in clauses:
                title = f"`{keyword}` is given twice"
                raise problem(Code.DUPLICATE, title, word.whole.span, "list its values with commas")
            if keyword != "rolled" and word is words[-1]:
                raise problem(Code.MISSING, f"something must follow `{keyword}`", word.whole.span)
            clauses[keyword] = clause = []
        else:
            clause.append(word)
    modifiers = phrases(clauses.get("with", ()))
    return replace(
        play,
        one_offs=tuple(read_one_off(it, reader.machine, play, reader.exactly) for it in modifiers),
        calls=read_calls(clauses.get("rolled", [])),
        answers=_answers(clauses.get("answered", ())),
    )


def _asks(machine: Machine) -> bool:
    return any(Effects.ASKS in machine.effects.of_routine(it) for it in machine.program.routines)


def read_with_clauses(
    rest: Span,
    reader: CommandReader,
    read: Callable[[list[Word]], P],
    least: int,
    keywords: Sequence[str] = KEYWORDS,
) -> P:
    """Have `read` make a play of the words before the clauses: at `least` so many of them.

    `with` and `answered` may be names or text, so they start a clause only if the play makes no
    sense otherwise. In a game that asks questions, `answered` always does.
    """
    machine, words = reader.machine, words_of(rest.source, rest.start)
    words = with_sums_joined(with_braces_joined(words) if machine.program.records else words)
    ends: list[int] = []
    for at, word in enumerate(words):
        if word.whole.says("rolled") or (at >= least and word.whole.says(*keywords)):
            ends.append(at)
            if word.whole.says("rolled") or (word.whole.says("answered") and _asks(machine)):
                break
    else:
        ends.append(len(words))
    for end in reversed(ends[1 : len(KEYWORDS) + 1]):
        play = None
        with suppress(PennonError):
            play = read(words[:end])
        if play:
            return _ended(play, words[end:], reader)
    return _ended(read(words[: ends[0]]), words[ends[0] :], reader)


def with_clauses(
    least: int, keywords: Sequence[str] = KEYWORDS
) -> Callable[[Callable[[Span, CommandReader, list[Word]], P]], Callable[[Span, CommandReader], P]]:
    """Turns a reader of the words before the clauses into a reader of the whole play."""

    def whole(read: Callable[..., P], rest: Span, reader: CommandReader) -> P:
        return read_with_clauses(rest, reader, partial(read, rest, reader), least, keywords)

    return lambda read: partial(whole, read)
