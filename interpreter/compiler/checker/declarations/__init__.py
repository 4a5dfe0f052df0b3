"""Builds what a game declares, with house rules applied."""
