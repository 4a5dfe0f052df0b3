"""What a `pick` comes to. It goes by its item, never by the place of that in the list."""

from ...values.dice import Picked, Roll, RollValue, Throw
from ...values.plain import plain
from ..commands.labels import labelled, labels_matching, name_of, one_line, unnumbered
from ..commands.records import is_nameless, same_choice
from pennon.grammar.diagnostics import Code, PennonError, listing, problem, suggest


def named(throw: Throw, roll: Roll) -> Roll:
    """A pick that was left to chance, with the item that its die has found."""
    if not throw.among or roll.picked:
        return roll
    assert isinstance(roll.value, int)
    assert throw.scores
    name, item = [*labelled(throw.among).items()][roll.value]
    return roll._replace(picked=Picked(name, item, throw.scores.count(roll.value)), faces=())


def pick_called(throw: Throw, label: str, subject: str, called: RollValue | str) -> Roll:
    """Only a whole name will do: a card that is gone must not pass for one that is like it."""
    choices, name = [*labelled(throw.among)], name_of(called)
    found = labels_matching(one_line(name), choices, exactly=True)
    if len(found) != 1:
        fault = "is more than one thing" if found else "is not there"
        hint = f"it could be {listing(found, 'or')}" if found else suggest(name, choices)
        raise problem(
            Code.IMPOSSIBLE_ROLL, f"`{name[:40]}` {fault} to pick, for {label}", hint=hint
        )
    position = choices.index(found[0])
    return named(throw, Roll(label, throw.dice, position, given=True, subject=subject))


def pick_again(throw: Throw, label: str, subject: str, old: Roll) -> Roll | None:
    """The same item, if it is still there; or failing that, the only one of its name."""
    assert old.picked
    (name, item, _), choices = old.picked, labelled(throw.among)
    now = same_choice(None, name, plain(item), choices)
    if now is None and name in choices and name == unnumbered(name) and not is_nameless(item):
        now = name
    if now is None:
        return None
    return pick_called(throw, label, subject, now)._replace(given=old.given)


def unmodifiable(label: str) -> PennonError:
    title = f"`{label}` is picked from a list, so it takes no modifier"
    return problem(Code.MISPLACED, title, hint="to choose what comes up, give its name")
