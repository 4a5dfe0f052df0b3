"""From bytes to syntax nodes: decoding, the grammar, source spans and diagnostics."""
