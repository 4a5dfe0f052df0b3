"""The command line. The module for a group of commands is imported only when one is run."""

from .dispatch import main

__all__ = ["main"]
