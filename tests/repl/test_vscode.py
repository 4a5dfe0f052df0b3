"""The extension keeps up with Pennon. Its own tests need Node, and `.ci/run` runs them."""

import json
import os
import re
from pathlib import Path

from pennon.grammar.parser import GRAMMAR
from pennon.repl.cli.options import VERSION

EXTENSION = Path(__file__).resolve().parents[2] / "repl/vscode"


def read(name):
    return json.loads((EXTENSION / name).read_text(encoding="utf-8"))


def uncoloured_keywords():
    rules = re.sub(r"//.*", "", GRAMMAR.read_text(encoding="utf-8"))
    keywords = set(re.findall(r'"([a-z]+)"', rules))
    groups = read("pennon.tmLanguage.json")["repository"].values()
    patterns = " ".join(it.get("match", "") for group in groups for it in group.get("patterns", []))
    coloured = set(re.findall(r"[a-z]+", re.sub(r"\\.", " ", patterns)))
    assert "trigger" in keywords
    return sorted(keywords - coloured)


def test_the_colours_know_every_keyword():
    """With REFRESH_DOCS set, it adds new ones to the pattern for a word before a value."""
    if os.environ.get("REFRESH_DOCS"):
        path, last = EXTENSION / "pennon.tmLanguage.json", "default|answered"
        added = "|".join([last, *uncoloured_keywords()])
        path.write_bytes(path.read_bytes().replace(last.encode(), added.encode()))
    assert uncoloured_keywords() == []


def test_it_has_pennons_version():
    assert read("package.json")["version"] == VERSION
