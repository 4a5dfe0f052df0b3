"""Lowers the making and discarding of pieces: where each goes, and what must be told of it.

A new piece is written to without the journal: to undo its coming is to take it off the list.
"""

from collections import defaultdict

from ..program import tree
from ..program.declarations import Kind
from ..program.effects import ROSTER
from ..program.types import ListOf, PieceOf, Type, holds_pieces
from .helpers import Code, call, equal, has_left, is_among, is_some, length, less, list_of, plus
from .layout import (
    ARMED,
    ARRIVALS,
    BATTLE,
    DEPARTED,
    HOLDING,
    KIND,
    NAME,
    ORDER,
    ORIGIN,
    SPENT,
    STANDING,
    VERDICT_WORK,
)
from .limit_checks import kept
from .operations import NO, NOTHING, YES, After, Either, Literal, Load, Select, Value, apply
from .primitives import Primitive, Service
from .scope import Scope
from pennon.grammar import limits
from pennon.grammar.nodes import Moment


def line_up(code: Code, pieces: Value) -> None:
    """Changes who is in the battle."""
    code.do(Service.LINE_UP, pieces)
    code.charge(20, for_each=pieces)
    code.charge(5 * len(code.layout.rosters))
    code.put(BATTLE, VERDICT_WORK, NOTHING)
    if code.program.board:
        code.put(BATTLE, STANDING, NOTHING)
    for watch in code.layout.watches:
        if ROSTER in watch.shared:
            code.do(Primitive.ENQUEUE, watch.queue, NOTHING)


# Fields whose names are known only in play


def _fields_by_name(code: Code) -> list[str]:
    """Those that the game's own conditions change come first, and so are found soonest."""
    lines = (it for each in code.program.conditions.values() for it in each.lines.values())
    likely = [line.field for its_lines in lines for line in its_lines]
    stored = (it for kind in code.program.all_kinds for it in kind.stored if not it.built_in)
    return list(dict.fromkeys([*likely, *(it.name for it in stored)]))


def read_field(code: Code, piece: Value, name: Value) -> None:
    """Gives none if the piece has no such field."""
    for field in _fields_by_name(code):
        with code.when(equal(name, Literal(field))):
            code.leave(Load(piece, code.layout.fields[field]))


def write_field(code: Code, piece: Value, name: Value, value: Value, cause: Value) -> None:
    for field in _fields_by_name(code):
        with code.when(equal(name, Literal(field))):
            code.store(piece, field, value, cause)
            code.leave()


# Arriving


def create(scope: Scope, node: tree.Create) -> Value:
    code = Code(scope)
    values = [code.let(kept(scope, it)) for it in node.values]
    piece = code.let(apply(Service.NEW_PIECE, Literal(node.kind), scope.value(node.name), NOTHING))
    for field, value in zip(node.fields, values, strict=True):
        code.put(piece, scope.layout.fields[field.name], value)
    if scope.in_example:  # Its pieces stand in the order they are given.
        code.run(_enter, piece, length(code.pieces))
    else:
        code.run(join_side, piece)
    return After(code.steps, piece)


def join_side(code: Code, piece: Value) -> None:
    """A new piece goes last on its side; or, if it is the first, after the sides before its own."""
    side = code.layout.fields["side"]
    own = code.let(Load(Load(piece, side), ORDER))
    count, last_mate, last_earlier = (code.let(Literal(0)) for _ in range(3))
    with code.each(code.pieces) as other:
        code.assign(count, plus(count, 1))
        theirs = code.let(Load(Load(other, side), ORDER))
        with code.when(equal(theirs, own)):
            code.assign(last_mate, count)
        with code.when(less(theirs, own)):
            code.assign(last_earlier, count)
    code.run(_enter, piece, Select(equal(last_mate, Literal(0)), last_earlier, last_mate))


def copy(code: Code, original: Value, name: Value) -> None:
    with code.when(has_left(original)):
        code.do(Primitive.FAIL_ABSENT, original)
    piece = code.let(apply(Service.NEW_PIECE, Load(original, KIND), name, original))
    for slot in code.layout.piece_fields.values():
        if slot != NAME:
            code.put(piece, slot, Load(original, slot))
    for memory in code.layout.memories.values():
        with code.when(equal(Load(original, memory), Literal(SPENT))):
            code.put(piece, memory, Literal(SPENT))
    code.run(_enter, piece, call(_end_of_family, original))
    code.leave(piece)


def _end_of_family(code: Code, original: Value) -> None:
    """A copy goes after its original, all earlier copies, and the copies of those."""
    end, are_family = code.let(Literal(0)), code.new_list()
    first = code.let(Load(apply(Primitive.PART, code.pieces, Literal(0)), ORDER))
    with code.each(code.pieces) as other:
        origin = code.let(Load(other, ORIGIN))
        is_family = code.let(
            Either([apply(Primitive.SAME, it, original) for it in (other, origin)])
        )
        with code.when(is_some(origin), apply(Primitive.NOT, is_family)):
            at = code.let(apply(Primitive.SUBTRACT, Load(origin, ORDER), first))
            with code.when(less(Literal(-1), at), less(at, length(are_family))):
                code.assign(is_family, apply(Primitive.PART, are_family, at))
        code.append(are_family, is_family)
        with code.when(is_family):
            code.assign(end, length(are_family))
    code.leave(end)


def _enter(code: Code, piece: Value, after: Value) -> None:
    code.do(Service.CHECK_NEW_NAME, Load(piece, NAME))
    with code.unless(less(length(code.pieces), Literal(limits.PIECES))):
        code.fail(Literal(f"this is past the limit of {limits.PIECES:,} pieces"))
    code.run(line_up, apply(Primitive.INSERT, code.pieces, after, piece))
    code.append(ARRIVALS, piece)
    code.run(meet_the_rules, list_of(piece))


def meet_the_rules(code: Code, pieces: Value) -> None:
    """A trigger whose condition is already true when it meets a piece does not fire."""
    with code.each(pieces) as piece:
        code.do(Service.WORK_OUT_DEFAULTS, piece)
        for watch in code.layout.requires:
            with code.when(is_among(piece, watch.kind.family)):
                code.do(Primitive.ENQUEUE, watch.queue, piece)
    for watch in code.layout.triggers:
        assert watch.trigger
        memory = code.layout.memories[watch.trigger.name]
        with code.each(pieces) as piece, code.unless(equal(Load(piece, memory), Literal(SPENT))):
            with code.when(code.look(watch.routine, piece)):
                with code.when(equal(Load(piece, memory), Literal(ARMED))):  # They are strangers.
                    code.put(piece, memory, Literal(SPENT if watch.trigger.once else HOLDING))
                    code.tell(Service.TELL_ALREADY_TRUE, Literal(watch.trigger), piece)
            with code.otherwise():
                code.put(piece, memory, Literal(ARMED))


def fire_at(code: Code, moment: Moment) -> None:
    """Runs the triggers of a moment, each for every piece of its kind."""
    for trigger in code.program.triggers:
        if trigger.moment is moment:
            with code.each(code.layout.rosters[trigger.kind]) as piece:
                mark = code.let(code.scope.mark())
                code.evaluate(trigger.routine, piece)
                subject = [piece] if trigger.routine.parameters else []
                code.steps += code.scope.note(trigger.routine, mark, subject)


# Leaving


def discard(code: Code, piece: Value, cause: Value) -> None:
    with code.unless(has_left(piece)):
        code.run(line_up, apply(Primitive.WITHOUT, code.pieces, piece))
        code.append(DEPARTED, cause)
        code.run(_clear_fields, NO)


def sweep(code: Code) -> None:
    """By the end of an action, no field may hold a piece that has left."""
    code.run(_clear_fields, YES)
    code.do(Primitive.CLEAR, DEPARTED)


def _clear_fields(code: Code, must: Value) -> None:
    """A field that cannot do without its piece is left as it is, unless it `must` be cleared."""
    code.charge(8, for_each=code.pieces)
    alike: dict[tuple[tuple[str, Type], ...], list[Kind]] = defaultdict(list)
    for kind in code.program.all_kinds:
        holders = (it for it in kind.stored if holds_pieces(it.declared) and not it.built_in)
        alike[tuple((it.name, it.declared) for it in holders)].append(kind)
    alike.pop((), None)
    with code.each(code.everyone) as piece:
        for fields, kinds in alike.items():
            with code.when(is_among(piece, kinds)):
                for name, type_ in fields:
                    _clear_field(code, piece, name, type_, must)


def _clear_field(code: Code, piece: Value, name: str, type_: Type, must: Value) -> None:
    old = code.let(Load(piece, code.layout.fields[name]))
    cause = apply(Primitive.LAST, DEPARTED)
    if not isinstance(type_, PieceOf):
        new = _without_departed(code, old, type_)
        with code.unless(equal(new, old)):
            code.store(piece, name, new, cause)
    elif type_.optional:
        with code.when(is_some(old), has_left(old)):
            code.store(piece, name, NOTHING, cause)
    else:
        with code.when(must, has_left(old)):
            code.fail(apply(Service.SHORT_TEXT, old, Literal(f" is still the `{name}` of "), piece))


def _without_departed(code: Code, items: Value, type_: Type) -> Value:
    assert isinstance(type_, ListOf)
    rest = code.new_list()
    with code.each(items) as item:
        if isinstance(type_.item, ListOf):
            code.append(rest, _without_departed(code, item, type_.item))
        else:
            with code.when(Either([apply(Primitive.SAME, item, NOTHING), _is_here(item)])):
                code.append(rest, item)
    return code.let(apply(Primitive.FINISH, rest))


def _is_here(piece: Value) -> Value:
    return apply(Primitive.NOT, has_left(piece))
