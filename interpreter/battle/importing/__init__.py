"""Turns a list of monsters into a troop file. What its words mean is up to a reader."""
