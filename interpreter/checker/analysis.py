"""What an editor needs to know of rule files, even of those with mistakes in them."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from ...grammar import nodes
from ...grammar.diagnostics import Diagnostic, PennonError
from ...grammar.parser import example_body
from ..program.declarations import Program
from ..sources.layers import Stack
from ..sources.report import Report
from .bodies import check_body
from .check import check_stack, example
from .references import Reference, References, in_bodies, in_declarations, in_types
from .scope import Context


class Analysis(NamedTuple):
    """`program` holds whatever could be checked. It can be played only if there are no errors."""

    program: Program
    diagnostics: list[Diagnostic]
    references: References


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


@lru_cache(maxsize=16)
def _references_in_examples(stack: Stack) -> list[Reference]:
    """Those of the last file."""
    program = check_stack(stack).program
    context = Context(program, Report(stack))
    lines: list[nodes.Statement] = []
    for part in stack[-1].file.declarations:
        if isinstance(part, nodes.Rule) and part.sort == nodes.PartSort.EXAMPLE:
            try:
                lines += example_body(part)
                check_body(context, example(part))
            except (PennonError, RecursionError):
                context.underway.clear()  # Running the example reports it.
    return [*in_types(program, lines), *in_bodies(context.mentions)]
