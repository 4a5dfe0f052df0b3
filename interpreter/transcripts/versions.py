"""The oldest format that can hold an entry, so that every Pennon that can play it will."""

from __future__ import annotations

from ...grammar import nodes
from ..battle.results import Done
from ..battle.session import Session
from ..commands import types
from ..program.declarations import Program
from ..program.types import is_number
from ..runtime.snapshot import Entry
from ..scenarios.deploy import deploy
from ..scenarios.yaml_nodes import Mapping
from ..values.dice import Dice

FIRST, LATEST = 1, 2

_FIRST_SORTS = (
    "kind", "words", "table", "define", "action", "step", "constraint", "trigger", "outcome",
    "tactic", "example",
)  # fmt: skip
_LATER_NODES = (
    nodes.Has, nodes.Give, nodes.Take, nodes.AskWhether, nodes.AskWhich, nodes.Reroll, nodes.Warn
)  # fmt: skip
_LATER_BUILT_INS = ("times", "average", "following")


def _is_index(node: nodes.Node) -> bool:
    return isinstance(node, nodes.Operation) and node.operator is nodes.Operator.INDEX


def _is_later(node: nodes.Node, program: Program) -> bool:
    match node:
        case nodes.Rule() if node.sort in _FIRST_SORTS:
            routine = (program.defines | program.procedures).get(node.name.text)
            is_shorter = routine and len(node.parameters) < len(routine.parameters)
            inherits = is_shorter and node.verb is nodes.Verb.REPLACE
            only_a_half = node.sort == "constraint" and not (node.on and node.body)
            marked = node.ahead_of or node.referee or node.replaces_original
            return bool(marked or inherits or only_a_half)
        case nodes.Declaration():
            return node.sort not in _FIRST_SORTS
        case nodes.Roll():
            return bool(node.scoring or (node.keep and node.keep.drops) or "\n" in node.span.text)
        case nodes.Attribute(name=nodes.Name(text="natural")):
            return not any("natural" in kind.fields for kind in program.all_kinds)
        case nodes.Key():
            return bool(node.over or node.under or node.options)
        case nodes.Parameter():
            return node.choices is not None
        case nodes.Scripted():
            return bool(node.answers)
        case nodes.Assign():
            return _is_index(node.target)
        case nodes.Call():
            return node.name.text.lower() in _LATER_BUILT_INS and not any(
                node.name.text in own
                for own in (program.defines, program.tables, program.procedures)
            )
    return isinstance(node, _LATER_NODES)


def _has_later_rules(program: Program) -> bool:
    declarations = (it for layer in program.stack for it in layer.file.declarations)
    return any("/" in layer.name for layer in program.stack) or any(
        _is_later(node, program) for it in declarations for node in it.walk()
    )


def _is_later_entry(entry: Entry, program: Program) -> bool:
    fields = next(kind for kind in program.all_kinds if kind.name == entry.kind).fields
    rolled = (name for name, value in entry.values.items() if isinstance(value, Dice))
    return bool(entry.notes or entry.gifts) or any(is_number(fields[it].type) for it in rolled)


def _has_formula(value: types.Argument) -> bool:
    return any(map(_has_formula, value)) if types.is_list(value) else type(value) is types.Formula


def _is_later_command(command: types.Command | None) -> bool:
    if isinstance(command, types.Play) and (
        command.one_offs
        or command.answers
        or any(isinstance(it.value, tuple) and len(it.value) == 1 for it in command.calls)
    ):
        return True
    match command:
        case types.Act():
            return _has_formula(command.arguments)
        case types.SetField():
            changes_by = command.assigner is not types.Assigner.BECOMES
            return changes_by or bool(command.path) or _has_formula(command.value)
        case types.AddPiece():
            rolled = (types.ToRoll, types.Formula)
            rolls = any(type(value) in rolled or value == () for _, value in command.values)
            return rolls or bool(command.notes or command.gifts)
        case types.Amend():
            return _is_later_command(command.correction)
    first = types.RemovePieces | types.Note | types.RuleChange | types.Undo | types.Redo
    return not isinstance(command, first)


def version_for_opening(session: Session) -> int:
    program, scenario = session.opening.machine.program, session.scenario
    fields = {name for kind in program.all_kinds for name in kind.fields}
    troops = (it.pairs for _, it in scenario.own_troops.values() if isinstance(it, Mapping))
    is_later = (
        _has_later_rules(program)
        or any(it.name.lower().endswith(".csv") for it in scenario.includes)
        or any(pairs.keys() & {"notes", "conditions"} - fields for pairs in troops)
        or any(_is_later_entry(it, program) for it in deploy(scenario, program).entries)
    )
    return LATEST if is_later else FIRST


def version_for(done: Done) -> int:
    is_later = _is_later_command(done.command) or (done.program and _has_later_rules(done.program))
    return LATEST if is_later else FIRST
