"""Fights many battles, on either engine."""
