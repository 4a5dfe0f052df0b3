"""The progress bar of a long study, for the prompt and the command line alike."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import Progress

from pennon.interpreter.api.studies.study import OnProgress

_SECONDS_A_FRAME = 0.1


@contextmanager
def progress_bar(console: Console, total: int | None) -> Iterator[OnProgress]:
    """It draws only when told to, since a thread must not be running when workers are forked."""
    if not console.is_terminal:
        yield lambda fought: None
        return
    with Progress(console=console, transient=True, auto_refresh=False) as progress:
        task, drawn = progress.add_task("Fighting", total=total), 0.0

        def advance(fought: int) -> None:
            nonlocal drawn
            if due := progress.get_time() - drawn > _SECONDS_A_FRAME:
                drawn = progress.get_time()
            progress.update(task, completed=fought, refresh=due)

        yield advance
