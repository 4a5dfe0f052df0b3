"""Dice as players write them, put into the rules' words: `4d6kh3` is `roll 4d6 keep highest 3`.

A formula that the rules' grammar can read keeps its meaning. What dice rollers disagree about is
refused, with the spelling for each meaning.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum, auto

from ...values.dice import DIGIT_DICE, digit_by_digit
from pennon.grammar.command import Item, Word
from pennon.grammar.diagnostics import Code, PennonError, problem
from pennon.grammar.editions import Edition
from pennon.grammar.source import Source, Span
from pennon.grammar.text import plain_signs

OPTION_WORDS = "keep|drop|exploding|reroll|through|counting|scoring"

_DIE = r"d(?: *[0-9]+| *%|f)"
_TERM = re.compile(rf"(?i)(?P<count>[0-9]{{1,99}})? *(?P<die>{_DIE})")
_OTHER = re.compile(r'"(?:[^"\\]|\\.)*"|\u201c.*?\u201d|\.\.|\.?[^\W\d]\w*|[0-9]+(?:\.[0-9]+)?|.')
_TIMES = re.compile(rf"(?i) *x(?= *(?:[0-9(]|{_DIE})| +\w+[.(])")
_EDGE = re.compile(
    r"(?i) *(?:with +)?(?:(adv)|dis(?:adv)?)(?:antage)?(?= *(?:$|[-+*/<>=),#\[]|adv|dis))"
)
_TAG = re.compile(r" *\[ *([^\W\d][^\[\]]*)\]")
_SUFFIX = re.compile(r"(?i)( *)([a-z]+|!!?(?!=))")
_NUMBER = re.compile(r"(?: *([0-9]{1,9}))?")
_FACES = re.compile(r" *([<>]=?|=?) *([0-9]{1,9})")
_COMPARED = re.compile(r" *([<>]=?) *([0-9]{1,9})(?![\w.])")
_BEFORE_A_VALUE = {"if", "else", "and", "or", "not", "in", "is", "for", "where", "by", "all"}
_BEFORE_A_VALUE |= {"roll", "faces", "highest", "lowest", *OPTION_WORDS.split("|")} - {"exploding"}
_KEEPS = {
    "k": "keep highest", "kh": "keep highest", "kl": "keep lowest",
    "d": "drop lowest", "dl": "drop lowest", "dh": "drop highest",
    "pl": "drop lowest", "ph": "drop highest",
}  # fmt: skip
_BOUNDS = {"min": "<", "mi": "<", "max": ">", "ma": ">"}
_BEYOND = {"<": -1, ">": 1}
_SUFFIXES = {*_KEEPS, *_BOUNDS, "r", "ro", "rr", "cs", "!", "!!", "e"}
_KNOWN = "dice take kh3, kl1, dl1, dh1, !, ro1, ro<=2, min2, cs>=7, x10, adv and dis"


class _Option(Enum):
    """A roll has one of each at most."""

    REROLL = auto()
    EXPLODE = auto()
    KEEP = auto()
    READING = auto()


@dataclass
class _Term:
    """`count` is a number, a formula in brackets, or nothing."""

    count: str
    sides: int
    options: dict[_Option, str] = field(default_factory=dict)

    @property
    def dice(self) -> str:
        return f"{self.count}d{self.sides}"

    @property
    def how_many(self) -> int | None:
        return None if self.count.startswith("(") else int(self.count or 1)


def _faces_in_words(relation: str, face: int) -> str:
    face += _BEYOND.get(relation, 0)
    return f"{face}" + {"<": " or less", ">": " or more"}.get(relation[:1], "")


class _NotationReader:
    def __init__(self, text: str, is_name: Callable[[str], bool], edition: Edition) -> None:
        self._is_strict = edition > Edition.RELEASE_1
        self._source, self._plain, self._is_name = Source("", text), plain_signs(text), is_name
        self._at = self._start = 0
        self._without_edge: list[_Term] = []  # Those that an `adv` or `dis` could be meant for.
        self._loop_names = re.findall(r"(?i)\bfor +(\w+) +in\b", text)
        self.parts: list[str | _Term] = []

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := pattern.match(self._plain, self._at):
            self._at = found.end()
        return found

    def _error(self, title: str, hint: str = _KNOWN) -> PennonError:
        return problem(Code.SYNTAX, title, Span(self._source, self._start, self._at), hint)

    def _unclear(self, title: str, hint: str) -> None:
        if self._is_strict:
            raise self._error(title, hint)

    @property
    def _typed(self) -> str:
        return self._plain[self._start : self._at].strip()

    @property
    def _last(self) -> str | _Term:
        return next((it for it in reversed(self.parts) if it != " "), "")

    def read(self) -> None:
        while self._at < len(self._plain) and self._plain[self._at] != "#":
            self._start = self._at
            if not (self._read_after_value() or self._read_term()):
                self._take(_OTHER)
                self.parts.append(self._source.text[self._start : self._at])
                if self._typed == "{":
                    hint = "write `max(1d6, 1d8)`, or `(1d6 + 1d8) keep highest 1`"
                    raise self._error("dice are not grouped with braces", hint)

    def _read_after_value(self) -> bool:
        last = self._last
        is_number = isinstance(last, _Term) or last[:1].isdigit()
        is_name = isinstance(last, str) and last.lstrip(".").isidentifier()
        if not (is_number or last == ")" or (is_name and str(last).lower() not in _BEFORE_A_VALUE)):
            return False
        if self._take(_TIMES):
            self.parts.append(" *")
        elif edge := self._take(_EDGE):
            self._give_edge("highest" if edge[1] else "lowest")
        elif is_number or (last == ")" and not self._loop_names and self._without_edge):
            return bool(self._take(_TAG))
        else:
            return False
        return True

    def _give_edge(self, end: str) -> None:
        terms, self._without_edge = self._without_edge, []
        meant = [it for it in terms if it.sides == 20] or terms
        if len(meant) != 1 or meant[0].how_many != 1:
            hint = "write `2d20kh1` or `2d20kl1`; or, for the better of two rolls, `max(2d6, 2d6)`"
            raise self._error(f"`{self._typed}` needs just one die to roll twice", hint)
        meant[0].count = "2"
        self._set(meant[0], _Option.KEEP, f"keep {end} 1")

    def _is_a_name(self, found: re.Match[str]) -> bool:
        """`df`, `d6k` and the `d` of `d % 2` may be the game's own."""
        word = _OTHER.match(self._plain, self._at)
        if found["count"] or not word or re.fullmatch("[dD][0-9]+", word[0]):
            return False
        if word[0].lower() == "d":
            return word[0] in self._loop_names
        is_used_as_one = re.match(r"\.[^\W\d]| *[(:]", self._plain[word.end() :])
        is_longer = found["die"][-1] in "fF" and re.match("(?i)df[a-z]{4}", word[0])
        return (
            bool(is_used_as_one or is_longer)
            or word[0] in self._loop_names
            or self._is_name(word[0])
        )

    def _read_term(self) -> bool:
        found = _TERM.match(self._plain, self._at)
        if not found or found[0].startswith(" ") or self._is_a_name(found):
            return False
        self._at, die = found.end(), found["die"][1:].strip().lower()
        if len(die) > 99:
            raise self._error("no die has so many sides", "")
        term = _Term(found["count"] or self._bracketed(), {"%": 100, "f": 3}.get(die) or int(die))
        if die == "f":
            term.options[_Option.READING] = "scoring (face - 2)"
        suffixes = list(iter(lambda: self._read_suffix(term), ""))
        self._check(term, die, suffixes)
        if self._is_strict and not term.count and DIGIT_DICE.fullmatch(f"d{die}"):
            if suffixes or re.match(rf"(?i) +(?:{OPTION_WORDS})\b", self._plain[self._at :]):
                hint = f"for a die of {die} sides, write `1d{die}`"
                raise self._error(f"`d{die}` is a die for each digit, and takes no options", hint)
            self.parts += [f"({digit_by_digit(die)}", ")"]
            return True
        self.parts.append(term)
        self._without_edge.append(term)
        return True

    def _bracketed(self) -> str:
        """Takes back the `(n)` of `(n)d6`."""
        depth = 0
        for at in reversed(range(len(self.parts) if self._last == ")" else 0)):
            depth += (self.parts[at] == ")") - (self.parts[at] == "(")
            if not depth and self.parts[at] == "(":
                count, self.parts[at:] = _written(self.parts[at:], "roll"), []
                return count
        return ""

    def _set(self, term: _Term, option: _Option, words: str) -> None:
        if option in term.options:
            raise self._error(
                f"one roll cannot have both `{term.options[option]}` and `{words}`", ""
            )
        term.options[option] = words

    def _read_suffix(self, term: _Term) -> str:
        """Gives its letters, or nothing if the term is over."""
        found = _SUFFIX.match(self._plain, self._at)
        if not found or any(it.match(self._plain, self._at) for it in (_TIMES, _EDGE)):
            return ""
        name = found[2].lower()
        if found[1] and (name == "d" or name not in _SUFFIXES):
            return ""
        self._at = found.end()
        if name in _KEEPS:
            self._read_keep(term, _KEEPS[name])
        elif name in ("!", "!!", "e", "x"):
            self._read_explosion(term)
        elif name in _SUFFIXES and (faces := self._take(_FACES)):
            self._read_faces(term, name, faces[1], int(faces[2]))
        else:
            trouble = (
                "needs a face after it" if name in _SUFFIXES else "is no way to roll dice here"
            )
            raise self._error(f"`{name}` {trouble}")
        return name

    def _read_keep(self, term: _Term, words: str) -> None:
        found = self._take(_NUMBER)
        number = int(found[1]) if found and found[1] else 1
        kept = number if words.startswith("keep") else (term.how_many or 0) - number
        if term.how_many is not None and not 0 < kept <= term.how_many:
            raise self._error(f"this cannot {words} {number} of {term.dice}", "")
        self._set(term, _Option.KEEP, f"{words} {number}")

    def _read_explosion(self, term: _Term) -> None:
        faces = None if self._plain.startswith((" ", "=="), self._at) else self._take(_FACES)
        if faces and (faces[1] not in ("", "=", ">=") or int(faces[2]) != term.sides):
            hint = f"write `{term.dice}!`; to compare its total, leave a space after the `!`"
            raise self._error("dice explode only on their highest face", hint)
        self._set(term, _Option.EXPLODE, "exploding")

    def _read_faces(self, term: _Term, name: str, relation: str, face: int) -> None:
        faces = _faces_in_words(relation, face)
        if name == "rr":
            raise self._error("a die is rerolled only once", f"`ro` does that: `{term.dice}ro1`")
        if name in _BOUNDS:
            if relation:
                raise self._error(f"`{name}` takes just a face")
            bounded = f"{face} if face {_BOUNDS[name]} {face} else face"
            self._set(term, _Option.READING, f"scoring ({bounded})")
        elif name == "cs":
            exactly = f"scoring (1 if face == {face} else 0)"
            self._set(term, _Option.READING, exactly if faces.isdigit() else f"counting {faces}")
            if term.how_many == 1 and term.sides in (20, 100):
                hint = f"write `{term.dice}` for its face, or compare that: `{term.dice} >= {face}`"
                self._unclear("`cs` could count a success, or only mark a critical", hint)
        elif not (relation == "<") < face <= term.sides - (relation == ">"):
            raise self._error(f"a d{term.sides} has no such face to reroll", "")
        else:
            self._set(term, _Option.REROLL, f"reroll {faces}")
            if name == "r":
                hint = f"`ro{relation}{face}` rerolls once; nothing here rerolls again and again"
                self._unclear("`r` could reroll a die once, or until it stands", hint)
        if relation in ("<", ">"):
            short, whole = (f"`{name}{relation}={it}`" for it in (face + _BEYOND[relation], face))
            hint = f"write {short} to leave it out, or {whole} to take it in"
            self._unclear(f"`{name}{relation}{face}` may or may not take in the {face}", hint)

    def _check(self, term: _Term, die: str, suffixes: list[str]) -> None:
        compared, options = _COMPARED.match(self._plain, self._at), term.options
        if die == "f" and options.keys() & {_Option.REROLL, _Option.EXPLODE}:
            raise self._error("Fudge dice are neither rerolled nor exploded here", "")
        if "!!" in suffixes and _Option.READING in options:
            raise self._error("`!!` gives only totals", "with `!`, each face is read by itself")
        if {_Option.EXPLODE, _Option.KEEP} <= options.keys() and "!!" not in suffixes:
            hint = "write `!!`, which keeps or drops a die together with those that it sets off"
            self._unclear("with `!`, the extra dice could be kept or dropped one by one", hint)
        keeps_one = re.fullmatch(r"keep \w+ 1", options.get(_Option.KEEP, ""))
        is_pool = term.how_many not in (0, 1) and not keeps_one and _Option.READING not in options
        if is_pool and compared and int(compared[2]) <= term.sides:
            dice, relation, face = self._typed, compared[1], int(compared[2])
            counted = f"{dice}cs{relation[0]}={face + _BEYOND.get(relation, 0)}"
            hint = f"write `{counted}` to count them, or `({dice}){relation}{face}` for the total"
            self._unclear("this could test each die, or their total", hint)


def _written(parts: list[str | _Term], label: str) -> str:
    """A term with options becomes a whole roll. It is left open if more options follow."""
    text = ""
    for at, part in enumerate(parts):
        if isinstance(part, str) or not part.options:
            text += part if isinstance(part, str) else part.dice
            continue
        verb = re.search(r"(?i)(?<![\w.])(roll|faces) *$", text)
        options = (part.options[it] for it in _Option if it in part.options)
        roll = " ".join([verb[1] if verb else "roll", part.dice, *options])
        after = next((it for it in parts[at + 1 : at + 9] if it != " "), "")
        if not (isinstance(after, str) and re.fullmatch(f"(?i){OPTION_WORDS}|as", after)):
            roll = f"({roll})" if label == "roll" else f'({roll} as "{label}")'
        text = text[: verb.start() if verb else None] + roll
    return text


def translate(text: str, is_name: Callable[[str], bool], label: str, edition: Edition) -> str:
    """`is_name` knows the words that the game has a use for. `label` names the rolls."""
    translator = _NotationReader(text, is_name, edition)
    translator.read()
    return _written(translator.parts, label)


# Dice among the words of a command

_HAS_DICE = re.compile(
    r"(?i)(?:(?<![\w.])[0-9]*|(?<=[0-9)]x)[0-9]*)d(?: *[0-9%]|f(?![a-z]{4})|\()(?!\w*\.[^\W\d])"
)
_DANGLES = re.compile(r"(?i)(?:[-+*/(]| x| with|\[[^\]]*)$")
_CARRIES_ON = re.compile(
    rf"(?i)[-+*/)\[!]|d(?:[0-9%]|f?$)|(?:x|with|adv|dis|disadv|highest|lowest|or|more|less"
    rf"|{OPTION_WORDS}|{'|'.join(sorted(_SUFFIXES))})(?:antage)?(?![a-z])"
)


def has_dice(text: str) -> bool:
    return bool(_HAS_DICE.search(text))


def with_dice_joined(
    words: list[Word], at: int, is_next: Callable[[Word], bool] = lambda word: False
) -> list[Word]:
    """Makes one word of `1d20 + 5 adv` or `4d6 kh 3`, if that is what starts `at` this one.

    It stops at any word that `is_next` says could be the command's next value.
    """
    if at >= len(words) or words[at].whole.quoted:
        return words
    span, end = words[at].whole.span, at + 1
    for word in words[end:]:
        text, more = plain_signs(span.text), plain_signs(word.whole.span.text)
        wants_a_value = text[-1].isalpha() and (more[0].isdigit() or more[0] in "(<>=")
        carries_on = wants_a_value or _CARRIES_ON.match(more)
        if not (_DANGLES.search(text) or (carries_on and not is_next(word))):
            break
        span, end = span._replace(end=word.whole.span.end), end + 1
    if end == at + 1 or not has_dice(span.text):
        return words
    return [*words[:at], Word((Item(span.text, span),)), *words[end:]]
