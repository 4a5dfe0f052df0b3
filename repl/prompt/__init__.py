"""Playing at the prompt: its loop, completion and editing."""
