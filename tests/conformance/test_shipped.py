"""What ships gives the same battles on both engines, and the native one fights them itself."""

import pytest
from conformance.native import ALIKE, engines_agree
from conformance.shipped import SCENARIOS, positions

from pennon.interpreter.api.studies.study import load_situation


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_a_scenario(scenario):
    assert engines_agree(load_situation(scenario).position, 1, range(1, 101))[ALIKE] >= 99


def test_a_scenario_under_each_house_rule():
    starts = dict(positions(["the-ford", "magnus"]))
    assert {"the-ford + m20", "magnus + wound-penalties"} <= starts.keys()
    for name, position in starts.items():
        assert engines_agree(position, 2, range(1, 41))[ALIKE] >= 39, name
