"""The rules in force and the commands on offer, as data: the answers to `rules` and `help`."""

from collections.abc import Iterator
from typing import NamedTuple

from ...battle.commands.arguments import usage
from ...battle.commands.registry import (
    CLAUSES,
    COMMANDS,
    GROUPS,
    OF_SEQUENCE,
    BuiltIn,
    command_name,
    verbs_matching,
)
from ...compiler.program import tree
from ...compiler.program.declarations import Kind, Local, Program, RecordType, Routine
from ...compiler.program.types import describe
from ...compiler.program.walking import walk
from pennon.grammar import nodes
from pennon.grammar.command import Item
from pennon.grammar.diagnostics import Code, problem, suggest
from pennon.grammar.matching import matching, pick
from pennon.grammar.source import Span
from pennon.grammar.text import fold


class RuleFileInForce(NamedTuple):
    title: str
    file: str


class RulesAnswer(NamedTuple):
    """`parts` lists the names of each sort of part."""

    files: list[RuleFileInForce]
    parts: dict[str, list[str]]


class Excerpt(NamedTuple):
    place: str
    text: str


class RuleTextAnswer(NamedTuple):
    excerpts: list[Excerpt]


class CommandHelp(NamedTuple):
    """Only one of the game's actions has `parameters` and `constraints`, each with its meaning."""

    usage: str
    description: str
    parameters: dict[str, str]
    constraints: list[tuple[str, str]]


class HelpAnswer(NamedTuple):
    groups: dict[str, list[CommandHelp]]


def first_sentence(description: str) -> str:
    return description.partition(". ")[0].rstrip(".")


def rules_in_force(program: Program) -> RulesAnswer:
    parts: dict[str, list[str]] = {}
    for part in program.parts:
        if part.sort == "sequence" and program.sequence:
            parts["phase"] = [*program.sequence.names]
        elif part.sort not in ("example", part.name) and part.name not in parts.get(part.sort, ()):
            parts.setdefault(str(part.sort), []).append(part.name)
    return RulesAnswer([RuleFileInForce(it.title, it.source.name) for it in program.stack], parts)


def _field_spans(program: Program) -> Iterator[tuple[str, Span]]:
    owners: list[Kind | RecordType] = [*program.kinds_with_fields, *program.records.values()]
    in_force = {field.span for it in owners for field in it.fields.values()}
    for part in program.parts:
        for declaration in (part.declaration, *part.extensions):
            for member in (
                declaration.members if isinstance(declaration, nodes.Kind | nodes.Record) else ()
            ):
                if isinstance(member, nodes.MoreWords) or (
                    isinstance(member, nodes.Field) and member.name.span in in_force
                ):
                    yield member.name.text, member.span


def rule_text(program: Program, name: str) -> RuleTextAnswer:
    parts = (part for part in program.parts if part.sort != "example")
    named = [*((part.name, span) for part in parts for span in part.spans), *_field_spans(program)]
    if sequence := program.sequence:
        named += [(it.name, it.span) for it in sequence.phases]
        named += [("prefer", it.span) for it in sequence.preferences]
    names = list(dict.fromkeys(name for name, _ in named))
    if not (found := {fold(it) for it in matching(name, names)}):
        hint = suggest(name, names, "`rules` lists them")
        raise problem(Code.UNKNOWN_NAME, f"no rule is called `{name}`", hint=hint)
    spans = (span for it, span in named if fold(it) in found)
    return RuleTextAnswer(
        [Excerpt(it.place, (" " * (it.column - 1) + it.text).expandtabs(4)) for it in spans]
    )


def _meaning(parameter: Local) -> str:
    default = f"; {parameter.default.body[0].span.text} if left out" if parameter.default else ""
    among = f" in {parameter.choices.body[0].span.one_line}" if parameter.choices else ""
    return describe(parameter.type) + among + default


def _demand(constraint: Routine) -> str:
    lines = (node for node in walk(*constraint.body) if isinstance(node, tree.Require))
    return constraint.description or "; ".join(line.test.span.one_line for line in lines)


def _action_help(action: Routine) -> CommandHelp:
    parameters = {it.name.upper(): _meaning(it) for it in action.parameters}
    constraints = [
        ("requires" if it.name == action.name else it.name, _demand(it))
        for it in action.constraints
        if not it.holds_to_choices
    ]
    return CommandHelp(usage(action), action.description, parameters, constraints)


def _built_in_help(command: BuiltIn, name: str) -> CommandHelp:
    return CommandHelp(f"{name} {command.arguments}".rstrip(), command.description, {}, [])


def help_on(program: Program, topic: Item) -> CommandHelp:
    actions, typed = {} if topic.text.startswith("/") else program.actions, topic.text.lstrip("/")
    found = verbs_matching(typed, actions, COMMANDS, exactly=False)
    if topic.says(*CLAUSES) and not matching(typed, actions, exactly=True):
        return CommandHelp(*CLAUSES[typed.lower()], {}, [])
    name = pick(typed, found or dict.fromkeys([*actions, *COMMANDS]), "command", topic.span)
    return _action_help(actions[name]) if name in actions else _built_in_help(COMMANDS[name], name)


def commands_in(program: Program) -> list[BuiltIn]:
    """Those that have a use in this game."""
    idle = [*(() if program.sequence else OF_SEQUENCE), *(() if program.board else ["map"])]
    return [it for it in COMMANDS.values() if it.name not in idle]


def help_on_all(program: Program) -> HelpAnswer:
    groups: dict[str, list[CommandHelp]] = {"Actions": []}
    for action in program.actions.values():
        heading = "The referee's actions" if action.referee else "Actions"
        groups.setdefault(heading, []).append(_action_help(action))
    for heading, commands in GROUPS.items():
        for command in (it for it in commands_in(program) if it in commands):
            name = command_name(command.name, program)
            groups.setdefault(heading, []).append(_built_in_help(command, name))
    return HelpAnswer(groups)
