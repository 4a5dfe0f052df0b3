"""The rulebook says what the rules in force say, in words, and says nothing that they do not."""

import re
from copy import copy
from dataclasses import replace
from html import unescape
from pathlib import Path

import pytest
from markdown_it import MarkdownIt
from playing import ROOT

from pennon.interpreter.compiler.checker.check import check
from pennon.interpreter.compiler.sources.layers import with_rules
from pennon.interpreter.host.disk import DISK
from pennon.repl.pages.rulebook import rulebook

WARLORDS = ROOT / "examples" / "warlords.rules"
STORM = ROOT / "examples" / "storm.rules"
SHIPPED = sorted([*ROOT.glob("rulesets/*/*.rules"), *ROOT.glob("examples/*.rules")])

FLEET = """\
ruleset "Fleet":
    "Ships trade broadsides."

kind ship:
    hull: number = 10   "Higher is stouter."
    crew: number = 5
    sail: one of full, furled = full
    afire: yes or no = no
    escorts: list of ship = []

table wind(die) -> speed:
    "Low rolls are calm."
    -2..0 -> 0
    1-3   -> 1
    4     -> 2
    each 2 -> +1

define pierces(s: ship):
    "A shot pierces on a d6 of 5 or more."
    return roll 1d6 >= 5

action fire(gunner: ship, target: ship):
    "Loose a broadside."
    require gunner.crew > 0
    if pierces(target):
        target.hull -= 1
"""


def book(*rules: str | Path, html: bool = False) -> str:
    return rulebook(check(with_rules(DISK, (), rules)), html)


def as_html(markdown: str) -> str:
    return MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(markdown)


def words(html: str) -> str:
    """What a reader sees, with a bar after each cell."""
    body = re.sub(r"</t[dh]>", " | ", html.rpartition("</head>")[2])
    return " ".join(unescape(re.sub(r"<[^>]*>", "", body)).split())


def read(*rules: str | Path) -> str:
    return words(as_html(book(*rules)))


def fleet(folder: Path, more: str = "", house_rule: str = "") -> Path:
    (path := folder / "fleet.rules").write_text(FLEET + more, encoding="utf-8")
    if house_rule:
        heading = 'ruleset "Storms":\n    extends "fleet.rules"\n\n'
        (path := folder / "storms.rules").write_text(heading + house_rule, encoding="utf-8")
    return path


@pytest.mark.parametrize("path", SHIPPED, ids=lambda path: path.stem)
def test_both_forms_have_every_action_and_table_but_no_syntax(path: Path) -> None:
    program = check(with_rules(DISK, (), [path]))
    text = words(rulebook(program, html=True))
    # Markdown has no badges, so it puts brackets round a house rule's mark.
    marks = re.compile(r"\((House rule[^)]*)\)")
    assert marks.sub(r"\1", words(as_html(rulebook(program, html=False)))) == text
    for name in program.actions:
        assert f"► {name.replace('_', ' ')}" in text.lower()
    for name in program.tables:
        assert f"{name.replace('_', ' ')}." in text.lower()
    assert not re.search(r"==|!=|<=|>=|->|\w_\w|[a-z]\.[a-z]|[\x00-\x08]", text)


def test_examples_are_left_out(tmp_path: Path) -> None:
    example = 'example "a stout hull":\n    given s = ship(side: "a")\n    expect s.hull == 10\n'
    assert book(fleet(tmp_path, example)) == book(fleet(tmp_path))


def test_the_games_own_divisions_are_its_chapters() -> None:
    chapters = re.findall(r"^## (.*)", book("skirmish"), re.MULTILINE)
    assert chapters[:5] == ["The sequence of play", "The round", "Fighting", "Damage", "Morale"]
    assert chapters[-1] == "The pieces"
    assert not any("Example" in chapter for chapter in chapters)


def test_fields_tables_and_requirements(tmp_path: Path) -> None:
    text = read(fleet(tmp_path))
    assert "hull | 10 | Higher is stouter. |" in text
    assert "sail | full | Full or furled. |" in text
    assert "Die | Speed | -2 to 0 | 0 | 1–3 | 1 | 4 | 2 | each further 2 | +1 |" in text
    assert (
        "► Fire (gunner, target) Loose a broadside. Needs: The gunner’s crew is more than 0."
        in text
    )
    assert "House rule" not in text


def test_a_shared_constraint_is_told_once_and_named_by_each_action() -> None:
    text = read("skirmish")
    assert text.count("These need a steady piece") == 1
    assert "Strike from afar, without closing. Needs: Able to act, enemy in reach." in text


def test_a_trigger_says_when_it_fires_unless_its_author_has(tmp_path: Path) -> None:
    sinking = "trigger sinking(s: ship) once when s.hull * 2 <= s.crew:\n%s    s.afire = no\n"
    told = read(fleet(tmp_path, sinking % ""))
    assert "Sinking (ship)" not in told
    assert "Once for each ship, when its hull × 2 is at most its crew: Unmark the ship" in told
    described = read(fleet(tmp_path, sinking % '    "A low ship is doused."\n'))
    assert "Sinking. Once for each ship: A low ship is doused." in described
    assert not re.search("at most|Unmark", described)


def test_no_formula_is_recited_under_a_description() -> None:
    text = read("skirmish")
    assert "| Members still fighting. |" in text
    assert "| Equals hp ÷ member hp, rounded up. |" in text  # This one has no description.


def test_dice_that_no_description_mentions_are_given() -> None:
    text = read(WARLORDS)
    assert "Rolls: as many d6 as the attacker’s standing (counting the dice that show" in text
    assert "1d20" in text
    assert "Rolls:" not in read("skirmish")


@pytest.mark.parametrize("game", ["skirmish", "rule-of-five", STORM], ids=str)
def test_the_round_comes_first_and_the_fields_last(game) -> None:
    text = book(game)
    assert re.search(r"► \*\*(\w+)", text)[1] == "Next"
    assert text.rindex("►") < text.index("| Field |")


def test_a_scenario_gives_the_rules_it_is_played_by(pennon, write):
    assert pennon("rulebook", "the-ford") == pennon("rulebook", "skirmish")
    write("night.yaml", "rules: [skirmish, m20]\n")
    stacked = pennon("rulebook", "skirmish", "--rules", "m20", "--rules", "minimum-damage")
    assert pennon("rulebook", "night", "--rules", "minimum-damage") == stacked
    assert "there is no scenario" in pennon("rulebook", "day.yaml").err


def test_the_crib_sheet_has_actions_tables_and_descriptions_only(pennon, tmp_path):
    text = words(as_html(pennon("rulebook", fleet(tmp_path), "--brief").out))
    assert "► Fire (gunner, target) Loose a broadside." in text
    assert "A shot pierces on a d6 of 5 or more." in text
    assert "1–3 | 1 |" in text
    assert not re.search("Needs|stouter|Field", text)


def test_house_rules_are_marked_down_to_a_field_or_a_row() -> None:
    text = read(WARLORDS)
    assert "grit | 8 | (House rule: Warlords) |" in text
    assert "cloth | 8 | 0 | hide | 12 | 0 (House rule: Warlords) | mail | 14 | 1 |" in text
    assert "Volley (attacker, target) (House rule: Warlords)" in text
    assert "Rally (band) Try to steady" in text


def test_what_a_house_rule_removes_is_named_and_not_told() -> None:
    text = read(ROOT / "examples" / "veterans.rules")
    assert "It does away with three abreast." in text
    assert "No more than three bands" not in text


def test_a_replacement_does_not_borrow_the_old_description(tmp_path: Path) -> None:
    house_rule = """\
replace define pierces(s: ship) = roll 1d6 >= 3
extend kind ship:
    replace hull: number = 2
replace table wind(die) -> speed:
    1+ -> 9
"""
    text = read(fleet(tmp_path, house_rule=house_rule))
    assert "(House rule: Storms) This is true if a roll of 1d6 is at least 3." in text
    assert not re.search("5 or more|stouter|calm", text)


def test_the_usual_rule_is_given_as_such_where_a_replacement_builds_on_it(tmp_path: Path) -> None:
    house_rule = """\
replace define pierces(s: ship) = s.afire or usual(s)
replace action fire(gunner: ship, target: ship):
    "Fire, and set alight."
    usual(gunner, target)
    target.afire = yes
"""
    text = read(fleet(tmp_path, house_rule=house_rule))
    assert "is true for the ship. The usual rule: A shot pierces on a d6 of 5 or more." in text
    assert "Fire, and set alight. Needs: The gunner’s crew is more than 0." in text


@pytest.mark.parametrize(
    ("formula", "english"),
    [
        ("(s.hull + 1) * 2", "(the ship’s hull + 1) × 2"),
        ("s.hull - (s.crew - 1)", "the ship’s hull − (the ship’s crew − 1)"),
        ("floor(s.hull / 2) + 1", "(the ship’s hull ÷ 2, rounded down) + 1"),
        ("max(1, s.crew)", "the higher of 1 and the ship’s crew"),
        ("not (s.afire and s.hull < 3)", "not marked afire or the ship’s hull is at least 3"),
        ("s.afire and (s.hull > 1 or s.crew > 1)", "afire and (the ship’s hull is more than 1 or"),
        ("s.escorts != []", "the ship’s escorts is not empty"),
        ("s not in s.escorts", "the ship is not among the ship’s escorts"),
        ("not any([e.afire for e in all ship])", "there is no ship that is marked afire"),
        ("not all([e.afire for e in all ship])", "for some ship, that ship is not marked afire"),
        ("sum([e.crew for e in s.escorts])", "(that ship’s crew, for every ship among the ship’s"),
        ("[e for e in all ship where e.crew > 2]", "every ship whose crew is more than 2"),
        ("[e for e in all ship by -e.crew]", "every ship (highest crew first)"),
        ("[e.side == s.side for e in all ship]", "that ship and the ship have the same side"),
        ("wind(s.crew)", "the speed for the ship’s crew in the wind table"),
        ("roll 4d6 keep lowest 3", "a roll of 4d6 (keeping the lowest 3)"),
        ("roll 2d6 exploding", "a roll of 2d6 (exploding)"),
        ("(faces 3d6)[2]", "item 2 of a roll of 3d6 (each die apart, highest first)"),
        ("can fire(s, s)", "fire is allowed for the ship and the ship"),
        ("1 if s.sail == full else -s.crew", "1 if the ship’s sail is full, otherwise −the ship’s"),
        ('"{s} ahoy"', "“[the ship] ahoy”"),
        ("length(1..s.crew)", "the number in the numbers from 1 to the ship’s crew"),
    ],
)
def test_formulas_in_english(tmp_path: Path, formula: str, english: str) -> None:
    assert english in read(fleet(tmp_path, house_rule=f"define odd(s: ship) = {formula}\n"))


def test_statements_in_english(tmp_path: Path) -> None:
    action = """
action board(a: ship, b: ship):
    if a.crew > b.crew:
        say "Boarded!"
    else if a.afire:
        a.crew *= 2
        remove b from a.escorts
    else:
        for e in b.escorts where not e.afire:
            discard e
"""
    assert (
        "► Board (first ship, second ship) "
        "If the first ship’s crew is more than the second ship’s crew, nothing happens. "
        "Otherwise, if the first ship is marked afire: Multiply the first ship’s crew by 2. "
        "Take the second ship out of the first ship’s escorts. "
        "Otherwise, for each ship among the second ship’s escorts that is not marked afire, "
        "take that ship out of the battle."
    ) in read(fleet(tmp_path, action))


def test_an_undescribed_helper_is_printed_only_if_the_reader_is_sent_to_it(tmp_path: Path) -> None:
    helper = "\ndefine ballast(s: ship) = s.hull * 7\n"
    assert "allast" not in read(fleet(tmp_path, helper))
    user = "action trim(s: ship):\n    s.crew = ballast(s)\n"
    assert "The result is the ship’s hull × 7." in read(fleet(tmp_path, helper + user))


@pytest.mark.parametrize("text", ["<script>alert(1)</script>", "a|b* _c_ `d` [e](f) &lt;", "# 1"])
def test_an_authors_text_stays_text(tmp_path: Path, text: str) -> None:
    path = tmp_path / "odd.rules"
    rules = f'ruleset "{text}":\n    "{text}"\n\nkind ship:\n    hull: number = 1 "{text}"\n'
    path.write_text(rules, encoding="utf-8")
    for html in (book(path, html=True), as_html(book(path))):
        assert words(html).count(text) == 3
        assert not re.search("<(script|a|code)[ >]", html)


@pytest.mark.parametrize(
    ("line", "wording"),
    [
        (
            "if first([s.afire, yes]):\n        s.hull = 0",
            "If the first of [the ship’s afire, yes]",
        ),
        ("s.hull = 2 * s.hull", "The ship’s hull becomes 2 × the ship’s hull."),
        (
            "s.escorts = [e for e in all ship where e.afire by -e.crew]",
            "every ship that is marked afire (highest crew first)",
        ),
    ],
)
def test_a_statement_is_put_into_words(write, line, wording):
    rules = write("fleet.rules", f"{FLEET}\naction signal(s: ship):\n    {line}\n")
    assert wording in words(book(rules, html=True))


def test_a_table_that_goes_on_shows_each_increase_with_its_sign(write):
    table = "table drift(n) -> a, b, c:\n    1 -> 0, 0, 0\n    each 2 -> +1, +0.5, -2\n"
    assert "| each further 2 | +1 | +0.5 | -2 |" in book(write("fleet.rules", FLEET + table))


@pytest.mark.parametrize(
    "wording",
    [
        "Round. Time in rounds is counted by the battle’s round.",
        "Heartened by a priest. While it lasts, add 1 to aim and add 1 to nerve.",
        "Give the target the blessed condition for 2 rounds.",
        "Needs: The weapon is among the actor’s weapons. The actor survives",
        "The actor does not have the pinned condition",
        "rerolling once each die that shows 1, each die scoring (2 if face is 6, otherwise",
        "3d4 (dropping the lowest 1)",
        "Asks: the target, “Spend luck to halve [losses]?”",
        "what the company answers to “Which rank takes the losses?”, choosing from every number i",
        "open | 0 | ditch or rubble | 1 |",
        "1 or less | 7 | over 1 and under 2 | 5 | 2 or more | 3 |",
        "worth | worked out | Equals bearers × the average of damage. |",
    ],
)
def test_records_conditions_and_questions(wording):
    assert wording in read(STORM)


def test_a_house_rule_is_marked_on_a_record_a_clock_and_a_condition(write):
    house_rule = """
        ruleset "Night":
            "Dark."
        extend record weapon:
            reach: number = 2 "In paces."
        clock watch, watches = battle.round / 4
        replace condition blessed:
            nerve *= 2
        action reload(c: company):
            if ask c "Reload?" default no:
                c.weapons[1].shots += 1
    """
    text = read(STORM, write("night.rules", house_rule))
    assert "reach | 2 | In paces. (House rule: Night) |" in text
    assert (
        "Watch. (House rule: Night) Time in watches is counted by the battle’s round ÷ 4." in text
    )
    assert "Blessed. (House rule: Night) A condition. While it lasts, multiply nerve by 2." in text
    assert (
        "If the company answers yes to “Reload?” (by default, no), "
        "add 1 to the shots of item 1 of the company’s weapons."
    ) in text


def test_a_warning_for_scenario_writers_is_left_out(write):
    warned = FLEET.replace("\ntable wind", '    warn if crew > 900: "A vast crew."\n\ntable wind')
    assert book(write("a.rules", warned)) == book(write("b.rules", FLEET))


def test_a_crib_sheet_has_no_heading_with_nothing_after_it(pennon):
    sheet = pennon("rulebook", "sortie", "--brief").out
    assert "The usual rule:** " in sheet and "The usual rule:**\n" not in sheet


def crib(*rules: str | Path) -> str:
    return words(rulebook(check(with_rules(DISK, (), rules)), html=True, brief=True))


@pytest.mark.parametrize(
    "path", sorted(ROOT.glob("rulesets/[gh]*/**/*.rules")), ids=lambda it: it.stem
)
@pytest.mark.parametrize("described", [True, False])
def test_no_rule_in_force_is_missing(path, described):
    program = copy(check(with_rules(DISK, (), [path])))
    if not described:
        program.parts = [undescribed(it) for it in program.parts]
    game = program.stack[0].source
    for brief in (True, False):
        text = words(rulebook(program, html=True, brief=brief))
        for part in program.parts:
            if part.sort in ("kind", "record", "words", "example", "headline"):
                continue
            is_helper = part.sort in ("define", "step") and part.declaration.span.source == game
            if is_helper and not part.declaration.description:
                continue
            # In the full book, a constraint may be told under its action, without its name.
            if brief or part.sort != "constraint":
                assert part.name.replace("_", " ").lower() in text.lower()
            while part:
                assert " ".join(part.declaration.description.split()) in text
                goes_on = part.usual and part.usual.declaration.span in part.spans
                part = part.usual if goes_on else None


def undescribed(part):
    declaration = replace(part.declaration, description="")
    return replace(part, declaration=declaration, usual=part.usual and undescribed(part.usual))


@pytest.mark.parametrize("printed", [read, crib])
@pytest.mark.parametrize(
    ("house_rule", "wanted"),
    [
        (
            "replace define pierces(s: ship) = s.afire or usual(s)\n",
            ["is marked afire or", "A shot pierces on a d6 of 5 or more."],
        ),
        ("constraint manned on fire:\n    require gunner.hull > 7\n", ["hull is more than 7"]),
        (
            "action ram(s: ship):\n    require s.crew > 3\n    s.hull -= 4\n    s.crew -= 2\n",
            ["crew is more than 3", "4 from the ship’s hull", "2 from the ship’s crew"],
        ),
        ("trigger burn(s: ship) when s.hull < 2:\n    s.afire = yes\n", ["hull is less than 2"]),
        ("extend kind ship:\n    replace hull: number = 77\n", ["77"]),
        ("extend kind ship:\n    derived heft = hull * 9\n", ["hull × 9"]),
        ("extend kind ship:\n    require crew < 99\n", ["crew is less than 99"]),
        ("tactic:\n    for s in all ship where s.crew > 41:\n        fire(s, s)\n", ["than 41"]),
    ],
)
def test_an_undescribed_house_rule_is_put_into_english(tmp_path, printed, house_rule, wanted):
    text = printed(fleet(tmp_path, house_rule=house_rule))
    assert [it for it in wanted if it not in text] == []


def test_a_described_replacement_keeps_the_helper_that_the_reader_is_sent_to(tmp_path):
    game = "step list_over(s: ship):\n    s.hull = 31\naction ram(s: ship):\n    list_over(s)\n"
    rule = 'replace step list_over(s: ship):\n    "It burns too."\n    usual(s)\n'
    assert "It burns too. The usual rule: The ship’s hull becomes 31." in crib(
        fleet(tmp_path, game, rule)
    )


def test_choices_name_the_right_one_of_two_pieces_and_the_referee_is_told_apart(pennon, write):
    rules = "kind unit:\n    foes: list of unit = []\n"
    write("g.rules", rules + "referee action hit(a: unit, b: unit in a.foes): b.foes = []\n")
    told = pennon("rulebook", "g.rules").out
    assert "second unit is among the first unit’s *foes*" in told and "(the referee’s)" in told
