"""A card has boxes for what the rules use up, whatever the game."""

import re

import pytest
from playing import EXAMPLES


def cards(pennon, *arguments):
    """Each card's text, by the name at its head."""
    run = pennon("cards", *arguments)
    assert run.status == 0, run.err
    found = (card.partition(" *") for card in run.out.replace("\xa0", " ").split("### ")[1:])
    return {name: text for name, _, text in found}


def tracks(card):
    lines = re.findall(r"^\*\*(.+)\*\* (☐\d.*)", card, re.MULTILINE)
    return {label: re.findall(r"☐([\d.]+)", boxes) for label, boxes in lines}


def test_only_what_is_used_up_has_boxes(pennon):
    found = cards(pennon, "the-ford")
    assert tracks(found["witch"]) == {"hp": ["6", "5", "4", "3", "2", "1"], "spells": ["1"]}
    assert list(tracks(found["levy"])) == ["hp"]
    assert "**status** ☒ steady ☐ broken ☐ routed" in found["levy"]
    assert "morale **7**" in found["levy"]
    assert not re.search("actions left|rally tried", found["levy"])


@pytest.mark.parametrize(("count", "stride"), [(8, 1), (36, 5), (70, 10), (4000, 500)])
def test_a_large_number_has_few_boxes(pennon, write, count, stride):
    write("host.yaml", f"rules: skirmish\nsides:\n  red:\n    host: {{count: {count}, hp_each: 5}}")
    card = cards(pennon, "host.yaml")["host"]
    assert tracks(card)["hp"] == [str(n) for n in range(count * 5, 0, -stride)]
    assert ("now …" in card) == (stride > 1)


def test_it_says_where_a_shown_formula_turns(pennon):
    # Eight hounds of 11 hit points: scale is 3 for five or fewer, and 1 for the last.
    assert "Scale becomes 3 at 55, 1 at 11." in cards(pennon, "the-ford")["hounds"]
    # Forty-five of 4.5: scale is 6 for forty, and 3 for five.
    assert "6 at 180, 5 at 90, 4 at 45, 3 at 22.5, 1 at 4.5." in cards(pennon, "the-ford")["levy"]


def test_records_lists_and_conditions(pennon):
    found = cards(pennon, EXAMPLES / "storm.yaml")
    lengths = {label: len(boxes) for label, boxes in tracks(found["archers"]).items()}
    assert lengths == {"ranks 1": 8, "ranks 2": 8, "bow: shots": 3, "sling: shots": 3}
    assert "| sling | 3 | 5 | 3 | 1 |" in found["archers"]
    assert "☐ blessed ☐ pinned" in found["archers"]
    assert tracks(found["watch"])["luck"] == ["1"]


def test_notes_stay_text_and_rolled_values_name_their_seed(pennon, write, tmp_path):
    piece = '{count: 2d6, hp_each: 1, notes: "<script>poison</script>"}'
    write("rats.yaml", f"rules: skirmish\nsides:\n  red:\n    rats: {piece}")
    assert pennon("cards", "rats.yaml", "--seed", 7, "-o", "cards.html").status == 0
    html = (tmp_path / "cards.html").read_text(encoding="utf-8")
    assert "&lt;script&gt;poison" in html
    assert "play with seed 7" in html
    status = pennon("play", "rats.yaml", "--seed", 7, stdin="eval rats.count\n")
    assert html.count('class="box"') == int(status.out.split()[-1])
    assert "--seed" not in pennon("cards", "the-ford").out


def test_a_table_too_wide_for_a_card_is_a_line_for_each_record(pennon):
    card = cards(pennon, "the-outpost")["troopers"]
    assert "Weapon **cannon** · bearers **1** · range **36** · attacks **1d3** ·" in card
    assert "|" not in card
