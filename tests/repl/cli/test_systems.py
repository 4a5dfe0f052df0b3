"""What differs between systems, shells and versions of Python."""

import io
import sys
import tomllib

import pytest
from playing import ROOT
from rich.console import Console
from rich.text import Text

from pennon.grammar.text import shell_line
from pennon.repl.cli.options import read_options
from pennon.repl.screen import Screen


def test_the_version_is_the_project_s(pennon):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    assert pennon("--version") == (0, f"pennon {project['version']}\n", "")


@pytest.mark.parametrize(
    "call",
    [
        ["odds", "lord-baba", "attack spears thieves"],
        ["compare", "the-ford", "m20", "descending-ac"],
        ["optimize", "the-ford", "pikes"],
        ["check", "a.rules", "b.rules", "c.rules"],
        ["play", "magnus"],
        ["report", "a.battle"],
    ],
)
def test_an_option_may_stand_anywhere(call):
    last = read_options([*call, "--rules", "m20"])
    assert last.rules == ["m20"]
    for at in range(1, len(call)):
        assert read_options([*call[:at], "--rules", "m20", *call[at:]]) == last


def test_odds_take_a_house_rule_between_the_scenario_and_the_command(pennon):
    run = pennon("odds", "lord-baba", "--rules", "m20", "attack spears thieves")
    assert run.status == 0
    assert run == pennon("odds", "lord-baba", "attack spears thieves", "--rules", "m20")


def test_a_name_may_start_with_a_dash():
    assert read_options(["check", "--", "-a.rules"]).files == ["-a.rules"]


@pytest.mark.parametrize(
    "call", ["--\x1b[2J", "\x1b[2J", "play --\x1b[2J", "list \x1b[2J", "play --dice \x9b2J"]
)
def test_a_wrong_call_is_not_echoed_raw(pennon, call):
    run = pennon(*call.split())
    assert run.status == 2 and "2J" in run.err and not {"\x1b", "\x9b"} & set(run.err)


@pytest.mark.parametrize(
    ("system", "name", "typed"),
    [
        ("linux", "day one.battle", "'day one.battle'"),
        ("win32", "day one.battle", '"day one.battle"'),
        ("win32", r"C:\games\a.battle", r"C:\games\a.battle"),
        ("win32", "D&D.battle", '"D&D.battle"'),
        ("win32", "Baba's.battle", '"Baba\'s.battle"'),
    ],
)
def test_a_hint_is_quoted_for_the_system(monkeypatch, system, name, typed):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", system)
        line = shell_line("pennon", "play", name)
    assert line == f"pennon play {typed}"


def test_the_hint_after_new_can_be_typed_on_windows(pennon, monkeypatch):
    assert pennon("new", "house-rule", "first.rules").status == 0  # Imports are for this system.
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        run = pennon("new", "house-rule", "my own.rules")
    assert 'pennon check "my own.rules"' in run.out


def test_styled_text_goes_through_the_console_which_knows_how_to_draw_it(capsys):
    screen = Screen()
    screen.out = screen.err = Console(file=(drawn := io.StringIO()), force_terminal=True)
    screen.show([Text("ok", "bold")])
    screen.aside([Text("oh", "bold")])
    assert capsys.readouterr() == ("", "") and drawn.getvalue().count("\x1b[1mo") == 2
