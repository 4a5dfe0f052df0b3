"""The table that every view uses."""

from collections.abc import Sequence

from rich.table import Table
from rich.text import Text

from pennon.interpreter.api.roles import Role


def grid(*headings: str, right: Sequence[int] = ()) -> Table:
    """A bare table. Its cells fold rather than lose their ends."""
    table = Table(box=None, pad_edge=False, show_header=any(headings), header_style=Role.ASIDE)
    for n, heading in enumerate(headings):
        table.add_column(Text(heading), justify="right" if n in right else "left", overflow="fold")
    return table
