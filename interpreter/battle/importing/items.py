"""Makes one list of records from items that two labels each tell part of."""

import re
from collections import Counter
from typing import NamedTuple

from ...values.fault import Fault
from ...values.plain import text_of
from .patterns import Figure
from .readers import EVERY, SPARE, RecordListSpec

_MOST_ITEMS = 100

Gathered = Figure | dict[str, Figure]


class ListedItem(NamedTuple):
    values: dict[str, Figure]
    text: str

    @property
    def is_spare(self) -> bool:
        return bool(self.values.get(SPARE))

    @property
    def stems(self) -> list[str]:
        """The words of its name, such that `hooves` and `hoof` are one."""
        words = str(self.values.get("name", "")).lower().split()
        return [re.sub("e?s?$", "", re.sub("ves$", "f", word)) for word in words]

    def brief(self, listing: RecordListSpec) -> str:
        if "name" in self.values and listing.needs in self.values:
            return f"{self.values['name']} {self.values[listing.needs]}"
        return self.text


def _times(values: dict[str, Figure], listing: RecordListSpec) -> int:
    times = values.get(listing.times, 1)
    return times if isinstance(times, int) else 1


def _singly(items: list[ListedItem], listing: RecordListSpec) -> list[ListedItem]:
    """Each repeat as an item."""
    main = (it for it in items if not it.is_spare)
    singles = (it for it in main for _ in range(_times(it.values, listing)))
    spread = [ListedItem(it.values | {listing.times: 1}, it.text) for it in singles]
    return spread + [it for it in items if it.is_spare]


def _spread(
    items: list[ListedItem], details: list[ListedItem], listing: RecordListSpec
) -> list[ListedItem]:
    """Where every repeat has a detail of its own, each becomes an item."""
    main, wanted = [it for it in items if not it.is_spare], sum(not it.is_spare for it in details)
    if len(main) >= wanted or total(main, listing) != wanted:
        return items
    is_named = any(any(_likeness(it, its)) for it in main for its in details if not its.is_spare)
    return items if is_named and all(it.stems for it in main) else _singly(items, listing)


def _likeness(item: ListedItem, detail: ListedItem) -> tuple[bool, bool, bool]:
    ours, theirs = item.stems, detail.stems
    if not (ours and theirs):
        return False, False, False
    ends_alike = ours[-1].endswith(theirs[-1]) or theirs[-1].endswith(ours[-1])
    return ours == theirs, ends_alike, not set(ours).isdisjoint(theirs)


def _next_free(
    item: ListedItem, free: list[ListedItem], listing: RecordListSpec
) -> ListedItem | None:
    """For an item that no name pairs. Only one with no name takes a named alternative."""
    for detail in free:
        if (item.is_spare and item.stems) or not (detail.is_spare and detail.stems):
            return detail
        by = listing.by
        in_group = bool(detail.values.get(by)) == bool(item.values.get(by))
        if not item.stems and in_group and listing.needs in detail.values:
            return detail
    return None


def _paired(
    items: list[ListedItem], details: list[ListedItem], listing: RecordListSpec
) -> list[ListedItem]:
    """By name, and the rest in order. A detail that no item wants must be spare."""
    if any(_times(it.values, listing) > 1 and not it.stems for it in details):
        details = _singly(details, listing)
    items = _spread(items, details, listing)
    nearest = [max(details, key=lambda detail: _likeness(it, detail)) for it in items]
    for_all = next((it for it in details if it.values.get(EVERY)), None)
    partners = [
        its if any(_likeness(it, its)) else for_all for it, its in zip(items, nearest, strict=True)
    ]
    free = [it for it in details if not any(it is partner for partner in partners)]
    paired, lone = [], []
    for item, partner in zip(items, partners, strict=True):
        if partner is None and (partner := _next_free(item, free, listing)):
            free.remove(partner)
        if partner:
            name = str(partner.values.get("name", ""))
            names = {"name": name} if name and (not item.stems or name.istitle()) else {}
            own, theirs = item.values.get(listing.needs), partner.values.get(listing.needs)
            if None not in (own, theirs) and own != theirs:
                raise Fault(f"`{item.text}` and `{partner.text}` disagree")
            values = partner.values | item.values | names | {SPARE: item.is_spare}
            item = ListedItem(values, f"{item.text} {partner.text}")
        elif not item.is_spare and listing.needs not in item.values:
            lone.append(item)
            item = ListedItem(item.values | {SPARE: True}, item.text)
        paired.append(item)
    unused = [it for it in free if listing.needs in it.values]
    for detail in (it for it in unused if not it.is_spare):
        raise Fault(f"`{detail.text}` belongs to none of its {listing.field}")
    # If all else is given by name and used, one that is not named has been given nothing.
    is_settled = not unused and all(it.stems for it in details)
    for item in (it for it in lone if not (is_settled and it.stems)):
        raise Fault(f"no {listing.needs} is given for `{item.text}`")
    return paired + [ListedItem(it.values | {SPARE: True}, it.text) for it in free]


def total(items: list[ListedItem], listing: RecordListSpec) -> int:
    return sum(_times(it.values, listing) for it in items if not it.is_spare)


def unnamed(needed: Figure, listing: RecordListSpec) -> str:
    return listing.unnamed.replace("{}", text_of(needed))


def _merged(items: list[ListedItem], listing: RecordListSpec) -> list[dict[str, Figure]]:
    """Neighbours that are alike become one with repeats, and those with no name get one."""
    merged: list[dict[str, Figure]] = []
    last: dict[str, Figure] | None = None
    for item in items:
        values = {
            it: value for it, value in item.values.items() if it not in (SPARE, listing.times)
        }
        if (times := _times(item.values, listing)) < 1:
            raise Fault(f"`{item.text}` cannot be {times} {listing.times}")
        if values == last and listing.times:
            times += _times(merged.pop(), listing)
        merged.append(values | ({listing.times: times} if times != 1 else {}))
        last = values
    seen = Counter[Figure]()
    for values in merged:
        seen[name := values.get("name", unnamed(values[listing.needs], listing))] += 1
        values["name"] = name if seen[name] == 1 else f"{name} {seen[name]}"
    if listing.routine:
        merged = [it for it in merged for _ in range(_times(it, listing))]
    return merged


def joined(lists: list[list[ListedItem]], listing: RecordListSpec) -> list[ListedItem]:
    """The first list says which items there are, and the others add to them."""
    if max(sum(map(len, lists)), *(total(it, listing) for it in lists), 0) > _MOST_ITEMS:
        raise Fault(f"it is past the limit of {_MOST_ITEMS} {listing.field}")
    items = lists[0] if lists else []
    for details in lists[1:]:
        items = _paired(items, details, listing)
    return items


def chosen(
    items: list[ListedItem], listing: RecordListSpec
) -> tuple[list[dict[str, Figure]], list[ListedItem]]:
    """What is kept, and what is left out. A spare item stands in where its group has no other."""
    kept: list[ListedItem] = []
    for group in (False, True):
        members = [it for it in items if bool(it.values.get(listing.by)) is group]
        usable = [it for it in members if listing.needs in it.values]
        kept += [it for it in usable if not it.is_spare] or usable[:1]
    if listing.routine:
        kept = [it for it in kept if not it.is_spare] or kept[:1]
    left = [it for it in items if not any(it is one for one in kept)]
    for item in left if kept else ():
        if item.values.keys() <= {"name", listing.times}:  # Nothing says why it lacks it.
            raise Fault(f"no {listing.needs} is given for `{item.text}`")
    return _merged(kept, listing), left


def gathered(found: list[tuple[Gathered, bool]]) -> list[Gathered]:
    """Each once. They come with whether they are spare, and then give way to one of their name."""
    firm = {it.get("name") for it, is_spare in found if isinstance(it, dict) and not is_spare}
    kept: list[Gathered] = []
    for item, is_spare in found:
        if not (item in kept or (is_spare and isinstance(item, dict) and item.get("name") in firm)):
            kept.append(item)
    return kept
