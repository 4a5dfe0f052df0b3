"""Finds a side's options at a decision or a question, as that side can know them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import nullcontext, suppress
from dataclasses import replace
from functools import partial
from math import sqrt

from ...battle.commands.labels import labelled
from ...battle.commands.types import Play
from ...battle.session.answers import Answered, CommandAnswers, Pick, keeping
from ...battle.session.dice import CommandDice, from_seeds, reusing, seeded
from ...battle.session.moves import Move
from ...battle.session.transaction import Transaction, side_of_first
from ...compiler.program.secrets import secrets_in
from ...engine.backends.wasm.codec import DoesNotFit
from ...engine.backends.wasm.runtime.search_tree import WIN
from ...engine.runtime import turns
from ...engine.runtime.machine import Machine
from ...engine.runtime.snapshot import Snapshot, detached
from ...values.dice import Roll
from ...values.questions import Question
from ..idle_moves import may_change_anything
from .knowledge import as_dealt, as_known_to, own_secrets
from .ranking import Option, Search
from .samples import Sample
from pennon.grammar.diagnostics import Code, PennonError, problem
from pennon.grammar.text import fold

_SAMPLES, _MOST_DEALS = 32, 500  # Of the ways that a command may turn out.
_DOUBT = 8  # Of a lead over the game's own choice, where there have been few play-outs.
_A_TRIFLE, _WON = WIN / 500, WIN * 0.9

Supplies = Callable[[int], tuple[CommandDice, CommandAnswers | None]]  # For each of those ways.


def moves_in_turn(machine: Machine) -> list[Move | None]:
    """Those of the present phase that can be listed. None is `done`."""
    turn = turns.turn_of(machine)
    assert turn
    moves = turns.in_turn(machine, turn.phase)
    return [*moves] if turn.phase.must and moves else [*moves, None]


def usual_moves(machine: Machine, seed: int) -> list[Move | None]:
    """The game's own choice, if it has one."""
    turn = turns.turn_of(machine)
    assert turn
    machine.dice = seeded(seed, "usual")
    return turns.advised_moves(machine, turn.phase)


def option_for(move: Move | None, start: Snapshot, is_usual: bool = False) -> Option:
    return Option([start], (move and (move.action.name, *detached(move.arguments)),), is_usual)


def _is_worth_a_change(best: Sample, usual: Sample) -> bool:
    """Not by chance, which would make whims; and not by a trifle, unless that is a quicker win."""
    matters = best.mean - usual.mean > _A_TRIFLE or best.mean > _WON
    return matters and best.is_better(usual, 1 + _DOUBT / sqrt(max(1, best.count)))


def _in_order_of_choice(ranked: list[Option]) -> list[Option]:
    usual = [
        it for it in ranked if it.is_usual and not _is_worth_a_change(ranked[0].sample, it.sample)
    ]
    return [it for it in (*usual, *ranked) if it.sample.count]


def best_move(machine: Machine, search: Search, seed: int, made: int) -> Move | None:
    """For whoever is to act. With no choice, or no play-out that works, it plays as usual."""
    side, usual = turns.side_to_act(machine), usual_moves(machine, seed)
    assert side
    search.footsteps.note(machine)
    if len(moves := dict.fromkeys([*moves_in_turn(machine), *usual])) > 1:
        known, passes = as_known_to(side, machine), list[Option]()
        options = {option_for(it, known, it in usual): it for it in moves}
        with suppress(DoesNotFit):
            for option in _in_order_of_choice(search.rank(machine.program, side, [*options], seed)):
                move = options[option]
                if not (option.is_usual or may_change_anything(machine, move)):
                    if None not in moves:  # It is a `must`, so this ends the turn.
                        passes.append(option)
                elif not search.footsteps.are_retraced_by(machine, move):
                    is_worse = passes and _is_worth_a_change(passes[0].sample, option.sample)
                    return options[passes[0]] if is_worse else move
    machine.dice = seeded(seed, "usual")
    return turns.chosen_move(machine, made)


def option_after(
    machine: Machine, side: str, transaction: Transaction, supplies: Supplies, rolls_so_far: int = 0
) -> Option:
    """From some of the ways that a command turns out; or the only one, if nothing is uncertain.

    A deal in which the command fails is one that the side can rule out.
    """
    starts, has_secrets = list[Snapshot](), bool(secrets_in(machine.program).fields)
    for n in range(_MOST_DEALS):
        dice, answers = supplies(n)
        with as_dealt(machine, side, n), suppress(PennonError) if has_secrets else nullcontext():
            transaction.run(dice, answers)
            starts.append(machine.snapshot())
            transaction.take_back()
        if len(starts) == _SAMPLES or not (has_secrets or len(dice.rolls) > rolls_so_far):
            break
    return Option(starts)


def best_answer(
    machine: Machine,
    side: str,
    play: Play,
    so_far: tuple[Sequence[Roll], Sequence[Answered]],
    question: Question,
    search: Search,
    seed: int,
) -> str:
    """The label of a choice. The machine stands as it did before the command that asks.

    What that has drawn in secret is drawn again, until the side holds what it really does.
    """
    rolls, answered = so_far
    transaction = Transaction(machine, replace(play, calls=(), answers=()))
    choices, options = labelled(question.choices), dict[Option, str]()
    default = next(label for label, it in choices.items() if it == question.default)
    seen = [it for it in rolls if not secrets_in(machine.program).takes_roll(it.label)]
    held: list[object] = []

    def supplies(label: str, kept: Sequence[Roll], n: int) -> tuple[CommandDice, CommandAnswers]:
        once = iter([Pick(label)])

        def choose(_: Question) -> Pick | None:
            if pick := next(once, None):
                held.append(own_secrets(machine, side))
                if held[-1] != held[0]:
                    raise problem(Code.CANCELLED, "this is not how the draw fell")
            return pick

        dice = CommandDice(reusing(kept, from_seeds(seed, n)))
        return dice, CommandAnswers((), keeping(answered, choose))

    with suppress(PennonError):  # This is only to learn what it holds.
        transaction.run(*supplies(default, rolls, 0))
        transaction.take_back()
    for label in choices if len(choices) > 1 else ():
        with suppress(PennonError):  # If it is the answer, the command will report that.
            option = option_after(
                machine, side, transaction, partial(supplies, label, seen), len(seen)
            )
            option.is_usual, options[option] = label == default, label
    with suppress(DoesNotFit):
        ranked = search.rank(machine.program, side, [*options], seed) if options else []
        return next(map(options.__getitem__, _in_order_of_choice(ranked)), default)
    return default


def side_asked(machine: Machine, question: Question) -> str | None:
    asked = machine.by_key.get(fold(question.asked)) or machine.side_named(question.asked)
    side = side_of_first(machine, (asked,))
    return side.name if side else None
