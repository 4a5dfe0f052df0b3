"""Data only: the games, house rules, scenarios, troops and battles that ship with Pennon."""
