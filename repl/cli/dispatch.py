"""The `pennon` command. It exits 0 on success, 1 on an error, and 2 on a wrong call."""

from __future__ import annotations

import argparse
import contextlib
import gc
import io
import os
import sys
from collections.abc import Callable, Sequence
from importlib import import_module

from ...grammar.diagnostics import PennonError, suggest
from ...grammar.text import as_typed, printable, reason


def _whole(least: int, most: int = 10**11) -> Callable[[str], int]:
    def read(text: str) -> int:
        digits = text.replace("_", "")
        if not (
            digits.isascii()
            and digits.isdigit()
            and len(digits) < 30
            and least <= int(digits) <= most
        ):
            raise argparse.ArgumentTypeError(f"give a whole number from {least} to {most:,}")
        return int(digits)

    return read


class _Commands:
    def __init__(self, parser: argparse.ArgumentParser) -> None:
        self.group = parser.add_subparsers(dest="command", metavar="COMMAND")

    def add(self, name: str, module: str, summary: str, *options: str) -> argparse.ArgumentParser:
        parser = self.group.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        parser.set_defaults(module=module)
        if "rules" in options:
            text = "a house rule to stack on top, or a game to use instead; repeatable"
            parser.add_argument("--rules", action="append", default=[], metavar="X", help=text)
        if "seed" in options:
            parser.add_argument(
                "--seed",
                type=_whole(0, 2**64),
                metavar="N",
                help="the same seed gives the same dice",
            )
        if "jobs" in options:
            parser.add_argument(
                "--jobs", type=_whole(1), metavar="N", help="processes to use (default: all cores)"
            )
        if "json" in options:
            parser.add_argument("--json", action="store_true", help="print JSON, and nothing else")
        if "output" in options:
            parser.add_argument(
                "-o",
                "--output",
                metavar="FILE",
                help="a .md or .html file (default: print Markdown)",
            )
            parser.add_argument(
                "--force", action="store_true", help="replace the file if it exists"
            )
        return parser


def _add_playing(commands: _Commands) -> None:
    play = commands.add("play", "play", "fight a battle at a prompt", "rules", "seed", "json")
    start = play.add_mutually_exclusive_group()
    start.add_argument(
        "scenario",
        nargs="?",
        metavar="SCENARIO",
        help="a scenario, or a .battle file to carry on (default: lord-baba)",
    )
    start.add_argument("--resume", action="store_true", help="carry on the latest battle")
    play.add_argument(
        "--dice", choices=("auto", "ask"), default="auto", help="`ask` asks for each roll"
    )
    play.add_argument("--record", metavar="FILE", help="the new file to record the battle in")

    replay = commands.add(
        "replay", "replay", "run a recorded battle again, or ask what if", "rules", "json"
    )
    replay.add_argument("battle", metavar="FILE")
    replay.add_argument("--step", action="store_true", help="walk through it a command at a time")

    check = commands.add(
        "check", "check", "check rule files and scenarios, and run examples", "rules"
    )
    check.add_argument("files", nargs="+", metavar="FILE")


def _add_battles(parser: argparse.ArgumentParser, default: int, meaning: str) -> None:
    text = f"{meaning} (default: {default:,})"
    parser.add_argument(
        "-n", type=_whole(1), default=default, dest="battles", metavar="N", help=text
    )


def _add_studying(commands: _Commands) -> None:
    odds = commands.add(
        "odds", "study", "the exact chances of what a command does", "rules", "seed", "json"
    )
    odds.add_argument(
        "scenario", metavar="SCENARIO", help="a scenario, or a .battle file as it ends"
    )
    odds.add_argument("order", nargs="?", default="", metavar="COMMAND")
    odds.add_argument("--of", metavar="EXPR", help="a formula to give the distribution of")

    common = ("rules", "seed", "jobs", "json")
    simulate = commands.add("simulate", "study", "play a scenario out many times", *common)
    simulate.add_argument(
        "scenario", metavar="SCENARIO", help="a scenario, or a .battle file as it ends"
    )
    simulate.add_argument("--csv", action="store_true", help="print CSV")
    simulate.add_argument(
        "--battle",
        type=_whole(1, 2**40),
        metavar="N",
        help="fight only battle N of the seed, and tell it",
    )
    simulate.add_argument("--record", metavar="FILE", help="save that battle as a transcript")

    compare = commands.add(
        "compare", "study", "one scenario under several sets of house rules", *common
    )
    compare.add_argument("scenario", metavar="SCENARIO")
    compare.add_argument(
        "variants",
        nargs="*",
        metavar="RULES",
        help="each a house rule, or several joined by commas (default: each --rules)",
    )
    for parser in (simulate, compare):
        _add_battles(parser, 10_000, "battles")
    optimize = commands.add("optimize", "study", "find the best way to divide a force", *common)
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


def _add_writing(commands: _Commands) -> None:
    rulebook = commands.add(
        "rulebook", "pages", "print the rules in force for the players", "rules", "output"
    )
    rulebook.add_argument("game", metavar="RULES")
    report = commands.add(
        "report", "pages", "tell the story of a recorded battle", "rules", "output"
    )
    report.add_argument("battle", metavar="BATTLE")
    new = commands.add("new", "starters", "start a file of your own")
    new.add_argument(
        "what",
        metavar="WHAT",
        help="house-rule, scenario or game; or the name of anything that ships, to copy it",
    )
    new.add_argument("file", nargs="?", metavar="FILE", help="the file to make")
    commands.add("list", "starters", "show what ships with Pennon")


def _parse(arguments: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="pennon", description="Tabletop mass combat, from rules that you can edit."
    )
    commands = _Commands(parser)
    for add in (_add_playing, _add_studying, _add_writing):
        add(commands)
    if not arguments:
        parser.exit(2, parser.format_help() + "\nTry `pennon play`.\n")
    if not arguments[0].startswith("-") and arguments[0] not in commands.group.choices:
        parser.error(
            printable(
                f"there is no command `{arguments[0]}`; "
                + suggest(arguments[0], commands.group.choices)
            )
        )
    if arguments[0].startswith("-"):
        parser.parse_args(arguments[:1])
        parser.error("the command comes first, as in `pennon play --seed 1`")
    own = commands.group.choices[arguments[0]]
    options = (
        own.parse_args(arguments[1:])
        if arguments[0] != "compare"
        else own.parse_intermixed_args(arguments[1:])
    )
    options.command = arguments[0]
    for one, other in (("json", "csv"), ("json", "step")):
        if getattr(options, one, False) and getattr(options, other, False):
            own.error(f"choose --{one} or --{other}")
    return options


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    options = _parse(
        [as_typed(argument) for argument in (sys.argv[1:] if arguments is None else arguments)]
    )
    # Starting up makes many objects and little garbage: collecting it so often costs a tenth.
    gc.set_threshold(20_000)
    screen = import_module("..screen", __package__).Screen()
    module = import_module(f".{options.module}", __package__)
    try:
        status: int = getattr(module, f"run_{options.command}")(options, screen)
        sys.stdout.flush()
    except PennonError as error:
        screen.report(error.diagnostics)
        return 1
    except KeyboardInterrupt:
        return 130
    except OSError as error:
        if not isinstance(error, BrokenPipeError):
            print(f"error: {reason(error)}", file=sys.stderr)
        # Or Python would complain again as it exits, about what could not be flushed.
        with contextlib.suppress(OSError):
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    return status
