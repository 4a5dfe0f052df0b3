"""What ships with Pennon."""

from __future__ import annotations

from dataclasses import asdict
from typing import Any

from ....interpreter.api import library

__all__ = ["catalogue"]


def catalogue() -> dict[str, Any]:
    return asdict(library.catalogue())
