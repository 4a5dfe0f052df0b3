"""Reads text as a value of a known type: the same way in a scenario and at the prompt."""

from __future__ import annotations

import re

from ...compiler.program import types
from ...compiler.program.types import Type, describe
from ...values.dice import fixed_dice, read_dice
from ...values.fault import Fault
from ...values.numbers import read_number
from ...values.plain import Value
from pennon.grammar import limits
from pennon.grammar.diagnostics import Code, problem, suggest
from pennon.grammar.editions import Edition
from pennon.grammar.matching import matching, pick
from pennon.grammar.source import Span

_TRUTHS = {"yes": True, "true": True, "on": True, "no": False, "false": False, "off": False}


def _literal(text: str, type_: Type, edition: Edition) -> Value:
    if type_ == types.TRUTH:
        return _TRUTHS.get(text.lower())
    if type_ == types.DICE:
        number = read_number(text)
        return read_dice(text, edition) if number is None else fixed_dice(number)
    return read_number(text) if types.is_number(type_) else None


def read_simple(
    text: str, type_: Type, what: str, span: Span, exactly: bool, edition: Edition = Edition.CURRENT
) -> Value:
    """A number, dice, yes or no, a word or text."""
    if isinstance(type_, types.Words):
        if not matching(text, type_.words, exactly):
            raise problem(
                Code.BAD_VALUE, f"{what} cannot be `{text[:40]}`", span, suggest(text, type_.words)
            )
        return pick(text, type_.words, "word", span, exactly)
    if type_ == types.TEXT:
        if len(text) > limits.TEXT_LENGTH:
            raise problem(
                Code.LIMIT, f"this is past the limit of {limits.TEXT_LENGTH:,} characters", span
            )
        return text
    try:
        result = _literal(text, type_, edition)
    except Fault as fault:
        raise problem(Code.BAD_VALUE, fault.title, span, fault.hint) from None
    if result is None or (type_ == types.WHOLE and not isinstance(result, int)):
        hint = "write them like 2d6 or 1d8+1" if type_ == types.DICE else ""
        if re.search(r"[0-9][, '][0-9]", text):
            hint = "write decimals with a point (4.5), and thousands with no comma or space"
        raise problem(
            Code.BAD_VALUE,
            f"{what} must be {describe(type_)}, and this is `{text[:40]}`",
            span,
            hint,
        )
    return result
