"""What odds can be given of, the values that those can have, and what each is called."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection
from enum import Enum
from fractions import Fraction
from typing import NamedTuple

from ..runtime.snapshot import Ref
from ..values.plain import Plain, plain


class Subject(NamedTuple):
    """A field of a piece, a side or the battle; or, with no owner, one of the two below."""

    owner: Ref | None
    name: str


OUTCOME = Subject(None, "outcome")
FORMULA = Subject(None, "value")


class Missing(Enum):
    """In place of a value, since its piece is not in the battle."""

    GONE = "gone"  # It has left.
    ABSENT = "absent"  # It has not arrived.


Value = int | Fraction | bool | str | None | tuple["Value", ...]
Reading = Value | Missing


def _frozen(value: Plain) -> Value:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value


def value_of(value: object) -> Value:
    """One of the machine's values, as plain data that can be a key."""
    return _frozen(plain(value))


def _usual_title(subject: Subject) -> str:
    return f"{subject.owner.name}.{subject.name}" if subject.owner else subject.name


def titles_of(subjects: Collection[Subject]) -> dict[Subject, str]:
    """`NAME.FIELD`. Where that could be two things it is the piece's, and the others say theirs."""
    titles = {subject: _usual_title(subject) for subject in subjects}
    uses = Counter(titles.values())
    for subject, title in titles.items():
        if uses[title] > 1 and subject.owner and subject.owner.group != "piece":
            while title in uses:
                title = f"the {title}" if subject.owner.group == "battle" else f"side {title}"
            titles[subject] = title
            uses[title] = 1
    return titles
