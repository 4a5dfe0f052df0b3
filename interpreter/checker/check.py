"""Checks a stack of rule files as a whole, and reports every mistake in one run."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import cache, lru_cache, partial
from itertools import product

from ...grammar import nodes
from ...grammar.diagnostics import Code, PennonError, a, problem
from ...grammar.matching import find
from ...grammar.parser import example_body
from ..program.declarations import Kind, Local, Moment, Program, Routine, Sort, Trigger
from ..program.legacy import Op
from ..program.types import BROKEN, NOTHING, TRUTH, PieceOf, Type, Words, fits, list_depth
from ..sources.layers import Stack
from ..sources.overlay import Overlay, Part
from ..sources.report import Report
from .effects import Effects, check_calls
from .facts import facts_from
from .kinds import KindChecker, Member, check_name, register
from .removals import with_removals
from .scope import Context
from .statements import Statements
from .table_checker import TableChecker, Vocabulary
from .warn_lines import as_requirement, kinds_warned

Usual = Callable[[], Routine | None]


def _rule(part: Part) -> nodes.Rule:
    assert isinstance(part.declaration, nodes.Rule)
    return part.declaration


def _returning(value: nodes.Node) -> nodes.Block:
    return (nodes.Simple(value.span, "return", value),)


def _copies(parameters: list[Local]) -> list[Local]:
    return [replace(parameter, reassigned=False) for parameter in parameters]


class _Checker:
    def __init__(self, stack: Stack) -> None:
        start = stack[0].file.header.span
        self.report = Report(stack)
        self.overlay = Overlay(stack, self.report)
        built_in = Kind("piece", start, abstract=True), Kind("battle", start), Kind("side", start)
        self.program = Program(stack, *built_in)
        self.kinds = KindChecker(self.program, self.overlay, self.report)
        self.context = Context(self.program, self.report, self.kinds)
        self.routines = self.program.routines

    def check(self) -> Program:
        program, overlay = self.program, self.overlay
        program.parts = [part for family in overlay.families.values() for part in family.values()]
        self.kinds.check()
        program.defines = {part.name: self._callable(part) for part in overlay.of_sort("define")}
        program.procedures = {p.name: self._callable(p) for p in overlay.of_sort("action", "step")}
        self._tables()
        self._fields()
        for part in overlay.of_sort("constraint"):
            for action in self._targets(part, program.actions, "action"):
                action.constraints.append(self._bound(part, action.parameters, action))
        for part in overlay.of_sort("trigger"):
            self._trigger(part)
        program.outcome = next(map(self._callable, overlay.of_sort("outcome")), None)
        program.tactic = next(map(self._callable, overlay.of_sort("tactic")), None)
        while self.context.pending:
            self.context.result_of(next(iter(self.context.pending)))
        for action in program.actions.values():
            self._own_requirements(action)
        if check_calls(self.routines, self.report):
            effects = Effects()
            effects.check(self.routines, self.report)
            effects.check_defaults(program, self.report)
        if self.report.errors:
            raise PennonError(*with_removals(self.report.in_file_order(), program.stack))
        program.warnings = self.report.in_file_order()
        return program

    def _tables(self) -> None:
        program = self.program
        vocabulary = Vocabulary(program)
        for part in self.overlay.of_sort("table"):
            program.tables[part.name] = TableChecker(part, vocabulary, self.report).check()
        for table in program.tables.values():
            for type_ in (*table.key_types, *table.result_types):
                if isinstance(type_, Words) and not set(type_.words) <= program.words.keys():
                    register(program, type_)

    def _later(
        self,
        routine: Routine,
        build: Callable[[Statements], tuple[Op, ...]],
        usual: Usual = lambda: None,
        wanted: Type | None = None,
    ) -> Routine:
        def job() -> None:
            scope = Statements(self.context, routine)
            scope.usual, scope.wanted = cache(usual), wanted
            scope.check(lambda: build(scope))

        self.context.pending[routine] = job
        self.routines.append(routine)
        return routine

    def _formula(self, routine: Routine, value: nodes.Node, wanted: Type) -> Routine:
        return self._later(
            routine, lambda scope: scope.statements(_returning(value)), wanted=wanted
        )

    # Kinds

    def _fields(self) -> None:
        for kind, members in self.kinds.members.items():
            for member in members.values():
                if member.field.owner is kind:
                    self._member(member)
        for kind, syntax in self.kinds.requires:
            routine = Routine(Sort.REQUIRE, kind.name, syntax.span, parameters=self._self(kind))
            self._later(routine, partial(Statements.statements, block=(syntax,)))
            for heir in kind.family:
                heir.requires.append(routine)
        for kind, warn in self.kinds.warns:
            if heirs := kinds_warned(warn, kind, self.program.stack):
                routine = Routine(Sort.WARNING, kind.name, warn.span, parameters=self._self(kind))
                self._later(routine, partial(Statements.statements, block=(as_requirement(warn),)))
                for heir in heirs:
                    heir.warnings.append(routine)

    def _self(self, kind: Kind) -> list[Local]:
        return [Local("self", PieceOf(kind), kind.span)]

    def _member(self, member: Member) -> Routine | None:
        field, syntax = member.field, member.syntax
        if syntax and not field.routine:
            sort = Sort.DERIVED if field.derived else Sort.DEFAULT
            routine = Routine(
                sort, field.name, field.span, field.description, self._self(field.owner)
            )
            if body := syntax.formula:
                older = member.usual
                field.routine = self._later(
                    routine,
                    lambda s: s.statements(body),
                    lambda: self._member(older) if older else None,
                )
            elif syntax.default:
                field.routine = self._formula(routine, syntax.default, field.declared)
        return field.routine

    # Rules with a body

    def _parameters(self, rule: nodes.Rule) -> list[Local]:
        parameters: list[Local] = []
        for syntax in rule.parameters:
            name = syntax.name
            local = Local(name.text, self.kinds.resolve(syntax.type), name.span)
            check_name(name, self.report)
            if any(earlier.name == name.text for earlier in parameters):
                title = f"there are two parameters called `{name.text}`"
                self.report.error(title, name.span, "rename one")
            if rule.sort == "action" and list_depth(local.type) > 1:
                self.report.error(
                    "a list of lists cannot be typed at the prompt", syntax.span, "use a step"
                )
            if syntax.default:
                routine = Routine(
                    Sort.DEFAULT, name.text, name.span, parameters=_copies(parameters)
                )
                local.default = self._formula(routine, syntax.default, local.type)
            elif parameters and parameters[-1].default:
                hint = f"move `{name.text}` earlier, or give it a default"
                self.report.error("parameters with a default come last", name.span, hint)
            parameters.append(local)
        return parameters

    def _new_routine(self, part: Part, parameters: list[Local]) -> Routine:
        described = part
        while described.usual and not described.declaration.description:
            described = described.usual
        rule = _rule(part)
        return Routine(
            Sort(rule.sort),
            part.name,
            rule.name.span,
            described.declaration.description,
            parameters,
        )

    def _callable(self, part: Part) -> Routine:
        rule = _rule(part)
        routine = self._new_routine(part, self._parameters(rule))
        return self._later(
            routine,
            lambda s: s.statements(rule.body),
            lambda: self._callable(part.usual) if part.usual else None,
        )

    def _own_requirements(self, action: Routine) -> None:
        """The `require` lines that open an action are a constraint, so that `can` sees them."""
        count = next(
            (n for n, op in enumerate(action.body) if op.code != "require"), len(action.body)
        )
        if count:
            constraint = Routine(
                Sort.CONSTRAINT,
                action.name,
                action.span,
                "",
                action.parameters,
                action.body[:count],
            )
            action.body = action.body[count:]
            action.constraints.append(constraint)
            self.routines.append(constraint)

    def _targets(self, part: Part, among: dict[str, Routine], what: str) -> list[Routine]:
        targets = []
        for name in _rule(part).on:
            if target := find(among, name.text):
                targets.append(target)
            elif find(self.program.procedures, name.text):
                title = f"`{name.text}` is a step, and only actions have constraints"
                self.report.error(title, name.span, "put the `require` lines in the step itself")
            elif name.text not in self.overlay.removed:
                self.report.unknown(f"there is no {what} `{name.text}`", name, among)
        return list(dict.fromkeys(targets))

    def _bound(
        self,
        part: Part,
        parameters: list[Local],
        target: Routine | None = None,
        as_usual: bool = False,
    ) -> Routine:
        """A constraint or trigger, checked against the parameters that it will be given."""
        rule = _rule(part)

        def build(scope: Statements) -> tuple[Op, ...]:
            others = (self.program.procedures.get(name.text) for name in rule.on)
            scope.attached_to = target
            scope.rival_parameters = {p.name for it in others if it for p in it.parameters}
            if rule.condition and rule.moment == "when" and not as_usual:
                scope.facts.update(facts_from(scope.test(rule.condition), True))
            elif rule.condition and rule.moment != "when":
                hook = scope.do_If(nodes.If(rule.span, ((rule.condition, rule.body),), ()))
                hook.__dict__["guards"] = True
                return (hook,)
            return scope.statements(rule.body)

        def usual() -> Routine | None:
            if part.usual is None:
                return None
            own = self._parameters(_rule(part.usual))
            return self._bound(part.usual, own or parameters, target, as_usual=True)

        return self._later(self._new_routine(part, _copies(parameters)), build, usual)

    def _check_repeated(self, own: list[Local], targets: list[Routine], rule: nodes.Rule) -> None:
        """A before or after trigger may repeat its targets' parameters, but not bring any."""
        for local, target in product(own, targets):
            theirs = {it.name: it.type for it in target.parameters}
            if rule.once:
                title = f"`once {rule.moment}` runs once a battle, and not once a piece"
                self.report.error(title, local.span, "use `once when`, or leave out the brackets")
            elif local.name not in theirs or not fits(theirs[local.name], local.type):
                title = f"{a(rule.moment)} trigger has no parameters of its own"
                self.report.error(title, local.span, f"it sees those of `{target.name}`")

    def _trigger(self, part: Part) -> None:
        rule, program = _rule(part), self.program
        parameters, kind = self._parameters(rule), program.battle
        targets = self._targets(part, program.procedures, "action or step")
        if rule.on:
            self._check_repeated(parameters, targets, rule)
        elif len(parameters) == 1 and isinstance(parameters[0].type, PieceOf):
            kind = parameters[0].type.kind
        elif parameters and parameters[0].type != BROKEN:
            self.report.error(
                "a trigger watches one piece at a time", parameters[-1].span, "as in `(u: unit)`"
            )
        routines = [self._bound(part, target.parameters, target) for target in targets]
        for target, routine in zip(targets, routines, strict=True):
            (target.before if rule.moment == "before" else target.after).append(routine)
        if not rule.on:
            routines.append(self._bound(part, parameters))
        if routines:
            routine = routines[0]
            trigger = Trigger(
                part.name,
                routine.span,
                routine.description,
                Moment(rule.moment),
                rule.once,
                kind,
                routine,
                on=targets,
            )
            if rule.moment == "when" and rule.condition:
                watch = Routine(
                    Sort.CONDITION, part.name, routine.span, parameters=_copies(parameters)
                )
                trigger.condition = self._formula(watch, rule.condition, TRUTH)
            program.triggers.append(trigger)


@lru_cache(maxsize=16)
def check(stack: Stack) -> Program:
    try:
        return _Checker(stack).check()
    except RecursionError:
        title = (
            "these rules are past the limit on nesting: long formulas call each other too deeply"
        )
        raise problem(Code.WRONG_TYPE, title, stack[-1].file.header.span) from None


def _scope_after_checking(program: Program, routine: Routine) -> Statements:
    report = Report(program.stack)
    kinds = KindChecker(program, Overlay((), report), report)
    return Statements(Context(program, report, kinds), routine)


def _finished(scope: Statements, body: nodes.Block) -> Routine:
    report = scope.report
    scope.check(lambda: scope.statements(body))
    if report.errors:
        raise PennonError(*report.errors)
    return scope.routine


def check_example(program: Program, part: Part) -> Routine:
    """Examples are checked apart, since a house rule may make nonsense of its game's."""
    rule = _rule(part)
    routine = Routine(Sort.EXAMPLE, rule.name.text, rule.name.span, result=NOTHING)
    return _finished(_scope_after_checking(program, routine), example_body(rule))


def check_formula(
    program: Program,
    value: nodes.Node,
    piece_named: Callable[[str, bool], tuple[str, Kind] | None],
    piece_names: list[str],
) -> Routine:
    """A formula typed at the prompt, where the pieces on the table are in scope by name."""
    scope = _scope_after_checking(program, Routine(Sort.FORMULA, "roll", value.span))
    scope.piece_named, scope.piece_names = piece_named, piece_names
    return _finished(scope, _returning(value))
