"""A few runs of interruptions.py, and what is left of a comparison that is stopped."""

import json
import runpy
import sys
from pathlib import Path

import pytest

from pennon.interpreter.api.studies import simulation, study

MISHAPS = runpy.run_path(str(Path(__file__).with_name("interruptions.py")))["MISHAPS"]


@pytest.mark.skipif(sys.platform != "linux", reason="it finds the workers in /proc")
@pytest.mark.parametrize("start_method", [None, "spawn"])
@pytest.mark.parametrize("mishap", MISHAPS)
def test_a_mishap_ends_it_and_leaves_no_process(tmp_path, mishap, start_method):
    mishap(tmp_path, 1, start_method)


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_stopped_comparison_has_the_same_battles_of_each_variant(pennon, jobs):
    def interrupt(fought):
        if fought >= 100:
            raise KeyboardInterrupt

    variants = {
        "as it is": study.load_situation("the-ford"),
        "m20": study.load_situation("the-ford", ["m20"]),
    }
    base, m20 = simulation.compare(variants, 1000, study.RunOptions(1, jobs, interrupt)).values()
    assert base.interrupted and 50 <= base.battles == m20.battles < 100
    whole = pennon(
        "compare", "the-ford", "m20", "-n", base.battles, "--seed", 1, "--jobs", 1, "--json"
    )
    wins = [variant["wins"]["militia"] for variant in json.loads(whole.out)["variants"]]
    assert [base.share_of("militia").value, m20.share_of("militia").value] == wins
