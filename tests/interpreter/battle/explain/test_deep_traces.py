"""The deepest rules that load can be explained."""

import pytest
from playing import typed


def chain(calls, terms):
    """Each formula adds `terms` to what the one before gives, and the first rolls a die."""
    lines = ["kind man:", "    hp: number = 0", "define f0(x: number) = roll 1d6"]
    lines += [f"define f{n}(x: number) = f{n - 1}(x){' + x' * terms}" for n in range(1, calls + 1)]
    return "\n".join(
        [*lines, "action go(a: man):", f"    a.hp = f{calls}(1)", '    say "{a.hp}"\n']
    )


@pytest.mark.parametrize(("calls", "terms"), [(37, 3), (3, 50), (37, 50)])
def test_a_deep_trace_is_told_by_play_why_report_and_what_if(pennon, write, calls, terms):
    write("deep.rules", chain(calls, terms))
    write("more.rules", "replace define f0(x: number) = roll 1d6 + 1\n")
    write("s.yaml", "rules: deep.rules\nsides: {red: {a: {}}}\n")
    commands = typed("go a rolled 4", "why", "why a.hp")
    runs = [
        pennon("play", "s.yaml", "--record", "b.battle", stdin=commands),
        pennon("report", "b.battle", "--rules", "more.rules"),
    ]
    for run in runs:
        assert run.status == 0, run.err
        assert "1d6 = 4" in run.out
        assert str(4 + calls * terms) in run.out
    assert pennon("replay", "b.battle", "--rules", "more.rules").status == 0
