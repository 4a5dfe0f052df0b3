"""The built-in commands that are not part of the record. Each gives what is to be shown."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from rich.console import RenderableType
from rich.text import Text

from ...grammar.command import Item, words_of
from ...grammar.diagnostics import Code, plural, problem
from ...grammar.matching import matching, pick
from ...grammar.source import Span
from ...grammar.text import shown_path
from ...interpreter.commands.arguments import Reader
from ...interpreter.commands.orders import Orders
from ...interpreter.explain.reasons import explain_command, explain_field
from ...interpreter.host.user_files import write_new
from ...interpreter.scenarios.export import export
from ...interpreter.sources.library import system_path
from ...interpreter.values.dice import read_dice
from ..views import rules, status
from ..views.why import Reasons

if TYPE_CHECKING:
    from .loop import Table

Shown = Iterator[RenderableType]


def _items(rest: Span) -> list[Item]:
    return [word.whole for word in words_of(rest.source, rest.start)]


def _one(rest: Span, wanted: str) -> Item:
    """Everything after the verb as one name, spaces and all."""
    if not (items := _items(rest)):
        raise problem(Code.MISSING, f"this needs {wanted}", rest)
    return items[0] if len(items) == 1 else Item(" ".join(item.text for item in items), rest)


def do_status(table: Table, rest: Span) -> Shown:
    return do_show(table, rest) if rest.text else status.status_view(table.session)


def do_show(table: Table, rest: Span) -> Shown:
    machine = table.session.machine
    return status.piece_view(
        machine, Reader(machine, table.session.scenario).anyone(_one(rest, "a piece"))
    )


def do_options(table: Table, rest: Span) -> Shown:
    machine = table.session.machine
    only = (
        Reader(machine, table.session.scenario).anyone(_one(rest, "a piece")) if rest.text else None
    )
    return status.options_view(machine, None if only is machine.battle else only)


def do_log(table: Table, rest: Span) -> Shown:
    if rest.text and not re.fullmatch("[0-9]{1,9}", rest.text):
        raise problem(Code.USAGE, "`log` takes a number of commands, or nothing", rest)
    return status.log_view(table.session.moves, int(rest.text or len(table.session.moves)))


def do_rules(table: Table, rest: Span) -> Shown:
    program = table.session.program
    return (
        rules.rule_text(program, _one(rest, "a name").text)
        if rest.text
        else rules.rules_overview(program)
    )


def do_why(table: Table, rest: Span) -> Shown:
    session = table.session
    if re.fullmatch("[0-9]{1,9}", rest.text):
        if int(rest.text) >= len(session.moves):
            raise problem(
                Code.UNKNOWN_NAME,
                f"there is no command {rest.text}",
                rest,
                "`log` gives the numbers",
            )
        move = session.moves[int(rest.text)]
        command, reasons = move.text, explain_command(move.log, move.machine.program)
    elif rest.text:
        piece, name = Reader(session.machine, session.scenario).field(_one(rest, "a field"))
        yield Reasons([explain_field(session.moves, piece, name)])
        return
    else:
        last = session.last
        command = last.text or last.typed
        is_formula = bool(last.typed and not last.text and not last.error)
        reasons = explain_command(last.log, session.program, fields=is_formula)
    if reasons:
        yield Text(f"Behind `{command}`:" if command else "Behind the opening:", "dim")
        yield Reasons(reasons)
    else:
        yield Text(f"No rule ran for `{command}`." if command else "Nothing has happened yet.")


def do_dice(table: Table, rest: Span) -> Shown:
    items, asker = _items(rest), table.asker
    if items:
        asks = pick(items[0].text, ("ask", "auto"), "way of rolling called", items[0].span) == "ask"
        if len(items) > 1 + asks:
            raise problem(Code.USAGE, "this is `dice auto`, `dice ask`, or `dice ask SIDE`", rest)
        machine = table.session.machine
        asker.side = (
            Reader(machine, table.session.scenario).piece(items[1], machine.program.side).name
            if items[1:]
            else None
        )
        asker.on = asks
    if asker.on:
        whose = f" in commands for {asker.side}" if asker.side else ""
        yield Text(f"Pennon asks for each roll{whose}.")
        yield Text("Enter leaves one to Pennon; Ctrl-C cancels the command.", "dim")
    else:
        yield Text("Pennon rolls the dice.")


def _odds_asked(text: str, verbs: list[str]) -> tuple[str, str | None]:
    """Splits `COMMAND of FORMULA`. Dice on their own are a formula."""
    unquoted_of = r'(?:^| )of (?=(?:[^"]*"[^"]*")*[^"]*$)'
    command, *asked = re.split("(?:^| )--of " if "--of " in text else unquoted_of, text, maxsplit=1)
    verb = command.partition(" ")[0]
    if asked or not verb or matching(verb.lstrip("/"), verbs):
        return command, next(iter(asked), None)
    if "(" in verb or "." in verb:
        return "", command
    if verb == "roll" or verb[0].isdigit() or read_dice(verb):
        return "", "roll " * (verb != "roll") + command
    return command, None


def do_odds(table: Table, rest: Span) -> Shown:
    # Odds and simulation are imported when asked for, to keep the first prompt quick.
    from ...interpreter.study.odds import odds
    from ...interpreter.study.position import present_of
    from ..views.odds import odds_view

    session = table.session
    command, question = _odds_asked(rest.text, [*session.program.actions, *Orders.BUILT_IN])
    result = odds(present_of(session), session.scenario, command, question, session.seed)
    return odds_view(result, question, session.program)


def do_simulate(table: Table, rest: Span) -> Shown:
    from ...interpreter.study.position import present_of
    from ..progress import simulated
    from ..views.simulation import simulation_view

    found = re.fullmatch(r"(?:-n +)?([1-9][0-9]{0,9})? *(?:(?:--)?seed +([0-9]{1,18}))?", rest.text)
    if not found:
        raise problem(Code.USAGE, "this is `simulate [BATTLES] [seed N]`", rest)
    recorder = table.session.recorder
    name = str(recorder.path) if recorder else "THIS.battle"
    seed = int(found[2]) if found[2] else table.session.seed
    (result,) = simulated(
        [present_of(table.session)], [[name]], int(found[1] or 2000), seed, None, table.screen
    )
    return simulation_view(result)


def do_export(table: Table, rest: Span) -> Shown:
    name = _one(rest, "a file name").text
    path = system_path(name if name.lower().endswith((".yaml", ".yml")) else f"{name}.yaml")
    exported = export(table.session, path.parent)
    write_new(path, exported.text)
    yield from map(Text, exported.said)
    yield Text(f"Wrote {plural(exported.pieces, 'surviving piece')} to {shown_path(path)}.")
    for layer in table.session.program.stack:
        if not (layer.path and layer.path.exists()):
            yield Text(f"It needs {layer.source.name}, which Pennon cannot find.", "yellow")


def do_quit(table: Table, rest: Span) -> Shown:
    if rest.text:
        raise problem(Code.USAGE, "`quit` takes nothing after it", rest)
    table.finished = True
    return iter(())
