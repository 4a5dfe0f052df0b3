"""What ships with Pennon, and what the user's own files are."""

from __future__ import annotations

from dataclasses import asdict
from typing import Any

from ....interpreter.api import describing, library

__all__ = ["catalogue", "describe"]


def catalogue() -> dict[str, Any]:
    """The build asks for this, so that the page can show it before any engine has loaded."""
    described = [asdict(it) for it in describing.describe_shipped()]
    return asdict(library.catalogue()) | {"described": described}


def describe(names: list[str]) -> list[dict[str, Any]]:
    return [asdict(describing.describe_file(name)) for name in names]
