"""The user's files, and those that ship."""
