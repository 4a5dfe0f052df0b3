"""`run.py` mends its virtual environment. pip is left out, so that nothing is downloaded."""

import importlib.util
import subprocess
import sys
import venv

import pytest
from playing import ROOT


@pytest.mark.skipif(sys.platform == "win32", reason="a venv there holds copies, not links")
@pytest.mark.parametrize("gone", ["dangling", "deleted"])
def test_a_venv_whose_python_has_gone_is_made_again(tmp_path, monkeypatch, gone):
    home, create, run = tmp_path / "venv", venv.create, subprocess.run
    monkeypatch.setenv("PENNON_VENV", str(home))
    spec = importlib.util.spec_from_file_location("run", ROOT / "run.py")
    spec.loader.exec_module(script := importlib.util.module_from_spec(spec))
    installs = []

    def run_without_installing(command, **options):
        if "install" in command:
            installs.append(command)
            command = [command[0], "-c", ""]
        return run(command, **options)

    monkeypatch.setattr(venv, "create", lambda at, with_pip, **options: create(at, **options))
    monkeypatch.setattr(subprocess, "run", run_without_installing)
    script.set_up(for_tests=False)
    (home / "mine.txt").touch()
    for link in home.glob("bin/python*"):
        link.unlink()
        if gone == "dangling":
            link.symlink_to(tmp_path / "no-such-python")
    script.set_up(for_tests=False)
    assert len(installs) == 2 and run([script.PYTHON, "-c", ""]).returncode == 0
    assert (home / "mine.txt").exists()
