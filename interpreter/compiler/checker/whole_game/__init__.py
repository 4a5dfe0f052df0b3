"""What can be known only once every routine has been checked."""
