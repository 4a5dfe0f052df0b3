"""What a player needs to know to roll for a command."""

from __future__ import annotations

from collections.abc import Iterator

from pennon.interpreter.api.play.live_battle import RollWanted
from pennon.interpreter.values.dice import Throw
from pennon.interpreter.values.plain import text_of


def _reading(throw: Throw) -> str:
    """How the faces are counted, where they are not added up."""
    scores = throw.scores or ()
    hits, sides = [face for face, score in enumerate(scores, 1) if score], len(scores)
    if set(scores) == {0, 1} and hits[-1] - hits[0] == len(hits) - 1:
        if hits[-1] == sides or hits[0] == 1:
            return f"successes of {f'{hits[-1]} or less' if hits[0] == 1 else f'{hits[0]} or more'}"
    return "successes"


def roll_hints(question: RollWanted) -> Iterator[str]:
    throw, need = question.throw, question.need
    if rerolled := throw.rerolled:
        yield f"reroll {rerolled[0]}{f'-{rerolled[-1]}' if rerolled[1:] else ''} once"
    if throw.keep:
        yield f"keep {'highest' if throw.keep[1] else 'lowest'} {throw.keep[0]}"
    if throw.exploding:
        yield "exploding"
    if throw.scores:
        yield _reading(throw)
    if throw.listed:
        yield "each face, like 6+4+1"
    if throw.dice.plus:
        yield "before its modifier"
    if need:
        yield f"needs {text_of(need.value)} or {'more' if need.or_more else 'less'}"
