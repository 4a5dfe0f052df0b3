"""The extension keeps up with Pennon. Its own tests need Node, and `.ci/run` runs them."""

import json
import re
from pathlib import Path

from pennon.grammar.parser import GRAMMAR
from pennon.repl.cli.options import VERSION

EXTENSION = Path(__file__).resolve().parents[2] / "repl/vscode"


def read(name):
    return json.loads((EXTENSION / name).read_text(encoding="utf-8"))


def test_the_colours_know_every_keyword():
    rules = re.sub(r"//.*", "", GRAMMAR.read_text(encoding="utf-8"))
    keywords = set(re.findall(r'"([a-z]+)"', rules))
    groups = read("pennon.tmLanguage.json")["repository"].values()
    patterns = " ".join(it.get("match", "") for group in groups for it in group.get("patterns", []))
    coloured = set(re.findall(r"[a-z]+", re.sub(r"\\.", " ", patterns)))
    assert "trigger" in keywords and keywords - coloured == set()


def test_it_has_pennons_version():
    assert read("package.json")["version"] == VERSION
