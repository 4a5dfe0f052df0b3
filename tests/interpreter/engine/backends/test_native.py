"""The native engine at its edges. `tests/conformance` compares it with Python on many games."""

import json
import random
import subprocess
import sys
from dataclasses import replace
from fractions import Fraction

import pytest
from conformance.native import ALIKE, engines_agree, summary
from playing import EXAMPLES, played

from pennon.interpreter.analysis.position import FirstAction
from pennon.interpreter.analysis.simulation.engine import Batch, EngineName
from pennon.interpreter.analysis.simulation.native import build_for
from pennon.interpreter.analysis.subjects import Missing
from pennon.interpreter.api.studies.study import load_situation
from pennon.interpreter.compiler.lowering.primitives import Primitive, Service
from pennon.interpreter.engine.backends.wasm import routines
from pennon.interpreter.engine.runtime.snapshot import Ref

GAME = """
kind unit:
    n: number = 0
    show n
action throw(u: unit):
    {throw}
action boost(u: unit, by: number):
    u.n += by
action dismiss(u: unit):
    discard u
outcome:
    if length(all unit) < 2 or first(all unit).n > 0: victory first(all side)
tactic:
    throw(first(all unit))
"""


@pytest.fixture
def game(write):
    def save(throw):
        write("game.rules", GAME.format(throw=throw))
        write("game.yaml", "rules: game.rules\nsides: {red: {ann: {}}, blue: {bob: {}}}")
        return "game.yaml"

    return save


def on_both_engines(position, seed=1, numbers=range(1, 41)):
    batch = Batch(position, seed, numbers, with_pieces=True)
    native, refought = summary(batch, EngineName.NATIVE)
    assert native == summary(batch, EngineName.PYTHON)[0]
    return native, refought


def first_d20(seed, number):
    return int(random.Random((seed << 40) + number).random() * 20) + 1


@pytest.mark.parametrize(
    "seed", [0, 1, 2**24 - 1, 2**24, 2**64, 10**80, 2**20000], ids=int.bit_length
)
@pytest.mark.parametrize("first", [1, 2**32 - 20, 2**40 - 20])
def test_any_seed_gives_pythons_own_dice(game, seed, first):
    position = replace(load_situation(game("u.n = roll 1d20")).position, of="ann.n")
    numbers = range(first, first + 40)
    (*_, values, _), _ = on_both_engines(position, seed, numbers)
    assert sorted(values.elements()) == sorted(first_d20(seed, number) for number in numbers)


@pytest.mark.parametrize("modifier", ["0.5", "2.5", "1/3"])
def test_dice_may_have_a_fraction_added(game, modifier):
    position = replace(load_situation(game(f"u.n = roll (1d20 + {modifier})")).position, of="ann.n")
    (*_, values, _), refought = on_both_engines(position)
    wanted = [first_d20(1, number) + Fraction(modifier) for number in range(1, 41)]
    assert (sorted(values.elements()), refought) == (sorted(wanted), 0)


def test_a_long_battle_goes_round_the_generator_many_times(game):
    position = load_situation(game("u.n = sum([roll 100d100 for i in 1..30])")).position
    assert on_both_engines(position)[1] == 0


def test_python_refights_just_those_whose_numbers_are_too_large(game):
    position = load_situation(game("u.n = 200000000 * (roll 1d20)")).position
    too_large = [n for n in range(1, 41) if 200_000_000 * first_d20(1, n) >= 2**31]
    assert on_both_engines(position)[1] == len(too_large) > 10


@pytest.mark.parametrize(
    ("formula", "value", "refought"),
    [
        ("2147483646 + one", 2**31 - 1, 0),
        ("2147483647 + one", 2**31, 1),
        ("-2147483647 - one", -(2**31), 0),
        ("-2147483647 - one - one", -(2**31) - 1, 1),
        ("-2147483647 + -one + -one", -(2**31) - 1, 1),
        ("2147483647 - -one", 2**31, 1),
        ("floor(-7 / (2 * one))", -4, 0),
        ("floor(7 / (-2 * one))", -4, 0),
        ("floor(-7 / (-2 * one))", 3, 0),
        ("floor(-8 / (2 * one))", -4, 0),
        ("sum([n for n in 1..15 * one])", 120, 0),
        ("sum([n for n in 1..16 * one])", 136, 0),
        ("length([n for n in 1..-one])", 0, 0),
    ],
)
def test_whole_numbers_at_their_edges(game, formula, value, refought):
    throw = f"let one = length(all side) - 1\n    u.n = {formula}"
    position = replace(load_situation(game(throw)).position, rounds=1, of="ann.n")
    (*_, values, _), trapped = on_both_engines(position, numbers=range(1))
    assert (values, trapped) == ({value: 1}, refought)


def test_it_says_when_python_had_to_fight_most_battles(game, pennon):
    assert "beyond the native engine" in pennon("simulate", game("u.n = 5000000000"), "-n50").out
    assert "beyond the native" not in pennon("simulate", game("u.n = 5"), "-n50").out


def test_a_first_action_a_last_round_and_a_formula(game):
    position = load_situation(game("u.n -= 1")).position
    ann, bob = Ref("piece", "ann"), Ref("piece", "bob")
    boosted = replace(position, first=FirstAction("boost", (ann, -10)), rounds=3, of="ann.n")
    (outcomes, rounds, _, values, actions), refought = on_both_engines(boosted)
    assert (set(outcomes), rounds, values) == ({""}, {3: 40}, {-13: 40})
    assert (actions, refought) == ({"boost", "throw"}, 0)
    dismissed = replace(position, first=FirstAction("dismiss", (bob,)), of="bob.n")
    (outcomes, rounds, _, values, actions), _ = on_both_engines(dismissed)
    assert (set(outcomes), rounds, values) == ({"red"}, {0: 40}, {Missing.GONE: 40})
    assert actions == {"dismiss"}


def test_a_pool_of_no_dice_costs_the_same_work(game):
    position = load_situation(game("u.n = roll (floor(u.n))d100 counting 4 or more")).position
    assert engines_agree(replace(position, rounds=1), 1, range(1, 3))[ALIKE] == 2


def test_results_do_not_depend_on_the_engine_or_the_jobs(pennon):
    def simulate(*options):
        data = json.loads(
            pennon("simulate", "the-ford", "-n300", "--seed=7", "--json", *options).out
        )
        return [data[key] for key in ("wins", "rounds", "pieces")]

    assert simulate("--engine=python", "--jobs=1") == simulate("--jobs=1") == simulate("--jobs=3")


@pytest.mark.parametrize("engine", EngineName)
def test_a_rare_failure_is_named_with_its_battle(game, pennon, engine):
    scenario = game("u.n = 1 / ((roll 1d1000) - 1)")
    rolls = ((n, random.Random((3 << 40) + n).random()) for n in range(1, 20_000))
    failing = next(n for n, number in rolls if number < 1 / 1000)
    done = pennon("simulate", scenario, "-n20000", "--seed=3", "--jobs=1", f"--engine={engine}")
    assert "divides by zero, in action `throw`" in done.err
    assert f"--seed 3 --battle {failing}\n" in done.err


def test_rules_cannot_outrun_the_work_budget(game, pennon):
    loops = "u.n = sum([sum([sum([1 for c in 1..999]) for b in 1..999]) for a in 1..999])"
    assert "past the limit on work" in pennon("simulate", game(loops), "--engine=native").err


def test_the_module_holds_no_text_of_the_rules_and_imports_one_function(game):
    build = build_for(load_situation(game('say ") (import xyzzy {u}"\n    u.n = 1')).position)
    assert "xyzzy" not in build.game.text and "throw" not in build.game.text.split()
    assert [(it.module, it.name) for it in build.module.compiled.imports] == [("python", "ask")]


def test_every_operation_that_a_simulation_uses_is_provided_for():
    provided = {*routines.FAILURES, *routines.QUERIES, *routines.TESTS, *routines.ROUTINES}
    rest = {it.name for it in (*Primitive, *Service) if it not in provided}
    in_the_translator = (
        "NOT UNEQUAL NOT_SAME TOO_LARGE IS_KIND IS_AMONG_KINDS MAKE_LIST AS_NAMED TEXT ROLL"
    )
    only_at_the_table = (
        "QUOTIENT REMEMBER ASK SHORT_TEXT SAY END_FORCE NOTE NOTE_MODIFIERS NOTE_SCORES FORGET"
        " NATURAL DROP_ONE_OFF FORGET_WRITES IS_RELEASE_1 WEAR_OFF_AS_IN_RELEASE_1"
        " TELL_ALREADY_TRUE TELL_ENDED TELL_WAITING TELL_STOPPED ADDED_TO_EACH UNBOUNDED"
        " PICK REFILL"
    )
    assert rest == {*in_the_translator.split(), *only_at_the_table.split()}


MANY_SIMULATORS = """
import gc, resource, sys
resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
from pennon.interpreter.api.studies.study import load_situation
from pennon.interpreter.analysis.simulation.engine import Batch
from pennon.interpreter.analysis.simulation.native import NativeSimulator, build_for
position = load_situation(sys.argv[1]).position
gc.disable()
for seed in range(40):
    (fought,) = NativeSimulator(build_for(position)).run(Batch(position, seed, range(1)))
    print(*fought.outcomes)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces RLIMIT_AS")
def test_a_simulator_that_is_done_with_gives_its_memory_back_at_once(game):
    command = [sys.executable, "-c", MANY_SIMULATORS, game("u.n = 1")]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.stderr, done.stdout.split()) == ("", ["red"] * 40)


def run_without_wasmtime(*arguments):
    script = "import sys; sys.modules['wasmtime'] = None\n"
    script += "from pennon.repl.cli.dispatch import main; sys.exit(main(sys.argv[1:]))"
    command = [sys.executable, "-c", script, *arguments]
    return subprocess.run(command, input="", capture_output=True, text=True)


def test_python_does_the_whole_job_where_wasmtime_cannot_run(game):
    arguments = ("simulate", game("u.n = 1"), "-n9", "--json")
    assert json.loads(run_without_wasmtime(*arguments).stdout)["wins"]["red"] == 1
    refused = run_without_wasmtime(*arguments, "--engine=native")
    assert refused.returncode == 1 and "the native engine cannot run here" in refused.stderr


THAW = """
kind battle:
    round: whole number = 0
    heat: number = 0
kind unit:
    n: number = 0
clock round = battle.round
clock degree = battle.heat
condition shaded:
    heat -= 5
condition frozen:
    n += 1
action wait(u: unit):
    give shaded to battle for 1 round
    give frozen to u for 5 degree
    battle.round += 1
outcome:
    if battle.round > 0: victory first(all side) if first(all unit).n == 0 else last(all side)
tactic:
    wait(first(all unit))
"""


def test_a_condition_ends_at_once_if_anothers_ending_moves_its_clock(game, write):
    scenario = game("stop")
    write("game.rules", THAW)
    assert played("wait ann", scenario=scenario).outcome == "red"
    (outcomes, *_), refought = on_both_engines(load_situation(scenario).position)
    assert (set(outcomes), refought) == ({"red"}, 0)


def test_battles_that_python_fights_again_are_shared_among_processes(pennon):
    options = EXAMPLES / "pig.yaml", "--seed=1", "-n400", "--of=ann.score * 30000000", "--json"
    one, two = (json.loads(pennon("simulate", *options, f"--jobs={n}").out) for n in (1, 2))
    assert 200 < one["refought"] == two["refought"] < 400  # Any score over 71 is too large.
    assert (one["wins"], one["distribution"]) == (two["wins"], two["distribution"])


LISTS = """
kind unit:
    cells: list of whole number = [1, 2, 3]
    kept: list of whole number = []
    n: number = 0
    show n
action go(u: unit):
    u.cells[1] += 10
    {between}
    u.cells[1] += 100
    u.n = {result}
outcome:
    if first(all unit).n > 0: victory first(all side)
tactic:
    go(first(all unit))
"""


@pytest.mark.parametrize(
    ("between", "result", "wanted"),
    [
        ("u.cells[2] = 5", "u.cells[1] + u.cells[2] + last(all unit).cells[1]", 111 + 5 + 1),
        ("let earlier = u.cells", "earlier[1]", 11),
        ("u.kept = u.cells", "u.kept[1]", 11),
        ('let twin = copy u as "twin"', "twin.cells[1]", 11),
    ],
)
def test_changing_an_item_changes_no_other_list(game, write, between, result, wanted):
    scenario = game("")
    write("game.rules", LISTS.format(between=between, result=result))
    position = replace(load_situation(scenario).position, of="ann.n")
    (_, _, _, values, _), refought = on_both_engines(position)
    assert values == {wanted: 40} and not refought


HOARDING = """
record note:
    values: list of whole number
kind unit:
    notes: list of note = [note(values: [1, 2]), note(values: [3])]
    n: number = 0
    show n
define wasted(n: number) = sum([k for k in 1..3000]) - 4501500 + n
action go(u: unit):
    let unwanted = [[k, k] for k in 1..6000]
    u.notes[1] = note(values: [wasted(u.notes[1].values[1]) + 1, length(unwanted)])
    if u.notes[1].values[1] == 50: let twin = copy u as "twin"
    for it in all unit: it.n += it.notes[1].values[1] + it.notes[2].values[1]
outcome:
    if first(all unit).notes[1].values[1] > 190: victory first(all side)
{player}
"""


@pytest.mark.parametrize(
    "player",
    [
        "tactic:\n    go(first(all unit))",
        "sequence:\n    going: first(all side) must go\nprefer go where u == first(all unit)",
    ],
)
def test_a_battle_may_make_more_lists_than_memory_holds(game, write, player):
    """Ann's count goes from 2 to 191, and she gains it and 3 each time."""
    scenario = game("")
    write("game.rules", HOARDING.format(player=player))
    position = replace(load_situation(scenario).position, of="ann.n")
    (_, _, _, values, _), refought = on_both_engines(position, numbers=range(1, 2))
    assert values == {sum(range(2, 192)) + 3 * 190: 1} and not refought


def test_hundreds_of_pieces_may_leave_in_one_command(game, write):
    game("for it in all unit where it.side != u.side: discard it")
    foes = ", ".join(f"foe{n}: {{}}" for n in range(850))
    write("game.yaml", f"rules: game.rules\nsides: {{red: {{ann: {{}}}}, blue: {{{foes}}}}}")
    assert played("throw ann", scenario="game.yaml").outcome == "red"


CHOOSING = """
kind unit:
    n: number = 0
define near(u: unit) = [k * k + u.n for k in 1..5 where k != 2 and k != 9 and k != u.n - 7]
define misses(spots: list of number, to: number) = min([abs(it - to) for it in spots] + [99])
action go(u: unit, to: whole number in 10..20): u.n = to
sequence:
    going: first(all side) must go
prefer go by misses(near(u), to)
outcome:
    if first(all unit).n > 0: victory first(all side)
"""


def test_a_list_that_is_worked_out_once_outlasts_the_formula_that_it_is_given_to(game, write):
    """Of 1, 9, 16 and 25, only 16 can be hit."""
    scenario = game("")
    write("game.rules", CHOOSING)
    position = replace(load_situation(scenario).position, of="ann.n")
    assert on_both_engines(position)[0][3] == {16: 40}
