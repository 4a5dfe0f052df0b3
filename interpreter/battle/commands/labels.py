"""What a player types to pick one of some values. Two of one name are `bow#1` and `bow#2`."""

import re
from collections import Counter
from collections.abc import Collection, Sequence

from ...values.plain import Value, text_of
from ...values.records import Record
from pennon.grammar.matching import matching
from pennon.grammar.text import printable

_NUMBER = re.compile(r"#([1-9][0-9]{0,8})$")


def one_line(text: str) -> str:
    return " ".join(printable(text).split())


def name_of(value: Value) -> str:
    """A record with no name goes by its type's."""
    if isinstance(value, Record) and "name" not in value.shape.fields:
        return value.shape.name
    return one_line(f"[{text_of(value)}]" if type(value) is tuple else text_of(value))


def numbered(names: Sequence[str]) -> list[str]:
    """A different label for each."""
    counts, seen, labels = Counter(names), Counter[str](), []
    for name in names:
        label = name
        while counts[name] > 1 and label in counts:
            seen[name] += 1
            label = f"{name}#{seen[name]}"
        labels.append(label)
    return labels


def labelled(values: Sequence[Value]) -> dict[str, Value]:
    return dict(zip(numbered([name_of(value) for value in values]), values, strict=True))


def unnumbered(label: str) -> str:
    return _NUMBER.sub("", label)


def labels_matching(text: str, labels: Collection[str], exactly: bool) -> list[str]:
    if text in labels:
        return [text]
    names = matching(unnumbered(text), dict.fromkeys(map(unnumbered, labels)), exactly)
    found = [label for label in labels if unnumbered(label) in names]
    if (number := _NUMBER.search(text)) and len(names) == 1:
        return found[int(number[1]) - 1 :][:1]
    return found
