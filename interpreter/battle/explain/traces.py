"""Questions about one event of a trace. Any of its parts may be missing, if the trace was cut."""

from typing import cast

from ...compiler.program import tree
from ...compiler.program.declarations import Routine
from ...compiler.program.walking import as_written
from ...engine.runtime.piece import Piece
from ...engine.runtime.trace import Event
from ...values.dice import Picked, Roll
from ...values.numbers import Ratio
from ...values.plain import Value, brief
from ...values.questions import Answer
from pennon.grammar.source import Span


def operand(event: Event, part: tree.Expression) -> Event | None:
    """How one part of it was worked out. A constant leaves no note, so one is made up."""
    part = as_written(part)
    if isinstance(part, tree.Constant):
        return Event(part, part.value, ())
    return next((inner for inner in event.within if inner.site is part), None)


def operands(event: Event) -> list[Event | None]:
    """How each of the formulas directly within it was worked out."""
    assert isinstance(event.site, tree.Typed)
    return [operand(event, it) for it in event.site.children if isinstance(it, tree.Expression)]


def split_call(event: Event) -> tuple[list[Event], list[Event]]:
    """What went into the arguments of a call, and what the rule then did."""
    arguments = [it for it in operands(event) if it and not isinstance(it.site, tree.Constant)]
    sites = {it.site for it in arguments}
    return arguments, [it for it in event.within if it.site not in sites]


def deciding(event: Event) -> Event:
    """The part of `a or b`, `not a`, `a if b else c` or `a[b] = c` that was looked at last."""
    passing = tree.And | tree.Or | tree.Not | tree.Choice | tree.Update
    while isinstance(event.site, passing) and event.within:
        event = event.within[-1]
    return event


def has_roll(event: Event) -> bool:
    return any(isinstance(it.value, Roll) for it in event.walk())


def total_of(event: Event) -> Value:
    """Its value, which for a roll includes the modifiers."""
    match value := event.value:
        case Answer():
            return value.value
        case Roll(picked=Picked() as picked):
            return picked.item
        case Roll(value=tuple()):
            return value.modified
        case Roll(value=int() | Ratio() as called):
            return called + value.dice.plus + value.modifier
    return cast(Value, value)


def answer_text(answer: Answer) -> str:
    question, default = answer.question, "" if answer.given else " (by default)"
    ending = "" if question.text.endswith(("?", ":")) else ":"
    return f"{question.asked}: {question.text}{ending} {brief(answer.value)}{default}"


def owner_of(event: Event) -> Piece | None:
    """Whose field it read."""
    assert isinstance(event.site, tree.ReadField | tree.ReadDerived)
    owner = operand(event, event.site.owner)
    return owner.value if owner and isinstance(owner.value, Piece) else None


def stored_by(event: Event) -> tuple[Piece, object, object]:
    """The piece that a `Write` was to, the old value and the new."""
    assert isinstance(event.value, tuple)
    owner, old, new = tuple[object, ...](event.value)
    assert isinstance(owner, Piece)
    return owner, old, new


def subjects_of(event: Event) -> list[object]:
    """What a command's action, or a trigger, was run for."""
    return list(event.value) if isinstance(event.value, list | tuple) else []


def routine_of(event: Event) -> Routine | None:
    """The rule that an event is a run of, if it is one."""
    match site := event.site:
        case Routine():
            return site
        case tree.Call():
            return site.routine
        case tree.ReadDerived():
            owner = owner_of(event)
            return (owner.kind.fields[site.field.name] if owner else site.field).routine
        case tree.ReadMember() if site.field.derived:
            return site.field.routine
    return None


def keys_of(event: Event) -> list[Value]:
    """What a look-up looked for; or nothing, if any of that is not known."""
    found = operands(event)
    return [total_of(key) for key in found if key] if all(found) else []


def row_of(event: Event) -> Span | None:
    """The row that a look-up used. Its table is the one that was in force then."""
    assert isinstance(event.site, tree.Lookup)
    keys = keys_of(event)
    return event.site.table.look_up(keys)[0].span if keys else None
