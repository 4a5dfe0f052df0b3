"""`pennon lsp`: answers each request in the protocol's terms. Users' text is sent as plain text."""

import logging
from collections.abc import Callable
from functools import partial
from typing import Any, BinaryIO

from lsprotocol import types
from lsprotocol.types import CompletionItemKind as Item
from lsprotocol.types import SemanticTokenTypes as Token
from lsprotocol.types import SymbolKind
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

from .open_files import Checking, OpenFiles, diagnostic
from pennon.grammar.diagnostics import PennonError
from pennon.grammar.nodes import PartSort
from pennon.interpreter.api import editing
from pennon.interpreter.api.editing import Category, Edit, OutlineEntry, Syntax, TextPosition

# The protocol's nearest word for each of ours, which picks an icon or a colour.
_NAMES = {
    Category.KIND: (Token.Class, Item.Class),
    Category.RECORD: (Token.Struct, Item.Struct),
    Category.CLOCK: (Token.Type, Item.Unit),
    Category.CONDITION: (Token.EnumMember, Item.EnumMember),
    Category.WORD_SET: (Token.Enum, Item.Enum),
    Category.WORD: (Token.EnumMember, Item.EnumMember),
    Category.FIELD: (Token.Property, Item.Field),
    Category.TABLE: (Token.Function, Item.Function),
    Category.COLUMN: (Token.Property, Item.Field),
    Category.DEFINE: (Token.Function, Item.Function),
    Category.ACTION: (Token.Method, Item.Method),
    Category.STEP: (Token.Method, Item.Method),
    Category.CONSTRAINT: (Token.Function, Item.Interface),
    Category.TRIGGER: (Token.Function, Item.Event),
    Category.VARIABLE: (Token.Variable, Item.Variable),
}
_TOKENS: dict[Category | Syntax, Token] = {
    **{category: token for category, (token, _) in _NAMES.items()},
    Syntax.KEYWORD: Token.Keyword,
    Syntax.BUILT_IN: Token.Function,
    Syntax.NUMBER: Token.Number,
    Syntax.TEXT: Token.String,
    Syntax.COMMENT: Token.Comment,
}
_ITEMS: dict[Category | None, Item] = {
    **{category: item for category, (_, item) in _NAMES.items()},
    None: Item.Keyword,
}
_SYMBOLS: dict[PartSort | None, SymbolKind] = {
    PartSort.KIND: SymbolKind.Class,
    PartSort.RECORD: SymbolKind.Struct,
    PartSort.WORDS: SymbolKind.Enum,
    PartSort.CLOCK: SymbolKind.Variable,
    PartSort.CONDITION: SymbolKind.EnumMember,
    PartSort.TABLE: SymbolKind.Array,
    PartSort.DEFINE: SymbolKind.Function,
    PartSort.ACTION: SymbolKind.Method,
    PartSort.STEP: SymbolKind.Method,
    PartSort.CONSTRAINT: SymbolKind.Interface,
    PartSort.TRIGGER: SymbolKind.Event,
    PartSort.OUTCOME: SymbolKind.Function,
    PartSort.SEQUENCE: SymbolKind.Array,
    PartSort.PREFER: SymbolKind.Method,
    PartSort.TACTIC: SymbolKind.Method,
    PartSort.HEADLINE: SymbolKind.Function,
    PartSort.BOARD: SymbolKind.Constant,
    PartSort.EXAMPLE: SymbolKind.String,
    None: SymbolKind.Field,
}
_TOKEN_TYPES = list(dict.fromkeys(_TOKENS.values()))
LEGEND = types.SemanticTokensLegend(
    [it.value for it in _TOKEN_TYPES], [types.SemanticTokenModifiers.Declaration.value]
)


class Asked:
    """The file that a request is about."""

    def __init__(self, server: LanguageServer, about: types.TextDocumentIdentifier) -> None:
        self.files = OpenFiles(server)
        self.file = self.files.open(about.uri)
        self.document = self.file.document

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
    found = editing.complete(asked.file, asked.position(params.position))
    replaced, line_end = asked.range(found.range), asked.document.line_end
    items = [
        types.CompletionItem(
            label=offer.label,
            kind=_ITEMS[offer.category],
            detail=offer.detail or None,
            documentation=_plain(offer.description) if offer.description else None,
            sort_text=f"{rank:05}",
            filter_text=offer.label,
            text_edit=types.TextEdit(replaced, (offer.text or offer.label).replace("\n", line_end)),
        )
        for rank, offer in enumerate(found.offers)
    ]
    return types.CompletionList(is_incomplete=False, items=items)


def hover(asked: Asked, params: types.HoverParams) -> types.Hover | None:
    found = editing.hover(asked.file, asked.position(params.position))
    return types.Hover(_plain(found.text), asked.range(found.range)) if found else None


def definitions(asked: Asked, params: types.DefinitionParams) -> list[types.Location]:
    found = editing.definitions(asked.file, asked.position(params.position))
    return [asked.files.location(it) for it in found]


def references(asked: Asked, params: types.ReferenceParams) -> list[types.Location]:
    position, declarations = asked.position(params.position), params.context.include_declaration
    found = editing.references(asked.file, position, declarations)
    return [asked.files.location(it) for it in found]


def prepare_rename(asked: Asked, params: types.PrepareRenameParams) -> types.Range:
    return asked.range(editing.renamable(asked.file, asked.position(params.position)))


def rename(asked: Asked, params: types.RenameParams) -> types.WorkspaceEdit:
    return asked.edits(editing.rename(asked.file, asked.position(params.position), params.new_name))


def outline(asked: Asked, params: types.DocumentSymbolParams) -> list[types.DocumentSymbol]:
    def symbol(entry: OutlineEntry) -> types.DocumentSymbol:
        return types.DocumentSymbol(
            name=entry.name,
            kind=_SYMBOLS[entry.sort],
            range=asked.range(entry.whole),
            selection_range=asked.range(entry.name_range),
            detail=entry.detail,
            children=[symbol(child) for child in entry.children],
        )

    return [symbol(entry) for entry in editing.outline(asked.file)]


def colours(asked: Asked, params: types.SemanticTokensParams) -> types.SemanticTokens:
    data: list[int] = []
    last = types.Position(0, 0)
    for colour in editing.colours(asked.file):
        where = asked.range(colour.range)
        start, sort = where.start, _TOKEN_TYPES.index(_TOKENS[colour.sort])
        across = start.character - last.character if start.line == last.line else start.character
        length = where.end.character - start.character
        data += [start.line - last.line, across, length, sort, int(colour.declares)]
        last = start
    return types.SemanticTokens(data)


def formatting(asked: Asked, params: types.DocumentFormattingParams) -> list[types.TextEdit]:
    edits = editing.formatting(asked.file)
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


class _Refusal(JsonRpcException):
    """The client shows its message to the user."""


def _follow_changes(server: LanguageServer, checking: Checking) -> None:
    @server.feature(types.TEXT_DOCUMENT_DID_OPEN)
    @server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
    def changed(
        params: types.DidOpenTextDocumentParams | types.DidChangeTextDocumentParams,
    ) -> None:
        checking.changed(params.text_document.uri)

    @server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    def closed(params: types.DidCloseTextDocumentParams) -> None:
        checking.closed(params.text_document.uri)

    @server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
    def changed_on_disk(params: types.DidChangeWatchedFilesParams) -> None:
        checking.changed()


def _answer_requests(server: LanguageServer, checking: Checking) -> None:
    def offer(method: str, answer: Callable[[Asked, Any], object], options: object = None) -> None:
        @server.feature(method, options)
        def answering(params: Any) -> object:
            try:
                return answer(Asked(server, params.text_document), params)
            except PennonError as error:
                raise _Refusal(str(error), types.LSPErrorCodes.RequestFailed.value) from None

    completing = types.CompletionOptions(trigger_characters=["."])
    fixes = types.CodeActionOptions(code_action_kinds=[types.CodeActionKind.QuickFix])
    offer(types.TEXT_DOCUMENT_CODE_ACTION, partial(quick_fixes, checking), fixes)
    offer(types.TEXT_DOCUMENT_COMPLETION, complete, completing)
    offer(types.TEXT_DOCUMENT_FORMATTING, formatting)
    offer(types.TEXT_DOCUMENT_HOVER, hover)
    offer(types.TEXT_DOCUMENT_DEFINITION, definitions)
    offer(types.TEXT_DOCUMENT_REFERENCES, references)
    offer(types.TEXT_DOCUMENT_PREPARE_RENAME, prepare_rename)
    offer(types.TEXT_DOCUMENT_RENAME, rename)
    offer(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL, outline)
    offer(types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL, colours, LEGEND)


def _is_a_fault(record: logging.LogRecord) -> bool:
    """pygls logs a traceback even for a request that we refused on purpose."""
    return not (record.exc_info and isinstance(record.exc_info[1], _Refusal))


def serve(version: str, output: BinaryIO) -> None:
    """Answer what comes on standard input, until the client says to exit or goes away."""
    logging.getLogger("pygls.protocol.json_rpc").addFilter(_is_a_fault)
    # Whole texts: pygls would apply a partial change as if a form feed or U+2028 ended a line.
    server = LanguageServer("pennon", version, types.TextDocumentSyncKind.Full)
    checking = Checking(server)
    _follow_changes(server, checking)
    _answer_requests(server, checking)
    server.start_io(stdout=output)
