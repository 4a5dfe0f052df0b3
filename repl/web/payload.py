"""The Python that the page carries: Pennon as it is, and the libraries that it imports."""

import re
import sysconfig
from collections.abc import Iterator
from importlib.metadata import distribution
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

# Where one has compiled parts, its Python files work without them.
_LIBRARIES = (
    "jinja2",
    "lark",
    "markupsafe",
    "platformdirs",
    "PyYAML",
    "rich",
    "openpyxl",
    "et_xmlfile",
)
_UNUSED = re.compile(
    r"\.\.|lark/tools|jinja2/(ext|sandbox)|platformdirs/(windows|macos|android)"
    r"|rich/(progress|syntax|markdown|traceback|logging|live|prompt|layout|_win|_spinners|_inspect)"
    r"|rich/_unicode_data/unicode([4-9]|1[0-6])-"
)
_FOLDERS = ("grammar", "interpreter", "rulesets", "repl/pages", "repl/views", "repl/web/bridge")
_FILES = ("repl/__init__.py", "repl/screen.py", "repl/web/__init__.py")


def _own_files() -> Iterator[Path]:
    yield from (ROOT / name for name in _FILES)
    for folder in _FOLDERS:
        paths = sorted((ROOT / folder).rglob("*"))
        yield from (it for it in paths if it.is_file() and "__pycache__" not in it.parts)


def python_files() -> dict[str, bytes]:
    """By their paths from a folder on `sys.path`."""
    found = {f"pennon/{it.relative_to(ROOT).as_posix()}": it.read_bytes() for it in _own_files()}
    for name in _LIBRARIES:
        for file in distribution(name).files or ():
            if file.suffix in (".py", ".lark") and not _UNUSED.match(file.as_posix()):
                found[file.as_posix()] = file.read_binary()
    return found


def python_licences() -> str:
    texts = {
        "Pennon": (ROOT / "LICENSE").read_text(encoding="utf-8"),
        "Python": _pythons_own_licence(),
    }
    for library in map(distribution, _LIBRARIES):
        files = (it for it in library.files or () if it.name.upper().startswith("LICEN"))
        texts[f"{library.name} {library.version}"] = "\n".join(it.read_text() for it in files)
    return "".join(f"==== {name} ====\n\n{text.strip()}\n\n" for name, text in texts.items())


def _pythons_own_licence() -> str:
    path = Path(sysconfig.get_path("stdlib")) / "LICENSE.txt"
    text = path.read_text(encoding="utf-8") if path.exists() else ""
    return f"Under the PSF licence: https://docs.python.org/3/license.html\n\n{text}"
