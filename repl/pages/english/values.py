"""Values in English. Sums keep their signs."""

from collections.abc import Iterator
from typing import assert_never

from ..styled import Styled, Text, bracketed, concat, separated, series, spaced, spoken, term
from .conditions import clause, selected
from .context import Wording
from .phrases import (
    OPERATORS,
    TIGHTEST,
    Test,
    called,
    closed,
    field_of,
    filled_in,
    given,
    is_built_in_test,
)
from pennon.grammar.diagnostics import a
from pennon.interpreter.battle.explain.rolls import BEYOND
from pennon.interpreter.compiler.program import tree
from pennon.interpreter.compiler.program.builtins import Builtin
from pennon.interpreter.compiler.program.declarations import Sort
from pennon.interpreter.compiler.program.tree import Expression
from pennon.interpreter.compiler.program.types import TEXT, ListOf, RowOf, Words
from pennon.interpreter.compiler.program.walking import as_written
from pennon.interpreter.values.plain import text_of

# "The strength of" needs no "for" after it.
_PREPOSITIONS = ("_of", "_for", "_in")


def value(context: Wording, node: Expression) -> Styled:
    def tight(part: Expression) -> Styled:
        return closed(context, part, TIGHTEST)

    if isinstance(node, Test | tree.AskWhether) or is_built_in_test(node):
        return concat("whether ", clause(context, node))
    match node:
        case tree.Narrow() | tree.Fit() | tree.Rank():
            return value(context, node.operand)
        case tree.Constant():
            return concat(_constant(node))
        case tree.ReadLocal(natural=True):
            is_test = node.type != node.local.type
            return concat(
                "the natural rolls for " if is_test else "natural ", context.name(node.local)
            )
        case tree.ReadLocal():
            return context.name(node.local)
        case tree.TheBattle():
            return concat("the ", "battle")
        case tree.NamedPiece():
            return concat(node.name)
        case tree.PlaceNamed(name=tree.Constant() as name):
            return concat(text_of(name.value))
        case tree.PlaceNamed():
            return concat("the ", "place called ", tight(node.name))
        case tree.Reach():
            return _reach(context, node)
        case tree.SideNamed():
            return concat("the ", "side ", tight(node.name))
        case tree.ReadField() | tree.ReadDerived():
            return field_of(context, node.owner, node.field.name)
        case tree.ReadMember():
            return field_of(context, node.record, node.field.name)
        case tree.OldPart():
            return concat("what it was")
        case tree.Update():
            raise AssertionError("this is only ever the whole of an assignment")
        case tree.AskWhich():
            asked = spaced("what", tight(node.asked), "answers to", tight(node.question))
            choices = spaced(
                "choosing from", value(context, node.choices), "(by default, the first)"
            )
            return concat(asked, ", ", choices)
        case tree.OldValue():
            return concat("the ", term(node.field.name), " so far")
        case tree.Lookup():
            return _lookup(context, node)
        case tree.ReadColumn():
            assert isinstance(node.row.type, RowOf)
            return field_of(context, node.row, node.row.type.table.results[node.position])
        case tree.Binary():
            return _sum(context, node)
        case tree.Negate():
            return concat("−", tight(node.operand))
        case tree.Choice():
            chosen = spaced(closed(context, node.then), "if", clause(context, node.test))
            return concat(chosen, ", otherwise ", value(context, node.otherwise))
        case tree.JoinText():
            return concat("“", *(_text_part(context, it) for it in node.parts), "”")
        case tree.MakeList():
            items = separated(", ", map(tight, node.items))
            return concat("[", items, "]") if items else concat("none")
        case tree.Range():
            return concat("the ", "numbers from ", tight(node.low), " to ", tight(node.high))
        case tree.AllOf():
            return concat(f"every {spoken(node.kind.name)}")
        case tree.Index():
            return spaced("item", tight(node.position), "of", tight(node.items))
        case tree.Without():
            return spaced(tight(node.items), "without", tight(node.item))
        case tree.Each():
            return _each(context, node)
        case tree.MakeDice():
            return _dice(context, node)
        case tree.Roll():
            return concat("a roll of ", thrown(context, node))
        case tree.Pick():
            return spaced("one at random from", tight(node.items))
        case tree.CallBuiltin():
            return _builtin(context, node)
        case tree.Call():
            return _call(context, node)
        case tree.DefaultArgument():
            return concat("the ", "default")
        case tree.Copy():
            return spaced("a copy of", tight(node.original), "named", tight(node.name))
        case tree.Create():
            piece = spaced(f"a new {spoken(node.kind.name)} named", closed(context, node.name))
            return _with_fields(context, piece, node)
        case tree.MakeRecord():
            return _with_fields(context, a(spoken(node.record.name)), node)
        case tree.Broken():
            return concat(node.span.one_line)
        case _:
            assert_never(node)


def _reach(context: Wording, node: tree.Reach) -> Styled:
    context.introduce(node.place)
    start, allowance = (closed(context, it, TIGHTEST) for it in (node.start, node.allowance))
    terms = [concat("the ", "places within ", allowance, " of ", start)]
    if node.costing:
        terms.append(spaced("where to enter a place costs", value(context, node.costing)))
    if node.avoiding:
        terms.append(spaced("avoiding any place where", clause(context, node.avoiding)))
    if node.stopping:
        terms.append(spaced("stopping in any place where", clause(context, node.stopping)))
    return concat(separated(", ", terms))


def _constant(node: tree.Constant) -> str:
    text = text_of(node.value)
    if node.type == TEXT:
        return f"“{text}”"
    return spoken(text) if isinstance(node.type, Words) else text


def _text_part(context: Wording, part: Expression) -> Text:
    if isinstance(part, tree.Constant) and part.type == TEXT:
        return text_of(part.value)
    return concat("[", value(context, part), "]")


def _sum(context: Wording, node: tree.Binary) -> Styled:
    sign, binding = OPERATORS[node.operator]
    left, right = closed(context, node.left, binding), closed(context, node.right, binding + 1)
    return spaced(left, "together with" if isinstance(node.type, ListOf) else sign, right)


def _lookup(context: Wording, node: tree.Lookup) -> Styled:
    result = "row" if isinstance(node.type, RowOf) else term(node.table.results[0])
    keys = given(context, node.keys)
    return concat("the ", result, keys, " in the ", term(node.table.name), " table")


def _call(context: Wording, node: tree.Call) -> Styled:
    if node.routine.sort is Sort.CHOICES:
        return context.in_place(node.routine)
    name = called(context, node)
    if node.usual:
        return concat(name, given(context, node.arguments))
    opening = " " if node.routine.name.endswith(_PREPOSITIONS) else " for "
    return concat("the ", name, given(context, node.arguments, opening))


def _builtin(context: Wording, node: tree.CallBuiltin) -> Styled:
    match node.builtin, node.arguments:
        case Builtin.MIN | Builtin.MAX, [_, _, *more]:
            end = "low" if node.builtin is Builtin.MIN else "high"
            numbers = series(closed(context, it, TIGHTEST) for it in node.arguments)
            return concat("the ", f"{end}{'est' if more else 'er'} of ", numbers)
        case Builtin.LENGTH, [tree.AllOf(kind=kind)]:
            ending = " pieces" if kind.parent else "s"
            return concat("the ", f"number of {spoken(kind.name)}{ending}")
    return filled_in(context, node, node.builtin.spec.english)


def _each(context: Wording, node: tree.Each) -> Styled:
    variable, item = node.selection.variable, as_written(node.item)
    with context.looping(variable):
        every = selected(context, node.selection, "every")
        if isinstance(item, tree.ReadLocal) and item.local is variable:
            return every
        return concat(closed(context, item), ", for ", every)


def _dice(context: Wording, node: tree.MakeDice) -> Styled:
    count, sides = as_written(node.count), as_written(node.sides)
    if isinstance(sides, tree.Constant):
        die = concat(f"d{text_of(sides.value)}")
    else:
        die = spaced("dice of", closed(context, sides), "sides")
    if isinstance(count, tree.Constant):
        return spaced(text_of(count.value), die)
    return spaced("as many", die, "as", closed(context, count, TIGHTEST))


def thrown(context: Wording, roll: tree.Roll) -> Styled:
    manner = separated(", ", _manner(context, roll))
    return spaced(closed(context, roll.dice, TIGHTEST), manner and bracketed(manner))


def _manner(context: Wording, roll: tree.Roll) -> Iterator[Text]:
    if roll.reroll:
        face = concat(closed(context, roll.reroll.face), BEYOND[roll.reroll.relation])
        yield spaced("rerolling once each die that shows", face)
    if roll.exploding:
        yield "exploding"
    if roll.keep:
        end = "highest" if roll.keep.highest else "lowest"
        verb = "dropping" if roll.keep.drops else "keeping"
        yield spaced(verb, "the", end, closed(context, roll.keep.number))
    if roll.scoring:
        yield spaced("each die scoring", closed(context, roll.scoring.formula))
    if roll.through:
        yield spaced("each die read from the", term(roll.through.name), "table")
    if roll.counting:
        direction = "or more" if roll.counting.or_more else "or less"
        yield spaced("counting the dice that show", closed(context, roll.counting.face), direction)
    if roll.listed:
        yield "each die apart, highest first"


def _with_fields(context: Wording, thing: Text, node: tree.Create | tree.MakeRecord) -> Styled:
    pairs = zip(node.fields, node.values, strict=True)
    fields = series(spaced(term(it.name), "set to", closed(context, new)) for it, new in pairs)
    return separated(", with ", [thing, fields])
