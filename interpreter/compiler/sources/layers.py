"""The rule files in force, in order: a game, then its house rules.

A stack of layers holds every text it needs, so building rules from one never opens a file.
"""

import os
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path, PurePath, PureWindowsPath

from . import library
from .files import Files
from pennon.grammar import limits
from pennon.grammar.diagnostics import Code, Diagnostic, PennonError, problem, suggest
from pennon.grammar.editions import Edition
from pennon.grammar.nodes import Declaration
from pennon.grammar.parser import RuleFile, parse
from pennon.grammar.source import Source, Span
from pennon.grammar.text import fold


@dataclass(frozen=True)
class Layer:
    """`path` is None for a text that came out of a transcript.

    `asked` is False for a file that is here only because another extends it.
    `displaced` names the files that were asked for, and that this whole game put out of force.
    `edition` is an earlier one only for a text that an old battle was played with.
    """

    source: Source
    path: Path | None = None
    asked: bool = True
    displaced: tuple[str, ...] = ()
    edition: Edition = Edition.CURRENT

    @property
    def ships(self) -> bool:
        return self.path is not None and library.is_shipped(self.path)

    @property
    def file(self) -> RuleFile:
        """What ships, and what a battle was recorded with, has loaded before."""
        return parse(self.source, sound=self.path is None or self.ships)

    @property
    def file_name(self) -> str:
        """With no folder of this machine's. One that ships under its game keeps that game's."""
        if self.path is None or self.ships:
            return library.recorded_name(self.source.name)
        return PurePath(self.source.name).name

    @property
    def name(self) -> str:
        return self.file_name.removesuffix(PurePath(self.file_name).suffix)

    @property
    def title(self) -> str:
        return self.file.header.title or self.name

    @property
    def is_house_rule(self) -> bool:
        """One that extends nothing, but works on what it never declares, fits any game."""
        declared = {"battle", "side"} | {d.name.text for d in self.file.declarations if not d.verb}
        alters = any(d.name.text not in declared for d in self.file.declarations if d.verb)
        additions = "condition", "clock", "sequence", "prefer"
        alters |= any(d.sort in additions for d in self.file.declarations)
        whole = any(d.sort == "kind" and not d.verb for d in self.file.declarations)
        return bool(self.file.header.extends) or (alters and not whole)

    def reference(self, files: Files, folder: Path = Path()) -> str:
        """What finds it from that folder. What ships goes by its path if its name is taken."""
        if self.path is None:
            return self.file_name
        if self.ships:
            is_free = library.find_file(files, self.name, "rule file", folder) == self.path
            return self.name if is_free else self.path.as_posix()
        try:
            return Path(os.path.relpath(self.path, files.resolve(folder))).as_posix()
        except ValueError:  # Another drive.
            return self.path.as_posix()

    def is_same_file(self, other: "Layer") -> bool:
        if self.path and other.path:
            return self.path == other.path
        return self.name == other.name


Stack = tuple[Layer, ...]


def declarations_in(stack: Stack) -> list[Declaration]:
    return [part for layer in stack for part in layer.file.declarations]


def edition_at(stack: Stack, span: Span) -> Edition:
    """The meaning that a place in the rules has."""
    return next((it.edition for it in stack if it.source == span.source), Edition.CURRENT)


def layers_named(stack: Stack, reference: str) -> list[Layer]:
    """Those that a name under `extends` or `rules` stands for."""
    path = PureWindowsPath(reference)  # It takes either slash.
    in_full = [layer for layer in stack if fold(layer.name) == fold(path.as_posix())]
    return in_full or [layer for layer in stack if fold(layer.name) == fold(path.stem)]


def bases_of(stack: Stack, layer: Layer) -> dict[Layer, Span]:
    """What it extends, and where it says so. What ships never extends a user's namesake."""
    return {
        it: base.span
        for base in layer.file.header.extends
        for it in layers_named(stack, base.text)
        if it is not layer and not (layer.ships and it.path and not it.ships)
    }


def _with_bases(
    files: Files, path: Path, asked_at: Span | None, trail: dict[Path, Span], found: list[Layer]
) -> None:
    """Add the file to `found`, after whatever it extends."""
    if path in trail:
        circle = [*list(trail)[list(trail).index(path) :], path]
        title = "these files extend each other in a circle: " + " → ".join(p.name for p in circle)
        start, hint = trail[path], "this closes it"
        raise PennonError(Diagnostic(Code.CIRCULAR, title, asked_at, hint, start, "it starts here"))
    if any(layer.path == path for layer in found):
        return
    if len(trail) + len(found) >= limits.RULE_FILES:
        raise _too_many(asked_at)
    layer = Layer(library.read(files, path, asked_at), path, asked=not trail)
    for base in layer.file.header.extends:
        base_path = library.locate(files, base.text, "rule file", path.parent, base.span)
        _with_bases(files, base_path, base.span, {**trail, path: base.span}, found)
    if found and not layer.is_house_rule:
        raise _other_game(layer, found[0], asked_at)
    found.append(layer)


def _too_many(span: Span | None) -> PennonError:
    return problem(
        Code.LIMIT, f"this is past the limit of {limits.RULE_FILES} rule files in force", span
    )


def _other_game(wanted: Layer, game: Layer, span: Span | None, name: str = "this") -> PennonError:
    title = f'{name} is a house rule for "{wanted.title}", and the game here is "{game.title}"'
    hint = f"it extends `{wanted.name}`"
    return PennonError(
        Diagnostic(Code.CONFLICT, title, span, hint, game.file.header.span, "the game in force")
    )


def stacked(files: Files, stack: Stack, path: Path, asked_at: Span | None = None) -> Stack:
    """A house rule goes on top. A whole game replaces what was there; an edited copy, its game."""
    chain: list[Layer] = []
    _with_bases(files, path, asked_at, {}, chain)
    top = chain[-1]
    if not top.is_house_rule and (broken := [e for layer in chain for e in layer.file.errors]):
        # A broken heading must not pass a house rule off as a whole new game.
        if "extends" in top.file.unsure or "ruleset" in top.file.unsure:
            raise PennonError(*broken)
    if not stack or not top.is_house_rule:
        is_copy = stack and top.title == stack[0].title and not top.is_same_file(stack[0])
        return (*chain, *stack[1:]) if is_copy else tuple(chain)
    if not chain[0].is_house_rule:
        game = chain.pop(0)
        # An edited copy of a game is still that game, as long as it keeps its title.
        if not game.is_same_file(stack[0]) and game.title != stack[0].title:
            raise _other_game(game, stack[0], chain[0].file.header.extends[0].span, f"`{top.name}`")
    result = list(stack)
    for layer in chain:
        at = next((n for n, old in enumerate(result) if n and old.is_same_file(layer)), None)
        if at is None:
            result.append(layer)
        elif layer.asked:
            result[at] = layer
    if len(result) > limits.RULE_FILES:
        raise _too_many(asked_at)
    return tuple(result)


def with_files(files: Files, stack: Stack, paths: Iterable[tuple[Path, Span | None]]) -> Stack:
    """Stack each in turn, and note what a whole game among them leaves with no effect.

    To replace the game that was in force beforehand is the point of naming another.
    """
    beforehand = stack[:1]
    wanted = [layer for layer in stack if layer.asked and layer not in beforehand]
    displaced = list(stack[0].displaced) if stack else []
    named: list[Layer] = []
    for path, asked_at in paths:
        stack = stacked(files, stack, path, asked_at)
        for lost in named:
            if lost.is_house_rule and not any(map(lost.is_same_file, stack)):
                raise PennonError(replace(_not_used(lost.source.name, stack[0]), span=asked_at))
        named += [layer for layer in stack if layer.path == path]
    wanted += named
    displaced += [it.source.name for it in wanted if not any(map(it.is_same_file, stack))]
    in_force = {layer.source.name for layer in stack}
    names = tuple(name for name in dict.fromkeys(displaced) if name not in in_force)
    return (replace(stack[0], displaced=names), *stack[1:]) if stack else ()


def with_rules(files: Files, stack: Stack, references: Iterable[str | Path]) -> Stack:
    paths = ((library.locate(files, str(it), "rule file"), None) for it in references)
    return with_files(files, stack, paths)


def _not_used(name: str, game: Layer) -> Diagnostic:
    title = f"`{name}` is not used, because `{game.source.name}` is a whole game and replaces it"
    hint = "name one game, and its house rules after it; a house rule `extends` its game"
    return Diagnostic(Code.NO_EFFECT, title, hint=hint)


def displaced_warnings(stack: Stack) -> list[Diagnostic]:
    return [replace(_not_used(name, stack[0]), warning=True) for name in stack[0].displaced]


def without(stack: Stack, name: str) -> Stack:
    wanted = fold(name).removesuffix(".rules")
    named = [layer for layer in stack if wanted in (fold(layer.name), fold(layer.title))]
    named = [it for it in named if fold(it.name) == wanted] or named or layers_named(stack, name)
    if not named:
        hint = suggest(name, [layer.name for layer in stack[1:]])
        raise problem(Code.UNKNOWN_NAME, f"no house rule called `{name}` is in force", hint=hint)
    if named[-1] is stack[0]:
        hint = "only a house rule can be switched off"
        raise problem(Code.CONFLICT, f"`{name}` is the game itself", hint=hint)
    for layer in stack:
        if span := bases_of(stack, layer).get(named[-1]):
            title = f"`{layer.name}` builds on `{name}`"
            raise problem(Code.CONFLICT, title, span, "`unuse` it first")
    return _less(stack, named[-1])


def _less(stack: Stack, unwanted: Layer) -> Stack:
    """What it builds on stays in force, unless it is a bundle: no more than a list of others."""
    rest = tuple(layer for layer in stack if layer is not unwanted)
    if _is_bundle(unwanted):
        wanted = (layer for layer in rest if layer.asked)
        needed = {it.source for layer in wanted for it in foundation(rest, layer.source)}
        rest = (rest[0], *(layer for layer in rest[1:] if layer.source in needed))
    bundled = [it for layer in rest if _is_bundle(layer) for it in bases_of(rest, layer)]
    return tuple(it if it in bundled else replace(it, asked=True) for it in rest)


def _is_bundle(layer: Layer) -> bool:
    return all(it.sort == "example" for it in layer.file.declarations)


def foundation(stack: Stack, source: Source) -> Stack:
    """One file of the stack, with just the game and the house rules that it builds on."""
    needed: list[Layer] = []
    bases: list[Layer] = []
    for layer in reversed(stack):
        if layer.source == source or layer is stack[0] or layer in bases:
            needed.insert(0, layer)
            bases += bases_of(stack, layer)
    return tuple(needed)


def reread(files: Files, stack: Stack) -> Stack:
    """The same files as they are on disk now."""
    if not all(layer.path for layer in stack):
        return tuple(
            replace(it, source=library.read(files, it.path), edition=Edition.CURRENT)
            if it.path
            else it
            for it in stack
        )
    fresh: Stack = ()
    for layer in stack:
        if layer.asked and layer.path:
            fresh = stacked(files, fresh, layer.path)
    return fresh
