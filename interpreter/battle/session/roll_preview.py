"""Tries a play with made-up dice, to know what to ask the table. Every try is taken back."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, count, groupby
from typing import Any, NamedTuple

from ...compiler.lowering import notes
from ...compiler.program import tree
from ...compiler.program.declarations import Program, Routine, Sort
from ...compiler.program.walking import walk
from ...engine.runtime.machine import Machine
from ...engine.runtime.requirements import Refusal
from ...engine.runtime.trace import Event, events
from ...values.chances import known_weights
from ...values.dice import Roll, Throw
from ...values.numbers import Number
from ...values.questions import Question
from ...values.stream import stream
from ..commands.labels import labelled
from ..commands.typed_rolls import names_of_roll
from ..commands.types import Play
from .answers import Answered, Chooser, CommandAnswers, Pick, keeping
from .dice import CommandDice, Fallback, from_random, from_seeds
from .picks import unmodifiable
from .transaction import Shield, Transaction
from pennon.grammar.diagnostics import Code, PennonError, listing, problem
from pennon.grammar.text import fold

_RANDOM_TRIES = 40
_HIGHEST, _LOWEST = from_random(lambda: 0.9999999), from_random(lambda: 0)
_MOST_VALUES = 120
_MOST_WORK = 2_000_000
_EQUALITY = (tree.Relation.EQUAL, tree.Relation.UNEQUAL)
_QUESTIONS = (tree.AskWhether, tree.AskWhich)
_EFFECTS = (notes.Write, notes.Speech, notes.Remark, tree.Roll, tree.Pick)


def _extreme(seed: int) -> Fallback:
    """Each roll is its highest, its lowest or anything, which reaches rare results sooner."""
    random = stream(seed)
    ways = _HIGHEST, _LOWEST, from_random(random)
    return lambda throw, label, subject: ways[int(3 * random())](throw, label, subject)


def _made_up() -> Iterator[tuple[Fallback, Chooser]]:
    """The highest dice, the lowest, and many others; each with its own way of answering."""
    for number, dice in enumerate(chain([_HIGHEST, _LOWEST], map(_extreme, range(_RANDOM_TRIES)))):

        def choose(question: Question, number: int = number) -> Pick:
            return Pick([*labelled(question.choices)][number % len(question.choices)])

        yield dice, choose


def refuse_untaken(machine: Machine, play: Play, shield: Shield) -> None:
    """Raises if it gives a modifier or a value to a label that no fall of the dice would roll."""
    one_offs, labelled_calls = list(play.one_offs), [it for it in play.calls if it.label]
    if not (one_offs or labelled_calls):
        return
    transaction = Transaction(machine, play, shield)
    picks: list[Roll] = []
    labels, work, succeeds = dict[str, None](), 0, False
    for (fallback, choose), as_typed in ((it, n) for it in _made_up() for n in (True, False)):
        dice = CommandDice(fallback, play.calls if as_typed else ())
        with suppress(PennonError):
            transaction.run(dice, CommandAnswers(play.answers if as_typed else (), choose))
            transaction.take_back()
            succeeds |= as_typed
        picks += [it for it in dice.rolls if it.picked]
        labels |= dict.fromkeys(it.label for it in dice.rolls)
        names = {name for it in dice.rolls for name in names_of_roll(it.label, it.subject)[:2]}
        one_offs = [it for it in one_offs if it in dice.unused_one_offs]
        labelled_calls = [it for it in labelled_calls if fold(it.label) not in names]
        if not (one_offs or labelled_calls) or (work := work + machine.work_done) > _MOST_WORK:
            break
    machine.begin()  # `why` must not tell of made-up dice.
    for pick in picks:
        if any(it.is_for(pick.label, pick.subject) for it in one_offs):
            raise unmodifiable(pick.label)
    left = [*(f"with {it}" for it in one_offs), *(f"rolled {it}" for it in labelled_calls)]
    if succeeds and left:
        title = f"however the dice fall, no roll of this command takes {listing(left, 'or')}"
        hint = f"it can roll {listing(labels)}" if labels else "it rolls no dice"
        raise problem(Code.NO_EFFECT, title, hint=hint)


def certain_refusal(transaction: Transaction) -> Refusal | None:
    """The refusal that it meets however the made-up dice fall, if any."""
    refusal = None
    for fallback, choose in _made_up():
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


class TargetNumber(NamedTuple):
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


def _need(verdicts: dict[Number, bool]) -> TargetNumber | None:
    runs = [(holds, [*values]) for holds, values in groupby(verdicts, verdicts.get)]
    if len(runs) != 2:
        return None
    return TargetNumber(runs[0][1][-1], False) if runs[0][0] else TargetNumber(runs[1][1][0], True)


def _gates_of_questions(program: Program) -> set[tree.Node]:
    """In `lead < 4 and ask ...` the test says whether to ask, and not whether a roll is good."""
    nodes = (node for routine in program.routines for node in walk(*routine.body))
    tests = (list(walk(node)) for node in nodes if isinstance(node, tree.And | tree.Or))
    return {it for test in tests if any(isinstance(it, _QUESTIONS) for it in test) for it in test}


def needed(
    transaction: Transaction, rolls: Sequence[Roll], answered: Sequence[Answered], throw: Throw
) -> TargetNumber | None:
    """For the roll that follows these. None unless one number parts passing from failing."""
    weights = None if throw.listed or throw.among else known_weights(throw)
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
