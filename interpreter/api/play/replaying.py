"""Recorded battles, to verify, to step through, or to play under other rules."""

from collections.abc import Sequence
from pathlib import Path

from ...battle.session.session import Session
from ...battle.transcripts.reading import Transcript
from ...battle.transcripts.replay import Replayer, sound_part, transcript_of
from ...battle.transcripts.what_if import Comparison, WhatIf
from ...compiler.sources import library
from ...host.disk import DISK
from ...host.user_files import finder_here, rule_finder
from .recording import open_transcript

__all__ = [
    "Comparison", "Replayer", "Transcript", "WhatIf", "open_transcript", "sound_part",
    "transcript_of",
]  # fmt: skip


def open_to_branch(reference: str) -> Transcript:
    """With its rule files found on this machine, so that a branch from it can `reload` them."""
    path = library.locate(DISK, reference, "battle")
    return open_transcript(path, rule_finder(path))


def open_here(reference: str) -> Transcript:
    """As `open_to_branch`, for a front end whose rule files are all in the current folder."""
    return open_transcript(reference, finder_here({}))


def transcript_here(session: Session, name: str) -> Transcript:
    return transcript_of(session, name, finder_here({}))


def what_if(original: Session, rules: Sequence[str | Path]) -> WhatIf:
    return WhatIf(original, rules, DISK)
