"""Runs a checked program, by compiling it to Python functions.

One compiler serves table play, odds and simulation; `plan.Mode` says how they differ.
"""
