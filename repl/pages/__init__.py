"""Pages to print or publish: the rulebook and the battle report, as Markdown or HTML."""
