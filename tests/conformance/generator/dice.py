"""Forms of dice and rolls. Dice are few and small, so that every way to fall can be listed.

A roll's label says whether it explodes and what it rerolls, for whoever lists those ways.
"""

from conformance.generator.expressions import (
    expression,
    literal,
    message,
    number,
    whole,
)
from conformance.generator.scope import Term, Type

POOLS = ("1d4", "2d2", "2d3", "3d2", "2d4", "(1d4 + 1d3)", "(2d2 + 1d3)")


def pool(scope):
    return scope.pick([*POOLS, f"({whole(scope)} % 4)d2"])


def made_dice(scope, wanted):
    count = f"{whole(scope)} % 4 - 1"
    sides = f"{whole(scope)} % 3 + {0 if scope.risky() and scope.sees_battle else 2}"
    return scope.pick([f"({count})d3", f"1d({sides})", f"({count})d({sides})"])


def added_dice(scope, wanted):
    """The `sum` hides any roll, which would seem to leave the dice unrolled by mistake."""
    more = scope.pick(["+ 1d2", f"+ sum([{number(scope)}])", f"- sum([{whole(scope)}])"])
    return f"({literal(scope, Type.DICE)} {more})"


def repeated_dice(scope, wanted):
    return f"times(abs({whole(scope)}) % 3, {literal(scope, Type.DICE)})"


def average(scope, wanted):
    return f"average({expression(scope, Type.DICE)})"


def label(scope):
    if scope.in_text or scope.chance(0.4):
        return ""
    return " as " + (message(scope.but(may_roll=False)) if scope.chance(0.4) else '"luck"')


def keep(scope):
    return (
        f"{scope.pick(['keep', 'drop'])} {scope.pick(['highest', 'lowest'])} {scope.between(1, 2)}"
    )


def scoring(scope, wanted):
    if scope.chance(0.35):
        inner = scope.knowing(Term("face", Type.WHOLE)).but(may_roll=False, depth=1)
        score = expression(inner, wanted)
        return f"scoring ({scope.pick(['face * {}', '{} if face > 1 else -1']).format(score)})"
    counting = f"counting {scope.pick(['2', '3', whole(scope)])} or {scope.pick(['more', 'less'])}"
    return scope.pick([counting, counting, "through successes"])


def roll(scope, wanted):
    if not scope.may_roll:
        return None
    dice = expression(scope, Type.DICE) if wanted == Type.NUMBER else scope.pick(["1d4", "1d6"])
    options = scope.pick(
        [keep(scope), scoring(scope, wanted), f"{keep(scope)} {scoring(scope, wanted)}"]
    )
    return f"(roll {dice if scope.chance(0.6) else f'{pool(scope)} {options}'}{label(scope)})"


def exploding_roll(scope, wanted):
    if not scope.may_roll or scope.in_text or scope.chance(0.6):
        return None
    forms = ["1d2", "1d2", "1d3", f"2d3 {keep(scope)}", f"2d3 {scoring(scope, Type.WHOLE)}"]
    forms += [f"(1d3 + 1d2) {keep(scope)}"]
    dice = "faces 1d2" if wanted == Type.NUMBERS else f"roll {scope.pick(forms)}"
    return f'({dice} exploding as "exploding")'


def rerolled(scope, wanted):
    if not scope.may_roll or scope.in_text:
        return None
    edge = f"(abs({whole(scope.but(may_roll=False, depth=0))}) % 2)"
    option, told = scope.pick(
        [
            ("1", "1 to 1"),
            ("2", "2 to 2"),
            ("(2 + 1) or more", "3 to 6"),
            (f"{edge} or less", f"1 to {{{edge}}}"),
        ]
    )
    options = [f"reroll {option}", *([keep(scope)] if scope.chance(0.3) else [])]
    if scope.chance(0.1):
        options, told = [*options, "exploding"], f"{told}, exploding"
    if wanted != Type.NUMBERS and scope.chance(0.4):
        options.append(scoring(scope, wanted))
    verb = "faces" if wanted == Type.NUMBERS else "roll"
    return f'({verb} {pool(scope)} {" ".join(scope.shuffled(options))} as "rerolling {told}")'


def faces(scope, wanted):
    if not scope.may_roll:
        return None
    modified = f"times(1, {expression(scope, Type.DICE)})"  # One in plain sight is refused.
    dice = scope.pick([pool(scope), f"{pool(scope)} {keep(scope)}", modified])
    return f"(faces {dice}{label(scope)})"
