"""How a battle is laid out in memory, and what each write disturbs."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property, lru_cache
from typing import NewType

from ..program import tree
from ..program.declarations import Kind, Program, Routine, Sort, Trigger
from ..program.effects import CONDITIONS, Effects, callees, effects_in, with_attached
from ..program.sequence import OF_SEQUENCE
from ..program.types import holds_pieces, is_place
from ..program.walking import walk
from ..sources.layers import edition_at
from .costs import Costs
from pennon.grammar.editions import Edition
from pennon.grammar.frozen import Frozen

# A place in every piece. Its name is ours, and never anything that a user wrote.
Slot = NewType("Slot", str)

NAME = Slot("name")
KIND = Slot("kind")
ORDER = Slot("order")  # Its place in file order, or -1 once it has left.
ORIGIN = Slot("origin")  # What it is a copy of, or none.
# In the battle: its outcome, and the work that this took, which is none if it is out of date.
VERDICT = Slot("verdict")
VERDICT_WORK = Slot("verdict_work")
DEADLINES = Slot("deadlines")  # In the battle: for each clock, a time before which nothing ends.

# In the battle of a game with a board:
BOARD = Slot("board")
TERRAIN = Slot("terrain")  # The fields of all its places.
STANDING = Slot("standing")  # Marks of who is where, or none if they are out of date.


class BoardSlot:
    """Those of a board, and then those that a place has after its name, kind and order."""

    PLACES, PLACE_IN = Slot("places"), Slot("place_in")
    DISTANCES, STRIDE = Slot("distances"), Slot("stride")
    OF_BOARD = PLACES, PLACE_IN, DISTANCES, STRIDE
    CELL, NEIGHBOURS, PAGE, LINE = Slot("cell"), Slot("neighbours"), Slot("page"), Slot("line")
    OF_PLACE = NAME, KIND, ORDER, CELL, NEIGHBOURS, PAGE, LINE, Slot("column"), Slot("row")


# A trigger's memory of one piece.
ARMED, HOLDING, SPENT = 0, 1, 2

DRAW = "draw"


class Global(Frozen):
    """A place that every function of a battle shares."""

    name: str


BATTLE = Global("battle")
WORK = Global("work")  # What is left to this command, or to this round of the tactic.
BUDGET = Global("budget")  # What a command starts with.
FIRINGS = Global("firings")  # The most triggers that may fire after one command.
DEPARTED = Global("departed")  # A cause for each discard that is yet to be swept up.
ARRIVALS = Global("arrivals")  # The pieces made in play, until someone clears it.
JOURNAL = Global("journal")
LOG = Global("log")
RANDOM = Global("random")
USED = Global("used")  # The numbers of the actions that a simulation has carried out.


class Watch(Frozen):
    """A trigger's condition, or a kind's requirement.

    It is looked at again only for the pieces in its queue. Writing one of `own` puts that piece
    there; writing one of `shared` puts none there, which stands for every piece.
    """

    queue: Global
    kind: Kind
    routine: Routine
    own: frozenset[str]
    shared: frozenset[str]
    trigger: Trigger | None = None


class Layout:
    """Fields of one name share a slot, whatever their kind. `rosters` list each kind's pieces.

    One that is `searching` is for the play-outs of a search.
    """

    def __init__(self, program: Program, searching: bool = False) -> None:
        self.searching = searching
        self.program, self.effects, self.costs = program, effects_in(program), Costs()
        kinds = program.all_kinds
        stored = dict.fromkeys(field.name for kind in kinds for field in kind.stored)
        self.fields = {"name": NAME, CONDITIONS: Slot("conditions")}
        self.fields |= {name: Slot(f"s{n}") for n, name in enumerate(stored)}
        self.turn_fields = [*program.sequence.at_outset] if program.sequence else []
        self.piece_fields = dict(self.fields)  # Only the battle has the others.
        self.fields |= {name: Slot(f"t{n}") for n, name in enumerate(self.turn_fields)}
        self.action_numbers = {it.name: n for n, it in enumerate(program.actions.values())}
        self.rosters = {kind: Global(f"roster{n}") for n, kind in enumerate(kinds)}
        remembering = (it for it in program.triggers if it.condition or it.once)
        self.memories = {trigger.name: Slot(f"m{n}") for n, trigger in enumerate(remembering)}
        self.watches: list[Watch] = []
        self.triggers = [
            self._watch(it.kind, it.condition, it) for it in program.triggers if it.condition
        ]
        owners = {routine: kind for kind in reversed(kinds) for routine in kind.requires}
        self.requires = [self._watch(owners[it], it) for it in program.routines if it in owners]
        reads = self.effects.reads(program.outcome) if program.outcome else ()
        self.outcome_reads = frozenset(read.field for read in reads)

    def _watch(self, kind: Kind, routine: Routine, trigger: Trigger | None = None) -> Watch:
        reads = self.effects.reads(routine)
        own = frozenset(read.field for read in reads if read.parameter)
        shared = frozenset(read.field for read in reads if not read.parameter)
        queue = Global(f"queue{len(self.watches)}")
        self.watches.append(Watch(queue, kind, routine, own, shared, trigger))
        return self.watches[-1]

    def first_memories(self, kind: Kind, earlier: Mapping[str, int]) -> dict[Slot, int]:
        """Of a piece that is yet to `meet_the_rules`, given each trigger's under earlier rules."""
        memories = {}
        for trigger in (it for it in self.program.triggers if it.name in self.memories):
            if not kind.is_a(trigger.kind) or (trigger.once and earlier.get(trigger.name) == SPENT):
                memory = SPENT
            else:
                memory = HOLDING if trigger.condition and trigger.name in earlier else ARMED
            memories[self.memories[trigger.name]] = memory
        return memories

    @cached_property
    def caches(self) -> dict[str, Slot]:
        """The derived fields that are not trivial, read only their own piece, and cost the same
        each time."""
        formulas: dict[str, dict[Routine, None]] = {}
        for kind in self.program.all_kinds:
            for field in kind.fields.values():
                if field.derived and field.routine:
                    formulas.setdefault(field.name, {})[field.routine] = None
        names = [name for name, routines in formulas.items() if self._is_worth_caching(*routines)]
        return {name: Slot(f"c{n}") for n, name in enumerate(names)}

    def _is_worth_caching(self, *routines: Routine) -> bool:
        if len(routines) == 1 and self.is_small(routines[0], 8):
            return False
        reads = (read for routine in routines for read in self.effects.reads(routine))
        return all(read.parameter for read in reads) and all(map(self.costs.is_fixed, routines))

    def caches_reading(self, kind: Kind | None, field: str) -> list[Slot]:
        """Those that a write to this field, in a piece of this kind, makes stale."""
        program = self.program
        kinds = [kind] if kind else [program.battle, program.side, program.piece]
        stale = []
        for name, cache in self.caches.items():
            routines = (routine for each in kinds for routine in each.formulas(name))
            if any(read.field == field for it in routines for read in self.effects.reads(it)):
                stale.append(cache)
        return stale

    @cached_property
    def written(self) -> set[str]:
        """The stored fields that some rule can change."""
        nodes = [node for routine in self.program.routines for node in walk(*routine.body)]
        names = {name for node in nodes for name in node.writes}
        for condition in self.program.conditions.values():
            names.update(condition.writes)
        if any(Effects.DISCARDS in node.effects for node in nodes):
            fields = (field for kind in self.program.all_kinds for field in kind.stored)
            names |= {it.name for it in fields if holds_pieces(it.declared) and not it.built_in}
        return names | {*self.turn_fields}

    @cached_property
    def shared_fields(self) -> set[str]:
        """Those whose list something else may come to hold. Any other can be changed in place."""
        nodes = [node for routine in self.program.routines for node in walk(*routine.body)]
        if any(isinstance(it, tree.Copy) for it in nodes):
            return {*self.fields}
        indexed = {it.items for it in nodes if isinstance(it, tree.Index)}
        indexed |= {it.whole for it in nodes if isinstance(it, tree.Update)}
        reads = (it for it in nodes if isinstance(it, tree.ReadField | tree.OldValue))
        stores = (it for it in nodes if isinstance(it, tree.Store))
        names = {it.field.name for it in reads if it not in indexed or it.field.secret}
        names |= {it.field.name for it in stores if is_place(it.owner.type)}
        return names.union(*(it.writes for it in self.program.conditions.values()))

    @cached_property
    def read_by_rules(self) -> set[str]:
        """The fields that play depends on. One that a tactic plays does not go by its sequence."""
        ignored = (
            Sort.HEADLINE,
            Sort.EXAMPLE,
            *(() if self.program.plays_by_sequence else OF_SEQUENCE),
        )
        routines = (it for it in self.program.routines if it.sort not in ignored)
        return {it.field for routine in routines for it in self.effects.reads(routine)}

    @cached_property
    def has_use_for_turns(self) -> bool:
        """A simulation need not follow a loose sequence that only the headline looks at."""
        return self.program.plays_by_sequence or not self.read_by_rules.isdisjoint(self.turn_fields)

    @property
    def simulates_turns(self) -> bool:
        return self.searching or self.has_use_for_turns

    @property
    def ends_conditions(self) -> bool:
        """Whether one can end by itself: in time, or once a requirement lets it wear off."""
        return bool(self.program.clocks or self.requires or self.program.times_turns)

    @cached_property
    def discards_unattended(self) -> bool:
        """Whether a piece can leave the battle while the tactic is playing."""
        routines = (self.program.tactic, *(it.routine for it in self.program.triggers))
        if sequence := self.program.sequence:
            routines += (
                *(it for line in sequence.preferences for it in with_attached(line.action)),
            )
        return any(Effects.DISCARDS in self.effects.of_routine(it) for it in routines if it)

    def is_plain(self, test: tree.Expression) -> bool:
        """Whether it calls nothing, and so may be worked out at any time with nobody noticing."""
        return not self.effects.of(test) and not any(map(callees, walk(test)))

    def is_steady(self, test: tree.Expression, across_commands: bool) -> bool:
        """Whether nothing can change what a test says of a piece.

        Between commands a condition may end, and one that was made up may have changed any field.
        """

        def may_change(node: tree.Node) -> bool:
            if isinstance(node, tree.ReadField) and node.reads:
                return True
            if isinstance(node, tree.ReadField) and across_commands and self.ends_conditions:
                return node.field.name in self.written or not node.field.built_in
            if isinstance(node, tree.ReadField):
                return node.field.name in self.written
            if node.reads:
                return edition_at(self.program.stack, node.span) > Edition.RELEASE_1
            reassigned = isinstance(node, tree.ReadLocal) and node.local.reassigned
            return reassigned or isinstance(node, tree.HasCondition)

        return self.is_plain(test) and not any(map(may_change, walk(test)))

    def is_small(self, routine: Routine, most_work: int) -> bool:
        """Whether it is one short formula, which can be written out in place of a call."""
        return (
            len(routine.body) == 1
            and isinstance(routine.body[0], tree.Return)
            and self.costs.of_routine(routine) <= most_work
            and not any(isinstance(node, tree.Each) for node in walk(*routine.body))
        )


@lru_cache(maxsize=16)
def layout_of(program: Program, searching: bool = False) -> Layout:
    return Layout(program, searching)
