"""The names that fit at the cursor, as the checker itself would list them for an unknown one."""

from collections.abc import Iterator, Sequence

from ..compiler.checker.references import Analysis
from ..compiler.checker.scope import Category
from ..compiler.program.builtins import BUILTINS
from ..compiler.program.declarations import Field, Local, Program
from .offers import (
    CURSOR,
    Offer,
    of_field,
    of_owner,
    of_routine,
    of_table,
    of_variable,
    of_word,
    owners,
)
from .reading import OpenRuleFile
from pennon.grammar import nodes
from pennon.grammar.lexer import parts
from pennon.grammar.matching import find
from pennon.grammar.parser import parse
from pennon.grammar.source import Source, Span


def _without_other_examples(source: Source) -> Source:
    """They declare nothing, and are a good part of the time that parsing takes."""
    texts = (part.text for part in parts(source))
    kept = (text for text in texts if CURSOR in text or not text.startswith("example "))
    return Source(source.name, "".join(kept))


def names_for_cursor(
    reading: OpenRuleFile, lines: list[str], starts_a_statement: bool
) -> list[Offer]:
    """`lines` are the file's, with `CURSOR` in one of them."""
    source = _without_other_examples(Source(reading.source.name, "\n".join(lines)))
    start = source.text.index(CURSOR)
    cursor = Span(source, start, start + len(CURSOR))
    analysis = Analysis(reading.stack_with(source))
    program, names = analysis.program, analysis.choices_for(cursor)
    around = [
        node
        for part in parse(source).declarations
        if part.span.start <= start < part.span.end
        for node in part.walk()
    ]
    is_field = any(isinstance(it, nodes.Attribute) and it.name.span == cursor for it in around)
    variables = {} if is_field else analysis.variables_at(cursor)
    offers = [*_labels(program, around, cursor), *_described(program, names, variables, is_field)]
    if starts_a_statement:
        offers = [it for it in offers if it.category is Category.VARIABLE]
        procedures = (of_routine(Category.ACTION, it) for it in program.procedures.values())
        return [*offers, *procedures, of_owner(program.battle), *_usual(around)]
    # Only where any value will do is the battle a choice, and not the kinds beside it.
    if "battle" in names and "piece" not in names:
        offers += [*_formulas(program), *_usual(around)]
    return offers


def _fields_among(program: Program, names: Sequence[str]) -> dict[str, Field]:
    """Those of the kind or record whose fields these are, or most nearly are."""
    wanted = set(names)
    every = (it.fields for it in owners(program).values())
    return min(every, key=lambda it: len(wanted ^ it.keys()), default={})


def _described(
    program: Program, names: list[str], variables: dict[str, Local], is_field: bool
) -> Iterator[Offer]:
    fields = _fields_among(program, names)
    all_fields = is_field or fields.keys() <= set(names)
    for name in names:
        if local := variables.get(name):
            yield of_variable(local)
        elif name in fields and (all_fields or name not in program.words):
            yield of_field(fields[name])
        elif name != CURSOR:
            yield Offer(name, Category.COLUMN) if is_field else _declared(program, name)


def _declared(program: Program, name: str) -> Offer:
    if name in program.defines:
        return of_routine(Category.DEFINE, program.defines[name])
    if name in program.procedures:
        return of_routine(Category.ACTION, program.procedures[name])
    if name in program.tables:
        return of_table(program.tables[name])
    if owner := owners(program).get(name):
        return of_owner(owner)
    if name in program.words:
        return of_word(program, name)
    return Offer(name, Category.WORD)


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
                    offer = of_variable(it) if isinstance(it, Local) else of_field(it)
                    yield offer._replace(label=f"{it.name}:", text=f"{it.name}: ")


def _inputs(program: Program, name: str) -> Sequence[Local | Field]:
    if routine := find(program.defines, name) or find(program.procedures, name):
        return routine.parameters
    owner = find(owners(program), name)
    return owner.stored if owner else []
