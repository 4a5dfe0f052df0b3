"""Every example, in the language's tests and in what ships, goes the same way however it is run.

Whether an example ought to pass is tested elsewhere. Here each line must leave the same state and
cost the same work as it does at the table, and a failure must have the same cause.
"""

import pytest
from conformance.engines import (
    EXAMPLE_RUNNERS,
    WatchedExample,
    examples_in,
    gives_answers,
)
from playing import ROOT

FILES = [
    path
    for pattern in ("tests/language/*.rules", "rulesets/**/*.rules", "examples/*.rules")
    for path in sorted(ROOT.glob(pattern))
    if "\nexample " in f"\n{path.read_text(encoding='utf-8')}"
]


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_examples_go_as_they_do_at_the_table(path):
    examples = list(examples_in(path))
    assert examples or "# error:" in path.read_text(encoding="utf-8"), "no example was run"
    for program, example, opening in examples:
        expected = WatchedExample(program, example, opening).story
        assert expected, example.name
        for name, runner in EXAMPLE_RUNNERS.items():
            if name == "simulation" and gives_answers(example):
                continue  # A simulation asks nobody.
            assert runner(program, example, opening).story == expected, f"{example.name}, in {name}"
