"""Shares a budget of play-outs among some options, and ranks them.

It goes by sequential halving: each round drops the worse half, and gives the rest more. Every
option has the same dice, and in each round a tree of its own. So the result depends on the seed and
the budget, and never on the machine or its cores.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from math import ceil, log2

from ...compiler.program.declarations import Program
from ...engine.runtime.snapshot import Snapshot
from ..idle_moves import Footsteps
from ..spreading import spread
from .samples import NamedMove, PlayOuts, Sample
from pennon.grammar import limits

USUAL_EFFORT = 60_000_000  # About a second.
_PILOT = 8
_FEWEST, _MOST = 24, 2_000_000  # Play-outs that an effort may come to.
_FEWEST_EACH = 6
_DEAREST = 200_000  # Play-outs that cost more are given longer, since too few would tell nothing,
_LONGEST = 5  # but no more than so many times as long.

Runner = Callable[[Sequence[PlayOuts]], Sequence[Sample]]


@dataclass(eq=False)
class Option:
    """`starts` are equally likely positions to play it out from, each after the move in `first`.

    `is_usual` marks what the game's own preferences or tactic would do.
    """

    starts: Sequence[Snapshot]
    first: tuple[NamedMove, ...] = ()
    is_usual: bool = False
    sample: Sample = field(default_factory=Sample)


@dataclass
class Search:
    """`think` is the number of play-outs for a decision; with none, the `effort` sets that."""

    run: Runner
    think: int | None = None
    effort: int = USUAL_EFFORT
    on_progress: Callable[[int], object] = lambda played: None
    rounds: int = limits.ROUNDS
    played: int = 0
    failed: int = 0
    interrupted: bool = False
    footsteps: Footsteps = field(default_factory=Footsteps)

    def rank(
        self, program: Program, side: str, options: Sequence[Option], seed: int
    ) -> list[Option]:
        """The best first. Those that a small budget could not reach are left out.

        Ctrl-C gives the ranking so far, if there is one, and sets `interrupted`.
        """
        ranker = _Ranker(self, program, side, seed)
        budget = self.think or ranker.usual_budget(options)
        alive = tried = _spread(options, max(2, budget // (4 * _FEWEST_EACH)))
        halvings = max(1, ceil(log2(len(alive))))
        try:
            for done in range(halvings):
                # The last round has a double share, since only there does a tree grow deep.
                share = budget * (1 + (done == halvings - 1)) // (halvings + 1)
                ranker.play(alive, max(1, share // len(alive)))
                kept = _best_first(tried)[: max(2, ceil(len(alive) / 2))]
                last, alive = alive, [it for it in tried if it in kept or it.is_usual]
            best = _best_first(tried)[0]
            if best not in last:  # It was dropped, and must prove itself.
                ranker.play([best], max(1, share // len(last)))
        except KeyboardInterrupt:
            if not any(it.sample.count for it in tried):
                raise
            self.interrupted = True
        return _best_first(tried)


def _best_first(options: Sequence[Option]) -> list[Option]:
    return sorted(options, key=lambda it: (-it.sample.mean, not it.is_usual))


def _spread(options: Sequence[Option], most: int) -> list[Option]:
    """About so many, shared among the actions; and the usual one."""
    kept = {*spread(options, most, lambda it: it.first and it.first[0] and it.first[0][0])}
    return [it for it in options if it in kept or it.is_usual]


class _Ranker:
    def __init__(self, search: Search, program: Program, side: str, seed: int) -> None:
        self._search, self._program, self._side = search, program, side
        self._first_seed = seed << 32

    def _samples(self, options: Sequence[Option], each: int) -> list[Sample]:
        search, jobs = self._search, []
        for option in options:
            first = self._first_seed + option.sample.count + option.sample.failed
            seeds, size = range(first, first + each), ceil(each / max(1, len(option.starts)))
            for n, start in enumerate(option.starts[: ceil(each / size)]):
                own = seeds[n * size : (n + 1) * size]
                job = PlayOuts(self._program, start, self._side, option.first, own, search.rounds)
                jobs.append((option, job))
        totals = dict.fromkeys(options, Sample())
        for (option, _), sample in zip(jobs, search.run([it for _, it in jobs]), strict=True):
            totals[option] += sample
        return [*totals.values()]

    def usual_budget(self, options: Sequence[Option]) -> int:
        """It goes by the work of a few play-outs, and not by the clock, so that a seed repeats."""
        pilot = sum(self._samples(options[:: max(1, len(options) - 1)], _PILOT), Sample())
        each = max(1, pilot.effort // max(1, pilot.count))
        priced = min(each, max(_DEAREST, each // _LONGEST))
        return max(_FEWEST, min(_MOST, self._search.effort // priced))

    def play(self, options: Sequence[Option], each: int) -> None:
        search = self._search
        for option, sample in zip(options, self._samples(options, each), strict=True):
            option.sample += sample
            search.played += sample.count
            search.failed += sample.failed
        search.on_progress(search.played)
