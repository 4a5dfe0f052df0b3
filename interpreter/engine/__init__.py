"""Runs a lowered program."""
