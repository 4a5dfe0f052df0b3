"""The questions that a game master asks with players waiting."""

import json
from collections.abc import Iterator
from functools import partial

from measure import Figure, in_turn, run_pennon
from native import yardstick_seconds

YARDSTICK_BATTLES = 20_000


def _seconds(*arguments: str, typed: str = "") -> float:
    """Of a whole run, starting Pennon and compiling the rules included."""
    done = run_pennon(*arguments, "--seed=1", "--json", typed=typed)
    answer = json.loads(done.output.splitlines()[-1])
    assert done.status == 0 and (answer.get("curve") or answer["data"]["choices"]), done.output
    return done.seconds


def balance_and_advise() -> Iterator[Figure]:
    questions = {
        "balance the-ford orcs.count": partial(_seconds, "balance", "the-ford", "orcs.count"),
        "advise lancers, in the sortie": partial(
            _seconds, "play", "sortie", typed="next\nadvise lancers\n"
        ),
    }
    yardstick = partial(yardstick_seconds, YARDSTICK_BATTLES)
    theirs, *ours = in_turn([yardstick, *questions.values()], times=3)
    for question, seconds in zip(questions, ours, strict=True):
        what = f"{question}, time ÷ {YARDSTICK_BATTLES:,} yardstick battles"
        yield Figure(what, seconds / theirs, "×", f"{seconds:.1f} s against {theirs:.1f} s", most=1)


MEASURES = (balance_and_advise,)
