"""Reads one entry by a reader. Whatever it does not use, it tells of."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from ....grammar import limits
from ....grammar.text import fold
from ...values.fault import Fault
from .containers import Data, Entry, as_text
from .items import Item, chosen, joined
from .patterns import LEFT, Reading, plain
from .readers import FIRST, Listing, Reader, Rule, label_key

_CHUNK = re.compile(r" *(?:\w+|.)")
_QUOTED_LENGTH = 100


class Troops(NamedTuple):
    """`assumed` is what the reader supplied, and `left_out` what the entry has besides."""

    fields: dict[str, object]
    assumed: list[str]
    left_out: list[str]
    doubted: bool = False


def _along(data: Data, path: list[str]) -> Iterator[Data]:
    """What lies at the end of a label such as `speed > walk`. A number picks an item of a list."""
    if isinstance(data, list):
        picks = bool(path) and path[0].isdecimal()
        for item in data[int(path[0][:9]) - 1 :][:1] if picks else data:
            yield from _along(item, path[1:] if picks else path)
    elif not path:
        yield data
    elif isinstance(data, dict):
        for key in (key for key in data if label_key(key) == path[0]):
            yield from _along(data[key], path[1:])


def _applied(rule: Rule, found: re.Match[str]) -> dict[str, Reading] | None:
    """What a match gives; None if it fails the rule's test, or its figures make no sense."""
    try:
        values = rule.pattern.values(found)
        if rule.test and not rule.test.value(values):
            return None
        worked = {name: formula.value(values) for name, formula in rule.sets.items()}
    except (Fault, ZeroDivisionError):
        return None
    return values | {name: value for name, value in worked.items() if value is not None}


class _EntryReader:
    def __init__(self, reader: Reader) -> None:
        self.reader = reader
        self.values: dict[str, Reading] = {}
        self.lists: dict[str, list[Item]] = {topic: [] for topic in reader.topics}
        self.assumed: list[str] = []
        self.left_out: list[str] = []

    def leave_out(self, label: str, text: str) -> None:
        if not set(re.findall(r"\w+", text.lower())) <= set(self.reader.joins):
            text = text.replace("*", "").strip(" ,;/+.")
            text = text if len(text) <= _QUOTED_LENGTH else text[: _QUOTED_LENGTH - 1] + "…"
            self.left_out.append(f"{text} ({label.lower()})" if label else text)

    def _take(self, rule: Rule, values: dict[str, Reading], topic: str, text: str) -> bool:
        """The first figure for anything stands, so that a second is left out."""
        listing = self.reader.listing
        if listing and values.keys() & listing.columns:
            self.lists[topic].append(Item(values, text.replace("*", "").strip(" ,/+")))
        elif any(self.values.get(name, value) != value for name, value in values.items()):
            return False
        else:
            self.values |= values
        self.assumed += [rule.assumes] if rule.assumes else []
        return True

    def _match(self, topic: str, text: str, simple: str, at: int) -> tuple[int, str | None]:
        """Where the first pattern that fits ends, and what it leaves; None if it leaves all."""
        for rule in self.reader.topics[topic].rules:
            found = rule.pattern.expression.match(simple, at)
            if found and found.end() > at and (values := _applied(rule, found)) is not None:
                left = text[slice(*found.span(LEFT))] if values.pop(LEFT, None) else ""
                if rule.leaves_out or not self._take(rule, values, topic, text[at : found.end()]):
                    return found.end(), None
                return found.end(), left
        chunk = _CHUNK.match(simple, at)
        return chunk.end() if chunk else len(text), None

    def scan(self, label: str, topic: str, text: str, may_pass_on: bool = True) -> None:
        text = text.strip("*_ ").removesuffix(".")
        simple, at, unread = plain(text), 0, [""]
        while at < len(text):
            end, left = self._match(topic, text, simple, at)
            if left is None:
                unread[-1] += text[at:end]
            else:
                unread += [left, ""]
            at = end
        then, quiet = self.reader.topics[topic].then, self.reader.topics[topic].quiet
        if then and may_pass_on and len(unread) > 1 and re.match(r" +[^ (\[]", unread[-1]):
            self.scan(then.text, fold(then.text), unread.pop(), False)
        for rest in () if quiet else unread:
            self.leave_out(label, rest)

    def cell(self, label: str, data: Data) -> None:
        key, labels = label_key(label), self.reader.labels
        paths = [it for it in labels if it == key or it.startswith(f"{key} > ")]
        for path in paths:
            for part in _along(data, path.split(" > ")[1:]):
                if topic := labels[path]:
                    self.scan(label, topic, as_text(part)[: limits.TEXT_LENGTH])
        if not paths:
            items = data if isinstance(data, list) else [data]
            names = [it.get("name", it) if isinstance(it, dict) else it for it in items]
            self.leave_out(as_text(label), as_text(names))

    def _completed(self, item: Item, rules: list[Rule]) -> Item:
        for rule in rules:
            found = rule.pattern.expression.search(plain(item.text))
            values = (found and _applied(rule, found)) or {}
            if values.keys() - item.values.keys():
                item = item._replace(values=values | item.values)
                self.assumed += [rule.assumes] if rule.assumes else []
        return item

    def records(self, listing: Listing) -> list[dict[str, Reading]]:
        items = joined([it for it in self.lists.values() if it], listing)
        kept, spare = chosen([self._completed(it, listing.named) for it in items], listing)
        for item in spare:
            self.leave_out(listing.field, item.brief(listing))
        first = kept[0] if kept else {}
        self.values |= {FIRST + name: value for name, value in first.items()}
        # What a field takes from the first item alone, the others lose.
        formulas = [way.formula for ways in self.reader.fields.values() for way in ways]
        taken = {name for formula in filter(None, formulas) for name in formula.names}
        for own in kept:
            for name in (it for it in own if FIRST + it in taken and it not in listing.columns):
                if own[name] != first.get(name):
                    self.leave_out(listing.field, f"{name} {own[name]} for {own['name']}")
        return [
            {name: item[name] for name in listing.columns if item.get(name, False) is not False}
            for item in kept
        ]

    def fields(self, entry: Entry) -> dict[str, object]:
        fields: dict[str, object] = {}
        for name, ways in self.reader.fields.items():
            for formula, assumes in ways:
                value = formula.value(self.values) if formula else None
                if value is not None:
                    fields[name] = self.values[name] = value
                if value is not None or formula is None:
                    self.assumed += [assumes] if assumes else []
                    break
            else:
                raise Fault(self._lack(name, entry))
        return fields

    def _lack(self, name: str, entry: Entry) -> str:
        for label, data in entry.cells:
            if self.reader.labels.get(label_key(label)) == fold(name) and as_text(data):
                return f"`{as_text(data)[:_QUOTED_LENGTH]}` cannot be read as {label.lower()}"
        return f"nothing gives its `{name}`"


def read_entry(entry: Entry, reader: Reader) -> Troops:
    """Raises `Fault`, with the reason that it cannot be read."""
    if entry.trouble or not entry.name:
        raise Fault(entry.trouble or "it has no name")
    reading = _EntryReader(reader)
    for label, data in entry.cells:
        reading.cell(label, data)
    records = reading.records(reader.listing) if reader.listing else []
    fields = reading.fields(entry)
    if records and reader.listing:
        fields[reader.listing.field] = records
    doubts = [it.assumes for it in reader.doubts if it.formula and it.formula.value(reading.values)]
    assumed, left_out = (list(dict.fromkeys(it)) for it in (reading.assumed, reading.left_out))
    return Troops(fields, doubts + assumed, left_out, bool(doubts))
