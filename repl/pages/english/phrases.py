"""The parts of a sentence that values, tests and statements all need.

Brackets keep every meaning single.
"""

import re
from collections.abc import Sequence

from ..styled import Styled, bracketed, concat, series, term
from .context import Wording
from pennon.interpreter.compiler.program import sequence, tree
from pennon.interpreter.compiler.program.builtins import Builtin
from pennon.interpreter.compiler.program.tree import Expression, Operator
from pennon.interpreter.compiler.program.types import TRUTH
from pennon.interpreter.compiler.program.walking import as_written

# Each sign, and how tightly it binds.
OPERATORS = {
    Operator.ADD: ("+", 1),
    Operator.SUBTRACT: ("−", 1),
    Operator.MULTIPLY: ("×", 2),
    Operator.DIVIDE: ("÷", 2),
    Operator.REMAINDER: ("modulo", 2),
}
TIGHTEST = 3

Ask = tree.AskWhether | tree.AskWhich
FieldRead = tree.ReadField | tree.ReadDerived
Test = (
    tree.Compare | tree.Contains | tree.And | tree.Or | tree.Not | tree.IsKind | tree.Can
    | tree.HasCondition | tree.Sight
)  # fmt: skip

# These run on to the right, so a reader could not tell where they end within something larger.
_OpenEnded = Test | Ask | tree.Choice | tree.Each | tree.Create | tree.Copy | tree.MakeRecord
_GAPS = re.compile(r"(^the |\{\d\})")  # An opening "the" stands apart, so that it can be dropped.


_OF_TURN = {
    sequence.ROUND: "number of the round",
    sequence.PHASE: "phase",
    sequence.SIDE: "side in play",
    sequence.PIECE: "piece in play",
}


def is_built_in_test(node: Expression) -> bool:
    return isinstance(node, tree.CallBuiltin) and node.builtin.spec.result == TRUTH


def _runs_on(builtin: Builtin) -> bool:
    """As "x + 1, rounded down" does: it takes in a whole sum, and needs brackets of its own."""
    return "," in builtin.spec.english or builtin.spec.result == TRUTH


def filled_in(context: Wording, node: tree.CallBuiltin, english: str) -> Styled:
    binding = 0 if _runs_on(node.builtin) else TIGHTEST
    gaps = {f"{{{at}}}": closed(context, it, binding) for at, it in enumerate(node.arguments)}
    return concat(*(gaps.get(part, part) for part in _GAPS.split(english)))


def closed(context: Wording, node: Expression, binding: int = 0) -> Styled:
    """A value that is part of a larger one, which binds it so tightly."""
    node = as_written(node)
    phrase = context.value(node)
    return bracketed(phrase) if _needs_brackets(node, binding) else phrase


def _needs_brackets(node: Expression, binding: int) -> bool:
    match node:
        case tree.Binary():
            return OPERATORS[node.operator][1] < binding
        case tree.Call():
            return len(node.arguments) > 1 and binding > 0
        case tree.CallBuiltin():
            return _runs_on(node.builtin) or node.builtin in (Builtin.MIN, Builtin.MAX)
    return isinstance(node, _OpenEnded)


def given(context: Wording, arguments: Sequence[Expression], opening: str = " for ") -> Styled:
    written = [it for it in arguments if not isinstance(it, tree.DefaultArgument)]
    told = series(closed(context, it, 1) for it in written)
    return concat(opening, told) if told else told


def called(context: Wording, call: tree.Call) -> Styled:
    return concat("the usual " if call.usual else "", context.cite(call.routine))


def by_default(context: Wording, ask: tree.AskWhether) -> Styled:
    return bracketed(concat("by default, ", context.value(ask.default)))


def field_of(context: Wording, owner: Expression, name: str) -> Styled:
    owner = as_written(owner)
    if name in _OF_TURN:
        return concat("the ", _OF_TURN[name])
    if isinstance(owner, tree.ReadLocal):
        if context.goes_without_saying(owner.local):
            return term(name)
        return concat(context.possessive(owner.local), " ", term(name))
    if isinstance(owner, tree.TheBattle | FieldRead | tree.ReadMember):
        return concat(context.value(owner), "’s ", term(name))
    return concat("the ", term(name), " of ", closed(context, owner))
