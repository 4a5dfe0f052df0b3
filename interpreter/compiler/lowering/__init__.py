"""Turns a checked program into a few explicit operations, which any back end can translate."""
