"""Sequences of play, where generated games have found them wrong."""

from conformance.native import Native
from sequences import after, game, turn

from pennon.interpreter.analysis.position import present_of
from pennon.interpreter.api.public import session_of

SEQUENCE = """
action hurl(a: fighter, force: number = a.speed + 1, spin: number = force * 2): a.hits += spin
sequence:
    for f in all fighter by -f.speed:
        acting: f must hurl
"""


def test_a_default_that_reads_an_earlier_argument_is_worked_out(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    battle = game(SEQUENCE)
    assert turn(battle) == (1, "acting", "ann")
    assert after(battle, "auto") == (2, "acting", "ann")
    assert battle.state()["pieces"]["ann"]["hits"] == (9 + 1) * 2


def test_done_in_an_action_does_not_upset_a_tactic_that_ignores_the_turns(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rules = """
    action smite(a: fighter):
        for b in all fighter where b.side != a.side: b.hp = 0
        done
    loose sequence:
        for s in all side:
            acting: s may smite
    tactic: smite(first(all fighter))
    """
    position = present_of(session_of(game(rules)))
    assert Native(position).ending(seed=1, number=1)[:2] == ("red", 1)
