"""`pennon lsp`: what the server offers, and who answers."""

import logging
from collections.abc import Callable
from functools import partial
from typing import Any, BinaryIO

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

from . import requests
from .open_files import Checking
from .requests import Asked
from pennon.grammar.diagnostics import PennonError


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
    offer(types.TEXT_DOCUMENT_CODE_ACTION, partial(requests.quick_fixes, checking), fixes)
    offer(types.TEXT_DOCUMENT_COMPLETION, requests.complete, completing)
    offer(types.TEXT_DOCUMENT_FORMATTING, requests.formatting)
    offer(types.TEXT_DOCUMENT_HOVER, requests.hover)
    offer(types.TEXT_DOCUMENT_DEFINITION, requests.definitions)
    offer(types.TEXT_DOCUMENT_REFERENCES, requests.references)
    offer(types.TEXT_DOCUMENT_PREPARE_RENAME, requests.prepare_rename)
    offer(types.TEXT_DOCUMENT_RENAME, requests.rename)
    offer(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL, requests.outline)
    offer(types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL, requests.colours, requests.LEGEND)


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
