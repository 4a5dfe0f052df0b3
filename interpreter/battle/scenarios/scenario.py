"""Scenario files: their shape, their troops, and the rules they ask for."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path, PurePath

from ...compiler.checker.check import check
from ...compiler.program.declarations import Program
from ...compiler.sources import library
from ...compiler.sources.files import Files
from ...compiler.sources.layers import Stack, layers_named, with_files, with_rules
from .spreadsheets import is_sheet, refuse_doubtful_numbers, troops_in_sheet
from .yaml_nodes import (
    Mapping,
    Pairs,
    Scalar,
    as_items,
    as_mapping,
    as_scalar,
    as_scalars,
    read_yaml,
)
from pennon.grammar import limits
from pennon.grammar.diagnostics import Code, Diagnostic, PennonError, listing, problem, suggest
from pennon.grammar.source import Source
from pennon.grammar.text import fold

KEYS = ("title", "rules", "troops", "include", "optional", "where", "battle", "sides")
_MOST_ERRORS = 20


def _unknown_key(key: Scalar) -> Diagnostic:
    return Diagnostic(
        Code.UNKNOWN_NAME, f"a scenario has no `{key.text}`", key.span, suggest(key.text, KEYS)
    )


def _only_troops(troops: Mapping) -> Mapping:
    return Mapping(troops.span, {"troops": (Scalar(troops.span, "troops"), troops)})


def _root(source: Source) -> Mapping:
    if is_sheet(source):
        return _only_troops(troops_in_sheet(source))
    root = as_mapping(read_yaml(source), "a scenario")
    unknown = [key for name, (key, _) in root.pairs.items() if name not in KEYS]
    if unknown:
        raise PennonError(*map(_unknown_key, unknown[:_MOST_ERRORS]))
    return root


def _troop_root(source: Source) -> Mapping:
    """A troop file is a scenario with no sides, or just the troops themselves."""
    if is_sheet(source):
        return _root(source)
    root = as_mapping(read_yaml(source), "a troop file")
    return _root(source) if root.pairs.keys() & {"troops", "include"} else _only_troops(root)


def _fields(program: Program) -> set[str]:
    return {fold(name) for kind in program.all_kinds for name in kind.fields}


def _lacking(root: Mapping, program: Program) -> list[Scalar]:
    """The fields that a file says its troops can do without, and that these rules do not have."""
    optional = as_scalars(root.get("optional"), "`optional`")
    return [name for name in optional if fold(name.text) not in _fields(program)]


def _restated(root: Mapping, troops: Pairs, program: Program) -> Pairs:
    """`where` gives troops other figures under rules with some field. Their own for it stands."""
    where = root.get("where")
    for name, (_, changed) in as_mapping(where, "`where`").pairs.items() if where else ():
        applies = name in _fields(program)
        for key, (who, lines) in as_mapping(changed, f"`{name}`").pairs.items():
            if applies and key in troops:
                old, new = (as_mapping(it, f"`{who.text}`") for it in (troops[key][1], lines))
                own = {name: old.pairs[name]} if name in old.pairs else {}
                troops[key] = troops[key][0], Mapping(old.span, old.pairs | new.pairs | own)
            elif applies:
                title, hint = f"this file has no troops called `{who.text}`", "rename or delete it"
                raise problem(Code.UNKNOWN_NAME, title, who.span, hint)
    return troops


def _troops_less(root: Mapping, unwanted: list[Scalar]) -> Pairs:
    keys, troops = {fold(name.text) for name in unwanted}, dict(_troops(root))
    for key, (name, lines) in troops.items() if keys else ():
        if isinstance(lines, Mapping):
            kept = {it: pair for it, pair in lines.pairs.items() if it not in keys}
            troops[key] = name, Mapping(lines.span, kept)
    return troops


def _troops(root: Mapping) -> Pairs:
    troops = root.get("troops")
    return as_mapping(troops, "`troops`").pairs if troops else {}


@dataclass(frozen=True)
class Scenario:
    """Holds the text of all it includes, so it can be set up again with no file at hand.

    `warnings` tell of what the included files hold to no effect.
    """

    source: Source
    includes: tuple[Source, ...] = ()
    warnings: tuple[Diagnostic, ...] = field(default=(), compare=False)

    @cached_property
    def root(self) -> Mapping:
        return _root(self.source)

    @property
    def name(self) -> str:
        return PurePath(self.source.name).stem

    @property
    def title(self) -> str:
        title = self.root.get("title")
        return title.text if isinstance(title, Scalar) and title.text else self.name

    @cached_property
    def own_troops(self) -> Pairs:
        return _troops(self.root)

    @cached_property
    def troops(self) -> Pairs:
        included = [_troops(_troop_root(source)) for source in self.includes]
        return {
            name: troop for troops in (*included, self.own_troops) for name, troop in troops.items()
        }

    def troops_for(self, program: Program) -> Pairs:
        """`troops`, as these rules have them, and less the optional fields that they lack."""
        troops: Pairs = {}
        for root in (*map(_troop_root, self.includes), self.root):
            troops |= _restated(root, _troops_less(root, _lacking(root, program)), program)
        return troops


def _files_named(root: Mapping, key: str, most: int, what: str) -> list[Scalar]:
    names = as_scalars(root.get(key), f"`{key}`")
    if len(names) > most:
        raise problem(Code.LIMIT, f"this is past the limit of {most} {what}", names[most].span)
    return names


def _refuse_hidden(path: Path, folder: Path, name: Scalar) -> None:
    """What is included goes into the transcript, and programs keep secrets in hidden YAML."""
    beyond = [part for part in path.parts if part not in folder.parts]
    if not library.is_shipped(path) and any(part.startswith(".") for part in beyond):
        hint = "copy the troops to a file beside this one"
        raise problem(Code.FILE, "a hidden file or folder cannot be included", name.span, hint)


def _include(
    files: Files, root: Mapping, folder: Path, seen: set[Path], found: list[Source]
) -> None:
    for name in _files_named(root, "include", limits.TROOP_FILES, "troop files"):
        path = library.locate(files, name.text, "troop file", folder, name.span)
        if path not in seen:
            if len(seen) > limits.TROOP_FILES:
                title = f"this is past the limit of {limits.TROOP_FILES} troop files"
                raise problem(Code.LIMIT, title, name.span)
            _refuse_hidden(path, folder, name)
            seen.add(path)
            source = library.read(files, path, name.span)
            _include(files, _troop_root(source), path.parent, seen, found)
            found.append(source)


def is_troop_file(files: Files, path: Path) -> bool:
    source = library.read(files, path)
    root = _root(source) if is_sheet(source) else read_yaml(source)
    return isinstance(root, Mapping) and "troops" in root.pairs and "sides" not in root.pairs


def troop_names(source: Source) -> list[str]:
    return [name.text for name, _ in _troops(_troop_root(source)).values()]


def _done_without(root: Mapping, stack: Stack) -> Iterator[Diagnostic]:
    for name in _lacking(root, check(stack)) if "optional" in root.pairs else ():
        rules = [it.text for it in as_scalars(root.get("rules"), "`rules`")]
        missing = [it for it in rules if not layers_named(stack, it)]
        title = f"these rules have no `{name.text}`, so the troops here go without"
        hint = f"add {listing(missing)} to the scenario's `rules`" if missing else ""
        yield Diagnostic(Code.NO_EFFECT, title, name.span, hint, warning=True)


def _left_out(included: Source, stack: Stack) -> Iterator[Diagnostic]:
    """`include` takes only troops. A troop file may say which rules they are written for."""
    root = (
        _root(included) if is_sheet(included) else as_mapping(read_yaml(included), "a troop file")
    )
    if not root.pairs.keys() & {"troops", "include", "sides"}:
        return  # Every key is the name of some troops.
    for key, what in (("sides", "pieces"), ("battle", "battle's fields")):
        if key in root.pairs:
            title = f"`include` takes only troops, so the {what} here are left out"
            hint = f"move them under `{key}:` in the scenario"
            yield Diagnostic(Code.NO_EFFECT, title, root.pairs[key][0].span, hint, warning=True)
    if dropped := list(_done_without(_troop_root(included), stack)):
        yield from dropped  # They name the rules that are missing.
        return
    for name in as_items(root.get("rules")):
        if isinstance(name, Scalar) and not layers_named(stack, name.text):
            title = f"`include` takes only troops, so `{name.text}` is not in force"
            hint = "if these troops need it, add it to the scenario's `rules`"
            yield Diagnostic(Code.NO_EFFECT, title, name.span, hint, warning=True)


def read_scenario(files: Files, path: Path) -> Scenario:
    """With its troops, but not its rules."""
    source = library.read(files, path)
    root = _root(source)
    if title := root.get("title"):
        as_scalar(title, "`title`")
    includes: list[Source] = []
    _include(files, root, path.parent, {path}, includes)
    for sheet in filter(is_sheet, (source, *includes)):
        refuse_doubtful_numbers(sheet)
    return Scenario(source, tuple(includes))


def own_rules(files: Files, scenario: Scenario, folder: Path) -> Stack:
    """What the scenario, which is in that folder, names under `rules`."""
    names = _files_named(scenario.root, "rules", limits.RULE_FILES, "rule files in force")
    paths = (
        (library.locate(files, name.text, "rule file", folder, name.span), name.span)
        for name in names
    )
    return with_files(files, (), paths)


def load_scenario(
    files: Files, reference: str | Path, rules: Iterable[str | Path] = ()
) -> tuple[Scenario, Stack]:
    path = library.locate(files, str(reference), "scenario")
    scenario = read_scenario(files, path)
    stack = with_rules(files, own_rules(files, scenario, path.parent), rules)
    if not stack and is_troop_file(files, path):
        title = f"`{scenario.source.name}` is a troop file, not a scenario"
        raise problem(Code.USAGE, title, hint="a scenario takes it in with `include:`")
    if not stack:
        span, hint = scenario.source.whole_line(1), "add a line such as `rules: my.rules`"
        raise problem(Code.MISSING, "this scenario names no rules", span, hint)
    warnings = [it for source in scenario.includes for it in _left_out(source, stack)]
    warnings += _done_without(scenario.root, stack)
    return Scenario(scenario.source, scenario.includes, tuple(warnings)), stack
