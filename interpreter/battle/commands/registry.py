"""The one table of built-in commands. Reading, printing, help and completion all go by it."""

import re
from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from enum import Enum, auto
from pathlib import PurePath
from typing import NamedTuple, assert_never

from ...compiler.program.declarations import Program, Routine
from ...compiler.program.types import TEXT
from ...values.conditions import Alteration, Modifier
from ..scenarios.value_codec import written
from . import adding, built_ins, plays, types
from .arguments import CommandReader
from .formulas import roll_formula
from .notation import has_dice
from .parts import path_text
from .types import Command, Play, Recorded
from pennon.grammar import diagnostics
from pennon.grammar.command import quoted
from pennon.grammar.diagnostics import Code, Diagnostic, PennonError, listing, problem, suggest
from pennon.grammar.matching import matching
from pennon.grammar.source import Source, Span


class WordSort(Enum):
    """What a word after the verb may be, for completion."""

    ANYONE = auto()
    PIECE = auto()
    SIDE = auto()
    SIDE_OR_END = auto()
    FIELD = auto()
    STORED_FIELD = auto()
    VALUE = auto()
    QUIETLY = auto()
    FORMULA = auto()
    SETTINGS = auto()
    COMMAND = auto()
    VERB = auto()
    DICE_MODE = auto()
    RULE = auto()
    HOUSE_RULE = auto()
    RULES_IN_FORCE = auto()
    CONDITION = auto()
    TO = auto()
    FROM = auto()
    GIFT = auto()
    FREE = auto()


class BuiltIn(NamedTuple):
    """`makes` is the type that `read` gives, and that is printed under this name.

    The first sentence of its `description` must fit beside its usage in 80 columns.
    """

    name: str
    arguments: str
    description: str
    makes: type[Command]
    read: Callable[[Span, CommandReader], Command]
    slots: tuple[WordSort, ...] = ()

    @property
    def looks(self) -> bool:
        """Whether it leaves the battle alone, and so works while stepping through a replay."""
        return issubclass(self.makes, types.Query | types.Evaluate | types.RollDice | types.Quit)


# Commands that hold another


def _read_force(rest: Span, reader: CommandReader) -> types.Act | types.EndPhase:
    if not rest.text:
        raise problem(Code.MISSING, "say what to force", rest, "force ACTION ...")
    others = ("done",) if reader.machine.program.sequence else ()
    action = _read_inner(Source("", rest.text), reader, "force", others)
    assert isinstance(action, types.Act | types.EndPhase)
    return replace(action, forced=True)


_NEW_RULES = "with new rules"


def older_rules(number: int, program: Program) -> str:
    """What to say on amending a command that came before a change of rules."""
    return (
        f"Command {number} goes by the rules as they were then, which have changed since. "
        f"`{command_name('amend', program)} {number} {_NEW_RULES}` plays it, and those after it, "
        "under the rules now in force."
    )


def _read_amend(rest: Span, reader: CommandReader) -> types.Amend:
    now = reader.machine.program
    digits, _, correction = rest.text.partition(" ")
    if (number := built_ins.number_in(digits)) and correction and reader.before:
        with reader.before(number) as machine:
            if machine and correction.lower().split() == _NEW_RULES.split():
                return types.Amend(number, None)
            if machine:
                source, then = Source("", correction.strip()), replace(reader, machine=machine)
                try:
                    return types.Amend(number, read_play(source, then, "amend"))
                except PennonError as error:
                    if machine.program.stack == now.stack:
                        raise
                    advice = Diagnostic(Code.CONTEXT, older_rules(number, now), warning=True)
                    raise PennonError(*error.diagnostics, advice) from None
    title = "`amend` takes the number of a command that stands, and its correction"
    raise problem(Code.USAGE, title, rest, "amend N COMMAND; `log` gives the numbers")


def _read_odds(rest: Span, reader: CommandReader) -> types.Odds:
    """`COMMAND of FORMULA`. Dice on their own are a formula."""
    unquoted_of = r'(?:^| )of (?=(?:[^"]*"[^"]*")*[^"]*$)'
    separator = "(?:^| )--of " if "--of " in rest.text else unquoted_of
    play, *asked = re.split(separator, rest.text, maxsplit=1)
    verb = play.partition(" ")[0]
    if asked or not verb or matching(verb.lstrip("/"), [*reader.machine.program.actions, *PLAYS]):
        return types.Odds(play, asked[0] if asked else None)
    if verb == "roll" or verb[0].isdigit() or has_dice(play):
        return types.Odds("", roll_formula(play))
    return types.Odds("", play) if "(" in verb or "." in verb else types.Odds(play, None)


def _read_advise(rest: Span, reader: CommandReader) -> types.Advise:
    """A piece's or a side's name comes before an action's."""
    if not rest.text:
        return types.Advise()
    machine, verb = reader.machine, rest.text.partition(" ")[0].removeprefix("/")
    names = [it.name for it in (*machine.pieces, *machine.sides)]
    verbs = [*machine.program.actions, *PLAYS]
    is_verb = matching(verb, verbs, True) or (
        matching(verb, verbs) and not matching(rest.text, names)
    )
    if ";" not in rest.text and (matching(rest.text.strip('"'), names, True) or not is_verb):
        return types.Advise(built_ins.read_options(rest, reader).only)
    texts = filter(None, map(str.strip, re.findall(r'(?:"[^"]*"?|[^;"])+', rest.text)))
    return types.Advise(None, tuple(read_play(Source("", it), reader, "advise") for it in texts))


# fmt: off
GROUPS = {
    "Looking": (
        BuiltIn("status", "", "The battle at a glance.",
                types.Status, built_ins.read_status, (WordSort.ANYONE,)),
        BuiltIn("show", "PIECE",
                "Every field of a piece. A side, `battle` or PIECE.FIELD will do too.",
                types.Show, built_ins.read_show, (WordSort.ANYONE,)),
        BuiltIn("options", "[PIECE | SIDE]", "Who can still do what.",
                types.Options, built_ins.read_options, (WordSort.ANYONE,)),
        BuiltIn("map", "[PIECE]",
                "The board, and a piece's moves on it. "
                "`*` marks where it may go now, and `!` whom it may act on.",
                types.ShowMap, built_ins.read_map, (WordSort.PIECE,)),
        BuiltIn("why", "[PIECE.FIELD | N]",
                "Explain the last command, or a value. A number picks a command of the log.",
                types.WhyCommand, built_ins.read_why, (WordSort.FIELD,)),
        BuiltIn("log", "[N]", "The commands that stand, numbered. N keeps to the last few.",
                types.ShowLog, built_ins.read_log),
        BuiltIn("eval", "FORMULA", "Work out a formula. Pieces go by their names.",
                types.Evaluate, built_ins.read_eval, (WordSort.FORMULA,)),
        BuiltIn("odds", "COMMAND [of FORMULA]",
                "The exact chances of what it would do. `odds 2d6` works too.",
                types.Odds, _read_odds, (WordSort.COMMAND,)),
        BuiltIn("simulate", "[BATTLES] [seed N]", "Play the battle out from here, many times.",
                types.Simulate, built_ins.read_simulate),
        BuiltIn("advise", "[PIECE | SIDE]",
                "Rank the moves by the chance of winning. "
                "`advise COMMAND; COMMAND` weighs the ones that you name.",
                types.Advise, _read_advise, (WordSort.ANYONE,)),
    ),
    "Taking turns": (
        BuiltIn("done", "",
                "End this phase. In a loose sequence, it also runs bookkeeping that is due.",
                types.EndPhase, plays.read_done),
        BuiltIn("delay", "[after PIECE]", "Put this turn off until last, or until after another's.",
                types.Delay, plays.read_delay, (WordSort.FREE, WordSort.ANYONE)),
        BuiltIn("computer", "SIDE [easy | hard]",
                "Have the computer play a side. "
                "Join several with commas; `computer off` takes them back.",
                types.Computer, built_ins.read_computer, (WordSort.SIDE,)),
    ),
    "The last word": (
        BuiltIn("undo", "[N]", "Take back the last command. Given again, it rolls the same dice.",
                types.Undo, built_ins.read_undo),
        BuiltIn("redo", "[N]", "Put back what was undone.", types.Redo, built_ins.read_redo),
        BuiltIn("amend", "N COMMAND",
                "Correct command N of the log. The later ones are run again with their dice. "
                f"`amend N {_NEW_RULES}` runs them all under the rules now in force.",
                types.Amend, _read_amend, (WordSort.FREE, WordSort.COMMAND)),
        BuiltIn("set", "PIECE.FIELD VALUE [quietly]",
                "Change a stored field. `+= 2` and `-= 1d6` change a number by any formula. "
                "With `quietly`, no trigger fires.",
                types.SetField, plays.read_set,
                (WordSort.STORED_FIELD, WordSort.VALUE, WordSort.QUIETLY)),
        BuiltIn("force", "COMMAND",
                "Do an action whatever the constraints say. It may be out of turn.",
                types.Act, _read_force, (WordSort.COMMAND,)),
        BuiltIn("add", "NAME SIDE FIELD=VALUE...",
                "Bring in reinforcements. Give fields as in a scenario, `like` and `kind` too.",
                types.AddPiece, adding.read_add, (WordSort.FREE, WordSort.SIDE, WordSort.SETTINGS)),
        BuiltIn("remove", "PIECE", "Take a piece out of the battle.",
                types.RemovePieces, plays.read_remove, (WordSort.PIECE,)),
        BuiltIn("rename", "PIECE NAME", "Give a piece another name.",
                types.RenamePiece, plays.read_rename, (WordSort.PIECE,)),
        BuiltIn("give", "CONDITION to PIECE ...",
                "Give a condition. Add `for 3 rounds` to time it. "
                "One that the rules lack is made up, and may have changes: `with ac +2, save -1`.",
                types.GiveCondition, plays.read_give,
                (WordSort.CONDITION, WordSort.TO, WordSort.ANYONE, WordSort.GIFT)),
        BuiltIn("take", "CONDITION from PIECE", "End a condition.",
                types.TakeCondition, plays.read_take,
                (WordSort.CONDITION, WordSort.FROM, WordSort.ANYONE)),
        BuiltIn("note", "TEXT", "Write something in the record.", types.Note, built_ins.read_note),
    ),
    "Dice and automatic play": (
        BuiltIn("dice", "[auto | ask [SIDE]]",
                "Choose who rolls: Pennon, or the table. "
                "With a side, it asks only for that side's rolls.",
                types.DiceMode, built_ins.read_dice_mode, (WordSort.DICE_MODE, WordSort.SIDE)),
        BuiltIn("roll", "DICE", "Roll some dice that change nothing.",
                types.RollDice, built_ins.read_roll),
        BuiltIn("auto", "[SIDE | to end]",
                "Have the computer play out the round. "
                "A side plays only its own part; `to end` finishes the battle.",
                types.Auto, built_ins.read_auto, (WordSort.SIDE_OR_END,)),
    ),
    "Rules and files": (
        BuiltIn("rules", "[NAME]", "The rules in force, or the text of one.",
                types.ShowRules, built_ins.read_rules, (WordSort.RULE,)),
        BuiltIn("reload", "", "Read the rule files again, after an edit.",
                types.Reload, built_ins.read_reload),
        BuiltIn("use", "RULES", "Switch a house rule on.",
                types.Use, built_ins.read_use, (WordSort.HOUSE_RULE,)),
        BuiltIn("unuse", "RULES", "Switch a house rule off.",
                types.Unuse, built_ins.read_unuse, (WordSort.RULES_IN_FORCE,)),
        BuiltIn("export", "FILE.yaml [SIDE,...]", "Write the survivors as a scenario.",
                types.Export, built_ins.read_export, (WordSort.FREE, WordSort.SIDE)),
        BuiltIn("help", "[COMMAND]", "This list, or more about one command.",
                types.Help, built_ins.read_help, (WordSort.VERB,)),
        BuiltIn("quit", "", "Stop. A recorded battle is already saved.",
                types.Quit, built_ins.read_quit),
    ),
}
# fmt: on

COMMANDS = {it.name: it for group in GROUPS.values() for it in group}
OF_SEQUENCE = tuple(it.name for it in GROUPS["Taking turns"])
ALIASES = {"?": "help", "exit": "quit"}
PLAYS = tuple(name for name, it in COMMANDS.items() if issubclass(it.makes, Play))
RECORDED = tuple(
    name for name, it in COMMANDS.items() if issubclass(it.makes, Recorded | types.Setting)
)
_NAMES = {it.makes: name for name, it in COMMANDS.items()}

_ROLLED_HELP = """\
Real dice go last, one value for each roll in the order they occur:
  15        the dice's sum before modifiers, or the number of successes
  3+5       the faces; [5] is the face of one die
  LABEL=6   for the next roll with that label
  ?         leave this one to Pennon, as with any left off
`dice ask` has Pennon ask for each roll instead."""
# For each clause that may end a command: its usage, and what it does.
CLAUSES = {
    "rolled": ("COMMAND rolled VALUE...", _ROLLED_HELP),
    "with": (
        "COMMAND with LABEL +N, LABEL bonus N, LABEL penalty N, ...",
        "Modifies this command's rolls that have the label, a trigger's too. A bonus helps, "
        "whichever way is good. `LABEL total +N` and `LABEL each +N` say just what to add, to the "
        "total or to each die. Put a piece's name before the label to modify only that piece's.",
    ),
    "answered": (
        "COMMAND answered ANSWER, ...",
        "Answers the rules' questions in order; ? takes the default. "
        "A terminal asks any that are left, and elsewhere they take their defaults.",
    ),
}


# Reading


def verbs_matching(
    typed: str, actions: Collection[str], built_in: Iterable[str], exactly: bool
) -> list[str]:
    """The action of just that name; else the built-in of that name; else all that it begins.

    Those for turns, and `map`, give way to any other that is begun.
    """
    word, names = ALIASES.get(typed.lower(), typed), dict.fromkeys([*actions, *built_in])
    found = matching(typed, actions, True) or matching(word, names, exactly)
    return [it for it in found if it in actions or it not in (*OF_SEQUENCE, "map")] or found


def find_verb(
    word: Span, program: Program, built_in: Iterable[str] = COMMANDS, shortened: bool = True
) -> Routine | BuiltIn:
    """A game's action wins over a built-in of the same name; `/undo` reaches the built-in."""
    typed = word.text.removeprefix("/")
    actions = {} if word.text.startswith("/") else program.actions
    names = list(dict.fromkeys([*actions, *built_in]))
    found = verbs_matching(typed, actions, names, not shortened)
    if len(found) == 1:
        return actions.get(found[0]) or COMMANDS[found[0]]
    if found:
        title = f"`{word.text}` could be {listing(found, 'or')}"
        raise problem(Code.AMBIGUOUS_NAME, title, word, "type more of it")
    if typed.startswith("```"):
        hint = "a code fence is not a command; delete the line"
    else:
        hint = suggest(typed, names, "`help` lists them" if "help" in names else "")
    raise problem(Code.UNKNOWN_NAME, f"there is no command `{word.text[:40]}`", word, hint)


def first_word(source: Source) -> Span:
    return Span(source, 0, len(source.text.split(" ", 1)[0]))


def read_command(
    source: Source,
    reader: CommandReader,
    built_in: Collection[str] = COMMANDS,
    shortened: bool = True,
) -> Command:
    """One of the game's actions, or of these built-ins. Reading changes nothing."""
    word, length = first_word(source), len(source.text)
    rest = Span(source, length - len(source.text[word.end :].lstrip()), length)
    verb = find_verb(word, reader.machine.program, built_in, shortened)
    if isinstance(verb, Routine):
        return plays.read_action(verb, rest, reader)
    return verb.read(rest, reader)


def _read_inner(
    source: Source, reader: CommandReader, taker: str, built_in: Collection[str]
) -> Command:
    word, actions = first_word(source), reader.machine.program.actions
    if not matching(word.text.removeprefix("/"), [*actions, *built_in]):
        wanted = f"an action, or {listing(built_in, 'or')}" if built_in else "an action"
        title = f"`{taker}` takes {wanted}, and this is `{word.text[:40]}`"
        near = diagnostics.closest(word.text, actions)
        raise problem(Code.USAGE, title, word, f"did you mean `{near}`?" if near else "")
    return read_command(source, reader, built_in)


def read_play(source: Source, reader: CommandReader, taker: str) -> Play:
    """A command within another, such as `amend`, which is the `taker`. Only a play can be."""
    play = _read_inner(source, reader, taker, PLAYS)
    assert isinstance(play, Play)
    return play


# Printing


def command_name(name: str, program: Program) -> str:
    """A built-in's name, as it must be typed under these rules."""
    return f"/{name}" if matching(name, program.actions, exactly=True) else name


def command_text(command: Recorded | types.Setting, program: Program) -> str:
    """The command as it is recorded, with every name in full."""
    if isinstance(command, types.Act | types.EndPhase):
        verb = command.action if isinstance(command, types.Act) else command_name("done", program)
        text = " ".join([verb, *_play_words(command, program)])
        return f"{command_name(_NAMES[types.Act], program)} {text}" if command.forced else text
    if isinstance(command, types.Amend):
        play = command.correction
        words = [str(command.number), command_text(play, program) if play else _NEW_RULES]
    elif isinstance(command, Play):
        words = _play_words(command, program)
    else:
        words = _other_words(command)
    return " ".join([command_name(_NAMES[type(command)], program), *words])


# What follows the verb, written so that it reads back as the same command


def _assignment(command: types.SetField) -> list[str]:
    words = [f"{written(command.owner)}.{path_text(command.field, command.path)}"]
    if command.assigner is types.Assigner.BECOMES:
        value = written(command.value)
        words += ["=", value] if value.startswith(("+", "-")) else [value]
    elif isinstance(command.value, types.Formula):
        words += [command.assigner, command.value.text]
    else:
        words += [command.assigner, written(command.value)]
    return [*words, "quietly"] if command.quietly else words


def _modifier(modifier: Modifier) -> str:
    field, alteration, operand = modifier
    text = written(operand)
    is_short = alteration is not Alteration.SET and text[0].isdigit()
    return f"{field} {alteration[0]}{text}" if is_short else f"{field} {alteration} {text}"


def _gift(command: types.GiveCondition, program: Program) -> list[str]:
    words = [quoted(command.name), "to", written(command.owners)]
    if command.lasting:
        time, clock = command.lasting
        words += ["for", written(time), clock if time == 1 else program.clocks[clock].plural]
    if until := command.until:
        words += ["until", until.edge.name.lower(), "of next turn"]
        words += ["of", written(until.whose)] if until.whose else []
    if command.modifiers:
        words += ["with", ", ".join(map(_modifier, command.modifiers))]
    return words


def _has_open_end(command: types.Play, program: Program) -> bool:
    """Whether `with` or `answered` might be read as more of the play itself."""
    if isinstance(command, types.Act):
        parameters = program.actions[command.action].parameters
        return any(it.type == TEXT for it in parameters[-1:] + parameters[len(command.arguments) :])
    return isinstance(command, types.RenamePiece) or (
        isinstance(command, types.GiveCondition) and bool(command.one_offs)
    )


def _clauses(command: types.Play, program: Program) -> list[str]:
    one_offs = ["with", ", ".join(map(str, command.one_offs))] if command.one_offs else []
    answers = [quoted(it.text) for it in command.answers]
    answered = ["answered", ", ".join(answers)] if answers else []
    rolled = ["rolled", *map(str, command.calls)]
    if (one_offs or answered) and _has_open_end(command, program):
        return [*rolled, *one_offs, *answered]
    return [*one_offs, *(rolled if command.calls else ()), *answered]


def _play_words(command: types.Play, program: Program) -> list[str]:
    match command:
        case types.Act():
            words = [written(argument) for argument in command.arguments]
        case types.SetField():
            words = _assignment(command)
        case types.AddPiece():
            words = [quoted(command.name), written(command.side), *command.settings]
        case types.RemovePieces():
            words = [written(command.pieces)]
        case types.RenamePiece():
            words = [written(command.piece), quoted(command.name)]
        case types.GiveCondition():
            words = _gift(command, program)
        case types.TakeCondition():
            words = [quoted(command.name), "from", written(command.owners)]
        case types.EndPhase():
            words = []
        case types.Delay():
            words = ["after", written(command.after)] if command.after else []
        case types.Note():
            words = [command.text]
        case _:
            assert_never(command)
    return [*words, *_clauses(command, program)]


def _other_words(command: types.RuleChange | types.Undo | types.Redo | types.Setting) -> list[str]:
    match command:
        case types.Use() | types.Unuse():
            return [quoted(PurePath(command.rules).name)]  # Never a path on this machine.
        case types.Undo() | types.Redo():
            return [str(command.count)] if command.count > 1 else []
        case types.DiceMode():
            mode = "ask" if command.ask else "auto"
            return [mode, written(command.side)] if command.side else [mode]
        case types.Computer(sides=sides, strength=strength):
            words = [written(sides)] if sides else ["off"]
            return words if strength is types.Strength.NORMAL else [*words, strength]
        case types.Reload():
            return []
        case _:
            assert_never(command)
