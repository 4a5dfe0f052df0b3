"""Adds files from elsewhere to the user's own, all in one folder, and changes nothing there.

A file whose name is taken gets another, and those that came with it are rewritten to say so. So
neither a new scenario nor an old one ever runs on some other file of the same name.
"""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from itertools import count
from pathlib import Path, PurePath, PureWindowsPath
from typing import NamedTuple

from ...battle.importing.readers import load_reader
from ...battle.scenarios import yaml_nodes
from ...battle.scenarios.deploy import deploy
from ...battle.scenarios.scenario import read_scenario, troop_names
from ...battle.scenarios.spreadsheets import is_sheet
from ...battle.transcripts.carrying import load_scenario
from ...compiler.checker.check import check
from ...compiler.sources import library
from ...compiler.sources.files import Files
from ...compiler.sources.layers import Layer, stacked
from ...host.disk import DISK, Disk
from .file_info import FileInfo, describe_at
from pennon.grammar.diagnostics import Diagnostic, PennonError
from pennon.grammar.source import Source, Span

_YAML_KEYS = {"rules": "rule file", "include": "troop file", "extends": "reader"}
_KNOWN = (*library.SUFFIXES["rule file"], *library.SUFFIXES["troop file"])


class AddedFile(NamedTuple):
    """`data` is None if the user has just this file already.

    `uses` names the user's files that it needs, and that did not come with it.
    """

    given: str
    file: FileInfo
    data: bytes | None
    uses: list[str]


class AddedFiles(NamedTuple):
    """`errors` are mistakes in files that could be read. The user may want those all the same."""

    arrivals: list[AddedFile]
    errors: list[Diagnostic]


class _Mention(NamedTuple):
    text: str
    span: Span
    what: str


class _FolderWith(Disk):
    """The current folder, as it would be with these files in it."""

    def __init__(self, added: Mapping[str, bytes]) -> None:
        self._added = {self.resolve(Path(name)): data for name, data in added.items()}

    def exists(self, path: Path) -> bool:
        return self.resolve(path) in self._added or super().exists(path)

    def names_in(self, folder: Path) -> list[str]:
        added = (it.name for it in self._added if it.parent == self.resolve(folder))
        return sorted({*super().names_in(folder), *added})

    def read(self, path: Path, most: int) -> bytes:
        data = self._added.get(self.resolve(path))
        return super().read(path, most) if data is None else data[:most]


def _is_rules(name: str) -> bool:
    return name.lower().endswith(library.SUFFIXES["rule file"])


def _mentions(source: Source) -> list[_Mention]:
    """The other files that this one names, as far as it can be read."""
    try:
        if _is_rules(source.name):
            bases = Layer(source, Path(source.name)).file.header.extends
            return [_Mention(it.text, it.span, "rule file") for it in bases]
        root = None if is_sheet(source) else yaml_nodes.read_yaml(source)
    except PennonError:
        return []
    if not isinstance(root, yaml_nodes.Mapping):
        return []
    return [
        _Mention(it.text, it.span, what)
        for key, what in _YAML_KEYS.items()
        for it in yaml_nodes.as_items(root.get(key))
        if isinstance(it, yaml_nodes.Scalar)
    ]


def _means(mention: _Mention, name: str) -> bool:
    """Whether it stood for that file where it came from, in whatever folder."""
    path = PureWindowsPath(mention.text)  # It takes either slash.
    if len(path.parts) > 1 and library.shipped_file(DISK, mention.text, mention.what):
        return False
    endings = ("", *library.SUFFIXES[mention.what])
    return any((path.name + ending).casefold() == name.casefold() for ending in endings)


def _usable_name(given: str) -> str:
    """Mail and phones may add `.txt`. A scenario may be called anything on the command line."""
    name = given.removesuffix(".txt")
    return name if name.lower().endswith(_KNOWN) else f"{name}.yaml"


def _own_sources() -> Iterator[Source]:
    for name in DISK.names_in(Path()):
        try:
            if name.lower().endswith(_KNOWN):
                yield Source(name, library.read(DISK, Path(name)).text)
        except PennonError:
            continue


def _found(mention: _Mention) -> Path | None:
    return library.find_file(DISK, mention.text, mention.what, span=mention.span)


def _naming(text: str, mention: _Mention, name: str) -> str:
    """The text, with that mention changed to this name."""
    start, end = mention.span.start, mention.span.end
    if text[start - 1 : start] == '"' == text[end : end + 1]:
        start, end = start - 1, end + 1
    return text[:start] + json.dumps(name, ensure_ascii=False) + text[end:]


def following_rename(old: str, new: str) -> dict[str, str]:
    """By name, the texts that the user's other files must have once this one is renamed."""
    path, texts = DISK.resolve(Path(old)), dict[str, str]()
    for source in (it for it in _own_sources() if it.name != old):
        for mention in sorted(_mentions(source), key=lambda it: -it.span.start):
            if (found := _found(mention)) and DISK.resolve(found) == path:
                texts[source.name] = _naming(texts.get(source.name, source.text), mention, new)
    return texts


class _Newcomers:
    def __init__(self, given: Mapping[str, bytes]) -> None:
        folder = _FolderWith(given)
        self._given, self._own = given, DISK.names_in(Path())
        self._sources = {name: library.read(folder, Path(name)) for name in given}
        # What the user's files name and find today, they must still find tomorrow.
        self._spoken_for = [it for own in _own_sources() for it in _mentions(own) if _found(it)]
        self._begun: set[str] = set()
        self.arrivals: dict[str, AddedFile] = {}
        self.added: dict[str, bytes] = {}  # By their new names.

    def admit(self, given: str) -> None:
        """Whatever it names goes first, since a new name for that changes this one's text."""
        if given in self._begun:
            return
        self._begun.add(given)
        source, uses = self._sources[given], []
        text, others = source.text, [it for it in self._sources if it != given]
        mentions = _mentions(Source(_usable_name(given), text))
        for mention in sorted(mentions, key=lambda it: -it.span.start):
            if other := next((it for it in others if _means(mention, _usable_name(it))), None):
                self.admit(other)
                text = self._pointed(text, mention, other)
            elif found := library.own_file(DISK, mention.text, mention.what):
                uses.append(found.name)
        data = self._given[given] if text == source.text else text.encode()
        name = self._name_for(given, data)
        if is_new := name not in self._own:
            self.added[name] = data
        folder = _FolderWith(self.added)
        file = describe_at(folder, name, folder.resolve(Path(name)))
        uses = [it for it in uses if it != name]
        self.arrivals[given] = AddedFile(given, file, data if is_new else None, uses)

    def _pointed(self, text: str, mention: _Mention, other: str) -> str:
        if other not in self.arrivals:  # They name each other in a circle, which is an error.
            return text
        name = self.arrivals[other].file.name
        folder = _FolderWith({name: b""})
        found = library.own_file(folder, mention.text, mention.what)
        if found and found.name == name:
            return text
        return _naming(text, mention, name)

    def _name_for(self, given: str, data: bytes) -> str:
        """That of the user's own copy of it, or else the first that is free."""
        wanted = PurePath(_usable_name(given))
        taken = {it.casefold() for it in (*self._own, *self.added)}
        for number in count(1):
            name = wanted.name if number == 1 else f"{wanted.stem}-{number}{wanted.suffix}"
            is_copy = name in self._own and DISK.read(Path(name), len(data) + 1) == data
            is_taken = name.casefold() in taken or any(_means(it, name) for it in self._spoken_for)
            if is_copy or not is_taken:
                break
        return name


def _check(files: Files, found: FileInfo) -> None:
    """As using it would. A house rule that fits any game has nothing to be checked against."""
    path = Path(found.path)
    if _is_rules(found.name):
        stack = stacked(files, (), path)
        if not stack[0].is_house_rule:
            check(stack)
        elif errors := stack[-1].file.errors:
            raise PennonError(*errors)
    elif found.sort == "reader":
        load_reader(files, path)
    elif found.sort == "troops":
        troop_names(read_scenario(files, path).source)
    else:
        scenario, stack = load_scenario(files, path)
        deploy(scenario, check(stack))


def admit(given: Mapping[str, bytes]) -> AddedFiles:
    """It writes nothing. It raises if any of the files is too large, or is not text."""
    newcomers = _Newcomers(given)
    for name in given:
        newcomers.admit(name)
    arrivals = [newcomers.arrivals[name] for name in given]
    errors: dict[Diagnostic, None] = {}
    for it in arrivals:
        try:
            _check(_FolderWith(newcomers.added), it.file)
        except PennonError as error:
            errors |= dict.fromkeys(error.diagnostics)
    return AddedFiles(arrivals, [*errors])
