import pytest

from pennon.grammar.caches import kept_tree, private_folder
from pennon.grammar.source import Source


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setattr("platformdirs.user_cache_path", lambda *_, **__: tmp_path / "cache")


def test_a_tree_is_kept_for_its_own_text_alone(monkeypatch):
    monkeypatch.setattr("pennon.grammar.caches._SLOTS", 1)
    assert kept_tree(Source("a", "one"), lambda: 1) == 1
    assert kept_tree(Source("a", "one"), lambda: 2) == 1
    assert kept_tree(Source("a", "two"), lambda: 3) == 3
    assert kept_tree(Source("b", "two"), lambda: 4) == 4


def test_a_changed_parser_or_a_damaged_file_is_not_believed(monkeypatch):
    source = Source("a", "one")
    kept_tree(source, lambda: 1)
    monkeypatch.setattr("pennon.grammar.caches._parser_version", list)
    assert kept_tree(source, lambda: 2) == 2
    (path,) = private_folder().iterdir()
    path.write_bytes(path.read_bytes()[:-2])
    assert kept_tree(source, lambda: 3) == 3
