"""A loose sequence refuses nothing, runs nothing by itself, and follows what is typed."""

from sequences import BY_SIDE, BY_SPEED, after, game, rests, turn

LOOSE_BY_SPEED = BY_SPEED.replace("sequence", "loose sequence")
LOOSE_BY_SIDE = BY_SIDE.replace("sequence", "loose sequence")
WITH_NEXT = """
    action next(): battle.upkeep += 1
    loose sequence:
        initiative: next()
        for s in all side:
            acting: s may strike, rest once each
"""


def upkeep(battle):
    return battle.state()["battle"]["upkeep"]


def test_one_who_acts_early_has_had_their_turn_and_nobody_loses_theirs():
    battle = game(LOOSE_BY_SPEED)
    assert after(battle, "rest bob") == (1, "acting", "ann")
    assert rests(battle, 4) == ["ann", "cat", "dan", "ann"]


def test_a_second_move_by_one_who_has_acted_leaves_the_turn_where_it_is():
    assert after(game(LOOSE_BY_SPEED), "rest ann", "rest ann") == (1, "acting", "cat")


def test_bookkeeping_waits_for_done_and_is_skipped_by_a_move():
    battle = game(LOOSE_BY_SIDE)
    assert turn(battle) == (1, "upkeep", None) and upkeep(battle) == 0
    assert after(battle, "done") == (1, "resting", "red") and upkeep(battle) == 1
    assert after(battle, "undo", "strike ann cat") == (1, "striking", "red") and upkeep(battle) == 0


def test_it_follows_a_referee_who_never_says_done():
    battle = game(LOOSE_BY_SIDE)
    assert after(battle, "rest ann", "strike ann cat", "rest cat") == (1, "resting", "blue")
    assert after(battle, "strike cat ann", "rest dan") == (1, "striking", "blue")
    assert after(battle, "rest ann") == (2, "resting", "red")


def test_a_round_is_counted_when_its_opening_command_is_typed():
    battle = game(WITH_NEXT)
    assert after(battle, "strike ann cat") == (1, "initiative", None)
    assert after(battle, "next") == (1, "acting", "red")
    assert after(battle, "rest ann", "rest bob", "rest cat", "rest dan") == (1, "initiative", None)
    assert after(battle, "next") == (2, "acting", "red")
    assert after(battle, "next") == (3, "acting", "red") and upkeep(battle) == 3


def test_a_side_that_is_interrupted_keeps_the_pieces_that_have_yet_to_act():
    battle = game(WITH_NEXT)
    assert after(battle, "next", "rest ann", "rest cat") == (1, "acting", "blue")
    assert after(battle, "rest dan") == (1, "acting", "red")
    assert after(battle, "rest bob") == (1, "initiative", None)


def test_the_computer_finishes_the_round_and_keeps_the_books_of_the_next():
    battle = game(WITH_NEXT, "prefer strike by b.hp")
    after(battle, "next", "rest cat", "rest ann", "auto")
    assert [it["hp"] for it in battle.state()["pieces"].values()] == [4, 5, 4, 5]
    assert after(battle, "auto") == (2, "initiative", None) and upkeep(battle) == 2


def test_those_yet_to_move_go_in_the_order_that_now_holds():
    battle = game(LOOSE_BY_SPEED)
    assert after(battle, "set dan.speed 10") == (1, "acting", "dan")
    after(battle, "rest dan", "set bob.speed 20")
    assert rests(battle, 4) == ["bob", "ann", "cat", "bob"]


def test_a_delay_outlasts_the_next_command():
    battle = game(LOOSE_BY_SPEED)
    after(battle, "delay", "shout ann")
    assert rests(battle, 5) == ["cat", "bob", "dan", "ann", "ann"]
