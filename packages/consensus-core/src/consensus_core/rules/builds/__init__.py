"""A build's diff, and the check of that diff against the plan."""
