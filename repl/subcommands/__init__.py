"""One module for each group of `pennon` commands. Each is imported only when it is run."""
