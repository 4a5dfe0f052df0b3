"""Commands as data, and the one table that reads, prints, documents and completes them."""
