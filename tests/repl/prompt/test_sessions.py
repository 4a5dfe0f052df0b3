"""Whole sessions as readable text, with the input above the output.

These pin wording and layout. The numbers in them are asserted, from the rules, elsewhere.
"""

import re
import shlex
import sys

import pytest
from playing import LORD_BABA, MAGNUS, typed
from syrupy.extensions.single_file import SingleFileSnapshotExtension, WriteMode


class TextFile(SingleFileSnapshotExtension):
    _write_mode = WriteMode.TEXT
    file_extension = "txt"


SESSIONS = {
    "lord-baba": ("play lord-baba --seed 1", [*LORD_BABA, "why", "why thieves.scale", "status"]),
    "magnus": ("play magnus --seed 1", [*MAGNUS, "status"]),
    "looking": ("play --seed 1", ["help", "help attack", "help rolled", "show mage", "options"]),
    "last-word": (
        "play --seed 1",
        [
            *LORD_BABA[:5],
            "amend 1 note no transfer",
            "undo",
            "force attack dogs thieves rolled 2",
            "set thieves.status steady quietly",
            "add wolves outlaws count=6 hp_each=9",
            "remove mage",
            "use minimum-damage",
            "auto outlaws",
            "log 4",
        ],
    ),
    "mistakes": (
        "play --seed 1",
        [
            "atack spears thieves",
            "attack s thieves",
            "attack spears",
            "attack spears dogs",
            "attack spears thieves rolled 15 7",
            "damage spears,swords,dgs 5",
            "set thieves.scale 3",
            "use m20",
        ],
    ),
    "what-if": ("replay lord-baba --rules m20", []),
    "stepping": ("replay lord-baba --step", ["", "goto 3", "why thieves.hp", "back", "undo"]),
}


def without_line_numbers(text):
    """So that adding a line to a shipped rule file changes no snapshot. test_why checks them."""
    text = re.sub(r"(?m)(\.rules:| :)([0-9]+)", lambda it: it[1] + "#" * len(it[2]), text)
    return re.sub(r"(?m)^[0-9]+(?= \| )", lambda it: "#" * len(it[0]), text)


@pytest.mark.parametrize("name", SESSIONS)
def test_session(pennon, snapshot, monkeypatch, name):
    call, lines = SESSIONS[name]
    with monkeypatch.context() as patch:
        patch.setattr(sys, "stderr", sys.stdout)
        run = pennon(*shlex.split(call), stdin=typed(*lines))
    text = f"$ pennon {call}\n{typed(*lines)}\n---- exit status {run.status} ----\n\n{run.out}"
    assert without_line_numbers(text) == snapshot(extension_class=TextFile)
