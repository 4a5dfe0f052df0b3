"""Typing in an editor: how long the errors take to find again, after each keystroke."""

import gc
from collections.abc import Iterator
from functools import partial
from itertools import count
from pathlib import Path

from measure import PENNON, Figure, in_turn, seconds_until, wall_seconds

from pennon.interpreter.api import editing
from pennon.interpreter.compiler.sources.library import ROOT

_KEYSTROKES = count()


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
    gc.set_threshold(20_000)  # As the command line does.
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


MEASURES = (after_a_keystroke,)
