"""Writes a page as one HTML file, which needs no network and no script."""

from functools import cache
from typing import assert_never

from jinja2 import Environment, PackageLoader, StrictUndefined

from . import chart
from .bands import Bands
from .document import (
    Block,
    Bullets,
    CommandBlock,
    Grid,
    Group,
    Heading,
    Page,
    Paragraph,
    Quotation,
    RowHeading,
)
from .styled import stretches


def _form(block: Block) -> str:
    """Which branch of `blocks.html` writes it."""
    match block:
        case Heading():
            return "heading"
        case Paragraph():
            return "paragraph"
        case Quotation():
            return "quotation"
        case Group():
            return "group"
        case Bullets():
            return "bullets"
        case Grid():
            return "grid"
        case CommandBlock():
            return "command"
        case Bands():
            return "bands"
        case _:
            assert_never(block)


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
    environment.filters.update(stretches=stretches, first_to_last=chart.first_to_last, form=_form)
    environment.tests.update(
        chart=lambda cell: isinstance(cell, chart.Chart),
        heading=lambda row: isinstance(row, RowHeading),
    )
    environment.globals.update(WIDTH=chart.WIDTH, HEIGHT=chart.HEIGHT)
    return environment


def as_html(page: Page) -> str:
    return _environment().get_template("page.html").render(page=page)
