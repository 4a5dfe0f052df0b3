"""The prompt, the command line, and everything that draws or prints."""
