"""A short run of `fuzz.py` and of `kills.py`."""

import fuzz
import kills
import pytest


@pytest.mark.parametrize("sort", sorted(set(fuzz.SORTS)))
def test_mutations_give_a_result_or_a_diagnostic(sort):
    runs = [run for run, its_sort in enumerate(fuzz.SORTS) if its_sort == sort]
    numbers = [run * fuzz.CASES_A_RUN + n for run in runs for n in range(fuzz.CASES_A_RUN)]
    cases, failures = zip(*(fuzz.run_case(0, number) for number in numbers), strict=True)
    assert [failure for failure in failures if failure] == []
    assert 0 < sum(case.accepted for case in cases) < sum(len(case.inputs) for case in cases)


def test_a_python_error_is_a_failure(monkeypatch):
    monkeypatch.setattr(fuzz.Case, fuzz.SORTS[0], lambda case: 1 / 0)
    assert fuzz.run_case(0, 0)[1].cause.startswith("ZeroDivisionError")


def test_a_killed_battle_keeps_every_command_shown(tmp_path):
    assert kills.kill_battles(tmp_path, 3, seed=1) > 0
