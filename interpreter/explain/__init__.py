"""Reads a trace: `why`, the arithmetic behind a roll, and which rule is to blame."""
