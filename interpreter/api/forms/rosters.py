"""What a roster can be made of, and the scenario that it makes, which needs no troop file."""

import contextlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, TypedDict

from ...battle.scenarios.deploy import EXTRAS, Deployment
from ...battle.scenarios.scenario import Scenario, own_rules, read_scenario
from ...battle.scenarios.value_codec import yaml_line
from ...battle.scenarios.yaml_nodes import Mapping, Scalar, Yaml, as_mapping, read_yaml
from ...battle.session.session import Session
from ...battle.transcripts.carrying import with_survivors
from ...compiler.checker.check import check
from ...compiler.program import types
from ...compiler.program.declarations import Field, Program
from ...compiler.sources import library
from ...compiler.sources.layers import with_rules
from ...host.disk import DISK
from .field_spec import FieldSpec, PieceOptions, Shelf, TroopTemplate, field_spec, piece_options
from pennon.grammar.diagnostics import Code, Diagnostic, PennonError, problem
from pennon.grammar.text import clean, fold

_STRUCTURED = ("[", "{", '"')  # A field that starts with one of these is read as YAML.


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
    """`map` is a size. `carry` names a recorded battle for each side that comes from one."""

    map: str
    carry: dict[str, str]
    title: str
    rules: list[str]
    battle: dict[str, str]
    sides: list[Side]


class RosterFault(NamedTuple):
    """`owner` names a piece or a side, or is empty for the battle. So may the `field` be."""

    owner: str
    field: str
    text: str


def _values(owner: str, fields: dict[str, str]) -> dict[str, object]:
    """Each is read by itself, so nothing that is typed in one field can reach another."""
    values: dict[str, object] = {}
    for name, typed in fields.items():
        source = clean(typed.strip(), f"{owner}.{name}")
        if source.text.startswith(_STRUCTURED):
            values[name] = read_yaml(source)
        elif source.text:
            values[name] = Scalar(source.whole_line(1), source.text)
    return values


def _lines(roster: Roster, program: Program) -> Iterator[str]:
    yield f"title: {yaml_line(roster['title'].strip())}"
    asked = [it.name if it.ships else it.file_name for it in program.stack if it.asked]
    yield f"rules: {yaml_line(asked)}"
    if battle := _values("battle", roster["battle"]):
        yield f"battle: {yaml_line(battle)}"
    if roster["map"].strip() and program.place:
        yield f"map: {yaml_line(roster['map'].strip())}"
    if roster["carry"]:
        yield f"carry: {yaml_line(roster['carry'])}"
    yield "sides:"
    for side in roster["sides"]:
        own = _values(side["name"], side["fields"])
        yield f"  {yaml_line(side['name'].strip())}:{'' if own or side['pieces'] else ' {}'}"
        yield from (f"    {yaml_line(name)}: {yaml_line(value)}" for name, value in own.items())
        for piece in side["pieces"]:
            is_main = program.main and piece["kind"] == program.main.name
            kind = {} if is_main else {"kind": piece["kind"]}
            fields = kind | _values(piece["name"], piece["fields"])
            yield f"    {yaml_line(piece['name'].strip())}: {yaml_line(fields)}"


def _scenario(roster: Roster, name: str) -> tuple[Scenario, Program]:
    program = check(with_rules(DISK, (), roster["rules"]))
    text = "".join(f"{line}\n" for line in _lines(roster, program))
    return Scenario(clean(text, name)), program


def _open(scenario: Scenario, program: Program) -> Session:
    stack = own_rules(DISK, scenario, Path())
    chosen = {it.path for it in program.stack}
    if other := next((it for it in stack if it.path not in chosen), None):
        title = f"a scenario would take your `{other.file_name}` for the rules that ship"
        raise problem(Code.AMBIGUOUS_NAME, title, hint="choose your own rules, or rename the file")
    return Session(with_survivors(DISK, scenario, stack, Path()), stack, 0)


def scenario_text(roster: Roster, name: str) -> str:
    """It raises what `pennon play` would, of a file with that name."""
    scenario, program = _scenario(roster, name)
    _open(scenario, program)
    return scenario.source.text


def _keys_at(node: Yaml | None, at: int) -> list[str]:
    """The keys that lead to a place in the text."""
    pairs = node.pairs.values() if isinstance(node, Mapping) else ()
    before = [(key, value) for key, value in pairs if key.span.start <= at]
    return [before[-1][0].text, *_keys_at(before[-1][1], at)] if before else []


def _fault(it: Diagnostic, roster: Roster, root: Yaml) -> RosterFault:
    text = f"{it.title}; {it.hint}" if it.hint else it.title
    places = (span for span in (it.span, it.other) if span and span.source == root.span.source)
    pieces = {piece["name"].strip() for side in roster["sides"] for piece in side["pieces"]}
    match next((_keys_at(root, span.start) for span in places), []):
        case ["sides", _, piece, *rest] if piece in pieces:
            return RosterFault(piece, next(iter(rest), ""), text)
        case ["sides", side, *rest]:
            return RosterFault(side, next(iter(rest), ""), text)
        case ["battle", field, *_]:
            return RosterFault("", field, text)
    return RosterFault("", "", it.title)


def _unreadable(roster: Roster) -> Iterator[RosterFault]:
    everyone = [it for side in roster["sides"] for it in (side, *side["pieces"])]
    names = [fold(it["name"].strip()) for it in everyone]
    for at, it in enumerate(everyone):
        if names[at] in names[:at]:
            yield RosterFault(it["name"], "", "another side or piece has this name")
    for owner, fields in [("", roster["battle"]), *((it["name"], it["fields"]) for it in everyone)]:
        for field, typed in fields.items():
            try:
                _values(owner, {field: typed})
            except PennonError as error:
                yield RosterFault(owner, field, error.diagnostics[0].title)


def roster_faults(roster: Roster) -> list[RosterFault]:
    """What keeps it from being a battle to play. It raises if the rules themselves are at fault."""
    if faults := [*_unreadable(roster)]:
        return faults
    sides = roster["sides"]
    bare = (it for it in sides if not (it["pieces"] or it["name"] in roster["carry"]))
    empty = [RosterFault(it["name"], "", "it needs a piece") for it in bare]
    if len(empty) == len(sides):
        return empty or [RosterFault("", "", "it needs a side")]
    scenario, program = _scenario(roster, "the roster")
    try:
        session = _open(scenario, program)
    except PennonError as error:
        return [*(_fault(it, roster, scenario.root) for it in error.diagnostics), *empty]
    if session.outcome and not empty:
        return [RosterFault("", "", "the battle would be over before it began")]
    return empty


def _spec(field: Field) -> FieldSpec:
    """There is no battle yet, so only words can be listed."""
    type_ = field.declared
    words = type_.words if isinstance(type_, types.Words) else ()
    labels = ("yes", "no") if type_ == types.TRUTH else words
    return field_spec(field, "one" if labels else "text", types.written(type_), labels)


def _troops(deployment: Deployment, name: Scalar, lines: Yaml) -> TroopTemplate:
    """Fields that name other pieces are left out, since those are not coming too."""
    pairs = deployment.flattened(lines, f"`{name.text}`")
    kind, fields = deployment.kind_of(name, pairs), {}
    for key, value in pairs.values():
        if key.text in EXTRAS and key.text not in kind.fields:
            fields[key.text] = yaml_line(value)
        elif not types.holds_pieces((field := deployment.field(kind, key)).declared):
            fields[field.name] = _typed(deployment.field_value(value, field))
    return TroopTemplate(name=name.text, kind=kind.name, fields=fields, without=[])


def _typed(value: object) -> str:
    is_plain = not isinstance(value, str) or value.startswith(_STRUCTURED)
    return yaml_line(value) if is_plain else str(value)


def _listed(scenario: Scenario) -> Iterator[tuple[Scalar, Yaml]]:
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
