"""Checks calls, table look-ups and built-in formulas."""

from __future__ import annotations

from ...grammar import nodes
from ...grammar.diagnostics import a, listing, plural
from ...grammar.matching import find
from ...grammar.source import Span
from ..program.builtins import BUILTINS
from ..program.declarations import Routine
from ..program.legacy import Op, broken, make
from ..program.tables import Table
from ..program.types import (
    BROKEN,
    NOTHING,
    NUMBER,
    TRUTH,
    WHOLE,
    ListOf,
    PieceOf,
    Type,
    Words,
    describe,
)
from .expressions import EMPTY_LIST, Expressions

_ALIASES = {"len": "length", "count": "length", "size": "length", "ceiling": "ceil", "int": "floor"}


class Calls(Expressions):
    def on_Call(self, node: nodes.Call, expected: Type | None) -> Op:
        name, program = node.name.text, self.program
        if name.lower() == "usual":
            op = self.call_usual(node)
            if op.code == "usual" and op.ref.sort not in ("define", "derived"):
                return self.error(
                    "this `usual` gives no value", node.span, "put it on a line of its own"
                )
            return op
        if routine := find(program.defines, name):
            arguments = self.arguments(node, routine)
            return make("call", node.span, self.context.result_of(routine), *arguments, ref=routine)
        if table := find(program.tables, name):
            return self._lookup(node, table)
        if name.lower() in BUILTINS:
            return self._builtin(node, name.lower())
        if name in ("roll", "faces") and len(node.arguments) == 1:
            return self.expression(nodes.Roll(node.span, node.arguments[0].value, name == "faces"))
        if routine := find(program.procedures, name):
            hint = "call it on a line of its own; a `define` gives a value"
            if routine.sort == "action":
                hint = f"write `can {name}(...)` to test it"
            return self.error(
                f"`{name}` is {a(routine.sort)}, and gives no value", node.name.span, hint
            )
        if kind := find(program.kinds, name):
            hint = f'to make one, write `create {kind.name}(...) as "name"`'
            return self.error(f"`{name}` is a kind, not a formula", node.name.span, hint)
        if name.lower() == "d":
            return self.error("this needs a number of dice", node.span, "write `1d(...)`")
        if name in _ALIASES:
            return self.error(
                f"there is no formula `{name}`", node.name.span, f"did you mean `{_ALIASES[name]}`?"
            )
        known = [*program.defines, *program.tables, *BUILTINS]
        self.report.unknown(
            f"there is no formula or table `{name}`", node.name, known, "declare it with `define`"
        )
        return self.unchecked(node)

    def unchecked(self, node: nodes.Call) -> Op:
        """The call is wrong, but its arguments may have mistakes of their own."""
        return broken(node.span, *(self.expression(it.value, BROKEN) for it in node.arguments))

    def call_usual(self, node: nodes.Call) -> Op:
        routine = self.usual()
        if routine is None:
            hint = "it calls the part that a `replace` has replaced"
            return self.error("there is no `usual` here", node.name.span, hint)
        if not node.arguments and all(p.name in self.variables for p in routine.parameters):
            same = (
                nodes.Argument(node.span, None, nodes.Name(node.span, p.name))
                for p in routine.parameters
            )
            node = nodes.Call(node.span, node.name, tuple(same))
        arguments = self.arguments(node, routine)
        return make("usual", node.span, self.context.result_of(routine), *arguments, ref=routine)

    def arguments(self, node: nodes.Call, routine: Routine) -> list[Op]:
        parameters = {parameter.name: parameter for parameter in routine.parameters}
        usage = f"it takes {listing(parameters) or 'nothing'}"
        given = {
            name: self.fitted(value, parameters[name].type, f"the `{name}` of `{routine.name}`")
            for name, value in self._matched(node, list(parameters), routine).items()
        }
        sound = len(given) == len(node.arguments)
        for name, parameter in parameters.items():
            if name not in given and parameter.default:
                given[name] = make("default", node.span, parameter.type, ref=parameter.default)
            elif name not in given and sound:
                self._miscalled(f"`{routine.name}` needs its `{name}`", node.span, usage, routine)
                sound = False
        return [given.get(name) or broken(node.span) for name in parameters]

    def _miscalled(self, title: str, span: Span, hint: str, callee: Routine | Table) -> None:
        """Across files either end may be the wrong one, so both are shown."""
        if callee.span.source == span.source or not span.source.name:
            self.error(title, span, hint)
        else:
            self.report.clash(title, span, hint, callee.span, "it is declared here")

    def _matched(
        self, node: nodes.Call, names: list[str], callee: Routine | Table
    ) -> dict[str, nodes.Node]:
        """Each argument by the name of what it is for, whether given in order or by name."""
        given: dict[str, nodes.Node] = {}
        what, usage = callee.name, f"it takes {listing(names) or 'nothing'}"
        for at, argument in enumerate(node.arguments):
            label = argument.name
            name = (
                find({it: it for it in names}, label.text) if label else "".join(names[at : at + 1])
            )
            if label and not name:
                self.report.unknown(f"`{what}` has no `{label.text}`", label, names, usage)
            elif not name:
                self._miscalled(f"this is more than `{what}` takes", argument.span, usage, callee)
            elif name in given:
                self.error(f"`{name}` is given twice", argument.span, usage)
            else:
                given[name] = argument.value
        return given

    def on_Can(self, node: nodes.Can, expected: Type | None) -> Op:
        name = node.call.name
        routine = find(self.program.procedures, name.text)
        if routine is None:
            self.report.unknown(f"there is no action `{name.text}`", name, self.program.actions)
            return self.unchecked(node.call)
        if routine.sort != "action":
            return self.error(
                f"`{name.text}` is a step, and only actions have constraints",
                name.span,
                "a step can always be called",
            )
        return make("can", node.span, TRUTH, *self.arguments(node.call, routine), ref=routine)

    def _lookup(self, node: nodes.Call, table: Table) -> Op:
        if not table.keys:
            return self.unchecked(node)
        if len(node.arguments) != len(table.keys):
            title = f"`{table.name}` has {plural(len(table.keys), 'key')}"
            return self.error(title, node.span, f"give it {listing(table.keys)}")
        given, keys = self._matched(node, table.keys, table), []
        if len(given) < len(table.keys):
            return broken(node.span)
        for name, type_ in zip(table.keys, table.key_types, strict=True):
            key = self.expression(given[name], type_)
            # A word with no row is an error only if it comes up: house rules add words.
            if type_ != NOTHING and not (
                isinstance(key.type, Words)
                and isinstance(type_, Words)
                and self._shares_a_set(key.type, type_)
            ):
                key = self.fit(key, type_, f"the `{name}` of `{table.name}`")
            keys.append(key)
        return make("lookup", node.span, table.type, *keys, ref=table)

    def _shares_a_set(self, key: Words, column: Words) -> bool:
        sets = [key, *(words for word in key.words for words in self.program.words.get(word, []))]
        return any(set(words.words) & set(column.words) for words in sets)

    def _builtin(self, node: nodes.Call, name: str) -> Op:
        def made(type_: Type, *arguments: Op) -> Op:
            return make("builtin", node.span, type_, *arguments, ref=name)

        what = f"what `{name}` is given"
        if name in ("min", "max") and len(node.arguments) > 1:
            numbers = [self.fitted(argument.value, NUMBER, what) for argument in node.arguments]
            return made(self.common(numbers), *numbers)
        if len(node.arguments) != 1:
            return self.error(f"`{name}` takes one value", node.span, f"it gives {BUILTINS[name]}")
        if name in ("floor", "ceil", "round", "abs"):
            number = self.fitted(node.arguments[0].value, NUMBER, what)
            return made(number.type if name == "abs" else WHOLE, number)
        items = self.expression(node.arguments[0].value)
        if not isinstance(items.type, ListOf):
            title = f"`{name}` needs a list, and this is {describe(items.type)}"
            hint = f"write `{name}([x for x in ... where ...])`"
            if name in ("min", "max"):
                hint = f"give it two or more numbers, as in `{name}(0, {items.span.text})`"
            return items if items.type == BROKEN else self.error(title, items.span, hint)
        item = items.type.item
        if name in ("any", "all"):
            return made(TRUTH, self.fit(items, ListOf(TRUTH), what))
        if name == "length":
            return made(WHOLE, items)
        if item == NOTHING and name in ("first", "last", "min", "max"):
            return self.error("this list is always empty", items.span, EMPTY_LIST)
        if name in ("first", "last"):
            return made(item, items)
        if name == "reversed" or (
            name == "sorted" and isinstance(item, PieceOf) and not item.optional
        ):
            return made(items.type, items)
        if item == TRUTH or isinstance(item, PieceOf):
            hint = "`length([x for x in ... where ...])` counts; `first([... by ...])` picks"
            title = f"`{name}` needs numbers, and each of these is {describe(item)}"
            return self.error(title, items.span, hint)
        items = self.fit(items, ListOf(NUMBER), what)
        return made(items.type if name == "sorted" else WHOLE if item == WHOLE else NUMBER, items)
