"""These go by PyYAML's wording, so they tell whether a new version of it can be allowed."""

import pytest

from pennon.grammar.diagnostics import PennonError
from pennon.grammar.source import Source
from pennon.interpreter.battle.scenarios.yaml_nodes import read_yaml


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("a:\n\tb: 1", 2, "there is a tab"),
        ("a: {b: 1\nc: 2", 2, "part of the `{...}`"),
        ('a: 1\nb: "open\nc: 2', 2, "never closed"),
        ('a: "C:\\games"', 1, "a backslash"),
        ('a: "C:\\Users"', 1, "a backslash"),
        ("a: 1\nb\nc: 2", 2, "needs a colon"),
        ("a: Baba: the Bold", 1, "colon is unexpected"),
        ("a:\n    b: 1\n  c: 2", 3, "does not line up"),
        ("a: {notes: who?, hp: 3}", 1, "does not take this `?` as text"),
        ("a: [b,\n  who? me]", 2, "does not take this `?` as text"),
        ("a: {notes: see [1]}", 1, "does not take this `[` as text"),
        ("a: {notes: - x}", 1, "does not take this `-` as text"),
        ("a: {notes: the # one}\nb: 2", 1, "this # is a comment"),
        ("a: {n: #1}", 1, "this # is a comment"),
        ('a: {notes: "Red" Tom, hp: 3}', 1, 'ends at the `"`'),
        ('a: {notes: "Red" hp: 3}', 1, "part of the `{...}`"),
        ("a: 'Tom's men'", 1, "ends at the `'`"),
        ("a: [big] wolf", 1, "ends at the `]`"),
        ("a: {hp: 3},\nb: 2", 1, "this `,` is left over"),
        ("a: @b", 1, "cannot be written like this"),
    ],
)
def test_each_error_is_reworded_and_placed(text, line, cause):
    with pytest.raises(PennonError) as raised:
        read_yaml(Source("s.yaml", text))
    (error,) = raised.value.diagnostics
    assert cause in error.title and error.span.line == line
