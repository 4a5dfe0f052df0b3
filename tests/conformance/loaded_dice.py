"""Random numbers that make the dice fall as an example says they did."""

from collections import defaultdict
from itertools import islice
from random import Random

TRIES = 20_000


def numbers_for(throw, roll):
    """What `random()` must give, call by call, for this throw to come out as this roll."""
    faces = iter(roll.faces or _faces_worth(throw, roll.value))
    chains = iter(throw.chains(lambda sides: next(faces)))
    numbers = []
    for count, sides in throw.dice.groups:
        for chain in islice(chains, count):
            again = chain[:1] if chain[0] in throw.rerolled else ()  # A reroll shows the same face.
            numbers += [(face - 0.5) / sides for face in (*again, *chain)]
    return numbers


def _faces_worth(throw, value):
    """Turns over one die at a time, and keeps any change that is not for the worse."""
    random = Random(0)
    numbers = defaultdict(random.random)
    found, faces = _thrown(throw, numbers)
    for _ in range(TRIES):
        if found == value:
            return faces
        changed = numbers.copy()
        del changed[random.choice(list(changed))]
        other, other_faces = _thrown(throw, changed)
        if abs(other - value) <= abs(found - value) or random.random() < 0.02:
            numbers, found, faces = changed, other, other_faces
    raise AssertionError(f"found no faces of {throw} that make {value}: write them in the example")


def _thrown(throw, numbers):
    return throw.roll(map(numbers.__getitem__, range(TRIES)).__next__)
