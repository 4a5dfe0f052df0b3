"""A wheel holds only the packages that `pyproject.toml` lists."""

import tomllib

from playing import ROOT


def test_every_package_is_listed():
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    listed = settings["tool"]["setuptools"]
    found = {
        ".".join(("pennon", *path.parent.relative_to(ROOT).parts))
        for folder in listed["package-dir"].values()
        for path in (ROOT / folder).rglob("__init__.py")
        if "node_modules" not in path.parts
    }
    assert set(listed["packages"]) == found
