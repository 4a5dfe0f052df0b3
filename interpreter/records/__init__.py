"""Transcripts: writing them safely, reading them warily, and replaying them."""
