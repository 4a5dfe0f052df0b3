"""Pennon's interpreter. What this module exports is the public API; the rest may change."""

from .api.public import Battle, Result, Roll, replay
from pennon.grammar.diagnostics import PennonError

__all__ = ["Battle", "PennonError", "Result", "Roll", "replay"]
