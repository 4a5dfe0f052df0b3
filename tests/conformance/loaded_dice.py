"""Random numbers that make the dice fall as an example says they did."""

from collections import defaultdict
from random import Random

TRIES = 20_000


def numbers_for(throw, roll):
    """What `random()` must give, call by call, for this throw to come out as this roll."""
    faces = iter(roll.faces or _faces_worth(throw, roll.value))
    numbers = []

    def next_face(sides):
        face = next(faces)
        numbers.append((face - 0.5) / sides)
        return face

    throw.chains(next_face)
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
        del changed[random.randrange(len(faces))]
        other, other_faces = _thrown(throw, changed)
        if abs(other - value) <= abs(found - value) or random.random() < 0.02:
            numbers, found, faces = changed, other, other_faces
    raise AssertionError(f"found no faces of {throw} that make {value}: write them in the example")


def _thrown(throw, numbers):
    return throw.roll(map(numbers.__getitem__, range(TRIES)).__next__)
