"""The opening of a part as its author wrote it, without its verb or its body."""

from ...grammar import nodes
from ...grammar.lexer import lexemes_of
from ...grammar.source import Span


def without_verb(part: nodes.Declaration) -> Span:
    words = (it for it in lexemes_of(part.span) if it.text.lower() not in (part.verb, "original"))
    return part.span._replace(start=next(words).start)


def signature(part: nodes.Declaration) -> str:
    """Such as `trigger rout(u: unit) once when u.hp < 3`, on one line."""
    start, depth = without_verb(part).start, 0
    pieces: list[str] = []
    end = start
    for sort, text, begin, finish in lexemes_of(part.span):
        if sort == "_NL" or (not depth and text in (":", "=")):
            break
        if begin >= start:
            pieces.append(f" {text}" if begin > end else text)
            end = finish
        if text in ("(", "["):
            depth += 1
        elif text in (")", "]"):
            depth -= 1
    return "".join(pieces)
