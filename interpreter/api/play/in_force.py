"""The rule files of a battle, each beside the file that it now stands for."""

from dataclasses import dataclass

from ...battle.session.session import Session
from ...compiler.sources import library
from ...compiler.sources.layers import Layer
from ...host.disk import DISK, holds_text


@dataclass(frozen=True)
class InForce:
    """`name` is as `use` takes it. One that is `edited` differs from the file of that name.

    `recorded_as` is as `unuse` takes it: the name that the file had when it was put in force.
    """

    name: str
    recorded_as: str
    title: str
    about: str
    edited: bool


def _is_edited(layer: Layer) -> bool:
    path = layer.path or DISK.resolve(library.system_path(layer.file_name))
    return not layer.ships and DISK.exists(path) and not holds_text(path, layer.source.text)


def in_force(session: Session) -> list[InForce]:
    """The game, and then its house rules."""
    return [
        InForce(it.reference(DISK), it.name, it.title, it.file.header.description, _is_edited(it))
        for it in session.program.stack
    ]
