"""Dice as values, and the ways of rolling them. Randomness is always passed in."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from .fault import Fault
from .numbers import BOUND, Number, Ratio, fail_too_large, number_text, ratio, read_number
from pennon.grammar import limits
from pennon.grammar.diagnostics import plural
from pennon.grammar.editions import Edition
from pennon.grammar.text import plain_signs

if TYPE_CHECKING:
    from .plain import Value

Random = Callable[[], float]
Faces = tuple[int, ...]
RollValue = Number | Faces

# With no count before it, `d66` is a d6 for the tens and a d6 for the units.
DIGIT_DICE = re.compile(r"(?i)(?<![\w.)])d(([468])\2\2?)(?!\w)")
_TERM = re.compile(r"([+-]?)(?:([0-9]*)d([0-9]+)|([0-9./]+))")


class Dice(NamedTuple):
    """Groups of (how many, sides), and a modifier."""

    groups: tuple[tuple[int, int], ...]
    plus: Number = 0

    @property
    def how_many(self) -> int:
        return sum(count for count, _ in self.groups)

    @property
    def most_sides(self) -> int:
        return max(sides for _, sides in self.groups)

    @property
    def bare(self) -> str:
        return "+".join(f"{count}d{sides}" for count, sides in self.groups)

    def __str__(self) -> str:
        if not self.how_many:
            return number_text(self.plus)
        if not self.plus:
            return self.bare
        return f"{self.bare}{'+' if self.plus > 0 else ''}{number_text(self.plus)}"


def make_dice(count: Number, sides: Number) -> Dice:
    if isinstance(count, Ratio) or isinstance(sides, Ratio):
        title = f"dice come in whole numbers, and this is ({count})d({sides})"
        raise Fault(title, "round it with `floor`, `ceil` or `round`")
    if count > limits.DICE:
        raise _too_many(count)
    if sides < 1:
        raise Fault(f"a die cannot have {sides} sides")
    if sides > limits.SIDES:
        raise Fault(f"a d{sides} is past the limit of {limits.SIDES:,} sides a die")
    return Dice(((max(0, count), sides),))


def _too_many(count: int) -> Fault:
    return Fault(f"{count:,} dice are past the limit of {limits.DICE:,} dice a roll")


def add_dice(left: Dice | Number, right: Dice | Number) -> Dice:
    counts: dict[int, int] = {}
    plus: Number = 0
    for term in (left, right):
        plus += term.plus if isinstance(term, Dice) else term
        for count, sides in term.groups if isinstance(term, Dice) else ():
            counts[sides] = counts.get(sides, 0) + count
    if sum(counts.values()) > limits.DICE:
        raise _too_many(sum(counts.values()))
    if len(counts) > limits.SORTS_OF_DICE:
        raise Fault(f"this is past the limit of {limits.SORTS_OF_DICE} sorts of dice a roll")
    if not -BOUND < plus.numerator < BOUND:
        fail_too_large()
    groups = tuple((count, sides) for sides, count in counts.items())
    return Dice(tuple(group for group in groups if group[0]) or groups, plus)


def subtract_dice(dice: Dice, less: Dice | Number) -> Dice:
    """Takes dice out of a pool, as far as it has them."""
    if not isinstance(less, Dice):
        return add_dice(dice, -less)
    fewer = {sides: count for count, sides in less.groups}
    left = ((count - fewer.get(sides, 0), sides) for count, sides in dice.groups)
    groups = tuple((count, sides) for count, sides in left if count > 0)
    return add_dice(Dice(groups or ((0, 6),), dice.plus), -less.plus)


def repeat_dice(times: int, dice: Dice) -> Dice:
    times = max(0, times)
    return add_dice(
        Dice(tuple((times * count, sides) for count, sides in dice.groups)), times * dice.plus
    )


def average(dice: Dice) -> Number:
    return ratio(sum(count * (sides + 1) for count, sides in dice.groups), 2) + dice.plus


def fixed_dice(number: Number) -> Dice:
    """Where dice are wanted, a plain number is a result that needs no roll."""
    return add_dice(make_dice(0, 6), number)


def digit_by_digit(digits: str, roll: str = "") -> str:
    """The formula for `d66` and the like."""
    places = (" * 100", " * 10", "")[-len(digits) :]
    return " + ".join(f"{roll}1d{digits[0]}{place}" for place in places)


def digits_fault(digits: str) -> Fault:
    """Such dice are no one handful, so no field can hold them."""
    apart = f"a rule rolls `{digit_by_digit(digits, 'roll ')}` for a die to each digit"
    hint = f"write `1d{digits}` for a die of {digits} sides; {apart}"
    return Fault(f"`d{digits}` could be one die, or one for each digit", hint)


def read_dice(text: str, edition: Edition = Edition.CURRENT) -> Dice | None:
    """Dice as people write them: `1D6`, `d6 + 1`, `2d6+1d4-1`. None for anything else."""
    text = re.sub(r"\s*([+-])\s*", r"\1", plain_signs(text).lower().strip())
    dice = Dice(())
    for term in re.split(r"(?<=.)(?=[+-])", text):
        found = _TERM.fullmatch(term)
        if not found or (found[3] and found[1] == "-"):
            return None
        if found[3]:
            count, sides = read_number(found[2] or "1"), read_number(found[3])
            dice = add_dice(dice, make_dice(count or 0, sides or 0))
        elif (plus := read_number(term)) is not None:
            dice = add_dice(dice, plus)
        else:
            return None
    if edition > Edition.RELEASE_1 and (digits := DIGIT_DICE.search(text)):
        raise digits_fault(digits[1])
    return dice if dice.groups else None


def advice_on_face(face: Number, sides: int) -> str:
    """Real dice of ten sides, and pairs of them, mark their highest face with noughts."""
    return (
        f"a d{sides} that shows 0 has rolled {sides}: type {sides}"
        if face == 0 and sides in (10, 100)
        else ""
    )


def raised_faces(faces: Iterable[int], by: int, dice: Dice) -> Faces:
    """The rules know only the faces that the dice have, so none goes beyond those."""
    return tuple(max(1, min(face + by, dice.most_sides)) for face in faces)


class Throw(NamedTuple):
    """One way of rolling some dice.

    `keep` pairs a number of dice with whether they are the highest. `scores` gives what each face
    is worth, from face 1 up, where that is not its pips. An exploding die and the dice it sets off
    are kept or dropped together, by their total. A die whose first face is among `rerolled` is
    rolled once more before anything else, and only the new face is ever told. `counting` is
    the face that the scores count from, and whether they count those above it. With
    `scores_are_final`, the rule has already allowed for what is added to each die.

    A `pick` is one die, with a face for each item. `among` holds the items that differ, and a
    face scores the position of its own among those.
    """

    dice: Dice
    keep: tuple[int, bool] | None = None
    exploding: bool = False
    scores: tuple[Number, ...] | None = None
    listed: bool = False
    rerolled: range = range(0)
    counting: tuple[Number, bool] | None = None
    scores_are_final: bool = False
    among: tuple[Value, ...] = ()

    def __str__(self) -> str:
        return f"{self.dice.bare} exploding" if self.exploding else self.dice.bare

    @property
    def wanted(self) -> str:
        return "a pick" if self.among else f"a roll of {self.dice.bare}"

    @property
    def advice(self) -> str:
        if self.exploding:
            return "a die that shows its highest face is rolled again"
        return "give the faces as they stand after the rerolls" if self.rerolled else ""

    def counted(self, face: Number, or_more: bool) -> Throw:
        faces = range(1, self.dice.most_sides + 1)
        scores = tuple(int(it >= face if or_more else it <= face) for it in faces)
        return self._replace(scores=scores, counting=(face, or_more))

    def raised(self, by: int) -> Throw:
        """With each die scored as if it showed so much more."""
        if self.counting:
            return self.counted(self.counting[0] - by, self.counting[1])
        if self.scores_are_final or not (scores := self.scores):
            return self
        faces = raised_faces(range(1, len(scores) + 1), by, self.dice)
        return self._replace(scores=tuple(scores[face - 1] for face in faces))

    def chains(self, next_face: Callable[[int], int], rerolled: range = range(0)) -> list[Faces]:
        """The faces that each die shows, asking for one at a time."""
        chains = []
        for count, sides in self.dice.groups:
            for _ in range(count):
                first = next_face(sides)
                chain = [next_face(sides) if first in rerolled else first]
                while self.exploding and chain[-1] == sides and len(chain) <= limits.EXPLOSIONS:
                    chain.append(next_face(sides))
                chains.append(tuple(chain))
        return chains

    def value(self, chains: Sequence[Faces]) -> RollValue:
        """What a player would call out for these faces."""
        if self.keep:
            chains = sorted(chains, key=sum, reverse=self.keep[1])[: self.keep[0]]
        return self.score(face for chain in chains for face in chain)

    def score(self, faces: Iterable[int]) -> RollValue:
        if self.listed:
            return tuple(sorted(faces, reverse=True))
        if self.scores:
            return sum(self.scores[face - 1] for face in faces)
        return sum(faces)

    def roll(self, random: Random) -> tuple[RollValue, Faces]:
        # Of `random.Random`, only `random()` is promised to stay the same between Pythons.
        if self.keep or self.exploding or self.rerolled:
            chains = self.chains(lambda sides: int(random() * sides) + 1, self.rerolled)
            return self.value(chains), tuple(face for chain in chains for face in chain)
        faces = [int(random() * s) + 1 for count, s in self.dice.groups for _ in range(count)]
        return self.score(faces), tuple(faces)

    def read_faces(self, faces: Faces) -> RollValue:
        """The value of faces that someone has read off real dice."""
        unread = list(reversed(faces))
        miscount = Fault(f"{plural(len(faces), 'face')} cannot be {self}", self.advice)

        def next_face(sides: int) -> int:
            if not unread:
                raise miscount
            if not 1 <= unread[-1] <= sides:
                raise Fault(
                    f"a d{sides} cannot show {unread[-1]}", advice_on_face(unread[-1], sides)
                )
            return unread.pop()

        chains = self.chains(next_face)
        if unread:
            raise miscount
        return self.value(chains)


class Picked(NamedTuple):
    """What a `pick` gave, what a player calls it, and how many like it were in the list."""

    name: str
    item: Value = None
    copies: int = 1


class Roll(NamedTuple):
    """A roll that happened. `value` is what a player calls out, before the dice's modifier.

    `modifier` is one that the referee has given to this roll alone, and `each` one that was
    given to each of its dice.
    """

    label: str
    dice: Dice
    value: RollValue
    faces: Faces = ()
    given: bool = False
    subject: str = ""
    modifier: Number = 0
    each: int = 0
    picked: Picked | None = None

    @property
    def modified(self) -> RollValue:
        """With the referee's modifiers. Scores have had theirs already."""
        if isinstance(self.value, tuple):
            return raised_faces(self.value, self.each, self.dice) if self.each else self.value
        return self.value + self.modifier


def called_text(value: RollValue) -> str:
    return "+".join(map(str, value)) or "0" if isinstance(value, tuple) else number_text(value)
