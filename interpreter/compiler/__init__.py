"""From the text of rules to a lowered program."""
