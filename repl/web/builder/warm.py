"""Runs under Pyodide as the page is built, so that no visitor waits for the same work.

It compiles what the page imports, fills the parser's caches, lists what ships, and rewrites the
standard library's archive with bytecode in place of the modules that were used.
"""

# ruff: noqa: E402
import sys

AT_START = {name.partition(".")[0] for name in sys.modules}

import compileall
import importlib
import json
import marshal
import pkgutil
import py_compile
import re
import zipfile
from importlib.util import MAGIC_NUMBER, source_from_cache
from pathlib import Path

sys.dont_write_bytecode = False
NEVER_USED = re.compile(
    r"(_pyrepl|_pydatetime|_pydecimal|_pyio|bdb|cProfile|dbm|doctest|email|ftplib|http|imaplib"
    r"|mailbox|multiprocessing|optparse|pdb|pickletools|plistlib|poplib|profile|pstats|pydoc"
    r"|smtplib|sqlite3|tarfile|tomllib|trace|unittest|wsgiref|xmlrpc|zipapp|zoneinfo)[./]"
    r"|(argparse|configparser|ctypes|modulefinder|socketserver|wave|xml/dom|xml/sax)[./]"
    r"|encodings/(cp(?!437|1252)|mac_|iso|koi|euc|shift|gb|big5)"
)

from pennon.interpreter.api.files import check, library
from pennon.repl.web import bridge
from pennon.repl.web.bridge.calls import call
from pennon.repl.web.bridge.library import one_sided

for module in pkgutil.iter_modules(bridge.__path__):
    importlib.import_module(f"{bridge.__name__}.{module.name}")
for name in ("studies.advice", "studies.balance", "pages", "play.computer"):
    importlib.import_module(f"pennon.interpreter.api.{name}")
importlib.import_module("pennon.interpreter.host.browser")
for scenario in library.catalogue("scenarios"):
    assert not check.check_file(scenario.name).errors
Path("/tmp/catalogue.json").write_text(call("library.catalogue", "{}"), encoding="utf-8")
Path("/tmp/one-sided.json").write_text(json.dumps(one_sided()), encoding="utf-8")

# The page needs only bytecode; but the native runtime is compiled from its text, and the parser's
# caches remember the grammar's files.
compileall.compile_dir("/engine/pennon", quiet=1)
for compiled in list(Path("/engine").rglob("__pycache__/*.pyc")):
    source = Path(source_from_cache(compiled))
    if not source.match("wasm/runtime/*") and not source.is_relative_to("/engine/pennon/grammar"):
        py_compile.compile(str(source), f"{source}c", doraise=True, optimize=2)
        compiled.unlink()
        source.unlink()

# What Python does not need in order to start goes with the engine, which is compressed as a whole.
standard = next(path for path in sys.path if path.endswith(".zip"))
used = {getattr(module, "__file__", None) for module in list(sys.modules.values())}
unchecked = MAGIC_NUMBER + (1).to_bytes(4, "little") + bytes(8)
with (
    zipfile.ZipFile(standard) as old,
    zipfile.ZipFile("/tmp/standard.zip", "w") as first,
    zipfile.ZipFile("/engine/standard.zip", "w") as rest,
):
    for name in old.namelist():
        data, package = old.read(name), name.partition("/")[0].removesuffix(".py")
        if f"{standard}/{name}" in used and name.endswith(".py"):
            code = compile(data, f"{standard}/{name}", "exec", optimize=2)
            name, data = f"{name}c", unchecked + marshal.dumps(code)
        if NEVER_USED.match(name) and not name.endswith(".pyc"):
            continue
        if package in AT_START:
            first.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
        else:
            rest.writestr(zipfile.ZipInfo(name), data)
