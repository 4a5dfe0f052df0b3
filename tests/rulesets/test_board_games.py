"""The games that ship with boards, and how a board is drawn."""

from fractions import Fraction
from io import StringIO
from xml.etree import ElementTree

import pytest
from playing import ROOT, played, shown
from rich.console import Console
from rich.theme import Theme

from pennon.interpreter import Battle
from pennon.interpreter.api.play.board import board_view
from pennon.interpreter.api.public import session_of
from pennon.interpreter.api.roles import Role
from pennon.repl.pages.board_picture import board_svg
from pennon.repl.views.board import TextMap

SCENARIOS = ["two-farms", "three-fords", "twin-hills", "river-line"]


@pytest.mark.parametrize("game", ["command-cards", "one-hour"])
def test_each_is_short(game):
    assert len((ROOT / f"rulesets/games/{game}.rules").read_bytes().splitlines()) <= 150


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_each_scenario_is_even(scenario):
    result = Battle.load(scenario, seed=1).simulate(600)
    assert all(0.35 < it < 0.65 for it in result.wins.values()) and not result.refought


def test_the_symbol_dice():
    """Four dice at one hex. Two faces are foot and one is sabres; a flag only drives it back."""
    hand = "set red.hand forward", "play forward", "set guards.at f3"
    battle = played(*hand, "order grenadiers", "done", "done", scenario="two-farms")
    odds = battle.odds("attack grenadiers guards", of="blue.banners + red.banners").distribution
    assert odds[1] == Fraction(1, 2) ** 4
    assert battle.odds("attack grenadiers guards").exact  # Blue's draw has no bearing on it.
    battle.run("set blue.hand forward, forward, forward")
    battle.run("set guards.figures 9")
    assert battle.odds("attack grenadiers guards", of="length(blue.hand)").distribution == {4: 1}


def test_a_flank_is_beyond_45_degrees():
    moves = "set hastati.at r10", "set hastati.facing 0", "set gauls.at r8", "done"
    for facing, mean in (180, 3), (135, 3), (134, Fraction(11, 2)):
        battle = played(f"set gauls.facing {facing}", *moves, scenario="twin-hills")
        odds = battle.odds("fight hastati gauls", of="15 - gauls.strength").distribution
        assert sum(hits * chance for hits, chance in odds.items()) == mean


def test_the_map_marks_where_a_piece_may_go(pennon):
    start = "set red.hand forward", "play forward", "order voltigeurs", "done"
    lines = shown(pennon, *start, "map voltigeurs", scenario="two-farms")
    assert lines[2].startswith("2 . w * =Vo= * [Gr]")
    assert "* move voltigeurs: d1, e1, c2, e2, d3, e3" in lines


@pytest.mark.parametrize("scenario", [*SCENARIOS, "harrow-keep"])
def test_the_map_fits_80_columns(scenario):
    console = Console(width=80, theme=Theme(dict.fromkeys(Role, "")), file=(text := StringIO()))
    console.print(TextMap(board_view(session_of(Battle.load(scenario, seed=1)))))
    assert 20 < max(map(len, text.getvalue().splitlines())) <= 80


def test_a_name_stays_text_in_the_picture():
    battle = played('rename guards "<b>&x"', scenario="two-farms")
    picture = ElementTree.fromstring(board_svg(board_view(session_of(battle))))
    at = {it.get("data-piece"): it.get("data-at") for it in picture.iter() if it.get("data-piece")}
    assert at["<b>&x"] == "g8" and len(at) == 12
