"""What may end any play: `with` one-off modifiers, dice that were `rolled`, what was `answered`."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache, partial
from typing import TypeVar

from ...compiler.program import tree
from ...compiler.program.declarations import Program
from ...compiler.program.effects import Effects
from ...compiler.program.types import NUMBER
from ...compiler.program.walking import walk
from ...engine.runtime.machine import Machine
from ...values.numbers import Number, number_text
from ..scenarios.value_codec import read_simple
from .arguments import CommandReader
from .roll_uses import HIGH, LOW, RollUse, roll_uses
from .typed_rolls import AddedTo, OneOff, read_calls
from .types import Act, Play
from pennon.grammar.command import Item, Word, with_braces_joined, with_sums_joined, words_of
from pennon.grammar.diagnostics import Code, PennonError, problem
from pennon.grammar.editions import Edition
from pennon.grammar.source import Span
from pennon.grammar.text import fold, plain_signs

KEYWORDS = ("with", "rolled", "answered")

P = TypeVar("P", bound=Play)


def across(words: Sequence[Word]) -> Span:
    return words[0].whole.span._replace(end=words[-1].whole.span.end)


def phrases(words: Sequence[Word]) -> list[Item]:
    """What stands between the commas of `to hit +2, morale -1`."""
    found: list[Item] = []
    for word in words:
        first, *rest = word.items
        found += [found.pop().joined(" ", first) if found else first, *rest]
    return found


def _answers(words: Sequence[Word]) -> tuple[Item, ...]:
    """Commas and spaces part one from the next, except in the brackets of a list."""
    found: list[Item] = []
    for item in (item for word in words for item in word.items):
        if found and not found[-1].quoted and found[-1].text.count("[") > found[-1].text.count("]"):
            item = found.pop().joined(", ", item)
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
    picks = "rolled" in clauses and _picks(reader.machine.program)
    return replace(
        play,
        one_offs=tuple(read_one_off(it, reader.machine, play, reader.exactly) for it in modifiers),
        calls=read_calls(clauses.get("rolled", []), picks),
        answers=_answers(clauses.get("answered", ())),
    )


@lru_cache(maxsize=16)
def _picks(program: Program) -> bool:
    return any(isinstance(it, tree.Pick) for rule in program.routines for it in walk(*rule.body))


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


# One-off modifiers. What is typed is settled here, so a record says just what is added.

_AMOUNT = r" *(?P<amount>[0-9][0-9./]*)"
_LABEL = r"(?i)(?P<label>.*?\w.*?)"
_SIGNED = re.compile(rf"{_LABEL}(?: +(?P<to>total|each))?[ =]*(?P<sign>[-+]){_AMOUNT}")
_FAVOUR = re.compile(rf"{_LABEL} +(?:(?P<bonus>bonus) *\+?|penalty *-?){_AMOUNT}")
_KEYWORD_LAST = re.compile(r"(?i)(.* (bonus|penalty|total|each))[ =]*[-+]")


def _amount(found: re.Match[str], phrase: Item) -> Number:
    amount = read_simple(found["amount"], NUMBER, "a modifier", phrase.span, True)
    assert isinstance(amount, Number)
    return amount


def _signed(phrase: Item, has_keywords: bool) -> OneOff:
    if not (found := _SIGNED.fullmatch(plain_signs(phrase.text))):
        title = "a modifier is the label of a roll, and a number with its sign"
        hint = "as in `with LABEL +1`, `with LABEL bonus 2` or `with LABEL penalty 2`"
        raise problem(Code.USAGE, title, phrase.span, hint)
    amount = _amount(found, phrase) * (-1 if found["sign"] == "-" else 1)
    if found["to"] and not has_keywords:
        return OneOff(f"{found['label']} {found['to']}", amount)
    return OneOff(found["label"], amount, AddedTo((found["to"] or "").lower()))


def _uses_of(label: str, machine: Machine, play: Play) -> list[RollUse]:
    """A piece's name may come before the label. Rolls that spell it out are the likelier."""
    action = machine.program.actions[play.action] if isinstance(play, Act) else None
    uses = roll_uses(machine.program, action)
    label = fold(label)
    labels = {label.removeprefix(f"{it.key} ") for it in machine.everyone()} | {label}
    found = [use for use in uses if any(map(use.is_called, labels))]
    return [use for use in found if fold(use.label) in labels] or found


def _ends_its_label(phrase: Item, machine: Machine, play: Play) -> bool:
    """The rules may call a roll `charge bonus` or `grand total`."""
    if not (found := _KEYWORD_LAST.match(plain_signs(phrase.text))):
        return False
    return any(fold(it.label).endswith(fold(found[2])) for it in _uses_of(found[1], machine, play))


def _unclear(title: str, phrase: Item, *spellings: object) -> PennonError:
    hint = "write " + " or ".join(f"`with {it}`" for it in spellings)
    return problem(Code.AMBIGUOUS_NAME, title, phrase.span, hint)


def _checked(one_off: OneOff, uses: list[RollUse], phrase: Item) -> OneOff:
    if one_off.added_to is AddedTo.EACH:
        if any(it.listed and it.is_summed for it in uses):
            title = f"the rules add up the faces of `{one_off.label}`, so it takes no modifier"
            raise problem(Code.MISPLACED, title, phrase.span, "modify a roll that gives a total")
        if uses and not any(it.is_pool for it in uses):
            total = one_off._replace(added_to=AddedTo.TOTAL)
            raise _unclear(f"`{one_off.label}` does not count its dice one by one", phrase, total)
        if not isinstance(one_off.amount, int):
            raise problem(Code.BAD_VALUE, "a die's face changes by a whole number", phrase.span)
    return one_off


def read_one_off(phrase: Item, machine: Machine, play: Play, recorded: bool = False) -> OneOff:
    """In a record, a bare sign is always added to the total."""
    if recorded:
        return _signed(phrase, machine.edition > Edition.RELEASE_1)
    is_label = _ends_its_label(phrase, machine, play)
    if favour := not is_label and _FAVOUR.fullmatch(plain_signs(phrase.text)):
        typed = OneOff(favour["label"], _amount(favour, phrase) * (1 if favour["bonus"] else -1))
    else:
        typed = _signed(phrase, not is_label)
    label, uses = typed.label, _uses_of(typed.label, machine, play)
    if typed.added_to:
        return _checked(typed, uses, phrase)
    each, total = (typed._replace(added_to=it) for it in (AddedTo.EACH, AddedTo.TOTAL))
    if len(pools := {it.is_pool for it in uses}) > 1:
        raise _unclear(f"only some rolls for `{label}` count their dice", phrase, each, total)
    meant = each if True in pools else total
    opposite = meant._replace(amount=-meant.amount)
    # More of an amount is more, whoever it suits.
    ways = {it.good if favour or it.is_tested else HIGH for it in uses} or {HIGH}
    if ways == {HIGH}:
        return _checked(meant if meant is each or is_label else typed, uses, phrase)
    if ways != {LOW}:
        title = f"the rules do not show whether a high or a low roll is good for `{label}`"
        raise _unclear(f"{title}, so say what to add to the dice", phrase, meant, opposite)
    if favour:
        return _checked(opposite, uses, phrase)
    size = number_text(typed.amount).removeprefix("-")
    title = f"a low roll is good for `{label}`, so a sign could mean either thing"
    raise _unclear(title, phrase, f"{label} bonus {size}", f"{label} penalty {size}")
