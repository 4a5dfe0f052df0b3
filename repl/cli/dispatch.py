"""The `pennon` command. It exits 0 on success, 1 on an error, and 2 on a wrong call."""

import contextlib
import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from .options import read_options
from pennon.grammar.diagnostics import PennonError
from pennon.grammar.text import as_typed, reason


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
        # Only what the command needs is imported, so that it starts sooner.
        run = getattr(import_module(options.module, __package__), f"run_{options.command}")
        status: int = run(options, screen)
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
