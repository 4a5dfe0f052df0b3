"""Lowers each sort of expression, or says which module does."""

from dataclasses import replace
from typing import assert_never

from ..program import tree
from ..program.declarations import Kind, Local
from ..program.effects import CONDITIONS
from ..program.types import DICE, WHOLE, PieceOf, is_number, is_place
from . import (
    arithmetic,
    boards,
    builtins,
    calls,
    lists,
    loops,
    pieces,
    questions,
    records,
    rolls,
    surveys,
)
from .helpers import call, kind_test
from .layout import BATTLE
from .limit_checks import measured
from .operations import (
    NOTHING,
    After,
    Both,
    Either,
    Literal,
    Load,
    Select,
    Step,
    Value,
    apply,
    do,
    held,
    when,
)
from .primitives import Primitive, Service
from .scope import Scope

# A roll or a question is noted by the machine. The rest would tell a reader nothing.
_UNTRACED = (
    tree.Constant, tree.TheBattle, tree.NamedPiece, tree.Roll, tree.Narrow, tree.Fit, tree.Rank,
    tree.AskWhether, tree.AskWhich, tree.Pick,
)  # fmt: skip


def lower(scope: Scope, node: tree.Expression) -> Value:
    if scope.traced and scope.in_tactic and scope.layout.effects.is_quiet(node):
        scope = replace(scope, traced=False)
    value = _untraced(scope, node)
    return value if isinstance(node, _UNTRACED) else scope.noted(node, value)


def _untraced(scope: Scope, node: tree.Expression) -> Value:
    value = scope.value
    match node:
        case tree.Constant():
            return Literal(node.value)
        case tree.ReadLocal(natural=True, local=Local(natural=Local() as natural)):
            return scope.variable(natural)
        case tree.ReadLocal():
            return scope.locals.get(node.local) or scope.variable(node.local)
        case tree.ReadField():
            return _field(scope, node)
        case tree.ReadDerived():
            return calls.derived(scope, node)
        case tree.Binary():
            return arithmetic.binary(scope, node)
        case tree.Compare():
            return arithmetic.compare(scope, node)
        case tree.Call():
            return calls.call(scope, node)
        case tree.CallBuiltin():
            return builtins.lower(scope, node)
        case tree.Can():
            return calls.can(scope, node)
        case tree.TheBattle():
            return BATTLE
        case tree.NamedPiece():
            return apply(Service.FIND_PIECE, Literal(node.name), Literal(node.type))
        case tree.SideNamed():
            # In an example, a side comes into being when it is first named.
            return apply(Service.FIND_SIDE, value(node.name), Literal(scope.in_example))
        case tree.PlaceNamed():
            return apply(Primitive.PLACE_NAMED, boards.THE_BOARD, value(node.name))
        case tree.Reach():
            return surveys.Reach(scope, node).lowered()
        case tree.Sight():
            return surveys.sight(scope, node)
        case tree.OldValue():
            assert scope.old
            return scope.old
        case tree.Lookup():
            keys = scope.values(node.keys)
            key = keys[0] if len(keys) == 1 else apply(Primitive.MAKE_LIST, *keys)
            return apply(Primitive.LOOK_UP, Literal(node.table), key)
        case tree.ReadColumn():
            return apply(Primitive.PART, value(node.row), Literal(node.position))
        case tree.Negate():
            return apply(Primitive.NEGATE, value(node.operand))
        case tree.Not():
            return apply(Primitive.NOT, value(node.operand))
        case tree.And():
            return Both(scope.values(node.operands))
        case tree.Or():
            return Either(scope.values(node.operands))
        case tree.Choice():
            return Select(value(node.test), value(node.then), value(node.otherwise))
        case tree.IsKind():
            return _is_kind(scope, node)
        case tree.JoinText():
            return apply(Service.TEXT, *scope.values(node.parts))
        case tree.Narrow():
            return _narrowed(scope, node)
        case tree.Fit():
            return _fitted(scope, node)
        case tree.Rank():
            return apply(Primitive.POSITION, Literal(node.words), value(node.operand))
        case tree.MakeList():
            return lists.make_list(scope, node)
        case tree.Range():
            return measured(apply(Primitive.FINISH, loops.counted(scope, node)), node.type)
        case tree.AllOf():
            return boards.every(scope.layout, node.kind)
        case tree.Index():
            return apply(Primitive.ITEM, value(node.items), value(node.position))
        case tree.Contains():
            return lists.contains(scope, node)
        case tree.Without():
            return lists.without(scope, node)
        case tree.Each():
            return lists.each(scope, node)
        case tree.MakeRecord():
            return records.make(scope, node)
        case tree.ReadMember():
            return records.member(scope, node)
        case tree.Update():
            return records.update(scope, node)
        case tree.OldPart():
            assert scope.old_part
            return scope.old_part
        case tree.HasCondition():
            conditions = Load(value(node.piece), scope.layout.fields[CONDITIONS])
            return apply(Primitive.HAS_CONDITION, conditions, Literal(node.condition.name))
        case tree.AskWhether() | tree.AskWhich():
            return questions.ask(scope, node)
        case tree.MakeDice():
            return apply(Primitive.MAKE_DICE, value(node.count), value(node.sides))
        case tree.Roll():
            return rolls.roll(scope, node)
        case tree.Pick():
            return rolls.pick(scope, node)
        case tree.Copy():
            return call(pieces.copy, value(node.original), value(node.name))
        case tree.Create():
            return pieces.create(scope, node)
        case tree.DefaultArgument() | tree.Broken():
            raise AssertionError("a default is lowered with its call, and a mistake never is")
        case _:
            assert_never(node)


def _field(scope: Scope, node: tree.ReadField) -> Value:
    """A trace tells which conditions have had a part in a number, or in dice."""
    owner, slots, name = scope.value(node.owner), scope.layout.fields, node.field.name
    if is_place(node.owner.type):
        return boards.read(node.field, owner)
    if not (scope.traced and (is_number(node.type) or node.type == DICE)):
        return Load(owner, slots[name])
    steps: list[Step] = []
    owner = held(owner, steps)
    has_any = apply(Primitive.HAS_ITEMS, Load(owner, slots[CONDITIONS]))
    steps.append(when(has_any, do(Service.NOTE_MODIFIERS, owner, Literal(name))))
    return After(steps, Load(owner, slots[name]))


def _is_there_and(piece: Value, kind: Kind) -> Value:
    return Both([apply(Primitive.NOT_SAME, piece, NOTHING), kind_test(piece, kind)])


def _is_kind(scope: Scope, node: tree.IsKind) -> Value:
    piece, type_ = scope.value(node.piece), node.piece.type
    if not (isinstance(type_, PieceOf) and type_.optional):
        return kind_test(piece, node.kind)
    steps: list[Step] = []
    return After(steps, _is_there_and(held(piece, steps), node.kind))


def _narrowed(scope: Scope, node: tree.Narrow) -> Value:
    """What was tested may have changed since; or, at the table, the test may have been forced."""
    operand = node.operand
    if scope.simulating and isinstance(operand, tree.ReadLocal) and not operand.local.reassigned:
        return scope.value(operand)
    steps: list[Step] = []
    piece = held(scope.value(operand), steps)
    fail = apply(Primitive.FAIL_STALE, Literal(node), piece)
    return After(steps, Select(_is_there_and(piece, node.kind), piece, fail))


def _fitted(scope: Scope, node: tree.Fit) -> Value:
    steps: list[Step] = []
    value = held(scope.value(node.operand), steps)
    checked: Value = apply(Primitive.FIT, value, Literal(node.type), Literal(node.purpose))
    if node.type == WHOLE:
        checked = Select(apply(Primitive.IS_WHOLE, value), value, checked)
    return After(steps, checked)
