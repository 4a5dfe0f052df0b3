"""Expressions of a wanted type, and the phrases that their forms share."""

from conformance.generator.scope import (
    CONDITIONS,
    ITEMS,
    MOODS,
    RECORDS,
    TEXTS,
    Term,
    Type,
)

SORT_KEYS = (Type.NUMBER, Type.WHOLE, Type.MOOD, Type.TRUTH, Type.TEXT)
SHOWN = (*SORT_KEYS, Type.NUMBER, Type.DICE, Type.NUMBERS, Type.GEAR, Type.RUNE, Type.KIT)
LITERALS = {
    Type.NUMBER: ("0", "1", "2", "3", "7", "0.5", "2.5", "(1/3)", "(-1)", "(-1.5)"),
    Type.WHOLE: ("0", "1", "2", "3", "4", "6", "(-2)"),
    Type.TRUTH: ("yes", "no"),
    Type.MOOD: MOODS,
    Type.TEXT: TEXTS,
    Type.DICE: ("1d2", "1d3", "1d4", "1d6", "2d2", "(1d3 + 1)"),
    Type.NUMBERS: ("[1, 2]", "[3, 0.5, 3]", "[0]"),
    Type.UNITS: ("(all unit)",),
    Type.UNIT: ("first(all unit)", "last(all unit)"),
    Type.HARM: (*CONDITIONS, "none"),
    Type.SIDE: ("first(all side)", "last(all side)"),
}


def expression(scope, wanted):
    """It is bracketed if need be, so that it can stand anywhere."""
    if scope.depth > 0 and scope.chance(0.7):
        inner = scope.but(depth=scope.depth - 1)
        forms = scope.forms[None if scope.chance(0.35) else wanted]
        if written := inner.one_of(forms, wanted):
            return written
    if (terms := scope.terms(wanted)) and (scope.chance(0.8) or wanted == Type.UNIT):
        return scope.pick(terms).code
    return literal(scope, wanted)


def literal(scope, wanted):
    if wanted == Type.TEXT and scope.in_text:
        return "first(all side).name"  # Quotes cannot go within quotes.
    if wanted == Type.KIT:
        return f"[{', '.join(literal(scope, Type.GEAR) for _ in range(scope.between(1, 2)))}]"
    if wanted in RECORDS:
        return new_record(scope.but(depth=0), wanted)
    return scope.pick(LITERALS[wanted])


def new_record(scope, wanted):
    stored = [it for it in scope.fields if it.owner == wanted and it.assignable]
    given = [it for it in stored if scope.chance(0.35) or (it.rolls and not scope.may_roll)]
    given = given if scope.may_roll else scope.shuffled(given)
    return f"{wanted}({', '.join(f'{it.name}: {expression(scope, it.type)}' for it in given)})"


def number(scope):
    return expression(scope, Type.NUMBER)


def whole(scope):
    return expression(scope, Type.WHOLE)


def truth(scope):
    return expression(scope, Type.TRUTH)


def varying(scope, wanted):
    """Something that the checker cannot work out, and so cannot refuse for failing."""
    terms = scope.terms(wanted)
    return scope.pick(terms).code if terms else None


def divisor(scope, wanted):
    risked = scope.risky() and varying(scope, wanted)
    return risked or scope.pick(["2", "3", "(-2)", f"(abs({expression(scope, wanted)}) + 1)"])


def message(scope, opening=""):
    inner = scope.but(in_text=True)
    types = SHOWN if scope.sees_battle else (Type.NUMBER, Type.MOOD)
    # Text within text would double with each round.
    types = [it for it in types if it != Type.TEXT]
    parts = [f"{{{expression(inner, scope.pick(types))}}}" for _ in range(scope.between(1, 2))]
    if scope.pieces() and scope.chance(0.5):
        parts.insert(0, f"{{{scope.pick(scope.pieces()).code}}}")
    return f'"{opening}{" and ".join(parts)}"'


def arguments(scope, routine):
    given = routine.parameters[: len(routine.parameters) - scope.between(0, routine.optional)]
    values = [expression(scope, it.type) for it in given]
    if not scope.chance(0.2):
        return ", ".join(values)
    named = [f"{it.code}: {value}" for it, value in zip(given, values, strict=True)]
    return ", ".join(named if scope.may_roll else scope.shuffled(named))


def any_list(scope):
    return scope.pick([Type.UNITS] * 4 + [Type.NUMBERS, Type.NUMBERS, Type.KIT])


def selection(scope, among):
    """`x in LIST where TEST by KEY`, and the scope in which x is known."""
    item = Term(scope.fresh("x"), ITEMS[among])
    text = f"{item.code} in {expression(scope, among)}"
    inner = scope.knowing(item)
    if among == Type.UNITS and scope.chance(0.15):
        text += f" where {item.code} is hero"
        inner = scope.knowing(item._replace(type=Type.HERO))
    elif scope.chance(0.5):
        text += f" where {truth(inner)}"
    if scope.chance(0.4):
        own = inner.but(variables=inner.variables[-1:])
        keys = [expression(own, scope.pick(SORT_KEYS)) for _ in range(scope.between(1, 2))]
        text += f" by {', '.join(keys)}"
    return text, inner


def narrowing(scope):
    """A test, and the scope in which it has passed. None if there is no piece to test."""
    plain = [it for it in scope.pieces() if it.type == Type.UNIT and "." not in it.code]
    if not plain:
        return None
    piece = scope.pick(plain)
    if scope.chance(0.5):
        others = tuple(it for it in scope.variables if it != piece)
        return f"{piece.code} is hero", scope.but(variables=(*others, Term(piece.code, Type.HERO)))
    ward = Term(f"{piece.code}.ward", Type.UNIT)
    return f"{ward.code} != none", scope.knowing(ward).but(narrows_ward=True)


def unusual(scope, result):
    """What replaces a formula."""
    if result in (Type.NUMBER, Type.WHOLE):
        return f"usual() + {expression(scope, result)}"
    return f"usual() if {truth(scope)} else {expression(scope, result)}"


def holder(scope):
    """Anything that can hold a condition."""
    wanted = scope.pick([Type.UNIT] * 5 + [Type.SIDE, Type.BATTLE])
    return (
        "battle" if wanted == Type.BATTLE else expression(scope.but(depth=scope.depth // 2), wanted)
    )


def condition_name(scope):
    return (scope.chance(0.2) and varying(scope, Type.HARM)) or scope.pick(CONDITIONS)
