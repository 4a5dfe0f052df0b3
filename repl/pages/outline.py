"""Plans the rulebook: each part's chapter and house rule, and what its description leaves out."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple, TypeGuard

from .styled import Styled, plain_series, spoken, tag
from pennon.grammar.nodes import PartSort
from pennon.grammar.source import Span
from pennon.interpreter.api.pages import Part
from pennon.interpreter.compiler.program import tree
from pennon.interpreter.compiler.program.builtins import Builtin
from pennon.interpreter.compiler.program.declarations import Program, Routine, Sort
from pennon.interpreter.compiler.program.usage import round_actions
from pennon.interpreter.compiler.program.walking import as_written, walk
from pennon.interpreter.values.dice import Dice
from pennon.interpreter.values.plain import text_of

# A comment such as `# ---- Morale ----` is how an author divides a rule file.
_DIVIDER = re.compile(r"^# *[-=]{3,} +(\w.*)$", re.MULTILINE)
# In the order of a rulebook. Examples and the headline are no part of the rules.
_CHAPTERS = {
    PartSort.SEQUENCE: "The sequence of play",
    PartSort.BOARD: "How to play",
    PartSort.CLOCK: "How to play",
    PartSort.ACTION: "How to play",
    PartSort.CONSTRAINT: "How to play",
    PartSort.CONDITION: "Conditions",
    PartSort.STEP: "Working things out",
    PartSort.DEFINE: "Working things out",
    PartSort.TABLE: "Tables",
    PartSort.TRIGGER: "What happens by itself",
    PartSort.OUTCOME: "Winning",
    PartSort.TACTIC: "Playing unattended",
    PartSort.PREFER: "Playing unattended",
    PartSort.WORDS: "The pieces",
    PartSort.KIND: "The pieces",
    PartSort.RECORD: "The pieces",
}
_REFERENCE = (PartSort.WORDS, PartSort.KIND, PartSort.RECORD)


def _is_action(part: Part) -> bool:
    return part.sort is PartSort.ACTION


def _first_written(part: Part) -> Span:
    return [*part.history][-1].declaration.span


class Outline:
    def __init__(self, program: Program) -> None:
        # One entry tells of all the `prefer` lines, since their order matters.
        later = [part for part in program.parts if part.sort is PartSort.PREFER][1:]
        self.parts = [it for it in program.parts if it.sort in _CHAPTERS and it not in later]
        self._round = [action.name for action in round_actions(program)]
        self._titles = {layer.source: layer.title for layer in program.stack}
        self._game = program.stack[0].source
        self._dividers = {
            found.start(): found[1].rstrip(" -=") for found in _DIVIDER.finditer(self._game.text)
        }

    def is_house(self, span: Span) -> bool:
        return span.source != self._game

    def is_plumbing(self, part: Part) -> bool:
        """A game's own helper with no description: that of whatever calls it speaks for it."""
        is_helper = part.sort in (PartSort.DEFINE, PartSort.STEP)
        return is_helper and not (
            part.declaration.description or self.is_house(part.declaration.span)
        )

    def mark(self, spans: Iterable[Span]) -> Styled:
        """A tag naming the house rules that these were written in, if any."""
        titles = dict.fromkeys(self._titles[it.source] for it in spans if self.is_house(it))
        return tag(f"House rule: {plain_series(titles)}") if titles else Styled()

    def is_under_own_title(self, part: Part) -> bool:
        """Whether its chapter is named for the only file that it was written in."""
        return {self._titles[it.source] for it in part.spans} == {self._chapter(part)}

    def chapters(self) -> dict[str, list[Part]]:
        """The author's own divisions, or else one for each sort of part.

        The sequence is first, then play, from the round on. What the author put ahead of any action
        follows, and the fields are last. A replacement stands where the original did.
        """
        chapters: dict[str, list[Part]] = {}
        parts = sorted(self.parts, key=self._place)
        for part in (it for it in parts if it.sort not in _REFERENCE):
            chapters.setdefault(self._chapter(part), []).append(part)
        playing = [title for title, held in chapters.items() if any(map(_is_action, held))]
        titles = list(chapters)
        start = titles.index(playing[0]) if playing else 0
        titles = titles[start:] + titles[:start]
        titles.sort(key=lambda title: not any(map(self._is_round, chapters[title])))
        titles.sort(key=lambda title: title != _CHAPTERS[PartSort.SEQUENCE])
        ordered = {title: chapters[title] for title in titles}
        if reference := [it for it in parts if it.sort in _REFERENCE]:
            title = self._chapter(reference[0])
            title = _CHAPTERS[PartSort.KIND] if title in playing else title
            ordered[title] = ordered.pop(title, []) + reference
        return ordered

    def _is_round(self, part: Part) -> bool:
        return _is_action(part) and part.name in self._round

    def _place(self, part: Part) -> tuple[int, bool, int, int]:
        span = _first_written(part)
        rank = 0 if self._dividers else list(_CHAPTERS).index(part.sort)
        leads = self._is_round(part) and not self._dividers
        return rank, not leads, list(self._titles).index(span.source), span.start

    def _chapter(self, part: Part) -> str:
        span = _first_written(part)
        if part.sort is PartSort.SEQUENCE:
            return _CHAPTERS[part.sort]
        if self._dividers and self.is_house(span):
            return self._titles[span.source]
        above = [title for start, title in self._dividers.items() if start < span.start]
        return above[-1] if above else _CHAPTERS[part.sort]


Untold = tree.Roll | tree.Pick | tree.AskWhether | tree.AskWhich | tree.Give | tree.Take


class LeftOut(NamedTuple):
    """What the rule does itself, and the helpers that do more."""

    own: list[Untold]
    helpers: list[Routine]


def _dice_names(node: tree.Expression) -> list[str]:
    """What a description would call the dice: `d6`, or the field that holds them."""
    match as_written(node):
        case tree.Constant(value=Dice(groups=groups)):
            return [f"d{sides}" for _, sides in groups]
        case tree.MakeDice(sides=tree.Constant(value=faces)):
            return [f"d{text_of(faces)}"]
        case tree.ReadField() | tree.ReadDerived() | tree.ReadMember() as read:
            return [spoken(read.field.name)]
        case tree.CallBuiltin(builtin=Builtin.TIMES, arguments=[_, dice]):
            return _dice_names(dice)
    return []


def _helpers(routine: Routine) -> list[Routine]:
    """Those that it calls which have no description to speak for them."""
    calls = (it for it in walk(*routine.body) if isinstance(it, tree.Call) and not it.usual)
    called = dict.fromkeys(call.routine for call in calls)
    return [it for it in called if not it.description and it.sort is not Sort.ACTION]


def _with_helpers(routine: Routine) -> Iterator[tree.Node]:
    waiting, seen = [routine], {routine}
    while waiting:
        yield from walk(*(last := waiting.pop()).body)
        waiting += (new := [it for it in _helpers(last) if it not in seen])
        seen.update(new)


def _named(description: str, nodes: Iterable[tree.Node]) -> set[tree.Roll]:
    def is_named(name: str) -> bool:
        return bool(re.search(re.escape(name) + r"(?!\d)", description, re.IGNORECASE))

    rolls = (it for it in nodes if isinstance(it, tree.Roll))
    return {roll for roll in rolls if all(map(is_named, _dice_names(roll.dice)))}


class Descriptions:
    """To "close with an enemy and strike" is enough only if some description says what to roll."""

    def __init__(self, program: Program) -> None:
        descriptions = {
            it.declaration.name.span: it.declaration.description for it in program.parts
        }
        self._told: set[tree.Roll] = set()
        for routine in program.routines:
            if description := descriptions.get(routine.span):
                self._told |= _named(description, _with_helpers(routine))

    def left_out(self, description: str, routine: Routine) -> LeftOut:
        told = self._told | _named(description, _with_helpers(routine))

        def is_untold(node: tree.Node) -> TypeGuard[Untold]:
            return isinstance(node, Untold) and node not in told

        helpers = [it for it in _helpers(routine) if any(map(is_untold, _with_helpers(it)))]
        return LeftOut([*filter(is_untold, walk(*routine.body))], helpers)
