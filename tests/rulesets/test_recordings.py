"""The recorded battles that are fought to their end."""

import pytest
from syrupy.extensions.single_file import SingleFileSnapshotExtension, WriteMode

from pennon.interpreter import replay

WINNERS = {"sortie": "castle", "lord-baba-finished": "party", "magnus-finished": "exalted"}


class TextFile(SingleFileSnapshotExtension):
    _write_mode = WriteMode.TEXT
    file_extension = "txt"


def results_of(name):
    results = []
    replay(name, on_command=lambda result, _: results.append(result))
    return results


@pytest.mark.parametrize("name", WINNERS)
def test_it_replays_to_a_victory(pennon, snapshot, name):
    assert replay(name).outcome == WINNERS[name]
    assert pennon("replay", name).out == snapshot(extension_class=TextFile)


@pytest.mark.parametrize("name", ["lord-baba", "magnus"])
def test_a_finished_battle_starts_as_the_shorter_one_does(name):
    short, finished = ([it.rolls for it in results_of(n)] for n in (name, f"{name}-finished"))
    assert finished[: len(short)] == short


def test_the_sortie_uses_the_house_rules_and_needs_no_corrections():
    verbs = {it.command.split()[0] for it in results_of("sortie")}
    assert verbs >= {"brace", "charge", "shoot", "bless", "hold", "firestorm", "reinforce"}
    assert verbs.isdisjoint({"set", "force"})
