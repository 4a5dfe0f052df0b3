"""A rule's statements in English, as a list of steps to follow."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple, assert_never

from ..document import Bullet
from ..styled import Styled, Text, capital, concat, separated, spaced, spoken, term
from .conditions import clause, selected
from .context import Wording
from .phrases import TIGHTEST, Ask, Test, called, closed, field_of, given, is_built_in_test
from .values import thrown, value
from pennon.interpreter.compiler.program import tree
from pennon.interpreter.compiler.program.declarations import ConditionLine, Field, Routine
from pennon.interpreter.compiler.program.effects import Effects
from pennon.interpreter.compiler.program.tree import Block, Expression, Operator
from pennon.interpreter.compiler.program.types import TRUTH
from pennon.interpreter.compiler.program.walking import as_written, walk
from pennon.interpreter.values.conditions import Alteration

_OPERATOR_OF = {
    Alteration.ADD: Operator.ADD,
    Alteration.SUBTRACT: Operator.SUBTRACT,
    Alteration.MULTIPLY: Operator.MULTIPLY,
    Alteration.DIVIDE: Operator.DIVIDE,
}


class _Step(NamedTuple):
    text: Text
    within: Sequence[_Step] = ()
    conditional: bool = False


class _Manner(NamedTuple):
    """`announcing` keeps in what a rule says aloud. `as_needs` gives a `require` as a clause."""

    announcing: bool = False
    as_needs: bool = False


def context_for(routine: Routine, cited: list[Routine]) -> Wording:
    return Wording(routine, cited, value)


def instructions(context: Wording, body: Block) -> list[Bullet]:
    """What a rule says aloud is left out, unless that is all it does."""
    steps = _steps(context, body, _Manner()) or _steps(context, body, _Manner(announcing=True))
    return [_bullet(step) for step in steps] or [Bullet("Nothing happens.")]


def formula(context: Wording, body: Block) -> Styled:
    """A whole body as one phrase, for where there is no room for a list."""
    if result := _sole_result(body):
        return value(context, result)
    return _flattened(_steps(context, body, _Manner()))


def sole_test(body: Block) -> Expression | None:
    """The test that is the whole of a body, if there is one."""
    result = _sole_result(body)
    return result if result and (isinstance(result, Test) or is_built_in_test(result)) else None


def requirements(context: Wording, body: Block) -> Styled:
    """A sentence of clauses that must all be true."""
    clauses = _flattened(_steps(context, body, _Manner(as_needs=True)))
    return concat(capital(clauses or "nothing"), ".")


def giving(context: Wording, line: tree.Give | tree.Take) -> Styled:
    piece = closed(context, line.piece)
    condition = spaced("the", term(line.condition.name), "condition")
    if isinstance(line, tree.Take):
        return spaced("take", condition, "from", piece)
    if line.until:
        whose = closed(context, line.until.whose) if line.until.whose else piece
        return spaced("give", piece, condition, line.until.edge.strip(), whose)
    if not line.lasting:
        return spaced("give", piece, condition)
    time, clock = line.lasting
    is_one = isinstance(time, tree.Constant) and time.value == 1
    unit = spoken(clock.name if is_one else clock.plural)
    return spaced("give", piece, condition, "for", closed(context, time, TIGHTEST), unit)


def aside(
    context: Wording, node: tree.Roll | tree.Pick | Ask | tree.Give | tree.Take
) -> tuple[str, Styled]:
    """One thing that a rule does, out of its place: what sort of thing, and the words for it."""
    if isinstance(node, tree.Give | tree.Take):
        return "May", giving(context, node)
    if isinstance(node, tree.Roll):
        return "Rolls", thrown(context, node)
    if isinstance(node, tree.Pick):
        return "Picks", value(context, node)
    question = concat(closed(context, node.asked), ", ", value(context, node.question))
    return "Asks", question


def modification(context: Wording, line: ConditionLine) -> Styled:
    target, operand = term(line.field), as_written(line.operand.expression)
    if line.alteration is Alteration.SET:
        return spaced(target, "becomes", value(context, operand))
    return _adjustment(context, target, _OPERATOR_OF[line.alteration], operand)


def _sole_result(body: Block) -> Expression | None:
    match body:
        case [tree.Return(value=result)]:
            return as_written(result)
    return None


def _bullet(step: _Step) -> Bullet:
    text = concat(capital(step.text), ":" if step.within else ".")
    return Bullet(text, [_bullet(it) for it in step.within])


def _flattened(steps: Sequence[_Step]) -> Styled:
    def one(step: _Step) -> Text:
        return concat(step.text, ": (", _flattened(step.within), ")") if step.within else step.text

    return separated("; ", map(one, steps))


def _under(opening: Text, steps: list[_Step], conditional: bool = False) -> _Step:
    if len(steps) == 1 and not steps[0].within and not steps[0].conditional:
        return _Step(concat(opening, ", ", steps[0].text), (), conditional)
    return _Step(opening, steps, conditional)


def _steps(context: Wording, body: Block, manner: _Manner) -> list[_Step]:
    return [step for line in body for step in _statement(context, line, manner)]


def _statement(context: Wording, line: tree.Statement, manner: _Manner) -> Iterator[_Step]:
    match line:
        case tree.If():
            yield from _branches(context, line, manner)
        case tree.For():
            with context.looping(line.selection.variable):
                if steps := _steps(context, line.body, manner):
                    yield _under(concat("for ", selected(context, line.selection, "each")), steps)
        case tree.Let():
            name = context.introduce(line.local)
            yield _Step(spaced("let", name, "be", value(context, line.value)))
        case tree.Assign():
            yield _Step(_change(context, context.name(line.local), line))
        case tree.Store():
            yield _Step(_store(context, line))
        case tree.Perform():
            name = called(context, line.call)
            yield _Step(concat("follow ", name, given(context, line.call.arguments)))
        case tree.Require():
            yield _Step(
                spaced("" if manner.as_needs else "require that", clause(context, line.test))
            )
        case tree.Return():
            yield _Step(_result(context, as_written(line.value)))
        case tree.Say():
            if manner.announcing or any(map(_is_active, walk(line.value))):
                yield _Step(spaced("announce", value(context, line.value)))
        case tree.Discard():
            yield _Step(spaced("take", value(context, line.piece), "out of the battle"))
        case tree.Give() | tree.Take():
            yield _Step(giving(context, line))
        case tree.EndPhase():
            yield _Step("end the phase")
        case tree.Victory():
            yield _Step(spaced(value(context, line.side), "wins"))
        case tree.Draw():
            yield _Step("the battle is a draw")
        case tree.Stop():
            yield _Step("stop here")
        case (
            tree.ExampleLine() | tree.Expect() | tree.ExpectRefusal() | tree.ExpectOutcome()
            | tree.Broken()
        ):  # fmt: skip
            raise AssertionError("a rulebook is of sound rules, and has no examples")
        case _:
            assert_never(line)


def _is_active(node: tree.Node) -> bool:
    return isinstance(node, tree.Call) or bool(node.effects & (Effects.ROLLS | Effects.ASKS))


def _branches(context: Wording, line: tree.If, manner: _Manner) -> Iterator[_Step]:
    tests = [branch.test for branch in line.branches]
    bodies = [*(branch.body for branch in line.branches), line.otherwise]
    blocks = [_steps(context, body, manner) for body in bodies]
    while blocks and not blocks[-1]:
        blocks.pop()
    for at, steps in enumerate(blocks):
        condition = concat("if ", clause(context, tests[at])) if at < len(tests) else ""
        opening = separated(", ", ["otherwise" if at else "", condition])
        yield _under(opening, steps or [_Step("nothing happens")], conditional=True)


def _result(context: Wording, result: Expression) -> Text:
    if result.type != TRUTH:
        return concat("the result is ", value(context, result))
    if isinstance(result, tree.Constant):
        return "this is true" if result.value else "this is not true"
    return concat("this is true if ", clause(context, result))


def _store(context: Wording, line: tree.Store) -> Styled:
    if isinstance(line.value, tree.Constant) and line.value.type == TRUTH:
        verb = "mark" if line.value.value else "unmark"
        return spaced(verb, closed(context, line.owner), "as", term(line.field.name))
    return _change(context, field_of(context, line.owner, line.field.name), line)


def _change(context: Wording, target: Styled, line: tree.Assign | tree.Store) -> Styled:
    new = as_written(line.value)
    if isinstance(new, tree.Update):
        for step in new.path:
            if isinstance(step, Field):
                target = spaced("the", term(step.name), "of", target)
            else:
                target = spaced("item", closed(context, step, TIGHTEST), "of", target)
        new = as_written(new.value)
    match new:
        case tree.Binary(left=old, right=amount) if _is_old_value(old, line):
            return _adjustment(context, target, new.operator, as_written(amount))
        case tree.JoinText(parts=[old, more]) if _is_old_value(old, line):
            return spaced("add", closed(context, more), "to", target)
        case tree.Without(items=old, item=item) if _is_old_value(old, line):
            return spaced("take", closed(context, item), "out of", target)
    return spaced(target, "becomes", value(context, new))


def _is_old_value(node: Expression, line: tree.Assign | tree.Store) -> bool:
    node = as_written(node)
    if isinstance(line, tree.Store) or isinstance(as_written(line.value), tree.Update):
        return isinstance(node, tree.OldValue | tree.OldPart)
    return isinstance(node, tree.ReadLocal) and node.local is line.local


def _adjustment(context: Wording, target: Styled, operator: Operator, by: Expression) -> Styled:
    match operator:
        case Operator.ADD:
            added = by.items[0] if isinstance(by, tree.MakeList) and len(by.items) == 1 else by
            return spaced("add", closed(context, added), "to", target)
        case Operator.SUBTRACT:
            return spaced("take", closed(context, by), "from", target)
        case Operator.MULTIPLY:
            return spaced("multiply", target, "by", closed(context, by))
        case Operator.DIVIDE:
            return spaced("divide", target, "by", closed(context, by))
        case Operator.REMAINDER:
            return spaced(target, "becomes", target, "modulo", closed(context, by, TIGHTEST))
        case _:
            assert_never(operator)
