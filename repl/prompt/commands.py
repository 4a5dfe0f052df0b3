"""The one table of built-in commands. Dispatch, help and completion all read it."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from textwrap import shorten
from typing import TYPE_CHECKING

from rich.console import RenderableType
from rich.text import Text

from ...grammar.matching import pick
from ...grammar.source import Span
from ...interpreter.commands.orders import spelt, usage
from ..views.rules import action_help, first_sentence
from ..views.status import grid
from . import handlers
from .handlers import Shown

if TYPE_CHECKING:
    from .loop import Table

_WIDEST_USAGE = 33


@dataclass(frozen=True)
class Command:
    """The battle itself obeys one with no `handler`. `takes` says what to complete after it.

    One that `looks` leaves the battle alone, and so works while stepping through a replay.
    The first sentence of its `description` must fit beside its usage in 80 columns.
    """

    name: str
    arguments: str
    description: str
    handler: Callable[[Table, Span], Shown] | None = None
    takes: tuple[str, ...] = ()
    looks: bool = False


_ROLLED = """\
Real dice go last, one value for each roll in the order they occur:
  15        the dice's sum before modifiers, or the number of successes
  3+5       the faces
  LABEL=6   for the next roll with that label
  ?         leave this one to Pennon, as with any left off
`dice ask` has Pennon ask for each roll instead."""


def _listing(groups: dict[str, list[tuple[str, str]]]) -> RenderableType:
    """One line a command, however long its description."""
    table = grid("", "")
    table.expand = True
    left, right = table.columns
    left.max_width, right.ratio, right.no_wrap, right.overflow = _WIDEST_USAGE, 1, True, "ellipsis"
    for heading, commands in groups.items():
        table.add_row(Text(heading, "bold"))
        for form, description in commands:
            short = shorten(form, _WIDEST_USAGE - 2, placeholder=" …")
            table.add_row(Text(f"  {short}"), Text(first_sentence(description), "dim"))
    return table


def _help_on(table: Table, rest: Span) -> Iterable[RenderableType]:
    if rest.text.lower() == "rolled":
        return [Text("COMMAND rolled VALUE...", "bold"), Text(_ROLLED)]
    actions = {} if rest.text.startswith("/") else table.session.program.actions
    name = pick(rest.text.lstrip("/"), dict.fromkeys([*actions, *COMMANDS]), "command", rest)
    if name in actions:
        return action_help(actions[name])
    return [Text(f"{name} {COMMANDS[name].arguments}", "bold"), Text(COMMANDS[name].description)]


def _help(table: Table, rest: Span) -> Shown:
    if rest.text:
        yield from _help_on(table, rest)
        return
    program = table.session.program
    groups = {"Actions": [(usage(it), it.description) for it in program.actions.values()]}
    for heading, commands in _GROUPS.items():
        groups[heading] = [
            (f"{spelt(it.name, program)} {it.arguments}", it.description) for it in commands
        ]
    yield _listing(groups)
    yield Text("Names may be shortened, and `a,b,c` repeats an action for each.")
    yield Text("Real dice go last: `... rolled 15 3+5`; see `help rolled`.")


# fmt: off
_GROUPS = {
    "Looking": (
        Command("status", "", "The battle at a glance.", handlers.do_status, ("anyone",), True),
        Command("show", "PIECE", "Every field of a piece. A side or `battle` will do too.",
                handlers.do_show, ("anyone",), True),
        Command("options", "[PIECE | SIDE]", "Who can still do what.",
                handlers.do_options, ("anyone",), True),
        Command("why", "[PIECE.FIELD | N]",
                "Explain the last command, or a value. A number picks a command of the log.",
                handlers.do_why, ("field",), True),
        Command("log", "[N]", "The commands that stand, numbered. N keeps to the last few.",
                handlers.do_log, looks=True),
        Command("eval", "FORMULA", "Work out a formula. Pieces go by their names.",
                takes=("formula",), looks=True),
        Command("odds", "COMMAND [of FORMULA]",
                "The exact chances of what it would do. `odds 2d6` works too.",
                handlers.do_odds, ("command",), True),
        Command("simulate", "[BATTLES] [seed N]", "Play the battle out from here, many times.",
                handlers.do_simulate, looks=True),
    ),
    "The last word": (
        Command("undo", "[N]", "Take back the last command. Given again, it rolls the same dice."),
        Command("redo", "[N]", "Put back what was undone."),
        Command("amend", "N COMMAND",
                "Correct command N of the log. The later ones are run again with their dice.",
                takes=("number", "command")),
        Command("set", "PIECE.FIELD VALUE [quietly]",
                "Change a stored field. With `quietly`, no trigger fires.",
                takes=("field", "value", "quietly")),
        Command("force", "COMMAND", "Do an action whatever the constraints say.",
                takes=("command",)),
        Command("add", "NAME SIDE FIELD=VALUE...",
                "Bring in reinforcements. Give fields as in a scenario, `like` and `kind` too.",
                takes=("name", "side", "settings")),
        Command("remove", "PIECE", "Take a piece out of the battle.", takes=("piece",)),
        Command("note", "TEXT", "Write something in the record."),
    ),
    "Dice and automatic play": (
        Command("dice", "[auto | ask [SIDE]]",
                "Choose who rolls: Pennon, or the table. "
                "With a side, it asks only in commands whose first piece is on that side.",
                handlers.do_dice, ("dice", "side")),
        Command("roll", "DICE", "Roll some dice that change nothing.", looks=True),
        Command("auto", "[SIDE | to end]",
                "Play a round of the game's tactic. "
                "A side plays only its own part of the round; `to end` finishes the battle.",
                takes=("auto",)),
    ),
    "Rules and files": (
        Command("rules", "[NAME]", "The rules in force, or the text of one.",
                handlers.do_rules, ("rule",), True),
        Command("reload", "", "Read the rule files again, after an edit."),
        Command("use", "RULES", "Switch a house rule on.", takes=("house rule",)),
        Command("unuse", "RULES", "Switch a house rule off.", takes=("layer",)),
        Command("export", "FILE.yaml", "Write the survivors as a scenario.",
                handlers.do_export, looks=True),
        Command("help", "[COMMAND]", "This list, or more about one command.",
                _help, ("verb",), True),
        Command("quit", "", "Stop. A recorded battle is already saved.",
                handlers.do_quit, looks=True),
    ),
}
# fmt: on

COMMANDS = {command.name: command for group in _GROUPS.values() for command in group}
ALIASES = {"?": "help", "exit": "quit"}
