"""Whatever is exported loads as it stood, and its conditions end as they would have."""

import re
from pathlib import Path
from random import Random

import pytest
from conformance.generator import generate
from playing import piece, played

from pennon.interpreter import Battle, PennonError

GAME = """
record tool:
    name: text = ""
    uses: whole number = 2
    most: whole number = uses
kind side:
    initiative: number = 0
    flag: tool = tool()
kind man:
    size: number = 2
    hp: number = size * 5
    blade: dice = 1d6
    motto: text = "-"
    cries: list of text = []
    tools: list of tool = []
    foe: optional man = first(all man)
    kin: man = self
    pace: number = 4 if kin == self else kin.pace
condition lucky: size += roll 1d6
condition proud: hp += size
condition poisoned
trigger stings(m: man) when m has poisoned: m.hp -= 1
action forget(m: man):
    m.foe = none
"""
SCENARIO = """
rules: g.rules
sides:
  red:
    initiative: 3
    notes: Ours
    a: {cries: ["", "x, y", " z "], tools: [{}, {name: "p, q", most: 5}]}
    b: {notes: "Owes: 3, or #4"}
"""


def reloaded(battle, file="next.yaml"):
    result = battle.run(f"export {file}")
    assert result.ok, result.error
    return Battle.load(file, seed=1)


def assert_alike_to_the_last_condition(battle, again):
    assert again.state() == battle.state()
    for name, conditions in battle.state()["conditions"].items():
        for held in conditions:
            for it in (battle, again):
                it.run(f'take "{held["name"]}" from "{name}"')
            assert again.state() == battle.state()


@pytest.mark.parametrize(
    "commands",
    [
        "give enlarged to a with hp = 30; set a.hp -= 10",
        "give doubled to a with hp *2; set a.hp -= 3; give cover to a with hp +1/3",
        "give giant to a with blade = 2d6; give hot to a with blade +1d4; set a.blade += 1",
        "give lucky to a",
        "give proud to a; set a.size = 9",
        "give poisoned to a",
        "give exhaustion-2 to a",
        'give "waiting for orders" to a,red,battle',
        'give "armed with pikes" to a with hp +1',
        'give "cold, wet" to a; give "+1" to a; give "luckey" to a',
        'give mute to a with motto = ""',
        'give loud to a with motto = "on, size +1"',
        'give loud to a with motto = "on  and   on"; set a.motto = "off"',
        'set a.motto = ""; set b.motto = "yes, no"',
        "rename a initiative",
        'rename a Initiative; rename b "the piece initiative"',
        "rename a notes; rename b conditions",
        "rename a flag; rename b name",
        "rename a none; forget b",
        "set a.kin = b; set b.kin = a",
    ],
)
def test_an_awkward_position(write, commands):
    write("g.rules", GAME)
    battle = played(*commands.split("; "), scenario=write("s.yaml", SCENARIO))
    again = reloaded(battle)
    assert_alike_to_the_last_condition(battle, again)
    for name in ("red", *battle.state()["pieces"]):
        assert again.run(f'show "{name}"').data == battle.run(f'show "{name}"').data


def test_a_space_at_the_end_of_a_text_does_not_stop_an_export(write):
    write("g.rules", GAME + 'action cry(m: man):\n    m.motto = "hoy "')
    battle = played("cry a", scenario=write("s.yaml", SCENARIO))
    assert piece(reloaded(battle), "a")["motto"] == "hoy"


def test_a_timed_condition_ends_only_after_the_export_triggers_have_seen_it(write):
    more = """
clock hour = 0
trigger rest(m: man) at export:
    if m has proud: m.pace = m.hp
"""
    write("g.rules", GAME + more)
    again = reloaded(played("give proud to a for 2 hour", scenario=write("s.yaml", SCENARIO)))
    assert (piece(again, "a")["pace"], piece(again, "a")["hp"]) == (10 + 2, 10)
    assert again.state()["conditions"] == {}


def test_a_wound_taken_while_enlarged_stays():
    battle = played("give enlarged to captain with hp = 30", "damage captain 10")
    again = reloaded(battle)
    assert piece(again, "captain")["hp"] == 20
    assert again.run("take enlarged from captain").ok
    assert piece(again, "captain")["hp"] == piece(played(), "captain")["hp"] - 10


@pytest.mark.parametrize("scenario", ["lord-baba", "the-ford", "sortie", "magnus", "the-outpost"])
def test_a_shipped_scenario_after_some_play(scenario):
    battle, random = Battle.load(scenario, seed=1), Random(1)
    holders = list(battle.state()["pieces"])[:4]
    for name in holders:
        numbers = [key for key, it in piece(battle, name).items() if type(it) is int]
        random.shuffle(numbers)
        gifts = (f'give "odd-1" to "{name}" with {it} +1' for it in numbers)
        assert any(battle.run(gift).ok for gift in gifts)  # A derived field is refused.
    assert battle.run("auto").ok
    again = reloaded(battle)
    for name in holders:  # The game's `at export` triggers may alter the rest.
        if name in again.state()["pieces"]:
            assert {"name": "odd-1", "left": None} in again.state()["conditions"][name]
    for name, now in again.state()["pieces"].items():
        assert now.get("hp") == piece(battle, name).get("hp")


def test_generated_games_after_some_play(tmp_path):
    exported = 0
    for seed in range(0, 16, 2):
        game = generate(seed)
        for name, text in game.files.items():  # Nothing is to change on the way.
            game.files[name] = re.sub(r"(?m)^trigger .* at (start|export)\b.*(\n .*)*", "", text)
        try:
            battle = Battle.load(game.write(tmp_path / str(seed)), seed=seed)
        except PennonError:
            continue
        for command in game.commands:
            battle.run(command)
        for name, conditions in battle.state()["conditions"].items():
            for held in (it for it in conditions if it["left"] is not None):
                battle.run(f'give "{held["name"]}" to "{name}"')  # For good.
        assert reloaded(battle, f"{seed}.yaml").state() == battle.state(), seed
        exported += 1
    assert exported >= 5


def test_what_would_not_load_is_not_written(write):
    rules = "kind man:\n    hp: number = 1\ntrigger ready(m: man) at start: m.hp = 1 / m.hp"
    write("g.rules", rules)
    scenario = write("s.yaml", "rules: g.rules\nsides: {red: {a: {}}}")
    result = played("set a.hp = 0", scenario=scenario).run("export next.yaml")
    assert "nothing is written" in result.error and "zero" in result.error
    assert not Path("next.yaml").exists()


@pytest.mark.parametrize("words", ["day3.yaml keep", "day3 keep", '"day 3.yaml" keep'])
def test_a_word_after_the_file_name_must_be_a_side(words):
    assert "no side `keep`" in played().run(f"export {words}").error
    assert not list(Path().glob("day*"))


def test_a_quoted_file_name_may_have_spaces():
    assert played().run('export "day 3"').ok and Path("day 3.yaml").exists()


@pytest.mark.parametrize(
    ("conditions", "message"),
    [
        ("{nmae: big}", "takes a `name`"),
        ("{name: big, made: [{change: hp = 3}]}", "`change`, `from` and `to`"),
        ("{name: big, made: [{change: hp = 3, from: x, to: 3}]}", "`hp` must be a number"),
        ("{name: proud}, proud", "given twice"),
    ],
)
def test_a_slip_in_a_held_condition(write, conditions, message):
    write("g.rules", GAME)
    write("s.yaml", f"rules: g.rules\nsides: {{red: {{a: {{conditions: [{conditions}]}}}}}}")
    with pytest.raises(PennonError, match=message):
        Battle.load("s.yaml")
