"""Two records: a rune, and the gear that has runes on it. Pieces carry gear, and lists of it."""

from conformance.generator.expressions import expression, unusual
from conformance.generator.scope import Field, Term, Type, block

PLAIN = (Type.NUMBER, Type.WHOLE, Type.TRUTH, Type.MOOD, Type.DICE, Type.NUMBERS)
STANDARD = {
    Type.RUNE: [("power", Type.NUMBER, "1")],
    Type.GEAR: [
        ("name", Type.TEXT, '"oak"'),
        ("uses", Type.WHOLE, "2"),
        ("edge", Type.DICE, "1d3"),
        ("mark", Type.RUNE, "rune(power: uses / 2)"),
    ],
}


def record(scope, owner):
    """Its lines, its fields, and what a house rule might change in it."""
    fields = [Field(owner, name, type_) for name, type_, _ in STANDARD[owner]]
    lines = [f"{name}: {type_} = {default}" for name, type_, default in STANDARD[owner]]
    changes = []

    def within():
        bare = [Term(it.name, it.type) for it in fields if not it.rolls]
        return scope.knowing(*bare).but(sees_battle=False, depth=1, risk=0)

    for _ in range(scope.between(0, 2)):
        field = Field(owner, scope.fresh("part"), scope.pick(PLAIN))
        lines.append(f"{field.name}: {field.type} = {expression(within(), field.type)}")
        changes.append(f"replace {field.name}: {field.type} = {expression(within(), field.type)}")
        fields.append(field)
    for _ in range(scope.between(1, 2)):
        field = Field(owner, scope.fresh("worth"), scope.pick(PLAIN), assignable=False)
        lines.append(f"derived {field.name} = {expression(within(), field.type)}")
        changes.append(f"replace derived {field.name} = {unusual(within(), field.type)}")
        fields.append(field)
    if owner == Type.GEAR and scope.chance(0.2):
        fields.append(Field(owner, "luck", Type.WHOLE, rolls=True))
        lines.append("luck: whole number = uses + roll 1d2")
    # A default may come before the fields that it needs.
    declaration = block(f"record {owner}", scope.shuffled(lines))
    return declaration, fields, block(f"extend record {owner}", [scope.pick(changes)])


def in_full(code, type_):
    """A formula for text that shows all of a value. A record alone would show just its name."""
    if type_ == Type.KIT:
        return f"[whole_gear(g) for g in {code}]"
    return f"whole_{type_}({code})" if type_ in STANDARD else code


def defines_in_full(scope):
    def shown(owner):
        stored = [it for it in scope.fields if it.owner == owner and it.assignable]
        return " ".join(f"{{{in_full(f'it.{it.name}', it.type)}}}" for it in stored)

    return [f'define whole_{owner}(it: {owner}) = "{shown(owner)}"' for owner in STANDARD]
