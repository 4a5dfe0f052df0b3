"""A base for the many small classes that trees are made of."""

from dataclasses import dataclass
from typing import dataclass_transform


@dataclass_transform(frozen_default=True, eq_default=False)
class Frozen:
    """Makes every subclass a dataclass that is compared by identity.

    Only the type checker holds them frozen: to do so at run time slows every start.
    """

    def __init_subclass__(cls) -> None:
        # A docstring spares dataclasses the slow work of inventing one, at every start.
        cls.__doc__ = cls.__doc__ or cls.__name__
        dataclass(eq=False, repr=False)(cls)
