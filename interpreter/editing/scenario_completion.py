"""Completion in scenarios and troop files: fields, words and troops from the game in force."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ..battle.scenarios.deploy import EXTRAS, Deployment
from ..battle.scenarios.scenario import KEYS, Scenario, own_rules, read_scenario
from ..battle.scenarios.yaml_nodes import Mapping, Scalar, Sequence, Yaml, read_yaml
from ..compiler.checker.check import check_stack
from ..compiler.checker.scope import Category
from ..compiler.program.declarations import Field, Kind, Program, RecordType
from ..compiler.program.types import TRUTH, ListOf, PieceOf, RecordOf, Type, Words
from ..compiler.sources import library
from ..compiler.sources.layers import Stack
from .completion import files_on_offer
from .error_recovery import still_open
from .offers import CURSOR, Offer, Offers, completion, offer_of
from .workspace import TextPosition, Workspace, tidied
from pennon.grammar.diagnostics import PennonError
from pennon.grammar.text import fold

_LAST_ITEM = re.compile(r"(?:.*[:,{\[])?\s*(?:- +)?")


class _Cursor(NamedTuple):
    """The keys that lead to it, and the mapping that each is in. The last may be the cursor."""

    keys: list[str]
    mappings: list[Mapping]


def complete_scenario(workspace: Workspace, path: Path, position: TextPosition) -> Offers:
    document, at = workspace.document(path), position.line
    before = document.before(position)
    found = _LAST_ITEM.match(before)
    start = found[0] if found else ""
    after = re.sub(r"^[^:,}\]#]*", "", tidied(document.lines[at][position.column :]))
    offers: list[Offer] = []
    if not start:
        offers = [_key(it) for it in KEYS]
    elif not start.endswith(":") and still_open(before) != "\n":
        for text in _finished(document.lines, at, start, after):
            with suppress(PennonError):
                offers = _offers(workspace.with_texts({path: text}), path)
                break
    if after.startswith(":"):
        offers = [it._replace(text="") for it in offers]
    return completion(document.position(at, len(start)), position, offers)


def _finished(lines: list[str], at: int, start: str, after: str) -> Iterator[str]:
    """Ways that the text might go on, with `CURSOR` in it."""
    in_list = still_open(start).startswith("]") or start.rstrip().endswith("-")
    is_key = not (in_list or start.rstrip().endswith(":") or after.startswith(":"))
    line = start + CURSOR + (": " if is_key else "")
    closed = (it + still_open(it).strip() for it in (line + after, line))
    for ending in (line + after, *closed):
        yield "\n".join([*lines[:at], ending, *lines[at + 1 :]])
    yield "\n".join([*lines[:at], line + still_open(line)])


def _find_cursor(value: Yaml | None) -> _Cursor | None:
    match value:
        case Scalar():
            return _Cursor([], []) if CURSOR in value.text else None
        case Sequence():
            return next(filter(None, map(_find_cursor, value.items)), None)
        case Mapping():
            for folded, (key, inner) in value.pairs.items():
                if CURSOR in key.text:
                    return _Cursor([CURSOR], [value])
                if found := _find_cursor(inner):
                    return _Cursor([folded, *found.keys], [value, *found.mappings])
    return None


def _key(name: str) -> Offer:
    return Offer(name, text=f"{name}: ")


def _offers(workspace: Workspace, path: Path) -> list[Offer]:
    cursor = _find_cursor(read_yaml(library.read(workspace, path)))
    if cursor is None:
        return []
    if cursor.keys in (["rules"], ["include"]):
        what = "rule file" if cursor.keys == ["rules"] else "troop file"
        return list(files_on_offer(workspace, path, what))
    scenario = read_scenario(workspace, path)
    stack = own_rules(workspace, scenario, path.parent) or _rules_of_a_user(
        workspace, path, scenario
    )
    return list(_Game(scenario, check_stack(stack).program).offers(cursor)) if stack else []


def _rules_of_a_user(workspace: Workspace, path: Path, troops: Scenario) -> Stack:
    """Troops that name no rules go by those of a scenario that includes them."""
    for other in workspace.neighbours(path, "scenario"):
        with suppress(PennonError):
            if path.stem in workspace.document(other).text:
                scenario = read_scenario(workspace, other)
                if troops.source in scenario.includes:
                    return own_rules(workspace, scenario, other.parent)
    return ()


class _Game:
    def __init__(self, scenario: Scenario, program: Program) -> None:
        self._scenario, self._program = scenario, program

    def offers(self, cursor: _Cursor) -> Iterator[Offer]:
        keys, program = cursor.keys, self._program
        match keys:
            case ["battle", _, *_]:
                yield from self._within(program.battle, keys[1:])
            case ["key" | "places", _, _, *_] if program.place:
                yield from self._within(program.place, keys[2:])
            case ["troops", _, _, *_]:
                yield from self._of_piece(cursor.mappings[2], keys[2:])
            case ["sides", _, key, *_] if key == CURSOR or _field(program.side, key):
                yield from self._within(program.side, keys[2:])
            case ["sides", _, _, _, *_]:
                yield from self._of_piece(cursor.mappings[3], keys[3:])

    def _of_piece(self, lines: Mapping, keys: list[str]) -> Iterator[Offer]:
        program, kind = self._program, self._program.main
        with suppress(PennonError):
            deployment = Deployment(self._scenario, program)
            kind = deployment.kind_of(Scalar(lines.span, ""), deployment.flattened(lines, "it"))
        if kind is None:
            return
        offers = list(self._within(kind, keys))
        if keys == [CURSOR]:
            offers += map(_key, ("like", "kind", *EXTRAS))
            offers = [it for it in offers if fold(it.label) not in lines.pairs]
        elif keys == ["kind"]:
            offers += map(offer_of, program.playable_kinds.values())
        elif keys == ["conditions"]:
            for name, condition in program.conditions.items():
                offers.append(Offer(name, Category.CONDITION, "", condition.description))
        yield from offers

    def _within(self, owner: Kind | RecordType, keys: list[str]) -> Iterator[Offer]:
        if keys == [CURSOR]:
            for it in (field for field in owner.stored if not field.built_in):
                yield offer_of(it)._replace(text=f"{it.name}: ")
        elif field := _field(owner, keys[0]):
            yield from self._values(field.type, keys[1:])
        elif keys == ["like"]:
            yield from self._troops()

    def _values(self, type_: Type, keys: list[str]) -> Iterator[Offer]:
        match type_:
            case ListOf(item):
                yield from self._values(item, keys)
            case RecordOf(record):
                yield from self._within(record, keys) if keys else self._troops()
            case Words(words) if not keys:
                yield from (Offer(word, Category.WORD) for word in words)
            case PieceOf(kind) if not keys and not kind.is_place:
                yield from self._pieces(kind)
            case _ if type_ == TRUTH and not keys:
                yield from (Offer("yes"), Offer("no"))

    def _troops(self) -> Iterator[Offer]:
        for name, lines in self._scenario.troops.values():
            if CURSOR not in lines.span.text:
                yield Offer(name.text, Category.RECORD, lines.span.one_line)

    def _pieces(self, kind: Kind) -> Iterator[Offer]:
        sides = self._scenario.root.get("sides")
        for side, members in sides.pairs.values() if isinstance(sides, Mapping) else ():
            if kind is self._program.side:
                yield Offer(side.text, Category.VARIABLE)
            elif isinstance(members, Mapping):
                pieces = (name for name, it in members.pairs.values() if isinstance(it, Mapping))
                yield from (Offer(name.text, Category.VARIABLE, side.text) for name in pieces)


def _field(owner: Kind | RecordType, folded: str) -> Field | None:
    return next((it for it in owner.stored if fold(it.name) == folded), None)
