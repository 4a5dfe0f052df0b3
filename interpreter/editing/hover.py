"""What to say of the name or the dice under the cursor. It is plain text, and never markup."""

from collections.abc import Iterator
from fractions import Fraction
from pathlib import PurePath
from typing import NamedTuple, assert_never

from ..compiler.checker.references import Reference
from ..compiler.checker.scope import Category, Symbol
from ..compiler.program.builtins import BUILTINS
from ..compiler.program.declarations import Field, Local, Program
from ..compiler.program.types import written
from ..values.dice import DIGIT_DICE
from ..values.numbers import number_text
from .documents import TextPosition, TextRange
from .offers import (
    Offer,
    of_field,
    of_owner,
    of_part,
    of_routine,
    of_table,
    of_variable,
    of_word,
    owners,
)
from .reading import OpenRuleFile
from pennon.grammar import nodes
from pennon.grammar.matching import find
from pennon.grammar.nodes import Operator
from pennon.grammar.parser import RuleFile
from pennon.grammar.source import Span

Bounds = tuple[Fraction, Fraction]


class Hover(NamedTuple):
    range: TextRange
    text: str


def hover(reading: OpenRuleFile, position: TextPosition) -> Hover | None:
    offset = reading.offset(position)
    found = (
        _of_name(reading, position) or _of_dice(reading.file, offset) or _of_call(reading, offset)
    )
    return Hover(reading.document.range_of(found[0]), found[1]) if found else None


def _paragraphs(*texts: str) -> str:
    return "\n\n".join(filter(None, texts))


def _of_name(reading: OpenRuleFile, position: TextPosition) -> tuple[Span, str] | None:
    for reference in reading.references_at(position):
        summary = _summary(reading, reference)
        changes = "\n".join(_changes(reading, reference.symbol))
        return reference.span, _paragraphs(summary.detail, summary.description, changes)
    return None


def _of_call(reading: OpenRuleFile, offset: int) -> tuple[Span, str] | None:
    """`usual`, or a built-in."""
    around = (it for it in reading.file.declarations if it.span.start <= offset <= it.span.end)
    names = (it.name for part in around for it in part.walk() if isinstance(it, nodes.Call))
    for name in (it for it in names if it.span.start <= offset <= it.span.end):
        for usual in reading.analysis.usual_at(reading.source, offset):
            heading = f"{usual.title}, as {_place(usual.span)} has it"
            return name.span, _paragraphs(heading, usual.description)
        if meaning := find(BUILTINS, name.text):
            return name.span, f"{name.text.lower()}: {meaning}"
    return None


def _place(span: Span) -> str:
    return f"{PurePath(span.source.name).name}:{span.line}"


def _summary(reading: OpenRuleFile, reference: Reference) -> Offer:
    """What has been removed is known only by its name."""
    program, (category, name, owner) = reading.analysis.program, reference.symbol
    meant = reading.analysis.meant_by(reference.span)
    if isinstance(meant, Local):
        return of_variable(meant)
    if isinstance(meant, Field):
        return of_field(meant)
    if category is Category.FIELD:
        owner = _part_around(reading, reference.span) if reference.declares else owner
    return _by_name(program, category, name, str(owner)) or Offer(name, category, name)


def _part_around(reading: OpenRuleFile, span: Span) -> str:
    parts = reading.file.declarations
    return next(it.name.text for it in parts if it.span.start <= span.start < it.span.end)


def _by_name(program: Program, category: Category, name: str, owner: str) -> Offer | None:
    match category:
        case Category.FIELD:
            holder = find(owners(program), owner)
            field = holder.fields.get(name) if holder else None
            return of_field(field) if field else None
        case Category.KIND | Category.RECORD:
            return of_owner(found) if (found := owners(program).get(name)) else None
        case Category.DEFINE | Category.ACTION | Category.STEP:
            routines = program.defines if category is Category.DEFINE else program.procedures
            return of_routine(category, routines[name]) if name in routines else None
        case Category.TABLE | Category.COLUMN:
            table = program.tables.get(owner or name)
            return of_table(table) if table else None
        case Category.WORD:
            return of_word(program, name)
        case Category.WORD_SET:
            words = program.word_sets.get(name)
            listed = written(words._replace(name="")) if words else ""
            return Offer(name, category, f"words {name}: {listed}") if words else None
        case Category.CLOCK | Category.CONDITION | Category.CONSTRAINT | Category.TRIGGER:
            named = (of_part(it) for it in program.parts if it.name == name)
            return next((it for it in named if it.category is category), None)
        case Category.VARIABLE:
            return None
        case _:
            assert_never(category)


def _alterations(part: nodes.Declaration) -> Iterator[tuple[Span, str]]:
    """The name of each thing that it changes, and how."""
    past = {"replace": "Replaced", "remove": "Removed", "extend": "Extended"}
    if not part.verb:
        return
    yield part.name.span, past[part.verb]
    for line in part.members if isinstance(part, nodes.Kind | nodes.Record) else ():
        if isinstance(line, nodes.Field):
            yield line.name.span, past.get(line.verb, "Added")
        elif isinstance(line, nodes.MoreWords):
            yield line.name.span, past["extend"]


def _changes(reading: OpenRuleFile, symbol: Symbol) -> Iterator[str]:
    """By the house rules in force here, and by those that are open and extend this file."""
    paths = (it for it in reading.workspace.unsaved if it != reading.path)
    others = (
        OpenRuleFile(reading.workspace, it) for it in paths if it.suffix == reading.path.suffix
    )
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

    def holds_it(node: nodes.Node) -> bool:
        return node.span.start <= offset <= node.span.end

    around = [it for part in filter(holds_it, file.declarations) for it in part.walk()]
    around = sorted(filter(holds_it, around), key=lambda it: it.span.start - it.span.end)
    if not any(isinstance(it, nodes.Dice) and _bounds(it) for it in around):
        return None
    span, (least, most) = next((it.span, bounds) for it in around if (bounds := _bounds(it)))
    low, high, average = map(number_text, (least, most, (least + most) / 2))
    text = f"{span.one_line}: from {low} to {high}, average {average}"
    if any(isinstance(it, nodes.Roll) and not _is_plain(it) for it in around):
        text += "\n\nThat is their plain total, without this roll's options."
    return span, text
