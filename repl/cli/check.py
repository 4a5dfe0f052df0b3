"""`pennon check`."""

from argparse import Namespace
from typing import assert_never

from rich.text import Text

from ..screen import Screen
from pennon.grammar.diagnostics import plural
from pennon.interpreter.api.files.check import FileSort, Findings, check_file
from pennon.interpreter.api.files.library import expand_wildcards
from pennon.interpreter.api.roles import Role


def _examples(findings: Findings) -> str:
    passed = f"{plural(findings.examples_passed, 'example')} passed"
    changed = len(findings.examples_changed)
    return f"{passed}, {changed} changed" if changed else passed


def _summary(findings: Findings) -> str:
    match findings.sort:
        case FileSort.RULES:
            return _examples(findings)
        case FileSort.SCENARIO:
            return f"{plural(findings.count, 'piece')}; {_examples(findings)}"
        case FileSort.TROOPS:
            troops = plural(findings.count, "sort of troops", "sorts of troops")
            if findings.with_rules:
                return troops
            return f"{troops} (add --rules GAME to check their fields)"
        case FileSort.BATTLE:
            return f"{plural(findings.count, 'command')} verified"
        case FileSort.READER:
            return f"a reader of {plural(findings.count, 'label')}"
        case _:
            assert_never(findings.sort)


def _show(findings: Findings, screen: Screen) -> None:
    screen.report(findings.diagnostics)
    screen.show(
        Text(f'Changed by a house rule: "{example.title}" ({example.span.place})', Role.WARNING)
        for example in findings.examples_changed
        if findings.sort is FileSort.RULES  # For a scenario, they would be the same every time.
    )
    if findings.errors:
        errors = plural(len(findings.errors), "error")
        screen.aside([Text(f"{findings.name}: {errors}.", Role.ERROR_LABEL)])
    else:
        name, summary = (findings.name, Role.STRONG), f"; {_summary(findings)}."
        screen.show([Text.assemble(name, ": ", ("ok", Role.SUCCESS), summary)])


def run_check(options: Namespace, screen: Screen) -> int:
    status = 0
    for typed in options.files:
        for reference in expand_wildcards(typed):
            findings = check_file(reference, options.rules)
            _show(findings, screen)
            if findings.errors:
                status = 1
    return status
