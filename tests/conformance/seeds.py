"""Seeds that differ from commit to commit, and are the same on every run of one."""

import os
import subprocess
from functools import cache
from pathlib import Path


@cache
def first_seed_of_commit():
    """`FIRST_GAME` chooses another. Outside a clone, the seeds follow the fixed ones."""
    if chosen := os.environ.get("FIRST_GAME"):
        return int(chosen)
    here = Path(__file__).parent
    head = subprocess.run("git rev-parse HEAD", shell=True, cwd=here, capture_output=True)
    return 12 + int(head.stdout[:7] or b"0", 16)
