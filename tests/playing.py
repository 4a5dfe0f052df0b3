"""What the tests of the table share."""

import json
from pathlib import Path

from pennon.interpreter import Battle

ROOT = Path(__file__).resolve().parent.parent
EXAMPLES = ROOT / "examples"
LORD_BABA = (EXAMPLES / "lord-baba.commands").read_text(encoding="utf-8").splitlines()
MAGNUS = (EXAMPLES / "magnus.commands").read_text(encoding="utf-8").splitlines()


def typed(*lines):
    return "".join(f"{line}\n" for line in lines)


def played(*commands, scenario="lord-baba", **options):
    """A battle after some commands, all of which must succeed."""
    battle = Battle.load(scenario, seed=1, **options)
    for command in commands:
        result = battle.run(command)
        assert result.ok, result.error
    return battle


def piece(battle, name):
    return battle.state()["pieces"][name]


def objects(run):
    return [json.loads(line) for line in run.out.splitlines()]


def shown(pennon, *commands, scenario="lord-baba", options=()):
    """What the last of some commands prints, with each run of spaces as one."""
    run = pennon("play", scenario, "--seed", 1, *options, stdin=typed(*commands))
    assert run.status == 0, run.err
    last = run.out.rpartition(f"\n> {commands[-1]}\n")[2]
    return [" ".join(line.split()) for line in last.splitlines()]


def stands_as(recorded, battle):
    """Whether they agree on all that the recording has. A game may have gained fields since."""
    then, now = recorded.state(), battle.state()
    for name, fields in then["pieces"].items():
        now["pieces"][name] = {field: now["pieces"][name][field] for field in fields}
    return all(now[part] == it for part, it in then.items())
