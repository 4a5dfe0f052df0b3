"""A battle at the table: the one transaction, its history, and its dice."""
