"""The one layout of a rule file.

Only the spaces outside text and comments change, so every line keeps its number.
"""

from collections.abc import Iterator

from . import nodes
from .diagnostics import Code, PennonError, problem
from .layout import comments, laid_out
from .parser import parse
from .source import Source, Span


def formatted(source: Source) -> str:
    """The text in its standard layout. It raises `PennonError` if there is a syntax error."""
    if errors := parse(source).errors:
        raise PennonError(*errors)
    result = Source(source.name, laid_out(source))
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
    if comments(before) != comments(after):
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
