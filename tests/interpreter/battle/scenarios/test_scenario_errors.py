"""Each slip in a scenario is reported at its line, in words that say what to do."""

import shutil
from pathlib import Path

import pytest

from pennon.interpreter import Battle, PennonError

SIDES = "sides:\n  north:\n    raiders: {count: 5}\n"


@pytest.fixture
def errors(examples):
    for name in ("raid.rules", "warlords.rules"):
        shutil.copy(examples / name, name)

    def of(text, rules="rules: warlords.rules\n"):
        Path("fight.yaml").write_text(rules + text, encoding="utf-8")
        with pytest.raises(PennonError) as raised:
            Battle.load("fight.yaml")
        return [str(diagnostic) for diagnostic in raised.value.diagnostics]

    return of


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("a: {cuont: 5}", "a band has no `cuont` (did you mean `count`?)"),
        ("a: {count:5}", "put a space after the colon"),
        ("a: {grit: 5}", "a needs `count`"),
        ("a:", "a needs `count`"),
        ("a: 5", "must be lines of `name: value`"),
        ("a: {count: }", "`count` needs one value"),
        ("a: {count: [5]}", "`count` needs one value"),
        ("a: {count: many}", "`count` must be a number, and this is `many`"),
        ("a: {kind: chief, count: 1.5}", "must be a whole number"),
        ("a: {count: 5, weapon: 6d}", "write them like 2d6"),
        ("a: {count: 5, acted: maybe}", "must be yes or no"),
        ("a: {count: 5, armour: male}", "did you mean `mail`?"),
        ("a: {count: 5, weight: 2}", "`weight` is derived"),
        ("a: {count: 5, side: north}", "comes from where the piece is listed"),
        ("a: {count: 5, renown: 2}", "add `kind: chief`"),
        ("a: {kind: cheif}", "did you mean `chief`?"),
        ("a: {kind: chief, leads: raidrs}", "there is no piece `raidrs` (did you mean `raiders`?)"),
        ("a: {like: levy}", "there are no troops called `levy`"),
        ("Raiders: {count: 5}", "`Raiders` is given twice"),
        ("Orcs #2: {count: 5}", "needs a colon"),
        ("Baba: the Bold: {count: 5}", 'put it in "quotes"'),
        ("a: {count: *3}", "nothing complete above is marked `&3`"),
        ("a: &x {foes: [*x]}", "nothing complete above is marked `&x`"),
        ("a: {weapon: !d6 }", "cannot start with `!`"),
        ("a: !!python/object/apply:os.getcwd []", "cannot start with `!`"),
        ("a: >5", "cannot start with `>`"),
        ("a: &co", "cannot start with `&`"),
        ('"\\e[31m": {count: 5}', "control character"),
        ('"\\ud800": {count: 5}', "control character"),
        ('"C:\\army": {count: 5}', "control character"),
        ('"a: {count: 5}', "this quote is never closed"),
        ("a: {count: 5", "missing comma or closing bracket"),
    ],
)
def test_a_slip_in_a_piece(errors, line, message):
    (error,) = errors(f"{SIDES}    {line}\n")
    assert error.startswith("fight.yaml:5: ")
    assert message in error


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        ("", 1, "has no `sides`"),
        ("sdies: {}\n", 2, "did you mean `sides`?"),
        ("sides: [north]\n", 2, "`sides` must be lines of `name: value`"),
        (f"{SIDES}  south:\n    RAIDERS: {{count: 1}}\n", 6, "two pieces called"),
        (f"{SIDES}   south: {{}}\n", 5, "does not line up"),
        (f"{SIDES}  draw: {{}}\n", 5, "a side cannot be called `draw`"),
        (f"{SIDES}battle: {{sky: snow}}\n", 5, "`sky` cannot be `snow`"),
        (f"{SIDES}title: Orcs #2\n", 5, "would be a comment"),
        (f"{SIDES}title: [a]\n", 5, "`title` needs one value"),
        (f"{SIDES}---\ntitle: two\n", 6, "a second document"),
        (f"{SIDES}include: old-scool\n", 5, "did you mean `old-school`?"),
        (f"{SIDES}troops:\n  unused: {{gritt: 1}}\n", 6, "did you mean `grit`?"),
        (f"{SIDES}troops:\n  a: {{like: a}}\n", 6, "in a circle"),
    ],
)
def test_a_slip_elsewhere(errors, text, line, message):
    (error,) = errors(text)
    assert error.startswith(f"fight.yaml:{line}: ")
    assert message in error


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ("", "names no rules"),
        ("rules: rade.rules\n", "did you mean `raid.rules`?"),
        ("rules: .\n", "there is no rule file"),
        ("rules: [raid.rules, minimum-damage]\n", 'the game here is "Border raid"'),
    ],
)
def test_a_slip_in_the_rules_line(errors, rules, message):
    assert message in errors(SIDES, rules)[0]


def test_every_slip_is_reported_at_once_in_file_order(errors):
    found = errors(f"{SIDES}    a: {{count: x}}\n    b: {{kind: y}}\n    c: {{count: 1, z: 1}}\n")
    assert [error.split(":")[1] for error in found] == ["5", "6", "7"]


def test_a_slip_in_included_troops_is_reported_in_their_file(errors, write):
    write("levies.yaml", "troops:\n  levy: {count: lots}\n")
    (error,) = errors(f"{SIDES}    a: {{like: levy}}\n    b: {{like: levy}}\ninclude: levies\n")
    assert error.startswith("levies.yaml:2: `count` must be a number")


def test_a_hidden_file_cannot_be_drawn_into_a_transcript(errors, write):
    write(".config/tool.yaml", "account: {user: someone}\n")
    (error,) = errors(f"{SIDES}include: .config/tool.yaml\n")
    assert "a hidden file or folder cannot be included" in error


def test_troop_files_may_include_each_other(errors, write):
    write("one.yaml", "include: two.yaml\ntroops:\n  levy: {like: base, grit: 5}\n")
    write("two.yaml", "include: one.yaml\ntroops:\n  base: {count: 7}\n")
    write("fight.yaml", "rules: raid\ninclude: one\nsides:\n  north:\n    a: {like: levy}\n")
    piece = Battle.load("fight.yaml").state()["pieces"]["a"]
    assert (piece["count"], piece["grit"]) == (7, 5)
