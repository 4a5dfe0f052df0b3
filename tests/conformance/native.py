"""Looks inside both engines as each battle ends, so that no difference between them can hide."""

from collections import Counter

from pennon.interpreter import PennonError
from pennon.interpreter.analysis.simulation.engine import Batch, EngineName, Failure, battle_seed
from pennon.interpreter.analysis.simulation.native import build_for
from pennon.interpreter.analysis.simulation.simulator import Simulator
from pennon.interpreter.compiler.lowering.layout import TERRAIN
from pennon.interpreter.engine.backends.wasm.codec import DoesNotFit
from pennon.interpreter.engine.backends.wasm.instance import Instance
from pennon.interpreter.engine.backends.wasm.opening import Opening
from pennon.interpreter.engine.backends.wasm.runtime import values
from pennon.interpreter.engine.backends.wasm.runtime.memory_layout import Cell, Slot
from pennon.interpreter.engine.runtime.conditions import held_by
from pennon.interpreter.host.engines import open_engine
from pennon.interpreter.values.fault import Fault
from pennon.interpreter.values.plain import plain

ALIKE = "battles alike on both engines"
FAILED = "battles that fail on both engines"
HANDED_BACK = "sound battles that the native engine handed back"


def _shows_work(program, outcome, rounds):
    """Only a round of the tactic that is played out leaves a budget worth comparing."""
    return rounds and outcome is None and not program.plays_by_sequence


class Native:
    def __init__(self, position):
        build = build_for(position)
        self.game, self.instance = build.game, Instance(build.game, build.module)
        self.instance.start_from(
            Opening(self.game, self.instance.codec, position.snapshot).image,
            None,
            bool(position.snapshot.mid_round),
        )
        self.rounds, self.program = position.rounds, position.program

    def word(self, address):
        return self.instance.read(address, 8).cast("q")[0]

    def items(self, bits):
        address = bits >> 32
        return [self.word(address + 8 + 8 * n) for n in range(self.word(address) & values.LOW)]

    def plain(self, bits):
        if bits & values.LOW == values.PIECE:
            return self.plain(self.word((bits >> 32) + Slot.NAME))
        if bits & values.LOW == values.LIST:
            return [self.plain(item) for item in self.items(bits)]
        return plain(self.instance.decode(bits))

    def piece(self, bits):
        at, slots, fields = bits >> 32, self.game.addresses.slots, self.game.layout.fields
        kind = self.instance.decode(self.word(at + Slot.KIND))
        stored = {it.name: self.plain(self.word(at + slots[fields[it.name]])) for it in kind.stored}
        held = self.instance.decode(self.word(at + Slot.CONDITIONS))
        return self.plain(bits), stored, held

    def ending(self, seed, number):
        """None if it traps."""
        first = battle_seed(seed, number)
        if self.instance.fight(range(first, first + 1), self.rounds, False) != (1, False):
            return None
        (outcome,), (rounds,), _ = self.instance.results(1)
        everyone = [self.word(Cell.BATTLE)]
        everyone += [*self.items(self.word(Cell.SIDES)), *self.items(self.word(Cell.PIECES))]
        shows_work = _shows_work(self.program, self.plain(outcome), rounds)
        work = self.plain(self.word(Cell.WORK)) if shows_work else None
        slot = self.game.addresses.slots.get(TERRAIN)
        terrain = self.plain(self.word((everyone[0] >> 32) + slot)) if slot else []
        return self.plain(outcome), rounds, work, [self.piece(it) for it in everyone], terrain


def python_ending(simulator, seed, number):
    """None if a rule fails."""
    machine = simulator.machine

    def piece(it):
        stored = {field.name: plain(machine.stored(it, field.name)) for field in it.kind.stored}
        return it.name, stored, held_by(machine, it)

    try:
        outcome, rounds = simulator.fight(seed, number)
    except (Fault, ZeroDivisionError, PennonError):
        return None
    work = machine.meter.left if _shows_work(machine.program, outcome, rounds) else None
    everyone = [piece(it) for it in machine.everyone()]
    return plain(outcome), rounds, work, everyone, plain(machine.battle.terrain)


def engines_agree(position, seed, numbers):
    """On each battle's outcome, length, stored fields and conditions; and then on the tally."""
    seen, python = Counter(), Simulator(position)
    try:
        native = Native(position)
    except DoesNotFit:
        return Counter({HANDED_BACK: len(numbers)})
    for number in numbers:
        wanted, found = python_ending(python, seed, number), native.ending(seed, number)
        assert found in (None, wanted), (f"battle {number} of seed {seed}", wanted, found)
        seen[ALIKE if found else HANDED_BACK if wanted else FAILED] += 1
    batch = Batch(position, seed, numbers, with_pieces=True)
    assert summary(batch, EngineName.NATIVE)[0] == summary(batch, EngineName.PYTHON)[0]
    return seen


def summary(batch, engine_name, jobs=1):
    """All that an engine says of a batch, and how many of its battles were refought."""
    with open_engine(jobs, engine_name) as engine:
        (result,) = engine.fight([batch])
    if isinstance(result, Failure):
        return result, 0
    tally = result.tally
    pieces = [
        (name, it.entered, it.stayed, it.means, it.words, +it.failed)
        for name, it in tally.pieces.items()
    ]
    return (result.outcomes, tally.rounds, pieces, tally.values, tally.actions), tally.refought
