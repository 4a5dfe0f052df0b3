"""Simulation, comparison and the search for a split."""

import csv
import json
import random
import re

import pytest

from pennon.interpreter import Battle, replay
from pennon.interpreter.analysis.estimates import paired_change, share
from pennon.interpreter.analysis.position import opening_of, present_of
from pennon.interpreter.analysis.questions.splits import Force, splits
from pennon.interpreter.analysis.simulation.refight import fight_from_opening, fight_on
from pennon.interpreter.analysis.simulation.simulator import Simulator
from pennon.interpreter.api.play.live_battle import LiveBattle
from pennon.interpreter.api.studies import simulation, study
from pennon.interpreter.battle.session.changes import state_of
from pennon.interpreter.battle.session.session import Session
from pennon.interpreter.battle.transcripts.carrying import load_scenario
from pennon.interpreter.host.disk import DISK
from pennon.interpreter.values.dice import Throw, make_dice

DUEL = """
    kind duellist:
        luck: number = 3
        hit: yes or no = no
        show hit

    action shoot(a: duellist, b: duellist):
        require not a.hit
        b.hit = roll 1d6 <= a.luck

    outcome:
        let left = [d.side for d in all duellist where not d.hit]
        if length(left) == 1:
            victory first(left)

    tactic:
        for a in all duellist:
            shoot(a, first([b for b in all duellist where b != a]))
"""


@pytest.fixture
def duel(write):
    write("duel.rules", DUEL)
    return write("duel.yaml", "rules: duel.rules\nsides: {north: {a: {}}, south: {b: {}}}")


@pytest.fixture
def simulated(pennon):
    def run(*arguments):
        done = pennon("simulate", *arguments, "--json")
        assert done.status == 0, done.err
        return json.loads(done.out)

    return run


def test_the_militia_hold_the_ford_as_often_as_is_known(simulated):
    low, high = simulated("the-ford", "-n", 4000, "--seed", 1)["intervals"]["militia"]
    assert low < 0.682 < high and high - low < 0.03


def test_the_result_depends_on_the_seed_and_not_on_the_jobs(simulated):
    def result(seed, jobs):
        found = simulated("the-ford", "-n", 300, "--seed", seed, "--jobs", jobs)
        return {**found, "battles_per_second": 0, "seed": 0}

    assert result(5, 1) == result(5, 2) != result(6, 1)


def test_a_duel_comes_out_as_worked_out(simulated, duel):
    # North shoots first at evens: 1/2 + 1/8 + ... = 2/3. A round ends it 3 times in 4.
    found = simulated(duel, "-n", 6000, "--seed", 1, "--jobs", 1)
    assert found["intervals"]["north"][0] < 2 / 3 < found["intervals"]["north"][1]
    assert found["rounds"]["mean"] == pytest.approx(4 / 3, abs=0.03)
    assert found["pieces"]["b"]["shares"]["hit"]["yes"] == found["wins"]["north"]


def test_a_battle_that_never_ends_is_unfinished(simulated, duel, write):
    write("duel.yaml", "rules: duel.rules\nsides: {north: {a: {luck: 0}}, south: {b: {luck: 0}}}")
    found = simulated(duel, "-n", 5, "--jobs", 1)
    assert (found["unfinished"], found["draws"], found["rounds"]["max"]) == (1, 0, 200)


@pytest.mark.parametrize(
    ("scenario", "rules"),
    [
        ("the-ford", []),
        ("lord-baba", []),
        ("the-ford", ["minimum-damage"]),
        ("the-ford", ["m20"]),
        ("lord-baba", ["m20", "minimum-damage"]),
        ("the-ford", ["sweeping-attacks"]),
        ("thac0.yaml", ["descending-ac"]),
        ("magnus", []),
        ("the-pass", []),
        ("magnus", ["wound-penalties"]),
        ("raid.yaml", []),
        ("raid.yaml", ["veterans.rules"]),
        ("raid.yaml", ["warlords.rules"]),
    ],
)
def test_table_play_and_simulation_reach_the_same_state(scenario, rules, examples, write):
    for path in examples.iterdir():
        write(path.name, path.read_text())
    unit = "{count: 20, hp_each: 4.5, ac: 6, thac0: 19}"
    write("thac0.yaml", f"rules: skirmish\nsides: {{x: {{a: {unit}}}, y: {{b: {unit}}}}}")
    loaded = load_scenario(DISK, scenario, rules)
    simulator = Simulator(opening_of(*loaded))
    for number in range(1, 5):
        outcome, _ = simulator.fight(7, number)
        session, turn = fight_from_opening(*loaded, 7, number)
        assert turn.error is None and len(turn.steps) > 1
        assert session.outcome == getattr(outcome, "name", outcome)
        assert _fields(session.machine) == _fields(simulator.machine)
        memories = [
            [it.memory for it in m.snapshot().pieces] for m in (session.machine, simulator.machine)
        ]
        assert memories[0] == memories[1]


def test_simulation_starts_from_the_present_moment():
    session = Session(*load_scenario(DISK, "lord-baba"), 1)
    for command in ("withdraw spears", "withdraw swords", "withdraw dogs", "undo"):
        assert Battle(LiveBattle(session)).run(command).ok
    simulator = Simulator(present_of(session))
    simulator.fight(3, 1)
    twin, _ = fight_on(session, 3, 1)
    assert _fields(simulator.machine) == _fields(twin.machine)
    assert state_of(simulator.machine)["pieces"]["spears"]["status"] == "withdrawn"


def test_any_one_battle_can_be_saved_and_replayed(pennon, simulated):
    winners = []
    for number in (1, 2, 3):
        saved = f"{number}.battle"
        assert not pennon(
            "simulate", "the-ford", "--seed", 2, "--battle", number, "--record", saved
        ).status
        winners.append(replay(saved).outcome)
    wins = simulated("the-ford", "--seed", 2, "-n", 3, "--jobs", 1)["wins"]
    assert wins == {side: winners.count(side) / 3 for side in ("militia", "horde")}


def test_ctrl_c_gives_the_battles_so_far():
    def interrupt(fought):
        if fought >= 50:
            raise KeyboardInterrupt

    options = study.RunOptions(1, 1, interrupt)
    result = simulation.simulate(study.load_situation("the-ford"), 1000, options)
    assert result.interrupted and 50 <= result.tally.battles < 100


def test_csv_keeps_names_from_being_formulas(pennon, duel, write):
    write("duel.yaml", "rules: duel.rules\nsides: {'=north': {'@a': {luck: 6}}, south: {b: {}}}")
    rows = list(csv.reader(pennon("simulate", duel, "-n", 9, "--csv").out.splitlines()))
    assert ["'=north", "wins", "1.0"] in [row[:3] for row in rows]
    assert not any(cell.startswith(("=", "@")) for row in rows for cell in row)


@pytest.mark.parametrize("part", ["tactic", "outcome"])
def test_a_missing_part_is_named(pennon, duel, write, part):
    write("less.rules", f'extends "duel.rules"\nremove {part}')
    run = pennon("simulate", duel, "--rules", "less.rules")
    assert run.status == 1 and f"has no `{part}`" in run.err


@pytest.mark.parametrize(
    ("house_rule", "named"),
    [
        ("constraint sober on shoot:\n    require not (a.luck == 0)", "`sober` refused"),
        (
            "define ratio(a: duellist) = 1 / a.luck\n"
            "trigger sums after shoot:\n    a.luck = 3 + 0 * ratio(a)",
            "define `ratio`",
        ),
    ],
)  # fmt: skip
@pytest.mark.parametrize("jobs", [1, 2])
def test_a_rare_fault_names_its_rule_and_how_to_see_it(
    pennon, duel, write, house_rule, named, jobs
):
    jinx = (
        "trigger jinx before shoot:\n    if roll 1d50 == 1:\n        a.luck = 0\n        b.luck = 0"
    )
    write("rare.rules", f'extends "duel.rules"\n{jinx}\n{house_rule}')
    run = pennon("simulate", duel, "--rules", "rare.rules", "--seed", 1, "--jobs", jobs)
    assert run.status == 1 and named in run.err
    again = pennon(*re.search("to see it: pennon (.*)", run.err)[1].split())
    assert again.status == 1 and named in again.err


def test_compare_tells_a_real_change_from_noise(pennon, duel, write):
    write("sure.rules", 'extends "duel.rules"\nextend kind duellist:\n    replace luck: number = 6')
    write("idle.rules", 'extends "duel.rules"\ndefine unused() = 1')
    arguments = "compare", duel, "sure.rules", "idle.rules", "-n", 600, "--seed", 1, "--jobs", 1
    _, sure, idle = json.loads(pennon(*arguments, "--json").out)["variants"]
    low, high = sure["differences"]["north"]["interval"]
    assert sure["wins"]["north"] == 1 and low < 1 / 3 < high
    assert (sure["differences"]["north"]["noise"], idle["differences"]["north"]["noise"]) == (
        False,
        True,
    )
    assert re.search(
        r"sure.rules .* a real change\n  idle.rules .* no change", pennon(*arguments).out
    )


def test_intervals_match_published_examples():
    # Newcombe (1998): 81 of 263.
    assert share(81, 263)[1:] == pytest.approx((0.2553, 0.3662), abs=1e-4)


def test_a_paired_interval_is_as_worked_out():
    # 1 gained and 7 lost in 21: (2 - 8) / 23 = -0.2609, give or take 1.96 x 0.1263.
    assert paired_change(1, 7, 21) == pytest.approx((-6 / 21, -0.5084, -0.0134), abs=1e-4)


@pytest.mark.parametrize(
    ("split", "known"),
    [((45,), 0.33), ((21, 24), 0.5), ((15, 15, 15), 0.68), ((11, 11, 11, 12), 0.83)],
)
def test_known_splits(examples, split, known):
    force = Force(
        opening_of(*load_scenario(DISK, examples / "equal-forces.yaml")), ["ours"], "count"
    )
    tally = Simulator(force.divided(split)).run(1, range(2000), with_pieces=False).tally
    assert tally.outcomes["north"] / 2000 == pytest.approx(known, abs=0.035)


def test_every_split_is_counted_once():
    assert [len(list(splits(45, units))) for units in (1, 2, 3, 4)] == [1, 22, 169, 672]
    assert list(splits(6, 3)) == [(1, 1, 4), (1, 2, 3), (2, 2, 2)]


def test_optimize_finds_a_best_split_that_is_not_the_even_one(pennon, write):
    write(
        "toss.rules",
        """
        kind battle:
            winner: optional side = none
        kind pile:
            size: whole number
            require size != 1
        action toss():
            let sevens = length([p for p in all pile where p.size == 7 and p.side.name == "us"])
            battle.winner = first(all side) if roll 1d10 <= 1 + 4 * sevens else last(all side)
        outcome:
            if battle.winner != none:
                victory battle.winner
        tactic:
            toss()
        """,
    )
    write("toss.yaml", "rules: toss.rules\nsides: {us: {a: {size: 8}, b: {size: 12}}, them: {}}")
    arguments = "toss.yaml", "a,b", "--by", "size", "--max-units", 3, "-n", 6000, "--seed", 1
    found = json.loads(pennon("optimize", *arguments, "--jobs", 1, "--json").out)
    assert [best["split"] for best in found["best"]] == [[20], [7, 13], [6, 7, 7]]
    assert [best["wins"] for best in found["best"]] == pytest.approx([0.1, 0.5, 0.9], abs=0.09)
    assert found["battles"] <= 6000 and found["best"][2]["ties"] == []


def test_characters_follow_their_pooled_unit():
    force = Force(opening_of(*load_scenario(DISK, "lord-baba")), ["spears", "swords"], "count")
    pieces = state_of(force.divided((45,)).open())["pieces"]
    assert "swords" not in pieces and pieces["spears"]["hp"] == 202.5
    assert pieces["mage"]["within"] == pieces["captain"]["within"] == "spears"


def test_seeded_dice_stay_the_same_on_any_python():
    # random.Random(1).random() starts 0.134, 0.847, 0.763, 0.255, which Python promises to keep.
    assert Throw(make_dice(4, 6)).roll(random.Random(1).random) == (14, (1, 6, 5, 2))


def _fields(machine):
    """A simulation does not follow a loose sequence that no rule reads."""
    return state_of(machine) | {"turn": None}
