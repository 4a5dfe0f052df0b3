"""`export`: the survivors, as a scenario for the next battle."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from playing import LORD_BABA, MAGNUS, piece, typed

from pennon.interpreter import Battle, replay

HIT = "attack spears thieves rolled 15 6 8"


def exported(pennon, scenario, *commands, options=()):
    run = pennon("play", scenario, "--seed", 1, *options, stdin=typed(*commands, "export next"))
    assert run.status == 0, run.err
    return Battle.load("next.yaml", seed=1)


def test_export_writes_the_survivors_to_a_new_file(pennon):
    lines = typed(HIT, "damage mage 99", "export week2", "export week2.yaml")
    run = pennon("play", stdin=lines)
    assert "`week2.yaml` already exists" in run.err
    pieces = Battle.load("week2.yaml").state()["pieces"]
    assert (pieces["thieves"]["hp"], "mage" in pieces, len(pieces)) == (104, False, 7)


def test_the_routed_thieves_start_afresh_with_their_wounds(pennon):
    battle = exported(pennon, "lord-baba", *LORD_BABA, options=("--record", "a.battle"))
    was, now = piece(replay("a.battle"), "thieves"), piece(battle, "thieves")
    assert (was["status"], was["count"], now["status"]) == ("routed", 40, "steady")
    assert (now["hp"], now["alive"], now["count"]) == (was["hp"], was["alive"], was["alive"])
    assert battle.state()["battle"]["round"] == 0
    assert "thieves: morale holds." in battle.run("attack spears thieves rolled 15 1 2").said


@pytest.mark.parametrize(("rules", "loss"), [("skirmish", 35), ("m20", 0.875)])
def test_a_quarter_lost_leaves_30_of_40(pennon, rules, loss):
    commands = [f"damage thieves {loss} rolled 2"]
    thieves = piece(exported(pennon, "lord-baba", *commands, options=("--rules", rules)), "thieves")
    assert (thieves["count"], thieves["alive"]) == (30, 30)


def test_the_clock_starts_again_and_the_fallen_keep_their_hour(pennon):
    battle = exported(pennon, "magnus", *MAGNUS)
    magnus, fallen = piece(battle, "Magnus"), piece(battle, "first")
    assert (battle.state()["battle"]["tick"], magnus["ready_at"]) == (0, 0)
    assert (magnus["charms"], magnus["engaged"]) == ([], [])
    assert (fallen["status"], fallen["fell_at"]) == ("incapacitated", 0 - 6)


def test_a_field_that_its_default_gives_is_left_to_follow_the_others(pennon):
    before = piece(exported(pennon, "the-ford"), "levy")
    path, count = Path("next.yaml"), before["count"]
    path.write_text(path.read_text().replace(f"count: {count}", f"count: {2 * count}"))
    assert piece(Battle.load("next.yaml"), "levy")["hp"] == 2 * before["hp"]


def test_it_leaves_the_battle_and_its_dice_alone(pennon):
    def last(*commands):
        lines = typed("next", *commands, "attack dogs thieves")
        return pennon("play", "--seed", 1, "--json", stdin=lines).out.splitlines()[-1]

    assert last("export next") == last()


GAME = """
kind man:
    hp: number = 1
    motto: text = "-"
    cries: list of text = []
    derived survives = hp > 0
kind effect:
    on: man
action kill(m: man):
    m.hp = 0
"""


def test_one_of_the_fallen_who_cannot_be_left_out_is_named(pennon, write):
    write("g.rules", GAME)
    write("s.yaml", "rules: g.rules\nsides: {red: {a: {}, b: {}, poison: {kind: effect, on: a}}}")
    run = pennon("play", "s.yaml", stdin=typed("kill a", "export next"))
    assert "a is no survivor here, but is written because poison refers to it" in run.out
    assert "2 surviving pieces" in run.out


def assert_it_comes_back(pennon, write, name):
    text = '"' + "".join(f"\\U{ord(character):08X}" for character in name) + '"'
    pieces = f"{text}: {{motto: {text}, cries: [{text}]}}, zz: {{kind: effect, on: {text}}}"
    write("g.rules", GAME)
    write("s.yaml", f"rules: g.rules\nsides:\n  ? {text}\n  : {{? {pieces}}}\n")
    Path("next.yaml").unlink(missing_ok=True)
    before = Battle.load("s.yaml").state()
    assert name in before["pieces"]
    assert exported(pennon, "s.yaml").state() == before


@pytest.mark.parametrize(
    "name",
    [
        *("‘Red’", "“Red”", "„Rot“", "a, ‘b’, c", "x: “y”", "Baba’s", "'a'", '"a"', "a\\u2018"),
        *(
            "<<",
            "```",
            "~~~",
            "--- a",
            "none",
            "~",
            "Orcs #2",
            "1,000",
            "&a",
            "*a",
            "!a",
            ">",
            "🐺",
        ),
        "a long name " * 8 + "```",
    ],
)
def test_a_name_comes_back_as_it_was(pennon, write, name):
    assert_it_comes_back(pennon, write, name)


@given(st.text("a0 ‘’“”„'\"#:,[]{}<`~\\&*?|-", max_size=8))
def test_any_name_comes_back_as_it_was(pennon, write, middle):
    for name in (f"{middle.strip()}a", f"a{middle.strip()}"):
        assert_it_comes_back(pennon, write, name)


@pytest.mark.parametrize("fence", ["```", "~~~"])
def test_no_line_of_a_long_text_looks_like_a_code_fence(pennon, write, fence):
    write("g.rules", GAME)
    motto = "go" + f" {fence}" * 60
    write("s.yaml", f'rules: g.rules\nsides: {{red: {{a: {{motto: "{motto}"}}}}}}')
    assert piece(exported(pennon, "s.yaml"), "a")["motto"] == motto


ROLLED_ORDER = """
kind unit:
    hp: number = 3
action hit(u: unit, t: unit): t.hp -= 1
sequence:
    tiring:
        for u in all unit: u.hp -= 1
    for u in all unit by -(roll 1d20 as "initiative"):
        acting: u must hit
"""


def test_the_bookkeeping_that_opens_the_next_battle_does_not_stop_an_export(pennon, write):
    write("game.rules", ROLLED_ORDER)
    write("game.yaml", "rules: game.rules\nsides: {red: {ann: {}}, blue: {bob: {}}}")
    assert piece(exported(pennon, "game.yaml", options=("--record", "a.battle")), "ann")["hp"] == 1
    resumed = pennon("play", "a.battle", stdin="export again")
    assert "Wrote 2" in resumed.out and "cannot find" not in resumed.out
