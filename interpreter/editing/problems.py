"""Errors and warnings in rules, scenarios and troops, each shown in the open file."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePath
from typing import NamedTuple

from ..battle.scenarios.deploy import Deployment, deploy
from ..battle.scenarios.scenario import Scenario, is_troop_file, load_scenario, read_scenario
from ..battle.session.session import Session
from ..compiler.checker.check import check, check_stack
from ..compiler.sources.layers import Stack, stacked
from .documents import Document, Location, TextPosition, TextRange
from .workspace import Workspace
from pennon.grammar import nodes
from pennon.grammar.diagnostics import Code, Diagnostic, PennonError
from pennon.grammar.source import Span

_OUR_KEYS = re.compile(r"^\W?(sides|troops)\W? *:", re.MULTILINE | re.IGNORECASE)


class Problem(NamedTuple):
    """`fix` is text that could take the place of `range`."""

    range: TextRange
    code: Code
    message: str
    warning: bool
    related: list[tuple[Location, str]]
    fix: str = ""


def rule_problems(workspace: Workspace, path: Path) -> list[Problem]:
    """All that can be found without running anything."""
    try:
        stack = stacked(workspace, (), path)
    except PennonError as error:
        return placed(workspace, path, error.diagnostics)
    problems = []
    for found in check_stack(stack).diagnostics:
        if path in (workspace.path_of(found.span), workspace.path_of(found.other)):
            problems.append(_problem(workspace, path, found))
        elif not _is_inherited(found, stack):
            problems.append(_problem(workspace, path, found, _likely_cause(found, stack)))
        elif not found.warning:
            problems.append(_problem(workspace, path, found, _heading(stack)))
    return problems


def placed(
    workspace: Workspace, path: Path, found: Iterable[Diagnostic], otherwise: Span | None = None
) -> list[Problem]:
    """What has no place in this file goes at `otherwise`, or on the first line."""
    return [_problem(workspace, path, it, otherwise) for it in found]


def _problem(
    workspace: Workspace, path: Path, found: Diagnostic, otherwise: Span | None = None
) -> Problem:
    document, span = workspace.document(path), found.span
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
        members = part.members if isinstance(part, nodes.Kind | nodes.Record) else ()
        yield from (it.name for it in members if isinstance(it, nodes.Field))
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


def is_ours(document: Document) -> bool:
    """An editor sends every YAML file, and most are not ours."""
    return bool(_OUR_KEYS.search(document.text))


def _rules_line(scenario: Scenario) -> Span | None:
    rules = scenario.root.get("rules")
    return rules.span if rules else None


def scenario_problems(workspace: Workspace, path: Path) -> list[Problem]:
    """All that can be found without running anything."""
    found: list[Diagnostic] = []
    rules_line = None
    try:
        rules_line = _rules_line(read_scenario(workspace, path))
        only_troops = is_troop_file(workspace, path)
        if only_troops and not rules_line:
            return []
        scenario, stack = load_scenario(workspace, path)
        found += scenario.warnings
        if only_troops:
            deployment = Deployment(scenario, check(stack))
            deployment.check_own_troops()
            deployment.finish()
        else:
            deploy(scenario, check(stack))
    except PennonError as error:
        found += error.diagnostics
    return placed(workspace, path, found, rules_line)


def opening_problems(workspace: Workspace, path: Path) -> Iterator[list[Problem]]:
    """What comes up as the pieces arrive, which runs rules and so may be slow."""
    try:
        if is_troop_file(workspace, path):
            return
        notes = Session(*load_scenario(workspace, path), 0).opening.notes
        found = [Diagnostic(Code.SURPRISING, note, warning=True) for note in notes]
    except PennonError as error:
        found = list(error.diagnostics)
    yield placed(workspace, path, found)
