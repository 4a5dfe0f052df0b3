"""Whole files for the Rules screen, and the rules of the battle in hand."""

from .battle import in_hand
from pennon.interpreter.api.files.add_files import following_rename
from pennon.interpreter.api.files.authoring import (
    house_rule_starter,
    starter,
    text_of,
    with_own_bases,
)
from pennon.interpreter.api.play import in_force as rules

__all__ = [
    "following_rename",
    "house_rule_starter",
    "in_force",
    "starter",
    "text_of",
    "with_own_bases",
]


def in_force() -> list[rules.InForce]:
    return rules.in_force(in_hand().session)
