"""What a checked game is: its types, its declarations, and the typed tree of its rules."""
