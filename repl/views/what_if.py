"""A recorded battle beside the same commands under other rules."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import PurePath

from rich.console import RenderableType
from rich.text import Text

from ...grammar.diagnostics import plural
from ...interpreter.play.changes import readable, shown_fields
from ...interpreter.play.session import Session
from ...interpreter.play.turn import Turn
from ...interpreter.records.what_if import Step, WhatIf
from ...interpreter.values.plain import brief
from .status import grid
from .turn import change_lines, echo, error_view, story_lines

_MOST_LISTED = 8


def _telling(turn: Turn) -> Text:
    return Text("\n").join([*error_view(turn), *story_lines(turn), *change_lines(turn.changes)])


def _both(step: Step) -> RenderableType:
    table = grid("", "")
    was = Turn("", said=list(step.was.said), changes=step.was.changes, log=step.was.log)
    table.add_row(Text("  was", "dim"), _telling(was))
    table.add_row(Text("  now", "dim"), _telling(step.now))
    return table


def _ending(session: Session, name: str) -> Text:
    machine = session.machine
    piece = next((piece for piece in machine.pieces if piece.name == name), None)
    if piece is None:
        return Text("not in the battle", "dim")
    values = [(field, readable(machine, piece, field)) for field in shown_fields(piece.kind)]
    return Text(
        ", ".join(
            value if isinstance(value, str) else f"{field} {brief(value)}"
            for field, value in values
            if value not in (None, ())
        )
    )


def what_if_view(what_if: WhatIf) -> Iterator[RenderableType]:
    was, now, first = what_if.original, what_if.session, what_if.first
    rules = " and ".join(PurePath(it).stem for it in what_if.rules)
    yield Text(f"{was.scenario.title}: what if, with {rules}?", "bold")
    if unlike := list(what_if.unlike_at_start.items()):
        listed = [
            f"{owner.name}.{name} is {brief(new)}, not {brief(old)}"
            for (owner, name), (old, new) in unlike
        ]
        more = f"; and {len(listed) - _MOST_LISTED} more" * (len(listed) > _MOST_LISTED)
        yield Text(f"From the start: {'; '.join(listed[:_MOST_LISTED])}{more}.")
    if first is None:
        yield Text(f"All {plural(len(what_if.steps), 'command')} turn out the same.")
    else:
        yield from (
            "",
            Text(f"It first turns out differently at command {first.number}:", "bold yellow"),
        )
        yield from (echo(first.was.text, first.number), _both(first))
        if cause := what_if.cause:
            yield Text.assemble(
                ("The rule responsible: ", "bold"),
                f"{cause.rule} {cause.effect}".strip(),
                (f" ({cause.span.place})", "cyan"),
            )
        elif unlike:
            yield Text.assemble(("Responsible: ", "bold"), "the values that differ from the start.")
    later = [step for step in what_if.steps if step.differs and step is not first]
    if later:
        yield from ("", Text("After that:", "bold"))
    for step in later:
        yield echo(step.was.text, step.number)
        yield Text.assemble(("  was  ", "dim"), " ".join(step.was.said))
        yield Text.assemble(
            ("  now  ", "dim"), Text(" ").join([*error_view(step.now), *map(Text, step.now.said)])
        )
    table = grid("the ending", "as it was", f"with {rules}")
    for name in dict.fromkeys(piece.name for it in (was, now) for piece in it.machine.pieces):
        cells = _ending(was, name), _ending(now, name)
        table.add_row(Text(name), *cells, style="dim" if cells[0] == cells[1] else None)
    table.add_row(Text("outcome", "bold"), *(Text(it.outcome or "undecided") for it in (was, now)))
    yield from ("", table)
