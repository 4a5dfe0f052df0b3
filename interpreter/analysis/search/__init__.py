"""The computer as a player: it looks ahead by playing battles out."""
