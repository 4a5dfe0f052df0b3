"""House rules change a sequence by the names of its phases, also in mid-round."""

import pytest
from sequences import BY_SIDE, BY_SPEED, after, game

from pennon.interpreter import replay


def test_a_phase_is_added_replaced_and_given_another_action(write):
    write(
        "h.rules",
        """
        extend sequence:
            calling before resting: s must shout
            replace upkeep:
                usual()
                battle.upkeep *= 10
            extend striking: rest
    """,
    )
    battle = game(BY_SIDE, rules=["h.rules"])
    assert battle.state()["battle"]["upkeep"] == 10
    assert after(battle, "shout ann", "done", "rest ann") == (1, "striking", "red")
    assert after(battle, "done") == (1, "calling", "blue")


@pytest.mark.parametrize(
    ("change", "dones", "then"),
    [
        ("remove upkeep", 2, (1, "resting", "blue")),
        ("remove resting", 2, (1, "striking", "blue")),
        ("remove striking", 1, (1, "resting", "blue")),
        ("remove striking", 3, (2, "resting", "red")),
        ("calling after upkeep: battle may shout", 3, (1, "striking", "blue")),
    ],
)
def test_play_goes_on_from_where_it_stood(write, change, dones, then):
    write("h.rules", f"extend sequence:\n    {change}\n")
    battle = game(BY_SIDE, record="a.battle")
    assert after(battle, *["done"] * dones, "use h.rules") == then
    assert replay("a.battle").state() == battle.state()


def test_those_who_have_acted_still_have_after_a_change_of_rules(write):
    write("h.rules", "condition tired\n")
    battle = game(BY_SIDE)
    after(battle, "rest ann", "use h.rules")
    assert "has acted" in battle.run("rest ann").error


def test_a_piece_that_has_left_is_not_missed_by_new_rules(write):
    write("h.rules", "condition tired\n")
    battle = game(BY_SPEED)
    assert (
        after(battle, "rest ann", "remove ann, bob", "add eve red", "use h.rules", "rest cat")[2]
        == "dan"
    )


def test_a_house_rules_preference_goes_ahead_of_the_games(write):
    write("h.rules", 'prefer rest where a.name == "ann"\n')
    battle = game(BY_SPEED, "prefer strike", rules=["h.rules"])
    after(battle, "auto")
    commands = [it["command"] for it in battle.run("log").data["commands"]]
    assert commands == ["rest ann", "strike cat ann", "strike bob cat", "strike dan ann"]


def test_a_removed_action_leaves_its_phases_and_preferences(write):
    write("h.rules", "remove action rest\n")
    battle = game(BY_SIDE, "prefer rest", rules=["h.rules"])
    assert after(battle, "done") == (1, "striking", "blue")
