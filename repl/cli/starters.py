"""`pennon list` and `pennon new`."""

from __future__ import annotations

from argparse import Namespace
from collections.abc import Sequence
from typing import assert_never

from rich.text import Text

from ..screen import Screen
from ..views.rules import first_sentence
from ..views.status import grid
from pennon.grammar.text import shell_line
from pennon.interpreter.api.files import library
from pennon.interpreter.api.roles import Role


def _about(shipped: library.Shipped) -> str:
    match shipped:
        case library.ShippedRules():
            return first_sentence(shipped.description)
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
    house_rules: dict[str, list[library.Shipped]] = {}
    for rule in catalogue.house_rules:
        house_rules.setdefault(f"For {rule.game or 'any game'}", []).append(rule)
    shelves: list[tuple[str, str, Sequence[library.Shipped]]] = [
        ("Games", "pennon rulebook NAME", catalogue.games),
        *((game, "House rules: --rules NAME", its) for game, its in house_rules.items()),
        ("Scenarios", "pennon play NAME", catalogue.scenarios),
        ("Troops", "`include: NAME` in a scenario", catalogue.troops),
        ("Readers", "pennon import FILE --as NAME", catalogue.readers),
        ("Recorded battles", "pennon replay NAME", catalogue.battles),
    ]
    for heading, use, shelf in shelves:
        if table.rows:
            table.add_row()
        table.add_row(Text(heading, Role.STRONG), Text(use, Role.PLACE))
        for shipped in shelf:
            table.add_row(Text(f"  {shipped.name}"), Text(_about(shipped)))
    advice = Text("`pennon new NAME` makes a copy of any of these for you to edit.", Role.ASIDE)
    screen.show([table, advice])
    return 0


def run_new(options: Namespace, screen: Screen) -> int:
    name = library.shown_path(library.copy_shipped(options.what, options.file))
    check = shell_line("pennon", "check", name)
    screen.show([Text(f"Wrote {name}. Edit it, then run `{check}`.")])
    return 0
