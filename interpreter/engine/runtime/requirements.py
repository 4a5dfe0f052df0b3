"""Refuses what the rules forbid, and warns of what they doubt."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import NoReturn

from ...compiler.lowering import functions
from ...compiler.program import tree
from ...compiler.program.declarations import Routine, Sort
from ...compiler.program.effects import Read
from ...compiler.program.walking import as_written
from ...values.fault import Fault, NotInBattle
from .board_reasons import board_reason
from .piece import Piece
from .state import State
from pennon.grammar.diagnostics import Code, Diagnostic, PennonError


class Refusal(PennonError):
    """The rules forbid it. `by` names the rules, one for each diagnostic.

    `piece` is the name of the piece that breaks a requirement of its kind, if that is the trouble.
    """

    def __init__(
        self, failures: Sequence[tuple[str, Diagnostic]], piece: str | None = None
    ) -> None:
        super().__init__(*(diagnostic for _, diagnostic in failures))
        self.by, self.piece = [name for name, _ in failures], piece


class Constraints:
    def __init__(self, state: State) -> None:
        self._state = state
        self._failures: list[tuple[str, Diagnostic]] = []

    def enforce(self, action: Routine, arguments: Sequence[object]) -> None:
        """Test every constraint on an action, and refuse it with all that fail."""
        state, failures = self._state, self._failures
        for argument in arguments:
            if isinstance(argument, Piece) and argument.order < 0:
                raise NotInBattle(argument.name)
        if state.forced:
            return
        failures.clear()
        for constraint in action.constraints:
            mark = len(state.log)
            try:
                state.code.function(functions.Body(constraint))(*arguments)
            except (Fault, ZeroDivisionError):
                # A requirement may take for granted what an earlier one has just found false.
                if not failures:
                    raise
            state.note(constraint, mark, ())
        if failures:
            raise Refusal(failures)

    def refuse(self, cause: tuple[Routine, tree.Require], message: str) -> None:
        """A `require` has failed. Those of a constraint are gathered; any other ends it all."""
        routine, line = cause
        reason = board_reason(self._state, line.test) if self._state.program.board else ""
        title, hint = (message, reason) if line.is_worded else (reason or message, "")
        failure = routine.name, Diagnostic(Code.REFUSED, title, line.test.span, hint)
        if routine.sort is Sort.CONSTRAINT:
            self._failures.append(failure)
        elif not self._state.forced:
            raise Refusal([failure])


def _line_of(routine: Routine) -> tree.Require:
    line = routine.body[0]
    assert isinstance(line, tree.Require)
    return line


def _naming_the_piece(routine: Routine, piece: Piece, message: str) -> str:
    """A kind's message is put after the piece's name, unless it has `{self}` or `{name}` in it."""
    written = _line_of(routine).message
    for part in map(as_written, written.parts if isinstance(written, tree.JoinText) else ()):
        if isinstance(part, tree.ReadField) and part.field.name == "name":
            part = as_written(part.owner)
        if isinstance(part, tree.ReadLocal) and part.local is routine.parameters[0]:
            return message
    return f"{piece.name}: {message}"


def refuse_piece(requirement: Routine, piece: Piece, message: str) -> NoReturn:
    title = _naming_the_piece(requirement, piece, message)
    failure = Diagnostic(Code.REFUSED, title, requirement.expression.span)
    raise Refusal([(requirement.name, failure)], piece.name)


@lru_cache(maxsize=256)
def _message_alone(warning: Routine) -> Routine:
    return warning.giving(_line_of(warning).message)


class Warnings:
    """A kind's `warn if` lines. Each is given when a piece arrives, or a `set` makes it true."""

    def __init__(self, state: State) -> None:
        self._state = state
        self._untrue: dict[tuple[Piece, Routine], None] = {}

    def clear(self) -> None:
        self._untrue.clear()

    def arrived(self, pieces: Sequence[Piece]) -> None:
        self._untrue |= {(piece, it): None for piece in pieces for it in piece.kind.warnings}

    def about_to_set(self, target: Piece, field: str) -> None:
        state = self._state
        for kind in state.program.all_kinds:
            for warning in kind.warnings:
                anyones = Read(field, None) in state.effects.reads(warning)
                for piece in state.of_kind(kind) if anyones else [target]:
                    if piece.kind is kind and self._message(piece, warning) is None:
                        self._untrue[piece, warning] = None

    def give(self) -> None:
        for piece, warning in self._untrue:
            if piece.order >= 0 and (message := self._message(piece, warning)) is not None:
                self._state.notes.append(_naming_the_piece(warning, piece, message))
        self._untrue.clear()

    def _message(self, piece: Piece, warning: Routine) -> str | None:
        """A warning never stops a command, so one that cannot be worked out says just that."""
        try:
            with self._state.meter.apart():
                if self._state.look(warning.test_alone, piece):
                    return None
                return str(self._state.look(_message_alone(warning), piece))
        except (Fault, ZeroDivisionError):
            return f"the warning at {warning.span.place} cannot be worked out for {piece.name}."
