"""What a file is and which game it is for, so that a front end can offer those that go together.

It reads without checking, so a file that is described may still have mistakes.
"""

import contextlib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from ...battle.importing.readers import is_reader
from ...battle.scenarios.scenario import Scenario, is_troop_file, own_rules
from ...battle.scenarios.spreadsheets import is_sheet
from ...battle.scenarios.yaml_nodes import Mapping, as_mapping, read_yaml
from ...compiler.sources import library
from ...compiler.sources.files import Files
from ...compiler.sources.layers import Layer, Stack, stacked
from ...host.disk import DISK
from pennon.grammar.diagnostics import PennonError

Sort = Literal["game", "house rule", "scenario", "troops", "reader", "other"]


@dataclass
class FileInfo:
    """`game` is its game's title, which an edited copy keeps; None if it may be for any.

    `rules` names the rule files that it puts in force, as `--rules` takes them.
    """

    name: str
    path: str
    title: str
    sort: Sort = "other"
    about: str = ""
    game: str | None = None
    rules: list[str] = field(default_factory=list)
    sides: list[str] = field(default_factory=list)
    has_map: bool = False


def _note_rules(files: Files, found: FileInfo, stack: Stack) -> None:
    found.game = stack[0].title if stack and not stack[0].is_house_rule else None
    found.rules = [it.reference(files) for it in stack]


def _describe_rules(files: Files, found: FileInfo, path: Path) -> None:
    found.sort = "house rule"
    layer = Layer(library.read(files, path), path)
    found.title, found.about = layer.title, layer.file.header.description
    if not layer.is_house_rule and not layer.file.errors:
        found.sort = "game"
    _note_rules(files, found, stacked(files, (), path))


def _holds_only_troops(files: Files, path: Path) -> bool:
    source = library.read(files, path)
    if is_sheet(source) or is_troop_file(files, path):
        return True
    return not as_mapping(read_yaml(source), "a scenario").pairs.keys() & {"sides", "title"}


def _describe_yaml(files: Files, found: FileInfo, path: Path) -> None:
    found.sort = "scenario" if path.suffix.lower() in library.SUFFIXES["scenario"] else "troops"
    if found.sort == "scenario" and is_reader(files, path):
        found.sort = "reader"
        return
    if _holds_only_troops(files, path):
        found.sort = "troops"
    scenario = Scenario(library.read(files, path))
    found.title, found.has_map = scenario.title, "map" in scenario.root.pairs
    if isinstance(sides := scenario.root.get("sides"), Mapping):
        found.sides = [name.text for name, _ in sides.pairs.values()]
    _note_rules(files, found, own_rules(files, scenario, path.parent))


def describe_at(files: Files, name: str, path: Path) -> FileInfo:
    found, suffix = FileInfo(name, str(path), name), path.suffix.lower()
    with contextlib.suppress(PennonError):  # Whatever uses the file will report that.
        if suffix in library.SUFFIXES["rule file"]:
            _describe_rules(files, found, path)
        elif suffix in library.SUFFIXES["troop file"]:
            _describe_yaml(files, found, path)
    return found


def describe_file(file: str) -> FileInfo:
    return describe_at(DISK, file, DISK.resolve(library.system_path(file)))


def describe_shipped() -> list[FileInfo]:
    shelves = ("games", "house-rules", "scenarios", "troops")
    return [
        describe_at(DISK, *it) for shelf in shelves for it in library.shelf(DISK, shelf).items()
    ]
