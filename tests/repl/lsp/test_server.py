"""Drives one real `pennon lsp` through every feature, on text that is never saved."""

import asyncio
import random
import re
import subprocess
import sys
from itertools import cycle
from pathlib import Path

import pytest
import pytest_lsp
from editor import AWKWARD, HEADING, ROOT, SERVER, SKIRMISH, Editor, File, edited, text_at
from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pytest_lsp import LanguageClient, client_capabilities

pytestmark = pytest.mark.asyncio(loop_scope="module")

GAME = """\
ruleset "Duel"

words stance: guarded, wild

kind fencer:
    hp: number = 6    "Touches <b>left</b>, *at most* [six](command:quit)."
    stance: stance = guarded
    derived standing = hp > 0

define reach(f: fencer) = f.hp + 1

action strike(attacker: fencer, target: fencer, bonus: number = 0):
    "Try for a touch."
    if roll 1d20 + bonus >= 11 - reach(attacker):
        target.hp -= 1

example "a touch":
    given ann = fencer(side: "red", hp: 2)
    strike(ann, ann) rolled 20
    expect ann.hp == 1
"""
OVER_GAME = 'ruleset "Tough":\n    extends "duel.rules"\n\n'


@pytest.fixture(scope="module", autouse=True)
def own_cache(tmp_path_factory):
    """The server starts before any one test has its folders."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.getbasetemp() / "cache"))
        yield


@pytest_lsp.fixture(scope="module", config=SERVER)
async def client(lsp_client: LanguageClient):
    lsp_client.published = {}

    def note(params):
        lsp_client.published[params.uri] = params.version, list(params.diagnostics)

    lsp_client.protocol.fm.features[types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS] = note
    capabilities = client_capabilities("visual-studio-code")
    result = await lsp_client.initialize_session(types.InitializeParams(capabilities))
    lsp_client.legend = result.capabilities.semantic_tokens_provider.legend.token_types
    yield
    await lsp_client.shutdown_session()


@pytest.fixture
def editor(client):
    yield (editor := Editor(client))
    for file in editor.files.values():
        file.close()
    assert not client.messages


@pytest.fixture
def duel(editor, write):
    """Opens a house rule over a small game that is on disk."""
    write("duel.rules", GAME)
    return lambda marked: editor.open(OVER_GAME + marked)


# Errors


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
async def test_an_error_is_marked_as_typed_and_its_quick_fix_cures_it(editor, line_end):
    text = HEADING + f'step go(u: unit):\n    say "{AWKWARD} {{u.mor‸al}}"  \n'
    file = editor.open(text.replace("\n", line_end))
    (error,) = await file.problems()
    assert (text_at(file.text, error.range), error.code) == ("moral", "unknown-name")
    (fix,) = await file.fixes()
    fixed = edited(file.text, fix.edit.changes[file.uri])
    assert fixed == file.text.replace("moral", "morale")
    assert await file.type(fixed).problems() == []


async def test_a_warning_is_no_error(duel):
    file = duel("step go():\n    let spare = 1\n")
    (warning,) = await file.problems()
    assert warning.severity == types.DiagnosticSeverity.Warning


async def test_a_failing_example_is_marked_at_its_line(editor):
    file = editor.open(GAME.replace("ann.hp == 1", "ann.hp == 2"))
    (failure,) = await file.problems(until=bool)
    assert failure.range.start.line == 19
    assert failure.message == 'example "a touch": this is not so\nann.hp is 1'


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ("remove define reach\n", "reach"),
        ('replace define reach(f: fencer) = "far"\n', "reach"),
        ("extend kind fencer:\n    remove hp\n", "hp"),
    ],
)
async def test_what_a_house_rule_breaks_in_its_game_is_shown_at_the_cause(duel, change, cause):
    file = duel("extend words stance: sly\n" + change)
    errors = await file.problems()
    assert {text_at(file.text, it.range) for it in errors} == {cause}
    assert all(it.related_information[0].location.uri.endswith("duel.rules") for it in errors)


async def test_unsaved_changes_to_a_game_reach_its_house_rule(editor, duel):
    file = duel("define twice(f: fencer) = 2 * reach(f)\n")
    assert await file.problems() == []
    editor.open(GAME.replace("reach", "span"), "duel.rules")
    (error,) = await file.problems(until=bool)
    assert text_at(file.text, error.range) == "reach"


@pytest.mark.parametrize("name", ["My Games", "Campaign #2", "50%25 a%20b", "Été 戦", "who?;&+[1]"])
async def test_a_folder_may_have_any_name(editor, tmp_path, name):
    (folder := tmp_path / name / "old").mkdir(parents=True)
    (folder / "duel.rules").write_text(GAME)
    rule = "define twice(f: fencer) = 2 * reach(f)\n"
    (far := folder.parent / "far.rules").write_text(OVER_GAME.replace("duel", "old/duel") + rule)
    added = [types.WorkspaceFolder(folder.parent.as_uri(), name)]
    change = editor.client.workspace_did_change_workspace_folders
    change(types.DidChangeWorkspaceFoldersParams(types.WorkspaceFoldersChangeEvent(added, [])))
    file = editor.open(OVER_GAME + rule, folder / "mine.rules")
    assert await file.problems() == []
    game = editor.open(GAME.replace("define reach", "define re‸ach"), folder / "duel.rules")
    assert set(await game.rename("span")) == {file.uri, game.uri, far.as_uri()}
    game.type(GAME.replace("reach", "span"))
    (error,) = await file.problems(until=bool)
    assert text_at(file.text, error.range) == "reach"
    change(types.DidChangeWorkspaceFoldersParams(types.WorkspaceFoldersChangeEvent([], added)))


async def test_an_error_of_the_game_s_own_is_shown_at_extends(duel, write):
    write("duel.rules", GAME.replace("f.hp", "f.hq"))
    file = duel("define one = 1\n")
    (error,) = await file.problems()
    assert error.range.start.line == 1
    assert error.message.startswith("duel.rules:10: a fencer has no `hq`")


async def test_a_slow_example_holds_up_neither_answers_nor_errors(editor):
    slow = "    for a in 1..9999:\n        for b in 1..9999:\n            expect a > 0\n"
    examples = "".join(f'example "{n}":\n{slow}' for n in range(200))
    file = editor.open(f'define one‸ = 1\nexample "quick":\n    expect no\n{examples}')
    await file.problems(until=bool)  # The slow ones are under way.
    assert "define one" in (await file.hover()).contents.value
    assert len(await file.problems()) < 100
    (error,) = await file.type("define one = two\n").problems()
    assert text_at(file.text, error.range) == "two"


# Completion


@pytest.mark.parametrize(
    ("line", "wanted", "unwanted"),
    [
        ("f.‸", {"hp", "standing", "side"}, {"f", "reach", "let"}),
        ("if f.st‸", {"stance", "standing"}, {"wild"}),
        (f'say "{AWKWARD} {{f.‸', {"hp"}, {"f"}),
        ("let n = max(1, reach(f), [g.‸ for g in all fencer])", {"hp"}, {"g"}),
        ("if f.stance == ‸", {"guarded", "wild"}, {"floor", "hp"}),
        ("f.stance = w‸", {"wild"}, {"floor"}),
        ("let n = 1 + ‸", {"f", "early", "reach", "floor", "roll"}, {"late", "strike", "let"}),
        ("‸", {"f", "strike", "let", "if"}, {"kind", "hp", "usual"}),
        ("strike(f, f, ‸", {"bonus:"}, {"attacker:"}),
        ('create fencer(side: "a", ‸', {"hp:", "stance:"}, {"side:", "standing:"}),
        ("let n = roll 2d6 ‸", {"keep", "exploding"}, {"let", "hp"}),
        ("let g: ‸", {"fencer", "stance", "number", "list"}, {"f", "floor"}),
        ("for g in all ‸", {"fencer"}, {"floor"}),
    ],
)
async def test_completion_on_a_half_typed_line(duel, line, wanted, unwanted):
    file = duel(f"step go(f: fencer):\n    let early = 1\n    {line}\n    let late = 2\n")
    offers = (await file.offers()).keys()
    assert wanted <= offers and not unwanted & offers


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("‸", "replace"),
        ("remove action ‸", "strike"),
        ("extend kind ‸", "fencer"),
        ("constraint fair on ‸", "strike"),
        ("constraint fair on strike:\n    require ‸", "attacker"),
        ("trigger fall(f: fencer) when f.‸", "hp"),
        ("define far(f: ‸", "fencer"),
        ("extend kind fencer:\n    derived low = ‸", "standing"),
        ("extend kind fencer:\n    show ‸", "standing"),
        ('example "x":\n    given a = ‸', "fencer"),
        ('example "x":\n    given a = fencer(side: "red")\n    expect a.‸', "hp"),
        ("replace define reach(f: fencer) = ‸", "usual"),
        ("step go(f: fencer):\n    say 1 +\n    say f.‸", "hp"),
        ('extends "‸', "skirmish"),
    ],
)
async def test_completion_elsewhere(duel, text, wanted):
    assert wanted in await duel(text).offers()


@pytest.mark.parametrize("line", ['say "a f.‸', "say 1 # f.‸", "say 2‸"])
async def test_nothing_is_offered_in_text_comments_or_numbers(duel, line):
    assert await duel(f"step go(f: fencer):\n    {line}").offers() == {}


async def test_a_completion_replaces_just_the_word_begun(duel):
    file = duel(f'step go(f: fencer):\n    say "{AWKWARD}" + f.sta‸ + "!"\n')
    item = (await file.offers())["stance"]
    assert edited(file.text, [item.text_edit]) == file.text.replace("f.sta", "f.stance")


@pytest.mark.parametrize(
    ("typed", "name", "result"),
    [
        ("replace ‸", "reach", "replace define reach(f: fencer):\n    return usual(f)"),
        (
            "replace action st‸",
            "strike",
            "replace action strike(attacker: fencer, target: fencer, bonus: number = 0):\n"
            "    usual(attacker, target, bonus)",
        ),
        ("extend kind fencer:\n    replace ‸", "standing", "replace derived standing = usual()"),
        ("kind ace is fencer:\n    replace h‸", "hp", "replace hp: number = 6"),
    ],
)
async def test_replace_writes_the_part_out(duel, typed, name, result):
    file = duel(typed)
    assert edited(file.text, [(await file.offers())[name].text_edit]).endswith(result)


async def test_every_replacement_of_skirmish_s_rules_is_sound(editor):
    offers = await editor.house_rule("replace ‸").offers()
    texts = [it.text_edit.new_text for it in offers.values() if it.detail]
    assert len(texts) > 30
    file = editor.house_rule("".join(f"replace {text}\n" for text in texts))
    assert await file.problems() == []


# Hover


async def test_hover_gives_a_description_as_plain_text(duel):
    file = duel(f'define low(f: fencer) = "{AWKWARD}" + "{{f.h‸p}}"')
    found = await file.hover()
    assert text_at(file.text, found.range) == "hp"
    assert found.contents == types.MarkupContent(
        types.MarkupKind.PlainText,
        "fencer.hp: number = 6\n\nTouches <b>left</b>, *at most* [six](command:quit).",
    )


async def test_hover_names_the_house_rules_that_change_a_part(editor, duel):
    told = 'define reach(f: fencer): number\n\nReplaced by "Tough" (mine.rules:4)'
    file = duel("replace define reach(f: fencer) = usual(f) + 1\ndefine far(f: fencer) = rea‸ch(f)")
    assert (await file.hover()).contents.value == told
    game = editor.open(GAME.replace("define reach", "define ‸reach"), "duel.rules")
    assert (await game.hover()).contents.value == told


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ("say roll 2‸d6", "roll 2d6: from 2 to 12, average 7"),
        ("say 1d8‸ + 1d4 - 1", "1d8 + 1d4 - 1: from 1 to 11, average 6"),
        ("say f.hp * roll (1‸d6 + 1)", "from 2 to 7, average 4.5"),
        ("say roll 4‸d6 keep highest 3", "average 14\n\nThat is their plain total"),
        ("say ‸f.hp +", "f: fencer"),
        ("say flo‸or(1)", "floor: a number rounded down"),
        ("f.stance = wi‸ld", "wild: stance"),
    ],
)
async def test_hover_on_dice_and_the_rest(duel, line, told):
    assert told in (await duel(f"step go(f: fencer):\n    {line}\n").hover()).contents.value


TURNS = """\
kind unit:
    hp: number = 1
action hit(u: unit): u.hp -= 1
sequence:
    for s in all side:
        fighting: s may hit once each   "Lay on."
        resting: say "{s}"
prefer hit by u.hp
define is_busy = turn.phase == fighting
"""


async def test_the_sequence_is_completed_explained_and_outlined(editor):
    def at(old, new):
        return editor.open(TURNS.replace(old, new))

    assert [*await at("turn.phase", "turn.‸").offers()] == ["round", "phase", "side", "piece"]
    assert "turn" in await at("turn.phase == fighting", "tu‸").offers()
    assert "hit" in await at("may hit", "may ‸").offers()
    assert "resting" in await at("== fighting", "== ‸").offers()
    assert "play is in" in (await at(".phase", ".ph‸ase").hover()).contents.value
    file = at("== fighting", "== fi‸ghting")
    assert (await file.hover()).contents.value.endswith("\n\nLay on.")
    assert [it.range.start.line for it in await file.definitions()] == [5]
    assert [it.name for it in (await file.outline())[2].children] == ["fighting", "resting"]


@pytest.mark.parametrize(
    ("marked", "name"),
    [("may ‸hit", "hit"), ("prefer ‸hit", "hit"), ("{‸s}", "s"), ("== ‸fighting", "fighting")],
)
async def test_rename_works_from_within_a_sequence(editor, marked, name):
    file = editor.open(TURNS.replace(marked.replace("‸", ""), marked))
    changes = await file.rename("other")
    assert edited(TURNS, changes[file.uri]) == re.sub(rf"\b{name}\b", "other", TURNS)


# Finding and renaming


async def test_definition_leads_into_the_shipped_game(editor):
    file = editor.house_rule(f'step go(u: unit):\n    say "{AWKWARD}{{u.hp_e‸ach}}"\n    if u.')
    (found,) = await file.definitions()
    assert found.uri == SKIRMISH.as_uri()
    line = SKIRMISH.read_text(encoding="utf-8").split("\n")[found.range.start.line]
    assert line[found.range.start.character :].startswith("hp_each: number")


async def test_definition_follows_usual_and_extends(editor, duel):
    (found,) = await duel("replace define reach(f: fencer) = us‸ual(f)").definitions()
    assert (text_at(GAME, found.range), found.range.start.line) == ("reach", 9)
    (found,) = await editor.open('extends "du‸el.rules"').definitions()
    assert found.uri.endswith("/duel.rules")


async def test_references_and_rename_reach_the_files_that_extend_this_one(editor, write):
    tough = OVER_GAME + f'define low(f: fencer) = "{AWKWARD}{{f.HP}}" # hp\n'
    write("tough.rules", tough)
    write("unrelated.rules", GAME)
    game = editor.open(GAME.replace("f.hp", "f.h‸p"), "duel.rules")
    places = [Path(it.uri).name for it in await game.references()]
    assert places == ["duel.rules"] * 6 + ["tough.rules"]
    changes = await game.rename("vigüe")
    assert edited(GAME, changes.pop(game.uri)) == GAME.replace("hp", "vigüe")
    assert [edited(tough, it) for it in changes.values()] == [tough.replace("HP", "vigüe")]


@pytest.mark.parametrize(
    ("text", "name", "why"),
    [
        ("define low(u: unit) = u.mor‸ale", "nerve", "ships with Pennon"),
        ("define low(u: unit) = u.na‸me", "title", "built in"),
        ("define low(‸u: unit) = u.hp", "d6", "cannot be a name"),
        ("define low(‸u: unit) = u.hp", "if", "cannot be a name"),
        ("define low(‸u: unit) = u.hp", "a b", "cannot be a name"),
        ("define ‸low(u: unit) = u.hp", "hits", "already"),
        ("define one = 1\ndefine low(‸n: number) = n + one", "one", "already means"),
        ("define ‸one = 1\ndefine two = one +", "unity", "errors"),
        ("define one = ‸1", "two", "nothing to rename"),
    ],
)
async def test_rename_refuses(editor, text, name, why):
    with pytest.raises(JsonRpcException, match=why):
        await editor.house_rule(text).rename(name)


async def test_rename_refuses_in_a_shipped_file_that_is_open(editor):
    text = SKIRMISH.read_text(encoding="utf-8").replace("let die", "let ‸die", 1)
    with pytest.raises(JsonRpcException, match="ships with Pennon"):
        await editor.open(text, SKIRMISH).rename("pips")


async def test_the_outline_keeps_a_part_that_is_half_typed(editor):
    symbols = await editor.open(GAME.replace("target.hp -= 1", "target.")).outline()
    assert [it.name for it in symbols] == ["stance", "fencer", "reach", "strike", "a touch"]
    assert [it.name for it in symbols[1].children] == ["hp", "stance", "standing"]


async def test_colours_tell_a_keyword_from_a_name_like_it(duel):
    file = duel(f'step go(say: fencer):\n    say "{AWKWARD}{{say.hp}}" + 2d6 # wild')
    assert (await file.colours())[4:] == [
        ("step", "keyword"), ("go", "method"), ("say", "variable"), ("fencer", "class"),
        ("say", "keyword"), (f'"{AWKWARD}{{', "string"), ("say", "variable"), ("hp", "property"),
        ('}"', "string"), ("2d6", "number"), ("# wild", "comment"),
    ]  # fmt: skip


async def test_formatting_keeps_line_ends_and_leaves_a_broken_file_alone(editor):
    file = editor.open('define a=1+2\r\n\r\nstep go():\r\n  say "\U0001f409"+"é"')
    neat = 'define a = 1 + 2\r\n\r\nstep go():\r\n    say "\U0001f409" + "é"\r\n'
    assert await file.formatted() == neat
    assert await file.type("define a=1+\n").formatted() == "define a=1+\n"


# Scenarios and troop files

SCENARIO = (
    "rules: skirmish\ninclude: old-school\nsides:\n  red:\n    pikes: {like: bandits, count: 9}\n"
)


async def test_errors_in_a_scenario(editor):
    file = editor.open(SCENARIO + f"    b{AWKWARD}: {{like: bandits, cuont: 3}}\n", "s.yaml")
    (error,) = await file.problems()
    assert text_at(file.text, error.range) == "cuont"
    file.type(SCENARIO.replace("count: 9", "count: 0"))
    (error,) = await file.problems(until=bool)
    assert "A unit needs members" in error.message


async def test_other_yaml_is_left_alone(editor):
    file = editor.open("rules:\n  line-length: disable\n‸", "lint.yaml")
    assert await file.problems() == [] and await file.offers() == {}


@pytest.mark.parametrize(
    ("line", "wanted", "unwanted"),
    [
        (f"    b{AWKWARD}: {{count: 3, ‸", {"hp_each", "like"}, {"count", "alive", "spells"}),
        ("    bob: {kind: character, sp‸}", {"spells"}, {"hp_each"}),
        ("    bob:\n      count: 3\n      ‸", {"morale"}, {"count"}),
        ("    bob: {like: light i‸", {"light infantry", "bandits"}, {"hp"}),
        ("    bob: {status: ‸, count: 1}", {"steady", "routed"}, {"down"}),
        ("    bob: {kind: ‸", {"unit", "character"}, {"combatant"}),
        ("    bob: {kind: character, within: ‸", {"pikes"}, {"bandits"}),
        ("battle: {‸", {"round"}, {"hp"}),
        ("tr‸", {"troops"}, {"hp"}),
    ],
)
async def test_completion_in_a_scenario(editor, line, wanted, unwanted):
    offers = (await editor.open(SCENARIO + line, "s.yaml").offers()).keys()
    assert wanted <= offers and not unwanted & offers


async def test_a_troop_file_goes_by_its_rules_or_those_of_its_scenario(editor, write):
    write("duel.rules", GAME)
    write("s.yaml", "rules: duel.rules\ninclude: school.yaml\nsides: {}\n")
    file = editor.open("troops:\n  novice: {stance: ‸", "school.yaml")
    assert list(await file.offers()) == ["guarded", "wild"]
    (error,) = await file.type("rules: duel.rules\ntroops:\n  novice: {stance: sly}").problems()
    assert text_at(file.text, error.range) == "sly"


# Bad input


async def _ask_everything(file):
    _, _, _, symbols, _ = await asyncio.gather(
        file.offers(), file.hover(), file.definitions(), file.outline(), file.colours()
    )
    for symbol in symbols:
        whole, name = symbol.range, symbol.selection_range
        assert symbol.name and whole.start <= name.start <= name.end <= whole.end
    return await file.problems()


@pytest.mark.parametrize(
    "text",
    [
        "\0\0\0define a = 1",
        "define a = 1\x0c\u2028\ndefine b = c",
        'define a = "\ud800"',
        "define a = " + "(" * 5000,
        "define a = " + "-" * 5000 + "1",
        "define a = " + "9" * 5000 + "d" + "9" * 5000,
        "define a" + "\u0301" * 5000 + " = b",
        "#" * 1_100_000,
        'extends "mine.rules"',
        'extends "."',
        'example "":\n    expect',
    ],
    ids=lambda text: ascii(text[:16]),
)
async def test_bad_text_gets_an_error_and_answers(editor, text):
    assert await _ask_everything(editor.open(text))


async def test_a_text_with_no_file_and_a_cursor_past_its_end(editor):
    file = editor.open(HEADING + "define a = hits", "untitled:Untitled-1")
    file.cursor = types.Position(99, 99)
    assert await _ask_everything(file)


def _cuts():
    """Every file is cut, and the short ones most often, since they cost the least."""
    paths = sorted(it for it in ROOT.rglob("*") if it.suffix in (".rules", ".yaml"))
    texts = {path: path.read_text(encoding="utf-8") for path in paths}
    chance = random.Random(15)
    paths += chance.choices(paths, [len(texts[it]) ** -2 for it in paths], k=500 - len(paths))
    return [(it.suffix, texts[it][: chance.randrange(len(texts[it]))]) for it in paths]


@pytest.mark.parametrize("tenth", range(10))
async def test_shipped_files_cut_off_at_500_places(editor, tenth):
    """Each is checked, and every third is asked something as well."""
    asks = cycle([File.offers, File.hover, File.definitions, File.outline, File.colours])
    for number, (suffix, text) in enumerate(_cuts()[tenth::10], tenth):
        file = editor.open(text, f"cut{suffix}")
        if number % 3 == 0:
            await next(asks)(file)
        assert all(it.range.end.line <= text.count("\n") for it in await file.problems())


async def test_no_other_command_imports_pygls():
    code = "import sys, pennon.repl.cli as c; c.main(['list']); sys.exit('pygls' in sys.modules)"
    assert subprocess.run([sys.executable, "-P", "-c", code], capture_output=True).returncode == 0


async def test_d66_is_not_told_as_one_die(duel):
    assert await duel("define omen = roll d‸66\n").hover() is None
    assert "from 1 to 66" in (await duel("define omen = roll 1d‸66\n").hover()).contents.value
