"""Narrowing: what a test such as `b is chief` or `b.leads != none` shows about a value."""

from dataclasses import replace

from ..program import tree, types
from ..program.declarations import Local
from ..program.tree import Block, Expression, Statement
from ..program.types import PieceOf

Path = tuple[Local | str, ...]  # A variable or the battle, and then names of fields.
Facts = dict[Path, PieceOf]

_THE_BATTLE: Path = ("",)


def path_of(value: Expression) -> Path | None:
    """What a test such as `b.leads != none` is a fact about."""
    match value:
        case tree.ReadLocal():
            return (value.local,)
        case tree.ReadField() | tree.ReadDerived():
            owner = path_of(value.owner)
            return (*owner, value.field.name) if owner else None
        case tree.Narrow():
            return path_of(value.operand)
        case tree.TheBattle():
            return _THE_BATTLE
    return None


def narrowed(value: Expression, facts: Facts) -> Expression:
    """The value, with the narrower type that the facts give it."""
    if isinstance(value, tree.Narrow) or not (path := path_of(value)):
        return value
    known = facts.get(path)
    if known and known != value.type and types.fits(known, value.type):
        return tree.Narrow(value.span, known, value, known.kind)
    return value


def facts_from(test: Expression, holds: bool) -> Facts:
    """What is known once `test` has come out as `holds`."""
    match test:
        case tree.Compare(relation=tree.Relation.EQUAL):
            return _from_equality(test, equal=holds)
        case tree.Compare(relation=tree.Relation.UNEQUAL):
            return _from_equality(test, equal=not holds)
        case tree.Not():
            return facts_from(test.operand, not holds)
        case tree.And() if holds:
            return _from_each(test.operands, holds)
        case tree.Or() if not holds:
            return _from_each(test.operands, holds)
        case tree.IsKind() if holds and (path := path_of(test.piece)):
            tested = test.piece.type
            assert isinstance(tested, PieceOf)
            return {path: PieceOf(tested.kind if tested.kind.is_a(test.kind) else test.kind)}
    return {}


def _from_each(tests: tuple[Expression, ...], holds: bool) -> Facts:
    facts: Facts = {}
    for test in tests:
        facts = combined(facts, facts_from(test, holds))
    return facts


def combined(known: Facts, more: Facts) -> Facts:
    """Both. That a piece is a hero does not undo its being a king, which is a sort of hero."""
    facts = dict(known)
    for path, type_ in more.items():
        if path not in known or not types.fits(known[path], type_):
            facts[path] = type_
    return facts


def _from_equality(test: tree.Compare, equal: bool) -> Facts:
    for value, other in ((test.left, test.right), (test.right, test.left)):
        shows_a_piece = is_one_piece(other.type) if equal else other.type == types.NONE
        if shows_a_piece and (fact := present(value)):
            return fact
    return {}


def is_one_piece(type_: types.Type) -> bool:
    return isinstance(type_, PieceOf) and not type_.optional


def present(value: Expression) -> Facts:
    """The fact that an optional piece is not none."""
    if isinstance(value.type, PieceOf) and value.type.optional and (path := path_of(value)):
        return {path: PieceOf(value.type.kind)}
    return {}


def with_reliance_marked(block: Block, narrowings: list[tree.Narrow]) -> Block:
    """A failed `require` hides the lines below it only if they use what it would have shown."""

    def marked(line: Statement) -> Statement:
        match line:
            case tree.Require():
                facts = facts_from(line.test, True)
                below = (it for it in narrowings if it.span.start >= line.span.end)
                return replace(line, relied_on=any(path_of(it) in facts for it in below))
            case tree.If():
                branches = (tree.Branch(it.test, all_marked(it.body)) for it in line.branches)
                return replace(line, branches=tuple(branches), otherwise=all_marked(line.otherwise))
            case tree.For():
                return replace(line, body=all_marked(line.body))
        return tree.without_block(line)

    def all_marked(lines: Block) -> Block:
        return tuple(map(marked, lines))

    return all_marked(block)
