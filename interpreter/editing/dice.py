"""The range and average of dice that are written out, with whatever is added to them."""

from fractions import Fraction

from ...grammar import nodes
from ...grammar.nodes import Operator
from ...grammar.parser import RuleFile
from ...grammar.source import Span
from ..values.numbers import number_text

Bounds = tuple[Fraction, Fraction]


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
        ) if sides >= 1:
            return count, count * sides
        case nodes.Roll() if _is_plain(node):
            return _bounds(node.dice)
        case nodes.Operation(operator=Operator.ADD | Operator.SUBTRACT, operands=(first, second)):
            if (left := _bounds(first)) and (right := _bounds(second)):
                if node.operator is Operator.ADD:
                    return left[0] + right[0], left[1] + right[1]
                return left[0] - right[1], left[1] - right[0]
    return None


def dice_at(file: RuleFile, offset: int) -> tuple[Span, str] | None:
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
