"""What a game with a board adds: its declarations, its map, and forms that use places."""

from conformance.generator.expressions import expression, number, truth
from conformance.generator.scope import Field, Term, Type, block

SORTS = ("hexes", "squares", "squares with diagonals", "inches", "zones")
PLACES = [f"{column}{row}" for row in (1, 2, 3) for column in "abcd"]
FIELDS = (
    Field(Type.PLACE, "height", Type.WHOLE),
    Field(Type.PLACE, "air", Type.MOOD),
    Field(Type.PLACE, "toll", Type.NUMBER),
    Field(Type.PLACE, "pieces", Type.UNITS, assignable=False),
    Field(Type.PLACE, "throng", Type.WHOLE, assignable=False),
)
SUMMARY = '["{p.height} {p.air} {p.toll} {p.pieces}" for p in all place]'


def declarations(scope):
    fields = ["height: whole number = row", "air: mood = calm", "toll: number = height / 2"]
    throng = "derived throng = sum([length(p.pieces) for p in neighbours])"
    return [
        [f"board {scope.board}"],
        block("kind place", [*fields, throng]),
        ["define here(p: place) = p"],
    ]


def map_lines(scope):
    given = ["{}", "{}", "{height: 0}", "{air: wary, toll: 1}"]
    if scope.board != "zones":
        rows = [" ".join(scope.pick(".mn") for _ in range(5)) for _ in range(3)]
        last = " ".join(scope.pick(".m-") for _ in range(5))
        key = f"key: {{m: {given[2]}, n: {given[3]}}}"
        return [key, "map: |", *(f"  {row}" for row in (*rows, last))]
    links = ([scope.pick(PLACES[:at]) for _ in range(2 * bool(at))] for at in range(len(PLACES)))
    return block(
        "places",
        [
            f"{name}: {{next_to: [{', '.join(others)}], {scope.pick(given)[1:]}"
            for name, others in zip(PLACES, links, strict=True)
        ],
    )


def place(scope):
    known = [it.code for it in scope.terms(Type.PLACE)]
    name = scope.pick(PLACES)
    named = f"(all place)[{PLACES.index(name) + 1}]" if scope.in_text else f'"{name}"'
    one = scope.pick(known) if known and scope.chance(0.8) else f"here({named})"
    if scope.depth <= 0 or scope.chance(0.6):
        return one
    return f"last([{one}] + {places(scope.but(depth=scope.depth - 1))})"


def _about_a_place(scope):
    others = tuple(it for it in scope.variables if it.code != "place")
    return scope.but(
        variables=(*others, Term("place", Type.PLACE)), may_roll=False, depth=1, board=""
    )


def _barrier(scope):
    inner = _about_a_place(scope)
    plain = ["place.pieces != []", "place.air == wary", "place.height > 2", "place.throng > 1"]
    return truth(inner) if scope.chance(0.3) else scope.pick(plain)


def places(scope):
    if scope.chance(0.2):
        return f"{place(scope)}.neighbours"
    cost = scope.pick(["place.toll" if scope.risky() else "abs(place.toll)", "1 + place.throng"])
    options = [
        f"costing ({cost})",
        f"avoiding ({_barrier(scope)})",
        f"stopping ({_barrier(scope)})",
    ]
    allowance = scope.pick(["2", "2.5", "3", f"min(4, {number(scope.but(depth=0))})"])
    chosen = " ".join(it for it in options if scope.chance(0.5))
    return f"(reach {allowance} from {place(scope)} {chosen})"


def _on_the_board(form):
    return lambda scope, wanted: form(scope) if scope.board and scope.sees_battle else None


@_on_the_board
def measure(scope):
    measures = ["distance"] if scope.board == "zones" else ["distance", "bearing"]
    both = f"{scope.pick(measures)}({place(scope)}, {place(scope)})"
    return scope.pick([both, f"length({places(scope)})", f"{place(scope)}.height"])


@_on_the_board
def survey(scope):
    if scope.board == "zones" or scope.chance(0.4):
        return f"({place(scope)} in {places(scope)})"
    return f"(sight from {place(scope)} to {place(scope)} avoiding ({_barrier(scope)}))"


@_on_the_board
def standing(scope):
    return f"{place(scope)}.pieces"


def march(scope):
    """A statement."""
    if not (scope.may_change and scope.board):
        return None
    if scope.chance(0.6):
        return [f"{expression(scope, Type.UNIT)}.at = {place(scope)}"], scope
    field = scope.pick(FIELDS[:3])
    return [f"{place(scope)}.{field.name} = {expression(scope, field.type)}"], scope


def manoeuvre(scope, piece):
    """Lines in which the dice decide where a piece goes, and the ground there may change."""
    ways = scope.fresh("ways")
    return [
        f"let {ways} = {places(scope)}",
        f"if {ways} != []: {piece}.at = {ways}[-(roll 1d2) % length({ways}) + 1]",
        f"if {survey(scope, Type.TRUTH)}: {piece}.at.height += 1",
    ]


def with_boards(forms):
    more = {Type.WHOLE: measure, Type.NUMBER: measure, Type.TRUTH: survey, Type.UNITS: standing}
    return forms | {it: (*forms[it], *[form] * (len(forms[it]) // 4)) for it, form in more.items()}
