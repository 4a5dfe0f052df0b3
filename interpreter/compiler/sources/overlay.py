"""Lays house rules over a game, part by part. No layer's own nodes are changed."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, TypeVar

from .layers import Stack, declarations_in
from .report import MOST_SLIPS, Report
from pennon.grammar import nodes
from pennon.grammar.diagnostics import Code, Diagnostic, a
from pennon.grammar.matching import find
from pennon.grammar.nodes import PartSort, Verb
from pennon.grammar.source import Span

Written = TypeVar("Written", bound=nodes.Declaration)
MemberLine = tuple[nodes.Declaration, nodes.Member]

# Parts in one family cannot share a name, because they are used in the same places.
_FAMILIES = {sort: sort for sort in PartSort} | {
    PartSort.RECORD: PartSort.KIND,
    PartSort.WORDS: PartSort.KIND,
    PartSort.TABLE: PartSort.DEFINE,
    PartSort.STEP: PartSort.ACTION,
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
    def description(self) -> str:
        """A replacement with none of its own keeps the original's."""
        return next(filter(None, (it.declaration.description for it in self.history)), "")

    @property
    def rule(self) -> nodes.Rule:
        assert isinstance(self.declaration, nodes.Rule)
        return self.declaration

    def texts(self, sort: type[Written]) -> list[Written]:
        """The declaration, and then its extensions, as the sort of node that they are."""
        return [it for it in (self.declaration, *self.extensions) if isinstance(it, sort)]

    @property
    def members(self) -> list[MemberLine]:
        """Each line of a kind or record and of its extensions, with the text that holds it."""
        return [(it, line) for it in self.texts(nodes.Declaration) for line in members_of(it)]

    @property
    def ahead_of(self) -> nodes.Name | None:
        """The trigger that this one goes before. A replacement keeps the original's place."""
        return next((it.rule.ahead_of for it in self.history if it.rule.ahead_of), None)

    @property
    def on(self) -> tuple[nodes.Name, ...]:
        """What a constraint or trigger hangs on: the latest list, and what has been added."""
        listed = next((it.rule.on for it in self.history if it.rule.on), ())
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


def members_of(part: nodes.Node) -> tuple[nodes.Member, ...]:
    return part.members if isinstance(part, nodes.Kind | nodes.Record) else ()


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
        self.families: dict[PartSort, dict[str, Part]] = {it: {} for it in _FAMILIES.values()}
        self.removed: dict[str, nodes.Name] = {}
        self.losses: list[Loss] = []
        self._slips = 0
        for layer in stack:
            for error in layer.file.errors:
                report.add(error)
            for declaration in layer.file.declarations:
                if self._slips < MOST_SLIPS:
                    self._lay(declaration)
        self.families[PartSort.TRIGGER] = self._in_firing_order(self.families[PartSort.TRIGGER])

    def of_sort(self, *sorts: PartSort) -> list[Part]:
        return [p for p in self.families[_FAMILIES[sorts[0]]].values() if p.sort in sorts]

    def _lay(self, new: nodes.Declaration) -> None:
        family = self.families[_FAMILIES[new.sort]]
        name, verb = new.name.text, new.verb
        if new.sort == PartSort.PREFER:
            self._lay_preference(family, new)
            return
        old = find(family, name) if verb else family.get(name)
        is_place = name == "place" and bool(self.families[PartSort.BOARD])
        built_in = new.sort == PartSort.KIND and (name in ("battle", "side") or is_place)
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
            hint, first = f"write `{verb} {old.sort}`", old.declaration.name.span
            self.report.clash(Code.CONFLICT, title, new.name.span, hint, first, "declared here")
        else:
            self._alter(family, old, new)

    def _lay_preference(self, family: dict[str, Part], new: nodes.Declaration) -> None:
        """An action may have several, which `replace` and `remove` take away together."""
        action = new.name.text
        older = [key for key, it in family.items() if it.name.casefold() == action.casefold()]
        if new.verb and not older:
            known = [it.name for it in family.values()]
            self.report.unknown(f"there is no `prefer {action}` to {new.verb}", new.name, known)
        for key in older if new.verb else ():
            del family[key]
        if new.verb != Verb.REMOVE:
            family[f"{action} {new.span.place}"] = Part(new)

    def _alter(self, family: dict[str, Part], old: Part, new: nodes.Declaration) -> None:
        if new.verb == Verb.EXTEND:
            family[old.name] = replace(old, extensions=(*old.extensions, new))
            return
        if isinstance(new, nodes.Rule) and new.replaces_original:
            family[old.name] = self._with_original_replaced(old, new)
            return
        if not calls_usual(new):
            self.losses.append(Loss(old.declarations, new))
            for earlier in old.texts(nodes.Declaration):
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
        return old.declaration.span.source == self.report.stack[0].source != new.span.source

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


def removed_names(parts: Iterable[nodes.Declaration]) -> Iterator[nodes.Name]:
    """The parts, fields and words that they take away."""
    for part in parts:
        for node in [part] if isinstance(part, nodes.Rule | nodes.Table) else part.walk():
            match node:
                case nodes.Declaration(verb=Verb.REMOVE) | nodes.Field(verb=Verb.REMOVE):
                    yield node.name
                case nodes.WordLine(verb=Verb.REMOVE):
                    yield from node.words


def with_removals(diagnostics: list[Diagnostic], stack: Stack) -> Iterator[Diagnostic]:
    """When rules use something that a house rule has removed, the error shows the removal too."""
    removed = list(removed_names(declarations_in(stack))) if diagnostics else []
    removals = {name.text: name for name in reversed(removed)}
    for found in diagnostics:
        removal = removals.get(found.span.text) if found.span and not found.other else None
        if removal and removal.span != found.span and found.code is Code.UNKNOWN_NAME:
            hint = "`replace` or `remove` this too, or keep what it needs"
            there = "it is removed here"
            yield replace(found, hint=hint, other=removal.span, other_hint=there, suggestion="")
        else:
            yield found
