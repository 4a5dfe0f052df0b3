"""Maps in scenarios, and places at the table."""

import json
import random
from fractions import Fraction

import pytest
from conformance.native import ALIKE, Native, engines_agree
from playing import played

from pennon.interpreter import Battle, PennonError, replay
from pennon.interpreter.api.studies.study import load_situation

RULES = """
board {board}
words ground: clear, woods, hill
kind place:
    ground: ground = clear
    toll: number = 2 if ground == hill else 1
    owner: optional side = none
kind unit:
    at: place
    seen: list of place = []
define ways(u: unit) = reach 3 from u.at costing (place.toll)
    avoiding (place.pieces != [] or place.ground == woods) stopping (place.owner != none)
action move(u: unit, to: place in ways(u)):
    u.at = to
action survey(u: unit):
    u.seen = ways(u)
action burn(p: place):
    if roll 1d6 > 4:
        p.ground = clear
trigger razed when all([p.ground != woods for p in all place]):
    say "No woods are left."
outcome:
    if all([p.ground != woods for p in all place]): draw
tactic:
    for u in all unit:
        if ways(u) != []: move(u, ways(u)[roll 1d(length(ways(u)))])
        for p in u.at.neighbours:
            burn(p)
"""
LOOKING = """
action look(u: unit, at: place):
    require sight from u.at to at avoiding (place.pieces != [] or place.ground != clear)
    add at to u.seen
"""
MAP = """
key: {w: {ground: woods}, h: {ground: hill}}
map: |
  . . w . . .
  . h . . . -
  . . . . . .
"""
ZONES = """
places:
  old gate: {next_to: [yard]}
  yard: {ground: hill}
  keep: {next_to: yard, owner: blue}
  grove: {next_to: [old gate], ground: woods}
  ship:
"""


@pytest.fixture
def game(write):
    def save(board="hexes", map_=MAP, at=("a1", "a3")):
        write("game.rules", RULES.format(board=board) + LOOKING * (board != "zones"))
        sides = f"sides: {{red: {{hussars: {{at: {at[0]}}}}}, blue: {{ogre: {{at: {at[1]}}}}}}}"
        return write("game.yaml", f"rules: game.rules\n{map_}\n{sides}")

    return save


EVERY_SORT = pytest.mark.parametrize(
    "sort",
    [
        ("hexes",),
        ("hexes", f"hexes: columns{MAP}", ("0101", "0103")),
        ("squares",),
        ("squares with diagonals",),
        ("inches", "map: 9 by 7\nplaces: {c2-d5: {ground: hill}, e1: {ground: woods}}"),
        ("zones", ZONES, ("old gate", "keep")),
    ],
    ids=lambda it: it[0],
)


@pytest.mark.parametrize(
    ("command", "refusal"),
    [
        ("move hussars f1", "f1 is 5 away, and hussars reach 3."),
        ("move ogre f3", "f3 is 5 away, and ogre reaches 3."),
        ("move hussars c1", "c1 cannot be entered: the woods are there."),
        ("move hussars a3", "a3 cannot be entered: ogre is there."),
        ("move hussars a1", "a1 is where the move starts."),
        ("move hussars d1", "d1 is 3 away and hussars reach 3, but every way there is barred"),
        ("look hussars e1", "the woods at c1 are in the way."),
        ("move hussars f2", "there is no place `f2` on the map"),
    ],
)
def test_a_refusal_is_in_the_terms_of_the_board(game, command, refusal):
    assert refusal in str(played(scenario=game()).run(command).error)


def test_a_place_is_never_short_for_another(game):
    battle = played(scenario=game("squares", "map: |\n  - .\n" + "  . .\n" * 9, ("b1", "b2")))
    assert "there is no place `a1`" in str(battle.run("set ogre.at a1").error)


def test_changes_to_places_are_recorded_undone_and_replayed(game):
    with Battle.load(game(), seed=1, record="it.battle") as battle:
        opening = battle.state()
        assert opening["places"]["b2"] == {"ground": "hill", "toll": 2, "owner": None}
        commands = (
            "set d3.owner red",
            "set ogre.at d2",
            "add scout red at=d1",
            "force look scout d3",
            "burn c1 rolled 5",
        )
        for command in commands:
            assert battle.run(command).ok, command
        ending = battle.state()
        assert (ending["places"]["d3"]["owner"], battle.outcome) == ("red", "draw")
        assert ending["pieces"]["scout"] == {"side": "red", "at": "d1", "seen": ["d3"]}
        assert battle.run("undo 5").ok and (battle.state(), battle.outcome) == (opening, None)
        assert battle.run("redo 5").ok
    assert replay("it.battle").state() == ending


def test_odds_are_exact_for_the_fields_of_places(game, pennon):
    run = pennon("odds", game(), "burn c1; burn c1", "--of", "c1.ground", "--json")
    assert json.loads(run.out)["distribution"] == {"clear": "5/9", "woods": "4/9"}
    assert "c1.ground: now woods" in pennon("odds", "game.yaml", "burn c1").out


@pytest.mark.parametrize(
    ("formula", "value"),
    [
        ("distance(d1, hussars.at)", "3"),
        ("d1.column", "4"),
        ("ogre.at == d3", "no"),
        ("d1 in reach 1 from d2", "yes"),
    ],
)
def test_a_typed_formula_takes_d1_for_a_place_where_one_is_wanted(game, pennon, formula, value):
    run = pennon("odds", game(), "burn a1", "--of", formula, "--json")
    assert json.loads(run.out)["distribution"] == {value: "1/1"}, run.err


@EVERY_SORT
def test_an_export_holds_the_map_as_it_stands(game, sort):
    battle = played(scenario=game(*sort))
    place = json.dumps(battle.state()["pieces"]["hussars"]["at"])
    for command in (f"set {place}.toll 7/2", f"set ogre.seen {place}", "export next.yaml"):
        assert battle.run(command).ok, command
    assert played(scenario="next.yaml").state() == battle.state()


@EVERY_SORT
def test_both_engines_fight_the_same_battles(game, sort):
    position = load_situation(game(*sort)).position
    assert engines_agree(position, 1, range(1, 9)) == {ALIKE: 8}


def test_a_house_rule_may_bring_the_board(write):
    write("game.rules", "kind unit:\n    hp: number = 1\naction hit(a: unit, b: unit): b.hp -= 1")
    house = """
        board squares
        extend kind place:
            cover: yes or no = no
        extend kind unit:
            at: place
        constraint in_range on hit:
            require distance(a.at, b.at) == 1 and not b.at.cover else "Out of reach."
        """
    write("map.rules", house)
    sides = "sides: {x: {ann: {at: a1}, bob: {at: b1}, cat: {at: c1}}}"
    battle = played(
        "hit ann bob",
        scenario=write("a.yaml", f"rules: [game.rules, map.rules]\nmap: 3 by 1\n{sides}"),
    )
    assert "Out of reach." in str(battle.run("hit ann cat").error)
    unmapped = played(scenario=write("b.yaml", "rules: game.rules\nsides: {x: {ann: {}}}"))
    assert "this battle has no map" in str(unmapped.run("use map.rules").error)


@pytest.mark.parametrize(
    ("board", "map_", "message", "marked"),
    [
        (
            "hexes",
            "map: |\n  . . .\n  . .\n  . . .",
            "this row has 2 marks, and others have 3",
            ". .",
        ),
        ("hexes", "map: |\n  . x\n  . .\n  . .", "the `key` has no mark `x`", "x"),
        ("hexes", "map: 2 by 2", "there is no place `a3` on the map", "a3"),
        ("hexes", "map: 200 by 200", "past the limit of 15,000 places", "map: 200 by 200"),
        ("hexes", "map: '- -'", "this map has no places", "map: '- -'"),
        ("hexes", "", "this scenario has no `map`", "rules: game.rules"),
        ("hexes", "map: 3 by 3\nkey: {.: {toll: 2}}", "`.` cannot be a mark", "."),
        ("hexes", "map: 3 by 3\nkey: {w: {row: 2}}", "`row` comes from the map", "row"),
        ("hexes", "map: 3 by 3\nkey: {w: {ground: wood}}", "cannot be `wood`", "wood"),
        ("hexes", "map: 3 by 3\nplaces: {a1-d4: {toll: 2}}", "no place `d4`", "a1-d4"),
        ("hexes", "map: 3 by 3\nhexes: flat", "in `rows` or in `columns`", "flat"),
        ("squares", "map: 3 by 3\nhexes: rows", "the board is of squares", "hexes"),
        ("zones", "places: {a1: {next_to: [a2]}, a3: }", "there is no place `a2`", "a2"),
        ("zones", "map: 3 by 3", "the board is of zones", "map"),
    ],
)
def test_a_bad_map_is_refused_where_it_is_wrong(game, board, map_, message, marked):
    with pytest.raises(PennonError) as raised:
        Battle.load(game(board, map_))
    (found,) = raised.value.diagnostics
    assert (message in found.title, found.span.text.strip()) == (True, marked), found.title


def cheapest(board, places, start):
    """By trying every step, over and over. A move may leave its start, whatever that is."""
    spent, steps = {start: 0}, [(a, b) for a, it in enumerate(board.neighbours) for b in it]
    for _ in places:
        for a, b in steps:
            if a in spent and (a == start or places[a] != "s") and places[b] != "w":
                spent[b] = min(spent.get(b, 99), spent[a] + TOLLS[places[b]])
    return spent


def straight(board, places, start, end):
    (x, y), (end_x, end_y) = board.spots[start], board.spots[end]
    samples = [n / 120 for n in range(121)]  # They take in every corner, on a map of 7 by 7.
    for hair in (1e-6, -1e-6):
        dx, dy = end_x - x, end_y - y
        spots = {(round(x + n * dx - hair * dy), round(y + n * dy + hair * dx)) for n in samples}
        crossed = [places[it] for it in {*map(board.spots.index, spots)} - {start, end}]
        if places[end] != "w" and not {"w", "s"} & set(crossed):
            tolls = [TOLLS[it] for it in (*crossed, places[end])]
            yield board.distance(start, end) * Fraction(sum(tolls), len(tolls))


TOLLS = {".": 1, "h": 2, "r": Fraction(1, 2), "s": 1}


@pytest.mark.parametrize("sort", ["hexes", "squares", "squares with diagonals", "inches"])
@pytest.mark.parametrize("seed", range(4))
def test_reach_gives_what_brute_force_does(game, write, sort, seed):
    places = random.Random(seed).choices("...whrrs", k=49)
    rows = "".join(f"\n  {' '.join(places[at : at + 7])}" for at in range(0, 49, 7))
    key = "key: {w: {ground: woods}, h: {ground: hill}, r: {toll: 0.5}, s: {owner: red}}"
    scenario = game(sort, f"{key}\nmap: |{rows}", ("a1", "a1"))
    board = load_situation(scenario).position.snapshot.map.board
    battle = played(
        "remove ogre",
        "set hussars.seen none",
        scenario=scenario,
    )
    for start in range(0, 49, 4):
        spent = cheapest(board, places, start)
        wanted = [
            name
            for end, name in enumerate(board.names)
            if end != start
            and min(
                [
                    spent.get(end, 99),
                    *(straight(board, places, start, end) if sort == "inches" else ()),
                ]
            )
            <= 3
        ]
        assert battle.run(f"set hussars.at {board.names[start]}").ok
        assert battle.run("survey hussars").ok
        assert battle.state()["pieces"]["hussars"]["seen"] == wanted


def test_a_move_that_begins_with_a_place_is_anyones(write):
    rules = """
        board squares
        kind unit:
            at: place
        sequence:
            for s in all side:
                landing: s must land
        action land(at: place in [p for p in all place where p.pieces == []]):
            create unit(side: turn.side, at: at) as "boat {at}"
        """
    write("game.rules", rules)
    battle = played(
        "land b1", scenario=write("a.yaml", "rules: game.rules\nmap: 3 by 1\nsides: {x: , y: }")
    )
    assert battle.state()["turn"]["side"] == "y"
    assert not battle.run("land b1").ok and battle.run("land c1").ok


def test_a_native_battle_has_room_for_very_many_surveys(game, write):
    scenario = game("hexes", "map: 120 by 120\nplaces: {z9: {ground: woods}}")
    pace = "for u in all unit:\n        for _ in 1..60: survey(u)"
    write(
        "game.rules",
        RULES.format(board="hexes").partition("trigger")[0]
        + f"outcome:\n    if no: draw\ntactic:\n    {pace}",
    )
    native = Native(load_situation(scenario).position)
    assert native.ending(1, 1)[:2] == (None, 200)  # Each of 24,000 would leave 4 kB behind.


def test_check_warns_of_a_place_that_the_map_lacks(game, write, pennon):
    scenario = game()
    write("game.rules", RULES.format(board="hexes") + "action flee(u: unit): u.at = z9")
    run = pennon("check", scenario)
    assert "there is no place `z9` on the map" in run.out + run.err
