"""Blocks of statements. A form gives its lines, and the scope for the lines after it."""

import re

from conformance.generator.boards import march
from conformance.generator.conditions import give, spend_grit, take
from conformance.generator.expressions import (
    any_list,
    arguments,
    divisor,
    expression,
    message,
    narrowing,
    number,
    selection,
    truth,
    whole,
)
from conformance.generator.scope import ITEMS, RECORDS, Term, Type, block

VALUES = (Type.NUMBER, Type.NUMBER, Type.WHOLE, Type.TRUTH, Type.MOOD, Type.TEXT, Type.DICE)
ASSIGNED = (*VALUES, Type.NUMBER, Type.NUMBERS, Type.UNITS, Type.KIT, *RECORDS)
MOST_PIECES = 7
AS_A_NUMBER = {
    Type.NUMBER: "{0}",
    Type.WHOLE: "{0}",
    Type.TRUTH: "(1 if {0} else 0)",
    Type.MOOD: "(1 if {0} < wary else 0)",
    Type.TEXT: '(1 if {0} == "oak" else 0)',
    Type.DICE: "(1 if {0} == 1d4 else 0)",
    Type.NUMBERS: "(sum({0}) + first({0} + [0]))",
    Type.UNITS: "(length({0}) + first([u.hp for u in {0}] + [0]))",
    Type.UNIT: "{0}.hp",
    Type.HERO: "{0}.fame",
    Type.RUNE: "{0}.power",
    Type.GEAR: "({0}.uses + {0}.mark.power)",
    Type.KIT: "(length({0}) + sum([g.uses for g in {0}]))",
}


def statements(scope, most=3):
    """Some lines, and the scope after them."""
    lines = []
    for _ in range(scope.between(1, most)):
        more, scope = scope.one_of((*FORMS, *[march] * 8) if scope.board else FORMS)
        lines += more
    return lines, scope


def nested(heading, scope):
    return block(heading, statements(scope.but(nesting=scope.nesting - 1), 2)[0])


def target(scope, wanted):
    terms = [it for it in scope.terms(wanted) if it.assignable and it.type == wanted]
    return scope.pick(terms).code if terms else None


def let(scope):
    wanted, name = scope.pick([*ASSIGNED, Type.UNIT]), scope.fresh("v")
    declared = f": {wanted}" if wanted in (Type.MOOD, Type.UNITS) or scope.chance(0.3) else ""
    variable = Term(name, wanted, assignable=wanted != Type.UNIT)
    lines = [f"let {name}{declared} = {expression(scope, wanted)}"]
    return lines + trace(scope, variable), scope.knowing(variable)


def trace(scope, variable):
    """Stir a value into `battle.trace`, so that a wrong one shows in the state ever after."""
    if not scope.may_change:
        return []
    stirred = AS_A_NUMBER[variable.type].format(variable.code)
    return [f"battle.trace = floor(battle.trace * 7 + {stirred} * 12) % 997"]


def used(scope, place):
    """A change to a variable is refused unless something reads it."""
    name = re.split(r"\W", place)[0]
    is_variable = any(it.code == name and it.assignable for it in scope.variables)
    return [f"let _{scope.fresh('v')} = {name}"] if is_variable else []


def assign(scope):
    wanted = scope.pick(ASSIGNED)
    if not (place := target(scope, wanted)):
        return None
    value = number(scope) if wanted == Type.WHOLE and scope.risky() else expression(scope, wanted)
    return [f"{place} = {value}", *used(scope, place)], scope


def adjust(scope):
    wanted = scope.pick([Type.NUMBER, Type.NUMBER, Type.WHOLE])
    if not (place := target(scope, wanted)):
        return None
    changes = [f"{sign} {expression(scope, wanted)}" for sign in ("+=", "-=")]
    if wanted == Type.NUMBER and scope.chance(0.3):
        changes = [f"*= {scope.pick(['2', '0.5', '-1'])}", f"/= {divisor(scope, Type.WHOLE)}"]
    return [f"{place} {scope.pick(changes)}", *used(scope, place)], scope


def edit_list(scope):
    many, one = scope.pick(list(ITEMS.items()))
    if not (place := target(scope, many)):
        return None
    value = expression(scope, one)
    adding = f"if length({place}) < 5: add {value} to {place}"
    line = adding if scope.chance(0.6) else f"remove {value} from {place}"
    return [line, *used(scope, place)], scope


def assign_item(scope):
    """An item of a list, or some part of one."""
    many = scope.pick([Type.KIT, Type.KIT, Type.KIT, Type.NUMBERS, Type.UNITS])
    if not (items := target(scope, many)):
        return None
    index = scope.pick(["1", f"length({items})", f"abs({whole(scope)}) % length({items}) + 1"])
    item = Term(f"{items}[{index}]", ITEMS[many], assignable=True)
    parts = [it for it in scope.parts(item) if it.assignable] if many == Type.KIT else []
    place = scope.pick([item, *parts])
    sign = scope.pick(["=", "+=", "-="]) if place.type.fits(Type.NUMBER) else "="
    line = f"{place.code} {sign} {expression(scope, place.type)}"
    line = line if scope.risky() else f"if length({items}) > 0: {line}"
    return [line, *used(scope, items)], scope


def set_ward(scope):
    if not scope.may_change or scope.narrows_ward:
        return None
    value = "none" if scope.chance(0.4) else expression(scope, Type.UNIT)
    return block(f"if {truth(scope)}", [f"{expression(scope, Type.UNIT)}.ward = {value}"]), scope


def change_sides(scope):
    if not scope.may_change or scope.chance(0.7):
        return None
    return [f"{expression(scope, Type.UNIT)}.side = {expression(scope, Type.SIDE)}"], scope


def branch(scope):
    if not scope.nesting:
        return None
    lines = nested(f"if {truth(scope)}", scope)
    if scope.chance(0.25):
        lines += nested(f"else if {truth(scope)}", scope)
    if scope.chance(0.4):
        lines += nested("else", scope)
    return lines, scope


def narrowed_branch(scope):
    if not scope.nesting or not (found := narrowing(scope)):
        return None
    return nested(f"if {found[0]}", found[1]), scope


def loop(scope):
    if not scope.nesting:
        return None
    text, inner = selection(scope, any_list(scope))
    body = [*trace(scope, inner.variables[-1]), *statements(inner.but(nesting=0), 2)[0]]
    lines = block(f"for {text}", body)
    return ([*lines, "    stop"] if scope.may_stop and scope.chance(0.15) else lines), scope


def leave(scope):
    if not scope.may_stop or scope.chance(0.5):
        return None
    return [f"if {truth(scope)}: stop"], scope


def say(scope):
    return ([f"say {message(scope)}"], scope) if scope.may_change else None


def require(scope):
    if not scope.may_refuse or not scope.risky():
        return None
    return [requirement(scope)], scope


def requirement(scope):
    """One that holds more often than not."""
    quiet = scope.but(may_roll=False, depth=1)
    test = f"{truth(quiet)} or {number(quiet)} != {scope.between(2, 5)}"
    if scope.pieces() and scope.chance(0.5):
        test = f"{scope.pick(scope.pieces()).code}.hp > {scope.between(0, 6)}"
    return f"require {test}" + (f" else {message(quiet)}" if scope.chance(0.6) else "")


def call_step(scope):
    if not scope.may_change or not scope.steps:
        return None
    step = scope.pick(scope.steps)
    return [f"{step.name}({arguments(scope, step)})"], scope


def call_action(scope, action=None):
    """Asks `can` first. A risky rule asks about other arguments than it then gives."""
    if not scope.actions:
        return None
    action, plain = action or scope.pick(scope.actions), scope.but(may_roll=False, depth=0)
    names = [scope.fresh("v") for _ in action.parameters]
    values = [expression(scope.but(depth=1), it.type) for it in action.parameters]
    lines = [f"let {name} = {value}" for name, value in zip(names, values, strict=True)]
    asked = given = ", ".join(names)
    if scope.chance(0.4):
        lines, asked = [], arguments(plain, action)
        given = asked
    if scope.risky():
        given = arguments(plain, action)
    also = f" and {truth(plain)}" if scope.chance(0.2) else ""
    return [*lines, f"if can {action.name}({asked}){also}: {action.name}({given})"], scope


def first_that_can(scope, action):
    """The way that tactics choose a target."""
    victim = Term(scope.fresh("x"), Type.UNIT)
    inner = scope.knowing(victim).but(may_roll=False, depth=0)
    call = f"{action.name}({arguments(inner, action)})"
    order = f" by {number(inner)}" if scope.chance(0.6) else ""
    return block(f"for {victim.code} in all unit where can {call}{order}", [call, "stop"])


def make_piece(scope):
    if not scope.may_change or scope.chance(0.5):
        return None
    fields = f"side: {expression(scope, Type.SIDE)}, hp: {number(scope)}"
    making = scope.pick(
        [f"copy {expression(scope, Type.UNIT)}", f"create unit({fields})", f"create hero({fields})"]
    )
    name = '"new{battle.round}"' if scope.risky() else '"new{battle.made}"'
    made = Term(scope.fresh("v"), Type.UNIT)
    lines = ["battle.made += 1", f"let {made.code} = {making} as {name}"]
    lines += statements(scope.knowing(made).but(nesting=0), 1)[0] if scope.nesting else []
    return block(f"if length(all unit) < {MOST_PIECES}", lines), scope


def discard(scope):
    if not scope.may_change or scope.narrows_ward or scope.chance(0.6):
        return None
    name = scope.fresh("v")
    guard = truth(scope) if scope.risky() else f"length(all unit) > 3 and {name} in all unit"
    return [f"let {name} = {expression(scope, Type.UNIT)}", f"if {guard}: discard {name}"], scope


FORMS = (
    *(let, let, assign, assign, assign, adjust, adjust, adjust, edit_list, set_ward, change_sides),
    *(branch, branch, narrowed_branch, loop, leave, say, require),
    *(call_step, call_step, call_action, make_piece, discard),
    *(assign_item, assign_item, edit_list, give, give, give, take, spend_grit),
)
