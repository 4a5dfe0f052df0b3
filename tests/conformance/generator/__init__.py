"""Seeded random games that pass the checker, each with a scenario and some commands to type."""

from conformance.generator.game import Game, generate

__all__ = ["Game", "generate"]
