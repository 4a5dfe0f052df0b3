"""Checks calls that give a value, and their arguments: defines, tables, `can` and `create`."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from ...program import tree
from ...program.builtins import BUILTINS, Builtin
from ...program.declarations import Field, Kind, Local, RecordType, Routine, Sort
from ...program.tables import Table
from ...program.tree import Expression
from ...program.types import BROKEN, NOTHING, TEXT, TRUTH, PieceOf, RecordOf, Type, Words
from ..coercion import fit, fitted
from ..foreign import ADVICE, ALIASES
from ..scope import GIVE_A_VALUE, Category, Named, Scope, Symbol, broken
from .builtins import check_builtin
from pennon.grammar import nodes
from pennon.grammar.diagnostics import Code, a, listing, plural
from pennon.grammar.matching import find
from pennon.grammar.source import Span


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
        return check_builtin(scope, node, Builtin[name.upper()], expected)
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


def check_arguments(
    scope: Scope, node: nodes.Call, routine: Routine, inherited: Sequence[Local] = ()
) -> tuple[Expression, ...]:
    """One for each parameter, in the order declared. `usual` passes on what was `inherited`."""
    scope.mention(node.name, routine)
    parameters = {parameter.name: parameter for parameter in routine.parameters}
    given: dict[str, Expression] = {}
    for name, value in by_name(scope, node, routine).items():
        what = f"the `{name}` of `{routine.name}`"
        given[name] = fitted(scope, value, parameters[name].type, what)
    reported = len(given) < len(node.arguments)
    for local in inherited:
        given.setdefault(
            local.name, tree.ReadLocal(node.span._replace(start=node.span.end), local.type, local)
        )
    for name, parameter in parameters.items():
        if name not in given and parameter.default:
            given[name] = tree.DefaultArgument(node.span, parameter.type, parameter.default)
        elif name not in given and not reported:
            title = f"`{routine.name}` needs its `{name}`"
            _miscalled(scope, Code.MISSING, title, node.span, routine)
            reported = True
    return tuple(given.get(name) or broken(node.span) for name in parameters)


def by_name(scope: Scope, node: nodes.Call, callee: Routine | Table) -> dict[str, nodes.Expression]:
    given: dict[str, nodes.Expression] = {}
    inputs = _inputs(callee)
    names = list(inputs)
    for at, argument in enumerate(node.arguments):
        if label := argument.name:
            name = find({it: it for it in names}, label.text)
            if name is None:
                title = f"`{callee.name}` has no `{label.text}`"
                scope.report.unknown(title, label, names, _usage(callee))
                continue
            scope.mention(label, inputs[name])
        elif at < len(names):
            name = names[at]
        else:
            title = f"this is more than `{callee.name}` takes"
            _miscalled(scope, Code.MISPLACED, title, argument.span, callee)
            continue
        if name in given:
            scope.error(Code.DUPLICATE, f"`{name}` is given twice", argument.span, _usage(callee))
        else:
            given[name] = argument.value
    return given


def broken_call(scope: Scope, node: nodes.Call) -> tree.Broken:
    """The call is wrong, but its arguments may have mistakes of their own."""
    return broken(node.span, *(scope.expression(it.value, BROKEN) for it in node.arguments))


def _inputs(callee: Routine | Table) -> dict[str, Named]:
    if isinstance(callee, Table):
        return {key: Symbol(Category.COLUMN, key, callee.name) for key in callee.keys}
    return {parameter.name: parameter for parameter in callee.parameters}


def _usage(callee: Routine | Table) -> str:
    return f"it takes {listing(_inputs(callee)) or 'nothing'}"


def _miscalled(scope: Scope, code: Code, title: str, span: Span, callee: Routine | Table) -> None:
    """Across files either end may be the wrong one, so both are shown."""
    if callee.span.source == span.source or not span.source.name:
        scope.error(code, title, span, _usage(callee))
    else:
        scope.report.clash(code, title, span, _usage(callee), callee.span, "it is declared here")


def check_copy(scope: Scope, node: nodes.Copy) -> Expression:
    scope.may_change("make a piece", node.span)
    original = fitted(scope, node.original, PieceOf(scope.program.piece), "what is copied")
    return tree.Copy(node.span, original.type, original, fitted(scope, node.name, TEXT, "a name"))


def check_create(scope: Scope, node: nodes.Create) -> Expression:
    scope.may_change("make a piece", node.span)
    call, playable = node.call, scope.program.playable_kinds
    if not (kind := scope.kind_named(call.name)):
        return broken_call(scope, call)
    if kind.name not in playable:
        title = f"there can be no new {kind.name}"
        hint = f"the kinds of piece are {listing(playable)}"
        return scope.error(Code.WRONG_TYPE, title, call.name.span, hint)
    given = _given_fields(scope, call, kind)
    name = fitted(scope, node.name, TEXT, "a name")
    return tree.Create(node.span, PieceOf(kind), kind, tuple(given), tuple(given.values()), name)


def check_record(scope: Scope, call: nodes.Call, record: RecordType) -> Expression:
    scope.mention(call.name, Symbol(Category.RECORD, record.name))
    given = _given_fields(scope, call, record)
    return tree.MakeRecord(call.span, RecordOf(record), record, tuple(given), tuple(given.values()))


def _given_fields(
    scope: Scope, call: nodes.Call, owner: Kind | RecordType
) -> dict[Field, Expression]:
    given: dict[Field, Expression] = {}
    for at, argument in enumerate(call.arguments):
        if (label := argument.name) is None:
            title = "say which field this is for"
            scope.error(Code.MISSING, title, argument.span, _how_to_label(argument, at, owner))
        elif (field := find(owner.fields, label.text)) is None:
            known = [field.name for field in owner.stored]
            scope.report.unknown(f"{a(owner.name)} has no `{label.text}`", label, known)
        elif field in given:
            scope.error(Code.DUPLICATE, f"`{field.name}` is given twice", label.span)
        elif field not in owner.stored:
            scope.error(
                Code.MISPLACED, f"`{field.name}` cannot be given", label.span, "leave it out"
            )
        else:
            scope.mention(label, field)
            given[field] = fitted(scope, argument.value, field.declared, f"`{field.name}`")
    missing = [field.name for field in owner.stored if field not in given and not field.routine]
    if missing and len(given) == len(call.arguments):
        hint = f"there is no default, so add `{missing[0]}: ...`"
        scope.error(Code.MISSING, f"{a(owner.name)} needs {listing(missing)}", call.span, hint)
    return given


def _how_to_label(argument: nodes.Argument, at: int, owner: Kind | RecordType) -> str:
    """Whoever leaves the names out has most likely gone by the order of the fields."""
    name = owner.stored[at].name if at < len(owner.stored) else "FIELD"
    return f"as in `{name}: {argument.span.one_line}`"
