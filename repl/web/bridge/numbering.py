"""The numbers that commands have in the log, which every screen uses."""

from pennon.interpreter.api.play.live_battle import Session
from pennon.interpreter.battle.commands import types


def numbers_of(session: Session, first: int = 0) -> dict[int, int]:
    """For each step of the record from the `first` that stands as it was told, its number."""
    numbers = {id(it.log): number for number, it in enumerate(session.played)}
    steps = enumerate(session.recorded[first:], first)
    return {step: number for step, done in steps if (number := numbers.get(id(done.log)))}


def undone_steps(session: Session) -> list[int]:
    done: list[int] = []
    undone: list[int] = []
    for step, it in enumerate(session.recorded):
        if isinstance(it.command, types.Undo | types.Redo):
            source, target = (
                (done, undone) if isinstance(it.command, types.Undo) else (undone, done)
            )
            target += source[-it.command.count :][::-1]
            del source[-it.command.count :]
        elif not isinstance(it.command, types.Setting):
            done.append(step)
    return undone
