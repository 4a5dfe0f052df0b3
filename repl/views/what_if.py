"""A recorded battle beside the same commands under other rules."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import PurePath

from rich.console import RenderableType
from rich.text import Text

from ...interpreter.api.explain import differences
from ...interpreter.api.play import Done, Events, Failed, Refused, Session
from ...interpreter.api.replaying import Comparison, WhatIf
from ...interpreter.api.standing import status_of
from ...interpreter.values.plain import brief
from .result import change_lines, echo, error_view, events_view, result_view
from .status import grid

_MOST_LISTED = 8


def _both(step: Comparison) -> Iterator[Text]:
    was = events_view(Events(said=step.was.said, changes=step.was.changes, log=step.was.log))
    now = result_view(step.now) if isinstance(step.now, Done) else error_view(step.now)
    for heading, lines in (("as it was:", was), ("now:", now)):
        yield Text(f"  {heading}", "bold")
        yield from (Text("    ") + line for line in lines)


def _start(what_if: WhatIf) -> Iterator[Text]:
    fields = what_if.unlike_at_start.items()
    unlike = [it for (who, name), both in fields for it in differences(f"{who.name}.{name}", *both)]
    if unlike:
        yield Text("From the start:")
    for path, old, new in unlike[:_MOST_LISTED]:
        yield Text(f"  {path} is {new}, not {old}")
    if len(unlike) > _MOST_LISTED:
        yield Text(f"  and {len(unlike) - _MOST_LISTED} more", "dim")


def _departure(what_if: WhatIf, first: Comparison) -> Iterator[Text]:
    yield Text(f"It first turns out differently at command {first.number}:", "bold yellow")
    yield echo(first.was.text, first.number)
    yield from _both(first)
    if cause := what_if.cause:
        yield Text.assemble(("The rule responsible: ", "bold"), (cause.span.place, "cyan"))
        yield Text(f"  {cause.rule} {cause.effect}")
    elif what_if.unlike_at_start:
        yield Text.assemble(("Responsible: ", "bold"), "the values that differ from the start.")


def _gist(events: Events, with_said: bool) -> Text:
    if isinstance(events, Refused | Failed):
        reasons = " ".join(diagnostic.title for diagnostic in events.error.diagnostics)
        return Text.assemble(("refused: ", "red"), reasons)
    if with_said and events.said:
        return Text(" ".join(events.said))
    lines = change_lines(events.changes) or change_lines(events.changes, everything=True)
    return Text("; ").join(line[2:] for line in lines) or Text("nothing changes", "dim")


def _later(step: Comparison) -> Iterator[Text]:
    said_differs = list(step.was.said) != list(step.now.said)
    yield echo(step.was.text, step.number)
    yield Text.assemble(("  was  ", "dim"), _gist(step.was, said_differs))
    yield Text.assemble(("  now  ", "dim"), _gist(step.now, said_differs))


def _shown_state(session: Session) -> dict[str | None, dict[str, str]]:
    """The battle's own fields are under None."""
    status = status_of(session)
    pieces = {piece.name: piece.fields for side in status.sides for piece in side.pieces}
    return {
        owner: {name: brief(value) for name, value in fields.items()}
        for owner, fields in ((None, status.battle), *pieces.items())
    }


def _endings(what_if: WhatIf, rules: str) -> Iterator[RenderableType]:
    """Side by side, a row for each field that differs."""
    sessions = what_if.original, what_if.session
    was, now = map(_shown_state, sessions)
    table, alike = grid("The ending", "", "as it was", f"with {rules}"), []
    for piece in was | now:
        if piece not in was or piece not in now:
            table.add_row(
                Text(f"  {piece}"), "", *("there" if piece in it else "absent" for it in (was, now))
            )
            continue
        old, new = was[piece], now[piece]
        names = [name for name in old | new if old.get(name) != new.get(name)]
        for n, name in enumerate(names):
            cells = Text(old.get(name, "")), Text(new.get(name, ""), "yellow")
            table.add_row(Text("" if n else f"  {piece or 'battle'}"), Text(name), *cells)
        if piece and not names:
            alike.append(piece)
    table.add_row(
        Text("  outcome", "bold"), "", *(Text(it.outcome or "undecided") for it in sessions)
    )
    yield table
    if alike:
        yield Text(f"  The same in both: {', '.join(alike)}.", "dim")


def what_if_view(what_if: WhatIf) -> Iterator[RenderableType]:
    rules = " and ".join(PurePath(it).stem for it in what_if.rules)
    yield Text(f"{what_if.original.scenario.title}: what if, with {rules}?", "bold")
    yield from _start(what_if)
    if what_if.first:
        yield ""
        yield from _departure(what_if, what_if.first)
    else:
        yield Text(f"No command of the {len(what_if.steps)} turns out differently.")
    if later := [step for step in what_if.steps if step.differs and step is not what_if.first]:
        yield Text("\nAfter that:", "bold")
        yield from (line for step in later for line in _later(step))
    yield ""
    yield from _endings(what_if, rules)
