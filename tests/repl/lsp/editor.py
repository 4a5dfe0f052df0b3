"""An editor's side of the real server. In a text, `‸` marks the cursor."""

import asyncio
import re
import sys
import textwrap
from itertools import count
from pathlib import Path

from lsprotocol import types
from pytest_lsp import ClientServerConfig

from pennon.interpreter.compiler.sources.library import ROOT

SERVER = ClientServerConfig(server_command=[sys.executable, "-P", "-m", "pennon.repl", "lsp"])
SKIRMISH = ROOT / "games" / "skirmish.rules"
HEADING = 'ruleset "Mine":\n    extends "skirmish"\n\n'
# A decomposed accent, an invisible space and two emoji: each shifts columns in its own way.
AWKWARD = "e\u0301\u200b\U0001f409\U0001f3b2"
_VERSIONS = count(1)


def lines_of(text):
    return re.split(r"\r\n|\r|\n", text)


def _units(text):
    return text.encode("utf-16-le", "surrogatepass")


def end_of(text):
    lines = lines_of(text)
    return types.Position(len(lines) - 1, len(_units(lines[-1])) // 2)


def _offset(text, position):
    lines = re.findall(r"[^\r\n]*(?:\r\n|\r|\n|$)", text)
    before = _units(lines[position.line])[: 2 * position.character].decode("utf-16-le")
    return len("".join(lines[: position.line]) + before)


def text_at(text, where):
    return text[_offset(text, where.start) : _offset(text, where.end)]


def edited(text, edits):
    for edit in sorted(edits, key=lambda it: it.range.start, reverse=True):
        start, end = _offset(text, edit.range.start), _offset(text, edit.range.end)
        text = text[:start] + edit.new_text + text[end:]
    return text


class File:
    def __init__(self, client, uri):
        self.client, self.uri, self.version = client, uri, None
        self.id = types.TextDocumentIdentifier(uri)

    def type(self, marked):
        before, _, after = marked.partition("‸")
        self.text, self.cursor = before + after, end_of(before)
        is_open, self.version = self.version, next(_VERSIONS)
        if is_open:
            name = types.VersionedTextDocumentIdentifier(self.version, self.uri)
            change = types.TextDocumentContentChangeWholeDocument(self.text)
            self.client.text_document_did_change(types.DidChangeTextDocumentParams(name, [change]))
        else:
            item = types.TextDocumentItem(self.uri, "pennon", self.version, self.text)
            self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        return self

    def close(self):
        self.client.text_document_did_close(types.DidCloseTextDocumentParams(self.id))

    @property
    def here(self):
        return {"text_document": self.id, "position": self.cursor}

    async def problems(self, until=lambda found: True):
        """The first to be published for the text as it stands, of which `until` holds."""
        async with asyncio.timeout(40):
            while True:
                version, found = self.client.published.get(self.uri, (None, []))
                if version == self.version and until(found):
                    return found
                await asyncio.sleep(0.002)

    async def offers(self):
        found = await self.client.text_document_completion_async(
            types.CompletionParams(**self.here)
        )
        return {item.label: item for item in found.items}

    async def hover(self):
        return await self.client.text_document_hover_async(types.HoverParams(**self.here))

    async def definitions(self):
        return await self.client.text_document_definition_async(types.DefinitionParams(**self.here))

    async def references(self):
        params = types.ReferenceParams(context=types.ReferenceContext(True), **self.here)
        return await self.client.text_document_references_async(params)

    async def rename(self, name):
        params = types.RenameParams(new_name=name, **self.here)
        return (await self.client.text_document_rename_async(params)).changes

    async def outline(self):
        params = types.DocumentSymbolParams(self.id)
        return await self.client.text_document_document_symbol_async(params)

    async def formatted(self):
        params = types.DocumentFormattingParams(self.id, types.FormattingOptions(8, False))
        return edited(self.text, await self.client.text_document_formatting_async(params))

    async def fixes(self):
        where, context = types.Range(self.cursor, self.cursor), types.CodeActionContext([])
        params = types.CodeActionParams(self.id, where, context)
        return await self.client.text_document_code_action_async(params)

    async def colours(self):
        """The text of each token, and its type."""
        params = types.SemanticTokensParams(self.id)
        tokens = await self.client.text_document_semantic_tokens_full_async(params)
        data, lines = tokens.data if tokens else [], lines_of(self.text)
        found, line, column = [], 0, 0
        for at in range(0, len(data), 5):
            down, across, length, sort, _ = data[at : at + 5]
            line, column = line + down, across if down else column + across
            units = _units(lines[line])[2 * column : 2 * (column + length)]
            assert len(units) == 2 * length > 0
            found.append((units.decode("utf-16-le", "surrogatepass"), self.client.legend[sort]))
        return found


class Editor:
    def __init__(self, client):
        self.client, self.files = client, {}

    def open(self, marked, name="mine.rules"):
        uri = name if ":" in str(name) else Path(name).resolve().as_uri()
        file = self.files.setdefault(uri, File(self.client, uri))
        return file.type(marked)

    def house_rule(self, marked):
        return self.open(HEADING + textwrap.dedent(marked).lstrip("\n"))
