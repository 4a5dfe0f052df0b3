"""What is added to the grammar needs no list kept in step, and changes no file that was valid."""

import pytest

from pennon.grammar import keywords, parser
from pennon.grammar.lexer import lexemes_of
from pennon.grammar.source import Source, Span


def test_every_rule_builds_a_node_or_keeps_its_words():
    rules = parser.loaded_parser()[0].rules
    trees = {
        rule.alias or rule.origin.name
        for rule in rules
        if (rule.alias or not rule.options.expand1) and not rule.options.keep_all_tokens
    }
    unbuilt = {it for it in trees if not it.startswith("_") and not parser.BUILDERS.builder(it)}
    assert "take" in trees and unbuilt == {"lone_expression"}


@pytest.fixture
def readings(tmp_path, monkeypatch):
    """Of a grammar to which `mend X`, an operand, has been added since the last release."""
    text = parser.GRAMMAR.read_text(encoding="utf-8")
    text = text.replace('      | "all" NAME ', '      | "mend" unary -> mend\n      | "all" NAME ')
    (grammar := tmp_path / "rules.lark").write_text(text, encoding="utf-8")
    monkeypatch.setattr(parser, "GRAMMAR", grammar)
    return lambda: keywords.Readings(parser.build_parser())


def keywords_in(formula, readings):
    text = f"define x = {formula}"
    lexemes = lexemes_of(Span(Source("", text), 0, len(text)))
    states, found = readings.start, []
    for at, lexeme in enumerate(lexemes):
        terminal = readings.choose(states, lexemes, at)
        states = readings.advance(states, terminal)
        assert states
        if lexeme.sort == "WORD" and terminal != "NAME":
            found.append(lexeme.text)
    return found[1:]


def test_a_new_keyword_loses_to_those_of_every_release(readings, monkeypatch):
    new = readings()
    assert keywords_in("mend 1", new) == ["mend"]
    assert keywords_in("mend - 1", new) == []
    assert keywords_in("mend has - 1", new) == ["mend"]
    # Either `mend` or `has` is the keyword here, and `has` came with the second release.
    assert keywords_in("mend has [a][1]", new) == ["has"]
    monkeypatch.setattr(
        keywords, "RELEASED", ("mend " + keywords.RELEASED[0], keywords.RELEASED[1])
    )
    assert keywords_in("mend has [a][1]", readings()) == ["mend"]
