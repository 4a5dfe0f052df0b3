"""What a person sees of the sequence of play, and how it works with the rest of the table."""

from pathlib import Path

import pytest
from sequences import BY_SIDE, BY_SPEED, after, game, turn

from pennon.grammar.diagnostics import PennonError
from pennon.grammar.formatting import formatted
from pennon.grammar.source import Source
from pennon.interpreter import Battle, replay
from pennon.interpreter.api.forms.menus import menu_of
from pennon.interpreter.api.play.completion import Completer, place_of
from pennon.interpreter.api.public import session_of

LOOSE = """
action next(): battle.upkeep += 1
loose sequence:
    upkeep: next()
    for s in all side:
        acting: s may strike, rest once each
"""
WEATHER = """
sequence:
    for s in all side:
        weather: battle.upkeep += roll 1d6 as "wind"
        acting: s must rest
"""


def moves(battle, command="options"):
    return battle.run(command).data["moves"]


def test_the_turn_is_told_at_the_opening_and_whenever_it_changes(pennon):
    game(BY_SIDE)
    out = pennon("play", "g.yaml", stdin="rest ann\ndone\ndone\nundo\n").out
    assert [it for it in out.splitlines() if it.startswith(("Round", ">"))] == [
        "Round 1. red's turn, for resting. To act: ann, bob. Then: blue.",
        "> rest ann",
        "> done",
        "Round 1. red's turn, for striking.",
        "> done",
        "Round 1. blue's turn, for resting.",
        "> undo",
        "Round 1. red's turn, for striking.",
    ]


def test_stepping_through_a_replay_tells_the_turn(pennon):
    with game(BY_SPEED, record="b.battle") as battle:
        after(battle, "rest ann", "rest cat")
    out = pennon("replay", "b.battle", "--step", stdin="end\nback\n").out
    assert [it.split()[2] for it in out.splitlines() if "turn," in it] == [
        "ann's",
        "bob's",
        "cat's",
    ]


@pytest.mark.parametrize(
    "headline, added",
    [
        ("Round {turn.round}", ["ann's turn, for acting. Then: cat, bob, dan."]),
        ("{turn.phase}: {turn.piece}", []),
    ],
)
def test_status_does_not_repeat_the_headline(pennon, headline, added):
    game(BY_SPEED, f'headline = "{headline}"')
    said = pennon("play", "g.yaml").out.splitlines()
    assert [it for it in said if "turn" in it] == added


def test_a_loose_sequence_says_what_it_waits_for_and_who_is_ready():
    battle = game(LOOSE)
    assert battle.run("status").data["turn"]["text"] == "Round 1. Time for upkeep: `next`."
    after(battle, "next", "rest ann")
    assert menu_of(session_of(battle)).ready == ["bob", "cat", "dan"]
    after(battle, "done")
    assert menu_of(session_of(battle)).ready == ["cat", "dan"]


def test_options_lists_the_legal_moves():
    battle, free = game(BY_SIDE), ["shout ann", "shout bob", "shout cat", "shout dan"]
    after(battle, "rest ann")
    assert moves(battle) == ["rest bob", *free, "done"]
    assert moves(battle, "options bob") == ["rest bob", "shout bob"]
    assert moves(battle, "options blue") == free[2:]
    assert moves(game(BY_SPEED)) == ["strike ann cat", "strike ann dan", "rest ann", *free]


def test_moves_are_listed_without_a_sequence_and_each_can_be_typed():
    rules = """
        kind unit:
            coins: whole number = 2
        action pay(u: unit, n: whole number):
            require n >= 1 and n <= u.coins
            u.coins -= n
        action share(u: unit):
            require 4 / u.coins > 1
        action wave(u: unit, at: unit in [o for o in all unit where o != u], times: number = 1):
            require u.coins == 0
        action chat(u: unit, words: text): say words
        referee action heal(u: unit): u.coins += 1
    """
    battle = game(base=rules, sides="{red: {old tom: {}, ann: {coins: 0}}}")
    toms = ['pay "old tom" 1', 'pay "old tom" 2', 'share "old tom"']
    assert moves(battle) == [*toms, 'wave ann "old tom"']
    assert all(battle.run(it).ok and battle.run("undo").ok for it in moves(battle))


def test_tab_offers_the_legal_moves_first():
    def offers(battle, line=""):
        session = session_of(battle)
        return {it.text: it.legal for it in Completer(session).offers(place_of(session, line))}

    battle = game(BY_SIDE)
    assert [*offers(battle)][:3] == ["rest", "shout", "done"]
    assert not offers(battle)["strike"] and not offers(game(BY_SPEED))["done"]
    assert offers(battle, "rest ") == {"ann": True, "bob": True, "cat": False, "dan": False}
    assert not {"done", "delay"} & {*offers(game())}


def test_help_has_the_commands_for_turns_only_with_a_sequence():
    assert "Taking turns" in game(BY_SIDE).run("help").data["groups"]
    assert "Taking turns" not in game().run("help").data["groups"]


def test_rules_lists_and_shows_the_phases():
    battle = game(BY_SIDE, "prefer rest by a.hp", "prefer rest")
    parts = battle.run("rules").data["parts"]
    assert (parts["phase"], parts["prefer"]) == (["upkeep", "resting", "striking"], ["rest"])
    (excerpt,) = battle.run("rules resting").data["excerpts"]
    assert excerpt["text"].strip() == "resting: s may rest once each"
    assert len(battle.run("rules prefer").data["excerpts"]) == 2


def test_the_dice_of_bookkeeping_are_asked_for_even_at_the_opening(pennon):
    game(WEATHER)
    lines = "4\nrest ann\n2\neval battle.upkeep\n"
    run = pennon("play", "g.yaml", "--dice", "ask", stdin=lines)
    assert (run.err.count("wind"), run.out.splitlines()[-1]) == (2, "6")


def test_the_dice_of_bookkeeping_belong_to_the_side_whose_turn_it_is(pennon):
    game(WEATHER)
    run = pennon("play", "g.yaml", stdin="dice ask blue\nrest ann\n3\nrest cat\nlog\n")
    assert (run.status, run.err.count("wind")) == (0, 1)
    assert "rest ann\n      wind 1d6 = 3 by hand" in run.out


def test_amend_plays_the_bookkeeping_again_with_its_dice():
    battle = game(WEATHER)
    start = battle.state()["battle"]["upkeep"]
    after(battle, "rest ann rolled 5", "rest cat rolled 2")
    assert after(battle, "amend 1 rest bob rolled 1") == (2, "acting", "red")
    assert battle.state()["battle"]["upkeep"] == start + 1 + 2


def test_a_what_if_follows_its_own_sequence(write):
    with game(WEATHER, record="b.battle") as battle:
        after(battle, "rest ann rolled 5", "rest cat rolled 2")
    write("toll.rules", "extend sequence:\n    toll: battle.upkeep += 100\n")
    other = replay("b.battle", rules="toll.rules")
    assert other.state()["battle"]["upkeep"] == battle.state()["battle"]["upkeep"] + 100
    assert turn(other) == (2, "acting", "red")


def test_an_exported_battle_starts_from_the_top():
    battle = game(BY_SPEED)
    after(battle, "strike ann cat", "export later.yaml")
    assert "turn" not in Path("later.yaml").read_text(encoding="utf-8")
    later = Battle.load("later.yaml")
    assert (turn(later), later.state()["pieces"]["cat"]["hp"]) == ((1, "acting", "ann"), 4)


def test_auto_for_one_side_puts_the_others_question_to_the_person(pennon, monkeypatch):
    rules = """
        action taunt(a: fighter, b: fighter):
            require a.side != b.side
            if ask a "Shout?" default yes: a.hits += 1
            if ask b "Flinch?" default no: b.hits += 10
        sequence:
            for s in all side:
                taunting: s must taunt
    """
    game(rules, sides="{red: {ann: {}}, blue: {cat: {}}}")
    monkeypatch.setattr("pennon.repl.prompt.lines.at_terminal", lambda: True)
    run = pennon("play", "g.yaml", stdin="auto red\nyes\neval ann.hits + cat.hits\n")
    assert "Flinch?" in run.err and "Shout?" not in run.err
    assert run.out.splitlines()[-2:] == ["Round 1. blue's turn, for taunting.", "11"]


@pytest.mark.parametrize(
    "lines, hint",
    [
        ("\n        acting: may rest", "say whose phase it is"),
        ("\n        acting: s can rest", "WHO may ACTION"),
        ("\n        acting: s may rest once", "write `once each`"),
        ("\n        acting: s may rest or strike", "commas between"),
        ("\n        s may rest", "its name on the same line"),
        (" s may rest", "a loop holds phases"),
        ("\n    acting: s may rest", "a loop holds phases"),
        ("\n        acting: s may rest\nprefer rest(a) by a.hp", "the action's own parameters"),
    ],
)
def test_a_slip_in_a_sequence_gets_a_hint(lines, hint):
    with pytest.raises(PennonError) as raised:
        game(f"sequence:\n    for s in all side:{lines}\n")
    assert hint in raised.value.diagnostics[0].hint


def test_a_sequence_is_formatted():
    messy = "sequence :\n  for s in all side :\n    a :s  may go,hit\nprefer  go by -u.hp"
    tidy = "sequence:\n    for s in all side:\n        a: s may go, hit\nprefer go by -u.hp\n"
    assert formatted(Source("", messy)) == formatted(Source("", tidy)) == tidy


@pytest.mark.parametrize("brief", [(), ("--brief",)])
def test_the_rulebook_opens_with_the_sequence_and_marks_house_rules(pennon, write, brief):
    game(BY_SIDE, "prefer strike by -b.hp", "prefer strike where a.hp > 2")
    house = """
        ruleset "Noisy"
        extend sequence:
            remove upkeep
            extend resting: shout
            weather: battle.upkeep += turn.round
        prefer shout
    """
    page = pennon("rulebook", "g.rules", "--rules", write("h.rules", house), *brief).out
    assert "It does away with *upkeep*." in page
    assert page.split("## ")[1].splitlines()[4:8] == [
        "1. Each side takes a turn:",
        "    1. **Resting.** **(House rule: Noisy)** "
        "The side may take one action with each piece: *rest* or *shout*.",
        "    2. **Striking.** The side may take one action with each piece: *strike*.",
        "2. **Weather.** **(House rule: Noisy)** "
        "Add the number of the round to the battle’s *upkeep*.",
    ]
    assert page.count("1. **Shout**. **(House rule: Noisy)**\n2. **Strike**, highest") == 1
    assert "3. **Strike**, if the first fighter’s *hp* is more than 2." in page
