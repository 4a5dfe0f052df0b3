"""How a search is to guess at a secret list that it cannot see.

Items that only move between lists, as cards do, are shuffled among them. Any that are rolled,
chosen, or picked from a list that never runs out are made afresh: a shuffle would hide nothing.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from . import tree
from .declarations import Field, Local, Program, Sort
from .effects import written_by
from .secrets import Holder, secrets_in
from .tree import Expression
from .types import TEXT, TRUTH, WHOLE, ListOf, Type, Words, is_number
from .walking import walk
from pennon.grammar.diagnostics import Code, problem


def _choices(origin: Holder) -> Expression | None:
    match origin:
        case tree.Pick():
            return origin.items
        case tree.AskWhich():
            return origin.choices
        case Local() if origin.choices:
            return origin.choices.expression
    return None


def _one_face(roll: tree.Roll, label: Expression) -> Expression:
    """Of a roll that lists them. How many dice it has may vary from one piece to the next."""
    span, dice = roll.span, roll.dice
    if isinstance(dice, tree.MakeDice):
        roll = replace(roll, dice=replace(dice, count=tree.Constant(span, WHOLE, 1)))
    return tree.Pick(span, WHOLE, replace(roll, label=label, roller=None, keep=None), label)


def _maker(field: Field, item: Type, origins: Sequence[Holder]) -> Expression:
    """The first way of making an item that needs nothing else; or else any word of its type."""
    span, makers = field.span, list[Expression]()
    label = tree.Constant(span, TEXT, "guess")
    for origin in origins:
        if isinstance(origin, tree.Roll) and origin.listed:
            makers.append(_one_face(origin, label))
        elif isinstance(origin, tree.Roll):
            makers.append(replace(origin, label=label, roller=None))
        elif (choices := _choices(origin)) and isinstance(choices.type, ListOf):
            makers.append(tree.Pick(span, choices.type.item, choices, label))
    if isinstance(item, Words) or item == TRUTH:
        every = item.words if isinstance(item, Words) else (True, False)
        makers.append(tree.Pick(span, item, tree.Constant(span, ListOf(item), every), label))
    for it in makers:
        fits = it.type == item or (is_number(it.type) and is_number(item))
        if fits and not any(isinstance(node, tree.ReadLocal) for node in walk(it)):
            return it
    title = f"a search cannot guess what is in `{field.name}`, and will not look"
    hint = "draw its items from a secret list, or pick or roll them in a way that never varies"
    raise problem(Code.USAGE, title, span, hint)


@lru_cache(maxsize=16)
def made_afresh(program: Program) -> dict[str, Expression]:
    """By the name of each secret list that is not dealt, a formula for one of its items."""
    secrets, found = secrets_in(program), {}
    changing = secrets.names | written_by(*program.routines)
    typed = {
        it for action in program.routines if action.sort is Sort.ACTION for it in action.parameters
    }
    for field in secrets.fields:
        origins = secrets.origins[field.name]
        chances = [it for it in origins if isinstance(it, tree.Node) or it in typed]
        pools = filter(None, map(_choices, chances))
        behind = (it for pool in pools for it in secrets.fields_behind(pool))
        is_dealt = any(it.name in changing and isinstance(it.type, ListOf) for it in behind)
        if chances and not is_dealt and isinstance(field.declared, ListOf):
            found[field.name] = _maker(field, field.declared.item, chances)
    return found
