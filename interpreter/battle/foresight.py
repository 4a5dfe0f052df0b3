"""Tries a play with made-up dice, to know what to ask the table. Every try is taken back."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import count, groupby
from typing import Any, NamedTuple

from ...grammar.diagnostics import PennonError
from ..commands.labels import labelled
from ..program import tree
from ..program.declarations import Program, Routine, Sort
from ..program.walking import walk
from ..runtime.requirements import Refusal
from ..runtime.trace import Event, events
from ..values.chances import known_weights
from ..values.dice import Roll, Throw
from ..values.numbers import Number
from ..values.questions import Question
from .answers import Answered, CommandAnswers, Pick, keeping
from .dice import CommandDice, from_random, from_seeds
from .transaction import Transaction

_RANDOM_TRIES = 40
_MOST_VALUES = 120
_MOST_WORK = 2_000_000
_EQUALITY = (tree.Relation.EQUAL, tree.Relation.UNEQUAL)
_QUESTIONS = (tree.AskWhether, tree.AskWhich)
_EFFECTS = (tree.Store, tree.Say, tree.Give, tree.Take, tree.Roll)


def certain_refusal(transaction: Transaction) -> Refusal | None:
    """The refusal that it meets with the lowest dice, the highest, and many others, if any."""
    refusal = None
    extremes = from_random(lambda: 0), from_random(lambda: 0.9999999)
    for number, fallback in enumerate([*extremes, *map(from_seeds, range(_RANDOM_TRIES))]):

        def choose(question: Question, number: int = number) -> Pick:
            return Pick([*labelled(question.choices)][number % len(question.choices)])

        dice = CommandDice(fallback, transaction.play.calls)
        try:
            transaction.run(dice, CommandAnswers(transaction.play.answers, choose))
        except Refusal as error:
            if refusal and error.by != refusal.by:
                return None
            refusal = refusal or error
        except PennonError:
            return None
        else:
            transaction.take_back()
            return None
    return refusal


class Need(NamedTuple):
    """What must be called out for the rule's comparison to hold: this, or more, or less."""

    value: Number
    or_more: bool


class _Comparison(NamedTuple):
    site: tree.Compare
    operands: tuple[Any, ...]
    holds: bool


def _is_procedure(event: Event) -> bool:
    routine = event.site.routine if isinstance(event.site, tree.Call) else event.site
    return isinstance(routine, Routine) and routine.sort in (Sort.ACTION, Sort.STEP, Sort.TRIGGER)


def _in_order(among: Sequence[Event]) -> Iterator[Event | None]:
    """As they were finished. None marks where a procedure starts or ends, or a question starts."""
    for event in among:
        yield from [None] if _is_procedure(event) or isinstance(event.site, _QUESTIONS) else []
        yield from _in_order(event.within)
        yield None if _is_procedure(event) else event


def _comparisons_after(roll: Roll, trace: Sequence[Event]) -> Iterator[_Comparison]:
    """Those that follow the roll in the same procedure, before anything comes of it."""
    later = _in_order(trace)
    next((it for it in later if it and it.value is roll), None)
    for event in later:
        if event is None or isinstance(event.site, _EFFECTS):
            return
        if isinstance(event.site, tree.Compare):
            yield _Comparison(event.site, tuple(it.value for it in event.within), bool(event.value))


def _try(
    transaction: Transaction, rolls: Sequence[Roll], answered: Sequence[Answered], value: Number
) -> list[_Comparison]:
    """Play it with these rolls, and then this value."""
    position, spare = count(), from_seeds(0)

    def fallback(throw: Throw, label: str, subject: str) -> Roll:
        if (at := next(position)) == len(rolls):
            return Roll(label, throw.dice, value, subject=subject)
        return rolls[at] if at < len(rolls) else spare(throw, label, subject)

    dice = CommandDice(fallback)
    with suppress(PennonError):
        transaction.run(dice, CommandAnswers((), keeping(answered, None)))
        transaction.take_back()
    made = dice.rolls[len(rolls) :]
    return [*_comparisons_after(made[0], events(transaction.machine.log))] if made else []


def _need(verdicts: dict[Number, bool]) -> Need | None:
    runs = [(holds, [*values]) for holds, values in groupby(verdicts, verdicts.get)]
    if len(runs) != 2:
        return None
    return Need(runs[0][1][-1], False) if runs[0][0] else Need(runs[1][1][0], True)


def _gates_of_questions(program: Program) -> set[tree.Node]:
    """In `lead < 4 and ask ...` the test says whether to ask, and not whether a roll is good."""
    nodes = (node for routine in program.routines for node in walk(*routine.body))
    tests = (list(walk(node)) for node in nodes if isinstance(node, tree.And | tree.Or))
    return {it for test in tests if any(isinstance(it, _QUESTIONS) for it in test) for it in test}


def needed(
    transaction: Transaction, rolls: Sequence[Roll], answered: Sequence[Answered], throw: Throw
) -> Need | None:
    """For the roll that follows these. None unless one number parts passing from failing."""
    weights = None if throw.listed else known_weights(throw)
    values = sorted(it for it in weights or () if not isinstance(it, tuple))
    if len(values) > _MOST_VALUES and not throw.exploding:
        return None
    tries, work = dict[Number, list[_Comparison]](), 0
    for value in values[:_MOST_VALUES]:
        tries[value] = _try(transaction, rolls, answered, value)
        if (work := work + transaction.machine.work_done) > _MOST_WORK:
            return None
    operands: dict[tree.Compare, set[tuple[Any, ...]]] = {}
    for comparisons in tries.values():
        for site, compared, _ in {it.site: it for it in comparisons[::-1]}.values():
            operands.setdefault(site, set()).add(compared)
    gates = _gates_of_questions(transaction.machine.program)
    of_roll = [it for it, compared in operands.items() if len(compared) > 1 and it not in gates]
    # A test for a fumble, such as `die == 1`, holds for a roll that has failed.
    thresholds = [it for it in of_roll if it.relation not in _EQUALITY]
    for sites in (of_roll, thresholds):
        verdicts = {n: it.holds for n, found in tries.items() for it in found if it.site in sites}
        if (need := _need(verdicts)) and (thresholds or need.or_more):
            return need
    return None
