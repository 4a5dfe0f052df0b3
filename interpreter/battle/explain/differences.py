"""Where two values of a field differ, so that a change never reads `[bow] → [bow]`."""

from typing import NamedTuple

from ...values.plain import Plain, brief, plain


class Difference(NamedTuple):
    """`path` is written as a rule would write it: `weapons[1].shots`."""

    path: str
    old: str
    new: str


def differences(name: str, old: object, new: object, depth: int = 0) -> list[Difference]:
    """It goes `depth` steps into lists and records, and further while the two read alike."""
    return _differences(name, plain(old), plain(new), depth)


def _differences(path: str, old: Plain, new: Plain, depth: int) -> list[Difference]:
    whole = Difference(path, brief(old), brief(new))
    parts = _parts(path, old, new) if depth > 0 or whole.old == whole.new else []
    unlike = [(inner, was, now) for inner, was, now in parts if was != now]
    return [it for part in unlike for it in _differences(*part, depth - 1)] or [whole]


def _parts(path: str, old: Plain, new: Plain) -> list[tuple[str, Plain, Plain]]:
    if isinstance(old, dict) and isinstance(new, dict):
        return [(f"{path}.{name}", old.get(name), new.get(name)) for name in old | new]
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return [(f"{path}[{at + 1}]", old[at], new[at]) for at in range(len(old))]
    return []
