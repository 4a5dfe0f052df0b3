"""Troops that ship, for a piece added in play to be `like` when its scenario has no such troops."""

from collections.abc import Iterator

from ...compiler.program.declarations import Field, Program
from ...compiler.sources import library
from ...compiler.sources.files import Files
from .deploy import Deployment
from .scenario import Scenario, field_names
from .yaml_nodes import Pairs, Scalar
from pennon.grammar.diagnostics import Code, PennonError, problem
from pennon.grammar.text import fold


def shipped_troop_files(files: Files) -> Iterator[Scenario]:
    for path in library.shelf(files, "troops").values():
        yield Scenario(library.read(files, path))


def with_shipped_troops(files: Files, scenario: Scenario, program: Program, lines: Pairs) -> Pairs:
    """The lines of a new piece, with a `like` that only shipped troops answer to spelt out.

    A command printed from the result replays with no troop file at hand.
    """
    like = lines["like"][1] if "like" in lines else None
    if not isinstance(like, Scalar) or fold(like.text) in scenario.troops:
        return lines
    if "like" in field_names(program):
        return lines
    own = {key: pair for key, pair in lines.items() if key != "like"}
    for troop_file in shipped_troop_files(files):
        if fold(like.text) in troop_file.troops:
            return _fitting_lines(troop_file, like, program, own) | own
    return lines


def _fitting_lines(troop_file: Scenario, like: Scalar, program: Program, own: Pairs) -> Pairs:
    """The troops' lines. The game must have each field that `own` lacks, and take its value."""
    deployment = Deployment(troop_file, program)
    _, troops = troop_file.troops[fold(like.text)]
    lines = deployment.flattened(troops, f"`{like.text}`")
    kind = deployment.kind_of(like, lines | own)
    try:
        for key, (name, value) in lines.items():
            if key != "kind" and key not in own:
                field = deployment.field(kind, name)
                deployment.field_value(value, field)
                _refuse_if_changed(field, program)
    except PennonError as error:
        title = f"the `{like.text}` that ship with Pennon do not fit these rules"
        hint = error.diagnostics[0].title
        raise problem(Code.CONFLICT, title, like.span, hint) from None
    return lines


def _refuse_if_changed(field: Field, program: Program) -> None:
    """A house rule that declares a field afresh may have given its numbers another meaning."""
    source = field.span.source
    if source != program.stack[0].source:
        title = f"{source.name} changes `{field.name}`, so add {field.name}=VALUE"
        raise problem(Code.CONFLICT, title)
