"""A command that wants real dice is taken back, and run again with the answers so far."""

from playing import piece, played, typed

from pennon.interpreter.api.public import session_of
from pennon.interpreter.battle.commands.types import Act
from pennon.interpreter.battle.session.questions import Answers
from pennon.interpreter.battle.session.results import Done, NeedsInput
from pennon.interpreter.engine.runtime.snapshot import Ref

ATTACK = Act("attack", (Ref("piece", "spears"), Ref("piece", "thieves")))


def test_nothing_changes_until_the_last_answer():
    battle, answers, asked = played(), Answers(ask_rolls=True), []
    for answer in (15, 6, 8):
        result = session_of(battle).run_asking(ATTACK, "", answers)
        assert isinstance(result, NeedsInput) and battle.state() == played().state()
        asked.append((result.question.label, list(result.said)))
        answers = answers.plus(answer)
    assert asked == [("to hit", []), ("damage", []), ("morale", ["spears hit thieves for 36."])]
    assert isinstance(session_of(battle).run_asking(ATTACK, "", answers), Done)
    assert piece(battle, "thieves")["hp"] == 140 - 36


def test_a_roll_left_to_pennon_is_the_same_on_each_run():
    session, answers = session_of(played()), Answers(True, None, (20, None))
    so_far = session.run_asking(ATTACK, "", answers)
    assert list(session.run_asking(ATTACK, "", answers.plus(2)).rolls[:2]) == so_far.rolls


def test_the_hit_is_shown_once_even_if_the_morale_roll_never_comes(pennon):
    for rolls in ((15, 6), (15, 6, 8)):
        run = pennon("play", "--dice", "ask", stdin=typed("attack spears thieves", *rolls))
        assert run.out.count("spears hit thieves for 36.") == run.out.count("to hit 1d20 = 15") == 1
        assert ("hp 140 → 104" in run.out) == (len(rolls) == 3)


def test_the_openings_rolls_are_asked_for(pennon, write):
    write("born.rules", "kind man:\n    hp: number = roll 1d6 + roll 1d8\n")
    write("born.yaml", "rules: born.rules\nsides: {red: {a: {}}}")
    run = pennon("play", "born.yaml", "--dice", "ask", stdin=typed(6, 8, "eval a.hp"))
    assert run.out.splitlines()[-1] == "14"
