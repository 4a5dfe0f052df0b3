"""A first house rule for any game. It is sound, and changes nothing until it is edited."""

from collections.abc import Iterator

from ..compiler.program.declarations import Program
from ..compiler.sources.overlay import Part
from .replacements import written_out
from pennon.grammar import nodes
from pennon.grammar.nodes import PartSort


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
    examples = [it.declaration for it in parts if it.sort == PartSort.EXAMPLE]
    if shortest := min(examples, key=lambda it: len(it.span.text), default=None):
        yield "# An example is a test. This one is the game's own: make it show what you change."
        yield f"{_retitled(shortest)}\n"


def _retitled(example: nodes.Declaration) -> str:
    text, after_quote = example.span.text, example.name.span.start - example.span.start + 1
    return f"{text[:after_quote]}as before, {text[after_quote:]}".rstrip()


def house_rule_for(game: Program, name: str) -> str:
    """`name` is what `extends` should call the game."""
    parts = list(game.parts)
    heading = [
        "# A house rule says only what differs from its game. A # starts a comment.",
        "",
        'ruleset "My house rule":',
        '    "Say here what it is for."',
        f'    extends "{name}"\n',
    ]
    return "\n".join([*heading, *_replacement(parts), *_example(parts)])
