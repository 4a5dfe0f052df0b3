"""How a kind says that the present round, or whatever a clock counts, is over for a piece."""

from .declarations import Kind
from .types import TRUTH


def had_its_field(kind: Kind, clock: str) -> str | None:
    """Such as `had_its_round`. While it is yes, a condition is given for one more."""
    field = kind.fields.get(f"had_its_{clock}")
    return field.name if field and field.type == TRUTH else None
