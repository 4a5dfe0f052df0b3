"""Past each limit there is a refusal that names it, and the battle is as it was."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from playing import ROOT

from pennon.grammar import limits
from pennon.grammar.text import tidy
from pennon.interpreter import Battle, PennonError, replay

MANUAL = ROOT / "docs" / "limits.md"
GAME = """\
kind unit:
    n: number = 2
    items: list of number = [1]
    word: text = "ab"
    up: yes or no = no
    blow: dice = 1d6
"""
SIDES = "sides:\n  north:\n    a: {}\n"


def numbered(pattern, count):
    """The pattern for n = 0, 1, 2 and so on, with m one more than n."""
    return "".join(pattern.format(n=n, m=n + 1) for n in range(count))


def save(rules="", scenario=SIDES):
    Path("game.rules").write_text(GAME + rules, encoding="utf-8")
    Path("fight.yaml").write_text(f"rules: game.rules\n{scenario}", encoding="utf-8")
    return "fight.yaml"


def load_error(scenario):
    with pytest.raises(PennonError) as raised:
        Battle.load(scenario)
    return str(raised.value)


def names(limit):
    return f"limit of {getattr(limits, limit):,} "


def test_the_manual_has_every_limit_in_one_table():
    text = MANUAL.read_text(encoding="utf-8")
    rows = re.findall(r"^\|.*\| ([0-9,]+) \| `([A-Z_]+)` \|$", text, re.MULTILINE)
    stated = {name: int(figure.replace(",", "")) for figure, name in rows}
    assert stated == {name: value for name, value in vars(limits).items() if name.isupper()}


RULES_PAST = {
    "file": ("FILE_BYTES", "#" * limits.FILE_BYTES),
    "line": ("COMMAND_LENGTH", "#" * (limits.COMMAND_LENGTH + 1)),
    "brackets": ("NESTING", f"define x = {'(' * 5000}1{')' * 5000}"),
    "sum": ("NESTING", f"define x = 1{' + 1' * 4000}"),
    "minuses": ("NESTING", f"define x = {'-' * 5000}1"),
    "blocks": (
        "NESTING",
        "action x():\n"
        + "".join(" " * n + "if yes:\n" for n in range(1, 300))
        + " " * 300
        + "stop",
    ),
    "loops": (
        "NESTED_LOOPS",
        "action x():\n"
        + "".join(" " * n + f"for i{n} in 1..2:\n" for n in range(1, 14))
        + " " * 14
        + 'say "x"',
    ),
    "lists": ("NESTED_LISTS", "define x = [[[[1]]]]"),
    "calls": ("CALL_DEPTH", numbered("define f{n} = f{m}\n", 1000) + "define f1000 = 1"),
    "kinds": ("KIND_DEPTH", "kind k0 is unit\n" + numbered("kind k{m} is k{n}\n", 30)),
    "rows": ("TABLE_ROWS", "table t(k) -> v:\n" + numbered("    {n} -> 1\n", 1001)),
    "digits": ("DIGITS", f"define x = {'9' * 5000}"),
}


@pytest.mark.parametrize("case", RULES_PAST)
def test_rules_past_a_limit(case):
    limit, rules = RULES_PAST[case]
    assert names(limit) in load_error(save(rules))


ALIAS_BOMB = "x0: &a0 [1, 1]\n" + numbered("x{m}: &a{m} [*a{n}, *a{n}, *a{n}]\n", 40)
MERGE_BOMB = "x0: &a0 {k: 1}\n" + numbered("x{m}: &a{m} {{<<: [*a{n}, *a{n}]}}\n", 40)
SCENARIOS_PAST = {
    "nesting": ("YAML_NESTING", "title: " + "[" * 100_000),
    "values": ("YAML_VALUES", f"title: [{'1,' * 250_000}]"),
    "aliases": ("YAML_VALUES", ALIAS_BOMB),
    "merges": ("YAML_VALUES", MERGE_BOMB),
    "like-chain": (
        "YAML_NESTING",
        SIDES + "troops:\n  t0: {}\n" + numbered("  t{m}: {{like: t{n}}}\n", 30),
    ),
    "pieces": ("PIECES", SIDES + numbered("    p{n}:\n", limits.PIECES)),
    "sides": ("SIDES_OF_A_BATTLE", SIDES + numbered("  s{n}:\n", 100)),
    "name": ("NAME_LENGTH", f"{SIDES}    {'b' * 101}:\n"),
    "text": ("TEXT_LENGTH", f"{SIDES}    b: {{word: {'b' * 10_001}}}\n"),
    "digits": ("DIGITS", f"{SIDES}    b: {{n: {'9' * 5000}}}\n"),
    "includes": ("TROOP_FILES", f"{SIDES}include: [{'old-school, ' * 33}]\n"),
}


@pytest.mark.parametrize("case", SCENARIOS_PAST)
def test_a_scenario_past_a_limit(case):
    limit, scenario = SCENARIOS_PAST[case]
    assert names(limit) in load_error(save(scenario=scenario))


def test_like_counts_at_its_full_size(monkeypatch):
    monkeypatch.setattr(limits, "YAML_VALUES", 1000)
    troops = f"troops:\n  t: {{items: [{'1, ' * 100}]}}\n"
    pieces = numbered("    p{n}: {{like: t}}\n", 11)
    assert names("YAML_VALUES") in load_error(save(scenario=troops + SIDES + pieces))


def test_a_chain_of_extends(write):
    save()
    write("r0.rules", 'extends "game.rules"')
    for n in range(limits.RULE_FILES):
        write(f"r{n + 1}.rules", f'extends "r{n}.rules"')
    assert Battle.load("fight.yaml", rules=[f"r{limits.RULE_FILES - 2}.rules"]).outcome is None
    with pytest.raises(PennonError, match=names("RULE_FILES")):
        Battle.load("fight.yaml", rules=[f"r{limits.RULE_FILES - 1}.rules"])


def test_a_chain_of_includes(write):
    for n in range(limits.TROOP_FILES + 1):
        write(f"t{n}.yaml", f"include: t{n + 1}.yaml")
    assert names("TROOP_FILES") in load_error(save(scenario=f"{SIDES}include: t0.yaml"))


PING_PONG = """
trigger rise(u: unit) when u.n > 2 and not u.up:
    u.up = yes
trigger fall(u: unit) when u.up:
    u.up = no
"""
WORK = "limit on work for one command"
COMMANDS_PAST = {
    "dice": (names("DICE"), "u.n = roll (u.n * 333333333)d6"),
    "sides": (names("SIDES"), "u.n = roll 1d(u.n * 10000)"),
    "range": (names("LIST_LENGTH"), "for i in 1..10000000000: u.n += 1"),
    "squaring": (names("DIGITS"), "for i in 1..1000: u.n = u.n * u.n"),
    "shrinking": (names("DIGITS"), "for i in 1..1000: u.n = 1 / 7 + u.n * u.n / 1000"),
    "doubled-list": (names("LIST_LENGTH"), "for i in 1..1000: u.items = u.items + u.items"),
    "list-of-lists": (WORK, "say length([[k for k in 1..9999] for i in 1..9999])"),
    "doubled-text": (names("TEXT_LENGTH"), 'for i in 1..1000: u.word = "{u.word}{u.word}"'),
    "loops": (WORK, "for i in 1..99999:\n        for k in 1..99999: u.n += 1"),
    "many-rolls": (WORK, "for i in 1..99999: u.n += roll 100000d6"),
    "exploding-d1": (names("EXPLOSIONS"), "u.n = roll 1d(u.n - 2) exploding"),
    "chatter": (WORK, 'for i in 1..99999:\n        for k in 1..99999: say "{1..2000}"'),
    "copies": (WORK, 'for i in 1..99999: say copy u as "u{i}"'),
    "triggers": (
        f"limit of {limits.FIRINGS + limits.FIRINGS_A_PIECE:,} ",
        "u.n += 1" + PING_PONG,
    ),
}


def save_action(statement):
    return save(f"action go(u: unit):\n    u.n += 1\n    {statement}\n")


@pytest.mark.parametrize("case", COMMANDS_PAST)
def test_a_command_past_a_limit_is_taken_back(case):
    message, statement = COMMANDS_PAST[case]
    with Battle.load(save_action(statement), record="a.battle") as battle:
        before, recorded = battle.state(), Path("a.battle").read_bytes()
        assert message in battle.run("go a").error
        assert battle.state() == before
        assert Path("a.battle").read_bytes() == recorded


@pytest.mark.parametrize(
    ("limit", "command"),
    [
        ("DICE", "roll 999999999d6"),
        ("DICE", "set a.n 999999999d6"),
        ("LIST_LENGTH", "eval 1..10000000000"),
        ("SORTS_OF_DICE", "set a.blow 1d20" + numbered("+1d{m}", 10)),
        ("DIGITS", f"set a.n {'9' * 200}"),
        ("TEXT_LENGTH", f"set a.word {'b' * 10_001}"),
        ("NAME_LENGTH", f"add {'b' * 101} north"),
        ("COMMAND_LENGTH", "note " + "b" * limits.COMMAND_LENGTH),
    ],
    ids=lambda text: text[:20],
)
def test_a_typed_command_past_a_limit(limit, command):
    assert names(limit) in Battle.load(save()).run(command).error


def test_a_command_too_long_to_read_back_is_not_recorded():
    scenario = save(
        "action go(us: list of unit):\n    say 1\n", SIDES.replace("a:", "a" * 100 + ":")
    )
    with Battle.load(scenario, record="a.battle") as battle:
        assert names("COMMAND_LENGTH") in battle.run("go a" + ",a" * 300).error
        assert battle.run("go a").ok
    assert replay("a.battle").outcome is None


@pytest.mark.parametrize("limit", ["TRANSCRIPT_BYTES", "TRANSCRIPT_LINES"])
def test_a_transcript_never_grows_past_what_can_be_read(monkeypatch, limit):
    with Battle.load(save(), record="a.battle") as battle:
        data = Path("a.battle").read_bytes()
        monkeypatch.setattr(limits, limit, len(data) if "BYTES" in limit else data.count(b"\n"))
        assert "has reached the limit" in battle.run("set a.n 9").error
    assert replay("a.battle").state()["pieces"]["a"]["n"] == 2
    Path("a.battle").write_bytes(data + b"\n")
    for read in (replay, Battle.resume):
        with pytest.raises(PennonError, match=names(limit)):
            read("a.battle")


def test_texts_made_to_be_slow_are_read():
    """Each of these once took time that grew with the square of its length."""
    assert len(tidy("a" + "\u0301\u0316" * 200_000)) == 400_000
    assert "does not fit" in load_error(save("define x = " + '"{"' * 6000))
    assert "needs a colon" in load_error(save(scenario=SIDES + "x" + ":\u201e" * 30_000))


def test_the_largest_roll_can_be_read_back():
    scenario = save_action(f"u.n = sum(faces {limits.DICE}d{limits.SIDES})")
    with Battle.load(scenario, record="a.battle") as battle:
        assert battle.run("go a").ok
    assert replay("a.battle").state() == battle.state()


def _cap_memory():
    import resource

    resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces RLIMIT_AS")
@pytest.mark.parametrize("case", ["aliases", "doubled-list", "list-of-lists", "huge-transcript"])
def test_refusals_fit_in_a_gigabyte(case):
    if case in SCENARIOS_PAST:
        file = save(scenario=SCENARIOS_PAST[case][1])
    elif case in COMMANDS_PAST:
        file = save_action(COMMANDS_PAST[case][1])
    else:
        Path(file := "huge.battle").touch()
        os.truncate(file, 2**31)
    run = subprocess.run(
        [sys.executable, "-m", "pennon.repl", "play", file],
        input=b"go a\n",
        capture_output=True,
        preexec_fn=_cap_memory,
    )
    assert run.returncode == 1
    assert b"past the limit" in run.stderr and b"Traceback" not in run.stderr


def test_each_die_of_a_counted_pool_costs_work():
    """Six rolls of 100,000 dice, at 5 steps a die, are past the budget of 2,010,000."""
    rules = (
        "action go(u: unit):\n    for i in 1..6:\n        u.n = roll 100000d6 counting 5 or more\n"
    )
    result = Battle.load(save(rules)).run("go a")
    assert not result.ok and "work" in result.error
