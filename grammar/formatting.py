"""The one layout of a rule file.

Only the spaces outside text and comments change, so every line keeps its number.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

from lark import Token
from rich.cells import cell_len

from . import nodes
from .building import PlacedTree
from .diagnostics import Code, PennonError, problem
from .lexer import Lexeme, lexemes_of, line_lexemes, parts
from .parser import parse, part_tree
from .source import Source, Span

INDENT = 4
# A longer line keeps to itself, or it would push all its neighbours off the screen.
WIDEST_ALIGNED = 46
_LEAST_GAP = 3
_NO_SPACE_BEFORE = {",", ":", ")", "]", ".", ".."}
_NO_SPACE_AFTER = {"(", "[", ".", ".."}
_DICE_MODIFIER = re.compile(r" *([^\w ]) *")


class Spacing:
    """The spaces between tokens. The parser is asked, since `-`, `(` and `[` have several uses.

    Each set holds the places where tokens start.
    """

    def __init__(self, source: Source) -> None:
        self._source = source
        self._joined: set[int] = set()
        self.arrows: set[int] = set()
        self.descriptions: set[int] = set()

    def add_part(self, part: PlacedTree, lexemes: Sequence[Lexeme]) -> None:
        starts = [it.start for it in lexemes if it.text]
        for tree in part.iter_subtrees():
            assert isinstance(tree, PlacedTree)
            self._note(tree, starts)

    def _note(self, tree: PlacedTree, starts: list[int]) -> None:
        first, end = (bisect_left(starts, place) for place in tree.extent)
        children = [it for it in tree.children if it is not None]

        def token_after(child: object) -> int:
            assert isinstance(child, PlacedTree | Token)
            return starts[bisect_left(starts, child.end_pos or 0)]

        match tree.data:
            case "amount" | "range_key":
                self._joined.update(starts[first + 1 : end])
            case "open_key" if len(children) == 1:
                self._joined.add(starts[end - 1])
            case "called_faces" if self._source.text[starts[first]] != "[":
                self._joined.update(starts[first + 1 : end])
            case "signed" | "call":
                self._joined.add(starts[first + 1])
            case "parameters" | "columns":
                self._joined.add(starts[first])
            case "index":
                self._joined.add(token_after(children[0]))
            case "dice":
                self._join_dice(tree, starts[first])
            case "row":
                if not any(tree.find_data("each_key")):
                    self.arrows.add(token_after(next(tree.find_data("keys"))))
            case "field" | "derived" | "define" | "clock" | "headline" | "decision" | "preference":
                if isinstance(last := children[-1], Token) and last.type == "STRING":
                    self.descriptions.add(last.start_pos or 0)

    def _join_dice(self, dice: PlacedTree, start: int) -> None:
        """As in `(n)d6`. The bracket of `1d(n)` is joined by the sort of token before it."""
        places = (it.start_pos or 0 for it in dice.children if isinstance(it, Token))
        self._joined.update(place for place in places if place != start)

    def written(self, lexemes: Sequence[Lexeme]) -> str:
        """Tokens of one line, each spelled as it was typed."""
        rest = (self._gap(*pair) + self._spelling(pair[1]) for pair in pairwise(lexemes))
        return self._spelling(lexemes[0]) + "".join(rest) if lexemes else ""

    def _gap(self, left: Lexeme, right: Lexeme) -> str:
        joined = (
            right.start in self._joined
            or right.text in _NO_SPACE_BEFORE
            or left.text in _NO_SPACE_AFTER
            or left.sort == "DICE_OPEN"
        )
        return "" if joined else " "

    def _spelling(self, lexeme: Lexeme) -> str:
        typed = self._source.text[lexeme.start : lexeme.end]
        return _DICE_MODIFIER.sub(r" \1 ", typed) if lexeme.sort == "DICE" else typed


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


def formatted(source: Source) -> str:
    """The text in its standard layout. It raises `PennonError` if there is a syntax error."""
    if errors := parse(source).errors:
        raise PennonError(*errors)
    result = Source(source.name, _laid_out(source))
    if result != source:
        _refuse_a_change_of_meaning(source, result)
    return result.text


def _refuse_a_change_of_meaning(before: Source, after: Source) -> None:
    old, new = parse(before), parse(after)
    if new.errors:
        error = new.errors[0]
        line = before.whole_line(error.span.line) if error.span else None
        raise problem(error.code, f"if this were formatted, {error.title}", line)
    pairs = zip((old.header, *old.declarations), (new.header, *new.declarations), strict=False)
    changed = next((was.span for was, now in pairs if [*_content(was)] != [*_content(now)]), None)
    if changed or len(old.declarations) != len(new.declarations):
        hint = "that is a fault in Pennon, and the file is as it was"
        raise problem(Code.SURPRISING, "formatting would change what this means", changed, hint)
    if _comments(before) != _comments(after):
        raise problem(Code.SURPRISING, f"formatting would change a comment in `{before.name}`")


def _content(root: nodes.Node) -> Iterator[object]:
    """All that a tree says, apart from where it says it."""
    waiting: list[object] = [root]
    while waiting:
        item = waiting.pop()
        yield type(item)
        if isinstance(item, nodes.Node):
            waiting += vars(item).values()
        elif type(item) is tuple:
            yield len(item)
            waiting += item
        elif not isinstance(item, Span):
            yield item


def _comments(source: Source) -> dict[int, str]:
    """By the number of their line."""
    return {number: it.comment for number, it in enumerate(_lines(source), 1) if it.comment}


def _laid_out(source: Source) -> str:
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
