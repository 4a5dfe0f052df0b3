"""Runs under Pyodide as the page is built, so that no visitor waits for the same work.

It compiles what the page imports, fills the parser's caches, lists what ships, and rewrites the
standard library's archive with bytecode in place of the modules that were used.
"""

import importlib
import json
import marshal
import pkgutil
import sys
import zipfile
from importlib.util import MAGIC_NUMBER, source_from_cache
from pathlib import Path

sys.dont_write_bytecode = False

from pennon.interpreter.api.files import check, library  # noqa: E402
from pennon.repl.web import bridge  # noqa: E402
from pennon.repl.web.bridge.calls import call  # noqa: E402
from pennon.repl.web.bridge.library import one_sided  # noqa: E402

for module in pkgutil.iter_modules(bridge.__path__):
    importlib.import_module(f"{bridge.__name__}.{module.name}")
for name in ("studies.advice", "studies.balance", "pages"):
    importlib.import_module(f"pennon.interpreter.api.{name}")
importlib.import_module("pennon.interpreter.host.browser")
for scenario in library.catalogue("scenarios"):
    assert not check.check_file(scenario.name).errors
importlib.import_module("portalocker")
Path("/tmp/catalogue.json").write_text(call("library.catalogue", "{}"), encoding="utf-8")
Path("/tmp/one-sided.json").write_text(json.dumps(one_sided()), encoding="utf-8")

# Of a library's module that has been compiled, the page needs only the bytecode.
for compiled in list(Path("/engine").rglob("__pycache__/*.pyc")):
    if not compiled.is_relative_to("/engine/pennon"):
        source = Path(source_from_cache(compiled))
        compiled.replace(source.with_suffix(".pyc"))
        source.unlink()

standard = next(path for path in sys.path if path.endswith(".zip"))
used = {getattr(module, "__file__", None) for module in list(sys.modules.values())}
unchecked = MAGIC_NUMBER + (1).to_bytes(4, "little") + bytes(8)
with (
    zipfile.ZipFile(standard) as old,
    zipfile.ZipFile("/tmp/standard.zip", "w", zipfile.ZIP_DEFLATED) as new,
):
    for name in old.namelist():
        data = old.read(name)
        if f"{standard}/{name}" in used and name.endswith(".py"):
            code = compile(data, f"{standard}/{name}", "exec")
            name, data = f"{name}c", unchecked + marshal.dumps(code)
        new.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
