"""`pennon list` and `pennon new`."""

from __future__ import annotations

from argparse import Namespace
from typing import assert_never

from rich.text import Text

from ...grammar.text import shell_line
from ...interpreter.api import library
from ..screen import Screen
from ..views.rules import first_sentence
from ..views.status import grid


def _about(shipped: library.Shipped) -> str:
    match shipped:
        case library.ShippedRules():
            bases = "".join(f"For {base}. " for base in shipped.extends)
            return bases + first_sentence(shipped.description)
        case library.ShippedScenario():
            return shipped.title
        case library.ShippedTroops():
            return ", ".join(shipped.troops)
        case library.ShippedBattle():
            return f"{shipped.commands} commands"
        case _:
            assert_never(shipped)


def run_list(options: Namespace, screen: Screen) -> int:
    catalogue, table = library.catalogue(), grid("", "")
    table.columns[0].no_wrap = True
    for heading, use, shelf in (
        ("Games", "pennon rulebook NAME", catalogue.games),
        ("House rules", "pennon play --rules NAME", catalogue.house_rules),
        ("Scenarios", "pennon play NAME", catalogue.scenarios),
        ("Troops", "`include: NAME` in a scenario", catalogue.troops),
        ("Recorded battles", "pennon replay NAME", catalogue.battles),
    ):
        table.add_row(Text(heading, "bold"), Text(use, "cyan"))
        for shipped in shelf:
            table.add_row(Text(f"  {shipped.name}"), Text(_about(shipped)))
    advice = Text("`pennon new NAME` makes a copy of any of these for you to edit.", "dim")
    screen.show([table, advice])
    return 0


def run_new(options: Namespace, screen: Screen) -> int:
    name = library.shown_path(library.copy_shipped(options.what, options.file))
    check = shell_line("pennon", "check", name)
    screen.show([Text(f"Wrote {name}. Edit it, then run `{check}`.")])
    return 0
