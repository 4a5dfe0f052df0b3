"""`pennon balance`."""

from __future__ import annotations

from argparse import Namespace

from ..progress import progress_bar
from ..screen import Screen
from ..views.balance import balance_view
from .study import INTERRUPTED, engine_of, seed_of, situation_of
from pennon.interpreter.api.studies.balance import balance, balance_data


def run_balance(options: Namespace, screen: Screen) -> int:
    situation = situation_of(options, screen)
    with progress_bar(screen.err, None) as on_progress:
        found = balance(
            situation,
            options.field,
            seed_of(options),
            side=options.side,
            target=options.to,
            battles=options.battles,
            jobs=options.jobs,
            engine=engine_of(options),
            on_progress=on_progress,
        )
    if options.json:
        screen.json(balance_data(found))
    else:
        screen.show(balance_view(found))
    return INTERRUPTED if found.interrupted else 0
