"""What fails or costs work at the table does so in odds and simulation, whatever came before."""

import textwrap

import pytest

from pennon.interpreter import Battle, replay

GAME = """
kind unit:
    hp: number = 1
    d: dice = 1d6
    xs: list of number = [1]
tactic:
    hit(last(all unit))
outcome:
    if any([u.hp <= 0 for u in all unit]):
        victory first(all unit).side
action hit(b: unit):
    b.hp -= 1
"""


@pytest.fixture
def game(write):
    def save(lines, parts=""):
        write("game.rules", GAME + textwrap.indent(lines, "    ") + "\n" + parts)
        return write("game.yaml", "rules: game.rules\nsides: {red: {A: {}}, blue: {B: {}}}")

    return save


FAULTS = {
    "said": ('say "{b} has {12 / b.hp} gold a head."', "divides by zero"),
    "said alone": ("say b.xs[2]", "no item 2"),
    "said in a choice": ('say "fine" if b.hp > 0 else "{1 / b.hp}"', "divides by zero"),
    "said too long": ('say "{1..9000}"', "limit of 10,000 characters"),
    "label": ('b.hp -= roll 1d6 as "{1 / b.hp}"', "divides by zero"),
    "dice": ("let m = 0d6 + 1\nfor i in 1..20000:\n    m += m", "100 digits"),
    "item": ("for i in 1..20000:\n    b.xs = [b.xs[1] + b.xs[1]]", "100 digits"),
    "rounded": ("let n = 1\nfor i in 1..2000:\n    n = floor(n / (1/1000))", "100 digits"),
    "argument": ("say " + "grow(" * 55 + "1" + ")" * 55, "100 digits"),
    "dice by the thousand": ("for i in 1..1000:\n    b.hp -= roll 1000d6", "limit on work"),
}


@pytest.mark.parametrize(("lines", "cause"), FAULTS.values(), ids=FAULTS)
def test_a_fault_is_a_fault_in_every_mode(lines, cause, game, pennon):
    scenario = game(lines, "define grow(x: number) = x * 99")
    runs = (
        pennon("play", scenario, stdin="hit B\n"),
        pennon("odds", scenario, "hit B"),
        pennon("simulate", scenario, "-n", 3, "--jobs", 1),
    )
    assert [(run.status, cause in run.err) for run in runs] == [(1, True)] * 3


def test_work_does_not_depend_on_what_was_looked_up_before(game):
    rows = "".join(f"    {n} -> {n % 7}\n" for n in range(1, 1001))
    scenario = game("for i in 1..120:\n    b.hp += t(roll 1d1000)", f"table t(n) -> v:\n{rows}")
    with Battle.load(scenario, seed=1, record="a.battle") as battle:
        first, second = battle.run("hit B"), battle.run("hit B")
    assert (first.ok, second.ok) == (True, True)
    gained = sum(roll.value % 7 for roll in (*first.rolls, *second.rolls))
    assert replay("a.battle").state()["pieces"]["B"]["hp"] == 1 - 2 + gained


@pytest.mark.parametrize(("commands", "finishes"), [(10, True), (40, False)])
def test_a_round_pays_a_tenth_of_its_commands_work(commands, finishes, write, pennon):
    """A round has 2,220,000, and each command costs it 1,000 and a tenth of about 1,000,000."""
    rules = f"""
        kind unit:
            hp: number = {commands}
        action toil(b: unit):
            b.hp -= 1
            for i in 1..10:
                b.hp += 0 * length(1..99000)
        tactic:
            for i in 1..{commands}:
                toil(last(all unit))
        outcome:
            if last(all unit).hp == 0:
                draw
    """
    write("game.rules", rules)
    scenario = write("game.yaml", "rules: game.rules\nsides: {red: {A: {}}, blue: {B: {}}}")
    runs = (
        pennon("play", scenario, stdin="auto\n"),
        pennon("simulate", scenario, "-n", 1, "--jobs", 1),
    )
    assert [(run.status == 0, "limit on work" not in run.err) for run in runs] == [
        (finishes,) * 2
    ] * 2


def test_the_deepest_chain_of_formulas_runs(game, pennon):
    chain = [f"define f{n + 1}(x: number) = f{n}(x){' + x' * 50}" for n in range(36)]
    parts = "\n".join(["define f0(x: number) = x", *chain])
    scenario = game("b.hp = -f36(roll 1d1)", parts)
    run = pennon("play", scenario, stdin="hit B\nwhy\neval B.hp\n")
    assert (run.status, run.out.splitlines()[-1]) == (0, str(-(1 + 36 * 50)))
    assert pennon("simulate", scenario, "-n", 1, "--jobs", 1).status == 0
