"""`pick` at the table, in the record, in odds and in both engines."""

from fractions import Fraction
from math import comb

import pytest
from playing import piece, played, typed

from pennon.interpreter import Battle

RULES = """\
words symbol: foot, horse, gun, sabres, flag
record card:
    name: text
kind unit:
    hits: whole number = 0
    deck: list of card = [card(name: "probe left"), card(name: "assault"), card(name: "assault")]
    hand: list of card = []
action fight(u: unit, dice: whole number = 1):
    let shown = [pick from [foot, foot, horse, gun, sabres, flag] as "die" for _ in 1..dice]
    u.hits += length([it for it in shown where it == foot or it == sabres])
action take_card(u: unit):
    let drawn = pick from u.deck as "card"
    remove drawn from u.deck
    add drawn to u.hand
action shuffle(u: unit):
    u.deck = reversed(u.deck)
action burn(u: unit):
    remove first(u.deck) from u.deck
action deal(u: unit):
    u.deck = [card(name: "c{n % 6}") for n in 1..60]
    for _ in 1..3:
        take_card(u)
tactic:
    for u in all unit:
        fight(u)
outcome:
    for u in all unit where u.hits > 0:
        victory u.side
"""


@pytest.fixture(autouse=True)
def game(write):
    write("cards.rules", RULES)
    write("cards.yaml", "rules: cards.rules\nsides:\n  red:\n    van: {}\n  blue:\n    foe: {}\n")


def table(*commands, **options):
    return played(*commands, scenario="cards.yaml", **options)


def hand(battle):
    return [it["name"] for it in piece(battle, "van")["hand"]]


def test_five_symbol_dice_are_binomial():
    odds = table().odds("fight van 5", of="van.hits")
    assert odds.exact
    assert odds.distribution == {n: Fraction(comb(5, n), 32) for n in range(6)}


def test_a_deal_from_sixty_cards_is_hypergeometric():
    odds = table().odds("deal van", of='length([c for c in van.hand where c.name == "c0"])')
    assert odds.exact
    ways = {n: comb(10, n) * comb(50, 3 - n) for n in range(4)}
    assert odds.distribution == {n: Fraction(it, comb(60, 3)) for n, it in ways.items()}


def test_a_name_settles_a_pick_in_odds_too():
    odds = table().odds("fight van 2 rolled sabres", of="van.hits")
    assert odds.distribution == {1: Fraction(1, 2), 2: Fraction(1, 2)}


def test_both_engines_fight_the_same_battles(pennon):
    runs = [
        pennon("simulate", "cards.yaml", "-n", 2000, "--seed", 1, "--engine", it).out
        for it in ("native", "python")
    ]
    wins = [next(line for line in it.splitlines() if "red" in line and "%" in line) for it in runs]
    assert wins[0] == wins[1]
    # Red hits first half the time, and so wins 1/2 + 1/8 + ... = 2/3.
    assert 63.5 < float(wins[0].split("%")[0].split()[-1]) < 70


@pytest.mark.parametrize("call", ['"probe left"', 'card="Probe Left"', "probe_left"])
def test_it_is_given_and_recorded_by_name(call, tmp_path):
    with table(f"take_card van rolled {call}", "take_card van", record="a.battle") as battle:
        assert hand(battle) == ["probe left", "assault"]
    assert '  pick "card" = "probe left" by hand\n' in (tmp_path / "a.battle").read_text()
    with Battle.resume("a.battle") as battle:
        assert hand(battle) == ["probe left", "assault"]
        assert battle.run("undo").ok
        assert hand(battle) == ["probe left"]


def test_amend_keeps_the_item_while_it_is_there():
    battle = table("note first", 'take_card van rolled "probe left"', "amend 1 shuffle van")
    assert hand(battle) == ["probe left"]
    assert battle.run("amend 1 burn van").ok
    assert hand(battle) == ["assault"]


@pytest.mark.parametrize(
    ("command", "error"),
    [
        ("take_card van rolled probe", "`probe` is not there to pick"),
        ("take_card van rolled 1", "`1` is not there to pick"),
        ("fight van with die +1", "takes no modifier"),
    ],
)
def test_mistakes_change_nothing(command, error):
    battle = table()
    before = battle.state()
    assert error in battle.run(command).error
    assert battle.state() == before


def test_it_is_asked_for_told_and_explained(pennon):
    lines = typed("dice ask", "take_card van", "assault", "why")
    run = pennon("play", "cards.yaml", "--seed", 1, stdin=lines)
    assert "van, card (probe left, assault)?" in run.err
    assert "pick van, card = assault, 2 in 3, by hand" in run.out
