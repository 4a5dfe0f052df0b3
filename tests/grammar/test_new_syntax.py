"""What is added to the grammar needs no list kept in step, and changes no file that was valid."""

import pytest

from pennon.grammar import keywords, parser
from pennon.grammar.lexer import lexemes_of, parts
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


AS_A_NAME = """\
words WORD: WORD, other
kind WORD is WORD:
    WORD: WORD = WORD
    show WORD, WORD
action WORD(WORD: WORD):
    WORD = WORD - 1 + WORD [1] + WORD (WORD) + WORD.WORD
    WORD(WORD: WORD)
    remove WORD from WORD
    take WORD from WORD
    let WORD = ask WORD "which?" from WORD
    give WORD to WORD for WORD WORD
    for WORD in WORD where WORD by WORD: add WORD to WORD
"""


def terminals_in(text, readings):
    found = []
    for part in parts(Source("", text)):
        states, lexemes = readings.start, lexemes_of(part)
        for at in range(len(lexemes)):
            found.append(readings.choose(states, lexemes, at))
            states = readings.advance(states, found[-1])
            assert states, part.text
    return found


def test_no_keyword_newer_than_the_first_release_captures_a_name():
    """It takes them from the grammar, and so covers each one as it is added."""
    readings = parser.loaded_parser()[1]
    later = {it for it in readings.terminals if it.isalpha() and it.islower()}
    later -= set(keywords.RELEASED[0].split())
    assert "take" in later
    wanted = terminals_in(AS_A_NAME.replace("WORD", "plain"), readings)
    for word in sorted(later):
        assert terminals_in(AS_A_NAME.replace("WORD", word), readings) == wanted, word
