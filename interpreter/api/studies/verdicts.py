"""How much a difference between two simulations matters, in words."""

from collections.abc import Mapping

from ...analysis.estimates import Estimate
from ...analysis.simulation.trials import Simulation
from .figures import share_figure

_SLIGHT = 0.01
_WEIGHTS = {_SLIGHT: "hardly matters", 0.05: "matters a little", 0.15: "matters"}
_ONE_SIDED = 0.97


def _differs(variant: Simulation, outcome: str) -> bool:
    return any(
        n and was != now and outcome in (was, now) for (was, now), n in variant.pairs.items()
    )


def verdict_on(variant: Simulation, outcome: str) -> str:
    if not _differs(variant, outcome):
        return "no change"
    if (change := variant.change_in(outcome)).may_be_zero:
        return "could be noise"
    return "a slight change" if abs(change.value) < _SLIGHT else "a real change"


def _weight(change: Estimate) -> str:
    fitting = (words for most, words in _WEIGHTS.items() if abs(change.value) < most)
    return next(fitting, "matters a great deal")


def summary_of(base: Simulation, variant: Simulation, titles: Mapping[str, str]) -> str:
    """What follows the variant's name in a sentence. `titles` are of the outcomes of both."""
    changes = {it: variant.change_in(it) for it in titles if _differs(variant, it)}
    real = {outcome: it for outcome, it in changes.items() if not it.may_be_zero}
    if not changes:
        return "changes the result of none of these battles."
    if not real:
        return "makes no difference to who wins that so few battles can tell from luck."
    outcome = max(real, key=lambda it: abs(real[it].value))
    was, now = (share_figure(it.share_of(outcome)).text for it in (base, variant))
    return f"{_weight(real[outcome])}: “{titles[outcome]}” goes from {was} to {now}."


def foregone_winner(*simulations: Simulation) -> str | None:
    """The side that wins nearly every battle of them all, which leaves little to compare."""
    for side in simulations[0].sides:
        if all(it.battles and it.share_of(side).value >= _ONE_SIDED for it in simulations):
            return side
    return None
