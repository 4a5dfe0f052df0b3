"""Hints for the page, which has no command line: none names a flag or `pennon`."""

import re

from pennon.grammar.diagnostics import Diagnostic

_OF_THE_COMMAND_LINE = re.compile(r"(?<![\w-])--[a-z]{2}|\bpennon [a-z]")
# By how the hint starts. Any other is left out.
_INSTEAD = {
    "choose it with --rules": "tick it when you start a battle",
    "`pennon list`": "the Rules and Battles screens list what there is",
    "`pennon new house-rule`": "the Rules screen makes files to start from",
    "`pennon new classic`": "check what was pasted, or choose how to read it",
    "choose one, as in --as": "choose one, under “Read them as”",
    "a command, or a formula after --of": "give a command, or a formula",
    "add --side": "choose a side",
}


def page_hint(hint: str) -> str:
    if not _OF_THE_COMMAND_LINE.search(hint):
        return hint
    return next((new for start, new in _INSTEAD.items() if hint.startswith(start)), "")


def in_page_words(it: Diagnostic) -> Diagnostic:
    hint, other_hint = page_hint(it.hint), page_hint(it.other_hint)
    return Diagnostic(it.code, it.title, it.span, hint, it.other, other_hint, it.warning)
