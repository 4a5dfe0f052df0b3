"""What an editor needs to know of rule files, even of those with mistakes in them."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from ..program.declarations import Local, Program, Routine
from ..sources.layers import Stack
from ..sources.report import Report
from .bodies import check_body
from .check import check_stack, example
from .mentions import Named
from .references import Reference, References, in_bodies, in_declarations, in_types
from .scope import Context
from pennon.grammar import nodes
from pennon.grammar.diagnostics import Diagnostic, PennonError
from pennon.grammar.parser import example_body
from pennon.grammar.source import Source, Span


class Analysis(NamedTuple):
    """`program` holds whatever could be checked. It can be played only if there are no errors."""

    program: Program
    diagnostics: list[Diagnostic]
    references: References

    def meant_by(self, span: Span) -> Named | None:
        """What a name in a body of the last file stands for, with its type as it is there."""
        stack = self.program.stack
        mentions = (*check_stack(stack).mentions, *_checked_examples(stack).mentions)
        name = span.text.casefold()
        return next((it for at, it in mentions if at == span and it.name.casefold() == name), None)

    def usual_at(self, source: Source, offset: int) -> list[Routine]:
        """What is called by the `usual` that is there, if one is."""
        return [
            named
            for span, named in check_stack(self.program.stack).mentions
            if isinstance(named, Routine) and span.start <= offset <= span.end
            if span.source == source and span.text.lower() == "usual"
        ]


class Choices(NamedTuple):
    """`variables` holds the latest of each name to have been mentioned in the part."""

    program: Program
    names: list[str]
    variables: dict[str, Local]


def choices_for(stack: Stack, unknown: Span) -> Choices:
    """The names that would fit in place of an unknown one in the last file."""
    checked, examples = check_stack(stack), _checked_examples(stack)
    found = {**checked.report.found, **examples.report.found}
    names = (name for it, choices in found.items() if it.span == unknown for name in choices)
    starts = (it.span.start for it in stack[-1].file.declarations)
    start = max((it for it in starts if it <= unknown.start), default=0)
    variables = {
        named.name: named
        for span, named in (*checked.mentions, *examples.mentions)
        if isinstance(named, Local) and span.source == unknown.source and span.start >= start
        if span.line <= unknown.line
    }
    return Choices(checked.program, list(dict.fromkeys(names)), variables)


def analyse(stack: Stack, examples: bool = False) -> Analysis:
    """With `examples`, the names in those are among the references. They are not run."""

    def gather() -> Iterator[Reference]:
        # What a house rule replaces or removes is checked only without that house rule.
        for height in range(len(stack), 0, -1):
            yield from _references(stack[:height])
            if examples:
                yield from _references_in_examples(stack[:height])

    checked = check_stack(stack)
    references = References([layer.source for layer in stack], gather)
    return Analysis(checked.program, checked.diagnostics, references)


@lru_cache(maxsize=16)
def _references(stack: Stack) -> list[Reference]:
    checked = check_stack(stack)
    return [*in_declarations(checked.program), *in_bodies(checked.mentions)]


def _examples(stack: Stack) -> Iterator[nodes.Rule]:
    """Those of the last file."""
    for part in stack[-1].file.declarations:
        if isinstance(part, nodes.Rule) and part.sort == nodes.PartSort.EXAMPLE:
            yield part


@lru_cache(maxsize=16)
def _checked_examples(stack: Stack) -> Context:
    context = Context(check_stack(stack).program, Report(stack))
    for part in _examples(stack):
        try:
            check_body(context, example(part))
        except (PennonError, RecursionError):
            context.underway.clear()  # Running the example reports it.
    return context


@lru_cache(maxsize=16)
def _references_in_examples(stack: Stack) -> list[Reference]:
    context = _checked_examples(stack)
    lines: list[nodes.Statement] = []
    for part in _examples(stack):
        with suppress(PennonError):
            lines += example_body(part)
    return [*in_types(context.program, lines), *in_bodies(context.mentions)]
