"""Finds every mistake that can be found before play, and builds the typed program."""
