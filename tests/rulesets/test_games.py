"""The shipped games, against values worked out from their rules."""

from collections import Counter
from fractions import Fraction

import pytest
from playing import ROOT, shown

from pennon.interpreter import Battle

EXAMPLES = ROOT / "examples"
SCALE = "size: scale, dex: 4, war: 4"


@pytest.fixture
def deploy(tmp_path):
    """Start a battle from `{name: fields}` for each of two sides."""

    def deploy(game, ours, theirs, *, rules=(), seed=1, head=""):
        lines = [f"rules: {game}", head, "sides:"]
        for side, pieces in (("ours", ours), ("theirs", theirs)):
            lines += [f"  {side}:", *(f"    {name}: {{{it}}}" for name, it in pieces.items())]
        path = tmp_path / "scenario.yaml"
        path.write_text("\n".join(lines), encoding="utf-8")
        return Battle.load(path, rules=rules, seed=seed)

    return deploy


def commands(name):
    return (EXAMPLES / f"{name}.commands").read_text(encoding="utf-8").splitlines()


def run(battle, command):
    """A command that must go through, using every die it was given and no others."""
    result = battle.run(command)
    assert result.ok, result.error
    assert len(result.rolls) == len(command.partition(" rolled ")[2].split())
    assert not result.unused
    return result


def read(battle, name, *fields):
    values = tuple(battle.state()["pieces"][name][field] for field in fields)
    return values if len(values) > 1 else values[0]


def dice(result):
    return [roll.dice for roll in result.rolls]


def play_out(battle):
    result = battle.run("auto to end")
    assert result.ok, result.error
    return battle.outcome


# Skirmish


def test_hit_points_are_pooled():
    battle = Battle.load("lord-baba")
    assert [read(battle, name, "hp") for name in ("thieves", "swords", "dogs")] == [140, 90, 88]
    run(battle, "damage thieves 87 rolled 2 2")
    assert read(battle, "thieves", "hp", "alive", "scale") == (53, 16, 5)
    run(battle, "damage thieves 0.5")
    assert read(battle, "thieves", "hp", "alive") == (Fraction(105, 2), 15)


@pytest.mark.parametrize(
    ("count", "scale"),
    [(1, 1), (2, 3), (20, 5), (21, 6), (24, 6), (25, 6), (640, 10), (641, 11), (1281, 12)],
)
def test_scale(deploy, count, scale):
    battle = deploy("skirmish", {"a": f"count: {count}, hp_each: 1"}, {"b": "count: 1, hp_each: 1"})
    assert read(battle, "a", "scale") == scale


def test_lord_baba_is_routed():
    battle, thieves = Battle.load("lord-baba"), []
    for command in commands("lord-baba"):
        run(battle, command)
        thieves.append(read(battle, "thieves", "hp", "status"))
    assert thieves[2:] == [
        (140 - 6 * 6, "steady"),
        (104 - 5 * 6, "steady"),
        (74 - 4 * 4, "broken"),
        (58, "broken"),
        (58 - (4 + 1), "routed"),
    ]
    assert read(battle, "Lord Baba", "status", "within") == ("steady", None)


GOBLINS = {"goblins": "count: 20, hp_each: 5, morale: 12"}
GUARDS = {"guards": "count: 8, hp_each: 6, damage: 1d8", "hero": "kind: character, hp: 9"}


def test_m20_scale_follows_one_members_hit_points(deploy):
    battle = deploy("skirmish", GUARDS, GOBLINS, rules=["m20"])
    assert read(battle, "goblins", "hp", "alive", "scale") == (5, 20, 5)
    run(battle, "damage goblins 3")
    assert read(battle, "goblins", "hp", "alive", "scale") == (2, 8, 4)
    run(battle, "damage goblins 1")
    assert read(battle, "goblins", "hp", "alive", "scale") == (1, 4, 3)


@pytest.mark.parametrize(
    ("rules", "attacker", "roll", "dealt"),
    [
        (["minimum-damage"], "hero", 4, 0),
        (["minimum-damage"], "hero", 5, 5),
        (["minimum-damage"], "guards", 6, 24),
        (["m20"], "guards", 6, 24 // 5),
        (["m20", "minimum-damage"], "guards", 6, 0),
        (["m20", "minimum-damage"], "guards", 7, 28 // 5),
    ],
)
def test_damage_of_scale_4_or_1_against_scale_5(deploy, rules, attacker, roll, dealt):
    battle = deploy(
        "skirmish", GUARDS, {"ogres": "count: 20, hp_each: 40, morale: 12"}, rules=rules
    )
    before = read(battle, "ogres", "hp")
    run(battle, f"attack {attacker} ogres rolled 15 {roll}")
    assert before - read(battle, "ogres", "hp") == dealt


def test_the_troop_file_can_be_included(deploy):
    ours, theirs = {"a": "like: war dogs, count: 8"}, {"b": "like: zombies, count: 3"}
    battle = deploy("skirmish", ours, theirs, head="include: old-school")
    assert (read(battle, "a", "hp"), read(battle, "b", "undead")) == (88, True)


def test_the_skirmish_tactic_sleeps_then_spreads_its_attacks(deploy):
    dummy = "count: 40, hp_each: 1000, morale: 12, actions: 0"
    ours = {"mage": "kind: character, hp: 5, spells: 1", "a": "count: 2, hp_each: 4"}
    ours["b"] = ours["a"]
    battle = deploy("skirmish", ours, {"ghouls": f"{dummy}, undead: yes", "orcs": dummy})
    assert battle.run("auto").ok
    assert read(battle, "mage", "spells") == 0
    assert read(battle, "ghouls", "alive") == 40 > read(battle, "orcs", "alive")
    assert [list(read(battle, name, "engaged")) for name in "ab"] == [["ghouls"], ["orcs"]]


# Rule of Five


def test_magnus():
    battle = Battle.load("magnus")
    script = iter(commands("magnus"))

    def then():
        return run(battle, next(script))

    then()
    assert read(battle, "Magnus", "dv") == 8
    then()
    assert "12 dice against DV 8" in " ".join((result := then()).said)
    assert dice(result) == ["12d10"]
    assert (read(battle, "Magnus", "levels"), read(battle, "fifth", "dv")) == (7, 3)

    # Damage is 14, plus the successes beyond DV 3, less 3 soak.
    assert dice(then()) == ["16d10", "16d10", "16d10", "17d10"]
    assert (read(battle, "first", "status"), read(battle, "second", "levels")) == (
        "incapacitated",
        1,
    )

    then()
    assert battle.state()["battle"]["tick"] == 4
    assert dice(then()) == ["16d10", "15d10", "16d10", "14d10", "2d10", "2d10"]
    statuses = [read(battle, name, "status") for name in ("second", "third", "fourth", "fifth")]
    assert statuses == ["incapacitated", "incapacitated", "standing", "standing"]

    then()
    assert (battle.state()["battle"]["tick"], read(battle, "Magnus", "dv")) == (6, 6)
    assert dice(then()) == ["9d10"]
    assert battle.outcome is None


@pytest.mark.parametrize(("pool", "dv", "percent"), [(12, 8, 14.26), (16, 3, 96.29), (9, 6, 16.03)])
def test_chances_to_hit(deploy, pool, dv, percent):
    """Each face's worth comes from the game, and the sum over the pool is done here."""
    battle = deploy("rule-of-five", {"a": "size: scale, dex: 2, war: 0"}, {"b": SCALE})
    worth = []
    for face in range(1, 11):
        worth.append(run(battle, f"attack a b rolled {face}+1").rolls[0].value)
        run(battle, "wait 5")
    ways = Counter({0: 1})
    for _ in range(pool):
        ways = sum((Counter({n + w: k for n, k in ways.items()}) for w in worth), Counter())
    assert round(100 * sum(k for n, k in ways.items() if n > dv) / 10**pool, 2) == percent


@pytest.mark.parametrize("pair", ["late hero", "hero late"])
@pytest.mark.parametrize("verb", ["engage", "attack"])
@pytest.mark.parametrize(
    ("gang", "late", "open_sides", "constraint"),
    [
        (5, SCALE, 6, "rule_of_five"),
        (2, SCALE, 2, "room_to_surround"),
        (1, f"{SCALE}, might: 1", 5, "identical_attackers"),
        (0, "size: talon, dex: 4, war: 4", 5, "same_size"),
    ],
)
def test_engagement_binds_both_units(deploy, gang, late, open_sides, constraint, verb, pair):
    early = {f"early{n}": SCALE for n in range(gang)}
    hero = {"hero": f"{SCALE}, open_sides: {open_sides}"}
    battle = deploy("rule-of-five", {**early, "late": late}, hero)
    for name in early:
        run(battle, f"engage {name} hero")
    assert battle.run(f"{verb} {pair}").refused_by == [constraint]


def test_a_talon_splits_to_reach_a_scale():
    battle = Battle.load("the-pass")
    assert "column, a talon, has to split into 5 scales" in battle.run("shoot wardens column").error
    run(battle, "split column")
    run(battle, "engage column-2,column-3 wardens")
    # 6, two helpers, less 1 for poor troops and 1 for discipline.
    assert dice(run(battle, "attack column-1 wardens rolled 0")) == ["6d10"]
    assert battle.run("engage column-4 wardens").refused_by == ["room_to_surround"]
    run(battle, "disengage wardens")
    run(battle, "merge " + ",".join(f"column-{n}" for n in range(1, 6)))
    assert [piece["size"] for piece in battle.state()["pieces"].values()] == ["talon", "scale"]


def test_charms_and_boons_at_the_prompt(deploy):
    single = "size: single, dex: 2, war: 0, melee: 2, knows_charms: yes"
    battle = deploy("rule-of-five", {"a": single}, {"b": single})
    for command in ("charm a martial_arts instant", "boon a damage 3", "boon b soak 1 scene"):
        run(battle, command)
    assert dice(run(battle, "attack a b rolled 3 0")) == ["8d10", f"{5 + 3 + 1 - 1}d10"]
    assert read(battle, "a", "dv") == 2 - 1


def test_mortals_have_no_charms():
    battle = Battle.load("the-pass")
    for command in ("charm column war", "boon wardens soak 3"):
        assert battle.run(command).refused_by == ["charms_are_known"]
    advice = str(battle.run("advise column").data)
    assert "split" in advice and "charm column" not in advice and "boon column" not in advice


def test_one_who_starts_with_a_charm_knows_charms(deploy):
    battle = deploy("rule-of-five", {"a": f"{SCALE}, charms: [melee]"}, {"b": SCALE})
    run(battle, "boon a soak 2")


def test_the_tactic_splits_and_gangs_up():
    battle = Battle.load("the-pass", seed=1)
    result = battle.run("auto")
    assert dice(result)[0] == "6d10"


# Both


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    ("scenario", "rules"),
    [
        ("lord-baba", []),
        ("the-ford", []),
        ("the-ford", ["m20"]),
        ("the-ford", ["sweeping-attacks"]),
        ("magnus", []),
        ("the-pass", []),
        ("the-pass", ["wound-penalties"]),
    ],
)
def test_tactics_finish_battles(scenario, rules, seed):
    assert play_out(Battle.load(scenario, rules=rules, seed=seed))


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (["size: legion"], ["size: single"]),
        (["size: wing", "size: fang"], ["size: dragon", "size: scale, might: 1"]),
        (["size: fang, open_sides: 0"], ["size: fang"]),
    ],
)
def test_the_tactic_reaches_any_enemy(deploy, ours, theirs):
    def named(prefix, units):
        return {f"{prefix}{n}": f"dex: 3, war: 3, melee: 3, {it}" for n, it in enumerate(units)}

    assert play_out(deploy("rule-of-five", named("a", ours), named("b", theirs)))


def test_a_free_attack_is_announced_and_spares_new_friends(pennon):
    melee = ("add mercs party count=9 hp_each=4", "engage mercs thieves")
    rout, announced = "set thieves.status routed", "mercs: a free attack on thieves."
    assert announced in shown(pennon, *melee, rout)
    told = shown(pennon, *melee, "set mercs.side outlaws", rout)
    assert not any("to hit" in line or line == announced for line in told)
