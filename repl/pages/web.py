"""Writes a page as one HTML file, which needs no network and no script."""

from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined

from . import chart
from .document import Page, RowHeading
from .styled import stretches


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(
        stretches=stretches,
        first_to_last=chart.first_to_last,
        form=lambda block: type(block).__name__,
    )
    environment.tests.update(
        chart=lambda cell: isinstance(cell, chart.Chart),
        heading=lambda row: isinstance(row, RowHeading),
    )
    environment.globals.update(WIDTH=chart.WIDTH, HEIGHT=chart.HEIGHT)
    return environment


def as_html(page: Page) -> str:
    return _environment().get_template("page.html").render(page=page)
