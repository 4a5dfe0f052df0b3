"""Writes the Python for fields, arithmetic, tests, calls and rolls."""

from __future__ import annotations

from collections.abc import Sequence

from ...checker.effects import formulas, owner_kind
from ...program.declarations import Kind, Routine
from ...program.legacy import Op, const, make
from ...program.types import DICE, NUMBER, TEXT, TRUTH, WHOLE, ListOf, PieceOf, Type, is_number
from .writer import Writer

_INLINE_COST = 60
_INLINE_DICE = 8


def is_bulky(type_: Type) -> bool:
    """Whether a list's size is more than its length."""
    return isinstance(type_, ListOf) and (isinstance(type_.item, ListOf) or type_.item == TEXT)


def _is_zero(op: Op) -> bool:
    return op.code == "const" and op.type == WHOLE and op.ref == 0


class ValueWriter(Writer):
    just_checked = ("", 0)  # The last value whose size was checked, and the line after that.
    old = ""  # While a store is being written: the Python for the field's value so far.

    def on_const(self, op: Op) -> str:
        return self.constant(op.ref)

    def on_local(self, op: Op) -> str:
        return self.local(op.ref)

    def on_battle(self, op: Op) -> str:
        return "B"

    def on_old(self, op: Op) -> str:
        return self.noted(op, "len(L)", self.old)

    def on_named(self, op: Op) -> str:
        return f"named({self.constant(op.ref)}, {self.constant(op.type)})"

    def on_side_named(self, op: Op) -> str:
        return f"side_named({self.value(op.args[0])}, {self.in_example})"

    def on_field(self, op: Op) -> str:
        return f"{self.value(op.args[0])}.{self.plan.slots[op.ref.name]}"

    def on_column(self, op: Op) -> str:
        return f"{self.value(op.args[0])}[{op.ref:d}]"

    def on_derived(self, op: Op) -> str:
        kind, name = owner_kind(op), op.ref.name
        routines = formulas(kind, name)
        if self.fast and (cache := self.plan.caches.get(name)):
            owner, held = self.atom(self.value(op.args[0])), self.fresh()
            work_out = self.function("derived", (kind, name))
            return f"({held} if ({held} := {owner}.{cache}) is not None else {work_out}({owner}))"
        if len(routines) == 1:
            return self.invoke(routines[0], op.args)
        return f"{self.function('derived', (kind, name))}({self.value(op.args[0])})"

    def kind_test(self, piece: str, kind: Kind) -> str:
        if kind.children:
            return f"{piece}.kind in {self.constant(frozenset(kind.family))}"
        return f"{piece}.kind is {self.constant(kind)}"

    def on_is(self, op: Op) -> str:
        piece, type_ = self.atom(self.value(op.args[0])), op.args[0].type
        present = (
            f"{piece} is not None and " if isinstance(type_, PieceOf) and type_.optional else ""
        )
        return f"({present}{self.kind_test(piece, op.ref)})"

    def on_narrow(self, op: Op) -> str:
        """What was tested may have changed since, or the test may have been forced."""
        inner = op.args[0]
        if self.fast and inner.code == "local" and not inner.ref.reassigned:
            return self.value(inner)
        piece = self.atom(self.value(inner))
        holds = f"{piece} is not None and {self.kind_test(piece, op.ref)}"
        return f"({piece} if {holds} else stale({self.constant(op)}, {piece}))"

    def on_fit(self, op: Op) -> str:
        value = self.atom(self.value(op.args[0]))
        check = f"fit({value}, {self.constant(op.type)}, {self.constant(op.ref)})"
        return f"({value} if type({value}) is int else {check})" if op.type == WHOLE else check

    def on_rank(self, op: Op) -> str:
        return f"{self.constant(op.ref)}.index({self.value(op.args[0])})"

    def on_text(self, op: Op) -> str:
        return f"text({', '.join(self.operands(op.args))})"

    def on_dice(self, op: Op) -> str:
        return f"make_dice({', '.join(self.operands(op.args))})"

    def on_lookup(self, op: Op) -> str:
        return f"{self.function('table', op.ref)}[{', '.join(self.operands(op.args))}]"

    # Operators

    def on_negate(self, op: Op) -> str:
        return f"(-{self.value(op.args[0])})"

    def on_not(self, op: Op) -> str:
        return f"(not {self.value(op.args[0])})"

    def bounded(self, code: str, type_: Type) -> str:
        number = self.atom(code)
        if self.just_checked == (number, len(self.lines)):
            return number
        self.write(
            f"if not SMALL < {number}{'' if type_ == WHOLE else '.numerator'} < BIG: too_big()"
        )
        self.just_checked = number, len(self.lines)
        return number

    def measured(self, code: str, type_: Type) -> str:
        """Pay for handling a list, and keep it within the limit."""
        items = self.atom(code)
        if self.just_checked == (items, len(self.lines)):
            return items
        self.just_checked = items, len(self.lines) + 1
        self.write(
            f"weigh({items})" if is_bulky(type_) else f"if len({items}) > 32: measure({items})"
        )
        return items

    def on_arithmetic(self, op: Op) -> str:
        left, right = self.operands(op.args)
        if op.type == DICE:
            return f"add_dice({left}, {'-' * (op.code == '-')}{right})"
        if isinstance(op.type, ListOf):
            return self.measured(f"{left} + {right}", op.type)
        code = f"divide({left}, {right})" if op.code == "/" else f"({left} {op.code} {right})"
        # Sums and small multiples grow slowly enough to be checked only where they are kept.
        scaled = any(
            arg.code == "const" and isinstance(arg.ref, int) and abs(arg.ref) < 100
            for arg in op.args
        )
        return self.bounded(code, op.type) if op.code in "*/" and not scaled else code

    def on_comparison(self, op: Op) -> str:
        first, second = op.args
        if isinstance(first.type, ListOf):
            left = self.measured(self.value(first), first.type)
            return f"({left} {op.code} {self.value(second)})"
        left, right = self.operands(op.args)
        if isinstance(first.type, PieceOf) or isinstance(second.type, PieceOf):
            return f"({left} {'is' if op.code == '==' else 'is not'} {right})"
        if first.type == NUMBER and _is_zero(second):
            left = f"({left}).numerator"
        return f"({left} {op.code} {right})"

    def on_logic(self, op: Op) -> str:
        first = self.value(op.args[0])
        rest = [self.aside(lambda arg=arg: self.value(arg)) for arg in op.args[1:]]  # type: ignore[misc]
        if not any(lines for lines, _ in rest):
            return "(" + f" {op.code} ".join([first, *(code for _, code in rest)]) + ")"
        result = self.temporary(first)
        for lines, code in rest:
            with self.block(f"if {'not ' * (op.code == 'or')}{result}"):
                self.place(lines)
                self.write(f"{result} = {code}")
        return result

    def on_choice(self, op: Op) -> str:
        test = self.value(op.args[0])
        branches = [self.aside(lambda arg=arg: self.value(arg)) for arg in op.args[1:]]  # type: ignore[misc]
        if not any(lines for lines, _ in branches):
            return f"({branches[0][1]} if {test} else {branches[1][1]})"
        result = self.fresh()
        for opening, (lines, code) in zip((f"if {test}", "else"), branches, strict=True):
            with self.block(opening):
                self.place(lines)
                self.write(f"{result} = {code}")
        return result

    def rounding(self, op: Op) -> str:
        number = op.args[0]
        if op.ref in ("floor", "ceil") and number.code == "/" and not self.tracing:
            # Dividing and rounding at once never makes a fraction.
            top, bottom = self.atoms(number.args)
            tops, bottoms = [top], [bottom]
            if number.args[0].type != WHOLE:
                tops, bottoms = [f"({top}).numerator"], [bottom, f"({top}).denominator"]
            if number.args[1].type != WHOLE:
                bottoms[0] = f"({bottom}).numerator"
                tops.append(f"({bottom}).denominator")
            sign = "-" * (op.ref == "ceil")
            return f"({sign}({sign}{' * '.join(tops)} // ({' * '.join(bottoms)})))"
        return f"{'nearest' if op.ref == 'round' else op.ref}({self.value(number)})"

    def extreme(self, op: Op) -> str:
        if len(op.args) > 2:
            return f"{op.ref}({', '.join(self.operands(op.args))})"
        left, right = self.atoms(op.args)
        return f"({left} if {left} {'<' if op.ref == 'min' else '>'} {right} else {right})"

    # Calls

    def arguments(self, ops: Sequence[Op]) -> list[str]:
        if all(op.code != "default" for op in ops):
            return self.operands(ops)
        codes: list[str] = []
        for op in ops:
            if op.code != "default":
                code = self.value(op)
            elif (value := op.ref.expression).code == "const":
                code = self.constant(value.ref)
            else:
                code = f"{self.function('body', op.ref)}({', '.join(codes)})"
            codes.append(self.atom(code))
        return codes

    def invoke(self, routine: Routine, ops: Sequence[Op]) -> str:
        arguments = self.arguments(ops)
        if self.tracing or not self.plan.is_small(routine, _INLINE_COST):
            return f"{self.function('body', routine)}({', '.join(arguments)})"
        with self.bound(routine.parameters, arguments):
            return self.value(routine.expression)

    def on_call(self, op: Op) -> str:
        return self.invoke(op.ref, op.args)

    def on_can(self, op: Op) -> str:
        return self.allowed(op.ref, self.arguments(op.args))

    @property
    def minds_departures(self) -> bool:
        return self.plan.discards_unattended if self.fast else self.plan.discards

    def allowed(self, action: Routine, arguments: Sequence[str]) -> str:
        lines = [(it, op) for it in action.constraints for op in it.body]
        cost = sum(map(self.plan.routine_cost, action.constraints))
        simple = all(op.code == "require" for _, op in lines) and cost < 4 * _INLINE_COST
        if self.tracing or self.minds_departures or not simple:
            return f"{self.function('can', action)}({', '.join(arguments)})"
        atoms = [self.atom(code) for code in arguments]
        parameters = [local for it in action.constraints for local in it.parameters]
        tests = [op.args[0] for _, op in lines] or [const(True, TRUTH, action.span)]
        with self.bound(parameters, atoms * len(action.constraints)):
            return self.value(make("and", action.span, TRUTH, *tests))

    def on_copy(self, op: Op) -> str:
        return f"copy({', '.join(self.operands(op.args))})"

    def on_create(self, op: Op) -> str:
        # The name is written last, so it is worked out last.
        *values, name = self.operands((*op.args[1:], op.args[0]))
        return f"create({self.constant(op.ref)}, [{', '.join(values)}], {name}, {self.in_example})"

    def on_roll(self, op: Op) -> str:
        dice, form = op.args[0], op.ref
        simple = not (form.listed or form.keep or form.exploding or form.through or form.counting)
        if not (self.fast and simple and self.plan.effects.is_quiet(op.args[3])):
            start = self.mark()
            return f"roll({self.constant(op)}, {start}, {', '.join(self.operands(op.args))})"
        if dice.code != "const" or dice.ref.how_many > _INLINE_DICE:
            return f"throw({self.value(dice)})"
        terms = [
            f"whole(rnd() * {sides:d}.0)" for count, sides in dice.ref.groups for _ in range(count)
        ]
        return "(" + " + ".join([*terms, self.constant(dice.ref.plus + len(terms))]) + ")"

    def kept(self, op: Op) -> str:
        """The value of something about to be put in a variable or field."""
        code = self.value(op)
        sums = (it for it in op.walk() if it.code in ("+", "-") and is_number(it.type))
        grows = any(all(arg.code not in ("const", "roll") for arg in it.args) for it in sums)
        grows |= any(it.code in ("*", "call", "usual", "derived") for it in op.walk())
        return self.bounded(code, op.type) if is_number(op.type) and grows else code
