"""Errors and warnings in rules, examples, scenarios and troops, each shown in the open file.

What takes running the rules may be slow, so it comes in batches that the caller can stop between.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import PurePath
from typing import NamedTuple

from ..battle.scenarios.deploy import Deployment, deploy
from ..battle.scenarios.scenario import is_troop_file, read_scenario
from ..battle.session.examples import Verdict, run_example
from ..battle.session.session import Session
from ..battle.transcripts.carrying import load_scenario
from ..compiler.checker.check import check, check_stack
from ..compiler.sources.layers import Stack
from ..compiler.sources.overlay import members_of
from .open_file import OpenFile
from .workspace import Location, TextPosition, TextRange
from pennon.grammar import nodes
from pennon.grammar.diagnostics import Code, Diagnostic, PennonError
from pennon.grammar.nodes import PartSort
from pennon.grammar.source import Span


class Problem(NamedTuple):
    """`fix` is text that could take the place of `range`."""

    range: TextRange
    code: Code
    message: str
    warning: bool
    related: list[tuple[Location, str]]
    fix: str = ""


def problems(file: OpenFile) -> list[Problem]:
    """All that can be found without running a rule, so it is quick enough for every keystroke."""
    if file.document.is_yaml:
        return _scenario_problems(file) if file.document.is_scenario else []
    return _rule_problems(file)


def slow_problems(file: OpenFile) -> Iterator[list[Problem]]:
    """Those that take running the rules, a few at a time. It is for a file with no errors."""
    if not file.document.is_yaml:
        yield from _example_problems(file)
    elif file.document.is_scenario:
        yield from _opening_problems(file)


def _rule_problems(file: OpenFile) -> list[Problem]:
    try:
        stack = file.stack
    except PennonError as error:
        return _placed(file, error.diagnostics)
    shown = []
    for found in check_stack(stack).diagnostics:
        if file.path in map(file.workspace.path_of, (found.span, found.other)):
            shown.append(_problem(file, found))
        elif not _is_inherited(found, stack):
            shown.append(_problem(file, found, _likely_cause(found, stack)))
        elif not found.warning:
            shown.append(_problem(file, found, _heading(stack)))
    return shown


def _placed(
    file: OpenFile, found: Iterable[Diagnostic], otherwise: Span | None = None
) -> list[Problem]:
    """What has no place in this file goes at `otherwise`, or on the first line."""
    return [_problem(file, it, otherwise) for it in found]


def _problem(file: OpenFile, found: Diagnostic, otherwise: Span | None = None) -> Problem:
    workspace, path, document, span = file.workspace, file.path, file.document, found.span
    message = f"{found.title}\n{found.hint}".strip()
    ends = (span, found.hint or found.title), (found.other, found.other_hint)
    related = [(workspace.locate(it), text) for it, text in ends if it and workspace.path_of(it)]
    if span and workspace.path_of(span) == path:
        here = document.range_of(span)
        return Problem(here, found.code, message, found.warning, related[1:], found.suggestion)
    if span and span.source.name:
        message = f"{PurePath(span.source.name).name}:{span.line}: {message}"
    if workspace.path_of(found.other) == path:
        otherwise, related = found.other, related[:-1]
    first_line = TextRange(TextPosition(0, 0), TextPosition(0, len(document.lines[0])))
    here = document.range_of(otherwise) if otherwise else first_line
    return Problem(here, found.code, message, found.warning, related)


def _is_inherited(found: Diagnostic, stack: Stack) -> bool:
    """Whether the files that this one extends have the same trouble without it."""
    theirs = check_stack(stack[:-1]).diagnostics if stack[:-1] else []
    return any((it.code, it.span) == (found.code, found.span) for it in theirs)


def _heading(stack: Stack) -> Span:
    header = stack[-1].file.header
    return header.extends[0].span if header.extends else stack[-1].source.whole_line(1)


def _altered_names(stack: Stack) -> Iterator[nodes.Name]:
    for part in stack[-1].file.declarations:
        yield from (it.name for it in members_of(part) if isinstance(it, nodes.Field))
        if part.verb:
            yield part.name


def _likely_cause(found: Diagnostic, stack: Stack) -> Span:
    """What the house rule alters that the failing text names, or else that its line does."""
    altered = list(_altered_names(stack))
    if span := found.span:
        for text in (span.text, span.source.whole_line(span.line).text):
            words = set(re.findall(r"\w+", text.casefold()))
            if cause := next((it for it in altered if it.text.casefold() in words), None):
                return cause.span
    return altered[0].span if len(altered) == 1 else _heading(stack)


def _scenario_problems(file: OpenFile) -> list[Problem]:
    found: list[Diagnostic] = []
    rules_line = None
    try:
        rules = read_scenario(file.workspace, file.path).root.get("rules")
        rules_line = rules.span if rules else None
        only_troops = is_troop_file(file.workspace, file.path)
        if only_troops and not rules_line:
            return []
        scenario, stack = load_scenario(file.workspace, file.path)
        found += scenario.warnings
        if only_troops:
            Deployment(scenario, check(stack)).check_troops()
        else:
            deploy(scenario, check(stack))
    except PennonError as error:
        found += error.diagnostics
    return _placed(file, found, rules_line)


def _opening_problems(file: OpenFile) -> Iterator[list[Problem]]:
    """What comes up as the pieces arrive, which runs rules and so may be slow."""
    try:
        if is_troop_file(file.workspace, file.path):
            return
        notes = Session(*load_scenario(file.workspace, file.path), 0).opening.notes
        found = [Diagnostic(Code.SURPRISING, note, warning=True) for note in notes]
    except PennonError as error:
        found = list(error.diagnostics)
    yield _placed(file, found)


class Tried(NamedTuple):
    """`own` is False for an example of a file that this one extends."""

    title: str
    own: bool
    verdict: Verdict
    problems: list[Problem]


def tried_examples(file: OpenFile, skip: int = 0) -> Iterator[Tried]:
    """The file's own, and then those that it inherits. Raises if the rules have errors."""
    program = check(file.stack)
    own = program.stack[-1].source
    examples = [it for it in program.parts if it.sort == PartSort.EXAMPLE]
    examples.sort(key=lambda it: it.declaration.span.source != own)
    for part in examples[skip:]:
        result = run_example(program, part, file.workspace)
        is_own = part.declaration.span.source == own
        shown = _placed(file, result.diagnostics, result.span if is_own else None)
        yield Tried(result.title, is_own, result.verdict, shown)


def _example_problems(file: OpenFile) -> Iterator[list[Problem]]:
    """Those of each of its own examples in turn. Rules with errors run none."""
    try:
        stack = file.stack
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
        result, prefix = run_example(program, part, file.workspace), f'example "{part.name}": '
        found = (replace(it, title=prefix + it.title) for it in result.diagnostics)
        yield _placed(file, found, result.span)
