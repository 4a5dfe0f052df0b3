"""What an editor asks of its open files. Each answer goes by one `Workspace`, which never changes.

Positions are in the text as it was typed. Only renaming, and trying the examples of rules that
have errors, raise `PennonError`.
"""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from ..battle.session.examples import Verdict
from ..compiler.checker.scope import Category
from ..editing.colours import Colour, Syntax, colours
from ..editing.completion import complete_rules
from ..editing.documents import Document, Edit, Location, TextPosition, TextRange
from ..editing.examples import Tried, example_problems, tried_examples
from ..editing.formatting import formatting
from ..editing.hover import hover
from ..editing.navigation import Entry, definitions, outline, references
from ..editing.offers import Completion, Offer
from ..editing.problems import Problem, is_ours, opening_problems, rule_problems, scenario_problems
from ..editing.reading import OpenRuleFile
from ..editing.rename import renamable, rename
from ..editing.scenario_completion import complete_scenario
from ..editing.workspace import Workspace
from ..host.disk import DISK

__all__ = [
    "Category",
    "Colour",
    "Completion",
    "Document",
    "Edit",
    "Entry",
    "Location",
    "Offer",
    "OpenRuleFile",
    "Problem",
    "Syntax",
    "TextPosition",
    "TextRange",
    "Tried",
    "Verdict",
    "Workspace",
    "colours",
    "complete",
    "definitions",
    "formatting",
    "hover",
    "on_disk",
    "outline",
    "problems",
    "read_rules",
    "references",
    "renamable",
    "rename",
    "resolved",
    "slow_problems",
    "tried_examples",
]  # fmt: skip


def resolved(path: Path) -> Path:
    """The path that a workspace knows the file by."""
    return DISK.resolve(path)


def on_disk(unsaved: Mapping[Path, str], folders: Sequence[Path] = ()) -> Workspace:
    return Workspace(DISK, unsaved, folders)


def read_rules(workspace: Workspace, path: Path) -> OpenRuleFile | None:
    """None for a scenario, which has only problems and completion."""
    return None if workspace.document(path).is_yaml else OpenRuleFile(workspace, path)


def problems(workspace: Workspace, path: Path) -> list[Problem]:
    """It runs no rule, so it is quick enough for every keystroke."""
    document = workspace.document(path)
    if not document.is_yaml:
        return rule_problems(workspace, path)
    return scenario_problems(workspace, path) if is_ours(document) else []


def slow_problems(workspace: Workspace, path: Path) -> Iterator[list[Problem]]:
    """Those that take running the rules, a few at a time. It is for a file with no errors."""
    document = workspace.document(path)
    if not document.is_yaml:
        yield from example_problems(workspace, path)
    elif is_ours(document):
        yield from opening_problems(workspace, path)


def complete(workspace: Workspace, path: Path, position: TextPosition) -> Completion:
    if reading := read_rules(workspace, path):
        return complete_rules(reading, position)
    if is_ours(workspace.document(path)):
        return complete_scenario(workspace, path, position)
    return Completion(TextRange(position, position), [])
