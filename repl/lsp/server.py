"""`pennon lsp`: what the server offers, and who answers."""

import logging
from typing import BinaryIO

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from . import requests
from .checking import Checking


def _follow_changes(server: LanguageServer, checking: Checking) -> None:
    @server.feature(types.TEXT_DOCUMENT_DID_OPEN)
    def opened(params: types.DidOpenTextDocumentParams) -> None:
        checking.changed(params.text_document.uri)

    @server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
    def changed(params: types.DidChangeTextDocumentParams) -> None:
        checking.changed(params.text_document.uri)

    @server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    def closed(params: types.DidCloseTextDocumentParams) -> None:
        checking.closed(params.text_document.uri)

    @server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
    def changed_on_disk(params: types.DidChangeWatchedFilesParams) -> None:
        checking.changed()

    fixes = types.CodeActionOptions(code_action_kinds=[types.CodeActionKind.QuickFix])

    @server.feature(types.TEXT_DOCUMENT_CODE_ACTION, fixes)
    def quick_fixes(params: types.CodeActionParams) -> list[types.CodeAction]:
        return requests.quick_fixes(server, checking, params)


def _answer_requests(server: LanguageServer) -> None:
    completing = types.CompletionOptions(trigger_characters=["."])
    server.feature(types.TEXT_DOCUMENT_COMPLETION, completing)(requests.complete)
    server.feature(types.TEXT_DOCUMENT_FORMATTING)(requests.formatting)
    server.feature(types.TEXT_DOCUMENT_HOVER)(requests.hover)
    server.feature(types.TEXT_DOCUMENT_DEFINITION)(requests.definitions)
    server.feature(types.TEXT_DOCUMENT_REFERENCES)(requests.references)
    server.feature(types.TEXT_DOCUMENT_PREPARE_RENAME)(requests.prepare_rename)
    server.feature(types.TEXT_DOCUMENT_RENAME)(requests.rename)
    server.feature(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL)(requests.outline)
    server.feature(types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL, requests.LEGEND)(requests.colours)


def _is_a_fault(record: logging.LogRecord) -> bool:
    """pygls logs a traceback even for a request that we refused on purpose."""
    return not (record.exc_info and isinstance(record.exc_info[1], requests.Refusal))


def serve(version: str, output: BinaryIO) -> None:
    """Answer what comes on standard input, until the client says to exit or goes away."""
    logging.getLogger("pygls.protocol.json_rpc").addFilter(_is_a_fault)
    # Whole texts: pygls would apply a partial change as if a form feed or U+2028 ended a line.
    server = LanguageServer("pennon", version, types.TextDocumentSyncKind.Full)
    _follow_changes(server, Checking(server))
    _answer_requests(server)
    server.start_io(stdout=output)
