"""Makes one list of records from items that two labels each tell part of."""

from __future__ import annotations

import re
from collections import Counter
from typing import NamedTuple

from ...values.fault import Fault
from .patterns import Reading
from .readers import SPARE, Listing

_MOST_ITEMS = 100


class Item(NamedTuple):
    values: dict[str, Reading]
    text: str

    @property
    def is_spare(self) -> bool:
        return bool(self.values.get(SPARE))

    @property
    def stems(self) -> list[str]:
        """The words of its name, such that `hooves` and `hoof` are one."""
        words = str(self.values.get("name", "")).lower().split()
        return [re.sub("e?s?$", "", re.sub("ves$", "f", word)) for word in words]

    def brief(self, listing: Listing) -> str:
        if "name" in self.values and listing.needs in self.values:
            return f"{self.values['name']} {self.values[listing.needs]}"
        return self.text


def _times(values: dict[str, Reading], listing: Listing) -> int:
    times = values.get(listing.times, 1)
    return times if isinstance(times, int) else 1


def _spread(items: list[Item], details: list[Item], listing: Listing) -> list[Item]:
    """Where every repeat has a detail of its own, each becomes an item."""
    main, wanted = [it for it in items if not it.is_spare], sum(not it.is_spare for it in details)
    if len(main) >= wanted or sum(_times(it.values, listing) for it in main) != wanted:
        return items
    if any(it.stems for it in details if not it.is_spare) and all(it.stems for it in main):
        return items
    singles = (it for it in main for _ in range(_times(it.values, listing)))
    spread = [Item(it.values | {listing.times: 1}, it.text) for it in singles]
    return spread + [it for it in items if it.is_spare]


def _likeness(item: Item, detail: Item) -> tuple[bool, bool, bool]:
    ours, theirs = item.stems, detail.stems
    if not (ours and theirs):
        return False, False, False
    return ours == theirs, ours[-1].endswith(theirs[-1]), not set(ours).isdisjoint(theirs)


def _paired(items: list[Item], details: list[Item], listing: Listing) -> list[Item]:
    """By name, and the rest in order. A detail that no item wants is spare."""
    items = _spread(items, details, listing)
    nearest = [max(details, key=lambda detail: _likeness(it, detail)) for it in items]
    partners = [
        its if any(_likeness(it, its)) else None for it, its in zip(items, nearest, strict=True)
    ]
    free = [it for it in details if not any(it is partner for partner in partners)]
    paired = []
    for item, partner in zip(items, partners, strict=True):
        if partner is None and free and (item.is_spare or not (free[0].is_spare and free[0].stems)):
            partner = free.pop(0)
        if partner:
            names = {"name": partner.values["name"]} if partner.stems and not item.stems else {}
            if listing.needs in item.values:
                free.append(Item({}, item.text))
            own = {it: value for it, value in item.values.items() if it != listing.needs}
            values = partner.values | own | names | {SPARE: item.is_spare}
            item = Item(values, f"{item.text} {partner.text}")
        paired.append(item)
    return paired + [Item(it.values | {SPARE: True}, it.text) for it in free]


def _merged(items: list[Item], listing: Listing) -> list[dict[str, Reading]]:
    """Neighbours that are alike become one with repeats, and those with no name get one."""
    merged: list[dict[str, Reading]] = []
    last: dict[str, Reading] | None = None
    for item in items:
        values = {
            it: value for it, value in item.values.items() if it not in (SPARE, listing.times)
        }
        times = _times(item.values, listing)
        if values == last and listing.times:
            times += _times(merged.pop(), listing)
        merged.append(values | ({listing.times: times} if times != 1 else {}))
        last = values
    seen = Counter[Reading]()
    for values in merged:
        seen[name := values.get("name", listing.unnamed)] += 1
        values["name"] = name if seen[name] == 1 else f"{name} {seen[name]}"
    return merged


def joined(lists: list[list[Item]], listing: Listing) -> list[Item]:
    """The first list says which items there are, and the others add to them."""
    if sum(map(len, lists)) > _MOST_ITEMS:
        raise Fault(f"it is past the limit of {_MOST_ITEMS} {listing.field}")
    items = lists[0] if lists else []
    for details in lists[1:]:
        items = _paired(items, details, listing)
    return items


def chosen(items: list[Item], listing: Listing) -> tuple[list[dict[str, Reading]], list[Item]]:
    """What is kept, and what is left out. A spare item stands in where its group has no other."""
    kept: list[Item] = []
    for group in (False, True):
        members = [it for it in items if bool(it.values.get(listing.by)) is group]
        usable = [it for it in members if listing.needs in it.values]
        kept += [it for it in usable if not it.is_spare] or usable[:1]
    return _merged(kept, listing), [it for it in items if not any(it is one for one in kept)]
