"""What the `pennon` command accepts. A wrong call exits with status 2."""

import argparse
from collections.abc import Callable
from typing import Any, NoReturn

from pennon.grammar import counts
from pennon.grammar.counts import WholeNumber
from pennon.grammar.diagnostics import suggest
from pennon.grammar.text import printable

VERSION = "0.2.0"  # As in `pyproject.toml`.
_SEARCHED_BATTLES = 100


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        """argparse quotes what was typed, which may hold escape codes."""
        super().error(printable(message))


def _typed(read: Callable[[str], float]) -> Callable[[str], float]:
    """argparse would put its own words in place of a `ValueError`'s."""

    def checked(text: str) -> float:
        try:
            return read(text)
        except ValueError as error:
            raise argparse.ArgumentTypeError(str(error)) from None

    return checked


def _number(
    parser: _Parser, flag: str, text: str, allowed: WholeNumber = counts.COUNT, **more: Any
) -> None:
    parser.add_argument(flag, type=_typed(allowed.read), help=text, **{"metavar": "N", **more})


def _switch(parser: _Parser, flag: str, text: str) -> None:
    parser.add_argument(flag, action="store_true", help=text)


def _rules(parser: _Parser) -> None:
    text = "a house rule to stack on top, or a game to use instead; repeatable"
    parser.add_argument("--rules", action="append", default=[], metavar="X", help=text)


def _seed(parser: _Parser) -> None:
    _number(parser, "--seed", "the same seed gives the same dice", counts.SEED)


def _jobs(parser: _Parser) -> None:
    _number(parser, "--jobs", "processes to use (default: all cores)")
    text = "what fights the battles; both give the same results (default: native, where it runs)"
    parser.add_argument("--engine", choices=("native", "python"), help=text)


def _search(parser: _Parser) -> None:
    text = "these sides look ahead; it is slow, so -n is 100 unless you give it"
    parser.add_argument("--search", metavar="SIDE[,SIDE]", help=text)
    _number(
        parser, "--think", "play-outs for each of their decisions (default: a tenth of a second's)"
    )


def _json(parser: _Parser) -> None:
    _switch(parser, "--json", "print JSON, and nothing else")


def _side(parser: _Parser) -> None:
    parser.add_argument("--side", metavar="SIDE", help="only what this side may know")


def _output(parser: _Parser, text: str = "a .md or .html file (default: print Markdown)") -> None:
    parser.add_argument("-o", "--output", metavar="FILE", help=text)
    _switch(parser, "--force", "replace the file if it exists")


def _battles(parser: _Parser, default: int) -> None:
    _number(parser, "-n", f"battles (default: {default:,})", dest="battles")
    parser.set_defaults(usual_battles=default)


class _Commands:
    def __init__(self, parser: _Parser) -> None:
        self.group = parser.add_subparsers(dest="command", metavar="COMMAND")

    def add(self, place: str, summary: str, *shared: Callable[[_Parser], None]) -> _Parser:
        """`place` is `MODULE.NAME`: the command `NAME` is run by that module's `run_NAME`."""
        module, name = place.split(".")
        parser = self.group.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        parser.set_defaults(command=name, module=f".{module}")
        for add_option in shared:
            add_option(parser)
        return parser


def _add_playing(commands: _Commands) -> None:
    play = commands.add("play.play", "fight a battle at a prompt", _rules, _seed, _json)
    text = "a scenario, or a .battle file to carry on (default: lord-baba)"
    play.add_argument("scenario", nargs="?", metavar="SCENARIO", help=text)
    _switch(play, "--resume", "carry on the latest battle")
    play.add_argument("--dice", choices=("auto", "ask"), help="`ask` asks for each roll")
    play.add_argument("--record", metavar="FILE", help="the new file to record the battle in")

    summary = "run a recorded battle again, or ask what if"
    replay = commands.add("replay.replay", summary, _rules, _json)
    replay.add_argument("battle", metavar="FILE")
    _switch(replay, "--step", "walk through it a command at a time")

    check = commands.add("check.check", "check rule files and scenarios, and run examples", _rules)
    check.add_argument("files", nargs="+", metavar="FILE")


def _add_studying(commands: _Commands) -> None:
    start, common = "a scenario, or a .battle file as it ends", (_rules, _seed, _jobs, _json)
    summary = "the exact chances of what a command does"
    odds = commands.add("study.odds", summary, _rules, _seed, _json)
    odds.add_argument("scenario", metavar="SCENARIO", help=start)
    odds.add_argument("order", nargs="?", default="", metavar="COMMAND")
    odds.add_argument("--of", metavar="EXPR", help="a formula to give the distribution of")

    simulate = commands.add("study.simulate", "play a scenario out many times", *common, _search)
    simulate.add_argument("scenario", metavar="SCENARIO", help=start)
    simulate.add_argument("--of", metavar="EXPR", help="a formula to work out as each battle ends")
    _number(simulate, "--rounds", "stop each after N rounds", counts.ROUNDS)
    _switch(simulate, "--csv", "print CSV")
    text = "fight only battle N of the seed, and tell it"
    _number(simulate, "--battle", text, WholeNumber(1, 2**40))
    simulate.add_argument("--record", metavar="FILE", help="save that battle as a transcript")
    _battles(simulate, 10_000)

    summary = "a scenario beside house rules, or other scenarios"
    compare = commands.add("study.compare", summary, *common, _search)
    compare.add_argument("scenario", metavar="SCENARIO")
    text = "a house rule or a scenario, or several joined by commas (default: each --rules)"
    compare.add_argument("variants", nargs="*", metavar="VARIANT", help=text)
    _battles(compare, 10_000)

    optimize = commands.add("study.optimize", "find the best way to divide a force", *common)
    optimize.add_argument("scenario", metavar="SCENARIO")
    optimize.add_argument("pieces", metavar="PIECE[,PIECE]", help="the pieces to pool")
    text = "at most this many units (default: 4)"
    _number(optimize, "--max-units", text, WholeNumber(1, 100), default=4, metavar="K")
    text = "the field to divide (default: count)"
    optimize.add_argument("--by", default="count", metavar="FIELD", help=text)
    text = "the most battles to spend (default: 150,000, or fewer if they are slow)"
    _number(optimize, "-n", text, dest="battles")

    summary = "find the value of a number that makes a fight fair"
    balance = commands.add("study.balance", summary, *common, _search)
    balance.add_argument("scenario", metavar="SCENARIO")
    balance.add_argument(
        "field",
        metavar="PIECE.FIELD",
        help="a stored number: orcs.count, orcs,ogres.count or horde.count",
    )
    balance.add_argument("--side", metavar="SIDE", help="whose wins count (default: the piece's)")
    text, share = "how often that side should win (default: 50)", _typed(counts.share_from)
    balance.add_argument("--to", type=share, default=0.5, metavar="PERCENT", help=text)
    text = "battles behind the answer (default: 20,000, or fewer if they are slow)"
    _number(balance, "-n", text, dest="battles")


def _add_writing(commands: _Commands) -> None:
    summary = "print the rules in force for the players"
    rulebook = commands.add("pages.rulebook", summary, _rules, _output)
    rulebook.add_argument("game", metavar="RULES", help="a game, a house rule or a scenario")
    _switch(rulebook, "--brief", "a crib sheet of one page")

    summary = "print a card for each piece, to tick"
    cards = commands.add("pages.cards", summary, _rules, _seed, _output, _side)
    cards.add_argument("scenario", metavar="SCENARIO", help="or a .battle file, as it stands")

    summary = "tell the story of a recorded battle"
    report = commands.add("pages.report", summary, _rules, _output, _side)
    _switch(report, "--brief", "one page, for the players")
    report.add_argument("battle", metavar="BATTLE")

    new = commands.add("starters.new", "start a file of your own")
    text = "house-rule, scenario or game; or the name of anything that ships, to copy it"
    new.add_argument("what", metavar="WHAT", help=text)
    new.add_argument("file", nargs="?", metavar="FILE", help="the file to make")

    tidy = commands.add("formatting.format", "lay rule files out in the standard way")
    tidy.add_argument("files", nargs="+", metavar="FILE")
    _switch(tidy, "--check", "change nothing, and fail if a file needs formatting")

    commands.add("starters.list", "show what ships with Pennon")
    lsp = commands.add("lsp.lsp", "serve an editor, as a language server")
    _switch(lsp, "--stdio", "use stdin and stdout, as it always does")

    summary = "make a troop file from a list of monsters"
    importer = commands.add("importing.import", summary, _rules, _json)
    importer.add_argument("file", metavar="FILE_OR_FOLDER")
    text = "a reader that ships, or your own (default: the one that fits)"
    importer.add_argument("--as", dest="reader", metavar="READER", help=text)
    _output(importer, "a .yaml file (default: print it)")


def _read_in_any_order(parser: _Parser, words: list[str]) -> argparse.Namespace:
    """Before Python 3.13, the usual way stops at an option between two plain arguments.

    It is still tried first, because the intermixed way loses a `--`.
    """
    options, left_over = parser.parse_known_args(words)
    return parser.parse_intermixed_args(words) if left_over else options


def _refuse_clashes(parser: _Parser, options: argparse.Namespace) -> None:
    given = {name for name, value in vars(options).items() if value}
    for other in ("csv", "step"):
        if {"json", other} <= given:
            parser.error(f"choose --json or --{other}")
    for one in ("battle", "record"):
        for many in ("of", "rounds", "search", "csv", "battles"):
            if {one, many} <= given:
                flag = "-n" if many == "battles" else f"--{many}"
                parser.error(f"--{one} is for one whole battle, so it cannot go with {flag}")
    if "think" in given and "search" not in given:
        parser.error("--think is for the sides that --search names")
    if vars(options).get("search") == "":
        parser.error("--search needs a side")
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
    _add_writing(commands)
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
    if vars(options).get("battles", 0) is None:
        searches = vars(options).get("search")
        options.battles = _SEARCHED_BATTLES if searches else vars(options).get("usual_battles")
    return options
