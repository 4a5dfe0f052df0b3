"""Writes the Python for lists and loops. A loop pays for all its turns before it begins."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from ....grammar import limits
from ...program.legacy import Op
from ...program.types import WHOLE, ListOf, PieceOf
from ...runtime.support import COUNTS
from .write_values import ValueWriter, is_bulky


def is_filtered(selection: Op) -> bool:
    test = selection.args[1]
    return not (test.code == "const" and test.ref)


class ListWriter(ValueWriter):
    def on_all(self, op: Op) -> str:
        return self.plan.lists[op.ref]

    def on_list(self, op: Op) -> str:
        code = "(" + "".join(f"{item}, " for item in self.operands(op.args)) + ")"
        return self.measured(code, op.type) if is_bulky(op.type) else code

    def _counted(self, op: Op) -> str:
        low, high = self.atoms(op.args)
        if all(end.type == WHOLE for end in op.args):
            if low == "1":
                return f"(COUNTS[{high}] if 0 <= {high} < {len(COUNTS)} else between(1, {high}))"
            short = f"{high} - {low} < {limits.LIST_LENGTH}"
            return f"(range({low}, {high} + 1) if {short} else between({low}, {high}))"
        return f"between({low}, {high})"

    def on_range(self, op: Op) -> str:
        return self.measured(f"tuple({self._counted(op)})", op.type)

    def on_index(self, op: Op) -> str:
        return f"item_at({', '.join(self.operands(op.args))})"

    def on_in(self, op: Op) -> str:
        item, items = self.atoms(op.args)
        if op.args[1].code != "list":
            self.measured(items, op.args[1].type)
        return f"({item} in {items})"

    def on_without(self, op: Op) -> str:
        items, item = self.atoms(op.args)
        return f"without({self.measured(items, op.type)}, {item})"

    def _source(self, source: Op) -> str:
        return self.atom(self._counted(source) if source.code == ".." else self.value(source))

    @contextmanager
    def loop(self, selection: Op, *body: Op) -> Iterator[str]:
        """Write the body once for each item that passes the test, in the order of the source."""
        source, test = self._source(selection.args[0]), selection.args[1]
        cost = sum(self.plan.turn_cost(op, self.commanding) for op in (*selection.args[1:], *body))
        self.charge(f"len({source}) * {cost + 2}")
        with self.block(f"for {self.local(selection.ref)} in {source}"):
            if self.tracing and is_filtered(selection) and self.plan.effects.is_quiet(test):
                # Why an item was passed over is of no interest, and would swamp the trace.
                start = self.mark()
                with self.block(f"if not {self.value(test)}"):
                    self.forget_since(start)
                    self.write("continue")
            elif is_filtered(selection):
                self.unless(test, "continue")
            yield self.local(selection.ref)

    def unless(self, test: Op, escape: str) -> None:
        """Escape as soon as any part of the test fails."""
        for part in test.args if test.code == "and" and not self.tracing else (test,):
            self.write(f"if not {self.value(part)}: {escape}")

    def _sort_key(self, selection: Op) -> str:
        keys = self.operands(selection.args[2:])
        return keys[0] if len(keys) == 1 else f"({', '.join(keys)})"

    @contextmanager
    def loop_over_selected(self, selection: Op, body: Op) -> Iterator[None]:
        """Choose and order all the items first, then write the body once for each."""
        chosen = self.temporary("[]")
        with self.loop(selection, body) as item:
            keyed = f"({self._sort_key(selection)}, {item})" if selection.args[2:] else item
            self.write(f"{chosen}.append({keyed})")
        if selection.args[2:]:
            self.write(f"{chosen}.sort(key=sort_key)")
        with self.block(f"for {'_, ' * bool(selection.args[2:])}{item} in {chosen}"):
            yield

    def on_each(self, op: Op) -> str:
        selection, item = op.args
        items = self.temporary("[]")
        with (self.loop_over_selected if selection.args[2:] else self.loop)(selection, item):
            self.write(f"{items}.append({self.value(item)})")
        return self.measured(f"tuple({items})", op.type) if is_bulky(op.type) else f"tuple({items})"

    def on_builtin(self, op: Op) -> str:
        name, items = op.ref, op.args[0]
        if name in ("floor", "ceil", "round", "abs"):
            return self.rounding(op)
        if len(op.args) > 1:
            return self.extreme(op)
        if items.code == "each" and self.plan.effects.is_quiet(items):
            if name in ("any", "all"):
                return self._search(name == "any", *items.args)
            if name == "first":
                return self._first(*items.args)
        if name == "length":
            return f"len({self.value(items)})"
        if name in ("first", "last"):
            return f"({self.value(items)} or empty({self.constant(name)}))[{-(name == 'last'):d}]"
        listed = self.measured(self.value(items), items.type)
        if name == "sorted":
            pieces = isinstance(items.type, ListOf) and isinstance(items.type.item, PieceOf)
            ordered = f"tuple(sorted({listed}{', key=file_order' * pieces}))"
            return f"({ordered} if len({listed}) > 1 else {listed})"
        if name in ("min", "max"):
            return f"{name}({listed} or empty({self.constant(name)}))"
        if name == "sum":
            return self.bounded(f"sum({listed})", op.type)
        return f"{listed}[::-1]" if name == "reversed" else f"{name}({listed})"

    def _search(self, wanted: bool, selection: Op, item: Op) -> str:
        result = self.temporary(str(not wanted))
        with (
            self.loop(selection, item),
            self.block(f"if {'not ' * (not wanted)}{self.value(item)}"),
        ):
            self.write(f"{result} = {wanted}")
            self.write("break")
        return result

    def find_first(self, selection: Op, *body: Op) -> str:
        """Leave the first item in the selection's variable; give a test for there being one."""
        least, best = self.temporary("None"), self.temporary("None")
        with self.loop(selection, *body) as item:
            key = self.atom(self._sort_key(selection)) if selection.args[2:] else "0"
            with self.block(f"if {least} is None or {key} < {least}"):
                self.write(f"{least}, {best} = {key}, {item}")
            if not selection.args[2:]:
                self.write("break")
        self.write(f"{item} = {best}")
        return f"{least} is not None"

    def _first(self, selection: Op, item: Op) -> str:
        found = self.find_first(selection, item)
        self.write(f"if not {found}: empty({self.constant('first')})")
        return self.value(item)
