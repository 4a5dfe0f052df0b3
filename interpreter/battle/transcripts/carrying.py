"""Loads a scenario whole: with the survivors that it carries on from recorded battles.

They are written into it as text, so the new battle replays without the old ones.
"""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from ...compiler.checker.check import check
from ...compiler.sources import library
from ...compiler.sources.files import Files, read_bytes
from ...compiler.sources.layers import Stack
from ...engine.backends.python import open_machine
from ..scenarios.deploy import Deployment
from ..scenarios.export import carried_from
from ..scenarios.scenario import SURVIVORS, Scenario, load_with_rules
from ..scenarios.yaml_nodes import Scalar, as_scalar
from ..session.dice import seeded
from .reading import nowhere, read_transcript
from .replay import Replayer
from pennon.grammar import limits
from pennon.grammar.diagnostics import Code, Diagnostic, PennonError, listing
from pennon.grammar.matching import pick
from pennon.grammar.source import Source


def _survivors(files: Files, folder: Path, side: Scalar, battle: Scalar) -> Source:
    path = library.locate(files, battle.text, "battle", folder, battle.span)
    data = read_bytes(files, path, limits.TRANSCRIPT_BYTES, battle.span)
    session = Replayer(read_transcript(data, files.shown(path), nowhere)).finish()
    names = [it.name for it in session.machine.sides]
    name = pick(side.text, names, f"side of {path.name} called", side.span, True)
    dice = seeded(session.seed, "export")
    machine = open_machine(session.program, session.machine.snapshot(), dice)
    return Source(f"{path.name}{SURVIVORS}", carried_from(machine, name))


def _misfits(scenario: Scenario, stack: Stack) -> list[Diagnostic]:
    deployment = Deployment(scenario, check(stack))
    with suppress(PennonError):  # Whoever sets it up will be told.
        deployment.opening()
    span = scenario.root.pairs["carry"][0].span
    hint = "give another value under `sides`, if need be"
    titles = (
        f"the `{field}` of {listing(owners, most=4)} does not fit here, and is left behind"
        for field, owners in deployment.misfits.items()
    )
    return [Diagnostic(Code.NO_EFFECT, title, span, hint, warning=True) for title in titles]


def load_scenario(
    files: Files, reference: str | Path, rules: Iterable[str | Path] = ()
) -> tuple[Scenario, Stack]:
    path = library.locate(files, str(reference), "scenario")
    scenario, stack = load_with_rules(files, path, rules)
    return with_survivors(files, scenario, stack, path.parent), stack


def with_survivors(files: Files, scenario: Scenario, stack: Stack, folder: Path) -> Scenario:
    if not (carried := scenario.root.under("carry").values()):
        return scenario
    survivors = (
        _survivors(files, folder, side, as_scalar(battle, f"`{side.text}`"))
        for side, battle in carried
    )
    whole = Scenario(scenario.source, (*scenario.includes, *survivors))
    warnings = (*scenario.warnings, *_misfits(whole, stack))
    return Scenario(whole.source, whole.includes, warnings)
