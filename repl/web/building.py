"""Builds the page in `dist/site`, doing only the steps whose sources have changed."""

import hashlib
import json
import shutil
import subprocess
import sys
import zipfile
from collections.abc import Callable, Iterable
from pathlib import Path

from .bridge_types import bridge_types
from .payload import python_files, python_licences
from pennon.grammar.diagnostics import Code, problem

_HERE = Path(__file__).resolve().parent
_DIST = _HERE / "dist"
_SITE = _DIST / "site"
_CONTENTS = "pennon-site.json"  # The build lists its files in this.


def _npm(*arguments: str) -> None:
    if not (npm := shutil.which("npm")):
        hint = "install Node.js 20 or later, from nodejs.org; nothing else in Pennon needs it"
        raise problem(Code.MISSING, "building the page needs Node.js and its `npm`", hint=hint)
    done = subprocess.run(
        [npm, *arguments], cwd=_HERE, stdin=subprocess.DEVNULL, capture_output=True
    )
    if done.returncode:
        sys.stderr.write((done.stdout + done.stderr).decode(errors="replace"))
        hint = "its own message is above; it needs Node.js 20 or later"
        raise problem(Code.FILE, f"`npm {' '.join(arguments)}` failed", hint=hint)


def _step(title: str, stamp: Path, sources: Iterable[bytes], work: Callable[[], None]) -> bytes:
    """Gives a fingerprint of the sources, for the steps that depend on this one."""
    wanted = hashlib.sha256(b"\0".join(sources)).digest()
    if not (stamp.exists() and stamp.read_bytes() == wanted):
        print(f"{title}...", file=sys.stderr)
        stamp.unlink(missing_ok=True)
        work()
        stamp.write_bytes(wanted)
    return wanted


def _contents_of(*folders: str) -> list[bytes]:
    paths = sorted(it for folder in folders for it in (_HERE / folder).rglob("*") if it.is_file())
    return [part for path in paths for part in (bytes(path), path.read_bytes())]


def built_site() -> Path:
    files = python_files()

    def install() -> None:
        _npm("install", "--no-audit", "--no-fund", "--no-package-lock")

    def pack_engine() -> None:
        _DIST.mkdir(exist_ok=True)
        with zipfile.ZipFile(_DIST / "python.zip", "w") as archive:
            for name, data in files.items():
                archive.writestr(name, data)
        (_DIST / "python-licences.txt").write_text(python_licences(), encoding="utf-8")
        (_DIST / "bridge.ts").write_text(bridge_types(), encoding="utf-8")
        _npm("run", "build", "--", "engine")

    tools = _step(
        "Fetching the page's libraries",
        _HERE / "node_modules" / ".installed",
        [(_HERE / "package.json").read_bytes()],
        install,
    )
    helpers = [(_HERE / it).read_bytes() for it in ("src/engine/python.ts", "bridge_types.py")]
    sources = [tools, *helpers, *_contents_of("builder"), *map(str.encode, files), *files.values()]
    engine = _step("Packing the engine", _DIST / "engine.stamp", sources, pack_engine)
    _step(
        "Building the page",
        _DIST / "site.stamp",
        [engine, *_contents_of("src", "../../docs")],
        lambda: _npm("run", "build", "--", "site"),
    )
    return _SITE


def _files_of(site: Path) -> list[Path]:
    """Those of a build's files that are in this folder."""
    try:
        listed = json.loads((site / _CONTENTS).read_bytes())
        return [path for path in site.iterdir() if path.name in (*listed, _CONTENTS)]
    except (OSError, ValueError, TypeError):
        return []


def copy_site(folder: Path) -> None:
    """Into a new or empty folder, or over an earlier build. Hidden files there are left alone."""
    earlier = _files_of(folder)
    if not earlier and folder.exists() and any(folder.glob("[!.]*")):
        title = f"`{folder}` holds other files"
        raise problem(Code.FILE, title, hint="choose a new or an empty folder")
    site = built_site()
    if folder.resolve() != site:
        for path in earlier:
            path.unlink()
        shutil.copytree(site, folder, dirs_exist_ok=True)
