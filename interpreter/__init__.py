"""Pennon's interpreter. What this module exports is the public API; the rest may change."""

from pennon.grammar.diagnostics import PennonError
from .api.public import Battle, Result, Roll, replay

__all__ = ["Battle", "PennonError", "Result", "Roll", "replay"]
