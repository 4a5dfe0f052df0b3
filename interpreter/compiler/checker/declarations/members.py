"""Lays the fields of a kind or a record, in order, over what it inherits.

An extension of a kind is carried down to the subkinds that have their own field or columns.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

from ...program import types
from ...program.declarations import Field, Kind, Program, RecordType
from ...program.types import BROKEN, Words, describe
from ...sources.layers import foundation
from ...sources.overlay import MemberLine, calls_usual
from ...sources.report import Report
from ..type_names import check_name, register, resolve, with_words
from pennon.grammar import nodes
from pennon.grammar.diagnostics import Code, a
from pennon.grammar.editions import Edition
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
        is_fixed = (namesake := self.members.get(name.text)) and namesake.field.built_in
        if is_fixed or (name.text in _BUILT_IN_FIELDS and isinstance(self.owner, Kind)):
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
        span, secret = syntax.name.span, syntax.secret
        if secret and not isinstance(self.owner, Kind):
            title, hint = "a record cannot keep a secret", "mark the list that holds it `secret`"
            self.report.error(Code.MISPLACED, title, span, hint)
        elif secret and declared != BROKEN and not isinstance(declared, types.ListOf):
            title = f"only a list can be secret, and this is {describe(declared)}"
            self.report.error(Code.WRONG_TYPE, title, span, "keep it in a list of one")
        return Field(
            name, span, self.owner, derived, declared, None, syntax.description, secret=secret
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
        elif field.secret != inherited.secret:
            was = "secret" if inherited.secret else "open"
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


_Change = nodes.Field | nodes.MoreWords | nodes.Show


def adds_columns(declaration: nodes.Declaration, show: nodes.Show) -> bool:
    """Whether it keeps the columns so far, or starts afresh."""
    return (show.verb or declaration.verb) == Verb.EXTEND


def extensions_among(lines: list[MemberLine], report: Report) -> list[MemberLine]:
    """Those that a subkind must hear of. In an old battle none did."""
    return [
        (declaration, line)
        for declaration, line in lines
        if declaration.verb == Verb.EXTEND and report.edition_at(line.span) > Edition.RELEASE_1
    ]


def with_extensions(
    kind: str, own: list[MemberLine], from_above: list[MemberLine], report: Report
) -> tuple[list[MemberLine], list[MemberLine]]:
    """A kind's lines, with those that would have missed it; and what it passes on from above."""
    order = {layer.source: n for n, layer in enumerate(report.stack)}
    placed = [(order[line.span.source], (declaration, line)) for declaration, line in own]
    passed_on: list[MemberLine] = []
    for declaration, change in from_above:
        if not isinstance(change, _Change):
            continue
        namesakes = [it for it in own if _subject(it[1]) == _subject(change)]
        obstacles = [it[1] for it in namesakes if _starts_afresh(*it)]
        spoken_for = [it[1] for it in namesakes] if isinstance(change, nodes.Field) else obstacles
        if any(it.span.source == change.span.source for it in spoken_for):
            continue
        if obstacles:
            carried = _carried(kind, change, obstacles[-1], [it[1] for it in namesakes], report)
            if not carried:
                continue
            at = max(order[it.span.source] for it in (change, obstacles[-1]))
            placed.append((at, (declaration, carried)))
        passed_on.append((declaration, change))
    return [line for _, line in sorted(placed, key=lambda it: it[0])], passed_on


def _subject(line: nodes.Member) -> object:
    if isinstance(line, nodes.Field | nodes.MoreWords):
        return line.name.text.casefold()
    return type(line)


def _starts_afresh(declaration: nodes.Declaration, line: nodes.Member) -> bool:
    if isinstance(line, nodes.Show):
        return not adds_columns(declaration, line)
    return isinstance(line, nodes.Field) and not calls_usual(line)


def _carried(
    kind: str,
    change: _Change,
    obstacle: nodes.Member,
    namesakes: list[nodes.Member],
    report: Report,
) -> _Change | None:
    """The change as the subkind takes it, if it does."""
    if _knows_of(obstacle, change, report):
        return None
    if isinstance(change, nodes.MoreWords):
        held = {it.text for line in namesakes for it in line.walk() if isinstance(it, nodes.Name)}
        return replace(change, lines=tuple(_new_words(change, held)))
    if isinstance(change, nodes.Show) or calls_usual(change):
        return change
    # Of two files that are strangers, the one about the subkind is the more particular.
    if change.verb == Verb.REPLACE and _knows_of(change, obstacle, report):
        title = f"this does not reach `{kind}`, which has its own `{change.name.text}`"
        hint = f"under `extend kind {kind}:`, write this line too; or, to leave it be, its own line"
        there = f"this is what `{kind}` goes by"
        report.refuse(Code.NO_EFFECT, title, change.span, hint, obstacle.span, there)
    return None


def _knows_of(line: nodes.Member, other: nodes.Member, report: Report) -> bool:
    return any(it.source == other.span.source for it in foundation(report.stack, line.span.source))


def _new_words(change: nodes.MoreWords, held: set[str]) -> Iterator[nodes.WordLine]:
    for line in change.lines:
        if not line.verb:
            yield replace(line, words=tuple(it for it in line.words if it.text not in held))
