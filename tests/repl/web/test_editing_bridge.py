"""What the page's editor is told. Places are counted as JavaScript counts them."""

import json

import pytest

from pennon.repl.web.bridge.calls import call

HEADING = 'ruleset "Mud":\n    extends "skirmish"\n\n'
DOUBLED = (
    HEADING + "replace define damage_dealt(attacker: combatant, target: combatant):\n"
    "    return usual(attacker,target)*2\n\n"
    'example "doubled":\n'
    '    given hero = character(side: "a", hp: 9)\n'
    '    given ogre = character(side: "b", hp: 20)\n'
    "    attack(hero, ogre) rolled 15, 3\n"
    "    expect ogre.hp == 20 - 2 * 3\n"
)
# An emoji is two units, and an accent typed apart is two where the engine sees one.
ODD = HEADING + 'define cry(u: unit) = "🐉🐉 e\u0301lan" if u.moral > 3 else "no"\n'


def ask(function, text, name="mud.rules", **given):
    answer = json.loads(
        call(f"editing.{function}", json.dumps(dict(name=name, text=text, **given)))
    )
    return answer.get("value", answer)


def units(text):
    return len(text.encode("utf-16-le")) // 2


def after(text, start):
    return units(text[: text.index(start) + len(start)])


def cut(text, stretch):
    return text.encode("utf-16-le")[2 * stretch["from"] : 2 * stretch["to"]].decode("utf-16-le")


def all_examples(text):
    tried = []
    while batch := ask("examples", text, skip=len(tried)):
        tried += batch
    return tried


def test_a_mistake_and_the_colours_are_placed_after_emoji_and_accents():
    review = ask("review", ODD)
    (problem,) = review["problems"]
    assert (cut(ODD, problem), problem["fix"], problem["line"]) == ("moral", "morale", 4)
    coloured = {cut(ODD, it): it["sort"] for it in review["colours"]}
    assert coloured['"🐉🐉 e\u0301lan"'] == "text"
    assert (coloured["else"], coloured["3"], coloured["cry"]) == ("keyword", "number", "define")


def test_completion_and_hover_find_the_cursor_after_emoji_and_accents():
    found = ask("complete", ODD, at=after(ODD, "u.mor"), asked=False)
    assert cut(ODD, found) == "mor"
    assert "morale" in [it["label"] for it in found["offers"]]
    text = ODD.replace("moral", "morale")
    hover = ask("explain", text, at=after(text, "u.m"))
    assert (cut(text, hover), hover["defined"]) == ("morale", True)
    home = ask("definition", text, at=after(text, "u.m"))
    assert home["name"].endswith("skirmish.rules") and cut(home["text"], home) == "morale"


def test_offers_come_unasked_after_replace_but_not_after_any_space():
    text = HEADING + "replace "
    offers = {it["label"]: it for it in ask("complete", text, at=len(text), asked=False)["offers"]}
    assert offers["damage_dealt"]["text"].endswith("\n    return usual(attacker, target)")
    text = HEADING + "define two() = "
    assert ask("complete", text, at=len(text), asked=False) is None
    assert ask("complete", text, at=len(text), asked=True)["offers"]


def test_formatting_gives_the_lines_that_change_or_says_why_not():
    (edit,) = ask("formatting", DOUBLED)
    assert cut(DOUBLED, edit) == "    return usual(attacker,target)*2"
    assert edit["insert"] == "    return usual(attacker, target) * 2"
    assert "mud.rules:4" in str(ask("formatting", HEADING + "define (")["problems"])


def test_its_own_examples_come_first_and_then_the_games():
    own, *inherited = all_examples(DOUBLED)
    assert own == {"title": "doubled", "own": True, "verdict": "passed", "problems": []}
    assert {(it["own"], it["verdict"]) for it in inherited} == {
        (False, "passed"),
        (False, "changed"),
    }


def test_a_failed_example_is_placed_at_its_line():
    failed = ask("examples", DOUBLED.replace("20 - 2 * 3", "17"), skip=0)[0]
    (problem,) = failed["problems"]
    assert (failed["verdict"], problem["line"]) == ("failed", 11)
    assert "ogre.hp is 14" in problem["message"]


def test_no_message_names_the_folder(tmp_path):
    (problem,) = ask("review", 'ruleset "Mud":\n    extends "rain.rules"\n')["problems"]
    assert "there is no rule file `rain.rules`" in problem["message"]


def test_a_scenario_has_problems_and_completion():
    text = "title: 🐉\nrules: skirmish\nsides:\n  a:\n    🐉: {count: 5, hp_each: 4, moral: 7}\n"
    problems = ask("review", text, "fight.yaml")["problems"]
    assert "moral" in [cut(text, it) for it in problems]
    found = ask("complete", text, "fight.yaml", at=after(text, "mor"), asked=False)
    assert "morale" in [it["label"] for it in found["offers"]]


@pytest.mark.parametrize("name", ["odd.rules", "odd.yaml"])
@pytest.mark.parametrize(
    "text", ["", "\n", "\ud83d", "sides: \0\u2028\f(", "#" * 1_000_001], ids=len
)
def test_odd_text_is_answered(name, text):
    assert set(ask("review", text, name)) == {"problems", "colours"}
    assert ask("explain", text, name, at=len(text)) is None
    assert "offers" in ask("complete", text, name, at=len(text), asked=True)
