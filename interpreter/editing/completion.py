"""Completion in a rule file: it finishes the line somehow, and asks the grammar and the checker."""

import re
from collections.abc import Iterator
from pathlib import Path

from ..compiler.checker.check import check_stack
from ..compiler.checker.scope import Category
from ..compiler.sources import library
from .documents import TextPosition, tidied
from .error_recovery import finishings, keywords_at, part_around, still_open, with_first_that_fits
from .names import names_for_cursor
from .offers import CURSOR, Completion, Offer, completion, owners
from .reading import OpenRuleFile
from .replacements import replaceable_fields, replaceable_parts
from .workspace import Workspace
from pennon.grammar.matching import find
from pennon.grammar.source import Source

_EXTENDS = re.compile(r'\s*extends\s+(?:"[^"]*"\s*,\s*)*"(?=[^"]*$)')
_REPLACING_PART = re.compile(r"replace\s+(?:original\s+)?(?:(\w+)\s+)?")
_REPLACING_FIELD = re.compile(r"\s+replace\s+(derived\s+)?")
_OWNER = re.compile(r"(?:\w+\s+){0,2}?(?:kind|record)\s+(\w+)(?:\s+is\s+(\w+))?")
_WORD = re.compile(r"\w*")


def complete_rules(reading: OpenRuleFile, position: TextPosition) -> Completion:
    document, at = reading.document, position.line
    before = document.before(position)
    if extends := _EXTENDS.match(before):
        offers = list(files_on_offer(reading.workspace, reading.path, "rule file"))
        return completion(document.position(at, extends.end()), position, offers)
    word = _first_word(before[::-1])
    start = before[: len(before) - len(word)]
    after = tidied(document.lines[at][position.column :])
    is_a_name = not word[-1:].isdigit() and at < len(reading.source.lines)
    offers = _offers(reading, at, start, after[len(_first_word(after)) :]) if is_a_name else []
    return completion(document.position(at, len(start)), position, offers)


def _first_word(text: str) -> str:
    found = _WORD.match(text)
    return found[0] if found else ""


def files_on_offer(workspace: Workspace, path: Path, what: str) -> Iterator[Offer]:
    """Those beside this one, and those that ship."""
    for name in workspace.names_in(path.parent):
        if name.lower().endswith(library.SUFFIXES[what]) and name != path.name:
            yield Offer(name, Category.WORD, what)
    for name in library.shelf(workspace, *library.SHELVES[what]):
        yield Offer(name, Category.WORD, "ships with Pennon")


def _offers(reading: OpenRuleFile, at: int, start: str, after: str) -> list[Offer]:
    lines = [*reading.source.lines[:at], start + CURSOR, *reading.source.lines[at + 1 :]]
    above = lines[part_around(lines, at).start : at]
    so_far = "\n".join([*above, start])
    closers = still_open(so_far)
    if closers[:1] in ('"', "\u201d", "\n"):
        return []
    keywords = [Offer(word) for word in keywords_at(so_far + CURSOR + closers, len(so_far))]
    if not after.strip() and (written_out := _replacements(reading, lines, above, start)):
        return [*written_out, *keywords]
    starts_a_statement = Offer("let") in keywords
    if starts_a_statement:
        tries = [f"{start}say {CURSOR}", f"{start}if {CURSOR}:"]
    else:
        tries = [lines[at] + after, *finishings(above, lines[at] + after)]
        tries += finishings(above, lines[at])
    finished = with_first_that_fits(lines, at, tries)
    names = names_for_cursor(reading, finished, starts_a_statement) if finished else []
    return [*names, *keywords]


def _replacements(
    reading: OpenRuleFile, lines: list[str], above: list[str], start: str
) -> list[Offer]:
    if part := _REPLACING_PART.fullmatch(start):
        program = check_stack(reading.bases).program if reading.bases else None
        return list(replaceable_parts(program, part[1] or "")) if program else []
    if (
        (field := _REPLACING_FIELD.fullmatch(start))
        and above
        and (heading := _OWNER.match(above[0]))
    ):
        # Without this line, which may already replace the field that is wanted.
        rest = (
            line if CURSOR not in line else line.partition("replace")[0] + '""' for line in lines
        )
        stack = reading.stack_with(Source(reading.source.name, "\n".join(rest)))
        owner = find(owners(check_stack(stack).program), heading[2] or heading[1])
        return list(replaceable_fields(owner, bool(field[1]))) if owner else []
    return []
