"""Compiles the runtime, which is written in the small part of Python that `runtime` describes."""

from __future__ import annotations

import ast
import inspect
import sys
from collections.abc import Callable, Sequence
from functools import cache

from . import builder as b
from .builder import Expression, FunctionBuilder, Instruction, Local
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


def _definition(routine: Routine) -> tuple[list[str], list[ast.stmt]]:
    """The names of its parameters, and its statements."""
    found = _definitions_in(routine.__module__)[routine.__name__]
    body = found.body[1:] if routine.__doc__ else found.body
    return [parameter.arg for parameter in found.args.args], body


class Runtime:
    """`functions` holds the text of each routine that has been called."""

    def __init__(self) -> None:
        self.functions: dict[str, str] = {}

    def call(self, into: FunctionBuilder, routine: Routine, *arguments: Expression) -> Expression:
        if template := INSTRUCTIONS.get(routine):
            given = [b.as_int(it) for it in arguments]
            address = b.address(given[0]) if "{address}" in template else ""
            return b.Int(template.format(*(it.text for it in given), address=address))
        if routine not in INLINED:
            return b.call(self.compiled(routine), arguments)
        names, (*statements, last) = _definition(routine)
        assert not any(isinstance(it, ast.Return) for one in statements for it in ast.walk(one))
        steps: list[Instruction] = []
        body = _Body(self, into, routine)
        body.fixed = {name: into.held(it, steps) for name, it in zip(names, arguments, strict=True)}
        if isinstance(last, ast.Return) and last.value:
            return b.after(steps + body.statements(statements), body.expression(last.value))
        return b.after(steps + body.statements([*statements, last]), b.constant(0))

    def compiled(self, routine: Routine) -> str:
        """Gives the name of its function."""
        name = f"{routine.__module__.rpartition('.')[2]}.{routine.__name__}"
        if name not in self.functions:
            self.functions[name] = ""  # It may call itself.
            names, statements = _definition(routine)
            function = FunctionBuilder(name, len(names))
            body = _Body(self, function, routine)
            body.locals = dict(zip(names, function.parameters, strict=True))
            self.functions[name] = function.finish(body.statements(statements), b.constant(0))
        return name


class _Body:
    """`fixed` holds the parameters of an inlined routine, which it may not assign to."""

    def __init__(self, runtime: Runtime, function: FunctionBuilder, routine: Routine) -> None:
        self.runtime, self.function = runtime, function
        self.globals = vars(sys.modules[routine.__module__])
        self.locals: dict[str, Local] = {}
        self.fixed: dict[str, b.Int] = {}

    def _local(self, name: str) -> Local:
        assert name not in self.fixed
        if name not in self.locals:
            self.locals[name] = self.function.local()
        return self.locals[name]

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
                with self.function.loop() as loop:
                    return [loop.around(self.expression(node.test), self.statements(node.body))]
            case ast.For(
                target=ast.Name(id=name), iter=ast.Call(func=ast.Name(id="range")) as over
            ):
                return self._counting(self._local(name), over.args, node.body)
            case ast.Break():
                return [b.jump(self.function.loops[-1].leave)]
            case ast.Continue():
                return [b.jump(self.function.loops[-1].next)]
        raise NotImplementedError(ast.unparse(node))

    def _counting(
        self, counter: Local, ends: Sequence[ast.expr], body: Sequence[ast.stmt]
    ) -> list[Instruction]:
        *_, first, last = b.constant(0), *map(self.expression, ends)
        stop = self.function.local()
        start = [b.assign(stop, last), b.assign(counter, first)]
        advance = b.assign(counter, b.arithmetic("add", b.get(counter), b.constant(1)))
        with self.function.loop() as loop:
            more = b.compare("lt_s", b.get(counter), b.get(stop))
            return [*start, loop.around(more, self.statements(body), [advance])]

    def expression(self, node: ast.expr) -> Expression:
        value = self.expression
        match node:
            case ast.Name(id=name) if name in self.fixed or name in self.locals:
                return self.fixed.get(name) or b.get(self.locals[name])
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
                return self.runtime.call(self.function, routine, *map(value, node.args))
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
