"""What ships with each game that is newer than the first release: a scenario and a recording."""

from pathlib import Path

import pytest
from playing import stands_as
from syrupy.extensions.single_file import SingleFileSnapshotExtension, WriteMode

from pennon.interpreter import Battle, replay

GAMES = {
    "book-of-war": ("pike-and-lance", {"advance", "melee", "shoot", "end_turn"}),
    "savage-battles": ("the-redoubt", {"clash"}),
    "mobs": ("the-crypt", {"attack", "blast", "dodge", "pass", "next"}),
    "buckets": ("the-outpost", {"move", "shoot", "charge", "fight", "next"}),
}
OWN_GAME = "kind pawn:\n    mine: number = 1\n    show mine\n"

each_game = pytest.mark.parametrize("game", GAMES)


class TextFile(SingleFileSnapshotExtension):
    _write_mode = WriteMode.TEXT
    file_extension = "txt"


@each_game
def test_the_replay(pennon, snapshot, game):
    """This pins the wording. Each game's own tests assert its numbers."""
    run = pennon("replay", GAMES[game][0])
    assert run.status == 0 and not run.err
    assert run.out == snapshot(extension_class=TextFile)


@each_game
def test_the_recording_is_of_the_rules_that_ship_and_runs_to_the_end(game):
    recorded = replay(GAMES[game][0])
    assert recorded.outcome
    assert stands_as(recorded, replay(GAMES[game][0], rules=[game]))


@each_game
def test_the_tactic_uses_every_action_but_the_referees(game):
    scenario, actions = GAMES[game]
    used = set()
    for seed in range(4):
        battle = Battle.load(scenario, seed=seed)
        assert battle.run("auto to end").ok and battle.outcome
        used |= {it["command"].split()[0] for it in battle.run("log").data["commands"]}
    assert used == actions


@pytest.mark.parametrize(
    ("scenario", "commands", "headline"),
    [
        ("pike-and-lance", ["advance archers goblins"], "To act: pikemen."),
        ("pike-and-lance", ["end_turn"] * 3, "To act: knights, goblins."),
        ("the-redoubt", ["clash rolled 9 2 9"], "Round 2. Tokens: legion 10, militia 5."),
        (
            "the-crypt",
            ["pass champion,guards,ghouls", "damage mage 27"],
            "skeletons's turn",
        ),
        ("the-outpost", [], "blue's turn, for command."),
        ("the-outpost", ["next"] * 6, "green's turn, for movement. To act: brutes."),
    ],
)
def test_the_headline(pennon, scenario, commands, headline):
    run = pennon("play", scenario, "--seed", 1, stdin="\n".join([*commands, "status"]))
    assert run.status == 0 and headline in run.out.rpartition("> status")[2]


@each_game
def test_a_users_game_of_the_same_name_is_theirs_and_leaves_the_shipped_scenario_alone(game, write):
    shipped = Battle.load(GAMES[game][0], seed=1).state()
    write(f"{game}.rules", OWN_GAME)
    write("mine.yaml", f"rules: {game}\nsides: {{red: {{a: {{}}}}}}")
    assert Battle.load("mine.yaml").state()["pieces"]["a"]["mine"] == 1
    assert Battle.load(GAMES[game][0], seed=1).state() == shipped


@each_game
def test_a_users_scenario_of_the_same_name_is_theirs(game, write):
    write("own.rules", OWN_GAME)
    write(f"{GAMES[game][0]}.yaml", "rules: own.rules\nsides: {red: {a: {}}}")
    assert list(Battle.load(GAMES[game][0]).state()["pieces"]) == ["a"]


@each_game
def test_the_survivors_can_fight_again(game):
    battle = Battle.load(GAMES[game][0], seed=1)
    assert battle.run("auto").ok and battle.run("export next.yaml").ok
    assert Battle.load(Path("next.yaml")).run("auto to end").ok
