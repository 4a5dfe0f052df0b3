"""Advice by search, the computer as a player, and studies in which a side searches."""

import json
import re

import pytest
from playing import EXAMPLES, ROOT, played, shown

from pennon.grammar.diagnostics import PennonError
from pennon.interpreter import Battle, replay
from pennon.interpreter.analysis.idle_moves import Footsteps
from pennon.interpreter.analysis.search import ranking
from pennon.interpreter.analysis.search.player import moves_in_turn
from pennon.interpreter.api.play import dispatcher
from pennon.interpreter.api.public import session_of

PIG, FOUR = EXAMPLES / "pig.yaml", ROOT / "benchmarks" / "connect-four.yaml"

# Whoever takes the last stone wins, so a pile that 4 divides is lost.
NIM = """
kind battle:
    pile: whole number = 10
    last: optional side = none
action grab(n: whole number in 1..min(3, battle.pile)):
    battle.pile -= n
    battle.last = turn.side
sequence:
    for s in all side:
        grabbing: s must grab
outcome:
    if battle.pile == 0 and battle.last != none: victory battle.last
"""
CARDS = """
kind battle:
    secret deck: list of number = [1, 2, 9]
    winner: optional side = none
kind side:
    secret hand: list of number = []
action call(high: yes or no):
    let other = first([s for s in all side where s != turn.side])
    battle.winner = turn.side if high == (first(other.hand) > 5) else other
sequence:
    for s in all side:
        calling: s must call
outcome:
    if battle.winner != none: victory battle.winner
"""
DOORS = """
kind battle:
    winner: optional side = none
action knock():
    let host = last(all side)
    let door = ask host "Which door?" from [1, 2, 3]
    battle.winner = host if door == 2 else turn.side
sequence:
    for s in all side:
        knocking: s must knock
outcome:
    if battle.winner != none: victory battle.winner
"""


@pytest.fixture(autouse=True)
def thinking_briefly(monkeypatch):
    usual = ranking._Ranker.usual_budget
    monkeypatch.setattr(ranking._Ranker, "usual_budget", lambda *it: min(usual(*it), 20_000))


@pytest.fixture
def game(write):
    def make(rules, sides="{ann: {}, bob: {}}", more=""):
        write("game.rules", rules)
        return write("game.yaml", f"rules: game.rules\nsides: {sides}\n{more}")

    return make


def chances(battle, command="advise"):
    result = battle.run(command)
    assert result.ok, result.error
    return {it["command"]: it["wins"] for it in result.data["choices"]}


def log(battle):
    return [it["command"] for it in battle.run("log").data["commands"]]


def test_in_pig_it_throws_on_when_far_behind():
    """By value iteration, throwing wins 62% and stopping 28%."""
    battle = played("set ann.score 50", "set bob.score 90", "set battle.pot 40", scenario=PIG)
    found = chances(battle)
    assert [*found] == ["throw", "done"]
    assert found == pytest.approx({"throw": 0.62, "done": 0.28}, abs=0.06)


def test_it_finds_the_only_winning_move_and_claims_no_interval(game):
    data = played(scenario=game(NIM)).run("advise ann").data
    best, *others = data["choices"]
    assert (best["command"], best["interval"], best["tied"]) == ("grab 2", None, False)
    assert best["wins"] > 0.9 and all(it["wins"] < 0.1 for it in others)


def test_the_likely_reply_is_the_other_sides_best(game):
    data = played("set battle.pile 7", scenario=game(NIM)).run("advise grab 1; grab 2").data
    assert data["reply"] == {"grab 1": "grab 2", "grab 2": "grab 1"}[data["choices"][0]["command"]]


def test_named_commands_may_have_what_no_list_of_moves_has():
    battle = played("next rolled 6 1", scenario="sortie")
    found = chances(battle, "advise fireball Mirelle orcs 30; withdraw lancers; set lancers.hp 1")
    assert next(iter(found)) == "fireball Mirelle orcs 30" and len(found) == 3
    assert "not an enemy" in battle.run("advise attack lancers bowmen").error


def test_it_takes_a_win_in_hand_and_blocks_one():
    three = [f"drop {it}" for it in (1, 7, 1, 7, 1)]
    assert log(played(*three, "computer yellow", scenario=FOUR))[-1] == "drop 1"
    assert played(*three, "drop 7", "computer red", scenario=FOUR).outcome == "red"


@pytest.mark.parametrize("seed", [1, 2])
@pytest.mark.parametrize(("hand", "deck"), [(9, [1, 2]), (1, [9, 2])])
def test_it_cannot_see_a_hidden_hand_or_the_dice_to_come(game, hand, deck, seed):
    """One card in three is high, whichever it is that bob holds."""
    scenario = game(CARDS, f"{{ann: {{}}, bob: {{hand: [{hand}]}}}}", f"battle: {{deck: {deck}}}")
    found = chances(Battle.load(scenario, seed=seed))
    assert found == pytest.approx({"call no": 2 / 3, "call yes": 1 / 3}, abs=0.03)
    other = game(CARDS, "{ann: {}, bob: {hand: [2]}}", "battle: {deck: [1, 9]}")
    assert chances(Battle.load(other, seed=7)) == found


def test_the_computers_hand_is_not_shown_at_the_prompt(pennon):
    told = "\n".join(shown(pennon, "computer blue", "status", scenario="two-farms"))
    assert (
        "blue (banners 0, orders 0, hand 0 hidden)" in told
        and "hand [" not in told.split("blue (")[1]
    )


def test_nor_by_log_or_show(pennon):
    hand = "set red.hand forward", "computer blue easy", "play forward", "done"
    assert not any("card =" in it for it in shown(pennon, *hand, "log", scenario="two-farms"))
    assert any("3 hidden" in it for it in shown(pennon, *hand, "show blue", scenario="two-farms"))


def test_nor_by_a_simulation_or_a_call_for_real_cards(pennon):
    typed = "computer blue easy", "dice ask", "set red.hand forward", "play forward", "done"
    run = pennon("play", "two-farms", "--seed", "1", stdin="\n".join([*typed, "simulate"]))
    assert "card?" not in run.err and "would give secrets away" in run.err


def test_the_shares_of_an_estimate_come_to_no_more_than_one(game):
    drawn = NIM + "    if battle.pile == 5: draw\n"
    choices = played(scenario=game(drawn)).run("advise").data["choices"]
    assert any(it["draws"] for it in choices)
    assert all(it["wins"] + it["draws"] + it["unfinished"] <= 1 + 1e-9 for it in choices)


def test_it_answers_its_own_questions_and_expects_the_same_of_others(game):
    assert chances(played(scenario=game(DOORS)))["knock"] < 0.05
    battle = played("computer bob", scenario=game(DOORS))
    assert battle.run("knock").answers == [{"question": "Which door?", "value": 2}]


def test_the_computer_replies_and_undo_takes_its_reply_back_too(game):
    battle = played("computer bob", "grab 1", scenario=game(NIM), record="b.battle")
    assert log(battle) == ["grab 1", "grab 1"]
    assert battle.run("grab 3").ok and battle.state()["battle"]["pile"] == 4
    assert battle.run("undo").ok and battle.state()["battle"]["pile"] == 8
    assert battle.run("redo").ok and battle.state()["battle"]["pile"] == 4
    battle.close()
    resumed = Battle.resume("b.battle")
    assert resumed.run("undo 2").ok and not log(resumed)
    assert resumed.run("computer off").ok and resumed.run("grab 1").ok and len(log(resumed)) == 1
    assert replay("b.battle").state() == resumed.state()


def test_it_plays_its_side_of_a_loose_game_and_leaves_the_referee_the_rest():
    battle = played("computer horde easy", "next rolled 1 6", scenario="sortie")
    assert {it.split()[1] for it in log(battle)[1:] if it != "done"} == {"orcs", "troll"}
    assert battle.state()["turn"]["side"] == "castle"


def test_a_play_out_that_fails_is_counted(game):
    risky = NIM.replace("battle.pile -= n", "battle.pile -= n + 0 * floor(1 / (roll 1d50 - 1))")
    assert played(scenario=game(risky)).run("advise").data["failed_play_outs"] > 0


def test_a_side_that_searches_wins_a_won_game_on_any_number_of_cores(pennon, game):
    options = game(NIM), "--search=ann", "--think=2000", "-n8", "--seed=1", "--json"
    one, two = (json.loads(pennon("simulate", *options, f"--jobs={n}").out) for n in (1, 2))
    assert one["wins"] == {"ann": 1, "bob": 0} and one["rounds"] == two["rounds"]


def test_a_comparison_names_the_action_that_good_play_always_takes(pennon, game, write):
    cheat = "action sweep():\n    battle.pile = 0\n    battle.last = turn.side\n"
    phase = "extend sequence:\n    extend grabbing: sweep\n"
    write("cheat.rules", f'ruleset "Cheat":\n    extends "game.rules"\n{cheat}{phase}')
    run = pennon("compare", game(NIM), "cheat.rules", "--search=ann,bob", "--think=300", "-n20")
    assert "good play nearly always took `sweep`" in " ".join(run.out.split())


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--search=cat"], "no side called `cat`"),
        (["--think=5"], "--think is for"),
        (["--search=ann", "--engine=python"], "needs the native engine"),
        (["--search=ann", "--battle=1"], "cannot go with"),
    ],
)
def test_what_cannot_be_searched_is_refused(pennon, options, cause):
    assert cause in pennon("simulate", PIG, *options).err


RACE = """
kind battle:
    winner: optional side = none
kind side:
    lead: whole number = 0
action run(s: side, extra: whole number in 0..1):
    s.lead += roll 1d100 + extra
    for _ in 1..extra: s.lead += 0 * roll 1d6
prefer run by extra
sequence:
    for s in all side:
        running: s must run
    judging: battle.winner = first([s for s in all side by -s.lead])
outcome:
    if battle.winner != none: victory battle.winner
"""


def test_moves_are_compared_on_the_same_dice_though_one_rolls_more(game):
    """A point in 100 is too little to show this closely in 20,000 play-outs that are not paired."""
    data = played(scenario=game(RACE)).run("advise").data
    wins = {it["command"]: it["wins"] for it in data["choices"]}
    assert 0.005 < wins["run ann 1"] - wins["run ann 0"] < 0.015


def test_it_fights_on_when_it_is_lost():
    battle = played("set Aldric.hp 9000", "set Aldric.to_hit 30", scenario="sortie")
    assert battle.run("computer horde").ok and battle.run("next rolled 1 6").ok
    assert "done" not in log(battle) and any(it.startswith("attack") for it in log(battle))


def test_done_is_not_advised_where_it_only_comes_round_again():
    assert [*chances(played(scenario="the-outpost"))] == ["next"]


SWITCH = """
kind battle:
    lit: yes or no = no
action flip():
    battle.lit = not battle.lit
sequence:
    for s in all side:
        fiddling: s may flip
outcome:
    if turn.round > 1: draw
"""


def test_a_free_move_that_undoes_another_is_noticed(game):
    battle, footsteps = played(scenario=game(SWITCH)), Footsteps()
    machine, found = session_of(battle).machine, []
    for _ in range(2):
        footsteps.note(machine)
        found.append(footsteps.are_retraced_by(machine, moves_in_turn(machine)[0]))
        assert battle.run("flip").ok
    assert found == [False, True]


GUESSING = """
words sign: rock, paper, scissors
kind side:
    secret hand: list of {0} = []
    won: yes or no = no
action hide(s: side, c: {0}{1}):
    s.hand = {2}
action guess(s: side, c: {0}{1}):
    for foe in all side where foe != s:
        if c in foe.hand: s.won = yes
        else: foe.won = yes
sequence:
    hiding: last(all side) must hide
    guessing: first(all side) must guess
outcome:
    for s in all side where s.won: victory s
"""


@pytest.mark.parametrize(
    "parts",
    [
        ("sign", "", "[c]"),
        ("sign", "", "[pick from [rock, paper, scissors]]"),
        ("whole number", " in 1..3", "[c]"),
        ("whole number", " in 1..3", "[roll 1d3 for _ in 1..1]"),
        ("whole number", " in 1..3", "faces 1d3"),
    ],
)
def test_it_cannot_see_a_secret_that_comes_from_no_deck(game, parts):
    one = "rock" if parts[0] == "sign" else "1"
    battle = played(f"hide bob {one}", scenario=game(GUESSING.format(*parts)))
    assert [*chances(battle).values()] == pytest.approx([1 / 3] * 3, abs=0.03)


def test_it_guesses_each_face_of_dice_that_come_from_a_field(game):
    rules = GUESSING.format("whole number", " in 1..3", "faces battle.cup")
    battle = played("hide bob 1", scenario=game(rules + "kind battle:\n    cup: dice = 2d3\n"))
    assert [*chances(battle).values()] == pytest.approx([1 - (2 / 3) ** 2] * 3, abs=0.03)


def test_a_secret_that_it_cannot_guess_at_is_refused(game):
    rules = GUESSING.format("whole number", " in 1..3", "[roll 1d(c + 1)]")
    assert "cannot guess" in played("hide bob 1", scenario=game(rules)).run("advise").error


def test_it_answers_a_question_without_seeing_what_follows(game):
    """Two cards in three are low, whatever bob holds."""
    asking = CARDS.replace(
        "call(high: yes or no):", 'call():\n    let high = ask turn.side "High?" default yes'
    )
    for hand, deck in (9, [1, 2]), (1, [9, 2]):
        scenario = game(
            asking, f"{{ann: {{}}, bob: {{hand: [{hand}]}}}}", f"battle: {{deck: {deck}}}"
        )
        assert played("computer ann", scenario=scenario).outcome == ("bob" if hand == 9 else "ann")


@pytest.mark.parametrize("hidden", ["[c]", "[roll 1d3 + 70]"])
def test_the_computers_secret_is_not_told(pennon, game, hidden):
    scenario = game(GUESSING.format("whole number", " in 71..73", hidden))
    told = "\n".join(shown(pennon, "computer bob easy", "log", scenario=scenario))
    assert "hide" in told and not re.search(
        r"= 7[123]" if "roll" in hidden else r"\b7[123]\b", told
    )
    battle = played("hide bob 71", "computer bob easy", scenario=scenario)
    front_end = dispatcher.FrontEnd(at_table=True)
    with pytest.raises(PennonError, match="give secrets away"):
        dispatcher.answer_to(battle._live, "odds guess ann 71", front_end)


def test_it_passes_where_any_other_move_loses(game):
    waiting = NIM.replace("must grab", "must grab, rest") + 'action rest(): say "..."\n'
    waiting = waiting.replace("outcome:", "outcome:\n    if turn.round > 1: draw")
    battle = played("set battle.pile 4", scenario=game(waiting))
    assert next(iter(chances(battle))) == "rest"
    assert battle.run("computer ann").ok and log(battle)[1] == "rest"


DRAWN = """
kind battle:
    winner: optional side = none
kind side:
    secret hand: list of whole number = []
action deal():
    for s in all side: s.hand = [pick from [1, 2, 3, 4] as "card"]
    let mine = first(first(all side).hand)
    let high = ask first(all side) "Is yours higher?" default no
    let is_right = high == (mine > first(last(all side).hand))
    battle.winner = first(all side) if is_right else last(all side)
sequence:
    dealing: last(all side) must deal
outcome:
    if battle.winner != none: victory battle.winner
"""


@pytest.mark.parametrize(("own", "other"), [(4, 4), (4, 1), (2, 1), (2, 3)])
def test_it_knows_only_its_own_part_of_a_draw_that_comes_before_a_question(game, own, other):
    result = played("computer ann", scenario=game(DRAWN)).run(f"deal rolled {own} {other}")
    assert result.answers[0]["value"] == (own == 4)
