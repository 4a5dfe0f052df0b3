"""Puts a scenario together from troops and typed fields. What it writes needs no troop file."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import TypedDict

from ...battle.importing.troop_files import flow
from ...battle.scenarios.scenario import Scenario, own_rules
from ...battle.scenarios.yaml_nodes import Mapping, Scalar, Value, read_yaml
from ...battle.session.session import Session
from ...compiler.checker.check import check
from ...compiler.program.declarations import Program
from ...compiler.sources import library
from ...compiler.sources.layers import Layer, with_rules
from ...host.disk import DISK
from ...values.numbers import read_number
from ...values.plain import text_of
from pennon.grammar import limits
from pennon.grammar.diagnostics import Code, problem
from pennon.grammar.text import clean

STRUCTURED = ("[", "{", '"')  # A field that starts with one of these is read as YAML.


class RosterPiece(TypedDict):
    """Each field is as a scenario would give it. One that is empty is left out."""

    name: str
    kind: str
    fields: dict[str, str]


class Side(TypedDict):
    name: str
    fields: dict[str, str]
    pieces: list[RosterPiece]


class Roster(TypedDict):
    title: str
    rules: list[str]
    battle: dict[str, str]
    sides: list[Side]


def as_data(value: Value) -> object:
    if isinstance(value, Scalar):
        return _bare(value.text)
    if isinstance(value, Mapping):
        return {key.text: as_data(it) for key, it in value.pairs.values()}
    return [as_data(it) for it in value.items]


def _bare(text: str) -> object:
    """A number or a yes or no, so that it is written with no quotes."""
    if text in ("yes", "no"):
        return text == "yes"
    number = read_number(text[: limits.DIGITS])
    return number if number is not None and text_of(number) == text else text


def _values(owner: str, fields: dict[str, str]) -> dict[str, object]:
    """Each is read by itself, so nothing that is typed in one field can reach another."""
    values: dict[str, object] = {}
    for name, typed in fields.items():
        if (text := typed.strip()).startswith(STRUCTURED):
            values[name] = as_data(read_yaml(clean(text, f"{owner}.{name}")))
        elif text:
            values[name] = _bare(text)
    return values


def _lines(roster: Roster, program: Program) -> Iterator[str]:
    yield f"title: {flow(roster['title'].strip())}"
    asked = [it.name if _ships(it) else it.file_name for it in program.stack if it.asked]
    yield f"rules: {flow(asked)}"
    if battle := _values("battle", roster["battle"]):
        yield f"battle: {flow(battle)}"
    yield "sides:"
    for side in roster["sides"]:
        yield f"  {flow(side['name'].strip())}:"
        own = _values(side["name"], side["fields"])
        yield from (f"    {flow(name)}: {flow(value)}" for name, value in own.items())
        for piece in side["pieces"]:
            is_main = program.main and piece["kind"] == program.main.name
            kind = {} if is_main else {"kind": piece["kind"]}
            fields = kind | _values(piece["name"], piece["fields"])
            yield f"    {flow(piece['name'].strip())}: {flow(fields)}"


def _ships(layer: Layer) -> bool:
    return layer.path is not None and library.is_shipped(layer.path)


def scenario_text(roster: Roster, name: str) -> str:
    """It raises what `pennon play` would, of a file with that name."""
    program = check(with_rules(DISK, (), roster["rules"]))
    text = "".join(f"{line}\n" for line in _lines(roster, program))
    source = clean(text, name)
    scenario = Scenario(source)
    stack = own_rules(DISK, scenario, Path())
    chosen = {it.path for it in program.stack}
    if other := next((it for it in stack if it.path not in chosen), None):
        title = f"a scenario would take your `{other.file_name}` for the rules that ship"
        raise problem(Code.AMBIGUOUS_NAME, title, hint="choose your own rules, or rename the file")
    Session(scenario, stack, 0)
    return source.text
