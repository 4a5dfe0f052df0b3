"""The parts of a game, and of a house rule that changes some of them."""

from collections import defaultdict

from conformance.generator import boards
from conformance.generator.conditions import clocks, condition, give
from conformance.generator.expressions import (
    arguments,
    expression,
    message,
    number,
    selection,
    truth,
    unusual,
)
from conformance.generator.records import defines_in_full, in_full, record
from conformance.generator.scope import (
    CONDITIONS,
    MOODS,
    Field,
    Routine,
    Term,
    Type,
    block,
)
from conformance.generator.sequence import preferences, sequence
from conformance.generator.statements import (
    VALUES,
    call_action,
    first_that_can,
    nested,
    requirement,
    statements,
)
from conformance.generator.tables import SUCCESSES, table

KINDS = {
    Type.BATTLE: "kind battle",
    Type.SIDE: "kind side",
    Type.UNIT: "main kind unit",
    Type.HERO: "kind hero is unit",
}
STORED = (*VALUES, Type.NUMBERS, Type.GEAR, Type.KIT)
CHOICES = {Type.GEAR: "{}.kit", Type.WHOLE: "0..4", Type.MOOD: "[{}.nerve, calm, wary]"}
OWNERS = (Type.UNIT, Type.UNIT, Type.UNIT, Type.HERO, Type.SIDE, Type.BATTLE)


class Rules:
    """Declares a game part by part. `scope` holds all that has been declared so far."""

    def __init__(self, scope):
        self.scope = scope
        self.members = {kind: [] for kind in KINDS}
        self.stored = []
        self.follows_turns = False  # Whether the computer plays by the sequence.
        self.parts = [[f"words mood: {', '.join(scope.shuffled(MOODS))}"], SUCCESSES]
        self.parts.append([f"words harm: none, {', '.join(CONDITIONS)}"])
        self.changes = []  # The parts of the house rule.
        self.triggers = defaultdict(list)  # Those that no house rule removes, by their moments.
        self._declare_all()

    def game_text(self):
        kinds = [block(KINDS[kind], lines) for kind, lines in self.members.items()]
        return _text([['ruleset "Game"'], *kinds, *self.parts])

    def house_rule_text(self):
        return _text([block('ruleset "House rule"', ['extends "game.rules"']), *self.changes])

    def _declare_all(self):
        self._records()
        self._standard_fields()
        for declare, fewest, most in (
            (self._table, 2, 4),
            (self._stored_field, 3, 6),
            (self._formula, 3, 7),
            (self._conditions, 1, 1),
            (self._warning, 0, 1),
            (self._step, 0, 2),
            (self._action, 2, 3),
            (self._when_trigger, 0, 3),
            (self._start_trigger, 0, 2),
        ):
            for _ in range(self.scope.between(fewest, most)):
                declare()
        self._outcome()
        self.parts.append(block("action next_round", ["battle.round += 1"]))
        self._sequence() if self.scope.has_sequence else self._tactic()
        self._summary()
        self._caller_of_all()

    def _learn(self, **more):
        self.scope = self.scope.but(**{k: (*getattr(self.scope, k), *v) for k, v in more.items()})

    def _changed(self):
        return self.scope.chance(0.2)

    def _declare(self, part, change):
        self.parts.append(part)
        if self._changed():
            self.changes.append(change)

    # Records, kinds, conditions and tables

    def _records(self):
        for owner in (Type.RUNE, Type.GEAR):
            lines, fields, change = record(self.scope, owner)
            self._declare(lines, change)
            self._learn(fields=fields)

    def _conditions(self):
        self.parts.append(clocks(self.scope))
        for name in CONDITIONS:
            self._declare(*condition(self.scope, name))

    def _store(self, field, default):
        self.members[field.owner].append(f"{field.name}: {field.type} = {default}")
        self.stored.append(field)
        self._learn(fields=[field])

    def _standard_fields(self):
        self._store(Field(Type.BATTLE, "round", Type.WHOLE, assignable=False), "0")
        self._store(Field(Type.BATTLE, "made", Type.WHOLE, assignable=False), "0")
        self._store(Field(Type.BATTLE, "trace", Type.WHOLE, assignable=False), "0")
        self._store(Field(Type.SIDE, "supplies", Type.NUMBER), "3")
        self._store(Field(Type.UNIT, "hp", Type.NUMBER), self.scope.pick(["9", "12", "7.5"]))
        self._store(Field(Type.UNIT, "nerve", Type.MOOD), "calm")
        self._store(Field(Type.UNIT, "foes", Type.UNITS), "[]")
        self._store(Field(Type.UNIT, "ward", Type.MAYBE_UNIT), "none")
        self._store(Field(Type.HERO, "fame", Type.WHOLE), "1")
        self._store(Field(Type.UNIT, "aim", Type.NUMBER), "2")
        self._store(Field(Type.UNIT, "blow", Type.DICE), "1d4")
        self._store(Field(Type.UNIT, "grit", Type.WHOLE, assignable=False), "1")
        self._store(Field(Type.UNIT, "sting", Type.HARM), self.scope.pick(CONDITIONS))
        self._store(Field(Type.UNIT, "kit", Type.KIT), '[gear(), gear(name: "ash", uses: 3)]')
        if self.scope.board:
            self.parts += boards.declarations(self.scope)
            self._store(Field(Type.UNIT, "at", Type.PLACE), '"b2"')
            self._learn(fields=boards.FIELDS)
        self.members[Type.UNIT] += ["show hp, nerve", "require grit >= 0"]
        if self.scope.risky():
            self.members[Type.UNIT].append('require hp > -3 else "{name} is past saving."')

    def _stored_field(self):
        scope = self.scope
        field = Field(scope.pick(OWNERS), scope.fresh("field"), scope.pick(STORED))
        inner = scope.within(field.owner)
        inner = inner.but(sees_battle=False, may_roll=scope.chance(0.25), depth=1, risk=0)
        self._store(field, expression(inner, field.type))
        replaced = f"replace {field.name}: {field.type} = {expression(inner, field.type)}"
        if field.owner == Type.UNIT and scope.chance(0.2):
            self.members[Type.HERO].append(replaced)
        elif self._changed():
            self.changes.append(block(f"extend kind {field.owner}", [replaced]))

    def _warning(self):
        inner = self.scope.within(Type.UNIT).knowing(Term("self", Type.UNIT))
        self.members[Type.UNIT].append(f"warn if {truth(inner)}: {message(inner)}")

    def _table(self):
        lines, lookups = table(self.scope)
        self.parts.append(lines)
        self._learn(lookups=lookups)

    # Formulas

    def _formula(self):
        self.scope.pick([self._derived_field, self._define])()

    def _derived_field(self):
        scope = self.scope
        result = scope.pick([*STORED, Type.TRUTH, Type.UNITS])
        field = Field(scope.pick(OWNERS), scope.fresh("derived"), result, assignable=False)
        inner = scope.within(field.owner).knowing(Term("self", field.owner))
        self.members[field.owner] += _valued(f"derived {field.name}", inner, result)
        replaced = [f"replace derived {field.name} = {unusual(inner, result)}"]
        if field.owner == Type.UNIT and scope.chance(0.4):
            self.members[Type.HERO] += replaced
        if self._changed():
            self.changes.append(block(f"extend kind {field.owner}", replaced))
        self._learn(fields=[field])

    def _define(self):
        scope = self.scope
        routine, heading = _signature(scope, "define", scope.between(0, 1))
        routine = routine._replace(result=scope.pick(STORED), rolls=scope.chance(0.4))
        inner = scope.knowing(*routine.parameters).but(may_roll=routine.rolls)
        self.parts.append(_valued(heading, inner, routine.result))
        if self._changed():
            self.changes.append([f"replace {heading} = {unusual(inner, routine.result)}"])
        self._learn(defines=[routine])

    # Steps, actions and triggers

    def _acting(self, *variables):
        return self.scope.knowing(*variables).but(may_roll=True, may_change=True, may_stop=True)

    def _procedure(self, routine, heading, opening):
        inner = self._acting(*routine.parameters)
        self.parts.append(block(heading, [*opening, *statements(inner.but(may_refuse=True))[0]]))
        if self._changed():
            lines = inner.shuffled([["usual()"], statements(inner.but(narrows_ward=True), 1)[0]])
            self.changes.append(block(f"replace {heading}", [*lines[0], *lines[1]]))
        for _ in range(inner.pick([0, 0, 0, 0, 1, 1, 2])):
            moment = f"{inner.pick(['before', 'after'])} {routine.name}"
            test = f" if {truth(inner.but(may_roll=False))}" if inner.chance(0.5) else ""
            self._trigger("", moment, test, inner, once=inner.chance(0.3))

    def _step(self):
        routine, heading = _signature(self.scope, "step", 1)
        self._procedure(routine, heading, [])
        self._learn(steps=[routine])

    def _action(self):
        scope = self.scope
        routine, heading = _signature(scope, "action", scope.between(1, 2))
        inner = self._acting(*routine.parameters)
        victim, dice = inner.pieces()[-1].code, expression(inner.but(depth=1), Type.DICE)
        opening = [requirement(inner)] if scope.chance(0.3) else []
        opening += [f"{victim}.hp -= roll {dice}"] if scope.chance(0.7) else [f"say {victim}"]
        opening += boards.manoeuvre(inner, victim) if scope.board else []
        opening += give(inner)[0] if scope.chance(0.6) else []
        opening += [f"if {truth(inner)}: done"] if scope.has_sequence and scope.chance(0.2) else []
        self._procedure(routine, heading, opening)
        for _ in range(scope.between(0, 2)):
            name = scope.fresh("constraint")
            lines = [requirement(inner) for _ in range(scope.between(1, 2))]
            self.parts.append(block(f"constraint {name} on {routine.name}", lines))
            if self._changed():
                self.changes.append([f"remove constraint {name}"])
        self._learn(actions=[routine])

    def _trigger(self, parameter, moment, test, scope, once=False):
        name = scope.fresh("trigger")
        heading = f"trigger {name}{parameter}{' once' if once else ''} {moment}{test}"
        if self.triggers[moment] and scope.chance(0.6):
            heading += f" ahead of {scope.pick(self.triggers[moment])}"
        self.parts.append(nested(heading, scope))
        if not self._changed():
            self.triggers[moment].append(name)
        else:
            again = block(f"replace {heading}", ["usual()", *statements(scope, 1)[0]])
            self.changes.append(scope.pick([again, [f"remove trigger {name}"]]))

    def _subject(self):
        """A trigger's parameter, and the scope of its block."""
        kind = self.scope.pick(OWNERS)
        if kind == Type.BATTLE:
            return "", self._acting()
        return f"(it: {kind})", self._acting(Term("it", kind))

    def _when_trigger(self):
        parameter, scope = self._subject()
        quiet = scope.but(may_roll=False, actions=())
        watched = scope.pick(quiet.terms(Type.NUMBER)).code
        tests = [truth(quiet), f"{watched} > {number(quiet)}", f"floor({watched}) % 2 == 1"]
        tests += [f"it.hp < {scope.between(3, 7)}"] if scope.pieces() else []
        tests += [f"{'it' if parameter else 'battle'} has {scope.pick(CONDITIONS)}"]
        if scope.board and scope.pieces():
            tests += ["length(it.at.pieces) > 1", "it.at.height > 2", "it.at.throng > 0"]
        self._trigger(parameter, "when", f" {scope.pick(tests)}", scope, once=scope.chance(0.4))

    def _start_trigger(self):
        parameter, scope = self._subject()
        self._trigger(parameter, "at start", "", scope.but(risk=0, actions=()))

    # The whole game

    def _outcome(self):
        scope = self.scope.but(actions=())
        score = "-sum([u.hp for u in all unit where u.side == s])"
        lines = [
            "let left = [s for s in all side where s in [u.side for u in all unit where u.hp > 0]]",
            "if length(left) == 1: victory first(left)",
            *block(
                f"if battle.round > {scope.between(2, 4)}",
                [f"if {truth(scope)}: victory first([s for s in all side by {score}])", "draw"],
            ),
        ]
        self.parts.append(block("outcome", lines))
        if self._changed():
            sudden = f"if battle.round > 1 and {truth(scope)}: victory last(all side)"
            self.changes.append(block("replace outcome", ["usual()", sudden]))

    def _sequence(self):
        scope = self.scope
        loose, with_tactic = scope.chance(0.4), scope.chance(0.35)
        self.parts.append(sequence(scope, loose))
        if with_tactic:
            self._tactic(opens_round=loose)
        self.follows_turns = not (loose and with_tactic)
        self.parts += preferences(scope) if self.follows_turns else []

    def _tactic(self, opens_round=True):
        """It counts the rounds in `battle.round`, so that a battle's state says how long it was."""
        scope = self.scope.but(may_roll=True, steps=())
        lines = ["next_round()"] if opens_round else []
        for action in scope.actions:
            lines += self._use_in_tactic(scope, action)
        lines += statements(scope, 2)[0]
        self.parts.append(block("tactic", lines))
        if self._changed():
            self.changes.append(block("replace tactic", ["usual()", *call_action(scope)[0]]))

    def _use_in_tactic(self, scope, action):
        text, inner = "each in all unit", scope.knowing(Term("each", Type.UNIT))
        if scope.chance(0.3):
            step = scope.fresh("choose")
            self.parts.append(block(f"step {step}(each: unit)", first_that_can(inner, action)))
            return [f"for {text}: {step}(each)"]
        if scope.chance(0.3):
            text, inner = selection(scope, Type.UNITS)
        return block(f"for {text}", call_action(inner, action)[0])

    def _caller_of_all(self):
        """A house rule is refused if it changes a part and takes away the last call of it."""
        scope = self._acting().but(depth=0, risk=0)
        lines = [f"say {it.name}({arguments(scope, it)})" for it in scope.defines]
        lines += [f"{it.name}({arguments(scope, it)})" for it in scope.steps]
        self.parts.append(block("action call_all", lines or ["stop"]))

    def _summary(self):
        """Every stored field and condition as one text, to ask the odds of."""

        def shown(owner, kind):
            fields = [it for it in self.stored if it.owner == kind]
            parts = [in_full(f"{owner}.{it.name}", it.type) for it in fields]
            parts += [f"{owner} has {name}" for name in CONDITIONS if kind != Type.HERO]
            return " ".join(f"{{{part}}}" for part in parts)

        lines = [
            f'let sides = ["{shown("s", Type.SIDE)}" for s in all side]',
            f'let units = ["{{u}} {{u.side}} {shown("u", Type.UNIT)}" for u in all unit]',
            f'let heroes = ["{shown("h", Type.HERO)}" for h in all hero]',
            f"let places = {boards.SUMMARY if self.scope.board else 0}",
            f'return "{shown("battle", Type.BATTLE)}; {{sides}} {{units}} {{heroes}} {{places}}"',
        ]
        self.parts += [defines_in_full(self.scope), block("define summary", lines)]


def _signature(scope, sort, pieces):
    parameters = [Term(scope.fresh("p"), Type.UNIT) for _ in range(pieces)]
    written = [f"{it.code}: {it.type}" for it in parameters]
    optional = 0
    for _ in range(scope.pick([0, 0, 1, 1, 2])):
        parameter = Term(scope.fresh("p"), scope.pick(STORED))
        written.append(f"{parameter.code}: {parameter.type}")
        if sort == "action" and parameter.type in CHOICES and scope.chance(0.3):
            written[-1] += f" in {CHOICES[parameter.type].format(parameters[0].code)}"
        is_open = parameter.type not in (Type.TRUTH, Type.MOOD) and " in " not in written[-1]
        if optional or (is_open and scope.has_sequence) or scope.chance(0.3):
            earlier = scope.knowing(*parameters).but(depth=1, actions=())
            written[-1] += f" = {expression(earlier, parameter.type)}"
            optional += 1
        parameters.append(parameter)
    name = scope.fresh(sort)
    heading = f"{sort} {name}({', '.join(written)})" if written else f"{sort} {name}"
    return Routine(name, tuple(parameters), optional), heading


def _valued(heading, scope, result):
    if scope.chance(0.6):
        return [f"{heading} = {expression(scope, result)}"]
    lines, after = statements(scope.but(nesting=1), 2)
    early = f"if {truth(after)}: return {expression(after, result)}"
    return block(heading, [*lines, early, f"return {expression(after, result)}"])


def _text(parts):
    return "\n\n".join("\n".join(lines) for lines in parts) + "\n"
