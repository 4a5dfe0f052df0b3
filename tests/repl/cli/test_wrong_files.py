"""A command that is given the wrong sort of file says what sort it is, and what it wants."""

import shutil

import pytest
from playing import ROOT

FILES = {
    "recorded battle": ("battles/sortie.battle", "b.battle"),
    "scenario": ("scenarios/the-ford.yaml", "s.yaml"),
    "troop file": ("troops/old-school.yaml", "t.yaml"),
    "reader": ("readers/5e.yaml", "r.yaml"),
    "rule file": ("house-rules/m20.rules", "h.rules"),
}


@pytest.mark.parametrize("ending", ["", ".txt"])
@pytest.mark.parametrize(
    ("command", "wanted", "sorts"),
    [
        ("cards", "scenario", ["reader", "rule file"]),
        ("simulate", "scenario", ["reader", "rule file"]),
        ("rulebook", "rule file", ["recorded battle"]),
        ("report", "recorded battle", ["scenario", "troop file", "reader", "rule file"]),
        ("replay", "recorded battle", ["scenario", "rule file"]),
        ("format", "rule file", ["recorded battle", "scenario", "troop file"]),
        (
            "cards the-ford --rules",
            "rule file",
            ["recorded battle", "scenario", "troop file", "reader"],
        ),
    ],
)
def test_a_file_of_another_sort(pennon, tmp_path, command, wanted, sorts, ending):
    for sort in sorts:
        shipped, name = FILES[sort]
        shutil.copy(ROOT / "rulesets" / shipped, tmp_path / (name + ending))
        run = pennon(*command.split(), name + ending)
        assert run.status == 1 and f"`{name}{ending}` is a {sort}, not a {wanted}" in run.err


@pytest.mark.parametrize(
    ("command", "name", "sort"),
    [
        ("cards", "skirmish", "rule file"),
        ("report", "the-ford", "scenario"),
        ("play", "old-school", "troop file"),
    ],
)
def test_the_name_of_another_sort(pennon, command, name, sort):
    assert f"`{name}` is a {sort}" in pennon(command, name).err
