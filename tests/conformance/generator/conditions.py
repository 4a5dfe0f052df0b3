"""Clocks, conditions, and the statements that give and take them."""

from conformance.generator.expressions import (
    condition_name,
    divisor,
    expression,
    holder,
    number,
    truth,
    whole,
)
from conformance.generator.scope import Term, Type, block

CHANGED = (Type.NUMBER, Type.WHOLE, Type.TRUTH, Type.MOOD, Type.TEXT, Type.DICE)
HOLDERS = (Type.UNIT, Type.HERO, Type.SIDE, Type.BATTLE)


def clocks(scope):
    """The second may run at any pace, and backwards."""
    paces = ["battle.round / 2 + battle.made", "-sum([u.hp for u in all unit]) / 4"]
    pace = scope.pick([*paces, number(scope.but(risk=0))])
    return ["clock round, rounds = battle.round", f"clock beat = {pace}"]


def condition(scope, name):
    """Its lines, and what a house rule might change in it.

    Some fields are favoured, so that conditions often change the same one.
    """
    fields = [
        it for it in scope.fields if it.assignable and it.owner in HOLDERS and it.type in CHANGED
    ]
    fields += [it for it in fields if it.name in ("aim", "blow", "supplies")] * 3
    chosen = list(dict.fromkeys(scope.pick(fields) for _ in range(scope.pick([0, 1, 2, 3, 4, 4]))))
    lines = [_line(scope, field) for field in chosen]
    if scope.chance(0.3):
        lines.append("grit += 2")
    changes = ["grit += 1"] if not lines else [f"remove {lines[0].split()[0]}"]
    changes += [f"replace {_line(scope, field)}" for field in chosen]
    declaration = block(f"condition {name}", lines) if lines else [f"condition {name}"]
    return declaration, block(f"extend condition {name}", [scope.pick(changes)])


def _line(scope, field):
    inner = scope.within(field.owner).knowing(Term("self", field.owner))
    inner = inner.but(may_roll=scope.chance(0.3), depth=1)
    changes = [f"= {expression(inner, field.type)}"]
    if field.type in (Type.NUMBER, Type.WHOLE):
        changes += [f"{sign} {expression(inner, field.type)}" for sign in ("+=", "-=")]
        changes += [f"*= {scope.pick(['2', '2', '-1', '0', whole(inner)])}"]
    if field.type == Type.NUMBER:
        changes += [f"/= {divisor(inner, Type.WHOLE)}"]
    if field.type == Type.DICE:
        changes += ["+= 1d2", f"+= {number(inner)}", f"-= {whole(inner)}"]
    return f"{field.name} {scope.pick(changes)}"


def give(scope):
    if not scope.may_change:
        return None
    time = scope.pick(["1", "1", "2", "0.5", "(roll 1d2)", f"(abs({whole(scope)}) % 3 + 1)"])
    time = f"(0 + {number(scope)})" if scope.risky() else time
    lasting = f" for {time} {scope.pick(['rounds', 'round', 'beat'])}" if scope.chance(0.7) else ""
    piece = holder(scope)
    line = f"give {condition_name(scope)} to {piece}{lasting}"
    return [line], scope


def take(scope):
    if not scope.may_change:
        return None
    return [f"take {condition_name(scope)} from {holder(scope)}"], scope


def spend_grit(scope):
    """Grit may not go below 0, so a condition that lent some cannot always have it back."""
    if not scope.may_change or not scope.pieces():
        return None
    piece = scope.pick(scope.pieces()).code
    return [f"if {piece}.grit > 0 and {truth(scope)}: {piece}.grit -= 1"], scope
