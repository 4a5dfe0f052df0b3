"""Playing at the prompt: its commands, completion and loop."""
