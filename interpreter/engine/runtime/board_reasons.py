"""Says in the board's terms why a test of `reach` or `sight` failed. It goes by the trace."""

from collections.abc import Sequence
from typing import Any

from ...compiler.lowering import notes
from ...compiler.program import tree
from ...compiler.program.effects import ROSTER
from ...compiler.program.types import Words
from ...compiler.program.walking import as_written
from ...values.plain import text_of
from .places import Place
from .state import State
from .trace import Event, every_event


def board_reason(state: State, test: tree.Expression) -> str:
    """For the requirement that has just failed. It is empty if the board was not the cause."""
    for event in reversed(list(every_event(state.log))):
        if isinstance(event.site, notes.Requirement) and event.site.test is test:
            return _reason(state, event)
    return ""


def _reason(state: State, event: Event) -> str:
    """It follows what came out as no, through `and` and through calls."""
    match site := event.site:
        case tree.Sight():
            return _blocked(state, site.avoiding, event.within[-1].value[0], "in the way")
        case tree.Contains() if isinstance(goal := _value_of(event, site.item), Place):
            reaches = [it for it in event.walk() if isinstance(it.site, tree.Reach)]
            if len(reaches) == 1 and goal not in reaches[0].value:
                return _out_of_reach(state, reaches[0], goal)
        case notes.Requirement() | tree.And() | tree.Call() | tree.ReadDerived():
            if event.within and event.within[-1].value is False:
                return _reason(state, event.within[-1])
    return ""


def _value_of(event: Event, operand: tree.Expression) -> Any:
    if isinstance(operand := as_written(operand), tree.Constant):
        return operand.value
    return next((it.value for it in event.within if it.site is operand), None)


def _out_of_reach(state: State, event: Event, goal: Place) -> str:
    site = event.site
    assert isinstance(site, tree.Reach)
    allowance, start = (_value_of(event, it) for it in (site.allowance, site.start))
    if not isinstance(start, Place):
        return ""
    if goal is start:
        return f"{goal.name} is where the move starts."
    if site.avoiding and goal in event.within[-1].value:
        return f"{goal.name} cannot be entered: " + _blocked(state, site.avoiding, goal, "there")
    movers = state.stored(start, "pieces")
    mover = movers[0].name if len(movers) == 1 else f"a move from {start.name}"
    reaches = f"{mover} {'reach' if _is_plural([mover]) else 'reaches'} {text_of(allowance)}"
    assert state.battle.board
    apart = state.battle.board.geometry.distance(start.order, goal.order)
    if apart is None:
        return f"There is no way from {start.name} to {goal.name}."
    if apart > allowance:
        return f"{goal.name} is {apart} away, and {reaches}."
    return f"{goal.name} is {apart} away and {reaches}, but every way there is barred or too slow."


def _blocked(state: State, formula: tree.Expression, place: Place, where: str) -> str:
    """It blames who stands there, or else the ground, if the formula looks at that."""
    read = state.effects.fields_read(formula)
    things = [it.name for it in state.stored(place, "pieces")] if ROSTER in read else []
    for field in place.kind.stored:
        if not things and field.name in read and isinstance(field.declared, Words):
            value, default = state.stored(place, field.name), field.routine
            if not default or value != state.look(default, place):
                things = [f"the {value}".replace("_", " ")]
    if not things:
        return "the rules avoid it." if where == "there" else f"{place.name} is {where}."
    at = "" if where == "there" else f" at {place.name}"
    return f"{' and '.join(things)}{at} {'are' if _is_plural(things) else 'is'} {where}."


def _is_plural(names: Sequence[str]) -> bool:
    return len(names) > 1 or (names[0].endswith("s") and not names[0].endswith("ss"))
