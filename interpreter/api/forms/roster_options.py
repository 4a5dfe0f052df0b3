"""What a roster can be made of under some rules: the kinds' fields, and troops to start from."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Sequence

from ...battle.importing.troop_files import flow
from ...battle.scenarios.deploy import Deployment
from ...battle.scenarios.given_values import Given
from ...battle.scenarios.scenario import Scenario, read_scenario
from ...battle.scenarios.yaml_nodes import Mapping, Scalar, Value, as_mapping
from ...compiler.checker.check import check
from ...compiler.program import types
from ...compiler.program.declarations import Field, Program
from ...compiler.sources import library
from ...compiler.sources.layers import with_rules
from ...host.disk import DISK
from ...values.records import Record
from .field_spec import FieldSpec, PieceOptions, Shelf, TroopTemplate, field_spec, piece_options
from .rosters import STRUCTURED, as_data
from pennon.grammar.diagnostics import PennonError
from pennon.grammar.text import fold


def _spec(field: Field) -> FieldSpec:
    """There is no battle yet, so only words can be listed."""
    type_ = field.declared
    words = type_.words if isinstance(type_, types.Words) else ()
    labels = ("yes", "no") if type_ == types.TRUTH else words
    return field_spec(field, "one" if labels else "text", types.written(type_), labels)


def _spelt_out(value: Given) -> object:
    if isinstance(value, Record):
        pairs = zip(value.shape.fields, value.values, strict=True)
        return {name: _spelt_out(it) for name, it in pairs}
    return [_spelt_out(it) for it in value] if type(value) is tuple else value


def _troops(deployment: Deployment, name: Scalar, lines: Value) -> TroopTemplate:
    """Fields that name other pieces are left out, since those are not coming too."""
    pairs = deployment.flattened(lines, f"`{name.text}`")
    kind, fields = deployment.kind_of(name, pairs), {}
    for key, value in pairs.values():
        if key.text in ("notes", "conditions") and key.text not in kind.fields:
            fields[key.text] = flow(as_data(value))
        elif not types.holds_pieces((field := deployment.field(kind, key)).declared):
            given = _spelt_out(deployment.field_value(value, field))
            fields[field.name] = flow(given) if isinstance(given, list | dict) else _typed(given)
    return TroopTemplate(name=name.text, kind=kind.name, fields=fields, without=[])


def _typed(value: object) -> str:
    is_plain = not isinstance(value, str) or value.startswith(STRUCTURED)
    return flow(value) if is_plain else str(value)


def _listed(scenario: Scenario) -> Iterator[tuple[Scalar, Value]]:
    """A scenario's pieces."""
    sides = scenario.root.get("sides")
    for _, members in as_mapping(sides, "`sides`").pairs.values() if sides else ():
        lines = as_mapping(members, "a side").pairs.values()
        yield from (it for it in lines if isinstance(it[1], Mapping))


def _shelf(file: str, program: Program) -> Shelf:
    is_scenario = library.shipped_file(DISK, file, "scenario")
    path = library.locate(DISK, file, "scenario" if is_scenario else "troop file")
    scenario = read_scenario(DISK, path)
    deployment = Deployment(scenario, program)
    troops = deployment.reader.troops
    shelf = Shelf(file=file, title=scenario.title, troops=[], unfit={})
    for name, lines in [*_listed(scenario)] or troops.values():
        try:
            shelf["troops"].append(found := _troops(deployment, name, lines))
        except PennonError as error:
            shelf["unfit"][name.text] = error.diagnostics[0].title
            continue
        _, whole = scenario.troops.get(fold(name.text), (name, lines))
        if not scenario.root.get("sides") and isinstance(whole, Mapping):
            kept = as_mapping(lines, "troops").pairs
            found["without"] = [key.text for it, (key, _) in whole.pairs.items() if it not in kept]
    return shelf


def roster_options(rules: Sequence[str], files: Sequence[str]) -> PieceOptions:
    """`files` are troop files and scenarios. One that cannot be read is left out."""
    program = check(with_rules(DISK, (), rules))
    shelves = []
    for file in files:
        with contextlib.suppress(PennonError):
            shelves.append(_shelf(file, program))
    return piece_options(program, _spec, shelves)
