"""Finds rule files and scenarios, and lays house rules over a game."""
