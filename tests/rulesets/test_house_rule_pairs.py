"""Any two house rules for skirmish stack in either order, with no warning and no lost effect."""

from itertools import permutations
from typing import NamedTuple

import pytest
import yaml
from playing import ROOT, objects, typed

from pennon.interpreter import Battle


class Effect(NamedTuple):
    """Pieces for two sides, and commands that make a formula true only under one rule."""

    ours: dict
    theirs: dict
    commands: list[str]
    shows: str


def hero(**fields):
    return {"kind": "character", "hp": 50, **fields}


def band(**fields):
    return {"count": 10, "hp_each": 10, "morale": 12, **fields}


CLAWS = [{"name": "claw", "damage": "1d12", "strikes": 2}]
EFFECTS = {
    "skirmish/weapons": Effect(
        {"bear": hero(weapons=CLAWS)}, {"prey": hero()},
        ["attack bear prey rolled 15 12 15 7"], "prey.hp == 31",
    ),
    "skirmish/criticals": Effect(
        {"lucky": hero()}, {"luckless": hero()},
        ["attack lucky luckless rolled 20 4"], "luckless.hp == 42",
    ),
    "skirmish/magic": Effect(
        {"priest": hero(spells=1), "novice": hero()}, {"imp": hero()},
        ["bless priest novice", "attack novice imp rolled 9 2"], "imp.hp == 48",
    ),
    "skirmish/regeneration": Effect(
        {"troll": hero(regeneration=3)}, {}, ["damage troll 10", "next"], "troll.hp == 43"
    ),
    "skirmish/charges": Effect(
        {"rider": hero(mounted=True)}, {"pike": hero()},
        ["brace pike", "charge rider pike rolled 15 2 15 5"], "rider.hp == 46 and pike.hp == 40",
    ),
    "skirmish/reinforcements": Effect(
        {"levy": band()}, {"late": hero(arrives=9)},
        ["reinforce levy 5"], "levy.alive == 15 and not can attack(levy, late)",
    ),
    "skirmish/shields": Effect(
        {"knight": hero(shield=True)}, {},
        ["damage knight 50"], "knight.hp == 50 and armour_to_beat(knight, knight) == 9",
    ),
    "skirmish/recovery": Effect(
        {"fallen": hero(), "militia": band()}, {"witch": hero(spells=1)},
        ["damage fallen 50", "sleep witch militia rolled 5"], "militia.alive == 5",
    ),
    "skirmish/orders": Effect(
        {"sentry": hero(orders=["hold"])}, {"thief": hero()},
        ["engage thief us"], "can attack(us, thief) and not can attack(sentry, thief)",
    ),
    "m20": Effect(
        {"slayer": hero()}, {"mob": band()}, ["attack slayer mob rolled 15 4"], "mob.hp == 9"
    ),
    "minimum-damage": Effect(
        {"gnat": hero()}, {"host": band()},
        ["attack gnat host rolled 15 3"], "host.hp == host.count * host.member_hp",
    ),
    "sweeping-attacks": Effect(
        {"ring": band()}, {"near": hero(), "far": hero()},
        ["engage far ring", "attack ring near rolled 2 15 3"], "far.hp == 38",
    ),
    "descending-ac": Effect(
        {"veteran": hero(thac0=12)}, {"foe": hero()},
        ["attack veteran foe rolled 3 5"], "foe.hp == 45",
    ),
}  # fmt: skip


def deploy(write, rules, ours, theirs):
    """Unless a piece says otherwise, it is hit on a 10, whichever way armour class runs."""
    common = {"thac0": 19} if "descending-ac" in rules else {}
    sides = {
        side: {name: common | fields for name, fields in pieces.items()}
        for side, pieces in (
            ("ours", {"us": hero(), **ours}),
            ("theirs", {"them": hero(), **theirs}),
        )
    }
    write("pair.yaml", yaml.safe_dump({"rules": ["skirmish", *rules], "sides": sides}))
    return "pair.yaml"


def test_every_house_rule_has_an_effect_to_look_for():
    folder = ROOT / "rulesets" / "house-rules"
    names = {it.relative_to(folder).with_suffix("").as_posix() for it in folder.rglob("*.rules")}
    ours = {it for it in names if "/" not in it or it.startswith("skirmish/")}
    elsewhere = {f"skirmish/{it}" for it in ("blows", "full", "siege", "campaign")}
    assert ours - set(EFFECTS) == {"wound-penalties", *elsewhere}


@pytest.mark.parametrize("rules", list(permutations(EFFECTS, 2)), ids="+".join)
def test_a_pair(pennon, write, rules):
    first, second = (EFFECTS[name] for name in rules)
    if set(rules) == {"m20", "minimum-damage"}:  # Divided first, a 4 is below the minimum.
        first = EFFECTS["m20"]._replace(shows=f"mob.hp == {10 if rules[0] == 'm20' else 9}")
        second = EFFECTS["minimum-damage"]
    theirs = first.theirs | second.theirs
    scenario = deploy(write, rules, first.ours | second.ours, theirs)
    lines = [*first.commands, f"eval {first.shows}", *second.commands, f"eval {second.shows}"]
    if "skirmish/recovery" in rules:
        lines += [*(f"remove {name}" for name in theirs), "withdraw them", "export after.yaml"]
    run = pennon("play", scenario, "--seed", 1, "--json", stdin=typed(*lines))
    assert (run.status, run.err) == (0, "")
    results = [it for it in objects(run) if "command" in it]
    assert not any(it["unused"] for it in results)
    values = [it["data"]["value"] for it in results if it["command"].startswith("eval")]
    assert values == [True, True]
    if "skirmish/recovery" in rules:
        after = Battle.load("after.yaml").state()["pieces"]
        assert (after["fallen"]["hp"], after["militia"]["count"]) == (1, 7)


RIDERS = band(mounted=True)
TOGETHER = {
    ("skirmish/weapons", "skirmish/criticals"): Effect(
        {"a": hero(weapons=CLAWS)}, {"b": hero()}, ["attack a b rolled 20 9 15 7"], "b.hp == 25"
    ),
    ("skirmish/weapons", "skirmish/charges"): Effect(
        {"a": hero(weapons=CLAWS, mounted=True)}, {"b": hero()},
        ["charge a b rolled 15 9 15 7"], "b.hp == 18",
    ),
    ("skirmish/weapons", "skirmish/magic"): Effect(
        {"a": hero(weapons=[{"name": "bow", "damage": "1d12", "missile": True}])}, {"b": hero()},
        ["shoot a b rolled 15 12"], "b.hp == 38",
    ),
    ("skirmish/weapons", "sweeping-attacks"): Effect(
        {"a": band(weapons=CLAWS)}, {"b": hero(), "c": hero()},
        ["engage c a", "attack a b rolled 2 2 15 8 15 1"], "c.hp == 14",
    ),
    ("skirmish/weapons", "m20"): Effect(
        {"a": hero(weapons=CLAWS)}, {"b": band()}, ["attack a b rolled 15 12 2"], "b.hp == 7"
    ),
    ("skirmish/criticals", "m20"): Effect(
        {"a": hero()}, {"b": band()}, ["attack a b rolled 20 6"], "b.hp == 7"
    ),
    ("skirmish/criticals", "minimum-damage"): Effect(
        {"a": hero()}, {"b": band()}, ["attack a b rolled 20 2"], "b.hp == 96"
    ),
    ("skirmish/criticals", "descending-ac"): Effect(
        {"a": hero(thac0=12)}, {"b": hero()}, ["attack a b rolled 3 2"], "b.hp == 48"
    ),
    ("skirmish/charges", "m20"): Effect(
        {"a": RIDERS}, {"b": band()}, ["charge a b rolled 15 3"], "b.hp == 4"
    ),
    ("skirmish/charges", "skirmish/reinforcements"): Effect(
        {"a": RIDERS, "c": RIDERS | {"arrives": 1}}, {"b": hero(arrives=1)},
        [], "can charge(a, them) and not can charge(a, b) and not can charge(c, them)",
    ),
    ("skirmish/charges", "skirmish/magic"): Effect(
        {"a": RIDERS}, {"b": hero(spells=1)},
        ["hold b a rolled 2", "next"], "not can charge(a, b) and not can brace(a)",
    ),
    ("skirmish/magic", "skirmish/reinforcements"): Effect(
        {"a": hero(spells=1, arrives=1)}, {}, [], "not can bless(a, us)"
    ),
}  # fmt: skip


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("rules", TOGETHER, ids="+".join)
def test_two_rules_meet_in_one_command(write, rules, order):
    effect = TOGETHER[rules]
    battle = Battle.load(deploy(write, rules[::order], effect.ours, effect.theirs), seed=1)
    for command in effect.commands:
        result = battle.run(command)
        assert result.ok and not result.unused, result.error
    assert battle.run(f"eval {effect.shows}").data == {"value": True}
