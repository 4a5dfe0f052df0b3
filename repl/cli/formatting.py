"""`pennon format`."""

from argparse import Namespace

from rich.text import Text

from ..screen import Screen
from pennon.grammar.diagnostics import PennonError
from pennon.interpreter.api.files.formatting import format_file
from pennon.interpreter.api.files.library import expand_wildcards
from pennon.interpreter.api.roles import Role


def run_format(options: Namespace, screen: Screen) -> int:
    references = [it for typed in options.files for it in expand_wildcards(typed)]
    passed = [_format(reference, options.check, screen) for reference in references]
    return 0 if all(passed) else 1


def _format(reference: str, only_check: bool, screen: Screen) -> bool:
    """Whether the file ends up in the standard layout."""
    try:
        result = format_file(reference, write=not only_check)
    except PennonError as error:
        screen.report(error.diagnostics)
        return False
    if not result.differs:
        verdict = "already formatted", Role.SUCCESS
    elif only_check:
        verdict = "needs formatting", Role.WARNING
    else:
        verdict = "formatted", Role.SUCCESS
    screen.show([Text.assemble((result.name, Role.STRONG), ": ", verdict, ".")])
    return not (only_check and result.differs)
