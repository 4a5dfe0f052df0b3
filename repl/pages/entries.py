"""The rulebook's entry for each part.

The author's description is preferred. A body is put into English only where there is none, or
where the description leaves out dice that a player would have to roll.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import takewhile

from ...grammar.diagnostics import a
from ...interpreter.program.declarations import Program, Routine, Trigger
from ...interpreter.program.types import PieceOf, Words
from ...interpreter.sources.overlay import Part
from .descriptions import Descriptions
from .document import (
    Block,
    Bullets,
    Group,
    Item,
    Paragraph,
    capital,
    heading_for,
    joined,
    quiet,
    runs,
    series,
    spoken,
    strong,
    term,
)
from .kinds import KindEntry, choices
from .lookups import lookup_table
from .naming import nouns
from .outline import Outline
from .sentences import Sentences

ACTION_SIGN = "►"

_OCCASIONS = {"start": "as the battle opens", "export": "between one battle and the next"}


class Entries:
    """`cited` gathers every rule that an entry has named, and that a reader will look for."""

    def __init__(self, program: Program, outline: Outline) -> None:
        self.program, self.outline = program, outline
        self.cited: list[Routine] = []
        self._descriptions = Descriptions(program)
        self._constraints = {it.name: it for it in program.parts if it.sort == "constraint"}

    def entry(self, part: Part) -> Group:
        mark = self.outline.mark(part.spans)
        wholly = self.outline.is_house(part.declaration.span)
        blocks = getattr(self, f"_{part.sort}")(part, mark)
        return Group("house" if wholly else "rule", blocks)

    def _kind(self, part: Part, mark: str) -> list[Block]:
        entry = KindEntry(self.program.kinds[part.name], part, self.outline)
        blocks = entry.blocks()
        self.cited += entry.cited
        return blocks

    def _words(self, part: Part, mark: str) -> list[Block]:
        words = choices(self.program.word_sets[part.name])
        return [Paragraph(joined(_title(part), mark, part.declaration.description, words))]

    def _table(self, part: Part, mark: str) -> list[Block]:
        opening = Paragraph(joined(_title(part), mark, part.declaration.description))
        return [opening, lookup_table(self.program.tables[part.name], self.outline)]

    def _action(self, part: Part, mark: str) -> list[Block]:
        action = self.program.procedures[part.name]
        heading = f"{ACTION_SIGN} {self._heading(part, action)}"
        opening, *rest = self._told(part, action, heading, mark)
        return [opening, *self._needs(action), *rest]

    def _step(self, part: Part, mark: str) -> list[Block]:
        routines = self.program.defines if part.sort == "define" else self.program.procedures
        routine = routines[part.name]
        return self._told(part, routine, self._heading(part, routine), mark)

    _define = _step

    def _outcome(self, part: Part, mark: str) -> list[Block]:
        assert self.program.outcome
        return self._told(part, self.program.outcome, _title(part), mark)

    def _tactic(self, part: Part, mark: str) -> list[Block]:
        """Players need not follow it, so it is never spelt out."""
        description = part.declaration.description
        return [Paragraph(joined(_title(part), mark, description))] if description else []

    def _trigger(self, part: Part, mark: str) -> list[Block]:
        trigger = next((it for it in self.program.triggers if it.name == part.name), None)
        if trigger is None:
            return []
        return self._told(
            part, trigger.routine, joined(_title(part), mark, self._when(trigger)), ""
        )

    def _constraint(self, part: Part, mark: str) -> list[Block]:
        if not (actions := self._sharing(part)):
            return []
        applies = quiet(f"For {series(spoken(it.name) for it in actions)}.")
        return [Paragraph(joined(_title(part), mark, applies, part.declaration.description))]

    # Pieces of an entry

    def _told(self, part: Part, routine: Routine, heading: str, mark: str) -> list[Block]:
        # Not `routine.description`: a replacement inherits that, and it may no longer be true.
        description, steps = part.declaration.description, list[Item]()
        if not self._descriptions.is_enough(description, routine):
            sentences = Sentences(routine)
            steps = sentences.steps(routine.split_hook()[1])
            self.cited += sentences.cited
        if len(steps) == 1 and not steps[0].within:
            description = joined(description, steps.pop().text)
        blocks: list[Block] = [Paragraph(joined(heading, mark, description))]
        blocks += [Bullets(steps)] if steps else []
        usual = next((op.ref for op in routine.walk() if op.code == "usual"), None)
        if usual and part.usual:
            first, *rest = self._told(part.usual, usual, strong("The usual rule:"), "")
            assert isinstance(first, Paragraph)
            blocks += [Paragraph(first.text, "usual"), *rest]
        return blocks

    def _heading(self, part: Part, routine: Routine) -> str:
        """Its name, and what it is given if a player types that or the English refers to it."""
        description = part.declaration.description
        if routine.sort != "action" and self._descriptions.is_enough(description, routine):
            return _title(part)
        parameters = [*self._parameters(routine)]
        given = ("; " if any("," in it for it in parameters) else ", ").join(parameters)
        return (
            joined(strong(heading_for(part.name)), quiet(f"({given})")) if given else _title(part)
        )

    def _parameters(self, routine: Routine) -> Iterator[str]:
        every = set(self.program.playable_kinds.values())
        for local, noun in nouns(routine.parameters).items():
            type_ = local.type
            if isinstance(type_, PieceOf) and not every <= set(type_.kind.family):
                kind = spoken(type_.kind.name)
                noun += "" if noun.endswith(kind) else f", {a(kind)}"
            elif isinstance(type_, Words) and not type_.name:
                noun += f": {series(map(spoken, type_.words), 'or')}"
            if local.default:
                default = "".join(run.text for run in runs(Sentences(local.default).formula()))
                noun += f", normally {default}"
            yield noun

    def _when(self, trigger: Trigger) -> str:
        watched = bool(trigger.routine.parameters) and not trigger.on
        each = f"for each {spoken(trigger.kind.name)}" if watched else ""
        often = joined("once" if trigger.once else "", each or "only" * trigger.once)
        sentences = Sentences(trigger.condition or trigger.routine)
        if trigger.condition:
            with sentences.names.about(next(iter(trigger.condition.parameters), None)):
                moment = f"when {sentences.test(trigger.condition.expression)}"
        else:
            hooked = series(map(sentences.cite, trigger.on), "or")
            moment = f"{trigger.moment} {hooked}" if hooked else _OCCASIONS[trigger.moment]
            if test := trigger.routine.split_hook()[0]:
                moment += f", if {sentences.test(test)}"
        self.cited += sentences.cited
        return capital(", ".join(filter(None, (often, moment)))) + ":"

    def _sharing(self, constraint: Part) -> list[Routine]:
        """The actions that refer to it by name, if it is worth telling once for them all."""
        span = constraint.declaration.name.span
        actions = self.program.actions.values()
        bound = [it for it in actions if any(c.span == span for c in it.constraints)]
        described = constraint.declaration.description and not constraint.usual
        return bound if len(bound) > 1 and described else []

    def _needs(self, action: Routine) -> Iterator[Block]:
        """A house rule's requirement has a line of its own, to show how far its mark reaches."""
        named: list[str] = []
        told: list[str] = []
        added: list[str] = []
        for constraint in action.constraints:
            part = None if constraint.span == action.span else self._constraints[constraint.name]
            if part and self._sharing(part):
                named.append(term(part.name))
            elif part and (mark := self.outline.mark(part.spans)):
                added.append(joined(self._requirement(constraint, part), mark))
            else:
                told.append(self._requirement(constraint, part))
        opening = capital(", ".join(named)) + "." if named else ""
        for text in filter(None, (joined(opening, *told, *self._usual_needs(action)), *added)):
            yield Paragraph(joined(strong("Needs:"), text), "needs")

    def _usual_needs(self, action: Routine) -> Iterator[str]:
        """An action that goes on to what it replaced is still held to what that requires."""
        for op in action.body:
            if op.code == "do" and op.args[0].code == "usual":
                usual: Routine = op.args[0].ref
                if opening := [*takewhile(lambda it: it.code == "require", usual.body)]:
                    sentences = Sentences(usual)
                    yield sentences.requirements(opening)
                    self.cited += sentences.cited
                yield from self._usual_needs(usual)

    def _requirement(self, constraint: Routine, part: Part | None) -> str:
        if not (text := part.declaration.description if part else ""):
            sentences = Sentences(constraint)
            text = sentences.requirements(constraint.body)
            self.cited += sentences.cited
        usual = next((op.ref for op in constraint.walk() if op.code == "usual"), None)
        if usual and part and part.usual:
            text += f" The usual rule: {self._requirement(usual, part.usual)}"
        return text


def _title(part: Part) -> str:
    return strong(heading_for(part.name) + ".")
