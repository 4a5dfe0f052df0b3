"""The `pennon` command. It exits 0 on success, 1 on an error, and 2 on a wrong call."""

from __future__ import annotations

import contextlib
import gc
import io
import os
import sys
from argparse import Namespace
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from .options import read_options
from pennon.grammar.diagnostics import PennonError
from pennon.grammar.text import as_typed, reason

if TYPE_CHECKING:
    from ..screen import Screen


def _handler(command: str) -> Callable[[Namespace, Screen], int]:
    """Only what the command needs is imported, so that it starts sooner."""
    match command:
        case "play":
            from .play import run_play as run
        case "replay":
            from .replay import run_replay as run
        case "check":
            from .check import run_check as run
        case "format":
            from .formatting import run_format as run
        case "odds":
            from .study import run_odds as run
        case "simulate":
            from .study import run_simulate as run
        case "compare":
            from .study import run_compare as run
        case "optimize":
            from .study import run_optimize as run
        case "balance":
            from .balance import run_balance as run
        case "rulebook":
            from .pages import run_rulebook as run
        case "cards":
            from .pages import run_cards as run
        case "report":
            from .pages import run_report as run
        case "import":
            from .importing import run_import as run
        case "lsp":
            from .lsp import run_lsp as run
        case "new":
            from .starters import run_new as run
        case "list":
            from .starters import run_list as run
        case _:
            raise AssertionError(f"`{command}` has options but no handler")
    return run


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    typed = sys.argv[1:] if arguments is None else arguments
    options = read_options([as_typed(argument) for argument in typed])
    # Starting up makes many objects and little garbage: collecting it so often costs a tenth.
    gc.set_threshold(20_000)
    from ..screen import Screen

    screen = Screen()
    try:
        status = _handler(options.command)(options, screen)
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
