"""Where files come from, what ships, and house rules laid over a game."""
