"""The page's table: what it offers, the commands that it writes, and what the players may see."""

import json
import re

import pytest

from pennon.interpreter import Battle
from pennon.interpreter.api.play import dispatcher
from pennon.repl.web.bridge import battle, calls

TOURNEY = """ruleset "Tourney":
    language 1
clock round, rounds = battle.round
record weapon:
    name: text
    might: whole number = 1
kind battle:
    round: whole number = 1
    derived most = max([k.hp for k in all knight])
    show round
kind knight:
    hp: whole number
    guard: whole number = 4
    luck: whole number = 0
    spent: yes or no = no
    stance: one of bold, wary = bold
    motto: text = "onward"
    scars: list of whole number = []
    arms: list of weapon = [weapon(name: "lance", might: 3), weapon(name: "mace", might: 2)]
    derived survives = hp > 0
    show hp, stance
condition blessed:
    guard += 1
action strike(a: knight, b: knight, w: weapon in a.arms, bonus: number = 0):
    a.spent = yes
    if roll 1d6 as "to hit" + bonus >= b.guard:
        let harm = w.might + roll 1d4 as "harm"
        if b.luck > 0 and ask b "Spend 1 of {b.luck} luck?" default no:
            b.luck -= 1
        else:
            b.hp -= harm
            say "{b} has {b.hp} left."
constraint fair on strike:
    require not a.spent else "{a} has struck."
    require a.side != b.side else "{b} is a friend, with {b.hp} hp."
action parade(all_of: list of knight, mood: one of bold, wary, loud: yes or no, cry: text):
    for it in all_of:
        it.stance = mood
        if loud:
            it.motto = cry
action pray(a: knight, candles: whole number in 1..a.guard):
    a.luck += candles
action next():
    battle.round += 1
    for it in all knight:
        it.spent = no
referee action wound(a: knight, amount: whole number):
    a.hp -= amount
outcome:
    let left = [s for s in all side where any([k.survives and k.side == s for k in all knight])]
    if length(left) == 1:
        victory first(left)
tactic:
    for a in all knight:
        for b in all knight:
            if a.survives and b.survives and can strike(a, b, a.arms[1], 0):
                strike(a, b, a.arms[1], 0)
    next()
"""
LISTS = """rules: tourney.rules
troops: {squire: {hp: 6}}
sides:
  red: {Kay: {hp: 20}, Sir Tor: {hp: 12}}
  blue: {Bors: {hp: 7351, guard: 3, luck: 6247}, Guard 2: {hp: 9}}
"""


class MistakeError(Exception):
    pass


def text_of(blocks):
    return "\n".join("".join(run for run, _ in line) for it in blocks for line in it["lines"])


def call(name, /, **given):
    reply = json.loads(calls.call(name, json.dumps(given)))
    if "problems" in reply:
        raise MistakeError(text_of(reply["problems"]))
    return reply["value"]


def give(line):
    return call("battle.give", line=line)


def draft(action, modifiers=(), **picks):
    listed = {name: it if isinstance(it, list) else [it] for name, it in picks.items()}
    return call("orders.draft", action=action, picks=listed, modifiers=modifiers)


def fields(turn):
    sides = turn["standing"]["status"]["sides"]
    return {piece["name"]: piece["fields"] for side in sides for piece in side["pieces"]}


def rows(name):
    return {it["path"]: it for it in call("orders.sheet", group="piece", name=name)["rows"]}


def legal(blank):
    return [it["label"] for it in blank["choices"] if it["legal"]]


@pytest.fixture(autouse=True)
def tourney(write):
    write("tourney.rules", TOURNEY)
    write("lists.yaml", LISTS)
    call("battle.start", scenario="lists.yaml", rules=[], file="lists.battle", seed="1")
    yield
    battle.close()


def test_the_menu_follows_the_constraints():
    give("strike Kay Bors lance rolled 1")
    menu = call("orders.menu")
    assert menu["pieces"]["Kay"]["barred"] == ["strike"]
    assert menu["pieces"]["Bors"]["allowed"] == ["strike", "parade", "pray", "wound"]
    assert menu["ready"] == ["Sir Tor", "Bors", "Guard 2"]
    assert (menu["anyone"]["allowed"], menu["referee"]["allowed"]) == (["next"], ["wound"])
    assert [name for name, it in menu["actions"].items() if it["instant"]] == ["next"]


def test_a_draft_offers_what_is_legal_a_blank_at_a_time():
    found = draft("strike", a="Sir Tor")
    assert (legal(found["fields"][-1]), found["line"]) == (["Bors", "Guard 2"], None)
    assert legal(draft("strike", a="Sir Tor", b="Guard 2")["fields"][-1]) == ["lance", "mace"]
    found = draft("strike", a="Sir Tor", b="Guard 2", w="mace")
    assert found["fields"][-1]["default"] == "0"
    assert fields(give(found["line"] + " rolled 4 3"))["Guard 2"]["hp"] == 9 - (2 + 3)


def test_a_refusal_says_why_and_can_be_overruled():
    assert draft("strike", a="Kay", b="Sir Tor")["refusals"] == ["Sir Tor is a friend, with 12 hp."]
    give("strike Kay Bors lance rolled 1")
    assert draft("strike", a="Kay")["refusals"] == ["Kay has struck."]
    found = draft("strike", a="Kay", b="Guard 2", w="lance")
    assert not give(found["line"])["entries"][0]["ok"]
    assert fields(give(found["forced"] + " rolled 6 1"))["Guard 2"]["hp"] == 9 - (3 + 1)


def test_lists_words_truths_and_text_reach_the_action():
    cry = 'with "me", rolled 3; <b>'
    found = draft("parade", all_of=["Kay", "Sir Tor"], mood="wary", loud="yes", cry=cry)
    assert [it["sort"] for it in found["fields"]] == ["several", "one", "one", "text"]
    stances = [it["stance"] for it in fields(give(found["line"])).values()]
    assert (stances, rows("Kay")["motto"]["text"]) == (["wary", "wary", "bold", "bold"], cry)


def test_a_number_is_chosen_from_its_range_or_typed():
    assert legal(draft("pray", a="Bors")["fields"][1]) == ["1", "2", "3"]
    assert (
        fields(give(draft("wound", a="Kay", amount="2d6")["line"] + " rolled 7"))["Kay"]["hp"] == 13
    )
    wrong = draft("wound", a="Kay", amount="1.5")
    assert wrong["line"] is None
    assert "whole" in wrong["fields"][1]["problem"]
    assert draft("strike", a="Kay", b="Bors", w="mace", bonus="many")["line"] is None


def test_a_modifier_changes_the_roll_and_the_odds():
    picks = {"a": "Kay", "b": "Guard 2", "w": "lance"}

    def chance_of_a_miss(found):
        odds = call("prospects.odds", file="lists.battle", line=found["line"])
        hp = next(it for it in odds["distributions"] if it["title"].endswith(".hp"))
        return hp["exactly"][-1]["fraction"], hp["changes"]

    assert draft("strike", **picks)["rolls"] == ["to hit", "harm"]
    assert chance_of_a_miss(draft("strike", **picks)) == ("1/2", "50.00%")
    assert chance_of_a_miss(draft("strike", [["to hit", "+2"]], **picks)) == ("1/6", "83.33%")
    give('set "Guard 2".guard 6')
    assert chance_of_a_miss(draft("strike", **picks)) == ("5/6", "16.67%")
    give("undo")
    assert chance_of_a_miss(draft("strike", **picks)) == ("1/2", "50.00%")
    with pytest.raises(MistakeError, match="a modifier"):
        draft("strike", [["to hit", "lots"]], **picks)


def test_rolls_and_questions_come_one_at_a_time():
    give("dice ask")
    asked = give("strike Kay Bors lance")["question"]
    assert (asked["dice"], asked["totals"]) == ("1d6", [1, 2, 3, 4, 5, 6])
    assert asked["hints"] == ["needs 3 or more"]
    with pytest.raises(MistakeError):
        call("battle.answer", text="7")
    turn = call("battle.answer", text="5")
    assert "to hit 1d6 = 5" in text_of(turn["so_far"]["blocks"])
    assert call("battle.answer", text="2")["question"]["text"] == "Spend 1 of 6247 luck?"
    assert fields(call("battle.answer", text="no"))["Bors"]["hp"] == 7351 - (3 + 2)


def test_a_command_that_was_waiting_is_cancelled_aloud():
    give("dice ask red")
    assert give("strike Bors Kay lance")["question"] is None
    assert give("strike Kay Bors lance")["question"]
    turn = give("next")
    assert text_of(turn["entries"][0]["blocks"]) == "Cancelled."
    assert turn["standing"]["played"] == 2


def test_entries_keep_their_numbers_through_undo_and_amend():
    for amount in (1, 2, 3):
        give(f"wound Kay {amount}")
    now = give("undo 2")["standing"]
    assert (now["numbers"], sorted(now["undone"])) == ({"0": 1}, [1, 2])
    assert (now["undo"], now["redo"]) == ("wound Kay 1", "wound Kay 2")
    give("redo")
    turn = give("wound Kay 4")
    assert turn["standing"]["numbers"] == {"0": 1, "1": 2, str(turn["entries"][0]["step"]): 3}
    now = give("amend 2 wound Kay 5")["standing"]
    assert (now["numbers"]["0"], "1" in now["numbers"], now["undone"]) == (1, False, [2])
    assert "5" in json.dumps(call("orders.why", about=["2"]))


def test_auto_pauses_without_changing_the_battle(monkeypatch, pennon):
    monkeypatch.setattr(battle, "_SECONDS_BETWEEN_PAUSES", -1)
    give("set Bors.hp 30")
    turn, pauses = give("auto to end"), 0
    while turn["paused"]:
        turn, pauses = call("battle.proceed"), pauses + 1
    assert pauses == turn["standing"]["played"] - 1 > 4
    typed = pennon(
        "play", "lists.yaml", "--seed", "1", "--json", stdin="set Bors.hp 30\nauto to end\nstatus"
    )
    assert json.loads(typed.out.splitlines()[-1])["data"] == turn["standing"]["status"]


def test_auto_can_be_stopped(monkeypatch):
    monkeypatch.setattr(battle, "_SECONDS_BETWEEN_PAUSES", -1)
    give("auto to end")
    call("battle.proceed")
    assert text_of(call("battle.cancel")["entries"][0]["blocks"]) == "Stopped."
    turn = call("battle.proceed")
    assert (turn["paused"], turn["standing"]["played"]) == (False, 1)


@pytest.mark.parametrize("name", ['<img src=x> "q"', "a.b, c", "rolled", "7", "x=1", "[a]", "#1"])
def test_every_field_of_any_name_can_be_set_to_what_its_sheet_says(name):
    def order(verb, *words):
        entry = give(call("orders.line", verb=verb, words=words))["entries"][0]
        assert entry["ok"], text_of(entry["blocks"])

    order("add", [name], ["red"], [["like="], "squire"], [["scars="], ["1, 2"]])
    before = rows(name)
    assert (before["hp"]["text"], before["arms[2].might"]["text"]) == ("6", "2")
    for path, row in before.items():
        if row["spec"]:
            is_raw = row["spec"]["sort"] in ("number", "literal")
            order("set", [name, [f".{path}"]], [[row["typed"]] if is_raw else row["typed"]])
    assert rows(name) == before
    order("give", ["blessed"], [["to"]], [name], [["for 2 rounds"]])
    assert call("orders.why", about=[name, [".guard"]])
    order("take", ["blessed"], [["from"]], [name])
    assert fields(give(draft("wound", a=name, amount="2")["line"]))[name]["hp"] == 4
    order("rename", [name], [f"{name} II"])
    order("remove", [f"{name} II"])


def test_a_new_piece_is_asked_for_what_has_no_default():
    options = call("orders.new_piece_options")
    assert [it["name"] for it in options["kinds"]["knight"] if it["required"]] == ["hp"]
    [squire] = (it for it in options["shelves"][0]["troops"] if it["name"] == "squire")
    assert (squire["kind"], squire["fields"]) == ("knight", {"hp": "6"})


def test_completion_puts_legal_targets_first():
    found = call("orders.complete", text="strike Kay ")
    assert found["head"] == "strike Kay "
    assert [it["text"] for it in found["offers"] if it["legal"]] == ["Bors", "Guard-2"]


def test_an_edited_rule_file_is_noticed(write):
    write("tourney.rules", TOURNEY + "\n# Edited.\n")
    assert "`reload` puts it in force" in text_of(give("next")["entries"][0]["blocks"])


LOOKS = (
    "status", "show Bors", "show Bors.hp", "show blue",
    "show battle", "log", "why", "why 1", "why Bors.hp",
    "eval Bors.hp", "roll Bors.hp + 1d1", "roll 1d1 + Bors.luck", "odds strike Kay Bors lance",
    "simulate", "advise Kay", "export out.yaml", "options", "set Bors.hp += 1", "undo", "redo",
    "strike Bors Guard-2 lance", "pray Bors 9", "amend 1 strike Kay Bors lance rolled 5 2",
    "set Bors.luck -= 1 quietly", "rename Bors Boris", "remove Boris", "undo 2",
)  # fmt: skip


def test_nothing_sent_to_the_players_view_holds_a_hidden_number():
    give("strike Kay Bors lance rolled 5 1 answered no")
    give("note Bors began with 7351")
    secret = re.compile(r"73\d\d|62\d\d")
    assert secret.search(json.dumps(give("status")))
    seen = [call("battle.hide", side="blue"), *map(give, LOOKS)]
    seen += [give("strike Sir-Tor Bors mace rolled 6 1"), call("battle.answer", text="no")]
    seen += [draft("strike", a="Guard 2", b="Bors"), draft("wound"), draft("pray", a="Bors")]
    seen += [call("orders.complete", text=it) for it in ("wound ", "set Bors.", "eval Bors.")]
    assert [it for it in map(json.dumps, seen) if secret.search(it)] == []
    for name, given in (("sheet", {"group": "piece", "name": "Bors"}), ("why", {"about": ["1"]})):
        with pytest.raises(MistakeError, match="hidden"):
            call(f"orders.{name}", **given)


def test_the_players_still_see_their_own_numbers_and_the_enemys_words():
    call("battle.hide", side="blue")
    turn = give("strike Guard-2 Kay lance rolled 6 1")
    assert fields(turn)["Guard 2"] == {"stance": "bold"}
    assert "Kay: hp 20 → 16" in text_of(turn["entries"][0]["blocks"])
    give("dice ask")
    assert give("strike Kay Bors lance")["question"]["hints"] == []
    assert fields(call("battle.hide", side=None))["Guard 2"]["hp"] == 9


def told(reply):
    return text_of(reply["entries"][0]["blocks"]).splitlines()


def runs_of(reply):
    lines = (line for block in reply["entries"][0]["blocks"] for line in block["lines"])
    return {text: roles for line in lines for text, roles in line}


def test_the_prompt_the_api_and_the_page_run_a_line_through_one_function(monkeypatch, pennon):
    run_line, heard = dispatcher.run_line, []

    def overruled(live, line, front_end):
        heard.append(line)
        return run_line(live, {"march": "auto", "ponder": "odds 1d4"}[line], front_end)

    monkeypatch.setattr(dispatcher, "run_line", overruled)
    printed = pennon("play", "lists.yaml", "--seed", "1", "--json", stdin="march")
    scripted = Battle.load("lists.yaml", seed=1)
    assert scripted.run("march").said == json.loads(printed.out)["said"] != []
    hp = {name: it["hp"] for name, it in scripted.state()["pieces"].items()}
    assert {name: it["hp"] for name, it in fields(give("march")).items()} == hp
    assert give("ponder")["entries"][0]["study"]
    answer = call("study.answer", subject="lists.battle", line="ponder", on_progress=None)
    assert "25.00%" in text_of(answer)
    assert heard == ["march"] * 3 + ["ponder"] * 2


def test_auto_asks_for_the_rolls_of_each_action():
    give("dice ask blue")
    reply = give("auto")
    assert [it["typed"] for it in reply["entries"]] == [
        "strike Kay Bors lance",
        'strike "Sir Tor" Bors lance',
    ]
    assert reply["so_far"]["typed"].startswith("strike Bors Kay")
    assert call("battle.answer", text="1")["entries"][0]["typed"].startswith("strike Bors Kay")
    assert call("battle.cancel")["standing"]["played"] == 3


def test_the_page_is_sent_roles_and_not_colours():
    runs = runs_of(give("strike Kay Guard-2 lance rolled 1 3"))
    assert (runs["Kay, to hit 1d6 = 1"], runs["Not used: 3"]) == (["roll"], ["warning"])
    runs = runs_of(give("strike Nobody"))
    assert (runs["error: "], runs["  | "]) == (["error-label"], ["gutter"])


def test_a_value_is_hidden_for_what_it_is_and_not_for_how_it_reads(write):
    said = 'say "{a} in year {battle.round}: round {a.hp}, {a.motto}, {a.arms[1]}, 50; {word} 2."'
    write("tourney.rules", f"{TOURNEY}action boast(a: knight, word: text):\n    {said}\n")
    give("reload")
    give('set "Guard 2".motto "9 lives"')
    call("battle.hide", side="blue")
    seen = "Guard 2 in year 1: round ?, ? lives, lance, ?; Guard 2."
    assert told(give("boast Guard-2 Guard")) == [seen]
    assert told(give("log 1"))[1].strip() == seen


def test_the_players_see_a_roll_only_if_it_is_their_own():
    call("battle.hide", side="blue")
    assert told(give("strike Kay Guard-2 lance rolled 6 1")) == [
        "  Kay, to hit 1d6 = 6",
        "  Kay, harm 1d4 = 1",
        "Guard 2 has ? left.",
    ]
    assert told(give("strike Bors Kay lance rolled 6 1")) == [
        "Kay has 16 left.",
        "  Kay: hp 20 → 16",
    ]
    assert told(give("set Bors.hp 7351")) == told(give("set Bors.hp 7")) == []
    assert told(give("roll 3d1"))[-1] == "3"
    refusal = "refused: Bors is a friend, with ? hp. (fair)"
    assert told(give("strike Guard-2 Bors lance")) == [refusal]


def test_the_round_is_shown_and_the_round_of_a_hidden_arrival_is_not():
    call("battle.start", scenario="sortie", rules=[], file="sortie.battle", seed="1")
    call("battle.hide", side="horde")
    replies = [give(it) for it in ("next rolled 5 2", "status", "attack lancers wolves", "log")]
    replies += [
        draft("attack", actor="lancers", target="wolves"),
        call("battle.hide", side="horde"),
    ]
    assert "round 3" not in json.dumps(replies).lower()
    assert replies[0]["standing"]["status"]["headline"].startswith("Round 1.")
    assert [it for it in told(replies[0]) if "initiative" in it] == ["  castle, initiative 1d6 = 5"]


@pytest.mark.parametrize("scenario", ["pike-and-lance", "the-crypt", "the-outpost", "the-redoubt"])
def test_a_round_that_the_rules_keep_time_by_is_shown(scenario):
    reply = call("battle.start", scenario=scenario, rules=[], file="other.battle", seed="1")
    reply = call("battle.hide", side=reply["standing"]["status"]["sides"][1]["name"])
    assert reply["standing"]["status"]["headline"].startswith("Round 1")


def reloaded(reply):
    battle.close()
    call("battle.resume", file="lists.battle")
    return call("battle.retake", unfinished=reply["unfinished"])


def test_a_command_at_a_question_is_taken_up_again_with_its_answers():
    give("dice ask")
    give("strike Kay Bors lance")
    with pytest.raises(MistakeError):
        call("battle.answer", text="7")
    call("battle.answer", text="6")
    before = call("battle.answer", text="4")
    assert reloaded(before) == before
    assert call("battle.hide", side="red")["unfinished"] == before["unfinished"]
    assert fields(call("battle.answer", text="no"))["Bors"]["hp"] == 7351 - 3 - 4
    after = reloaded(before)  # The page was closed before it could note that it had ended.
    assert (after["question"], after["standing"]["played"]) == (None, 1)


def test_of_auto_the_action_that_was_asking_is_taken_up_again():
    give("dice ask blue")
    give("auto")
    before = call("battle.answer", text="6")
    after = reloaded(before)
    assert (after["question"], after["so_far"]) == (before["question"], before["so_far"])
    assert after["entries"][0]["typed"] == "auto" and told(after)[0].startswith("Stopped")


@pytest.mark.parametrize("line", ["help", "help strike", "help with", "rules"])
def test_help_has_no_columns_to_scroll_sideways(line):
    blocks = give(line)["entries"][0]["blocks"]
    assert len(blocks) > 1 and not any(it["fixed"] for it in blocks)


def test_no_hint_is_for_the_command_line(write):
    write("early.rules", 'ruleset "Early":\n    extends "tourney"\n    from the start\n')
    assert "tick it when you start a battle" in told(give("use early.rules"))[-1]
    assert "pennon" not in "".join(told(give("use nothing")))
    with pytest.raises(MistakeError, match="how to read it"):
        call("roster.paste", file=write("pasted", "eggs"), reader=None, rules=[])


def test_pasted_troops_join_a_battle_with_all_their_attacks(write):
    rules = ["skirmish/weapons"]
    call("battle.start", scenario="the-ford", rules=rules, file="ford.battle", seed="1")
    block = "3 Bog Trolls: AC 4, HD 6+3, #AT 2 claws/1 bite, D 1-6/1-6/1-10, MV 120', ML 10"
    pasted = call("roster.paste", file=write("pasted", block), reader=None, rules=[])
    [troops] = call("roster.troops_to_add", files=[write("pasted.yaml", pasted["text"])])
    settings = " ".join(f"{name}={it}" for name, it in troops["fields"].items())
    added = fields(give(f'add "{troops["name"]}" horde {settings}'))["Bog Trolls"]
    assert (added["alive"], added["hp"]) == (3, 3 * (6 * 4.5 + 3))
    assert told(give("eval sum([w.strikes for w in last(all unit).weapons])"))[-1] == "3"
