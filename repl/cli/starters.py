"""`pennon list` and `pennon new`."""

from __future__ import annotations

import shlex
from argparse import Namespace
from pathlib import Path

from rich.text import Text

from ...grammar.matching import pick
from ...grammar.parser import parse
from ...grammar.text import shown_path
from ...interpreter.host.disk import DISK
from ...interpreter.host.user_files import write_new
from ...interpreter.scenarios.scenario import Scenario, troop_names
from ...interpreter.sources import library
from ...interpreter.transcripts.replay import open_transcript
from ..screen import Screen
from ..views.rules import first_sentence
from ..views.status import grid

_SHELVES = {
    "games": ("Games", "pennon rulebook NAME"),
    "house-rules": ("House rules", "pennon play --rules NAME"),
    "scenarios": ("Scenarios", "pennon play NAME"),
    "troops": ("Troops", "`include: NAME` in a scenario"),
    "battles": ("Recorded battles", "pennon replay NAME"),
}


def _about(folder: str, path: Path) -> str:
    if folder == "battles":
        return f"{len(open_transcript(path).entries) - 1} commands"
    source = library.read(DISK, path)
    if folder in ("troops", "scenarios"):
        return ", ".join(troop_names(source)) if folder == "troops" else Scenario(source).title
    header = parse(source, sound=True).header
    return "".join(f"For {base.text}. " for base in header.extends) + first_sentence(
        header.description
    )


def run_list(options: Namespace, screen: Screen) -> int:
    table = grid("", "")
    table.columns[0].no_wrap = True
    for folder, (heading, use) in _SHELVES.items():
        table.add_row(Text(heading, "bold"), Text(use, "cyan"))
        for name, path in library.shelf(DISK, folder).items():
            table.add_row(Text(f"  {name}"), Text(_about(folder, path)))
    screen.show(
        [table, Text("`pennon new NAME` makes a copy of any of these for you to edit.", "dim")]
    )
    return 0


def run_new(options: Namespace, screen: Screen) -> int:
    starters = library.shelf(DISK, "starters")
    originals = {path.name: path for path in library.shelf(DISK, "battles").values()}
    originals |= library.shelf(DISK, "games", "house-rules", "scenarios", "troops") | starters
    name = pick(options.what, originals, "starter or shipped file called", None, exactly=True)
    original = originals[name]
    wanted = options.file or f"my-{original.stem}"
    suffixes = (original.suffix, ".yml") if original.suffix == ".yaml" else (original.suffix,)
    path = library.system_path(
        wanted if wanted.lower().endswith(suffixes) else wanted + original.suffix
    )
    write_new(path, original.read_text(encoding="utf-8"))
    typed = shlex.quote(shown_path(path))
    screen.show([Text(f"Wrote {shown_path(path)}. Edit it, then run `pennon check {typed}`.")])
    return 0
