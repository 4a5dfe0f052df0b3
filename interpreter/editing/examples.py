"""Runs a file's own examples. They may be slow, so the caller can stop after any of them."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from ...grammar.diagnostics import PennonError
from ...grammar.nodes import PartSort
from ..battle.examples import ExampleRun
from ..checker.check import check_example, check_stack
from ..sources.layers import stacked
from .problems import Problem, placed
from .workspace import Workspace


def example_problems(workspace: Workspace, path: Path) -> Iterator[list[Problem]]:
    """Those of each example in turn. Rules with errors run none."""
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
