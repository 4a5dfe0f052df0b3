"""The page: its size, and its speed in Chromium on a first visit. It needs Node.js and Chromium."""

import gzip
import json
import subprocess
from collections.abc import Iterator
from statistics import median
from threading import Thread

from measure import FIRST_PROMPT, PENNON, Figure, seconds_until
from native import yardstick_seconds

from pennon.repl.web.building import built_site
from pennon.repl.web.payload import ROOT
from pennon.repl.web.serving import open_server


def size_of_the_page() -> Iterator[Figure]:
    sizes = (len(gzip.compress(it.read_bytes())) for it in built_site().iterdir())
    yield Figure("the page, gzipped", sum(sizes) / 1000, "kB", most=9_000)


def _visit(address: str) -> list[float]:
    """Seconds to the first command, for a later one, and for a simulated battle."""
    command = ["npm", "run", "--silent", "timing", "--", address]
    times: list[float] = json.loads(subprocess.check_output(command, cwd=ROOT / "repl/web"))
    return times


def speed_of_the_page() -> Iterator[Figure]:
    with open_server(built_site(), 0) as server:
        Thread(target=server.serve_forever).start()
        try:
            rounds = [
                [
                    *_visit(f"http://127.0.0.1:{server.server_port}/"),
                    seconds_until([*PENNON, "play", "the-ford"], FIRST_PROMPT),
                    median(yardstick_seconds(200) / 200 for _ in range(9)),
                ]
                for _ in range(3)
            ]
        finally:
            server.shutdown()
    first, later, battle, start, yardstick = map(median, zip(*rounds, strict=True))
    detail = f"{first:.1f} s; a later command takes {later:.2f} s"
    yield Figure("the page's first command ÷ the first prompt", first / start, "×", detail, most=12)
    what, detail = "the-ford on the page, speed ÷ the yardstick's", f"{1 / battle:,.0f} a second"
    yield Figure(what, yardstick / battle, "×", detail, least=5)


MEASURES = (size_of_the_page, speed_of_the_page)
