"""Every test runs in an empty folder of its own, and never touches the user's own files."""

import io
import sys
import textwrap
from pathlib import Path
from typing import NamedTuple

import pytest
from conformance.seeds import first_seed_of_commit
from hypothesis import HealthCheck, settings

from pennon.repl.cli.dispatch import main

ROOT = Path(__file__).resolve().parent.parent

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_report_header():
    return f"generated games: seeds 0 to 11, and 12 more from FIRST_GAME={first_seed_of_commit()}"


class Run(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture(autouse=True)
def own_folder(tmp_path, tmp_path_factory, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.getbasetemp() / "cache"))
    monkeypatch.setenv("XDG_DATA_HOME", str(data := tmp_path_factory.mktemp("data")))
    monkeypatch.setattr("platformdirs.user_data_path", lambda *_, **__: data / "pennon")
    for name in ("NO_COLOR", "FORCE_COLOR", "COLUMNS"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def examples():
    return ROOT / "examples"


@pytest.fixture
def write():
    """Write a file in the test's folder, from text that may be indented."""

    def write_file(name, text):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
        return name

    return write_file


@pytest.fixture
def pennon(capsys, monkeypatch):
    """Run the command line in this process, with text or bytes piped to it."""

    def run(*arguments, stdin=""):
        data = stdin.encode() if isinstance(stdin, str) else stdin
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(data))))
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            status = stop.code
        return Run(status, *capsys.readouterr())

    return run
