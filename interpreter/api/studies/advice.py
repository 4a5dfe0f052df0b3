"""What a piece or a side had best do now."""

from collections.abc import Iterator
from typing import NamedTuple, TypedDict

from ...analysis.questions import advice as advising
from ...analysis.questions.advice import Advice, Ranked
from ...analysis.simulation.refight import FailedBattle
from ...battle.commands import types
from ..roles import Role
from .figures import Figure, StudyNote, never_decided, score_data, share_figure
from .study import RunOptions, Situation
from pennon.grammar.diagnostics import listing, plural

_MOST_TIED, _MOST_ROWS = 3, 6  # Of a search's.
_FEWEST_PLAY_OUTS = 20  # Behind a figure that is shown.


def advise(situation: Situation, request: types.Advise, options: RunOptions) -> Advice:
    try:
        with options.trials() as trials:
            return advising.advise(situation.position, request, trials)
    except FailedBattle as failure:
        raise situation.error_for(failure, options.seed) from None


def _data(ranked: Ranked) -> dict[str, object]:
    searched = {} if ranked.chance is None else {"wins": ranked.chance, "interval": None}
    return score_data(ranked.score) | searched | ranked.undecided


def advice_data(advice: Advice) -> dict[str, object]:
    """These keys are the JSON's, and stay as they are."""
    without, choices, search = advice.without, advice.choices, advice.search
    return {
        "piece": choices.who,
        "side": choices.side,
        "choices": [{"command": it.command, **_data(it), "tied": it.tied} for it in advice.ranking],
        "without": {"failed": without} if isinstance(without, str) else _data(without),
        "failed": advice.failed,
        "unranked": choices.unranked,
        "sampled": choices.sampled,
        "battles": advice.battles,
        "seed": 0 if search else advice.trials.seed,
        "engine": advice.trials.engine.name.value,
        "searched": bool(search),
        "failed_play_outs": search.failed if search else 0,
        "reply": advice.reply,
    }


class RankedCommand(NamedTuple):
    command: str
    share: Figure
    tied: bool


class AdviceView(TypedDict):
    """There is no `without` if one of the moves must be made, or a battle then goes wrong."""

    heading: str
    side: int
    ranking: list[RankedCommand]
    without: Figure | None
    notes: list[StudyNote]


def _heading(advice: Advice, ending: str) -> str:
    who = advice.choices.who
    if advice.ranking and ending:
        return f"No battle is decided, whatever {who} does now: {ending}."
    if advice.ranking:
        return f"What {who} can do, and how often {advice.choices.side} then wins"
    if advice.failed or advice.choices.unranked:
        return f"Nothing that {who} can do now could be ranked."
    return f"{who} can take no action now."


def _remarks(advice: Advice) -> Iterator[str]:
    unranked = advice.choices.unranked
    for reason in dict.fromkeys(unranked.values()):
        names = [it for it in unranked if unranked[it] == reason]
        yield f"{listing(names, most=3)} {'are' if names[1:] else 'is'} not ranked, since {reason}."
    for action, count in advice.choices.sampled.items():
        yield f"`{action}` can be given in {count:,} ways, so an even spread of them was tried."
    for command, message in advice.failed.items():
        yield f"`{command}` is left out, since a battle went wrong after it: {message}"
    if isinstance(advice.without, str):
        yield f"Doing nothing is left out, since a battle then went wrong: {advice.without}"
    if advice.search and advice.search.failed:
        yield f"{plural(advice.search.failed, 'play-out')} failed; `simulate` may show why."
    if advice.search and advice.search.interrupted:
        yield "Stopped early: this is the search so far."


def _notes(advice: Advice, ranking: list[RankedCommand]) -> Iterator[StudyNote]:
    shown = {it.command for it in ranking}
    if ranking and (rest := [it for it in advice.ranking if it.command not in shown]):
        tied = sum(it.tied for it in rest)
        counts = {"about as good as the best": tied, "ranked lower": len(rest) - tied}
        more = ", and ".join(f"{n} {how}" for how, n in counts.items() if n)
        yield StudyNote(f"Other moves: {more}.", Role.PLAIN)
    if advice.reply:
        yield StudyNote(f"The likely reply: {advice.reply}", Role.PLAIN)
    if any(it.tied for it in ranking):
        yield StudyNote("Those marked as tied are too close to tell from the best.", Role.ASIDE)
    yield from map(StudyNote, _remarks(advice))
    if advice.ranking and advice.search:
        assumed = "Every side is taken to play well for a few moves, and then as `auto` would."
        yield StudyNote(assumed, Role.ASIDE)
        yield StudyNote(f"These are estimates, from {advice.battles:,} play-outs.", Role.ASIDE)
    elif advice.ranking:
        battles = f"{advice.battles:,} battles each, on the same dice, seed {advice.trials.seed}."
        yield StudyNote("This assumes the game's tactic from then on, for every side.", Role.ASIDE)
        yield StudyNote(battles, Role.ASIDE)


def _figure(ranked: Ranked) -> Figure:
    if (chance := ranked.chance) is None:
        return share_figure(ranked.score.wins, ranked.score)
    undecided = {title: f"{it:.0%}" for title, it in ranked.undecided.items() if it >= 0.01}
    return Figure(chance, chance, chance, f"{chance:.0%}", "", undecided)


def advice_view(advice: Advice) -> AdviceView:
    without = [] if isinstance(advice.without, str) else [advice.without]
    ending = never_decided(it.score for it in (*advice.ranking, *without))
    shown = [] if ending else advice.ranking
    if advice.search:
        shown = [it for it in shown if it.score.battles >= _FEWEST_PLAY_OUTS] or shown[:1]
        shown.sort(key=lambda it: not (it.tied and it.is_usual))  # A hint is not to be a whim.
    if advice.search and len(shown) > _MOST_ROWS:
        tied = [it for it in shown if it.tied][:_MOST_TIED]
        shown = [*tied, *(it for it in shown if not it.tied)][:_MOST_ROWS]
    ranking = [RankedCommand(it.command, _figure(it), it.tied) for it in shown]
    return {
        "heading": _heading(advice, ending),
        "side": advice.position.sides.index(advice.choices.side),
        "ranking": ranking,
        "without": _figure(without[0]) if without and not advice.choices.are_all else None,
        "notes": [*_notes(advice, ranking)],
    }
