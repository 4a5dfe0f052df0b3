"""Builds the kinds and word sets, with inheritance and house rules applied."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple, assert_never

from ...grammar import limits, nodes
from ...grammar.diagnostics import Code, a
from ...grammar.matching import find
from ...grammar.nodes import PartSort, Role, Verb
from ..program import types
from ..program.declarations import Field, Kind, Program
from ..program.types import BROKEN, PieceOf, Words, describe
from ..sources.overlay import Overlay, Part, calls_usual
from ..sources.report import Report
from .type_names import check_name, register, resolve, with_words

_BUILT_IN_FIELDS = ("name", "side")


@dataclass(frozen=True)
class Member:
    """A field as it was written, with the derived field that its `usual` would call."""

    field: Field
    syntax: nodes.Field | None
    usual: Member | None = None


class KindLines(NamedTuple):
    """The lines of all the kinds that hold formulas, which are yet to be checked."""

    members: list[Member]
    requires: list[tuple[Kind, nodes.Require]]
    warns: list[tuple[Kind, nodes.Warn]]


def lines_of(part: Part) -> Iterator[tuple[nodes.Kind, nodes.Member]]:
    """Each line of a kind and of its extensions, with the declaration that holds it."""
    for declaration in (part.declaration, *part.extensions):
        assert isinstance(declaration, nodes.Kind)
        for line in declaration.members:
            yield declaration, line


def adds_columns(declaration: nodes.Kind, show: nodes.Show) -> bool:
    """Whether it keeps the columns so far, or starts afresh."""
    return (show.verb or declaration.verb) == Verb.EXTEND


def declare_word_sets(program: Program, overlay: Overlay, report: Report) -> None:
    for part in overlay.of_sort(PartSort.WORDS):
        words = Words((), part.name)
        for declaration in (part.declaration, *part.extensions):
            assert isinstance(declaration, nodes.Words)
            words = with_words(words, declaration.lines, report)
        program.word_sets[part.name] = register(program, words)


def declare_kinds(program: Program, overlay: Overlay, report: Report) -> KindLines:
    parts = {_declare(program, part, report): part for part in overlay.of_sort(PartSort.KIND)}
    for kind, part in parts.items():
        if kind not in (program.battle, program.side):
            kind.parent = _parent(program, kind, part, report) or program.piece
            kind.parent.children.append(kind)
    lines = KindLines([], [], [])
    members: dict[Kind, dict[str, Member]] = {}
    for kind in program.all_kinds:
        inherited = members[kind.parent] if kind.parent else _built_in_members(program, kind)
        members[kind] = _Filling(program, kind, inherited, report).fill(parts.get(kind), lines)
        lines.members.extend(it for it in members[kind].values() if it.field.owner is kind)
    for kind in (program.battle, program.side, program.piece):
        program.kinds.setdefault(kind.name, kind)
    playable = (kind for kind in parts if kind.parent and not kind.abstract)
    program.main = program.main or next(playable, None)
    return lines


def _declare(program: Program, part: Part, report: Report) -> Kind:
    declaration = part.declaration
    assert isinstance(declaration, nodes.Kind)
    built_in = {"battle": program.battle, "side": program.side}.get(part.name)
    kind = built_in or Kind(part.name, declaration.name.span)
    kind.span, kind.description = declaration.name.span, declaration.description
    if built_in and (declaration.role or declaration.parent):
        title = f"`{part.name}` is built in, and can only take fields"
        report.error(Code.CONFLICT, title, kind.span)
    elif declaration.role == Role.ABSTRACT:
        kind.abstract = True
    elif declaration.role == Role.MAIN:
        if program.main and program.main.span.source == kind.span.source:
            title = "only one kind can be the main one"
            report.clash(Code.DUPLICATE, title, kind.span, "", program.main.span, "this one is too")
        program.main = kind
    program.kinds[part.name] = kind
    return kind


def _parent(program: Program, kind: Kind, part: Part, report: Report) -> Kind | None:
    """The parent that it names, if it can have it."""
    assert isinstance(part.declaration, nodes.Kind)
    if not (name := part.declaration.parent):
        return None
    named = find({"piece": program.piece, **program.kinds}, name.text)
    if named is None:
        report.unknown(f"there is no kind `{name.text}`", name, program.kinds)
    elif named.is_a(kind):
        hint = "" if named is kind else f"`{named.name}` is already a sort of `{kind.name}`"
        report.error(Code.CIRCULAR, f"{a(kind.name)} cannot be a sort of itself", name.span, hint)
    elif named in (program.battle, program.side):
        report.error(Code.WRONG_TYPE, f"a piece cannot be a sort of {named.name}", name.span)
    elif len(named.lineage) + _height(kind) > limits.KIND_DEPTH:
        title = f"this is past the limit of {limits.KIND_DEPTH} kinds deep"
        report.error(Code.LIMIT, title, name.span)
    else:
        return named
    return None


def _height(kind: Kind) -> int:
    return 1 + max(map(_height, kind.children), default=0)


def _built_in_members(program: Program, kind: Kind) -> dict[str, Member]:
    fields = [Field("name", kind.span, kind, declared=types.TEXT)]
    if kind is program.piece:
        fields.append(Field("side", kind.span, kind, declared=PieceOf(program.side)))
    return {field.name: Member(field, None) for field in fields}


class _Filling:
    """Lays one kind's lines, in order, over what it inherits."""

    def __init__(
        self, program: Program, kind: Kind, inherited: dict[str, Member], report: Report
    ) -> None:
        self.program, self.kind, self.report = program, kind, report
        self.members = dict(inherited)
        self.removed: set[str] = set()

    def fill(self, part: Part | None, lines: KindLines) -> dict[str, Member]:
        kind = self.kind
        shown = [nodes.Name(kind.span, name) for name in kind.parent.shown] if kind.parent else []
        for declaration, line in lines_of(part) if part else ():
            match line:
                case nodes.Field():
                    self._lay_field(line)
                case nodes.MoreWords():
                    self._extend_field(line)
                case nodes.Require():
                    lines.requires.append((kind, line))
                case nodes.Warn():
                    lines.warns.append((kind, line))
                case nodes.Show():
                    kept = shown if adds_columns(declaration, line) else []
                    shown = [*kept, *line.names]
                case _:
                    assert_never(line)
        kind.fields = {name: member.field for name, member in self.members.items()}
        self._show(shown)
        return self.members

    def _show(self, names: list[nodes.Name]) -> None:
        kind, gone = self.kind, self.removed - self.members.keys()
        for name in names:
            if name.text in gone:
                continue
            field = find(kind.fields, name.text)
            if field is None:
                self.report.unknown(f"{a(kind.name)} has no `{name.text}`", name, kind.fields)
            elif field.name not in kind.shown and not field.built_in:
                kind.shown.append(field.name)

    def _existing(self, name: nodes.Name, verb: Verb) -> Member | None:
        old = find(self.members, name.text)
        if old is None:
            title = f"{a(self.kind.name)} has no `{name.text}` to {verb}"
            self.report.unknown(title, name, self.members)
        return old

    def _lay_field(self, syntax: nodes.Field) -> None:
        name, report = syntax.name, self.report
        check_name(name, report)
        if syntax.verb == Verb.REMOVE:
            self.removed.add(name.text)
        if name.text in _BUILT_IN_FIELDS:
            title = f"`{name.text}` is built in"
            report.error(Code.CONFLICT, title, name.span, "choose another name")
        elif syntax.verb:
            if old := self._existing(name, syntax.verb):
                self._alter_field(old, syntax)
        elif old := self.members.get(name.text):
            what = f"a field `{name.text}` in {a(self.kind.name)}"
            report.already(what, name.span, old.field.span)
        else:
            self.members[name.text] = Member(self._field(name.text, syntax), syntax)

    def _field(self, name: str, syntax: nodes.Field) -> Field:
        derived = syntax.formula is not None
        declared = resolve(syntax.type, self.program, self.report) if syntax.type else BROKEN
        return Field(name, syntax.name.span, self.kind, derived, declared, None, syntax.description)

    def _alter_field(self, old: Member, syntax: nodes.Field) -> None:
        kind, name = self.kind, syntax.name
        inherited = kind.parent.fields.get(old.field.name) if kind.parent else None
        if old.field.owner is kind and old.syntax and old.syntax.verb and not calls_usual(syntax):
            self.report.discarded(f"`{name.text}`", name.span, old.field.span)
        if syntax.verb != Verb.REMOVE:
            field = self._field(old.field.name, syntax)
            field.description = field.description or old.field.description
            if not inherited or self._can_stand_in(field, inherited):
                self.members[field.name] = Member(field, syntax, old if old.field.derived else None)
        elif inherited:
            title = f"{a(kind.name)} cannot do without `{name.text}`"
            hint = f"remove it from `{inherited.owner.name}`, which it comes from"
            self.report.error(Code.CONFLICT, title, name.span, hint)
        else:
            del self.members[old.field.name]

    def _can_stand_in(self, field: Field, inherited: Field) -> bool:
        if field.derived != inherited.derived:
            was = "derived" if inherited.derived else "stored"
        elif field.derived or types.fits(field.declared, inherited.declared):
            return True
        else:
            was = describe(inherited.declared)
        title = f"`{field.name}` is {was} in {a(inherited.owner.name)}, so it must be here too"
        there = "it is declared here"
        self.report.clash(Code.WRONG_TYPE, title, field.span, "", inherited.span, there)
        return False

    def _extend_field(self, more: nodes.MoreWords) -> None:
        old = self._existing(more.name, Verb.EXTEND)
        if old is None or (old.field.declared == BROKEN and not old.field.derived):
            return
        words, name = old.field.declared, more.name
        if not isinstance(words, Words):
            title = f"`{name.text}` is not a choice of words"
            self.report.error(Code.WRONG_TYPE, title, name.span, "use `replace`")
        elif words.name:
            title = f"the words of `{name.text}` are a named set"
            hint = f"write `extend words {words.name}: ...` outside the kind"
            self.report.error(Code.MISPLACED, title, name.span, hint)
        else:
            words = register(self.program, with_words(words, more.lines, self.report))
            field = replace(old.field, declared=words, owner=self.kind)
            self.members[field.name] = replace(old, field=field)
            self._widen_in_ancestors(field)

    def _widen_in_ancestors(self, field: Field) -> None:
        """What a piece may hold, anything that reads it as its parent's kind may meet."""
        for ancestor in self.kind.lineage[1:]:
            theirs = ancestor.fields.get(field.name)
            if theirs and (wider := types.join(theirs.declared, field.declared)):
                theirs.declared = (
                    wider._replace(declared=True) if isinstance(wider, Words) else wider
                )
