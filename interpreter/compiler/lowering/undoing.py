"""Lowers the undoing of ended conditions: each field becomes what it would have been without them.

No undoing breaks a kind's requirement, which would refuse every command from then on. It waits
until it can be made; or, if what the condition lent has been spent, it goes as far as it may.
"""

from collections import defaultdict
from typing import NamedTuple

from ...values.conditions import ActiveCondition, Alteration, Modification, Modifier
from ..program.declarations import Condition, ConditionLine, Kind
from ..program.effects import Effects, Read
from .helpers import Code, call, equal, is_among, is_some, length, less, list_of, named, parts, plus
from .layout import JOURNAL, KIND, Layout
from .operations import NO, YES, Both, Either, Literal, Load, Otherwise, Select, Value, apply
from .pieces import read_field, write_field
from .primitives import Primitive, Service


class _Link(NamedTuple):
    """A modification, in the chain of all that a piece's conditions have made.

    `place`, `name` and `is_over` are of the condition that made it.
    """

    number: Value
    place: Value
    name: Value
    is_over: Value
    field: Value
    made: Value


def _link(value: Value) -> _Link:
    return _Link(*parts(value, len(_Link._fields)))


def is_over(name: Value) -> Value:
    return equal(apply(Primitive.WEARING_OFF, name), name)


def worn_off(code: Code, piece: Value, held: Value, cause: Value) -> Value:
    """Undoes all that it can of the conditions that are over, and gives what is then held."""
    usual = call(_wear_off, piece, held, cause)
    if not code.scope.traced:
        return usual
    old = apply(Service.WEAR_OFF_AS_IN_RELEASE_1, piece, held, cause)
    return Select(apply(Service.IS_RELEASE_1), old, usual)


def _wear_off(code: Code, piece: Value, held: Value, cause: Value) -> None:
    links, ending, place = code.new_list(), code.new_list(), code.let(Literal(0))
    with code.each(held) as condition:
        name, _, modifications = parts(condition, 3)
        with code.each(modifications) as made:
            (field,) = parts(parts(made, 1)[0], 1)
            link = code.let(list_of(*_Link(length(links), place, name, is_over(name), field, made)))
            code.append(links, link)
            with code.when(_link(link).is_over):
                code.append(ending, link)
        code.assign(place, plus(place, 1))
    last_first = apply(Primitive.REVERSED, apply(Primitive.FINISH, ending))
    chain = code.let(call(_undo_all, piece, apply(Primitive.FINISH, links), last_first, cause))
    left, place = code.new_list(), code.let(Literal(0))
    with code.each(held) as condition:
        (name, end), its_own = parts(condition, 2), code.new_list()
        with code.each(chain) as link, code.when(equal(_link(link).place, place)):
            code.append(its_own, _link(link).made)
        lasts = apply(Primitive.NOT, is_over(name))
        with code.when(Either([apply(Primitive.HAS_ITEMS, its_own), lasts])):
            code.append(left, named(ActiveCondition, name, end, apply(Primitive.FINISH, its_own)))
        code.assign(place, plus(place, 1))
    code.leave(apply(Primitive.FINISH, left))


def _undo_all(code: Code, piece: Value, links: Value, ending: Value, cause: Value) -> None:
    """Gives the chain that is left."""
    chain = code.let(links)
    # Together first, since a requirement may hold between two of the fields.
    rest = code.let(call(_undo_if_lawful, piece, chain, ending, cause))
    with code.when(is_some(rest)):
        code.leave(rest)
    with code.each(ending) as link:
        code.assign(rest, call(_undo_if_lawful, piece, chain, list_of(link), cause))
        with code.when(is_some(rest)):
            code.assign(chain, rest)
        with code.otherwise(), code.when(call(_is_spent, piece, chain, _link(link).field)):
            code.run(_go_part_way, piece, chain, link, cause)
            code.assign(chain, apply(Primitive.WITHOUT, chain, link))
    code.leave(chain)


# A field without one modification


def _suited(piece: Value, field: Value, value: Value, otherwise: Value) -> Value:
    return Otherwise(apply(Primitive.SUITED, Load(piece, KIND), field, value), otherwise)


def _undo(code: Code, piece: Value, chain: Value, undone: Value, cause: Value) -> None:
    """Gives the field's value without a link; and the chain, with those after it made again."""
    ending = _link(undone)
    now, rest = code.let(call(read_field, piece, ending.field)), code.new_list()
    onto, old = map(code.let, parts(ending.made, 3)[1:])

    def carried(new: Value) -> Value:
        value = apply(Primitive.CARRIED, ending.made, old, new, onto)
        return _suited(piece, ending.field, value, new)

    with code.each(apply(Primitive.WITHOUT, chain, undone)) as other:
        link = _link(other)
        with code.when(less(ending.number, link.number), equal(link.field, ending.field)):
            _, was, after = parts(link.made, 3)
            before = code.let(carried(was))
            code.assign(old, after)
            with code.unless(equal(before, was)):
                again = call(_made_again, piece, other, before, cause)
                code.assign(other, list_of(*link._replace(made=again)))
            code.assign(onto, after)  # Of the link as it now is.
        code.append(rest, other)
    code.leave(list_of(carried(now), apply(Primitive.FINISH, rest)))


def _lines_to_rework(layout: Layout, condition: Condition) -> dict[ConditionLine, list[Kind]]:
    """Those that are alone in changing their field, and are like `ac = max(ac, 16)`."""
    found, effects = defaultdict(list), layout.effects
    for kind, lines in condition.lines.items():
        for line in lines:
            is_alone = sum(it.field == line.field for it in lines) == 1
            reads_it = Read(line.field, line.operand.parameters[0]) in effects.reads(line.operand)
            if is_alone and reads_it and not effects.of_routine(line.operand) & Effects.NOTICEABLE:
                found[line].append(kind)
    return found


def _made_again(code: Code, piece: Value, later: Value, before: Value, cause: Value) -> None:
    link = _link(later)
    modifier = code.let(parts(link.made, 1)[0])
    for condition in code.program.conditions.values():
        for line, kinds in _lines_to_rework(code.layout, condition).items():
            name, field = Literal(condition.name), Literal(line.field)
            is_its_line = Both([equal(link.name, name), equal(link.field, field)])
            with code.when(is_its_line, is_among(piece, kinds)):
                code.store(piece, line.field, before, cause)
                with code.attempt():
                    operand = code.evaluate(line.operand, piece)
                    divides = Literal(line.alteration is Alteration.DIVIDE)
                    with code.unless(Both([divides, equal(operand, Literal(0))])):
                        anew = named(Modifier, field, Literal(line.alteration), operand)
                        code.assign(modifier, anew)
    after = _suited(piece, link.field, apply(Primitive.MODIFY, modifier, before), before)
    code.leave(named(Modification, modifier, before, after))


# Requirements


def _undo_if_lawful(code: Code, piece: Value, links: Value, ending: Value, cause: Value) -> None:
    """Gives the chain that is left; or none, with the piece and the journal as they were."""
    mark = code.let(Literal(0) if code.scope.simulating else length(JOURNAL))
    chain, met, olds = code.let(links), code.let(Literal(())), code.new_list()
    with code.each(ending) as link:
        field = _link(link).field
        code.assign(met, apply(Primitive.JOIN, met, call(tests_met, piece, field)))
        code.append(olds, list_of(field, call(read_field, piece, field)))
    with code.each(ending) as link:
        value, rest = parts(code.let(call(_undo, piece, chain, link, cause)), 2)
        code.run(write_field, piece, _link(link).field, value, cause)
        code.assign(chain, rest)
    with code.when(call(are_met, met)):
        code.leave(chain)
    with code.each(olds) as old:
        field, value = parts(old, 2)
        code.run(write_field, piece, field, value, cause)
    if not code.scope.simulating:
        code.do(Service.FORGET_WRITES, mark)


def _is_one_of(field: Value, names: frozenset[str]) -> Value:
    return Either([equal(field, Literal(name)) for name in sorted(names)]) if names else NO


def _is_spent(code: Code, piece: Value, chain: Value, field: Value) -> None:
    """Something else has changed the field, and no condition that is yet to end is in the way."""
    last = code.let(NO)
    with code.each(chain) as each:
        link = _link(each)
        with code.when(equal(link.field, field)):
            code.assign(last, parts(link.made, 3)[2])
        with code.unless(link.is_over):
            for names in dict.fromkeys(it.own | it.shared for it in code.layout.requires):
                with code.when(_is_one_of(field, names), _is_one_of(link.field, names)):
                    code.leave(NO)
    code.leave(apply(Primitive.UNEQUAL, call(read_field, piece, field), last))


def _go_part_way(code: Code, piece: Value, chain: Value, link: Value, cause: Value) -> None:
    """A number goes to the last whole number that is lawful. Anything else stays."""
    field = _link(link).field
    now = code.let(call(read_field, piece, field))
    wanted = code.let(parts(call(_undo, piece, chain, link, cause), 1)[0])
    with code.when(apply(Primitive.IS_NUMBER, now)):
        good, bad, met = code.let(now), code.let(wanted), code.let(call(tests_met, piece, field))
        low, high = (apply(it, list_of(good, bad)) for it in (Primitive.LOWEST, Primitive.HIGHEST))
        twice = apply(Primitive.FLOOR, apply(Primitive.ADD, good, bad))
        half_way = apply(Primitive.FLOOR_DIVIDE, twice, Literal(2))
        between = apply(Primitive.HIGHEST, list_of(half_way, plus(apply(Primitive.FLOOR, low), 1)))
        with code.repeat_while(less(between, high)):
            middle = code.let(between)
            code.run(write_field, piece, field, middle, cause)
            with code.when(call(are_met, met)):
                code.assign(good, middle)
            with code.otherwise():
                code.assign(bad, middle)
        code.run(write_field, piece, field, good, cause)
    code.tell(Service.TELL_STOPPED, piece, field, now, wanted)


def tests_met(code: Code, piece: Value, field: Value) -> None:
    """The requirements that hold, of those that the field bears on: each a number and a piece."""
    met = code.new_list()
    for number, watch in enumerate(code.layout.requires):
        is_its_own = Both([_is_one_of(field, watch.own), is_among(piece, watch.kind.family)])
        alone = Select(is_its_own, list_of(piece), Literal(()))
        concerned = Select(_is_one_of(field, watch.shared), code.layout.rosters[watch.kind], alone)
        with code.each(concerned) as each, code.when(call(_meets, Literal(number), each)):
            code.append(met, list_of(Literal(number), each))
    code.leave(apply(Primitive.FINISH, met))


def are_met(code: Code, tests: Value) -> None:
    with code.each(tests) as test, code.unless(call(_meets, *parts(test, 2))):
        code.leave(NO)
    code.leave(YES)


def _meets(code: Code, which: Value, piece: Value) -> None:
    """One that cannot be worked out is not met."""
    is_met = code.let(NO)
    with code.attempt():
        for number, watch in enumerate(code.layout.requires):
            with code.when(equal(which, Literal(number))):
                code.assign(is_met, code.evaluate(watch.routine.test_alone, piece))
    code.leave(is_met)
