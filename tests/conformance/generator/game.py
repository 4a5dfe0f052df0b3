"""A whole game: its files, and commands that a game master might type in it."""

from dataclasses import dataclass
from random import Random

from pennon.tests.conformance.generator.rules import Rules
from pennon.tests.conformance.generator.scope import MOODS, Scope, Type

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
}


@dataclass(frozen=True)
class Game:
    """`actions` are commands that call one action each. `commands` are of every sort."""

    seed: int
    files: dict[str, str]
    actions: list[str]
    commands: list[str]

    def write(self, folder):
        """Gives the path of the scenario."""
        folder.mkdir(parents=True, exist_ok=True)
        for name, text in self.files.items():
            (folder / name).write_text(text, encoding="utf-8")
        return folder / "scenario.yaml"


def generate(seed):
    """In half of all games no guard is left out, so that most of their battles reach an end."""
    rules = Rules(Scope(Random(seed), risk=(0, 0.05, 0, 0.2)[seed % 4]))
    scope = rules.scope
    names = NAMES[: scope.between(3, len(NAMES))]
    files = {"game.rules": rules.game_text()}
    if rules.changes and scope.chance(0.6):
        files["house.rules"] = rules.house_rule_text()
    files["scenario.yaml"] = _scenario(rules, list(files), names)
    actions = [_action(scope, action, names) for action in scope.actions * 2]
    commands = [_command(rules, names) for _ in range(10)]
    return Game(seed, files, actions, commands)


def _scenario(rules, rule_files, names):
    lines = [f"rules: [{', '.join(rule_files)}]", "sides:"]
    for number, side in enumerate(SIDES):
        lines.append(f"  {side}:")
        lines += [f"    {name}: {_piece(rules, names)}" for name in names[number :: len(SIDES)]]
    return "\n".join(lines) + "\n"


def _piece(rules, names):
    scope = rules.scope
    kind = Type.HERO if scope.chance(0.35) else Type.UNIT
    fields = {"kind": kind}
    for field in rules.stored:
        if kind.fits(field.owner) and field.type in TYPED and scope.chance(0.3):
            fields[field.name] = scope.pick(TYPED[field.type])
    fields["hp"] = scope.pick(["6", "9", "10.5", "14"])
    if scope.chance(0.5):
        fields["ward"] = scope.pick(names)
    if scope.chance(0.5):
        fields["foes"] = f"[{scope.pick(names)}, {scope.pick(names)}]"
    return "{" + ", ".join(f"{name}: {value}" for name, value in fields.items()) + "}"


def _action(scope, action, names):
    given = action.parameters[: len(action.parameters) - scope.between(0, action.optional)]
    words = [scope.pick(names if it.type == Type.UNIT else TYPED[it.type]) for it in given]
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
        "auto",
    ]
    return scope.pick([action, action, action, setting, scope.pick(rarer), scope.pick(rarer)])
