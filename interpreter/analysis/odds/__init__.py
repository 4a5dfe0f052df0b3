"""The chances of what a command does."""
