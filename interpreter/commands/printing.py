"""What follows a command's verb, written so that it reads back as the same command."""

from __future__ import annotations

from pathlib import PurePath
from typing import assert_never

from ...grammar.command import quoted
from . import types
from .arguments import written


def _assignment(command: types.SetField) -> list[str]:
    words = [f"{written(command.owner)}.{command.field}"]
    if command.assigner is types.Assigner.BECOMES:
        words.append(written(command.value))
    elif isinstance(command.value, types.Formula):
        words += [command.assigner, command.value.text]
    else:
        words += [command.assigner, written(command.value)]
    return [*words, "quietly"] if command.quietly else words


def _setting(key: str, texts: tuple[str, ...]) -> str:
    return f"{'_'.join(key.split())}={','.join(map(quoted, texts or ('',)))}"


def play_words(command: types.Play) -> list[str]:
    match command:
        case types.Act():
            words = [written(argument) for argument in command.arguments]
        case types.SetField():
            words = _assignment(command)
        case types.AddPiece():
            settings = (_setting(*setting) for setting in command.settings)
            words = [quoted(command.name), written(command.side), *settings]
        case types.RemovePieces():
            words = [written(command.pieces)]
        case types.Note():
            words = [command.text]
        case _:
            assert_never(command)
    return [*words, "rolled", *map(str, command.calls)] if command.calls else words


def other_words(command: types.RuleChange | types.Undo | types.Redo) -> list[str]:
    match command:
        case types.Use() | types.Unuse():
            return [quoted(PurePath(command.rules).name)]  # Never a path on this machine.
        case types.Undo() | types.Redo():
            return [str(command.count)] if command.count > 1 else []
        case types.Reload():
            return []
        case _:
            assert_never(command)
