"""Measures everything, or the measures named, and prints a Markdown table. Needs Linux or macOS.

python3 run.py benchmark [NAME ...]
"""

import contextlib
import os
import platform
import sys
import tempfile

import boards
import browser
import commands
import connect_four
import editing
import importing
import native
import opponent
import pig
import questions
import studies
import table
from measure import Figure


def _row(figure: Figure) -> str:
    value = f"{figure.value:.2f}×" if figure.unit == "×" else f"{figure.value:,.0f} {figure.unit}"
    target = f"at most {figure.most:,}" if figure.most else f"at least {figure.least}"
    return f"| {figure.what} | {value} | {target}{' (missed)' * figure.missed} | {figure.detail} |"


def main(names: list[str]) -> int:
    measures = {
        measure.__name__: measure
        for measure in (
            *native.MEASURES,
            *boards.MEASURES,
            *studies.MEASURES,
            *questions.MEASURES,
            *commands.MEASURES,
            *pig.MEASURES,
            *connect_four.MEASURES,
            *opponent.MEASURES,
            *table.MEASURES,
            *editing.MEASURES,
            *importing.MEASURES,
            *browser.MEASURES,
        )
    }
    if not set(names) <= measures.keys():
        sys.exit(f"The measures are: {', '.join(measures)}")
    print(f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores\n")
    print("| Measure | Result | Target | Detail |\n|---|---|---|---|")
    missed = False
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        os.environ["XDG_DATA_HOME"] = folder
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # Users' starts are warm.
        for name in names or measures:
            for figure in measures[name]():
                print(_row(figure), flush=True)
                missed |= figure.missed
    return int(missed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
