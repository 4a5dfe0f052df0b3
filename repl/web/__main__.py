"""`python3 run.py site` and `python3 run.py web`."""

import argparse
import sys
import webbrowser
from pathlib import Path

from ..screen import Screen
from .building import built_site, copy_site
from .serving import open_server
from pennon.grammar.diagnostics import PennonError
from pennon.grammar.text import reason

# A browser keeps each address's battles apart, so the port must be the same every time.
_PORT = 8585


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python3 run.py")
    commands = parser.add_subparsers(dest="command", required=True)
    site = commands.add_parser("site", description="build the page, for any web host")
    site.add_argument("-o", "--output", required=True, type=Path, metavar="DIR")
    web = commands.add_parser("web", description="serve the page on this machine, and open it")
    web.add_argument("--port", type=int, default=_PORT, metavar="N", help=f"default: {_PORT}")
    web.add_argument("--no-browser", action="store_true", help="only serve it")
    return parser.parse_args()


def _serve(port: int, open_browser: bool) -> None:
    with open_server(built_site(), port) as server:
        address = f"http://127.0.0.1:{server.server_port}/"
        print(f"Pennon is at {address} until you press Ctrl-C.", flush=True)
        if open_browser:
            webbrowser.open(address)
        server.serve_forever()


def main() -> int:
    options = _options()
    try:
        if options.command == "site":
            copy_site(options.output)
            print(f"Wrote {options.output}. Put it on any host that serves HTTPS.")
        else:
            _serve(options.port, not options.no_browser)
    except PennonError as error:
        Screen().report(error.diagnostics)
        return 1
    except OSError as error:
        print(f"error: {reason(error)}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


if __name__ == "__main__":
    sys.exit(main())
