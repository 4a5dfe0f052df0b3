"""What to say of the name or the dice under the cursor. It is plain text, and never markup."""

from collections.abc import Iterator
from fractions import Fraction
from pathlib import PurePath
from typing import NamedTuple

from ..compiler.checker.references import Reference
from ..compiler.checker.scope import Category, Symbol
from ..compiler.program import tree
from ..compiler.program.builtins import BUILTINS
from ..compiler.program.declarations import Field, Local
from ..compiler.program.walking import walk
from ..compiler.sources.overlay import members_of
from ..values.dice import DIGIT_DICE
from ..values.numbers import number_text
from .offers import Offer, offer_named, offer_of
from .open_file import OpenFile, nodes_around
from .workspace import TextPosition, TextRange
from pennon.grammar import nodes
from pennon.grammar.matching import find
from pennon.grammar.nodes import Operator
from pennon.grammar.parser import RuleFile
from pennon.grammar.source import Span

Bounds = tuple[Fraction, Fraction]


class Hover(NamedTuple):
    range: TextRange
    text: str


def hover(reading: OpenFile, position: TextPosition) -> Hover | None:
    offset = reading.offset(position)
    found = (
        _of_name(reading, position)
        or _of_place(reading, offset)
        or _of_dice(reading.file, offset)
        or _of_call(reading, offset)
    )
    return Hover(reading.document.range_of(found[0]), found[1]) if found else None


def _paragraphs(*texts: str) -> str:
    return "\n\n".join(filter(None, texts))


def _of_name(reading: OpenFile, position: TextPosition) -> tuple[Span, str] | None:
    for reference in reading.references_at(position):
        summary = _summary(reading, reference)
        changes = "\n".join(_changes(reading, reference.symbol))
        return reference.span, _paragraphs(summary.detail, summary.description, changes)
    return None


def _of_place(reading: OpenFile, offset: int) -> tuple[Span, str] | None:
    """So that `d4` is not told of as a die, where it is a place."""
    program = reading.analysis.program
    lines = (line for routine in program.routines for line in routine.body) if program.board else ()
    for node in walk(*lines):
        if isinstance(node, tree.PlaceNamed) and isinstance(node.name, tree.Constant):
            if node.span.source == reading.source and node.span.start <= offset <= node.span.end:
                return node.span, f"the place {node.name.value!s}"
    return None


def _of_call(reading: OpenFile, offset: int) -> tuple[Span, str] | None:
    """`usual`, or a built-in."""
    names = (it.name for it in nodes_around(reading.file, offset) if isinstance(it, nodes.Call))
    for name in (it for it in names if offset <= it.span.end):
        for usual in reading.analysis.usual_at(reading.source, offset):
            heading = f"{usual.title}, as {_place(usual.span)} has it"
            return name.span, _paragraphs(heading, usual.description)
        if meaning := find(BUILTINS, name.text):
            return name.span, f"{name.text.lower()}: {meaning}"
    return None


def _place(span: Span) -> str:
    return f"{PurePath(span.source.name).name}:{span.line}"


def _summary(reading: OpenFile, reference: Reference) -> Offer:
    """What has been removed is known only by its name."""
    program, (category, name, owner) = reading.analysis.program, reference.symbol
    meant = reading.analysis.meant_by(reference.span)
    if isinstance(meant, Local | Field):
        return offer_of(meant)
    if category is Category.FIELD and reference.declares:
        owner = _part_around(reading, reference.span)
    return offer_named(program, category, name, str(owner)) or Offer(name, category, name)


def _part_around(reading: OpenFile, span: Span) -> str:
    parts = reading.file.declarations
    return next(it.name.text for it in parts if it.span.start <= span.start < it.span.end)


def _alterations(part: nodes.Declaration) -> Iterator[tuple[Span, str]]:
    """The name of each thing that it changes, and how."""
    past = {"replace": "Replaced", "remove": "Removed", "extend": "Extended"}
    if not part.verb:
        return
    yield part.name.span, past[part.verb]
    for line in members_of(part):
        if isinstance(line, nodes.Field):
            yield line.name.span, past.get(line.verb, "Added")
        elif isinstance(line, nodes.MoreWords):
            yield line.name.span, past["extend"]


def _changes(reading: OpenFile, symbol: Symbol) -> Iterator[str]:
    """By the house rules in force here, and by those that are open and extend this file."""
    paths = (it for it in reading.workspace.unsaved if it != reading.path)
    others = (OpenFile(reading.workspace, it) for it in paths if it.suffix == reading.path.suffix)
    heirs = (it for it in others if any(base.path == reading.path for base in it.bases))
    lines: dict[str, None] = {}
    for analysis in (it.analysis for it in (reading, *heirs)):
        mentions = set(analysis.mentions(symbol))
        for layer in analysis.program.stack[1:]:
            for span, how in (it for part in layer.file.declarations for it in _alterations(part)):
                if span in mentions:
                    lines[f'{how} by "{layer.title}" ({_place(span)})'] = None
    yield from lines


def _is_plain(roll: nodes.Roll) -> bool:
    options = roll.keep, roll.through, roll.counting, roll.reroll, roll.scoring
    return not (roll.faces or roll.exploding or any(options))


def _bounds(node: nodes.Node) -> Bounds | None:
    """The least and the most of a sum of dice and numbers. Its average is half way between."""
    match node:
        case nodes.Literal(value=Fraction() as value):
            return value, value
        case nodes.Dice(
            count=nodes.Literal(value=Fraction(denominator=1) as count),
            sides=nodes.Literal(value=Fraction(denominator=1) as sides),
        ) if sides >= 1 and not DIGIT_DICE.match(node.span.text):
            return count, count * sides
        case nodes.Roll() if _is_plain(node):
            return _bounds(node.dice)
        case nodes.Operation(operator=Operator.ADD | Operator.SUBTRACT, operands=(first, second)):
            if (left := _bounds(first)) and (right := _bounds(second)):
                if node.operator is Operator.ADD:
                    return left[0] + right[0], left[1] + right[1]
                return left[0] - right[1], left[1] - right[0]
    return None


def _of_dice(file: RuleFile, offset: int) -> tuple[Span, str] | None:
    """The range and average of dice that are written out, with whatever is added to them."""
    around = nodes_around(file, offset)
    if not any(isinstance(it, nodes.Dice) and _bounds(it) for it in around):
        return None
    span, (least, most) = next((it.span, bounds) for it in around if (bounds := _bounds(it)))
    low, high, average = map(number_text, (least, most, (least + most) / 2))
    text = f"{span.one_line}: from {low} to {high}, average {average}"
    if any(isinstance(it, nodes.Roll) and not _is_plain(it) for it in around):
        text += "\n\nThat is their plain total, without this roll's options."
    return span, text
