"""How long each command takes from the start of the process, beside an idle `pennon play`."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import yaml
from measure import Figure, in_turn, run_pennon

_LETHAL = {
    "name": "gun",
    "range": 24,
    "attacks": 2,
    "skill": 3,
    "strength": 4,
    "lethal": True,
    "sustained": 1,
}

_STEADFAST = "".join(f"recount {it} 40000\nset {it}.morale 12\n" for it in ("levy", "orcs"))
_LONG_BATTLE = _STEADFAST + "next\nshoot levy orcs\nshoot orcs levy\n" * 1000

# Each is what follows `pennon`, and then anything that is typed at the prompt.
COMMANDS = (
    ("simulate the-ford -n1", ""),
    ("simulate the-ford", ""),
    ("compare the-ford m20", ""),
    ("balance the-ford orcs.count", ""),
    ("optimize the-ford orcs", ""),
    ("odds the-ford auto", ""),
    ("odds 100.yaml next;attack~a1~b1", ""),
    ("odds lethal.yaml shoot~guns~foes --of=foes.models", ""),
    ("play sortie", "next\nadvise"),
    ("play two-farms", "advise"),
    ("play twin-hills", "advise"),
    ("play 100.yaml", "auto"),
    ("replay sortie", ""),
    ("report sortie", ""),
    ("cards sortie", ""),
    ("rulebook skirmish/full", ""),
    ("check sortie", ""),
    ("replay long.battle", ""),
    ("play long.battle", ""),
    ("play the-ford", _LONG_BATTLE),
)


def _seconds(line: str, typed: str) -> float:
    done = run_pennon(*(it.replace("~", " ") for it in line.split()), typed=typed)
    assert not done.status, done.output[-1000:]
    return done.seconds


def commands() -> Iterator[Figure]:
    sides = {it: {f"{it}{n}": {"count": 10, "hp_each": 4} for n in range(50)} for it in "ab"}
    squad = {"count": 10, "toughness": 4, "save": 4}
    squads = {
        "a": {"guns": {**squad, "weapons": [_LETHAL]}},
        "b": {"foes": {**squad, "position": 9}},
    }
    for name, scenario in {
        "100": {"rules": "skirmish", "sides": sides},
        "lethal": {"rules": "buckets", "battle": {"phase": "shooting"}, "sides": squads},
    }.items():
        Path(f"{name}.yaml").write_text(yaml.safe_dump(scenario), "utf-8")
    _seconds("play the-ford --record=long.battle", _LONG_BATTLE)
    for line, typed in COMMANDS:
        timings = [partial(_seconds, line, typed), partial(_seconds, "play the-ford", "")]
        own, start = in_turn(timings, times=3)
        then = "3,000 commands" if typed == _LONG_BATTLE else "`" + typed.split("\n")[-1] + "`"
        what = f"`{line.replace('~', ' ')}`" + (f", then {then}" if typed else "")
        yield Figure(f"{what} ÷ starting", own / start, "×", f"{own:.1f} s", most=3)


MEASURES = (commands,)
