"""Reads what follows the verb, for the built-in commands that change no piece themselves."""

import re

from ...engine.runtime.snapshot import ref_to
from . import types
from .arguments import CommandReader
from pennon.grammar.command import Item, words_of
from pennon.grammar.diagnostics import Code, problem
from pennon.grammar.matching import matching, pick
from pennon.grammar.source import Span

_BATTLES_AT_THE_PROMPT = 2000


def number_in(text: str) -> int | None:
    return int(text) if re.fullmatch("[0-9]{1,9}", text) else None


def _items(rest: Span) -> list[Item]:
    return [word.whole for word in words_of(rest.source, rest.start)]


def _text(rest: Span, complaint: str) -> str:
    if not rest.text:
        raise problem(Code.MISSING, complaint, rest)
    return rest.text


def _name(rest: Span, wanted: str) -> Item:
    """Everything after the verb as one name, spaces and all."""
    if not (items := _items(rest)):
        raise problem(Code.MISSING, f"this needs {wanted}", rest)
    return items[0] if len(items) == 1 else Item(" ".join(item.text for item in items), rest)


def _rules_named(rest: Span, verb: str) -> str:
    if not (items := _items(rest)):
        hint = "`rules` lists those in force"
        raise problem(Code.MISSING, f"say which rules to {verb}", rest, hint)
    return items[0].text if len(items) == 1 else rest.text


def _count(rest: Span, verb: str) -> int:
    if not (count := number_in(rest.text or "1")):
        raise problem(Code.USAGE, f"`{verb}` takes a number of commands, or nothing", rest)
    return count


def read_use(rest: Span, reader: CommandReader) -> types.Use:
    return types.Use(_rules_named(rest, "use"), rest)


def read_unuse(rest: Span, reader: CommandReader) -> types.Unuse:
    return types.Unuse(_rules_named(rest, "unuse"))


def read_reload(rest: Span, reader: CommandReader) -> types.Reload:
    if _items(rest):
        title = "`reload` reads every rule file in force again"
        raise problem(Code.USAGE, title, rest, "`use FILE` adds one")
    return types.Reload()


def read_undo(rest: Span, reader: CommandReader) -> types.Undo:
    return types.Undo(_count(rest, "undo"))


def read_redo(rest: Span, reader: CommandReader) -> types.Redo:
    return types.Redo(_count(rest, "redo"))


def read_auto(rest: Span, reader: CommandReader) -> types.Auto:
    items = _items(rest)
    if [item.text.lower() for item in items] in (["to", "end"], ["to", "the", "end"]):
        return types.Auto(to_end=True)
    if len(items) > 1:
        raise problem(Code.USAGE, "`auto` takes a side, `to end`, or nothing", rest)
    side = reader.machine.program.side
    return types.Auto(ref_to(reader.piece(items[0], side)) if items else None)


def read_eval(rest: Span, reader: CommandReader) -> types.Evaluate:
    return types.Evaluate(_text(rest, "`eval` needs a formula, such as PIECE.FIELD * 2"))


def read_roll(rest: Span, reader: CommandReader) -> types.RollDice:
    return types.RollDice(_text(rest, "`roll` needs some dice, such as 2d6+1"))


def read_note(rest: Span, reader: CommandReader) -> types.Note:
    return types.Note(_text(rest, "a note needs some text"))


def read_show(rest: Span, reader: CommandReader) -> types.Show:
    item = _name(rest, "a piece")
    if "." not in item.text or matching(item.text, (it.name for it in reader.machine.everyone())):
        return types.Show(ref_to(reader.anyone(item, having="name")))
    piece, field, path, _ = reader.part(item)
    return types.Show(ref_to(piece), field, path)


def read_status(rest: Span, reader: CommandReader) -> types.Status | types.Show:
    return read_show(rest, reader) if rest.text else types.Status()


def read_options(rest: Span, reader: CommandReader) -> types.Options:
    only = reader.anyone(_name(rest, "a piece")) if rest.text else reader.machine.battle
    return types.Options(None if only is reader.machine.battle else ref_to(only))


def read_map(rest: Span, reader: CommandReader) -> types.ShowMap:
    program = reader.machine.program
    if not program.board:
        hint = "a game or a house rule declares one, as in `board hexes`"
        raise problem(Code.MISPLACED, "these rules have no board", hint=hint)
    piece = reader.piece(_name(rest, "a piece"), program.piece) if rest.text else None
    return types.ShowMap(ref_to(piece) if piece else None)


def read_why(rest: Span, reader: CommandReader) -> types.WhyCommand | types.WhyField:
    if not rest.text or number_in(rest.text) is not None:
        return types.WhyCommand(number_in(rest.text), rest)
    piece, field, path, _ = reader.part(_name(rest, "a field"))
    return types.WhyField(ref_to(piece), field, path)


def read_log(rest: Span, reader: CommandReader) -> types.ShowLog:
    if rest.text and number_in(rest.text) is None:
        raise problem(Code.USAGE, "`log` takes a number of commands, or nothing", rest)
    return types.ShowLog(number_in(rest.text))


def read_rules(rest: Span, reader: CommandReader) -> types.ShowRules:
    return types.ShowRules(_name(rest, "a name").text if rest.text else None)


def read_help(rest: Span, reader: CommandReader) -> types.Help:
    return types.Help(Item(rest.text, rest) if rest.text else None)


def read_simulate(rest: Span, reader: CommandReader) -> types.Simulate:
    found = re.fullmatch(r"(?:-n +)?([1-9][0-9]{0,9})? *(?:(?:--)?seed +([0-9]{1,18}))?", rest.text)
    if not found:
        raise problem(Code.USAGE, "this is `simulate [BATTLES] [seed N]`", rest)
    seed = int(found[2]) if found[2] else None
    return types.Simulate(int(found[1] or _BATTLES_AT_THE_PROMPT), seed)


def read_computer(rest: Span, reader: CommandReader) -> types.Computer:
    program, words = reader.machine.program, [*words_of(rest.source, rest.start)]
    if not words:
        return types.Computer()
    if rest.text.lower() == "off":
        return types.Computer(())
    if not (program.sequence and program.outcome):
        title = "the computer needs a `sequence` and an `outcome` to play a side"
        raise problem(Code.MISSING, title, program.stack[0].file.header.span, "or use `auto SIDE`")
    if len(words) > 2:
        raise problem(Code.USAGE, "this is `computer SIDE [easy | hard]`, or `computer off`", rest)
    sides = dict.fromkeys(ref_to(reader.piece(it, program.side)) for it in words[0].items)
    given = words[1].whole if words[1:] else Item("normal", rest)
    strength = pick(given.text, [*map(str, types.Strength)], "strength called", given.span)
    return types.Computer(tuple(sides), types.Strength(strength))


def read_export(rest: Span, reader: CommandReader) -> types.Export:
    _name(rest, "a file name")
    file, *others = words_of(rest.source, rest.start)
    name, named = file.whole.text, [it for word in others for it in word.items]
    known = [it.name for it in reader.machine.sides]
    for item in (it for it in named if not matching(it.text, known)):
        title = f"there is no side `{item.text[:40]}`"
        hint = 'put a file name that has spaces in "quotes"'
        raise problem(Code.UNKNOWN_NAME, title, item.span, hint)
    sides = tuple(pick(it.text, known, "side called", it.span) for it in named)
    return types.Export(name if name.lower().endswith((".yaml", ".yml")) else f"{name}.yaml", sides)


def read_dice_mode(rest: Span, reader: CommandReader) -> types.DiceMode:
    if not (items := _items(rest)):
        return types.DiceMode()
    ask = pick(items[0].text, ("ask", "auto"), "way of rolling called", items[0].span) == "ask"
    if len(items) > (2 if ask else 1):
        raise problem(Code.USAGE, "this is `dice auto`, `dice ask`, or `dice ask SIDE`", rest)
    side = reader.machine.program.side
    return types.DiceMode(ask, ref_to(reader.piece(items[1], side)) if items[1:] else None)


def read_quit(rest: Span, reader: CommandReader) -> types.Quit:
    if rest.text:
        raise problem(Code.USAGE, "`quit` takes nothing after it", rest)
    return types.Quit()
