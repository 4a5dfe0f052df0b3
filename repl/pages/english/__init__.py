"""Puts a routine into English: its values, its tests and its statements."""
