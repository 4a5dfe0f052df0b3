"""Builds the syntax nodes of statements."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import takewhile
from typing import NamedTuple, TypeVar

from . import nodes
from .building import Builders, Quoted, number
from .diagnostics import Code, problem
from .nodes import Change, Expression, Name, Opener, Statement
from .source import Span

builds = Builders()

Line = TypeVar("Line", bound=nodes.Node)


class Description(nodes.Node):
    text: str


Lines = tuple[Statement | Description, ...]


@builds("description")
def _description(span: Span, text: Quoted) -> Description:
    return Description(span, text.plain)


def without_text(lines: Sequence[Line | Description]) -> tuple[Line, ...]:
    """Refuse text that stands alone where no description belongs."""
    kept = []
    for line in lines:
        if isinstance(line, Description):
            hint = "put `say` before it to show it in play, or `#` to make it a comment"
            raise problem(Code.SYNTAX, "this text does nothing", line.span, hint)
        kept.append(line)
    return tuple(kept)


def described(lines: Sequence[Line | Description]) -> tuple[str, tuple[Line, ...]]:
    """The strings that open a block, and the rest of it."""
    opening = takewhile(lambda line: isinstance(line, Description), lines)
    texts = [line.text for line in opening if isinstance(line, Description)]
    return " ".join(texts), without_text(lines[len(texts) :])


@builds("if")
def _if(span: Span, *parts: Expression | Lines) -> Statement:
    tests = [part for part in parts if not isinstance(part, tuple)]
    blocks: list[nodes.Block] = [without_text(part) for part in parts if isinstance(part, tuple)]
    otherwise = blocks.pop() if len(blocks) > len(tests) else ()
    return nodes.If(span, tuple(zip(tests, blocks, strict=True)), otherwise)


@builds("for")
def _for(span: Span, selection: nodes.Selection, body: Lines) -> Statement:
    return nodes.For(span, selection, without_text(body))


@builds("let")
def _let(span: Span, name: Name, type_: nodes.TypeName | None, value: Expression) -> Statement:
    return nodes.Let(span, name, type_, value)


@builds("assign")
def _assign(span: Span, target: Expression, operator: str, value: Expression) -> Statement:
    return nodes.Assign(span, target, Change(operator[0]), value)


@builds("add")
def _add(span: Span, value: Expression, target: Expression) -> Statement:
    return nodes.Assign(span, target, Change.ADD_ITEM, value)


@builds("remove")
def _remove(span: Span, value: Expression, target: Expression) -> Statement:
    return nodes.Assign(span, target, Change.REMOVE_ITEM, value)


@builds("perform")
def _perform(span: Span, call: nodes.Call) -> Statement:
    return call


@builds("say")
def _say(span: Span, value: Expression) -> Statement:
    return nodes.Simple(span, Opener.SAY, value)


@builds("discard")
def _discard(span: Span, value: Expression) -> Statement:
    return nodes.Simple(span, Opener.DISCARD, value)


@builds("give")
def _give(
    span: Span,
    condition: Expression,
    piece: Expression,
    time: Expression | None,
    clock: Name | None,
) -> Statement:
    return nodes.Give(span, condition, piece, time, clock)


@builds("take")
def _take(span: Span, condition: Expression, piece: Expression) -> Statement:
    return nodes.Take(span, condition, piece)


@builds("return")
def _return(span: Span, value: Expression) -> Statement:
    return nodes.Simple(span, Opener.RETURN, value)


@builds("victory")
def _victory(span: Span, value: Expression) -> Statement:
    return nodes.Simple(span, Opener.VICTORY, value)


@builds("stop")
def _stop(span: Span) -> Statement:
    return nodes.Simple(span, Opener.STOP)


@builds("draw")
def _draw(span: Span) -> Statement:
    return nodes.Simple(span, Opener.DRAW)


@builds("require")
def _require(span: Span, condition: Expression, message: Quoted | None) -> Statement:
    return nodes.Require(span, condition, message.as_text() if message else None)


@builds("given")
def _given(span: Span, name: Name, call: nodes.Call) -> Statement:
    return nodes.Given(span, name, call)


@builds("expect")
def _expect(span: Span, value: Expression) -> Statement:
    return nodes.Simple(span, Opener.EXPECT, value)


@builds("expect_refusal")
def _expect_refusal(span: Span, call: nodes.Call, by: tuple[Name, ...] | None) -> Statement:
    return nodes.ExpectRefusal(span, call, by or ())


@builds("expect_outcome")
def _expect_outcome(span: Span, verdict: nodes.Simple | None = None) -> Statement:
    return nodes.ExpectOutcome(span, verdict)


class _Script(NamedTuple):
    rolls: tuple[Fraction | tuple[int, ...], ...] = ()
    answers: tuple[Expression, ...] = ()


@builds("scripted")
def _scripted(span: Span, statement: Statement, *scripts: _Script) -> Statement:
    rolls = tuple(roll for script in scripts for roll in script.rolls)
    answers = tuple(answer for script in scripts for answer in script.answers)
    return nodes.Scripted(span, statement, rolls, answers)


@builds("rolled")
def _rolled(span: Span, *rolls: Fraction | tuple[int, ...]) -> _Script:
    return _Script(rolls=rolls)


@builds("answered")
def _answered(span: Span, *answers: Expression) -> _Script:
    return _Script(answers=answers)


@builds("called_value")
def _called_value(span: Span, value: Fraction) -> Fraction:
    return value


@builds("called_faces")
def _called_faces(span: Span, *faces: str) -> tuple[int, ...]:
    if not all(face.isdigit() for face in faces):
        raise problem(Code.SYNTAX, "the faces of dice are whole numbers", span)
    return tuple(int(number(face, span)) for face in faces)


@builds("amount")
def _amount(span: Span, sign: str | None, top: str, bottom: str | None) -> Fraction:
    divisor = number(bottom or "1", span)
    if not divisor:
        raise problem(Code.SYNTAX, "this divides by zero", span)
    size = number(top, span) / divisor
    return -size if sign == "-" else size
