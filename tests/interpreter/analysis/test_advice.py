"""`advise`, on a game that ends with one roll against the hero's edge."""

from pathlib import Path

import pytest
from playing import shown

from pennon.interpreter import Battle
from pennon.interpreter.analysis.estimates import may_match
from pennon.interpreter.analysis.questions.candidates import candidates_for
from pennon.interpreter.api.play.completion import Completer, place_of
from pennon.interpreter.api.public import session_of
from pennon.interpreter.battle.commands.types import Advise
from pennon.interpreter.engine.runtime.snapshot import Ref

GAME = """
kind unit:
    edge: number = 30
    worth: number = 0
kind battle:
    winner: optional side = none
outcome:
    if battle.winner != none:
        victory battle.winner
tactic:
    decide()
action decide():
    battle.winner = first(all side) if roll 1d100 <= first(all unit).edge else last(all side)
referee action bless(u: unit):
    u.edge = 100
"""
CHARGE = """
action charge(u: unit, foe: unit):
    u.edge += foe.worth
constraint enemies on charge:
    require foe.side != u.side else "Not an enemy."
"""
SIDES = "{red: {hero: {}, page: {worth: 70}}, blue: {ogre: {worth: 40}, rat: {worth: -20}}}"


@pytest.fixture
def game(write):
    def make(actions):
        write("game.rules", GAME + actions)
        return write("game.yaml", f"rules: game.rules\nsides: {SIDES}")

    return make


@pytest.fixture
def advised(game):
    def run(actions, piece="hero"):
        result = Battle.load(game(actions), seed=1).run(f"advise {piece}")
        assert result.ok, result.error
        return result.data

    return run


def ranking(data):
    return [(it["command"], pytest.approx(it["wins"], abs=0.02)) for it in data["choices"]]


def test_each_legal_action_is_ranked_and_the_referees_are_left_out(advised):
    gamble = "action gamble(u: unit):\n    u.edge = 100 if roll 1d2 == 1 else 0\n"
    data = advised(CHARGE + gamble)
    expected = [("charge hero ogre", 0.7), ("gamble hero", 0.5), ("charge hero rat", 0.1)]
    assert ranking(data) == expected
    assert all(it["interval"][0] < it["wins"] < it["interval"][1] for it in data["choices"])
    assert not any(it["tied"] for it in data["choices"])
    assert data["without"]["wins"] == pytest.approx(0.3, abs=0.02)


def test_it_counts_the_wins_of_the_pieces_own_side(advised):
    trip = "action trip(u: unit):\n    first(all unit).edge -= 20\n"
    assert ranking(advised(trip, "rat")) == [("trip rat", 0.9)]


def test_choices_have_the_same_dice_so_that_equal_ones_tie_exactly(advised):
    alike = "".join(f"action {it}(u: unit):\n    u.edge += 50\n" for it in ("duck", "weave"))
    duck, weave, *others = advised(CHARGE + alike)["choices"]
    assert duck["wins"] == weave["wins"] and duck["tied"] and weave["tied"]
    assert [it["tied"] for it in others] == [False, False]


def test_an_action_that_ends_the_battle_is_certain(advised):
    (choice,) = advised("action slay(u: unit):\n    battle.winner = u.side\n")["choices"]
    assert choice["wins"] == 1


def test_listed_choices_are_all_tried_and_other_defaults_stand(advised):
    actions = """
action aim(u: unit, steps: number in [10, 30] = 10, bonus: number = u.edge - 20):
    u.edge += steps + bonus
"""
    assert ranking(advised(actions)) == [("aim hero 30 10", 0.7), ("aim hero 10 10", 0.5)]


def test_every_command_can_be_typed_and_the_battle_is_unchanged():
    battle = Battle.load("lord-baba", seed=1)
    before = battle.state()
    choices = battle.run("advise spears").data["choices"]
    assert battle.state() == before and "attack spears thieves" in [it["command"] for it in choices]
    for choice in choices:
        assert battle.run(choice["command"]).ok and battle.run("undo").ok


def test_it_says_what_it_assumed_and_what_it_left_out(pennon, game):
    actions = """
action pay(u: unit, coins: number):
    u.edge += coins
action slip(u: unit):
    u.edge /= u.worth
"""
    told = " ".join(shown(pennon, "advise hero", scenario=game(CHARGE + actions)))
    assert "assumes the game's tactic from then on" in told
    assert "pay hero" not in told
    assert "`pay` is not ranked, since the rules list no choices for `coins`" in told
    assert "`slip hero` is left out" in told and "divides by zero" in told


@pytest.mark.parametrize(
    "parameters",
    [
        "u: unit, x: whole number",
        "u: unit, x: number = roll 1d6",
        "u: unit, x: text",
        "u: unit, x: dice",
        "u: unit, x: list of unit",
        "u: unit, foe: unit, x: list of number",
        "x: list of unit",
    ],
)
def test_an_action_with_an_open_parameter_is_named_and_not_ranked(advised, parameters):
    data = advised(f"{CHARGE}action blast({parameters}):\n    first(all unit).edge += 1\n")
    assert ranking(data) == [("charge hero ogre", 0.7), ("charge hero rat", 0.1)]
    assert data["unranked"] == {"blast": "the rules list no choices for `x`"}


def test_an_open_action_is_named_unless_the_piece_cannot_take_it_at_all(advised):
    actions = """
action pay(u: unit, coins: number):
    require coins >= 5
    u.edge += coins
action bribe(u: unit, coins: number):
    u.edge += coins
constraint rich on bribe:
    require u.worth > 0
"""
    assert list(advised(actions)["unranked"]) == ["pay"]


def test_a_listed_number_is_tried_from_end_to_end(advised):
    few = advised("action aim(u: unit, n: whole number in 0..2):\n    u.edge += 20 * n\n")
    assert ranking(few) == [("aim hero 2", 0.7), ("aim hero 1", 0.5)] and few["sampled"] == {}


@pytest.mark.parametrize(
    ("lines", "numbers"),
    [
        ("require n >= 1 and n < 4", [1, 2, 3]),
        ("require 1500 < n\n    require n * 2 <= 3005", [1501, 1502]),
        ("let cost = n * 12\n    require n > 0 and cost <= u.edge", [1, 2]),
        ("require n in [-2, 5]", [-2, 5]),
        ("require n >= 1 and n <= u.worth", []),
        ("require u.worth > 0 and n >= 1", []),
        ("require n >= 1", None),
        ("let most = roll 1d6\n    require n >= 1 and n <= most", None),
        ("u.edge += 9\n    require n >= 1 and n <= u.edge", None),
    ],
)
def test_a_whole_number_is_tried_over_what_the_rules_require(game, lines, numbers):
    aim = f"action aim(u: unit, n: whole number):\n    {lines}\n    u.edge += n\n"
    machine = session_of(Battle.load(game(aim))).machine
    found = candidates_for(machine, Advise(Ref("piece", "hero")), 20)
    assert [*found.moves] == [f"aim hero {n}" for n in numbers or ()]
    assert ("aim" in found.unranked) == (numbers is None)


def test_a_constraint_may_bound_it_by_an_earlier_argument(advised):
    actions = """
action loot(u: unit, foe: unit, n: whole number):
    require n >= 1
    u.edge += 20 * n
constraint purse on loot:
    require foe.side != u.side and 20 * n <= foe.worth
"""
    assert ranking(advised(actions)) == [("loot hero ogre 2", 0.7), ("loot hero ogre 1", 0.5)]


def test_too_many_choices_are_spread_over_their_whole_range(game):
    aim = "action aim(u: unit, n: whole number in 1..901):\n    u.edge += n\n"
    machine = session_of(Battle.load(game(aim + CHARGE))).machine
    found = candidates_for(machine, Advise(Ref("piece", "hero")), 6)
    aims = [f"aim hero {n}" for n in (1, 301, 601, 901)]
    assert [*found.moves] == [*aims, "charge hero ogre", "charge hero rat"]
    assert found.sampled == {"aim": 901}


def test_no_row_changes_nothing(advised):
    actions = """
action shout(u: unit): say "{u} shouts {roll 100d100}."
action shuffle(u: unit):
    u.edge += 1
    u.edge -= 1
action mend(u: unit):
    u.edge = min(30, u.edge + roll 2d6)
action balk(u: unit):
    u.edge += 1
    require u.edge == 0
action pray(u: unit):
    if roll 1d100 == 100:
        u.edge = 100
"""
    data = advised(actions)
    assert (ranking(data), data["failed"]) == ([("pray hero", 0.307)], {})


def test_a_mage_is_not_advised_to_burn_one_goblin_or_to_stay_as_she_is(write):
    write(
        "mage.yaml",
        """
        rules: skirmish
        sides:
          us:
            guards: {count: 12, hp_each: 4}
            Mo: {kind: character, hp: 9, spells: 1, within: guards}
          them:
            goblins: {count: 30, hp_each: 3}
        """,
    )
    battle = Battle.load("mage.yaml", seed=1)
    assert battle.run("next").ok
    data = battle.run("advise mo").data
    verbs = {it["command"].split()[0] for it in data["choices"]}
    assert verbs == {"attack", "shoot", "engage", "sleep", "leave", "withdraw"}
    assert list(data["unranked"]) == ["fireball"]


def test_choices_are_ranked_though_the_tactic_fails_if_nothing_is_done(pennon, game):
    scenario = game("action arm(u: unit, n: number in [1, 2, 0.5]):\n    u.worth = n - 1\n")
    rules = Path("game.rules")
    divided = rules.read_text().replace(
        "unit).edge else", "unit).edge / first(all unit).worth else"
    )
    rules.write_text(divided)
    data = Battle.load(scenario, seed=1).run("advise hero").data
    assert ranking(data) == [("arm hero 2", 0.3), ("arm hero 0.5", 0)]
    assert data["without"] == {"failed": "this divides by zero, in action `decide`"}
    told = " ".join(shown(pennon, "advise hero", scenario=scenario))
    assert "Doing nothing is left out" in told and "(none of these)" not in told
    assert "divides by zero" in Battle.load(scenario, seed=1).run("advise rat").error


def test_a_piece_with_nothing_to_do(pennon, game, advised):
    assert shown(pennon, "advise hero", scenario=game("")) == ["hero can take no action now."]
    assert advised("")["choices"] == []


def test_bad_input(game):
    battle = Battle.load(game(CHARGE), seed=1)
    assert "whom to advise" in battle.run("advise").error
    assert "`green`" in battle.run("advise green").error
    assert battle.run("decide").ok
    assert "already decided" in battle.run("advise hero").error
    Path("game.rules").write_text(GAME.replace("tactic:\n    decide()\n", ""), encoding="utf-8")
    assert "has no `tactic`" in Battle.load("game.yaml").run("advise hero").error


def test_its_piece_is_completed(game):
    session = session_of(Battle.load(game("")))
    assert [it.text for it in Completer(session).offers(place_of(session, "advise o"))] == ["ogre"]


def test_the_best_of_many_must_lead_by_more_than_the_better_of_two():
    """Seven battles in 29 go the other way: that is 2.5 standard errors."""
    best, other = ["red"] * 29, ["red"] * 22 + ["blue"] * 7
    assert not may_match("red", other, best) and may_match("red", other, best, rivals=41)
