"""Checks calls that give a value: of defines, tables, `usual` and `can`."""

from dataclasses import replace
from itertools import takewhile

from ...program import tree
from ...program.builtins import BUILTINS, Builtin
from ...program.declarations import Routine, Sort
from ...program.tables import Table
from ...program.tree import Expression
from ...program.types import NOTHING, TRUTH, Type, Words
from ..coercion import fit
from ..foreign import ADVICE, ALIASES
from ..scope import GIVE_A_VALUE, Scope, broken
from .arguments import broken_call, by_name, check_arguments
from .builtins import check_builtin
from .constructors import check_record
from pennon.grammar import nodes
from pennon.grammar.diagnostics import Code, a, listing, plural
from pennon.grammar.matching import find


def check_call(scope: Scope, node: nodes.Call, expected: Type | None) -> Expression:
    name, program = node.name.text, scope.program
    if name.lower() == "usual":
        call = check_usual(scope, node)
        if isinstance(call, tree.Call) and call.routine.sort not in GIVE_A_VALUE:
            hint = "put it on a line of its own"
            return scope.error(Code.MISPLACED, "this `usual` gives no value", node.span, hint)
        return call
    if routine := find(program.defines, name):
        arguments = check_arguments(scope, node, routine)
        return tree.Call(node.span, scope.result_of(routine), routine, arguments)
    if table := find(program.tables, name):
        return _lookup(scope, node, table)
    if record := find(program.records, name):
        return check_record(scope, node, record)
    if name.lower() in BUILTINS:
        return check_builtin(scope, node, Builtin(name.lower()), expected)
    if name in ("roll", "faces") and len(node.arguments) == 1:
        return scope.expression(nodes.Roll(node.span, node.arguments[0].value, name == "faces"))
    return _not_a_formula(scope, node)


def check_usual(scope: Scope, node: nodes.Call) -> tree.Call | tree.Broken:
    routine = scope.body.usual() if scope.body.usual else None
    if routine is None:
        hint = "it calls the part that a `replace` has replaced"
        return scope.error(Code.MISPLACED, "there is no `usual` here", node.name.span, hint)
    if not node.arguments:
        node = _passing_on(scope, node, routine)
    arguments = check_arguments(scope, node, routine, scope.body.inherited)
    return tree.Call(node.span, scope.result_of(routine), routine, arguments, usual=True)


def check_can(scope: Scope, node: nodes.Can) -> tree.Can | tree.Broken:
    name = node.call.name
    routine = find(scope.program.procedures, name.text)
    if routine is None:
        scope.report.unknown(f"there is no action `{name.text}`", name, scope.program.actions)
        return broken_call(scope, node.call)
    if routine.sort is not Sort.ACTION:
        title = f"`{name.text}` is a step, and only actions have constraints"
        return scope.error(Code.MISPLACED, title, name.span, "a step can always be called")
    return tree.Can(node.span, TRUTH, routine, check_arguments(scope, node.call, routine))


def _passing_on(scope: Scope, node: nodes.Call, routine: Routine) -> nodes.Call:
    """`usual()`, written out with the variables that share its parameters' names.

    The last parameters need none, if they have defaults.
    """
    shared = list(takewhile(lambda it: it.name in scope.variables, routine.parameters))
    if any(
        it.name in scope.variables or not it.default for it in routine.parameters[len(shared) :]
    ):
        return node
    arguments = []
    for parameter in shared:
        scope.mentions.append((scope.variables[parameter.name].span, parameter))
        arguments.append(nodes.Argument(node.span, None, nodes.Name(node.span, parameter.name)))
    return replace(node, arguments=tuple(arguments))


def _not_a_formula(scope: Scope, node: nodes.Call) -> Expression:
    name, span, program = node.name.text, node.name.span, scope.program
    if routine := find(program.procedures, name):
        hint = "call it on a line of its own; a `define` gives a value"
        if routine.sort is Sort.ACTION:
            hint = f"write `can {name}(...)` to test it"
        title = f"`{name}` is {a(routine.sort)}, and gives no value"
        return scope.error(Code.MISPLACED, title, span, hint)
    if kind := find(program.kinds, name):
        hint = f'to make one, write `create {kind.name}(...) as "name"`'
        return scope.error(Code.MISPLACED, f"`{name}` is a kind, not a formula", span, hint)
    if name.lower() == "d":
        title = "this needs a number of dice"
        return scope.error(Code.MISSING, title, node.span, "write `1d(...)`")
    title = f"there is no formula `{name}`"
    if ours := ALIASES.get(name.lower()):
        return scope.error(Code.UNKNOWN_NAME, title, span, f"did you mean `{ours}`?", ours)
    if (advice := ADVICE.get(name.lower())) and not scope.report.may_be_declared(node.name):
        return scope.error(Code.UNKNOWN_NAME, title, span, advice)
    known = [*program.defines, *program.tables, *program.records, *BUILTINS]
    title = f"there is no formula or table `{name}`"
    scope.report.unknown(title, node.name, known, "declare it with `define`")
    return broken_call(scope, node)


def _lookup(scope: Scope, node: nodes.Call, table: Table) -> Expression:
    scope.mention(node.name, table)
    if not table.keys:
        return broken_call(scope, node)
    if len(node.arguments) != len(table.keys):
        title = f"`{table.name}` has {plural(len(table.keys), 'key')}"
        return scope.error(Code.WRONG_TYPE, title, node.span, f"give it {listing(table.keys)}")
    given, keys = by_name(scope, node, table), []
    if len(given) < len(table.keys):
        return broken(node.span)
    for name, column in zip(table.keys, table.key_types, strict=True):
        key = scope.expression(given[name], column)
        # A word with no row is an error only if it comes up: house rules add words.
        if column != NOTHING and not _share_a_set(scope, key.type, column):
            key = fit(scope, key, column, f"the `{name}` of `{table.name}`")
        keys.append(key)
    return tree.Lookup(node.span, table.type, table, tuple(keys))


def _share_a_set(scope: Scope, key: Type, column: Type) -> bool:
    if not (isinstance(key, Words) and isinstance(column, Words)):
        return False
    sets = [key, *(words for word in key.words for words in scope.program.words.get(word, []))]
    return any(set(words.words) & set(column.words) for words in sets)
