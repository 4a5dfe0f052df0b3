#!/usr/bin/env python3
"""Sets Pennon up in `.venv`, the first time, and runs it.

python3 run.py               fight Lord Baba
python3 run.py web           open Pennon in a browser
python3 run.py site -o DIR   build that page, for any web host
python3 run.py test [...]    run the tests
python3 run.py benchmark     measure speed and memory
python3 run.py COMMAND ...   any other `pennon` command
"""

import hashlib
import os
import signal
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
HOME = Path(os.environ.get("PENNON_VENV") or ROOT / ".venv")
PYTHON = HOME / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
CHORES = {
    "test": ["-m", "pytest", "--numprocesses=auto", "--dist=worksteal"],
    "benchmark": ["benchmarks/run.py"],
}


def make_venv() -> None:
    """Over a broken one, if need be. A folder that the user chose is never emptied."""
    try:
        # venv would leave a link to a Python that has gone.
        links = [path for path in HOME.glob("bin/python*") if path.is_symlink()]
        for path in (*links, HOME / "installed", HOME / "installed-for-tests"):
            path.unlink(missing_ok=True)
        own = HOME == ROOT / ".venv"
        venv.create(HOME, clear=own, with_pip=True, symlinks=os.name != "nt")
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"Cannot make {HOME}: {error}\nOn Debian or Ubuntu, install python3-venv.")


def venv_works() -> bool:
    """An upgrade may take away the Python that it was made from, or put another in its place."""
    probe = "import importlib.util, sys; sys.exit(not importlib.util.find_spec('pip'))"
    try:
        return not subprocess.run([str(PYTHON), "-I", "-c", probe], capture_output=True).returncode
    except OSError:
        return False


def set_up(for_tests: bool) -> None:
    """Install again only if the requirements, the place on disk or the Python have changed."""
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    stamp = HOME / ("installed-for-tests" if for_tests else "installed")
    works = venv_works()
    if works and stamp.exists() and stamp.read_text() == wanted:
        return
    print(f"Setting up in {HOME}; this happens once.", file=sys.stderr)
    if not works:
        make_venv()
    install = [str(PYTHON), "-m", "pip", "install", "--editable", ".[dev]" if for_tests else "."]
    done = subprocess.run(install, cwd=ROOT, stdin=subprocess.DEVNULL, capture_output=True)
    if done.returncode:
        sys.exit(f"{done.stderr.decode(errors='replace')}\nThe installation failed: see above.")
    for path in (stamp, HOME / "installed"):
        path.write_text(wanted)


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Pennon needs Python 3.11 or later.")
    chore = CHORES.get(arguments[0]) if arguments else None
    set_up(for_tests=bool(chore))
    if chore:
        return subprocess.call([str(PYTHON), *chore, *arguments[1:]], cwd=ROOT)
    module = "pennon.repl.web" if arguments[:1] in (["site"], ["web"]) else "pennon.repl"
    command = [str(PYTHON), "-P", "-m", module, *(arguments or ["play"])]
    if os.name != "nt":
        os.execv(PYTHON, command)
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C is for Pennon to handle.
    return subprocess.call(command)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
