"""A battle at the table: commands, dice, undo, and explanations."""
