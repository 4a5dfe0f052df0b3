"""What odds can be given of, the values that those can have, and what each is called."""

from collections import Counter
from collections.abc import Collection
from enum import Enum
from fractions import Fraction
from typing import NamedTuple

from ..compiler.program.effects import CONDITIONS
from ..engine.runtime.snapshot import Ref
from ..values.plain import Plain, brief, plain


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


class RecordValue(dict[str, "Value"]):
    """A record's fields. It is never changed, so it can be a key."""

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))


Value = int | Fraction | bool | str | None | RecordValue | tuple["Value", ...]
SubjectValue = Value | Missing


def _frozen(value: Plain) -> Value:
    if isinstance(value, dict):
        return RecordValue({name: _frozen(it) for name, it in value.items()})
    return tuple(map(_frozen, value)) if isinstance(value, list) else value


def value_of(value: object) -> Value:
    """One of the machine's values, as plain data that can be a key."""
    return _frozen(plain(value))


def in_order(chances: dict[SubjectValue, Fraction]) -> dict[SubjectValue, Fraction]:
    """Numbers go from the lowest up, anything else from the likeliest down, and no value last."""
    values = [it for it in chances if not isinstance(it, Missing)]
    numbers = [it for it in values if isinstance(it, int | Fraction)]
    if len(numbers) == len(values):
        values = [*sorted(numbers)]
    else:
        values.sort(key=lambda it: -chances[it])
    return {it: chances[it] for it in (*values, *Missing) if it in chances}


def _in_full(value: Value, most: int) -> str:
    if isinstance(value, RecordValue):
        return "{" + ", ".join(f"{name}: {_in_full(it, most)}" for name, it in value.items()) + "}"
    if isinstance(value, tuple):
        return "[" + ", ".join(_in_full(it, most) for it in value) + "]"
    return brief(value, most)


def _has_records(value: Value) -> bool:
    return any(map(_has_records, value)) if isinstance(value, tuple) else isinstance(value, dict)


def labels_of(values: Collection[Value], most: int = 60) -> dict[Value, str]:
    """Records go by their names, unless that would make two values read alike."""
    labels = {value: brief(value, most) for value in values}
    uses = Counter(labels.values())
    alike = [it for it, label in labels.items() if uses[label] > 1 and _has_records(it)]
    return labels | {it: _in_full(it, most) for it in alike}


def _usual_title(subject: Subject, among: Collection[Subject]) -> str:
    if subject.owner and subject.name == CONDITIONS:
        is_taken = Subject(subject.owner, "conditions") in among
        return f"{subject.owner.name}.{'conditions (held)' if is_taken else 'conditions'}"
    return f"{subject.owner.name}.{subject.name}" if subject.owner else subject.name


def titles_of(subjects: Collection[Subject]) -> dict[Subject, str]:
    """`NAME.FIELD`. Where that could be two things it is the piece's, and the others say theirs."""
    known = set(subjects)
    titles = {subject: _usual_title(subject, known) for subject in subjects}
    uses = Counter(titles.values())
    for subject, title in titles.items():
        if uses[title] > 1 and subject.owner and subject.owner.group != "piece":
            while title in uses:
                title = (
                    f"the {title}"
                    if subject.owner.group == "battle"
                    else f"{subject.owner.group} {title}"
                )
            titles[subject] = title
            uses[title] = 1
    return titles
