"""What the Study and Print screens are given: figures from the rules, or the command line's own."""

import json
from pathlib import Path

import pytest

from pennon.repl.web.bridge.calls import call

# A battle is one tilt. The first knight wins if a d10 shows his skill or less.
JOUST = """
    ruleset "Joust":
        language 1
    kind knight:
        skill: whole number = 3
        survives: yes or no = yes
        show skill, survives
    define bonus = 0
    action tilt(a: knight, b: knight):
        require a.side != b.side and a.survives and b.survives else "{b} is no foe."
        if roll 1d10 <= a.skill + bonus:
            b.survives = no
        else:
            a.survives = no
    action concede(a: knight):
        a.survives = no
    outcome:
        let left = [k for k in all knight where k.survives]
        if length(left) == 1:
            victory first(left).side
    tactic:
        let left = [k for k in all knight where k.survives]
        tilt(first(left), last(left))
"""
LISTS = "rules: joust.rules\nsides: {red: {Kay: {skill: 3}}, blue: {Bors: {}}}\n"
BLANK = {"rounds": "", "of": ""}


@pytest.fixture(autouse=True)
def joust(write):
    write("joust.rules", JOUST)
    write("lists.yaml", LISTS)
    write("bold.rules", 'ruleset "Bold":\n    extends "joust.rules"\nreplace define bonus = 7\n')


@pytest.fixture
def record(pennon):
    def recorded(commands, scenario="lists.yaml"):
        Path("it.battle").unlink(missing_ok=True)
        run = pennon("play", scenario, "--seed", 1, "--record", "it.battle", stdin=commands)
        assert run.status == 0, run.err
        return "it.battle"

    return recorded


def text_of(blocks):
    return "\n".join("".join(run for run, _ in line) for it in blocks for line in it["lines"])


def ask(name, progress=None, **given):
    """The value, or else the text of the errors."""
    reply = json.loads(call(name, json.dumps(given), None if progress is None else progress.append))
    return reply["value"] if "value" in reply else text_of(reply["problems"])


def odds(command, of="", subject="lists.yaml", **given):
    return ask("study.odds", subject=subject, command=command, of=of, **given)


def fractions(rows):
    return {it["label"]: it["fraction"] for it in rows}


def compare(*variants):
    given = {"subject": "lists.yaml", "variants": variants, "battles": "2000", "seed": "1"}
    return ask("study.compare", [], **given)


def balance(target):
    given = {"field": "Kay.skill", "side": "red", "battles": "2000", "seed": "1"}
    return ask("study.balance", [], subject="lists.yaml", target=target, **given)


def test_dice_have_their_chances_and_running_totals():
    (chart,) = odds("2d2")["distributions"]
    assert fractions(chart["exactly"]) == {"2": "1/4", "3": "1/2", "4": "1/4"}
    assert fractions(chart["at_least"]) == {"2": "1/1", "3": "3/4", "4": "1/4"}
    assert fractions(chart["at_most"]) == {"2": "1/4", "3": "3/4", "4": "1/1"}


def test_plain_dice_need_no_scenario():
    assert odds("d4 + 2d6kh1", subject="gone.yaml")["exact"]
    assert "gone.yaml" in odds("d4 + Kay.skill", subject="gone.yaml")


def test_a_formula_is_exact_though_the_opening_rolls_initiative():
    (chart,) = odds("1d2 + guards.ac", subject="the-crypt")["distributions"]
    assert fractions(chart["exactly"]) == {"17": "1/2", "18": "1/2"}


def test_a_running_total_is_true_of_its_label_where_values_share_a_row():
    (chart,) = odds("1d1000")["distributions"]
    assert len(chart["exactly"]) < 100
    for row in chart["at_least"]:
        assert row["value"] == pytest.approx((1001 - int(row["label"])) / 1000)
    for row in chart["at_most"]:
        assert row["value"] == pytest.approx(int(row["label"]) / 1000)


@pytest.mark.parametrize(
    ("rules", "chances"), [([], {"no": "3/10", "yes": "7/10"}), (["bold.rules"], {"no": "1/1"})]
)
def test_the_odds_of_a_command_follow_the_house_rules(rules, chances):
    (chart,) = odds("tilt Kay Bors", "Bors.survives", rules=rules)["distributions"]
    assert fractions(chart["exactly"]) == chances


def test_odds_follow_a_battle_as_it_goes_on(record):
    for skill, chance in ((1, "1/10"), (9, "9/10")):
        found = odds("tilt Kay Bors", "Kay.survives", record(f"set Kay.skill = {skill}\n"))
        assert fractions(found["distributions"][0]["exactly"])["yes"] == chance


def test_choices_are_the_sides_the_numbers_and_some_commands():
    choices = ask("study.choices", subject="lists.yaml")
    assert choices["sides"] == ["red", "blue"]
    assert [it["numbers"] for it in choices["owners"][:2]] == [{"skill": "3"}, {"skill": None}]
    assert choices["commands"] == ["tilt Kay Bors", "tilt Bors Kay"]


def test_a_simulation_has_the_command_lines_figures_and_tells_its_progress(pennon):
    progress, seed = [], str(2**64)
    found = ask(
        "study.simulate", progress, subject="lists.yaml", battles="2,000", seed=seed, **BLANK
    )
    run = pennon("simulate", "lists.yaml", "-n", 2000, "--seed", seed, "--jobs", 1, "--json")
    red, blue = (it["share"] for it in found["outcomes"][:2])
    assert {"red": red["value"], "blue": blue["value"]} == json.loads(run.out)["wins"]
    assert red["value"] == pytest.approx(0.3, abs=0.03)
    assert [(it["label"], it["value"]) for it in found["rounds"]["rows"]] == [("1", 1)]
    assert [(it["name"], it["side"]) for it in found["pieces"]] == [("Kay", 0), ("Bors", 1)]
    warnings = [it["text"] for it in found["notes"] if it["role"] == "warning"]
    assert any("never used `concede`" in it for it in warnings)
    assert len(progress) > 5 and progress == sorted(progress) and progress[-1] == 2000


@pytest.mark.parametrize(
    ("given", "said"),
    [
        ({"battles": ""}, "for the battles, give a whole number"),
        ({"battles": "1.5"}, "for the battles, give a whole number"),
        ({"battles": "9" * 5000}, "for the battles, give a whole number"),
        ({"seed": "-1"}, "for the seed, give a whole number from 0"),
        ({"rounds": "0"}, "for the rounds, give a whole number from 1"),
        ({"of": "Kay.skil"}, "did you mean `skill`?"),
        ({"subject": "gone.yaml"}, "gone.yaml"),
    ],
)
def test_bad_input_to_a_simulation_is_explained(given, said):
    usual = {"subject": "lists.yaml", "battles": "10", "seed": "", **BLANK}
    assert said in ask("study.simulate", [], **usual | given)


def test_a_comparison_gives_each_change_from_the_first_row():
    base, bold = compare("bold.rules")["outcomes"][0]["rows"]
    assert base["change"] is None and bold["share"]["value"] == 1
    assert bold["change"]["points"]["value"] == pytest.approx(1 - base["share"]["value"])
    assert not bold["change"]["noise"]


def test_a_side_that_a_variant_lacks_has_no_share_and_no_change(write):
    found = compare(write("other.yaml", LISTS.replace("blue", "green")))
    has = {
        it["title"]: [(bool(row["share"]), bool(row["change"])) for row in it["rows"]]
        for it in found["outcomes"]
    }
    assert has == {
        "red wins": [(True, False), (True, True)],
        "blue wins": [(True, False), (False, False)],
        "green wins": [(False, False), (True, False)],
    }


def test_a_comparison_names_the_variant_that_does_not_fit(write):
    write(
        "aged.rules",
        'ruleset "Aged":\n    extends "joust.rules"\nextend kind knight:\n    age: number\n',
    )
    said = compare("bold.rules", "aged.rules")
    assert "cannot be compared with `aged.rules`" in said and "Kay needs `age`" in said
    assert "nothing to compare" in compare()


def test_balance_finds_the_skill_that_wins_so_often():
    found = balance("70%")
    assert [it["at"] for it in found["curve"] if it["is_answer"]] == [7]
    assert [it["at"] for it in found["curve"] if it["mark"] == "as it is"] == [3]
    assert "above 0 and below 100" in balance("100")
    assert "write 50% or 0.5%" in balance("0.5") and balance("0.5%")["target"] == 0.005


def test_it_says_when_python_fought_the_battles():
    arguments = {"subject": "lists.yaml", "battles": "10", "seed": "1", **BLANK}
    huge = "Kay.skill * 100000000000"  # Too large for the native engine.
    slow = "Most of these battles were beyond the native engine, so Python fought them."
    note = ask("study.simulate", [], **arguments | {"of": huge})["notes"][-1]
    assert (note["text"], note["role"]) == (slow, "aside")


def test_advice_ranks_a_pieces_choices(record):
    found = ask("study.advise", [], subject=record("set Bors.skill = 9\n"), piece="Bors")
    wins = {it["command"]: it["share"]["value"] for it in found["ranking"]}
    assert list(wins) == ["tilt Bors Kay", "concede Bors"]
    assert list(wins.values()) == pytest.approx([0.9, 0], abs=0.03)
    assert found["without"]["value"] == pytest.approx(0.7, abs=0.03)


def test_a_typed_study_is_answered_and_leaves_the_battle_as_it_was(record):
    file = record("set Kay.skill = 10\n")
    before = Path(file).read_bytes()
    assert "red wins    100.0%" in text_of(
        ask("study.answer", [], subject=file, line="simulate 50")
    )
    assert "not a study" in ask("study.answer", [], subject=file, line="tilt Kay Bors")
    assert Path(file).read_bytes() == before


@pytest.mark.parametrize(
    ("name", "given", "flags"),
    [
        ("rulebook", {"brief": False}, []),
        ("rulebook", {"brief": True}, ["--brief"]),
        ("cards", {}, []),
    ],
)
def test_a_page_is_the_file_that_the_command_line_writes(pennon, name, given, flags):
    page = ask(f"pages.{name}", subject="the-ford", rules=["m20"], **given)
    pennon(name, "the-ford", "--rules", "m20", *flags, "-o", "page.html")
    assert page["html"] == Path("page.html").read_text(encoding="utf-8")


def test_a_battles_rulebook_has_the_rules_now_in_force(record):
    assert "Bold" not in ask("pages.rulebook", subject=record(""), brief=False)["html"]
    assert "Bold" in ask("pages.rulebook", subject=record("use bold.rules\n"), brief=False)["html"]


def test_a_reports_preview_has_no_inline_style_and_keeps_notes_as_text(record):
    progress = []
    page = ask("pages.report", progress, subject=record('note <style> a style="b"\n'))
    assert progress and page["css"] in page["html"] and "{" in page["css"]
    assert "<style" not in page["bare"] and ' style="' not in page["bare"]
    assert "&lt;style&gt; a style=" in page["bare"]


def compared(variant, battles="2000", on_progress=lambda done: None):
    given = {"subject": "lists.yaml", "variants": [variant], "battles": battles, "seed": "1"}
    return json.loads(call("study.compare", json.dumps(given), on_progress))["value"]


@pytest.mark.parametrize(
    ("skill", "bonus", "summary", "verdict", "foregone"),
    [
        (3, "0", "changes the result of none", "no change", None),
        (3, "7", "matters a great deal", "a real change", None),
        (3, "1", "matters:", "a real change", None),
        (10, "-1 if roll 1d20 == 1 else 0", "hardly matters", "a slight change", "red"),
    ],
)
def test_a_comparison_says_how_much_it_matters(skill, bonus, summary, verdict, foregone, write):
    write("lists.yaml", LISTS.replace("3", str(skill)))
    write("it.rules", f'ruleset "It":\n    extends "joust"\nreplace define bonus = {bonus}\n')
    found = compared("it.rules")
    [(name, sentence)] = found["summaries"]
    assert name == "it.rules" and sentence.startswith(summary)
    assert found["outcomes"][0]["rows"][1]["change"]["verdict"] == verdict
    assert found["foregone_winner"] == foregone


def test_a_study_that_is_stopped_gives_what_it_has():
    found = compared("bold.rules", "1000000", lambda done: True)
    assert found["notes"][0]["text"].startswith("Stopped early")
    assert found["outcomes"][0]["rows"][1]["share"]["text"] == "100.0%"


def test_the_cards_of_a_battle_are_of_its_pieces_as_they_stand(record):
    html = ask("pages.cards", subject=record("rename Kay Gawain\nset Gawain.skill 917"))["html"]
    assert "Gawain" in html and "917" in html and "Kay" not in html
