"""Exact numbers, dice, and the chances of a roll."""
