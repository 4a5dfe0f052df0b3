"""Serves the built page to this machine alone."""

from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from pennon.grammar.diagnostics import Code, problem
from pennon.grammar.text import reason


class _Handler(SimpleHTTPRequestHandler):
    # Windows takes these from its registry, where they are often wrong.
    extensions_map = {  # noqa: RUF012
        ".js": "text/javascript",
        ".mjs": "text/javascript",
        ".css": "text/css",
        ".svg": "image/svg+xml",
        ".txt": "text/plain; charset=utf-8",
        ".wasm": "application/wasm",
    }

    def handle(self) -> None:
        with suppress(ConnectionError):  # A tab may be closed while it is loading.
            super().handle()

    def end_headers(self) -> None:
        self.send_header("Cache-Control", "no-cache")
        super().end_headers()

    def log_message(self, format: str, *args: object) -> None:
        """Each request would be a line on the terminal."""


def open_server(site: Path, port: int) -> ThreadingHTTPServer:
    try:
        return ThreadingHTTPServer(("127.0.0.1", port), partial(_Handler, directory=site))
    except (OSError, OverflowError) as error:
        hint = "Pennon may be running there already; another --port has battles of its own"
        title = f"cannot serve on port {port}: {reason(error)}"
        raise problem(Code.USAGE, title, hint=hint) from None
