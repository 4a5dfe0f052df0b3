"""`replay --rules`: where a battle departs under other rules, and which rule is responsible."""

import pytest
from playing import LORD_BABA, objects, piece, played

from pennon.interpreter import replay

HEADING = 'ruleset "Mine":\n    extends "skirmish"\n'


def departure(pennon, rules, battle="lord-baba"):
    run = pennon("replay", battle, "--rules", rules, "--json")
    assert run.status == 0, run.err
    differing = ((n, it["cause"]) for n, it in enumerate(objects(run), 1) if it["differs"])
    return next(differing, None)


def test_lord_baba_under_m20(pennon):
    number, cause = departure(pennon, "m20")  # A member who changes units takes no hp along.
    assert (number, cause["rule"]) == (1, "derived `member_hp`")
    played(*LORD_BABA[1:3], record="a.battle").close()
    number, cause = departure(pennon, "m20", "a.battle")
    assert (number, cause["rule"]) == (2, "define `damage_dealt`")
    results = objects(pennon("replay", "lord-baba", "--rules", "m20", "--json"))
    assert results[2]["said"][0] == "spears hit thieves for 6."  # 6 × 6 ÷ 6, from the same dice.
    assert results[3]["refused_by"] == ["enemy_in_reach"]


def test_both_endings_are_side_by_side(pennon):
    out = pennon("replay", "lord-baba", "--rules", "m20").out
    rows = [line.split() for line in out.partition("The ending")[2].splitlines()]
    assert ["thieves", "hp", "53", "0"] in rows and ["status", "routed", "destroyed"] in rows
    assert max(map(len, out.splitlines())) <= 80


@pytest.mark.parametrize(
    ("text", "number", "rule", "line"),
    [
        ("replace define leadership(u: unit) = 0", 3, "define `leadership`", 3),
        (
            "extend kind combatant:\n    replace to_hit: number = -3",
            4,
            "the default of `to_hit`",
            4,
        ),
        (
            "extend table scale_for:\n    replace 6-10 -> 2",
            5,
            "the row `6-10 -> 2` of table `scale_for`",
            4,
        ),
        (
            # No command reads this row: it shows only in the thieves' scale.
            "extend table scale_for:\n    replace 11-20 -> 2\n    replace 81-160 -> 1",
            5,
            "the row `11-20 -> 2` of table `scale_for`",
            4,
        ),
        ('constraint no_dogs on attack:\n    require actor.hd != 2 else "No."', 5, "`no_dogs`", 4),
        (
            "trigger fog at start:\n    for u in all unit:\n        u.ac += 1",
            4,
            "trigger `fog`",
            3,
        ),
        ("replace outcome:\n    if battle.round > 0:\n        draw", 2, "the outcome", 3),
    ],
)
def test_the_rule_responsible_is_named(pennon, write, text, number, rule, line):
    write("mine.rules", HEADING + text)
    assert departure(pennon, "mine.rules") == (
        number,
        {"rule": rule, "place": f"mine.rules:{line}"},
    )


def test_a_removed_trigger_is_named(pennon, write):
    number, cause = departure(pennon, write("mine.rules", HEADING + "remove trigger first_loss"))
    assert (number, cause["rule"]) == (3, "trigger `first_loss`")


def test_a_rule_that_makes_no_difference_is_not_blamed(pennon, write):
    write("mine.rules", HEADING + "replace define leadership(u: unit) = 1 + 1")
    assert departure(pennon, "mine.rules") is None
    assert "No command of the 7" in pennon("replay", "lord-baba", "--rules", "mine.rules").out


def test_rolls_are_reused_by_label_and_new_ones_are_seeded(pennon, write):
    write("mine.rules", HEADING + 'trigger luck before strike:\n    say "{roll 1d20 as "luck"}"')
    call = ("replay", "lord-baba", "--rules", "mine.rules", "--json")
    rolls = [(it["label"], it["value"]) for it in objects(pennon(*call))[2]["rolls"]]
    assert rolls[0][0] == "luck" and rolls[1:] == [("to hit", 15), ("damage", 6), ("morale", 8)]
    assert pennon(*call) == pennon(*call)


def test_an_undone_command_never_happened():
    played(LORD_BABA[2], "undo", "damage mage 1", record="a.battle").close()
    ending = replay("a.battle", rules=["m20"])
    assert (piece(ending, "thieves")["alive"], piece(ending, "mage")["hp"]) == (40, 6)
