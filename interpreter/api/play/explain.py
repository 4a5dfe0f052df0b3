"""The words for a total that is only bounded."""

from ...battle.explain.rolls import BEYOND

__all__ = ["BEYOND"]
