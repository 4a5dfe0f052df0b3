"""Compiles the runtime, which is written in the small part of Python that `runtime` describes."""

from __future__ import annotations

import ast
import inspect
import sys
from collections.abc import Callable, Sequence
from functools import cache

from . import builder as b
from .builder import Expression, Instruction, Local
from .runtime.intrinsics import INLINED, INSTRUCTIONS

Routine = Callable[..., object]

_ARITHMETIC: dict[type[ast.operator], str] = {
    ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.FloorDiv: "div_s", ast.Mod: "rem_s",
    ast.BitAnd: "and", ast.BitOr: "or", ast.BitXor: "xor", ast.LShift: "shl", ast.RShift: "shr_s",
}  # fmt: skip
_COMPARISONS: dict[type[ast.cmpop], str] = {
    ast.Eq: "eq", ast.NotEq: "ne", ast.Lt: "lt_s", ast.LtE: "le_s", ast.Gt: "gt_s", ast.GtE: "ge_s",
}  # fmt: skip


@cache
def _definitions_in(module: str) -> dict[str, ast.FunctionDef]:
    parts = ast.parse(inspect.getsource(sys.modules[module])).body
    return {part.name: part for part in parts if isinstance(part, ast.FunctionDef)}


@cache
def _definition(routine: Routine) -> tuple[list[str], list[ast.stmt]]:
    """The names of its parameters, and its statements."""
    found = _definitions_in(routine.__module__)[routine.__name__]
    body = found.body[1:] if routine.__doc__ else found.body
    early = (it for one in body[:-1] for it in ast.walk(one))
    assert not (routine in INLINED and any(isinstance(it, ast.Return) for it in early))
    return [parameter.arg for parameter in found.args.args], body


def _name(routine: Routine) -> str:
    return f"{routine.__module__.rpartition('.')[2]}.{routine.__name__}"


@cache
def _local(routine: Routine, name: str) -> Local:
    return Local(f"${_name(routine)}:{name}")


class Runtime:
    """`functions` holds the text of each routine that has been called.

    A routine's locals have its name in theirs, so one text serves wherever it is inlined.
    """

    def __init__(self) -> None:
        self.functions: dict[str, str] = {}
        self._inlined: dict[tuple[object, ...], Expression] = {}

    def call(self, routine: Routine, *arguments: Expression) -> Expression:
        given = [b.as_int(it) for it in arguments]
        if template := INSTRUCTIONS.get(routine):
            address = b.address(given[0]) if "{address}" in template else ""
            return b.Int(template.format(*(it.text for it in given), address=address))
        if routine not in INLINED:
            return b.call(self.compiled(routine), given)
        values = {_local(routine, it): given[n] for n, it in enumerate(_definition(routine)[0])}
        atoms = [it if it.is_atom else b.get(local) for local, it in values.items()]
        if (key := (routine, *atoms)) not in self._inlined:
            self._inlined[key] = _Body(self, routine, atoms).inlined()
        held = {local: it for local, it in values.items() if not it.is_atom}
        return b.after([b.assign_all(held)], self._inlined[key])

    def compiled(self, routine: Routine) -> str:
        """Gives the name of its function."""
        name = _name(routine)
        if name not in self.functions:
            self.functions[name] = ""  # It may call itself.
            names, statements = _definition(routine)
            parameters = [_local(routine, it) for it in names]
            steps = _Body(self, routine, [*map(b.get, parameters)]).statements(statements)
            self.functions[name] = b.function(name, parameters, steps, b.constant(0))
        return name


class _Body:
    """`values` holds its parameters, and the locals that it has assigned to so far."""

    def __init__(self, runtime: Runtime, routine: Routine, arguments: Sequence[b.Int]) -> None:
        self.runtime, self.routine, self.names = runtime, routine, b.Names(_name(routine))
        self.globals = vars(sys.modules[routine.__module__])
        self.values = dict(zip(_definition(routine)[0], arguments, strict=True))

    def _local(self, name: str) -> Local:
        assert not (self.routine in INLINED and name in _definition(self.routine)[0])
        self.values[name] = b.get(local := _local(self.routine, name))
        return local

    def inlined(self) -> Expression:
        *statements, last = _definition(self.routine)[1]
        if isinstance(last, ast.Return) and last.value:
            return b.after(self.statements(statements), self.expression(last.value))
        return b.after(self.statements([*statements, last]), b.constant(0))

    def statements(self, nodes: Sequence[ast.stmt]) -> list[Instruction]:
        return [step for node in nodes for step in self._statement(node)]

    def _statement(self, node: ast.stmt) -> list[Instruction]:
        match node:
            case ast.Assign(targets=[ast.Name(id=name)]):
                value = self.expression(node.value)
                return [b.assign(self._local(name), value)]
            case ast.AugAssign(target=ast.Name(id=name) as target):
                value = self.expression(ast.BinOp(target, node.op, node.value))
                return [b.assign(self._local(name), value)]
            case ast.Expr():
                return [b.drop(self.expression(node.value))]
            case ast.Return():
                return [b.give_back(self.expression(node.value) if node.value else b.constant(0))]
            case ast.If():
                test = self.expression(node.test)
                return [b.branch(test, self.statements(node.body), self.statements(node.orelse))]
            case ast.While():
                with self.names.loop() as loop:
                    return [loop.around(self.expression(node.test), self.statements(node.body))]
            case ast.For(
                target=ast.Name(id=name), iter=ast.Call(func=ast.Name(id="range")) as over
            ):
                return self._counting(self._local(name), over.args, node.body)
            case ast.Break():
                return [b.jump(self.names.loops[-1].leave)]
            case ast.Continue():
                return [b.jump(self.names.loops[-1].next)]
        raise NotImplementedError(ast.unparse(node))

    def _counting(
        self, counter: Local, ends: Sequence[ast.expr], body: Sequence[ast.stmt]
    ) -> list[Instruction]:
        *_, first, last = b.constant(0), *map(self.expression, ends)
        stop = self.names.local()
        start = [b.assign(stop, last), b.assign(counter, first)]
        advance = b.assign(counter, b.arithmetic("add", b.get(counter), b.constant(1)))
        with self.names.loop() as loop:
            more = b.compare("lt_s", b.get(counter), b.get(stop))
            return [*start, loop.around(more, self.statements(body), [advance])]

    def expression(self, node: ast.expr) -> Expression:
        value = self.expression
        match node:
            case ast.Name(id=name) if name in self.values:
                return self.values[name]
            case ast.Constant() | ast.Name() | ast.Attribute():
                number = self._named(node)
                assert isinstance(number, int)
                return b.constant(number)
            case ast.BinOp():
                return b.arithmetic(_ARITHMETIC[type(node.op)], value(node.left), value(node.right))
            case ast.Compare(ops=[operator], comparators=[right]):
                return b.compare(_COMPARISONS[type(operator)], value(node.left), value(right))
            case ast.UnaryOp(op=ast.USub()):
                return b.arithmetic("sub", b.constant(0), value(node.operand))
            case ast.UnaryOp(op=ast.Not()):
                return b.negation(value(node.operand))
            case ast.BoolOp():
                return b.in_turn(list(map(value, node.values)), isinstance(node.op, ast.Or))
            case ast.IfExp():
                return b.choice(value(node.test), value(node.body), value(node.orelse))
            case ast.Call():
                routine = self._named(node.func)
                assert callable(routine)
                return self.runtime.call(routine, *map(value, node.args))
        raise NotImplementedError(ast.unparse(node))

    def _named(self, node: ast.expr) -> object:
        match node:
            case ast.Constant():
                return node.value
            case ast.Name():
                return self.globals[node.id]
            case ast.Attribute():
                return getattr(self._named(node.value), node.attr)
        raise NotImplementedError(ast.unparse(node))
