"""`pennon lsp`. It is imported only when that is run, and pygls with it."""

import gc
import sys
from argparse import Namespace

from ..lsp.server import serve
from ..screen import Screen
from .options import VERSION


def run_lsp(options: Namespace, screen: Screen) -> int:
    gc.set_threshold(200_000)  # Each keystroke makes a whole tree, which the collector would walk.
    # pygls closes the stream that it is given, and the command line flushes its own on leaving.
    with open(sys.stdout.fileno(), "wb", closefd=False) as output:
        serve(VERSION, output)
    return 0
