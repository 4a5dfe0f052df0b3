"""Which meaning of the language and of the commands a stored battle was played under."""

from enum import IntEnum


class Edition(IntEnum):
    """Each is numbered as the last transcript format that has it."""

    RELEASE_1 = 2
    CURRENT = 3
