"""Lowers questions. A simulation takes the default on the spot; the rest go to the machine."""

from ...values.questions import YES_OR_NO
from ..program import tree
from . import searching
from .helpers import call
from .limit_checks import measured, shown
from .operations import After, Literal, Step, Value, apply, do, held, unless
from .primitives import Primitive, Service
from .scope import Scope


def ask(scope: Scope, node: tree.AskWhether | tree.AskWhich) -> Value:
    steps: list[Step] = []
    mark, asked = held(scope.mark(), steps), held(scope.value(node.asked), steps)
    text = held(shown(scope, node.question, wanted=not scope.simulating), steps)
    if isinstance(node, tree.AskWhether):
        choices: Value = Literal(YES_OR_NO)
        default = scope.value(node.default)
    else:
        choices = held(measured(scope.value(node.choices), node.choices.type), steps)
        steps.append(unless(apply(Primitive.HAS_ITEMS, choices), do(Primitive.FAIL_NO_CHOICES)))
        default = apply(Primitive.PART, choices, Literal(0))
    if scope.layout.searching:
        return After(steps, call(searching.answer, asked, choices, default))
    if scope.simulating:
        return After(steps, default)
    return After(steps, apply(Service.ASK, Literal(node), mark, asked, text, choices, default))
