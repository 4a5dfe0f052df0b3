"""Reads one entry by a reader. A figure is read whole or not at all, and the rest is told of."""

from __future__ import annotations

import re
from collections.abc import Iterator
from enum import Enum, auto
from itertools import groupby
from typing import NamedTuple

from ...values.fault import Fault
from ...values.plain import text_of
from . import readers
from .containers import Cells, Data, SourceEntry, as_text
from .items import Gathered, ListedItem, chosen, gathered, joined, total, unnamed
from .patterns import ANY_DICE, LEFT, Figure, plain
from .readers import FIRST, TOTAL, FieldRule, ImportReader, PatternRule, RecordListSpec, label_key
from pennon.grammar import limits
from pennon.grammar.text import fold

_CHUNK = re.compile(r" *(?:\w+|.)")
_QUOTED_LENGTH = 100
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
# What a spreadsheet makes of `1-6` or `1/2`. The last is a date as a count of days, up to 2064.
_DATE = re.compile(
    rf"(?:\d{{4}}([-/.])\d\d?\1\d\d?|\d\d?([-/.])\d\d?\2(?:\d{{4}}|[2-9]\d))(?:[ T]\d+:.*)?"
    rf"|\d\d?[-/. ]+{_MONTH}(?:[-/ ]\d+)?|{_MONTH}[-/ ]\d+(?:,? \d+)?|[345]\d{{4}}(?:\.0+)?",
    re.IGNORECASE,
)
_DOUBTFUL = re.compile(r"[0-9]+,[0-9]{1,2}|[1-9][0-9]{0,2}\.[0-9]00")
_NEXT_FIGURE = re.compile(r" +[^ (\[]|, *(?:[^\W\d]|\d+d)")
_ADDS_TO = re.compile(r" (.+) (?:[0-9]|bonus|mod|modifier|plus) ")
_BLANK = re.compile(r"[-\s]*")
# `12 Gnolls`, `Gnolls (12)` and `Gnolls x12`, but not `7 Headed Hydra`; or a list's own numbering.
_COUNTED = re.compile(
    r"(?:\d+[.)] )?(?:(\d[\d,]*|\d*d\d+|\d+[-–]\d+)(?: ?[x×])? (?=[^\W\d])"
    r"(?!head|hd\b|hit di|level|f[eo]*t\b))?"
    r"(.+?)(?: ?\([x×]? ?(\d[\d,]*|\d*d\d+(?:\+\d+)?|\d+[-–]\d+)\)| [x×] ?(\d+))?",
    re.IGNORECASE,
)


class ImportedTroops(NamedTuple):
    """`assumed` is what the reader supplied, and `left_out` what the entry has besides.

    `cut` is what was left out of its figures, and `where` its figures under rules with some field.
    """

    fields: dict[str, object]
    assumed: list[str]
    left_out: list[str]
    cut: list[str]
    where: dict[str, dict[str, object]]
    doubted: bool = False


class _Fate(Enum):
    TAKEN = auto()
    LEFT_OUT = auto()
    UNREAD = auto()


class _Clause(NamedTuple):
    """A stretch of a figure. Of one that is taken, `text` is only what its pattern leaves out."""

    fate: _Fate
    text: str


def _quoted(text: str) -> str:
    text = text.replace("*", "").strip(" ,;/.").rstrip("+ ")
    text = re.sub(r"^\+(?![0-9]) *", "", text)
    return text if len(text) <= _QUOTED_LENGTH else text[: _QUOTED_LENGTH - 1] + "…"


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


def _applied(rule: PatternRule, found: re.Match[str]) -> dict[str, Figure] | None:
    """What a match gives; None if it fails the rule's test, or its figures make no sense."""
    try:
        values = rule.pattern.values(found)
        if rule.test and not rule.test.value(values):
            return None
        worked = {name: formula.value(values) for name, formula in rule.sets.items()}
    except (Fault, ZeroDivisionError):
        return None
    return values | {name: value for name, value in worked.items() if value is not None}


def _names_in(fields: dict[str, list[FieldRule]]) -> set[str]:
    formulas = (way.formula for ways in fields.values() for way in ways if not way.skips)
    return {name for formula in filter(None, formulas) for name in formula.names}


class _EntryReader:
    def __init__(self, entry: SourceEntry, reader: ImportReader) -> None:
        self.entry, self.reader = entry, reader
        self.values: dict[str, Figure] = {}
        self.lists: dict[str, list[ListedItem]] = {topic: [] for topic in reader.topics}
        self.found: dict[str, list[tuple[Gathered, bool]]] = {it: [] for it in reader.gather}
        self.assumed: list[str] = []
        self.left_out: list[str] = []
        self.cut: list[str] = []
        self.unknown: list[tuple[str, str]] = []
        self.given: dict[str, str] = {}  # For each topic, the first label that had text for it.

    def _says_nothing(self, text: str) -> bool:
        return set(re.findall(r"[^\W_]+", text.lower())) <= set(self.reader.joins)

    def leave_out(self, label: str, text: str, of_figure: bool = False) -> None:
        if not self._says_nothing(text):
            self.left_out.append(f"{_quoted(text)} ({label.lower()})" if label else _quoted(text))
            self.cut += self.left_out[-1:] if of_figure else []
            if ANY_DICE.search(plain(text)):
                self.values[readers.DICE_ELSEWHERE] = True
                self.values |= {readers.DICE_UNREAD: True} if of_figure else {}

    def _gather(self, values: dict[str, Figure]) -> bool:
        """Whether they add to any of the lists under `gather`. Commas part a text into several."""
        added: list[tuple[str, Gathered]] = []
        for field, item in self.reader.gather.items():
            if isinstance(item, dict):
                parts = {name: it.value(values) for name, it in item.items()}
                record = {name: it for name, it in parts.items() if it is not None}
                added += [(field, record)] if record == parts else []
            elif (value := item.value(values)) is not None:
                added += [(field, it.strip()) for it in text_of(value).split(",")]
        for field, one in added:
            self.found[field].append((one, bool(values.get(readers.SPARE))))
        return bool(added)

    def _take(self, rule: PatternRule, values: dict[str, Figure], topic: str, text: str) -> bool:
        """The first figure for anything stands, so that a second is not taken."""
        listing = self.reader.listing
        if listing and values.keys() & listing.columns:
            self.lists[topic].append(ListedItem(values, text.replace("*", "").strip(" ,/+")))
        elif self._gather(values):
            self.values = values | self.values
        elif any(self.values.get(name, value) != value for name, value in values.items()):
            return False
        else:
            self.values |= values
        self.assumed += [rule.assumes] if rule.assumes else []
        return True

    def _match(
        self, label: str, topic: str, text: str, simple: str, at: int
    ) -> tuple[int, _Clause]:
        """Where the first pattern that fits ends, and what becomes of the text up to there."""
        for rule in self.reader.topics[topic].rules:
            found = rule.pattern.expression.match(simple, at)
            if not found or found.end() == at or (values := _applied(rule, found)) is None:
                continue
            end = found.end()
            left = text[slice(*found.span(LEFT))] if values.pop(LEFT, None) else ""
            if rule.skips:
                raise Fault(f"`{_quoted(text[at:end])}` {rule.skips}")
            if rule.leaves_out:
                return end, _Clause(_Fate.LEFT_OUT, text[at:end])
            if not self._take(rule, values, topic, text[at:end]):
                return end, _Clause(_Fate.UNREAD, text[at:end])
            if rule.then and left:
                self._pass_on(label, fold(rule.then.text), left)
            return end, _Clause(_Fate.TAKEN, "" if rule.then else left)
        chunk = _CHUNK.match(simple, at)
        end = chunk.end() if chunk else len(text)
        return end, _Clause(_Fate.UNREAD, text[at:end])

    def _pass_on(self, label: str, topic: str, text: str) -> None:
        """It must give that topic items, unless a label has done so already."""
        if not self.lists[topic] and topic not in self.given:
            self.given[topic] = label
            self.scan(topic, topic, text)
            if not self.lists[topic]:
                raise Fault(f"`{_quoted(text)}` cannot be read as {topic}")

    def scan(self, label: str, name: str, text: str, may_pass_on: bool = True) -> None:
        topic, text = self.reader.topics[name], text.strip("*_ ").removesuffix(".")
        simple, at, after, parts = plain(text), 0, 0, list[_Clause]()
        unreadable = f"`{_quoted(text)}` cannot be read as {label.lower()}"
        if topic.whole and _DATE.fullmatch(simple):
            raise Fault(f"{unreadable}: a spreadsheet made a date of it")
        if topic.whole and _DOUBTFUL.fullmatch(simple):
            raise Fault(f"{unreadable}: write decimals as 4.5, and thousands as 1200")
        while at < len(text):
            start, (at, part) = at, self._match(label, name, text, simple, at)
            if part.fate is _Fate.UNREAD and topic.whole and topic.then and part.text[-1].isalnum():
                at, part = len(text), _Clause(_Fate.UNREAD, text[start:])
            parts.append(part)
            if part.fate is not _Fate.UNREAD:
                after = len(parts)
        tail = "".join(it.text for it in parts[after:])
        if topic.then and may_pass_on and after and _NEXT_FIGURE.match(tail):
            del parts[after:]
            self.scan(topic.then.text, fold(topic.then.text), tail.lstrip(","), False)
        unread = [it.text for it in parts if it.fate is _Fate.UNREAD]
        if topic.whole and not (after and self._says_nothing(" ".join(unread))):
            rest = _quoted("".join(unread))
            cause = "" if rest == _quoted(text) else f": `{rest}` is left over"
            if self.given.get(name, label) is not label and not cause:
                cause = ", which it has already"
            raise Fault(unreadable + cause)
        for is_taken, run in groupby(parts, lambda it: it.fate is _Fate.TAKEN):
            texts = [it.text for it in run]
            for rest in () if topic.quiet else texts if is_taken else ["".join(texts)]:
                self.leave_out(label, rest, topic.whole)

    def cell(self, label: str, data: Data) -> None:
        """A label under which no path finds anything is not known."""
        parts = [
            (self.reader.labels[path], as_text(part)[: limits.TEXT_LENGTH])
            for path in self.reader.paths.get(label_key(label), ())
            for part in _along(data, path.split(" > ")[1:])
        ]
        for topic, text in parts:
            if topic and self.given.get(topic) is label and fold(topic) in self.reader.fields:
                self.leave_out(label, text)  # A list of figures, of which the first stands.
            elif topic and not _BLANK.fullmatch(plain(text)):
                self.scan(label, topic, text)
                self.given.setdefault(topic, label)
        if not parts:
            items = data if isinstance(data, list) else [data]
            names = [it.get("name", it) if isinstance(it, dict) else it for it in items]
            self.leave_out(as_text(label), as_text(names))
            self.unknown.append((label, as_text(data)))
            if ANY_DICE.search(plain(str(data))):
                self.values[readers.DICE_ELSEWHERE] = True

    def refuse_near_labels(self) -> None:
        """`Morale Rating` must not give way to a default, nor `Damage 2` go uncounted."""
        for label, text in (it for it in self.unknown if re.search("[1-9]", it[1])):
            words = f" {' '.join(re.findall(r'[a-z]+|[0-9]+', label_key(label)))} "
            adds, is_figure = _ADDS_TO.fullmatch(words), re.match(r"\W*d?\d", text)
            for known, topic in self.reader.labels.items() if adds or is_figure else ():
                if not (topic and f" {known} " in words and self.reader.topics[topic].whole):
                    continue
                if (adds and adds[1] == known) or (len(known) > 1 and topic not in self.given):
                    raise Fault(f"`{label}` may be its {topic}, but is not a label that is known")

    def _completed(self, item: ListedItem, rules: list[PatternRule]) -> ListedItem:
        for rule in rules:
            found = rule.pattern.expression.search(plain(item.text))
            values = (found and _applied(rule, found)) or {}
            if values.keys() - item.values.keys():
                item = item._replace(values=values | item.values)
                self.assumed += [rule.assumes] if rule.assumes else []
        return item

    def items(self, listing: RecordListSpec) -> list[dict[str, Figure]]:
        items = joined([it for it in self.lists.values() if it], listing)
        items = [self._completed(it, listing.named) for it in items]
        kept, spare = chosen(items, listing)
        self.values[TOTAL + listing.times] = total(items, listing)
        for item in spare:
            self.leave_out(listing.field, item.brief(listing), True)
        first = next(iter(kept or [it.values for it in items]), {})
        self.values |= {FIRST + name: value for name, value in first.items()}
        # What a field takes from the first item alone, the others lose.
        taken = _names_in(self.reader.fields) - {FIRST + it for it in _names_in(listing.fields)}
        for own in kept:
            for name in (it for it in own if FIRST + it in taken and it not in listing.columns):
                if own[name] != first.get(name):
                    self.leave_out(listing.field, f"{name} {own[name]} for {own['name']}", True)
        return kept

    def record(self, item: dict[str, Figure], listing: RecordListSpec) -> dict[str, Figure]:
        """Its columns, and what its figures and the entry's work out to, unless that is 0."""
        given = {it: item[it] for it in listing.columns if item.get(it, False) is not False}
        for name in (listing.times, listing.by) if listing.routine else ():
            given.pop(name, None)
        worked = self.worked_out(listing.fields, self.values | item)
        return given | {name: value for name, value in worked.items() if value != 0}

    def worked_out(
        self, fields: dict[str, list[FieldRule]], values: dict[str, Figure]
    ) -> dict[str, Figure]:
        """Each is put among the `values` too, for those after it."""
        worked: dict[str, Figure] = {}
        for name, ways in fields.items():
            for formula, assumes, test, skips in ways:
                if test and not test.value(values):
                    continue
                value = formula.value(values) if formula else None
                if skips:
                    if value or formula is None:
                        raise Fault(skips)
                    continue
                if value is not None:
                    worked[name] = values[name] = value
                if value is not None or formula is None:
                    self.assumed += [assumes] if assumes else []
                    break
            else:
                raise Fault(self._lack(name))
        return worked

    def _lack(self, name: str) -> str:
        for label, data in self.entry.cells:
            if self.reader.labels.get(label_key(label)) == fold(name) and as_text(data):
                return f"`{as_text(data)[:_QUOTED_LENGTH]}` cannot be read as {label.lower()}"
        return f"nothing gives its `{name}`"


def counted(entry: SourceEntry, reader: ImportReader) -> SourceEntry:
    """How many there are is taken out of its name, for a reader that has a use for that."""
    if "count" not in reader.labels or not (found := _COUNTED.fullmatch(entry.name)):
        return entry
    counts: Cells = [("count", it) for it in (found[1], found[3], found[4]) if it]
    return entry._replace(name=found[2], cells=entry.cells + counts)


def _adds_nothing(
    records: list[dict[str, Figure]], fields: dict[str, object], listing: RecordListSpec
) -> bool:
    """One item with no name, that only repeats a field of the troops."""
    needed = records[0][listing.needs]
    bare = {"name": unnamed(needed, listing), listing.needs: needed}
    return records == [bare] and fields.get(listing.needs) == needed


def read_entry(entry: SourceEntry, reader: ImportReader) -> ImportedTroops:
    """Raises `Fault`, with the reason that it cannot be read."""
    if entry.trouble or not entry.name:
        raise Fault(entry.trouble or "it has no name")
    reading, listing = _EntryReader(entry, reader), reader.listing
    for label, data in entry.cells:
        reading.cell(label, data)
    reading.refuse_near_labels()
    items, values = reading.items(listing) if listing else [], reading.values
    fields: dict[str, object] = {**reading.worked_out(reader.fields, values)}
    records = [reading.record(it, listing) for it in items] if listing else []
    if listing and not records and fields.get(listing.needs):
        # Repeats still count where a field's formula has stood in for what they need.
        if (times := values[TOTAL + listing.times]) not in (0, 1):
            stand_in = {listing.needs: values[listing.needs], listing.times: times}
            records = [{"name": unnamed(values[listing.needs], listing), **stand_in}]
    if records and listing and not _adds_nothing(records, fields, listing):
        fields[listing.field] = records
    fields |= {name: gathered(found) for name, found in reading.found.items() if found}
    where: dict[str, dict[str, object]] = {}
    for field, others in (it for it in reader.where.items() if it[1]):
        where[field] = {}
        for name, ways in others.items():  # None of them sees what another has worked out.
            where[field] |= reading.worked_out({name: [*ways, FieldRule(None, "")]}, dict(values))
    doubts = [remark for test, remark in reader.doubts if test.value(values)]
    told = (doubts + reading.assumed, reading.left_out, reading.cut)
    assumed, left_out, cut = (list(dict.fromkeys(it)) for it in told)
    return ImportedTroops(fields, assumed, left_out, cut, where, bool(doubts))


def is_subtitle(line: str, reader: ImportReader) -> bool:
    rules = reader.topic_of("subtitle").rules
    return any(rule.pattern.expression.match(plain(line)) for rule in rules)
