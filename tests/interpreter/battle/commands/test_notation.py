"""Dice as players write them, held against icepool."""

from fractions import Fraction

import pytest
from icepool import Die, d, highest, lowest
from playing import piece, played

from pennon.interpreter import replay

BEST_THREE, ADVANTAGE = d(6).highest(4, 3), d(20).highest(2)
SPELLINGS = [
    ("4d6kh3|4D6K3|4d6 kh 3|4 d 6 dl1|4d6d1|4d6dl|4d6pl1", BEST_THREE),
    ("4d6 drop lowest 1|(2+2)d6kh3|4d6kh3 # strength|4d6kh3[str]", BEST_THREE),
    ("4d6dh1|4d6kl3", d(6).lowest(4, 3)),
    ("2d20kh|1d20 adv|d20adv|D20 with Advantage", ADVANTAGE),
    ("2d20kl1|1d20 dis|1d20 disadvantage", d(20).lowest(2)),
    ("1d20+5 adv|1d20 adv + 5|5 [str] + d20 adv", ADVANTAGE + 5),
    ("1d20+1d4 adv", ADVANTAGE + d(4)),
    ("d%|1D%|1 d 100", d(100)),
    ("4dF|4df", 4 @ Die([-1, 0, 1])),
    ("3d6x10|3d6 X 10|3d6*10|3d6\u00d710|10x3d6", (3 @ d(6)) * 10),
    ("(1d6+1)*2|(1d6+1)x2|(1d6+1)[fire] * 2", (d(6) + 1) * 2),
    ("2d6!|2d6!!|2d6e6|2d6!>=6", 2 @ d(6).explode(depth=20)),
    ("2d6ro1|2d6 reroll 1", 2 @ d(6).reroll([1], depth=1)),
    ("2d6ro<=2+1|2d6ro<=2 + 1", 2 @ d(6).reroll([1, 2], depth=1) + 1),
    ("4d6ro1kh3", d(6).reroll([1], depth=1).highest(4, 3)),
    ("1d4ro1!", d(4).reroll([1], depth=1).map({4: 4 + d(4).explode(depth=19)})),
    ("2d6min2|2d6mi2", 2 @ highest(d(6), 2)),
    ("2d6max5", 2 @ lowest(d(6), 5)),
    ("5d10cs>=7", 5 @ Die([0] * 6 + [1] * 4)),
    ("(1d8 + 1d6) keep highest 1|(1d8 + 1d6) drop lowest 1|max(d8, d6)", highest(d(8), d(6))),
    ("(5d10)>=7|(5d10) >= 7", 5 @ d(10) >= 7),
    ("3d6!=5", 3 @ d(6) != 5),
    ("2d6>=7", 2 @ d(6) >= 7),
    ("2d20kh1>=15", ADVANTAGE >= 15),
    ("d66|D66|(d66)", d(6) * 10 + d(6)),
    ("d66x2|2*d66", (d(6) * 10 + d(6)) * 2),
    ("d666", d(6) * 100 + d(6) * 10 + d(6)),
    ("1d66", d(66)),
    ("3d4!!kh1", d(4).explode(depth=20).highest(3)),
    ("+".join(["1d20"] * 8), 8 @ d(20)),
]


@pytest.fixture(scope="module")
def battle():
    return played()


@pytest.mark.parametrize(("spellings", "die"), SPELLINGS, ids=[it[:20] for it, _ in SPELLINGS])
def test_each_spelling_has_the_chances_that_players_expect(battle, spellings, die):
    expected = {value: Fraction(ways, die.denominator()) for value, ways in die.items()}
    for dice in spellings.split("|"):
        odds = battle.odds(dice)
        assert (odds.exact, odds.distribution) == (True, expected), dice
        assert battle.run(f"roll {dice}").data["value"] in expected


@pytest.mark.parametrize(
    ("dice", "message"),
    [
        ("5d10>=7", "`5d10cs>=7` to count them, or `(5d10)>=7`"),
        ("3d6 < 3", "`3d6cs<=2` to count them, or `(3d6)<3`"),
        ("(2+3)d10>=7", "each die, or their total"),
        ("5d10cs>6", "`cs>=7` to leave it out, or `cs>=6`"),
        ("2d6ro<3", "`ro<=2` to leave it out, or `ro<=3`"),
        ("2d6r1", "`ro1` rerolls once"),
        ("4d6!kh3", "write `!!`"),
        ("1d20cs>=19", "mark a critical"),
        ("d66!", "`1d66`"),
        ("2d6 adv", "just one die"),
        ("1d20+1d20 adv", "just one die"),
        ("1d20 adv dis", "just one die"),
        ("4d6kh5", "cannot keep highest 5"),
        ("1d8d6", "cannot drop lowest 6"),
        ("4d6kh3kl1", "cannot have both"),
        ("3d6!>4", "only on their highest face"),
        ("3d6!p", "no way to roll"),
        ("2d6rr1", "only once"),
        ("2d6ro7", "no such face"),
        ("2d6ro<=6", "every face"),
        ("{1d6,1d8}kh1", "braces"),
    ],
)
def test_what_is_unclear_is_refused(battle, dice, message):
    assert message in str(battle.run(f"roll {dice}").error)


def test_a_piece_may_be_named_like_dice():
    battle = played(f"add df {side_of_thieves()} count=3 hp_each=4")
    assert battle.run("eval df.count").data == {"value": 3}
    assert battle.run("eval [d%2 for d in 1..3]").data == {"value": [1, 0, 1]}


def side_of_thieves():
    return f'"{played().run("eval thieves.side").data["value"]}"'


@pytest.mark.parametrize(
    ("command", "hp"),
    [
        ("damage thieves 4d6kh3 rolled 1+2+3+4", 131),
        ("damage thieves 4d6 kh 3 rolled amount=9", 131),
        ("damage thieves 1d20 adv rolled 3+17", 123),
        ("damage thieves d% rolled 7", 133),
        ("set thieves.hp -= 2d6x10 rolled 3", 110),
        ("set thieves.hp 1d20 + 5 dis rolled 3+17", 8),
    ],
)
def test_commands_take_such_dice_and_replay(tmp_path, command, hp):
    battle = played(command, record=tmp_path / "a.battle")
    battle.close()
    assert piece(battle, "thieves")["hp"] == hp
    assert replay(tmp_path / "a.battle").state() == battle.state()


@pytest.mark.parametrize(
    ("setting", "hp"),
    [("4d6kh3 rolled 1+2+3+4", 9), ("d20adv+1 rolled 3+17", 18), ("max(1d6,1d8) rolled 2, 7", 7)],
)
def test_add_takes_such_dice_and_replays(tmp_path, setting, hp):
    battle = played(
        f"add ogre party kind=character ac=10 hp={setting}", record=tmp_path / "a.battle"
    )
    battle.close()
    assert piece(battle, "ogre")["hp"] == hp
    assert replay(tmp_path / "a.battle").state() == battle.state()


@pytest.mark.parametrize(
    "verb", ["roll ", "damage thieves ", "add ogre party kind=character ac=10 hp="]
)
@pytest.mark.parametrize("dice", ["4d6kh3+foo", "4d6kh3+", "4d6kh3/0", "(d20adv>3)+1"])
def test_an_error_quotes_the_dice_as_they_were_typed(pennon, verb, dice):
    done = pennon("play", "--seed=1", stdin=f"{verb}{dice}\n")
    quoted = [line for line in (done.out + done.err).splitlines() if line.startswith("  | ")]
    assert quoted[0].endswith(dice)
