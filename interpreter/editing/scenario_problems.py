"""Errors in scenarios and troop files. An editor sends every YAML file, and most are not ours."""

import re
from collections.abc import Iterator
from pathlib import Path

from ...grammar.diagnostics import Code, Diagnostic, PennonError
from ...grammar.source import Span
from ..battle.session import Session
from ..checker.check import check
from ..scenarios.deploy import Deployment, deploy
from ..scenarios.scenario import Scenario, is_troop_file, load_scenario, read_scenario
from .documents import Document
from .problems import Problem, placed
from .workspace import Workspace

_OUR_KEYS = re.compile(r"^\W?(sides|troops)\W? *:", re.MULTILINE | re.IGNORECASE)


def is_ours(document: Document) -> bool:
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
