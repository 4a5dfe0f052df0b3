"""Whose turn it is, in the cases that trackers get wrong."""

import pytest
from sequences import BY_SIDE, BY_SPEED, FIGHTERS, SIDES, after, game, rests, turn

from pennon.interpreter import PennonError, replay


def test_pieces_go_by_their_keys_and_then_the_round_starts_again():
    battle = game(BY_SPEED)
    assert battle.state()["turn"] == {"round": 1, "phase": "acting", "side": "red", "piece": "ann"}
    assert rests(battle, 5) == ["ann", "cat", "bob", "dan", "ann"]
    assert turn(battle) == (2, "acting", "cat")


def test_the_first_in_order_is_down():
    battle = game(BY_SPEED, sides=SIDES.replace("speed: 9", "speed: 9, hp: 0"))
    assert rests(battle, 4) == ["cat", "bob", "dan", "cat"]


def test_one_who_falls_before_their_turn_is_passed_over():
    assert after(game(BY_SPEED), "set cat.hp 1", "strike ann cat") == (1, "acting", "bob")


def test_one_who_falls_in_their_own_turn_loses_the_rest_of_it():
    assert after(game(BY_SPEED), "set ann.hp 0") == (1, "acting", "cat")


@pytest.mark.parametrize("turns_taken", [2, 3])
def test_the_last_to_act_is_removed(turns_taken):
    battle = game(BY_SPEED)
    rests(battle, turns_taken)
    after(battle, "remove dan", *["rest bob"] * (turns_taken == 2))
    assert turn(battle) == (2, "acting", "ann")


def test_one_who_has_acted_is_removed_and_nobody_is_skipped():
    assert after(game(BY_SPEED), "rest ann", "remove ann") == (1, "acting", "cat")


def test_a_change_of_initiative_waits_for_the_next_round():
    battle = game(BY_SPEED)
    after(battle, "rest ann", "set ann.speed 3", "set dan.speed 9")
    assert rests(battle, 7) == ["cat", "bob", "dan", "dan", "cat", "bob", "ann"]


def test_ties_go_in_file_order():
    battle = game(BY_SPEED, sides="{red: {ann: {}, bob: {}}, blue: {cat: {}}}")
    assert rests(battle, 3) == ["ann", "bob", "cat"]


def test_a_piece_that_is_listed_twice_acts_on_two_counts():
    twice = """
        define counts():
            let line: list of fighter = []
            for count in reversed(1..9):
                line += [f for f in all fighter where count == f.speed or count == f.speed - 5]
            return line
        sequence:
            for f in counts():
                acting: f may rest once each
    """
    assert rests(game(twice), 7) == ["ann", "cat", "bob", "ann", "dan", "cat", "ann"]


def test_an_arrival_waits_for_the_next_round():
    battle = game(BY_SPEED)
    after(battle, "rest ann", "add eve red speed=6")
    assert rests(battle, 6) == ["cat", "bob", "dan", "ann", "cat", "eve"]


@pytest.mark.parametrize(
    ("command", "order"),
    [("delay", ["cat", "bob", "dan", "ann"]), ("delay after bob", ["cat", "bob", "ann", "dan"])],
)
def test_a_delay_lasts_for_this_round(command, order):
    battle = game(BY_SPEED)
    after(battle, command)
    assert rests(battle, 5) == [*order, "ann"]


def test_a_delay_does_not_run_the_start_of_a_turn_twice():
    battle = game("""
        sequence:
            for f in all fighter by -f.speed:
                mending: f.hp += 1
                acting: f must rest
    """)
    after(battle, "delay after cat", "rest cat")
    assert turn(battle) == (1, "acting", "ann") and battle.state()["pieces"]["ann"]["hp"] == 6


def test_a_delay_needs_someone_to_wait_for_and_a_turn_not_begun():
    assert (
        "Yet to come: `bob`"
        in game(BY_SPEED.replace("0 by", "0 and f.speed != 7 by")).run("delay after cat").error
    )
    battle = game(BY_SIDE)
    after(battle, "rest ann")
    assert "has begun" in battle.run("delay").error
    after(battle, "done", "done")
    assert "no later turn" in battle.run("delay").error


def test_undo_goes_back_across_the_end_of_a_round_with_its_bookkeeping():
    battle = game(BY_SIDE, record="a.battle")
    assert after(battle, "done", "done", "done", "done") == (2, "resting", "red")
    assert battle.state()["battle"]["upkeep"] == 2
    assert after(battle, "undo") == (1, "striking", "blue")
    assert battle.state()["battle"]["upkeep"] == 1
    after(battle, "strike cat ann", "undo", "redo")
    assert replay("a.battle").state() == battle.state()


def test_losses_of_simultaneous_fire_come_off_together():
    fire = """
        action fire(a: fighter, b: fighter):
            require a.hp > 0 and a.side != b.side
            b.hits += 5
        sequence:
            for s in all side:
                firing: s may fire once each
            losses:
                for f in all fighter:
                    f.hp -= f.hits
                    f.hits = 0
    """
    battle = game(fire, sides="{red: {ann: {}}, blue: {cat: {}}}")
    assert after(battle, "fire ann cat") == (1, "firing", "blue") and battle.outcome is None
    assert after(battle, "fire cat ann")[0] == 1 and battle.outcome == "draw"


def test_sides_alternate_until_neither_has_a_piece_left_to_move():
    alternating = """
        sequence:
            for s in all side alternating:
                acting: s must rest once each
    """
    battle = game(alternating, sides="{red: {ann: {}, bob: {}, eve: {}}, blue: {cat: {}}}")
    assert after(battle, "rest bob") == (1, "acting", "blue")
    assert after(battle, "rest cat") == (1, "acting", "red")
    assert "bob: has acted" in battle.run("rest bob").error
    assert after(battle, "rest ann") == (1, "acting", "red")
    assert after(battle, "rest eve") == (2, "acting", "red")
    assert after(battle, "rest bob") == (2, "acting", "blue")


# What is refused


def test_a_move_out_of_turn_is_refused_and_force_overrules():
    battle = game(BY_SIDE)
    assert "turn of red" in battle.run("rest cat").error
    assert "`strike` is for `striking`" in battle.run("strike ann cat").error
    assert after(battle, "force strike cat ann", "shout cat") == (1, "resting", "red")
    assert battle.state()["pieces"]["ann"]["hp"] == 4


def test_a_must_cannot_be_passed_except_by_force():
    battle = game(BY_SPEED, record="a.battle")
    assert "takes a move" in battle.run("done").error
    assert after(battle, "force done") == (1, "acting", "cat") == turn(replay("a.battle"))


def test_a_phase_ends_when_its_until_holds_or_a_rule_says_done():
    battle = game("""
        action yield_turn(a: fighter): done
        sequence:
            for s in all side:
                acting: s may strike, yield_turn
                    until any([f.hp == 3 and f.side != s for f in all fighter])
    """)
    assert after(battle, "strike ann cat") == (1, "acting", "red")
    assert after(battle, "strike ann cat") == (1, "acting", "blue")
    assert after(battle, "set cat.hp 5", "yield_turn dan") == (2, "acting", "red")


def test_rounds_in_which_nobody_can_act_pass_by_themselves():
    late = "constraint late on strike, rest: require turn.round != 2 and turn.round != 3"
    battle = game(BY_SPEED, late)
    rests(battle, 4)
    assert turn(battle) == (4, "acting", "ann")


def test_a_battle_in_which_nobody_can_ever_act_does_not_open():
    with pytest.raises(PennonError, match="nobody can act in the first 20 rounds"):
        game(BY_SPEED, "constraint never on strike, rest: require no")


def test_a_last_blow_stands_though_the_game_has_no_outcome():
    only_strikes = BY_SPEED.replace("strike, rest", "strike")
    battle = game(
        only_strikes, base=FIGHTERS, sides="{red: {ann: {speed: 1}}, blue: {cat: {hp: 1}}}"
    )
    assert after(battle, "strike ann cat")[2] is None
    assert after(battle, "set cat.hp 1")[2] == "ann"


def test_rules_read_the_turn():
    battle = game(
        BY_SPEED,
        """
        clock round, rounds = turn.round
        condition slow: speed -= 9
        trigger second when turn.round == 2 and turn.piece != none: battle.upkeep = turn.piece.speed
    """,
    )
    assert battle.run("eval turn.phase == acting and turn.side == ann.side").data["value"] is True
    after(battle, "give slow to ann for 1 round")
    assert rests(battle, 5)[4] == "ann" and battle.state()["battle"]["upkeep"] == 9


def test_bookkeeping_takes_real_dice_and_is_explained():
    battle = game(BY_SIDE.replace("+= 1", '+= roll 1d6 as "supply"'))
    before = battle.state()["battle"]["upkeep"]
    after(battle, "done", "done", "done", "done rolled supply=4")
    assert battle.state()["battle"]["upkeep"] == before + 4
    assert "upkeep" in str(battle.run("why").data["reasons"])
    after(battle, "amend 4 done rolled 6")
    assert battle.state()["battle"]["upkeep"] == before + 6
