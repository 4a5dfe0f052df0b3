"""The report tells the battle that stood, with the numbers that its rules and dice give."""

import re
from fractions import Fraction
from html import unescape
from pathlib import Path

import pytest
from markdown_it import MarkdownIt
from playing import ROOT

from pennon.interpreter import Battle, PennonError
from pennon.interpreter.api.pages import load_chronicle
from pennon.repl.pages.chart import Chart, ValueFrom
from pennon.repl.pages.report import report

EXAMPLES = ROOT / "examples"

SIEGE = """\
ruleset "Siege":
    "Walls are battered until they fall."

kind battle:
    day: number = 0
    show day

kind wall:
    stones: number = 14
    show stones

action dawn():
    battle.day += 1

action batter(w: wall):
    w.stones -= roll 1d8 as "ram"
    say "{w} is battered."

action raze(w: wall):
    discard w

action build(w: wall, called: text):
    let more = copy w as called

action shout(cry: text):
    say cry

trigger breach(w: wall) when w.stones <= 0:
    say "{w} falls."

trigger creak after batter if w.stones == 7:
    say "It creaks."
"""
RUINS = 'ruleset "Ruins":\n    extends "siege.rules"\n\nextend kind wall:\n'


def record(folder: Path, scenario: str | Path, *commands: str, rules: str | Path = "") -> Path:
    path = folder / "fought.battle"
    with Battle.load(scenario, rules=[rules] if rules else [], seed=1, record=path) as battle:
        for command in commands:
            result = battle.run(command)
            assert result.ok, result.error
    return path


def siege(folder: Path, *commands: str, name: str = "gate", field: str = "") -> Path:
    (folder / "siege.rules").write_text(SIEGE, encoding="utf-8")
    (folder / "ruins.rules").write_text(f"{RUINS}    {field}\n", encoding="utf-8")
    scenario = folder / "siege.yaml"
    sides = f"sides:\n  town:\n    '{name}': {{}}\n    keep: {{stones: 20}}\n"
    scenario.write_text(f"title: A siege\nrules: siege.rules\n{sides}", encoding="utf-8")
    return record(folder, scenario, *commands, rules=folder / "ruins.rules" if field else "")


def lord_baba(folder: Path) -> Path:
    return record(folder, "lord-baba", *(EXAMPLES / "lord-baba.commands").read_text().splitlines())


def page(path: Path, *rules: str, html: bool = True) -> str:
    """As HTML either way: the Markdown is rendered as a blog would render it."""
    text = report(load_chronicle(path, rules), html)
    return text if html else MarkdownIt().enable(["table", "strikethrough"]).render(text)


def sections(html: str) -> dict[str, str]:
    """What a reader sees under each heading, with a bar after each cell."""
    body = re.sub(r"</t[dh]>", " | ", html.rpartition("</head>")[2])
    parts = ["", *re.split(r"<h2>(.*?)</h2>", body)]
    texts = (" ".join(unescape(re.sub(r"<[^>]*>", "", part)).split()) for part in parts[1::2])
    return dict(zip(parts[::2], texts, strict=True))


both_forms = pytest.mark.parametrize("html", [True, False], ids=["html", "markdown"])


@both_forms
def test_lord_baba(tmp_path: Path, html: bool) -> None:
    told = sections(page(lord_baba(tmp_path), html=html))
    assert "Undecided after 7 commands and 14 rolls." in told[""]
    # 40 thieves of 3.5 hp take 6×6, 5×6, 4×4 and 5×1, leaving 53 hp, which is 16 of them.
    assert "thieves unit | 140 | 40 | 6 | steady |" in told["The forces"]
    assert "140 → 53" in told["Strength"]
    assert "| 53 | 16 | 5 | routed |" in told["The survivors"]
    assert "party" in told["The tide of battle"]
    assert "spears, damage 1d6 = 6" in told["The story"]
    assert "thieves: hp 140 → 104, alive 40 → 30" in told["The story"]


@both_forms
def test_a_what_if_stands_beside_what_happened(tmp_path: Path, html: bool) -> None:
    told = sections(page(lord_baba(tmp_path), "m20", html=html))
    # Under m20 the first blow is 36 ÷ 6, against 3.5 hp, and the other 2.5 reach Lord Baba.
    # Before that, a member who changes units takes no hp along.
    assert "command 1, transfer 1 spears swords, where derived member hp gives" in told["What if"]
    assert "6 of 7. Of those, 4 could not be carried out." in told["What if"]
    assert re.search(r"thieves for 36\..*What if.*thieves for 6\.", told["The story"])
    assert told["The story"].count("Not possible.") == 4
    assert "27 → 24.5" in told["Strength"]
    assert re.search(r"53 \| 16 .*what if.* 0 \| 0 \| 0 \| destroyed", told["The survivors"])


def test_a_what_if_names_the_define_responsible(tmp_path: Path) -> None:
    path = record(tmp_path, "lord-baba", "attack spears thieves rolled 15 6 8")
    assert "where damage dealt gives 6, not 36" in sections(page(path, "m20"))["What if"]


def test_a_what_if_that_changes_nothing_says_so(tmp_path: Path) -> None:
    told = sections(page(lord_baba(tmp_path), "sweeping-attacks"))
    assert "No command goes differently." in told["What if"]
    assert "hat if" not in told["The story"] + told["The survivors"]


@both_forms
def test_only_the_commands_that_stood_are_told(tmp_path: Path, html: bool) -> None:
    commands = ["dawn", "batter keep rolled 8", "undo", "batter gate rolled 2", "note A cold day."]
    told = sections(page(siege(tmp_path, *commands, "amend 2 batter gate rolled 3"), html=html))
    assert re.fullmatch(
        r"Day 1 1\.? dawn 2\.? batter gate gate, ram 1d8 = 3;.*stones 14 → 11 A cold day\.",
        told["The story"],
    )
    assert "Turning points" not in told


def test_turning_points_are_the_triggers_that_fired(tmp_path: Path) -> None:
    path = siege(tmp_path, "batter keep rolled 1", "batter gate rolled 7", "batter gate rolled 7")
    assert sections(page(path))["Turning points"].endswith(
        "of it | 2 | | Creak | It creaks. | 3 | gate | Breach | gate falls. |"
    )


def test_the_chart_follows_the_shown_number(tmp_path: Path) -> None:
    path = siege(tmp_path, "dawn", "batter gate rolled 7", "batter gate rolled 7")
    # Four moments over 240 units: 14, 14, 7 and 0 stones, drawn downwards from 0 to 40.
    assert 'class="line" d="M0.0 0.0V0.0H120.0V20.0H180.0V40.0H240.0"' in page(path)
    assert 'class="dots" d="M180.0 40.0h0"' in page(path)
    assert "gate | ██▅▁ 14 → 0 |" in sections(page(path, html=False))["Strength"]


def test_a_sparkline_keeps_both_ends_and_tells_a_remnant_from_nothing() -> None:
    line = [ValueFrom(0, Fraction(1000)), ValueFrom(1, Fraction(1)), ValueFrom(999, Fraction(0))]
    assert Chart("", 999, line, bars=4).sparkline(line) == "█▂▂▁"
    below = [ValueFrom(0, Fraction(0)), ValueFrom(1, Fraction(-3))]
    assert Chart("", 1, below).sparkline(below) == "█▁"


def test_pieces_that_come_and_go(tmp_path: Path) -> None:
    told = sections(page(siege(tmp_path, "build keep tower", "raze gate"), html=False))
    assert "tower" not in told["The forces"]
    assert "gate | ██· 14 | keep | ███ 20 | tower | ·██ 20 |" in told["Strength"]
    assert "gate | left at no. 2 |" in told["The survivors"]
    assert "2 of 2 for town" in told["The survivors"]


def test_the_rules_say_who_survives(tmp_path: Path) -> None:
    blows = ["batter gate rolled 8"] * 2
    text = sections(page(siege(tmp_path, *blows, field="derived survives = stones > 0")))
    assert "1 of 2 for town" in text["The survivors"]
    assert "gate | lost | -2 | keep | survived | 20 |" in text["The survivors"]


def test_rules_that_change_in_mid_battle(tmp_path: Path) -> None:
    moat = tmp_path / "moat.rules"
    moat.write_text(RUINS + "    moat: number = 3\n    show moat\n", encoding="utf-8")
    told = sections(page(siege(tmp_path, "dawn", f"use {moat}"), html=False))
    assert "Fought under Siege. It ended under Siege, with Ruins." in told[""]
    assert "gate | ███ 14 | ··█ 3 |" in told["Strength"]


@both_forms
@pytest.mark.parametrize("name", ["<script>", "a|b*", "**x** [y](z)", "`a` &amp; _b_", "~~a~~"])
def test_a_name_stays_text(tmp_path: Path, name: str, html: bool) -> None:
    rendered = page(siege(tmp_path, f'batter "{name}" rolled 8', name=name), html=html)
    told = sections(rendered)
    assert f"{name} | 14 |" in told["The forces"]
    assert f"{name} is battered." in told["The story"]
    assert not re.search("<(script|a|s)[ >]", rendered)


@both_forms
@pytest.mark.parametrize(
    "text", ["<img src=x>", "# Dawn", "1. First", "- a", "---", "> so", "![a](b)", "{{ page }}"]
)
def test_notes_and_sayings_stay_text(tmp_path: Path, text: str, html: bool) -> None:
    rendered = page(siege(tmp_path, f"note {text}", f'shout "{text}"'), html=html)
    lines = re.findall(r"<(?:p|li|blockquote)>([^<\n]+)</", rendered)
    assert [unescape(line) for line in lines].count(text) == 2


@pytest.mark.parametrize(
    ("scenario", "rules"),
    [("the-ford", ""), ("the-pass", ""), (EXAMPLES / "raid.yaml", EXAMPLES / "warlords.rules")],
)
def test_whole_battles_stand_alone(tmp_path: Path, scenario: str | Path, rules: str | Path) -> None:
    path = record(tmp_path, scenario, "auto to end", rules=rules)
    with Battle.resume(path) as battle:
        outcome, pieces = battle.outcome, battle.state()["pieces"]
    html = page(path)
    assert f"Victory for {outcome}" in html
    assert all(f'aria-label="{name}, ' in html for name in pieces)
    assert not re.search(r"<script|<link|\b(src|href)=|url\(|@import|https?:", html)


def test_a_battle_with_no_commands(tmp_path: Path) -> None:
    assert list(sections(page(siege(tmp_path)))) == ["", "The forces", "Strength", "The survivors"]


def test_a_battle_that_does_not_reproduce_is_not_reported(tmp_path: Path) -> None:
    path = siege(tmp_path, "batter gate rolled 3")
    path.write_text(path.read_text("utf-8").replace("1d8 = 3", "1d8 = 4"), encoding="utf-8")
    with pytest.raises(PennonError, match="does not reproduce"):
        page(path)


def test_a_stored_field_may_say_who_survives(tmp_path: Path) -> None:
    battle = siege(tmp_path, "set gate.survives no", field="survives: yes or no = yes")
    assert "1 of 2 for town" in sections(page(battle))["The survivors"]
