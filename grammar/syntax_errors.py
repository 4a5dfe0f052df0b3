"""Puts a syntax error into words for someone who does not program."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from .diagnostics import Code, Diagnostic, closest, listing
from .keywords import RESERVED, Readings, Stack
from .lexer import NO_POWERS, ROLL_OPTIONS, Lexeme
from .source import Source, Span

# These can begin a line, but a word like one of them is seldom a slip for it.
_NEVER_MEANT = {"copy", "create", "draw", "warn", "from", "over", "under", "yes", "no"}
_FOREIGN = {
    "elif": "write `else if`",
    "while": "there are no open loops; write `for n in 1..10:`",
    "print": "write `say`",
    "then": "end the line with `:` and indent what follows",
    "var": "write `let`",
    "set": "write the field, `=` and its new value",
    "break": "`stop` leaves a step; put the loop in a step of its own",
    "continue": "put the rest of the loop under an `if`, or pick the items with `where`",
    "x": "write `*` to multiply",
    "times": "write `*` to multiply",
    "mod": "write `%` for the remainder",
    "div": "write `floor(a / b)`",
    "xor": "write `!=` between the two tests, each in brackets",
}
_FOREIGN_SIGNS = {
    "**": NO_POWERS,
    "//": "write `floor(a / b)` to divide and round down; a comment starts with `#`",
    "/*": "a comment starts with `#`",
    "<>": "write `!=` for `is not equal to`",
    "=>": "write `>=` for `at least`",
    "=<": "write `<=` for `at most`",
    "===": "write `==`",
    "!==": "write `!=`",
    ":=": "write `=`",
    "<<": "there are no shifts: multiply by 2, 4 or 8",
    ">>": "there are no shifts: write `floor(a / 2)`",
    "++": "write `+= 1`",
    "--": "write `-= 1`",
    "%=": "write it out, as in `n = n % 2`",
}
_FOREIGN_VALUES = {
    "if": "a choice is written `1 if TEST else 0`",
    "and": "`and` goes between two tests, as in `a > 0 and b > 0`",
    "or": "`or` goes between two tests, as in `a > 0 or b > 0`",
    ".": "a decimal starts with a digit, as in `0.5`",
    "=": "a value should come here, with no `=` before it",
}
_COMPARERS = ("<", "<=", ">", ">=", "==", "!=")
_OPERATORS = {*_COMPARERS, *"+-*/%.[(", "..", "and", "or", "not", "in", "is", "if", "has"}
_NEVER_MISSED = {*ROLL_OPTIONS, "rolled", "answered", "ahead"}
_OPENS_A_MODIFIER = {"NAME", "STRING", "replace", "remove"}
_CLASSES = {"NAME": "a name", "NUMBER": "a number", "STRING": "text in double quotes"}


def explain(
    source: Source, lexemes: Sequence[Lexeme], at: int, readings: Readings, states: Stack
) -> Diagnostic:
    """`states` are the parser's, when it could not take the token `at`."""
    expected = readings.expected(states)
    found = lexemes[min(at, len(lexemes) - 1)]
    span = found.within(source)
    if found.sort == "_INDENT":
        hint = "only the lines under one that ends in `:` are indented further"
        return Diagnostic(Code.SYNTAX, "this line is indented too far", span, hint)
    if "_INDENT" in expected:
        colon, hint = lexemes[at - 2].within(source), "indent the lines that belong to it"
        if lexemes[0].text in ("sequence", "loose"):
            hint += "; a loop holds phases, such as `moving: s may move`"
        return Diagnostic(Code.SYNTAX, "nothing is indented under this", colon, hint)
    if at == 0 and "NUMBER" not in expected:
        near = closest(found.text, expected)
        hint = f"did you mean `{near}`?" if near else "indent it if it belongs to the part above"
        title = f"a part of the rules cannot start with `{found.text}`"
        return Diagnostic(Code.SYNTAX, title, span, hint, suggestion=near or "")
    first = at
    while first and lexemes[first - 1].sort not in ("_NL", "_INDENT", "_DEDENT"):
        first -= 1
    line = lexemes[first:at]
    lacks_an_equals = "+=" in expected and found.text in ("+", "-", "*", "/")
    if len(line) == 1 and line[0].sort == "WORD" and not lacks_an_equals:
        if opener := _misspelt_opener(line[0].within(source), readings):
            return opener
    if found.sort in ("_NL", "_DEDENT"):
        title = "this line stops too soon"
    else:
        title = f"`{found.text[:40]}` does not fit here"
    following = lexemes[at + 1] if at + 1 < len(lexemes) else None
    context = _Context(line, found, following, expected)
    return Diagnostic(Code.SYNTAX, title, span, _advice(context))


def _misspelt_opener(word: Span, readings: Readings) -> Diagnostic | None:
    if word.text in _FOREIGN and len(word.text) > 1:
        title = f"the language has no `{word.text}`"
        return Diagnostic(Code.UNKNOWN_NAME, title, word, _FOREIGN[word.text])
    openers = {"else", *readings.line_openers()} - _NEVER_MEANT
    is_spelt_right = word.text.lower() in openers | readings.expected(readings.start)
    if not is_spelt_right and (near := closest(word.text, openers)):
        title, hint = f"a line cannot start with `{word.text}`", f"did you mean `{near}`?"
        return Diagnostic(Code.SYNTAX, title, word, hint, suggestion=near)
    return None


class _Context(NamedTuple):
    """Where the parser stopped: the line so far, what it found, and what it could have taken."""

    line: Sequence[Lexeme]
    found: Lexeme
    following: Lexeme | None
    expected: set[str]

    @property
    def words(self) -> list[str]:
        return [lexeme.text for lexeme in self.line]

    @property
    def after_a_number(self) -> bool:
        return bool(self.line) and self.line[-1].sort == "NUMBER"


def _advice(context: _Context) -> str:
    """For the slips that people are known to make; failing those, what was expected."""
    return (
        _about_other_languages(context)
        or _about_sequences(context)
        or _about_rolls(context)
        or _about_questions(context)
        or _about_conditions(context)
        or _about_signs(context)
        or _about_commas(context)
        or _about_lists(context)
        or _about_openers(context)
        or _about_names(context)
        or _wanted(context.expected)
    )


def _about_other_languages(context: _Context) -> str:
    """Their signs are two of ours run together, and the parser may stop at either or just after."""
    near = [it for it in (*context.line[-2:], context.found, context.following) if it]
    for left, right in pairwise(near):
        if left.end == right.start and (hint := _FOREIGN_SIGNS.get(left.text + right.text)):
            return hint
    words, found = context.words, context.found
    if words[-1:] == ["%"]:
        return "`%` gives a remainder; for 50 per cent, write `0.5` or `50 / 100`"
    if found.text == "(" and words[-2:-1] == ["."]:
        return f"nothing is called after a dot: write `{words[-1]}(...)`"
    after_a_factor = context.after_a_number or ")" in words[-1:]
    if found.text == "(" and "*" in context.expected and after_a_factor:
        return "write `*` to multiply, as in `2 * (a + b)`"
    wants_a_value = {"NUMBER", "NAME", "("} <= context.expected
    return _FOREIGN_VALUES.get(found.text.lower(), "") if wants_a_value else ""


def _about_sequences(context: _Context) -> str:
    words, text, expected = context.words, context.found.text.lower(), context.expected
    if "may" in expected:
        if words[-1] in ("may", "must"):
            return f"say whose phase it is: `{words[0]}: WHO {words[-1]} ...`; `battle` is anyone"
        if context.found.sort == "WORD":
            return "write `NAME: WHO may ACTION`, or `must` for just one move"
    if expected == {":", "before", "after"} or (text in ("may", "must") and len(words) == 1):
        return "a phase has its name on the same line: `moving: s may move`, `upkeep: pay(s)`"
    if {"may", "must"} & set(words[2:]) and words[1] in (":", "before", "after"):
        if text in ("once", "each") or words[-1] == "once":
            return "write `once each`, straight after the actions, for one move a piece"
        if "once" in expected or "NAME" in expected:
            return "list the actions by name alone, with commas between: `may move, shoot`"
    if words[:1] == ["for"] and words[-1] == ":" and expected == {"_NL"}:
        return "a loop holds phases, each on its own line under it: `moving: s may move`"
    if words[:1] == ["prefer"] and "_NL" in expected:
        return "write `prefer ACTION where TEST by KEY`; it sees the action's own parameters"
    return ""


def _about_rolls(context: _Context) -> str:
    words, found, expected = context.words, context.found, context.expected
    if "counting" in words[-5:] and "more" not in words and "less" not in words:
        return "say which faces count, as in `counting 5 or more`"
    after_a_value = "+" in expected and "NUMBER" not in expected
    if found.sort == "DICE" and found.text[0] in "dD" and after_a_value:
        return f"put the number of dice in brackets, as in `(n){found.text}`"
    if found.text == "as" and ("roll" in words or "faces" in words):
        return 'the label goes straight after the dice: `roll 1d20 as "to hit" + bonus`'
    if found.text in ROLL_OPTIONS and after_a_value and ("roll" in words or "faces" in words):
        return f"it goes straight after the dice, as in `roll (1d8 + 1d6) {found.text} ...`"
    if words[-1:] in (["keep"], ["drop"]) and "highest" in expected:
        return f"say which dice, as in `{words[-1]} lowest 1`"
    return ""


def _about_questions(context: _Context) -> str:
    if "default" in context.expected:
        return "end it with `default yes`, `default no` or a test; or, to pick an item, `from LIST`"
    if "ask" in context.words[-2:]:
        return 'say who is asked, and then what: `ask target "Spend luck?" default no`'
    return ""


def _about_conditions(context: _Context) -> str:
    words, expected = context.words, context.expected
    if words[:1] == ["give"] and "for" in words and "NAME" in expected:
        return "give a time and its clock, as in `for 3 rounds`"
    if words[:1] == ["clock"] and "=" in expected:
        return "a clock is written `clock round, rounds = battle.round`"
    if words[-2:] == ["has", "no"] or [*words[-1:], context.found.text] == ["has", "not"]:
        return "put `not` first, as in `not target has blessed`"
    if context.found.text == "if" and expected - {"_DEDENT", "_NL"} == _OPENS_A_MODIFIER:
        return "a condition only changes fields; write `morale += 1 if TEST else 0`"
    if "+=" in expected and "." not in expected:
        return "a line of a condition changes one field, as in `morale += 1`"
    return ""


def _about_signs(context: _Context) -> str:
    words, text, expected = context.words, context.found.text, context.expected
    if text == ":" and "->" in expected and context.after_a_number:
        return "write odds as a fraction: 3/1 for 3:1"
    if context.found.sort == "_NL" and ":" in expected and "(" not in words[-2:]:
        return "end it with `:`" if len(words) > 1 else "a field is written `name: number = 0`"
    if text == "=" and "==" in expected:
        return "write `==` to compare"
    if text == "=" and ":" in expected and len(words) <= 2:
        return "a field needs a type, as in `name: number = 0`"
    if text == "==" and "=" in expected:
        return "write a single `=` to give something a value"
    if text in _COMPARERS and any(word in _COMPARERS for word in words):
        return "compare two things at a time: `1 < n and n < 5`"
    return ""


def _about_commas(context: _Context) -> str:
    found, following, expected = context.found, context.following, context.expected
    if found.text == "," and context.after_a_number and following:
        if following.sort in ("NUMBER", "DICE") and following.start == found.end:
            return (
                "write decimals with a point (4.5), and thousands with no comma; "
                "for several values, make a list"
            )
    if found.text == "," and "_NL" in expected and "+" in expected:
        return "only one value goes here; to give several, make a list, as in `[1, 2]`"
    in_parameters = expected == {":"} or ")" in expected
    if found.text in (",", ")") and in_parameters and context.words[:1] != ["table"]:
        return "give each parameter a type, as in `(target: unit, bonus: number)`"
    return ""


def _about_lists(context: _Context) -> str:
    words, text = context.words, context.found.text
    if text == "for" and "for" in words:
        return "a list has one `for`; for two, `add` to a list within two loops"
    if text == "[" and _ends_in_all_kind(words):
        return f"put the list in brackets first, as in `(all {words[-1]})[1]`"
    if text == "." and _ends_in_all_kind(words):
        return f"`all {words[-1]}` is a list; for a field of each, write `[x.FIELD for x in ...]`"
    return ""


def _ends_in_all_kind(words: list[str]) -> bool:
    return len(words) >= 2 and words[-2].lower() == "all" and words[-1].isidentifier()


def _about_openers(context: _Context) -> str:
    if context.found.text == "else" and not context.line:
        return "an `else` lines up with its `if`"
    if context.words[-1:] == ["referee"] and "action" in context.expected:
        return "only an action can be the referee's: write `referee action`"
    if context.words[:1] == ["extends"] and context.found.text in ("/", "-", "."):
        return 'put the name in quotes, as in `extends "skirmish/criticals"`'
    if context.words == ["extend"]:
        return (
            "a kind, words or a table can be extended, as can a record, a condition or the "
            "sequence; `replace` anything else, and call `usual`"
        )
    return ""


def _about_names(context: _Context) -> str:
    found, expected = context.found, context.expected
    if found.sort == "DICE" and "NAME" in expected:
        return f"`{found.text}` reads as dice; choose another name"
    if found.sort != "WORD":
        return ""
    if found.text.lower() in RESERVED and "NAME" in expected and "NUMBER" not in expected:
        return f"`{found.text}` is one of the few reserved words; choose another name"
    near = closest(found.text, sorted(word for word in expected if word.islower()))
    return _FOREIGN.get(found.text.lower(), f"did you mean `{near}`?" if near else "")


def _wanted(expected: set[str]) -> str:
    if {"NUMBER", "NAME", "("} <= expected:
        return "a value should come here, such as a number or a name"
    if "NAME" in expected and "whole" in expected:
        return "a type should come here, such as `number`, `dice` or `yes or no`"
    words = sorted(word for word in expected - _NEVER_MISSED if not word.isupper())
    if "+" in expected and "*" in expected:
        words = [word for word in words if word not in _OPERATORS]
    wanted = [listing(words, "or")] if words else []
    if "_NL" in expected:
        expected = expected - {"STRING"}  # A description may end a line, but is never missed.
    wanted += [text for name, text in _CLASSES.items() if name in expected]
    if "_NL" in expected:
        wanted.append("the end of the line")
    return f"expected {', or '.join(wanted)}" if wanted else ""
