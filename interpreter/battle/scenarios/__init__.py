"""From YAML to an opening position, and back."""
