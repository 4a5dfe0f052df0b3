"""Every type's values read back as they were written: at the prompt, and in YAML."""

from fractions import Fraction

import pytest
import yaml
from hypothesis import example, given
from hypothesis import strategies as st

from pennon.grammar.command import command_source
from pennon.grammar.text import clean
from pennon.interpreter import Battle
from pennon.interpreter.api.public import session_of
from pennon.interpreter.battle.commands.registry import read_command
from pennon.interpreter.battle.scenarios import value_codec
from pennon.interpreter.battle.scenarios.yaml_nodes import read_yaml
from pennon.interpreter.compiler.program import types
from pennon.interpreter.engine.runtime.snapshot import Ref
from pennon.interpreter.values.dice import add_dice, fixed_dice, make_dice
from pennon.interpreter.values.numbers import exact
from pennon.interpreter.values.records import record_of

NAMES = ["a", "Big Tom", "12", "x, y", "with", "1d6", "[b]", "c{"]
TEXTS = st.text("an0d6 +-=.‘’“”„'\"#:,[]{}<`~\\&*?|é", max_size=8).map(str.strip)
TEXTS |= st.sampled_from(["none", "rolled", "with", "no", "010", "1,000", "<<", "```", "a{"])
WHOLES = st.integers(-(10**20), 10**20)
DICE = st.builds(make_dice, st.integers(1, 9), st.sampled_from([2, 6, 66, 100]))
MEN = st.sampled_from(NAMES).map(lambda name: Ref("piece", name))
SIMPLE = {
    "text": TEXTS,
    "whole number": WHOLES,
    "number": st.builds(Fraction, WHOLES, st.integers(1, 40)).map(exact),
    "yes or no": st.booleans(),
    "dice": st.builds(add_dice, DICE, DICE | st.integers(-9, 9)) | st.builds(fixed_dice, WHOLES),
    "mood": st.sampled_from(["calm", "off", "hot_headed"]),
    "man": MEN,
    "optional man": MEN | st.none(),
}
KIT = st.builds(
    lambda name, harm, marks: record_of("kit", {"name": name, "harm": harm, "marks": (*marks,)}),
    *(TEXTS, SIMPLE["dice"], st.lists(TEXTS, max_size=2)),
)
ITEMS = SIMPLE | {"kit": KIT}
VALUES = ITEMS | {f"list of {it}": st.lists(of, max_size=3).map(tuple) for it, of in ITEMS.items()}
ACTIONS = {type_: f"act{number}" for number, type_ in enumerate(VALUES)}
RULES = """
words mood: calm, off, hot_headed
kind man
record kit:
    name: text
    harm: dice
    marks: list of text
"""


@pytest.fixture(scope="module")
def session(tmp_path_factory):
    folder = tmp_path_factory.mktemp("codec")
    actions = (f"action {it}(x: {of}, n: number):\n    say n\n" for of, it in ACTIONS.items())
    (folder / "g.rules").write_text(RULES + "".join(actions))
    sides = {"red": {name: {} for name in NAMES}}
    (folder / "g.yaml").write_text(yaml.dump({"rules": "g.rules", "sides": sides}))
    return session_of(Battle.load(folder / "g.yaml"))


def type_of(session, type_):
    return session.program.actions[ACTIONS[type_]].parameters[0].type


def test_every_spelling_is_tried_here(session):
    tried = {type_of(session, it) for it in SIMPLE}
    assert {it for it in tried if isinstance(it, types.Basic)} == set(value_codec._SPELLINGS)


@pytest.mark.parametrize("type_", VALUES)
@given(data=st.data())
def test_a_value_reads_back(session, type_, data):
    assert_it_reads_back(session, type_, data.draw(VALUES[type_]))


@pytest.mark.parametrize(
    "type_, value", [("list of optional man", (None,)), ("text", "a{"), ("list of text", ("",))]
)
def test_an_awkward_value_reads_back(session, type_, value):
    assert_it_reads_back(session, type_, value)


def assert_it_reads_back(session, type_, value):
    line = f"{ACTIONS[type_]} {value_codec.written(value)} 7"
    assert read_command(command_source(line), session.reader()).arguments == (value, 7)
    reader = value_codec.ValueReader({}, session.program)
    reader.cast = {("piece", it.key): (it.name, it.kind) for it in session.machine.pieces}
    text = "\n".join(value_codec.yaml_lines({"x": value}))
    assert reader.value(read_yaml(clean(text, "")).get("x"), type_of(session, type_), "x") == value


@given(TEXTS)
@example("null")
@example("1_000")
def test_text_is_text_to_any_reader_of_yaml(text):
    assert yaml.safe_load(value_codec.yaml_line({text: [text]})) == {text: [text]}


def test_what_is_too_long_for_a_line_gets_one_for_each_part():
    long = "x" * 60
    lines = {"side": {"short": {"hp": 1}, "long": {"cries": [long, {"a": long}]}}}
    assert [*value_codec.yaml_lines(lines)] == [
        "side:",
        "  short: {hp: 1}",
        "  long:",
        "    cries:",
        f"      - {long}",
        f"      - {{a: {long}}}",
    ]
