"""What the rules do with each roll of a command: whether it is a pool, and which way is good.

Nothing is run. Each roll is followed through formulas and calls to the tests that it enters, and
on to the pieces that those tests change.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from ...compiler.program import tree
from ...compiler.program.builtins import Builtin
from ...compiler.program.declarations import Local, Program, Routine, Sort
from ...compiler.program.effects import callees, with_attached
from ...compiler.program.types import TEXT, ListOf, PieceOf, is_number
from ...compiler.program.walking import always_ends, as_written
from ...values.fault import Fault
from ...values.numbers import Number
from pennon.grammar.diagnostics import Code, problem
from pennon.grammar.text import fold

HIGH, LOW = 1, -1
_UNKNOWN = "\0"  # Stands for a part of a label that only play can show.


@dataclass(eq=False)
class RollUse:
    """A roll in the rules. Each of the sets holds the ways, HIGH or LOW, that bring that about."""

    label: str
    roller: str
    dice_figures: frozenset[str]
    listed: bool
    is_pool: bool = False
    is_summed: bool = False
    is_amount: bool = False  # Its very number goes to another piece.
    is_looked_up: bool = False
    figures: set[str] = field(default_factory=set)  # The pieces whose fields it is tested with.
    passes: set[int] = field(default_factory=set)
    passes_number: set[int] = field(default_factory=set)  # A test against a plain number.
    changes_other: set[int] = field(default_factory=set)
    changes_roller: set[int] = field(default_factory=set)
    costs_roller: set[int] = field(default_factory=set)

    def is_called(self, label: str) -> bool:
        """The label may lack the name of the piece that it starts with."""
        pattern = " *.* *".join(re.escape(fold(it)) for it in self.label.split(_UNKNOWN))
        return bool(re.fullmatch(pattern, label))

    @property
    def is_tested(self) -> bool:
        return bool(self.passes or self.passes_number) and not self.is_amount

    @property
    def good(self) -> int | None:
        """The way that its roller hopes for. None if the rules could be read either way.

        A tie passes, so `>=` and `<` both want it high. What comes of it must bear that out: a
        piece hopes to change others, and to stay as it is.
        """
        if not self.is_tested:
            return None if self.is_looked_up and not self.is_amount else HIGH
        passes = self.passes or self.passes_number
        if len(passes) > 1:
            return next(iter(self.changes_other)) if len(self.changes_other) == 1 else None
        (way,) = passes
        is_own, is_foreign = self.roller in self.figures, bool(self.figures - {self.roller})
        borne_out = way if way == HIGH or is_own else None
        if -way in self.changes_roller:
            return borne_out
        if way in self.changes_other:
            return borne_out if is_foreign else way
        if way in self.costs_roller:
            return HIGH if way == LOW else None
        if way in self.changes_roller:
            return borne_out if is_foreign else None
        if -way in self.changes_other:  # With another's figures alone, it may be that one's save.
            return -way if is_own else borne_out if is_foreign else None
        return borne_out


class _Flow(NamedTuple):
    """The `way` of a roll that makes a value greater, or true. It may have been `tested` since."""

    use: RollUse
    way: int
    tested: bool = False


Flows = frozenset[_Flow]


class _Value(NamedTuple):
    """What it depends on. `name` is a text as far as that is known, or stands for a piece."""

    flows: Flows = frozenset()
    figures: frozenset[str] = frozenset()
    name: str = _UNKNOWN


def _joined(values: Iterable[_Value]) -> _Value:
    flows, figures, _ = zip(_Value(), *values, strict=True)
    return _Value(frozenset().union(*flows), frozenset().union(*figures))


def _directed(flows: Flows, by: int) -> Flows:
    return frozenset(it._replace(way=it.way * by) for it in flows if by)


def _negated(value: _Value) -> _Value:
    return value._replace(flows=_directed(value.flows, -1))


def _tested(value: _Value) -> _Value:
    return value._replace(flows=frozenset(it._replace(tested=True) for it in value.flows))


def _size(node: tree.Expression) -> Number:
    """To tell the greater of two results. Whatever is not written out is taken to be something."""
    node = as_written(node)
    return node.value if isinstance(node, tree.Constant) and isinstance(node.value, Number) else 1


def _sign(number: Number) -> int:
    return (number > 0) - (number < 0)


def _compared(left: _Value, right: _Value, relation: str, number: object = None) -> _Value:
    """`number` is either side, if that is written out."""
    way, strict = HIGH if ">" in relation else LOW, "=" not in relation
    margin = _joined([left, _negated(right)])
    rolls = [it for it in margin.flows if not it.tested]
    is_opposed = len({it.way for it in rolls}) > 1
    for use, rising, _ in rolls:
        is_bare = number is not None and margin.figures <= use.dice_figures
        if is_bare and number == 0:
            continue  # This only asks whether an amount came to anything.
        passes = use.passes_number if is_bare else use.passes
        passes.add(HIGH if is_opposed else rising * (-way if strict else way))
        use.figures |= margin.figures
    return _tested(_Value(_directed(margin.flows, way)))


class _Follower:
    """Follows one call of a routine. `guard` holds the rolls that decide whether a line is run."""

    def __init__(self, found: _RollFinder, known: dict[Local, _Value], outer: Flows) -> None:
        self.found, self.known, self.outer = found, known, outer
        self.guard: Flows = frozenset()
        self.results: list[_Value] = []

    def block(self, block: tree.Block, guard: Flows) -> None:
        for statement in block:
            self.guard = guard
            if isinstance(statement, tree.If):
                guard = self._branches(statement, guard)
            elif not isinstance(statement, tree.Require):
                self.value(statement)

    def _branches(self, node: tree.If, guard: Flows) -> Flows:
        """Gives the guard of the lines that follow."""
        after = guard
        for test, body in node.branches:
            holds = self.value(test).flows
            self.block(body, guard | holds)
            self.guard = guard = guard | _directed(holds, -1)
            after |= _directed(holds, -1 if always_ends(body) else 0)
        self.block(node.otherwise, guard)
        return after

    def value(self, node: tree.Node) -> _Value:
        match node:
            case tree.Constant():
                return _Value(name=str(node.value) if node.type == TEXT else _UNKNOWN)
            case tree.JoinText():
                parts = [(it.type, self.value(it).name) for it in node.parts]
                return _Value(name="".join(it if of == TEXT else _UNKNOWN for of, it in parts))
            case tree.ReadLocal():
                return _Value() if node.natural else self.known.get(node.local, _Value())
            case tree.ReadField() | tree.ReadDerived():
                if (owner := self.value(node.owner).name) == _UNKNOWN:
                    return _Value()
                if isinstance(node.type, PieceOf):
                    return _Value(name=f"{owner}.{node.field.name}")
                return _Value(figures=frozenset([owner]))
            case tree.Narrow() | tree.Fit():
                return self.value(node.operand)
            case tree.Negate() | tree.Not():
                return _negated(self.value(node.operand))
            case tree.Binary(operator=tree.Operator.SUBTRACT | tree.Operator.DIVIDE):
                return _joined([self.value(node.left), _negated(self.value(node.right))])
            case tree.Compare():
                return self._comparison(node)
            case tree.Choice():
                test = _directed(
                    self.value(node.test).flows, _sign(_size(node.then) - _size(node.otherwise))
                )
                return _joined([_Value(test), self.value(node.then), self.value(node.otherwise)])
            case tree.Each():
                kept = self._select(node.selection)
                return _joined([_Value(kept), self.value(node.item)])
            case tree.For():
                self.block(node.body, self.guard | self._select(node.selection))
            case tree.Roll():
                return self._roll(node)
            case tree.Call():
                arguments = tuple(map(self.value, node.arguments))
                guard = self.outer | self.guard
                results = {it: self.found.call(it, arguments, guard) for it in callees(node)}
                return results[node.routine]
            case tree.Let():
                self.known[node.local] = _named(node.local, self.value(node.value))
            case tree.Assign():
                old = self.known.get(node.local, _Value())
                self.known[node.local] = _joined([old, self._result(node.value)])
            case tree.Return():
                self.results.append(self._result(node.value))
            case tree.Store():
                self._store(node)
            case tree.Give() | tree.Take() | tree.Discard():
                self._change(node.piece, _Value(), restores=isinstance(node, tree.Take))
            case _:
                return self._of_parts(node)
        return _Value()

    def _of_parts(self, node: tree.Node) -> _Value:
        value = _joined(map(self.value, node.children))
        builtin = node.builtin if isinstance(node, tree.CallBuiltin) else None
        for use in (it.use for it in value.flows if not it.tested):
            use.is_summed |= builtin is Builtin.SUM
            use.is_looked_up |= isinstance(node, tree.Lookup | tree.Index | tree.Contains)
        if isinstance(node, tree.Lookup | tree.Contains):
            return value._replace(flows=frozenset())
        if builtin is Builtin.LENGTH:
            return _Value(frozenset(it for it in value.flows if it.tested))
        return value

    def _result(self, node: tree.Expression) -> _Value:
        """A `yes`, a `no` or a tally also depends on the tests that lead to it."""
        value, written = self.value(node), as_written(node)
        is_tally = isinstance(written, tree.Binary) and written.operator is tree.Operator.ADD
        if is_tally or isinstance(written, tree.Constant):
            return _joined([value, _Value(_directed(self.guard, _sign(_size(node)) or -1))])
        return value

    def _select(self, selection: tree.Selection) -> Flows:
        """Gives the rolls that decide how many are selected."""
        source = self.value(selection.source)
        is_counted = isinstance(as_written(selection.source), tree.Range)
        self.known[selection.variable] = _named(
            selection.variable, _Value() if is_counted else source
        )
        test = self.value(selection.test) if selection.test else _Value()
        return test.flows | (_tested(source).flows if is_counted else frozenset())

    def _comparison(self, node: tree.Compare) -> _Value:
        left, right, relation = self.value(node.left), self.value(node.right), node.relation
        if relation in (tree.Relation.EQUAL, tree.Relation.UNEQUAL):
            for flow in left.flows | right.flows:
                flow.use.is_looked_up |= not flow.tested
            return _Value()
        written = (it.value for it in (node.left, node.right) if isinstance(it, tree.Constant))
        return _compared(left, right, relation, next(written, None))

    def _roll(self, node: tree.Roll) -> _Value:
        dice, label = self.value(node.dice), self.value(node.label).name
        roller = self.value(node.roller).name if node.roller else ""
        use = self.found.uses.setdefault(
            (node, label, roller), RollUse(label, roller, dice.figures, node.listed, node.listed)
        )
        value = _Value(frozenset([_Flow(use, HIGH)]))
        if node.counting:
            relation = ">=" if node.counting.or_more else "<="
            value = _compared(value, self.value(node.counting.face), relation)
            use.is_pool = True
        elif node.scoring:
            self.known[node.scoring.face] = value
            value = self.value(node.scoring.formula)
            use.is_pool = all(it.tested for it in value.flows if it.use is use)
        elif node.through:
            scores: list[Number] = []
            with suppress(Fault):
                scores += map(node.through.face_value, range(1, 101))
            if scores and 0 in scores:
                use.is_pool, way = True, _sign(scores[-1] - scores[0]) or HIGH
                use.passes.add(way)
                value = _tested(_Value(_directed(value.flows, way)))
        return _joined([value, _tested(dice)])

    def _store(self, node: tree.Store) -> None:
        value, written = self.value(node.value), as_written(node.value)
        if isinstance(node.field.type, PieceOf) or (
            isinstance(node.field.type, ListOf) and not is_number(node.field.type.item)
        ):
            return  # Who is beside whom says nothing of who came off better.
        usual = node.field.routine.expression if node.field.routine else None
        restores = (
            isinstance(written, tree.Constant)
            and isinstance(usual, tree.Constant)
            and written.value == usual.value
            and not is_number(written.type)
        )
        costs = isinstance(written, tree.Binary) and written.operator is tree.Operator.SUBTRACT
        self._change(node.owner, _negated(value) if costs else value, restores, costs)

    def _change(self, of: tree.Expression, by: _Value, restores: bool, costs: bool = False) -> None:
        piece = self.value(of).name
        for use, way, tested in self.outer | self.guard | by.flows:
            if f"{piece}.".startswith(f"{use.roller}."):
                use.changes_roller.add(-way if restores else way)
                use.costs_roller |= {way} if costs else set()
            elif not isinstance(of, tree.TheBattle):
                use.changes_other.add(way)
                use.is_amount |= not tested and way == HIGH


def _named(local: Local, value: _Value) -> _Value:
    """A piece that is not known to be any other goes by the place where it gets its name."""
    is_new = isinstance(local.type, PieceOf) and value.name == _UNKNOWN
    return _Value(name=f"{local.name}@{local.span.start}") if is_new else value


class _RollFinder:
    def __init__(self) -> None:
        self.uses: dict[tuple[tree.Roll, str, str], RollUse] = {}
        self._results: dict[tuple[Routine, tuple[_Value, ...], Flows], _Value] = {}

    def call(self, routine: Routine, arguments: tuple[_Value, ...], guard: Flows) -> _Value:
        if (key := (routine, arguments, guard)) not in self._results:
            given = zip(routine.parameters, arguments, strict=False)
            follower = _Follower(self, {it: _named(it, value) for it, value in given}, guard)
            follower.block(routine.body, frozenset())
            self._results[key] = _joined(follower.results)
        return self._results[key]


@lru_cache(maxsize=16)
def roll_uses(program: Program, action: Routine | None) -> list[RollUse]:
    """Of the action, if there is one, and of every trigger or phase that may follow it."""
    found = _RollFinder()
    triggers = [it.routine for it in program.triggers if not it.on]
    triggers += [it for it in program.routines if it.sort in (Sort.PHASE, Sort.ORDER)]
    try:
        for routine in (*(with_attached(action) if action else ()), *triggers):
            found.call(routine, (_Value(),) * len(routine.parameters), frozenset())
    except RecursionError:
        raise problem(Code.LIMIT, "these rules are too deep to follow their rolls") from None
    return list(found.uses.values())
