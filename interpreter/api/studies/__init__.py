"""Odds, simulation and the questions built on them."""
