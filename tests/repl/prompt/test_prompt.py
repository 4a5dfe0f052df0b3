"""The editing prompt, driven by keystrokes, and what it draws at a terminal."""

import io
import re

import pytest
from playing import LORD_BABA, MAGNUS, piece, played, stands_as
from prompt_toolkit.application import create_app_session
from prompt_toolkit.completion import CompleteEvent
from prompt_toolkit.document import Document
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output import DummyOutput

from pennon.interpreter import replay
from pennon.interpreter.api.play.completion import Completer, parameter_hint, place_of
from pennon.interpreter.api.play.live_battle import LiveBattle, home
from pennon.interpreter.api.public import session_of
from pennon.repl.prompt.editor import PromptLines, highlighted
from pennon.repl.prompt.lines import PromptState

ENTER, CTRL_C, CTRL_D = "\r", "\x03", "\x04"


@pytest.fixture
def keys(pennon, monkeypatch):
    """Run the command line with the real prompt, and press these keys at it."""
    for module in ("play", "replay"):
        target = f"pennon.repl.cli.{module}.open_lines"
        monkeypatch.setattr(target, lambda state, plain=False: PromptLines(state))

    def press(text, *call):
        with create_pipe_input() as pipe, create_app_session(pipe, DummyOutput()):
            pipe.send_text(text + CTRL_D)
            pipe.close()
            return pennon(*(call or ("play", "--seed", 1)))

    return press


def entered(*lines):
    return "".join(line + ENTER for line in lines)


def recorded():
    (path,) = (home() / "battles").iterdir()
    return replay(path)


def test_a_battle_is_always_recorded_and_can_be_resumed(keys):
    run = keys(entered(*LORD_BABA))
    assert run.status == 0 and f"Recording in {home() / 'battles'}" in run.out
    assert piece(recorded(), "thieves")["hp"] == 53
    assert "Carrying on after command 7" in keys(entered("undo"), "play", "--resume").out
    assert piece(recorded(), "thieves")["hp"] == 58


@pytest.mark.parametrize("scenario", ["lord-baba", "magnus", "the-ford", "the-pass"])
def test_the_suggested_first_command_works(keys, scenario):
    command = re.search("Try `(.*?)`", keys("", "play", scenario).out)[1]
    assert played(scenario=scenario).run(command).ok


def test_a_mistake_at_the_prompt_is_no_failure_and_ctrl_c_drops_the_line(keys):
    run = keys(entered("atack") + "damage mage 1" + CTRL_C + entered("damage mage 2"))
    assert run.status == 0 and "did you mean `attack`?" in run.err
    assert piece(recorded(), "mage")["hp"] == 5


def test_a_paste_of_several_lines_is_several_commands(keys):
    keys("\x1b[200~damage mage 1\r\ndamage mage 2\n\x1b[201~" + ENTER)
    assert piece(recorded(), "mage")["hp"] == 4


@pytest.mark.parametrize("cancel", [CTRL_C, "\x04"])
def test_cancelling_at_a_roll_drops_the_rest_of_a_paste(keys, cancel):
    keys("\x1b[200~dice ask\nsave mage\ndamage mage 2\n\x1b[201~" + ENTER + cancel)
    assert recorded().state() == played().state()


def test_history_is_kept_on_disk_without_the_rolls(keys):
    keys(entered("dice ask", "save mage", "17"))
    lines = (home() / "history").read_text().splitlines()
    assert [line[1:] for line in lines if line.startswith("+")] == ["dice ask", "save mage"]


def test_an_impossible_roll_is_asked_for_again_and_enter_leaves_one_to_pennon(keys):
    run = keys(entered("dice ask", "attack spears thieves", "21", "15", "6", ""))
    assert "21 cannot be rolled on 1d20" in run.err and "thieves, morale 2d6 = " in run.out
    assert piece(recorded(), "thieves")["hp"] == 104


def test_ctrl_c_at_a_triggered_roll_cancels_the_whole_command(keys):
    run = keys(entered("dice ask", "attack spears thieves", "15", "6") + CTRL_C + entered("log"))
    assert "Cancelled: nothing has changed." in run.err and "Nothing has happened yet." in run.out
    assert recorded().state() == played().state()


def test_ctrl_c_stops_auto_after_the_commands_already_played(keys):
    run = keys(entered("dice ask", "auto", "6", "1") + CTRL_C)
    assert "Cancelled: stopped after 1 command." in run.err
    assert run.out.splitlines()[-2:] == [
        "auto> attack captain thieves",
        "party's turn, for acting.",
    ]


def test_a_branch_from_a_replay_is_recorded(keys):
    keys(entered("", "", "", "branch", "damage mage 1"), "replay", "lord-baba", "--step")
    assert stands_as(recorded(), played(*LORD_BABA[:3], "damage mage 1"))


def offers(line, *commands, **options):
    session = session_of(played(*commands, **options))
    return Completer(session).offers(place_of(session, line))


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("att", ["attack"]),
        ("UN", ["undo", "unuse"]),
        ("attack s", ["spears", "swords"]),
        ("attack spears ba", ["Lord-Baba"]),
        ('show "lord b', ["Lord-Baba"]),
        ("attack spears,sw", ["swords"]),
        ("attack spears thieves ", ["rolled"]),
        ("attack spears thieves rolled ", []),
        ("attack nobody ", []),
        ("force att", ["attack"]),
        ("amend 3 attack do", ["dogs"]),
        ("why thieves.sc", ["thieves.scale"]),
        ("set thieves.sc", []),
        ("set thieves.status b", ["broken"]),
        ("set thieves.hp 5 ", ["quietly"]),
        ("dice ask ", ["party", "outlaws"]),
        ("auto ", ["party", "outlaws", "to end"]),
        ("use min", ["minimum-damage"]),
        ("rules scale", ["scale_for"]),
        ("eval scale", ["scale_for("]),
        ("add pikes party like", ['like="light infantry"']),
    ],
)
def test_completion(line, expected):
    assert [offer.text for offer in offers(line)] == expected


def test_legal_targets_come_first():
    first, *rest = offers("attack spears ")
    assert (first.text, first.legal) == ("thieves", True) and not any(it.legal for it in rest)
    assert offers("rally ", *LORD_BABA[:5])[0].text == "Lord-Baba"


def test_offers_carry_their_descriptions():
    assert offers("att")[0].description == "Close with an enemy and strike"
    assert offers("why thieves.ac")[0].description == "(12) Armour class: higher is better."
    assert offers("show thi")[0].description == "hp 140, alive 40, scale 6, status steady"


def test_words_are_offered():
    assert "melee" in [offer.text for offer in offers("charm magnus ", scenario="magnus")]


def test_the_toolbar_marks_the_parameter_being_typed():
    assert parameter_hint(place_of(session_of(played()), "attack spears th")) == [
        (False, "attack"),
        (False, "ACTOR"),
        (True, "TARGET"),
        (False, "[BONUS]"),
        (False, "· a combatant"),
    ]


@pytest.fixture
def lines():
    state = PromptState()
    state.battle = LiveBattle(session_of(played()))
    with create_pipe_input() as pipe, create_app_session(pipe, DummyOutput()):
        yield PromptLines(state)


def test_a_completion_replaces_only_the_word_being_typed(lines):
    (found,) = lines.get_completions(Document("attack dogs,ba"), CompleteEvent())
    assert (found.text, found.start_position) == ("Lord-Baba", -2)


def test_highlighting(lines):
    line = "attack dogs nobody rolled 3+5"
    parts = highlighted(lines.state, line)
    assert "".join(text for _, text in parts) == line
    styles = [style for style, text in parts if text.strip()]
    assert styles == ["class:verb", "class:piece", "", "class:dice", "class:dice"]
    assert highlighted(lines.state, "atack") == [("class:unknown", "atack")]


def without_styles(text):
    return re.sub(r"\x1b\[[0-9;]*m", "", text)


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture
def drawn(pennon, monkeypatch):
    """All that some commands draw on a terminal of 80 columns, escape codes included."""

    def draw(scenario, *commands):
        with monkeypatch.context() as patch:
            patch.setenv("COLUMNS", "80")
            patch.setenv("TERM", "xterm")
            patch.setattr("sys.stdout", terminal := Terminal())
            patch.setattr("sys.stderr", terminal)
            pennon("play", scenario, "--seed", 1, stdin="\n".join(commands))
        return terminal.getvalue()

    return draw


@pytest.mark.parametrize(("scenario", "commands"), [("lord-baba", LORD_BABA), ("magnus", MAGNUS)])
def test_everything_fits_80_columns(drawn, scenario, commands):
    looks = ["why", "help", "status", "options", "log", "rules", "rules attack", "help attack"]
    text = without_styles(drawn(scenario, *commands, *looks, "auto to end"))
    assert "error" not in text
    assert [line for line in text.splitlines() if len(line) > 80] == []


def test_a_caret_stays_under_its_word_in_a_long_line(drawn):
    text = drawn("lord-baba", f"damage {'mage,' * 30}nobody,{'mage,' * 9}mage 1")
    line, carets = (it for it in without_styles(text).splitlines() if it.startswith("  | "))
    assert len(line) <= 80 and line.index("nobody") == carets.index("^^^^^^")


def test_no_color_is_honoured(drawn, monkeypatch):
    colour = re.compile(r"\x1b\[(?:[0-9;]*;)?3[0-8]m")
    assert colour.search(drawn("lord-baba", *LORD_BABA, "oops"))
    monkeypatch.setenv("NO_COLOR", "1")
    assert not colour.search(drawn("lord-baba", *LORD_BABA, "oops"))
