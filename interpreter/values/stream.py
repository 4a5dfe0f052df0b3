"""Random numbers that can be had again."""

import random

from .dice import Random


def stream(*seeds: object) -> Random:
    """Dice that depend only on the seeds, on any Python."""
    return random.Random(" ".join(map(str, seeds))).random
