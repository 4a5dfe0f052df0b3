"""`pennon list` and `pennon new`."""

from argparse import Namespace

from rich.text import Text

from ..screen import Screen
from ..views.bare_table import grid
from pennon.grammar.text import shell_line
from pennon.interpreter.api.files import library
from pennon.interpreter.api.play.reference import first_sentence
from pennon.interpreter.api.roles import Role


def run_list(options: Namespace, screen: Screen) -> int:
    table = grid("", "")
    table.columns[0].no_wrap = True
    house_rules: dict[str, list[library.ShippedFile]] = {}
    for rule in library.catalogue("house-rules"):
        house_rules.setdefault(f"For {rule.game or 'any game'}", []).append(rule)
    shelves = [
        ("Games", "pennon rulebook NAME", library.catalogue("games")),
        *((game, "House rules: --rules NAME", its) for game, its in house_rules.items()),
        ("Scenarios", "pennon play NAME", library.catalogue("scenarios")),
        ("Troops", "`include: NAME` in a scenario", library.catalogue("troops")),
        ("Readers", "pennon import FILE --as NAME", library.catalogue("readers")),
        ("Recorded battles", "pennon replay NAME", library.catalogue("battles")),
    ]
    for heading, use, shelf in shelves:
        if table.rows:
            table.add_row()
        table.add_row(Text(heading, Role.STRONG), Text(use, Role.PLACE))
        for shipped in shelf:
            table.add_row(Text(f"  {shipped.name}"), Text(first_sentence(shipped.description)))
    advice = Text("`pennon new NAME` makes a copy of any of these for you to edit.", Role.ASIDE)
    screen.show([table, advice])
    return 0


def run_new(options: Namespace, screen: Screen) -> int:
    name = library.shown_path(library.copy_shipped(options.what, options.file))
    check = shell_line("pennon", "check", name)
    screen.show([Text(f"Wrote {name}. Edit it, then run `{check}`.")])
    return 0
