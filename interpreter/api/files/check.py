"""Checks a file of any sort. It is called sound only if all of it was read and used."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from pathlib import Path
from typing import assert_never

from ...battle.importing.readers import load_reader
from ...battle.scenarios.deploy import Deployment
from ...battle.scenarios.scenario import Scenario, is_troop_file, own_rules, read_scenario
from ...battle.session.examples import ExampleResult, run_examples
from ...battle.session.session import Session
from ...battle.transcripts.carrying import load_scenario
from ...battle.transcripts.replay import Replayer
from ...compiler.checker.check import check
from ...compiler.program import tree
from ...compiler.program.declarations import Program
from ...compiler.program.walking import walk
from ...compiler.sources import library
from ...compiler.sources.layers import Stack, stacked, with_rules
from ...host.disk import DISK
from ...values.boards import Board
from ...values.fault import Fault
from ..play.recording import open_transcript
from pennon.grammar.diagnostics import Code, Diagnostic, PennonError, problem, suggest
from pennon.grammar.matching import matching
from pennon.grammar.text import shell_line


class FileSort(StrEnum):
    """Each value is what `library` calls that sort."""

    RULES = "rule file"
    SCENARIO = "scenario"
    TROOPS = "troop file"
    BATTLE = "battle"
    READER = "reader"


@dataclass
class Findings:
    """`count` is of a scenario's pieces, a troop file's troops, a battle's commands, or the
    labels that a reader knows.

    `with_rules` is False for troops that no game was given for, whose fields are not checked.
    """

    name: str
    sort: FileSort = FileSort.RULES
    diagnostics: list[Diagnostic] = field(default_factory=list)
    count: int = 0
    with_rules: bool = True
    examples_passed: int = 0
    examples_changed: list[ExampleResult] = field(default_factory=list)

    @property
    def errors(self) -> list[Diagnostic]:
        return [diagnostic for diagnostic in self.diagnostics if not diagnostic.warning]


def check_file(reference: str, rules: Sequence[str] = ()) -> Findings:
    findings = Findings(DISK.shown(Path(reference)))
    try:
        findings.sort, path = _identify(reference)
        findings.name = library.name_of(DISK, path)
        match findings.sort:
            case FileSort.RULES:
                _check_rules(findings, check(_stack_around(path, rules)))
            case FileSort.SCENARIO:
                _check_scenario(findings, path, rules)
            case FileSort.TROOPS:
                _check_troops(findings, path, rules)
            case FileSort.BATTLE:
                _check_battle(findings, path, rules)
            case FileSort.READER:
                findings.count = len(load_reader(DISK, path).labels)
            case _:
                assert_never(findings.sort)
    except PennonError as error:
        findings.diagnostics += error.diagnostics
    return findings


def _identify(reference: str) -> tuple[FileSort, Path]:
    """By its ending, or by what there is of that name. Anything else must be rules."""
    by_ending = (it for it in FileSort if reference.lower().endswith(library.SUFFIXES[it]))
    named = next(by_ending, None) or library.sort_named(DISK, reference, *FileSort)
    sort = FileSort(named or FileSort.RULES)
    path = library.own_file(DISK, reference, sort)
    if path and library.sort_of(DISK, path) == FileSort.READER:
        return FileSort.READER, path
    path = library.locate(DISK, reference, sort)
    is_troops = sort is FileSort.SCENARIO and is_troop_file(DISK, path)
    return FileSort.TROOPS if is_troops else sort, path


def _alone(reference: str | Path) -> Stack:
    """A rule file with only what it extends."""
    return stacked(DISK, (), library.locate(DISK, str(reference), "rule file"))


def _stack_around(path: Path, rules: Sequence[str]) -> Stack:
    """The file and `rules`, with all of them in force: a whole game among those goes first."""
    own = _alone(path)
    layer = own[-1]
    if not (layer.file.declarations or layer.file.errors or layer.file.header.extends):
        hint = "`pennon new house-rule` and `pennon new game` make files to start from"
        raise problem(Code.MISSING, f"there are no rules in `{layer.source.name}`", hint=hint)
    games = [name for name in rules if not _alone(name)[-1].is_house_rule]
    stack = with_rules(DISK, (), [*games, path, *(name for name in rules if name not in games)])
    if stack[0].displaced:
        if errors := [error for it in own for error in it.file.errors]:
            raise PennonError(*errors)
        title = f"`{stack[0].source.name}` and `{stack[0].displaced[0]}` are each a whole game"
        hint = "check each without --rules; a house rule needs a heading that `extends` its game"
        raise problem(Code.CONFLICT, title, hint=hint)
    return stack


def _check_rules(findings: Findings, program: Program) -> None:
    findings.diagnostics += program.warnings
    for result in run_examples(program, DISK):
        if result.verdict == "passed":
            findings.examples_passed += 1
        elif result.verdict == "changed":
            findings.examples_changed.append(result)
        else:
            findings.diagnostics += [
                replace(it, title=f'example "{result.title}": {it.title}')
                for it in result.diagnostics
            ]


def _check_scenario(findings: Findings, path: Path, rules: Sequence[str]) -> None:
    scenario, stack = load_scenario(DISK, path, rules)
    findings.diagnostics += [*scenario.warnings, *_unchecked_game(scenario, path, stack)]
    session = Session(scenario, stack, 0)
    machine = session.machine
    findings.count = len(machine.pieces)
    findings.diagnostics += [
        Diagnostic(Code.SURPRISING, note, warning=True) for note in session.opening.notes
    ]
    findings.diagnostics += _missing_sides(machine.program, [side.name for side in machine.sides])
    if board := machine.battle.board:
        findings.diagnostics += _missing_places(machine.program, board.geometry)
    _check_rules(findings, machine.program)


def _unchecked_game(scenario: Scenario, path: Path, in_force: Stack) -> Iterator[Diagnostic]:
    """`--rules` may replace a game of the user's own, which then must not seem to have passed."""
    for game in own_rules(DISK, scenario, path.parent)[:1]:
        if not game.ships and game.path != in_force[0].path:
            title = f"`{game.source.name}` is not checked, because --rules replaces it"
            yield Diagnostic(Code.NO_EFFECT, title, warning=True)


def _quoted_sides(program: Program) -> Iterator[tree.Constant]:
    """Text that the rules use as the name of a side."""
    side_name = program.side.fields["name"]
    for node in (node for routine in program.routines for node in walk(*routine.body)):
        match node:
            case tree.SideNamed(name=tree.Constant() as name):
                yield name
            case tree.Compare(relation=tree.Relation.EQUAL | tree.Relation.UNEQUAL):
                both = node.left, node.right
                if any(isinstance(it, tree.ReadField) and it.field is side_name for it in both):
                    yield from (it for it in both if isinstance(it, tree.Constant))


def _missing_sides(program: Program, sides: list[str]) -> Iterator[Diagnostic]:
    """Rules that name a side in quotes fail, or never apply, where there is no such side."""
    for span, name in {it.span: str(it.value) for it in _quoted_sides(program)}.items():
        if not matching(name, sides, exactly=True):
            title = f"this scenario has no side `{name}`"
            yield Diagnostic(Code.UNKNOWN_NAME, title, span, suggest(name, sides), warning=True)


def _missing_places(program: Program, board: Board) -> Iterator[Diagnostic]:
    for node in walk(*(line for routine in program.routines for line in routine.body)):
        if isinstance(node, tree.PlaceNamed) and isinstance(node.name, tree.Constant):
            try:
                board.number_of(str(node.name.value))
            except Fault as fault:
                yield Diagnostic(
                    Code.UNKNOWN_NAME, fault.title, node.span, fault.hint, warning=True
                )


def _check_troops(findings: Findings, path: Path, rules: Sequence[str]) -> None:
    troop_file = read_scenario(DISK, path)
    findings.count = len(troop_file.own_troops)
    findings.with_rules = bool(rules or troop_file.root.get("rules"))
    if findings.with_rules:
        troop_file, stack = load_scenario(DISK, path, rules)
        program = check(stack)
        findings.diagnostics += [*troop_file.warnings, *program.warnings]
        Deployment(troop_file, program).check_troops()


def _check_battle(findings: Findings, path: Path, rules: Sequence[str]) -> None:
    if rules:
        options = (word for name in rules for word in ("--rules", name))
        hint = f"`{shell_line('pennon', 'replay', findings.name, *options)}` tries other rules"
        raise problem(Code.USAGE, "a battle is checked by the rules that it holds", hint=hint)
    transcript = open_transcript(path)
    if transcript.torn:
        findings.diagnostics.append(transcript.torn)
    replayer = Replayer(transcript)
    replayer.finish()
    findings.count = replayer.commands
