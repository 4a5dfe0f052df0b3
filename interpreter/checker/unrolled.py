"""`roll 1d8 + 1d6` rolls one die, and leaves dice. This finds such sums, and mends them."""

from collections.abc import Iterator

from ...grammar.diagnostics import Code
from ..program import tree
from ..program.tree import Expression, Node
from ..program.types import DICE
from ..program.walking import walk
from ..sources.report import Report


def _terms(value: Expression) -> Iterator[Expression]:
    if isinstance(value, tree.Binary):
        yield from _terms(value.left)
        yield from _terms(value.right)
    else:
        yield value


def mixes_in_a_roll(value: Expression) -> bool:
    return value.type == DICE and any(isinstance(term, tree.Roll) for term in _terms(value))


def with_every_term_rolled(dice: Expression) -> str:
    """Its text, with `roll` before each term that is dice."""
    text, done = "", dice.span.start
    source = dice.span.source.text
    for term in _terms(dice):
        if term.type == DICE and term.span.start >= done:
            # A sum of dice that are written out is one constant, and needs its brackets back.
            is_sum = isinstance(term, tree.Constant) and term.span.text.lower().count("d") > 1
            bracket = is_sum or isinstance(term, tree.Choice)
            text += source[done : term.span.start]
            text += f"roll ({term.span.text})" if bracket else f"roll {term.span.text}"
            done = term.span.end
    return " ".join((text + source[done : dice.span.end]).split())


def warn_of_unrolled_dice(contents: list[Node], report: Report) -> None:
    """`contents` are all the nodes of a routine, each before those within it."""
    sums = [it for it in contents if isinstance(it, tree.Binary) and mixes_in_a_roll(it)]
    if not sums:
        return
    settled = set(walk(*(it.dice for it in contents if isinstance(it, tree.Roll))))
    # `blade += roll 1d4` is meant to leave dice. Its sum has the span of the whole line.
    lines = {it.span for it in contents if isinstance(it, tree.Store | tree.Assign)}
    for total in sums:
        if total not in settled and total.span not in lines:
            settled.update(walk(total))
            title = "only some of these dice are rolled, so this gives dice and not a number"
            hint = f"write `{with_every_term_rolled(total)}`, or name the roll with `let` first"
            report.warn(Code.SURPRISING, title, total.span, hint)
