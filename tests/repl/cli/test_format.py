"""`pennon format` changes a file wholly or not at all, and keeps its form."""

import codecs
import errno
import os
import stat
import sys
from pathlib import Path

import pytest

TYPED = "kind man:\n  hp:number=1 # é 🎲\n"
WANTED = "kind man:\n    hp: number = 1      # é 🎲\n"


def text_of(name):
    return Path(name).read_text(encoding="utf-8")


def test_check_changes_nothing_and_fails_until_the_file_is_formatted(pennon, write):
    name = write("a.rules", TYPED)
    assert pennon("format", name, "--check") == (1, "a.rules: needs formatting.\n", "")
    assert text_of(name) == TYPED
    assert pennon("format", name) == (0, "a.rules: formatted.\n", "")
    assert text_of(name) == WANTED
    assert pennon("format", "--check", name) == (0, "a.rules: already formatted.\n", "")


def test_a_formatted_file_is_not_written_again(pennon, write):
    os.utime(write("a.rules", WANTED), (1000, 1000))
    assert pennon("format", "a").status == 0 and os.stat("a.rules").st_mtime == 1000


def test_spaces_at_the_end_of_a_line_need_formatting(pennon, write):
    assert pennon("format", "--check", write("a.rules", "define x = 1  \n")).status == 1


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("mark", "encoding"),
    [
        (b"", "utf-8"),
        (codecs.BOM_UTF8, "utf-8"),
        (b"", "utf-16-le"),
        (codecs.BOM_UTF16_LE, "utf-16-le"),
        (codecs.BOM_UTF16_BE, "utf-16-be"),
        (codecs.BOM_UTF32_BE, "utf-32-be"),
    ],
)
def test_the_encoding_and_line_endings_are_kept(pennon, ending, mark, encoding):
    path = Path("a.rules")
    path.write_bytes(mark + TYPED.replace("\n", ending).encode(encoding))
    assert pennon("format", path).status == 0
    assert path.read_bytes() == mark + WANTED.replace("\n", ending).encode(encoding)


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("b.rules", b"define x=1\ndefine y = (\n", "b.rules:2"),
        ("b.rules", b"define x=1 # caf\xe9\n", "not UTF-8"),
        ("b.yaml", b"  # A scenario to be\n", "not a rule file"),
        ("b.battle", b"  # Notes\n", "not a rule file"),
        ("b.rules", (b"#" * 9999 + b"\n") * 99 + b"#" * 10000, "1,000,000 bytes"),
    ],
    ids=["syntax", "encoding", "scenario", "battle", "size"],
)
def test_a_bad_file_is_left_alone_and_the_rest_are_done(pennon, write, name, data, cause):
    Path(name).write_bytes(data)
    run = pennon("format", name, write("a.rules", TYPED))
    assert run.status == 1 and cause in run.err
    assert Path(name).read_bytes() == data and text_of("a.rules") == WANTED


@pytest.mark.parametrize(("name", "cause"), [("skirmish", "there is no file"), (".", "not a file")])
def test_only_the_users_own_files_are_formatted(pennon, name, cause):
    run = pennon("format", name)
    assert run.status == 1 and cause in run.err


def test_wildcards_are_expanded(pennon, write):
    names = [write(name, TYPED) for name in ("a.rules", "b.rules")]
    assert pennon("format", "*.rules").status == 0
    assert [text_of(name) for name in names] == [WANTED, WANTED]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has other links and permissions")
def test_permissions_and_links_are_kept(pennon, write):
    os.chmod(write("real/a.rules", TYPED), 0o640)
    os.symlink("real/a.rules", "link.rules")
    assert pennon("format", "link.rules").status == 0
    assert os.path.islink("link.rules") and text_of("real/a.rules") == WANTED
    assert stat.S_IMODE(os.stat("real/a.rules").st_mode) == 0o640


def test_a_read_only_file_is_refused(pennon, write, monkeypatch):
    monkeypatch.setattr(os, "access", lambda *_: False)  # Root may write anything.
    run = pennon("format", write("a.rules", TYPED))
    assert run.status == 1 and "read-only" in run.err and text_of("a.rules") == TYPED


@pytest.mark.parametrize("step", ["fsync", "replace"])
@pytest.mark.parametrize(
    ("failure", "status"), [(OSError(errno.ENOSPC, "No space"), 1), (KeyboardInterrupt(), 130)]
)
def test_a_failed_write_leaves_the_whole_file(pennon, write, monkeypatch, step, failure, status):
    def fail(*_):
        raise failure

    monkeypatch.setattr(os, step, fail)
    assert pennon("format", write("a.rules", TYPED)).status == status
    assert text_of("a.rules") == TYPED and os.listdir() == ["a.rules"]
