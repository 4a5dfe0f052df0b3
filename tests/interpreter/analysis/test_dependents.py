"""A study varies a field, and those whose defaults rest on it follow, or it is refused."""

import json
from fractions import Fraction

import pytest

from pennon.grammar.diagnostics import PennonError
from pennon.interpreter import Battle
from pennon.interpreter.analysis.questions.splits import Force
from pennon.interpreter.analysis.questions.varied_field import VariedField, as_listed
from pennon.interpreter.api.forms.study_choices import owners_in
from pennon.interpreter.api.studies.study import load_situation
from pennon.interpreter.compiler.lowering.layout import layout_of

GAME = """
kind unit:
    count: whole number = 10
    each: number = 2
    derived worth = count * each
    hp: number = worth
    most: number = hp + 1
    luck: number = 0
    drill: number = count
    nerve: number = drill
    chief: optional unit = none
    awe: number = 0 if chief == none else chief.most
kind side:
    pay: number = sum([u.count for u in all unit where u.side == self])
condition swollen:
    count += 5
action wait(): say "Nothing."
action wear(u: unit):
    u.hp -= 1
    u.most -= 1
    u.awe -= 1
    u.nerve -= 1
    u.side.pay -= 1
outcome:
    draw
tactic:
    wait()
"""


@pytest.fixture
def opening(write):
    def make(red, rules=GAME):
        write("game.rules", rules)
        scenario = write("game.yaml", f"rules: game.rules\nsides: {{red: {{{red}}}, blue: {{}}}}")
        return load_situation(str(scenario)).position

    return make


def values(position, field):
    return [it.values[field] for it in as_listed(position).values() if field in it.values]


def test_fields_that_are_given_their_defaults_follow_however_far_off(opening):
    position = opening("pay: 20, A: {hp: 20, most: 21, luck: 3}, B: {chief: A, awe: 21, hp: 7}")
    varied = VariedField(position, "A.count").set_to(Fraction(4))
    found = [values(varied, it) for it in ("hp", "most", "awe", "luck", "pay")]
    assert found == [[8, 7], [9, 8], [0, 9], [3, 0], [14, 0]]
    assert values(Force(position, ["A"], "count").divided((3, 7)), "hp") == [6, 14, 7]


@pytest.mark.parametrize(
    ("red", "culprit"),
    [
        ("A: {hp: 19}", "A has its own `hp`"),
        ("A: {most: 30}", "A has its own `most`"),
        ("A: {hp: 4d6+100}", "A has its own `hp`"),
        ("A: {}, B: {chief: A, awe: 2}", "B has its own `awe`"),
        ("A: {}, pay: 3", "red has its own `pay`"),
    ],
)
def test_one_with_a_value_of_its_own_is_refused(opening, red, culprit):
    position = opening(red)
    for study in (
        lambda: VariedField(position, "A.count"),
        lambda: Force(position, ["A"], "count"),
    ):
        with pytest.raises(PennonError, match=culprit):
            study()
    assert values(VariedField(position, "A.luck").set_to(Fraction(2)), "luck")[0] == 2


@pytest.mark.parametrize("drill", [3, 10])
def test_a_given_field_that_play_never_changes_is_kept(opening, drill):
    position = opening(f"A: {{drill: {drill}, nerve: 1}}, B: {{}}")
    varied = VariedField(position, "A.count").set_to(Fraction(4))
    assert [values(varied, it) for it in ("drill", "nerve", "hp")] == [
        [drill, 10],
        [1, 10],
        [8, 20],
    ]


def test_a_field_of_the_same_name_in_another_piece_or_kind_is_no_reason_to_refuse(opening):
    position = opening("A: {}, B: {}, C: {chief: B, awe: 2}")
    assert values(VariedField(position, "A.count").set_to(Fraction(4)), "awe") == [0, 0, 2]
    rules = GAME.replace("kind side:", "kind side:\n    drill: number = 0")
    position = opening("A: {drill: 3}", rules.replace("u.side.pay", "u.side.drill"))
    assert values(VariedField(position, "A.count").set_to(Fraction(4)), "drill") == [3, 0, 0]


def test_the_pass_is_balanced_with_its_own_troop_skill():
    position = load_situation("the-pass").position
    varied = VariedField(position, "column.war").set_to(Fraction(5))
    assert (values(varied, "war"), values(varied, "troop_skill")) == ([5, 4], [2, 4])


def test_one_whose_default_is_rolled_is_refused(opening):
    position = opening("A: {hp: 10}", GAME.replace("= worth", "= roll (count)d1"))
    with pytest.raises(PennonError, match="A has its own `hp`"):
        VariedField(position, "A.count")


@pytest.mark.parametrize(
    ("red", "message"),
    [
        ("A: {}, B: {hp: 3}", "B has its own `hp`"),
        ("A: {}, B: {each: 3}", "differ in `each`"),
        ("A: {}, B: {conditions: [swollen]}", "differ in `conditions`"),
        ("A: {}, B: {count: 2d6}", "is rolled"),
    ],
)
def test_only_like_pieces_of_a_known_size_are_pooled(opening, red, message):
    with pytest.raises(PennonError, match=message):
        Force(opening(red), ["A", "B"], "count")


def test_the_total_is_what_the_scenario_lists(opening):
    assert Force(opening("A: {hp: 20}, B: {count: 5, each: 2}"), ["A", "B"], "count").total == 15
    assert Force(opening("A: {conditions: [swollen]}"), ["A"], "count").total == 10


def exported(scenario, *commands):
    battle = Battle.load(scenario, seed=1)
    for command in (*commands, "export next.yaml"):
        assert battle.run(command).ok
    return "next.yaml"


def spelt_out(position):
    """As a scenario that gives every field that play changes."""
    layout, full = layout_of(position.program), as_listed(position).items()
    changed = layout.written - {*layout.turn_fields}
    return position.with_values(
        {(owner, it): entry.values[it] for owner, entry in full for it in changed & {*entry.values}}
    )


def opened(position):
    """The pieces alone, since an export has already rolled for such things as the weather."""
    return {owner: it.values for owner, it in as_listed(position).items() if owner.group == "piece"}


@pytest.mark.parametrize("scenario", ["the-ford", "lord-baba", "the-pass", "pike-and-lance"])
def test_a_study_of_an_exported_position_agrees_with_one_of_the_original(write, scenario):
    original = load_situation(scenario)
    copies = load_situation(exported(scenario)).position, spelt_out(original.position)
    compared = 0
    for owner in owners_in(original)[:4]:
        for field in owner.numbers:
            try:
                dial = VariedField(original.position, name := f"{owner.name}.{field}")
            except PennonError:
                continue
            if dial.set_to(value := dial.start + 1).is_allowed():
                compared += 1
                for copy in copies:
                    assert opened(VariedField(copy, name).set_to(value)) == opened(
                        dial.set_to(value)
                    )
    assert compared > 10


def test_the_ford_is_divided_and_balanced_alike_after_an_export(pennon, write):
    def answers(scenario):
        options = "--seed", 1, "--jobs", 1, "--json"
        best = pennon("optimize", scenario, "levy", "--max-units", 3, "-n", 1500, *options)
        fair = pennon("balance", scenario, "orcs.count", "-n", 200, *options)
        return json.loads(best.out)["best"], json.loads(fair.out)["curve"]

    assert answers(exported("the-ford")) == answers("the-ford")


def test_a_wounded_unit_is_refused_with_the_way_out(pennon, write):
    done = pennon("optimize", exported("the-ford", "damage levy 2"), "levy")
    assert done.status == 1 and "would be 202.5: leave `hp` out" in " ".join(done.err.split())
