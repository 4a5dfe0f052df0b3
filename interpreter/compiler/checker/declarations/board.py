"""Declares the board, and the kind that its places are of."""

from ....values.boards import BoardSort
from ...program import types
from ...program.declarations import Field, Kind, Program
from ...program.effects import ROSTER, EffectFinder, Effects
from ...program.types import TEXT, WHOLE, ListOf, PieceOf, holds_pieces
from ...sources.overlay import Overlay
from ...sources.report import Report
from pennon.grammar import nodes
from pennon.grammar.diagnostics import Code, listing
from pennon.grammar.nodes import PartSort


def declare_board(program: Program, overlay: Overlay, report: Report) -> None:
    for part in overlay.of_sort(PartSort.BOARD):
        written = part.texts(nodes.Board)[0].shape
        assert written
        sorts = {str(it): it for it in BoardSort}
        if written.text not in sorts:
            hint = f"the sorts of board are {listing(sorts)}"
            report.unknown(f"there is no board of `{written.text}`", written, sorts, hint)
        program.board = sorts.get(written.text, BoardSort.HEXES)
        program.place = program.kinds["place"] = Kind(
            "place", part.declaration.name.span, is_place=True
        )


def built_in_fields(program: Program, place: Kind) -> list[Field]:
    """The kinds of piece must have their fields by now, to tell which can stand anywhere."""
    among: types.Type = types.NOTHING
    for kind in program.stands_at:
        among = types.join(among, PieceOf(kind)) or among
    pieces = ListOf(PieceOf(program.piece) if among == types.NOTHING else among)
    fields: dict[str, tuple[types.Type, str]] = {
        "name": (TEXT, ""),
        "column": (WHOLE, "From 1, at the left."),
        "row": (WHOLE, "From 1, at the top."),
        "neighbours": (ListOf(PieceOf(place)), "The places that are one step away."),
        "pieces": (pieces, "Those that stand here."),
    }
    reads = {"pieces": (ROSTER, *dict.fromkeys(program.stands_at.values()))}
    return [
        Field(name, place.span, place, False, type_, None, description, reads.get(name, ()))
        for name, (type_, description) in fields.items()
    ]


def check_places(program: Program, place: Kind, finder: EffectFinder, report: Report) -> None:
    """A map is laid out before anyone stands on it, and is not searched for those who leave."""
    known = {"column", "row", "neighbours"}
    for field in place.stored:
        held = field.declared
        while isinstance(held, ListOf):
            held = held.item
        if isinstance(held, PieceOf) and held.kind.is_a(program.piece):
            hint = (
                "its `pieces` are those that stand there; or give the piece a field for the place"
            )
            report.error(Code.WRONG_TYPE, "a place cannot hold a piece", field.span, hint)
        if field.secret:
            hint = "keep a `secret` list of places in a side, or in the battle"
            report.error(Code.MISPLACED, "a place cannot keep a secret", field.span, hint)
        if default := field.routine:
            reads = finder.reads(default)
            is_own = all(it.parameter and it.field in known for it in reads)
            if not is_own or finder.of_routine(default) & Effects.NOTICEABLE:
                title = "a place's default can only be worked out from its own fields above"
                hint = "give it a plain value, and change that in a trigger `at start`"
                report.error(Code.MISPLACED, title, default.expression.span, hint)
        if not holds_pieces(field.declared):
            known.add(field.name)
