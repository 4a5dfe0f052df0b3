"""Reads the share of battles that `balance` is asked to aim for."""

import re


def share_from(percentage: str) -> float:
    """Raises `ValueError`, with what to write instead."""
    digits = (text := percentage.strip()).removesuffix("%")
    if not re.fullmatch(r"[0-9]{1,2}(\.[0-9]{1,4})?", digits) or not float(digits):
        raise ValueError("give a percentage above 0 and below 100, such as 60")
    if float(digits) < 1 and text == digits:
        raise ValueError(f"write {float(digits) * 100:g}% or {digits}%, whichever {digits} means")
    return float(f"{digits}e-2")
