"""`pennon check`."""

from __future__ import annotations

from argparse import Namespace
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from rich.text import Text

from ...grammar.diagnostics import Code, Diagnostic, PennonError, plural, suggest
from ...grammar.matching import matching
from ...grammar.source import Span
from ...grammar.text import fold, shown_path
from ...interpreter.battle.examples import run_examples
from ...interpreter.battle.session import Session
from ...interpreter.checker.check import check
from ...interpreter.host.disk import DISK
from ...interpreter.program.declarations import Program
from ...interpreter.scenarios.deploy import Deployment
from ...interpreter.scenarios.scenario import Scenario, is_troop_file, load_scenario, troop_names
from ...interpreter.sources import library
from ...interpreter.sources.layers import with_rules
from ...interpreter.transcripts.replay import Replayer, open_transcript
from ..screen import Screen


def _identify(reference: str) -> tuple[str, Path]:
    """What sort of file it is: by its ending, or by the shelf that its name is on."""
    for what, suffixes in library.SUFFIXES.items():
        shipped = map(fold, library.shelf(DISK, *library.SHELVES[what]))
        if reference.lower().endswith(suffixes) or fold(reference) in shipped:
            path = library.locate(DISK, reference, what)
            return "troop file" if what == "scenario" and is_troop_file(DISK, path) else what, path
    return "rule file", library.locate(DISK, reference, "rule file")


def _examples(program: Program, screen: Screen) -> str:
    screen.report(program.warnings)
    results = run_examples(program)
    for result in results:
        if result.verdict == "changed":
            screen.show(
                [Text(f'Changed by a house rule: "{result.title}" ({result.span.place})', "yellow")]
            )
    failures = [
        replace(diagnostic, title=f'example "{result.title}": {diagnostic.title}')
        for result in results
        if result.verdict == "failed"
        for diagnostic in result.diagnostics
    ]
    if failures:
        raise PennonError(*failures)
    counts = Counter(result.verdict for result in results)
    return (
        f"{plural(counts['passed'], 'example')} passed"
        + f", {counts['changed']} changed" * bool(counts["changed"])
    )


def _troops(path: Path, rules: Sequence[str]) -> str:
    source = library.read(DISK, path)
    found = plural(len(troop_names(source)), "sort of troops", "sorts of troops")
    if not rules and not Scenario(source).root.get("rules"):
        return f"{found} (add --rules GAME to check their fields)"
    scenario, stack = load_scenario(DISK, path, rules)
    deployment = Deployment(scenario, check(stack))
    deployment.check_own_troops()
    deployment.finish()
    return found


def _missing_sides(session: Session) -> Iterator[Diagnostic]:
    """Rules that name a side in quotes fail, or never apply, where there is no such side."""
    sides, program = [side.name for side in session.machine.sides], session.program
    side_name = program.side.fields["name"]
    quoted: dict[Span, str] = {}
    for op in (op for routine in program.routines for op in routine.walk()):
        compared = op.code in ("==", "!=") and any(it.ref is side_name for it in op.args)
        if compared or op.code == "side_named":
            quoted |= {it.span: it.ref for it in op.args if it.code == "const"}
    for span, name in quoted.items():
        if not matching(name, sides, True):
            title = f"this scenario has no side `{name}`"
            yield Diagnostic(Code.USAGE, title, span, suggest(name, sides), warning=True)


def _check(what: str, path: Path, rules: Sequence[str], screen: Screen) -> str:
    if what == "rule file":
        return _examples(check(with_rules(DISK, (), [path, *rules])), screen)
    if what == "troop file":
        return _troops(path, rules)
    if what == "battle":
        transcript = open_transcript(path)
        screen.report([transcript.torn] if transcript.torn else [])
        Replayer(transcript).finish()
        return f"{plural(len(transcript.entries) - 1, 'command')} verified"
    session = Session(*load_scenario(DISK, path, rules), 0)
    screen.show([Text(note, "yellow") for note in session.opening.notes])
    screen.report(list(_missing_sides(session)))
    return f"{plural(len(session.machine.pieces), 'piece')}; {_examples(session.program, screen)}"


def run_check(options: Namespace, screen: Screen) -> int:
    status = 0
    for reference in options.files:
        try:
            what, path = _identify(reference)
            name = path.name if library.is_shipped(path) else shown_path(path)
            screen.show(
                [
                    Text.assemble(
                        (name, "bold"),
                        ": ",
                        ("ok", "green"),
                        f"; {_check(what, path, options.rules, screen)}.",
                    )
                ]
            )
        except PennonError as error:
            screen.report(error.diagnostics)
            errors = sum(not diagnostic.warning for diagnostic in error.diagnostics)
            screen.aside(
                [Text(f"{shown_path(Path(reference))}: {plural(errors, 'error')}.", "bold red")]
            )
            status = 1
    return status
