"""Reader files, which say what the labels and figures of some book mean."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from ...compiler.program.types import TRUTH
from ...compiler.sources import library
from ...compiler.sources.files import Files
from ...values import dice, numbers
from ...values.fault import Fault
from ..scenarios import yaml_nodes
from ..scenarios.scenario import other_kinds
from ..scenarios.value_codec import read_simple
from ..scenarios.yaml_nodes import Mapping, Pairs, Scalar, Yaml, as_mapping, as_scalar, with_keys
from .patterns import Figure, Pattern, read_pattern
from pennon.grammar import limits, nodes
from pennon.grammar.diagnostics import Code, PennonError, problem, suggest
from pennon.grammar.nodes import Operator
from pennon.grammar.parser import parse_expression
from pennon.grammar.source import Source, Span
from pennon.grammar.text import fold

SPARE = "spare"  # An item that has this is an alternative to others.
FIRST = "first_"  # Before a name: its value in the first item.
TOTAL = "total_"  # Before the column that counts repeats: their sum.
EVERY = "every"  # An item that has this tells of all the items of another topic.
# An entry has these if dice are left out of a topic that is read whole, or out of anything.
DICE_UNREAD, DICE_ELSEWHERE = "dice_unread", "dice_elsewhere"
_TEACHING_KEYS = ("ignore", "joins", "read", "list", "gather", "fields", "where", "kinds", "doubts")
_KEYS = ("title", "extends", "rules", *_TEACHING_KEYS)
_TOPIC_KEYS = ("labels", "patterns", "then", "quiet", "whole", "worded")
_LIST_KEYS = ("field", "rules", "columns", "needs", "times", "by", "unnamed", "named", "fields")
_MOST_PATTERNS = 500


class PatternRule(NamedTuple):
    """A pattern, and what follows when it matches."""

    pattern: Pattern
    test: ReaderFormula | None
    sets: dict[str, ReaderFormula]
    assumes: str = ""
    leaves_out: bool = False
    skips: str = ""
    then: Scalar | None = None


@dataclass
class Topic:
    """How to read the text under some labels. What it leaves goes on to the topic `then`.

    If it is `whole`, text that no pattern accounts for makes the entry unreadable.
    If it is `worded`, a line that starts with its label is its own, with or without a colon.
    """

    rules: list[PatternRule] = field(default_factory=list)
    then: Scalar | None = None
    quiet: bool = False
    whole: bool = False
    worded: bool = False


class RecordListSpec(NamedTuple):
    """A field that is a list of records. `docs/importing.md` says what each setting does."""

    field: str
    rules: list[str]
    columns: list[str]
    needs: str
    times: str
    by: str
    unnamed: str
    routine: bool
    named: list[PatternRule]
    fields: dict[str, list[FieldRule]]


class FieldRule(NamedTuple):
    """One way to work out a field. With no formula, the field is not written."""

    formula: ReaderFormula | None
    assumes: str
    test: ReaderFormula | None = None
    skips: str = ""


@dataclass
class ImportReader:
    """One that `adapts` writes for other rules than the reader that it extends."""

    name: str
    adapts: bool = False
    rules: list[str] = field(default_factory=list)
    joins: list[str] = field(default_factory=list)
    labels: dict[str, str | None] = field(default_factory=dict)  # To a topic; None, to ignore it.
    topics: dict[str, Topic] = field(default_factory=dict)
    listing: RecordListSpec | None = None
    fields: dict[str, list[FieldRule]] = field(default_factory=dict)
    gather: dict[str, ReaderFormula | dict[str, ReaderFormula]] = field(default_factory=dict)
    where: dict[str, dict[str, list[FieldRule]]] = field(default_factory=dict)
    kinds: dict[str, dict[str, str]] = field(default_factory=dict)
    doubts: list[tuple[ReaderFormula, str]] = field(default_factory=list)

    @cached_property
    def paths(self) -> dict[str, list[str]]:
        """The labels that begin with each key, with those that reach further in first."""
        paths: dict[str, list[str]] = {}
        for label in sorted(self.labels, key=lambda it: " > " not in it):
            paths.setdefault(label.split(" > ")[0], []).append(label)
        return paths

    @property
    def written(self) -> set[str]:
        """The fields that its troops may have, folded, less that of its `list`."""
        own = (
            name
            for name, ways in self.fields.items()
            if any(way.formula and not way.skips for way in ways)
        )
        return {fold(name) for name in (*own, *self.gather)}

    def topic_of(self, label: str) -> Topic:
        return self.topics.get(self.labels.get(label_key(label)) or "") or Topic()


@lru_cache(maxsize=1000)
def label_key(label: str) -> str:
    return fold(label.replace(".", " ").replace("*", "").removesuffix(":"))


def _text(settings: Mapping, key: str) -> str:
    return " ".join(settings.texts(key))


def _truth(settings: Mapping, key: str, otherwise: bool) -> bool:
    if (value := settings.get(key)) is None:
        return otherwise
    what = f"`{key}`"
    return bool(read_simple(as_scalar(value, what).text, TRUTH, what, value.span, True))


def _pairs(value: Yaml | None, what: str) -> Iterator[tuple[Scalar, Yaml | None]]:
    """The items of a list, each `KEY` or `KEY: VALUE`."""
    for item in yaml_nodes.as_items(value):
        if isinstance(item, Mapping):
            yield from item.pairs.values()
        else:
            yield as_scalar(item, what), None


def _rule(written: Scalar, result: Yaml | None, joins: list[str]) -> PatternRule:
    pattern = read_pattern(written, joins)
    if result is None or (isinstance(result, Scalar) and result.text == "leave out"):
        return PatternRule(pattern, None, {}, leaves_out=result is not None)
    lines = as_mapping(result, "what follows a pattern, if not `leave out`,")
    sets = _formulas(lines, but=("assume", "skip", "then"))
    test, assumes, skips = sets.pop("if", None), _text(lines, "assume"), _text(lines, "skip")
    return PatternRule(pattern, test, sets, assumes, skips=skips, then=_then(lines))


def _formulas(lines: Mapping, but: tuple[str, ...] = ()) -> dict[str, ReaderFormula]:
    return {
        key.text: read_formula(as_scalar(value, f"`{key.text}`"))
        for folded, (key, value) in lines.pairs.items()
        if folded not in but
    }


def _then(lines: Mapping) -> Scalar | None:
    return next(iter(lines.scalars("then")), None)


def _rules(value: Yaml | None, joins: list[str]) -> list[PatternRule]:
    return [_rule(*pair, joins) for pair in _pairs(value, "a pattern")]


def _way(written: Scalar, note: Yaml | None) -> FieldRule:
    formula = None if written.text == "none" else read_formula(written)
    if isinstance(note, Mapping):
        lines = with_keys(note, "what follows a formula", ("if", "assume", "skip"))
        test = _formulas(lines, but=("assume", "skip")).get("if")
        return FieldRule(formula, _text(lines, "assume"), test, _text(lines, "skip"))
    return FieldRule(formula, as_scalar(note, "what is assumed").text if note else "")


def _fields(fields: Pairs) -> dict[str, list[FieldRule]]:
    pairs = fields.values()
    return {key.text: [_way(*it) for it in _pairs(ways, "a formula")] for key, ways in pairs}


def _listing(value: Yaml, joins: list[str]) -> RecordListSpec:
    lines = with_keys(value, "`list`", (*_LIST_KEYS, "routine"))
    if missing := [key for key in ("field", "columns", "needs") if not _text(lines, key)]:
        raise problem(Code.MISSING, f"`list` needs `{missing[0]}`", value.span)
    return RecordListSpec(
        _text(lines, "field"),
        lines.texts("rules"),
        lines.texts("columns"),
        _text(lines, "needs"),
        _text(lines, "times"),
        _text(lines, "by"),
        _text(lines, "unnamed") or "item",
        _truth(lines, "routine", False),
        _rules(lines.get("named"), joins),
        _fields(lines.under("fields")),
    )


def _teach(reader: ImportReader, root: Mapping) -> None:
    """Its patterns go before those that it extends, and its fields take the place of theirs."""
    reader.adapts |= bool(reader.rules and root.texts("rules"))
    reader.rules = root.texts("rules") or reader.rules
    reader.joins += root.texts("joins")
    reader.labels |= dict.fromkeys(map(label_key, root.texts("ignore")))
    for name, (key, value) in root.under("read").items():
        lines = with_keys(value, f"`{key.text}`", _TOPIC_KEYS)
        reader.labels |= dict.fromkeys(map(label_key, lines.texts("labels")), name)
        topic = reader.topics.setdefault(name, Topic())
        topic.rules[:0] = _rules(lines.get("patterns"), reader.joins)
        topic.then = _then(lines) or topic.then
        topic.quiet = _truth(lines, "quiet", topic.quiet)
        topic.whole = _truth(lines, "whole", topic.whole)
        topic.worded = _truth(lines, "worded", topic.worded)
    if listing := root.get("list"):
        reader.listing = _listing(listing, reader.joins)
    reader.fields |= _fields(root.under("fields"))
    for key, item in root.under("gather").values():
        reader.gather[key.text] = (
            _formulas(item)
            if isinstance(item, Mapping)
            else read_formula(as_scalar(item, f"`{key.text}`"))
        )
    reader.kinds |= other_kinds(root)
    for key, value in root.under("where").values():
        reader.where[key.text] = _fields(as_mapping(value, f"`{key.text}`").pairs)
    if "doubts" in root.pairs:
        reader.doubts = [
            (read_formula(test), as_scalar(remark, "a doubt").text if remark else "")
            for test, remark in _pairs(root.get("doubts"), "a formula")
        ]


def _check(reader: ImportReader, root: Mapping) -> None:
    """A misspelt name would otherwise pass for something that no entry gives."""
    rules = [rule for topic in reader.topics.values() for rule in topic.rules]
    rules += reader.listing.named if reader.listing else []
    if len(rules) > _MOST_PATTERNS:
        raise limits.exceeded(_MOST_PATTERNS, "patterns", root.span)
    if not (reader.rules and reader.fields):
        title, hint = "a reader needs `rules` and `fields`", "or `extends` one that has them"
        raise problem(Code.MISSING, title, root.span, hint)
    given = {name for rule in rules for name in (*rule.pattern.gaps, *rule.sets)}
    derived = {start + name for start in (FIRST, TOTAL) for name in given}
    known = sorted({*given, *derived, *reader.fields, DICE_UNREAD, DICE_ELSEWHERE})
    tables = (reader.fields, *reader.where.values())
    ways = [way for fields in tables for own in fields.values() for way in own]
    ways += [way for own in reader.listing.fields.values() for way in own] if reader.listing else []
    formulas = [it for rule in rules for it in (rule.test, *rule.sets.values())]
    formulas += [it for way in ways for it in (way.formula, way.test)]
    for item in reader.gather.values():
        formulas += item.values() if isinstance(item, dict) else [item]
    formulas += [test for test, _ in reader.doubts]
    for formula in filter(None, formulas):
        for name in sorted(formula.names.difference(known)):
            title = f"no pattern gives `{name}`"
            raise problem(Code.UNKNOWN_NAME, title, formula.span, suggest(name, known))
    for then in (*(it.then for it in reader.topics.values()), *(it.then for it in rules)):
        if then and fold(then.text) not in reader.topics:
            title = f"nothing under `read` is called `{then.text}`"
            raise problem(Code.UNKNOWN_NAME, title, then.span, suggest(then.text, reader.topics))


def is_reader(files: Files, path: Path) -> bool:
    root = yaml_nodes.read_yaml(library.read(files, path))
    return isinstance(root, Mapping) and bool(root.pairs.keys() & {"read", "extends"})


def load_reader(files: Files, path: Path) -> ImportReader:
    reader = ImportReader(path.stem)
    roots: list[Mapping] = []
    while True:
        roots.append(with_keys(yaml_nodes.read_yaml(library.read(files, path)), "a reader", _KEYS))
        if not (extends := roots[-1].get("extends")):
            break
        base = as_scalar(extends, "`extends`")
        if len(roots) > limits.RULE_FILES:
            raise problem(Code.CIRCULAR, "these readers extend each other in a circle", base.span)
        path = library.locate(files, base.text, "reader", path.parent, base.span)
    for root in reversed(roots):
        _teach(reader, root)
    _check(reader, roots[0])
    return reader


# Formulas: those of the rule language that are plain arithmetic and comparison

Values = dict[str, Figure]


class _Unknown(Exception):
    """The entry does not give a value that the formula needs."""


def _add(left: Any, right: Any) -> Any:
    rolled = isinstance(left, dice.Dice) or isinstance(right, dice.Dice)
    return dice.add_dice(left, right) if rolled else left + right


def _multiply(left: Any, right: Any) -> Any:
    return numbers.ratio(left.numerator * right.numerator, left.denominator * right.denominator)


_OPERATORS: dict[Operator, Callable[..., Figure]] = {
    Operator.ADD: _add,
    Operator.SUBTRACT: operator.sub,
    Operator.MULTIPLY: _multiply,
    Operator.DIVIDE: numbers.divide,
    Operator.NEGATE: operator.neg,
    Operator.EQUAL: operator.eq,
    Operator.UNEQUAL: operator.ne,
    Operator.LESS: operator.lt,
    Operator.AT_MOST: operator.le,
    Operator.MORE: operator.gt,
    Operator.AT_LEAST: operator.ge,
    Operator.AND: lambda *tests: all(tests),
    Operator.OR: lambda *tests: any(tests),
    Operator.NOT: operator.not_,
    Operator.CHOICE: lambda test, then, otherwise: then if test else otherwise,
}
_FUNCTIONS: dict[str, Callable[..., Figure]] = {
    "min": lambda first, second, *more: min(first, second, *more),
    "max": lambda first, second, *more: max(first, second, *more),
    "floor": numbers.floor,
    "ceil": numbers.ceil,
    "round": numbers.nearest,
    "average": dice.average,
}


def _compiled(node: nodes.Expression, names: set[str]) -> Callable[[Values], Figure]:
    """It adds to `names` those that the formula reads."""

    def applying(function: Callable[..., Figure], *operands: nodes.Expression) -> Any:
        parts = [_compiled(operand, names) for operand in operands]
        return lambda values: function(*[part(values) for part in parts])

    def look_up(values: Values) -> Figure:
        if node.span.text not in values:
            raise _Unknown
        return values[node.span.text]

    compiled: Callable[[Values], Figure]
    match node:
        case nodes.Name():
            names.add(node.text)
            compiled = look_up
        case nodes.Literal(value=Fraction() as number):
            compiled = applying(lambda: numbers.exact(number))
        case nodes.Literal(value=bool(constant)) | nodes.Text(parts=(str(constant),)):
            compiled = applying(lambda: constant)
        case nodes.Dice():
            compiled = applying(dice.make_dice, node.count, node.sides)
        case nodes.Operation() if node.operator in _OPERATORS:
            compiled = applying(_OPERATORS[node.operator], *node.operands)
        case nodes.Call() if node.name.text in _FUNCTIONS:
            compiled = applying(_FUNCTIONS[node.name.text], *(it.value for it in node.arguments))
        case _:
            hint = f"it has arithmetic, comparisons, dice, and {', '.join(_FUNCTIONS)}"
            raise problem(Code.MISPLACED, f"a reader cannot use `{node.span.text}`", hint=hint)
    return compiled


class ReaderFormula(NamedTuple):
    span: Span
    names: set[str]
    compiled: Callable[[Values], Figure]

    def value(self, values: Values) -> Figure | None:
        """None if the entry lacks something that it needs. Raises `Fault`."""
        try:
            return self.compiled(values)
        except _Unknown:
            return None
        except ZeroDivisionError:
            raise Fault(f"{self.span.place} divides by zero") from None
        except (TypeError, AttributeError):
            title = "this formula is given the wrong sort or number of values"
            raise problem(Code.WRONG_TYPE, title, self.span) from None


def read_formula(written: Scalar) -> ReaderFormula:
    names: set[str] = set()
    try:
        node = parse_expression(Source("", written.text).whole_line(1))
        return ReaderFormula(written.span, names, _compiled(node, names))
    except PennonError as error:
        first = error.diagnostics[0]
        raise problem(first.code, first.title, written.span, first.hint) from None
