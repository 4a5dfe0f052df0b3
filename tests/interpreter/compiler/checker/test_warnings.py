"""House rules that would do nothing, alone or because of each other."""

from itertools import permutations
from pathlib import Path

import pytest
from playing import ROOT

from pennon.grammar.diagnostics import Code, PennonError
from pennon.interpreter import Battle
from pennon.interpreter.compiler.checker.check import check
from pennon.interpreter.compiler.sources.layers import with_rules
from pennon.interpreter.host.disk import DISK

BLESS = "replace define hits(a: combatant, t: combatant, bonus: number) = usual(a, t, bonus + 1)"
CRIT = """
replace step strike(attacker: combatant, target: combatant, bonus: number):
    if roll 1d20 + bonus >= armour_to_beat(attacker, target):
        hurt(target, damage_dealt(attacker, target))
"""
GAME = """
kind band:
    ac: number = 10
    hp: number = 5
    warn if ac < 5: "{self} is nearly naked."
kind chief is band
"""
HOUSE_RULES = sorted((ROOT / "rulesets" / "house-rules").glob("*.rules"))


@pytest.fixture
def load(write):
    def load_rules(game="skirmish", **texts):
        files = [write(f"{name}.rules", f'extends "{game}"\n{it}\n') for name, it in texts.items()]
        return check(with_rules(DISK, (), [game, *files]))

    return load_rules


def refusals(load, **texts):
    with pytest.raises(PennonError) as error:
        load(**texts)
    return error.value.diagnostics


@pytest.mark.parametrize("order", [("bless", "crit"), ("crit", "bless")])
def test_a_change_that_nothing_calls_names_both_house_rules(load, order):
    texts = {"bless": BLESS, "crit": CRIT}
    (error,) = refusals(load, **{name: texts[name] for name in order})
    assert error.code is Code.NO_EFFECT
    assert (error.span.source.name, error.span.text) == ("bless.rules", "hits")
    assert (error.other.source.name, error.other.text) == ("crit.rules", "strike")
    assert "bless.rules" in error.title
    assert "crit.rules" in error.title


@pytest.mark.parametrize("command", ["check", "play"])
def test_the_command_line_refuses_a_change_that_never_runs(command, write, pennon):
    texts = {"bless": BLESS, "crit": CRIT}
    files = [write(f"{name}.rules", f'extends "skirmish"\n{it}\n') for name, it in texts.items()]
    run = pennon(command, "lord-baba", *(f"--rules={file}" for file in files))
    assert run.status == 1
    assert "bless.rules has no effect: with crit.rules" in run.err


def test_a_file_may_say_that_it_does_without_a_change(load):
    assert load(bless=BLESS, crit=f'extends "bless.rules"\n{CRIT}\nremove define hits')


def test_changes_that_both_run_get_no_warning(load):
    assert load(bless=BLESS).warnings == load(crit=CRIT).warnings == []
    wraps = "replace step strike(a: combatant, t: combatant, bonus: number): usual(a, t, bonus)"
    assert load(bless=BLESS, wraps=wraps).warnings == []


@pytest.mark.parametrize(
    ("change", "cause", "lost", "loads"),
    [
        (
            'trigger t after close: say "x"',
            "remove action engage\nremove action attack\nremove tactic\nremove step take_turn",
            "close",
            True,
        ),
        (
            "replace define leadership(u: unit) = 1",
            "replace step check_morale(u: unit, bonus: number): stop",
            "leadership",
            False,
        ),
        (
            "extend table scale_for:\n    replace 2-5 -> 2",
            "extend kind combatant:\n    replace derived scale = 1",
            "scale_for",
            False,
        ),
        ('trigger t before heal: say "x"', "remove action heal", "heal", True),
    ],
)
def test_whatever_is_cut_off_at_any_remove_is_named(load, change, cause, lost, loads):
    texts = {"change": change, "cause": cause}
    warnings = load(**texts).warnings if loads else refusals(load, **texts)
    assert {(it.span.text, it.other.source.name) for it in warnings} == {(lost, "cause.rules")}


@pytest.mark.parametrize("line", ["replace derived alive = 1", "replace hp: number = 3"])
def test_a_replacement_that_a_subkind_would_miss_is_refused(load, line):
    with pytest.raises(PennonError, match="does not reach `unit`"):
        load(mine=f"extend kind combatant:\n    {line}")
    both = f"extend kind combatant:\n    {line}\nextend kind unit:\n    {line}"
    assert load(mine=both).warnings == []


def test_an_extension_reaches_subkinds_with_their_own_words_and_columns(load):
    mine = "extend kind combatant:\n    extend status: waiting, fled\n    show move"
    program = load(other="extend kind unit:\n    extend status: waiting", mine=mine)
    for name in ("unit", "character"):
        kind = program.kinds[name]
        assert kind.fields["status"].type.words[-2:] == ("waiting", "fled")
        assert kind.shown[-1] == "move"
    assert "within" in program.kinds["character"].shown


def test_an_extension_wraps_a_subkinds_own_formula_once(write):
    kinds = (
        "kind band:\n    derived worth = 1\n"
        "kind chief is band:\n    replace derived worth = 10\n"
        "kind king is chief:\n    replace derived worth = 100\n"
        "kind heir is king:\n    replace derived worth = usual() + 1000\n"
    )
    write("game.rules", kinds)
    write(
        "twice.rules", 'extends "game"\nextend kind band:\n    replace derived worth = 2 * usual()'
    )
    pieces = ", ".join(f"{it[0]}: {{kind: {it}}}" for it in ("band", "chief", "king", "heir"))
    scenario = write("s.yaml", f"rules: twice.rules\nsides: {{red: {{{pieces}}}}}")
    worths = Battle.load(scenario).run("eval [p.worth for p in all band]").data["value"]
    assert worths == [2, 20, 200, 1200]


def test_a_strangers_subkind_keeps_its_own_default(load):
    dragons = "kind dragon is character:\n    replace move: number = 240"
    slow = "extend kind combatant:\n    replace move: number = 60"
    assert load(dragons=dragons, slow=slow).warnings == []


def test_an_extension_may_be_repeated_for_each_subkind(load):
    lines = ":\n    extend status: waiting\n    show move\n"
    program = load(
        mine="".join(f"extend kind {k}{lines}" for k in ("combatant", "unit", "character"))
    )
    assert program.warnings == []
    assert "waiting" in program.kinds["character"].fields["status"].type.words


def test_ahead_of_orders_a_house_rule_before_the_game(load, write, pennon):
    recover = (
        "trigger recover(u: unit) at export ahead of muster:\n"
        "    u.hp += u.hp_each * floor((u.count - u.alive) / 2)"
    )
    assert load(recover=recover).warnings == []
    write("s.yaml", "rules: skirmish\nsides: {red: {mob: {count: 10, hp_each: 4, morale: 12}}}")
    run = pennon(
        "play", "s.yaml", "--rules", "recover.rules", stdin="damage mob 16\nexport x.yaml\n"
    )
    assert run.status == 0, run.err
    assert "count: 8" in Path("x.yaml").read_text(encoding="utf-8")


def test_ahead_of_a_trigger_of_another_moment_is_refused(load):
    (error,) = refusals(load, mine='trigger t at start ahead of muster: say "x"')
    assert (error.code, error.span.text) == (Code.NO_EFFECT, "muster")


@pytest.mark.parametrize(
    ("change", "counts"),
    [
        ("band:\n    replace hp: number = 1", (1, 1)),
        ("band:\n    replace ac: number = 9", (0, 0)),
        ('band:\n    replace ac: text = "mail"', (0, 0)),
        ("band:\n    remove ac", (0, 0)),
        ("chief:\n    replace ac: number = 2", (1, 0)),
        ('chief:\n    warn if hp > 9: "Big."', (1, 2)),
        ('band:\n    replace ac: number = 9\n    warn if ac > 9: "Odd."', (1, 1)),
    ],
)
def test_a_warn_line_goes_with_the_field_that_it_names(load, write, change, counts):
    kinds = load(write("game.rules", GAME), mine=f"extend kind {change}").kinds
    assert (len(kinds["band"].warnings), len(kinds["chief"].warnings)) == counts


def test_a_warn_line_goes_with_a_kind_that_it_inherits_from(load, write):
    game = write("game.rules", f'{GAME}kind king is chief:\n    warn if hp > 9: "Big."')
    assert load(game, mine="replace kind band:\n    luck: number").kinds["king"].warnings == []


def test_nothing_that_ships_gets_a_warning():
    files = [*(ROOT / "rulesets").rglob("*.rules"), *(ROOT / "examples").glob("*.rules")]
    games = {file: with_rules(DISK, (), [file])[0].name for file in HOUSE_RULES}
    pairs = [(one, other) for one, other in permutations(games, 2) if games[one] == games[other]]
    assert len(pairs) >= 12
    for stack in [*([file] for file in files), *pairs]:
        assert check(with_rules(DISK, (), stack)).warnings == [], stack
