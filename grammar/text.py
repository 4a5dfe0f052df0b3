"""The one way in for every file and typed line.

Whatever the editor or system, the text that comes out has `\\n` line ends, composed accents, plain
spaces, and no character that could steer a terminal.
"""

import codecs
import json
import re
import shlex
import sys
import unicodedata
from collections import Counter

from .diagnostics import Code, problem
from .source import Source, Span

# Stands for bytes that cannot be decoded, so that they can be refused at their line.
_BAD_BYTES = "\udcff"
_KEEP_GOING = "pennon.bad-bytes"
_LINE_END = re.compile(r"\r\n?|\n")
_ODD_SPACE = re.compile("[\u00a0\u2000-\u200a\u202f\u205f\u3000]")
_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u2060\ufeff]")
_UNSAFE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)
_SIGNS = str.maketrans("\u2010\u2011\u2012\u2013\u2014\u2212\u00d7\u00f7", "------*/")
_QUOTES = str.maketrans("\u2018\u2019\u02bc\u201c\u201d\u201e", "'''\"\"\"")
_BARE_ON_WINDOWS = re.compile(r"[\w.:/\\+-]+")
_SEPARATORS = re.compile(r"[\s_-]+")
_AS_CSV, _AS_TEXT = "save the sheet as CSV", "save it, or paste it, as plain text"
# How a file that is not text begins, what it is, and what to do. The first that fits is taken.
_NOT_TEXT = (
    (rb"PK\x03\x04.*xl/workbook", "an Excel workbook", _AS_CSV),
    (rb"PK\x03\x04.*opendocument\.spreadsheet", "an OpenDocument spreadsheet", _AS_CSV),
    (rb"PK\x03\x04.*(word/document|opendocument\.text)", "a word processor's document", _AS_TEXT),
    (rb"PK\x03\x04|PK\x05\x06", "a zip archive", "unpack it, and name a file that is in it"),
    (rb"\x1f\x8b|7z\xbc\xaf|Rar!\x1a|\xfd7zXZ|BZh.1AY|.{257}ustar\0", "an archive", "unpack it"),
    (rb"\xd0\xcf\x11\xe0", "an old Excel or Word file", "save it as CSV or plain text"),
    (rb"%PDF-", "a PDF", _AS_TEXT),
    (rb"\{\\rtf", "rich text (RTF)", _AS_TEXT),
    (rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF.{4}WEBP", "a picture", "type out what it shows"),
    (rb"SQLite format 3\0", "an SQLite database", "export a table as CSV"),
)


def _mark_bad_bytes(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return _BAD_BYTES, error.end


codecs.register_error(_KEEP_GOING, _mark_bad_bytes)


def encoding_of(start: bytes | bytearray) -> str:
    """UTF-8, UTF-16 or UTF-32, with or without a mark. It goes by the first four bytes."""
    return json.detect_encoding(start)


def text_from(data: bytes) -> str:
    """Never fails: bad bytes become a character that `clean` refuses."""
    return data.decode(encoding_of(data), _KEEP_GOING)


def encoded_like(text: str, original: bytes) -> bytes:
    """A tidy text in the encoding of a file, and with the line ending that it uses most."""
    endings = Counter(_LINE_END.findall(text_from(original)))
    text = text.replace("\n", max(endings, key=endings.__getitem__, default="\n"))
    encoding = encoding_of(original)
    if original.startswith((codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)):
        return f"\ufeff{text}".encode(f"{encoding}-be")
    return text.encode(encoding)


def stream_decoder(start: bytes) -> codecs.IncrementalDecoder:
    """Does as `text_from` does, for bytes that arrive a few at a time."""
    return codecs.getincrementaldecoder(encoding_of(start))(_KEEP_GOING)


def tidy(text: str) -> str:
    """Remove the differences that nobody can see."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if not text.isascii():
        text = _composed(_ODD_SPACE.sub(" ", _INVISIBLE.sub("", text)))
    return "\n".join(line.rstrip(" \t") for line in text.split("\n"))


def _composed(text: str) -> str:
    if unicodedata.is_normalized("NFC", text):
        return text
    # A word at a time, because the time to sort a run of accents grows with its square.
    return re.sub(r"\S{1,300}", lambda word: unicodedata.normalize("NFC", word[0]), text)


def printable(text: str) -> str:
    """The text with each unsafe character replaced by a visible one."""
    return _UNSAFE.sub("\ufffd", text)


def clean(text: str, name: str) -> Source:
    """Tidy a text, and refuse it if it holds control characters."""
    text = tidy(text)
    if found := _UNSAFE.search(text):
        span = Span(Source(name, printable(text)), found.start(), found.end())
        if "\udc80" <= found[0] <= _BAD_BYTES:
            hint = "it may be Windows-1252 (ANSI); save it again as UTF-8"
            raise problem(Code.ENCODING, "this text is not UTF-8", span, hint)
        title = f"there is a control character (U+{ord(found[0]):04X}) here"
        hint = (
            "delete it, or save the file again as UTF-8 text" if found[0] == "\0" else "delete it"
        )
        raise problem(Code.ENCODING, title, span, hint)
    return Source(name, text)


def refuse_unless_text(data: bytes, name: str) -> None:
    """What starts as plain text is passed at once: compiling the patterns takes time."""
    is_plain = data[:300].isascii() and b"\0" not in data[:300] and data[:2] not in (b"%P", b"{\\")
    for start, sort, hint in () if is_plain else _NOT_TEXT:
        if re.match(start, data, re.DOTALL):
            raise problem(Code.ENCODING, f"`{name}` is {sort}, and not text", hint=hint)


def decode(data: bytes, name: str) -> Source:
    refuse_unless_text(data, name)
    return clean(text_from(data), name)


def shell_line(*words: str) -> str:
    """A command as it can be pasted into this system's shell."""
    if sys.platform == "win32":  # cmd and PowerShell share only double quotes.
        quoted = (word.replace('"', '""') for word in words)
        return " ".join(it if _BARE_ON_WINDOWS.fullmatch(it) else f'"{it}"' for it in quoted)
    return shlex.join(words)


def as_typed(argument: str) -> str:
    """Recover the UTF-8 in a path or argument that an ASCII locale could not decode."""
    try:
        return argument.encode("utf-8", "surrogateescape").decode("utf-8")
    except UnicodeError:
        return argument


def reason(error: Exception) -> str:
    """Why the system refused, in its own words."""
    return str(getattr(error, "strerror", None) or error).lower()


def plain_signs(text: str) -> str:
    """Typeset dashes and arithmetic signs as typed ones. The length does not change."""
    return text.translate(_SIGNS)


def plain_quotes(text: str) -> str:
    """Curly quotes as straight ones. The length does not change."""
    return text.translate(_QUOTES)


def fold(name: str) -> str:
    """What two names share when they differ only in case, kind of apostrophe, or separators."""
    return _SEPARATORS.sub(" ", plain_quotes(plain_signs(name)).casefold()).strip()
