"""Checks arithmetic and comparisons, on numbers, dice, words, text, pieces and lists."""

from ....values.fault import Fault
from ....values.numbers import divide
from ...program import tree, types
from ...program.tree import Expression, Operator, Relation
from ...program.types import BROKEN, DICE, NUMBER, TEXT, TRUTH, WHOLE, ListOf, Type, describe
from ...program.walking import unnarrowed
from ..coercion import common_type, fit, fitted, repair
from ..scope import Scope, broken
from .boards import looks_like_a_place
from .constants import dice_sum, number_constant, number_in
from .names import names_a_value, read_field
from pennon.grammar import nodes
from pennon.grammar.diagnostics import Code, a, listing
from pennon.grammar.source import Span


def check_negation(scope: Scope, node: nodes.Operation) -> Expression:
    value = fitted(scope, node.operands[0], NUMBER, "what follows a minus")
    if (number := number_in(value)) is not None:
        return tree.Constant(node.span, value.type, -number)
    return tree.Negate(node.span, value.type, value)


def check_arithmetic(scope: Scope, node: nodes.Operation, expected: Type | None) -> Expression:
    left = scope.expression(node.operands[0], expected if isinstance(expected, ListOf) else None)
    right = scope.expression(node.operands[1], left.type if isinstance(left.type, ListOf) else None)
    return combine(scope, Operator(node.operator), node.span, left, right)


def combine(
    scope: Scope, operator: Operator, span: Span, left: Expression, right: Expression
) -> Expression:
    both = (left.type, right.type)
    if BROKEN in both:
        return broken(span, left, right)
    if isinstance(left.type, ListOf) and operator in (Operator.ADD, Operator.SUBTRACT):
        return _on_lists(scope, operator, span, left, right)
    if TEXT in both and operator is Operator.ADD:
        return _joined_text(scope, span, left, right)
    try:
        if _gives_dice(operator, *both):
            # `1d6 + 1` is a single value to a reader, so it is made one here.
            folded = dice_sum(span, left, right, subtract=operator is Operator.SUBTRACT)
            return folded or tree.Binary(span, DICE, operator, left, right)
        return _on_numbers(scope, operator, span, left, right)
    except Fault as fault:
        return scope.error(Code.BAD_VALUE, fault.title, span, fault.hint)


def _gives_dice(operator: Operator, left: Type, right: Type) -> bool:
    if left == DICE and types.is_number(right):
        return operator in (Operator.ADD, Operator.SUBTRACT)
    return right == DICE and (left == DICE or types.is_number(left)) and operator is Operator.ADD


def _on_lists(
    scope: Scope, operator: Operator, span: Span, left: Expression, right: Expression
) -> Expression:
    if operator is Operator.SUBTRACT:
        hint = "write `remove ITEM from LIST`, or pick with `[x for x in ... where ...]`"
        return scope.error(Code.WRONG_TYPE, "nothing can be subtracted from a list", span, hint)
    if not isinstance(right.type, ListOf):
        title = "only a list can be joined to a list"
        return scope.error(Code.WRONG_TYPE, title, right.span, f"write `[{right.span.text}]`")
    return tree.Binary(span, common_type(scope, [left, right]), operator, left, right)


def _joined_text(scope: Scope, span: Span, left: Expression, right: Expression) -> Expression:
    other = right if left.type == TEXT else left
    if other.type == TEXT:
        return tree.JoinText(span, TEXT, (left, right))
    title = f"{describe(other.type)} cannot be joined to text"
    hint = f'put it inside the text, in braces: "... {{{other.span.text}}}"'
    return scope.error(Code.WRONG_TYPE, title, other.span, hint)


def _on_numbers(
    scope: Scope, operator: Operator, span: Span, left: Expression, right: Expression
) -> Expression:
    what = f"each side of `{operator}`"
    left, right = fit(scope, left, NUMBER, what), fit(scope, right, NUMBER, what)
    if BROKEN in (left.type, right.type):
        return broken(span, left, right)
    if operator in (Operator.DIVIDE, Operator.REMAINDER) and number_in(right) == 0:
        hint = "a command that reaches it will fail"
        scope.report.warn(Code.BAD_VALUE, "this divides by zero", span, hint)
        return tree.Binary(span, NUMBER, operator, left, right)
    whole = left.type == right.type == WHOLE
    if operator is not Operator.DIVIDE:
        return tree.Binary(span, WHOLE if whole else NUMBER, operator, left, right)
    top, bottom = number_in(left), number_in(right)
    if whole and top is not None and bottom is not None:
        return number_constant(span, divide(top, bottom))  # `1/3` is a single value too.
    return tree.Binary(span, NUMBER, operator, left, right)


def check_equality(scope: Scope, node: nodes.Operation) -> Expression:
    return _equality(scope, Relation(node.operator), node.span, *_both_sides(scope, node))


def check_ordering(scope: Scope, node: nodes.Operation) -> Expression:
    relation, (left, right) = Relation(node.operator), _both_sides(scope, node)
    among = types.join(left.type, right.type)
    if isinstance(among, types.Words):
        if not _comparable(scope, left.type, right.type):
            return _never_equal(scope, node.span, left, right)
        left = ordered(scope, left, among)
        if left.type == BROKEN:
            return left
        right = ordered(scope, right, among)
    elif among not in (BROKEN, TEXT):
        what = f"each side of `{relation}`"
        left, right = fit(scope, left, NUMBER, what), fit(scope, right, NUMBER, what)
    return tree.Compare(node.span, TRUTH, relation, left, right)


def check_is(scope: Scope, node: nodes.Is) -> Expression:
    value, name = unnarrowed(scope.expression(node.value)), node.name
    is_variable = name.text in scope.variables and name.text not in scope.program.kinds
    if is_variable or not isinstance(value.type, types.PieceOf):
        other = scope.expression(name, value.type)
        return _equality(scope, Relation.EQUAL, node.span, value, other)
    if not (kind := scope.kind_named(name)):
        return broken(node.span)
    if not (kind.is_a(value.type.kind) or value.type.kind.is_a(kind)):
        title = f"{describe(value.type)} is never {a(kind.name)}"
        hint = f"it can be {listing((it.name for it in value.type.kind.family), 'or')}"
        return scope.error(Code.WRONG_TYPE, title, node.span, hint)
    return tree.IsKind(node.span, TRUTH, value, kind)


def check_membership(scope: Scope, node: nodes.Operation) -> Expression:
    item, items = _item_and_list(scope, *node.operands)
    if items.type == BROKEN:
        return items
    if not isinstance(items.type, ListOf):
        title = f"`in` needs a list, and this is {describe(items.type)}"
        return scope.error(Code.WRONG_TYPE, title, items.span)
    any_member = tree.Broken(items.span, items.type.item)
    for member in items.items if isinstance(items, tree.MakeList) else [any_member]:
        if not _comparable(scope, item.type, member.type):
            title = f"{describe(item.type)} is never equal to {describe(member.type)}"
            return scope.error(Code.WRONG_TYPE, title, member.span, _to_match(scope, item, member))
    edition = scope.report.edition_at(node.span)
    return tree.Contains(node.span, TRUTH, unnarrowed(item), items, edition)


def ordered(scope: Scope, value: Expression, among: Type | None = None) -> Expression:
    """A value as something to sort or compare by. Words go in the order they were declared."""
    type_ = among or value.type
    if isinstance(type_, types.Words):
        sets = [type_] if type_.declared else scope.program.words.get(type_.words[0], [])
        if order := next((it for it in reversed(sets) if types.fits(type_, it)), None):
            return tree.Rank(value.span, WHOLE, value, order.words)
    if types.is_number(type_) or type_ in (BROKEN, TRUTH, TEXT):
        return value
    hint = repair(value, NUMBER, scope.program) or "use numbers, text, or the words of one set"
    return scope.error(Code.WRONG_TYPE, f"{describe(type_)} has no order", value.span, hint)


def _item_and_list(
    scope: Scope, left: nodes.Expression, right: nodes.Expression
) -> tuple[Expression, Expression]:
    is_bare = isinstance(left, nodes.Name) and not isinstance(right, nodes.Operation)
    if is_bare or (not isinstance(left, nodes.Name) and _may_name_a_place(scope, left)):
        items = scope.expression(right)
        expected = items.type.item if isinstance(items.type, ListOf) else None
        return scope.expression(left, expected), items
    item = scope.expression(left)
    return item, scope.expression(right, ListOf(item.type))


def _both_sides(scope: Scope, node: nodes.Operation) -> tuple[Expression, Expression]:
    """Each side of a comparison helps to say what a name on the other side means."""
    left, right = node.operands
    if _needs_context(scope, left, right):
        second = scope.expression(right)
        return scope.expression(left, second.type), second
    first = scope.expression(left)
    return first, scope.expression(right, first.type)


def _may_name_a_place(scope: Scope, node: nodes.Expression) -> bool:
    is_text = isinstance(node, nodes.Text) and scope.program.board is not None
    return is_text or looks_like_a_place(scope, node)


def _needs_context(scope: Scope, node: nodes.Expression, other: nodes.Expression) -> bool:
    if not isinstance(node, nodes.Name) and _may_name_a_place(scope, node):
        return True
    if not isinstance(node, nodes.Name):
        return isinstance(node, nodes.Literal) and node.value is None
    words = scope.program.words
    beside_a_word = isinstance(other, nodes.Name) and other.text in words
    return not names_a_value(scope, node.text) or (node.text in words and not beside_a_word)


def _comparable(scope: Scope, left: Type, right: Type) -> bool:
    if not (isinstance(left, types.Words) and isinstance(right, types.Words)):
        return types.join(left, right) is not None
    if not set(left.words).isdisjoint(right.words):
        return True
    if left.declared or right.declared:
        return False
    joint = types.Words(left.words + right.words)
    return any(types.fits(joint, words) for words in scope.program.words.get(left.words[0], []))


def _equality(
    scope: Scope, relation: Relation, span: Span, left: Expression, right: Expression
) -> Expression:
    side_and_text = {types.PieceOf(scope.program.side), TEXT}
    if {left.type, right.type} != side_and_text:
        left, right = unnarrowed(left), unnarrowed(right)
    if {left.type, right.type} == side_and_text:
        left, right = _as_text(scope, left), _as_text(scope, right)
    if not _comparable(scope, left.type, right.type):
        return _never_equal(scope, span, left, right)
    return tree.Compare(span, TRUTH, relation, left, right, scope.report.edition_at(span))


def _as_text(scope: Scope, side_or_text: Expression) -> Expression:
    if side_or_text.type == TEXT:
        return side_or_text
    return read_field(scope, side_or_text, scope.program.side.fields["name"], side_or_text.span)


def _never_equal(scope: Scope, span: Span, left: Expression, right: Expression) -> Expression:
    title = f"{describe(left.type)} is never equal to {describe(right.type)}"
    hint = _to_match(scope, left, right) or repair(left, right.type, scope.program)
    return scope.error(Code.WRONG_TYPE, title, span, hint or "compare two values of one sort")


def _to_match(scope: Scope, left: Expression, right: Expression) -> str:
    """How to mend the right side; but dice beside a number were meant to be rolled."""
    if left.type == DICE and types.is_number(right.type):
        return repair(left, right.type, scope.program)
    return repair(right, left.type, scope.program)
