"""A reader's patterns, such as `{down} [{up}]`.

No part of one gives back what it has matched, so none can take long, whatever the text.
"""

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from ...values.dice import Dice, add_dice, make_dice, read_dice
from ...values.fault import Fault
from ...values.numbers import Number, exact, read_number
from ..scenarios.yaml_nodes import Scalar
from pennon.grammar import limits
from pennon.grammar.diagnostics import Code, problem, suggest

Figure = Number | Dice | str | bool

LEFT = "left"  # A gap of this name takes the rest of a bracket, to be told as left out.
_MOST_PARTS = 50
_LONGEST_SKIP = 200
_PART = re.compile(r"(\.\.\.|\{[^{}]*\}|(?:[^\W_]+|\S)(?:\|(?:[^\W_]+|\S))*)(\??)")
_LETTER = r"[^\W\d_]"
_WHOLE = r"(?<![0-9])[0-9]{1,9}(?![0-9])"
_THOUSANDS = r"(?<![0-9])[1-9][0-9]{0,2}(?:,[0-9]{3}){1,2}(?![0-9])"
_NUMERALS = "one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_COUNTS = {word: n for n, word in enumerate(_NUMERALS, 1)} | {"once": 1, "twice": 2, "thrice": 3}
# A two-handed sword is one sword.
_COUNT = rf"\b(?:{'|'.join(_COUNTS)})\b(?!-| handed| headed)"
_REAL_DICE = (100, 20, 12, 10, 8, 6, 4, 3)
_NOT_DICE = r"(?!d[0-9])"
_NUMBER = rf"(?>(?:{_THOUSANDS}|{_WHOLE})(?:\.[0-9]{{1,9}})?){_NOT_DICE}"
_BONUS = rf"[-+](?: (?![0-9]+ *{_LETTER}))?{_WHOLE}{_NOT_DICE}"  # But not in `+ 1 tail`.
# `1d4 + 1` is dice, but in `1d4 + 1 level` the 1 is something else.
_PLUS = rf"[-+]{_WHOLE}{_NOT_DICE}| ?[-+] ?{_WHOLE}(?! *\w)"
_DICE = rf"(?:{_WHOLE}|(?<!\w))d{_WHOLE}(?:{_PLUS})?|{_WHOLE}-{_WHOLE}{_NOT_DICE}"
ANY_DICE = re.compile(_DICE, re.IGNORECASE)
# What is typeset as what is typed, and emphasis as spaces. Every character keeps its place.
_PLAIN = str.maketrans("‐‑‒–—−‘’′“”″⁄*_", "------'''\"\"\"/  ")


def plain(text: str) -> str:
    return text.translate(_PLAIN)


def _number(text: str) -> Number:
    whole, part = (text[:-1], text[-1]) if not text.isascii() else text.rpartition(" ")[::2]
    if not part.isascii():
        part = str(Fraction(unicodedata.numeric(part)).limit_denominator(10))
    if (number := read_number(part.replace(",", ""))) is None:
        raise Fault(f"`{text}` is not a number")
    return int(whole.strip() or 0) + number


def _count(text: str) -> int:
    return _COUNTS.get(text.lower()) or int(text.partition(".")[0])


def _mean(text: str) -> Number:
    return exact(Fraction(sum(map(int, text.split(","))), text.count(",") + 1))


def _dice(text: str) -> Dice:
    """A range is the dice that roll it: `2-12` is 2d6, and `4-14` is 2d6+2."""
    if dice := read_dice(text):
        return dice
    least, most = map(int, text.split("-"))
    if most <= least:
        raise Fault(f"`{text}` is not a range")
    span = most - least
    ways = [(span // (it - 1), it) for it in _REAL_DICE if span % (it - 1) == 0]
    ways = [(count, sides) for count, sides in ways if count <= least + 1]
    if least and most % least == 0 and (most // least in (2, *_REAL_DICE) or not ways):
        return make_dice(least, most // least)
    count, sides = next(iter(ways), (1, span + 1))
    return add_dice(make_dice(count, sides), least - count)


_SORTS: dict[str, tuple[str, Callable[[str], Figure]]] = {
    "number": (_NUMBER, _number),
    "signed": (rf"(?:[-+] ?)?{_NUMBER}", lambda text: exact(Fraction(re.sub("[ ,]", "", text)))),
    "fraction": (rf"(?:{_WHOLE} ?)?[¼-¾⅓⅔⅙⅛]|(?:{_WHOLE} )?{_WHOLE}/{_WHOLE}|{_NUMBER}", _number),
    "digits": (_WHOLE, int),
    "count": (rf"{_WHOLE}(?:\.0+(?![0-9]))?{_NOT_DICE}|{_COUNT}", _count),
    "bonus": (_BONUS, lambda text: int(text.replace(" ", ""))),
    "mean": (rf"{_WHOLE}(?: ?, ?{_WHOLE})+", _mean),
    "dice": (_DICE, _dice),
    "all": (".*", str),
}


@dataclass
class Pattern:
    text: str
    gaps: dict[str, Callable[[str], Figure]]

    @cached_property
    def expression(self) -> re.Pattern[str]:
        """Compiled when first needed, since a list needs few of its readers' patterns."""
        return re.compile(self.text, re.IGNORECASE)

    def values(self, found: re.Match[str]) -> dict[str, Figure]:
        return {name: read(found[name]) for name, read in self.gaps.items() if found[name]}


def _either(choices: Sequence[str]) -> str:
    """A word matches only as a whole word."""
    ways = (
        rf"(?<!{_LETTER}){it}(?!{_LETTER})" if it.isalpha() else re.escape(it) for it in choices
    )
    return "|".join(ways) or "(?!)"


def _gap(
    part: str, joins: Sequence[str], written: Scalar
) -> tuple[str, str, Callable[[str], Figure]]:
    name, _, sort = (it.strip() for it in part[1:-1].partition(":"))
    if not name.isidentifier():
        raise problem(Code.SYNTAX, f"`{part}` needs a name", written.span, "as in {n} or {n:dice}")
    if name == LEFT and sort != "all":
        return name, rf"(?:[^()\]]|\([^()]{{0,{_LONGEST_SKIP}}}\)){{0,{_LONGEST_SKIP}}}", str
    if sort == "words":
        word = rf"(?>{_LETTER}(?:{_LETTER}|['-](?={_LETTER})){{1,40}})(?!\w)"
        word = rf"(?!{_either(joins)}|{_COUNT}){word}"
        return name, rf"{word}(?: +{word}){{0,4}}", lambda text: " ".join(text.split())
    if "|" in sort:
        return name, _either([it for it in sort.split("|") if it]), str.lower
    if (sort := sort or "number") not in _SORTS:
        hint = suggest(sort, [*_SORTS, "words"])
        raise problem(Code.UNKNOWN_NAME, f"a gap cannot hold `{sort}`", written.span, hint)
    return name, *_SORTS[sort]


def read_pattern(written: Scalar, joins: Sequence[str]) -> Pattern:
    """`joins` are the words that a `words` gap stops at."""
    parts = _PART.findall(written.text)
    if len(parts) > _MOST_PARTS:
        raise limits.exceeded(_MOST_PARTS, "parts a pattern", written.span)
    gaps: dict[str, Callable[[str], Figure]] = {}
    stretches = [""]
    for part, optional in parts:
        if part == "...":
            stretches.append(f".{{0,{_LONGEST_SKIP}}}?")
            continue
        if part in ("{", "}"):
            raise problem(Code.SYNTAX, f"this `{part}` has no partner", written.span)
        if part.startswith("{"):
            name, expression, read = _gap(part, joins, written)
            if name in gaps:
                raise problem(Code.DUPLICATE, f"two gaps are called `{name}`", written.span)
            gaps[name], expression = read, f"(?P<{name}>{expression})"
        else:
            expression = part if part in ("^", "$") else _either(plain(part).split("|"))
        stretches[-1] += f"(?>(?:(?> *)(?:{expression})){optional})"
    return Pattern("".join(f"(?>{it})" for it in stretches), gaps)
