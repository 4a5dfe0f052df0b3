"""`roll 1d8 + 1d6` rolls one die, and leaves dice. This finds such sums, and mends them."""

from collections.abc import Iterator

from ...program import tree
from ...program.declarations import Local, Routine, Sort
from ...program.tree import Expression, Node
from ...program.types import DICE, holds_dice
from ...program.walking import children, walk
from ...sources.report import Report
from pennon.grammar.diagnostics import Code

_TAKES_DICE = tree.Roll | tree.Store | tree.Call | tree.CallBuiltin | tree.MakeRecord | tree.Create
_SETS_A_FIELD = (Sort.DEFAULT, Sort.MODIFIER)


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


def check_unrolled_dice(routine: Routine, contents: list[Node], report: Report) -> None:
    """`contents` are all the nodes of the routine, each before those within it."""
    sums = [it for it in contents if isinstance(it, tree.Binary) and mixes_in_a_roll(it)]
    if not sums:
        return
    settled = _meant_as_dice(routine, contents)
    # `blade += roll 1d4` is meant to leave dice. Its sum has the span of the whole line.
    lines = {it.span for it in contents if isinstance(it, tree.Assign)}
    for total in sums:
        if total not in settled and total.span not in lines:
            settled.update(walk(total))
            title = "only some of these dice are rolled, so this gives dice and not a number"
            hint = f"write `{with_every_term_rolled(total)}`, or name the roll with `let` first"
            report.refuse(Code.SURPRISING, title, total.span, hint)


def _meant_as_dice(routine: Routine, contents: list[Node]) -> set[Node]:
    """What is rolled, or goes where dice are declared, whether at once or through a variable."""
    takers = _TAKES_DICE | tree.Return if routine.sort in _SETS_A_FIELD else _TAKES_DICE
    settled: set[Node] = set()
    variables: set[Local] = set()
    for node in reversed(contents):
        is_passed_on = isinstance(node, tree.Let | tree.Assign) and node.local in variables
        if is_passed_on or isinstance(node, takers):
            taken = list(
                walk(
                    *(
                        it
                        for it in children(node)
                        if isinstance(it, tree.Typed) and holds_dice(it.type)
                    )
                )
            )
            settled.update(taken)
            variables.update(it.local for it in taken if isinstance(it, tree.ReadLocal))
    return settled
