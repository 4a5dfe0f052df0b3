"""Lowers one play-out of a search: a deal of the secrets, a first move, and a walk down the tree.

Where the tree ends, the battle is played on as in any simulation. The tree itself is the native
engine's, in `wasm/runtime/search_tree.py`. It knows a position only by what `_observe` shows it.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from ..program import sequence as turn
from ..program.declarations import Field, Kind
from ..program.guessing import made_afresh
from ..program.sequence import Phase, Stage
from . import choosing, turns
from .helpers import Code, call, equal, is_among, is_some, length, less, list_of, parts, plus
from .layout import BATTLE, NAME, TERRAIN, VERDICT
from .operations import NO, NOTHING, Both, Break, Either, Literal, Load, Select, Value, apply
from .primitives import Primitive, Service
from .turn_state import get, is_under_way, negation, put_stage, same, sequence_of, side_of

_DEEPEST = 200  # Decisions.
# A position is only played out until it has had so many visits. It takes many to improve on the
# game's own choice, and trials before then would only add noise.
_VISITS_TO_GROW, _VISITS_TO_DOUBT = 3, 12
_IS_IN_TREE = apply(Service.IS_IN_TREE)


def descend(code: Code, _: Value, given: Value) -> None:
    """It is given the side that searches, and a list of the move to begin with, if there is one."""
    viewer, firsts = (code.let(it) for it in parts(given, 2))
    _deal(code, viewer)
    code.do(Service.ENTER_TREE, viewer)
    made, has_passed = code.let(Literal(0)), code.let(NO)
    first_round = code.let(get(code, turn.ROUND))

    def make(move: Value) -> None:
        is_pass = [negation(is_some(move)), is_some(get(code, turn.SIDE))]
        code.assign(has_passed, Either([has_passed, Both(is_pass)]))
        code.assign(made, plus(made, 1))
        code.refill()
        code.run(choosing.make, move)
        code.refill()

    goes_on = negation(turns.is_decided(code))
    with code.each(firsts) as first, code.when(goes_on):
        make(first)
    delay = code.let(Select(goes_on, Literal(1), Literal(0)))  # So it takes a win in hand.
    with code.repeat_while(Both([_IS_IN_TREE, less(made, Literal(_DEEPEST)), goes_on])):
        move = code.let(call(_decide, viewer))
        with code.unless(_IS_IN_TREE):
            code.steps.append(Break())
        make(move)
    rounds = apply(Primitive.SUBTRACT, get(code, turn.ROUND), first_round)
    code.do(Service.LEAVE_TREE, apply(Primitive.ADD, delay, apply(Primitive.ABS, rounds)))
    if not code.program.plays_by_sequence:
        # The tactic would give back what was passed up, so it takes over only in the next round.
        last = code.let(get(code, turn.ROUND))
        with code.repeat_while(Both([has_passed, equal(get(code, turn.ROUND), last), goes_on])):
            make(code.let(call(choosing.choose, made)))
        if not code.layout.has_use_for_turns:
            put_stage(code, Stage.OFF)
    with code.unless(goes_on):
        code.do(Service.DECIDE, Load(BATTLE, VERDICT))


def conclude(code: Code, _: Value, rounds: Value) -> None:
    """Tells the tree how the battle ended, and gives its worth to the side that searches."""
    sides = length(code.layout.rosters[code.program.side])
    code.leave(apply(Service.BACK_UP, Load(BATTLE, VERDICT), rounds, sides))


def _decide(code: Code, viewer: Value) -> None:
    """The tree's move. If the tree ends here, there is none."""
    side = get(code, turn.SIDE)
    for phase in (it for it in sequence_of(code).phases if it.actions):
        with code.when(is_under_way(code, phase), is_some(side)):
            code.run(_observe, viewer)
            visits = _VISITS_TO_DOUBT if choosing.advisers(code, phase) else _VISITS_TO_GROW
            with code.when(apply(Service.VISIT, Literal(visits))):
                code.leave(_selected(code, phase, side))
            code.leave()
    code.leave(call(choosing.choose, Literal(0)))


def _selected(code: Code, phase: Phase, side: Value) -> Value:
    options = choosing.listed_moves(code, phase)
    if not phase.must:
        code.assign(options, apply(Primitive.JOIN, options, list_of(NOTHING)))
    return apply(Service.SELECT, side, options, call(choosing.advised, phase))


def answer(code: Code, asked: Value, choices: Value, default: Value) -> None:
    """To a question, which within the tree is a decision like any other."""
    with code.when(_IS_IN_TREE, less(Literal(1), length(choices))):
        code.run(_observe, apply(Service.VIEWER))
        code.do(Service.OBSERVE, list_of(asked, choices, default))
        with code.when(apply(Service.VISIT, Literal(_VISITS_TO_GROW))):
            code.leave(apply(Service.SELECT, side_of(code, asked), choices, list_of(default)))
    code.leave(default)


# What a side may know


def _secrets(code: Code) -> list[tuple[Kind, Field]]:
    every = ((kind, it) for kind in code.program.all_kinds for it in kind.stored if it.secret)
    return [(kind, it) for kind, it in every if not (kind.parent and it.name in kind.parent.fields)]


def guess(code: Code, name: str) -> None:
    """An item for a secret list that is not dealt."""
    code.leave(code.scope.value(made_afresh(code.program)[name]))


@contextmanager
def _each_hidden(code: Code, kind: Kind, viewer: Value) -> Iterator[Value]:
    with code.each(code.layout.rosters[kind]) as it, code.unless(same(side_of(code, it), viewer)):
        yield it


def _deal(code: Code, viewer: Value) -> None:
    """Afresh, among the lists of each type that the side cannot see."""
    fields, fresh = code.layout.fields, made_afresh(code.program)
    types = dict.fromkeys(it.declared for _, it in _secrets(code))
    for type_ in types:
        holders = [(kind, it.name) for kind, it in _secrets(code) if it.declared == type_]
        pool, dealt = code.new_list(), code.let(Literal(0))
        for kind, name in (it for it in holders if it[1] not in fresh):
            with _each_hidden(code, kind, viewer) as it, code.each(Load(it, fields[name])) as item:
                code.append(pool, item)
        code.do(Service.SHUFFLE, pool)
        for kind, name in holders:
            with _each_hidden(code, kind, viewer) as it:
                hand = code.new_list()
                with code.each(Load(it, fields[name])):
                    if name in fresh:
                        code.append(hand, call(guess, name))
                    else:
                        code.append(hand, apply(Primitive.PART, pool, dealt))
                        code.assign(dealt, plus(dealt, 1))
                code.store(it, name, apply(Primitive.FINISH, hand), NOTHING)


def _observe(code: Code, viewer: Value) -> None:
    """All that can change. The round counts only if a rule reads it, so that positions recur."""
    layout = code.layout
    secrets = {it.name: kind for kind, it in _secrets(code)}
    unread = {turn.FIRST_ROUND, *({turn.ROUND} - layout.read_by_rules)}
    for name in (it for it in layout.turn_fields if it not in unread):
        code.do(Service.OBSERVE, get(code, name))
    if (place := code.program.place) and any(it.name in layout.written for it in place.stored):
        code.do(Service.OBSERVE, Load(BATTLE, TERRAIN))
    with code.each(code.everyone) as piece:
        code.do(Service.OBSERVE, Load(piece, NAME))
        for name in sorted(layout.written & {*layout.piece_fields}):
            value: Value = Load(piece, layout.fields[name])
            if kind := secrets.get(name):
                is_hidden = [
                    is_among(piece, kind.family),
                    negation(same(side_of(code, piece), viewer)),
                ]
                value = Select(Both(is_hidden), length(value), value)
            code.do(Service.OBSERVE, value)
