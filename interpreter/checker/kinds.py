"""Builds the kinds and word sets, with inheritance and house rules applied."""

from __future__ import annotations

from dataclasses import dataclass, replace

from ...grammar import limits, nodes
from ...grammar.diagnostics import a
from ...grammar.matching import find
from ..program import types
from ..program.declarations import Field, Kind, Program
from ..program.types import BROKEN, ListOf, PieceOf, Type, Words, describe
from ..sources.overlay import Overlay, Part, calls_usual
from ..sources.report import Report

_BASIC = {"number": types.NUMBER, "text": types.TEXT, "dice": types.DICE}
_FOREIGN_TYPES = {
    "int": "whole number", "integer": "whole number", "float": "number", "decimal": "number",
    "bool": "yes or no", "boolean": "yes or no", "flag": "yes or no",
    "str": "text", "string": "text", "word": "one of ...", "list": "list of ...",
}  # fmt: skip
_BUILT_IN_FIELDS = ("name", "side")


@dataclass(frozen=True)
class Member:
    """A field as it was written, with the derived field that its `usual` would call."""

    field: Field
    syntax: nodes.Field | None
    usual: Member | None = None


class KindChecker:
    """Leaves `members` and `requires` for the caller, which checks their formulas."""

    def __init__(self, program: Program, overlay: Overlay, report: Report) -> None:
        self.program, self.overlay, self.report = program, overlay, report
        self.members: dict[Kind, dict[str, Member]] = {}
        self.requires: list[tuple[Kind, nodes.Require]] = []
        self.warns: list[tuple[Kind, nodes.Warn]] = []

    def check(self) -> None:
        program = self.program
        for part in self.overlay.of_sort("words"):
            words = Words((), part.name)
            for declaration in (part.declaration, *part.extensions):
                assert isinstance(declaration, nodes.Words)
                words = self._with_words(words, declaration.lines)
            program.word_sets[part.name] = self._register(words)
        parts = {self._declare(part): part for part in self.overlay.of_sort("kind")}
        for kind, part in parts.items():
            self._adopt(kind, part)
        for kind in program.all_kinds:
            self._fill(kind, parts.get(kind))
        for name, kind in (
            ("battle", program.battle),
            ("side", program.side),
            ("piece", program.piece),
        ):
            program.kinds.setdefault(name, kind)
        program.main = program.main or next(
            (k for k in parts if k in program.piece.family and not k.abstract), None
        )

    def _declare(self, part: Part) -> Kind:
        declaration, program = part.declaration, self.program
        assert isinstance(declaration, nodes.Kind)
        built_in = {"battle": program.battle, "side": program.side}.get(part.name)
        kind = built_in or Kind(part.name, declaration.name.span)
        kind.span, kind.description = declaration.name.span, declaration.description
        if built_in and (declaration.role or declaration.parent):
            self.report.error(f"`{part.name}` is built in, and can only take fields", kind.span)
        elif declaration.role == "abstract":
            kind.abstract = True
        elif declaration.role == "main":
            if program.main and program.main.span.source == kind.span.source:
                title = "only one kind can be the main one"
                self.report.clash(title, kind.span, "", program.main.span, "this one is too")
            program.main = kind
        program.kinds[part.name] = kind
        return kind

    def _adopt(self, kind: Kind, part: Part) -> None:
        program, parent = self.program, self.program.piece
        assert isinstance(part.declaration, nodes.Kind)
        if kind in (program.battle, program.side):
            return
        if name := part.declaration.parent:
            named = find({"piece": parent, **program.kinds}, name.text)
            if named is None:
                self.report.unknown(f"there is no kind `{name.text}`", name, program.kinds)
            elif named.is_a(kind):
                hint = f"`{named.name}` is already a sort of `{kind.name}`" * (named is not kind)
                self.report.error(f"{a(kind.name)} cannot be a sort of itself", name.span, hint)
            elif named in (program.battle, program.side):
                self.report.error(f"a piece cannot be a sort of {named.name}", name.span)
            elif len(named.lineage) + _height(kind) > limits.KIND_DEPTH:
                self.report.error(
                    f"this is past the limit of {limits.KIND_DEPTH} kinds deep", name.span
                )
            else:
                parent = named
        kind.parent = parent
        parent.children.append(kind)

    def _fill(self, kind: Kind, part: Part | None) -> None:
        if kind.parent:
            members, kind.shown = dict(self.members[kind.parent]), list(kind.parent.shown)
        else:
            members = {"name": Member(Field("name", kind.span, kind, declared=types.TEXT), None)}
            if kind is self.program.piece:
                side = Field("side", kind.span, kind, declared=PieceOf(self.program.side))
                members["side"] = Member(side, None)
        self.members[kind] = members
        shown = [nodes.Name(kind.span, name) for name in kind.shown]
        removed: set[str] = set()
        for declaration in (part.declaration, *part.extensions) if part else ():
            assert isinstance(declaration, nodes.Kind)
            for member in declaration.members:
                match member:
                    case nodes.Field():
                        self._lay_field(kind, member)
                        removed |= {member.name.text} if member.verb == "remove" else set()
                    case nodes.MoreWords():
                        self._extend_field(kind, member)
                    case nodes.Require():
                        self.requires.append((kind, member))
                    case nodes.Warn():
                        self.warns.append((kind, member))
                    case nodes.Show():
                        adds = member.verb == "extend" or (
                            declaration.verb == "extend" and not member.verb
                        )
                        shown = [*shown, *member.names] if adds else list(member.names)
        kind.fields = {name: member.field for name, member in members.items()}
        self._show(kind, [name for name in shown if name.text not in removed - set(members)])

    def _show(self, kind: Kind, names: list[nodes.Name]) -> None:
        kind.shown = []
        for name in names:
            field = find(kind.fields, name.text)
            if field is None:
                self.report.unknown(f"{a(kind.name)} has no `{name.text}`", name, kind.fields)
            elif field.name not in kind.shown and not field.built_in:
                kind.shown.append(field.name)

    def _existing(self, kind: Kind, name: nodes.Name, verb: str) -> Member | None:
        old = find(self.members[kind], name.text)
        if old is None:
            title = f"{a(kind.name)} has no `{name.text}` to {verb}"
            self.report.unknown(title, name, self.members[kind])
        return old

    def _lay_field(self, kind: Kind, syntax: nodes.Field) -> None:
        members, name, report = self.members[kind], syntax.name, self.report
        check_name(name, report)
        if name.text in _BUILT_IN_FIELDS:
            report.error(f"`{name.text}` is built in", name.span, "choose another name")
            return
        old = self._existing(kind, name, syntax.verb) if syntax.verb else members.get(name.text)
        if syntax.verb and old is None:
            return
        if old and not syntax.verb:
            report.already(f"a field `{name.text}` in {a(kind.name)}", name.span, old.field.span)
            return
        inherited = self._inherited(kind, old.field.name) if old else None
        if (
            old
            and old.field.owner is kind
            and old.syntax
            and old.syntax.verb
            and not calls_usual(syntax)
        ):
            report.discarded(f"`{name.text}`", name.span, old.field.span)
        if old and syntax.verb == "remove":
            if inherited:
                hint = f"remove it from `{inherited.owner.name}`, which it comes from"
                report.error(f"{a(kind.name)} cannot do without `{name.text}`", name.span, hint)
            else:
                del members[old.field.name]
            return
        field = Field(
            old.field.name if old else name.text, name.span, kind, syntax.formula is not None
        )
        field.description = syntax.description or (old.field.description if old else "")
        field.declared = self.resolve(syntax.type) if syntax.type else BROKEN
        if not inherited or self._can_stand_in(field, inherited):
            members[field.name] = Member(field, syntax, old if old and old.field.derived else None)

    def _inherited(self, kind: Kind, name: str) -> Field | None:
        return kind.parent.fields.get(name) if kind.parent else None

    def _can_stand_in(self, field: Field, inherited: Field) -> bool:
        mine, theirs = field.declared, inherited.declared
        if field.derived != inherited.derived:
            was = "derived" if inherited.derived else "stored"
        elif field.derived or types.fits(mine, theirs):
            return True
        else:
            was = describe(theirs)
        title = f"`{field.name}` is {was} in {a(inherited.owner.name)}, so it must be here too"
        self.report.clash(title, field.span, "", inherited.span, "it is declared here")
        return False

    def _extend_field(self, kind: Kind, more: nodes.MoreWords) -> None:
        old = self._existing(kind, more.name, "extend")
        if old is None or (old.field.declared == BROKEN and not old.field.derived):
            return
        words, name = old.field.declared, more.name
        if not isinstance(words, Words):
            self.report.error(f"`{name.text}` is not a choice of words", name.span, "use `replace`")
        elif words.name:
            hint = f"write `extend words {words.name}: ...` outside the kind"
            self.report.error(f"the words of `{name.text}` are a named set", name.span, hint)
        else:
            words = self._register(self._with_words(words, more.lines))
            self.members[kind][old.field.name] = replace(
                old, field=replace(old.field, declared=words, owner=kind)
            )
            # What a piece may hold, anything that reads it as its parent's kind may meet.
            for ancestor in kind.lineage[1:]:
                field = ancestor.fields.get(old.field.name)
                if field and (wider := types.join(field.declared, words)):
                    field.declared = (
                        wider._replace(declared=True) if isinstance(wider, Words) else wider
                    )

    def _with_words(self, start: Words, lines: tuple[nodes.WordLine, ...]) -> Words:
        words = dict(zip(start.words, start.words, strict=True))
        for line in lines:
            for word in line.words:
                old = find(words, word.text) if line.verb else words.get(word.text)
                if line.verb and old:
                    del words[old]
                elif line.verb:
                    self.report.unknown(f"there is no word `{word.text}` to remove", word, words)
                elif old:
                    title = f"the word `{word.text}` is there already"
                    self.report.error(title, word.span, "take this one out")
                else:
                    words[word.text] = word.text
        if lines and not words:
            self.report.error("this leaves no words at all", lines[-1].span)
            return start
        return start._replace(words=tuple(words))

    def _register(self, words: Words) -> Words:
        register(self.program, words)
        return words

    def resolve(self, syntax: nodes.TypeName) -> Type:
        program = self.program
        match syntax.form:
            case "whole":
                return types.WHOLE
            case "yes or no":
                return types.TRUTH
            case "one of":
                line = nodes.WordLine(syntax.span, "", syntax.names)
                return self._register(self._with_words(Words(()), (line,)))
            case "list":
                assert syntax.item
                return limited_list(self.resolve(syntax.item), syntax, self.report)
        name, optional = syntax.names[0], syntax.form == "optional"
        built_in = {"battle": program.battle, "side": program.side, "piece": program.piece}
        if kind := find(program.kinds, name.text) or find(built_in, name.text):
            return PieceOf(kind, optional)
        type_ = find(program.word_sets, name.text) or find(_BASIC, name.text)
        if type_ and optional:
            self.report.error(
                "only a piece can be optional", syntax.span, "give it a default instead"
            )
        elif type_ is None:
            known = [*_BASIC, "whole number", "yes or no", *program.kinds, *program.word_sets]
            title = f"there is no type or kind `{name.text}`"
            if ours := _FOREIGN_TYPES.get(name.text.lower()):
                self.report.error(title, name.span, f"write `{ours}`")
            else:
                self.report.unknown(title, name, known)
        return type_ if type_ and not optional else BROKEN


def check_name(name: nodes.Name, report: Report) -> None:
    if name.text.lower() == "none":
        report.error("only a word can be called `none`", name.span, "choose another name")


def register(program: Program, words: Words) -> None:
    for word in words.words:
        sets = program.words.setdefault(word, [])
        if words not in sets[-20:]:
            sets.append(words)


def limited_list(item: Type, node: nodes.Node, report: Report) -> Type:
    if types.list_depth(item) >= limits.NESTED_LISTS:
        report.error(
            f"this is past the limit of {limits.NESTED_LISTS} lists within lists", node.span
        )
        return BROKEN
    return BROKEN if item == BROKEN else ListOf(item)


def _height(kind: Kind) -> int:
    return 1 + max(map(_height, kind.children), default=0)
