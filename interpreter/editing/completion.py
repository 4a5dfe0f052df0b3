"""Completion in a rule file: it finishes the line somehow, and asks the grammar and the checker."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from ..compiler.checker.check import check_stack
from ..compiler.checker.references import Analysis
from ..compiler.checker.scope import Category
from ..compiler.program.builtins import BUILTINS
from ..compiler.program.declarations import Field, Local, Program
from ..compiler.sources import library
from .error_recovery import finishings, keywords_at, part_around, still_open, with_first_that_fits
from .offers import (
    CURSOR,
    OF_TURN,
    Offer,
    Offers,
    completion,
    offer_named,
    offer_of,
    owners,
    replaceable_fields,
    replaceable_parts,
)
from .open_file import OpenFile, nodes_around
from .workspace import TextPosition, Workspace, tidied
from pennon.grammar import nodes
from pennon.grammar.lexer import parts
from pennon.grammar.matching import find
from pennon.grammar.parser import parse
from pennon.grammar.source import Source, Span

_EXTENDS = re.compile(r'\s*extends\s+(?:"[^"]*"\s*,\s*)*"(?=[^"]*$)')
_REPLACING_PART = re.compile(r"replace\s+(?:original\s+)?(?:(\w+)\s+)?")
_REPLACING_FIELD = re.compile(r"\s+replace\s+(derived\s+)?")
_OWNER = re.compile(r"(?:\w+\s+){0,2}?(?:kind|record)\s+(\w+)(?:\s+is\s+(\w+))?")
_WORD = re.compile(r"\w*")


def complete_rules(reading: OpenFile, position: TextPosition) -> Offers:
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


def _offers(reading: OpenFile, at: int, start: str, after: str) -> list[Offer]:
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
    names = _names_for_cursor(reading, finished, starts_a_statement) if finished else []
    return [*names, *keywords]


def _replacements(reading: OpenFile, lines: list[str], above: list[str], start: str) -> list[Offer]:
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


def _without_other_examples(source: Source) -> Source:
    """They declare nothing, and are a good part of the time that parsing takes."""
    texts = (part.text for part in parts(source))
    kept = (text for text in texts if CURSOR in text or not text.startswith("example "))
    return Source(source.name, "".join(kept))


def _names_for_cursor(reading: OpenFile, lines: list[str], starts_a_statement: bool) -> list[Offer]:
    """`lines` are the file's, with `CURSOR` in one of them."""
    source = _without_other_examples(Source(reading.source.name, "\n".join(lines)))
    start = source.text.index(CURSOR)
    cursor = Span(source, start, start + len(CURSOR))
    analysis = Analysis(reading.stack_with(source))
    program, names = analysis.program, analysis.choices_for(cursor)
    around = nodes_around(parse(source), start)
    is_field = any(isinstance(it, nodes.Attribute) and it.name.span == cursor for it in around)
    variables = {} if is_field else analysis.variables_at(cursor)
    offers = [*_labels(program, around, cursor), *_described(program, names, variables, is_field)]
    if starts_a_statement:
        offers = [it for it in offers if it.category is Category.VARIABLE]
        procedures = (offer_of(it) for it in program.procedures.values())
        return [*offers, *procedures, offer_of(program.battle), *_usual(around)]
    # Only where any value will do is the battle a choice, and not the kinds beside it.
    if "battle" in names and "piece" not in names:
        turn = [Offer("turn", Category.VARIABLE, "where play stands")] if program.sequence else []
        offers += [*turn, *_formulas(program), *_usual(around)]
    return offers


def _fields_among(program: Program, names: Sequence[str]) -> dict[str, Field]:
    """Those of the kind or record whose fields these are, or most nearly are."""
    wanted = set(names)
    every = (it.fields for it in owners(program).values())
    return min(every, key=lambda it: len(wanted ^ it.keys()), default={})


def _described(
    program: Program, names: list[str], variables: dict[str, Local], is_field: bool
) -> Iterator[Offer]:
    if is_field and program.sequence and names == [*OF_TURN]:
        yield from filter(None, (offer_named(program, Category.FIELD, it, "turn") for it in names))
        return
    fields = _fields_among(program, names)
    all_fields = is_field or fields.keys() <= set(names)
    for name in names:
        if local := variables.get(name):
            yield offer_of(local)
        elif name in fields and (all_fields or name not in program.words):
            yield offer_of(fields[name])
        elif name != CURSOR:
            yield Offer(name, Category.COLUMN) if is_field else _declared(program, name)


def _declared(program: Program, name: str) -> Offer:
    categories = Category.DEFINE, Category.ACTION, Category.TABLE, Category.KIND, Category.WORD
    return next(filter(None, (offer_named(program, it, name) for it in categories)))


def _formulas(program: Program) -> Iterator[Offer]:
    yield from (_declared(program, name) for name in (*program.tables, *program.records))
    yield from (Offer(str(name), Category.DEFINE, meaning) for name, meaning in BUILTINS.items())


def _usual(around: list[nodes.Node]) -> Iterator[Offer]:
    replacing = (it for it in around if isinstance(it, nodes.Declaration | nodes.Field))
    if any(it.verb == nodes.Verb.REPLACE for it in replacing):
        yield Offer("usual", Category.DEFINE, "what this replaces")


def _labels(program: Program, around: list[nodes.Node], cursor: Span) -> Iterator[Offer]:
    """Where an argument starts, the parameters or fields that have not been given."""
    for call in (it for it in around if isinstance(it, nodes.Call)):
        if any(it.span.start == cursor.start for it in call.arguments):
            labelled = {it.name.text for it in call.arguments if it.name}
            in_order = sum(not it.name and it.span.end < cursor.start for it in call.arguments)
            for it in _inputs(program, call.name.text)[in_order:]:
                if it.name not in labelled:
                    yield offer_of(it)._replace(label=f"{it.name}:", text=f"{it.name}: ")


def _inputs(program: Program, name: str) -> Sequence[Local | Field]:
    if routine := find(program.defines, name) or find(program.procedures, name):
        return routine.parameters
    owner = find(owners(program), name)
    return owner.stored if owner else []
