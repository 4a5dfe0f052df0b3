"""Which of a kind's `warn` lines still hold once house rules have changed its fields."""

from ...program.declarations import Kind
from ...sources.layers import Stack
from ..whole_game.removals import removed_by
from pennon.grammar import nodes
from pennon.grammar.matching import find


def as_requirement(line: nodes.Warn) -> nodes.Require:
    opposite = nodes.Operation(line.condition.span, nodes.Operator.NOT, (line.condition,))
    return nodes.Require(line.span, opposite, line.message)


def kinds_warned(line: nodes.Warn, kind: Kind, stack: Stack) -> list[Kind]:
    """The kind and its heirs, less those in which a later file has changed what the line names."""
    later = stack[[layer.source for layer in stack].index(line.span.source) + 1 :]
    parts = [part for layer in later for part in layer.file.declarations]
    names = {it.text.casefold() for it in line.walk() if isinstance(it, nodes.Name)}
    dotted = {it.name.text.casefold() for it in line.walk() if isinstance(it, nodes.Attribute)}
    removed = {name.text.casefold() for part in parts for name in removed_by(part)}
    replaced = {
        member.name.text.casefold()
        for part in parts
        if isinstance(part, nodes.Kind)
        for member in part.members
        if isinstance(member, nodes.Field) and member.verb
    }
    sources = [layer.source for layer in later]
    rebuilt = any(it.span.source in sources for it in kind.lineage)

    def is_changed_in(heir: Kind) -> bool:
        fields = (find(heir.fields, name) for name in names)
        return any(field and field.span.source in sources for field in fields)

    if rebuilt or names & removed or dotted & replaced or is_changed_in(kind):
        return []
    return [heir for heir in kind.family if not is_changed_in(heir)]
