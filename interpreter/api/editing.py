"""What an editor asks of its open files. Each answer goes by one `Workspace`, which never changes.

Positions are in the text as it was typed. Only renaming, and trying the examples of rules that
have errors, raise `PennonError`.
"""

from collections.abc import Mapping, Sequence
from pathlib import Path

from ..battle.session.examples import Verdict
from ..compiler.checker.scope import Category
from ..editing.colours import Syntax, colours
from ..editing.completion import complete_rules
from ..editing.hover import hover
from ..editing.navigation import OutlineEntry, definitions, outline, references, renamable, rename
from ..editing.offers import Offer, Offers
from ..editing.open_file import OpenFile, formatting
from ..editing.problems import Problem, problems, slow_problems, tried_examples
from ..editing.scenario_completion import complete_scenario
from ..editing.workspace import Document, Edit, Location, TextPosition, TextRange, Workspace
from ..host.disk import DISK

__all__ = [
    "Category",
    "Document",
    "Edit",
    "Location",
    "Offer",
    "OpenFile",
    "OutlineEntry",
    "Problem",
    "Syntax",
    "TextPosition",
    "TextRange",
    "Verdict",
    "colours",
    "definitions",
    "formatting",
    "hover",
    "outline",
    "problems",
    "references",
    "renamable",
    "rename",
    "slow_problems",
    "tried_examples",
]


def resolved(path: Path) -> Path:
    """The path that a workspace knows the file by."""
    return DISK.resolve(path)


def on_disk(unsaved: Mapping[Path, str], folders: Sequence[Path] = ()) -> Workspace:
    return Workspace(DISK, unsaved, folders)


def complete(file: OpenFile, position: TextPosition) -> Offers:
    if file.document.is_scenario:
        return complete_scenario(file.workspace, file.path, position)
    if file.document.is_yaml:
        return Offers(TextRange(position, position), [])
    return complete_rules(file, position)
