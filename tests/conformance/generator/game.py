"""A whole game: its files, and commands that a game master might type in it."""

import json
from dataclasses import dataclass
from random import Random

from conformance.generator import boards
from conformance.generator.conditions import CHANGED
from conformance.generator.forms import FORMS
from conformance.generator.rules import Rules
from conformance.generator.scope import CONDITIONS, MOODS, Scope, Type

NAMES = ("ann", "bob", "cat", "dan", "eve")
SIDES = ("red", "blue")

# Values as they are written in a scenario, and at the prompt.
TYPED = {
    Type.NUMBER: ("0", "2", "5", "1.5", "2/3"),
    Type.WHOLE: ("0", "1", "3"),
    Type.TRUTH: ("yes", "no"),
    Type.MOOD: MOODS,
    Type.TEXT: ("oak", '"elm tree"'),
    Type.DICE: ("1d2", "1d3+1"),
    Type.NUMBERS: ("[1, 2]", "[4]"),
    Type.HARM: (*CONDITIONS, "none"),
    Type.PLACE: boards.PLACES,
    Type.GEAR: ("bow", "{name: oak}", "{like: bow, uses: 1, mark: {power: 1.5}}"),
    Type.KIT: ("[bow]", "[{name: oak, edge: 2d2}, {like: bow, uses: 0}]"),
}
TROOPS = "troops: {bow: {uses: 4, edge: 1d4}}"
TIMES = ("", "", " for 1 round", " for 2 rounds", " for 1 beat")
MADE_UP = ("cover", "dazed")
HOLDERS = (Type.UNIT, Type.UNIT, Type.UNIT, Type.SIDE, Type.BATTLE)
ANSWERS = ("yes", "no", "no, yes", "?, no", "ann", "2")


@dataclass(frozen=True)
class Game:
    """`actions` are commands that call one action each. `commands` are of every sort."""

    seed: int
    files: dict[str, str]
    actions: list[str]
    commands: list[str]
    follows_turns: bool = False

    def write(self, folder):
        """Gives the path of the scenario."""
        folder.mkdir(parents=True, exist_ok=True)
        for name, text in self.files.items():
            (folder / name).write_text(text, encoding="utf-8")
        return folder / "scenario.yaml"


def generate(seed, with_sequence=False, with_board=False):
    """In half of all games no guard is left out, so that most of their battles reach an end."""
    risk = (0, 0.05, 0, 0.2)[seed % 4]
    forms, board = (
        (boards.with_boards(FORMS), boards.SORTS[seed % 5]) if with_board else (FORMS, "")
    )
    rules = Rules(Scope(Random(seed), risk, forms, has_sequence=with_sequence, board=board))
    scope = rules.scope
    names = NAMES[: scope.between(3, len(NAMES))]
    files = {"game.rules": rules.game_text()}
    if rules.changes and scope.chance(0.6):
        files["house.rules"] = rules.house_rule_text()
    files["scenario.yaml"] = _scenario(rules, list(files), names)
    actions = [_action(scope, action, names) for action in scope.actions * 2]
    commands = [_command(rules, names) for _ in range(12)]
    if with_sequence:
        turns = ["done", "done", "delay", f"delay after {scope.pick(names)}", *actions]
        commands = [it for each in commands for it in (scope.pick(turns), each)]
    return Game(seed, files, actions, commands, rules.follows_turns)


def _scenario(rules, rule_files, names):
    lines = [f"rules: [{', '.join(rule_files)}]", TROOPS]
    if rules.scope.chance(0.2):
        lines.append(f"battle: {{conditions: {_gifts(rules, Type.BATTLE)}}}")
    lines += boards.map_lines(rules.scope) if rules.scope.board else []
    lines.append("sides:")
    for number, side in enumerate(SIDES):
        lines.append(f"  {side}:")
        if rules.scope.chance(0.2):
            lines.append(f"    conditions: {_gifts(rules, Type.SIDE)}")
        lines += [f"    {name}: {_piece(rules, names)}" for name in names[number :: len(SIDES)]]
    return "\n".join(lines) + "\n"


def _piece(rules, names):
    scope = rules.scope
    kind = Type.HERO if scope.chance(0.35) else Type.UNIT
    fields = {"kind": kind}
    # A record that has still to roll its defaults keeps a whole scenario from the native engine.
    rolls = any(it.rolls for it in scope.fields) and scope.chance(0.9)
    types = TYPED.keys() - ({Type.GEAR, Type.KIT} if rolls else set())
    for field in rules.stored:
        if kind.fits(field.owner) and field.type in types and scope.chance(0.3):
            fields[field.name] = scope.pick(TYPED[field.type])
    fields["hp"] = scope.pick(["6", "9", "10.5", "14", "2d4+4"])
    if scope.chance(0.3):
        fields["conditions"] = _gifts(rules, kind)
    if scope.board:
        fields["at"] = scope.pick(boards.PLACES)
    if scope.chance(0.5):
        fields["ward"] = scope.pick(names)
    if scope.chance(0.5):
        fields["foes"] = f"[{scope.pick(names)}, {scope.pick(names)}]"
    return "{" + ", ".join(f"{name}: {value}" for name, value in fields.items()) + "}"


def _gifts(rules, kind):
    scope = rules.scope
    names = scope.shuffled((*CONDITIONS, *MADE_UP))[: scope.between(1, 3)]
    return json.dumps([f"{name}{scope.pick(TIMES)}{_changes(rules, name, kind)}" for name in names])


def _changes(rules, name, kind):
    """What a made-up condition does."""
    scope = rules.scope
    fields = [it for it in rules.stored if kind.fits(it.owner) and it.assignable]
    fields = [it for it in scope.shuffled(fields) if it.type in CHANGED][: scope.between(1, 3)]
    if name in CONDITIONS or not fields:
        return ""
    ways = {
        Type.NUMBER: ("+2", "-1", "*2", "/2"),
        Type.WHOLE: ("+1", "*2"),
        Type.DICE: ("+1", "-1"),
    }
    changes = [
        f"{it.name} {scope.pick([*ways.get(it.type, ()), f'= {scope.pick(TYPED[it.type])}'])}"
        for it in fields
    ]
    return f" with {', '.join(changes)}"


def _giving(rules, names):
    scope = rules.scope
    name, kind = scope.pick((*CONDITIONS, *MADE_UP)), scope.pick(HOLDERS)
    holders = {Type.BATTLE: "battle", Type.SIDE: scope.pick(SIDES)}
    whom = holders.get(kind) or ",".join(scope.shuffled(names)[: scope.between(1, 2)])
    if scope.chance(0.25):
        return f"take {name} from {whom}"
    time = scope.pick([*TIMES, " for 1d2 rounds"])
    return f"give {name} to {whom}{time}{_changes(rules, name, kind)}"


def _action(scope, action, names):
    given = action.parameters[: len(action.parameters) - scope.between(0, action.optional)]
    words = [scope.pick(names if it.type == Type.UNIT else TYPED[it.type]) for it in given]
    words += ["answered", scope.pick(ANSWERS)] if scope.chance(0.2) else []
    return " ".join([action.name, *words])


def _command(rules, names):
    scope = rules.scope
    action = _action(scope, scope.pick(scope.actions), names)
    field = scope.pick([it for it in rules.stored if it.owner == Type.UNIT and it.type in TYPED])
    setting = f"set {scope.pick(names)}.{field.name} {scope.pick(TYPED[field.type])}"
    rarer = [
        f"force {action}",
        f"{setting} quietly",
        f"add {scope.fresh('extra')} {scope.pick(SIDES)} hp=4",
        f"remove {scope.pick(names)}",
        f"set {scope.pick(names)}.kit[1].uses 5",
        "auto",
    ]
    rarer += [f"set {scope.pick(boards.PLACES)}.height 4"] * 3 if scope.board else []
    giving = _giving(rules, names)
    common = [action, action, action, setting, giving, giving, "next_round"]
    return scope.pick(rarer if scope.chance(0.25) else common)
