"""What was built from a plan."""
