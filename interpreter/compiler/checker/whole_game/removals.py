"""When rules use something that a house rule has removed, the error shows the removal too."""

from collections.abc import Iterator
from dataclasses import replace

from ...sources.layers import Stack
from pennon.grammar import nodes
from pennon.grammar.diagnostics import Code, Diagnostic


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
