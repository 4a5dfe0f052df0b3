"""A sequence of play, and the `prefer` lines that the computer plays it by."""

from conformance.generator.expressions import expression, number, truth
from conformance.generator.scope import Term, Type, block
from conformance.generator.statements import discard, make_piece, statements

ANYONE = ("battle", "first(all side)", "last(all side)", "first([u for u in all unit by u.hp])")


def sequence(scope, loose):
    """One phase gives a decision to all who can act, and one counts `battle.round`."""
    writers = [_sure_loop]
    writers += [scope.pick([_loop, _loop, _decision, _books]) for _ in range(scope.between(0, 3))]
    parts = [write(scope, loose) for write in scope.shuffled(writers)]
    counting = scope.pick(["next_round()", "battle.round += 1", "battle must next_round"])
    parts.insert(scope.pick([0, 0, len(parts)]), [f"counting: {counting}"])
    return block("loose sequence" if loose else "sequence", [it for part in parts for it in part])


def _sure_loop(scope, loose):
    return _loop(scope, loose, sure=True)


def _loop(scope, loose, sure=False):
    each = Term(scope.fresh("x"), scope.pick([Type.SIDE, Type.UNIT, Type.UNIT]))
    inner, heading = scope.knowing(each), f"for {each.code} in all {each.type}"
    if not sure and scope.chance(0.2):
        heading += f" + all {each.type}"
    if each.type == Type.UNIT and scope.chance(0.5):
        heading += f" where {each.code}.hp > 0"
    elif not sure and scope.chance(0.4):
        heading += f" where {truth(inner)}"
    if scope.chance(0.5):
        key = number(inner)
        heading += f" by {key if loose else scope.pick([key, 'roll 1d2'])}"
    alternating = scope.chance(0.3)
    phases = [_decision(inner, loose, each.code, sure, alternating)]
    for _ in range(scope.between(0, 2)):
        who = scope.pick([each.code, each.code, scope.pick(ANYONE)])
        is_books = scope.chance(0.6)
        phases.append(
            _books(inner, loose) if is_books else _decision(inner, loose, who, False, alternating)
        )
    lines = [line for phase in scope.shuffled(phases) for line in phase]
    return block(heading + " alternating" * alternating, lines)


def _decision(scope, loose, who=None, sure=False, alternating=False):
    actions = scope.shuffled(scope.actions)[: None if sure else scope.between(1, 2)]
    verb = scope.pick(["must", "may"])
    line = f"{who or scope.pick(ANYONE)} {verb} {', '.join(it.name for it in actions)}"
    if alternating or verb == "may" or scope.chance(0.2):
        line += " once each"
    if not sure and scope.chance(0.3):
        line += f" until {truth(scope)}"
    return [f"{scope.fresh('phase')}: {line}"]


def _books(scope, loose):
    inner = scope.but(may_roll=True, may_change=True, may_stop=True, nesting=1)
    lines = [line for form in (make_piece, discard) for line in (form(inner) or [[]])[0]]
    if scope.chance(0.5):
        lines.append(f"{expression(scope.but(depth=0), Type.UNIT)}.hp -= roll 1d2")
    return block(scope.fresh("phase"), [*lines, *statements(inner, 2)[0]])


def preferences(scope):
    lines = []
    for action in scope.shuffled(scope.actions * 2)[: scope.between(0, 4)]:
        inner = scope.knowing(*action.parameters)
        test = f" where {truth(inner)}" if scope.chance(0.4) else ""
        keys = ", ".join(number(inner) for _ in range(scope.between(0, 2)))
        lines.append([f"prefer {action.name}{test}{keys and f' by {keys}'}"])
    return lines
