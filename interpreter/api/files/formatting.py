"""Formats a rule file where it lies. A file that cannot be formatted is left as it was."""

from dataclasses import dataclass
from pathlib import Path

from ...compiler.sources import library
from ...compiler.sources.files import read_bytes
from ...host.disk import DISK
from ...host.rewriting import rewrite
from pennon.grammar import limits
from pennon.grammar.diagnostics import Code, problem
from pennon.grammar.formatting import formatted
from pennon.grammar.text import decode, encoded_like


@dataclass(frozen=True)
class Formatting:
    name: str
    differs: bool


def format_file(reference: str, write: bool = True) -> Formatting:
    path = _own_rule_file(reference)
    name = DISK.shown(path)
    before = read_bytes(DISK, path)
    after = encoded_like(formatted(decode(before, name)), before)
    if len(after) > limits.FILE_BYTES:
        title = f"if `{name}` were formatted, it would be past {limits.FILE_BYTES:,} bytes"
        raise problem(Code.LIMIT, title, hint="move some of it to a file that it `extends`")
    if write and after != before:
        rewrite(path, after)
    return Formatting(name, differs=after != before)


def _own_rule_file(reference: str) -> Path:
    """The name of something that ships never stands for it here, since the file is changed."""
    path = library.own_file(DISK, reference, "rule file") or library.system_path(reference)
    library.refuse_other_sort(DISK, path, "rule file")
    if path.suffix.lower() in library.SUFFIXES["scenario"]:
        raise problem(Code.USAGE, f"`{DISK.shown(path)}` is YAML, not a rule file")
    return path
