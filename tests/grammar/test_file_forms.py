"""Files as people really write them give the same battle, or a message that names the cause."""

import json
import os
import subprocess
import sys
import unicodedata
from fractions import Fraction
from pathlib import Path

import pytest
from fuzz import KEYWORDS

from pennon.grammar.keywords import RESERVED
from pennon.grammar.parser import build_parser
from pennon.interpreter import Battle, PennonError
from pennon.repl.prompt.lines import PlainLines

RULES = """\
ruleset "Mêlée":
    "A small game."

kind troop:
    men: number
    weapon: dice = 1d6 + 1
    armour: one of none, cuir, maille = none
    mounted: yes or no = no
    motto: text = ""
    marks: list of number = []
    derived élan = worth(men) * 2 - 1

table worth(men) -> points:
    0 or less -> 0
    1-4 -> 1
    5+ -> 3

action hit(target: troop, bonus: number = 0):
    if target.men > 0:
        target.men -= roll target.weapon as "dégâts" + bonus
        say "{target} reel."
"""
TROOPS = """\
troops:
  légère:
    men: 12
    weapon: 2d4+1
"""
SCENARIO = """\
title: "Crécy: the ford"
rules: game.rules
include: troops.yaml
sides:
  north:
    "Genoa's bows": {like: légère, armour: cuir}
  south:
    archers:
      men: 9
      marks: [-1]
"""
COMMANDS = """\
hit "Genoa's bows" -1 rolled 5
note à l'arrière
hit archers rolled 4
"""
FILES = {"game.rules": RULES, "troops.yaml": TROOPS, "fight.yaml": SCENARIO, "commands": COMMANDS}


def mixed_line_ends(text):
    ends = ("\r\n", "\n")
    return "".join(line + ends[n % 2] for n, line in enumerate(text.splitlines())).encode()


SAVED_AS = {
    "utf8-bom": lambda text: text.encode("utf-8-sig"),
    "utf16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf16-big-endian": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "utf16-no-bom": lambda text: text.encode("utf-16-le"),
    "utf16-big-endian-no-bom": lambda text: text.encode("utf-16-be"),
    "utf32": lambda text: text.encode("utf-32"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "mixed-line-ends": mixed_line_ends,
    "no-final-newline": lambda text: text.rstrip("\n").encode(),
    "trailing-spaces": lambda text: text.replace("\n", "  \t\n").encode(),
    "blank-lines-around": lambda text: f"\n\n{text}\n  \n".encode(),
    "no-break-spaces": lambda text: text.replace(" ", "\u00a0").encode(),
    "decomposed-accents": lambda text: unicodedata.normalize("NFD", text).encode(),
}


def save(changed=None, folder=Path()):
    for name, content in (FILES | (changed or {})).items():
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)


def assert_the_usual_battle(run):
    assert (run.status, run.err) == (0, "")
    turns = [json.loads(line) for line in run.out.splitlines()]
    bows, archers = turns[-1]["state"]["pieces"].values()
    assert len(turns) == 3
    assert (bows["men"], bows["élan"], bows["weapon"], bows["armour"]) == (7, 5, "2d4+1", "cuir")
    assert (archers["men"], archers["élan"], archers["marks"]) == (4, 1, [-1])
    assert archers["armour"] == "none"
    assert turns[-1]["said"] == ["archers reel."]


@pytest.fixture
def play(pennon):
    def with_files(changed=None, *options):
        save(changed)
        return pennon("play", "fight.yaml", "--json", *options, stdin=Path("commands").read_bytes())

    return with_files


@pytest.mark.parametrize("form", SAVED_AS)
@pytest.mark.parametrize("name", FILES)
def test_every_file_may_be_saved_any_way(play, name, form):
    assert_the_usual_battle(play({name: SAVED_AS[form](FILES[name])}))


@pytest.mark.parametrize("form", SAVED_AS)
def test_a_transcript_saved_any_way_replays_and_carries_on(play, pennon, form):
    play(None, "--record", "a.battle")
    Path("a.battle").write_bytes(SAVED_AS[form](Path("a.battle").read_text(encoding="utf-8")))
    assert_the_usual_battle(pennon("replay", "a.battle", "--json"))
    assert pennon("play", "a.battle", stdin="note é\n").status == 0
    assert "Verified: 4 commands" in pennon("replay", "a.battle").out


@pytest.mark.parametrize(
    ("name", "typed", "written"),
    [
        ("game.rules", "    ", "\t"),
        ("game.rules", "    ", "  "),
        ("game.rules", '"{target} reel."', "“{target} reel.”"),
        ("game.rules", '"dégâts"', "„dégâts“"),
        ("game.rules", "1-4", "1–4"),
        ("game.rules", "1-4", "1 — 4"),
        ("game.rules", "* 2 - 1", "× 2 − 1"),
        ("game.rules", "->", "→"),
        ("game.rules", "> 0:", "≥ 1:"),
        ("game.rules", "1d6 + 1", "1D6+1"),
        ("game.rules", "1d6 + 1", "d6 + 1"),
        ("game.rules", "action hit", "Action hit"),
        ("game.rules", "if target.men", "IF Target.Men"),
        ("game.rules", "= no\n", "= No\n"),
        ("game.rules", "worth", "価値"),
        ("game.rules", "worth", "मूल्य"),
        ("game.rules", "A small game.", "A small { game."),
        ("troops.yaml", "2d4+1", "2D4 + 1"),
        ("troops.yaml", "men: 12", "Men:\t12"),
        ("troops.yaml", "troops:\n", ""),
        ("troops.yaml", "troops:\n", "---\nTROOPS:\n"),
        ("fight.yaml", '"Genoa\'s bows"', "“Genoa’s bows”"),
        ("fight.yaml", '"Genoa\'s bows"', "‘Genoa’s bows’"),
        ("fight.yaml", "Crécy: the ford", "Crécy, “the ford”, 1346"),
        ("fight.yaml", "-1", "−1"),
        ("fight.yaml", "sides", "Sides"),
        ("fight.yaml", "like: légère, armour: cuir", "Like: LÉGÈRE, ARMOUR: Cuir"),
        ("fight.yaml", "game.rules", "GAME.RULES"),
        ("fight.yaml", "game.rules", ".\\game.rules"),
        ("commands", '"Genoa\'s bows" -1', "“Genoa’s bows” −1"),
        ("commands", '"Genoa\'s bows"', "genoa's-bows"),
        ("commands", "hit archers rolled", "HIT\tArchers  Rolled"),
        ("commands", "note", "# a comment\nnote"),
    ],
)
def test_another_way_of_writing_it(play, name, typed, written):
    assert typed in FILES[name]
    assert_the_usual_battle(play({name: FILES[name].replace(typed, written)}))


@pytest.mark.parametrize("name", FILES)
def test_windows_1252_is_named(play, name):
    run = play({name: FILES[name].encode("cp1252")})
    assert run.status == 1
    assert "not UTF-8" in run.err and "Windows-1252" in run.err


@pytest.mark.parametrize("encoding", ["cp1252", "mac-roman", "cp850", "utf-16"])
def test_bytes_that_cannot_be_decoded_are_placed(play, encoding):
    text = "# plain\n# also plain\n# é\udc00\n" if encoding == "utf-16" else "#\n#\n# é\n"
    run = play({"game.rules": text.encode(encoding, "surrogatepass")})
    assert run.status == 1 and "not UTF-8" in run.err and "game.rules:3:" in run.err


def test_a_short_first_line_is_answered_while_the_pipe_is_open():
    command = [sys.executable, "-m", "pennon.repl", "play", "--json"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        for line in ("q2", "next"):
            process.stdin.write(f"{line}\n".encode())
            process.stdin.flush()
            assert json.loads(process.stdout.readline())["command"] == line


@pytest.mark.parametrize("name", FILES)
def test_a_code_fence_is_named(play, name):
    run = play({name: f"```text\n{FILES[name]}```\n"})
    assert run.status == 1
    assert "code fence" in run.err


@pytest.mark.parametrize(
    ("name", "typed", "written", "cause"),
    [
        ("game.rules", "    men:", "\tmen:", "mixes tabs and spaces"),
        ("game.rules", "        say", "      say", "indentation matches nothing"),
        ("game.rules", "* 2 - 1", "* 2 -", "a value should come here"),
        ("game.rules", "* 2 -", "* 4,5 -", "decimals with a point"),
        ("game.rules", "* 2 -", "* ٣ -", "arabic-indic digit three"),
        ("game.rules", "A small", "A \x1b[31m", "U+001B"),
        ("game.rules", "A small", "A \u202e", "U+202E"),
        ("troops.yaml", "    men", "\tmen", "there is a tab here"),
        ("troops.yaml", "12", "4,5", "decimals with a point"),
        ("fight.yaml", "armour: cuir", "men: 4,5", "splits a number in two"),
        ("fight.yaml", "[-1]", "[1,000]", "splits a number in two"),
        ("fight.yaml", "men: 9", "men: 1 000", "thousands with no comma or space"),
        ("fight.yaml", "men: 9", "men: 3:1", "must be a number, and this is `3:1`"),
        ("fight.yaml", "men: 9", "men: 1e3", "must be a number"),
        ("fight.yaml", "men: 9", "men: .nan", "must be a number"),
        ("commands", "rolled 4", "4,5", "decimals with a point"),
    ],
)
def test_what_is_ambiguous_names_its_cause(play, name, typed, written, cause):
    assert typed in FILES[name]
    run = play({name: FILES[name].replace(typed, written)})
    assert run.status == 1
    assert cause in run.err


def pieces_of(side):
    save({"fight.yaml": f"rules: game.rules\nsides:\n  north:\n    {side}\n"})
    return Battle.load("fight.yaml").state()["pieces"]


@pytest.mark.parametrize(
    "name", ["no", "null", "010", "3:1", "1.4", "戦士", "Стрельцы", "قوس", "🐺"]
)
def test_a_name_is_kept_as_written(name):
    assert list(pieces_of(f"{name}: {{men: 1}}")) == [name]
    battle = Battle.load("fight.yaml", record="a.battle")
    assert battle.run(f"hit {name} rolled 1").said == [f"{name} reel."]
    battle.close()
    with Battle.resume("a.battle") as again:
        assert again.state()["pieces"][name]["men"] == -1


@pytest.mark.parametrize(
    ("field", "written", "value"),
    [
        ("men", "010", 10),
        ("men", "1.4", Fraction(7, 5)),
        ("men", "1/3", Fraction(1, 3)),
        ("men", "+2", 2),
        ("men", "'7'", 7),
        ("motto", "no", "no"),
        ("motto", "3:1", "3:1"),
        ("motto", "2016-13-45", "2016-13-45"),
        ("mounted", "True", True),
        ("mounted", "NO", False),
        ("weapon", "d6 + 1", "1d6+1"),
        ("marks", "[4,5]", [4, 5]),
    ],
)
def test_a_value_is_read_by_its_field(field, written, value):
    pieces = pieces_of(f"a: {{<<: {{men: 1}}, {field}: {written}}}")
    assert pieces["a"][field] == value


def test_anchors_and_merges():
    pieces = pieces_of(
        "a: &foot {men: &many 20, armour: cuir}\n"
        "    b: &horse {men: 5, mounted: yes}\n"
        "    c: {<<: [*horse, *foot]}\n"
        "    d: {men: *many, <<: *horse}\n"
        "    e: *foot"
    )
    assert [(it["men"], it["mounted"], it["armour"]) for it in pieces.values()][2:] == [
        (5, True, "cuir"),
        (20, True, "none"),
        (20, False, "cuir"),
    ]


def test_a_repeated_key_gives_both_lines():
    with pytest.raises(PennonError) as raised:
        pieces_of("a:\n      men: 1\n      MEN: 2")
    (error,) = raised.value.diagnostics
    assert (error.title, error.span.line, error.other.line) == ("`MEN` is given twice", 6, 5)


def test_capital_extensions_and_spaces_in_paths(pennon):
    (folder := Path("My Games")).mkdir()
    save(folder=folder)
    scenario = (folder / "fight.yaml").rename(folder / "BIG FIGHT.YAML")
    record = folder / "DAY ONE.BATTLE"
    assert_the_usual_battle(pennon("play", scenario, "--json", "--record", record, stdin=COMMANDS))
    assert "3 commands verified" in pennon("check", record).out
    assert "2 pieces" in pennon("check", scenario).out


def test_an_ascii_locale():
    save({"fight.yaml": SCENARIO.replace("game.rules", "mêlée.rules"), "mêlée.rules": RULES})
    Path("fight.yaml").rename("Crécy.yaml")
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    for arguments in (["play", "Crécy.yaml", "--record", "é.battle"], ["replay", "é.battle"]):
        run = subprocess.run(
            [sys.executable, "-m", "pennon.repl", *arguments],
            input=COMMANDS.encode(),
            capture_output=True,
            env=os.environ | ascii_only,
        )
        assert (run.returncode, run.stderr) == (0, b"")
        assert "Crécy: the ford" in run.stdout.decode()
    assert Path("é.battle").exists()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
def test_piped_lines_may_arrive_a_byte_at_a_time(monkeypatch, encoding):
    class Trickle:
        def __init__(self):
            self.buffer, self.waiting = self, list("note é\r\nnext\r\nundo".encode(encoding))

        def isatty(self):
            return False

        def read1(self, size):
            return bytes([self.waiting.pop(0)] if self.waiting else [])

    monkeypatch.setattr(sys, "stdin", Trickle())
    lines = PlainLines()
    assert [lines.command("").lstrip("\ufeff") for _ in range(3)] == [
        "note é",
        "next",
        "undo",
    ]
    with pytest.raises(EOFError):
        lines.command("")


@pytest.mark.parametrize("word", sorted(set(KEYWORDS) - RESERVED - {"none"}))
def test_a_keyword_may_name_a_field(word):
    rules = f"kind troop:\n    {word}: number = 2\n    derived twice = 2 * {word}\n"
    save({"game.rules": rules, "fight.yaml": "rules: game.rules\nsides: {north: {a: {}}}"})
    assert Battle.load("fight.yaml").state()["pieces"]["a"]["twice"] == 4


@pytest.mark.parametrize(
    "formula", ["1 <\n 2", "1\n < 2", "1 in\n [1]", "yes\n if 1 == 1\n else no", "yes AND\n yes"]
)
def test_a_long_formula_may_go_on_below(formula):
    rules = "kind troop:\n    derived fine = " + formula.replace("\n", "\n       ")
    save({"game.rules": rules, "fight.yaml": "rules: game.rules\nsides: {north: {a: {}}}"})
    assert Battle.load("fight.yaml").state()["pieces"]["a"]["fine"] is True


def test_the_grammar_has_no_conflicts():
    assert build_parser(strict=True).options.strict
