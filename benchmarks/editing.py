"""Typing in an editor: how long the errors take to find again, after each keystroke."""

import gc
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count
from pathlib import Path

from measure import PENNON, Figure, in_turn, seconds_until, wall_seconds

from pennon.interpreter.api import editing
from pennon.interpreter.compiler.sources.library import ROOT
from pennon.interpreter.editing.navigation import rename
from pennon.interpreter.editing.workspace import TextPosition

_KEYSTROKES = count()
_PART = """\
define bonus{0}(u: unit) = u.hp + {0}
action hit{0}(a: unit, b: unit):
    "Strike."
    require a.hp > 0 else "{{a}} is down."
    let die = roll 1d20 as "to hit"
    if die + bonus{0}(a) >= 15:
        b.hp -= max(1, roll 1d6)
    else:
        say "{{a}} misses."

"""


def _recheck(original: Path) -> float:
    """Of the author's own copy. The text is new each time, so nothing about it is remembered."""
    path = editing.resolved(Path("mine.rules"))
    text = f"{original.read_text(encoding='utf-8')}\ndefine typed = {next(_KEYSTROKES)}\n"
    found: list[editing.Problem] = []
    file = editing.OpenFile(editing.on_disk({path: text}), path)
    seconds = wall_seconds(lambda: found.extend(editing.problems(file)))
    assert not found, found
    return seconds


def after_a_keystroke() -> Iterator[Figure]:
    gc.set_threshold(200_000)  # As the server does.
    measures = [
        partial(seconds_until, [*PENNON, "play"], b"\x1b[?2004h"),
        partial(_recheck, ROOT / "house-rules" / "minimum-damage.rules"),
        partial(_recheck, ROOT / "games" / "skirmish.rules"),
    ]
    in_turn(measures, times=1)
    start, house_rule, game = in_turn(measures, times=11)
    for what, seconds, most in (("a house rule", house_rule, 0.1), ("skirmish", game, 0.5)):
        detail = f"{seconds * 1000:.0f} ms against {start * 1000:.0f} ms"
        yield Figure(f"rechecking {what} ÷ the first prompt", seconds / start, "×", detail, most)


def in_a_long_file() -> Iterator[Figure]:
    gc.set_threshold(200_000)
    path = editing.resolved(Path("long.rules"))

    def opened(parts: int, typed: str = "") -> editing.OpenFile:
        own = f"define typed(u: unit) = {next(_KEYSTROKES)}{typed}\n"
        text = "kind unit:\n    hp: number = 3\n" + own + "".join(map(_PART.format, range(parts)))
        return editing.OpenFile(editing.on_disk({path: text}), path)

    requests: dict[str, Callable[[int], object]] = {
        "rechecking": lambda parts: editing.problems(opened(parts)),
        "completing": lambda parts: editing.complete(opened(parts, " + u."), TextPosition(2, 99)),
        "renaming": lambda parts: rename(opened(parts), TextPosition(1, 5), "life"),
    }
    for what, request in requests.items():
        measures = [partial(wall_seconds, partial(request, it)) for it in (100, 1000)]
        in_turn(measures, times=1)
        short, long = in_turn(measures, times=3)
        detail = f"{long:.1f} s"
        yield Figure(f"{what}, 10,000 lines of rules ÷ 1,000", long / short, "×", detail, most=12)


MEASURES = (after_a_keystroke, in_a_long_file)
