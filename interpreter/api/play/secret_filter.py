"""The part of a `SideFilter` that keeps `secret` lists. What it hides never depends on their items.

If it did, a gap would itself tell of them.
"""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import cached_property

from ...battle.commands import types
from ...battle.commands.records import record_type_in
from ...battle.explain.story import Inserted, LineSort, StoryLine
from ...battle.session.changes import Change
from ...battle.session.session import Session
from ...compiler.program import tree
from ...compiler.program.secrets import may_have_label, secrets_in
from ...engine.runtime.machine import Machine
from ...engine.runtime.piece import Piece
from ...engine.runtime.snapshot import Ref, ref_to
from ...values.dice import Roll
from ...values.plain import Plain
from ..forms.sheets import PieceSheet
from . import account, status
from .queries import LookAnswer, OddsAnswer
from .status import LoggedCommand, PieceAnswer
from pennon.grammar.diagnostics import Code, problem
from pennon.grammar.matching import matching
from pennon.grammar.text import fold

HIDDEN = "?"
_CLAUSES = ("rolled", "answered", "goes", "dropped")  # `amend` retells a command with the last two.
_RETOLD = ("Undid: ", "Redid: ")
_BEFORE_A_NAME = re.compile(r"(?i)(^|\.|(force|[0-9]) )$")  # Of a verb or a field.


class SecretFilter:
    """A side's secrets are open only to a view that is that side's alone.

    If the screen `is_shared`, other people have typed at it, and their commands may name secrets.
    """

    def __init__(
        self, machine: Machine, hidden_sides: Collection[str], is_shared: bool = False
    ) -> None:
        self.is_shared = is_shared
        self._machine, self.secrets = machine, secrets_in(machine.program)
        others = [it for it in machine.sides if it.name not in hidden_sides]
        self._viewer = others[0] if len(others) == 1 else None

    def is_own(self, piece: Piece | None) -> bool:
        if piece in self._machine.pieces:
            piece = self._machine.stored(piece, "side")
        return piece is not None and piece is self._viewer

    def hides(self, piece: Piece, name: str) -> bool:
        """A derived field is open if it reads no secret list but its owner's own."""
        if not (field := piece.kind.fields.get(name)):
            return False
        if not (field.derived and field.routine and self.secrets.holds(field.routine)):
            return field.secret and not self.is_own(piece)
        reads = self._machine.effects.reads(field.routine)
        is_foreign = any(it.field in self.secrets.names and not it.parameter for it in reads)
        return is_foreign or not self.is_own(piece)

    def value(self, piece: Piece, name: str, value: Plain) -> Plain:
        if not self.hides(piece, name):
            return value
        is_list = piece.kind.fields[name].secret and isinstance(value, list)
        return f"{len(value)} hidden" if is_list and isinstance(value, list) else HIDDEN

    def values(self, piece: Piece, fields: Mapping[str, Plain]) -> dict[str, Plain]:
        return {name: self.value(piece, name, it) for name, it in fields.items()}

    def change(self, change: Change) -> Change:
        """A piece that has left, or has just changed sides, may have been anyone's."""
        if not self.secrets.fields:
            return change
        stays = (it for it in self._machine.everyone() if ref_to(it) == change.owner)
        piece, fields = next(stays, None), change.kind.fields
        hidden = {n for n, it in fields.items() if it.secret or self.secrets.holds(it.routine)}
        if piece and "side" not in change.fields:
            hidden = {name for name in hidden if self.hides(piece, name)}
        return replace(change, fields={n: it for n, it in change.fields.items() if n not in hidden})

    def side(self, side: status.SideStatus, whole: status.SideStatus) -> status.SideStatus:
        """`whole` still has every field: a secret list's length is open, whoever's it is."""

        def fields(piece: Piece, seen: status.Fields, every: status.Fields) -> status.Fields:
            kept = {n: it for n, it in every.items() if n in seen or self.hides(piece, n)}
            return self.values(piece, kept)

        pieces = []
        for it, unfiltered in zip(side.pieces, whole.pieces, strict=True):
            piece = self._machine.find(Ref("piece", it.name))
            details = {n: text for n, text in it.details.items() if not self.hides(piece, n)}
            seen = fields(piece, it.fields, unfiltered.fields)
            pieces.append(it._replace(fields=seen, details=details))
        own = fields(self._machine.find(Ref("side", side.name)), side.fields, whole.fields)
        return side._replace(fields=own, pieces=pieces)

    def status(self, answer: status.StatusAnswer) -> status.StatusAnswer:
        """This, and `lines`, hide the secrets alone."""
        battle = self.values(self._machine.battle, answer.battle)
        headline = "" if self.secrets.holds(self._machine.program.headline) else answer.headline
        sides = [self.side(it, it) for it in answer.sides]
        return answer._replace(sides=sides, battle=battle, headline=headline)

    def fields(self, command: types.Show, answer: PieceAnswer) -> PieceAnswer:
        if command.field:  # It was asked for by name.
            return answer
        piece = self._machine.find(command.owner)
        fields = [
            it._replace(value=self.value(piece, it.name, it.value), error=None)
            if self.hides(piece, it.name)
            else it
            for it in answer.fields
        ]
        return answer._replace(fields=fields)

    def sheet(self, owner: Ref, sheet: PieceSheet) -> PieceSheet:
        piece = self._machine.find(owner)
        rows = [it for it in sheet.rows if not self.hides(piece, re.split(r"[.\[]", it.path)[0])]
        return sheet._replace(rows=rows)

    def answer(self, session: Session, command: types.Query, answer: LookAnswer) -> LookAnswer:
        if isinstance(answer, status.StatusAnswer):
            return self.status(answer)
        if isinstance(command, types.Show) and isinstance(answer, PieceAnswer):
            return self.fields(command, answer)
        if isinstance(command, types.Odds) and isinstance(answer, OddsAnswer):
            self.check_odds(command.play, (it.title for it in answer.view["distributions"]))
        if isinstance(command, types.ShowLog):
            log = status.log_of(session, command.last, self.hides_roll)
            return log._replace(commands=[self._logged(session, it) for it in log.commands])
        return answer

    def _logged(self, session: Session, logged: LoggedCommand) -> LoggedCommand:
        said = account.story_lines(session.played[logged.number])
        kept = self.lines(it for it in said if it.sort is LineSort.SAY)
        return logged._replace(
            command=self.typed(logged.command),
            said=[it.text for it in kept if isinstance(it, StoryLine)],
            answers=[] if self.hides_answers else logged.answers,
        )

    def lines(self, lines: Iterable[account.Line]) -> Iterator[account.Line]:
        for line in lines:
            if isinstance(line, account.Changes):
                yield line._replace(changes=[*map(self.change, line.changes)])
            elif not isinstance(line, StoryLine):
                yield line
            elif line.parts:
                parts = self.unspoken(line.parts)
                yield StoryLine(
                    line.sort, "".join(it if isinstance(it, str) else it.text for it in parts)
                )
            elif line.text.startswith(_RETOLD):
                yield line._replace(text=self.typed(line.text))
            elif not (line.roll and self.hides_roll(line.roll)):
                if not (line.sort is LineSort.ANSWER and self.hides_answers):
                    yield line

    @cached_property
    def _sensitive(self) -> list[str]:
        actions = self._machine.program.actions.values()
        taking = (it.name for it in actions if any(map(self.secrets.holds, it.parameters)))
        return [fold(name) for name in (*self.secrets.names, *taking)]

    def typed(self, text: str) -> str:
        """Without any argument that goes into a secret list."""
        if self.is_shared:
            return self.command(text)
        actions = self._machine.program.actions.values()
        verbs = (it.name for it in actions if any(map(self.secrets.takes_in, it.parameters)))
        return re.sub(rf"(?<!\w)({'|'.join(verbs) or '(?!)'}) .*", rf"\1 {HIDDEN}", text)

    def check_odds(self, commands: str, titles: Iterable[str]) -> None:
        """Raises if the odds of these commands, which have these subjects, could tell a secret."""
        actions = self._machine.program.actions
        verbs = (it.strip().partition(" ")[0] for it in commands.split(";"))
        named = (actions[it] for verb in verbs if verb for it in matching(verb, actions))
        changed = {it.rpartition(".")[2] for it in titles} & self.secrets.names
        if changed or self.secrets.fields_read(*named):
            hint = "`advise` weighs a move without looking at them"
            raise problem(Code.MISPLACED, "these odds would give secrets away", hint=hint)

    def command(self, text: str) -> str:
        """Text that may quote a command, as far as a word that secret items could follow."""
        for found in re.finditer(r"\w+", text) if self.secrets.fields else ():
            word = fold(found[0])
            may_be_short = (
                _BEFORE_A_NAME.search(text, 0, found.start()) or text[found.end() :][:1] == "="
            )
            is_name = any(
                it.startswith(word) if may_be_short else it == word for it in self._sensitive
            )
            if (is_name or word in _CLAUSES) and text[found.end() :].strip():
                return f"{text[: found.end()]} {HIDDEN}"
        return text

    def _hidden(self, sort: type[tree.Node]) -> list[tree.Node]:
        nodes = self.secrets.nodes if self.secrets.fields else ()
        return [it for it in nodes if isinstance(it, sort) and self.secrets.hides(it)]

    def hides_pick(self, label: str) -> bool:
        return may_have_label(label, self._hidden(tree.Pick))

    def hides_draw(self, label: str, is_pick: bool) -> bool:
        return self.hides_pick(label) if is_pick else self.secrets.takes_roll(label)

    def hides_roll(self, roll: Roll) -> bool:
        return self.hides_draw(roll.label, bool(roll.picked))

    @cached_property
    def hides_answers(self) -> bool:
        return bool(self._hidden(tree.AskWhich) or self._hidden(tree.AskWhether))

    def hides_message(self, text: str) -> bool:
        """Whether it has the wording of a refusal or a warning that has a secret put into it."""
        messages = (it.message for it in self._hidden(tree.Require) if isinstance(it, tree.Require))
        for message in filter(self.secrets.hides, messages):
            parts = message.parts if isinstance(message, tree.JoinText) else ()
            if all(
                str(it.value).strip(" .") in text for it in parts if isinstance(it, tree.Constant)
            ):
                return True
        return False

    def unspoken(self, parts: Sequence[str | Inserted]) -> Sequence[str | Inserted]:
        """What was said, less any value that a `say` of that wording takes from a secret."""
        wording, hidden = [it if isinstance(it, str) else None for it in parts], set[int]()
        for text in (it.value for it in self._hidden(tree.Say) if isinstance(it, tree.Say)):
            written = text.parts if isinstance(text, tree.JoinText) else (text,)
            values = (it.value if isinstance(it, tree.Constant) else None for it in written)
            if [it if isinstance(it, str) else None for it in values] == wording:
                hidden.update(at for at, it in enumerate(written) if self.secrets.hides(it))
        return [HIDDEN if at in hidden else it for at, it in enumerate(parts)]

    def unseen(self, action: str | None = None) -> AbstractContextManager[None]:
        """For a while the lists that are hidden are empty, so nothing can be offered from them.

        With an `action`, or "" for them all, that is only the lists which bear on what is legal.
        """
        machine, secrets = self._machine, self.secrets
        names = set(secrets.names)
        if names and action is not None:
            actions = [it for name, it in machine.program.actions.items() if action in ("", name)]
            given = [parameter for it in actions for parameter in it.parameters]
            if not action or all(it.choices or not record_type_in(it.type) for it in given):
                lists = (rule for it in given for rule in (it.choices, it.default) if rule)
                names = secrets.fields_read(*lists, *(c for it in actions for c in it.constraints))
        held = ((it, name) for name in names for it in machine.everyone() if self.hides(it, name))
        return machine.supposing({(it, n): () for it, n in held if it.kind.fields[n].secret})
