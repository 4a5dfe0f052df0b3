"""Answers each request in the protocol's terms. What users wrote is sent as plain text."""

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from . import kinds
from .checking import Checking, diagnostic
from .open_files import OpenFiles
from pennon.interpreter.api import editing
from pennon.interpreter.api.editing import Edit, Entry, TextPosition

_TOKEN_TYPES = list(dict.fromkeys(kinds.TOKENS.values()))
LEGEND = types.SemanticTokensLegend(
    [it.value for it in _TOKEN_TYPES], [types.SemanticTokenModifiers.Declaration.value]
)


class Asked:
    """The file that a request is about. `rules` is None for a scenario."""

    def __init__(self, server: LanguageServer, about: types.TextDocumentIdentifier) -> None:
        self.files = OpenFiles(server)
        self.document = self.files.document(about.uri)
        self.rules = editing.read_rules(self.files.workspace, self.document.path)

    def position(self, theirs: types.Position) -> TextPosition:
        return self.files.position(self.document, theirs)

    def range(self, ours: editing.TextRange) -> types.Range:
        return self.files.range(self.document, ours)

    def edits(self, ours: list[Edit]) -> types.WorkspaceEdit:
        changes: dict[str, list[types.TextEdit]] = {}
        for location, text in ours:
            theirs = self.files.location(location)
            changes.setdefault(theirs.uri, []).append(types.TextEdit(theirs.range, text))
        return types.WorkspaceEdit(changes=changes)


def _plain(text: str) -> types.MarkupContent:
    return types.MarkupContent(types.MarkupKind.PlainText, text)


def complete(asked: Asked, params: types.CompletionParams) -> types.CompletionList:
    document = asked.document
    found = editing.complete(asked.files.workspace, document.path, asked.position(params.position))
    replaced = asked.range(found.range)
    items = [
        types.CompletionItem(
            label=offer.label,
            kind=kinds.ITEMS[offer.category],
            detail=offer.detail or None,
            documentation=_plain(offer.description) if offer.description else None,
            sort_text=f"{rank:05}",
            filter_text=offer.label,
            text_edit=types.TextEdit(
                replaced, (offer.text or offer.label).replace("\n", document.line_end)
            ),
        )
        for rank, offer in enumerate(found.offers)
    ]
    return types.CompletionList(is_incomplete=False, items=items)


def hover(asked: Asked, params: types.HoverParams) -> types.Hover | None:
    found = editing.hover(asked.rules, asked.position(params.position)) if asked.rules else None
    return types.Hover(_plain(found.text), asked.range(found.range)) if found else None


def definitions(asked: Asked, params: types.DefinitionParams) -> list[types.Location]:
    found = editing.definitions(asked.rules, asked.position(params.position)) if asked.rules else []
    return [asked.files.location(it) for it in found]


def references(asked: Asked, params: types.ReferenceParams) -> list[types.Location]:
    if not asked.rules:
        return []
    position, declarations = asked.position(params.position), params.context.include_declaration
    found = editing.references(asked.rules, position, declarations)
    return [asked.files.location(it) for it in found]


def prepare_rename(asked: Asked, params: types.PrepareRenameParams) -> types.Range | None:
    position = asked.position(params.position)
    return asked.range(editing.renamable(asked.rules, position)) if asked.rules else None


def rename(asked: Asked, params: types.RenameParams) -> types.WorkspaceEdit | None:
    position, name = asked.position(params.position), params.new_name
    return asked.edits(editing.rename(asked.rules, position, name)) if asked.rules else None


def outline(asked: Asked, params: types.DocumentSymbolParams) -> list[types.DocumentSymbol]:
    def symbol(entry: Entry) -> types.DocumentSymbol:
        return types.DocumentSymbol(
            name=entry.name,
            kind=kinds.SYMBOLS[entry.sort],
            range=asked.range(entry.whole),
            selection_range=asked.range(entry.name_range),
            detail=entry.detail,
            children=[symbol(child) for child in entry.children],
        )

    return [symbol(entry) for entry in editing.outline(asked.rules)] if asked.rules else []


def colours(asked: Asked, params: types.SemanticTokensParams) -> types.SemanticTokens | None:
    if not asked.rules:
        return None
    data: list[int] = []
    last = types.Position(0, 0)
    for colour in editing.colours(asked.rules):
        where = asked.range(colour.range)
        start, sort = where.start, _TOKEN_TYPES.index(kinds.TOKENS[colour.sort])
        across = start.character - last.character if start.line == last.line else start.character
        length = where.end.character - start.character
        data += [start.line - last.line, across, length, sort, int(colour.declares)]
        last = start
    return types.SemanticTokens(data)


def formatting(asked: Asked, params: types.DocumentFormattingParams) -> list[types.TextEdit]:
    edits = editing.formatting(asked.rules) if asked.rules else []
    return [types.TextEdit(asked.range(it.location.range), it.text) for it in edits]


def quick_fixes(
    checking: Checking, asked: Asked, params: types.CodeActionParams
) -> list[types.CodeAction]:
    uri = params.text_document.uri
    start, end = asked.position(params.range.start), asked.position(params.range.end)
    return [
        types.CodeAction(
            title=f"Change to `{problem.fix}`",
            kind=types.CodeActionKind.QuickFix,
            diagnostics=[diagnostic(asked.files, uri, problem)],
            is_preferred=True,
            edit=asked.edits([Edit(editing.Location(asked.document, problem.range), problem.fix)]),
        )
        for problem in checking.problems(asked.files, uri)
        if problem.fix and problem.range.start <= end and start <= problem.range.end
    ]
