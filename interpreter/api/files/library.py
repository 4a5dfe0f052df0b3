"""What ships with Pennon, copies of it to edit, and paths as people type and read them."""

from dataclasses import dataclass
from pathlib import Path

from ...battle.scenarios.scenario import Scenario, troop_names
from ...battle.scenarios.yaml_nodes import Scalar, as_mapping, read_yaml
from ...compiler.sources import library
from ...compiler.sources.files import read_bytes
from ...compiler.sources.library import system_path
from ...host.disk import DISK, expand_wildcards, shown_path
from ...host.user_files import write_new
from ..play.recording import open_transcript
from pennon.grammar.diagnostics import plural
from pennon.grammar.matching import pick
from pennon.grammar.parser import parse
from pennon.grammar.text import text_from

__all__ = ["expand_wildcards", "shown_path", "system_path"]


@dataclass(frozen=True)
class ShippedFile:
    """`game` is what a house rule is for. Only a battle has a `title`."""

    name: str
    description: str
    game: str | None = None
    title: str = ""


def _described(folder: str, name: str, path: Path) -> ShippedFile:
    if folder == "battles":
        battle = open_transcript(path)
        assert battle.scenario
        length = plural(len(battle.entries) - 1, "command")
        return ShippedFile(name, length, title=Scenario(battle.scenario).title)
    source = library.read(DISK, path)
    if folder == "troops":
        return ShippedFile(name, ", ".join(troop_names(source)))
    if folder in ("scenarios", "readers"):
        title = as_mapping(read_yaml(source), name).get("title")
        return ShippedFile(name, title.text if isinstance(title, Scalar) else "")
    header = parse(source, sound=True).header
    game = header.extends[0].text.partition("/")[0] if header.extends else None
    return ShippedFile(name, header.description, game)


def catalogue(folder: str) -> list[ShippedFile]:
    """What is in one of the folders of `rulesets`."""
    return [_described(folder, *it) for it in library.shelf(DISK, folder).items()]


def copy_shipped(name: str, to: str | None = None) -> Path:
    """Copy a starter, or anything else that ships, to a new file. Gives that file's path."""
    # A battle goes by its full name, and so does anything else whose short one is taken.
    originals = {path.name: path for path in library.shelf(DISK, "battles").values()}
    for folder in ("starters", "games", "house-rules", "scenarios", "troops", "readers"):
        for short, path in library.shelf(DISK, folder).items():
            originals[path.name if short in originals else short] = path
    original = originals[pick(name, originals, "starter or shipped file called", None, True)]
    wanted = to or f"my-{original.stem}"
    suffixes = (".yaml", ".yml") if original.suffix == ".yaml" else (original.suffix,)
    if not wanted.lower().endswith(suffixes):
        wanted += original.suffix
    path = system_path(wanted)
    write_new(path, text_from(read_bytes(DISK, original)).replace("\r\n", "\n"))
    return path
