"""A battle at the table, from its scenario to its record."""
