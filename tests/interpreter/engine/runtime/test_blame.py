"""An error names the piece and the rule that are responsible."""

import pytest
from playing import played

from pennon.interpreter import Battle, PennonError

REGENERATION = """
    extends "skirmish"
    trigger regenerate after next:
        for p in all unit:
            {}
"""


@pytest.mark.parametrize("message", ["Even scouts need some hp.", "A scout needs some hp."])
def test_a_broken_requirement_points_at_its_own_piece(message, write, pennon):
    write("game.rules", f'kind unit:\n    hp: number = 3\n    require hp > 0 else "{message}"')
    write("game.yaml", "rules: game.rules\nsides:\n  n:\n    scouts: {hp: 5}\n    scout: {hp: 0}")
    error = pennon("check", "game.yaml").err
    assert f"scout: {message}" in error
    assert "game.yaml:5" in error and "game.yaml:4" not in error


def test_a_message_that_names_the_piece_is_left_as_it_is(write):
    write("game.rules", 'kind unit:\n    hp: number = 0\n    require hp > 0 else "Poor {name}."')
    with pytest.raises(PennonError, match=r"game.rules:3: Poor Ann\.$"):
        Battle.load(write("game.yaml", "rules: game.rules\nsides: {n: {Ann: {}}}"))


def test_a_refusal_names_the_trigger_that_called_the_action(write):
    rules = write("regen.rules", REGENERATION.format("heal(p, 3)"))
    result = played("withdraw spears", rules=[rules]).run("next")
    assert result.refused_by == ["heal"]
    assert "trigger `regenerate`, at regen.rules:4" in result.error


def test_a_trigger_is_named_though_it_acts_through_a_step(write):
    text = REGENERATION.format("mend(p)") + "    step mend(u: unit): heal(u, 3)\n"
    result = played("withdraw spears", rules=[write("regen.rules", text)]).run("next")
    assert "trigger `regenerate`, at regen.rules:4" in result.error


def test_a_fault_in_the_game_names_the_house_rule_that_led_to_it(write):
    rules = write("regen.rules", REGENERATION.format("say scale_for(0.5)"))
    assert "in trigger `regenerate`" in played(rules=[rules]).run("next").error
    write("regen.rules", REGENERATION.format("p.hp_each = 0\n            fell(p, p.alive)"))
    error = played(rules=[rules]).run("next").error
    assert "in derived `alive`, by way of trigger `regenerate`" in error


def test_a_command_that_is_itself_refused_blames_nobody_else():
    result = played("withdraw spears").run("heal spears 3")
    assert result.error == "spears: not on the field."
