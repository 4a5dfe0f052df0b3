"""Tells of a game and a battle: `why`, the working behind a roll, blame, and a report's facts."""
