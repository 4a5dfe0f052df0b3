"""What lets house rules that know nothing of each other change the same rule."""

from itertools import permutations

import pytest
from playing import played

GAME = """
ruleset "Game"
kind battle:
    turn: whole number = 0
clock turn = battle.turn
kind man:
    hp: number = 10
    calm: yes or no = yes
define worth(m: man) = 1
action wave(m: man):
    say "waves"
constraint alive on wave:
    require m.hp > 0
"""


@pytest.fixture
def stacked(write):
    """Writes house rules over the game, and gives their files' names."""
    write("game.rules", GAME)
    write("game.yaml", "rules: game.rules\nsides:\n  red:\n    ann: {}\n    bob: {calm: no}\n")

    def stack(*texts):
        for n, text in enumerate(texts):
            write(f"r{n}.rules", f'ruleset "R{n}":\n    extends "game.rules"\n{text}\n')
        return [f"r{n}.rules" for n in range(len(texts))]

    return stack


def check(pennon, rules):
    return pennon("check", "game.rules", *(word for it in rules for word in ("--rules", it)))


def test_an_original_goes_beneath_those_that_call_usual(pennon, stacked):
    wrapper = "replace define worth(m: man) = usual(m) + 1"
    original = "replace original define worth(m: man, lots: number = 1) = 10 * lots"
    caller = "define triple(m: man) = worth(m, 3)"
    for rules in permutations(stacked(wrapper, f"{original}\n{caller}")):
        battle = played(scenario="game.yaml", rules=rules)
        assert battle.run("eval [worth(ann), triple(ann)]").data == {"value": [11, 31]}
        assert check(pennon, rules).err == ""


def test_an_original_may_not_discard_a_rewrite(pennon, stacked):
    rules = stacked("replace define worth(m: man) = 2", "replace original define worth(m: man) = 3")
    assert "error: r1.rules discards what r0.rules did to `worth`" in check(pennon, rules).err


def test_each_way_out_of_a_discard_works(pennon, stacked, write):
    own = "replace define worth(m: man) = 5"
    rules = stacked("replace define worth(m: man) = usual(m) + 1", own)
    assert "to keep both, write `replace original define`" in check(pennon, rules).err
    write("over.rules", f'extends "r0.rules"\n{own}')
    for stack, worth in ((rules[::-1], 6), (["r0.rules", "over.rules"], 5)):
        assert (
            played(scenario="game.yaml", rules=stack).run("eval worth(ann)").data["value"] == worth
        )


def test_two_changes_to_one_line_of_a_condition_are_refused(pennon, stacked):
    changes = (f"extend condition hale:\n    replace hp += {n}" for n in (2, 3))
    run = check(pennon, stacked("condition hale: hp += 1", *changes))
    assert "error: r2.rules discards what r1.rules did to `hp` in `hale`" in run.err


def test_an_added_action_is_held_to_what_others_add_to_the_constraint(stacked):
    bow = 'action bow(m: man):\n    say "bows"\nextend constraint alive on bow'
    calm = "replace constraint alive:\n    require m.calm\n    usual()"
    for rules in permutations(stacked(bow, calm)):
        battle = played("bow ann", "set ann.hp 0", scenario="game.yaml", rules=rules)
        for command in ("bow ann", "bow bob", "wave ann", "wave bob"):
            assert battle.run(command).refused_by == ["alive"]


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ("extend constraint alive on wav", "there is no action `wav`"),
        ("extend constraint alvie on wave", "there is no constraint `alvie` to extend"),
        ("define f(n: number) = n.natural", "only a variable that starts as a roll"),
    ],
)
def test_mistakes(pennon, stacked, text, error):
    run = check(pennon, stacked(text))
    assert run.status != 0 and error in run.err


def test_a_clock_gives_way_when_its_field_is_removed(stacked):
    battle = played(scenario="game.yaml", rules=stacked("extend kind battle:\n    remove turn"))
    assert not battle.run("give cover to ann for 1 turn").ok
    assert played(scenario="game.yaml").run("give cover to ann for 1 turn").ok
