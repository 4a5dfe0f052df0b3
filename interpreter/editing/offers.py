"""What completion gives."""

from typing import NamedTuple

from ..checker.mentions import Category
from .documents import Position, Range
from .summaries import Summary

# It stands in for the word at the cursor. No game has this name, so the checker lists its choices.
CURSOR = "zq_cursor_qz"


class Offer(NamedTuple):
    """`text` is what to insert, where that is more than the label. A keyword has no category."""

    label: str
    category: Category | None = None
    detail: str = ""
    description: str = ""
    text: str = ""


class Completion(NamedTuple):
    """The likeliest offers come first. Each would take the place of `range`."""

    range: Range
    offers: list[Offer]


def offer_of(label: str, summary: Summary, text: str = "") -> Offer:
    return Offer(label, summary.category, summary.heading, summary.description, text)


def completion(start: Position, end: Position, offers: list[Offer]) -> Completion:
    first: dict[str, Offer] = {}
    for offer in offers:
        first.setdefault(offer.text or offer.label, offer)
    return Completion(Range(start, end), list(first.values()))
