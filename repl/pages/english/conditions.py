"""Tests in English, and the lists that are picked out by tests."""

from collections.abc import Sequence

from ..styled import Styled, bracketed, concat, separated, series, spaced, spoken, term, unstyled
from .context import IT, ITS, Wording, noun_for
from .phrases import (
    TIGHTEST,
    FieldRead,
    by_default,
    called,
    closed,
    filled_in,
    given,
    is_built_in_test,
)
from pennon.grammar.diagnostics import a
from pennon.interpreter.compiler.program import tree
from pennon.interpreter.compiler.program.builtins import Builtin
from pennon.interpreter.compiler.program.tree import Expression, Relation
from pennon.interpreter.compiler.program.types import NONE, Words, is_number
from pennon.interpreter.compiler.program.walking import as_written

# What is said when it holds, and when it does not.
_RELATIONS = {
    Relation.LESS: ("is less than", "is at least"),
    Relation.AT_MOST: ("is at most", "is more than"),
    Relation.MORE: ("is more than", "is at most"),
    Relation.AT_LEAST: ("is at least", "is less than"),
}
# English says "the unit is broken", but not "the unit is mail".
_STATES = ("status", "state", "condition")


def clause(context: Wording, test: Expression, holds: bool = True) -> Styled:
    """What is true when the test is; or, with `holds` False, when it is not."""
    is_ = "is" if holds else "is not"
    match test := as_written(test):
        case tree.Not():
            return clause(context, test.operand, not holds)
        case tree.And() | tree.Or():
            return _compound(context, test, holds)
        case tree.Compare():
            return _comparison(context, test, holds)
        case tree.Contains():
            return spaced(closed(context, test.item), is_, "among", closed(context, test.items))
        case tree.IsKind():
            return spaced(closed(context, test.piece), is_, a(spoken(test.kind.name)))
        case tree.HasCondition():
            has = "has" if holds else "does not have"
            return spaced(
                closed(context, test.piece), has, "the", term(test.condition.name), "condition"
            )
        case tree.AskWhether():
            answers = "answers yes to" if holds else "answers no to"
            asked, question = closed(context, test.asked), closed(context, test.question)
            return spaced(asked, answers, question, by_default(context, test))
        case tree.ReadMember():
            return spaced(closed(context, test.record), is_, "marked", term(test.field.name))
        case tree.Sight():
            context.introduce(test.place)
            line = spaced(
                "the line from", closed(context, test.start), "to", closed(context, test.end)
            )
            crosses = "crosses no place where" if holds else "crosses a place where"
            return spaced(line, crosses, clause(context, test.avoiding))
        case tree.Can():
            action = context.cite(test.action)
            return concat(action, f" {is_} allowed", given(context, test.arguments))
        case tree.ReadField():
            return spaced(closed(context, test.owner), is_, "marked", term(test.field.name))
        case tree.ReadDerived() if test.field.name == "survives":
            return spaced(closed(context, test.owner), "survives" if holds else "does not survive")
        case tree.ReadDerived():
            counts = "counts as" if holds else "does not count as"
            return spaced(closed(context, test.owner), counts, term(test.field.name))
        case tree.Call():
            return concat(called(context, test), f" {is_} true", given(context, test.arguments))
        case tree.CallBuiltin() if is_built_in_test(test):
            return _built_in_test(context, test, holds)
    # Anything else is a value that happens to be yes or no, and has its wording as a value.
    return spaced(closed(context, test), is_, "true")


def _compound(context: Wording, test: tree.And | tree.Or, holds: bool) -> Styled:
    word = "and" if isinstance(test, tree.And) == holds else "or"
    *most, last = clauses = [_inner_clause(context, it, holds) for it in test.operands]
    # A comma tells this "and" from any within the clauses.
    comma = "," if any(" and " in unstyled(it) for it in clauses) else ""
    return concat(separated(", ", most), f"{comma} {word} ", last)


def _inner_clause(context: Wording, test: Expression, holds: bool, alone: bool = False) -> Styled:
    inner = test
    while isinstance(inner, tree.Not):
        inner = inner.operand
    runs_on = isinstance(inner, tree.And | tree.Or) or (is_built_in_test(inner) and not alone)
    text = clause(context, test, holds)
    return bracketed(text) if runs_on else text


def _comparison(context: Wording, test: tree.Compare, holds: bool) -> Styled:
    left, right = as_written(test.left), as_written(test.right)
    if test.relation in (Relation.EQUAL, Relation.UNEQUAL):
        return _equality(context, left, right, equal=holds == (test.relation is Relation.EQUAL))
    if_so, if_not = _RELATIONS[test.relation]
    return spaced(closed(context, left), if_so if holds else if_not, closed(context, right))


def _equality(context: Wording, left: Expression, right: Expression, equal: bool) -> Styled:
    is_ = "is" if equal else "is not"
    ours, theirs = _fields_of_one(left), _fields_of_one(right)
    if ours and theirs and ours[1] == theirs[1] and not context.subject:
        both = series(closed(context, owner) for owner in (ours[0], theirs[0]))
        have = "have" if equal else "do not have"
        return spaced(both, have, "the same", series(map(term, ours[1])))
    if isinstance(right, tree.MakeList) and not right.items:
        return spaced(closed(context, left), is_, "empty")
    if right.type == NONE and isinstance(left, tree.ReadLocal):
        return spaced(closed(context, left), "does not exist" if equal else "exists")
    if right.type == NONE:
        return spaced(closed(context, left), "is not set" if equal else "is set")
    is_word = isinstance(right, tree.Constant) and isinstance(right.type, Words)
    if is_word and isinstance(left, FieldRead) and left.field.name in _STATES:
        left = left.owner
    return spaced(closed(context, left), is_, closed(context, right))


def _fields_of_one(node: Expression) -> tuple[tree.ReadLocal, list[str]] | None:
    """The owner and the names, if it is a field, or a list of fields of the same variable."""
    owners, names = [], []
    for read in map(as_written, node.items if isinstance(node, tree.MakeList) else [node]):
        if not isinstance(read, FieldRead):
            return None
        if not isinstance(owner := as_written(read.owner), tree.ReadLocal):
            return None
        owners.append(owner)
        names.append(read.field.name)
    return (owners[0], names) if len({it.local for it in owners}) == 1 else None


def _built_in_test(context: Wording, test: tree.CallBuiltin, holds: bool) -> Styled:
    spec = test.builtin.spec
    if test.builtin in (Builtin.ANY, Builtin.ALL):
        if isinstance(items := as_written(test.arguments[0]), tree.Each):
            return _quantified(context, items, test.builtin is Builtin.ANY, holds)
    denied = spec.denied or f"it is not true that {spec.english}"
    return filled_in(context, test, spec.english if holds else denied)


def _quantified(context: Wording, items: tree.Each, is_any: bool, holds: bool) -> Styled:
    with context.looping(items.selection.variable):
        if is_any:
            found = selected(context, items.selection, "a" if holds else "no", items.item)
            return concat("there is ", found)
        every = selected(context, items.selection, "every" if holds else "some")
        return concat("for ", every, ", ", clause(context, items.item, holds))


def selected(
    context: Wording, selection: tree.Selection, quantifier: str, also: Expression | None = None
) -> Styled:
    """Such as "each band whose side is …". Call it while the variable is `looping`."""
    local = selection.variable
    noun = noun_for(local.type) or ("number" if is_number(local.type) else "item")
    parts = [concat(a(noun) if quantifier == "a" else f"{quantifier} {noun}")]
    if not context.is_pointed_at(local):
        parts.append(context.name(local))
    if isinstance(source := selection.source, tree.Range):
        low, high = (closed(context, end, TIGHTEST) for end in (source.low, source.high))
        parts.append(spaced("from", low, "to", high))
    elif not isinstance(source, tree.AllOf):
        parts.append(concat("among ", closed(context, selection.source, TIGHTEST)))
    tests = [*_conjuncts(selection.test), *_conjuncts(also)]
    with context.about(None if is_number(local.type) else local):
        clauses = [_inner_clause(context, it, True, alone=len(tests) == 1) for it in tests]
        order = in_order(context, selection.keys)
    return spaced(*parts, series(map(_relative, clauses)), order and bracketed(order))


def _conjuncts(test: Expression | None) -> Sequence[Expression]:
    if test is None or (isinstance(test, tree.Constant) and test.value is True):
        return ()
    return test.operands if isinstance(test, tree.And) else (test,)


def _relative(text: Styled) -> Styled:
    if rest := text.after(ITS):
        return concat("whose", rest)
    if rest := text.after(IT):
        return concat("that", rest)
    return concat("for which ", text)


def in_order(context: Wording, keys: Sequence[Expression]) -> Styled:
    return separated(", then ", [_order(context, key) for key in keys])


def _order(context: Wording, key: Expression) -> Styled:
    key = as_written(key)
    end, key = ("highest", key.operand) if isinstance(key, tree.Negate) else ("lowest", key)
    phrase = closed(context, key, TIGHTEST)
    if rest := phrase.after(ITS):
        return concat(end, rest, " first")
    return spaced(end, phrase.after("the ") or phrase, "first")
