"""Scenario files: their shape, their troops, and the rules they ask for."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path, PurePath

from ...compiler.checker.check import check
from ...compiler.program.declarations import Program
from ...compiler.sources import library
from ...compiler.sources.files import Files
from ...compiler.sources.layers import Stack, layers_named, with_files, with_rules
from . import yaml_nodes
from .spreadsheets import is_sheet, refuse_doubtful_numbers, troops_in_sheet
from .yaml_nodes import Mapping, Pairs, Scalar, Yaml, as_mapping, as_scalar, read_yaml, with_keys
from pennon.grammar import limits
from pennon.grammar.diagnostics import Code, Diagnostic, listing, problem
from pennon.grammar.source import Source
from pennon.grammar.text import fold

SURVIVORS = ", its survivors"  # Ends the name of a scenario that was made for `carry`.
MAP_KEYS = ("map", "key", "places", "hexes")
_TROOP_KEYS = ("troops", "include", "optional", "where", "kinds")
KEYS = ("title", "rules", *_TROOP_KEYS, "battle", "carry", "sides", *MAP_KEYS)


def _only_troops(troops: Mapping) -> Mapping:
    return Mapping(troops.span, {"troops": (Scalar(troops.span, "troops"), troops)})


def _contents(source: Source) -> Yaml:
    return _only_troops(troops_in_sheet(source)) if is_sheet(source) else read_yaml(source)


def _root(source: Source) -> Mapping:
    return with_keys(_contents(source), "a scenario", KEYS)


def _troop_root(source: Source) -> Mapping:
    """A troop file is a scenario with no sides, or just the troops themselves."""
    root = as_mapping(_contents(source), "a troop file")
    return _root(source) if root.pairs.keys() & {"troops", "include"} else _only_troops(root)


def field_names(program: Program) -> set[str]:
    """Of every kind, folded."""
    return {fold(name) for kind in program.all_kinds for name in kind.fields}


def _lacking(root: Mapping, program: Program) -> list[Scalar]:
    """The fields that a file says its troops can do without, and that these rules do not have."""
    return [it for it in root.scalars("optional") if fold(it.text) not in field_names(program)]


def other_kinds(root: Mapping) -> dict[str, dict[str, str]]:
    """For each folded kind, what fields that it lacks become in troops fielded as it, or `none`."""
    return {
        kind: {
            key.text: as_scalar(field, f"`{key.text}`").text
            for key, field in as_mapping(changes, f"`{name.text}`").pairs.values()
        }
        for kind, (name, changes) in root.under("kinds").items()
    }


def _troops_for(root: Mapping, program: Program) -> Pairs:
    """`where` gives troops other figures under rules with some field. Their own for it stands."""
    unwanted, troops = {fold(it.text) for it in _lacking(root, program)}, dict(root.under("troops"))
    for key, (who, lines) in troops.items() if unwanted else ():
        if isinstance(lines, Mapping):
            kept = {it: pair for it, pair in lines.pairs.items() if it not in unwanted}
            troops[key] = who, Mapping(lines.span, kept)
    for name, (_, changed) in root.under("where").items():
        applies = name in field_names(program)
        for key, (who, lines) in as_mapping(changed, f"`{name}`").pairs.items():
            if applies and key in troops:
                old, new = (as_mapping(it, f"`{who.text}`") for it in (troops[key][1], lines))
                own = {name: old.pairs[name]} if name in old.pairs else {}
                troops[key] = troops[key][0], Mapping(old.span, old.pairs | new.pairs | own)
            elif applies:
                title, hint = f"this file has no troops called `{who.text}`", "rename or delete it"
                raise problem(Code.UNKNOWN_NAME, title, who.span, hint)
    return troops


@dataclass(frozen=True)
class Scenario:
    """Holds the text of all it includes, so it can be set up again with no file at hand.

    The `includes` hold the survivors that it carries on, too. `warnings` tell of what the
    included files hold to no effect.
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

    @property
    def _roots(self) -> list[Mapping]:
        return [*map(_troop_root, self.includes), self.root]

    @cached_property
    def survivors(self) -> Pairs:
        """Of each side that it carries on."""
        roots = (_root(it) for it in self.includes if it.name.endswith(SURVIVORS))
        return {side: it for root in roots for side, it in root.under("sides").items()}

    @cached_property
    def own_troops(self) -> Pairs:
        return self.root.under("troops")

    @cached_property
    def troops(self) -> Pairs:
        return {name: it for root in self._roots for name, it in root.under("troops").items()}

    @cached_property
    def kinds(self) -> dict[str, dict[str, str]]:
        return {kind: it for root in self._roots for kind, it in other_kinds(root).items()}

    def troops_for(self, program: Program) -> Pairs:
        """`troops`, as these rules have them, and less the optional fields that they lack."""
        return {name: it for root in self._roots for name, it in _troops_for(root, program).items()}


def _files_named(root: Mapping, key: str, most: int, what: str) -> list[Scalar]:
    if len(names := root.scalars(key)) > most:
        raise limits.exceeded(most, what, names[most].span)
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
                raise limits.exceeded(limits.TROOP_FILES, "troop files", name.span)
            _refuse_hidden(path, folder, name)
            seen.add(path)
            source = library.read(files, path, name.span)
            _include(files, _troop_root(source), path.parent, seen, found)
            found.append(source)


def is_troop_file(files: Files, path: Path) -> bool:
    root = _contents(library.read(files, path))
    return isinstance(root, Mapping) and "troops" in root.pairs and "sides" not in root.pairs


def troop_names(source: Source) -> list[str]:
    return [name.text for name, _ in _troop_root(source).under("troops").values()]


def _done_without(root: Mapping, stack: Stack) -> Iterator[Diagnostic]:
    for name in _lacking(root, check(stack)) if "optional" in root.pairs else ():
        missing = [it for it in root.texts("rules") if not layers_named(stack, it)]
        title = f"these rules have no `{name.text}`, so the troops here go without"
        hint = f"add {listing(missing)} to the scenario's `rules`" if missing else ""
        yield Diagnostic(Code.NO_EFFECT, title, name.span, hint, warning=True)


def _left_out(included: Source, stack: Stack) -> Iterator[Diagnostic]:
    """`include` takes only troops. A troop file may say which rules they are written for."""
    root = as_mapping(_contents(included), "a troop file")
    if not root.pairs.keys() & {"troops", "include", "sides"}:
        return  # Every key is the name of some troops.
    for key, what in (("sides", "pieces"), ("battle", "battle's fields"), ("map", "places")):
        if key in root.pairs:
            title = f"`include` takes only troops, so the {what} here are left out"
            hint = f"move them under `{key}:` in the scenario"
            yield Diagnostic(Code.NO_EFFECT, title, root.pairs[key][0].span, hint, warning=True)
    if dropped := list(_done_without(_troop_root(included), stack)):
        yield from dropped  # They name the rules that are missing.
        return
    for name in yaml_nodes.as_items(root.get("rules")):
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


def load_with_rules(
    files: Files, path: Path, rules: Iterable[str | Path]
) -> tuple[Scenario, Stack]:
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
