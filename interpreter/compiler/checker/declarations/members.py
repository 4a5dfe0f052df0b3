"""Lays the fields of a kind or a record, in order, over what it inherits."""

from __future__ import annotations

from dataclasses import dataclass, replace

from ...program import types
from ...program.declarations import Field, Kind, Program, RecordType
from ...program.types import BROKEN, Words, describe
from ...sources.overlay import calls_usual
from ...sources.report import Report
from ..type_names import check_name, register, resolve, with_words
from pennon.grammar import nodes
from pennon.grammar.diagnostics import Code, a
from pennon.grammar.matching import find
from pennon.grammar.nodes import Verb

_BUILT_IN_FIELDS = ("name", "side")


@dataclass(frozen=True)
class Member:
    """A field as it was written, with the derived field that its `usual` would call."""

    field: Field
    syntax: nodes.Field | None
    usual: Member | None = None


class Members:
    def __init__(
        self,
        program: Program,
        owner: Kind | RecordType,
        inherited: dict[str, Member],
        report: Report,
    ) -> None:
        self.program, self.owner, self.report = program, owner, report
        self.ancestors = owner.lineage[1:] if isinstance(owner, Kind) else []
        self.members = dict(inherited)
        self.removed: set[str] = set()

    @property
    def fields(self) -> dict[str, Field]:
        return {name: member.field for name, member in self.members.items()}

    def has_lost(self, name: str) -> bool:
        return name in self.removed and name not in self.members

    def lay(self, line: nodes.Field | nodes.MoreWords) -> None:
        if isinstance(line, nodes.Field):
            self._lay_field(line)
        else:
            self._extend_field(line)

    def _existing(self, name: nodes.Name, verb: Verb) -> Member | None:
        old = find(self.members, name.text)
        if old is None:
            title = f"{a(self.owner.name)} has no `{name.text}` to {verb}"
            self.report.unknown(title, name, self.members)
        return old

    def _lay_field(self, syntax: nodes.Field) -> None:
        name, report = syntax.name, self.report
        check_name(name, report)
        if syntax.verb == Verb.REMOVE:
            self.removed.add(name.text)
        if name.text in _BUILT_IN_FIELDS and isinstance(self.owner, Kind):
            title = f"`{name.text}` is built in"
            report.error(Code.CONFLICT, title, name.span, "choose another name")
        elif syntax.verb:
            if old := self._existing(name, syntax.verb):
                self._alter_field(old, syntax)
        elif old := self.members.get(name.text):
            what = f"a field `{name.text}` in {a(self.owner.name)}"
            report.already(what, name.span, old.field.span)
        else:
            self.members[name.text] = Member(self._field(name.text, syntax), syntax)

    def _field(self, name: str, syntax: nodes.Field) -> Field:
        derived = syntax.formula is not None
        declared = resolve(syntax.type, self.program, self.report) if syntax.type else BROKEN
        return Field(
            name, syntax.name.span, self.owner, derived, declared, None, syntax.description
        )

    def _alter_field(self, old: Member, syntax: nodes.Field) -> None:
        owner, name = self.owner, syntax.name
        inherited = self.ancestors[0].fields.get(old.field.name) if self.ancestors else None
        if old.field.owner is owner and old.syntax and old.syntax.verb and not calls_usual(syntax):
            to_keep = "to keep both, put this file first" if calls_usual(old.syntax) else ""
            same = syntax.span.one_line == old.syntax.span.one_line
            self.report.discarded(f"`{name.text}`", name.span, old.field.span, to_keep, same)
        if syntax.verb != Verb.REMOVE:
            field = self._field(old.field.name, syntax)
            field.description = field.description or old.field.description
            if not inherited or self._can_stand_in(field, inherited):
                self.members[field.name] = Member(field, syntax, old if old.field.derived else None)
        elif inherited:
            title = f"{a(owner.name)} cannot do without `{name.text}`"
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
            field = replace(old.field, declared=words, owner=self.owner)
            self.members[field.name] = replace(old, field=field)
            self._widen_in_ancestors(field)

    def _widen_in_ancestors(self, field: Field) -> None:
        """What a piece may hold, anything that reads it as its parent's kind may meet."""
        for ancestor in self.ancestors:
            theirs = ancestor.fields.get(field.name)
            if theirs and (wider := types.join(theirs.declared, field.declared)):
                theirs.declared = (
                    wider._replace(declared=True) if isinstance(wider, Words) else wider
                )
