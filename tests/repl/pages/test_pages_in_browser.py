"""Both pages as a real browser lays them out: at the width of a phone, and on paper."""

import json
import os
import re
import shutil
import subprocess
from html import escape, unescape
from pathlib import Path
from typing import Any

import pytest
from playing import ROOT

from pennon.interpreter import Battle
from pennon.interpreter.api.pages import load_chronicle, load_deck
from pennon.interpreter.compiler.checker.check import check
from pennon.interpreter.compiler.sources.layers import with_rules
from pennon.interpreter.host.disk import DISK
from pennon.repl.pages.report import report
from pennon.repl.pages.rulebook import rulebook
from pennon.repl.pages.unit_cards import cards

EXAMPLES = ROOT / "examples"
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
PHONE = 360

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="there is no chromium on PATH")

# A headless window cannot be made as narrow as a phone, but a frame can.
FRAME = """<!DOCTYPE html><meta charset="utf-8"><pre id="seen"></pre><script>
function look(page) {
  document.getElementById("seen").textContent = JSON.stringify({
    text: page.body.innerText,
    width: page.documentElement.scrollWidth,
    active: page.querySelectorAll("script, link, img, iframe").length,
    charts: [...page.querySelectorAll("svg .line")].map(it => it.getBoundingClientRect().width),
  });
}
</script><iframe width="%d" onload="look(this.contentDocument)" srcdoc="%s"></iframe>"""


def browse(folder: Path, html: str, *options: str) -> str:
    (page := folder / "page.html").write_text(html, encoding="utf-8")
    as_root = hasattr(os, "geteuid") and os.geteuid() == 0
    command = [
        str(CHROMIUM),
        *["--no-sandbox"] * as_root,
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        f"--user-data-dir={folder / 'profile'}",
        *options,
        page.as_uri(),
    ]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=True, timeout=120)
    return done.stdout


def on_a_phone(folder: Path, html: str) -> Any:
    found = re.search(
        r'<pre id="seen">(.+?)</pre>', browse(folder, FRAME % (PHONE, escape(html)), "--dump-dom")
    )
    assert found
    seen = json.loads(unescape(found[1]))
    assert seen["width"] <= PHONE
    assert seen["active"] == 0
    return seen


@pytest.mark.parametrize(
    ("rules", "expected"),
    [
        ("skirmish", "321–640\t10"),
        ("rule-of-five", "Nobody is engaged with more than five enemies."),
        (EXAMPLES / "warlords.rules", "plate\t16\t2 House rule: Warlords"),
    ],
)
def test_a_rulebook_on_a_phone(tmp_path: Path, rules: str | Path, expected: str) -> None:
    html = rulebook(check(with_rules(DISK, (), [rules])), html=True)
    assert expected in on_a_phone(tmp_path, html)["text"]


def test_skirmish_prints_on_two_pages(tmp_path: Path) -> None:
    pdf = tmp_path / "skirmish.pdf"
    html = rulebook(check(with_rules(DISK, (), ["skirmish"])), html=True)
    # Fonts differ from one system to the next, so measure in the one whose widths all share.
    html = html.replace("</style>", 'body { font-family: "Times New Roman", serif }</style>')
    browse(tmp_path, html, f"--print-to-pdf={pdf}")
    assert len(re.findall(rb"/Type\s*/Page\b", pdf.read_bytes())) == 2


@pytest.mark.parametrize(
    "game", [*sorted(it.stem for it in ROOT.glob("rulesets/games/*.rules")), "skirmish/full"]
)
def test_a_crib_sheet_prints_on_one_page(tmp_path: Path, game: str) -> None:
    pdf = tmp_path / "crib.pdf"
    html = rulebook(check(with_rules(DISK, (), [game])), html=True, brief=True)
    browse(tmp_path, html, f"--print-to-pdf={pdf}")
    assert len(re.findall(rb"/Type\s*/Page\b", pdf.read_bytes())) == 1


SPILLS = """<!DOCTYPE html><meta charset="utf-8"><pre id="seen"></pre><script>
onload = () => {
  const cards = [...document.querySelectorAll("iframe")]
    .flatMap(frame => [...frame.contentDocument.querySelectorAll(".card")]);
  const spills = card => [card, ...card.querySelectorAll("*")].some(it =>
    it.scrollWidth > it.clientWidth + 1 && it.clientWidth > 0
    || it.getBoundingClientRect().right > card.getBoundingClientRect().right);
  seen.textContent = JSON.stringify([cards.length, cards.filter(spills).map(it => it.innerText)]);
};
</script>"""


def test_cards_stay_within_their_borders(tmp_path: Path, write) -> None:
    long = "W" * 36
    weapons = (
        f"[{{name: {long}, damage: 1d6}}, {{name: bow, damage: 1d8, missile: yes, shots: 30}}]"
    )
    piece = f"{{count: 900000, hp_each: 900, notes: {long * 4}, weapons: {weapons}}}"
    wide = write("wide.yaml", f"rules: skirmish/full\nsides:\n  {long}s:\n    {long}: {piece}")
    scenarios = [wide, *ROOT.glob("rulesets/scenarios/*.yaml"), EXAMPLES / "storm.yaml"]
    decks = [load_deck(str(it), (), 1)[0] for it in scenarios]
    frames = ""
    for html in (cards(deck, html=True) for deck in decks):
        printed = html.replace("@media print", "@media all")
        for width, page in ((PHONE, html), (680, html), (718, printed)):  # A4, less its margins.
            frames += f'<iframe width="{width}" srcdoc="{escape(page)}"></iframe>'
    found = re.search(r'"seen">(.+?)</pre>', browse(tmp_path, SPILLS + frames, "--dump-dom"))
    assert json.loads(unescape(found[1])) == [3 * sum(len(it.cards) for it in decks), []]


@pytest.mark.parametrize(
    ("scenario", "rules", "charts", "expected"),
    [
        ("lord-baba", ["m20"], 8 * 3, "spears hit thieves for 36."),
        ("magnus", [], 6 * 3, "Magnus hit first"),
    ],
)
def test_a_report_on_a_phone(
    tmp_path: Path, scenario: str, rules: list[str], charts: int, expected: str
) -> None:
    note = "<script>document.body.remove()</script>" + "a" * 80
    path = tmp_path / "fought.battle"
    with Battle.load(scenario, seed=1, record=path) as battle:
        for command in (EXAMPLES / f"{scenario}.commands").read_text().splitlines():
            assert battle.run(command).ok
        assert battle.run(f"note {note}").ok
    seen = on_a_phone(tmp_path, report(load_chronicle(path, rules), html=True))
    assert expected in seen["text"]
    assert note in seen["text"]
    assert len(seen["charts"]) == charts
    assert min(seen["charts"]) > 30
