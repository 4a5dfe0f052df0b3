"""Expressions of a wanted type. Each form is a function, and `FORMS` lists them by type."""

from pennon.tests.conformance.generator.scope import MOODS, TEXTS, Term, Type

SORT_KEYS = (Type.NUMBER, Type.WHOLE, Type.MOOD, Type.TRUTH, Type.TEXT)
SHOWN = (*SORT_KEYS, Type.NUMBER, Type.DICE, Type.NUMBERS)
POOLS = ("1d4", "2d2", "2d3", "3d2", "2d4", "(1d4 + 1d3)", "(2d2 + 1d3)")
COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")


def expression(scope, wanted):
    """It is bracketed if need be, so that it can stand anywhere."""
    if scope.depth > 0 and scope.chance(0.7):
        inner = scope.but(depth=scope.depth - 1)
        forms = GENERAL_FORMS if scope.chance(0.35) else FORMS[wanted]
        if written := inner.one_of(forms, wanted):
            return written
    if (terms := scope.terms(wanted)) and (scope.chance(0.8) or wanted == Type.UNIT):
        return scope.pick(terms).code
    return literal(scope, wanted)


def literal(scope, wanted):
    if wanted == Type.TEXT and scope.in_text:
        return "first(all side).name"  # Quotes cannot go within quotes.
    return scope.pick(LITERALS[wanted])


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


def selection(scope, of_pieces):
    """`x in LIST where TEST by KEY`, and the scope in which x is known."""
    item = Term(scope.fresh("x"), Type.UNIT if of_pieces else Type.NUMBER)
    text = f"{item.code} in {expression(scope, Type.UNITS if of_pieces else Type.NUMBERS)}"
    inner = scope.knowing(item)
    if of_pieces and scope.chance(0.15):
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


# Forms for any type


def choice(scope, wanted):
    return f"({expression(scope, wanted)} if {truth(scope)} else {expression(scope, wanted)})"


def narrowed_choice(scope, wanted):
    if not (found := narrowing(scope)):
        return None
    test, inner = found
    return f"({expression(inner, wanted)} if {test} else {expression(scope, wanted)})"


def call(scope, wanted):
    fitting = [it for it in scope.defines if it.result.fits(wanted) and it.rolls <= scope.may_roll]
    if not fitting:
        return None
    define = scope.pick(fitting)
    return f"{define.name}({arguments(scope, define)})" if define.parameters else define.name


def lookup(scope, wanted):
    fitting = [it for it in scope.lookups if it.result.fits(wanted) and (it.total or scope.risky())]
    if not fitting or not scope.sees_battle:
        return None
    it = scope.pick(fitting)
    keys = [(not it.total and varying(scope, key)) or expression(scope, key) for key in it.keys]
    return f"{it.table}({', '.join(keys)}){it.column}"


def field_of_a_piece(scope, wanted):
    fields = [it for it in scope.fields if it.owner == Type.UNIT and it.type.fits(wanted)]
    if not fields or not scope.sees_battle:
        return None
    return f"{expression(scope, Type.UNIT)}.{scope.pick(fields).name}"


def item(scope, wanted):
    items = expression(scope, Type.UNITS if wanted == Type.UNIT else Type.NUMBERS)
    if not scope.risky():
        items = f"({items} + [{expression(scope, wanted)}])"
    elif index := scope.chance(0.3) and varying(scope, Type.WHOLE):
        return f"{items}[{index}]"
    ways = ["first({})", "last({})", "{}[1]"]
    return scope.pick(ways if wanted == Type.UNIT else [*ways, "min({})", "max({})"]).format(items)


# Numbers


def arithmetic(scope, wanted):
    return f"({expression(scope, wanted)} {scope.pick('++--*')} {expression(scope, wanted)})"


def divisor(scope, wanted):
    risked = scope.risky() and varying(scope, wanted)
    return risked or scope.pick(["2", "3", "(-2)", f"(abs({expression(scope, wanted)}) + 1)"])


def quotient(scope, wanted):
    return f"({number(scope)} / {divisor(scope, Type.WHOLE)})"


def remainder(scope, wanted):
    return f"({expression(scope, wanted)} % {divisor(scope, wanted)})"


def rounded(scope, wanted):
    return f"{scope.pick(['floor', 'ceil', 'round'])}({number(scope)})"


def signed(scope, wanted):
    return scope.pick(["abs({})", "(-{})"]).format(expression(scope, wanted))


def extreme(scope, wanted):
    values = [expression(scope, wanted) for _ in range(scope.between(2, 3))]
    return f"{scope.pick(['min', 'max'])}({', '.join(values)})"


def total(scope, wanted):
    return f"sum({expression(scope, Type.NUMBERS)})"


def length(scope, wanted):
    types = [Type.NUMBERS, Type.UNITS] if scope.sees_battle else [Type.NUMBERS]
    return f"length({expression(scope, scope.pick(types))})"


# Dice. They are few and small, so that every way for them to fall can be listed.


def pool(scope):
    return scope.pick([*POOLS, f"({whole(scope)} % 4)d2"])


def made_dice(scope, wanted):
    count = f"{whole(scope)} % 4 - 1"
    sides = f"{whole(scope)} % 3 + {0 if scope.risky() and scope.sees_battle else 2}"
    return scope.pick([f"({count})d3", f"1d({sides})", f"({count})d({sides})"])


def added_dice(scope, wanted):
    more = scope.pick(["+ 1d2", f"+ {number(scope)}", f"- {whole(scope)}"])
    return f"({literal(scope, Type.DICE)} {more})"


def label(scope):
    if scope.in_text or scope.chance(0.4):
        return ""
    return " as " + (message(scope.but(may_roll=False)) if scope.chance(0.4) else '"luck"')


def keep(scope):
    return f"keep {scope.pick(['highest', 'lowest'])} {scope.between(1, 2)}"


def scoring(scope):
    counting = f"counting {scope.pick(['2', '3', whole(scope)])} or {scope.pick(['more', 'less'])}"
    return scope.pick([counting, counting, "through successes"])


def roll(scope, wanted):
    if not scope.may_roll:
        return None
    dice = expression(scope, Type.DICE) if wanted == Type.NUMBER else scope.pick(["1d4", "1d6"])
    options = scope.pick([keep(scope), scoring(scope), f"{keep(scope)} {scoring(scope)}"])
    return f"(roll {dice if scope.chance(0.6) else f'{pool(scope)} {options}'}{label(scope)})"


def exploding_roll(scope, wanted):
    """Its label says that it explodes, for whoever lists the ways that it can fall."""
    if not scope.may_roll or scope.in_text or scope.chance(0.6):
        return None
    forms = ["1d2", "1d2", "1d3", f"2d3 {keep(scope)}", f"2d3 {scoring(scope)}"]
    dice = "faces 1d2" if wanted == Type.NUMBERS else f"roll {scope.pick(forms)}"
    return f'({dice} exploding as "exploding")'


def faces(scope, wanted):
    if not scope.may_roll:
        return None
    dice = scope.pick([pool(scope), f"{pool(scope)} {keep(scope)}", expression(scope, Type.DICE)])
    return f"(faces {dice}{label(scope)})"


# Yes or no


def comparison(scope, wanted):
    compared = scope.pick([Type.NUMBER, Type.NUMBER, Type.WHOLE, Type.MOOD])
    left = varying(scope, compared) if compared == Type.MOOD else expression(scope, compared)
    return left and f"({left} {scope.pick(COMPARISONS)} {expression(scope, compared)})"


def equality(scope, wanted):
    if not scope.sees_battle:
        return None
    compared = scope.pick([Type.UNIT, Type.SIDE, Type.TEXT, Type.TRUTH, Type.NUMBERS, Type.DICE])
    left, right = expression(scope, compared), expression(scope, compared)
    return f"({left} {scope.pick(['==', '!='])} {right})"


def logic(scope, wanted):
    joined = f"{truth(scope)} {scope.pick(['and', 'or'])} {truth(scope)}"
    return scope.pick([f"({joined})", f"({joined})", f"(not ({joined}))"])


def narrowed_logic(scope, wanted):
    if not (found := narrowing(scope)):
        return None
    test, inner = found
    return scope.pick([f"({test} and {truth(inner)})", f"(not ({test}) or {truth(inner)})"])


def membership(scope, wanted):
    of_pieces = scope.sees_battle and scope.chance(0.5)
    one, many = (Type.UNIT, Type.UNITS) if of_pieces else (Type.NUMBER, Type.NUMBERS)
    return f"({expression(scope, one)} {scope.pick(['in', 'not in'])} {expression(scope, many)})"


def mood_test(scope, wanted):
    mood = varying(scope, Type.MOOD)
    return mood and f"({mood} {scope.pick(['is', 'is not'])} {scope.pick(MOODS)})"


def quantified(scope, wanted):
    if not scope.sees_battle:
        return None
    text, inner = selection(scope, scope.chance(0.7))
    return f"{scope.pick(['any', 'all'])}([{truth(inner)} for {text}])"


def can(scope, wanted):
    if not scope.actions:
        return None
    action = scope.pick(scope.actions)
    return f"(can {action.name}({arguments(scope.but(may_roll=False), action)}))"


# Text, lists and pieces


def text(scope, wanted):
    return None if scope.in_text else message(scope)


def joined_text(scope, wanted):
    return None if scope.in_text else f"({scope.pick(TEXTS)} + {message(scope)})"


def listed(scope, wanted):
    one = Type.UNIT if wanted == Type.UNITS else Type.NUMBER
    return f"[{', '.join(expression(scope, one) for _ in range(scope.between(1, 3)))}]"


def span(scope, wanted):
    return f"({scope.between(0, 2)}..({whole(scope)} % 5))"


def picked(scope, wanted):
    if not scope.sees_battle:
        return None
    text, inner = selection(scope, wanted == Type.UNITS or scope.chance(0.6))
    return f"[{inner.variables[-1].code if wanted == Type.UNITS else number(inner)} for {text}]"


def reordered(scope, wanted):
    return f"{scope.pick(['sorted', 'reversed'])}({expression(scope, wanted)})"


def side_of(scope, wanted):
    return f"{expression(scope, Type.UNIT)}.side"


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
    Type.SIDE: ("first(all side)", "last(all side)"),
}
GENERAL_FORMS = (choice, narrowed_choice, call, call, call, lookup, lookup, field_of_a_piece)
_WHOLE_FORMS = (arithmetic, remainder, rounded, signed, extreme, length, roll, roll, exploding_roll)
FORMS = {
    Type.NUMBER: (*_WHOLE_FORMS, arithmetic, quotient, quotient, total, item, roll),
    Type.WHOLE: _WHOLE_FORMS,
    Type.TRUTH: (
        *(comparison, comparison, comparison, comparison, equality, logic, logic),
        *(narrowed_logic, membership, mood_test, quantified, can),
    ),
    Type.MOOD: (choice, lookup),
    Type.TEXT: (text, text, joined_text),
    Type.DICE: (made_dice, added_dice),
    Type.NUMBERS: (listed, span, picked, picked, reordered, faces, exploding_roll),
    Type.UNITS: (listed, picked, picked, picked, reordered),
    Type.UNIT: (item,),
    Type.SIDE: (side_of,),
}
