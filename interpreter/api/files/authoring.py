"""The user's own rule files: a text to begin from, and what goes with one."""

from collections.abc import Iterator

from ...compiler.checker.check import check
from ...compiler.program.declarations import Program
from ...compiler.sources import library
from ...compiler.sources.layers import with_rules
from ...compiler.sources.overlay import Part
from ...editing.offers import written_out
from ...host.disk import DISK
from pennon.grammar import nodes
from pennon.grammar.nodes import PartSort
from pennon.grammar.parser import parse
from pennon.grammar.source import Source


def text_of(file: str) -> str:
    return library.read(DISK, DISK.resolve(library.system_path(file))).text


def starter(sort: str) -> str:
    """The one that ships, less the opening comment, which tells of the command line."""
    first, *rest = library.read(DISK, library.shelf(DISK, "starters")[sort]).lines
    start = next(at for at, line in enumerate(rest) if not line.startswith("#"))
    introduction = [] if "pennon" in first else [first]
    return "\n".join([*introduction, *rest[start:]])


def house_rule_starter(game: str) -> str:
    """The starter that ships, if it is for this game; or else one made from the game's parts."""
    stack, written = with_rules(DISK, (), [game]), starter("house-rule")
    name = stack[-1].reference(DISK)
    if name in (it.text for it in parse(Source("", written)).header.extends):
        return written
    return _house_rule_for(check(stack), name)


def with_own_bases(file: str) -> dict[str, str]:
    """By name, the texts of the user's own files that this one builds on, and last its own."""
    stack = with_rules(DISK, (), [file])
    return {it.file_name: it.source.text for it in stack if not it.ships}


def _replacement(parts: list[Part]) -> Iterator[str]:
    """A formula that is explained makes the best beginning."""
    rules = [it for it in parts if it.sort in (PartSort.DEFINE, PartSort.ACTION)]
    rules.sort(key=lambda it: (it.sort != PartSort.DEFINE, not it.declaration.description))
    for part in rules[:1]:
        heading, body = written_out(part).split("\n", 1)
        yield "# `replace` swaps a part for your own. `usual(...)` is the game's version of it."
        yield f"replace {heading}"
        yield '    "Say here what differs."'
        yield f"{body}\n"


def _example(parts: list[Part]) -> Iterator[str]:
    """The game's shortest, under another title."""
    examples = [
        it.declaration for it in parts if it.sort == PartSort.EXAMPLE and not it.rule.scenario
    ]
    if shortest := min(examples, key=lambda it: len(it.span.text), default=None):
        yield "# An example is a test. This one is the game's own: make it show what you change."
        yield f"{_retitled(shortest)}\n"


def _retitled(example: nodes.Declaration) -> str:
    text, after_quote = example.span.text, example.name.span.start - example.span.start + 1
    return f"{text[:after_quote]}as before, {text[after_quote:]}".rstrip()


def _house_rule_for(game: Program, name: str) -> str:
    """It is sound, and changes nothing until it is edited. `name` is what it `extends`."""
    parts = list(game.parts)
    heading = [
        "# A house rule says only what differs from its game. A # starts a comment.",
        "",
        'ruleset "My house rule":',
        '    "Say here what it is for."',
        f'    extends "{name}"\n',
    ]
    return "\n".join([*heading, *_replacement(parts), *_example(parts)])
