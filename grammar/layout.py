"""Indents the lines of a file that parses, and lines up its arrows, descriptions and comments."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from rich.cells import cell_len

from .lexer import Lexeme, lexemes_of, line_lexemes, parts
from .parser import part_tree
from .source import Source
from .spacing import Spacing

INDENT = 4
# A longer line keeps to itself, or it would push all its neighbours off the screen.
WIDEST_ALIGNED = 46
_LEAST_GAP = 3


@dataclass
class _Line:
    """`depth` counts the blocks around it. `indent` is more than that where it carries on."""

    lexemes: list[Lexeme]
    comment: str
    typed_indent: int
    depth: int = 0
    indent: int = 0

    @property
    def is_blank(self) -> bool:
        return not (self.lexemes or self.comment)


@dataclass(frozen=True)
class _Statement:
    """A line as the parser sees it, which may take several in the file."""

    depth: int
    opens_block: bool


def comments(source: Source) -> dict[int, str]:
    """By the number of their line."""
    return {number: it.comment for number, it in enumerate(_lines(source), 1) if it.comment}


def laid_out(source: Source) -> str:
    spacing = Spacing(source)
    statements: dict[int, _Statement] = {}
    for part in parts(source):
        if lexemes := lexemes_of(part):
            spacing.add_part(part_tree(source, lexemes), lexemes)
            statements.update(_statements(lexemes))
    lines = list(_lines(source))
    _indent_code(lines, statements)
    _indent_comments(lines, statements)
    code = [it for table in _parts(lines) for it in _with_arrows_aligned(table, spacing)]
    text = "\n".join(_with_notes_aligned(lines, code, spacing)).rstrip("\n")
    return text + "\n" if text else ""


def _lines(source: Source) -> Iterator[_Line]:
    for number in range(1, len(source.lines) + 1):
        line = source.whole_line(number)
        lexemes = line_lexemes(line)
        comment = source.text[lexemes[-1].end if lexemes else line.start : line.end].strip(" \t")
        yield _Line(lexemes, comment, len(line.text) - len(line.text.lstrip(" \t")))


# Indentation


def _statements(lexemes: list[Lexeme]) -> Iterator[tuple[int, _Statement]]:
    """Each with the place where it starts."""
    depth = 0
    statement: list[Lexeme] = []
    for lexeme in lexemes:
        match lexeme.sort:
            case "_INDENT":
                depth += 1
            case "_DEDENT":
                depth -= 1
            case "_NL":
                yield statement[0].start, _Statement(depth, statement[-1].text == ":")
                statement = []
            case _:
                statement.append(lexeme)


def _indent_code(lines: list[_Line], statements: dict[int, _Statement]) -> None:
    statement = _Statement(0, opens_block=False)
    opened: list[int] = []  # For each open bracket, the indent of the line that it is on.
    for line in (it for it in lines if it.lexemes):
        first = line.lexemes[0]
        statement = statements.get(first.start, statement)
        line.depth = statement.depth
        margin = INDENT * statement.depth
        if first.start in statements:
            line.indent = margin
        elif first.text in (")", "]"):
            line.indent = opened[-1]
        else:
            # The rest of a heading must not look like the first line of its block.
            least = margin + (2 * INDENT if statement.opens_block else INDENT)
            line.indent = max(least, opened[-1] + INDENT) if opened else least
        for lexeme in line.lexemes:
            if lexeme.text in ("(", "["):
                opened.append(line.indent)
            elif lexeme.text in (")", "]"):
                opened.pop()


def _indent_comments(lines: list[_Line], statements: dict[int, _Statement]) -> None:
    """A comment goes with the code below it, unless it was typed within a block that ends there."""
    blocks: list[int] = []  # The typed indent of each block that is open.
    for line in lines:
        if not line.lexemes:
            line.indent = INDENT * sum(line.typed_indent >= typed for typed in blocks[1:])
        elif line.lexemes[0].start in statements:
            blocks[line.depth :] = [line.typed_indent]
    below = 0
    for line in reversed(lines):
        if line.lexemes:
            below = line.indent
        else:
            line.indent = max(line.indent, below)


# Alignment


def _parts(lines: list[_Line]) -> Iterator[list[_Line]]:
    part: list[_Line] = []
    for line in lines:
        if line.lexemes and not line.indent:
            yield part
            part = []
        part.append(line)
    yield part


def _widest(texts: list[str]) -> int:
    return max((width for it in texts if (width := cell_len(it)) <= WIDEST_ALIGNED), default=0)


def _padded(text: str, width: int) -> str:
    return text + " " * (width - cell_len(text))


def _split(line: _Line, places: set[int]) -> tuple[list[Lexeme], list[Lexeme]]:
    """Its tokens before the one at any of those places, and the rest. The first stays first."""
    found = (at for at, it in enumerate(line.lexemes) if at and it.start in places)
    at = next(found, len(line.lexemes))
    return line.lexemes[:at], line.lexemes[at:]


def _with_arrows_aligned(part: list[_Line], spacing: Spacing) -> Iterator[str]:
    """The code of each line, up to its description."""
    halves = []
    for line in part:
        keys, results = _split(line, spacing.arrows)
        code = keys if results else _split(line, spacing.descriptions)[0]
        halves.append((" " * line.indent + spacing.written(code), spacing.written(results)))
    width = _widest([left for left, right in halves if right])
    return (f"{_padded(left, width)} {right}" if right else left for left, right in halves)


def _with_notes_aligned(lines: list[_Line], code: list[str], spacing: Spacing) -> Iterator[str]:
    """A note is the description or comment that ends a line of code."""
    for paragraph in _paragraphs(lines):
        notes = {at: note for at in paragraph if (note := _note(lines[at], spacing))}
        width = _widest([code[at] for at in notes])
        for at in paragraph:
            if at in notes:
                least = max(width, cell_len(code[at])) + _LEAST_GAP
                yield _padded(code[at], least + -least % INDENT) + notes[at]
            elif lines[at].is_blank:
                yield ""
            else:
                yield code[at] + lines[at].comment


def _note(line: _Line, spacing: Spacing) -> str:
    description = spacing.written(_split(line, spacing.descriptions)[1])
    return "  ".join(filter(None, (description, line.comment))) if line.lexemes else ""


def _paragraphs(lines: list[_Line]) -> Iterator[list[int]]:
    """Runs of lines at one depth, by index. A comment never breaks one, and a blank line does."""
    depths: list[int | None] = []
    depth = None
    for line in lines:
        if line.lexemes:
            depth = line.depth
        elif line.is_blank:
            depth = None
        depths.append(depth)
    return (list(run) for _, run in groupby(range(len(lines)), depths.__getitem__))
