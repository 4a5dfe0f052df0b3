"""What follows a command's verb, written so that it reads back as the same command."""

from __future__ import annotations

from pathlib import PurePath
from typing import assert_never

from ...compiler.program.declarations import Program
from ...compiler.program.types import TEXT
from ...values.conditions import Alteration, Modifier
from ..scenarios.value_codec import written
from . import types
from .parts import path_text
from pennon.grammar.command import quoted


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


def play_words(command: types.Play, program: Program) -> list[str]:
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
        case types.Note():
            words = [command.text]
        case _:
            assert_never(command)
    return [*words, *_clauses(command, program)]


def other_words(command: types.RuleChange | types.Undo | types.Redo | types.DiceMode) -> list[str]:
    match command:
        case types.Use() | types.Unuse():
            return [quoted(PurePath(command.rules).name)]  # Never a path on this machine.
        case types.Undo() | types.Redo():
            return [str(command.count)] if command.count > 1 else []
        case types.DiceMode():
            return [
                "ask" if command.ask else "auto",
                *([written(command.side)] if command.side else ()),
            ]
        case types.Reload():
            return []
        case _:
            assert_never(command)
