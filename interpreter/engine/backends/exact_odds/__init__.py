"""Exact odds: every way that the dice can fall, with equal states merged as they arise."""
