"""Checks calls, table look-ups, built-in formulas, rolls and the making of pieces."""

from __future__ import annotations

from ...grammar import nodes
from ...grammar.diagnostics import a, listing, plural
from ..loading.overlay import find
from .expressions import Expressions
from .program import Op, RollForm, Routine, broken, const
from .tables import Table
from .types import (
    BROKEN,
    DICE,
    NONE,
    NOTHING,
    NUMBER,
    TEXT,
    TRUTH,
    WHOLE,
    ListOf,
    PieceOf,
    Type,
    Words,
    describe,
    is_number,
)  # fmt: skip

BUILTINS = {
    "floor": "a number rounded down",
    "ceil": "a number rounded up",
    "round": "the nearest whole number; halves go away from zero",
    "abs": "a number without its sign",
    "min": "the lowest of some numbers, or of a list",
    "max": "the highest of some numbers, or of a list",
    "sum": "a list of numbers added up",
    "length": "how many items a list has",
    "first": "a list's first item",
    "last": "a list's last item",
    "any": "whether any item of a list is yes",
    "all": "whether every item of a list is yes",
    "sorted": "numbers from lowest to highest, or pieces in file order",
    "reversed": "a list back to front",
}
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
            return Op("call", node.span, self.context.result_of(routine), *arguments, ref=routine)
        if table := find(program.tables, name):
            return self._lookup(node, table)
        if name.lower() in BUILTINS:
            return self._builtin(node, name.lower())
        if name in ("roll", "faces") and len(node.arguments) == 1:
            return self.expression(nodes.Roll(node.span, node.arguments[0].value, name == "faces"))
        if routine := find(program.procedures, name):
            hint = f"write `can {name}(...)` to test it" if routine.sort == "action" else ""
            return self.error(
                f"`{name}` is {a(routine.sort)}, and gives no value", node.name.span, hint
            )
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
        for argument in node.arguments:
            self.expression(argument.value, BROKEN)
        return broken(node.span)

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
        return Op("usual", node.span, self.context.result_of(routine), *arguments, ref=routine)

    def arguments(self, node: nodes.Call, routine: Routine) -> list[Op]:
        parameters = {parameter.name: parameter for parameter in routine.parameters}
        usage = f"it takes {listing(parameters) or 'nothing'}"
        given: dict[str, Op] = {}
        for at, argument in enumerate(node.arguments):
            if argument.name:
                parameter = find(parameters, argument.name.text)
            else:
                parameter = routine.parameters[at] if at < len(parameters) else None
            if parameter is None or parameter.name in given:
                self.error(f"`{routine.name}` has no use for this", argument.span, usage)
            else:
                what = f"the `{parameter.name}` of `{routine.name}`"
                given[parameter.name] = self.fitted(argument.value, parameter.type, what)
        for name, parameter in parameters.items():
            if name not in given and parameter.default:
                given[name] = Op("default", node.span, parameter.type, ref=parameter.default)
            elif name not in given:
                given[name] = self.error(f"`{routine.name}` needs its `{name}`", node.span, usage)
        return [given[name] for name in parameters]

    def on_Can(self, node: nodes.Can, expected: Type | None) -> Op:
        name = node.call.name
        routine = find(self.program.procedures, name.text)
        if routine is None:
            self.report.unknown(f"there is no action `{name.text}`", name, self.program.actions)
            return self.unchecked(node.call)
        if routine.sort != "action":
            return self.error(
                f"`{name.text}` is a step, and only actions have constraints", name.span
            )
        return Op("can", node.span, TRUTH, *self.arguments(node.call, routine), ref=routine)

    def _lookup(self, node: nodes.Call, table: Table) -> Op:
        if not table.keys:
            return self.unchecked(node)
        if len(node.arguments) != len(table.keys):
            title = f"`{table.name}` has {plural(len(table.keys), 'key')}"
            return self.error(title, node.span, f"give it {listing(table.keys)}")
        keys = []
        for argument, name, type_ in zip(node.arguments, table.keys, table.key_types, strict=True):
            key = self.expression(argument.value, type_)
            # A word with no row is an error only if it comes up: house rules add words.
            if not (
                isinstance(key.type, Words)
                and isinstance(type_, Words)
                and self._shares_a_set(key.type, type_)
            ):
                key = self.fit(key, type_, f"the `{name}` of `{table.name}`")
            keys.append(key)
        return Op("lookup", node.span, table.type, *keys, ref=table)

    def _shares_a_set(self, key: Words, column: Words) -> bool:
        sets = [key, *(words for word in key.words for words in self.program.words.get(word, []))]
        return any(set(words.words) & set(column.words) for words in sets)

    def _builtin(self, node: nodes.Call, name: str) -> Op:
        def made(type_: Type, *arguments: Op) -> Op:
            return Op("builtin", node.span, type_, *arguments, ref=name)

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
            return items if items.type == BROKEN else self.error(title, items.span)
        item = items.type.item
        if name in ("any", "all"):
            return made(TRUTH, self.fit(items, ListOf(TRUTH), what))
        if name == "length":
            return made(WHOLE, items)
        if item == NOTHING and name in ("first", "last", "min", "max"):
            return self.error("this list is always empty", items.span)
        if name in ("first", "last"):
            return made(item, items)
        if name == "reversed" or (
            name == "sorted" and isinstance(item, PieceOf) and not item.optional
        ):
            return made(items.type, items)
        items = self.fit(items, ListOf(NUMBER), what)
        return made(items.type if name == "sorted" else WHOLE if item == WHOLE else NUMBER, items)

    # Rolls

    def on_Roll(self, node: nodes.Roll, expected: Type | None) -> Op:
        dice, absent = self.fitted(node.dice, DICE, "what is rolled"), const(None, NONE, node.span)
        keep = self.fitted(node.keep[1], WHOLE, "the number to keep") if node.keep else absent
        threshold = (
            self.fitted(node.counting[1], NUMBER, "the face to count") if node.counting else absent
        )
        label = (
            self.expression(node.label) if node.label else const(self.routine.name, TEXT, node.span)
        )
        table = self._face_table(node.through) if node.through else None
        if sum(map(bool, (node.faces, node.through, node.counting))) > 1:
            return self.error(
                "a roll is read in only one way",
                node.span,
                "choose `faces`, `through` or `counting`",
            )
        form = RollForm(
            node.faces, node.keep[0] if node.keep else "", node.exploding, table,
            node.counting[0] if node.counting else "",
        )  # fmt: skip
        whole = (
            (table is None or table.type == WHOLE) and dice.code == "const" and dice.type == DICE
        )
        type_: Type = WHOLE if whole and isinstance(dice.ref.plus, int) else NUMBER
        type_ = ListOf(WHOLE) if node.faces else type_
        return Op(
            "roll", node.span, type_, dice, keep, threshold, label, self._roller(absent), ref=form
        )

    def _roller(self, absent: Op) -> Op:
        """Whose roll this is, for the prompt to say: the nearest loop's piece, or the first."""
        pieces = [
            v
            for v in self.variables.values()
            if isinstance(v.type, PieceOf) and not v.type.optional
        ]
        looped = (
            [local for local in pieces if local not in self.routine.parameters]
            if self.loops
            else []
        )
        local = looped[-1] if looped else next(iter(pieces), None)
        return Op("local", absent.span, local.type, ref=local) if local else absent

    def _face_table(self, name: nodes.Name) -> Table | None:
        table = find(self.program.tables, name.text)
        if table is None:
            self.report.unknown(f"there is no table `{name.text}`", name, self.program.tables)
        elif len(table.keys) != 1 or not all(
            is_number(t) or t == BROKEN for t in (*table.key_types, table.type)
        ):
            self.error("dice go through a table from one number to one number", name.span)
        return table

    # New pieces

    def on_Copy(self, node: nodes.Copy, expected: Type | None) -> Op:
        self.may_change("make a piece", node.span)
        original = self.fitted(node.original, PieceOf(self.program.piece), "what is copied")
        return Op(
            "copy", node.span, original.type, original, self.fitted(node.name, TEXT, "a name")
        )

    def on_Create(self, node: nodes.Create, expected: Type | None) -> Op:
        self.may_change("make a piece", node.span)
        call = node.call
        if not (kind := self.kind_named(call.name)):
            return self.unchecked(call)
        if kind.name not in self.program.playable_kinds:
            hint = f"the kinds of piece are {listing(self.program.playable_kinds)}"
            return self.error(f"there can be no new {kind.name}", call.name.span, hint)
        stored = {field.name: field for field in kind.stored}
        given: dict[str, Op] = {}
        for argument in call.arguments:
            field = find(kind.fields, argument.name.text) if argument.name else None
            if argument.name is None:
                self.error("say which field this is for", argument.span, "as in `count: 10`")
            elif field is None:
                self.report.unknown(
                    f"{a(kind.name)} has no `{argument.name.text}`", argument.name, stored
                )
            elif field.name not in stored or field.name in given:
                why = "is given twice" if field.name in given else "cannot be given"
                self.error(f"`{field.name}` {why}", argument.name.span)
            else:
                given[field.name] = self.fitted(argument.value, field.declared, f"`{field.name}`")
        missing = [
            name for name, field in stored.items() if name not in given and not field.routine
        ]
        if missing and len(given) == len(call.arguments):
            self.error(f"{a(kind.name)} needs {listing(missing)}", call.span, "it has no default")
        name = self.fitted(node.name, TEXT, "a name")
        return Op(
            "create", node.span, PieceOf(kind), name, *given.values(), ref=(kind, tuple(given))
        )
