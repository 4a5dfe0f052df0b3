"""Lets passes that still match on codes read and build the typed tree. To be deleted."""
# mypy: ignore-errors
# ruff: noqa
# fmt: off

from __future__ import annotations
from collections.abc import Iterator
from typing import Any, NamedTuple, TYPE_CHECKING
from ...grammar.frozen import Frozen
from .types import BROKEN, NONE, NOTHING, TRUTH

class RollForm(NamedTuple):
    listed: bool
    keep: str
    exploding: bool
    through: Any
    counting: str

class Op(Frozen):
    if TYPE_CHECKING:
        def __setattr__(self, name: str, value: Any) -> None: ...

    def __getattr__(self, name: str) -> Any:
        if name == "type":
            return NOTHING
        if name not in ("code", "args", "ref"):
            raise AttributeError(name)
        return _parts(self)[("code", "args", "ref").index(name)]

    def walk(self) -> Iterator[Any]:
        waiting = [self]
        while waiting:
            node = waiting.pop()
            yield node
            waiting += reversed(node.args)

if TYPE_CHECKING:
    Base = Frozen
else:
    Base = Op

class _Other(Op):
    span: Any
    kept: Any

def _block(span, body):
    return _Other(span, ("block", tuple(body), None))

def _parts(n):
    if "kept" in n.__dict__:
        return n.kept
    parts = _work_out(n)
    if type(n).__name__ not in ("If", "Require", "ExampleLine"):
        n.__dict__.update(zip(("code", "args", "ref"), parts))
    return parts

_SIMPLE = dict(Constant="const value", ReadLocal="local local", TheBattle="battle", NamedPiece="named name", SideNamed="side_named",
    ReadField="field field", ReadDerived="derived field", OldValue="old field", Lookup="lookup table", ReadColumn="column position",
    Negate="negate", Not="not", And="and", Or="or", Choice="choice", IsKind="is kind", JoinText="text", Narrow="narrow kind",
    Fit="fit purpose", Rank="rank words", Broken="const", MakeList="list", Range="..", AllOf="all kind", Index="index", Contains="in",
    Without="without", MakeDice="dice", CallBuiltin="builtin builtin", DefaultArgument="default routine", Can="can action", Copy="copy",
    Let="let local", Assign="assign local", Store="store field", Perform="do", Say="say", Discard="discard", Require="require relied_on",
    Return="return", Stop="stop", Victory="victory", Draw="draw", ExampleLine="line rolls", Expect="expect",
    ExpectRefusal="expect_refusal by", ExpectOutcome="expect_outcome")

def _work_out(n):
    from . import tree as t
    from .walking import children
    name = type(n).__name__
    if name in _SIMPLE:
        code, _, ref = _SIMPLE[name].partition(" ")
        return code, children(n), getattr(n, ref) if ref else None
    absent = t.Constant(n.span, NONE, None)
    match n:
        case t.Binary(): return str(n.operator), children(n), None
        case t.Compare(): return str(n.relation), children(n), None
        case t.Call(): return "usual" if n.usual else "call", n.arguments, n.routine
        case t.Selection(): return "selection", (n.source, n.test or t.Constant(n.span, TRUTH, True), *n.keys), n.variable
        case t.Each(): return "each", (n.selection, n.item), None
        case t.For(): return "for", (n.selection, _block(n.span, n.body)), None
        case t.If(): return "if", (*(p for a, b in n.branches for p in (a, _block(n.span, b))), _block(n.span, n.otherwise)), "hook" if n.guards else None
        case t.Create(): return "create", (n.name, *n.values), (n.kind, tuple(f.name for f in n.fields))
        case t.Roll():
            form = RollForm(n.listed, n.keep and ("highest" if n.keep.highest else "lowest") or "", n.exploding, n.through, n.counting and ("more" if n.counting.or_more else "less") or "")
            return "roll", (n.dice, n.keep.number if n.keep else absent, n.counting.face if n.counting else absent, n.label, n.roller or absent), form

def make(code: str, span: Any, type_: Any = NOTHING, *a: Any, ref: Any = None) -> Op:
    from . import tree as t
    from .builtins import Builtin
    s = span, type_
    if code in ("+", "-", "*", "/", "%"): return t.Binary(*s, t.Operator(code), *a)
    if code in ("==", "!=", "<", "<=", ">", ">="): return t.Compare(*s, t.Relation(code), *a)
    match code:
        case "const": return t.Broken(*s, a) if type_ == BROKEN else t.Constant(*s, ref)
        case "": return t.Broken(*s)
        case "block": return _block(span, a)
        case "builtin": return t.CallBuiltin(*s, Builtin(ref), a)
        case "call" | "usual": return t.Call(*s, ref, a, code == "usual")
        case "can": return t.Can(*s, ref, a)
        case "lookup": return t.Lookup(*s, ref, a)
        case "selection": return t.Selection(span, ref, a[0], None if a[1].span == span else a[1], a[2:])
        case "each": return t.Each(*s, *a)
        case "for": return t.For(span, a[0], a[1].args)
        case "if": return t.If(span, tuple(t.Branch(x, y.args) for x, y in zip(a[0::2], a[1::2])), a[-1].args)
        case "create": return t.Create(*s, ref[0], tuple(ref[0].fields[n] for n in ref[1]), a[1:], a[0])
        case "roll":
            return t.Roll(*s, a[0], a[3], None if a[4].code == "const" else a[4], ref.listed, t.Keep(ref.keep == "highest", a[1]) if ref.keep else None,
                ref.exploding, ref.through, t.Counting(ref.counting == "more", a[2]) if ref.counting else None)
        case "let" | "assign": return (t.Let if code == "let" else t.Assign)(span, ref, *a)
        case "store": return t.Store(span, a[0], ref, a[1])
        case "expect_refusal": return t.ExpectRefusal(span, a[0], tuple(ref))
    name = next(n for n, it in _SIMPLE.items() if it.split()[0] == code)
    cls = getattr(t, name)
    given = (a,) if code in ("and", "or", "text", "list") else a
    return cls(*(s if issubclass(cls, t.Typed) else (span,)), *given, *([ref] if " " in _SIMPLE[name] else []))

def const(value: Any, type_: Any, span: Any) -> Op:
    return make("const", span, type_, ref=value)

def broken(span: Any, *parts: Any) -> Op:
    return make("const", span, BROKEN, *parts)
