"""A recorded battle beside the same commands under other rules."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import PurePath

from rich.console import RenderableType
from rich.text import Text

from .bare_table import grid
from .result import account_view, change_lines, echo, outcome_line, result_view
from pennon.interpreter.api.play import account
from pennon.interpreter.api.play.live_battle import Session
from pennon.interpreter.api.play.replaying import Comparison, WhatIf
from pennon.interpreter.api.play.status import status_of
from pennon.interpreter.api.roles import Role
from pennon.interpreter.battle.explain.differences import differences
from pennon.interpreter.battle.session.history import PlayedCommand
from pennon.interpreter.battle.session.results import Events, Failed, Refused, Result
from pennon.interpreter.values.plain import brief

_MOST_LISTED = 8


def _unlike_lines(step: Comparison, events: Events) -> list[Text]:
    """The changes that set the two apart, whether or not the rules show those fields."""
    changes = (
        replace(it, fields={n: v for n, v in it.fields.items() if (it.owner, n) in step.unlike})
        for it in events.changes
        if any(owner == it.owner for owner, _ in step.unlike)
    )
    return change_lines([*changes], everything=True)


def _in_full(step: Comparison, events: PlayedCommand | Result) -> list[Text]:
    if isinstance(events, Refused | Failed):
        return [*result_view(events)]
    said_alike = [*step.was.said] == [*step.now.said]
    lines = [*account_view(account.of_events(events, every_change=said_alike))]
    return [*lines, *_ending(step, events.outcome)] or [Text("Nothing changed.", Role.ASIDE)]


def _ending(step: Comparison, outcome: str | None) -> list[Text]:
    return [outcome_line(outcome)] if outcome and step.was.outcome != step.now.outcome else []


def _both(step: Comparison) -> Iterator[Text]:
    for heading, events in (("as it was:", step.was), ("now:", step.now)):
        yield Text(f"  {heading}", Role.HEADING)
        yield from (Text("    ") + line for line in _in_full(step, events))


def _start(what_if: WhatIf) -> Iterator[Text]:
    fields = what_if.unlike_at_start.items()
    unlike = [it for (who, name), both in fields for it in differences(f"{who.name}.{name}", *both)]
    if unlike:
        yield Text("From the start:")
    for path, old, new in unlike[:_MOST_LISTED]:
        yield Text(f"  {path} is {new}, not {old}")
    if len(unlike) > _MOST_LISTED:
        yield Text(f"  and {len(unlike) - _MOST_LISTED} more", Role.ASIDE)


def _departure(what_if: WhatIf, first: Comparison) -> Iterator[Text]:
    yield Text(f"It first turns out differently at command {first.number}:", Role.WARNING_LABEL)
    yield echo(first.was.text, first.number)
    yield from _both(first)
    if cause := what_if.cause:
        yield Text.assemble(
            ("The rule responsible: ", Role.HEADING), (cause.span.place, Role.PLACE)
        )
        yield Text(f"  {cause.rule} {cause.effect}")
    elif what_if.unlike_at_start:
        yield Text.assemble(
            ("Responsible: ", Role.HEADING), "the values that differ from the start."
        )


def _gist(step: Comparison, events: PlayedCommand | Result) -> list[Text]:
    if isinstance(events, Refused | Failed):
        return [
            Text.assemble(("refused: ", Role.ERROR), it.title) for it in events.error.diagnostics
        ]
    if events.said and [*step.was.said] != [*step.now.said]:
        return [*map(Text, events.said)]
    lines = [line[2:] for line in _unlike_lines(step, events)] + _ending(step, events.outcome)
    return lines or [Text("no such change", Role.ASIDE)]


def _later(step: Comparison) -> Iterator[Text]:
    yield echo(step.was.text, step.number)
    for heading, events in (("was", step.was), ("now", step.now)):
        for at, line in enumerate(_gist(step, events)):
            yield Text.assemble((f"  {'' if at else heading:5}", Role.ASIDE), line)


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
            words = ("there" if piece in it else "not there" for it in (was, now))
            table.add_row(Text(f"  {piece}"), "", *words)
            continue
        old, new = was[piece], now[piece]
        names = [name for name in old | new if old.get(name) != new.get(name)]
        for n, name in enumerate(names):
            cells = Text(old.get(name, "")), Text(new.get(name, ""), Role.CHANGED)
            table.add_row(Text("" if n else f"  {piece or 'battle'}"), Text(name), *cells)
        if piece and not names:
            alike.append(piece)
    table.add_row(
        Text("  outcome", Role.HEADING), "", *(Text(it.outcome or "undecided") for it in sessions)
    )
    yield table
    if alike:
        yield Text(f"  The same in both: {', '.join(alike)}.", Role.ASIDE)


def what_if_view(what_if: WhatIf) -> Iterator[RenderableType]:
    rules = " and ".join(PurePath(it).stem for it in what_if.rules)
    yield Text(f"{what_if.original.scenario.title}: what if, with {rules}?", Role.HEADING)
    yield from _start(what_if)
    if what_if.first:
        yield ""
        yield from _departure(what_if, what_if.first)
    else:
        yield Text(f"No command of the {len(what_if.steps)} turns out differently.")
    if later := [step for step in what_if.steps if step.differs and step is not what_if.first]:
        yield Text("\nAfter that:", Role.HEADING)
        yield from (line for step in later for line in _later(step))
    if refused := sum(isinstance(step.now, Refused | Failed) for step in what_if.steps):
        count = f"{refused:,} of the {len(what_if.steps):,} commands"
        yield Text(f"\nThese rules refuse {count}, so this ending lacks those.", Role.WARNING)
    yield ""
    yield from _endings(what_if, rules)
