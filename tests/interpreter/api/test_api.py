"""The public Python API."""

from fractions import Fraction
from pathlib import Path

import pytest
from playing import LORD_BABA, piece, played

import pennon.interpreter
from pennon.interpreter import Battle, PennonError, Result, Roll, replay


def test_exactly_this_is_public():
    assert pennon.interpreter.__all__ == ["Battle", "PennonError", "Result", "Roll", "replay"]
    public = {name for name in vars(Battle) if not name.startswith("_")}
    assert public == {"load", "resume", "run", "state", "outcome", "close", "odds", "simulate"}


def test_a_result_says_all_that_happened_and_nothing_is_printed(capsys):
    assert Battle.load("lord-baba").run("attack sp th rolled 15 6 8") == Result(
        command="attack sp th rolled 15 6 8",
        ok=True,
        error=None,
        refused_by=[],
        said=["spears hit thieves for 36.", "thieves: morale holds."],
        rolls=[Roll("to hit", "1d20", 15), Roll("damage", "1d6", 6), Roll("morale", "2d6", 8)],
        unused=[],
        outcome=None,
        notes=[],
    )
    assert played().run("attack sp th rolled 2 3").unused == [3]
    assert capsys.readouterr() == ("", "")


def test_a_refusal_is_a_result_that_names_every_constraint():
    result = played("attack spears thieves rolled 2").run("attack spears dogs")
    assert (result.ok, result.refused_by) == (False, ["able_to_act", "enemy_in_reach"])


def test_a_command_for_the_prompt_itself_is_refused():
    battle = Battle.load("lord-baba")
    assert all("only at the prompt" in battle.run(it).error for it in ("quit", "dice ask"))


def test_state_is_exact_and_the_callers_own():
    battle = played()
    spears = piece(battle, "spears")
    assert (type(spears["hp"]), spears["hp"]) == (Fraction, Fraction(225, 2))
    assert (spears["damage"], spears["characters"]) == ("1d6", ["captain"])
    spears["characters"].clear()
    assert piece(battle, "spears")["characters"] == ["captain"]


def test_the_seed_decides_the_dice():
    first, again, other = (Battle.load("lord-baba", seed=n).run("auto").rolls for n in (1, 1, 2))
    assert first == again != other


def test_house_rules_stack():
    battle = played(rules=["m20", "minimum-damage"])
    assert piece(battle, "thieves")["hp"] == Fraction(7, 2)
    assert battle.run("attack dogs thieves rolled 15 6").said == ["dogs hit thieves for 0."]


def test_a_bad_file_raises():
    with pytest.raises(PennonError, match="lord-baba"):
        Battle.load("lord-babba")


def test_undo_works_across_a_resume():
    played(*LORD_BABA, record="a.battle").close()
    with Battle.resume("a.battle") as battle:
        assert battle.run("undo 3").ok
    assert piece(replay("a.battle"), "thieves")["hp"] == 74


def test_recording_overwrites_nothing(write):
    with pytest.raises(PennonError, match="already exists"):
        Battle.load("lord-baba", record=write("a.battle", "mine"))
    assert Path("a.battle").read_text() == "mine"


def test_a_shipped_battle_is_resumed_without_being_changed():
    assert Battle.resume("lord-baba").run("undo").ok
    assert piece(replay("lord-baba"), "thieves")["hp"] == 53


def test_replay_reports_each_command_with_the_battle_as_it_then_was():
    seen = []
    replay(
        "lord-baba", on_command=lambda result, battle: seen.append(piece(battle, "thieves")["hp"])
    )
    assert seen == [140, 140, 104, 74, 58, 58, 53]
