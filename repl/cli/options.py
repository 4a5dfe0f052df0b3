"""What the `pennon` command accepts. A wrong call exits with status 2."""

from __future__ import annotations

import argparse
import re
from collections.abc import Callable
from typing import NoReturn

from ..percentage import share_from
from pennon.grammar import limits
from pennon.grammar.diagnostics import suggest
from pennon.grammar.text import printable

VERSION = "0.2.0"  # As in `pyproject.toml`.


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        """argparse quotes what was typed, which may hold escape codes."""
        super().error(printable(message))


def _whole(least: int, most: int = 10**11) -> Callable[[str], int]:
    def read(text: str) -> int:
        digits = text.replace("_", "")
        if not re.fullmatch("[0-9]{1,29}", digits) or not least <= int(digits) <= most:
            raise argparse.ArgumentTypeError(f"give a whole number from {least} to {most:,}")
        return int(digits)

    return read


def _percentage(text: str) -> float:
    try:
        return share_from(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def _rules(parser: argparse.ArgumentParser) -> None:
    text = "a house rule to stack on top, or a game to use instead; repeatable"
    parser.add_argument("--rules", action="append", default=[], metavar="X", help=text)


def _seed(parser: argparse.ArgumentParser) -> None:
    text = "the same seed gives the same dice"
    parser.add_argument("--seed", type=_whole(0, 2**64), metavar="N", help=text)


def _jobs(parser: argparse.ArgumentParser) -> None:
    text = "processes to use (default: all cores)"
    parser.add_argument("--jobs", type=_whole(1), metavar="N", help=text)
    text = "what fights the battles; both give the same results (default: native, where it runs)"
    parser.add_argument("--engine", choices=("native", "python"), help=text)


def _json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON, and nothing else")


def _output(parser: argparse.ArgumentParser) -> None:
    text = "a .md or .html file (default: print Markdown)"
    parser.add_argument("-o", "--output", metavar="FILE", help=text)
    parser.add_argument("--force", action="store_true", help="replace the file if it exists")


class _Commands:
    def __init__(self, parser: argparse.ArgumentParser) -> None:
        self.group = parser.add_subparsers(dest="command", metavar="COMMAND")

    def add(
        self, name: str, summary: str, *shared: Callable[[argparse.ArgumentParser], None]
    ) -> argparse.ArgumentParser:
        parser = self.group.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        for add_option in shared:
            add_option(parser)
        return parser


def _add_playing(commands: _Commands) -> None:
    play = commands.add("play", "fight a battle at a prompt", _rules, _seed, _json)
    play.add_argument(
        "scenario",
        nargs="?",
        metavar="SCENARIO",
        help="a scenario, or a .battle file to carry on (default: lord-baba)",
    )
    play.add_argument("--resume", action="store_true", help="carry on the latest battle")
    play.add_argument("--dice", choices=("auto", "ask"), help="`ask` asks for each roll")
    play.add_argument("--record", metavar="FILE", help="the new file to record the battle in")

    replay = commands.add("replay", "run a recorded battle again, or ask what if", _rules, _json)
    replay.add_argument("battle", metavar="FILE")
    replay.add_argument("--step", action="store_true", help="walk through it a command at a time")

    check = commands.add("check", "check rule files and scenarios, and run examples", _rules)
    check.add_argument("files", nargs="+", metavar="FILE")


def _add_battles(parser: argparse.ArgumentParser, default: int, meaning: str) -> None:
    text = f"{meaning} (default: {default:,})"
    parser.add_argument(
        "-n", type=_whole(1), default=default, dest="battles", metavar="N", help=text
    )


def _add_studying(commands: _Commands) -> None:
    odds = commands.add("odds", "the exact chances of what a command does", _rules, _seed, _json)
    odds.add_argument(
        "scenario", metavar="SCENARIO", help="a scenario, or a .battle file as it ends"
    )
    odds.add_argument("order", nargs="?", default="", metavar="COMMAND")
    odds.add_argument("--of", metavar="EXPR", help="a formula to give the distribution of")

    common = (_rules, _seed, _jobs, _json)
    simulate = commands.add("simulate", "play a scenario out many times", *common)
    simulate.add_argument(
        "scenario", metavar="SCENARIO", help="a scenario, or a .battle file as it ends"
    )
    simulate.add_argument("--of", metavar="EXPR", help="a formula to work out as each battle ends")
    simulate.add_argument(
        "--rounds", type=_whole(1, limits.ROUNDS), metavar="N", help="stop each after N rounds"
    )
    simulate.add_argument("--csv", action="store_true", help="print CSV")
    simulate.add_argument(
        "--battle",
        type=_whole(1, 2**40),
        metavar="N",
        help="fight only battle N of the seed, and tell it",
    )
    simulate.add_argument("--record", metavar="FILE", help="save that battle as a transcript")

    compare = commands.add("compare", "a scenario beside house rules, or other scenarios", *common)
    compare.add_argument("scenario", metavar="SCENARIO")
    compare.add_argument(
        "variants",
        nargs="*",
        metavar="VARIANT",
        help="a house rule or a scenario, or several joined by commas (default: each --rules)",
    )
    for parser in (simulate, compare):
        _add_battles(parser, 10_000, "battles")
    optimize = commands.add("optimize", "find the best way to divide a force", *common)
    optimize.add_argument("scenario", metavar="SCENARIO")
    optimize.add_argument("pieces", metavar="PIECE[,PIECE]", help="the pieces to pool")
    optimize.add_argument(
        "--max-units",
        type=_whole(1, 100),
        default=4,
        metavar="K",
        help="at most this many units (default: 4)",
    )
    optimize.add_argument(
        "--by", default="count", metavar="FIELD", help="the field to divide (default: count)"
    )
    _add_battles(optimize, 150_000, "the most battles to spend")


def _add_balancing(commands: _Commands) -> None:
    summary = "find the value of a number that makes a fight fair"
    balance = commands.add("balance", summary, _rules, _seed, _jobs, _json)
    balance.add_argument("scenario", metavar="SCENARIO")
    balance.add_argument("field", metavar="PIECE.FIELD", help="a stored number, as in orcs.count")
    balance.add_argument("--side", metavar="SIDE", help="whose wins count (default: the piece's)")
    text = "how often that side should win (default: 50)"
    balance.add_argument("--to", type=_percentage, default=0.5, metavar="PERCENT", help=text)
    text = "battles behind the answer (default: 20,000, or fewer if they are slow)"
    balance.add_argument("-n", type=_whole(1), dest="battles", metavar="N", help=text)


def _add_writing(commands: _Commands) -> None:
    rulebook = commands.add("rulebook", "print the rules in force for the players", _rules, _output)
    rulebook.add_argument("game", metavar="RULES", help="a game, a house rule or a scenario")
    rulebook.add_argument("--brief", action="store_true", help="a crib sheet of one page")
    cards = commands.add("cards", "print a card for each piece, to tick", _rules, _seed, _output)
    cards.add_argument("scenario", metavar="SCENARIO")
    cards.set_defaults(seed=1)
    report = commands.add("report", "tell the story of a recorded battle", _rules, _output)
    report.add_argument("battle", metavar="BATTLE")
    new = commands.add("new", "start a file of your own")
    new.add_argument(
        "what",
        metavar="WHAT",
        help="house-rule, scenario or game; or the name of anything that ships, to copy it",
    )
    new.add_argument("file", nargs="?", metavar="FILE", help="the file to make")
    tidy = commands.add("format", "lay rule files out in the standard way")
    tidy.add_argument("files", nargs="+", metavar="FILE")
    text = "change nothing, and fail if a file needs formatting"
    tidy.add_argument("--check", action="store_true", help=text)
    commands.add("list", "show what ships with Pennon")
    lsp = commands.add("lsp", "serve an editor, as a language server")
    lsp.add_argument("--stdio", action="store_true", help="use stdin and stdout, as it always does")


def _add_importing(commands: _Commands) -> None:
    parser = commands.add("import", "make a troop file from a list of monsters", _rules, _json)
    parser.add_argument("file", metavar="FILE")
    text = "a reader that ships, or your own (default: the one that fits)"
    parser.add_argument("--as", dest="reader", metavar="READER", help=text)
    parser.add_argument("-o", "--output", metavar="FILE", help="a .yaml file (default: print it)")
    parser.add_argument("--force", action="store_true", help="replace the file if it exists")


def _read_in_any_order(parser: argparse.ArgumentParser, words: list[str]) -> argparse.Namespace:
    """Before Python 3.13, the usual way stops at an option between two plain arguments.

    It is still tried first, because the intermixed way loses a `--`.
    """
    options, left_over = parser.parse_known_args(words)
    return parser.parse_intermixed_args(words) if left_over else options


def _refuse_clashes(parser: argparse.ArgumentParser, options: argparse.Namespace) -> None:
    given = {name for name, value in vars(options).items() if value}
    for other in ("csv", "step"):
        if {"json", other} <= given:
            parser.error(f"choose --json or --{other}")
    for one in ("battle", "record"):
        for many in ("of", "rounds"):
            if {one, many} <= given:
                parser.error(f"--{one} is for one whole battle, so it cannot go with --{many}")
    if {"scenario", "resume"} <= given:
        parser.error("choose a scenario or --resume")


def read_options(arguments: list[str]) -> argparse.Namespace:
    parser = _Parser(
        prog="pennon", description="Tabletop mass combat, from rules that you can edit."
    )
    parser.add_argument("--version", action="version", version=f"pennon {VERSION}")
    commands = _Commands(parser)
    _add_playing(commands)
    _add_studying(commands)
    _add_balancing(commands)
    _add_writing(commands)
    _add_importing(commands)
    if not arguments:
        parser.exit(2, parser.format_help() + "\nTry `pennon play`.\n")
    command, *rest = arguments
    if command.startswith("-"):
        parser.parse_args([command])  # For --help and --version, which exit.
        parser.error("the command comes first, as in `pennon play --seed 1`")
    if command not in commands.group.choices:
        parser.error(f"there is no command `{command}`; {suggest(command, commands.group.choices)}")
    own = commands.group.choices[command]
    options = _read_in_any_order(own, rest)
    _refuse_clashes(own, options)
    options.command = command
    return options
