"""A recorded battle beside the same commands under other rules."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from pathlib import PurePath

from rich.console import RenderableType
from rich.text import Text

from ...interpreter.battle.session import Session
from ...interpreter.battle.turn import Turn
from ...interpreter.runtime.fields import readable, shown_fields
from ...interpreter.transcripts.what_if import Step, WhatIf
from ...interpreter.values.plain import brief
from .status import grid
from .turn import change_lines, echo, error_view, turn_view

_MOST_LISTED = 8


def _both(step: Step) -> Iterator[Text]:
    was = Turn("", said=list(step.was.said), changes=step.was.changes, log=step.was.log)
    for heading, turn in (("as it was:", was), ("now:", step.now)):
        yield Text(f"  {heading}", "bold")
        for line in error_view(turn) if turn.error else turn_view(turn):
            yield Text("    ") + line


def _start(what_if: WhatIf) -> Iterator[Text]:
    unlike = list(what_if.unlike_at_start.items())
    if unlike:
        yield Text("From the start:")
    for (owner, name), (old, new) in unlike[:_MOST_LISTED]:
        yield Text(f"  {owner.name}.{name} is {brief(new)}, not {brief(old)}")
    if len(unlike) > _MOST_LISTED:
        yield Text(f"  and {len(unlike) - _MOST_LISTED} more", "dim")


def _departure(what_if: WhatIf, first: Step) -> Iterator[Text]:
    yield Text(f"It first turns out differently at command {first.number}:", "bold yellow")
    yield echo(first.was.text, first.number)
    yield from _both(first)
    if cause := what_if.cause:
        yield Text.assemble(("The rule responsible: ", "bold"), (cause.span.place, "cyan"))
        yield Text(f"  {cause.rule} {cause.effect}")
    elif what_if.unlike_at_start:
        yield Text.assemble(("Responsible: ", "bold"), "the values that differ from the start.")


def _gist(turn: Turn) -> Text:
    if turn.error:
        reasons = " ".join(diagnostic.title for diagnostic in turn.error.diagnostics)
        return Text.assemble(("refused: ", "red"), reasons)
    lines = change_lines(turn.changes) or change_lines(turn.changes, everything=True)
    changes = Text("; ").join(line[2:] for line in lines)
    return Text(" ".join(turn.said)) or changes or Text("nothing changes", "dim")


def _later(step: Step) -> Iterator[Text]:
    was, now = Turn("", said=list(step.was.said), changes=step.was.changes), step.now
    if was.said == now.said:  # Then the difference is in what changed.
        was, now = replace(was, said=[]), replace(now, said=[])
    yield echo(step.was.text, step.number)
    yield Text.assemble(("  was  ", "dim"), _gist(was))
    yield Text.assemble(("  now  ", "dim"), _gist(now))


def _shown_state(session: Session) -> dict[str, dict[str, str]]:
    machine = session.machine
    return {
        piece.name: {
            name: brief(readable(machine, piece, name)) for name in shown_fields(piece.kind)
        }
        for piece in (machine.battle, *machine.pieces)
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
            table.add_row(Text("" if n else f"  {piece}"), Text(name), *cells)
        if not names and piece != what_if.session.machine.battle.name:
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
