"""The language, tested in the language: one file in `language/` for each behaviour.

A file's examples must pass. `# error: TEXT` or `# warning: TEXT` expects a diagnostic on that
line, at load or from an example, with TEXT in its title or hint. An extra one fails the test too.
"""

import json
import re

import pytest
from playing import ROOT
from syrupy.extensions.single_file import SingleFileSnapshotExtension, WriteMode

from pennon.grammar.diagnostics import PennonError
from pennon.grammar.parser import build_parser
from pennon.interpreter.battle.session.examples import run_examples
from pennon.interpreter.compiler.checker.check import check
from pennon.interpreter.compiler.sources.layers import with_rules
from pennon.interpreter.host.disk import DISK

FOLDER = ROOT / "tests" / "language"
EXPECTATION = re.compile(r"# (error|warning): (.*?)(?=\s+# |$)")

OPENING_NOTES = {"game_naval": "`hoist` is already true of red, so it does not fire.\n"}


class TextSnapshot(SingleFileSnapshotExtension):
    _write_mode = WriteMode.TEXT
    file_extension = "txt"


def diagnostics_of(path):
    try:
        program = check(with_rules(DISK, (), [path]))
    except PennonError as error:
        return list(error.diagnostics), []
    results = run_examples(program, DISK)
    return [*program.warnings, *(d for it in results for d in it.diagnostics)], results


def meets(diagnostic, line, severity, text):
    return (
        diagnostic.span.line == line
        and diagnostic.warning == (severity == "warning")
        and text in f"{diagnostic.title} ({diagnostic.hint})"
    )


@pytest.mark.parametrize("path", sorted(FOLDER.glob("*.rules")), ids=lambda path: path.stem)
def test_rule_file(path):
    expected = [
        (number, *found)
        for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1)
        for found in EXPECTATION.findall(line)
    ]
    extra, examples = diagnostics_of(path)
    missing = []
    for expectation in expected:
        if met := next((it for it in extra if meets(it, *expectation)), None):
            extra.remove(met)
        else:
            missing.append(f"missing: {expectation}")
    faults = [*missing, *(f"extra: {diagnostic}" for diagnostic in extra)]
    assert not faults, "\n".join(faults)
    assert expected or examples, "this file tests nothing"


@pytest.mark.parametrize("path", sorted(FOLDER.glob("*.yaml")), ids=lambda path: path.stem)
def test_whole_game_plays_itself(path, pennon):
    played = pennon("play", path, "--seed", 1, "--json", stdin="auto\n")
    assert (played.status, played.err) == (0, OPENING_NOTES.get(path.stem, ""))
    simulated = pennon("simulate", path, "-n", 30, "--seed", 1, "--jobs", 1, "--json")
    assert (simulated.status, simulated.err) == (0, "")
    assert sum(json.loads(simulated.out)["wins"].values()) > 0.5
    assert pennon("rulebook", path.with_suffix(".rules")).status == 0


def test_grammar_has_no_conflicts():
    build_parser(strict=True)


def test_many_mistakes_are_drawn_in_one_run(pennon, write, snapshot):
    text = (FOLDER / "drawn" / "many-mistakes.rules").read_text(encoding="utf-8")
    run = pennon("check", write("pikes.rules", text))
    assert (run.status, run.out) == (1, "")
    page = f"{text}\n$ pennon check pikes.rules\n{run.err}"
    assert page == snapshot(extension_class=TextSnapshot)


def test_every_failed_requirement_of_a_constraint_is_reported(pennon, write):
    rules = """
        kind unit:
            tired: yes or no = yes
        kind hero is unit
        action lead(u: unit):
            u.tired = yes
        constraint able on lead:
            require u is hero else "Not a hero."
            require not u.tired else "Too tired."
    """
    write("lead.rules", rules)
    scenario = write("lead.yaml", "rules: lead.rules\nsides: {red: {ann: {}}}")
    error = json.loads(pennon("play", scenario, "--json", stdin="lead ann\n").out)["error"]
    assert "Not a hero." in error
    assert "Too tired." in error
