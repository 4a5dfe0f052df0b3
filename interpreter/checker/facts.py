"""Narrowing: what a test such as `b is chief` or `b.leads != none` shows about a value."""

from ..program import types
from ..program.legacy import Op
from ..program.types import PieceOf

Path = tuple[object, ...]
Facts = dict[Path, PieceOf]


def path_of(op: Op) -> Path | None:
    """What a test such as `b.leads != none` is a fact about."""
    if op.code == "narrow":
        return path_of(op.args[0])
    if op.code in ("local", "battle"):
        return (op.ref,)
    if op.code in ("field", "derived") and (owner := path_of(op.args[0])):
        return (*owner, op.ref.name)
    return None


def unnarrowed(op: Op) -> Op:
    """Play rechecks a narrowed value, which is needless where any piece, or none, would do."""
    return op.args[0] if op.code == "narrow" else op


def facts_from(test: Op, holds: bool) -> Facts:
    """What is known once `test` has come out as `holds`."""
    if test.code == "not":
        return facts_from(test.args[0], not holds)
    if test.code == ("and" if holds else "or"):
        return {k: v for operand in test.args for k, v in facts_from(operand, holds).items()}
    if test.code == "is" and holds and (path := path_of(test.args[0])):
        tested = test.args[0].type
        assert isinstance(tested, PieceOf)
        return {path: PieceOf(tested.kind if tested.kind.is_a(test.ref) else test.ref)}
    if test.code in ("==", "!="):
        equal = (test.code == "==") == holds
        for value, other in (test.args, test.args[::-1]):
            a_piece = isinstance(other.type, PieceOf) and not other.type.optional
            if a_piece if equal else other.type == types.NONE:
                if fact := present(value):
                    return fact
    return {}


def present(op: Op) -> Facts:
    """The fact that an optional piece is not none."""
    if isinstance(op.type, PieceOf) and op.type.optional and (path := path_of(op)):
        return {path: PieceOf(op.type.kind)}
    return {}
