"""The one table of built-in commands. Dispatch, help and completion all read it."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from rich.console import RenderableType
from rich.text import Text

from ...grammar.command import Item, words_of
from ...grammar.diagnostics import problem
from ...grammar.source import Span
from ...grammar.text import shown_path
from ...interpreter.loading.library import system_path
from ...interpreter.loading.reading import matching, pick
from ...interpreter.play.arguments import Reader
from ...interpreter.play.explain import explain_command, explain_field
from ...interpreter.play.orders import Orders, spelt, usage
from ...interpreter.records.export import export
from ...interpreter.values.dice import read_dice
from ..files import write_new
from ..views import rules, status

if TYPE_CHECKING:
    from .table import Table

Shown = Iterator[RenderableType]


@dataclass(frozen=True)
class Command:
    """The battle itself obeys one with no `handler`. `takes` says what to complete after it.

    One that `looks` leaves the battle alone, and so works while stepping through a replay.
    """

    name: str
    arguments: str
    description: str
    handler: Callable[[Table, Span], Shown] | None = None
    takes: tuple[str, ...] = ()
    looks: bool = False


def _items(rest: Span) -> list[Item]:
    return [word.whole for word in words_of(rest.source, rest.start)]


def _one(rest: Span, wanted: str) -> Item:
    """Everything after the verb as one name, spaces and all."""
    if not (items := _items(rest)):
        raise problem(f"this needs {wanted}", rest)
    return items[0] if len(items) == 1 else Item(" ".join(item.text for item in items), rest)


def _status(table: Table, rest: Span) -> Shown:
    return _show(table, rest) if rest.text else status.status_view(table.session)


def _show(table: Table, rest: Span) -> Shown:
    machine = table.session.machine
    return status.piece_view(machine, Reader(machine).anyone(_one(rest, "a piece")))


def _options(table: Table, rest: Span) -> Shown:
    return status.options_view(table.session.machine)


def _log(table: Table, rest: Span) -> Shown:
    if rest.text and not re.fullmatch("[0-9]{1,9}", rest.text):
        raise problem("`log` takes a number of commands, or nothing", rest)
    return status.log_view(table.session.moves, int(rest.text or len(table.session.moves)))


def _rules(table: Table, rest: Span) -> Shown:
    program = table.session.program
    return (
        rules.rule_text(program, _one(rest, "a name").text)
        if rest.text
        else rules.rules_overview(program)
    )


def _why(table: Table, rest: Span) -> Shown:
    session = table.session
    if re.fullmatch("[0-9]{1,9}", rest.text):
        if int(rest.text) >= len(session.moves):
            raise problem(f"there is no command {rest.text}", rest, "`log` gives the numbers")
        reasons = explain_command(session.moves[int(rest.text)].log)
    elif rest.text:
        reasons = [
            explain_field(session.moves, *Reader(session.machine).field(_one(rest, "a field")))
        ]
    else:
        reasons = explain_command(
            session.last.log, fields=not session.last.text and not session.last.error
        )
    if not reasons:
        yield Text(
            f"No rule ran for `{session.last.typed}`."
            if session.last.typed
            else "Nothing has happened yet."
        )
    yield from rules.reasons_view(reasons)


def _help(table: Table, rest: Span) -> Shown:
    program = table.session.program
    if rest.text:
        actions = {} if rest.text.startswith("/") else program.actions
        name = pick(rest.text.lstrip("/"), dict.fromkeys([*actions, *COMMANDS]), "command", rest)
        if name in actions:
            yield from rules.action_help(actions[name])
        else:
            yield from (
                Text(f"{name} {COMMANDS[name].arguments}", "bold"),
                Text(COMMANDS[name].description),
            )
        return
    lists = status.grid("", "")
    lists.columns[0].max_width = 33
    lists.add_row(Text(program.stack[0].title, "bold"))
    for action in program.actions.values():
        lists.add_row(
            Text(f"  {usage(action)}"), Text(rules.first_sentence(action.description), "dim")
        )
    lists.add_row(Text("Any game", "bold"))
    for command in COMMANDS.values():
        lists.add_row(
            Text(f"  {spelt(command.name, program)} {command.arguments}"),
            Text(rules.first_sentence(command.description), "dim"),
        )
    yield lists
    yield Text("Real dice go last: `... rolled 15 3+5 damage=6 ?`. `a,b,c` repeats an action.")
    yield Text("Names may be shortened. `help COMMAND` says more.")


def _dice(table: Table, rest: Span) -> Shown:
    items, asker = _items(rest), table.asker
    if items:
        asks = pick(items[0].text, ("ask", "auto"), "way of rolling called", items[0].span) == "ask"
        if len(items) > 1 + asks:
            raise problem("this is `dice auto`, `dice ask`, or `dice ask SIDE`", rest)
        machine = table.session.machine
        asker.side = (
            Reader(machine).piece(items[1], machine.program.side).name if items[1:] else None
        )
        asker.on = asks
    whose = f" in commands for {asker.side}" if asker.side else ""
    yield Text(
        f"Pennon asks for each roll{whose}. Enter leaves one to Pennon; Ctrl-C cancels the command."
        if asker.on
        else "Pennon rolls the dice."
    )


def _odds(table: Table, rest: Span) -> Shown:
    # Odds and simulation are imported when asked for, to keep the first prompt quick.
    from ...interpreter.study.odds import odds
    from ...interpreter.study.position import present_of
    from ..views.odds import odds_view

    session = table.session
    command, *asked = re.split(
        r"(?:^| )--of " if "--of " in rest.text else r'(?:^| )of (?=(?:[^"]*"[^"]*")*[^"]*$)',
        rest.text,
        maxsplit=1,
    )
    question, verb = next(iter(asked), None), command.partition(" ")[0]
    if (
        question is None
        and verb
        and not matching(verb.lstrip("/"), [*session.program.actions, *Orders.BUILT_IN])
    ):
        if verb == "roll" or verb[0].isdigit() or read_dice(verb):
            command, question = "", "roll " * (verb != "roll") + command
    result = odds(present_of(session), session.scenario, command, question, session.seed)
    return odds_view(result, question, session.program)


def _simulate(table: Table, rest: Span) -> Shown:
    from ...interpreter.study.position import present_of
    from ..studies import simulated
    from ..views.simulation import simulation_view

    found = re.fullmatch(r"(?:-n +)?([1-9][0-9]{0,9})? *(?:(?:--)?seed +([0-9]{1,18}))?", rest.text)
    if not found:
        raise problem("this is `simulate [BATTLES] [seed N]`", rest)
    recorder = table.session.recorder
    name = str(recorder.path) if recorder else "THIS.battle"
    seed = int(found[2]) if found[2] else table.session.seed
    (result,) = simulated(
        [present_of(table.session)], [[name]], int(found[1] or 2000), seed, None, table.screen
    )
    return simulation_view(result)


def _export(table: Table, rest: Span) -> Shown:
    name = _one(rest, "a file name").text
    path = system_path(name if name.lower().endswith((".yaml", ".yml")) else f"{name}.yaml")
    text, count = export(table.session, path.parent)
    write_new(path, text)
    yield Text(f"Wrote {count} surviving piece{'s' * (count != 1)} to {shown_path(path)}.")


def _quit(table: Table, rest: Span) -> Shown:
    table.finished = True
    return iter(())


COMMANDS = {
    command.name: command
    for command in (
        Command("status", "", "The battle at a glance.", _status, looks=True),
        Command(
            "show",
            "PIECE",
            "Every field of a piece, a side or the battle.",
            _show,
            ("anyone",),
            True,
        ),
        Command("options", "", "Who can still do what.", _options, looks=True),
        Command(
            "why",
            "[PIECE.FIELD | N]",
            "Explain the last command, a value, or command N of the log.",
            _why,
            ("field",),
            True,
        ),
        Command("undo", "[N]", "Take back the last command. Given again, it rolls the same dice."),
        Command("redo", "[N]", "Put back what was undone."),
        Command(
            "amend",
            "N COMMAND",
            "Correct command N of the log. The later ones are run again with their dice.",
            takes=("number", "command"),
        ),
        Command(
            "set",
            "PIECE.FIELD VALUE [quietly]",
            "Change a stored field. With `quietly`, no trigger fires.",
            takes=("field", "value", "quietly"),
        ),
        Command(
            "force", "COMMAND", "Do an action whatever the constraints say.", takes=("command",)
        ),
        Command(
            "add",
            "NAME SIDE FIELD=VALUE...",
            "Bring in reinforcements. Give fields as in a scenario, `like` and `kind` too.",
            takes=("name", "side", "settings"),
        ),
        Command("remove", "PIECE", "Take a piece out of the battle.", takes=("piece",)),
        Command("note", "TEXT", "Write something in the record."),
        Command("log", "[N]", "The commands that stand, numbered.", _log, looks=True),
        Command(
            "auto",
            "[SIDE | to end]",
            "Play a round of the game's tactic, one side's part of it, or the whole battle.",
            takes=("auto",),
        ),
        Command(
            "dice",
            "[auto | ask [SIDE]]",
            "Choose who rolls: Pennon, or the table.",
            _dice,
            ("dice", "side"),
        ),
        Command("roll", "DICE", "Roll some dice that change nothing.", looks=True),
        Command(
            "eval",
            "FORMULA",
            "Work out a formula, with pieces by name.",
            takes=("formula",),
            looks=True,
        ),
        Command(
            "odds",
            "COMMAND [of FORMULA]",
            "The exact chances of what a command would do. `odds 2d6` works too.",
            _odds,
            ("command",),
            True,
        ),
        Command(
            "simulate",
            "[BATTLES] [seed N]",
            "Play the battle out from here, many times.",
            _simulate,
            looks=True,
        ),
        Command(
            "rules", "[NAME]", "The rules in force, or the text of one.", _rules, ("rule",), True
        ),
        Command("reload", "", "Read the rule files again, after editing them."),
        Command("use", "RULES", "Switch a house rule on.", takes=("house rule",)),
        Command("unuse", "RULES", "Switch a house rule off.", takes=("layer",)),
        Command("export", "FILE.yaml", "Write the survivors as a scenario.", _export, looks=True),
        Command(
            "help", "[COMMAND]", "This list, or more about one command.", _help, ("verb",), True
        ),
        Command("quit", "", "Stop. A recorded battle is already saved.", _quit, looks=True),
    )
}
