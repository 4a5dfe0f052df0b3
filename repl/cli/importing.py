"""`pennon import`."""

from argparse import Namespace

from rich.text import Text

from ..screen import Screen
from pennon.grammar.diagnostics import plural
from pennon.interpreter.api.files.importing import import_troops, save_troops
from pennon.interpreter.api.files.library import shown_path


def run_import(options: Namespace, screen: Screen) -> int:
    imported = import_troops(options.file, options.reader, options.rules)
    screen.report(imported.warnings)
    troops = plural(imported.troops, "sort of troops", "sorts of troops")
    summary = f"Read {troops} as `{imported.reader}`, and skipped {imported.skipped:,}."
    if options.output:
        path = save_troops(imported, options.output, options.force)
        summary += f" Wrote {shown_path(path)}."
    told = [Text(line) for line in (*imported.assumed, summary)]
    if options.json:
        screen.json(imported.data)
    elif options.output:
        screen.show(told)
    else:
        screen.write(imported.text)
        screen.aside(told)
    return 0
