"""What a command did: its dice and sums, what it said, and what changed."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from typing import Any, assert_never

from rich.text import Text

from .diagnostics import diagnostic_view
from pennon.grammar.diagnostics import Diagnostic
from pennon.interpreter.api.play import account
from pennon.interpreter.api.play.live_battle import Session, shown_fields
from pennon.interpreter.api.play.queries import LookAnswer
from pennon.interpreter.api.public import result_of
from pennon.interpreter.api.roles import Note, Role
from pennon.interpreter.battle.commands.labels import numbered
from pennon.interpreter.battle.explain.story import LineSort, StoryLine
from pennon.interpreter.battle.session.changes import Change, ChangeSort, state_of
from pennon.interpreter.battle.session.results import Result
from pennon.interpreter.values.plain import Plain, brief


def _shifts(name: str, old: Plain, new: Plain) -> Iterator[Text]:
    """Within a record, just the fields that differ: `bow shots 3 → 2`."""
    if isinstance(old, dict) and isinstance(new, dict) and old.get("name") == new.get("name"):
        for key in (key for key in new if old.get(key) != new[key]):
            yield from _shifts(f"{name} {key}", old.get(key), new[key])
    elif isinstance(old, list) and isinstance(new, list) and _are_same_records(old, new):
        labels = numbered([brief(it) if _name_in(it) else name for it in new])
        for label, was, now in zip(labels, old, new, strict=True):
            yield from _shifts(label, was, now) if was != now else ()
    else:
        yield Text.assemble(f"{name} {brief(old)} → ", (brief(new), Role.STRONG))


def _name_in(value: Plain) -> Plain:
    return value.get("name") if isinstance(value, dict) else None


def _are_same_records(old: list[Plain], new: list[Plain]) -> bool:
    return has_records(new) and [*map(_name_in, old)] == [*map(_name_in, new)]


def has_records(value: Plain) -> bool:
    return any(map(has_records, value)) if isinstance(value, list) else isinstance(value, dict)


def _change_parts(change: Change, everything: bool) -> Iterator[Text]:
    fields, changed = change.fields, change.event is ChangeSort.CHANGED
    names = [name for name in shown_fields(change.kind) if name in fields]
    if changed:
        more = (name for name in fields if everything or any(map(has_records, fields[name])))
        for name in dict.fromkeys([*names, *more]):
            yield from _shifts(name, *fields[name])
    else:
        yield Text("out of the battle" if change.event is ChangeSort.LEFT else "now in the battle")
        for name in (name for name in names if fields[name][1] not in (None, [])):
            yield Text.assemble(f"{name} ", (brief(fields[name][1]), Role.STRONG))
    for name, held, _, left in change.conditions if everything or not changed else ():
        text = name.replace("_", " ") + (
            f" {left}" if left.startswith("until") else f" for {left}" if left else ""
        )
        yield Text(text if held else f"no longer {text}", Role.STRONG)


def change_lines(changes: Sequence[Change], everything: bool) -> list[Text]:
    """Changes to records and to the fields that the rules `show`; or to `everything`.

    Pieces that changed alike share a line.
    """
    alike: dict[str, tuple[list[str], Text]] = {}
    for change in changes:
        if text := Text(", ").join(_change_parts(change, everything)):
            alike.setdefault(text.plain, ([], text))[0].append(change.owner.name)
    return [
        Text.assemble("  ", (", ".join(who), Role.STRONG), ": ", text)
        for who, text in alike.values()
    ]


def account_view(lines: Iterable[account.Line], width: int | None = None) -> Iterator[Text]:
    for line in lines:
        match line:
            case Note():
                yield Text(line.text, line.role)
            case StoryLine(sort=LineSort.SAY):
                yield Text(line.text)
            case StoryLine():
                working = f": {line.working}" if line.text and line.working else line.working
                yield Text.assemble("  ", (line.text, Role.ROLL), (working, Role.ASIDE))
            case account.Changes():
                yield from change_lines(line.changes, line.everything)
            case account.RefusedBy(rule=rule, diagnostic=it):
                place = f", {it.span.place}" if it.span and it.span.source.name else ""
                by = f" ({rule}{place})"
                yield Text.assemble(("refused: ", Role.ERROR_LABEL), it.title, (by, Role.ASIDE))
            case Diagnostic():
                yield diagnostic_view(line, width)
            case _:
                assert_never(line)


def result_view(result: Result) -> Iterator[Text]:
    return account_view(account.of_result(result))


def outcome_line(outcome: str) -> Text:
    return Text(*account.outcome_note(outcome))


def echo(command: str, mark: int | str = "") -> Text:
    return Text.assemble((f"{mark}> ", Role.ASIDE), (command, Role.STRONG))


def result_json(
    result: Result, session: Session, answer: LookAnswer | None = None
) -> dict[str, Any]:
    return {**asdict(result_of(result, answer)), "state": state_of(session.machine)}
