"""Turns results into things to print. Nothing here prints, or changes a battle."""
