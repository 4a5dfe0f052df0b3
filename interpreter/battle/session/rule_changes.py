"""`reload`, `use` and `unuse`: which rules they lead to, and what differs."""

from typing import assert_never

from ...compiler.program.declarations import Program
from ...compiler.sources import layers
from ...compiler.sources.files import Files
from ...compiler.sources.layers import Stack
from ...compiler.sources.overlay import Part
from ..commands.types import Reload, RuleChange, Unuse, Use
from pennon.grammar.diagnostics import Code, problem
from pennon.grammar.matching import matching
from pennon.grammar.source import Source


def _using(change: Use, stack: Stack, files: Files) -> Stack:
    """A file that is in force is read again, and no other. No text is in force twice."""
    new = layers.with_rules(files, stack, [change.rules])
    if new[0].is_same_file(stack[0]) and new[0].source.text != stack[0].source.text:
        new = (new[0], *(new[1:] or stack[1:]))  # The game has been edited; its house rules stay.
    texts = [layer.source.text for layer in new]
    title = f"`{change.rules}` is already in force"
    if texts == [layer.source.text for layer in stack]:
        raise problem(Code.DUPLICATE, title, change.span)
    for layer in stack:
        if texts.count(layer.source.text) > sum(
            it.source.text == layer.source.text for it in stack
        ):
            title = f"`{change.rules}` would put the text of `{layer.name}` in force twice"
            raise problem(Code.DUPLICATE, title, change.span, f"`unuse {layer.name}` first")
    return new


def stack_after(change: RuleChange, stack: Stack, files: Files) -> Stack:
    match change:
        case Use():
            new = _using(change, stack, files)
        case Unuse():
            found = matching(change.rules, [layer.name for layer in stack])
            new = layers.without(stack, found[0] if len(found) == 1 else change.rules)
        case Reload():
            new = layers.reread(files, stack)
        case _:
            assert_never(change)
    return in_mid_battle(stack, new)


def in_mid_battle(stack: Stack, new: Stack) -> Stack:
    """The new rules, if a battle that has begun may change to them."""
    for some, others, switch in ((new, stack, "on"), (stack, new, "off")):
        for layer in some:
            marked = layer.file.header.from_start
            if marked and not any(layer.is_same_file(other) for other in others):
                title = f"`{layer.name}` applies from the start; it cannot be switched {switch} now"
                raise problem(
                    Code.USAGE, title, marked, "choose it with --rules when you start a battle"
                )
    return new


def repeated(before: Stack, after: Stack, now: Stack) -> Stack:
    """The change from `before` to `after`, made to the rules that are in force `now`."""
    old, new, present = ({layer.name: layer for layer in it} for it in (before, after, now))
    if list(old) == list(present) or after[0].name != before[0].name:
        return after
    kept = [new.get(name, it) for name, it in present.items() if name in new or name not in old]
    return (*kept, *(it for name, it in new.items() if name not in old and name not in present))


def unread(stack: Stack) -> list[str]:
    """What `reload` has to say of rules that came out of a transcript."""
    return [
        f"{layer.source.name} was not read again: only the battle's own copy is known. "
        "To change it, `use` an edited copy."
        for layer in stack
        if layer.path is None
    ]


def _gist(part: Part) -> list[str]:
    lines = (line for span in part.spans for line in Source("", span.text).lines)
    return [
        " ".join(line.split())
        for line in lines
        if line.strip() and not line.lstrip().startswith("#")
    ]


def differences(old: Program, new: Program) -> list[str]:
    before, after = (
        {(p.sort, p.name): p for p in it.parts if p.sort != "example"} for it in (old, new)
    )

    def title(sort: str, name: str) -> str:
        return f"the {sort}" if sort == name else f"{sort} {name}"

    found = [f"Removed {title(*key)}." for key in before if key not in after]
    for key, part in after.items():
        if key not in before or _gist(before[key]) != _gist(part):
            found.append(
                f"{'Changed' if key in before else 'Added'} {title(*key)} ({part.spans[-1].place})."
            )
    return found or ["No rule has changed."]
