"""One-off modifiers: which way is good, pools, and those that no roll can take."""

from fractions import Fraction
from pathlib import Path

import pytest
from playing import objects, piece, played, typed

from pennon.interpreter import Battle, replay

HIT = "attack dogs thieves rolled 10 7"  # The thieves then hold on 9 or less.

KIND = """
kind man:
    hp: number = 9
    nerve: number = 4
    guard: number = 4
    kills: number = 0
    fled: yes or no = no
define cool(m: man):
    let die = roll 1d6 as "test"
    if die > m.nerve:
        return no
    return yes
"""


@pytest.fixture
def game(write):
    def load(action):
        write("g.rules", f"{KIND}action go(a: man, b: man):\n    {action}\n")
        write("g.yaml", "rules: g.rules\nsides: {red: {Al: {}}, blue: {Bo: {}}}")
        return Battle.load("g.yaml", seed=1)

    return load


DIE = 'roll 1d6 as "test"'


@pytest.mark.parametrize(
    ("action", "good", "sixths", "is_high"),
    [
        (f"if {DIE} >= b.guard: b.hp -= 1", "bo.hp < 9", 3, True),
        (f"if {DIE} <= a.nerve: b.hp -= 1", "bo.hp < 9", 4, False),
        (f"if a.nerve >= {DIE}: b.hp -= 1", "bo.hp < 9", 4, False),
        (f"if {DIE} < a.nerve: b.hp -= 1", "bo.hp < 9", 3, False),
        (f"if {DIE} <= 2: b.hp -= 1", "bo.hp < 9", 2, False),
        (f"if {DIE} + a.nerve > b.guard + 4: b.hp -= 1", "bo.hp < 9", 2, True),
        (f"if {DIE} > a.nerve: a.fled = yes", "not al.fled", 4, False),
        (f"if {DIE} < a.nerve: a.fled = yes", "not al.fled", 3, True),
        (f"a.fled = not {DIE} <= a.nerve", "not al.fled", 4, False),
        ("if not cool(a): a.fled = yes", "not al.fled", 4, False),
        (f"let over = {DIE} - a.nerve\n    if over > 0: a.hp -= over", "al.hp == 9", 4, False),
        (f"if {DIE} >= b.guard: stop\n    b.hp -= 1", "bo.hp == 9", 3, True),
        (f"if {DIE} >= 4:\n        b.hp -= 1\n        a.kills += 1", "bo.hp < 9", 3, True),
        ('b.hp -= roll 1d6 counting a.nerve or less as "test"', "bo.hp < 9", 4, False),
        ('b.hp -= roll 1d6 counting 7 or more as "test"', "bo.hp < 9", 0, True),
        (f"b.hp -= {DIE}", "bo.hp <= 5", 3, True),
    ],
)
def test_a_bonus_helps_and_a_penalty_hinders(game, action, good, sixths, is_high):
    battle = game(action)
    for words, change in ("bonus 1", 1), ("penalty 1", -1):
        chances = battle.odds(f"go al bo with test {words}", good).distribution
        assert chances.get(True, 0) == Fraction(max(0, sixths + change), 6)
    signed = battle.run("go al bo with test +1")
    assert signed.ok if is_high else "test bonus 1` or `with test penalty 1" in signed.error


@pytest.mark.parametrize(
    "action",
    [
        f"if {DIE} >= a.nerve: a.fled = yes",
        f"if {DIE} <= 3: a.fled = yes",
        f"if {DIE} > b.guard: b.hp -= 1",  # Al's attack, or Bo's save.
    ],
)
def test_where_the_rules_do_not_tell_the_dice_are_spelt_out(game, action):
    battle = game(action)
    for words in "bonus 2", "+2":
        error = battle.run(f"go al bo with test {words}").error
        assert "`with test total +2` or `with test total -2`" in error
    after = "al.fled or bo.hp < 9"
    assert battle.odds("go al bo with test total +2 rolled 3", after).distribution == (
        battle.odds("go al bo rolled 5", after).distribution
    )


@pytest.mark.parametrize("label", ["charge bonus", "grand total"])
def test_a_label_may_end_in_one_of_these_words(game, label):
    game(f'b.hp -= roll 1d6 as "{label}"')
    battle = played(f"go al bo with {label} +2 rolled 3", scenario="g.yaml", record="a.battle")
    assert piece(battle, "Bo")["hp"] == piece(replay("a.battle"), "Bo")["hp"] == 9 - 5


@pytest.mark.parametrize("modifier", ["morale +2", "morale -2", "thieves morale=+2"])
def test_a_sign_is_refused_where_low_is_good(modifier):
    error = played().run(f"{HIT} with {modifier}").error
    assert "morale bonus 2`" in error and "morale penalty 2`" in error


@pytest.mark.parametrize(
    ("modifier", "die", "status", "recorded"),
    [
        ("morale bonus 2", 11, "steady", "morale total -2"),
        ("Morale Bonus +2", 12, "broken", "Morale total -2"),
        ("thieves morale penalty 2", 8, "broken", "thieves morale total +2"),
        ("morale penalty -2", 7, "steady", "morale total +2"),
    ],
)
def test_the_record_says_what_was_added(modifier, die, status, recorded):
    battle = played(f"{HIT} {die} with {modifier}", record="a.battle")
    assert f"> attack dogs thieves with {recorded} rolled" in Path("a.battle").read_text("utf-8")
    assert piece(battle, "thieves")["status"] == status
    assert replay("a.battle").state() == battle.state()


@pytest.fixture
def squad(write):
    def load(more="", count=2, **options):
        gun = f"{{name: gun, range: 24, attacks: 2, skill: 3, strength: 4, ap: 2{more}}}"
        text = f"""
            rules: buckets
            battle: {{phase: shooting}}
            sides:
              red: {{gunners: {{count: {count}, toughness: 4, save: 3, weapons: [{gun}]}}}}
              blue: {{foes: {{count: 10, toughness: 4, save: 4, position: 12}}}}
        """
        return Battle.load(write("s.yaml", text), seed=1, **options)

    return load


@pytest.mark.parametrize(
    ("modifier", "hits", "wounds", "fails"),
    [
        ("to hit -1", 3, 3, 5),
        ("to hit each -1", 3, 3, 5),
        ("to hit bonus 1", 5, 3, 5),
        ("to hit +3", 5, 3, 5),
        ("to wound penalty 2", 4, 1, 5),
        ("failed saves bonus 1", 4, 3, 4),
        ("foes failed saves -1, to wound +1", 4, 4, 6),
    ],
)
def test_on_a_pool_it_is_for_each_die(squad, modifier, hits, wounds, fails):
    odds = squad(count=5).odds(f"shoot gunners foes with {modifier}", "10 - foes.models")
    mean = sum(slain * chance for slain, chance in odds.distribution.items())
    assert (odds.exact, mean) == (True, 10 * Fraction(hits * wounds * fails, 6**3))


@pytest.mark.parametrize("more", ["", ", lethal: yes"])
@pytest.mark.parametrize(("modifier", "hits"), [("-1", 2), ("penalty 2", 1)])
def test_real_dice_are_given_as_they_fell(squad, more, modifier, hits):
    battle = squad(more, record="a.battle")
    result = battle.run(f"shoot gunners foes with to hit {modifier} rolled 2+3+4+5")
    assert result.rolls[1].dice == f"{hits}d6"
    assert replay("a.battle").state() == battle.state()


def test_a_pools_total_can_be_changed(squad):
    result = squad().run("shoot gunners foes with to hit total -1 rolled 3+3+3+3")
    assert result.rolls[1].dice == "3d6"


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("attack dogs thieves with luck +1", "takes `with luck +1` (it can roll `to hit`"),
        ("attack dogs thieves with dogs morale bonus 1", "no roll of this command takes"),
        ("attack dogs thieves with save +1", "no roll of this command takes"),
        ("attack dogs thieves with damage each +1", "`with damage total +1`"),
        ("attack dogs thieves rolled save=3", "takes `rolled save=3`"),
        ("set dogs.ac 3 rolled damage=4", "it rolls no dice"),
    ],
)
def test_what_nothing_can_take_is_refused(command, cause):
    battle = played()
    assert cause in battle.run(command).error
    assert not battle.run(f"odds {command}").ok
    assert battle.state() == played().state()


@pytest.fixture
def mobs(write):
    text = """
        rules: mobs
        troops: {axe: {bonus: 4, damage: 1d8+2, type: slashing}}
        sides:
          red: {ann: {hp_each: 99, ac: 12, initiative: 1, multiattack: [axe]}}
          blue: {hobs: {count: 8, hp_each: 11, ac: 18, initiative: 5, multiattack: [axe]}}
    """
    return Battle.load(write("m.yaml", text))


def test_a_roll_that_this_position_never_reaches_takes_nothing(mobs):
    assert "takes `with damage +7`" in mobs.run("attack hobs ann with damage +7").error


@pytest.mark.parametrize(("modifier", "hits"), [("+2", 9), ("-30", 1), ("+30", 19)])
def test_a_natural_roll_is_seen_through_a_call(mobs, modifier, hits):
    odds = mobs.odds(f"attack ann hobs with to hit {modifier}", "sum(hobs.members) < 88")
    assert (odds.exact, odds.distribution[True]) == (True, Fraction(hits, 20))


@pytest.mark.parametrize(("die", "is_critical"), [(18, False), (20, True)])
def test_a_modifier_neither_makes_a_critical_hit_nor_spoils_one(mobs, die, is_critical):
    rolls = mobs.run(f"attack ann hobs with to hit +2 rolled {die}").rolls
    assert any("critical" in it.label for it in rolls) == is_critical


def test_a_call_that_does_not_roll_has_no_modifier_to_take_off(game):
    lines = f"b.hp -= {DIE}", "let flat = three()", "a.kills = flat.natural\ndefine three() = 3"
    battle = game("\n    ".join(lines))
    assert battle.run("go al bo with test +2").ok and piece(battle, "Al")["kills"] == 3


def test_in_odds_it_is_for_its_own_command_alone():
    both = "attack dogs thieves; attack spears thieves with to hit -30, damage +1"
    chances = played().odds(both, "thieves.hp < 140").distribution
    assert chances[False] == Fraction(9, 20) * Fraction(19, 20)  # Only a natural 20 then hits.


def test_a_roll_that_merely_did_not_come_up_is_no_mistake():
    result = played().run("attack dogs thieves with damage +7, morale bonus 1 rolled 2 6")
    assert (result.ok, result.unused) == (True, [6, "damage +7", "morale total -1"])


@pytest.mark.parametrize(
    ("answer", "status"),
    [("8 with morale penalty 2", "broken"), ("5 6 WITH morale bonus 2", "steady")],
)
def test_a_modifier_may_come_with_the_answer_to_a_question(pennon, answer, status):
    lines = typed("dice ask", "attack dogs thieves", 10, 7, answer)
    run = pennon("play", "--json", "--record", "a.battle", stdin=lines)
    assert objects(run)[-1]["state"]["pieces"]["thieves"]["status"] == status
    assert piece(replay("a.battle"), "thieves")["status"] == status


@pytest.mark.parametrize(
    ("answers", "cause"),
    [
        (["10 with damage +1"], "does not take"),
        ([2, "9 with to hit +1"], "an earlier roll"),
        ([20, 7, "8 with morale +2"], "morale penalty 2"),
    ],
)
def test_but_only_for_that_roll(pennon, answers, cause):
    lines = typed("dice ask", "attack dogs,spears thieves", *answers)
    assert cause in objects(pennon("play", "--json", stdin=lines))[-1]["error"]


def test_a_roll_is_not_that_of_a_piece_that_was_only_counted(write):
    counted = "length([e for e in all unit where e.hp > 0])"
    action = f'action blast(u: unit): u.hp = roll ({counted})d6 as "blast"'
    write("game.rules", f"kind unit:\n    hp: number = 9\n{action}\n")
    write("game.yaml", "rules: game.rules\nsides: {red: {ann: {}}, blue: {bob: {}}}")
    battle = played("blast ann with ann blast +1 rolled 7", scenario="game.yaml")
    assert battle.state()["pieces"]["ann"]["hp"] == 8
