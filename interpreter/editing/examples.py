"""Runs a file's examples. They may be slow, so the caller can stop after any of them."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ..battle.session.examples import ExampleRun, Verdict, run_example
from ..compiler.checker.check import check, check_example, check_stack
from ..compiler.sources.layers import stacked
from .problems import Problem, placed
from .workspace import Workspace
from pennon.grammar.diagnostics import PennonError
from pennon.grammar.nodes import PartSort


class Tried(NamedTuple):
    """`own` is False for an example of a file that this one extends."""

    title: str
    own: bool
    verdict: Verdict
    problems: list[Problem]


def tried_examples(workspace: Workspace, path: Path, skip: int = 0) -> Iterator[Tried]:
    """The file's own, and then those that it inherits. Raises if the rules have errors."""
    program = check(stacked(workspace, (), path))
    own = program.stack[-1].source
    examples = [it for it in program.parts if it.sort == PartSort.EXAMPLE]
    examples.sort(key=lambda it: it.declaration.span.source != own)
    for part in examples[skip:]:
        result, is_own = run_example(program, part), part.declaration.span.source == own
        problems = placed(workspace, path, result.diagnostics, result.span if is_own else None)
        yield Tried(result.title, is_own, result.verdict, problems)


def example_problems(workspace: Workspace, path: Path) -> Iterator[list[Problem]]:
    """Those of each of its own examples in turn. Rules with errors run none."""
    try:
        stack = stacked(workspace, (), path)
    except PennonError:
        return
    own = [it for it in stack[-1].file.declarations if it.sort == PartSort.EXAMPLE]
    if not own:
        return
    # A program of its own, and not the cached one, since this may be on another thread.
    checked = check_stack.__wrapped__(stack)
    if not all(it.warning for it in checked.diagnostics):
        return
    program = checked.program
    for part in (it for it in program.parts if it.declaration in own):
        try:
            ExampleRun(program, check_example(program, part)).run()
        except PennonError as error:
            prefix = f'example "{part.name}": '
            found = (replace(it, title=prefix + it.title) for it in error.diagnostics)
            yield placed(workspace, path, found, part.declaration.name.span)
        else:
            yield []
