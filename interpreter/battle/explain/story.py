"""What a command said, with each roll and the sums that followed from it, in order."""

from __future__ import annotations

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple, assert_never

from ...compiler.lowering import notes
from ...compiler.program import tree
from ...compiler.program.builtins import Builtin
from ...compiler.program.declarations import Local, Routine, Sort
from ...compiler.program.walking import as_written
from ...engine.runtime.snapshot import Ref, ref_to
from ...engine.runtime.trace import Event, Log, Mark, events
from ...values.dice import Roll
from ...values.plain import Plain, plain, text_of
from ...values.questions import Answer
from .arithmetic import SumWriter, as_sum, is_mismatch
from .conditions import Shares, remark_text
from .rolls import traced_roll_text
from .traces import answer_text, deciding, operand, operands, owner_of, split_call, total_of


class LineSort(StrEnum):
    ROLL = "roll"
    SUM = "sum"
    SAY = "say"
    ANSWER = "answer"
    CONDITION = "condition"  # One that a rule gave or took. The end of its time is said.


class Inserted(NamedTuple):
    """A value that a rule put into its words; `field` and its `owner` say where it was read."""

    text: str
    value: Plain
    owner: Ref | None = None
    field: str = ""


class StoryLine(NamedTuple):
    """`working` is what was done with a `roll`; or a sum itself, whose `text` is its name.

    What a rule said has the `parts` of its `text`, if the trace has them all: the words as
    written, and the values between.
    """

    sort: LineSort
    text: str
    working: str = ""
    roll: Roll | None = None
    parts: Sequence[str | Inserted] = ()


def story(log: Log) -> list[StoryLine]:
    trace = events(log)
    teller = _Teller(Shares(trace))
    teller.body(trace, set())
    return teller.lines


def _inserted(event: Event) -> Inserted:
    value, site = total_of(event), event.site
    inserted = Inserted(text_of(value), plain(value))
    if not isinstance(site, tree.ReadField | tree.ReadDerived):
        return inserted
    if isinstance(site.owner, tree.TheBattle):  # It leaves no note.
        return inserted._replace(owner=Ref("battle", "battle"), field=site.field.name)
    owner = owner_of(event)
    return inserted._replace(owner=ref_to(owner) if owner else None, field=site.field.name)


def _parts(event: Event, site: notes.Speech) -> tuple[str | Inserted, ...]:
    worked_out = {id(it.site): it for it in event.walk()}
    parts: list[str | Inserted] = []
    for part in site.text.parts if isinstance(site.text, tree.JoinText) else (site.text,):
        if isinstance(part, tree.Constant) and isinstance(part.value, str):
            parts.append(part.value)
        elif found := worked_out.get(id(as_written(part))) or operand(event, part):
            parts.append(_inserted(found))
    # A trace may have been cut short, and a piece renamed since.
    is_whole = "".join(it if isinstance(it, str) else it.text for it in parts) == event.value
    return tuple(parts) if is_whole else ()


def _tests_for_any(event: Event) -> bool:
    """Such as `losses > 0`, which a reader can see for themselves."""
    match event.site:
        case tree.Compare(left=tree.ReadLocal(), right=tree.Constant(value=0)):
            return True
    return False


class _Teller:
    """Follows each roll's value through variables and formulas, as far as the next step.

    `rolled` holds the variables whose values came from dice. Each method that tells of an event
    returns whether its value did.
    """

    def __init__(self, shares: Shares) -> None:
        self.lines: list[StoryLine] = []
        self._shares = shares
        self._last_sum: Event | None = None
        self._from_dice: set[int] = set()  # Events, by identity.
        self._pools: set[Local] = set()  # Variables that hold all the faces of a roll.

    def body(self, statements: Sequence[Event], rolled: set[Local], name: str = "") -> bool:
        from_dice = [self._with_sum(statement, rolled, name) for statement in statements]
        return any(from_dice)

    def _with_sum(self, event: Event, rolled: set[Local], name: str) -> bool:
        if not self._visit(event, rolled):
            return False
        decider, sums = deciding(event), SumWriter(self._shares, rolled, terse=True)
        is_told = as_sum(decider) and not (is_mismatch(decider) or _tests_for_any(decider))
        if id(decider) in self._from_dice and (isinstance(decider.value, Roll) or is_told):
            self._add_sum(decider, name, sums.exact_match(decider) or sums.equation(decider))
        return True

    def _add_sum(self, event: Event, name: str, working: str) -> None:
        """The same sum is told twice running only if a loop has come round to it again."""
        last, told = self.lines[-1] if self.lines else None, self._last_sum
        again = told is not None and told is not event and told.site is event.site
        if not working or (last and last.working == working and not again):
            return
        self._last_sum = event
        if last and last.sort is LineSort.ROLL and not last.working:
            self.lines[-1] = last._replace(working=working)
        else:
            self.lines.append(StoryLine(LineSort.SUM, name, working))

    def _visit(self, event: Event, rolled: set[Local]) -> bool:
        if from_dice := self._tell(event, rolled):
            self._from_dice.add(id(event))
        return from_dice

    def _tell(self, event: Event, rolled: set[Local]) -> bool:
        match site := event.site:
            case Routine():
                self.body(event.within, set())
            case notes.Binding():
                self._variable(event, site, rolled)
            case notes.Write():
                self.body(event.within, rolled, site.field.name)
            case notes.Speech():
                self._within(event, rolled)
                parts = _parts(event, site)
                self.lines.append(StoryLine(LineSort.SAY, str(event.value), parts=parts))
            case notes.Remark():
                self.body(event.within, rolled)
                if text := remark_text(event, site):
                    self.lines.append(StoryLine(LineSort.CONDITION, text))
            case tree.AskWhether() | tree.AskWhich():
                self._within(event, rolled)
                if isinstance(event.value, Answer):
                    self.lines.append(StoryLine(LineSort.ANSWER, answer_text(event.value)))
            case tree.ReadDerived() | tree.Can():
                pass  # These cannot roll.
            case tree.ReadLocal():
                return site.local in rolled
            case tree.CallBuiltin():
                return not self._is_size_of_pool(site) and self._within(event, rolled)
            case tree.Call():
                return self._call(event, site, rolled)
            case tree.Roll() | tree.Pick():
                return self._roll(event, rolled)
            case tree.Typed() | notes.Requirement() | Mark():
                return self._within(event, rolled)
            case _:
                assert_never(site)
        return False

    def _within(self, event: Event, rolled: set[Local]) -> bool:
        from_dice = [self._visit(inner, rolled) for inner in event.within]
        return any(from_dice)

    def _roll(self, event: Event, rolled: set[Local]) -> bool:
        from_dice = self._within(event, rolled)
        if not isinstance(event.value, Roll):  # There were no dice to roll.
            return from_dice
        text = traced_roll_text(event, self._shares)
        self.lines.append(StoryLine(LineSort.ROLL, text, roll=event.value))
        return True

    def _variable(self, event: Event, site: notes.Binding, rolled: set[Local]) -> None:
        if self.body(event.within, rolled, site.local.name):
            rolled.add(site.local)
            if isinstance(site.value, tree.Roll):
                self._pools.add(site.local)
            else:
                self._pools.discard(site.local)

    def _is_size_of_pool(self, site: tree.CallBuiltin) -> bool:
        """How many dice there were owes nothing to how they fell."""
        items = site.arguments[0]
        is_pool = isinstance(items, tree.ReadLocal) and items.local in self._pools
        return site.builtin is Builtin.LENGTH and is_pool

    def _call(self, event: Event, site: tree.Call, rolled: set[Local]) -> bool:
        given = zip(site.routine.parameters, operands(event), strict=True)
        passed = {local for local, it in given if it and self._with_sum(it, rolled, local.name)}
        _, body = split_call(event)
        if site.routine.sort is Sort.DEFINE:
            return self.body(body, passed, site.routine.name)
        self.body(body, set())
        return False
