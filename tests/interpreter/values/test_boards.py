"""The geometry of boards, against brute force and by its laws."""

import math
import random
from itertools import combinations, product

import pytest

from pennon.interpreter.api.studies.study import load_situation
from pennon.interpreter.values.boards import BoardSort, Zones, column_letters, whole_grid

GRIDS = {
    "hexes": whole_grid(BoardSort.HEXES, 7, 6),
    "columns": whole_grid(BoardSort.HEXES, 7, 6, in_columns=True),
    "squares": whole_grid(BoardSort.SQUARES, 7, 6),
    "diagonals": whole_grid(BoardSort.DIAGONALS, 7, 6),
    "inches": whole_grid(BoardSort.INCHES, 7, 6),
}
PLACES = range(42)
every_grid = pytest.mark.parametrize("grid", GRIDS.values(), ids=GRIDS)


def around(grid, name):
    return " ".join(grid.names[it] for it in grid.neighbours[grid.number_of(name)])


def offset(grid, start, end):
    return grid.cells[end] - grid.cells[start]


def test_columns_are_lettered_as_in_a_spreadsheet():
    assert [column_letters(n) for n in (1, 26, 27, 52, 703)] == ["a", "z", "aa", "az", "aaa"]


def test_neighbours_are_as_on_a_printed_map():
    assert around(GRIDS["hexes"], "c3") == "b2 c2 b3 d3 b4 c4"
    assert around(GRIDS["hexes"], "c2") == "c1 d1 b2 d2 c3 d3"
    assert around(GRIDS["columns"], "0303") == "0202 0302 0402 0203 0403 0304"
    assert around(GRIDS["columns"], "0203") == "0202 0103 0303 0104 0204 0304"
    assert around(GRIDS["squares"], "a1") == around(GRIDS["inches"], "a1") == "b1 a2"
    assert around(GRIDS["diagonals"], "a1") == "b1 a2 b2"


@pytest.mark.parametrize("name", ["hexes", "columns", "squares", "diagonals"])
def test_distance_is_the_fewest_steps(name):
    grid = GRIDS[name]
    links = [(one, other) for one in PLACES for other in grid.neighbours[one]]
    by_steps = Zones(grid.names, links)
    assert all(grid.distance(*it) == by_steps.distance(*it) for it in product(PLACES, repeat=2))


def test_inches_are_straight_and_rounded_up():
    grid = GRIDS["inches"]
    for one, other in product(PLACES, repeat=2):
        assert grid.distance(one, other) == math.ceil(math.dist(grid.spots[one], grid.spots[other]))


@every_grid
def test_distance_keeps_its_laws(grid):
    for a, b in product(PLACES, repeat=2):
        apart = grid.distance(a, b)
        assert apart == grid.distance(b, a)
        assert (apart == 0, apart == 1) == (a == b, b in grid.neighbours[a])
        assert all(apart <= grid.distance(a, c) + grid.distance(c, b) for c in PLACES)


@pytest.mark.parametrize(
    ("name", "bearings"),
    [
        ("hexes", [330, 30, 270, 90, 210, 150]),
        ("columns", [300, 0, 60, 240, 120, 180]),
        ("diagonals", [315, 0, 45, 270, 90, 225, 180, 135]),
    ],
)
def test_bearings_go_clockwise_from_the_top(name, bearings):
    grid, c3 = GRIDS[name], 16
    assert [grid.bearing(offset(grid, c3, it)) for it in grid.neighbours[c3]] == bearings


@every_grid
def test_the_way_back_is_opposite(grid):
    for a, b in combinations(PLACES, 2):
        assert (grid.bearing(offset(grid, a, b)) - grid.bearing(offset(grid, b, a))) % 360 == 180


def crossed(grid, start, end, hair):
    """A tile is all that is nearest to its centre, so cut the line by each neighbour's claim."""
    (x, y), (end_x, end_y) = grid.centres[start], grid.centres[end]
    dx, dy = end_x - x, end_y - y
    x, y = x - hair * dy, y + hair * dx
    if start == end:
        return ()
    turns = {"hexes": range(0, 360, 60), "columns": range(30, 360, 60)}
    name = next(name for name, it in GRIDS.items() if it is grid)
    angles = [math.radians(it) for it in turns.get(name, range(0, 360, 90))]
    found = []
    for place, (centre_x, centre_y) in enumerate(grid.centres):
        first, last = 0, 1
        for cos, sin in ((math.cos(it), math.sin(it)) for it in angles):
            room, speed = 0.5 - (x - centre_x) * cos - (y - centre_y) * sin, dx * cos + dy * sin
            if abs(speed) < 1e-12:
                last = last if room > 0 else -1
            elif speed > 0:
                last = min(last, room / speed)
            else:
                first = max(first, room / speed)
        if first < last and place not in (start, end):
            found.append((first, place))
    return tuple(place for _, place in sorted(found))


SIGHT = """
board {}
kind unit
define sees(a: place, b: place, walls: list of place) = sight from a to b avoiding (place in walls)
"""


@pytest.mark.parametrize("name", ["hexes", "columns", "squares"])
def test_a_line_is_clear_if_to_move_it_by_a_hair_clears_it(name, write):
    grid, chance = GRIDS[name], random.Random(1)
    write("game.rules", SIGHT.format(grid.sort))
    lie = "hexes: columns" * grid.in_columns
    scenario = write("game.yaml", f"rules: game.rules\nmap: 7 by 6\n{lie}\nsides: {{red: }}")
    machine = load_situation(scenario).position.open()
    places = machine.battle.board.places

    def sees(start, end, walls):
        machine.begin()
        walls = tuple(places[it] for it in walls)
        return machine.look(machine.program.defines["sees"], places[start], places[end], walls)

    for a, b in product(PLACES, repeat=2):
        ways = [{*crossed(grid, a, b, hair)} for hair in (1e-6, -1e-6)]
        near = sorted(ways[0] | ways[1])
        all_but_one_way = [{*PLACES} - way for way in ways]
        for walls in (*all_but_one_way, *({*chance.choices(near, k=2)} for _ in near)):
            assert sees(a, b, walls) == any(not way & walls for way in ways), (a, b, walls)


def test_zones_that_are_not_linked_have_no_distance():
    zones = Zones(["gate", "yard", "keep", "ship"], [(0, 1), (2, 1)])
    assert [zones.distance(2, it) for it in range(4)] == [2, 1, 0, None]
