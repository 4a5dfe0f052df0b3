"""Every rule file that ships is as `pennon format` would leave it."""

from playing import ROOT


def test_every_shipped_rule_file_is_formatted(pennon):
    paths = [*ROOT.glob("rulesets/**/*.rules"), *ROOT.glob("examples/**/*.rules")]
    run = pennon("format", "--check", *paths)
    assert [line for line in run.out.splitlines() if "already" not in line] == []
    assert run.status == 0, run.err
