"""Where a command's answers come from: its own words, a record, an earlier run, or a player."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

from ...engine.runtime.machine import Machine
from ...values.fault import Fault
from ...values.numbers import Number, Ratio, read_number
from ...values.plain import Plain, plain
from ...values.questions import Answer, Question
from ..commands.labels import labelled, labels_matching, one_line
from ..commands.records import described, is_nameless, same_choice
from pennon.grammar.command import Item
from pennon.grammar.diagnostics import Code, listing, problem, suggest
from pennon.grammar.source import Span

_YES_OR_NO = {"true": "yes", "on": "yes", "false": "no", "off": "no"}


class Answered(NamedTuple):
    """A question that was settled. `label` picks the choice; `given` is False for a default."""

    asked: str
    question: str
    label: str
    given: bool
    value: Plain = None


class Pick(NamedTuple):
    label: str
    given: bool = True


# Answers a question, or gives None to leave it to its default.
Chooser = Callable[[Question], Pick | None]


def _number(text: str) -> Number | None:
    with suppress(Fault):
        return read_number(text)
    return None


def label_for(question: Question, text: str, span: Span | None = None) -> str:
    """The choice that someone means. Part of a name will do, but not part of a number."""
    choices = labelled(question.choices)
    numbers = {it: label for label, it in choices.items() if type(it) in (int, Ratio)}
    if numbers:
        found = [numbers[number]] if (number := _number(text)) in numbers else []
    else:
        is_truth = isinstance(question.default, bool)
        text = _YES_OR_NO.get(text.lower(), text) if is_truth else one_line(text)
        found = labels_matching(text, choices, exactly=False)
    if len(found) == 1:
        return found[0]
    hint = f"it could be {listing(found, 'or')}" if found else suggest(text, choices)
    if numbers:
        hint = f"the choices are {listing(choices)}"
    elif not found and all(map(is_nameless, choices.values())):
        hint = f"type {described(choices, choices)}"
    title = f'`{text[:40]}` is no answer to "{one_line(question.text)}"'
    raise problem(Code.BAD_VALUE, title, span, hint)


def _wording(text: str) -> str:
    """What a question has in common with itself when the dice have fallen otherwise."""
    return re.sub(r"-?[0-9][0-9./]*", "0", one_line(text))


def keeping(
    earlier: Sequence[Answered],
    otherwise: Chooser | None,
    machine: Machine | None = None,
    renamed: Callable[[str], str] = str,
) -> Chooser:
    """Take each answer from the first unused one to that question: the same piece's if any.

    For a battle that has gone otherwise, give its `machine`, and what puts the pieces' new names
    into a text. What looks like a name may be none, so the text as it was is tried too.
    """
    unused = [({_wording(old.question), _wording(renamed(old.question))}, old) for old in earlier]

    def followed(value: Plain) -> Plain:
        if isinstance(value, dict):
            return {name: followed(it) for name, it in value.items()}
        if isinstance(value, list):
            return [followed(it) for it in value]
        return renamed(value) if isinstance(value, str) else value

    def choose(question: Question) -> Pick | None:
        wording, among = _wording(question.text), labelled(question.choices)
        if alike := [it for it in unused if wording in it[0]]:
            unused.remove(kept := min(alike, key=lambda it: renamed(it[1].asked) != question.asked))
            old = kept[1]
            for label, value in (renamed(old.label), followed(old.value)), (old.label, old.value):
                if now := same_choice(machine, label, value, among):
                    return Pick(now, old.given)
        return otherwise(question) if otherwise else None

    return choose


class CommandAnswers:
    """The answers of one command: first those that came with it, then the chooser's.

    A `script` of recorded answers overrules both, and must agree with those that came with it.
    """

    def __init__(
        self,
        typed: Iterable[Item] = (),
        chooser: Chooser | None = None,
        script: deque[Answered] | None = None,
    ) -> None:
        self._waiting, self._chooser, self._script = deque(typed), chooser, script
        self.answered: list[Answered] = []

    def _pick(self, question: Question) -> Pick | None:
        typed = self._waiting.popleft() if self._waiting else None
        pick = None
        if typed and not typed.says("?"):
            pick = Pick(label_for(question, typed.text, typed.span))
        if self._script is None:
            return self._chooser(question) if self._chooser and not typed else pick
        old = self._script.popleft() if self._script else None
        if (
            not old
            or old.label not in labelled(question.choices)
            or (pick and pick[0] != old.label)
        ):
            title = f'the record has no answer that fits "{one_line(question.text)}"'
            raise problem(Code.NOT_REPRODUCED, title)
        return Pick(old.label, old.given)

    def answer(self, question: Question) -> Answer:
        choices = labelled(question.choices)
        default = (Pick(label, False) for label, it in choices.items() if it == question.default)
        label, given = self._pick(question) or next(default)
        text, value = one_line(question.text), choices[label]
        self.answered.append(Answered(question.asked, text, label, given, plain(value)))
        return Answer(question, value, given)

    @property
    def unused(self) -> list[str]:
        return [it.text for it in self._waiting if not it.says("?")]
