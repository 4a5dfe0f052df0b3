"""A battle in hand or on record."""
