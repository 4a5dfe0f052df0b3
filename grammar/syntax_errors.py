"""Puts a syntax error into words for someone who does not program."""

from collections.abc import Sequence

from .diagnostics import Code, Diagnostic, closest, listing
from .keywords import RESERVED
from .lexer import Lexeme
from .source import Source, Span

_PARTS = (
    "ruleset", "kind", "words", "table", "define", "action", "step", "constraint", "trigger",
    "outcome", "tactic", "example", "replace", "extend", "remove", "extends", "main", "abstract",
)  # fmt: skip
_OPENERS = (
    "let", "if", "else", "for", "add", "remove", "say", "discard", "return", "stop", "victory",
    "require", "given", "expect", "derived", "show", "replace", "extend", "extends", "language",
    "otherwise", "each",
)  # fmt: skip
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
}
_COMPARERS = ("<", "<=", ">", ">=", "==", "!=")
_OPERATORS = {*_COMPARERS, *"+-*/%.[(", "..", "and", "or", "not", "in", "is", "if"}
_ROLL_OPTIONS = {"keep", "exploding", "through", "counting"}
_CLASSES = {"NAME": "a name", "NUMBER": "a number", "STRING": "text in double quotes"}


def explain(source: Source, lexemes: Sequence[Lexeme], at: int, expected: set[str]) -> Diagnostic:
    found = lexemes[min(at, len(lexemes) - 1)]
    span = Span(source, found.start, found.end)
    if found.sort == "_INDENT":
        hint = "only the lines under one that ends in `:` are indented further"
        return Diagnostic(Code.SYNTAX, "this line is indented too far", span, hint)
    if "_INDENT" in expected:
        colon = lexemes[at - 2]
        hint = "indent the lines that belong to it"
        return Diagnostic(
            Code.SYNTAX,
            "nothing is indented under this",
            Span(source, colon.start, colon.end),
            hint,
        )
    if at == 0:
        near = closest(found.text, _PARTS)
        hint = f"did you mean `{near}`?" if near else "indent it if it belongs to the part above"
        return Diagnostic(
            Code.SYNTAX, f"a part of the rules cannot start with `{found.text}`", span, hint
        )
    first = at
    while first and lexemes[first - 1].sort not in ("_NL", "_INDENT", "_DEDENT"):
        first -= 1
    line = lexemes[first:at]
    if len(line) == 1 and line[0].sort == "WORD" and (opener := _misspelt_opener(line[0], source)):
        return opener
    if found.sort in ("_NL", "_DEDENT"):
        title = "this line stops too soon"
    else:
        title = f"`{found.text[:40]}` does not fit here"
    return Diagnostic(
        Code.SYNTAX, title, span, _known_slip(line, found, expected) or _wanted(expected)
    )


def _misspelt_opener(word: Lexeme, source: Source) -> Diagnostic | None:
    span = Span(source, word.start, word.end)
    if word.text in _FOREIGN and len(word.text) > 1:
        return Diagnostic(
            Code.UNKNOWN_NAME, f"the language has no `{word.text}`", span, _FOREIGN[word.text]
        )
    if word.text.lower() not in _OPENERS + _PARTS and (near := closest(word.text, _OPENERS)):
        return Diagnostic(
            Code.SYNTAX, f"a line cannot start with `{word.text}`", span, f"did you mean `{near}`?"
        )
    return None


def _known_slip(line: Sequence[Lexeme], found: Lexeme, expected: set[str]) -> str:
    words = [lexeme.text for lexeme in line]
    text = found.text
    if "counting" in words[-5:] and "more" not in words and "less" not in words:
        return "say which faces count, as in `counting 5 or more`"
    if text == ":" and "->" in expected and line and line[-1].sort == "NUMBER":
        return "write odds as a fraction: 3/1 for 3:1"
    if text == "for" and "for" in words:
        return "a list has one `for`; for two, `add` to a list within two loops"
    if found.sort == "DICE" and text[0] in "dD" and "+" in expected and "NUMBER" not in expected:
        return f"put the number of dice in brackets, as in `(n){text}`"
    if found.sort == "_NL" and ":" in expected and "(" not in words[-2:]:
        return "end it with `:`" if len(words) > 1 else "a field is written `name: number = 0`"
    if text == "=" and "==" in expected:
        return "write `==` to compare"
    if text == "==" and "=" in expected:
        return "write a single `=` to give something a value"
    if text in _COMPARERS and any(word in _COMPARERS for word in words):
        return "compare two things at a time: `1 < n and n < 5`"
    if text == "as" and ("roll" in words or "faces" in words):
        return 'the label goes straight after the dice: `roll 1d20 as "to hit" + bonus`'
    if text == "," and line and line[-1].sort == "NUMBER":
        return "write decimals with a point (4.5), and thousands with no comma"
    if text in (",", ")") and (expected == {":"} or ")" in expected) and words[:1] != ["table"]:
        return "give each parameter a type, as in `(target: unit, bonus: number)`"
    if text == "=" and ":" in expected and len(words) <= 2:
        return "a field needs a type, as in `name: number = 0`"
    if text == "else" and not line:
        return "an `else` lines up with its `if`"
    if words == ["extend"]:
        return "a kind, words or a table can be extended; `replace` anything else, and call `usual`"
    if found.sort == "WORD":
        if text.lower() in RESERVED and "NAME" in expected and "NUMBER" not in expected:
            return f"`{text}` is one of the few reserved words; choose another name"
        if near := closest(text, sorted(word for word in expected if word.islower())):
            return f"did you mean `{near}`?"
        return _FOREIGN.get(text, "")
    if found.sort == "DICE" and "NAME" in expected:
        return f"`{text}` reads as dice; choose another name"
    return ""


def _wanted(expected: set[str]) -> str:
    if {"NUMBER", "NAME", "("} <= expected:
        return "a value should come here, such as a number or a name"
    if "NAME" in expected and "whole" in expected:
        return "a type should come here, such as `number`, `dice` or `yes or no`"
    words = sorted(
        w for w in expected - _ROLL_OPTIONS if not w.isupper() and w not in ("rolled", "ahead")
    )
    if "+" in expected and "*" in expected:
        words = [word for word in words if word not in _OPERATORS]
    wanted = [listing(words, "or")] if words else []
    wanted += [text for name, text in _CLASSES.items() if name in expected]
    wanted += ["the end of the line"] if "_NL" in expected else []
    return f"expected {', or '.join(wanted)}" if wanted else ""
