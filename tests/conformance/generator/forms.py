"""Each form of expression is a function, and `FORMS` lists them by the type that they give."""

from conformance.generator.dice import (
    added_dice,
    average,
    exploding_roll,
    faces,
    made_dice,
    repeated_dice,
    rerolled,
    roll,
)
from conformance.generator.expressions import (
    SHOWN,
    any_list,
    arguments,
    condition_name,
    divisor,
    expression,
    holder,
    message,
    narrowing,
    new_record,
    number,
    selection,
    truth,
    varying,
    whole,
)
from conformance.generator.scope import ITEMS, LISTS, MOODS, RECORDS, TEXTS, Type

COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")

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


def field_of_a_record(scope, wanted):
    fields = [it for it in scope.fields if it.owner in RECORDS and it.type.fits(wanted)]
    if not fields:
        return None
    field = scope.pick(fields)
    return f"{expression(scope, field.owner)}.{field.name}"


def question(scope, wanted):
    if not scope.may_roll or not scope.sees_battle or scope.in_text:
        return None
    asked = expression(scope.but(depth=0), scope.pick([Type.UNIT, Type.UNIT, Type.SIDE]))
    wording = message(scope) if scope.chance(0.3) else '"Well?"'
    if wanted == Type.TRUTH:
        return f"(ask {asked} {wording} default {truth(scope)})"
    if wanted not in (*LISTS, *SHOWN) or wanted in ITEMS:
        return None
    choices = f"[{', '.join(expression(scope, wanted) for _ in range(scope.between(1, 2)))}]"
    if wanted in LISTS and scope.chance(0.5):
        more = expression(scope, LISTS[wanted])
        choices = more if scope.risky() else f"{more} + {choices}"
    return f"(ask {asked} {wording} from {choices})"


def drawn(scope, wanted):
    """The label lists the items, where names are enough for whoever tries each in turn."""
    if not scope.may_roll or scope.in_text or wanted not in (*LISTS, Type.MOOD):
        return None
    still = scope.but(may_roll=False, in_text=True)
    if wanted == Type.MOOD:
        items = f"[{', '.join(expression(still, wanted) for _ in range(3))}]"
    else:
        items = expression(still, LISTS[wanted])
        items = items if scope.risky() else f"({items} + [{expression(still, wanted)}])"
    label = "gear" if wanted in RECORDS else f"among {{{items}}}"
    return f'(pick from {items} as "{label}")'


def item(scope, wanted):
    items = expression(scope, LISTS[wanted])
    if not scope.risky():
        items = f"({items} + [{expression(scope, wanted)}])"
    elif index := scope.chance(0.3) and varying(scope, Type.WHOLE):
        return f"{items}[{index}]"
    ways = ["first({})", "last({})", "{}[1]"]
    return scope.pick(ways if wanted != Type.NUMBER else [*ways, "min({})", "max({})"]).format(
        items
    )


# Numbers


def arithmetic(scope, wanted):
    return f"({expression(scope, wanted)} {scope.pick('++--*')} {expression(scope, wanted)})"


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
    types = list(ITEMS) if scope.sees_battle else [Type.NUMBERS]
    return f"length({expression(scope, scope.pick(types))})"


# Yes or no


def comparison(scope, wanted):
    compared = scope.pick([Type.NUMBER, Type.NUMBER, Type.WHOLE, Type.MOOD])
    left = varying(scope, compared) if compared == Type.MOOD else expression(scope, compared)
    return left and f"({left} {scope.pick(COMPARISONS)} {expression(scope, compared)})"


def equality(scope, wanted):
    if not scope.sees_battle:
        return None
    compared = scope.pick([Type.UNIT, Type.SIDE, Type.TEXT, Type.TRUTH, Type.NUMBERS, Type.DICE])
    compared = scope.pick([*RECORDS, Type.KIT]) if scope.chance(0.3) else compared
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
    many = any_list(scope) if scope.sees_battle else Type.NUMBERS
    one = ITEMS[many]
    return f"({expression(scope, one)} {scope.pick(['in', 'not in'])} {expression(scope, many)})"


def mood_test(scope, wanted):
    mood = varying(scope, Type.MOOD)
    return mood and f"({mood} {scope.pick(['is', 'is not'])} {scope.pick(MOODS)})"


def has(scope, wanted):
    return f"({holder(scope)} has {condition_name(scope)})" if scope.sees_battle else None


def quantified(scope, wanted):
    if not scope.sees_battle:
        return None
    text, inner = selection(scope, any_list(scope))
    return f"{scope.pick(['any', 'all'])}([{truth(inner)} for {text}])"


def can(scope, wanted):
    if not scope.actions:
        return None
    action = scope.pick(scope.actions)
    return f"(can {action.name}({arguments(scope.but(may_roll=False), action)}))"


# Words, text, lists and pieces


def following(scope, wanted):
    word = varying(scope, wanted)
    return word and f"following({word})"


def text(scope, wanted):
    return None if scope.in_text else message(scope)


def joined_text(scope, wanted):
    return None if scope.in_text else f"({scope.pick(TEXTS)} + {message(scope)})"


def listed(scope, wanted):
    one = ITEMS[wanted]
    return f"[{', '.join(expression(scope, one) for _ in range(scope.between(1, 3)))}]"


def span(scope, wanted):
    return f"({scope.between(0, 2)}..({whole(scope)} % 5))"


def picked(scope, wanted):
    if not scope.sees_battle:
        return None
    text, inner = selection(scope, any_list(scope) if wanted == Type.NUMBERS else wanted)
    return f"[{number(inner) if wanted == Type.NUMBERS else inner.variables[-1].code} for {text}]"


def reordered(scope, wanted):
    ways = ["reversed"] if wanted == Type.KIT else ["sorted", "reversed"]
    return f"{scope.pick(ways)}({expression(scope, wanted)})"


def side_of(scope, wanted):
    return f"{expression(scope, Type.UNIT)}.side"


_WHOLE_FORMS = (
    *(arithmetic, remainder, rounded, signed, extreme, length),
    *(roll, roll, rerolled, exploding_roll),
)
FORMS = {
    None: (  # For any type.
        *(choice, narrowed_choice, call, call, call, lookup, lookup),
        *(field_of_a_piece, field_of_a_record, question, drawn),
    ),
    Type.NUMBER: (*_WHOLE_FORMS, arithmetic, quotient, quotient, total, item, roll, average, drawn),
    Type.WHOLE: _WHOLE_FORMS,
    Type.TRUTH: (
        *(comparison, comparison, comparison, comparison, equality, logic, logic),
        *(narrowed_logic, membership, mood_test, quantified, can, has, has, question),
    ),
    Type.MOOD: (choice, lookup, following),
    Type.HARM: (following,),
    Type.TEXT: (text, text, joined_text),
    Type.DICE: (made_dice, added_dice, repeated_dice),
    Type.NUMBERS: (listed, span, picked, picked, reordered, faces, rerolled, exploding_roll),
    Type.UNITS: (listed, picked, picked, picked, reordered),
    Type.UNIT: (item, item, drawn),
    Type.RUNE: (new_record,),
    Type.GEAR: (new_record, item, drawn),
    Type.KIT: (listed, picked, reordered),
    Type.SIDE: (side_of,),
}
