"""Asks the grammar's table what fits, without building any tree."""

from ...grammar.diagnostics import PennonError
from ...grammar.keywords import Stack
from ...grammar.lexer import Lexeme, lexemes_of
from ...grammar.parser import loaded_parser
from ...grammar.source import Source, Span


def _lexemes(part: str) -> list[Lexeme]:
    try:
        return lexemes_of(Span(Source("", part), 0, len(part)))
    except PennonError:
        return []


def _states_after(lexemes: list[Lexeme], count: int) -> Stack:
    """Empty if the first `count` of them do not fit."""
    parser, readings = loaded_parser()
    states = tuple(parser.parse_interactive("", start="part").parser_state.state_stack)
    for at in range(count):
        if not (states := readings.advance(states, readings.choose(states, lexemes, at))):
            break
    return states


def reads_to_the_end(part: str) -> bool:
    lexemes = _lexemes(part)
    states = _states_after(lexemes, len(lexemes)) if lexemes else ()
    # A heading such as `action go():` fits as far as it goes, but lacks its block.
    return bool(states) and lexemes[-2].text != ":"


def keywords_at(part: str, offset: int) -> list[str]:
    """Those that could stand in place of the word that starts there."""
    lexemes = _lexemes(part)
    at = next((n for n, it in enumerate(lexemes) if (it.sort, it.start) == ("WORD", offset)), None)
    if at is None or not (states := _states_after(lexemes, at)):
        return []
    expected = loaded_parser()[1].expected(states)
    return sorted(word for word in expected if word.isalpha() and word.islower())
