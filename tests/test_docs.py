"""Runs the examples in README.md and docs/, each page from top to bottom in an empty folder.

- A `rules` or `yaml` block is a whole file, and must pass `pennon check`. If the text before it
  ends with a file name in backquotes and a colon, it is saved under that name for later blocks.
  One that the next block checks itself may be wrong on purpose.
- In a `console` block, each `$ pennon` line is run with the `>` lines after it as input. The output
  shown under a line must match, with `...` standing for any lines. Showing none checks none.
  `$ cat FILE` is compared too. Other programs, and studies of many battles, are not run.
- A `csv` block is saved in the same way, and not checked.
- A `python` block is run. A `text` block is a fragment, and is left alone.

`REFRESH_DOCS=1 pytest tests/test_docs.py` rewrites the output that no longer matches.
"""

import os
import re
import shlex
import sys
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote

import pytest

from pennon.interpreter.battle.commands.registry import COMMANDS
from pennon.repl.cli.options import read_options

ROOT = Path(__file__).resolve().parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
FENCE = re.compile(r"^```(?P<language>\w*).*\n(?P<body>(?:.*\n)*?)```$", re.MULTILINE)
FILE_NAME = re.compile(r"`([\w./-]+\.(?:rules|yaml|csv))`:\s*\Z")
REFRESHING = bool(os.environ.get("REFRESH_DOCS"))
MOST_BATTLES = 2000

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


@dataclass
class Exchange:
    """A line typed at the shell or the prompt, and the output shown under it."""

    typed: str
    shown: list[str] = field(default_factory=list)

    def matches(self, printed):
        lines = (r"(?:.*\n)*?" if it == "..." else re.escape(it) + "\n" for it in self.shown)
        return not self.shown or re.fullmatch("".join(lines), "".join(f"{it}\n" for it in printed))

    def refresh(self, printed):
        """Keeps as many lines before and after a gap as there were."""
        if "..." in self.shown:
            head, tail = self.shown.index("..."), self.shown[::-1].index("...")
            printed = [*printed[:head], "...", *printed[max(head, len(printed) - tail) :]]
        self.shown = printed


def sessions_in(body):
    """One list of exchanges for each shell command."""
    sessions = []
    for line in body.splitlines():
        if line.startswith("$ ") or not sessions:
            sessions.append([Exchange(line)])
        elif line.startswith("> ") and not sessions[-1][0].typed.startswith("$ cat "):
            sessions[-1].append(Exchange(line))
        else:
            sessions[-1][-1].shown.append(line)
    return sessions


def arguments_of(line):
    """What to give `pennon`; None for another program's command, or one too slow to run here."""
    found = re.fullmatch(r'\$ (?:pennon|python3 run\.py)( (?:"[^"]*"|[^"|<>])*)?', line)
    arguments = found and (shlex.split(found[1] or "", comments=True) or ["play"])
    if not arguments or arguments[0] == "test":
        return None
    options = read_options(arguments)
    battles = getattr(options, "battles", 0)
    slow = (battles is None or battles > MOST_BATTLES) and not getattr(options, "battle", None)
    return None if slow else arguments


def compare(exchange, printed):
    if not exchange.matches(printed):
        assert REFRESHING, "\n".join([f"`{exchange.typed}` now prints:", *printed])
        exchange.refresh(printed)


def play(session, pennon):
    if session[0].typed.startswith("$ cat "):
        compare(session[0], Path(session[0].typed[6:]).read_text(encoding="utf-8").splitlines())
    if not (arguments := arguments_of(session[0].typed)):
        return
    run = pennon(*arguments, stdin="".join(f"{it.typed[2:]}\n" for it in session[1:]))
    rest = run.out.splitlines()
    for exchange, following in zip(session, [*session[1:], None], strict=True):
        assert not following or following.typed in rest, run.out
        end = rest.index(following.typed) if following else len(rest)
        compare(exchange, rest[:end])
        rest = rest[end + 1 :]
    shown = [line for exchange in session for line in exchange.shown]
    assert bool(run.status) == any(it.startswith(("error", "refused")) for it in shown), run.out


def check_file(block, pennon, write):
    page = block.string
    named = FILE_NAME.search(page[: block.start()][-200:])
    name = write(named[1] if named else f"block.{block['language']}", block["body"])
    following = FENCE.search(page, block.end())
    if not (following and following["body"].startswith(f"$ pennon check {name}\n")):
        run = pennon("check", name)
        assert run.status == 0, run.out


@each_page
def test_the_examples_run_as_shown(page, pennon, write, monkeypatch):
    monkeypatch.setattr(sys, "stderr", sys.stdout)  # In one stream, as a reader sees them.
    Path("examples").symlink_to(ROOT / "examples")
    variables = {}

    def run_block(block):
        if block["language"] in ("rules", "yaml"):
            check_file(block, pennon, write)
        elif block["language"] == "csv":
            write(FILE_NAME.search(text[: block.start()])[1], block["body"])
        elif block["language"] == "python":
            exec(compile(block["body"], page.name, "exec"), variables)
        elif block["language"] == "console":
            lines = []
            for session in sessions_in(block["body"]):
                play(session, pennon)
                lines += [line for it in session for line in (it.typed, *it.shown)]
            return "\n".join(["```console", *lines, "```"])
        return block[0]

    text = page.read_text(encoding="utf-8")
    refreshed = FENCE.sub(run_block, text)
    if REFRESHING and refreshed != text:
        page.write_text(refreshed, encoding="utf-8")


def prose_of(page):
    return FENCE.sub("", page.read_text(encoding="utf-8"))


def links_in(page):
    return re.findall(r"\]\(([^)\s:]+)\)", re.sub(r"`[^`\n]*`", "", prose_of(page)))


def anchors_in(page):
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@each_page
def test_the_links_lead_somewhere(page):
    for link in links_in(page):
        name, _, anchor = unquote(link).partition("#")
        target = page.parent / name if name else page
        assert target.exists(), link
        assert not anchor or anchor in anchors_in(target), link


def test_the_readme_lists_every_page():
    assert {page.relative_to(ROOT).as_posix() for page in PAGES[1:]} <= set(links_in(PAGES[0]))


def test_every_command_and_option_is_documented(pennon):
    text = (ROOT / "docs/commands.md").read_text(encoding="utf-8")
    subcommands = re.findall(r"^    (\w+) ", pennon("--help").out, re.MULTILINE)
    helps = "".join(pennon(name, "--help").out for name in subcommands)
    options = set(re.findall(r"(?<![\w-])--[a-z-]+", helps))
    wanted = [*(f"pennon {it}" for it in subcommands), *(f"`{it}" for it in COMMANDS), *options]
    assert subcommands
    assert [it for it in wanted if it not in text] == []
