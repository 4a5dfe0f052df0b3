"""How a form asks for a value, and what a form for new pieces can offer."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypedDict

from ...compiler.program import tree
from ...compiler.program.declarations import Field, Kind, Program
from ...values.plain import text_of

# A `literal` is typed as a command has it: a list, or a record.
FieldSort = Literal["one", "several", "number", "text", "literal"]


class FieldOption(NamedTuple):
    """`side` is set for a piece. One that is not `legal` leads to no command that is allowed."""

    label: str
    detail: str = ""
    legal: bool = True
    side: str | None = None


@dataclass
class FieldSpec:
    """`hint` tells its type. It has a `default` only if that can be known beforehand."""

    name: str
    sort: FieldSort
    hint: str
    choices: list[FieldOption]
    description: str = ""
    default: str | None = None
    required: bool = False


class TroopTemplate(TypedDict):
    """Its fields are as a scenario would give them. `without` names those that these rules lack."""

    name: str
    kind: str
    fields: dict[str, str]
    without: list[str]


class Shelf(TypedDict):
    """`unfit` gives the reason for each of the file's troops that these rules cannot take."""

    file: str
    title: str
    troops: list[TroopTemplate]
    unfit: dict[str, str]


class PieceOptions(TypedDict):
    """The main kind is the first."""

    kinds: dict[str, list[FieldSpec]]
    side: list[FieldSpec]
    battle: list[FieldSpec]
    shelves: list[Shelf]
    has_board: bool


def field_spec(field: Field, sort: FieldSort, hint: str, labels: Iterable[str] = ()) -> FieldSpec:
    usual = field.routine.expression if field.routine else None
    default = text_of(usual.value) if isinstance(usual, tree.Constant) else None
    choices = [FieldOption(it) for it in labels]
    return FieldSpec(field.name, sort, hint, choices, field.description, default, not field.routine)


def piece_options(
    program: Program, spec_of: Callable[[Field], FieldSpec], shelves: list[Shelf]
) -> PieceOptions:
    def specs(kind: Kind) -> list[FieldSpec]:
        return [spec_of(it) for it in kind.stored if not it.built_in]

    ordered = sorted(program.playable_kinds.values(), key=lambda it: it is not program.main)
    kinds, side, battle = {it.name: specs(it) for it in ordered}, program.side, program.battle
    return PieceOptions(
        kinds=kinds,
        side=specs(side),
        battle=specs(battle),
        shelves=shelves,
        has_board=bool(program.place),
    )


def rules_for_a_roster(program: Program) -> list[str]:
    """Those in force, less any house rule that brings a board, since its map stays behind."""
    return [
        it.name if it.ships else it.file_name
        for it in program.stack
        if it.asked
        and not (it.is_house_rule and any(part.sort == "board" for part in it.file.declarations))
    ]
