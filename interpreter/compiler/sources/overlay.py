"""Lays house rules over a game, part by part. No layer's own nodes are changed."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

from .layers import Stack
from .report import MOST_SLIPS, Report
from pennon.grammar import nodes
from pennon.grammar.diagnostics import Code, Diagnostic, a
from pennon.grammar.matching import find
from pennon.grammar.nodes import PartSort, Verb
from pennon.grammar.source import Span


class Family(Enum):
    """Parts in one family cannot share a name, because they are used in the same places."""

    TYPE = auto()
    CLOCK = auto()
    CONDITION = auto()
    FORMULA = auto()
    PROCEDURE = auto()
    CONSTRAINT = auto()
    TRIGGER = auto()
    OUTCOME = auto()
    TACTIC = auto()
    HEADLINE = auto()
    EXAMPLE = auto()


FAMILIES = {
    PartSort.KIND: Family.TYPE,
    PartSort.RECORD: Family.TYPE,
    PartSort.WORDS: Family.TYPE,
    PartSort.CLOCK: Family.CLOCK,
    PartSort.CONDITION: Family.CONDITION,
    PartSort.DEFINE: Family.FORMULA,
    PartSort.TABLE: Family.FORMULA,
    PartSort.ACTION: Family.PROCEDURE,
    PartSort.STEP: Family.PROCEDURE,
    PartSort.CONSTRAINT: Family.CONSTRAINT,
    PartSort.TRIGGER: Family.TRIGGER,
    PartSort.OUTCOME: Family.OUTCOME,
    PartSort.TACTIC: Family.TACTIC,
    PartSort.HEADLINE: Family.HEADLINE,
    PartSort.EXAMPLE: Family.EXAMPLE,
}


@dataclass(frozen=True)
class Part:
    """A declaration in force, with the one it replaced and the extensions made to it."""

    declaration: nodes.Declaration
    usual: Part | None = None
    extensions: tuple[nodes.Declaration, ...] = ()

    @property
    def history(self) -> Iterator[Part]:
        """Itself, what it replaced, what that replaced, and so on."""
        part: Part | None = self
        while part:
            yield part
            part = part.usual

    @cached_property
    def name(self) -> str:
        return self.usual.name if self.usual else self.declaration.name.text

    @property
    def sort(self) -> PartSort:
        return self.declaration.sort

    @property
    def ahead_of(self) -> nodes.Name | None:
        """The trigger that this one goes before. A replacement keeps the original's place."""
        rules = (part.declaration for part in self.history)
        return next(
            (it.ahead_of for it in rules if isinstance(it, nodes.Rule) and it.ahead_of), None
        )

    @property
    def on(self) -> tuple[nodes.Name, ...]:
        """What a constraint or trigger hangs on: the latest list, and what has been added."""
        written = (part.declaration for part in self.history)
        listed = next((it.on for it in written if isinstance(it, nodes.Rule) and it.on), ())
        extensions = (it for it in self.declarations if it.verb == Verb.EXTEND)
        added = (name for it in extensions if isinstance(it, nodes.Rule) for name in it.on)
        return (*listed, *added)

    @property
    def declarations(self) -> list[nodes.Declaration]:
        """The texts that make up the part as it stands, oldest first."""
        newest_first: list[nodes.Declaration] = []
        for part in self.history:
            newest_first += [*reversed(part.extensions), part.declaration]
            if not (part.usual and calls_usual(part.declaration)):
                break
        return newest_first[::-1]

    @property
    def spans(self) -> list[Span]:
        return [declaration.span for declaration in self.declarations]


def calls_usual(node: nodes.Node) -> bool:
    return any(isinstance(n, nodes.Name) and n.text.lower() == "usual" for n in node.walk())


def sets_aside(change: nodes.Declaration | nodes.Field) -> bool:
    """Whether it plainly does without what others have made of the part, and alters no rule."""
    if isinstance(change, nodes.Field):
        return False
    is_no_rule = change.sort in (PartSort.TACTIC, PartSort.HEADLINE, PartSort.EXAMPLE)
    return is_no_rule or (change.sort, change.verb) == (PartSort.ACTION, Verb.REMOVE)


class Loss(NamedTuple):
    """What does not run: it was removed, or replaced with no call of `usual`."""

    lost: Sequence[nodes.Declaration | nodes.Field]
    cause: nodes.Declaration | nodes.Field


class Overlay:
    """The parts in force, by family and then in file order."""

    def __init__(self, stack: Stack, report: Report) -> None:
        self.report = report
        self.families: dict[Family, dict[str, Part]] = {family: {} for family in Family}
        self.removed: dict[str, nodes.Name] = {}
        self.losses: list[Loss] = []
        self._slips = 0
        self._stack = stack
        for layer in stack:
            for error in layer.file.errors:
                report.add(error)
            for declaration in layer.file.declarations:
                if self._slips < MOST_SLIPS:
                    self._lay(declaration)
        self.families[Family.TRIGGER] = self._in_firing_order(self.families[Family.TRIGGER])

    def of_sort(self, *sorts: PartSort) -> list[Part]:
        return [p for p in self.families[FAMILIES[sorts[0]]].values() if p.sort in sorts]

    def _lay(self, new: nodes.Declaration) -> None:
        family = self.families[FAMILIES[new.sort]]
        name, verb = new.name.text, new.verb
        old = find(family, name) if verb else family.get(name)
        built_in = new.sort == PartSort.KIND and name in ("battle", "side")
        if old is None and (not verb or (built_in and verb == Verb.EXTEND)):
            family[name] = Part(new)
        elif old is None:
            self._slips += 1
            what = new.sort if new.sort == name else f"{new.sort} `{name}`"
            known = [part.name for part in self.of_sort(new.sort)]
            self.report.unknown(f"there is no {what} to {verb}", new.name, known)
        elif not verb and new.sort == PartSort.EXAMPLE:
            family[f"{name} {new.span.place}"] = Part(new)
        elif not verb and new.sort == PartSort.CLOCK and self._overrules_game(new, old):
            family[name] = Part(new)
        elif not verb:
            what = a(old.sort) if old.sort == name else f"{a(old.sort)} `{name}`"
            self.report.already(what, new.name.span, old.declaration.name.span)
        elif old.sort != new.sort:
            title = f"`{name}` is {a(old.sort)}, not {a(new.sort)}"
            first = old.declaration.name.span
            self.report.clash(
                Code.CONFLICT,
                title,
                new.name.span,
                f"write `{verb} {old.sort}`",
                first,
                "declared here",
            )
        else:
            self._alter(family, old, new)

    def _alter(self, family: dict[str, Part], old: Part, new: nodes.Declaration) -> None:
        if new.verb == Verb.EXTEND:
            family[old.name] = replace(old, extensions=(*old.extensions, new))
            return
        if isinstance(new, nodes.Rule) and new.replaces_original:
            family[old.name] = self._with_original_replaced(old, new)
            return
        if not calls_usual(new):
            self.losses.append(Loss(old.declarations, new))
            for earlier in (old.declaration, *old.extensions):
                if earlier.verb:
                    self._discard(earlier, new)
        if new.verb == Verb.REPLACE:
            family[old.name] = Part(new, old)
        else:
            del family[old.name]
            if new.sort not in (PartSort.CLOCK, PartSort.CONDITION, PartSort.HEADLINE):
                self.removed[old.name] = new.name

    def _with_original_replaced(self, part: Part, new: nodes.Rule) -> Part:
        """It goes beneath each replacement that calls `usual`, so that they all still apply."""
        wrappers: list[Part] = []
        while part.usual and calls_usual(part.declaration):
            wrappers.append(part)
            part = part.usual
        original = part.declaration
        if not calls_usual(new):
            self.losses.append(Loss([original], new))
            if original.verb and not self.report.extends(new.span, original.span):
                self._discard(original, new)
        part = Part(new, part)
        for wrapper in reversed(wrappers):
            part = replace(wrapper, usual=part)
        return part

    def _discard(self, earlier: nodes.Declaration, new: nodes.Declaration) -> None:
        to_keep = ""
        if new.verb == Verb.REPLACE and (earlier.verb == Verb.EXTEND or calls_usual(earlier)):
            to_keep = "to keep both, put this file first"
            if new.sort in (PartSort.DEFINE, PartSort.ACTION, PartSort.STEP):
                to_keep = f"to keep both, write `replace original {new.sort}`"
        harmless = sets_aside(new) or new.span.one_line == earlier.span.one_line
        what = f"`{earlier.name.text}`"
        self.report.discarded(what, new.name.span, earlier.name.span, to_keep, harmless)

    def _overrules_game(self, new: nodes.Declaration, old: Part) -> bool:
        return old.declaration.span.source == self._stack[0].source != new.span.source

    def _in_firing_order(self, triggers: dict[str, Part]) -> dict[str, Part]:
        """File order, except that a trigger comes before the one that it is `ahead of`."""
        leaders: dict[str, list[str]] = {name: [] for name in triggers}
        for part in triggers.values():
            if (name := part.ahead_of) and (follower := find(triggers, name.text)):
                leaders[follower.name].append(part.name)
            elif name and name.text not in self.removed:
                self.report.unknown(f"there is no trigger `{name.text}`", name, triggers)
        ordered: dict[str, Part] = {}
        for first in triggers:
            trail = [first]
            while trail:
                if not leaders[trail[-1]]:
                    ordered.setdefault(trail[-1], triggers[trail[-1]])
                    trail.pop()
                elif (leader := leaders[trail[-1]].pop(0)) != first:
                    trail.append(leader)
                elif closing := triggers[leader].ahead_of:
                    title = f"this puts `{leader}` ahead of itself"
                    self.report.error(Code.CIRCULAR, title, closing.span, "take out one `ahead of`")
        return ordered


def removed_by(node: nodes.Node) -> Iterator[nodes.Name]:
    match node:
        case nodes.Declaration(verb=nodes.Verb.REMOVE) | nodes.Field(verb=nodes.Verb.REMOVE):
            yield node.name
        case nodes.WordLine(verb=nodes.Verb.REMOVE):
            yield from node.words
        case (
            nodes.Kind(members=inner)
            | nodes.Record(members=inner)
            | nodes.Words(lines=inner)
            | nodes.MoreWords(lines=inner)
        ):
            for member in inner:
                yield from removed_by(member)


def with_removals(diagnostics: list[Diagnostic], stack: Stack) -> Iterator[Diagnostic]:
    removals: dict[str, nodes.Name] = {}
    for layer in stack:
        for declaration in layer.file.declarations:
            for name in removed_by(declaration):
                removals.setdefault(name.text, name)
    for found in diagnostics:
        removal = removals.get(found.span.text) if found.span and not found.other else None
        if removal and removal.span != found.span and found.code is Code.UNKNOWN_NAME:
            hint = "`replace` or `remove` this too, or keep what it needs"
            there = "it is removed here"
            yield replace(found, hint=hint, other=removal.span, other_hint=there, suggestion="")
        else:
            yield found
