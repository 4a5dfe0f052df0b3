"""Builds the syntax nodes of the sequence of play, and of `prefer` lines."""

from dataclasses import replace

from . import nodes
from .building import Builders, Description, Lines, Quoted, described
from .diagnostics import Code, problem
from .nodes import Expression, Name, Node, PartSort, Phase, Verb
from .source import Span

builds = Builders()

_Placing = tuple[bool, Name]  # Whether it follows that phase, or goes before it.


@builds("sequence")
def _sequence(span: Span, loose: str | None, word: str, *items: Phase | Description) -> Node:
    lines: tuple[Phase | nodes.TurnLoop, ...]
    description, lines = described(items)
    start = span.start + span.text.lower().index(word)
    name = Name(Span(span.source, start, start + len(word)), word)
    return nodes.Sequence(
        span, PartSort.SEQUENCE, name, description, loose=bool(loose), lines=lines
    )


@builds("turn_loop")
def _turn_loop(
    span: Span, picking: nodes.Selection, alternating: str | None, *within: Node
) -> Node:
    for line in within:
        if isinstance(line, nodes.TurnLoop):
            title = "the turns of a sequence go only one level deep"
            hint = "order the pieces by their side, as in `for u in all unit by u.side.initiative`"
            raise problem(Code.MISPLACED, title, line.selection.span, hint)
    phases = tuple(it for it in within if isinstance(it, Phase))
    return nodes.TurnLoop(span, picking, bool(alternating), phases)


@builds("phase")
def _phase(
    span: Span, verb: str | None, name: Name, placing: _Placing | None, body: Lines | Phase
) -> Node:
    if verb and placing:
        hint = "`remove` it, and add it again"
        raise problem(Code.SYNTAX, "a replacement keeps its place", placing[1].span, hint)
    if not isinstance(body, Phase):
        statements: nodes.Block
        description, statements = described(body)
        body = Phase(span, Verb.NONE, name, description, statements)
    follows, beside = placing or (False, None)
    return replace(
        body, span=span, verb=Verb(verb or ""), name=name, beside=beside, follows=follows
    )


@builds("placing")
def _placing(span: Span, word: str, name: Name) -> _Placing:
    return word == "after", name


@builds("decision")
def _decision(
    span: Span,
    who: Expression,
    word: str,
    actions: tuple[Name, ...],
    once_each: str | None,
    until: Expression | None,
    text: Quoted | None,
) -> Node:
    phase = Phase(span, Verb.NONE, actions[0], text.plain if text else "", who=who, actions=actions)
    return replace(phase, must=word == "must", once_each=bool(once_each), until=until)


@builds("phase_removal")
def _phase_removal(span: Span, name: Name) -> Node:
    return Phase(span, Verb.REMOVE, name)


@builds("phase_extension")
def _phase_extension(span: Span, name: Name, actions: tuple[Name, ...]) -> Node:
    return Phase(span, Verb.EXTEND, name, actions=actions)


@builds("preference")
def _preference(
    span: Span,
    action: Name,
    test: Expression | None,
    keys: tuple[Expression, ...] | None,
    text: Quoted | None,
) -> Node:
    description = text.plain if text else ""
    return nodes.Preference(span, PartSort.PREFER, action, description, test=test, keys=keys or ())
