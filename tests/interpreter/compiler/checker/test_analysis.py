"""What an editor is told: a partial program, coded diagnostics, and every mention of a name."""

import re

import pytest
from playing import ROOT

from pennon.grammar import nodes
from pennon.grammar.diagnostics import Code
from pennon.grammar.parser import example_body
from pennon.interpreter.compiler.checker.references import Analysis
from pennon.interpreter.compiler.checker.scope import Category, Symbol
from pennon.interpreter.compiler.program.builtins import BUILTINS
from pennon.interpreter.compiler.program.types import WHOLE
from pennon.interpreter.compiler.sources.layers import with_rules
from pennon.interpreter.host.disk import DISK

HOUSE_RULE = """
    extends "skirmish"
    extend kind unit:
        replace hp_each: number = 4
        show HP_each
    replace step wound(c: character, amount: number):
        usual()
    remove trigger first_loss
    trigger mine after wound if amount > 1:
        hurt(target: c, amount: 0)
    trigger early at export ahead of muster:
        say scale_for(members: 2).scale
"""


def analysed(*references):
    return Analysis(with_rules(DISK, (), references))


def symbols_at(analysis, source, offset):
    here = (it for it in analysis.references if it.span.source == source)
    return [it.symbol for it in here if it.span.start == offset]


def starts_in_code(word, text):
    """Where the word stands, other than in a comment or in the plain part of a text."""

    def blank(found):
        return re.sub(r"(\{[^{}]*\})|.", lambda it: it[1] or " ", found[0])

    code = re.sub(r'"(?:\{[^{}]*\}|[^"\n])*"|#.*', blank, text)
    return [found.start() for found in re.finditer(rf"\b{word}\b", code)]


@pytest.mark.parametrize(
    "symbol", [Symbol(Category.FIELD, "hp_each", "unit"), Symbol(Category.WORD, "steady")]
)
def test_every_mention_in_skirmish_is_found(symbol):
    analysis = analysed("skirmish")
    expected = starts_in_code(symbol.name, analysis.program.stack[0].source.text)
    assert len(expected) > 25
    assert [span.start for span in analysis.mentions(symbol)] == expected


@pytest.mark.parametrize(
    "path",
    [*sorted(ROOT.glob("rulesets/*/*.rules")), ROOT / "examples" / "storm.rules"],
    ids=lambda it: it.stem,
)
def test_no_name_is_left_out(path):
    analysis = analysed(path)
    indexed = {reference.span for reference in analysis.references}
    own = {*BUILTINS, "usual", "self", "battle", "number", "text", "dice", "outcome", "tactic"}
    own |= {"face", "headline", "natural", "sequence", "place", "turn", "board", "hexes", "inches"}
    for part in analysis.program.stack[-1].file.declarations:
        roots = example_body(part) if part.sort == "example" else [part]
        names = [it for root in roots for it in root.walk() if isinstance(it, nodes.Name)]
        lines = [it for root in roots for it in root.walk() if isinstance(it, nodes.Scripted)]
        names = set(names) - {answer for line in lines for answer in line.answers}
        names = {it for it in names if not (part.sort == "example" and it.text[1:].isdigit())}
        assert [it.span for it in names if it.text not in own and it.span not in indexed] == []


def test_a_house_rule_shares_its_names_with_the_game(write):
    analysis = analysed(write("mine.rules", HOUSE_RULE))
    source = analysis.program.stack[-1].source

    def declared(text):
        symbols = symbols_at(analysis, source, source.text.index(text))
        return [(it.source.name, it.text) for it in analysis.declarations(symbols[0])]

    game = "skirmish.rules"
    assert declared("HP_each") == [(game, "hp_each"), ("mine.rules", "hp_each")]
    assert declared("wound if") == [(game, "wound"), ("mine.rules", "wound")]
    for text in ("first_loss", "muster", "target", "members", "scale_for"):
        assert declared(text) == [(game, text)]


def test_renaming_a_parameter_reaches_all_that_share_it(write):
    rules = """
        kind u
        action one(who: u): say who
        action two(who: u): one(who: who)
        action three(who: u): say who
        constraint both on one, two:
            require who == who
    """
    analysis = analysed(write("game.rules", rules))
    source = analysis.program.stack[0].source
    (symbol,) = symbols_at(analysis, source, source.text.index("who"))
    assert [span.line for span in analysis.to_rename(symbol)] == [2, 2, 3, 3, 3, 6, 6]


def test_mistakes_leave_the_rest_checked_and_say_how_to_mend_them(write):
    rules = """
        kind unit:
            morale: whole number = 7
        define timid(u: unit) = u.moral < 3 or true
        define torn( =
        define nerve(u: unit) = u.morale
        define count_up(u: unit) = len([u]) + morale
        define wrong() = 1 + yes
        define loop() = loop()
    """
    analysis = analysed(write("game.rules", rules))
    assert analysis.program.defines["nerve"].result == WHOLE
    assert len(analysis.mentions(Symbol(Category.FIELD, "morale", "unit"))) == 2
    assert [(it.code, it.suggestion) for it in analysis.diagnostics] == [
        (Code.UNKNOWN_NAME, "morale"),
        (Code.UNKNOWN_NAME, "yes"),
        (Code.SYNTAX, ""),
        (Code.UNKNOWN_NAME, "length"),
        (Code.UNKNOWN_NAME, "u.morale"),
        (Code.WRONG_TYPE, ""),
        (Code.CIRCULAR, ""),
    ]


@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.parametrize("around", ["{}" + " + x" * 55, "max(x, " * 55 + "{}" + ")" * 55])
def test_a_long_chain_of_long_formulas_is_checked_in_either_order(write, step, around):
    lines = [
        f"define f{n}(x: whole number) = {around.format(f'f{n - 1}(x)')}" for n in range(1, 38)
    ]
    lines = ["define f0(x: whole number) = x", *lines][::step]
    analysis = analysed(write("deep.rules", "\n".join(["kind u", *lines])))
    assert analysis.diagnostics == []
    assert analysis.program.defines["f37"].result == WHOLE


def test_a_part_may_be_replaced_any_number_of_times(write):
    replacements = "".join(f"replace define n() = {n}\n" for n in range(1, 1201))
    analysis = analysed(write("many.rules", f"kind u\ndefine n() = 0\n{replacements}"))
    assert (analysis.diagnostics, analysis.program.defines["n"].expression.value) == ([], 1200)


@pytest.mark.parametrize(
    ("symbol", "count"),
    [
        (Symbol(Category.CONDITION, "pinned"), 3),
        (Symbol(Category.RECORD, "weapon"), 5),
        (Symbol(Category.CLOCK, "rounds"), 2),
        (Symbol(Category.FIELD, "shots", "weapon"), 4),
        (Symbol(Category.FIELD, "aim", "company"), 5),
        (Symbol(Category.WORD, "rubble"), 3),
    ],
)
def test_records_conditions_and_clocks_are_indexed(symbol, count):
    analysis = analysed(ROOT / "examples" / "storm.rules")
    assert [span.text for span in analysis.mentions(symbol)] == [symbol.name] * count
    assert len(analysis.declarations(symbol)) == 1
