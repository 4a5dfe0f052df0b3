"""Two battles that differ only in what is secret must look the same to the players."""

import json
import re

from pennon.interpreter import Battle
from pennon.repl.web.bridge import battle, calls

RULES = """\
record card:
    name: text
    might: whole number = 1
kind battle:
    secret deck: list of card
    played: list of card = []
    derived top = first(deck).name
    show deck, played, top
kind side:
    secret hand: list of card
    derived best = first(hand).name
    derived held = length(hand)
    derived theirs = [s for s in all side where s != self][1].hand
    show hand, best, held, theirs
kind unit:
    secret orders: list of text = []
    derived peek = battle.top
    show orders, peek
define dealt() = pick from battle.deck as "card"
action take_card(s: side):
    let drawn = dealt()
    remove drawn from battle.deck
    add drawn to s.hand
    say "{s} draws {drawn}."
action plan(u: unit):
    let order = pick from ["ambush", "feint"] as "order"
    add order to u.orders
action lay(s: side, c: card in s.hand):
    remove c from s.hand
    add c to battle.played
    say "{s} plays {c}."
action bury(s: side, c: card in s.hand):
    remove c from s.hand
    add c to battle.deck
action choose(s: side):
    let kept = ask s "Keep which?" from s.hand
    s.hand = [kept]
action boast(s: side):
    require length(s.hand) > 9 else "{s} has only {s.hand}."
action fight(u: unit):
    say pick from ["flag", "sabres"] as "die"
action rest(u: unit):
    require u.orders != [] else "{u} is not at hand to rest."
headline = "Next is {battle.top}"
"""
SCENARIO = """\
rules: cards.rules
battle: {{deck: [{{name: {0}}}, {{name: {1}}}, {{name: gift}}, {{name: {4}}}]}}
sides:
  red:
    hand: [{{name: {2}}}, {{name: {3}}}, {{name: open}}]
    van: {{}}
  blue:
    hand: [{{name: mine}}]
    foe: {{}}
"""
COMMANDS = """\
take_card red rolled {0}
take_card blue rolled gift
plan van rolled {5}
bury red {2}
lay red open
lay red nonsense
lay blue nonsense
boast red
fight foe rolled flag
set red.hand = {3},{0}
undo
amend 1 take_card red rolled {1}
status
log
options
show blue
show foe
show foe.peek
show blue.theirs
show battle
why
eval red.hand
lay blue open
bu red {3}
rest foe
"""
WORLDS = ("ace king queen jack ten ambush", "wand cup sword coin star feint")


def call(name, /, **arguments):
    return json.loads(calls.call(name, json.dumps(arguments)))


def seen(write, world):
    names = world.split()
    write("cards.rules", RULES)
    write("cards.yaml", SCENARIO.format(*names))
    call("battle.start", scenario="cards.yaml", rules=[], file=f"{names[0]}.battle", seed="1")
    replies = [call("battle.hide", side="red")]
    replies += [call("battle.give", line=it) for it in COMMANDS.format(*names).splitlines()]
    replies += [call("orders.menu"), call("orders.sheet", group="side", name="blue")]
    for side in ("red", "blue"):
        replies.append(call("orders.complete", text=f"lay {side} "))
        replies.append(call("orders.draft", action="lay", picks={"s": [side]}, modifiers=[]))
    replies.append(call("orders.draft", action="take_card", picks={}, modifiers=[]))
    for line in ("choose red", "dice ask", "take_card blue", "fight foe"):
        replies.append(call("battle.give", line=line))
    replies.append(call("battle.hide", side="red"))
    battle.close()
    return [json.dumps(it) for it in replies]


def test_nothing_secret_makes_a_difference(write):
    one, other = (seen(write, world) for world in WORLDS)
    for ours, theirs in zip(one, other, strict=True):
        assert ours == theirs
    assert "red plays open." in one[5]
    assert "foe is not at hand to rest." in one[25]
    assert "die = flag" in one[9]
    assert '"names": ["flag", "sabres"]' in one[-2]
    assert '"label": "mine"' in one[-7]


def test_a_side_sees_its_own_and_the_length_of_the_rest(write):
    write("cards.rules", RULES)
    write("cards.yaml", SCENARIO.format(*WORLDS[0].split()))
    call("battle.start", scenario="cards.yaml", rules=[], file="a.battle", seed="1")
    reply = call("battle.hide", side="red")
    battle.close()
    status = reply["value"]["standing"]["status"]
    red, blue = (it["fields"] for it in status["sides"])
    assert (status["battle"]["deck"], red["hand"], red["best"]) == ("4 hidden", "3 hidden", "?")
    assert blue == {
        "hand": [{"name": "mine", "might": 1}],
        "best": "mine",
        "held": 1,
        "theirs": "?",
    }
    assert Battle.load("cards.yaml").run("eval red.best").said == ["queen"]


def test_a_screen_that_is_passed_over_shows_nothing_of_the_other_hand(write):
    write("cards.rules", RULES)
    write("cards.yaml", SCENARIO.format(*WORLDS[0].split()))
    call("battle.start", scenario="cards.yaml", rules=[], file="a.battle", seed="1")
    for line in ("take_card red rolled ace", "bury red queen"):
        assert call("battle.give", line=line)["value"]["entries"][0]["ok"]
    replies = [call("battle.hide", side=None, viewer="blue")]
    replies += [call("battle.give", line=it) for it in ("status", "log", "show red", "show battle")]
    replies += [call("orders.sheet", group="side", name=it) for it in ("red", "blue")]
    battle.close()
    told = json.dumps(replies)
    assert "mine" in told and not re.findall(r".{80}\b(?:ace|king|queen|jack|ten)\b", told)


def test_odds_that_tell_of_a_hand_are_for_the_referee_alone(write):
    write("cards.rules", RULES)
    write("cards.yaml", SCENARIO.format(*WORLDS[0].split()))
    Battle.load("cards.yaml", record="b.battle").close()
    asked = {"file": "b.battle", "line": "take_card red"}
    assert call("prospects.odds", **asked)["value"]["exact"]
    assert "give secrets away" in json.dumps(call("prospects.odds", **asked, is_shared=True))
