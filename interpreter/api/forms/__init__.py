"""What a front end with buttons and fields can offer."""
