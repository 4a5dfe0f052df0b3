"""The battle that an example starts from, if it names a scenario."""

from __future__ import annotations

from ...compiler.checker.check import check_example
from ...compiler.checker.scope import OnTheTable
from ...compiler.lowering.mode import Mode
from ...compiler.program.declarations import Kind, Program, Routine
from ...compiler.sources import library
from ...compiler.sources.files import Files
from ...compiler.sources.overlay import Part
from ...engine.backends.python import new_machine
from ...engine.runtime.snapshot import Snapshot
from ..scenarios.deploy import deploy
from ..scenarios.scenario import read_scenario
from .dice import seeded
from pennon.grammar.diagnostics import Code, problem
from pennon.grammar.editions import Edition
from pennon.grammar.matching import matching


def prepared(program: Program, part: Part, files: Files | None) -> tuple[Routine, Snapshot | None]:
    """The scenario is set up under these rules, whichever it names, and always with one seed."""
    if not (name := part.rule.scenario):
        return check_example(program, part), None
    path = next((it.path for it in program.stack if it.source == name.span.source), None)
    if not (files and path):
        title = "this example needs its scenario, and these rules are not in a file"
        raise problem(Code.MISSING, title, name.span)
    found = library.locate(files, name.text, "scenario", path.parent, name.span)
    machine = new_machine(program, Mode.TABLE)
    machine.dice = seeded(0)
    with machine.explaining_faults():
        machine.open(deploy(read_scenario(files, found), program))
    kinds = {piece.name: piece.kind for piece in (*machine.sides, *machine.pieces)}

    def find(text: str, exactly: bool) -> tuple[str, Kind] | None:
        """Part of a name will never do here."""
        names = matching(text.strip('"'), kinds, exactly=True)
        return (names[0], kinds[names[0]]) if names else None

    table = OnTheTable(find, [*kinds], tuple, Edition.CURRENT)
    return check_example(program, part, table), machine.snapshot()
