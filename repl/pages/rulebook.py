"""The rules in force, as a handout for players, with an entry for each part.

A body is put into English only where the author gave no description. Under one, there is at most a
note of the dice, questions and conditions that it leaves out.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile
from typing import assert_never

from .document import Block, Bullet, Bullets, Group, Heading, Page, Paragraph
from .english.conditions import clause
from .english.context import nouns
from .english.sentences import aside, context_for, formula, instructions, modification, requirements
from .outline import Descriptions, Outline
from .sequence_of_play import SequenceEntry, changed_phases
from .styled import (
    Styled,
    Text,
    capital,
    concat,
    heading_for,
    plain_series,
    quiet,
    separated,
    series,
    spaced,
    spoken,
    strong,
    tag,
    term,
    unstyled,
)
from .tables import KindEntry, choices, field_lines, lookup_grid, usual_of
from .writers import written
from pennon.grammar import nodes
from pennon.grammar.diagnostics import a
from pennon.grammar.nodes import Moment, PartSort
from pennon.interpreter.api.pages import Layer, Part
from pennon.interpreter.compiler.program import tree
from pennon.interpreter.compiler.program.declarations import (
    Clock,
    Condition,
    Program,
    Routine,
    Sort,
    Trigger,
)
from pennon.interpreter.compiler.program.types import PieceOf, Words

_ACTION_SIGN = "►"
# The crib sheet's type shrinks to keep it on one page: the most letters that each size holds.
_SIZES = {"roomy": 4_000, "full": 7_500, "crowded": 10_000}
_LETTERS_A_LINE = 25  # What is wasted at the end of a paragraph, or in a row of a table.


def rulebook(program: Program, html: bool, brief: bool = False) -> str:
    """If `brief`, it is a crib sheet: the same rules in fewer words, and no list of fields."""
    opening, blocks = [*_opening(program, brief)], [*_chapters(program, brief)]
    page = Page("crib.css" if brief else "rulebook.css", program.stack[0].title, opening, blocks)
    if brief:
        lines = [line for line in written(page, html=False).splitlines() if line]
        length = sum(len(line) + _LETTERS_A_LINE for line in lines)
        size = next((name for name, most in _SIZES.items() if length <= most), "crammed")
        page = replace(page, blocks=[Group(f"sheet {size}", blocks)])
    return written(page, html)


def _opening(program: Program, brief: bool) -> Iterator[Block]:
    game, *house_rules = program.stack
    if description := game.file.header.description:
        yield Paragraph(description)
    summaries = [_summary(layer) for layer in house_rules]
    if brief and len(summaries) > 1:
        yield Group("house", [Paragraph(spaced(tag("House rules"), *summaries))])
    else:
        yield from (Group("house", [Paragraph(spaced(tag("House rule"), it))]) for it in summaries)
    actions = f"{_ACTION_SIGN} marks an action. In brackets is what you name when you take it."
    precedence = "Where a house rule disagrees with anything else here, it wins."
    if key := spaced(actions if program.actions else "", precedence if house_rules else ""):
        yield Paragraph(key, "key")


def _summary(layer: Layer) -> Text:
    """What is gone leaves no entry to mark, and a player who knows the game will miss it."""
    header, gone = layer.file.header, series(map(term, _removed(layer)))
    removals = concat("It does away with ", gone, ".") if gone else ""
    start = "It cannot be taken up in mid-battle." if header.from_start else ""
    return spaced(strong(layer.title + "."), header.description, removals, start)


def _removed(layer: Layer) -> Iterator[str]:
    for part in layer.file.declarations:
        fields = (it for it in field_lines(part) if isinstance(it, nodes.Field))
        yield from (it.name.text for it in fields if it.verb == "remove")
        yield from (it.name.text for it in changed_phases(part, nodes.Verb.REMOVE))
        if part.verb == "remove" and part.sort not in ("example", "prefer"):
            yield part.name.text


def _chapters(program: Program, brief: bool) -> Iterator[Block]:
    outline = Outline(program)
    entries = _entries(program, outline, brief)
    for title, parts in outline.chapters().items():
        found = [entries.get((part.sort, part.name)) for part in parts]
        if groups := [group for group in found if group and group.blocks]:
            yield Heading(title)
            yield from groups


def _entries(program: Program, outline: Outline, brief: bool) -> dict[tuple[str, str], Group]:
    """By sort and name. Plumbing is left out, unless another entry sends the reader to it."""
    writer = _Entries(program, outline, brief)
    parts: dict[tuple[str, str], Part] = {(it.sort, it.name): it for it in outline.parts}
    entries = {key: writer.entry(it) for key, it in parts.items() if not outline.is_plumbing(it)}
    while writer.cited:
        routine = writer.cited.pop()
        if part := parts.pop(key := (routine.sort, routine.name), None):
            entries[key] = writer.entry(part, is_cited=True)
    return entries


class _Entries:
    """`cited` gathers every rule that an entry has named, and that a reader will look for.

    If `brief`, nothing is added to a description.
    """

    def __init__(self, program: Program, outline: Outline, brief: bool) -> None:
        self._brief, self._has_plumbing = brief, True
        self.cited: list[Routine] = []
        self._program, self._outline = program, outline
        self._descriptions = Descriptions(program)
        self._constraints = {it.name: it for it in program.parts if it.sort is PartSort.CONSTRAINT}

    def entry(self, part: Part, is_cited: bool = False) -> Group:
        self._has_plumbing = is_cited or not self._brief
        return Group(
            "house" if self._outline.is_house(part.declaration.span) else "rule", self._blocks(part)
        )

    def _blocks(self, part: Part) -> list[Block]:
        program, mark = self._program, self._outline.mark(part.spans)
        if self._brief and self._outline.is_under_own_title(part):
            mark = Styled()
        title, description = spaced(_title(part), mark), part.declaration.description
        match part.sort:
            case PartSort.KIND | PartSort.RECORD:
                kinds = program.kinds if part.sort is PartSort.KIND else program.records
                entry = KindEntry(kinds[part.name], part, self._outline, self.cited)
                return entry.house_rules() if self._brief else entry.blocks()
            case PartSort.CLOCK:
                told = self._clock(program.clocks[part.name])
                return [Paragraph(spaced(title, description or told))]
            case PartSort.CONDITION:
                changes = self._changes(program.conditions[part.name])
                return [Paragraph(spaced(title, quiet("A condition."), description, changes))]
            case PartSort.BOARD:
                return [
                    Paragraph(spaced(title, f"The game is played on a map of {program.board}."))
                ]
            case PartSort.WORDS:
                if self._brief and not any(map(self._outline.is_house, part.spans)):
                    return []
                words = choices(program.word_sets[part.name])
                return [Paragraph(spaced(title, description, words))]
            case PartSort.TABLE:
                grid = lookup_grid(program.tables[part.name], self._outline)
                return [Paragraph(spaced(title, description)), grid]
            case PartSort.ACTION:
                action = program.procedures[part.name]
                whose = "(the referee’s)" if action.referee else ""
                heading = spaced(_ACTION_SIGN, self._heading(part, action), whose, mark)
                opening, *rest = self._told(part, action, heading)
                return [opening, *self._needs(part, action), *rest]
            case PartSort.STEP | PartSort.DEFINE:
                routines = program.defines if part.sort is PartSort.DEFINE else program.procedures
                routine = routines[part.name]
                return self._told(part, routine, spaced(self._heading(part, routine), mark))
            case PartSort.OUTCOME | PartSort.TACTIC:
                sole = program.outcome if part.sort is PartSort.OUTCOME else program.tactic
                assert sole
                return self._told(part, sole, title)
            case PartSort.SEQUENCE | PartSort.PREFER:
                assert program.sequence
                play = SequenceEntry(program.sequence, self._outline, self.cited)
                if part.sort is PartSort.PREFER:
                    return play.preferences(has_tactic=bool(program.tactic))
                return play.round(part)
            case PartSort.TRIGGER:
                return self._trigger(part, title)
            case PartSort.CONSTRAINT:
                return self._constraint(part, title)
            case PartSort.HEADLINE | PartSort.EXAMPLE:
                return []
            case _:
                assert_never(part.sort)

    def _clock(self, clock: Clock) -> Text:
        reading = formula(context_for(clock.routine, self.cited), clock.routine.body)
        return concat(f"Time in {spoken(clock.plural)} is counted by ", reading, ".")

    def _changes(self, condition: Condition) -> Text:
        lines = {it.span: it for lines in condition.lines.values() for it in lines}
        told = [modification(context_for(it.operand, self.cited), it) for it in lines.values()]
        return concat("While it lasts, ", series(told), ".") if told else ""

    def _trigger(self, part: Part, title: Text) -> list[Block]:
        trigger = next((it for it in self._program.triggers if it.name == part.name), None)
        if trigger is None:
            return []
        is_described = bool(part.declaration.description)
        how_often = _how_often(trigger) if trigger.once or not is_described else ""
        test = "" if is_described else self._test(trigger)
        occasion = separated(", ", [how_often, self._moment(trigger), test])
        heading = spaced(title, occasion and concat(capital(occasion), ":"))
        return self._told(part, trigger.routine, heading)

    def _constraint(self, part: Part, title: Text) -> list[Block]:
        actions = self._bound(part) if self._brief else self._sharing(part)
        if not actions:
            return []
        applies = quiet(f"For {plain_series(spoken(it.name) for it in actions)}.")
        routine = next(it for it in actions[0].constraints if it.span == part.declaration.name.span)
        return [Paragraph(spaced(title, applies, self._requirement(routine, part)))]

    # Pieces of an entry

    def _told(
        self, part: Part, routine: Routine, heading: Text, css_class: str = ""
    ) -> list[Block]:
        description, steps = part.declaration.description, list[Bullet]()
        if not description:
            steps = instructions(context_for(routine, self.cited), routine.split_hook()[1])
        only_step = steps.pop().text if len(steps) == 1 and not steps[0].within else ""
        blocks: list[Block] = [Paragraph(spaced(heading, description, only_step), css_class)]
        if steps:
            blocks.append(Bullets(steps))
        elif description and not self._brief:
            blocks += self._asides(description, routine)
        if (usual := usual_of(routine)) and part.usual:
            if self._has_plumbing or not (description and self._outline.is_plumbing(part.usual)):
                blocks += self._told(part.usual, usual, strong("The usual rule:"), "usual")
        return blocks

    def _asides(self, description: str, routine: Routine) -> Iterator[Block]:
        own, helpers = self._descriptions.left_out(description, routine)
        context, by_label = context_for(routine, self.cited), defaultdict(list)
        for label, text in (aside(context, node) for node in own):
            by_label[label].append(text)
        by_label["See"] = [*map(context.cite, helpers)]
        for label, texts in by_label.items():
            if told := separated("; ", dict.fromkeys(texts)):
                end = "" if unstyled(told).endswith(("?”", ".”")) else "."
                yield Paragraph(concat(strong(f"{label}:"), " ", told, end), "needs")

    def _heading(self, part: Part, routine: Routine) -> Styled:
        """Its name, and what it is given if a player types that or the English refers to it."""
        has_need = routine.sort is Sort.ACTION or not part.declaration.description
        if not (has_need and (parameters := [*self._parameters(routine)])):
            return _title(part)
        separator = "; " if any("," in it for it in parameters) else ", "
        return spaced(strong(heading_for(part.name)), quiet(f"({separator.join(parameters)})"))

    def _parameters(self, routine: Routine) -> Iterator[str]:
        every = set(self._program.playable_kinds.values())
        for local, noun in nouns(routine.parameters).items():
            type_ = local.type
            if isinstance(type_, PieceOf) and not every <= set(type_.kind.family):
                kind = spoken(type_.kind.name)
                noun += "" if noun.endswith(kind) else f", {a(kind)}"
            elif isinstance(type_, Words) and not type_.name:
                noun += f": {plain_series(map(spoken, type_.words), 'or')}"
            if local.default:
                default = formula(context_for(local.default, []), local.default.body)
                noun += f", normally {unstyled(default)}"
            yield noun

    def _moment(self, trigger: Trigger) -> Text:
        match trigger.moment:
            case Moment.WHEN:
                return ""
            case Moment.BEFORE | Moment.AFTER:
                self.cited += trigger.on
                return spaced(
                    trigger.moment.value, series((term(it.name) for it in trigger.on), "or")
                )
            case Moment.START:
                return "as the battle opens"
            case Moment.EXPORT:
                return "between one battle and the next"
            case _:
                assert_never(trigger.moment)

    def _test(self, trigger: Trigger) -> Text:
        context = context_for(trigger.condition or trigger.routine, self.cited)
        if trigger.condition:
            with context.about(next(iter(trigger.condition.parameters), None)):
                return concat("when ", clause(context, trigger.condition.expression))
        test, _ = trigger.routine.split_hook()
        return concat("if ", clause(context, test)) if test else ""

    def _bound(self, constraint: Part) -> list[Routine]:
        actions, span = self._program.actions.values(), constraint.declaration.name.span
        return [it for it in actions if span in (c.span for c in it.constraints)]

    def _sharing(self, constraint: Part) -> list[Routine]:
        """The actions that refer to it by name, if it is worth telling once for them all."""
        bound = self._bound(constraint)
        return bound if len(bound) > 1 and constraint.declaration.description else []

    def _needs(self, own: Part, action: Routine) -> Iterator[Block]:
        """A house rule's requirement has a line of its own, to show how far its mark reaches.

        On a crib sheet, every constraint has an entry of its own.
        """
        if self._brief and own.declaration.description:
            return
        named: list[Text] = []
        told: list[Text] = []
        added: list[Text] = []
        for constraint in action.constraints:
            part = None if constraint.span == action.span else self._constraints[constraint.name]
            if part and self._brief:
                continue
            if part and self._sharing(part):
                named.append(term(part.name))
            elif part and (mark := self._outline.mark(part.spans)):
                added.append(spaced(self._requirement(constraint, part), mark))
            else:
                told.append(self._requirement(constraint, part))
        opening = concat(capital(separated(", ", named)), ".") if named else ""
        for text in (spaced(opening, *told, *self._usual_needs(action)), *added):
            if text:
                yield Paragraph(spaced(strong("Needs:"), text), "needs")

    def _usual_needs(self, action: Routine) -> Iterator[Text]:
        """An action that goes on to what it replaced is still held to what that requires."""
        for line in action.body:
            if isinstance(line, tree.Perform) and line.call.usual:
                usual = line.call.routine
                if opening := tuple(takewhile(lambda it: isinstance(it, tree.Require), usual.body)):
                    yield requirements(context_for(usual, self.cited), opening)
                yield from self._usual_needs(usual)

    def _requirement(self, constraint: Routine, part: Part | None) -> Text:
        text: Text = part.declaration.description if part else ""
        text = text or requirements(context_for(constraint, self.cited), constraint.body)
        if (usual := usual_of(constraint)) and part and part.usual:
            return spaced(text, "The usual rule:", self._requirement(usual, part.usual))
        return text


def _title(part: Part) -> Styled:
    return strong(heading_for(part.name) + ".")


def _how_often(trigger: Trigger) -> str:
    if trigger.routine.parameters and not trigger.on:
        each = f"for each {spoken(trigger.kind.name)}"
        return f"once {each}" if trigger.once else each
    return "once only" if trigger.once else ""
